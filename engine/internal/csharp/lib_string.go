package csharp

import (
	"slices"
	"strings"
	"unicode"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

const (
	indexRange  = "Index was out of range. Must be non-negative and less than the size of the collection."
	lengthRange = "Index and length must refer to a location within the string."
)

func stringMembers() []member {
	format := func(in *Instance, a []value) value { return in.composite(a[0], a[1], a[2]) }
	join := func(in *Instance, a []value) value { return in.joinItems(a[0].string(), in.notNull(a[1], "values")) }
	concat := func(in *Instance, a []value) value { return in.joinItems("", in.notNull(a[0], "values")) }
	self := func(_ *Instance, a []value) value { return a[0] }
	return []member{
		constant("string Empty", ofString("")),
		{"new(char[], [int], [int])", func(in *Instance, a []value) value {
			if a[0].null() {
				return ofString("")
			}
			return ofString(charsText(in.section(a[0].object().items, a[1], a[2])))
		}},
		{"new(char, int)", func(in *Instance, a []value) value {
			return ofString(in.pad("", in.count(a[1], "count"), charString(a[0]).string(), true))
		}},
		{"int Length", func(in *Instance, a []value) value { return ofInt(in.index(a[0].string()).length()) }},
		{"char this(int)", func(in *Instance, a []value) value {
			text := in.index(a[0].string())
			if a[1].n < 0 || a[1].int() >= text.length() {
				panic(in.outsideArray())
			}
			return text.at(a[1].int())
		}},
		{"static bool IsNullOrEmpty(string)", func(_ *Instance, a []value) value { return ofBool(a[0].n == 0) }},
		{"static bool IsNullOrWhiteSpace(string)", func(_ *Instance, a []value) value { return ofBool(strings.TrimSpace(a[0].string()) == "") }},
		{"string Substring(int, [int])", substring},
		{"string Remove(int, [int])", removeText},
		{"string Insert(int, string)", func(in *Instance, a []value) value {
			text := in.index(a[0].string())
			at := in.position(a[1], text.length(), "startIndex")
			return in.join(text.slice(0, at), in.notNull(a[2], "value").string(), text.slice(at, text.length()))
		}},
		{"string Replace(text, text)", func(in *Instance, a []value) value { return ofString(in.replace(a[0].string(), a[1], a[2])) }},
		{"string ToUpper([CultureInfo])", caseMapper(true)},
		{"string ToUpperInvariant()", caseMapper(true)},
		{"string ToLower([CultureInfo])", caseMapper(false)},
		{"string ToLowerInvariant()", caseMapper(false)},
		{"string Trim()", trimmer(strings.TrimFunc)},
		{"string Trim(params char[])", trimmer(strings.TrimFunc)},
		{"string TrimStart(params char[])", trimmer(strings.TrimLeftFunc)},
		{"string TrimEnd(params char[])", trimmer(strings.TrimRightFunc)},
		{"string PadLeft(int, [char])", padder(true)},
		{"string PadRight(int, [char])", padder(false)},
		{"bool Contains(text, [StringComparison])", containsText},
		{"bool StartsWith(string, [StringComparison])", affixTest(false)},
		{"bool StartsWith(string, bool, CultureInfo)", affixTest(false)},
		{"bool EndsWith(string, [StringComparison])", affixTest(true)},
		{"bool EndsWith(string, bool, CultureInfo)", affixTest(true)},
		{"int IndexOf(char, [int], [int])", finder(tChar, false)},
		{"int IndexOf(string, [int], [int], [StringComparison])", finder(tString, false)},
		{"int LastIndexOf(char, [int], [int])", finder(tChar, true)},
		{"int LastIndexOf(string, [int], [int], [StringComparison])", finder(tString, true)},
		{"int IndexOfAny(char[], [int], [int])", finder(tArray, false)},
		{"int LastIndexOfAny(char[], [int], [int])", finder(tArray, true)},
		{"string[] Split(params char[])", func(in *Instance, a []value) value { return in.split(a[0], a[1], maxMemory, false) }},
		{"string[] Split(char[], [int], [StringSplitOptions])", splitWith},
		{"string[] Split(string[], [int], StringSplitOptions)", splitWith},
		{"char[] ToCharArray([int], [int])", func(in *Instance, a []value) value { return ofItems(in.section(in.chars(a[0].string()), a[1], a[2])) }},
		{"string ToString([IFormatProvider])", self},
		{"object Clone()", self},
		{"static string Copy(string)", self},
		{"bool Equals(string, [StringComparison])", equalText},
		{"static bool Equals(string, string, [StringComparison])", equalText},
		{"int CompareTo(object)", compareValues},
		{"static int Compare(string, string, [StringComparison])", func(in *Instance, a []value) value { return in.order(a[0], a[1], a[2].int()) }},
		{"static int Compare(string, string, bool, [CultureInfo])", compareWithCulture},
		{"static int Compare(string, int, string, int, int, [StringComparison])", compareParts},
		{"static int Compare(string, int, string, int, int, bool, [CultureInfo])", compareParts},
		{"static int CompareOrdinal(string, string)", func(in *Instance, a []value) value { return in.order(a[0], a[1], ordinal) }},
		{"static string Format([IFormatProvider], string, params object[])", format},
		{"static string Concat(params object[])", concat},
		{"static string Concat(ICollection)", func(in *Instance, a []value) value { return in.joinGeneric("", a[0]) }},
		{"static string Join(string, params object[])", join},
		{"static string Join(string, ICollection)", func(in *Instance, a []value) value { return in.joinGeneric(a[0].string(), a[1]) }},
		{"static string Join(string, string[], int, int)", func(in *Instance, a []value) value {
			return in.joinItems(a[0].string(), value{ref: &object{t: tArray, items: in.section(in.items(a[1]), a[2], a[3])}})
		}},
	}
}

// count returns an argument that must not be negative.
func (in *Instance) count(v value, param string) int {
	if v.n < 0 {
		panic(in.outOfRange(param, "Non-negative number required."))
	}
	return v.int()
}

// position returns an argument that must lie from 0 to last.
func (in *Instance) position(v value, last int, param string) int {
	if v.n < 0 || v.int() > last {
		panic(in.outOfRange(param, indexRange))
	}
	return v.int()
}

func substring(in *Instance, a []value) value {
	text, start := in.index(a[0].string()), a[1].int()
	switch length := a[2].or(text.length() - start); {
	case start < 0:
		panic(in.outOfRange("startIndex", "StartIndex cannot be less than zero."))
	case start > text.length():
		panic(in.outOfRange("startIndex", "startIndex cannot be larger than length of string."))
	case length < 0:
		panic(in.outOfRange("length", "Length cannot be less than zero."))
	case start+length > text.length():
		panic(in.outOfRange("length", lengthRange))
	default:
		in.spend(length / 4)
		return ofString(text.slice(start, start+length))
	}
}

func removeText(in *Instance, a []value) value {
	text, start := in.index(a[0].string()), a[1].int()
	switch count := a[2].or(text.length() - start); {
	case start < 0:
		panic(in.outOfRange("startIndex", "StartIndex cannot be less than zero."))
	case !a[2].given() && count <= 0:
		panic(in.outOfRange("startIndex", "startIndex must be less than length of string."))
	case count < 0:
		panic(in.outOfRange("count", "Count cannot be less than zero."))
	case start+count > text.length():
		panic(in.outOfRange("count", "Index and count must refer to a location within the string."))
	default:
		return in.join(text.slice(0, start), text.slice(start+count, text.length()))
	}
}

func (in *Instance) replace(s string, old, replacement value) string {
	if in.notNull(old, "oldValue").n == 0 {
		panic(in.badArgument("ArgumentException", "oldValue", "String cannot be of zero length."))
	}
	count := strings.Count(s, old.string())
	in.spend(3 * count)
	in.allocate(count * replacement.int())
	return strings.Replace(s, old.string(), replacement.string(), count)
}

// caseMapper takes a string and an optional culture.
func caseMapper(upper bool) native {
	return func(in *Instance, a []value) value {
		in.spend(a[0].int())
		return ofString(mapCaseIn(in.casingCulture(a[1:]), a[0].string(), upper))
	}
}

// casingCulture returns the culture in a member's last argument, or the invariant one if the member takes none.
func (in *Instance) casingCulture(rest []value) *dotnet.Culture {
	if len(rest) == 0 {
		return dotnet.Invariant
	}
	return in.cultureOf(rest[0])
}

func hasChar(chars []value, r rune) bool {
	return slices.ContainsFunc(chars, func(c value) bool { return rune(c.n) == r })
}

func trimmer(trim func(string, func(rune) bool) string) native {
	return func(in *Instance, a []value) value {
		s := a[0].string()
		if len(a) == 1 || a[1].null() || len(a[1].object().items) == 0 {
			return ofString(detached(trim(s, unicode.IsSpace), s))
		}
		chars := a[1].object().items
		in.spend(len(s) * (len(chars) / 4))
		return ofString(detached(trim(s, func(r rune) bool { return hasChar(chars, r) }), s))
	}
}

func padder(left bool) native {
	return func(in *Instance, a []value) value {
		return ofString(in.pad(a[0].string(), in.count(a[1], "totalWidth"), charString(ofInt(a[2].or(' '))).string(), left))
	}
}

// upperIfIgnoringCase returns text in upper case if the StringComparison, or the bool, says to ignore case.
func (in *Instance) upperIfIgnoringCase(s string, mode int) string {
	if !ignoresCase(mode) {
		return s
	}
	in.spend(len(s))
	return mapCase(s, true)
}

func containsText(in *Instance, a []value) value {
	return ofBool(in.findText(a[0].string(), in.notNull(a[1], "value").string(), a[2].or(ordinal), false) >= 0)
}

func equalText(in *Instance, a []value) value {
	return ofBool(a[0].null() == a[1].null() && in.compareText(a[0].string(), a[1].string(), a[2].or(ordinal)) == 0)
}

func (in *Instance) order(a, b value, mode int) value {
	if a.null() || b.null() {
		return ofInt(in.compare(a, b))
	}
	return ofInt(in.compareText(a.string(), b.string(), mode))
}

// compareWithCulture takes two strings, whether to ignore case, and an optional culture.
func compareWithCulture(in *Instance, a []value) value {
	if a[0].null() || a[1].null() {
		return ofInt(in.compare(a[0], a[1]))
	}
	return ofInt(in.compareInCulture(a[0].string(), a[1].string(), in.cultureOf(a[3]), a[2].bool()))
}

func compareParts(in *Instance, a []value) value {
	part := func(s, start value) value {
		text := in.index(s.string())
		from := in.position(start, text.length(), "index")
		return ofString(text.slice(from, min(from+in.count(a[4], "length"), text.length())))
	}
	first, second := part(a[0], a[1]), part(a[2], a[3])
	if hasCulture := len(a) > 6; hasCulture {
		return compareWithCulture(in, []value{first, second, a[5], a[6]})
	}
	return in.order(first, second, a[5].int())
}

func splitWith(in *Instance, a []value) value {
	return in.split(a[0], a[1], in.count(ofInt(a[2].or(maxMemory)), "count"), a[3].bool())
}

// split cuts at the first of the separators that matches at each place, or at white space if there are none. Once there
// are as many parts as the limit allows, the last takes all the rest.
func (in *Instance) split(text, list value, limit int, dropEmpty bool) value {
	s := text.string()
	var separators []string
	if !list.null() {
		for _, item := range in.items(list) {
			separators = append(separators, in.toString(item.boxed(list.typ().element)))
		}
	}
	in.spend(len(s) * (1 + len(separators)))
	var parts []value
	start := 0
	for i, r := range s {
		size := 0
		if separators == nil && unicode.IsSpace(r) {
			size = len(string(r))
		}
		for _, separator := range separators {
			if size == 0 && strings.HasPrefix(s[i:], separator) {
				size = len(separator)
			}
		}
		if size == 0 || i < start {
			continue
		}
		if i > start || !dropEmpty {
			if len(parts)+1 >= limit {
				break
			}
			in.allocateInBuffer(2*len(parts)*valueSize, valueSize)
			parts = append(parts, ofString(detached(s[start:i], s)))
		}
		start = i + size
	}
	if limit > 0 && (start < len(s) || !dropEmpty) {
		parts = append(parts, ofString(detached(s[start:], s)))
	}
	return ofItems(parts)
}

// joinGeneric takes a collection that is not generic for one item, as .NET does.
func (in *Instance) joinGeneric(separator string, collection value) value {
	if t := collection.typ(); t.args == nil && t.rank == 0 {
		return ofString(in.toString(collection))
	}
	return in.joinItems(separator, collection)
}

func (in *Instance) joinItems(separator string, collection value) value {
	text := []byte{}
	for i, item := range in.enumerate(collection) {
		if i > 0 {
			text = dotnet.AppendText(text, separator)
		}
		piece := in.toString(item.boxed(collection.typ().element))
		in.spend(callCost)
		in.allocateInBuffer(len(text), len(piece)+len(separator))
		text = dotnet.AppendText(text, piece)
	}
	return ofBuffer(text)
}
