package design

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmledit"
)

var (
	compositors = []string{"sequence", "choice", "all", "group"}
	particles   = append([]string{"element", "any"}, compositors...)
)

// Children returns the node's children. Those of a flat file are in the order of their data.
func (n *Node) Children() []*Node {
	if n.isExpanded {
		return n.children
	}
	n.isExpanded = true
	switch {
	case n.Kind == Top:
		n.addRoots()
	case n.IsGroup():
		n.addParticles(n.declaration)
	case n.complexType != nil:
		n.addContent(n.complexType, nil)
		n.placeAttributes()
	}
	return n.children
}

func (n *Node) addRoots() {
	for e := range n.use.Named(xsd, "element") {
		n.children = append(n.children, n.newChild(e))
	}
	for e := range n.use.Named(xsd, "complexType") {
		n.children = append(n.children, &Node{Kind: Type, Parent: n, schema: n.schema, use: e, declaration: e, complexType: e})
	}
}

func (n *Node) addParticles(compositor *xmledit.Element) {
	if compositor != nil {
		n.children = slices.Grow(n.children, len(compositor.Children))
	}
	for e := range compositor.Named(xsd, particles...) {
		n.children = append(n.children, n.newChild(e))
	}
}

// bodyOf returns the element whose children are a complex type's own particle and attributes.
func bodyOf(complexType *xmledit.Element) *xmledit.Element {
	return cmp.Or(complexType.Child(xsd, "complexContent", "simpleContent").Child(xsd, "extension", "restriction"), complexType)
}

// addContent adds what a type holds, its base's first. The types that derive from it guard against a loop.
func (n *Node) addContent(complexType *xmledit.Element, derived []*xmledit.Element) {
	body := bodyOf(complexType)
	derived = append(derived, complexType)
	if base := n.schema.lookUp(body, "base"); body.Is(xsd, "extension") && base.Is(xsd, "complexType") && !slices.Contains(derived, base) {
		n.addContent(base, derived)
	}
	switch particle := body.Child(xsd, compositors...); {
	case isPlainSequence(particle):
		n.addParticles(particle)
	case particle != nil:
		n.children = append(n.children, n.newChild(particle))
	}
	n.addAttributes(body, nil)
}

// isPlainSequence reports whether a particle is a sequence that occurs exactly once.
func isPlainSequence(e *xmledit.Element) bool {
	return e.Is(xsd, "sequence") && cmp.Or(e.Get(MinOccurs), "1") == "1" && cmp.Or(e.Get(MaxOccurs), "1") == "1"
}

func (n *Node) addAttributes(holder *xmledit.Element, around []*xmledit.Element) {
	for e := range holder.Named(xsd, "attribute", "anyAttribute", "attributeGroup") {
		if e.Local != "attributeGroup" {
			n.children = append(n.children, n.newChild(e))
		} else if group := n.schema.lookUp(e, "ref"); !slices.Contains(around, group) {
			n.addAttributes(group, append(around, group))
		}
	}
}

// newChild makes the node for a particle or an attribute.
func (n *Node) newChild(use *xmledit.Element) *Node {
	s := n.schema
	child := &Node{Kind: Kind(use.Local), Parent: n, schema: s, use: use, declaration: cmp.Or(s.lookUp(use, "ref"), use)}
	switch use.Local {
	case "anyAttribute":
		child.Kind = Any
	case "group":
		child.Kind = Sequence
		if compositor := child.declaration.Child(xsd, "sequence", "choice", "all"); compositor != nil {
			child.Kind = Kind(compositor.Local)
			child.declaration = compositor
		}
	case "element":
		child.Kind = Field
		definition := cmp.Or(child.declaration.Child(xsd, "complexType"), s.lookUp(child.declaration, "type"))
		if definition.Is(xsd, "complexType") {
			child.Kind = Record
			child.complexType = definition
		} else if child.declaration.Get("type") == "" && annotationOf(child.declaration, recordInfo) != nil {
			child.Kind = Record
		}
	}
	return child
}

func (n *Node) isAttribute() bool { return n.use.Is(xsd, "attribute", "anyAttribute") }

// placeAttributes puts the attributes first or, in a flat file, among the elements by their sequence numbers.
func (n *Node) placeAttributes() {
	if !slices.ContainsFunc(n.children, (*Node).isAttribute) {
		return
	}
	attributes := slices.DeleteFunc(slices.Clone(n.children), func(child *Node) bool { return !child.isAttribute() })
	elements := slices.DeleteFunc(n.children, (*Node).isAttribute)
	if !n.schema.IsFlat() {
		n.children = append(attributes, elements...)
		return
	}
	slices.SortStableFunc(attributes, func(a, b *Node) int { return cmp.Compare(a.place(), b.place()) })
	n.children = nil
	for _, attribute := range attributes {
		for len(elements) > 0 && elements[0].place() <= attribute.place() {
			n.children = append(n.children, elements[0])
			elements = elements[1:]
		}
		n.children = append(n.children, attribute)
	}
	n.children = append(n.children, elements...)
}

// place returns the node's sequence number. A group takes its first member's, and a node without one goes last.
func (n *Node) place() int {
	if n.IsGroup() && len(n.Members()) > 0 {
		return n.Members()[0].place()
	}
	number, err := strconv.Atoi(strings.TrimSpace(n.annotated(sequenceNumber)))
	if err != nil {
		return math.MaxInt
	}
	return number
}

// definitionAround returns the type or group whose own content an element is part of.
func definitionAround(e *xmledit.Element) *xmledit.Element {
	around := e.Parent
	for around != nil && !around.Is(xsd, "complexType", "group", "attributeGroup") {
		around = around.Parent
	}
	return around
}

// renumber numbers a flat record's members from 1, as Visual Studio does. It writes only to those declared beside a
// node that has changed, since the others belong to a base type or to a group that other records use too.
// Without attributes the order needs no numbers, so a member that has none is then left alone.
func (n *Node) renumber(definition *xmledit.Element) {
	if !n.schema.IsFlat() {
		return
	}
	members := n.Members()
	needsNumbers := slices.ContainsFunc(members, (*Node).isAttribute)
	for i, member := range members {
		stated, wanted := member.annotated(sequenceNumber), strconv.Itoa(i+1)
		if stated != wanted && (needsNumbers || stated != "") && definitionAround(member.use) == definition {
			ensureAnnotation(member.use, member.annotationName()).Set(sequenceNumber, wanted)
		}
	}
}
