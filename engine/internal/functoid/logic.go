package functoid

import (
	"cmp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

func equal(a inputs) bool      { return same(a) }
func notEqual(a inputs) bool   { return !same(a) }
func greater(a inputs) bool    { return compare(a) > 0 }
func less(a inputs) bool       { return compare(a) < 0 }
func notLess(a inputs) bool    { return compare(a) >= 0 }
func notGreater(a inputs) bool { return compare(a) <= 0 }

// numbers returns the two inputs, if both are numbers.
func numbers(a inputs) (x, y float64, ok bool) {
	x, ok = dotnet.ParseDouble(a.text(0))
	if !ok {
		return 0, 0, false
	}
	y, ok = dotnet.ParseDouble(a.text(1))
	return x, y, ok
}

func same(a inputs) bool {
	if x, y, ok := numbers(a); ok {
		return x == y
	}
	return a.text(0) == a.text(1)
}

// compare orders numbers by value, and anything else by UTF-16 units.
func compare(a inputs) int {
	if x, y, ok := numbers(a); ok {
		a.checkComma(a.text(0), x)
		a.checkComma(a.text(1), y)
		return cmp.Compare(x, y)
	}
	// The first character that differs decides. One beyond U+FFFF sorts by its first unit, and so before U+E000.
	x, y := a.text(0), a.text(1)
	for at, r := range x {
		other, size := utf8.DecodeRuneInString(y[min(at, len(y)):])
		if size > 0 && r != other {
			return cmp.Or(cmp.Compare(firstUnit(r), firstUnit(other)), cmp.Compare(r, other))
		}
	}
	return cmp.Compare(len(x), len(y))
}

// firstUnit returns the first UTF-16 unit of a character.
func firstUnit(r rune) rune {
	if high, _ := utf16.EncodeRune(r); high != utf8.RuneError {
		return high
	}
	return r
}

func isString(a inputs) bool { return a.text(0) != "" }

func isNumeric(a inputs) bool {
	_, ok := dotnet.ParseDouble(a.text(0))
	return ok
}

// IsTrue is truth as logical functoids take it: true in any case, or a number above zero.
func IsTrue(text string) bool {
	if strings.EqualFold(strings.TrimSpace(text), "true") {
		return true
	}
	number, ok := dotnet.ParseDouble(text)
	return ok && number > 0
}

func exists(a inputs) bool { return IsTrue(a.text(0)) }
func not(a inputs) bool    { return !IsTrue(a.text(0)) }
func or(a inputs) bool     { return a.has(true) }
func and(a inputs) bool    { return !a.has(false) }

// has reports whether any input has the truth value.
func (a inputs) has(truth bool) bool {
	for i := range a.values {
		if IsTrue(a.text(i)) == truth {
			return true
		}
	}
	return false
}

// assert gives the result of an assertion that holds. Call fails one that does not.
func assert(a inputs) string { return a.text(2) }
