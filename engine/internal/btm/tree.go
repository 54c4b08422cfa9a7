package btm

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

type nodeKind uint8

const (
	elementNode nodeKind = iota
	attributeNode
	// The rest appear in the mapper's trees and in link paths, but not in a message.
	groupNode
	wildcardNode
	equivalentNode // holds an element's variants
	variantNode    // the element's content under one of the types that xsi:type may name
)

// node is a place in a schema tree. A schema may be recursive, so children are made when asked for.
type node struct {
	kind   nodeKind
	parent *node
	// label is the name in a link's path: a local name, or something like <Sequence>.
	label    string
	name     *xmldoc.Name
	typ      *schema.Type
	particle *schema.Particle
	// preset is the default or fixed value.
	preset *string
	// optional and repeats take in the groups between the node and its element.
	optional, repeats, nillable bool
	// alternative is true if a choice between the node and its element may leave it out.
	alternative bool
	// ordinal tells apart siblings of the same name, counting from 1. It is 0 for a name that is unique.
	ordinal int
	// hasNamesake is true if a sibling has the same local name in another namespace.
	hasNamesake bool

	children   []*node
	byLabel    map[string][]*node // see childrenLike
	expanded   bool
	equivalent *node
	path       string   // see String
	itself     [1]*node // see alone

	// linked is true if a link or constant ends at or below the node.
	linked bool
	// These are for target nodes.
	inputs   []*link
	constant *string
	// paired are the source records that a link's level matching loops here.
	paired []*node
}

func newElement(parent *node, e *schema.Element) *node {
	return &node{
		parent: parent, label: e.Name.Local, name: e.Name, typ: e.Type,
		preset: fixedOrDefault(e.Default, e.Fixed), nillable: e.Nillable,
	}
}

func fixedOrDefault(byDefault, fixed *string) *string {
	if fixed != nil {
		return fixed
	}
	return byDefault
}

// childNodes returns the attributes and then the content, as the mapper shows them.
func (n *node) childNodes() []*node {
	if !n.expanded {
		n.expanded = true
		n.expand()
		n.indexChildren()
	}
	return n.children
}

func (n *node) expand() {
	switch n.kind {
	case groupNode:
		n.addParticles(n.particle.Children...)
	case equivalentNode:
		n.addVariants(n.parent.typ)
	case elementNode, variantNode:
		for _, a := range n.typ.Attributes {
			n.children = append(n.children, &node{
				kind: attributeNode, parent: n, label: a.Name.Local, name: a.Name,
				preset: fixedOrDefault(a.Default, a.Fixed), optional: !a.Required,
			})
		}
		if n.typ.Builtin == "anyType" {
			return
		}
		if n.typ.AnyAttribute != nil {
			n.children = append(n.children, &node{kind: wildcardNode, parent: n, label: "<AnyAttribute>"})
		}
		// The mapper does not show a plain sequence that holds all of an element's content.
		if p := n.typ.Content; p != nil && p.Kind == schema.Sequence && p.Min == 1 && p.Max == 1 && p.GroupName == "" {
			n.addParticles(p.Children...)
		} else if p != nil {
			n.addParticles(p)
		}
	}
}

// addParticles adds children, which inherit from a group around them that they are optional or repeat.
// A particle's node is followed by those of the elements that may stand in for it.
func (n *node) addParticles(particles ...*schema.Particle) {
	inGroup := n.kind == groupNode
	n.children = slices.Grow(n.children, len(particles))
	for _, p := range particles {
		alternative := inGroup && n.particle.Kind == schema.Choice && len(particles) > 1
		first := len(n.children)
		n.children = append(n.children, n.nodeFor(p))
		if p.Kind == schema.ElementParticle {
			for _, substitute := range p.Element.Substitutes {
				n.children = append(n.children, newElement(n, substitute))
			}
		}
		members := n.children[first:]
		for _, child := range members {
			child.particle = p
			child.optional = p.Min == 0 || alternative || inGroup && n.optional || child != members[0]
			child.alternative = alternative || inGroup && n.alternative
			child.repeats = p.Max > 1 || inGroup && n.repeats
		}
	}
}

func (n *node) nodeFor(p *schema.Particle) *node {
	switch {
	case p.Kind == schema.ElementParticle:
		return newElement(n, p.Element)
	case p.Kind == schema.Any:
		return &node{kind: wildcardNode, parent: n, label: "<Any>"}
	case p.GroupName != "":
		return &node{kind: groupNode, parent: n, label: "<Group:" + p.GroupName + ">"}
	}
	labels := [...]string{schema.Sequence: "<Sequence>", schema.Choice: "<Choice>", schema.All: "<All>"}
	return &node{kind: groupNode, parent: n, label: labels[p.Kind]}
}

func (n *node) addVariants(t *schema.Type) {
	if t.Name != nil {
		n.children = append(n.children, &node{kind: variantNode, parent: n, label: "<" + t.Name.Local + ">", typ: t})
	}
	for _, derived := range t.Derived {
		n.addVariants(derived)
	}
}

// indexChildren fills byLabel, and compares each child with the earlier ones of its label.
func (n *node) indexChildren() {
	if len(n.children) == 0 {
		return
	}
	n.byLabel = make(map[string][]*node, len(n.children))
	for i, child := range n.children {
		key := indexKey(child.label)
		earlier := n.byLabel[key]
		if earlier == nil {
			// Most labels are unique, so their list can be a piece of the children's.
			n.byLabel[key] = n.children[i : i+1 : i+1]
			continue
		}
		n.byLabel[key] = append(earlier, child)
		if child.name != nil {
			child.numberAfter(earlier)
			child.markNamesake(earlier)
		}
	}
}

// numberAfter sets the ordinal of an element that an earlier one shares its name with.
func (n *node) numberAfter(earlier []*node) {
	for _, twin := range slices.Backward(earlier) {
		if n.kind == elementNode && twin.kind == elementNode && twin.name.ID == n.name.ID {
			twin.ordinal = max(twin.ordinal, 1)
			n.ordinal = twin.ordinal + 1
			return
		}
	}
}

// markNamesake compares a node's namespace with that of the first of its kind and label.
func (n *node) markNamesake(earlier []*node) {
	first := slices.IndexFunc(earlier, func(other *node) bool { return other.kind == n.kind })
	if first >= 0 && earlier[first].name.Space != n.name.Space {
		earlier[first].hasNamesake = true
		n.hasNamesake = true
	}
}

// variants returns the node that holds an element's possible types.
func (n *node) variants() *node {
	if n.equivalent == nil {
		n.equivalent = &node{kind: equivalentNode, parent: n, label: "<Equivalent>"}
	}
	return n.equivalent
}

// alone returns a list of just the node, which must not be changed.
func (n *node) alone() []*node {
	n.itself[0] = n
	return n.itself[:]
}

func (n *node) markLinked() {
	for ; n != nil; n = n.parent {
		n.linked = true
	}
}

// real returns the node itself if it appears in messages, and otherwise the element that holds it.
func (n *node) real() *node {
	for n.kind > attributeNode {
		n = n.parent
	}
	return n
}

// up returns the element that holds the node, or nil for a root.
func (n *node) up() *node {
	if n.parent == nil {
		return nil
	}
	return n.parent.real()
}

// lineage returns the elements from the root down to the node's own element or attribute.
func (n *node) lineage() []*node {
	line := make([]*node, 0, 8)
	for n = n.real(); n != nil; n = n.up() {
		line = append(line, n)
	}
	slices.Reverse(line)
	return line
}

// holds reports whether other is the node or lies below it.
func (n *node) holds(other *node) bool {
	for other != nil && other != n {
		other = other.parent
	}
	return other != nil
}

func (n *node) holdsAll(others []*node) bool {
	return !slices.ContainsFunc(others, func(other *node) bool { return !n.holds(other) })
}

// nestsWith reports whether one of two nodes holds the other.
func (n *node) nestsWith(other *node) bool { return n.holds(other) || other.holds(n) }

func (n *node) isRecord() bool {
	return n.kind == variantNode || n.kind == elementNode && n.typ.Complex && n.typ.Builtin != "anyType"
}

func (n *node) isField() bool { return n.kind <= attributeNode && !n.isRecord() }

// repeatsOnlyInGroup reports whether a field owes its repetition to a sequence or choice around it.
func (n *node) repeatsOnlyInGroup() bool { return n.isField() && n.repeats && n.particle.Max == 1 }

// loops reports whether reading at or below a source node opens a loop on it.
func (n *node) loops() bool { return n.repeats || n.optional && n.isRecord() }

// nearestLoop returns the innermost node that loops at or above n, or nil.
func (n *node) nearestLoop() *node {
	n = n.real()
	for n != nil && !n.loops() {
		n = n.up()
	}
	return n
}

// String returns the node's path for a message, such as Order/Line/@id.
func (n *node) String() string {
	n = n.real()
	if n.path == "" {
		n.path = n.sigil() + n.label
		if above := n.up(); above != nil {
			n.path = above.String() + "/" + n.path
		}
	}
	return n.path
}

func (n *node) sigil() string {
	if n.kind == attributeNode {
		return "@"
	}
	return ""
}

// recurs reports whether an element lies inside another of its type.
func (n *node) recurs() bool {
	for above := n.parent; above != nil; above = above.parent {
		if above.typ == n.typ {
			return true
		}
	}
	return false
}
