package xpath

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// compare orders nodes. Trees rank as they are first met, after the input's.
func (c *Context) compare(a, b xmldoc.Node) int {
	if a.Tree() == b.Tree() && c.namespaces == nil {
		return a.Order() - b.Order()
	}
	a, afterA := c.anchor(a)
	b, afterB := c.anchor(b)
	return cmp.Or(c.rank(a.Tree())-c.rank(b.Tree()), a.Order()-b.Order(), afterA-afterB)
}

// anchor places a namespace node directly after its element.
func (c *Context) anchor(n xmldoc.Node) (anchor xmldoc.Node, after int) {
	if n.Kind() == xmldoc.Namespace {
		return c.Parent(n), n.Order()
	}
	return n, 0
}

func (c *Context) rank(tree *xmldoc.Tree) int {
	if tree == c.input.Tree() {
		return 0
	}
	index := slices.Index(c.trees, tree)
	if index < 0 {
		index = len(c.trees)
		c.trees = append(c.trees, tree)
	}
	c.stepsToPoll -= index / 8
	return index + 1
}

// Sorted puts the nodes pushed since the mark in document order, drops repeats and returns them.
func (c *Context) Sorted(mark int) []xmldoc.Node {
	nodes := c.stack[mark:]
	// Nodes mostly arrive in order, or from a backward axis in reverse, and then need no sorting.
	rising, falling := true, true
	for i := 1; i < len(nodes) && (rising || falling); i++ {
		order := c.compare(nodes[i-1], nodes[i])
		rising = rising && order <= 0
		falling = falling && order >= 0
	}
	switch {
	case rising:
	case falling:
		slices.Reverse(nodes)
	default:
		c.Spend(len(nodes) * bits.Len(uint(len(nodes))) / 2)
		slices.SortFunc(nodes, c.compare)
	}
	nodes = slices.Compact(nodes)
	c.stack = c.stack[:mark+len(nodes)]
	return nodes
}

// merge pushes the union of two node-sets and returns it.
func (c *Context) merge(a, b []xmldoc.Node) []xmldoc.Node {
	switch {
	case len(a) == 0:
		return b
	case len(b) == 0:
		return a
	}
	mark := c.Mark()
	c.Spend(len(a) + len(b))
	for len(a) > 0 && len(b) > 0 {
		order := c.compare(a[0], b[0])
		if order <= 0 {
			c.push(a[0])
			a = a[1:]
		} else {
			c.push(b[0])
		}
		if order >= 0 {
			b = b[1:]
		}
	}
	c.Push(a...)
	c.Push(b...)
	return c.Since(mark)
}

// Identify returns a name that only this node has. It does not depend on where in its tree the input lies.
func (c *Context) Identify(n xmldoc.Node) string {
	n, after := c.anchor(n)
	rank, order := c.rank(n.Tree()), n.Order()
	if rank == 0 {
		order -= c.input.Document().Order()
	}
	id := strconv.AppendInt(append(c.buffer(48), "ID"...), int64(order), 10)
	if rank > 0 {
		id = strconv.AppendInt(append(id, 'T'), int64(rank), 10)
	}
	if after > 0 {
		id = strconv.AppendInt(append(id, 'N'), int64(after), 10)
	}
	return c.keep(id)
}
