package xmldoc

// Step is the test for a child element or an attribute, by its name.
type Step struct {
	kind Kind
	// One of these is set: the whole name, or the local name if any namespace will do.
	id, localID ID
}

// NewStep returns the step to a node of some kind and name.
func NewStep(kind Kind, space, local string) Step { return Step{kind: kind, id: IDOf(space, local)} }

// NewLocalStep is NewStep for a name in any namespace.
func NewLocalStep(kind Kind, local string) Step { return Step{kind: kind, localID: IDOf("", local)} }

// Follow goes down through some steps. It returns no node if one of them finds nothing.
// If a step has several to choose from, isOnly is false and nothing is known.
func (n Node) Follow(steps []Step) (found Node, isOnly bool) {
	entries, at := n.tree.entries, n.index()
	for _, step := range steps {
		// No child has the index 0.
		match := int32(0)
		for i, end := at+1, entries[at].next(at); i < end; i = entries[i].next(i) {
			e := &entries[i]
			if e.name.ID != step.id && e.name.localID != step.localID || e.kind() != step.kind {
				continue
			}
			if match != 0 {
				return Node{}, false
			}
			match = i
		}
		if match == 0 {
			return Node{}, true
		}
		at = match
	}
	return Node{n.tree, at << 1}, true
}

// Trail remembers where some steps led in a Row, since they lead to the same place in every document with its stamp.
// The zero value is ready to use.
type Trail struct {
	stamp *byte
	// distance is the difference in Order from the document to the node.
	distance int32
}

// Follow is Node.Follow. The steps must be the same each time.
func (t *Trail) Follow(from Node, steps []Step) (found Node, isOnly bool) {
	stamp := from.entry().stamp()
	if stamp != nil && stamp == t.stamp {
		return Node{from.tree, from.id + t.distance}, true
	}
	found, isOnly = from.Follow(steps)
	if stamp != nil && found.Valid() {
		*t = Trail{stamp, found.id - from.id}
	}
	return found, isOnly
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
