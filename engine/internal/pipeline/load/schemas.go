package load

import (
	"path"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/workspace"
)

// Roots loads the schemas named in the file from, and returns the elements that can be their roots. It blames a key.
func (l *Loader) Roots(from string, names []string, key string) ([]*schema.Element, error) {
	var all []*schema.Element
	var problems diag.List
	for _, name := range names {
		roots, err := l.rootsOf(from, name)
		all = append(all, roots...)
		problems = append(problems, diag.From(l.Blame(err, key))...)
	}
	return all, problems.Err()
}

func (l *Loader) rootsOf(from, name string) ([]*schema.Element, error) {
	file, root, err := l.locate(from, name)
	if err != nil {
		return nil, err
	}
	loaded, err := l.Schemas.Load(file)
	if err != nil {
		return nil, err
	}
	if !l.warned[loaded] {
		l.warned[loaded] = true
		l.Warnings = append(l.Warnings, loaded.Warnings...)
	}
	var names []string
	for _, global := range loaded.Globals {
		if global.Name.Local == root {
			return []*schema.Element{global}, nil
		}
		names = append(names, global.Name.Local)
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

// locate resolves a path, a path#Root or a .NET type name. A type name is sought among the configuration's
// deployed schemas, in its projects, and then in those around the file that has it.
func (l *Loader) locate(from, name string) (file, root string, err error) {
	isXSD := func(file string) bool { return strings.EqualFold(path.Ext(file), ".xsd") }
	file = workspace.Resolve(from, name)
	if i := strings.LastIndexByte(file, '#'); i >= 0 && isXSD(file[:i]) {
		file, root = file[:i], file[i+1:]
	}
	_, err = l.Files.Read(file)
	if err == nil || isXSD(file) || strings.ContainsAny(name, `/\`) {
		return file, root, err
	}
	if l.Application != nil {
		return l.Application.LocateSchema(name)
	}
	typeName, _, _ := strings.Cut(name, ",")
	typeName, nestedRoot, _ := strings.Cut(strings.TrimSpace(typeName), "+")
	for _, deployed := range l.Config.Deployed {
		if deployed.TypeName == typeName {
			return l.Path(deployed.Path), nestedRoot, nil
		}
	}
	for _, project := range l.Config.Projects {
		if file, root, err := l.Files.LocateSchema(l.Path(project), name, ""); err == nil {
			return file, root, nil
		}
	}
	return l.Files.LocateSchema(from, name, "")
}

// CheckProjects refuses a project that cannot be read, and a deployed schema that does not load.
func (l *Loader) CheckProjects() error {
	for _, deployed := range l.Config.Deployed {
		if _, err := l.Schemas.Load(l.Path(deployed.Path)); err != nil {
			return err
		}
	}
	for _, project := range l.Config.Projects {
		if _, err := l.Files.Read(l.Path(project)); err != nil {
			return err
		}
	}
	return nil
}

// Names are the schemas of a port or of a pipeline's component, as the file From names them.
type Names struct {
	From string
	// Key is where in the configuration to blame them.
	Key                  string
	Documents, Envelopes []string
	Header, Trailer      string
}

// AddSchemas loads schemas into a set. A later header or trailer replaces an earlier one.
func (l *Loader) AddSchemas(into *format.Schemas, names Names) error {
	roots, err := l.Roots(names.From, names.Documents, names.Key+".schema")
	if err != nil {
		return err
	}
	for _, root := range roots {
		switch {
		case isEnvelope(root):
			into.Envelopes = append(into.Envelopes, root)
		case !root.Schema.FlatFile:
			into.Documents = append(into.Documents, root)
		case root.Record != nil || len(root.Schema.Roots) == 1:
			if err := l.AddBody(into, root); err != nil {
				return err
			}
		}
	}
	if roots, err = l.Roots(names.From, names.Envelopes, names.Key+".envelope"); err != nil {
		return err
	}
	into.Envelopes = append(into.Envelopes, roots...)
	if names.Header != "" {
		if into.Header, err = l.partLayout(names.From, names.Header); err != nil {
			return l.Blame(err, names.Key+".header")
		}
	}
	if names.Trailer != "" {
		into.Trailer, err = l.partLayout(names.From, names.Trailer)
	}
	return l.Blame(err, names.Key+".trailer")
}

func isEnvelope(root *schema.Element) bool { return root.Schema.Envelope && root.BodyXPath != "" }

// AddBody adds the root of a flat-file schema to a set.
func (l *Loader) AddBody(into *format.Schemas, root *schema.Element) error {
	layout, err := l.layout(root)
	if err != nil {
		return err
	}
	into.Documents = append(into.Documents, root)
	into.Bodies = append(into.Bodies, layout)
	return nil
}

func (l *Loader) partLayout(from, name string) (*flatfile.Layout, error) {
	roots, err := l.rootsOf(from, name)
	if err != nil {
		return nil, err
	}
	if !roots[0].Schema.FlatFile {
		return nil, Invalid("%s is not a flat-file schema, so it cannot be a header or trailer", name).Hintf("XML takes an envelope instead")
	}
	return l.layout(roots[0])
}

func (l *Loader) layout(root *schema.Element) (*flatfile.Layout, error) {
	if layout := l.layouts[root]; layout != nil {
		return layout, nil
	}
	layout, err := flatfile.Compile(root)
	if err != nil {
		return nil, err
	}
	l.layouts[root] = layout
	l.Warnings = append(l.Warnings, layout.Warnings()...)
	return layout, nil
}
