// Package specimen makes and changes the inputs with which a map is tried. It follows the source schema, and spends its
// effort on the nodes and values that the map's clues point to.
//
//   - A specimen is one input: a tree of Nodes that can be changed, unlike an xmldoc tree.
//   - A place is a path through the schema. Each node has the place that declares it, and so knows what may be done to it.
//   - A trait is something that a specimen has at a place, such as that the node is absent, repeats or is empty.
package specimen

import (
	"fmt"
	"iter"
	"slices"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Node is an element or an attribute of a specimen.
type Node struct {
	name *xmldoc.Name
	// place and typ are nil for a node that the schema does not declare.
	place              *place
	typ                *schema.Type
	isAttribute, isNil bool
	// spellsNilOddly writes xsi:nil as 1 or, if the element is not nil, as false.
	spellsNilOddly bool
	// text comes before any child elements. Its form is how it was drawn.
	text string
	form form
	// children holds the attributes, and then the elements.
	children []*Node
	// asides is replaced and never changed, so clones share it.
	asides []aside
}

// spot tells nodes apart by their place or, if they have none, by their name.
type spot struct {
	at   *place
	name xmldoc.ID
}

func (n *Node) spot() spot { return spot{n.place, n.name.ID} }

// Clone returns a copy that shares nothing that can change.
func (n *Node) Clone() *Node {
	copied := *n
	if len(n.children) > 0 {
		copied.children = make([]*Node, len(n.children))
		for i, child := range n.children {
			copied.children[i] = child.Clone()
		}
	}
	return &copied
}

// Size returns the number of elements and attributes.
func (n *Node) Size() int {
	size := 1
	for _, child := range n.children {
		size += child.Size()
	}
	return size
}

// all yields each node of a specimen with its parent, in document order. The root's parent is nil.
func (n *Node) all() iter.Seq2[*Node, *Node] {
	return func(yield func(n, parent *Node) bool) { n.walk(nil, yield) }
}

func (n *Node) walk(parent *Node, yield func(n, parent *Node) bool) bool {
	if !yield(n, parent) {
		return false
	}
	for _, child := range n.children {
		if !child.walk(n, yield) {
			return false
		}
	}
	return true
}

func (n *Node) remove(child *Node) {
	n.children = slices.DeleteFunc(n.children, func(other *Node) bool { return other == child })
}

// holdsText reports whether the node has a value that may be changed.
func (n *Node) holdsText() bool {
	if n.typ == nil {
		return n.text != "" || !slices.ContainsFunc(n.children, isElement)
	}
	return !n.isNil && n.typ.HoldsText() && n.place.fixed == nil
}

// Parts returns the messages of a specimen for a multi-part map, and otherwise the specimen itself.
func (m *Maker) Parts(root *Node) []*Node {
	if !m.isMultiPart {
		return []*Node{root}
	}
	var parts []*Node
	for _, wrapper := range root.children {
		parts = append(parts, wrapper.children...)
	}
	return parts
}

// Join returns the specimen that has some parts.
func (m *Maker) Join(parts []*Node) *Node {
	if !m.isMultiPart {
		return parts[0]
	}
	root := &Node{name: m.prefixed(xmldoc.NewName(artefact.AggregateNamespace, "", "Root"))}
	for i, part := range parts {
		root.children = append(root.children, &Node{name: xmldoc.NewName("", "", fmt.Sprint("InputMessagePart_", i)), children: []*Node{part}})
	}
	return root
}

var (
	xsiType = xmldoc.NewName(xmldoc.InstanceNamespace, "xsi", "type")
	xsiNil  = xmldoc.NewName(xmldoc.InstanceNamespace, "xsi", "nil")
)

// Write adds a specimen to a tree as a document. The span of each node starts at its number in document order, from 1.
func (m *Maker) Write(t *xmldoc.Tree, root *Node) xmldoc.Node {
	document := t.OpenDocument()
	number := 0
	m.write(t, root, &number)
	t.Close()
	return document
}

func (m *Maker) write(t *xmldoc.Tree, n *Node, number *int) {
	*number++
	if n.isAttribute {
		t.Attribute(n.name, n.text).SetSpan(*number, *number)
		return
	}
	own := *number
	n.writeAsides(t, false)
	t.OpenAt(n.name, own)
	if n.typ != nil && n.typ != n.place.typ {
		typeName := m.prefixed(n.typ.Name)
		if typeName.Space != "" {
			t.Declare(xmldoc.NewName("", "", typeName.Prefix), typeName.Space)
		}
		t.Attribute(xsiType, typeName.Qualified)
	}
	switch {
	case n.isNil && n.spellsNilOddly:
		t.Attribute(xsiNil, "1")
	case n.isNil:
		t.Attribute(xsiNil, "true")
	case n.spellsNilOddly:
		t.Attribute(xsiNil, "false")
	}
	attributes := 0
	for ; attributes < len(n.children) && n.children[attributes].isAttribute; attributes++ {
		m.write(t, n.children[attributes], number)
	}
	if !n.isNil {
		t.Text(n.text)
		for _, child := range n.children[attributes:] {
			m.write(t, child, number)
		}
		n.writeAsides(t, true)
	} else {
		*number = own + n.Size() - 1
	}
	t.CloseAt(own)
}

// Text returns a specimen as a file. It is indented if asked, unless white space would become part of mixed content or of a value.
func (m *Maker) Text(root *Node, indent bool) []byte {
	for n := range root.all() {
		indent = indent && (n.typ == nil || !n.typ.Mixed || n.text != "" || len(n.children) == 0) && !n.holdsOnlyAsides()
	}
	// The tree is copied into a root that declares each namespace once, which keeps the file short.
	var tree xmldoc.Tree
	written := m.Write(&tree, root).FirstElement()
	var declared xmldoc.Tree
	document := declared.OpenDocument()
	root.writeAsides(&declared, false)
	declared.Open(written.Name())
	for _, name := range prefixesIn(root) {
		declared.Declare(xmldoc.NewName("", "", name.Prefix), name.Space)
	}
	for declaration := range written.Declarations() {
		declared.Copy(declaration)
	}
	for attribute := range written.Attributes() {
		declared.Copy(attribute)
	}
	for child := written.FirstChild(); child.Valid(); child = child.NextSibling() {
		declared.Copy(child)
	}
	declared.Close()
	declared.Close()
	return append(xmldoc.AppendWith(nil, document, xmldoc.WriteOptions{Indent: indent}), '\n')
}

// prefixesIn returns one name with each prefix that a specimen uses.
func prefixesIn(root *Node) (names []*xmldoc.Name) {
	for n := range root.all() {
		if n.name.Prefix != "" && n.name.Prefix != "xml" && !slices.ContainsFunc(names, func(name *xmldoc.Name) bool { return name.Prefix == n.name.Prefix }) {
			names = append(names, n.name)
		}
	}
	return names
}

// Adopt returns a specimen with the content of a document. Comments are dropped, and mixed text moves before the elements.
func (m *Maker) Adopt(document xmldoc.Node) *Node {
	root := document.FirstElement()
	if !m.isMultiPart {
		return m.adoptPart(root, 0)
	}
	var parts []*Node
	for wrapper := range root.Elements() {
		if part := wrapper.FirstElement(); part.Valid() {
			parts = append(parts, m.adoptPart(part, len(parts)))
		}
	}
	return m.Join(parts)
}

func (m *Maker) adoptPart(element xmldoc.Node, part int) *Node {
	if part < len(m.roots) && m.roots[part].name.ID == element.Name().ID {
		return m.adopt(element, m.roots[part])
	}
	return m.adopt(element, nil)
}

func (m *Maker) adopt(element xmldoc.Node, at *place) *Node {
	n := &Node{name: m.prefixed(element.Name()), place: at, form: given}
	if at != nil {
		n.typ = at.typeNamed(element.Attr(xmldoc.InstanceNamespace, "type"))
	}
	for attribute := range element.Attributes() {
		name := attribute.Name()
		switch {
		case name.ID == xsiNil.ID:
			n.isNil = attribute.Text() == "true" || attribute.Text() == "1"
			n.spellsNilOddly = m.TriesOddities && attribute.Text() != "true"
		case name.Space != xmldoc.InstanceNamespace || at == nil:
			child := &Node{name: m.prefixed(name), place: m.childOf(n, name, true), isAttribute: true, text: attribute.Text(), form: given}
			if child.place != nil {
				child.typ = child.place.typ
			}
			n.children = append(n.children, child)
		}
	}
	for child := element.FirstChild(); child.Valid(); child = child.NextSibling() {
		switch {
		case child.Kind() == xmldoc.Element:
			n.children = append(n.children, m.adopt(child, m.childOf(n, child.Name(), false)))
		case child.Kind() == xmldoc.Text && (!xmldoc.IsBlank(child.Text()) || !element.FirstElement().Valid()):
			n.text += child.Text()
		}
	}
	return n
}

// childOf returns the place of a node's child with a name, or nil.
func (m *Maker) childOf(n *Node, name *xmldoc.Name, isAttribute bool) *place {
	for _, child := range m.placesIn(n) {
		if child.name.ID == name.ID && (child.attribute != nil) == isAttribute {
			return child
		}
	}
	return nil
}
