package design

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// XSD demands that a reader can tell, from an element's name alone, which particle takes it. BizTalk refuses to build a
// schema that breaks the rule, though Debatch would run it, so an edit must not make one.
//
// The check walks the content from its end to its start, with the particles that may come next. Wherever the reader has
// a choice, no two of those on offer may take the same element.

// checkUnambiguous refuses a record in which two particles compete for one element.
func (n *Node) checkUnambiguous() error {
	if !n.hasRivals() {
		return nil
	}
	var check ambiguityCheck
	check.sequence(n.Children(), nil)
	if check.contested == nil {
		return nil
	}
	return fmt.Errorf("in %s, an element %s could then stand for two different nodes, which XSD forbids", n.Name(), check.contested.Name())
}

// hasRivals reports whether the node has a wildcard or two elements of one name. Only then can it be ambiguous.
func (n *Node) hasRivals() bool {
	seen := make(map[string]bool, len(n.Children()))
	for waiting := slices.Clone(n.Children()); len(waiting) > 0; waiting = waiting[1:] {
		switch child := waiting[0]; {
		case child.isAttribute() || child.IsGroup() && child.IsRecursive():
		case child.IsGroup():
			waiting = append(waiting, child.Children()...)
		case child.Kind == Any || seen[child.Name()]:
			return true
		default:
			seen[child.Name()] = true
		}
	}
	return false
}

type ambiguityCheck struct{ contested *Node }

// sequence returns the particles that may come first, given those that may follow the whole sequence.
func (c *ambiguityCheck) sequence(nodes, following []*Node) []*Node {
	for _, n := range slices.Backward(nodes) {
		following = c.particle(n, following)
	}
	return following
}

func (c *ambiguityCheck) particle(n *Node, following []*Node) []*Node {
	least, most := n.Occurs()
	if n.isAttribute() || most == 0 || n.IsGroup() && n.IsRecursive() {
		return following
	}
	afterOne := following
	if n.Repeats() && least != most {
		afterOne = c.either(c.once(n, nil), following)
	}
	first := c.once(n, afterOne)
	if least == 0 {
		return c.either(first, following)
	}
	return first
}

// once returns the particles that may come first in one occurrence of a node.
func (c *ambiguityCheck) once(n *Node, following []*Node) []*Node {
	if !n.IsGroup() {
		return []*Node{n}
	}
	if n.Kind == Sequence {
		return c.sequence(n.Children(), following)
	}
	var first []*Node
	for _, branch := range n.Children() {
		first = c.either(first, c.particle(branch, following))
	}
	return first
}

// either joins two sets of particles between which the reader must choose.
func (c *ambiguityCheck) either(some, others []*Node) []*Node {
	joined := slices.Clone(others)
	for _, n := range some {
		if slices.Contains(others, n) {
			continue
		}
		for _, other := range others {
			if n.competesWith(other) {
				c.contested = n
			} else if other.competesWith(n) {
				c.contested = other
			}
		}
		joined = append(joined, n)
	}
	return joined
}

// competesWith reports whether another particle takes this one's element too.
func (n *Node) competesWith(other *Node) bool {
	switch {
	case other.Kind != Any:
		return n.Kind != Any && n.Name() == other.Name() && n.Namespace() == other.Namespace()
	case n.Kind == Any:
		return n.use.Get("namespace") == other.use.Get("namespace")
	}
	return other.admits(n.Namespace())
}

// admits reports whether a wildcard takes the elements of a namespace.
func (n *Node) admits(space string) bool {
	target := n.schema.documentOf(n.use).space
	allowed := strings.Fields(cmp.Or(n.use.Get("namespace"), "##any"))
	return slices.ContainsFunc(allowed, func(word string) bool {
		return word == "##any" || word == space || word == "##local" && space == "" ||
			word == "##targetNamespace" && space == target || word == "##other" && space != target && space != ""
	})
}
