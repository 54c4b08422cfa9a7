package scan

import (
	"io/fs"
	"slices"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/workspace"
)

// scanner is shared by the goroutines of one scan, so that each schema loads once.
type scanner struct {
	Options
	fsys    fs.FS
	files   *artefact.Files
	schemas *schema.Loader
	// top is the folder in which solutions are sought, and wholeTree has all that lies below it.
	top       string
	wholeTree func() *catalogue.Catalogue
}

// examine returns the errors and warnings of a schema, a pipeline or a map.
func (s *scanner) examine(a Artefact) diag.List {
	switch a.Kind {
	case Schema:
		return s.schema(a.Path)
	case Pipeline:
		return s.pipeline(a.Path)
	}
	m, err := btm.Load(a.Path, btm.Options{Files: s.files, Schemas: s.schemas, BizTalk: s.BizTalk, Accept: s.Accept})
	if err != nil {
		return diag.From(err)
	}
	return m.Warnings
}

func (s *scanner) schema(file string) diag.List {
	loaded, err := s.schemas.Load(file)
	if err != nil {
		return diag.From(err)
	}
	layouts, err := layoutsOf(loaded, "")
	found := slices.Concat(diag.From(err), loaded.Warnings, loaded.Lint())
	for _, layout := range layouts {
		found = slices.Concat(found, layout.Warnings(), flatfile.Lint(nil, layout, nil))
	}
	return found
}

// layoutsOf compiles the root with a name, or else every root that is a record. An XML schema has none.
func layoutsOf(loaded *schema.Schema, name string) (layouts []*flatfile.Layout, err error) {
	if !loaded.FlatFile {
		return nil, nil
	}
	roots := loaded.Roots
	if i := slices.IndexFunc(loaded.Globals, func(e *schema.Element) bool { return e.Name.Local == name }); i >= 0 {
		roots = loaded.Globals[i : i+1]
	}
	for _, root := range roots {
		if root.Record == nil && len(roots) > 1 {
			continue
		}
		layout, err := flatfile.Compile(root)
		if err != nil {
			return layouts, err
		}
		layouts = append(layouts, layout)
	}
	return layouts, nil
}

func (s *scanner) pipeline(file string) diag.List {
	p, err := components.Read(s.files, file)
	if err != nil {
		return diag.From(err)
	}
	c := componentSurvey{scanner: s, file: file, found: slices.DeleteFunc(p.NotRun, diag.Accepted(s.Accept).Covers)}
	for _, d := range p.Disassemblers {
		c.load(d.Envelope...)
		header := c.part(d.Header)
		trailer := c.part(d.Trailer)
		for _, body := range c.load(d.Schema...) {
			// What is wrong with one schema alone is reported at that schema.
			alone := flatfile.Lint(nil, body, nil)
			c.found = append(c.found, slices.DeleteFunc(flatfile.Lint(header, body, trailer), func(d *diag.Diagnostic) bool {
				return slices.ContainsFunc(alone, func(other *diag.Diagnostic) bool { return other.Code == d.Code && other.Location == d.Location })
			})...)
		}
	}
	if a := p.Assembler; a != nil {
		c.load(slices.Concat(a.Schema, a.Envelope, []string{a.Header, a.Trailer})...)
	}
	for _, validator := range p.Validators {
		c.load(validator.Schema...)
	}
	// The steps above find every missing schema, where a run stops at the first. A run finds what else is wrong.
	if !slices.ContainsFunc(c.found, func(d *diag.Diagnostic) bool { return statusOf(d) == Unsupported }) {
		c.keep(s.loadAsARunWould(p))
	}
	return c.found
}

// loadAsARunWould compiles a configuration that names only a pipeline, and skips the components that do not run.
// A flat-file component without a schema is not tried: it gets one from the rest of a configuration.
func (s *scanner) loadAsARunWould(p *components.Pipeline) error {
	lacksSchema := func(d components.Disassembler) bool { return d.IsFlatFile && len(d.Schema) == 0 }
	if slices.ContainsFunc(p.Disassemblers, lacksSchema) || p.AssemblesFlatFile && len(p.Assembler.Schema) == 0 {
		return nil
	}
	config := workspace.Config{BizTalk: s.BizTalk, Accept: append([]string{"component-not-run"}, s.Accept...)}
	if p.IsSend {
		config.Send = []workspace.Port{{Pipeline: p.Path}}
	} else {
		config.Receive.Pipeline = p.Path
	}
	_, err := pipeline.Compile(config, pipeline.Options{Files: s.files, Schemas: s.schemas})
	return err
}

// componentSurvey loads the schemas that the components of one pipeline name.
type componentSurvey struct {
	*scanner
	file  string
	found diag.List
}

// load returns the layouts of the flat-file schemas among some .NET type names, and keeps every error.
func (c *componentSurvey) load(names ...string) (all []*flatfile.Layout) {
	for _, name := range names {
		if name == "" {
			continue
		}
		layouts, err := c.layouts(name)
		all = append(all, layouts...)
		c.keep(err)
	}
	return all
}

func (c *componentSurvey) keep(err error) {
	for _, d := range diag.From(err) {
		c.found = append(c.found, d.In(&diag.Source{Name: c.file}))
	}
}

func (c *componentSurvey) layouts(name string) ([]*flatfile.Layout, error) {
	file, root, err := c.files.LocateSchema(c.file, name, "")
	if err != nil {
		return nil, err
	}
	loaded, err := c.schemas.Load(file)
	if err != nil {
		return nil, err
	}
	return layoutsOf(loaded, root)
}

// part returns the layout of a header or trailer, or nil.
func (c *componentSurvey) part(name string) *flatfile.Layout {
	if layouts := c.load(name); len(layouts) > 0 {
		return layouts[0]
	}
	return nil
}
