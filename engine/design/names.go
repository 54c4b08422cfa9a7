package design

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/debatch/debatch/engine/internal/infer/model"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// numbered returns a name, with the lowest number from 2 after it if it is taken.
func numbered(name string, isTaken func(string) bool) string {
	candidate := name
	for number := 2; isTaken(candidate); number++ {
		candidate = name + strconv.Itoa(number)
	}
	return candidate
}

// freeName numbers a name until no member of the node has it.
func (n *Node) freeName(wanted string) string {
	taken := map[string]bool{}
	for _, member := range n.holder().Members() {
		taken[member.Name()] = true
	}
	return numbered(wanted, func(name string) bool { return taken[name] })
}

// NameFrom makes an element's name of a text such as a column's title: "unit price (€)" gives UnitPrice.
// A text with no letter gives the fallback.
func NameFrom(text, fallback string) string {
	if !strings.ContainsFunc(text, unicode.IsLetter) {
		return fallback
	}
	return model.NameFrom(text, fallback)
}

// rename gives an element or attribute another name. The references to a global one follow.
func (n *Node) rename(name string) error {
	s, old := n.schema, n.Name()
	switch {
	case name == old:
		return nil
	case !xmldoc.IsName(name):
		return fmt.Errorf("XML allows no name such as %q; try %s", name, NameFrom(name, old))
	case n.declaration.Get("ref") != "":
		return fmt.Errorf("the file that declares %s is missing, so it cannot be renamed", old)
	case !n.declaration.File.CanSpell(name):
		return fmt.Errorf("the encoding of %s cannot spell %s; convert the file to UTF-8 first", n.declaration.File.Name, name)
	case n.hasNamesakeIn(n.Owner(), name):
		return fmt.Errorf("%s already has a node named %s", n.Owner().Name(), name)
	}
	if n.declaration.Parent.Parent != nil {
		n.declaration.Set("name", name)
		return nil
	}
	before := s.symbolOf(n.declaration)
	n.declaration.Set("name", name)
	for _, d := range s.documents {
		s.renameReferences(d, before, name)
	}
	if n.Kind != Attribute {
		info := annotationOf(n.declaration.File.Root, schemaInfo)
		for _, attribute := range []string{RootReference, "displayroot_reference"} {
			if info.Get(attribute) == old {
				info.Set(attribute, name)
			}
		}
	}
	return nil
}

// renameReferences changes what refers to a global element or attribute in one file. The prefixes stay.
func (s *Schema) renameReferences(d *document, old symbol, name string) {
	for e := range d.Root.All() {
		for _, attribute := range []string{"ref", "substitutionGroup"} {
			if written := strings.TrimSpace(e.Get(attribute)); written != "" && e.Space == xsd && s.referenceIn(e, attribute) == old {
				e.Set(attribute, strings.TrimSuffix(written, old.local)+name)
			}
		}
	}
}

// hasNamesakeIn reports whether a record has another member that the node could not be told from, if it had some name.
func (n *Node) hasNamesakeIn(record *Node, name string) bool {
	return slices.ContainsFunc(record.Members(), func(other *Node) bool {
		return other.declaration != n.declaration && other.Name() == name && other.isAttribute() == n.isAttribute()
	})
}
