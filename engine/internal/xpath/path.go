package xpath

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// A path runs depth first, each step calling the next, with no node-set between them. That lasts
// while no node can be reached twice. A step that may repeat nodes gets a stage of its own, whose
// result is sorted.
type path struct {
	absolute bool
	origin   *Expr // nil for the context node or the root
	steps    []*step
	// isWatched says that each evaluation must be seen, so none can be remembered.
	isWatched bool
}

// order is what is known of the nodes that reach a step.
type order uint8

const (
	oneNode  order = iota
	disjoint       // in document order, and none inside another
	nested         // in document order
	shuffled       // without repeats
	repeated
)

// after returns what is known of the nodes that a step gives, when it is run on each node that reaches it in turn.
// Children of disjoint nodes are disjoint and in order; children of nested nodes come out of order, but each only once.
// Most other axes can reach one node from two origins.
func (o order) after(s *step) order {
	switch {
	case s.axis == selfAxis, o == oneNode && s.selectsOne():
		return o
	case s.axis == attributeAxis || s.axis == namespaceAxis:
		return [...]order{disjoint, disjoint, disjoint, shuffled}[o]
	case s.axis == childAxis:
		return [...]order{disjoint, disjoint, shuffled, shuffled}[o]
	case (s.axis == descendantAxis || s.axis == descendantOrSelfAxis) && o <= disjoint:
		return nested
	case o != oneNode:
		return repeated
	case s.axis == followingSiblingAxis:
		return disjoint
	case s.axis == followingAxis:
		return nested
	}
	return shuffled
}

// stage is a run of steps with no node-set between them, and what is known of the nodes that it collects.
type stage struct {
	steps   []*step
	order   order
	collect visitor
}

// chain links steps into one visitor, from the last backwards.
func chain(steps []*step, next visitor) visitor {
	for _, s := range slices.Backward(steps) {
		next = s.chain(next)
	}
	return next
}

// plan cuts steps into stages. Each takes as many as it can before one that may repeat nodes, and such a step is a stage
// alone. A stage that is not in order is sorted, so the next always starts from nested nodes or better.
func plan(steps []*step, from order) (stages []stage) {
	for len(steps) > 0 {
		count, reached := 1, from.after(steps[0])
		for ; count < len(steps) && reached != repeated && reached.after(steps[count]) != repeated; count++ {
			reached = reached.after(steps[count])
		}
		stages = append(stages, stage{steps[:count], reached, chain(steps[:count], collect)})
		steps = steps[count:]
		from = min(reached, nested)
	}
	return stages
}

// run takes the nodes through the stages. The result replaces everything on the stack from mark on.
func run(c *Context, stages []stage, mark int, nodes []xmldoc.Node) []xmldoc.Node {
	for i := range stages {
		s := &stages[i]
		start := c.Mark()
		pruneAt := 4096
		for _, n := range nodes {
			c.Spend(1)
			s.collect(c, n)
			// Repeats could pile up with the square of the document's size, so they are dropped now and then.
			if s.order == repeated && c.Mark()-start > pruneAt {
				pruneAt += 2 * len(c.Sorted(start))
			}
		}
		if s.order >= shuffled {
			c.Sorted(start)
		}
		c.stack = append(c.stack[:mark], c.stack[start:]...)
		nodes = c.Since(mark)
	}
	return nodes
}

func (c *compiler) path(s *syntax) *Expr {
	if s.isSelf() {
		return Self()
	}
	p := &path{absolute: s.absolute, isWatched: c.env.IsWatched}
	if s.operands != nil {
		p.origin = c.nodeSet(s.operands[0])
	}
	for _, tree := range s.steps {
		next := c.step(tree)
		// //a is descendant::a, which is one walk in document order, unless a predicate counts positions among siblings.
		if last := len(p.steps) - 1; last >= 0 && p.steps[last].isAnyDescendantOrSelf() && next.axis == childAxis && !next.isPositional() {
			next.axis = descendantAxis
			p.steps = p.steps[:last]
		}
		if c.env.IsWatched && next.axis == childAxis && (next.test.kind == xmldoc.Text || next.test.anyKind) {
			p.steps = append(p.steps, readingEmpty())
		}
		p.steps = append(p.steps, next)
	}
	return p.compile()
}

func (p *path) compile() *Expr {
	e := Expr{Type: NodeSet, Uses: UsesNode, path: p}
	var start visitor
	switch {
	case p.origin != nil:
		e.Uses = p.origin.Uses
		start = p.origin.AsFirst
	case p.absolute:
		e.Uses = UsesNode | usesOutside
		start = (*Context).Root
	}
	for _, s := range p.steps {
		e.Uses |= s.uses()
	}
	if len(p.steps) == 0 {
		e.AsFirst = start
		return Derive(e)
	}
	stages := plan(p.steps, oneNode)
	if p.origin != nil && !p.origin.single {
		p.compileFromMany(&e, stages)
		return anchored(e, p.anchor())
	}
	head, tail := stages[0], stages[1:]
	gather := startingAt(start, head.collect)
	e.AsNodes = func(c *Context, n xmldoc.Node) []xmldoc.Node {
		mark := c.Mark()
		gather(c, n)
		if head.order >= shuffled {
			c.Sorted(mark)
		}
		return run(c, tail, mark, c.Since(mark))
	}
	if start == nil && len(p.steps) == 1 {
		e.AsNodes = p.steps[0].rangeOrElse(e.AsNodes)
	}
	// With one stage, a test or a search for the first node can stop at what it finds.
	if len(tail) == 0 {
		e.search = func(next visitor) visitor { return startingAt(start, chain(p.steps, next)) }
		find := e.search(nil)
		e.AsBool = func(c *Context, n xmldoc.Node) bool { return find(c, n).Valid() }
		e.single = head.order == oneNode
		if head.order <= nested {
			e.AsFirst = find
		}
	}
	return anchored(e, p.anchor())
}

func startingAt(start, next visitor) visitor {
	if start == nil {
		return next
	}
	return func(c *Context, n xmldoc.Node) xmldoc.Node {
		n = start(c, n)
		if !n.Valid() {
			return n
		}
		return next(c, n)
	}
}

// compileFromMany serves a path that starts at a variable or function, which most often holds one node.
func (p *path) compileFromMany(e *Expr, fromOne []stage) {
	origins, fromMany := p.origin.AsNodes, plan(p.steps, nested)
	e.AsNodes = func(c *Context, n xmldoc.Node) []xmldoc.Node {
		mark := c.Mark()
		nodes := origins(c, n)
		if len(nodes) == 1 {
			return run(c, fromOne, mark, nodes)
		}
		return run(c, fromMany, mark, nodes)
	}
	if len(fromOne) > 1 || fromOne[0].order > nested || len(fromMany) > 1 || fromMany[0].order == repeated {
		return
	}
	find := chain(p.steps, nil)
	e.AsFirst = func(c *Context, n xmldoc.Node) (first xmldoc.Node) {
		mark := c.Mark()
		// The steps lead only downwards, so an origin after the best node so far cannot give a better one.
		for _, origin := range origins(c, n) {
			c.Spend(1)
			if first.Valid() && c.compare(origin, first) > 0 {
				break
			}
			if found := find(c, origin); found.Valid() && (!first.Valid() || c.compare(found, first) < 0) {
				first = found
			}
		}
		c.Release(mark)
		return first
	}
}
