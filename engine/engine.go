// Package engine runs BizTalk flat-file schemas, envelopes and maps without BizTalk.
//
// A workspace is a folder with a debatch.yaml, such as
//
//	input: orders.txt
//	receive: {schema: PO.xsd, header: POHeader.xsd}
//	steps:
//	  - map: PO2Invoice.btm
//	send:
//	  - {name: invoices, schema: Invoice.xsd, batch: true}
//
// [Load] compiles it into a [Pipeline]. [Pipeline.Run] yields its messages, and [Pipeline.Write]
// writes what its ports send. Both stream, in flat memory and on every core, keeping the order.
package engine

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/coverage"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/workspace"
)

// Pipeline is a compiled workspace. It is safe for concurrent use.
type Pipeline pipeline.Plan

// Options are what a pipeline takes from its program. The zero value is fine.
type Options struct {
	// Now is the clock, and Seed makes GUIDs repeatable. The configuration's own clock and seed come first.
	Now  func() time.Time
	Seed *int64
	// StandIns replace calls that cannot run here, by the name in the refusal. They may be called concurrently.
	StandIns map[string]func(args []string) (string, error)
	// Disassemblers and Steps are what "use: NAME" refers to, under receive and steps.
	Disassemblers map[string]Disassembler
	Steps         map[string]Step
	// Coverage, if set, notes which links, conditions, loops and lines of the maps are reached. Messages are then mapped one by one.
	Coverage *Coverage
}

// Coverage gathers what any number of pipelines reach of their maps. The zero value is ready for use. Its method Maps
// returns a harness.MapCoverage for each.
type Coverage = coverage.Tally

// Load compiles the workspace at a path in fsys: a configuration file, or the folder of a debatch.yaml.
// Every artefact is read through fsys. The error holds every problem found: see [Diagnostics].
func Load(fsys fs.FS, path string, o Options) (*Pipeline, error) {
	config, err := ReadConfig(fsys, path)
	if err != nil {
		return nil, err
	}
	return New(fsys, config, o)
}

// ReadConfig reads a configuration, for a program that changes it before [New].
func ReadConfig(fsys fs.FS, path string) (Config, error) {
	return workspace.Read(fsys, workspace.Find(fsys, path))
}

// New compiles a configuration. Its paths are relative to the folder of config.Path, or to the root of fsys.
func New(fsys fs.FS, config Config, o Options) (*Pipeline, error) {
	plan, err := pipeline.Compile(config, o.internal(fsys))
	return (*Pipeline)(plan), err
}

func (o Options) internal(fsys fs.FS) pipeline.Options {
	steps := map[string]load.CustomStep{}
	for name, step := range o.Steps {
		steps[name] = customStep(step)
	}
	return pipeline.Options{
		Files: artefact.NewFiles(fsys), FS: fsys, Now: o.Now, Seed: o.Seed, StandIns: o.StandIns, Disassemblers: o.Disassemblers, Steps: steps,
		Coverage: o.Coverage,
	}
}

func (p *Pipeline) plan() *pipeline.Plan { return (*pipeline.Plan)(p) }

// Disk is the whole file system, by the paths that a shell would take: relative, absolute or climbing with "..".
// Visual Studio's imports climb, so source trees need it. For artefacts that you do not trust, use [os.Root.FS].
var Disk fs.FS = disk{}

type disk struct{}

func (disk) Open(name string) (fs.File, error) {
	file, err := os.Open(filepath.FromSlash(name))
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Diagnostic is an error or a warning. It has a Severity, a Code and a Message; a File, Line and Column;
// Notes, a Hint, and perhaps a Fix. Its Render method gives the full text.
type Diagnostic = diag.Diagnostic

// The values of a diagnostic's Severity.
const (
	SeverityError   = diag.Error
	SeverityWarning = diag.Warning
)

// Diagnostics returns the diagnostics in any error of this module.
func Diagnostics(err error) []*Diagnostic { return diag.From(err) }
