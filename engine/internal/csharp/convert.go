package csharp

import (
	"cmp"
	"math"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/dotnet"
)

// widens reports whether C# converts one numeric type to another without a cast.
func widens(from, to *typ) bool {
	switch {
	case !from.isNumeric() || to.kind <= charKind || from.kind == decimalKind:
		return false
	case from.kind == floatKind:
		return to == tDouble
	case to.kind != integerKind:
		return true
	}
	return to.bits > from.bits && (to.signed || !from.signed) || from == tChar && to == tUShort
}

// convertible reports whether an operand converts to a type without a cast.
func convertible(o operand, to *typ) bool {
	switch from := o.t; {
	case from == to || o.flexesTo(to):
		return true
	case from == tLambda:
		return false
	case to == tText:
		return from == tString || from == tChar || from == tNull
	case from == tNull:
		return to.holdsNull()
	case to.kind == nullableKind:
		o.t = from.underlying()
		return convertible(o, to.element)
	case o.constant && (from == tInt && to.kind == integerKind || from == tLong && to == tULong):
		return to.holds(o.value.n, from)
	case o.constant && from == tInt && to.kind == enumKind:
		return o.value.n == 0
	case o.standIn && (to.isNumeric() || to == tBool || to == tDateTime):
		return true
	default:
		// What an outside type derives from is not known.
		isUnknown := from.outsideBase() != nil && !from.isA(tException) && (to.isOutside || to.name == "Stream" && from.isOutside)
		isUnknown = isUnknown || from.isOutside && strings.HasSuffix(from.full, itemSuffix)
		return isUnknown || from == tString && linqConversion(from, to) != nil || ownConversion("implicit", from, to) != nil || widens(from, to) || from.isA(to) || from == tDateTime && to == tDateTimeOffset
	}
}

func (c *compiler) convert(o operand, to *typ) operand {
	if to == tFaulty {
		panic(errReported)
	}
	if !convertible(o, to) {
		d := syntax.Invalid(o.span, "%s does not convert to %s", o.t.name, to.name)
		if _, ok := conversion(o.t, to, false); ok {
			d.Hintf("write the cast (%s)", to.name)
		}
		panic(d)
	}
	return c.cast(o, to)
}

func (c *compiler) cast(o operand, to *typ) operand {
	if o.t == to {
		return o
	}
	if o.flexesTo(to) {
		return o.flexible.as(to)
	}
	if o.t == tLambda {
		panic(syntax.Invalid(o.span, "%s does not convert to %s", o.t.name, to.name))
	}
	if f := cmp.Or(ownConversion("implicit", o.t, to), ownConversion("explicit", o.t, to)); f != nil {
		return c.call([]*callable{f}, nil, plainArguments(o), o.span)
	}
	change, ok := conversion(o.t, to, c.checked)
	if o.standIn && to.underlying().isValue() {
		change = func(in *Instance, v value) value {
			return in.changeType(v, to.underlying(), dotnet.Invariant).boxed(to.underlying())
		}
		ok = true
	}
	if !ok {
		panic(syntax.Invalid(o.span, "%s cannot be cast to %s", o.t.name, to.name))
	}
	if change == nil {
		o.t = to
		o.terms = nil
		o.standIn = false
		o.flexible = nil
		o.outside = nil
		return o
	}
	if to == tDecimal || o.t == tDecimal {
		c.size += heavyCost
	}
	eval, here := o.eval, c.site(o.span)
	return c.fold(operand{t: to, span: o.span, eval: func(in *Instance) value {
		v := eval(in)
		in.site = here
		return change(in, v)
	}}, o.constant && to.underlying() != tDateTimeOffset)
}

// converter changes a value's type. Nil leaves the value as it is.
type converter func(in *Instance, v value) value

func (f converter) apply(in *Instance, v value) value {
	if f == nil {
		return v
	}
	return f(in, v)
}

// conversion returns what a cast does, and whether C# allows it.
func conversion(from, to *typ, checked bool) (converter, bool) {
	switch {
	case from == to || from == tNull && to.holdsNull() || to == tText && from == tString:
		return nil, true
	case to == tText:
		return func(_ *Instance, v value) value { return charString(v) }, from == tChar
	case linqConversion(from, to) != nil:
		return linqConversion(from, to), true
	case from.isA(to) && from.isValue():
		return func(_ *Instance, v value) value { return v.boxed(from) }, true
	case from.isA(to):
		return nil, true
	case to.isOutside && !to.isA(tException):
		return func(_ *Instance, v value) value { return v.boxed(from) }, true
	case from.isOutside && !from.isA(tException):
		return func(in *Instance, v value) value { return in.fromStandIn(v, to) }, true
	case from.kind >= enumKind && to.kind >= enumKind:
		return numericConversion(from, to, checked), true
	case from == tDateTime && to == tDateTimeOffset:
		return func(in *Instance, v value) value { return ofZoned(in.withOffset(v)) }, true
	case from.kind == classKind && (to.isA(from) || to.abstract || from.abstract || to.isInterface() || from.isInterface()):
		return func(in *Instance, v value) value { return in.downcast(v, to) }, true
	case from.kind != nullableKind && to.kind != nullableKind:
		return nil, false
	}
	// To or from a nullable, the value inside is converted.
	inner, ok := conversion(from.underlying(), to.underlying(), checked)
	return func(in *Instance, v value) value {
		if from.kind == nullableKind && v.null() {
			if to.kind != nullableKind {
				panic(in.noValue())
			}
			return v
		}
		return inner.apply(in, v).boxed(to.underlying())
	}, ok && from != tNull
}

func (in *Instance) noValue() *object {
	return in.exception("InvalidOperationException", "Nullable object must have a value.")
}

// downcast checks a cast that only the value can justify, such as unboxing.
func (in *Instance) downcast(v value, to *typ) value {
	switch t := v.typ(); {
	case v.null() && to.isValue():
		panic(in.nullReference())
	case v.null() || t.isA(to.underlying()) || to.isOutside || t.kind == enumKind && to == tInt || t == tInt && to.kind == enumKind:
		return v
	case to.underlying().isValue():
		panic(in.exception("InvalidCastException", "Specified cast is not valid."))
	default:
		panic(in.exception("InvalidCastException", "Unable to cast object of type '%s' to type '%s'.", t.full, to.full))
	}
}

func (in *Instance) overflow() *object {
	return in.exception("OverflowException", "Arithmetic operation resulted in an overflow.")
}

func (in *Instance) tooLargeFor(t *typ) *object {
	name := "a " + t.shortName()
	switch t {
	case tByte:
		name = "an unsigned byte"
	case tSByte:
		name = "a signed byte"
	case tChar:
		name = "a character"
	}
	return in.exception("OverflowException", "Value was either too large or too small for %s.", strings.Replace(name, "a I", "an I", 1))
}

// ofFittedDecimal returns the result of decimal arithmetic, if it is in range.
func (in *Instance) ofFittedDecimal(d decimal.Decimal, ok bool) value {
	if !ok {
		panic(in.tooLargeFor(tDecimal))
	}
	return ofDecimal(d)
}

// rounded gives a floating-point result the precision of its type.
func (t *typ) rounded(f float64) value {
	if t.bits == 32 {
		return ofFloat(float64(float32(f)))
	}
	return ofFloat(f)
}

// truncate converts to an integer type, and reports whether the number is in its range. Out of range,
// the result is that of x64, which BizTalk runs on: the processor converts to an int, or for the wider
// types and uint to a long, and gives the least one if the number does not fit that. The result is then cut to size.
func (t *typ) truncate(f float64) (n int64, ok bool) {
	f = math.Trunc(f)
	switch {
	case f >= -(1<<63) && f < 1<<63:
		n = int64(f)
		ok = t.holds(n, tLong)
	case f >= 1<<63 && f < 1<<64 && t == tULong:
		return int64(uint64(f)), true
	default:
		n = math.MinInt64
	}
	if isByWayOfInt := t.bits <= 32 && t != tUInt; isByWayOfInt && !tInt.holds(n, tLong) {
		n = math.MinInt32
	}
	return t.wrap(n), ok
}

func numericConversion(from, to *typ, checked bool) converter {
	switch {
	case from.isIntegral() && to.isIntegral():
		if widens(from, to) {
			return nil
		}
		return func(in *Instance, v value) value {
			if checked && !to.holds(v.n, from) {
				panic(in.overflow())
			}
			return value{n: to.wrap(v.n)}
		}
	case to.kind == floatKind:
		return func(_ *Instance, v value) value { return to.rounded(floatOf(v, from)) }
	case to == tDecimal:
		return func(in *Instance, v value) value { return in.decimalOf(v, from) }
	case from == tDecimal:
		return func(in *Instance, v value) value { return in.wholeDecimal(v.decimal(), to) }
	}
	return func(in *Instance, v value) value {
		n, ok := to.truncate(v.float())
		if checked && !ok {
			panic(in.overflow())
		}
		return value{n: n}
	}
}

func floatOf(v value, t *typ) float64 {
	switch {
	case t.kind == floatKind:
		return v.float()
	case t == tDecimal:
		return v.decimal().InexactFloat64()
	case t == tULong:
		return float64(uint64(v.n))
	}
	return float64(v.n)
}

func (in *Instance) decimalOf(v value, t *typ) value {
	switch {
	case t.kind == floatKind:
		return in.ofFittedDecimal(dotnet.DecimalFromFloat(v.float(), t.bits))
	case t == tULong:
		return ofDecimal(decimal.NewFromUint64(uint64(v.n)))
	}
	return ofDecimal(decimal.New(v.n, 0))
}

func (in *Instance) wholeDecimal(d decimal.Decimal, to *typ) value {
	switch whole := d.BigInt(); {
	case whole.IsInt64() && to.holds(whole.Int64(), tLong):
		return value{n: whole.Int64()}
	case whole.IsUint64() && to == tULong:
		return value{n: int64(whole.Uint64())}
	}
	panic(in.tooLargeFor(to))
}

// changeType is Convert.ToInt32 and its kin, for a boxed value. Unlike a cast, it parses, rounds and checks.
func (in *Instance) changeType(v value, to *typ, culture *dotnet.Culture) value {
	switch from := v.typ(); {
	case from == to:
		return v
	case to == tString:
		return ofString(in.format(v, "", culture))
	case v.null():
		return value{}
	case from == tString:
		return in.mustParse(to, v, value{ref: omitted{}}, culture)
	case from == tBool && to.kind > charKind:
		return numericConversion(tInt, to, false).apply(in, value{n: v.n})
	case to == tBool && from.kind > charKind:
		return ofBool(floatOf(v, from) != 0)
	// Only numbers convert to each other, and a char only to and from an integer.
	case from.kind < enumKind || to.kind < enumKind || min(from.kind, to.kind) == charKind && max(from.kind, to.kind) > integerKind:
		panic(in.exception("InvalidCastException", "Invalid cast from '%s' to '%s'.", from.shortName(), to.shortName()))
	case !to.isIntegral():
		return numericConversion(from, to, false)(in, v)
	case from == tDecimal:
		return in.wholeDecimal(v.decimal().RoundBank(0), to)
	case from.kind == floatKind:
		if n, ok := to.truncate(math.RoundToEven(v.float())); ok {
			return value{n: n}
		}
	case to.holds(v.n, from):
		return value{n: v.n}
	}
	panic(in.tooLargeFor(to))
}
