package csharp

import (
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

func isASCII(s string) bool {
	var all byte
	for i := range len(s) {
		all |= s[i]
	}
	return all < utf8.RuneSelf
}

// printable lets a string of one ASCII character be made without allocating.
const printable = " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~"

func charString(v value) value {
	if v.n >= ' ' && v.n <= '~' {
		return ofString(printable[v.n-' ':][:1])
	}
	return ofBuffer(dotnet.AppendChar(nil, rune(v.n)))
}

func charsText(chars []value) string {
	text := make([]byte, 0, len(chars))
	for _, c := range chars {
		text = dotnet.AppendChar(text, rune(c.n))
	}
	return string(text)
}

func (in *Instance) chars(s string) []value {
	in.allocate(len(s) * valueSize)
	chars := make([]value, 0, len(s))
	for _, unit := range dotnet.Units(s) {
		chars = append(chars, ofInt(int(unit)))
	}
	return chars
}

// indexedText is a string that can be indexed in constant time.
type indexedText struct {
	text  string
	units []uint16 // nil if the text is ASCII
}

// index remembers the last string that took work, since a loop indexes the same one again and again.
func (in *Instance) index(s string) indexedText {
	if len(s) <= 32 && isASCII(s) {
		return indexedText{text: s}
	}
	if last := in.indexed.text; len(last) != len(s) || unsafe.StringData(last) != unsafe.StringData(s) {
		in.spend(len(s) / 4)
		in.indexed = indexedText{text: s}
		if !isASCII(s) {
			in.allocate(8 * len(s))
			in.indexed.units = dotnet.Units(s)
		}
	}
	return in.indexed
}

func (t indexedText) length() int {
	if t.units == nil {
		return len(t.text)
	}
	return len(t.units)
}

func (t indexedText) at(i int) value {
	if t.units == nil {
		return ofInt(int(t.text[i]))
	}
	return ofInt(int(t.units[i]))
}

func (t indexedText) slice(from, to int) string {
	if t.units == nil {
		return detached(t.text[from:to], t.text)
	}
	text := make([]byte, 0, to-from)
	for _, unit := range t.units[from:to] {
		text = dotnet.AppendChar(text, rune(unit))
	}
	return string(text)
}

// detached copies a small part of a long string, which would otherwise keep all of it alive unmeasured.
func detached(part, whole string) string {
	if len(whole) > 1024 && len(part) < len(whole)/2 {
		return strings.Clone(part)
	}
	return part
}

// concatenate joins strings. A loop of s += x would copy s each time, and so take time with the square of its length.
// So a long result gets spare room, and is remembered as in.growing. If the next concatenation starts with that very
// string, it appends in place. Earlier strings share those bytes, but never see past their own length.
func (in *Instance) concatenate(parts []value) value {
	const long = 256
	size := 0
	for _, part := range parts {
		size += len(part.string())
	}
	var text []byte
	switch {
	case size == 0:
		return ofString("")
	case in.canExtend(parts[0], size):
		text = in.growing
		parts = parts[1:]
		in.allocate(size - len(text))
	case size < long:
		in.allocate(size)
		text = make([]byte, 0, size)
	default:
		in.allocate(size)
		text = make([]byte, 0, size+size/2)
	}
	for _, part := range parts {
		text = dotnet.AppendText(text, part.string())
	}
	if size >= long {
		in.growing = text
	}
	return ofBuffer(text)
}

// canExtend is false for a string that ends in half a surrogate pair, whose bytes the other half would rewrite.
func (in *Instance) canExtend(first value, size int) bool {
	text := in.growing
	return first == ofBuffer(text) && size <= cap(text) && len(text) > 0 && dotnet.SurrogateAt(string(text[len(text)-3:])) == 0
}

// join concatenates Go strings.
func (in *Instance) join(parts ...string) value {
	values := make([]value, len(parts))
	for i, part := range parts {
		values[i] = ofString(part)
	}
	return in.concatenate(values)
}

// mapCase changes case as the invariant culture does.
func mapCase(s string, upper bool) string { return mapCaseIn(dotnet.Invariant, s, upper) }

// mapCaseIn changes case as a culture does.
func mapCaseIn(c *dotnet.Culture, s string, upper bool) string {
	if isASCII(s) {
		return mapASCII(s, upper)
	}
	return mapUnits(s, func(r rune) rune { return mapRuneIn(c, r, upper) })
}

func mapASCII(s string, upper bool) string {
	if upper {
		return strings.ToUpper(s)
	}
	return strings.ToLower(s)
}

func mapUnits(s string, change func(rune) rune) string {
	text := make([]byte, 0, len(s))
	for _, unit := range dotnet.Units(s) {
		text = dotnet.AppendChar(text, change(rune(unit)))
	}
	return string(text)
}

func mapRuneIn(c *dotnet.Culture, r rune, upper bool) rune {
	if upper {
		return c.Upper(r)
	}
	return c.Lower(r)
}

// The values of StringComparison. After each comes the same one that ignores case.
const (
	currentCulture   = 0
	invariantCulture = 2
	ordinal          = 4
)

func ignoresCase(mode int) bool { return mode&1 != 0 }

func (in *Instance) compareInCulture(a, b string, culture *dotnet.Culture, ignoreCase bool) int {
	if a == b {
		return 0
	}
	in.spend(4 * (len(a) + len(b)))
	order := dotnet.NewCollation(culture.Name)
	order.IgnoreCase = ignoreCase
	return order.Compare(a, b)
}

// compareText returns what String.Compare does: for an ordinal comparison, a difference of code units.
func (in *Instance) compareText(a, b string, mode int) int {
	switch {
	case mode < invariantCulture:
		return in.compareInCulture(a, b, in.cultureOf(value{}), ignoresCase(mode))
	case mode < ordinal:
		return in.compareInCulture(a, b, dotnet.Invariant, ignoresCase(mode))
	}
	for i := range min(len(a), len(b)) {
		x, y := rune(a[i]), rune(b[i])
		if x|y >= utf8.RuneSelf {
			in.spend(len(a) + len(b))
			return compareUnits(dotnet.Units(a[i:]), dotnet.Units(b[i:]), ignoresCase(mode))
		}
		if x != y && ignoresCase(mode) {
			x = unicode.ToUpper(x)
			y = unicode.ToUpper(y)
		}
		if x != y {
			return int(x - y)
		}
	}
	return dotnet.UnitCount(a) - dotnet.UnitCount(b)
}

func compareUnits(a, b []uint16, ignoreCase bool) int {
	for i := range min(len(a), len(b)) {
		x, y := rune(a[i]), rune(b[i])
		if ignoreCase {
			x = dotnet.Invariant.Upper(x)
			y = dotnet.Invariant.Upper(y)
		}
		if x != y {
			return int(x - y)
		}
	}
	return len(a) - len(b)
}
