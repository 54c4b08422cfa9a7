package dotnet

import (
	"unicode/utf16"
	"unicode/utf8"
)

// Strings are kept as UTF-8, since they come from and go to XML, and are indexed as UTF-16, as in .NET.
// A lone surrogate takes the three bytes that its number would have, until its other half is appended.

// UnitCount returns how many UTF-16 units a text has.
func UnitCount(s string) (n int) {
	for i := range len(s) {
		if b := s[i]; b >= 0xF0 {
			n += 2
		} else if b&0xC0 != 0x80 {
			n++
		}
	}
	return n
}

// SurrogateAt returns the lone surrogate that s starts with, or 0.
func SurrogateAt(s string) rune {
	if len(s) < 3 || s[0] != 0xED || s[1] < 0xA0 {
		return 0
	}
	return 0xD000 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F)
}

// Units returns a text as UTF-16.
func Units(s string) []uint16 {
	units := make([]uint16, 0, len(s))
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if half := SurrogateAt(s); half != 0 {
			units = append(units, uint16(half))
			size = 3
		} else {
			units = utf16.AppendRune(units, r)
		}
		s = s[size:]
	}
	return units
}

// AppendChar appends a character or a surrogate. A low surrogate joins a high one that dst ends in.
func AppendChar(dst []byte, r rune) []byte {
	if !utf16.IsSurrogate(r) {
		return utf8.AppendRune(dst, r)
	}
	if end := len(dst) - 3; end >= 0 {
		if whole := utf16.DecodeRune(SurrogateAt(string(dst[end:])), r); whole != utf8.RuneError {
			return utf8.AppendRune(dst[:end], whole)
		}
	}
	return append(dst, 0xED, 0x80|byte(r>>6&0x3F), 0x80|byte(r&0x3F))
}

// AppendText appends a text, and joins a pair of surrogates that meets at the seam.
func AppendText(dst []byte, s string) []byte {
	if half := SurrogateAt(s); half != 0 {
		dst = AppendChar(dst, half)
		s = s[3:]
	}
	return append(dst, s...)
}
