package specimen

import (
	"slices"
	"unicode/utf8"
)

// Shrink returns the smallest specimen that it finds for which a test holds, starting from one for which it does.
//
// It takes out nodes from the root down, at each element first all the children that may go, then halves of them, and
// so on to one at a time. Then it makes values plain in the same way, so that those which matter stand out. Taking out
// one node can free another, so it goes round until nothing changes.
func (m *Maker) Shrink(original *Node, holds func(*Node) bool) *Node {
	root := m.Prune(original, holds)
	for {
		var values []*Node
		for n := range root.all() {
			if n.holdsText() && n.text != "" {
				values = append(values, n)
			}
		}
		stillHolds := func() bool { return holds(root) }
		inHalves(values, func(some []*Node) bool { return m.tryValues(some, m.plainest, stillHolds) })
		for _, n := range values {
			for m.shorten(n, stillHolds) {
				continue
			}
		}
		size := root.Size()
		root = m.Prune(root, holds)
		if root.Size() == size {
			return root
		}
	}
}

// Prune is Shrink for nodes alone. It leaves the values as they are.
func (m *Maker) Prune(original *Node, holds func(*Node) bool) *Node {
	root := original.Clone()
	for _, part := range m.Parts(root) {
		prune(part, func() bool { return holds(root) })
	}
	return root
}

func prune(n *Node, stillHolds func() bool) {
	spare := slices.DeleteFunc(slices.Clone(n.children), func(child *Node) bool { return !member{child, n}.mayGo() })
	inHalves(spare, func(some []*Node) bool {
		before := n.children
		n.children = slices.DeleteFunc(slices.Clone(before), func(child *Node) bool { return slices.Contains(some, child) })
		if stillHolds() {
			return true
		}
		n.children = before
		return false
	})
	for _, child := range n.children {
		prune(child, stillHolds)
	}
}

// inHalves tries something on all of some nodes and, where that fails, on each half in turn.
func inHalves(nodes []*Node, try func(some []*Node) bool) {
	if len(nodes) == 0 || try(nodes) || len(nodes) == 1 {
		return
	}
	inHalves(nodes[len(nodes)/2:], try)
	inHalves(nodes[:len(nodes)/2], try)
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
func (m *Maker) tryValues(nodes []*Node, valueOf func(*Node) string, stillHolds func() bool) bool {
	before := make([]string, len(nodes))
	isChanged := false
	for i, n := range nodes {
		before[i] = n.text
		isChanged = m.set(n, valueOf(n), given) && n.text != before[i] || isChanged
	}
	if isChanged && stillHolds() {
		return true
	}
	for i, n := range nodes {
		n.text = before[i]
	}
	return false
}

// shorten reports whether a shorter value serves: one character, a half, or the value less one end.
func (m *Maker) shorten(n *Node, stillHolds func() bool) bool {
	runes := []rune(n.text)
	if len(runes) < 2 {
		return false
	}
	half := len(runes) / 2
	for _, text := range []string{"1", "a", string(runes[:half]), string(runes[half:]), string(runes[:len(runes)-1]), string(runes[1:])} {
		if utf8.RuneCountInString(text) < len(runes) && m.tryValues([]*Node{n}, func(*Node) string { return text }, stillHolds) {
			return true
		}
	}
	return false
}
