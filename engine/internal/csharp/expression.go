package csharp

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/hoststack"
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
	flexible *flexible
	outside  *outsideUse
	lambda   syntax.Expr // if its type is tLambda
	// isBase marks the keyword base, and isStored a variable, a field or an element of an array.
	isBase, isStored bool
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
		v = c.intern(v.string())
	}
	folded := known(o.t, v)
	folded.span = o.span
	return folded
}

func (c *compiler) evaluate(o operand) (v value, err error) {
	in := &Instance{class: c.class, stepsAfterPoll: maxSteps}
	defer in.finish(&err)
	return o.eval(in), nil
}

// descend counts a node towards the method's size and the depth of nesting.
func (c *compiler) descend(n syntax.Node) {
	c.size++
	c.depth++
	if c.depth > 2*syntax.MaxNesting { // constants that name one another can go deeper than any one tree
		panic(syntax.TooDeep(n.Span()))
	}
	hoststack.Descend(c.depth)
}

func (c *compiler) expression(x syntax.Expr) operand {
	c.descend(x)
	o := c.expressionByKind(x)
	c.depth--
	if o.t == tFaulty {
		panic(errReported)
	}
	o.span = x.Span()
	return o
}

func (c *compiler) expressions(list ...syntax.Expr) []operand {
	return compileAll(c, list, c.expression)
}

// compileAll compiles each expression even if an earlier one is refused, and only then gives up.
func compileAll[T any](c *compiler, list []syntax.Expr, compile func(syntax.Expr) T) []T {
	compiled := make([]T, len(list))
	hasFault := false
	for i, x := range list {
		if !c.try(func() { compiled[i] = compile(x) }) {
			hasFault = true
		}
	}
	if hasFault {
		panic(errReported)
	}
	return compiled
}

// valueFor compiles what is assigned to a variable of a type.
func (c *compiler) valueFor(x syntax.Expr, t *typ) operand {
	if list, ok := x.(*syntax.ListExpr); ok && t != tFaulty {
		return c.arrayLiteral(list, t)
	}
	return c.convert(c.expression(x), t)
}

func (c *compiler) condition(x syntax.Expr) evaluator {
	if c.isLenient { // so that the branches before a faulty condition still run
		var test evaluator
		refuse := c.orRefusal(func() statement {
			test = c.valueFor(x, tBool).eval
			return nil
		})
		if refuse == nil {
			return test
		}
		return func(in *Instance) value { return ofInt(int(refuse(in))) }
	}
	var test evaluator
	c.try(func() { test = c.countedCondition(x, c.valueFor(x, tBool)).eval })
	return test
}

func (c *compiler) expressionByKind(x syntax.Expr) operand {
	if form := c.formOf(x); form != nil {
		return c.readForm(form, c.boxedAll(form.Args), x.Span())
	}
	switch x := x.(type) {
	case *syntax.Literal:
		return c.literal(x)
	case *syntax.Ident, *syntax.This, *syntax.Subject, *syntax.DotExpr:
		return c.name(c.qualified(x))
	case *syntax.Lambda:
		return c.pendingFunction(x)
	case *syntax.Dispose:
		return c.dispose(x)
	case *syntax.ThrowExpr:
		return c.throwExpression(x)
	case *syntax.NullGuard:
		return c.nullGuard(x)
	case *syntax.CallExpr:
		return c.invocation(x)
	case *syntax.IndexExpr:
		operands := c.indexOperands(x)
		return c.element(operands[0], operands[1:], x.Span())
	case *syntax.NewObject:
		return c.newObject(x)
	case *syntax.NewAnonymous:
		return c.newAnonymous(x)
	case *syntax.NewArray:
		return c.newArray(x)
	case *syntax.CastExpr:
		o := c.expression(x.X)
		return c.cast(o, c.typeOf(x.Type)).derivedFrom(o)
	case *syntax.TypeTest:
		return c.typeTest(x)
	case *syntax.TypeOfExpr:
		t := c.typeOf(x.Type)
		c.complete(t)
		return known(tType, TypeValue(t))
	case *syntax.DefaultExpr:
		return known(c.typeOf(x.Type), value{})
	case *syntax.UnaryExpr:
		return c.unary(x)
	case *syntax.IncDecExpr:
		return c.increment(x)
	case *syntax.BinaryExpr:
		operands := c.countedOperands(x, c.expressions(x.X, x.Y))
		return c.binary(x.Op, operands[0], operands[1], x.Span()).derivedFrom(operands...)
	case *syntax.AssignExpr:
		return c.assignment(x)
	case *syntax.CondExpr:
		return c.conditional(x)
	case *syntax.CheckedExpr:
		defer func(outer bool) { c.checked = outer }(c.checked)
		c.checked = x.IsChecked
		return c.expression(x.X)
	}
	panic(syntax.Invalid(x.Span(), "expected an expression"))
}

func (v *variable) operand() operand {
	slot := v.slot
	switch {
	case v.constant != nil:
		return v.constant()
	case v.isHosts:
		return operand{t: v.t, eval: func(in *Instance) value { return in.vars[slot] }}
	case v.field:
		return operand{t: v.t, eval: func(in *Instance) value { return in.stack[slot] }}
	}
	return operand{t: v.t, local: v, eval: func(in *Instance) value { return in.stack[in.base+slot] }}
}

// after returns an operand that first evaluates some steps for their effects.
func (o operand) after(steps []evaluator) operand {
	if steps == nil {
		return o
	}
	return operand{t: o.t, span: o.span, eval: func(in *Instance) value {
		for _, step := range steps {
			step(in)
		}
		return o.eval(in)
	}}
}

func (c *compiler) nullGuard(x *syntax.NullGuard) operand {
	defer c.endScope(len(c.locals))
	target := c.expression(x.X)
	first := c.convert(target, c.types.nullableOf(target.t)).eval
	slot := c.declare(subjectName, target.t.underlying()).slot
	chain := c.expression(x.Rest)
	rest := c.convert(chain, c.types.nullableOf(chain.t))
	return operand{t: rest.t, eval: func(in *Instance) value {
		v := first(in)
		if v.null() {
			return v
		}
		in.stack[in.base+slot] = v
		return rest.eval(in)
	}}
}

func (c *compiler) typeTest(x *syntax.TypeTest) operand {
	tested := c.valueFor(x.X, tObject)
	t := c.typeOf(x.Type)
	matches := func(v value) bool { return !v.null() && v.typ().isA(t.underlying()) }
	if x.Name != "" {
		set := c.declare(x.Name, t).setter()
		return operand{t: tBool, eval: func(in *Instance) value {
			v := tested.eval(in)
			if matches(v) {
				set(in, v)
			}
			return ofBool(matches(v))
		}}
	}
	if x.Op == "is" {
		return operand{t: tBool, eval: func(in *Instance) value { return ofBool(matches(tested.eval(in))) }}.derivedFrom(tested)
	}
	if !t.holdsNull() {
		panic(syntax.Invalid(x.Span(), "as needs a type that can be null, and %s cannot", t.name))
	}
	return operand{t: t, eval: func(in *Instance) value {
		if v := tested.eval(in); matches(v) {
			return v
		}
		return value{}
	}}.derivedFrom(tested)
}

// commonType returns the type of one operand that all the others convert to.
func (c *compiler) commonType(operands []operand, at diag.Span) *typ {
	// The types alone usually decide.
	var best *typ
	for _, o := range operands {
		if best == nil || convertible(operand{t: best}, o.t) {
			best = o.t
		}
	}
	if best == nil {
		panic(syntax.Invalid(at, "an empty array needs a type"))
	}
	// A null needs a nullable, and a constant may fit a type that its own does not convert to, as 0 fits a uint.
	for _, o := range operands {
		if o.t == tNull {
			best = c.types.nullableOf(best)
		} else if !convertible(o, best) && convertible(operands[0], o.t) {
			best = o.t
		}
	}
	return best
}

func (c *compiler) conditional(x *syntax.CondExpr) operand {
	operands := c.expressions(x.Cond, x.True, x.False)
	t := c.commonType(slices.DeleteFunc(slices.Clone(operands[1:]), func(o operand) bool { return o.t == tThrown }), x.Span())
	test := c.countedCondition(x.Cond, c.convert(operands[0], tBool)).eval
	ifTrue := c.convert(operands[1], t).eval
	ifFalse := c.convert(operands[2], t).eval
	return c.fold(operand{t: t, eval: func(in *Instance) value {
		if test(in).bool() {
			return ifTrue(in)
		}
		return ifFalse(in)
	}}, areConstant(operands))
}

func areConstant(operands []operand) bool {
	return !slices.ContainsFunc(operands, func(o operand) bool { return !o.constant })
}
