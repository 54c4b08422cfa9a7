package xmldoc

// Follow goes down through the child elements with some names. It returns no node if one of them is missing.
// If a step has several to choose from, isOnly is false and nothing is known.
func (n Node) Follow(names []ID) (found Node, isOnly bool) {
	entries := n.tree.entries
	at := n.index()
	for _, name := range names {
		parent := at
		for i, end := parent+1, entries[parent].end(parent); i < end; i = entries[i].end(i) {
			if e := &entries[i]; e.name.ID != name || e.kind() != Element {
				continue
			}
			if at != parent {
				return Node{}, false
			}
			at = i
		}
		if at == parent {
			return Node{}, true
		}
	}
	return Node{n.tree, at << 1}, true
}

// OnlyChild returns the element that is all that a document holds, or no node.
func (n Node) OnlyChild() Node {
	first, end := n.index()+1, n.end()
	if first == end {
		return Node{}
	}
	if e := &n.tree.entries[first]; e.kind() != Element || e.end(first) != end {
		return Node{}
	}
	return Node{n.tree, first << 1}
}
