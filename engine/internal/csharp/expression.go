package csharp

import (
	"math"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
)

type evaluator = func(in *Instance) value

// operand is a compiled expression.
type operand struct {
	t    *typ
	eval evaluator
	span diag.Span

	constant bool
	value    value
	// local is set for a local variable, which callers may read without a closure.
	local *variable
	// terms holds the strings of a concatenation, so that a chain of them is joined once.
	terms []evaluator
	// standIn marks text from a stand-in, which converts to whatever the real method returned.
	standIn bool
	// mentions are the static fields whose objects this value may lead to.
	mentions []*mention
}

func known(t *typ, v value) operand {
	return operand{t: t, constant: true, value: v, eval: func(*Instance) value { return v }}
}

// fold evaluates at load an operation whose operands are constant. One that throws is left for later.
func (c *compiler) fold(o operand, constant bool) operand {
	if !constant {
		return o
	}
	v, err := c.evaluate(o)
	if err != nil || v.isString() && v.n > 1<<15 {
		return o
	}
	if v.isString() {
		v = c.literal(v.string())
	}
	folded := known(o.t, v)
	folded.span = o.span
	return folded
}

func (c *compiler) evaluate(o operand) (v value, err error) {
	in := &Instance{class: c.class, reserve: maxSteps}
	defer in.finish(&err)
	return o.eval(in), nil
}

func (c *compiler) literal(text string) value {
	if _, ok := c.strings[text]; !ok {
		c.strings[text] = ofString(text)
	}
	return c.strings[text]
}

func (c *compiler) descend(n *node) {
	if c.depth++; c.depth > 2*maxNesting { // constants that name one another can go deeper than any one tree
		panic(overLimit("the script nests more than %d deep", maxNesting).At(n.span))
	}
	c.size++
	breathe(c.depth)
}

func (c *compiler) expression(n *node) operand {
	c.descend(n)
	o := c.dispatch(n)
	if c.depth--; o.t == tFaulty {
		panic(errReported)
	}
	o.span = n.span
	return o
}

// expressions compiles each node even if an earlier one is refused.
func (c *compiler) expressions(nodes []*node) []operand {
	operands, ok := make([]operand, len(nodes)), true
	for i, n := range nodes {
		ok = c.try(func() { operands[i] = c.expression(n) }) && ok
	}
	if !ok {
		panic(errReported)
	}
	return operands
}

// valueFor compiles what is assigned to a variable of a type.
func (c *compiler) valueFor(n *node, t *typ) operand {
	if n.form == braces && t != tFaulty {
		return c.arrayLiteral(n, t)
	}
	return c.convert(c.expression(n), t)
}

func (c *compiler) condition(n *node) evaluator {
	var test evaluator
	c.try(func() { test = c.valueFor(n, tBool).eval })
	return test
}

func (c *compiler) dispatch(n *node) operand {
	switch n.form {
	case literal:
		if n.text == "null" {
			return known(tNull, value{})
		}
		return known(tBool, ofBool(n.text == "true"))
	case numberText:
		return numberLiteral(n)
	case stringText:
		return known(tString, c.literal(n.text))
	case charText:
		if units := toUnits(n.text); len(units) == 1 {
			return known(tChar, ofInt(int(units[0])))
		}
		panic(invalid(n.span, "a char holds one character; put a string in double quotes"))
	case identifier, selection:
		return c.selection(n)
	case nullGuard:
		return c.nullGuard(n)
	case invocation:
		return c.invocation(n)
	case indexing:
		operands := c.expressions(n.kids)
		return c.element(operands[0], operands[1:], n.span)
	case creation:
		return c.creation(n)
	case cast:
		o := c.expression(n.kids[1])
		return c.cast(o, c.typeOf(n.kids[0])).derivedFrom(o)
	case typeTest:
		return c.typeTest(n)
	case typeValue:
		t := c.typeOf(n.kids[0])
		if n.text == "typeof" {
			return known(tType, value{ref: &object{t: tType, data: t}})
		}
		return known(t, value{})
	case unary, postfix:
		return c.unary(n)
	case binary:
		operands := c.expressions(n.kids)
		return c.binary(n.text, operands[0], operands[1], n.span).derivedFrom(operands...)
	case assignment:
		return c.assignment(n)
	case conditional:
		return c.conditional(n)
	case overflowing:
		defer func(before bool) { c.checked = before }(c.checked)
		c.checked = n.text == "checked"
		return c.expression(n.kids[0])
	}
	panic(invalid(n.span, "expected an expression"))
}

func numberLiteral(n *node) operand {
	text := strings.ToLower(strings.ReplaceAll(n.text, "_", ""))
	digits, hex := strings.CutPrefix(text, "0x")
	if !hex && strings.ContainsAny(text, ".edfm") {
		number, ok := dotnet.ParseNumber(strings.TrimRight(text, "dfm"), dotnet.DoubleStyle, dotnet.Invariant)
		t := tDouble
		if strings.HasSuffix(text, "f") {
			t = tFloat
		}
		if strings.HasSuffix(text, "m") {
			if d, fits := number.Decimal(); ok && fits {
				return known(tDecimal, ofDecimal(d))
			}
		} else if f, fits := number.Float(t.bits); ok && fits {
			return known(t, ofFloat(f))
		}
	}
	base := 10
	if hex {
		base = 16
	}
	size, err := strconv.ParseUint(strings.TrimRight(digits, "ul"), base, 64)
	if err != nil {
		panic(invalid(n.span, "%s is not a number that C# can hold", n.text))
	}
	t, unsigned, long := tULong, strings.Contains(text, "u"), strings.Contains(text, "l")
	switch {
	case size <= math.MaxInt32 && !unsigned && !long:
		t = tInt
	case size <= math.MaxUint32 && !long:
		t = tUInt
	case size <= math.MaxInt64 && !unsigned:
		t = tLong
	}
	return known(t, value{n: int64(size)})
}

func (v *variable) operand() operand {
	slot := v.slot
	switch {
	case v.constant != nil:
		return v.constant()
	case v.field:
		return operand{t: v.t, eval: func(in *Instance) value { return in.stack[slot] }}
	}
	return operand{t: v.t, local: v, eval: func(in *Instance) value { return in.stack[in.base+slot] }}
}

// named returns the variable that x or this.x stands for, or nil.
func (c *compiler) named(n *node) (v *variable) {
	if n.form == identifier {
		v = c.variable(n.text)
	} else if n.form == selection && isThis(n.kids[0]) {
		v = c.fields[n.text]
	}
	if v != nil && v.field {
		c.method.fields = append(c.method.fields, v)
	}
	return v
}

func isThis(n *node) bool { return n.form == identifier && n.text == "this" }

// path returns a dotted name that does not start at a variable, and "" for any other expression.
func (c *compiler) path(n *node) string {
	const longest = 500
	suffix := ""
	for ; n.form == selection && len(suffix) < longest; n = n.kids[0] {
		suffix = "." + n.text + suffix
	}
	if n.form != identifier || isThis(n) || c.variable(n.text) != nil {
		return ""
	}
	return n.text + suffix
}

// startsAtType reports whether a dotted name is a library type or goes through one.
func startsAtType(path string) bool {
	for i, r := range path + "." {
		if r == '.' && findType(path[:i], 0) != nil {
			return true
		}
	}
	return false
}

// target compiles what stands before a dot: a type, for which the receiver is nil, or a value.
func (c *compiler) target(n *node) (t *typ, receiver *operand) {
	if t = findType(c.path(n), 0); t != nil {
		return t, nil
	}
	o := c.expression(n)
	return o.t, &o
}

func (c *compiler) selection(n *node) operand {
	if v := c.named(n); v != nil {
		return c.readVariable(v)
	}
	switch path := c.path(n); {
	case n.form == identifier || isThis(n.kids[0]):
		var names []string
		for _, v := range c.locals {
			names = append(names, v.name)
		}
		panic(suggest(invalid(n.span, "there is no variable named %s", n.text), n.text, names))
	case path != "" && !startsAtType(path):
		panic(explainOutside(unsupported(n.span, qualify(path)), path))
	}
	t, receiver := c.target(n.kids[0])
	for name, number := range t.enumValues {
		if name == n.text && receiver == nil {
			return known(t, value{n: number})
		}
	}
	return c.call(c.members(t, n.text, receiver, true, n.span), receiver, nil, n.span)
}

func suggest(d *diag.Diagnostic, name string, names []string) *diag.Diagnostic {
	if nearest := diag.Nearest(name[:min(len(name), 100)], names); nearest != "" {
		d.Hintf("did you mean %s?", nearest)
	}
	return d
}

func (c *compiler) nullGuard(n *node) operand {
	defer c.endScope(len(c.locals))
	target := c.expression(n.kids[0])
	first, slot := c.convert(target, nullableOf(target.t)).eval, c.declare(guarded, target.t.plain()).slot
	chain := c.expression(n.kids[1])
	rest := c.convert(chain, nullableOf(chain.t))
	return operand{t: rest.t, eval: func(in *Instance) value {
		v := first(in)
		if v.null() {
			return v
		}
		in.stack[in.base+slot] = v
		return rest.eval(in)
	}}
}

func (c *compiler) typeTest(n *node) operand {
	tested := c.valueFor(n.kids[0], tObject)
	subject, t := tested.eval, c.typeOf(n.kids[1])
	matches := func(v value) bool { return !v.null() && v.typ().isA(t.plain()) }
	if n.text == "is" {
		return operand{t: tBool, eval: func(in *Instance) value { return ofBool(matches(subject(in))) }}.derivedFrom(tested)
	}
	if !t.holdsNull() {
		panic(invalid(n.span, "as needs a type that can be null, and %s cannot", t.name))
	}
	return operand{t: t, eval: func(in *Instance) value {
		if v := subject(in); matches(v) {
			return v
		}
		return value{}
	}}.derivedFrom(tested)
}

// commonType returns the type of one operand that all the others convert to.
func commonType(operands []operand, at diag.Span) *typ {
	var best *typ
	for _, o := range operands {
		if best == nil || convertible(operand{t: best}, o.t) {
			best = o.t
		}
	}
	if best == nil {
		panic(invalid(at, "an empty array needs a type"))
	}
	for _, o := range operands {
		if o.t == tNull {
			best = nullableOf(best)
		} else if !convertible(o, best) && convertible(operands[0], o.t) {
			best = o.t
		}
	}
	return best
}

func (c *compiler) conditional(n *node) operand {
	operands := c.expressions(n.kids)
	t := commonType(operands[1:], n.span)
	test, then, otherwise := c.convert(operands[0], tBool).eval, c.convert(operands[1], t).eval, c.convert(operands[2], t).eval
	return c.fold(operand{t: t, eval: func(in *Instance) value {
		if test(in).bool() {
			return then(in)
		}
		return otherwise(in)
	}}, operands[0].constant && operands[1].constant && operands[2].constant)
}
