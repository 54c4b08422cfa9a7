package xpath

import (
	"math"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// compiler carries on after a problem, so as to list them all.
type compiler struct {
	env      Env
	source   string
	problems diag.List
	size     int // syntax nodes compiled, as a measure of what evaluation costs
}

func (c *compiler) report(err error, at diag.Span) *Expr {
	for _, d := range diag.From(err) {
		d.Span = at
		c.problems = append(c.problems, d)
	}
	return Failing(func() error { return err })
}

func (c *compiler) compile(s *syntax) *Expr {
	c.size += 1 + len(s.steps)
	switch s.kind {
	case stringSyntax:
		return Literal(s.text)
	case numberSyntax:
		return numberLiteral(ParseNumber(s.text))
	case variableSyntax:
		return c.variable(s)
	case callSyntax:
		return c.call(s)
	case filterSyntax:
		return c.filter(s)
	case pathSyntax:
		return c.keptPath(s)
	}
	return c.operator(s)
}

func (c *compiler) compileAll(trees []*syntax) []*Expr {
	all := make([]*Expr, len(trees))
	for i, tree := range trees {
		all[i] = c.compile(tree)
	}
	return all
}

func (c *compiler) nodeSet(s *syntax) *Expr {
	e := c.compile(s)
	if err := e.NeedNodeSet(); err != nil {
		return c.report(err, s.span)
	}
	return e
}

// resolve expands a name as written. Its local part may be "*".
func (c *compiler) resolve(qualified string, at diag.Span) (*xmldoc.Name, bool) {
	prefix, local, prefixed := strings.Cut(qualified, ":")
	if !prefixed {
		return xmldoc.NewName("", "", qualified), true
	}
	space, known := c.namespaceOf(prefix)
	if !known {
		c.report(diag.Errorf("unknown-prefix", "the prefix %s of %s is not declared", prefix, qualified).
			Hintf("declare its namespace, or match by *[local-name()='%s']", local), at)
	}
	return xmldoc.NewName(space, prefix, local), known
}

func (c *compiler) namespaceOf(prefix string) (space string, isKnown bool) {
	if prefix == "xml" || c.env.Namespaces == nil {
		return xmldoc.XMLNamespace, prefix == "xml"
	}
	return c.env.Namespaces(prefix)
}

func (c *compiler) variable(s *syntax) *Expr {
	name, ok := c.resolve(s.text, s.span)
	if !ok {
		return c.report(nil, s.span)
	}
	if c.env.Variable == nil {
		return c.report(diag.Errorf("unknown-variable", "there is no variable $%s", s.text), s.span)
	}
	e, err := c.env.Variable(name)
	if err != nil {
		return c.report(err, s.span)
	}
	reference := *e
	reference.variable = true
	reference.passedOn = nil
	return &reference
}

func (c *compiler) call(s *syntax) *Expr {
	args := c.compileAll(s.operands)
	name, ok := c.resolve(s.text, s.span)
	if !ok {
		return c.report(nil, s.span)
	}
	f := coreFunction(s.text)
	if f != nil && len(args) == 0 && f.most == 1 {
		args = []*Expr{Self()}
	}
	args = c.watchedAll(args, useByFunction(name.Local))
	var e *Expr
	var err error
	if f != nil {
		e, err = f.compile(args)
	} else if c.env.Function != nil {
		e, err = c.env.Function(name, args)
	}
	switch {
	case err != nil:
		return c.report(err, s.span)
	case e == nil:
		return c.report(unknownFunction(name), s.span)
	}
	return e
}

func (c *compiler) operator(s *syntax) *Expr {
	if s.text == "|" {
		return c.union(s)
	}
	operands := c.watchedAll(c.compileAll(s.operands), read)
	switch s.text {
	case "or", "and":
		return logical(s.text == "or", c.countedOperands(s, operands))
	case "+", "-", "*", "div", "mod":
		return Derive(Expr{Type: Number, AsNumber: arithmetic(s.text, operands)}, operands...)
	}
	left, right := operands[0], operands[1]
	e := Expr{Type: Boolean, AsBool: comparison(relationOf(s.text), left, right)}
	if s.text == "=" && !c.env.IsWatched {
		e.lookup = lookupOf(left, right)
		e.AsBool = amongNeighbours(left, right, amongNeighbours(right, left, e.AsBool))
	}
	return Derive(e, operands...)
}

// logical stops at the first operand that is decisive: true for or, false for and.
func logical(decisive bool, operands []*Expr) *Expr {
	var necessary *lookup
	if !decisive {
		necessary = lookupAmong(operands)
	}
	if len(operands) == 1 {
		return Derive(Expr{Type: Boolean, lookup: necessary, AsBool: operands[0].AsBool}, operands...)
	}
	return Derive(Expr{Type: Boolean, lookup: necessary, AsBool: func(c *Context, n xmldoc.Node) bool {
		for _, operand := range operands {
			if operand.AsBool(c, n) == decisive {
				return decisive
			}
		}
		return !decisive
	}}, operands...)
}

func arithmetic(operator string, operands []*Expr) func(*Context, xmldoc.Node) float64 {
	a := operands[0].AsNumber
	if len(operands) == 1 {
		return func(c *Context, n xmldoc.Node) float64 { return -a(c, n) }
	}
	b := operands[1].AsNumber
	switch operator {
	case "+":
		return func(c *Context, n xmldoc.Node) float64 { return a(c, n) + b(c, n) }
	case "-":
		return func(c *Context, n xmldoc.Node) float64 { return a(c, n) - b(c, n) }
	case "*":
		return func(c *Context, n xmldoc.Node) float64 { return a(c, n) * b(c, n) }
	case "div":
		return func(c *Context, n xmldoc.Node) float64 { return a(c, n) / b(c, n) }
	}
	return func(c *Context, n xmldoc.Node) float64 { return c.remainder(a(c, n), b(c, n)) }
}

func (c *Context) remainder(a, b float64) float64 {
	if 0 < a && a < 1<<53 && 1 <= b && b < 1<<53 && a == math.Trunc(a) && b == math.Trunc(b) {
		return float64(int64(a) % int64(b))
	}
	_, above := math.Frexp(a)
	_, below := math.Frexp(b)
	c.Spend(max(above-below, 1)) // math.Mod takes a turn for each bit
	return math.Mod(a, b)
}

func (c *compiler) union(s *syntax) *Expr {
	operands := make([]*Expr, len(s.operands))
	for i, operand := range s.operands {
		operands[i] = c.nodeSet(operand)
	}
	return Derive(Expr{Type: NodeSet, AsBool: logical(true, operands).AsBool, AsNodes: func(c *Context, n xmldoc.Node) (all []xmldoc.Node) {
		for _, operand := range operands {
			all = c.merge(all, operand.AsNodes(c, n))
		}
		return all
	}}, operands...)
}
