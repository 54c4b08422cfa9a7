package specimen

import (
	"slices"
	"unicode/utf8"
)

// Test is what must stay true of a specimen as it is cut down.
type Test struct {
	Holds func(*Node) bool
	// IsSpent reports whether there is no more work to spare, which ends the cutting.
	IsSpent func() bool
}

// shrinking is the cutting down of one specimen, in place.
type shrinking struct {
	*Maker
	Test
	root *Node
}

// Shrink returns the smallest specimen that it finds for which a test holds, starting from one for which it does.
//
// It takes out nodes from the root down, at each element first all the children that may go, then halves of them, and
// so on to one at a time. Then it makes values plain in the same way, so that those which matter stand out. A plainer
// value can free a node, so it goes round until no node goes.
func (m *Maker) Shrink(original *Node, test Test) *Node {
	s := &shrinking{m, test, m.Prune(original, test)}
	for size := 0; size != s.root.Size(); {
		size = s.root.Size()
		var values []*Node
		for n := range s.root.all() {
			if n.holdsText() && n.text != "" {
				values = append(values, n)
			}
		}
		s.inHalves(values, func(some []*Node) bool { return s.tryValues(some, m.plainest) })
		for _, n := range values {
			for !s.IsSpent() && s.shorten(n) {
				continue
			}
		}
		s.root = m.Prune(s.root, test)
	}
	s.pruneAsides()
	return s.root
}

// Prune is Shrink for nodes alone. It leaves the values as they are.
func (m *Maker) Prune(original *Node, test Test) *Node {
	s := &shrinking{m, test, original.Clone()}
	for _, part := range m.Parts(s.root) {
		s.prune(part)
	}
	return s.root
}

func (s *shrinking) prune(n *Node) {
	isRequired := func(child *Node) bool { return child.place != nil && !child.place.isOptional && !child.place.repeats }
	s.inHalves(slices.DeleteFunc(slices.Clone(n.children), isRequired), func(some []*Node) bool {
		goes := make(map[*Node]bool, len(some))
		for _, child := range some {
			goes[child] = true
		}
		before := n.children
		n.children = slices.DeleteFunc(slices.Clone(before), func(child *Node) bool { return goes[child] })
		if s.Holds(s.root) {
			return true
		}
		n.children = before
		return false
	})
	for _, child := range n.children {
		s.prune(child)
	}
}

// inHalves tries something on all of some nodes and, where that fails, on each half in turn.
func (s *shrinking) inHalves(nodes []*Node, try func(some []*Node) bool) {
	if len(nodes) == 0 || s.IsSpent() || try(nodes) || len(nodes) == 1 {
		return
	}
	s.inHalves(nodes[len(nodes)/2:], try)
	s.inHalves(nodes[:len(nodes)/2], try)
}

// plainest returns the plainest value that a node's type allows, or else the one that it has.
func (m *Maker) plainest(n *Node) string {
	for _, text := range []string{"", "0", "1", "a", "2000-01-01", "2000-01-01T00:00:00"} {
		if len(text) <= len(n.text) && m.drawer.Accepts(n.typ, text) {
			return text
		}
	}
	return n.text
}

// tryValues gives some nodes other values, and takes that back unless the test still holds.
func (s *shrinking) tryValues(nodes []*Node, valueOf func(*Node) string) bool {
	before := make([]string, len(nodes))
	isChanged := false
	for i, n := range nodes {
		before[i] = n.text
		s.set(n, valueOf(n), given)
		isChanged = isChanged || n.text != before[i]
	}
	if isChanged && s.Holds(s.root) {
		return true
	}
	for i, n := range nodes {
		n.text = before[i]
	}
	return false
}

// shorten reports whether a shorter value serves: one character, a half, or the value less one end.
func (s *shrinking) shorten(n *Node) bool {
	runes := []rune(n.text)
	if len(runes) < 2 {
		return false
	}
	half := len(runes) / 2
	for _, text := range []string{"1", "a", string(runes[:half]), string(runes[half:]), string(runes[:len(runes)-1]), string(runes[1:])} {
		if utf8.RuneCountInString(text) < len(runes) && s.tryValues([]*Node{n}, func(*Node) string { return text }) {
			return true
		}
	}
	return false
}
