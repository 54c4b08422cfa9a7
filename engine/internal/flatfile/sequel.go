package flatfile

import "slices"

// These passes work out which lines may follow which. That tells whose a line is, and where a message may end.

// sequel is what may come at some point of a message.
type sequel struct {
	rivals []*node
	blank  bool
}

// or adds the ways to start n. It never writes to memory that s shares.
func (s sequel) or(n *node) sequel {
	if len(s.rivals) < maxRivals {
		s.rivals = slices.Concat(withTags(n.firsts), s.rivals)
	}
	s.blank = s.blank || n.takesBlank()
	return s
}

// follow tells each line what else may stand in its place, given what may come after n's content.
func (c *compiler) follow(n *node, after sequel) {
	if n.kind == recordNode && !n.holdsLines {
		return
	}
	// Going backwards, next holds all that may follow the child in hand.
	next := after
	for _, child := range slices.Backward(n.children) {
		afterChild := next
		if n.kind == choiceNode {
			afterChild = after
		}
		// A child that repeats may follow itself.
		if child.max > 1 {
			afterChild = afterChild.or(child)
		}
		c.follow(child, afterChild)
		varies := child.max > child.min || n.kind == choiceNode
		for _, first := range child.firsts {
			if first.parent == n {
				first.skipsBlanks = !first.takesBlank()
			}
			if varies {
				first.avoidable = true
				first.skipsBlanks = first.skipsBlanks && !next.blank
				if first.tag == "" {
					first.rivals = slices.Concat(first.rivals, next.rivals)
				}
			}
		}
		if !child.skippable() && n.kind != choiceNode {
			next = sequel{}
		}
		next = next.or(child)
	}
}

// tailsOf returns the lines that may continue n where it could also have ended.
func tailsOf(n *node) []*node {
	if !n.isGroup() && !n.holdsLines {
		return nil
	}
	var tails []*node
	for _, child := range slices.Backward(n.children) {
		if child.max > child.min {
			tails = append(tails, child.firsts...)
		}
		tails = append(tails, tailsOf(child)...)
		if !child.skippable() && n.kind != choiceNode {
			break
		}
	}
	return tails
}

// leadersOf returns the lines that occur at the start of n and nowhere else in it.
func leadersOf(n *node) []*node {
	switch {
	case n.max > 1:
		return nil
	case n.kind == choiceNode:
		var leaders []*node
		for _, child := range n.children {
			leaders = append(leaders, leadersOf(child)...)
		}
		return leaders
	case slices.Contains(n.firsts, n):
		return n.firsts
	case len(n.children) == 0:
		return nil
	}
	return leadersOf(n.children[0])
}

// closerOf returns the tagged line that always ends n and occurs nowhere else in it, or nil.
func closerOf(n *node) *node {
	switch {
	case n.min != 1 || n.max != 1 || n.kind != recordNode:
		return nil
	case n.holdsLines && len(n.children) > 0:
		return closerOf(n.children[len(n.children)-1])
	case n.tag == "":
		return nil
	}
	return n
}
