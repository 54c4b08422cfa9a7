package csharp

import (
	"strings"
	"unicode"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
)

// Unless they are told otherwise, IndexOf, StartsWith and their kin search for a string by the rules of a culture.
// For nearly all text that is the same as searching for its characters. Two of the exceptions are simple, and are
// followed here: a ligature equals its letters, so that "Straße" holds "ss", and a byte order mark or a joiner counts
// for nothing. Combining accents are refused where they could decide, since each version of Windows has its own rules.

// searchText is a text as a culture's search sees it.
type searchText struct {
	text string
	// origins gives, for each byte of text and for its end, the offset in the original. It is -1 inside
	// the letters of a ligature, where no match may start or end. It is nil if text is the original.
	origins []int
}

func isIgnorable(r rune) bool { return r == '\uFEFF' || r >= '\u200C' && r <= '\u200F' }

func lettersOf(r rune) string {
	letters := dotnet.Ligature(unicode.ToLower(r))
	if unicode.IsUpper(r) {
		return strings.ToUpper(letters)
	}
	return letters
}

func isIrregular(r rune) bool { return r >= 0xC0 && (isIgnorable(r) || lettersOf(r) != "") }

func spelledOut(original string, ignoreCase bool) searchText {
	var s searchText
	var text strings.Builder
	for at, r := range original {
		if isIgnorable(r) {
			continue
		}
		piece := lettersOf(r)
		if piece == "" {
			piece = string(r)
		}
		if ignoreCase {
			piece = mapCase(piece, true)
		}
		text.WriteString(piece)
		s.origins = append(s.origins, at)
		for range len(piece) - 1 {
			s.origins = append(s.origins, -1)
		}
	}
	s.origins = append(s.origins, len(original))
	s.text = text.String()
	return s
}

func (s searchText) matchesAt(at int, part string) bool {
	return at >= 0 && strings.HasPrefix(s.text[at:], part) && s.origins[at] >= 0 && s.origins[at+len(part)] >= 0
}

// index returns the offset in the original of the first or last match, or -1.
func (s searchText) index(part string, last bool) int {
	found := -1
	for at := range len(s.text) + 1 {
		if s.matchesAt(at, part) {
			found = s.origins[at]
			if !last {
				break
			}
		}
	}
	return found
}

// needsCulture reports whether a search by culture may find something other than an ordinal one does.
func (in *Instance) needsCulture(text, part string, mode int) bool {
	if mode >= ordinal || isASCII(part) && !strings.ContainsFunc(part, unicode.IsLetter) {
		return false
	}
	in.spend(len(text) / bytesPerStep)
	if isASCII(text) && isASCII(part) {
		return false
	}
	in.checkAccents(text, part)
	if !strings.ContainsFunc(text, isIrregular) && !strings.ContainsFunc(part, isIrregular) {
		return false
	}
	in.allocate(16 * len(text))
	in.spend(len(text) * (1 + len(part)/bytesPerStep))
	return true
}

// checkAccents refuses a search in which a letter with a combining accent might be matched, in whole or in part.
func (in *Instance) checkAccents(text, part string) {
	mayDecide := strings.ContainsFunc(part, dotnet.IsCombiningAccent)
	var previous rune
	for _, r := range text {
		if dotnet.IsCombiningAccent(r) {
			mayDecide = mayDecide || !isASCII(part) || strings.HasSuffix(mapCase(part, true), string(dotnet.Invariant.Upper(previous)))
		}
		previous = r
	}
	if mayDecide {
		in.refuseUnlessAccepted(syntax.Unsupported(diag.Span{}, "searching by culture among combining accents").
			Hintf("pass StringComparison.Ordinal, or accept that an accent counts as a character of its own"))
	}
}

// affixTest is StartsWith or EndsWith. Its option is a StringComparison, or a bool that says to ignore case.
func affixTest(atEnd bool) native {
	return func(in *Instance, a []value) value {
		text := a[0].string()
		part := in.notNull(a[1], "value").string()
		switch mode := a[2].int(); {
		case in.needsCulture(text, part, mode):
			whole := spelledOut(text, ignoresCase(mode))
			part = spelledOut(part, ignoresCase(mode)).text
			if atEnd {
				return ofBool(whole.matchesAt(len(whole.text)-len(part), part))
			}
			return ofBool(whole.matchesAt(0, part))
		case atEnd:
			return ofBool(strings.HasSuffix(in.upperIfIgnoringCase(text, mode), in.upperIfIgnoringCase(part, mode)))
		default:
			return ofBool(strings.HasPrefix(in.upperIfIgnoringCase(text, mode), in.upperIfIgnoringCase(part, mode)))
		}
	}
}

// findText returns how many UTF-16 units come before the first or last match, or -1.
func (in *Instance) findText(text, part string, mode int, last bool) int {
	original := text
	text, folded := in.upperIfIgnoringCase(text, mode), in.upperIfIgnoringCase(part, mode)
	at := strings.Index(text, folded)
	if last {
		at = min(strings.LastIndex(text, folded), max(len(text)-1, 0))
	}
	// What lies well past the first match cannot change it, and a loop that walks along a text must not pay for that.
	relevant := original
	if at >= 0 && !last && len(text) == len(original) {
		relevant = original[:min(at+len(part)+len("\u0301"), len(original))]
	}
	if in.needsCulture(relevant, part, mode) {
		text = original
		at = spelledOut(original, ignoresCase(mode)).index(spelledOut(part, ignoresCase(mode)).text, last)
	}
	return unitsBefore(text, at)
}

func unitsBefore(text string, offset int) int {
	if offset < 0 {
		return -1
	}
	return dotnet.UnitCount(text[:offset])
}

// searchWindow returns the part of a string that IndexOf's optional start and count choose, and where it begins.
// A search from the end counts backwards from its start.
func (in *Instance) searchWindow(s, start, count value, last bool) (window string, from int) {
	text := in.index(s.string())
	from = in.position(ofInt(start.or(0)), text.length(), "startIndex")
	to := from + count.or(text.length()-from)
	if last {
		to = min(start.or(text.length())+1, text.length())
		from = to - count.or(to)
	}
	switch {
	case from < 0 || to < from || to > text.length():
		panic(in.outOfRange("count", "Count must be positive and count must refer to a location within the string/array/collection."))
	case text.units == nil:
		return text.text[from:to], from
	case to-from == text.length():
		return text.text, from
	}
	in.spend(to - from)
	return text.slice(from, to), from
}

// finder is IndexOf and its kin. They look for a string, a char, or any of an array of chars.
func finder(wanted *typ, last bool) native {
	return func(in *Instance, a []value) value {
		if wanted != tChar {
			in.notNull(a[1], "value")
		}
		window, from := in.searchWindow(a[0], a[2], a[3], last)
		var at int
		switch wanted {
		case tString:
			in.spend(a[1].int() / 4)
			at = in.findText(window, a[1].string(), a[4].int(), last)
		case tChar:
			at = in.findText(window, charString(a[1]).string(), ordinal, last)
		default:
			chars := a[1].object().items
			in.spend(len(window) * (len(chars) / 4))
			index := strings.IndexAny
			if last {
				index = strings.LastIndexAny
			}
			at = unitsBefore(window, index(window, charsText(chars)))
		}
		if at < 0 {
			in.spend(len(window) / 4)
			return ofInt(-1)
		}
		in.spend(at / 4)
		return ofInt(from + at)
	}
}
