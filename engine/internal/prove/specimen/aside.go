package specimen

import (
	"fmt"
	"slices"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// An aside is a comment or a processing instruction. No schema says where one may stand, and few maps read any, so a
// specimen has them only if the clues say that they matter.
type aside struct {
	// target is nil for a comment.
	target *xmldoc.Name
	text   string
	// isInside puts it last in its element. Otherwise it stands just before.
	isInside bool
}

// anyTarget is for the instructions that a stylesheet reads without naming them.
const anyTarget = "note"

// Annotated returns a specimen with asides before and inside each element that is read, or nil if no stylesheet would see them.
func (m *Maker) Annotated(original *Node) *Node {
	if !m.book.NamesAsides && !m.book.MayCopyAsides {
		return nil
	}
	root := original.Clone()
	m.annotate(root, 1)
	return root
}

// annotate gives asides to a share of the elements, and takes them from the rest. Each has a text of its own.
func (m *Maker) annotate(root *Node, share float64) {
	targets := []*xmldoc.Name{nil}
	for _, target := range append([]string{anyTarget}, m.book.Instructions...) {
		targets = append(targets, xmldoc.NewName("", "", target))
	}
	count := 0
	for _, part := range m.Parts(root) {
		for n := range part.all() {
			n.asides = nil
			isUnread := n.place != nil && !n.place.isRead && !m.book.MayCopyAsides
			if n.isAttribute || isUnread || !m.chance(share) {
				continue
			}
			for _, isInside := range m.sidesOf(n == part) {
				for _, target := range targets {
					count++
					n.asides = append(n.asides, aside{target, fmt.Sprint("aside ", count), isInside})
				}
			}
		}
	}
}

// sidesOf returns the values of isInside that an element allows. Only the root element of a part gets into a multi-part message.
func (m *Maker) sidesOf(isRoot bool) []bool {
	if isRoot && m.isMultiPart {
		return []bool{true}
	}
	return []bool{false, true}
}

// writeAsides adds those that stand inside an element, or else those before it.
func (n *Node) writeAsides(t *xmldoc.Tree, isInside bool) {
	for _, a := range n.asides {
		switch {
		case a.isInside != isInside:
		case a.target == nil:
			t.Comment(a.text)
		default:
			t.Instruction(a.target, a.text)
		}
	}
}

// holdsOnlyAsides reports whether indentation inside the element would become its value.
func (n *Node) holdsOnlyAsides() bool {
	hasOneInside := slices.ContainsFunc(n.asides, func(a aside) bool { return a.isInside })
	return hasOneInside && n.text == "" && !slices.ContainsFunc(n.children, isElement)
}

// pruneAsides takes out those that the test does not need: first whole elements' in halves, and then each that remains.
func (s *shrinking) pruneAsides() {
	var annotated []*Node
	for n := range s.root.all() {
		if len(n.asides) > 0 {
			annotated = append(annotated, n)
		}
	}
	s.inHalves(annotated, func(some []*Node) bool {
		return s.tryAsides(some, func([]aside) []aside { return nil })
	})
	for _, n := range annotated {
		for i := len(n.asides) - 1; i >= 0 && !s.IsSpent(); i-- {
			s.tryAsides([]*Node{n}, func(all []aside) []aside { return slices.Concat(all[:i], all[i+1:]) })
		}
	}
}

// tryAsides leaves some elements fewer asides, and takes that back unless the test still holds.
func (s *shrinking) tryAsides(nodes []*Node, fewer func([]aside) []aside) bool {
	before := make([][]aside, len(nodes))
	for i, n := range nodes {
		before[i] = n.asides
		n.asides = fewer(n.asides)
	}
	if s.Holds(s.root) {
		return true
	}
	for i, n := range nodes {
		n.asides = before[i]
	}
	return false
}
