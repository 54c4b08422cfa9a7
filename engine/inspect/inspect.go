// Package inspect is a read-only view of a run, for tools that show one: every message at every stage, and
// where each of its nodes stands in the input, the schema and the output.
//
// It holds the whole input in memory, which package engine never does. Open a Workspace, Load a Pipeline from it,
// and Run that on an input. Nothing here is safe for concurrent use.
package inspect

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xpath"
	"github.com/debatch/debatch/engine/workspace"
)

// ConfigName is the name of a workspace's configuration.
const ConfigName = workspace.FileName

type (
	// Diagnostic is an error or warning, with its cause and cure.
	Diagnostic = diag.Diagnostic
	// Edit is one change that a fix makes.
	Edit = diag.Edit
	// Location is a place in a file.
	Location = diag.Location
	// Span is a range of a file's text, in bytes of UTF-8 after any byte order mark.
	Span = diag.Span
	// Config is a debatch.yaml.
	Config = workspace.Config
	// Encoding converts between a file's bytes and its text.
	Encoding = charset.Encoding
	// SchemaCache keeps loaded schemas from one version of a workspace to the next. It notices by itself which have
	// changed, and its zero value is ready to use.
	SchemaCache = schema.Cache
)

// UTF8 is the encoding of a file's text.
var UTF8 = charset.UTF8

// IsError reports whether a diagnostic is more than a warning.
func IsError(d *Diagnostic) bool { return d.Severity == diag.Error }

// Visible draws the characters of a text that a reader cannot see.
func Visible(text string) string { return diag.Visible(text) }

// LookupEncoding finds an encoding by its name or code page.
func LookupEncoding(name string) (*Encoding, error) { return charset.Lookup(name) }

// SniffEncoding returns the encoding that a byte order mark or an XML declaration gives a file, or else UTF-8.
func SniffEncoding(data []byte) *Encoding {
	if encoding, _ := charset.SniffBOM(data); encoding != nil {
		return encoding
	}
	if encoding, _, _, err := charset.SniffXML(data[:min(len(data), 4<<10)]); err == nil {
		return encoding
	}
	return charset.UTF8
}

var declaresEncoding = regexp.MustCompile(`^<\?xml[^>]*\sencoding\s*=\s*["'][^"']+["'][^>]*\?>`)

// StatesEncoding reports whether a file has a byte order mark, or a whole XML declaration that names an encoding.
func StatesEncoding(data []byte) bool {
	head := data[:min(len(data), 256)]
	if marked, _ := charset.SniffBOM(head); marked != nil {
		return true
	}
	encoding, _, _, err := charset.SniffXML(head)
	return err == nil && (encoding != charset.UTF8 || declaresEncoding.Match(head))
}

// Workspace is a folder of artefacts, which must not change while it is in use. It loads each schema once.
type Workspace struct {
	fsys    fs.FS
	files   *artefact.Files
	schemas *schema.Loader
}

// Open returns the workspace in a file system.
func Open(fsys fs.FS) *Workspace { return OpenCached(fsys, nil) }

// OpenCached is like Open, but does not load again the schemas that are in a cache and have not changed.
func OpenCached(fsys fs.FS, cache *SchemaCache) *Workspace {
	files := artefact.NewFiles(fsys)
	return &Workspace{fsys, files, cache.NewLoader(files)}
}

// Used returns the names of the files that have been read so far.
func (w *Workspace) Used() []string { return w.files.Used() }

// Pipeline is as much of a configuration as could be loaded.
type Pipeline struct {
	Config Config
	// Problems are the errors that kept it from being whole.
	Problems []*Diagnostic
	// Application is nil unless the configuration is that of one, and loads. It then has no stages.
	Application *Application

	plan   *pipeline.Plan
	stages StageGraph
	// blame has the first stage that has each of the Problems.
	blame map[fault]StageID
	// These are made when a message is first traced.
	replayLoader   *load.Loader
	tracedMaps     map[string]*tracedMap
	replayedXPaths map[string]*xpath.Expr
}

// fault tells one problem from another across compilations.
type fault struct {
	code, message, file string
	line                int
}

func faultOf(d *Diagnostic) fault { return fault{d.Code, d.Message, d.File, d.Line} }

// StageOf returns the stage that one of the Problems keeps from loading, or "" if that is not known.
func (p *Pipeline) StageOf(d *Diagnostic) StageID { return p.blame[faultOf(d)] }

// Load compiles the text of a debatch.yaml. If a step or port is wrong, the stages before it still run.
func (w *Workspace) Load(config []byte) *Pipeline {
	parsed, err := workspace.Parse(ConfigName, config)
	if err != nil {
		return &Pipeline{Config: parsed, Problems: diag.From(err)}
	}
	return w.Compile(parsed)
}

// Compile is Load for a configuration that has been parsed.
func (w *Workspace) Compile(parsed workspace.Config) *Pipeline {
	p := &Pipeline{Config: parsed}
	options := pipeline.Options{Files: w.files, Schemas: w.schemas}
	if parsed.Application != nil {
		options.FS = w.fsys
		p.loadApplication(options)
		return p
	}
	plan, err := pipeline.Compile(parsed, options)
	if err == nil {
		p.plan = plan
		p.stages = p.plan.Graph()
		return p
	}
	p.Problems = diag.From(err)
	p.loadPart(options)
	return p
}

// loadPart compiles ever less of a configuration that does not load, dropping its last stage each time. That finds
// both the stages that can run and the stage of each problem: the last one of the shortest configuration that has it.
func (p *Pipeline) loadPart(options pipeline.Options) {
	p.blame = map[fault]StageID{}
	part, problems := p.Config, p.Problems
	for {
		last := lastStageOf(&part)
		for _, d := range problems {
			p.blame[faultOf(d)] = last.ID
		}
		switch {
		case last.Kind == PortKind:
			part.Send = part.Send[:len(part.Send)-1]
		case last.IsStep():
			part.Steps = part.Steps[:len(part.Steps)-1]
		default:
			return
		}
		plan, err := pipeline.Compile(part, options)
		problems = diag.From(err)
		// Some of the ports alone would take messages that are meant for the others, so no port runs.
		if err == nil && len(part.Send) == 0 {
			p.plan = plan
			p.stages = slices.DeleteFunc(slices.Clone(plan.Graph()), func(s *PlannedStage) bool { return s.Kind == PortKind })
			return
		}
	}
}

// Loaded returns the stages that can run.
func (p *Pipeline) Loaded() StageGraph { return p.stages }

// IsFlat reports whether the input is a flat file.
func (p *Pipeline) IsFlat() bool {
	receive := p.stages.Find(ReceiveID)
	return receive != nil && len(receive.Layouts) > 0
}

// InputName returns the path of the configuration's input, or "".
func (p *Pipeline) InputName() string {
	if p.Config.Input == "" {
		return ""
	}
	return workspace.Resolve(ConfigName, p.Config.Input)
}

// Encoding returns the encoding in which an input would be read.
func (p *Pipeline) Encoding(input []byte) *Encoding {
	if p.plan != nil {
		return p.plan.Encoding(input)
	}
	marked, _ := charset.SniffBOM(input)
	if stated, err := charset.Lookup(p.Config.Receive.Encoding); marked == nil && err == nil {
		return stated
	}
	return SniffEncoding(input)
}

// Artefacts returns the maps that a stage applies and then the schemas that it knows.
func (p *Pipeline) Artefacts(id StageID) []string {
	planned := p.stages.Find(id)
	if planned == nil {
		return nil
	}
	names := slices.Clone(planned.Maps)
	for _, root := range planned.Roots {
		names = append(names, root.Schema.Path)
	}
	return names
}

// TypeMadeBy returns the type of the messages that a stage makes, if its schemas settle that, or else "".
func (p *Pipeline) TypeMadeBy(id StageID) string {
	switch planned := p.stages.Find(id); {
	case planned == nil:
	case planned.Kind == ReceiveKind && len(p.Config.Receive.Schema) == 1:
		file, _, _ := strings.Cut(p.Config.Receive.Schema[0], "#")
		for _, root := range planned.Roots {
			if root.Schema.Path == workspace.Resolve(ConfigName, file) {
				return root.Name.MessageType()
			}
		}
	case planned.Kind == MapKind && len(planned.Roots) == 1:
		return planned.Roots[0].Name.MessageType()
	}
	return ""
}
