package xpath

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// A path such as ../Line/Amount, /In/Line or $order/Line depends on one node only, its anchor, which is the same for many
// records; $lines/Amount depends on one node-set. So does its count, its sum, and its comparison with a constant.
// A costly answer is kept for each anchor.
type answer struct {
	costlyRuns int
	value      any
}

type answerName struct {
	question *byte
	anchor   anchor
}

// anchor has a node, or else the identity of a node-set. The zero value is none.
type anchor struct {
	node     xmldoc.Node
	identity uint32
}

type anchorFinder = func(c *Context, n xmldoc.Node) anchor

func (a anchor) isLarge() bool { return a.identity != 0 || a.node.Valid() && isLarge(a.node) }

// anchor returns how to find the path's anchor, or nil if it has none.
func (p *path) anchor() anchorFinder {
	ups := 0
	for i, s := range p.steps {
		if s.uses()&^usesOutside != 0 {
			return nil
		}
		if i == ups && s.axis == parentAxis && s.test.anyKind && s.predicates == nil {
			ups++
		}
	}
	start := func(_ *Context, n xmldoc.Node) anchor { return anchor{node: n} }
	switch {
	case ups == len(p.steps) || p.isWatched:
		return nil
	case p.absolute:
		return func(c *Context, n xmldoc.Node) anchor { return anchor{node: c.Root(n)} }
	case p.origin != nil && (p.origin.variable || p.origin.single && p.origin.Uses == UsesState):
		start = anchorIn(p.origin)
	case p.origin != nil || ups == 0:
		return nil
	}
	return func(c *Context, n xmldoc.Node) anchor {
		at := start(c, n)
		for i := 0; i < ups && at.node.Valid(); i++ {
			at.node = c.Parent(at.node)
		}
		return at
	}
}

func anchorIn(e *Expr) anchorFinder {
	return func(c *Context, n xmldoc.Node) (at anchor) {
		mark := c.Mark()
		switch value := e.AsValue(c, n); {
		case value.Type != NodeSet:
		case len(value.Nodes) == 1:
			at.node = value.Nodes[0]
		default:
			at.identity = value.identity
		}
		c.Release(mark)
		return at
	}
}

// remembering returns a function like as, which keeps its answer for a large anchor. The anchor may be nil.
func remembering[T any](find anchorFinder, as func(*Context, xmldoc.Node) T) func(*Context, xmldoc.Node) T {
	if find == nil || as == nil {
		return as
	}
	question := new(byte)
	return func(c *Context, n xmldoc.Node) T {
		at := find(c, n)
		if !at.isLarge() {
			return as(c, n)
		}
		name := answerName{question, at}
		if known := c.answers[name]; known != nil && known.value != nil {
			return known.value.(T)
		}
		since := c.spent()
		value := as(c, n)
		if c.spent()-since >= costlySearch {
			recordIn(c, &c.answers, name).offer(c, value)
		}
		return value
	}
}

// offer keeps a value. A node-set must be asked for often, because it takes memory, and its count may be all that is wanted.
func (a *answer) offer(c *Context, value any) {
	const runsBeforeKeepingNodes = 2
	a.costlyRuns++
	if v, isNodeSet := value.(Value); isNodeSet {
		if a.costlyRuns <= runsBeforeKeepingNodes {
			return
		}
		c.makeRoom(len(v.Nodes))
		v.Nodes = slices.Clone(v.Nodes)
		value = v
	}
	a.value = value
}

// anchored completes a path's expression, whose answers it keeps if the path has an anchor.
func anchored(e Expr, anchor anchorFinder) *Expr {
	if anchor == nil {
		return Derive(e)
	}
	gather := e.AsNodes
	value := remembering(anchor, func(c *Context, n xmldoc.Node) Value { return c.valueOf(gather(c, n)) })
	e.anchor = anchor
	e.AsNodes = func(c *Context, n xmldoc.Node) []xmldoc.Node { return value(c, n).Nodes }
	e.AsFirst = remembering(anchor, e.AsFirst)
	e.AsBool = remembering(anchor, e.AsBool)
	derived := Derive(e)
	derived.AsValue = value
	return derived
}
