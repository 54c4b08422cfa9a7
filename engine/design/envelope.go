package design

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmledit"
)

// Split says how XML is cut into messages.
type Split struct {
	// Schema declares the messages: a file, and after a # their root if the file has others.
	Schema string
	// XPath is "" if the edited schema is now an envelope. Otherwise it selects the messages.
	XPath string
}

// IsBody reports whether the node is the element of an envelope whose children are the messages.
func (n *Node) IsBody() bool {
	return slices.ContainsFunc(n.schema.tracedPaths(), func(p *ownPath) bool { return p.node == n && p.attribute == bodyXPath })
}

// MakeEnvelope makes a message of each occurrence of an element, by making its parent the body of an envelope.
//
// A message's root must be a global element, so one that is declared in place moves to a new file beside the schema.
// Every child of a body is a message, so if the element has siblings the schema cannot be an envelope, and an XPath serves.
func (n *Node) MakeEnvelope() (Split, error) {
	s := n.schema
	switch {
	case s.IsFlat():
		return Split{}, errors.New("a flat file has no envelope")
	case n.Kind != Record && n.Kind != Field && n.Kind != Any || n.IsRoot() || n.isAttribute() || n.Lineage()[0].Kind == Type:
		return Split{}, errors.New("choose the element that repeats, inside a root")
	}
	body, root := n.Owner(), n.Lineage()[0]
	var split Split
	if n.Kind != Any {
		var err error
		if split.Schema, err = n.globalSchema(); err != nil {
			return Split{}, err
		}
	}
	isSibling := func(other *Node) bool { return other != n && other.Kind != Attribute }
	if at := slices.IndexFunc(body.Members(), isSibling); at >= 0 && n.Kind != Any {
		s.notef("%s also holds %s, and an envelope would make a message of that too. So an XPath picks out each %s.",
			body.Name(), body.Members()[at].Name(), n.Name())
		split.XPath = n.XPath()
		return split, nil
	}
	s.top.annotate(isEnvelope, "yes")
	s.top.annotate(RootReference, root.Name())
	root.annotate(bodyXPath, body.XPath())
	return split, nil
}

// globalSchema returns a schema that has the element as a root, and makes one if there is none.
func (n *Node) globalSchema() (string, error) {
	s := n.schema
	if n.declaration.Get("ref") != "" {
		return "", fmt.Errorf("the file that declares %s is missing", n.Name())
	}
	if n.use != n.declaration {
		return n.declaration.File.Name + "#" + n.Name(), nil
	}
	home, space := s.documentOf(n.use), n.Namespace()
	if space == "" && n.use.Prefix == "" {
		return "", fmt.Errorf("%s is in no namespace, which this file has no way to refer to; give XSD's own namespace a prefix first", n.Name())
	}
	if global := s.definitions[symbol{"element", space, n.Name()}]; global != nil {
		// Generated schemas often have a global twin of such an element.
		if global.Get("type") != "" && s.referenceIn(global, "type") == s.referenceIn(n.use, "type") {
			return global.File.Name + "#" + n.Name(), nil
		}
		return "", fmt.Errorf("a message's root must be a global element, and there already is another named %s; rename one of them", n.Name())
	}
	stem := numbered(path.Join(path.Dir(home.Name), n.Name()), func(stem string) bool { return s.exists(stem + ".xsd") })
	file, err := s.add(stem+".xsd", newSchema(space, RootReference, n.Name()))
	if err != nil {
		return "", err
	}
	global := file.Root.Copy(n.use, nil)
	global.Unset(MinOccurs, MaxOccurs, "form")
	s.carryOver(home, file, global)

	// The element in place becomes a reference to the global one.
	link(home, file)
	for _, child := range slices.Clone(n.use.Children) {
		child.Remove()
	}
	name := n.Name()
	n.use.Unset("name", "type", "form", Default, "fixed", "nillable", "block")
	if space == "" {
		if home.space != "" {
			n.use.Declare("", "")
		}
		n.use.Set("ref", name)
	} else {
		n.use.Set("ref", xmledit.Qualify(prefixFor(n.use, space, "ns"), name))
	}
	n.declaration = global
	// The nodes below are in the new file now, and the paths that lead to them stay as they are.
	s.paths = slices.DeleteFunc(s.paths, func(p *ownPath) bool { return slices.Contains(p.node.Lineage(), n) })
	s.notef("%s is now declared in the new file %s, as a message's root must be.", name, path.Base(file.Name))
	return file.Name, nil
}

// carryOver lets a declaration mean in a new file what it meant at home: its inner names keep their namespaces, and the
// definitions that it refers to are imported.
func (s *Schema) carryOver(home, file *document, global *xmledit.Element) {
	if home.space == file.space {
		for _, attribute := range []string{"elementFormDefault", "attributeFormDefault"} {
			if form := home.Root.Get(attribute); form != "" {
				file.Root.Set(attribute, form)
			}
		}
	}
	linked := map[*document]bool{}
	for e := range global.All() {
		for _, attribute := range []string{"ref", "type", "base", "itemType"} {
			space, local := e.Resolve(e.Get(attribute))
			kind := "type"
			if attribute == "ref" {
				kind = e.Local
			}
			if definition := s.definitions[symbol{kind, space, local}]; definition != nil && !linked[s.documentOf(definition)] {
				linked[s.documentOf(definition)] = true
				link(file, s.documentOf(definition))
			}
		}
	}
}

// link has one file include or import another.
func link(from, to *document) {
	location := strings.ReplaceAll(relative(path.Dir(from.Name), to.Name), " ", "%20")
	switch {
	case from.space == to.space:
		addXSD(from.Root, from.Root.First(), "include", "schemaLocation", location)
	case to.space == "":
		addXSD(from.Root, from.Root.First(), "import", "schemaLocation", location)
	default:
		addXSD(from.Root, from.Root.First(), "import", "schemaLocation", location, "namespace", to.space)
	}
}

// relative returns the path of a file from a folder.
func relative(folder, file string) string {
	up := ""
	for ; folder != "." && !strings.HasPrefix(file, folder+"/"); folder = path.Dir(folder) {
		up += "../"
	}
	return up + strings.TrimPrefix(file, folder+"/")
}
