package csharp

import (
	"bytes"
	"cmp"
	"math"
	"math/big"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

func (in *Instance) divideByZero() *object {
	return in.exception("DivideByZeroException", "Attempted to divide by zero.")
}

// integerOperation computes in 64 bits, and then cuts the result to the width of its type.
func integerOperation(op string, t *typ, checked bool) operation {
	if checked && (op == "+" || op == "-" || op == "*") {
		return checkedOperation(op, t)
	}
	mask := int64(t.bits - 1)
	switch op {
	case "+":
		return func(_ *Instance, a, b value) value { return value{n: t.wrap(a.n + b.n)} }
	case "-":
		return func(_ *Instance, a, b value) value { return value{n: t.wrap(a.n - b.n)} }
	case "*":
		return func(_ *Instance, a, b value) value { return value{n: t.wrap(a.n * b.n)} }
	case "&":
		return func(_ *Instance, a, b value) value { return value{n: a.n & b.n} }
	case "|":
		return func(_ *Instance, a, b value) value { return value{n: a.n | b.n} }
	case "^":
		return func(_ *Instance, a, b value) value { return value{n: a.n ^ b.n} }
	case "<<":
		return func(_ *Instance, a, b value) value { return value{n: t.wrap(a.n << (b.n & mask))} }
	case ">>":
		if t.signed {
			return func(_ *Instance, a, b value) value { return value{n: a.n >> (b.n & mask)} }
		}
		return func(_ *Instance, a, b value) value { return value{n: int64(uint64(a.n) >> (b.n & mask))} }
	}
	remainder := op == "%"
	return func(in *Instance, a, b value) value {
		var quotient int64
		switch {
		case b.n == 0:
			panic(in.divideByZero())
		case !t.signed:
			quotient = int64(uint64(a.n) / uint64(b.n))
		case b.n == -1 && a.n == -1<<mask:
			panic(in.overflow())
		default:
			quotient = a.n / b.n
		}
		if remainder {
			return value{n: a.n - quotient*b.n}
		}
		return value{n: quotient}
	}
}

// checkedOperation computes both with and without wrapping, and throws if the two differ.
func checkedOperation(op string, t *typ) operation {
	exact := (*big.Int).Mul
	wrapped := integerOperation(op, t, false)
	switch op {
	case "+":
		exact = (*big.Int).Add
	case "-":
		exact = (*big.Int).Sub
	}
	widen := func(v value) *big.Int {
		if t.signed {
			return big.NewInt(v.n)
		}
		return new(big.Int).SetUint64(uint64(v.n))
	}
	return func(in *Instance, a, b value) value {
		result := wrapped(in, a, b)
		in.spend(2 * callCost)
		if exact(new(big.Int), widen(a), widen(b)).Cmp(widen(result)) != 0 {
			panic(in.overflow())
		}
		return result
	}
}

// realOperation is arithmetic on floats, doubles or decimals.
func realOperation(op string, t *typ) operation {
	if t == tDecimal {
		return func(in *Instance, a, b value) value { return in.decimalOperation(op, a, b) }
	}
	switch op {
	case "+":
		return func(_ *Instance, a, b value) value { return t.rounded(a.float() + b.float()) }
	case "-":
		return func(_ *Instance, a, b value) value { return t.rounded(a.float() - b.float()) }
	case "*":
		return func(_ *Instance, a, b value) value { return t.rounded(a.float() * b.float()) }
	case "/":
		return func(_ *Instance, a, b value) value { return t.rounded(a.float() / b.float()) }
	}
	return func(_ *Instance, a, b value) value { return t.rounded(math.Mod(a.float(), b.float())) }
}

func (in *Instance) decimalOperation(op string, a, b value) value {
	x, y := a.decimal(), b.decimal()
	in.allocate(objectSize)
	switch {
	case op == "+":
		x = x.Add(y)
	case op == "-":
		x = x.Sub(y)
	case op == "*":
		x = x.Mul(y)
	case y.IsZero():
		panic(in.divideByZero())
	case op == "/":
		in.spend(2 * heavyCost)
		return in.ofFittedDecimal(dotnet.DivideDecimal(x, y))
	default:
		_, x = x.QuoRem(y, 0)
	}
	return in.ofFittedDecimal(dotnet.FitDecimal(x))
}

// comparison returns nil if the type has no such operator.
func comparison(op string, t *typ) operation {
	equality, wantEqual := op == "==" || op == "!=", op == "=="
	// outcomes is the operator's result when the left side is less, equal and greater.
	outcomes := [3]value{ofBool(hasWord(" < <= != ", op)), ofBool(hasWord(" == <= >= ", op)), ofBool(hasWord(" > >= != ", op))}
	switch {
	case t == tString && equality:
		return func(in *Instance, a, b value) value { return ofBool(in.sameText(a, b) == wantEqual) }
	case (t == tType || t == tXName || t == tXNamespace || t.full == "System.Uri") && equality:
		return func(in *Instance, a, b value) value { return ofBool(in.equal(a, b) == wantEqual) }
	case t.holdsNull() && equality:
		return func(_ *Instance, a, b value) value { return ofBool(sameReference(a, b) == wantEqual) }
	case !t.isValue() || t.args != nil || !equality && (t == tBool || t == tGUID):
		return nil
	case t.kind == floatKind:
		return func(_ *Instance, a, b value) value {
			if math.IsNaN(a.float()) || math.IsNaN(b.float()) {
				return ofBool(op == "!=")
			}
			return outcomes[cmp.Compare(a.float(), b.float())+1]
		}
	case t.isIntegral() && t != tULong || t == tBool:
		return func(_ *Instance, a, b value) value { return outcomes[cmp.Compare(a.n, b.n)+1] }
	}
	return func(in *Instance, a, b value) value { return outcomes[in.compare(a.boxed(t), b.boxed(t))+1] }
}

func (in *Instance) sameText(a, b value) bool {
	if a.n != b.n || a.null() != b.null() {
		return false
	}
	in.spend(a.int() / (8 * bytesPerStep))
	return a.string() == b.string()
}

// sameReference is == on objects: two boxes are never the same, and the empty string is one object.
func sameReference(a, b value) bool {
	if a.isString() && b.isString() && a.n == 0 {
		return b.n == 0
	}
	return !a.typ().isValue() && a == b
}

// equal is Object.Equals on boxed values.
func (in *Instance) equal(a, b value) bool {
	switch t := a.typ(); {
	case t == tString:
		return b.isString() && in.sameText(a, b)
	case t != b.typ():
		return false
	case t.declared != nil && t.kind != enumKind:
		return in.equalObjects(a, b)
	case t == tType || t == tXName || t == tXNamespace:
		return a.object().data == b.object().data
	case t.properties != nil || t.full == "System.Uri":
		return keyOf(a, false) == keyOf(b, false)
	case t.isValue() && a.object() == nil && b.object() == nil:
		return in.compare(a, b) == 0
	}
	return a == b
}

// compare is CompareTo on boxed values, with -1, 0 or 1 for its result.
func (in *Instance) compare(a, b value) int {
	switch t := a.typ(); {
	case a.null() || b.null():
		return ofBool(b.null()).int() - ofBool(a.null()).int() // null comes first
	case t.declared != nil && comparerOf(a) != nil && b.typ().isA(comparerOf(a).params[0].t):
		return cmp.Compare(in.callMethod(comparerOf(a), a, b).n, 0)
	case t != b.typ():
		panic(in.exception("ArgumentException", "Object must be of type %s.", t.shortName()))
	case t == tString:
		return in.compareText(a.string(), b.string(), currentCulture)
	case t.kind == floatKind:
		return cmp.Compare(a.float(), b.float())
	case t == tDecimal:
		return a.decimal().Cmp(b.decimal())
	case t == tULong:
		return cmp.Compare(uint64(a.n), uint64(b.n))
	case t == tDateTime || t == tDateTimeOffset:
		return cmp.Compare(a.date().Universal().Ticks, b.date().Universal().Ticks)
	case t == tGUID:
		x, y := guidOf(a), guidOf(b)
		return bytes.Compare(x[:], y[:])

	case a.object() != nil:
		panic(in.exception("ArgumentException", "At least one object must implement IComparable."))
	}
	return cmp.Compare(a.n, b.n)
}

// hashKey is equal for boxed values that are equal.
type hashKey struct {
	text string
	n    int64
	ref  any
}

func keyOf(v value, ignoreCase bool) hashKey {
	switch t := v.typ(); {
	case t == tString && ignoreCase:
		return hashKey{text: mapCase(v.string(), true)}
	case t == tString:
		return hashKey{text: v.string()}
	case t == tDecimal:
		return hashKey{text: v.decimal().String(), ref: t}
	case t == tDateTime || t == tDateTimeOffset:
		return hashKey{n: v.date().Universal().Ticks, ref: t}
	case t == tGUID:
		return hashKey{ref: guidOf(v)}
	case t.kind == floatKind && v.float() == 0:
		return hashKey{ref: t}
	case t == tNull:
		return hashKey{ref: t}
	case t == tType || t == tXName || t == tXNamespace:
		return hashKey{ref: v.Data()}
	case t.full == "System.Uri":
		return hashKey{text: v.Data().(address).text(), ref: t}
	case t.properties != nil:
		return anonymous{}.key(v.object())
	}
	return hashKey{n: v.n, ref: v.ref}
}
