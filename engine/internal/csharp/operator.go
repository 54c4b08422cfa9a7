package csharp

import (
	"math"
	"slices"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// operation is a binary operator on values of types that are known.
type operation func(in *Instance, a, b value) value

// unary compiles most operators as binary ones, which know how to promote, lift and check: -x is x * -1.
func (c *compiler) unary(x *syntax.UnaryExpr) operand {
	o, at := c.expression(x.X), x.Span()
	if result, ok := c.ownOperator(x.Op, at, o); ok {
		return result
	}
	_, isLiteral := x.X.(*syntax.Literal)
	switch t := o.t.underlying(); {
	case x.Op == "!" && o.t != tBool:
		return c.binary("^", c.convert(o, c.boolFor(o)), known(tBool, ofBool(true)), at)
	case x.Op == "!":
		eval := o.eval
		return c.fold(operand{t: tBool, eval: func(in *Instance) value { return value{n: eval(in).n ^ 1} }}, o.constant)
	case x.Op == "~" && t.isIntegral():
		if t.bits < 32 {
			t = tInt
		}
		return c.binary("^", o, known(t, value{n: t.wrap(-1)}), at)
	// The digits of the least int and the least long are too large for those types without their sign.
	case x.Op == "-" && isLiteral && t == tUInt && o.value.n == 1<<31:
		return known(tInt, ofInt(math.MinInt32))
	case x.Op == "-" && isLiteral && t == tULong && o.value.n == math.MinInt64:
		return known(tLong, o.value)
	case x.Op == "-" && t == tTimeSpan:
		return c.binary("-", known(t, value{}), o, at)
	case x.Op == "-" && t.isNumeric():
		return c.binary("*", o, known(tInt, ofInt(-1)), at)
	case x.Op == "+" && t.isNumeric():
		return c.binary("*", o, known(tInt, ofInt(1)), at)
	}
	panic(syntax.Invalid(at, "%s does not apply to %s", x.Op, o.t.name))
}

func (c *compiler) boolFor(o operand) *typ {
	if o.t.kind == nullableKind {
		return c.types.nullableOf(tBool)
	}
	return tBool
}

func isComparison(op string) bool { return hasWord(" == != < > <= >= ", op) }

func (c *compiler) binary(op string, left, right operand, at diag.Span) operand {
	left, right = c.matched(op, left, right), c.matched(op, right, left)
	if o, ok := c.ownOperator(op, at, left, right); ok {
		return o
	}
	constant := left.constant && right.constant
	switch {
	case op == "&&" || op == "||":
		first := c.convert(left, tBool).eval
		second := c.convert(right, tBool).eval
		decisive := op == "||"
		return c.fold(operand{t: tBool, eval: func(in *Instance) value {
			if v := first(in); v.bool() == decisive {
				return v
			}
			return second(in)
		}}, constant)
	case op == "??":
		return c.coalesce(left, right)
	case op == "|" && left.t == tString && right.t == tString && constant && c.isLenient:
		return known(tString, c.intern(left.value.string()+", "+right.value.string()))
	case op == "+" && (left.outside != nil && right.t.isNumeric() || right.outside != nil && left.t.isNumeric()):
		return c.sumOrConcatenation(left, right, at)
	case op == "+" && (left.t == tString || right.t == tString) && left.t != tXNamespace:
		return c.fold(c.concatenation(left, right, at), constant && left.t == right.t)
	case (op == "==" || op == "!=") && right.t == tNull && left.t.holdsNull():
		eval, wanted := left.eval, op == "=="
		return operand{t: tBool, eval: func(in *Instance) value { return ofBool(eval(in).null() == wanted) }}
	case (op == "==" || op == "!=") && (left.t.isOutside || right.t.isOutside):
		both := []operand{c.cast(left, tObject), c.cast(right, tObject)}
		return operand{t: tBool, eval: c.withArguments(both, at, func(in *Instance, a []value) value { return ofBool(in.equal(a[0], a[1]) == (op == "==")) })}
	case left.standIn && right.t.isValue():
		left = c.convert(left, right.t)
	}
	return c.typedBinary(op, left, right, at)
}

// matched gives a flexible operand the type of the other one.
func (c *compiler) matched(op string, o, other operand) operand {
	if o.t == tThrown || op == "??" {
		return o
	}
	isTyped := other.t.isValue() || other.t == tString && o.t == tObject || other.t.isOutside
	isEnumCompared := (op == "==" || op == "!=") && other.outside != nil && !other.outside.isStaticName
	if op == "|" && other.t == tString || isEnumCompared { // an outside enum
		return c.outsideArgument(o)
	}
	if isTyped && o.flexesTo(other.t) && (op != "+" || o.t != tString) {
		return o.flexible.as(other.t)
	}
	return o
}

// typedBinary compiles an operator that the types of its operands choose. If either may be null, it is chosen
// for the types inside and then lifted, in C#'s word, to take nulls.
func (c *compiler) typedBinary(op string, left, right operand, at diag.Span) operand {
	isLifted := left.t.kind == nullableKind || right.t.kind == nullableKind ||
		left.t == tNull && right.t.isValue() || right.t == tNull && left.t.isValue()
	a, b := left, right
	if isLifted {
		a.t = liftedType(left.t, right.t)
		b.t = liftedType(right.t, left.t)
	}
	run, first, second, result := c.operation(op, a, b)
	if run == nil {
		panic(syntax.Invalid(at, "%s does not apply to %s and %s", op, left.t.name, right.t.name))
	}
	if isLifted {
		first = c.types.nullableOf(first)
		second = c.types.nullableOf(second)
		run = lift(op, run, result)
		if !isComparison(op) {
			result = c.types.nullableOf(result)
		}
	}
	c.size += first.underlying().cost
	eval := applying(run, c.cast(left, first), c.cast(right, second), c.site(at))
	return c.fold(operand{t: result, span: at, eval: eval}, left.constant && right.constant && first.kind != structKind && !isLifted)
}

// applying returns the closure for an operator. Those for i < 10 and x + 1 save the calls that fetch their operands.
func applying(run operation, left, right operand, here int) evaluator {
	x := left.eval
	y := right.eval
	constant := right.value
	switch {
	case right.constant && left.local != nil:
		slot := left.local.slot
		return func(in *Instance) value {
			in.site = here
			return run(in, in.stack[in.base+slot], constant)
		}
	case right.constant:
		return func(in *Instance) value {
			a := x(in)
			in.site = here
			return run(in, a, constant)
		}
	}
	return func(in *Instance) value {
		a, b := x(in), y(in)
		in.site = here
		return run(in, a, b)
	}
}

func liftedType(t, other *typ) *typ {
	if t == tNull {
		return other.underlying()
	}
	return t.underlying()
}

// lift extends an operator to nullable operands.
func lift(op string, run operation, result *typ) operation {
	comparison := isComparison(op)
	return func(in *Instance, a, b value) value {
		switch {
		case !a.null() && !b.null():
			return run(in, a, b).boxed(result)
		case comparison:
			return ofBool(op == "==" && a.null() == b.null() || op == "!=" && a.null() != b.null())
		// One side can decide alone: null | true is true, and null & false is false.
		case result == tBool && op != "^" && a.null() != b.null() && (a.n+b.n == 1) == (op == "|"):
			return ofBool(op == "|").boxed(tBool)
		}
		return value{}
	}
}

// operation chooses an operator, the types that its operands convert to, and its result.
func (c *compiler) operation(op string, a, b operand) (run operation, first, second, result *typ) {
	bitwise := op == "&" || op == "|" || op == "^"
	var t *typ
	switch {
	case op == "<<" || op == ">>":
		t = promoted(a, a)
		if t != nil && t.kind == integerKind && convertible(b, tInt) {
			return integerOperation(op, t, false), t, tInt, t
		}
		return nil, nil, nil, nil
	case a.t.isOwnStruct() || b.t.isOwnStruct() || a.t == tLambda || b.t == tLambda:
		return nil, nil, nil, nil
	case a.t.isNumeric() && b.t.isNumeric():
		t = promoted(a, b)
	case a.t.kind == enumKind && (op == "+" || op == "-") && a.t == b.t:
		t = tInt
	case a.t.kind == enumKind && (op == "+" || op == "-") && convertible(b, tInt):
		t = a.t
	case a.t == tXNamespace && op == "+":
	case convertible(b, a.t):
		t = a.t
	case convertible(a, b.t):
		t = b.t
	}
	switch {
	case t != nil && isComparison(op):
		return comparison(op, t), t, t, tBool
	case t == tBool && bitwise:
		return integerOperation(op, tInt, false), t, t, t
	case t != nil && t.isIntegral():
		return integerOperation(op, t, c.checked), t, t, t
	case t != nil && t.isNumeric() && !bitwise:
		return realOperation(op, t), t, t, t
	}
	// What is left are the operators that the library declares, such as DateTime + TimeSpan.
	if found, ok := choose(c.types.lookup(a.t, op), plainArguments(a, b)); ok {
		f := found.callee
		return func(in *Instance, a, b value) value {
			in.push(a.boxed(f.params[0].t))
			in.push(b.boxed(f.params[1].t))
			in.top -= 2
			return f.run(in, in.stack[in.top:in.top+2])
		}, f.params[0].t, f.params[1].t, f.result
	}
	return nil, nil, nil, nil
}

// promoted returns the type in which C# does arithmetic on two numbers, or nil if there is none.
func promoted(a, b operand) *typ {
	for _, t := range [...]*typ{tInt, tUInt, tLong, tULong, tFloat, tDouble, tDecimal} {
		if convertible(a, t) && convertible(b, t) {
			return t
		}
	}
	return nil
}

func (c *compiler) coalesce(left, right operand) operand {
	if !left.t.holdsNull() {
		panic(syntax.Invalid(left.span, "?? needs a value that can be null, and %s cannot", left.t.name))
	}
	t := right.t
	if convertible(right, left.t.underlying()) {
		t = left.t.underlying()
	} else if convertible(right, left.t) {
		t = left.t
	}
	first := c.convert(left, c.types.nullableOf(t)).eval
	second := c.convert(right, t).eval
	return operand{t: t, eval: func(in *Instance) value {
		if v := first(in); !v.null() {
			return v
		}
		return second(in)
	}}
}

// asText compiles an operand's ToString, which for null is empty.
func (c *compiler) asText(o operand) evaluator {
	if o.t == tString {
		return o.eval
	}
	boxed := c.convert(o, tObject).eval
	c.size += 2*callCost + o.t.cost
	return func(in *Instance) value { return ofString(in.toString(boxed(in))) }
}

func (c *compiler) concatenation(left, right operand, at diag.Span) operand {
	terms := slices.Clip(left.terms)
	if terms == nil {
		terms = []evaluator{c.asText(left)}
	}
	terms = append(terms, c.asText(right))
	here := c.site(at)
	c.size += callCost / 2
	return operand{t: tString, terms: terms, eval: func(in *Instance) value {
		base := in.top
		for _, term := range terms {
			in.push(term(in))
		}
		in.site = here
		joined := in.concatenate(in.stack[base:in.top])
		in.top = base
		return joined
	}}
}
