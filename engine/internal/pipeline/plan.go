// Package pipeline runs a workspace: it disassembles an interchange, takes each message through
// the steps, and assembles what the ports send.
//
// Compile turns a configuration into an immutable Plan. A Run reads its input in windows, each on
// its own lane. A lane does everything that one message can do alone, and notes the results as
// events. The Run commits those in input order, and owns whatever spans messages: groups, batches,
// file names and counts. A group that closes goes through the remaining steps on a lane of its own.
package pipeline

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"time"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/workspace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// Options are what a plan takes from outside its configuration.
type Options struct {
	Files *artefact.Files
	// FS is where Open finds inputs, which are too large for Files to hold.
	FS fs.FS
	// Schemas may be shared between plans on the same Files.
	Schemas *schema.Loader
	// Now and Seed apply unless the configuration fixes its own. Nil means the real clock and random GUIDs.
	Now  func() time.Time
	Seed *int64

	StandIns      map[string]func(args []string) (string, error)
	Disassemblers map[string]Disassembler
	Steps         map[string]CustomStep
}

// Stage describes one part of a plan.
type Stage struct {
	// Kind is receive, map, set, group, split, use or port.
	Kind  string
	Label string
	// Key is the stage's place in the configuration, such as steps[0].
	Key string
	// Maps are the paths of the maps that the stage applies.
	Maps []string
	// Roots are the root elements that the stage knows: what it reads, makes or writes.
	Roots []*schema.Element
	// Layouts are the flat-file layouts among them.
	Layouts []*flatfile.Layout
	// Encoding is a port's. Assemble says how a port writes flat files, or how to write back what was received.
	Encoding *charset.Encoding
	Assemble flatfile.AssembleOptions
}

// Plan is a compiled pipeline. It is safe for concurrent use.
type Plan struct {
	receivers []*receiver
	steps     []*typedStep
	ports     []*port
	stages    []Stage
	catalog   *property.Catalog
	warnings  diag.List
	// keepsState says that a script has static fields, so that messages must be mapped one by one, in order.
	keepsState bool
	// putsHeaderBack says that some port writes the preserved header of its messages.
	putsHeaderBack bool
	// isolatesSome says that some failure after a group may cost only its own message.
	isolatesSome bool

	// options are those that it was compiled with, for compiling it again with a fix.
	options Options
	config  workspace.Config
	now     func() time.Time
	seed    *int64
	fsys    fs.FS
}

// Config returns the configuration that the plan was compiled from.
func (p *Plan) Config() *workspace.Config { return &p.config }

// Open opens a file of the workspace as an input, or with "" the one that the configuration names.
func (p *Plan) Open(name string) (Input, io.Closer, error) {
	if name == "" && p.config.Input == "" {
		return Input{}, nil, invalid("the configuration names no input").Hintf("add input: FILE").In(&diag.Source{Name: p.config.Path})
	}
	name = cmp.Or(name, p.config.InputPath())
	file, err := p.fsys.Open(name)
	if err != nil {
		return Input{}, nil, p.config.Blame(err, "input")
	}
	return Input{Name: name, Reader: file}, file, nil
}

// Stages lists the receive stage, then the steps, then the ports. With no send, the one port writes XML.
func (p *Plan) Stages() []Stage { return p.stages }

// Warnings returns what was noticed while loading.
func (p *Plan) Warnings() diag.List { return p.warnings }

type compiler struct {
	Options
	*Plan
	problems diag.List
	layouts  map[*schema.Element]*flatfile.Layout
	warned   map[*schema.Schema]bool
	maps     map[string]*btm.Map
}

// Compile loads everything that a configuration names. It reports every problem that it finds.
func Compile(config workspace.Config, o Options) (*Plan, error) {
	if o.Schemas == nil {
		o.Schemas = schema.NewLoader(o.Files)
	}
	c := &compiler{
		Options: o, layouts: map[*schema.Element]*flatfile.Layout{}, warned: map[*schema.Schema]bool{}, maps: map[string]*btm.Map{},
		Plan: &Plan{options: o, config: config, fsys: o.FS, catalog: property.NewCatalog(), now: o.Now, seed: cmp.Or(config.Seed, o.Seed)},
	}
	c.note("clock", c.compileClock())
	c.catalog.BizTalk = config.BizTalk || config.Receive.BizTalk
	c.catalog.Now = c.now
	c.catalog.Accept = c.accepted()
	c.note("projects", c.checkProjects())
	c.note("standIns", c.checkStandIns())
	c.note("receive", c.compileReceive())
	for i, s := range config.Steps {
		key := fmt.Sprintf("steps[%d]", i)
		c.note(key, c.compileStep(s, key))
	}
	for i, p := range config.Send {
		key := fmt.Sprintf("send[%d]", i)
		p.Name = cmp.Or(p.Name, fmt.Sprint("port", i+1))
		c.note(key, c.compilePort(p, key))
	}
	if len(config.Send) == 0 {
		c.note("send", c.compilePort(workspace.Port{}, ""))
	}
	if len(c.problems) > 0 {
		return nil, c.problems
	}
	return c.Plan, nil
}

// note keeps the problems in err, placing those with no place at a key of the configuration.
func (c *compiler) note(key string, err error) {
	failedBefore := len(c.problems) > 0
	for _, d := range diag.From(c.config.Blame(err, key)) {
		// A schema that failed to load has promoted nothing, which says nothing about its users.
		if !failedBefore || d.Code != "property-unknown" {
			c.problems = append(c.problems, d)
		}
	}
}

func (c *compiler) compileClock() error {
	if c.config.Clock == "" {
		if c.now == nil {
			c.now = time.Now
		}
		return nil
	}
	fixed, err := time.Parse(time.RFC3339, c.config.Clock)
	if err != nil {
		return invalid("clock must be a time with its zone, such as 2024-05-01T09:30:00Z")
	}
	_, offset := fixed.Zone()
	fixed = fixed.In(time.FixedZone("", offset))
	c.now = func() time.Time { return fixed }
	return nil
}

func (c *compiler) compileFilter(text, key string) (*property.Filter, error) {
	if text == "" {
		return nil, nil
	}
	filter, err := c.catalog.Filter(text, c.namespace)
	return filter, c.config.Blame(err, key)
}

func (c *compiler) compileXPath(text string) (*xpath.Expr, error) {
	return xpath.Compile(text, xpath.Env{Namespaces: c.namespace})
}

func (c *compiler) namespace(prefix string) (string, bool) {
	if prefix == "xml" {
		return xmldoc.XMLNamespace, true
	}
	uri, ok := c.config.Namespaces[prefix]
	return uri, ok
}

func (p *Plan) accepted() diag.Accepted { return diag.Accepted(p.config.Accept) }

// knownRoots returns the root elements of the stages compiled so far, the latest first, without those of ports.
func (c *compiler) knownRoots() []*schema.Element {
	var roots []*schema.Element
	for _, stage := range slices.Backward(c.stages) {
		if stage.Kind != "port" {
			roots = append(roots, stage.Roots...)
		}
	}
	return roots
}

// path resolves a name in the configuration.
func (c *compiler) path(name string) string { return workspace.Resolve(c.config.Path, name) }

func (c *compiler) readPipeline(name string, isSend bool, key string) (*workspace.Pipeline, error) {
	btp, err := workspace.ReadPipeline(c.Files, c.path(name))
	if err == nil && btp.IsSend != isSend {
		err = invalid("%s is a pipeline for the other direction", path.Base(name))
	}
	if err != nil {
		return nil, c.config.Blame(err, key+".pipeline")
	}
	var refused diag.List
	for _, component := range btp.NotRun {
		if !c.accepted().Covers(component) {
			refused = append(refused, component)
		}
	}
	return btp, refused.Err()
}

func invalid(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf("config-value", format, args...)
}
