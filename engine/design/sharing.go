package design

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmledit"
)

// usesOf counts the references to a definition, in all the schema's files.
func (s *Schema) usesOf(definition *xmledit.Element) int {
	if s.uses == nil {
		s.uses = map[*xmledit.Element]int{}
		for _, d := range s.documents {
			s.countUses(d.Root)
		}
	}
	return s.uses[definition]
}

// countUses adds the references that an element makes, and those inside it.
func (s *Schema) countUses(e *xmledit.Element) {
	for _, attribute := range [...]string{"ref", "type", "base", "substitutionGroup"} {
		if definition := s.lookUp(e, attribute); definition != nil {
			s.uses[definition]++
		}
	}
	for _, child := range e.Children {
		if child.Space == xsd && child.Local != "annotation" {
			s.countUses(child)
		}
	}
}

func usedBy(count int) string {
	if count == 1 {
		return "it is used in another place"
	}
	return fmt.Sprintf("it is used in %d places", count)
}

// globalAround returns the child of xs:schema that an element lies in.
func globalAround(e *xmledit.Element) *xmledit.Element {
	for e.Parent != nil && e.Parent.Parent != nil && !e.Parent.Is(xsd, "redefine") {
		e = e.Parent
	}
	return e
}

// Sharing says where else a change to the node or its children would show, in a sentence. It is "" if nowhere.
func (n *Node) Sharing() string {
	if n.Kind == Top {
		return ""
	}
	if n.declaration.Get("ref") != "" {
		return "The file that declares " + n.Name() + " is missing."
	}
	for _, e := range []*xmledit.Element{n.complexType, n.declaration} {
		if e == nil {
			continue
		}
		global := globalAround(e)
		count, isElsewhere := n.schema.usesOf(global), global.File != n.schema.main.File
		what := "The " + strings.Replace(n.schema.symbolOf(global).kind, "eGroup", "e group", 1) + " " + global.Get("name")
		if isElsewhere {
			what += ", in " + path.Base(global.File.Name) + ","
		}
		switch {
		case count > 1:
			return fmt.Sprintf("%s is shared by %d places. A change inside it shows in all of them.", what, count)
		case isElsewhere:
			return what + " is imported. A change inside it is written to that file."
		}
	}
	return ""
}

// CanUnshare reports whether the node is a record with a named type, which Unshare would copy.
func (n *Node) CanUnshare() bool {
	if n.Kind != Record || n.complexType == nil || n.complexType.Parent == n.declaration || n.IsRecursive() {
		return false
	}
	return n.complexType.Get("abstract") != "true" && n.checkMayRetype() == nil
}

// Unshare gives a record a copy of its named type, so that it can change alone.
func (n *Node) Unshare() error {
	if !n.CanUnshare() {
		return fmt.Errorf("%s has no named type to copy", n.Name())
	}
	s, original := n.schema, n.complexType
	from, to := s.documentOf(original), s.documentOf(n.declaration)
	if from != to && !haveSameNames(from, to) {
		return fmt.Errorf("the type %s belongs to the namespace of %s, so a copy here would not match the same messages",
			original.Get("name"), path.Base(from.Name))
	}
	copied := n.declaration.Copy(original, n.declaration.Child(xsd, identityConstraints...))
	copied.Unset("name", "abstract", "block", "final")
	makeUnique(copied)
	n.declaration.Unset("type")
	// The nodes below stay, since the schema's paths lead to them.
	n.repoint(original, copied)
	return nil
}

// haveSameNames reports whether declarations mean the same in two files.
func haveSameNames(a, b *document) bool {
	differs := func(attribute string) bool { return a.Root.Get(attribute) != b.Root.Get(attribute) }
	return !slices.ContainsFunc([]string{"targetNamespace", "elementFormDefault", "attributeFormDefault"}, differs)
}

// repoint has the node and those below it point into a copy of the XML that they were made from.
func (n *Node) repoint(original, copied *xmledit.Element) {
	counterparts := map[*xmledit.Element]*xmledit.Element{}
	var pair func(a, b *xmledit.Element)
	pair = func(a, b *xmledit.Element) {
		counterparts[a] = b
		// What the copy may lack, the identity constraints, comes last.
		for i, child := range b.Children {
			pair(a.Children[i], child)
		}
	}
	pair(original, copied)
	for waiting := []*Node{n}; len(waiting) > 0; waiting = waiting[1:] {
		for _, pointer := range []**xmledit.Element{&waiting[0].use, &waiting[0].declaration, &waiting[0].complexType} {
			if counterpart := counterparts[*pointer]; counterpart != nil {
				*pointer = counterpart
			}
		}
		waiting = append(waiting, waiting[0].children...)
	}
}
