package csharp

import (
	"math"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/dotnet"
)

func (c *compiler) literal(x *syntax.Literal) operand {
	switch x.Kind {
	case syntax.Null:
		return known(tNull, value{})
	case syntax.Bool:
		return known(tBool, ofBool(x.Text == "true"))
	case syntax.String:
		return known(tString, c.intern(x.Text))
	case syntax.Char:
		units := dotnet.Units(x.Text)
		if len(units) != 1 {
			panic(syntax.Invalid(x.Span(), "a char holds one character; put a string in double quotes"))
		}
		return known(tChar, ofInt(int(units[0])))
	}
	text := strings.ToLower(strings.ReplaceAll(x.Text, "_", ""))
	read := integerLiteral
	if !strings.HasPrefix(text, "0x") && strings.ContainsAny(text, ".edfm") {
		read = realLiteral
	}
	o, ok := read(text)
	if !ok {
		panic(syntax.Invalid(x.Span(), "%s is not a number that C# can hold", x.Text))
	}
	return o
}

// intern returns the one object that all constant strings with this text are, as in .NET.
func (c *compiler) intern(text string) value {
	if _, ok := c.strings[text]; !ok {
		c.strings[text] = ofString(text)
	}
	return c.strings[text]
}

func realLiteral(text string) (o operand, ok bool) {
	number, ok := dotnet.ParseNumber(strings.TrimRight(text, "dfm"), dotnet.DoubleStyle, dotnet.Invariant)
	if !ok {
		return operand{}, false
	}
	if strings.HasSuffix(text, "m") {
		d, fits := number.Decimal()
		return known(tDecimal, ofDecimal(d)), fits
	}
	t := tDouble
	if strings.HasSuffix(text, "f") {
		t = tFloat
	}
	f, fits := number.Float(t.bits)
	return known(t, ofFloat(f)), fits
}

// integerLiteral gives a number the first of int, uint, long and ulong that holds it and that its suffix allows.
func integerLiteral(text string) (o operand, ok bool) {
	base := 10
	digits, isHex := strings.CutPrefix(text, "0x")
	if isHex {
		base = 16
	}
	size, err := strconv.ParseUint(strings.TrimRight(digits, "ul"), base, 64)
	isUnsigned := strings.Contains(text, "u")
	isLong := strings.Contains(text, "l")
	t := tULong
	switch {
	case size <= math.MaxInt32 && !isUnsigned && !isLong:
		t = tInt
	case size <= math.MaxUint32 && !isLong:
		t = tUInt
	case size <= math.MaxInt64 && !isUnsigned:
		t = tLong
	}
	return known(t, value{n: int64(size)}), err == nil
}
