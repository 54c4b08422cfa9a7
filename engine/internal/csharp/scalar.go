package csharp

import (
	"errors"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

type parseOutcome uint8

const (
	parsed parseOutcome = iota
	malformed
	tooLarge
)

func outcome(ok bool, otherwise parseOutcome) parseOutcome {
	if ok {
		return parsed
	}
	return otherwise
}

// parse is TryParse for every type that has one. Styles is a NumberStyles or DateTimeStyles, or omitted.
func (in *Instance) parse(t *typ, s string, styles value, c *dotnet.Culture) (value, parseOutcome) {
	in.spend(len(s))
	switch {
	case t.kind == floatKind:
		style := dotnet.NumberStyles(styles.or(int(dotnet.DoubleStyle)))
		if t == tDouble && style == dotnet.DoubleStyle && (c == dotnet.Invariant || c == hostCulture()) {
			if f, ok := dotnet.ParseDouble(s); ok {
				return ofFloat(f), parsed
			}
		}
		if n, ok := dotnet.ParseNumber(s, style, c); ok {
			f, fits := n.Float(t.bits)
			return ofFloat(f), outcome(fits, tooLarge)
		}
		f, ok := dotnet.ParseSpecial(s)
		return ofFloat(f), outcome(ok, malformed)
	case t == tDecimal:
		if n, ok := dotnet.ParseNumber(s, dotnet.NumberStyles(styles.or(int(dotnet.DecimalStyle))), c); ok {
			d, fits := n.Decimal()
			return ofDecimal(d), outcome(fits, tooLarge)
		}
	case t.kind == integerKind:
		return parseInteger(t, s, dotnet.NumberStyles(styles.or(int(dotnet.IntegerStyle))), c)
	case t == tBool:
		s = strings.TrimSpace(s)
		return ofBool(strings.EqualFold(s, "true")), outcome(strings.EqualFold(s, "true") || strings.EqualFold(s, "false"), malformed)
	case t == tChar && dotnet.UnitCount(s) == 1:
		return in.index(s).at(0), parsed
	case t == tDateTime || t == tDateTimeOffset:
		in.spend(8 * len(s))
		style := dotnet.DateStyles(styles.or(0))
		d, ok := dotnet.ParseDateAsWritten(s, c, style, in.env.Now())
		return in.ofParsedDate(t, d, style), outcome(ok, malformed)
	case t == tTimeSpan:
		ticks, err := dotnet.ParseTimeSpan(s)
		if errors.Is(err, dotnet.ErrSpanRange) {
			return value{}, tooLarge
		}
		return value{n: ticks}, outcome(err == nil, malformed)
	case t == tGUID:
		return parseGUID(s)
	}
	return value{}, malformed
}

func parseInteger(t *typ, s string, style dotnet.NumberStyles, c *dotnet.Culture) (value, parseOutcome) {
	if style&dotnet.AllowHexSpecifier != 0 {
		if style&dotnet.AllowLeadingWhite != 0 {
			s = strings.TrimSpace(s)
		}
		return parseRadix(t, s, 16)
	}
	n, ok := dotnet.ParseNumber(s, style, c)
	if !ok {
		return value{}, malformed
	}
	size, negative, fits := n.Integer()
	if negative {
		return value{n: -int64(size)}, outcome(fits && size <= 1<<63 && t.holds(-int64(size), tLong), tooLarge)
	}
	return value{n: int64(size)}, outcome(fits && t.holds(int64(size), tULong), tooLarge)
}

// parseRadix reads the bits of an integer, so that FFFFFFFF is the int -1.
func parseRadix(t *typ, s string, radix int) (value, parseOutcome) {
	bits, err := strconv.ParseUint(s, radix, t.bits)
	if err != nil && bits == 0 {
		return value{}, malformed
	}
	return value{n: t.wrap(int64(bits))}, outcome(err == nil, tooLarge)
}

func (in *Instance) mustParse(t *typ, s, styles value, c *dotnet.Culture) value {
	v, result := in.parse(t, in.notNull(s, "s").string(), styles, c)
	return in.orThrow(t, v, result)
}

func (in *Instance) orThrow(t *typ, v value, result parseOutcome) value {
	switch {
	case result == parsed:
		return v
	case result == tooLarge && t == tTimeSpan:
		panic(in.exception("OverflowException", "The TimeSpan could not be parsed because at least one of the numeric components is out of range or contains too many digits."))
	case result == tooLarge:
		panic(in.tooLargeFor(t))
	case t == tChar:
		panic(in.exception("FormatException", "String must be exactly one character long."))
	case t == tGUID:
		panic(in.exception("FormatException", "Guid should contain 32 digits with 4 dashes (xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx)."))
	case t.isNumeric():
		panic(in.badFormat())
	}
	panic(in.exception("FormatException", "String was not recognized as a valid %s.", strings.TrimSuffix(t.shortName(), "Offset")))
}

// endTryParse is the end of a TryParse: it sets the last argument and returns whether it succeeded.
func endTryParse(a []value, v value, result parseOutcome) value {
	a[len(a)-1] = v
	if result != parsed {
		a[len(a)-1] = value{}
	}
	return ofBool(result == parsed)
}

// scalarMembers returns what all the types that parse and compare have.
func scalarMembers(t *typ) func() []member {
	options := "[NumberStyles], [IFormatProvider]"
	styles := 1
	provider := 2
	if t.kind == structKind {
		options = "[IFormatProvider], [DateTimeStyles]"
		styles = 2
		provider = 1
	}
	return func() []member {
		members := []member{
			{"static Self Parse(string, " + options + ")", func(in *Instance, a []value) value {
				return in.mustParse(t, a[0], a[styles], in.cultureOf(a[provider]))
			}},
			{"static bool TryParse(string, " + options + ", out Self)", func(in *Instance, a []value) value {
				v, result := in.parse(t, a[0].string(), a[styles], in.cultureOf(a[provider]))
				return endTryParse(a, v, result)
			}},
			{"string ToString([string], [IFormatProvider])", toStringWith},
			{"int CompareTo(Self)", compareValues},
			{"int CompareTo(object)", compareValues},
			{"bool Equals(Self)", equalValues},
		}
		if t == tBool {
			members = append(members, constant("string TrueString", ofString("True")), constant("string FalseString", ofString("False")))
		}
		return members
	}
}

func toStringWith(in *Instance, a []value) value {
	return ofString(in.format(a[0], a[1].string(), in.cultureOf(a[2])))
}

// compareValues is CompareTo, which for the types narrower than an int gives the difference.
func compareValues(in *Instance, a []value) value {
	if t := a[0].typ(); t == a[1].typ() && t.isIntegral() && t.bits < 32 {
		return value{n: a[0].n - a[1].n}
	}
	return ofInt(in.compare(a[0], a[1]))
}
func equalValues(in *Instance, a []value) value { return ofBool(in.equal(a[0], a[1])) }
