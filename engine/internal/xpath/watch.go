package xpath

import (
	"strings"
	"sync"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Watcher is told which nodes an expression depends on. An expression that is compiled with Env.IsWatched is wrapped
// wherever a node-set is consumed, so one that is compiled without pays nothing.
type Watcher interface {
	// Read says that a node's string value was taken, and Found that only its presence or its name mattered.
	Read(n xmldoc.Node)
	Found(n xmldoc.Node)
	// Select runs a predicate. What that reads chooses among nodes, and is no part of a value.
	Select(predicate func())
}

// ProbePrefix starts the name of a function that only observes its arguments, and tells the watcher itself what it reads.
const ProbePrefix = "debatch-"

// use is what is done with all the nodes of a node-set.
type use uint8

const (
	passedOn use = iota // nothing yet: they are kept, or a path goes on from them
	counted
	read
)

// useByFunction returns what a function does with the nodes that it is given.
func useByFunction(local string) use {
	if strings.HasPrefix(local, ProbePrefix) {
		return passedOn
	}
	switch local {
	case "count", "name", "local-name", "namespace-uri", "generate-id", "object-type":
		return counted
	case "node-set":
		return passedOn
	}
	return read
}

// watchedAll wraps each operand, if there is a watcher.
func (c *compiler) watchedAll(operands []*Expr, all use) []*Expr {
	for i, operand := range operands {
		operands[i] = c.watched(operand, all)
	}
	return operands
}

// watched wraps an expression that may give nodes. As a string or a number it reads its first node, and as a boolean it
// finds that one. What is done with the whole node-set only the caller knows.
func (c *compiler) watched(e *Expr, all use) *Expr {
	switch {
	case !c.env.IsWatched || e.Type != NodeSet && e.Type != Any:
		return e
	case all == passedOn && e.passedOn != nil:
		return e.passedOn
	}
	value := func(c *Context, n xmldoc.Node) Value {
		v := e.AsValue(c, n)
		c.tell(v.Nodes, all)
		return v
	}
	nodes := func(c *Context, n xmldoc.Node) []xmldoc.Node { v := value(c, n); return v.asNodes(c) }
	return &Expr{
		Type: e.Type, Uses: e.Uses, variable: e.variable, AsValue: value, AsNodes: nodes, AsFirst: firstOf(nodes),
		AsString: func(c *Context, n xmldoc.Node) string { v := c.useFirst(e, n, read); return v.AsString(c) },
		AsNumber: func(c *Context, n xmldoc.Node) float64 { v := c.useFirst(e, n, read); return v.asNumber(c) },
		AsBool:   func(c *Context, n xmldoc.Node) bool { v := c.useFirst(e, n, counted); return v.asBool() },
	}
}

func (c *Context) tell(nodes []xmldoc.Node, how use) {
	for _, n := range nodes {
		switch how {
		case counted:
			c.Watcher.Found(n)
		case read:
			c.Watcher.Read(n)
		}
	}
}

// useFirst evaluates an expression of whose nodes only the first matters, and tells of that one.
func (c *Context) useFirst(e *Expr, n xmldoc.Node, how use) (v Value) {
	mark := c.Mark()
	if e.Type == NodeSet && !e.variable {
		v = Value{Type: NodeSet, Nodes: c.Single(e.AsFirst(c, n))}
	} else {
		v = e.AsValue(c, n)
	}
	c.tell(v.Nodes[:min(len(v.Nodes), 1)], how)
	c.Release(mark)
	return v
}

// selecting wraps a predicate, or the bound that stands for one.
func (c *compiler) selecting(e *Expr) *Expr {
	if !c.env.IsWatched || e == nil || e.constant {
		return e
	}
	e = c.watched(e, counted)
	return Around(e, func(c *Context, _ xmldoc.Node, evaluate func()) { c.Watcher.Select(evaluate) })
}

// readingEmpty returns a step to put before text(). An empty element has no text node to be read, and yet
// the result depends on its text.
var readingEmpty = sync.OnceValue(func() *step {
	tell := Derive(Expr{Type: Boolean, Uses: UsesNode, AsBool: func(c *Context, n xmldoc.Node) bool {
		if n.Kind() == xmldoc.Element && !n.FirstChild().Valid() {
			c.Watcher.Read(n)
		}
		return true
	}})
	return &step{axis: selfAxis, test: new(compiler).nodeTest(stepSyntax{test: anyNodeTest}), predicates: []predicate{{Expr: tell}}}
})

// Around returns an expression of the same type and value. Each evaluation goes through hook, which must call evaluate once.
func Around(e *Expr, hook func(c *Context, n xmldoc.Node, evaluate func())) *Expr {
	return &Expr{
		Type: e.Type, Uses: e.Uses, variable: e.variable,
		AsString: hooked(e.AsString, hook), AsNumber: hooked(e.AsNumber, hook), AsBool: hooked(e.AsBool, hook),
		AsNodes: hooked(e.AsNodes, hook), AsFirst: hooked(e.AsFirst, hook), AsValue: hooked(e.AsValue, hook),
	}
}

func hooked[T any](as func(*Context, xmldoc.Node) T, hook func(*Context, xmldoc.Node, func())) func(*Context, xmldoc.Node) T {
	return func(c *Context, n xmldoc.Node) (result T) {
		hook(c, n, func() { result = as(c, n) })
		return result
	}
}

// Before returns an expression of the same type and value, which calls first before each evaluation. Unlike Around,
// it allocates nothing as it runs.
func Before(e *Expr, first func(c *Context, n xmldoc.Node)) *Expr {
	return &Expr{
		Type: e.Type, Uses: e.Uses, variable: e.variable,
		AsString: preceded(e.AsString, first), AsNumber: preceded(e.AsNumber, first), AsBool: preceded(e.AsBool, first),
		AsNodes: preceded(e.AsNodes, first), AsFirst: preceded(e.AsFirst, first), AsValue: preceded(e.AsValue, first),
	}
}

func preceded[T any](as func(*Context, xmldoc.Node) T, first func(*Context, xmldoc.Node)) func(*Context, xmldoc.Node) T {
	return func(c *Context, n xmldoc.Node) T {
		first(c, n)
		return as(c, n)
	}
}
