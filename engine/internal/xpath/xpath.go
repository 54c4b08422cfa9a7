// Package xpath compiles XPath 1.0 expressions and XSLT patterns to closures over xmldoc trees.
//
// Each expression is compiled once for every way of using it: as a node-set, as its first node, as
// a string, a number or a boolean. A caller that wants a string from a path therefore never builds
// a node-set. Node-sets that are needed live on one stack in the Context.
//
// Closures report failure with Context.Fail, which unwinds to Context.Try.
package xpath

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Env gives names in an expression their meaning. The zero value knows only XPath's own functions.
type Env struct {
	// Namespaces returns the namespace of a prefix.
	Namespaces func(prefix string) (string, bool)
	// Variable returns a variable's value, or an error if there is no such variable.
	Variable func(name *xmldoc.Name) (*Expr, error)
	// Function compiles a call of a function that XPath lacks. It returns nil if it has none either.
	Function func(name *xmldoc.Name, args []*Expr) (*Expr, error)
	// IsWatched has each evaluation tell Context.Watcher of the nodes that it depends on.
	IsWatched bool
	// Condition, if set, is shown each predicate and each operand of and and or. It may return a function to be told the outcomes.
	Condition func(at diag.Span) func(c *Context, holds bool)
}

// Compile compiles an expression. The error is a diag.List whose spans are offsets in expr.
func Compile(expr string, env Env) (*Expr, error) {
	tree, err := parse(expr)
	if err != nil {
		return nil, diag.List{err}
	}
	c := compiler{env: env, source: expr}
	compiled := *c.watched(c.compile(tree), passedOn)
	return &compiled, c.problems.Err()
}

// IsNodeSet reports whether the expression always gives a node-set.
func (e *Expr) IsNodeSet() bool { return e.Type == NodeSet }

// First returns the first node that the expression selects from n, or no node.
func (e *Expr) First(c *Context, n xmldoc.Node) (first xmldoc.Node, err error) {
	err = c.Try(n, func() { first = e.AsFirst(c, n) })
	return first, err
}

// Select appends the nodes that the expression selects from n, in document order.
func (e *Expr) Select(c *Context, n xmldoc.Node, dst []xmldoc.Node) ([]xmldoc.Node, error) {
	err := c.Try(n, func() { dst = memory.Append(dst, e.AsNodes(c, n)...) })
	return dst, err
}

// String evaluates the expression at n as a string, which is valid as long as n's tree is.
func (e *Expr) String(c *Context, n xmldoc.Node) (text string, err error) {
	err = c.Try(n, func() { text = e.AsString(c, n) })
	return text, err
}

// Bool evaluates the expression at n as a boolean.
func (e *Expr) Bool(c *Context, n xmldoc.Node) (truth bool, err error) {
	err = c.Try(n, func() { truth = e.AsBool(c, n) })
	return truth, err
}
