package csharp

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

// translatePattern rewrites what regexp2 reads otherwise than .NET. A character beyond U+FFFF becomes the two
// surrogates that it is matched as, and a named block such as \p{IsGreek} becomes a range. If the pattern has
// a \p{name} that .NET does not know, that name is returned instead.
func translatePattern(pattern string) (translated, unknownName string) {
	var out strings.Builder
	classDepth := 0 // more than 1 in a subtraction, such as [a-z-[aeiou]]
	units := dotnet.Units(pattern)
	for i := 0; i < len(units); i++ {
		r := rune(units[i])
		switch {
		case utf16.IsSurrogate(r):
			fmt.Fprintf(&out, `\u%04X`, r)
			continue
		case r == '\\' && i+1 < len(units):
			name, size := propertyAt(units[i:])
			first, last, isBlock := dotnet.UnicodeBlock(name)
			switch {
			case isBlock:
				out.WriteString(blockClass(first, last, units[i+1] == 'P', classDepth > 0))
				i += size - 1
				continue
			case size > 0 && (unicode.Categories[name] == nil || name == "LC"):
				return "", name
			case utf16.IsSurrogate(rune(units[i+1])):
				continue
			}
			out.WriteByte('\\')
			i++
			r = rune(units[i])
		case r == '[' && (classDepth == 0 || units[i-1] == '-'):
			classDepth++
		case r == ']' && classDepth > 0 && !opensClass(out.String()):
			classDepth--
		}
		out.WriteRune(r)
	}
	return out.String(), ""
}

// opensClass reports whether a pattern ends in the start of a class, where ] stands for itself.
func opensClass(pattern string) bool {
	pattern = strings.TrimSuffix(pattern, "^")
	return strings.HasSuffix(pattern, "[") && !strings.HasSuffix(pattern, `\[`)
}

// propertyAt reads \p{name} or \P{name}. The size is 0 if the units start with neither.
func propertyAt(units []uint16) (name string, size int) {
	const longest = 60
	text := string(utf16.Decode(units[:min(len(units), longest)]))
	if !strings.HasPrefix(text, `\p{`) && !strings.HasPrefix(text, `\P{`) {
		return "", 0
	}
	name, _, _ = strings.Cut(text[len(`\p{`):], "}")
	return name, len(`\p{}`) + len(name)
}

func blockClass(first, last rune, isNegated, isInClass bool) string {
	span := func(from, to rune) string {
		if from > to {
			return ""
		}
		return fmt.Sprintf(`\u%04X-\u%04X`, from, to)
	}
	ranges := span(first, last)
	if isNegated {
		ranges = span(0, first-1) + span(last+1, 0xFFFF)
	}
	if isInClass {
		return ranges
	}
	return "[" + ranges + "]"
}

// escapePattern is Regex.Escape, which leaves ] and } as they are.
func escapePattern(text string) string {
	var out []byte
	for _, b := range []byte(text) {
		if at := strings.IndexByte("\t\n\f\r", b); at >= 0 {
			out = append(out, '\\', "tnfr"[at])
		} else if strings.IndexByte(`\*+?|{[()^$.# `, b) >= 0 {
			out = append(out, '\\', b)
		} else {
			out = append(out, b)
		}
	}
	return string(out)
}
