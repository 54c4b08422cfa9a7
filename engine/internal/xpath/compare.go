package xpath

import (
	"math"
	"slices"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

type relation uint8

const (
	equal relation = iota
	unequal
	less
	atMost
	greater
	atLeast
)

// relationOf returns a value above atLeast for any other operator.
func relationOf(operator string) relation {
	return relation(slices.Index([]string{"=", "!=", "<", "<=", ">", ">="}, operator))
}

// flipped is the relation that holds with the operands exchanged.
func (r relation) flipped() relation {
	return [...]relation{equal, unequal, greater, atLeast, less, atMost}[r]
}

func (r relation) isEquality() bool { return r <= unequal }

func (r relation) ofNumbers(a, b float64) bool {
	switch r {
	case equal:
		return a == b
	case unequal:
		return a != b
	case less:
		return a < b
	case atMost:
		return a <= b
	case greater:
		return a > b
	}
	return a >= b
}

func (r relation) ofStrings(c *Context, a, b string) bool {
	if r.isEquality() {
		c.stepsToPoll -= min(len(a), len(b)) / (8 * bytesPerStep)
		return (a == b) == (r == equal)
	}
	return r.ofNumbers(c.parseNumber(a), c.parseNumber(b))
}

// comparison picks, from what is known of the operands' types, the cheapest way to compare them.
func comparison(r relation, left, right *Expr) func(*Context, xmldoc.Node) bool {
	if left.constant && !right.constant {
		return comparison(r.flipped(), right, left)
	}
	switch {
	case left.Type < NodeSet && right.Type < NodeSet:
		return scalarComparison(r, left, right)
	case left.search != nil && right.constant && right.Type != Boolean:
		return remembering(left.anchor, searchComparison(r, left, right))
	case left.single && (right.single || right.Type == String):
		return singleComparison(r, left, right)
	}
	a, b := left.AsValue, right.AsValue
	narrowsLeft, narrowsRight := r == equal && left.mayRecur(), r == equal && right.mayRecur()
	return func(c *Context, n xmldoc.Node) bool {
		mark := c.Mark()
		x, y := a(c, n), b(c, n)
		if narrowsLeft && len(x.Nodes) > max(len(y.Nodes), 1) {
			c.narrow(&x, &y)
		} else if narrowsRight && len(y.Nodes) > 1 {
			c.narrow(&y, &x)
		}
		c.Release(mark)
		return r.ofValues(c, &x, &y)
	}
}

func scalarComparison(r relation, left, right *Expr) func(*Context, xmldoc.Node) bool {
	switch {
	case r.isEquality() && (left.Type == Boolean || right.Type == Boolean):
		a, b := left.AsBool, right.AsBool
		return func(c *Context, n xmldoc.Node) bool { return (a(c, n) == b(c, n)) == (r == equal) }
	case r.isEquality() && left.Type == String && right.Type == String:
		a, b := left.AsString, right.AsString
		return func(c *Context, n xmldoc.Node) bool { return r.ofStrings(c, a(c, n), b(c, n)) }
	}
	a, b := left.AsNumber, right.AsNumber
	return func(c *Context, n xmldoc.Node) bool { return r.ofNumbers(a(c, n), b(c, n)) }
}

// searchComparison stops at the first node of a path that stands in the relation to a constant.
func searchComparison(r relation, left, right *Expr) func(*Context, xmldoc.Node) bool {
	number := right.AsNumber(nil, xmldoc.Node{})
	holds := func(c *Context, n xmldoc.Node) bool { return r.ofNumbers(c.parseNumber(c.Text(n)), number) }
	if text, ok := right.Constant(); ok && r.isEquality() {
		holds = func(c *Context, n xmldoc.Node) bool { return (c.Text(n) == text) == (r == equal) }
	}
	search := left.search(where(holds, nil))
	return func(c *Context, n xmldoc.Node) bool { return search(c, n).Valid() }
}

// singleComparison serves a node-set of at most one node, which need not be put on the stack.
func singleComparison(r relation, left, right *Expr) func(*Context, xmldoc.Node) bool {
	if right.single {
		return func(c *Context, n xmldoc.Node) bool {
			a, b := left.AsFirst(c, n), right.AsFirst(c, n)
			return a.Valid() && b.Valid() && r.ofStrings(c, c.Text(a), c.Text(b))
		}
	}
	return func(c *Context, n xmldoc.Node) bool {
		a, b := left.AsFirst(c, n), right.AsString(c, n)
		return a.Valid() && r.ofStrings(c, c.Text(a), b)
	}
}

// ofValues compares by the rules of XPath 1.0, section 3.4, for types that are known only at run time.
func (r relation) ofValues(c *Context, a, b *Value) bool {
	if b.Type == NodeSet && a.Type != NodeSet {
		return r.flipped().ofValues(c, b, a)
	}
	switch {
	case b.Type == NodeSet:
		return r.ofNodeSets(c, a.Nodes, b.Nodes)
	case (a.Type == Boolean || b.Type == Boolean) && (r.isEquality() || a.Type >= NodeSet || b.Type >= NodeSet):
		return r.ofNumbers(boolNumber(a.asBool()), boolNumber(b.asBool()))
	case a.Type == NodeSet && (b.Type == Number || !r.isEquality()):
		return r.ofAnyNumber(c, a.Nodes, b.asNumber(c))
	case a.Type == NodeSet:
		return r.ofAnyString(c, a.Nodes, b.AsString(c))
	case a.Type == Number || b.Type == Number || !r.isEquality():
		return r.ofNumbers(a.asNumber(c), b.asNumber(c))
	}
	return r.ofStrings(c, a.AsString(c), b.AsString(c))
}

func (r relation) ofAnyNumber(c *Context, nodes []xmldoc.Node, number float64) bool {
	return slices.ContainsFunc(nodes, func(n xmldoc.Node) bool {
		c.Spend(1)
		return r.ofNumbers(c.parseNumber(c.Text(n)), number)
	})
}

func (r relation) ofAnyString(c *Context, nodes []xmldoc.Node, text string) bool {
	return slices.ContainsFunc(nodes, func(n xmldoc.Node) bool {
		c.Spend(1)
		return (c.Text(n) == text) == (r == equal)
	})
}

// ofNodeSets takes time in proportion to the sum of the sizes, not their product.
func (r relation) ofNodeSets(c *Context, a, b []xmldoc.Node) bool {
	if len(a) < len(b) {
		return r.flipped().ofNodeSets(c, b, a)
	}
	const fewEnoughToScan = 8
	switch {
	case len(b) == 0:
		return false
	case !r.isEquality():
		// Some a < some b if it is less than the greatest b, and likewise for the other relations.
		extreme := math.NaN()
		for _, n := range b {
			if number := c.parseNumber(c.Text(n)); math.IsNaN(extreme) || r.ofNumbers(extreme, number) {
				extreme = number
			}
		}
		return r.ofAnyNumber(c, a, extreme)
	case r == unequal:
		// No pair differs only if every node of both sets has one text.
		text := c.Text(b[0])
		return r.ofAnyString(c, a, text) || r.ofAnyString(c, b[1:], text)
	case len(b) <= fewEnoughToScan:
		return slices.ContainsFunc(b, func(n xmldoc.Node) bool { return r.ofAnyString(c, a, c.Text(n)) })
	}
	c.Spend(2 * (len(a) + len(b)))
	texts := make(map[string]bool, len(b))
	for _, n := range b {
		texts[c.Text(n)] = true
	}
	return slices.ContainsFunc(a, func(n xmldoc.Node) bool { return texts[c.Text(n)] })
}
