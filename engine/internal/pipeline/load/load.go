// Package load finds and compiles what a configuration names, for the stages that are being built from it.
package load

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/coverage"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
	"github.com/debatch/debatch/engine/workspace"
)

// Options are what a plan takes from outside its configuration.
type Options struct {
	Files *artefact.Files
	// FS is where inputs are found, which are too large for Files to hold.
	FS fs.FS
	// Schemas may be shared between plans on the same Files.
	Schemas *schema.Loader
	// Now and Seed apply unless the configuration fixes its own. Nil means the real clock and random GUIDs.
	Now  func() time.Time
	Seed *int64

	StandIns      map[string]func(args []string) (string, error)
	Disassemblers map[string]format.Cutter
	Steps         map[string]CustomStep
	// Coverage is nil unless the maps are to count what they reach.
	Coverage *coverage.Tally
}

// CustomStep is a step written in Go. It is lent a message, and returns those that take its place.
type CustomStep func(*outcome.Record) ([]message.Owned, error)

// Loader serves the compilation of one configuration. It loads each artefact once.
type Loader struct {
	Options
	Config  *workspace.Config
	Formats []format.Format
	Catalog *property.Catalog
	Accept  diag.Accepted
	// Warnings are what has been noticed so far.
	Warnings diag.List
	// KeepsState says that a map has static fields, so that messages must be mapped one by one, in order.
	KeepsState bool

	// Application is the source tree of an application, or nil. If set, it alone is searched for .NET names and message types.
	Application *catalogue.Catalogue

	// around is what lies in the workspace's folder and its projects. deployment is all that an application has.
	// Each is made when first needed.
	around     *catalogue.Catalogue
	deployment *Deployment

	layouts map[*schema.Element]*flatfile.Layout
	maps    map[string]*btm.Map
	warned  map[*schema.Schema]bool
}

// New returns a loader. The options must have their Schemas and Now.
func New(config *workspace.Config, o Options, formats []format.Format) *Loader {
	l := &Loader{
		Options: o,
		Config:  config,
		Formats: formats,
		Catalog: property.NewCatalog(),
		Accept:  diag.Accepted(config.Accept),
		layouts: map[*schema.Element]*flatfile.Layout{},
		maps:    map[string]*btm.Map{},
		warned:  map[*schema.Schema]bool{},
	}
	l.Catalog.BizTalk = config.BizTalk || config.Receive.BizTalk
	l.Catalog.Now = o.Now
	l.Catalog.Accept = l.Accept
	return l
}

// Invalid is the error for a value of the configuration that cannot be used.
func Invalid(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf("config-value", format, args...)
}

// NotRegistered is the error for a use that no program has supplied.
func NotRegistered(kind, name string) error {
	return Invalid("there is no custom %s named %s", kind, name).Hintf("a Go program supplies it, through engine.Options")
}

// Blame gives the place of a key in the configuration to the diagnostics in err that have none.
func (l *Loader) Blame(err error, key string) error { return l.Config.Blame(err, key) }

// Path resolves a file name in the configuration.
func (l *Loader) Path(name string) string { return workspace.Resolve(l.Config.Path, name) }

// Namespace resolves a prefix in the configuration.
func (l *Loader) Namespace(prefix string) (uri string, ok bool) {
	if prefix == "xml" {
		return xmldoc.XMLNamespace, true
	}
	uri, ok = l.Config.Namespaces[prefix]
	return uri, ok
}

// XPath compiles an expression in the configuration.
func (l *Loader) XPath(text string) (*xpath.Expr, error) {
	return xpath.Compile(text, xpath.Env{Namespaces: l.Namespace})
}

// Filter compiles the filter at a key. It returns nil for an empty one.
func (l *Loader) Filter(text, key string) (*property.Filter, error) {
	if text == "" {
		return nil, nil
	}
	filter, err := l.Catalog.Filter(text, l.Namespace)
	return filter, l.Blame(err, key)
}

// Encoding returns the encoding that a stage names, or nil if it names none.
func (l *Loader) Encoding(name string, at *stage.Stage) (*charset.Encoding, error) {
	if name == "" {
		return nil, nil
	}
	encoding, err := charset.Lookup(name)
	return encoding, l.Blame(err, at.Key("encoding"))
}

// FormatsFor returns the formats that a port may ask: the one with a name or, for "", those that have none.
func (l *Loader) FormatsFor(at *stage.Stage, name string) ([]format.Format, error) {
	var chosen []format.Format
	var names []string
	for _, f := range l.Formats {
		if at.Kind == stage.Receive && f.Disassemblers == nil || at.Kind == stage.Port && f.Assembler == nil {
			continue
		}
		if f.Name == name {
			chosen = append(chosen, f)
		} else if f.Name != "" {
			names = append(names, f.Name)
		}
	}
	if len(chosen) == 0 {
		return nil, l.Blame(Invalid("format must be %s, or be left to the schemas", strings.Join(names, " or ")), at.Key("format"))
	}
	return chosen, nil
}

// Pipeline reads a port's pipeline. It refuses one with a component that does not run, unless that is accepted.
func (l *Loader) Pipeline(name string, at *stage.Stage) (*components.Pipeline, error) {
	btp, err := l.readPipeline(name, components.Options{Overrides: at.Overrides, Declared: l.Config.Components})
	if err == nil && btp.IsSend != (at.Kind == stage.Port) {
		err = Invalid("%s is a pipeline for the other direction", path.Base(name))
	}
	if err != nil {
		return nil, l.Blame(err, at.Key("pipeline"))
	}
	return btp, diag.List(slices.DeleteFunc(slices.Clone(btp.NotRun), l.Accept.Covers)).Err()
}

func (l *Loader) readPipeline(name string, o components.Options) (*components.Pipeline, error) {
	if standard := components.DefaultNamed(name); standard != "" {
		return o.Default(standard, l.Config.Path)
	}
	file, err := l.Artefact(catalogue.Pipeline, name)
	if err != nil {
		return nil, err
	}
	return o.Read(l.Files, file)
}

// Artefact returns the file of a map or pipeline that is named by its path or by its .NET type.
func (l *Loader) Artefact(kind catalogue.Kind, name string) (string, error) {
	file := l.Path(name)
	isPath := strings.ContainsAny(name, `/\`) || artefact.HasExtension(name, string(kind), ".xsl", ".xslt", ".xml", ".cs")
	if isPath || l.Files.IsFile(file) {
		return file, nil
	}
	if l.Application != nil {
		return l.Application.Find(kind, name)
	}
	if l.around == nil {
		folders := []string{path.Dir(l.Config.Path)}
		for _, project := range l.Config.Projects {
			folders = append(folders, path.Dir(l.Path(project)))
		}
		l.around = catalogue.Open(l.Files, l.Schemas, folders...)
	}
	file, err := l.around.Find(kind, name)
	if err != nil {
		return "", diag.From(err)[0].Hintf("give its path, or name its .btproj under projects")
	}
	return file, nil
}
