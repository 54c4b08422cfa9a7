package dotnet

import (
	"bytes"
	"math"
	"strconv"
	"strings"
)

// Number is a number as decimal digits, the form between a value and its text. .NET rounds these
// digits and not the binary value, which is why 2.675 prints as 2.68.
type Number struct {
	digits   [50]byte
	count    int
	point    int // how many digits come before the decimal point; may be negative
	negative bool
}

func (n *Number) digit(i int) byte {
	if i < 0 || i >= n.count {
		return '0'
	}
	return n.digits[i]
}

// round keeps some digits, rounding half away from zero, and drops trailing zeros.
func (n *Number) round(keep int) {
	up := n.digit(keep) >= '5'
	n.count = max(min(n.count, keep), 0)
	if up { // nines carry, and become zeros that need not be kept
		n.count = len(bytes.TrimRight(n.digits[:n.count], "9"))
		if n.count == 0 {
			n.digits[0] = '0'
			n.count = 1
			n.point++
		}
		n.digits[n.count-1]++
	}
	for n.count > 0 && n.digits[n.count-1] == '0' {
		n.count--
	}
	if n.count == 0 {
		n.point, n.negative = 0, false
	}
}

// floatNumber returns the nearest number of so many significant digits.
func floatNumber(v float64, precision int) (n Number) {
	var buffer [32]byte
	mantissa, exponent, _ := bytes.Cut(strconv.AppendFloat(buffer[:0], math.Abs(v), 'e', precision-1, 64), []byte("e"))
	power, _ := strconv.Atoi(string(exponent))
	n.digits[0] = mantissa[0]
	n.count = 1 + copy(n.digits[1:], mantissa[2:])
	n.point = power + 1
	n.negative = v < 0
	n.round(precision)
	return n
}

// FormatDouble is Double.ToString in the invariant culture: 15 significant digits.
func FormatDouble(v float64) string {
	var buffer [32]byte
	return string(AppendDouble(buffer[:0], v))
}

// AppendDouble appends what FormatDouble returns.
func AppendDouble(dst []byte, v float64) []byte {
	if whole := int64(v); math.Abs(v) < 1e15 && float64(whole) == v {
		return strconv.AppendInt(dst, whole, 10)
	}
	// An amount of up to six places lies so near a whole number of millionths that 15 digits cannot tell them apart.
	if scaled := math.Abs(v) * 1e6; scaled >= 100 && scaled < 1e15 && math.Abs(scaled-math.Round(scaled)) <= scaled*2.5e-16 {
		if v < 0 {
			dst = append(dst, '-')
		}
		millionths := int64(math.Round(scaled))
		dst = strconv.AppendInt(dst, millionths/1e6, 10)
		// The leading 1 makes room for the zeros after the point, and then becomes the point.
		point := len(dst)
		dst = strconv.AppendInt(dst, 1e6+millionths%1e6, 10)
		dst[point] = '.'
		for dst[len(dst)-1] == '0' {
			dst = dst[:len(dst)-1]
		}
		if len(dst) == point+1 {
			return dst[:point]
		}
		return dst
	}
	text, _ := FormatFloat(v, 64, "", Invariant)
	return append(dst, text...)
}

// FormatFloat is ToString for a Single or Double, by its bits. It reports whether the format is valid.
func FormatFloat(v float64, bits int, format string, c *Culture) (string, bool) {
	switch {
	case math.IsNaN(v):
		return "NaN", true
	case math.IsInf(v, 1):
		return "Infinity", true
	case math.IsInf(v, -1):
		return "-Infinity", true
	}
	// Two more digits are made only for a format that asks for them, or for R if the usual ones do not read back.
	precision := usualDigits(bits)
	letter, digits := standardFormat(format)
	switch upper(letter) {
	case 'R':
		short := floatNumber(v, precision)
		if back, _ := short.Float(bits); back != v {
			precision += 2
		}
		letter, digits = 'G', precision
	case 'E':
		if digits >= precision {
			precision += 2
		}
	case 'G':
		if digits > precision {
			precision += 2
		}
	}
	n := floatNumber(v, precision)
	return n.format(format, letter, digits, precision, c)
}

// usualDigits returns how many significant digits .NET takes from a Single or a Double.
func usualDigits(bits int) int {
	if bits == 32 {
		return 7
	}
	return 15
}

// FormatInteger is ToString for an integer type of some width. An unsigned value is passed as its bits.
func FormatInteger(v int64, bits int, signed bool, format string, c *Culture) (string, bool) {
	n, size := Number{negative: signed && v < 0}, uint64(v)
	if n.negative {
		size = -size
	}
	letter, digits := standardFormat(format)
	pad := func(text string) string { return strings.Repeat("0", max(digits-len(text), 0)) + text }
	switch {
	case letter == 'x' || letter == 'X':
		text := pad(strconv.FormatUint(uint64(v)<<(64-bits)>>(64-bits), 16))
		if letter == 'X' {
			text = strings.ToUpper(text)
		}
		return text, true
	case upper(letter) == 'D' || format == "":
		if n.negative {
			return "-" + pad(strconv.FormatUint(size, 10)), true
		}
		return pad(strconv.FormatUint(size, 10)), true
	}
	n.count = len(strconv.AppendUint(n.digits[:0], size, 10))
	n.point = n.count
	n.round(n.count)
	return n.format(format, letter, digits, 20, c)
}

// standardFormat splits a format such as N2. The letter is 0 for a custom format, the digits -1 if absent.
func standardFormat(format string) (letter byte, digits int) {
	if format == "" {
		return 'G', -1
	}
	if !isLetter(format[0]) || len(format) > 3 {
		return 0, -1
	}
	if len(format) == 1 {
		return format[0], -1
	}
	digits, size := leadingDigits(format[1:], 2)
	if size != len(format)-1 {
		return 0, -1
	}
	return format[0], digits
}

// upper returns an ASCII letter in upper case.
func upper(letter byte) byte { return letter &^ 0x20 }

func isLetter(b byte) bool { return upper(b) >= 'A' && upper(b) <= 'Z' }
func isDigit(b byte) bool  { return b >= '0' && b <= '9' }

// leadingDigits reads at most limit digits from the start of s.
func leadingDigits(s string, limit int) (value, size int) {
	for size < min(len(s), limit) && isDigit(s[size]) {
		value = value*10 + int(s[size]-'0')
		size++
	}
	return value, size
}

// format writes the number by a format that standardFormat has split into a letter and digits. The precision is how many
// significant digits G shows by default.
func (n *Number) format(format string, letter byte, digits, precision int, c *Culture) (string, bool) {
	orElse := func(fallback int) int {
		if digits < 0 {
			return fallback
		}
		return digits
	}
	var buffer [64]byte
	text := buffer[:0]
	positive, negative := "n", "-n" // patterns, as in Culture
	switch upper(letter) {
	case 0:
		return string(n.appendCustom(text, format, c)), true
	case 'F':
		text = n.appendFixed(text, orElse(c.NumberDigits), "", c)
	case 'N':
		text = n.appendFixed(text, orElse(c.NumberDigits), c.Group, c)
	case 'C':
		text = n.appendFixed(text, orElse(c.CurrencyDigits), c.Group, c)
		positive = c.CurrencyPattern
		negative = c.CurrencyNegative
	case 'P':
		n.point += 2
		text = n.appendFixed(text, orElse(2), c.Group, c)
		positive = c.PercentPattern
		negative = "-" + c.PercentPattern
	case 'E':
		n.round(orElse(6) + 1)
		text = n.appendScientific(text, orElse(6), letter, 3, c)
	case 'G':
		if digits > 0 {
			precision = digits
		}
		n.round(precision)
		if n.point > precision || n.point < -3 {
			text = n.appendScientific(text, n.count-1, letter-'G'+'E', 2, c)
		} else {
			text = n.appendFixed(text, max(n.count-n.point, 0), "", c)
		}
	default:
		return "", false
	}
	pattern := positive
	if n.negative {
		pattern = negative
	}
	before, after, _ := strings.Cut(pattern, "n")
	return strings.Replace(before, "$", c.Currency, 1) + string(text) + strings.Replace(after, "$", c.Currency, 1), true
}

func (n *Number) appendFixed(dst []byte, places int, group string, c *Culture) []byte {
	n.round(n.point + places)
	if n.point <= 0 {
		dst = append(dst, '0')
	}
	for i := range n.point {
		if i > 0 && (n.point-i)%3 == 0 {
			dst = append(dst, group...)
		}
		dst = append(dst, n.digit(i))
	}
	return n.appendFraction(dst, n.point, places, c)
}

func (n *Number) appendFraction(dst []byte, from, places int, c *Culture) []byte {
	if places > 0 {
		dst = append(dst, c.Decimal...)
	}
	for i := range places {
		dst = append(dst, n.digit(from+i))
	}
	return dst
}

func (n *Number) appendScientific(dst []byte, places int, letter byte, width int, c *Culture) []byte {
	dst = n.appendFraction(append(dst, n.digit(0)), 1, places, c)
	return n.appendExponent(append(dst, letter), n.point-1, width, true)
}

func (n *Number) appendExponent(dst []byte, exponent, width int, plus bool) []byte {
	if n.count == 0 {
		exponent = 0
	}
	if exponent < 0 {
		dst = append(dst, '-')
		exponent = -exponent
	} else if plus {
		dst = append(dst, '+')
	}
	return appendPadded(dst, exponent, width)
}

// appendPadded writes a number that is not negative, with zeros before it to fill a width.
func appendPadded(dst []byte, v, width int) []byte {
	for rest := v / 10; width > 1; width, rest = width-1, rest/10 {
		if rest == 0 {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, int64(v), 10)
}
