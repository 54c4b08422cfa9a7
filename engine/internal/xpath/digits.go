package xpath

import (
	"bytes"
	"math"
	"strconv"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// FormatNumber converts as string() does.
func FormatNumber(number float64) string { return string(appendNumber(nil, number)) }

// longestNumber is the size of the smallest float64, written without an exponent.
const longestNumber = 350

func (c *Context) formatNumber(number float64) string {
	if math.Abs(number) < 1e15 && number == math.Trunc(number) {
		return c.keep(strconv.AppendInt(c.buffer(17), int64(number), 10))
	}
	c.Spend(4)
	return c.keep(appendNumber(c.buffer(longestNumber), number))
}

func appendNumber(dst []byte, number float64) []byte {
	switch {
	case math.IsNaN(number):
		return append(dst, "NaN"...)
	case math.IsInf(number, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(number, -1):
		return append(dst, "-Infinity"...)
	case number == 0:
		return append(dst, '0')
	}
	start := len(dst)
	dst = strconv.AppendFloat(dst, number, 'f', -1, 64)
	chooseLastDigit(dst[start:], number)
	return dst
}

// chooseLastDigit turns the shortest text of a number into .NET's. From 16 digits on, several last digits may
// read back as the same number. Go takes the nearest of them, and .NET the one in the middle, or the lower of two:
// 22 * 66.81 is 1469.8200000000001 there, and 1469.8200000000002 here.
func chooseLastDigit(text []byte, number float64) {
	const alwaysUnique = 15
	last := len(bytes.TrimRight(text, "0")) - 1
	if len(bytes.TrimLeft(text[:last+1], "-0.")) <= alwaysUnique {
		return
	}
	readsBack := func(digit byte) bool {
		text[last] = digit
		parsed, _ := strconv.ParseFloat(xmldoc.String(text), 64) // out of range gives an infinity, which differs
		return parsed == number
	}
	lowest, highest := text[last], text[last]
	for lowest > '1' && readsBack(lowest-1) {
		lowest--
	}
	for highest < '9' && readsBack(highest+1) {
		highest++
	}
	text[last] = (lowest + highest) / 2
}
