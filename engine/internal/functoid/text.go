package functoid

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

// shortText is the size of the results that are built on the stack.
const shortText = 128

// units returns the length of a text in UTF-16 units.
func units(s string) int {
	count := 0
	for _, r := range s {
		count += utf16.RuneLen(r)
	}
	return count
}

// slice returns the characters that lie wholly in a range of UTF-16 units: half a pair is not XML.
func slice(s string, from, to int) string {
	start, position := len(s), 0
	for i, r := range s {
		if position >= from {
			start = min(start, i)
		}
		position += utf16.RuneLen(r)
		if position > to {
			return s[min(start, i):i]
		}
	}
	return s[start:]
}

func position(a inputs) string {
	s, sought := a.text(0), a.text(1)
	if before, _, found := strings.Cut(s, sought); found && sought != "" {
		return a.format(float64(units(before) + 1))
	}
	return "0"
}

func left(a inputs) string {
	count, _ := a.integer(1)
	return slice(a.text(0), 0, count)
}

func right(a inputs) string {
	s := a.text(0)
	count, _ := a.integer(1)
	return slice(s, units(s)-max(count, 0), math.MaxInt32)
}

func extract(a inputs) string {
	first, _ := a.integer(1)
	last, _ := a.integer(2)
	if first < 1 {
		return ""
	}
	return slice(a.text(0), first-1, last)
}

func size(a inputs) string { return a.format(float64(units(a.text(0)))) }

func concatenate(a inputs) string {
	all := make([]byte, 0, shortText)
	for i := range a.values {
		all = append(all, a.text(i)...)
	}
	return a.context.Keep(all)
}

func trimLeft(a inputs) string  { return strings.TrimLeftFunc(a.text(0), unicode.IsSpace) }
func trimRight(a inputs) string { return strings.TrimRightFunc(a.text(0), unicode.IsSpace) }
func upper(a inputs) string     { return changeCase(a, dotnet.Invariant.Upper) }
func lower(a inputs) string     { return changeCase(a, dotnet.Invariant.Lower) }

func changeCase(a inputs, change func(rune) rune) string {
	text := make([]byte, 0, shortText)
	for _, r := range a.text(0) {
		text = utf8.AppendRune(text, change(r))
	}
	return a.context.Keep(text)
}

func characterCode(a inputs) string {
	for _, r := range a.text(0) {
		return a.format(float64(firstUnit(r)))
	}
	return ""
}

func character(a inputs) string {
	if code, _ := a.integer(0); code >= 1 && code <= unicode.MaxASCII {
		return string(rune(code))
	}
	return ""
}

func hexadecimal(a inputs) string { return inBase(a, 16) }
func octal(a inputs) string       { return inBase(a, 8) }

// inBase writes a negative number in 32-bit two's complement.
func inBase(a inputs, base int) string {
	number, ok := a.integer(0)
	if !ok {
		return ""
	}
	return strings.ToUpper(strconv.FormatUint(uint64(uint32(number)), base))
}
