package dotnet

import (
	"math"
	"strconv"
	"strings"
)

// NumberStyles says what a number's text may hold. The values are those of .NET's enum.
type NumberStyles int

// The styles.
const (
	AllowLeadingWhite NumberStyles = 1 << iota
	AllowTrailingWhite
	AllowLeadingSign
	AllowTrailingSign
	AllowParentheses
	AllowDecimalPoint
	AllowThousands
	AllowExponent
	AllowCurrencySymbol
	AllowHexSpecifier

	IntegerStyle = AllowLeadingWhite | AllowTrailingWhite | AllowLeadingSign
	DecimalStyle = IntegerStyle | AllowTrailingSign | AllowDecimalPoint | AllowThousands
	DoubleStyle  = IntegerStyle | AllowDecimalPoint | AllowThousands | AllowExponent
)

// ParseDouble is Double.TryParse in the invariant culture.
func ParseDouble(s string) (float64, bool) {
	if v, ok := ParsePlain(s); ok {
		return v, true
	}
	if n, ok := ParseNumber(s, DoubleStyle, Invariant); ok {
		return n.Float(64)
	}
	return ParseSpecial(s)
}

// ParseSpecial reads the names of the values that are not finite.
func ParseSpecial(s string) (float64, bool) {
	switch strings.TrimSpace(s) {
	case "NaN":
		return math.NaN(), true
	case "Infinity":
		return math.Inf(1), true
	case "-Infinity":
		return math.Inf(-1), true
	}
	return 0, false
}

// ParsePlain reads up to 15 digits with an optional point, for which one division is exact.
func ParsePlain(s string) (float64, bool) {
	if s == "" || len(s) > 15 || s == "." {
		return 0, false
	}
	whole, places := int64(0), -1
	for i := range len(s) {
		switch {
		case isDigit(s[i]):
			whole = whole*10 + int64(s[i]-'0')
		case s[i] == '.' && places < 0:
			places = len(s) - 1 - i
		default:
			return 0, false
		}
	}
	return float64(whole) / math.Pow10(max(places, 0)), true
}

// cursor is text that is consumed from the front.
type cursor struct{ rest string }

func (c *cursor) take(prefix string) bool {
	rest, ok := strings.CutPrefix(c.rest, prefix)
	c.rest = rest
	return ok && prefix != ""
}

func (c *cursor) takeFold(prefix string) bool {
	if prefix == "" || len(c.rest) < len(prefix) || !strings.EqualFold(c.rest[:len(prefix)], prefix) {
		return false
	}
	c.rest = c.rest[len(prefix):]
	return true
}

func (c *cursor) skipSpace() bool {
	before := len(c.rest)
	for c.rest != "" && (c.rest[0] == ' ' || c.rest[0] >= '\t' && c.rest[0] <= '\r') {
		c.rest = c.rest[1:]
	}
	return len(c.rest) < before
}

func (c *cursor) digits(limit int) (value, size int) {
	value, size = leadingDigits(c.rest, limit)
	c.rest = c.rest[size:]
	return value, size
}

// ParseNumber reads decimal digits in a style other than AllowHexSpecifier. Around the digits, and in any order,
// there may be white space, one currency symbol, and one sign or pair of parentheses.
func ParseNumber(s string, styles NumberStyles, c *Culture) (n Number, ok bool) {
	p := numberParser{in: cursor{s}, styles: styles, culture: c}
	for more := true; more; {
		// A leading sign must touch the digits, unless there is a currency symbol.
		maySpace := !p.hasSign || p.hasCurrency
		more = maySpace && p.takeSpace(AllowLeadingWhite) || p.takeSign(AllowLeadingSign) || p.takeCurrency() || p.takeOpening()
	}
	if !p.takeDigits(&n) {
		return n, false
	}
	p.takeExponent(&n)
	for more := true; more; {
		more = p.takeSpace(AllowTrailingWhite) || p.takeSign(AllowTrailingSign) || p.takeCurrency() || p.takeClosing()
	}
	n.negative = p.isNegative
	return n, !p.isInParentheses && strings.TrimLeft(p.in.rest, "\x00") == ""
}

// numberParser takes the pieces of a number that its styles allow. Each method reports whether it took anything.
type numberParser struct {
	in      cursor
	styles  NumberStyles
	culture *Culture

	hasSign, hasCurrency, isNegative, isInParentheses bool
}

func (p *numberParser) allows(style NumberStyles) bool { return p.styles&style != 0 }

func (p *numberParser) takeSpace(style NumberStyles) bool { return p.allows(style) && p.in.skipSpace() }

func (p *numberParser) takeSign(style NumberStyles) bool {
	if p.hasSign || !p.allows(style) {
		return false
	}
	p.isNegative = p.in.take("-")
	p.hasSign = p.isNegative || p.in.take("+")
	return p.hasSign
}

func (p *numberParser) takeCurrency() bool {
	if p.hasCurrency || !p.allows(AllowCurrencySymbol) {
		return false
	}
	p.hasCurrency = p.in.take(p.culture.Currency)
	return p.hasCurrency
}

func (p *numberParser) takeOpening() bool {
	if p.hasSign || !p.allows(AllowParentheses) || !p.in.take("(") {
		return false
	}
	p.hasSign = true
	p.isNegative = true
	p.isInParentheses = true
	return true
}

func (p *numberParser) takeClosing() bool {
	if !p.isInParentheses || !p.in.take(")") {
		return false
	}
	p.isInParentheses = false
	return true
}

// takeGroupSeparator lets a plain space stand for a no-break one, since that is what people type.
func (p *numberParser) takeGroupSeparator() bool {
	group := p.culture.Group
	return p.allows(AllowThousands) && (p.in.take(group) || group == "\u00a0" && p.in.take(" "))
}

// takeDigits takes group separators anywhere after the first digit and before the point, as .NET does.
func (p *numberParser) takeDigits(n *Number) (found bool) {
	for isFraction := false; p.in.rest != ""; {
		switch b := p.in.rest[0]; {
		case isDigit(b):
			n.addDigit(b, isFraction)
			p.in.rest = p.in.rest[1:]
			found = true
		case isFraction:
			return found
		case p.allows(AllowDecimalPoint) && p.in.take(p.culture.Decimal):
			isFraction = true
		case !found || !p.takeGroupSeparator():
			return found
		}
	}
	return found
}

// addDigit appends a digit. Leading zeros, and digits that there is no room for, at most move the point.
func (n *Number) addDigit(digit byte, isFraction bool) {
	if digit == '0' && n.count == 0 {
		if isFraction {
			n.point--
		}
		return
	}
	if n.count < len(n.digits) {
		n.digits[n.count] = digit
		n.count++
	}
	if !isFraction {
		n.point++
	}
}

// takeExponent leaves an e alone unless digits follow it.
func (p *numberParser) takeExponent(n *Number) {
	const beyondAnyRange = 9999
	ahead := p.in
	if !p.allows(AllowExponent) || !ahead.takeFold("e") {
		return
	}
	sign := 1
	if !ahead.take("+") && ahead.take("-") {
		sign = -1
	}
	exponent := 0
	for digit, size := ahead.digits(1); size > 0; digit, size = ahead.digits(1) {
		exponent = min(exponent*10+digit, beyondAnyRange)
		p.in = ahead
	}
	n.point += sign * exponent
}

// Float returns the nearest Single or Double, and whether it is in range.
func (n *Number) Float(bits int) (float64, bool) {
	var buffer [80]byte
	text := append(append(append(buffer[:0], "0."...), n.digits[:n.count]...), 'e')
	v, err := strconv.ParseFloat(string(strconv.AppendInt(text, int64(n.point), 10)), bits)
	if n.negative && v != 0 {
		v = -v
	}
	return v, err == nil
}

// Integer returns the number's size and sign, and whether it is whole and fits 64 bits.
func (n *Number) Integer() (size uint64, negative, ok bool) {
	n.round(n.count)
	if n.count > n.point {
		return 0, false, false
	}
	for i := range n.point {
		digit := uint64(n.digit(i) - '0')
		if size > (math.MaxUint64-digit)/10 {
			return 0, false, false
		}
		size = size*10 + digit
	}
	return size, n.negative, true
}
