package csharp

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func charMembers() []member {
	members := append(scalarMembers(tChar)(),
		constant("char MinValue", value{}), constant("char MaxValue", ofInt(0xFFFF)),
		member{"static string ToString(char)", func(_ *Instance, a []value) value { return charString(a[0]) }},
		member{"static string ConvertFromUtf32(int)", func(in *Instance, a []value) value {
			return ofString(string(rune(in.position(a[0], unicode.MaxRune, "utf32"))))
		}},
		member{"static double GetNumericValue(char)", func(in *Instance, a []value) value {
			r := rune(a[0].n)
			if unicode.IsNumber(r) && r >= utf8.RuneSelf {
				in.refuse(unsupportedValue("numeric value of", string(r)))
			}
			return ofFloat(float64(strings.IndexRune("0123456789", r)))
		}},
	)
	for _, signature := range [...]string{"ToUpper(char, [CultureInfo])", "ToUpperInvariant(char)", "ToLower(char, [CultureInfo])", "ToLowerInvariant(char)"} {
		upper := strings.HasPrefix(signature, "ToUpper")
		members = append(members, member{"static char " + signature, func(in *Instance, a []value) value {
			return ofInt(int(mapRuneIn(in.casingCulture(a[1:]), rune(a[0].n), upper)))
		}})
	}
	add := func(name string, test func(rune) bool) {
		members = append(members,
			member{"static bool " + name + "(char)", func(_ *Instance, a []value) value { return ofBool(test(rune(a[0].n))) }},
			member{"static bool " + name + "(string, int)", func(in *Instance, a []value) value {
				text := in.index(in.notNull(a[0], "s").string())
				return ofBool(test(rune(text.at(in.position(a[1], text.length()-1, "index")).n)))
			}})
	}
	add("IsDigit", unicode.IsDigit)
	add("IsLetter", unicode.IsLetter)
	add("IsLetterOrDigit", func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	add("IsNumber", unicode.IsNumber)
	add("IsWhiteSpace", unicode.IsSpace)
	add("IsUpper", unicode.IsUpper)
	add("IsLower", unicode.IsLower)
	add("IsPunctuation", unicode.IsPunct)
	add("IsSymbol", unicode.IsSymbol)
	add("IsControl", unicode.IsControl)
	add("IsSeparator", func(r rune) bool { return unicode.Is(unicode.Z, r) })
	add("IsSurrogate", func(r rune) bool { return r >= 0xD800 && r < 0xE000 })
	add("IsHighSurrogate", func(r rune) bool { return r >= 0xD800 && r < 0xDC00 })
	add("IsLowSurrogate", func(r rune) bool { return r >= 0xDC00 && r < 0xE000 })
	return members
}
