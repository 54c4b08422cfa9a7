package xpath

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// A path such as ../Line/Amount, /In/Line or $order/Line depends on one node only, its anchor, which is the same for many
// records. So does its count, its sum, and its comparison with a constant. A costly answer is kept for each anchor.
type answer struct {
	costlyRuns int
	value      any
}

type answerName struct {
	question *byte
	anchor   xmldoc.Node
}

// anchor returns how to find the path's anchor, or nil if it has none.
func (p *path) anchor() visitor {
	ups := 0
	for i, s := range p.steps {
		if s.uses()&^usesOutside != 0 {
			return nil
		}
		if i == ups && s.axis == parentAxis && s.test.anyKind && s.predicates == nil {
			ups++
		}
	}
	start := func(_ *Context, n xmldoc.Node) xmldoc.Node { return n }
	switch {
	case ups == len(p.steps) || p.isWatched:
		return nil
	case p.absolute:
		return (*Context).Root
	case p.origin != nil && (p.origin.variable || p.origin.single && p.origin.Uses == UsesState):
		start = onlyNodeOf(p.origin)
	case p.origin != nil || ups == 0:
		return nil
	}
	return func(c *Context, n xmldoc.Node) xmldoc.Node {
		n = start(c, n)
		for i := 0; i < ups && n.Valid(); i++ {
			n = c.Parent(n)
		}
		return n
	}
}

func onlyNodeOf(e *Expr) visitor {
	return func(c *Context, n xmldoc.Node) (only xmldoc.Node) {
		mark := c.Mark()
		if nodes := e.AsNodes(c, n); len(nodes) == 1 {
			only = nodes[0]
		}
		c.Release(mark)
		return only
	}
}

// remembering returns a function like as, which keeps its answer for a large anchor. The anchor may be nil.
func remembering[T any](anchor visitor, as func(*Context, xmldoc.Node) T) func(*Context, xmldoc.Node) T {
	if anchor == nil || as == nil {
		return as
	}
	question := new(byte)
	return func(c *Context, n xmldoc.Node) T {
		at := anchor(c, n)
		if !at.Valid() || !isLarge(at) {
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
func anchored(e Expr, anchor visitor) *Expr {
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
