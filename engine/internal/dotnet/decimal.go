package dotnet

import (
	"math"
	"math/big"
	"strings"

	"github.com/shopspring/decimal"
)

// maxScale is the most places that a System.Decimal holds.
const maxScale = 28

// FitDecimal rounds an exact result to a System.Decimal: 96 bits and up to 28 places, with trailing
// zeros kept. It reports whether the value is in range.
func FitDecimal(exact decimal.Decimal) (decimal.Decimal, bool) {
	// Give up one place at a time until the digits fit.
	for scale := min(max(-exact.Exponent(), 0), maxScale); scale >= 0; scale-- {
		d := exact
		if scale != -exact.Exponent() {
			d = exact.RoundBank(scale)
		}
		if d.Coefficient().BitLen() <= 96 {
			return d, true
		}
	}
	return decimal.Decimal{}, false
}

// DivideDecimal divides by a divisor that is not zero, keeping no more places than the quotient needs
// or than the dividend has over the divisor.
func DivideDecimal(a, b decimal.Decimal) (decimal.Decimal, bool) {
	quotient, ok := FitDecimal(a.DivRound(b, 2*maxScale+4))
	digits := quotient.Coefficient()
	scale := -quotient.Exponent()
	least := max(b.Exponent()-a.Exponent(), 0)
	text := digits.String()
	zeros := int32(len(text) - len(strings.TrimRight(text, "0")))
	if digits.Sign() == 0 {
		zeros = scale
	}
	return quotient.Truncate(max(scale-zeros, least)), ok
}

// Decimal returns the nearest System.Decimal, and whether it is in range.
func (n *Number) Decimal() (decimal.Decimal, bool) {
	if n.count > 0 && n.point > maxScale+1 {
		return decimal.Decimal{}, false
	}
	if n.count == 0 || n.point < -maxScale {
		return decimal.New(0, int32(min(max(n.point, -maxScale), 0))), true
	}
	digits, _ := new(big.Int).SetString(string(n.digits[:n.count]), 10)
	if n.negative {
		digits.Neg(digits)
	}
	return FitDecimal(decimal.NewFromBigInt(digits, int32(n.point-n.count)))
}

// DecimalFromFloat converts a Single or Double through its 7 or 15 significant digits.
func DecimalFromFloat(v float64, bits int) (decimal.Decimal, bool) {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return decimal.Decimal{}, false
	}
	n := floatNumber(v, usualDigits(bits))
	return n.Decimal()
}

// FormatDecimal is Decimal.ToString, for a value that FitDecimal accepts.
func FormatDecimal(d decimal.Decimal, format string, c *Culture) (string, bool) {
	letter, digits := standardFormat(format)
	if upper(letter) == 'G' && digits < 0 {
		return strings.Replace(d.StringFixed(max(-d.Exponent(), 0)), ".", c.Decimal, 1), true
	}
	n := Number{negative: d.Sign() < 0}
	n.count = copy(n.digits[:], strings.TrimPrefix(d.Coefficient().String(), "-"))
	n.point = n.count + int(d.Exponent())
	n.round(n.count)
	return n.format(format, letter, digits, maxScale+1, c)
}
