package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/workspace"
)

// roots loads a schema named by path, path#Root or .NET type name, and returns the elements that can be its root.
func (c *compiler) roots(from, name string) ([]*schema.Element, error) {
	file, root := workspace.Resolve(from, name), ""
	if i := strings.LastIndexByte(file, '#'); i >= 0 && strings.EqualFold(path.Ext(file[:i]), ".xsd") {
		file, root = file[:i], file[i+1:]
	}
	if _, err := c.Files.Read(file); err != nil {
		if strings.EqualFold(path.Ext(file), ".xsd") || strings.ContainsAny(name, `/\`) {
			return nil, err
		}
		if file, root, err = c.locateType(from, name); err != nil {
			return nil, err
		}
	}
	loaded, err := c.Schemas.Load(file)
	if err != nil {
		return nil, err
	}
	if !c.warned[loaded] {
		c.warned[loaded] = true
		c.warnings = append(c.warnings, loaded.Warnings...)
	}
	var names []string
	for _, global := range loaded.Globals {
		if names = append(names, global.Name.Local); global.Name.Local == root {
			return []*schema.Element{global}, nil
		}
	}
	switch {
	case root != "":
		return nil, diag.Errorf("schema-no-root", "%s has no root element %s", file, root).Hintf("its root elements are %s", strings.Join(names, ", "))
	case loaded.PropertySchema || len(loaded.Roots) == 0:
		return nil, diag.Errorf("schema-no-root", "%s describes no message", file).
			Hintf("it holds only properties or types; name the schema that imports it")
	}
	return loaded.Roots, nil
}

// locateType resolves a .NET type name in the configuration's projects, and then in those around the file that has it.
func (c *compiler) locateType(from, name string) (file, root string, err error) {
	for _, project := range c.config.Projects {
		if file, root, err := c.Files.LocateSchema(c.path(project), name, ""); err == nil {
			return file, root, nil
		}
	}
	return c.Files.LocateSchema(from, name, "")
}

func (c *compiler) checkProjects() error {
	for _, project := range c.config.Projects {
		if _, err := c.Files.Read(c.path(project)); err != nil {
			return err
		}
	}
	return nil
}

func (c *compiler) allRoots(from string, names []string, key string) ([]*schema.Element, error) {
	var all []*schema.Element
	var problems diag.List
	for _, name := range names {
		roots, err := c.roots(from, name)
		all, problems = append(all, roots...), append(problems, diag.From(c.config.Blame(err, key))...)
	}
	return all, problems.Err()
}

// schemaSet is the schemas of a disassembler or an assembler.
type schemaSet struct {
	documents, envelopes []*schema.Element
	// bodies are the layouts of the flat-file documents.
	bodies          []*flatfile.Layout
	header, trailer *flatfile.Layout
}

// load adds the schemas named in the file from. A later header or trailer replaces an earlier one.
func (s *schemaSet) load(c *compiler, from, key string, documents, envelopes []string, header, trailer string) (err error) {
	roots, err := c.allRoots(from, documents, key+".schema")
	if err != nil {
		return err
	}
	for _, root := range roots {
		switch {
		case root.Schema.Envelope && root.BodyXPath != "":
			s.envelopes = append(s.envelopes, root)
		case !root.Schema.FlatFile:
			s.documents = append(s.documents, root)
		case root.Record != nil || len(root.Schema.Roots) == 1:
			layout, err := c.layout(root)
			if err != nil {
				return err
			}
			s.documents, s.bodies = append(s.documents, root), append(s.bodies, layout)
		}
	}
	if roots, err = c.allRoots(from, envelopes, key+".envelope"); err != nil {
		return err
	}
	s.envelopes = append(s.envelopes, roots...)
	if header != "" {
		if s.header, err = c.partLayout(from, header); err != nil {
			return c.config.Blame(err, key+".header")
		}
	}
	if trailer != "" {
		s.trailer, err = c.partLayout(from, trailer)
	}
	return c.config.Blame(err, key+".trailer")
}

func (c *compiler) partLayout(from, name string) (*flatfile.Layout, error) {
	roots, err := c.roots(from, name)
	if err != nil {
		return nil, err
	}
	if !roots[0].Schema.FlatFile {
		return nil, invalid("%s is not a flat-file schema, so it cannot be a header or trailer", name).Hintf("XML takes an envelope instead")
	}
	return c.layout(roots[0])
}

func (c *compiler) layout(root *schema.Element) (*flatfile.Layout, error) {
	if layout := c.layouts[root]; layout != nil {
		return layout, nil
	}
	layout, err := flatfile.Compile(root)
	if err != nil {
		return nil, err
	}
	c.layouts[root] = layout
	c.warnings = append(c.warnings, layout.Warnings()...)
	return layout, nil
}

func (s *schemaSet) layouts() []*flatfile.Layout {
	return slices.DeleteFunc(slices.Concat(s.bodies, []*flatfile.Layout{s.header, s.trailer}), func(l *flatfile.Layout) bool { return l == nil })
}

func (s *schemaSet) roots() []*schema.Element {
	roots := slices.Concat(s.documents, s.envelopes)
	for _, part := range []*flatfile.Layout{s.header, s.trailer} {
		if part != nil {
			roots = append(roots, part.Root())
		}
	}
	return roots
}

// schemasOf returns the schemas that hold some roots, each once.
func schemasOf(roots []*schema.Element) []*schema.Schema {
	var schemas []*schema.Schema
	for _, root := range roots {
		if !slices.Contains(schemas, root.Schema) {
			schemas = append(schemas, root.Schema)
		}
	}
	return schemas
}

// statedEncoding returns the encoding that a setting names, else the first that a layout states, else nil.
func (c *compiler) statedEncoding(name, key string, layouts ...*flatfile.Layout) (*charset.Encoding, error) {
	if name != "" {
		encoding, err := charset.Lookup(name)
		return encoding, c.config.Blame(err, key+".encoding")
	}
	for _, layout := range layouts {
		if layout != nil && layout.Encoding() != nil {
			return layout.Encoding(), nil
		}
	}
	return nil, nil
}
