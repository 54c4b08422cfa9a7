package xpath

import (
	"strconv"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Uses says what an expression depends on.
type Uses uint8

// The dependencies.
const (
	UsesNode     Uses = 1 << iota // the context node
	usesPosition                  // position()
	usesSize                      // last()
	usesOutside                   // nodes outside the context node's subtree
	UsesState                     // variables, or anything else that the host keeps
	UsesEffects                   // a function that may answer differently each time
)

// Expr is a compiled expression. It is immutable, and goroutines may share it.
//
// The As functions evaluate it inside Context.Try. AsNodes and AsValue may leave nodes on the stack,
// for the caller to release; what they return is in document order and must not be changed.
type Expr struct {
	Type Type
	Uses Uses

	AsString func(c *Context, n xmldoc.Node) string
	AsNumber func(c *Context, n xmldoc.Node) float64
	AsBool   func(c *Context, n xmldoc.Node) bool
	AsNodes  func(c *Context, n xmldoc.Node) []xmldoc.Node
	AsFirst  func(c *Context, n xmldoc.Node) xmldoc.Node
	AsValue  func(c *Context, n xmldoc.Node) Value

	constant bool
	variable bool
	single   bool // a node-set of at most one node
	path     *path
	// search, if set, chains a visitor to the selected nodes, which it sees in no promised order.
	search func(visitor) visitor
	// anchor, if set, finds the only node or node-set that a path depends on.
	anchor anchorFinder
	// lookup, if set, must hold for the expression to be true.
	lookup *lookup
	// passedOn, if set, is the expression as it is watched for that use.
	passedOn *Expr
}

// Derive completes an expression that has its Type and that type's As function, and is computed from args.
func Derive(e Expr, args ...*Expr) *Expr {
	for _, arg := range args {
		e.Uses |= arg.Uses
	}
	switch e.Type {
	case String:
		e.deriveFromString()
	case Number:
		e.deriveFromNumber()
	case Boolean:
		e.deriveFromBool()
	case NodeSet:
		e.deriveFromNodes()
	default:
		e.deriveFromValue()
	}
	if e.AsNodes == nil {
		value := e.AsValue
		e.AsNodes = func(c *Context, n xmldoc.Node) []xmldoc.Node { v := value(c, n); return v.asNodes(c) }
	}
	if e.AsFirst == nil {
		e.AsFirst = firstOf(e.AsNodes)
	}
	return &e
}

func firstOf(nodes func(*Context, xmldoc.Node) []xmldoc.Node) visitor {
	return func(c *Context, n xmldoc.Node) (first xmldoc.Node) {
		mark := c.Mark()
		if all := nodes(c, n); len(all) > 0 {
			first = all[0]
		}
		c.Release(mark)
		return first
	}
}

func (e *Expr) deriveFromString() {
	text := e.AsString
	e.AsNumber = func(c *Context, n xmldoc.Node) float64 { return c.parseNumber(text(c, n)) }
	e.AsBool = func(c *Context, n xmldoc.Node) bool { return text(c, n) != "" }
	e.AsValue = func(c *Context, n xmldoc.Node) Value { return Value{Text: text(c, n)} }
}

func (e *Expr) deriveFromNumber() {
	number := e.AsNumber
	e.AsString = func(c *Context, n xmldoc.Node) string { return c.formatNumber(number(c, n)) }
	e.AsBool = func(c *Context, n xmldoc.Node) bool { return numberBool(number(c, n)) }
	e.AsValue = func(c *Context, n xmldoc.Node) Value { return Value{Type: Number, Number: number(c, n)} }
}

func (e *Expr) deriveFromBool() {
	truth := e.AsBool
	e.AsString = func(c *Context, n xmldoc.Node) string { return strconv.FormatBool(truth(c, n)) }
	e.AsNumber = func(c *Context, n xmldoc.Node) float64 { return boolNumber(truth(c, n)) }
	e.AsValue = func(c *Context, n xmldoc.Node) Value { return BoolValue(truth(c, n)) }
}

func (e *Expr) deriveFromNodes() {
	if e.AsFirst == nil {
		e.AsFirst = firstOf(e.AsNodes)
	}
	first := e.AsFirst
	if e.AsNodes == nil {
		e.single = true
		e.AsNodes = func(c *Context, n xmldoc.Node) []xmldoc.Node { return c.Single(first(c, n)) }
	}
	if e.AsBool == nil {
		e.AsBool = func(c *Context, n xmldoc.Node) bool { return first(c, n).Valid() }
	}
	text := func(c *Context, n xmldoc.Node) string {
		if found := first(c, n); found.Valid() {
			return c.Text(found)
		}
		return ""
	}
	nodes := e.AsNodes
	e.AsString = text
	e.AsNumber = func(c *Context, n xmldoc.Node) float64 { return c.parseNumber(text(c, n)) }
	e.AsValue = func(c *Context, n xmldoc.Node) Value { return c.valueOf(nodes(c, n)) }
}

func (e *Expr) deriveFromValue() {
	value := e.AsValue
	e.AsString = func(c *Context, n xmldoc.Node) string {
		mark := c.Mark()
		v := value(c, n)
		c.Release(mark)
		return v.AsString(c)
	}
	e.AsNumber = func(c *Context, n xmldoc.Node) float64 {
		mark := c.Mark()
		v := value(c, n)
		c.Release(mark)
		return v.asNumber(c)
	}
	e.AsBool = func(c *Context, n xmldoc.Node) bool {
		mark := c.Mark()
		v := value(c, n)
		c.Release(mark)
		return v.asBool()
	}
}

// Literal returns a constant string.
func Literal(text string) *Expr {
	e := Derive(Expr{Type: String, constant: true, AsString: func(*Context, xmldoc.Node) string { return text }})
	number := ParseNumber(text)
	e.AsNumber = func(*Context, xmldoc.Node) float64 { return number }
	return e
}

func numberLiteral(number float64) *Expr {
	return Derive(Expr{Type: Number, constant: true, AsNumber: func(*Context, xmldoc.Node) float64 { return number }})
}

func boolLiteral(truth bool) *Expr {
	return Derive(Expr{Type: Boolean, constant: true, AsBool: func(*Context, xmldoc.Node) bool { return truth }})
}

// Constant returns the expression's text, if it is a literal string.
func (e *Expr) Constant() (text string, ok bool) {
	if !e.constant || e.Type != String {
		return "", false
	}
	return e.AsString(nil, xmldoc.Node{}), true
}

// Local returns the variable in a slot of the running frame, which is known to have the type.
func Local(slot int, t Type) *Expr {
	e := Derive(Expr{Type: Any, Uses: UsesState, AsValue: func(c *Context, _ xmldoc.Node) Value { return c.Locals[c.Frame+slot] }})
	e.Type = t
	e.AsString = func(c *Context, _ xmldoc.Node) string { return c.Locals[c.Frame+slot].AsString(c) }
	e.AsNumber = func(c *Context, _ xmldoc.Node) float64 { return c.Locals[c.Frame+slot].asNumber(c) }
	e.AsBool = func(c *Context, _ xmldoc.Node) bool { return c.Locals[c.Frame+slot].asBool() }
	e.AsNodes = func(c *Context, _ xmldoc.Node) []xmldoc.Node { return c.Locals[c.Frame+slot].asNodes(c) }
	e.AsFirst = firstOf(e.AsNodes)
	return e
}

// Self returns the expression ".".
func Self() *Expr {
	return Derive(Expr{Type: NodeSet, Uses: UsesNode, AsFirst: func(_ *Context, n xmldoc.Node) xmldoc.Node { return n }})
}

// Failing returns an expression whose evaluation fails with the error that problem makes.
func Failing(problem func() error) *Expr {
	return Derive(Expr{Type: Any, Uses: UsesState, AsValue: func(c *Context, _ xmldoc.Node) Value {
		c.Fail(problem())
		return Value{}
	}})
}

// NeedNodeSet returns an error if the expression can never give a node-set. As in .NET, a
// variable of the wrong type fails only when it is reached.
func (e *Expr) NeedNodeSet() error {
	if e.Type == NodeSet || e.Type == Any || e.variable {
		return nil
	}
	return notNodeSet(e.Type)
}
