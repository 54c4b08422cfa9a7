package xpath

import (
	"math"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

type predicate struct {
	*Expr
	cost int
	// bound, if set, is the same for every node, and relation is how the position must compare with it.
	bound    *Expr
	relation relation
}

func (p *predicate) isPositional() bool {
	return p.Type == Number || p.Type == Any || p.Uses&(usesPosition|usesSize) != 0
}

// isIndex reports whether the predicate asks for one position, as [2] and [position() = $n + 1] do.
func (p *predicate) isIndex() bool {
	return p.bound != nil && p.bound.Type == Number && p.relation == equal && p.bound.Uses&usesSize == 0
}

// isSameForAllNodes reports whether the expression has one value for all the nodes that a predicate sees.
func (e *Expr) isSameForAllNodes() bool { return e.canBound() && e.Uses&usesSize == 0 }

// canBound is isSameForAllNodes for one who knows how many they are.
func (e *Expr) canBound() bool { return e.Uses&(UsesNode|usesPosition|UsesEffects) == 0 }

// outerUses is what a predicate adds to the dependencies of the expression around it.
func (p *predicate) outerUses() Uses { return p.Uses &^ (UsesNode | usesPosition | usesSize) }

// predicate compiles a predicate, and finds its bound if it is [n] or a comparison such as [position() < n].
func (c *compiler) predicate(s *syntax) predicate {
	sizeBefore := c.size
	var p predicate
	if s.kind == operatorSyntax && relationOf(s.text) <= atLeast && s.operands[0].isCall("position", 0) {
		operands := c.watchedAll(c.compileAll(s.operands), read)
		p.relation = relationOf(s.text)
		p.Expr = Derive(Expr{Type: Boolean, AsBool: comparison(p.relation, operands[0], operands[1])}, operands...)
		if operands[1].canBound() && p.relation != unequal {
			p.bound = operands[1]
		}
	} else {
		p.Expr = c.compile(s)
		if p.Type == Number && p.canBound() {
			p.bound = p.Expr
		}
	}
	p.Expr = c.countedPredicate(s, c.selecting(p.Expr))
	p.bound = c.selecting(p.bound)
	p.cost = 1 + (c.size-sizeBefore)/2
	return p
}

// allOf joins predicates that do not depend on position. It returns nil for none.
func allOf(predicates []predicate) func(*Context, xmldoc.Node) bool {
	if len(predicates) == 0 {
		return nil
	}
	return func(c *Context, n xmldoc.Node) bool {
		for i := range predicates {
			c.Spend(predicates[i].cost)
			if !predicates[i].AsBool(c, n) {
				return false
			}
		}
		return true
	}
}

// filter returns the nodes that meet the predicate: a part of the given slice, or new ones on the stack. A predicate
// with a bound, or one that does not look at the nodes, is evaluated once rather than for each.
func (p *predicate) filter(c *Context, nodes []xmldoc.Node) []xmldoc.Node {
	mark := c.Mark()
	switch {
	case len(nodes) == 0:
		return nil
	case p.bound != nil:
		outer := c.Size
		c.Size = len(nodes)
		bound := p.bound.AsValue(c, nodes[0])
		c.Size = outer
		c.Release(mark)
		if bound.Type != Boolean && (bound.Type != NodeSet || len(bound.Nodes) < 2) {
			return p.relation.positions(nodes, bound.asNumber(c))
		}
	case p.isSameForAllNodes():
		value := p.AsValue(c, nodes[0])
		c.Release(mark)
		if value.Type == Number {
			return equal.positions(nodes, value.Number)
		}
		if value.asBool() {
			return nodes
		}
		return nil
	}
	position, size := c.Position, c.Size
	c.Size = len(nodes)
	for i, n := range nodes {
		c.Spend(p.cost)
		c.Position = i + 1
		if p.holds(c, n) {
			c.push(n)
		}
	}
	c.Position, c.Size = position, size
	return c.Since(mark)
}

func (p *predicate) holds(c *Context, n xmldoc.Node) bool {
	switch p.Type {
	case Number:
		return p.AsNumber(c, n) == float64(c.Position)
	case Any:
		mark := c.Mark()
		value := p.AsValue(c, n)
		c.Release(mark)
		if value.Type == Number {
			return value.Number == float64(c.Position)
		}
		return value.asBool()
	}
	return p.AsBool(c, n)
}

// positions returns the nodes whose position stands in the relation to the bound.
func (r relation) positions(nodes []xmldoc.Node, bound float64) []xmldoc.Node {
	first, last := math.Ceil(bound), math.Floor(bound)
	switch r {
	case less:
		first, last = 1, first-1
	case atMost:
		first = 1
	case greater:
		first = last + 1
		last = math.Inf(1)
	case atLeast:
		last = math.Inf(1)
	}
	first = max(first, 1)
	last = min(last, float64(len(nodes)))
	if first <= last {
		return nodes[int(first)-1 : int(last)]
	}
	return nil
}

func (c *compiler) filter(s *syntax) *Expr {
	origin := c.nodeSet(s.operands[0])
	uses := origin.Uses
	var predicates []predicate
	for _, tree := range s.operands[1:] {
		p := c.predicate(tree)
		predicates = append(predicates, p)
		uses |= p.outerUses()
	}
	// (x)[1] is the first node of x, which can be found without the rest.
	only := predicates[0]
	if len(predicates) == 1 && only.isIndex() && only.bound.constant && only.bound.AsNumber(nil, xmldoc.Node{}) == 1 {
		return Derive(Expr{Type: NodeSet, Uses: uses, AsFirst: origin.AsFirst})
	}
	candidates := narrowing(origin, only.usableLookup())
	return Derive(Expr{Type: NodeSet, Uses: uses, AsNodes: func(c *Context, n xmldoc.Node) []xmldoc.Node {
		nodes := candidates(c, n)
		for i := range predicates {
			nodes = predicates[i].filter(c, nodes)
		}
		return nodes
	}})
}
