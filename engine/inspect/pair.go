package inspect

import "github.com/debatch/debatch/engine/internal/xmldoc"

// likeness is how alike two documents or elements are.
type likeness uint8

const (
	unlike    likeness = iota
	sameShape          // they have the same elements and attributes, but some text differs
	identical
)

func compare(a, b xmldoc.Node) likeness {
	if !a.Valid() || !b.Valid() || a.Name().ID != b.Name().ID {
		return unlike
	}
	found := identical
	if !hasSameText(a, b) {
		found = sameShape
	}
	unmatched := 0
	for range b.Attributes() {
		unmatched++
	}
	for attribute := range a.Attributes() {
		found = min(found, compare(attribute, sameAttribute(b, attribute)))
		unmatched--
	}
	other := b.FirstElement()
	for child := range a.Elements() {
		found = min(found, compare(child, other))
		if found == unlike {
			return unlike
		}
		other = other.NextElement()
	}
	if other.Valid() || unmatched != 0 {
		return unlike
	}
	return found
}

func sameAttribute(element, like xmldoc.Node) xmldoc.Node {
	return element.Attr(like.Name().Space, like.Name().Local)
}

// hasSameText compares nodes that hold only text. Those with elements inside are compared by way of their elements.
func hasSameText(a, b xmldoc.Node) bool { return a.FirstElement().Valid() || a.Text() == b.Text() }

// always takes any two nodes for copies.
func always(_, _ xmldoc.Node) bool { return true }

// pair notes that a node is a copy of another, and likewise for all inside it. A port may add a node or give it the value of a
// property, so a child that the original lacks is passed over, as is a node that isCopy rejects.
func pair(original, duplicate xmldoc.Node, isCopy func(a, b xmldoc.Node) bool, originals map[xmldoc.Node]xmldoc.Node) {
	if !original.Valid() || !duplicate.Valid() || original.Name().ID != duplicate.Name().ID {
		return
	}
	if isCopy(original, duplicate) {
		originals[duplicate] = original
	}
	pairAttributes(original, duplicate, isCopy, originals)
	next := original.FirstElement()
	for child := range duplicate.Elements() {
		if next.Valid() && next.Name().ID == child.Name().ID {
			pair(next, child, isCopy, originals)
			next = next.NextElement()
		}
	}
}

func pairAttributes(original, duplicate xmldoc.Node, isCopy func(a, b xmldoc.Node) bool, originals map[xmldoc.Node]xmldoc.Node) {
	for attribute := range duplicate.Attributes() {
		if other := sameAttribute(original, attribute); other.Valid() && isCopy(other, attribute) {
			originals[attribute] = other
		}
	}
}
