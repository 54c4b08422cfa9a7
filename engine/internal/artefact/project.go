package artefact

import (
	"cmp"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// project is what a .btproj says about its files.
type project struct {
	assembly string
	// schemas gives the path, as written, for each full type name.
	schemas map[string]string
	// items are its schemas, maps, pipelines and orchestrations, with their paths as written.
	items []Item
	// references are the paths, as written, of the projects that this one uses.
	references []string
}

// projectDepth reaches VisualStudioProject/BIZTALK/Files/Include/File, the deepest item of either format.
const projectDepth = 4

// project reads an MSBuild project (BizTalk 2009 and later), whose settings are elements,
// or a Visual Studio project (2004 and 2006), whose settings are attributes.
func (f *Files) project(file string) *project {
	p, _ := f.projects.Get(file, func() (*project, error) {
		p := &project{schemas: map[string]string{}}
		nodes, space := descendants(f.rootElement(file), projectDepth), ""
		for _, n := range nodes {
			p.assembly = cmp.Or(p.assembly, setting(n, "AssemblyName"))
			space = cmp.Or(space, setting(n, "RootNamespace"), setting(n, "DefaultNamespace"))
		}
		p.assembly = cmp.Or(p.assembly, stem(file))
		for _, n := range nodes {
			include := cmp.Or(n.AttrText("Include"), n.AttrText("RelPath"))
			switch {
			case n.Name().Local == "ProjectReference":
				p.references = append(p.references, include)
			case HasExtension(include, ".xsd", ".btm", ".btp", ".odx"):
				name := cmp.Or(setting(n, "Namespace"), space) + "." + cmp.Or(setting(n, "TypeName"), stem(slashed(include)))
				name = strings.TrimPrefix(name, ".")
				p.items = append(p.items, Item{Path: include, TypeName: name, Assembly: p.assembly})
				if HasExtension(include, ".xsd") && (p.schemas[name] == "" || setting(n, "TypeName") != "") {
					p.schemas[name] = include
				}
			}
		}
		return p, nil
	})
	return p
}

func setting(n xmldoc.Node, name string) string {
	for child := range n.Elements() {
		if child.Name().Local == name {
			return strings.TrimSpace(child.Text())
		}
	}
	return n.AttrText(name)
}
