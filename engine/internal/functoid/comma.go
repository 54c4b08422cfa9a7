package functoid

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

// .NET passes over any comma in the whole part of a number, so BizTalk's functoids read 6,90 as 690. Functoids that
// compute with a number, or order by it, look out for a comma that cannot be there to group thousands. Equal and
// Logical Numeric do not, since they are also given lists such as 1,2.

// CommaRule returns the error for a text with a decimal comma, given the number that BizTalk reads in it.
type CommaRule func(text, readAs string) error

// parseNumber reads a number to compute with.
func (a inputs) parseNumber(text string) (float64, bool) {
	if number, ok := dotnet.ParsePlain(text); ok {
		return number, true
	}
	number, ok := dotnet.ParseDouble(text)
	if ok {
		a.checkComma(text, number)
	}
	return number, ok
}

// checkComma ends the evaluation if the rule refuses a number. Zero is the same wherever its comma stands.
func (a inputs) checkComma(text string, number float64) {
	if a.commaRule != nil && number != 0 && hasDecimalComma(text) {
		a.context.Fail(a.commaRule(text, dotnet.FormatDouble(number)))
	}
}

// hasDecimalComma reports whether the last comma of a number is followed by other than three digits, or follows only zeros.
func hasDecimalComma(text string) bool {
	at := strings.LastIndexByte(text, ',')
	if at < 0 {
		return false
	}
	after := text[at+1:]
	digitsAfter := len(after) - len(strings.TrimLeft(after, "0123456789"))
	return digitsAfter != 3 || !strings.ContainsAny(text[:at], "123456789")
}
