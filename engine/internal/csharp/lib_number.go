package csharp

import (
	"math"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

func integerMembers(t *typ) func() []member {
	return func() []member {
		least := int64(0)
		if t.signed {
			least = -1 << (t.bits - 1)
		}
		return append(scalarMembers(t)(), constant("Self MinValue", value{n: least}), constant("Self MaxValue", value{n: t.wrap(^least)}))
	}
}

func floatMembers(t *typ) func() []member {
	infinite := func(sign int) native {
		return func(_ *Instance, a []value) value { return ofBool(math.IsInf(a[0].float(), sign)) }
	}
	return func() []member {
		largest := math.MaxFloat64
		smallest := math.SmallestNonzeroFloat64
		if t == tFloat {
			largest = math.MaxFloat32
			smallest = math.SmallestNonzeroFloat32
		}
		return append(scalarMembers(t)(), []member{
			constant("Self MinValue", ofFloat(-largest)), constant("Self MaxValue", ofFloat(largest)),
			constant("Self Epsilon", ofFloat(smallest)), constant("Self NaN", ofFloat(math.NaN())),
			constant("Self PositiveInfinity", ofFloat(math.Inf(1))), constant("Self NegativeInfinity", ofFloat(math.Inf(-1))),
			{"static bool IsNaN(Self)", func(_ *Instance, a []value) value { return ofBool(math.IsNaN(a[0].float())) }},
			{"static bool IsInfinity(Self)", infinite(0)},
			{"static bool IsPositiveInfinity(Self)", infinite(1)},
			{"static bool IsNegativeInfinity(Self)", infinite(-1)},
		}...)
	}
}

func decimalFunction(name string, f func(decimal.Decimal) decimal.Decimal) member {
	return member{"static decimal " + name + "(decimal)", func(in *Instance, a []value) value {
		in.spend(heavyCost)
		return in.ofFittedDecimal(dotnet.FitDecimal(f(a[0].decimal())))
	}}
}

// decimalRounding is what Decimal and Math share.
func decimalRounding() []member {
	return []member{
		decimalFunction("Floor", decimal.Decimal.Floor),
		decimalFunction("Ceiling", decimal.Decimal.Ceil),
		decimalFunction("Truncate", func(d decimal.Decimal) decimal.Decimal { return d.Truncate(0) }),
		{"static decimal Round(decimal, [int], [MidpointRounding])", func(in *Instance, a []value) value {
			switch d, places := a[0].decimal(), int32(a[1].n); {
			case places < 0 || places > 28:
				panic(in.outOfRange("decimals", "Decimal can only round to between 0 and 28 digits of precision."))
			case places >= -d.Exponent():
				return a[0]
			case a[2].bool():
				return ofDecimal(d.Round(places))
			default:
				return ofDecimal(d.RoundBank(places))
			}
		}},
	}
}

func decimalMembers() []member {
	largest := decimal.RequireFromString("79228162514264337593543950335")
	members := append(append(scalarMembers(tDecimal)(), decimalRounding()...),
		constant("Self Zero", value{}), constant("Self One", ofDecimal(decimal.New(1, 0))), constant("Self MinusOne", ofDecimal(decimal.New(-1, 0))),
		constant("Self MaxValue", ofDecimal(largest)), constant("Self MinValue", ofDecimal(largest.Neg())),
		decimalFunction("Negate", decimal.Decimal.Neg),
		member{"static int Compare(Self, Self)", compareValues},
	)
	for i, name := range [...]string{"Add", "Subtract", "Multiply", "Divide", "Remainder"} {
		members = append(members, member{"static Self " + name + "(Self, Self)", func(in *Instance, a []value) value {
			return in.decimalOperation("+-*/%"[i:i+1], a[0], a[1])
		}})
	}
	for _, t := range [...]*typ{tByte, tShort, tInt, tLong, tFloat, tDouble} {
		members = append(members,
			member{"static " + t.name + " To" + t.shortName() + "(Self)", func(in *Instance, a []value) value { return numericConversion(tDecimal, t, true)(in, a[0]) }},
			member{"new(" + t.name + ")", func(in *Instance, a []value) value { return in.decimalOf(a[0], t) }})
	}
	return members
}

func mathMembers() []member {
	of := func(name string, f func(float64) float64) member {
		return member{"static double " + name + "(double)", func(_ *Instance, a []value) value { return ofFloat(f(a[0].float())) }}
	}
	ofTwo := func(name string, f func(x, y float64) float64) member {
		return member{"static double " + name + "(double, double)", func(_ *Instance, a []value) value { return ofFloat(f(a[0].float(), a[1].float())) }}
	}
	members := []member{
		constant("double PI", ofFloat(math.Pi)), constant("double E", ofFloat(math.E)),
		of("Floor", math.Floor), of("Ceiling", math.Ceil), of("Truncate", math.Trunc), of("Sqrt", math.Sqrt),
		of("Exp", math.Exp), of("Log", math.Log), of("Log10", dotnet.Log10), of("Sin", math.Sin), of("Cos", math.Cos), of("Tan", math.Tan),
		of("Asin", math.Asin), of("Acos", math.Acos), of("Atan", math.Atan), of("Sinh", math.Sinh), of("Cosh", math.Cosh), of("Tanh", math.Tanh),
		ofTwo("Pow", dotnet.Pow), ofTwo("Atan2", math.Atan2), ofTwo("IEEERemainder", math.Remainder),
		ofTwo("Log", func(x, base float64) float64 { return math.Log(x) / math.Log(base) }),
		{"static double Round(double, [int], [MidpointRounding])", roundDouble},
		{"static int DivRem(int, int, out int)", func(in *Instance, a []value) value {
			a[2] = integerOperation("%", tInt, false)(in, a[0], a[1])
			return value{n: a[0].n / a[1].n}
		}},
	}
	for _, t := range [...]*typ{tInt, tLong, tFloat, tDouble, tDecimal} {
		less, negate := comparison("<", t), realOperation("-", t)
		if t.kind == integerKind {
			negate = checkedOperation("-", t)
		}
		// Of two that are equal, Min gives the second and Max the first, which shows in the zeros of a decimal.
		pick := func(name string, wantsLess bool) member {
			return member{"static " + t.name + " " + name + "(" + t.name + ", " + t.name + ")", func(in *Instance, a []value) value {
				if t.kind == floatKind && (math.IsNaN(a[0].float()) || math.IsNaN(a[1].float())) {
					return ofFloat(math.NaN())
				}
				if less(in, a[0], a[1]).bool() == wantsLess {
					return a[0]
				}
				return a[1]
			}}
		}
		members = append(members, pick("Min", true), pick("Max", false),
			member{"static int Sign(" + t.name + ")", func(in *Instance, a []value) value {
				if t.kind == floatKind && math.IsNaN(a[0].float()) {
					panic(in.exception("ArithmeticException", "Function does not accept floating point Not-a-Number values."))
				}
				return ofInt(in.compare(a[0].boxed(t), value{ref: t}))
			}},
			member{"static " + t.name + " Abs(" + t.name + ")", func(in *Instance, a []value) value {
				if less(in, a[0], value{}).bool() {
					return negate(in, value{}, a[0])
				}
				return a[0]
			}})
	}
	return append(members, decimalRounding()...)
}

func roundDouble(in *Instance, a []value) value {
	x, places := a[0].float(), a[1].int()
	switch {
	case places < 0 || places > 15:
		panic(in.outOfRange("digits", "Rounding digits must be between 0 and 15, inclusive."))
	case math.Abs(x) >= 1e16:
		return a[0]
	case a[2].bool():
		return ofFloat(math.Round(x*math.Pow10(places)) / math.Pow10(places))
	}
	return ofFloat(math.RoundToEven(x*math.Pow10(places)) / math.Pow10(places))
}

func (in *Instance) radix(v value) int {
	if v.n != 2 && v.n != 8 && v.n != 10 && v.n != 16 {
		panic(in.exception("ArgumentException", "Invalid Base."))
	}
	return v.int()
}

func convertMembers() []member {
	members := []member{
		{"static string ToBase64String(byte[], [int], [int], [Base64FormattingOptions])", toBase64},
		{"static byte[] FromBase64String(string)", fromBase64},
		{"static object ChangeType(object, Type, [IFormatProvider])", func(in *Instance, a []value) value {
			t := in.typeArgument(a[1])
			return in.changeType(a[0], t, in.cultureOf(a[2])).boxed(t)
		}},
		{"static string ToString(string)", func(_ *Instance, a []value) value { return a[0] }},
	}
	for _, t := range [...]*typ{tString, tBool, tChar, tDateTime, tFloat, tDouble, tDecimal, tSByte, tByte, tShort, tUShort, tInt, tUInt, tLong, tULong} {
		head := "static " + t.name + " To" + t.shortName()
		members = append(members, member{head + "(object, [IFormatProvider])", func(in *Instance, a []value) value { return in.changeType(a[0], t, in.cultureOf(a[1])) }})
		if t.kind != integerKind {
			continue
		}
		members = append(members, member{head + "(string, int)", func(in *Instance, a []value) value {
			text := strings.ToLower(a[0].string())
			radix := in.radix(a[1])
			if radix == 10 || a[0].null() {
				return in.changeType(a[0], t, dotnet.Invariant)
			} else if radix == 16 {
				text = strings.TrimPrefix(text, "0x")
			}
			v, result := parseRadix(t, text, radix)
			return in.orThrow(t, v, result)
		}}, member{"static string ToString(" + t.name + ", int)", func(in *Instance, a []value) value {
			if in.radix(a[1]) == 10 {
				return ofString(in.toString(a[0].boxed(t)))
			}
			return ofString(strconv.FormatUint(uint64(a[0].n)<<(64-t.bits)>>(64-t.bits), a[1].int()))
		}})
	}
	return members
}
