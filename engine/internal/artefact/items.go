package artefact

import (
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Item is a file that a BizTalk project compiles.
type Item struct {
	Path string
	// TypeName is its full .NET name.
	TypeName, Assembly string
}

// HasExtension reports whether a file name ends in one of some extensions, in any letter case.
func HasExtension(name string, extensions ...string) bool {
	return slices.ContainsFunc(extensions, func(extension string) bool { return strings.EqualFold(path.Ext(name), extension) })
}

// Below returns the files in a folder and below it, breadth first, without hidden ones and those that a build made.
func (f *Files) Below(dir string) []string { return f.tree(path.Clean(dir), maxFolders).all }

// Items returns the schemas, maps, pipelines and orchestrations of a .btproj, without those whose files are missing.
func (f *Files) Items(project string) []Item {
	var items []Item
	for _, item := range f.project(project).items {
		found, err := f.Locate(project, item.Path)
		if err == nil {
			item.Path = found
			items = append(items, item)
		}
	}
	f.markUsed(project)
	return items
}

// References returns the project files that a .btproj refers to, as far as they are there.
func (f *Files) References(project string) []string {
	var projects []string
	for _, reference := range f.project(project).references {
		if found, err := f.Locate(project, reference); err == nil {
			projects = append(projects, found)
		}
	}
	return projects
}

// SplitTypeName returns the type and the assembly of a name such as "Acme.Order+Root, Acme.Schemas, Version=1.0.0.0".
func SplitTypeName(name string) (typeName, assembly string) {
	parsed := parseTypeName(name)
	return parsed.full, parsed.assembly
}

// IsNamedAs reports whether Visual Studio could have made a type's name of a file's.
func IsNamedAs(file, name string) bool {
	parsed, own := parseTypeName(name), identifier(stem(file))
	return own == identifier(parsed.last()) || own == identifier(parsed.full)
}

// RootNamed returns the global element of a schema that has a name or a rootTypeName, or "".
func (f *Files) RootNamed(file, name string) string { return f.globalElement(file, name) }

// GlobalElements returns the names of a schema's global elements, even if the schema does not load.
func (f *Files) GlobalElements(file string) []xmldoc.ID {
	var names []xmldoc.ID
	for _, global := range descendants(f.rootElement(file), 1) {
		if global.Name().Local == "element" {
			names = append(names, xmldoc.IDOf(f.namespaceOf(file), global.AttrText("name")))
		}
	}
	return names
}
