package xmldoc

import (
	"encoding/binary"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/charset"
)

// valuePlace is where a value is written. Its number serves mayNeedEscape.
type valuePlace uint64

const (
	inElement   valuePlace = ones * 0x21
	inAttribute valuePlace = ones * 0x25
)

func placeFor(isAttribute bool) valuePlace {
	if isAttribute {
		return inAttribute
	}
	return inElement
}

// mayNeedEscape sets a high bit if a word has a control character, <, > or &. In an attribute it also finds
// the double quote, and with it $, % and the apostrophe.
//
// Flipping two bits puts & right above the control characters, and the quote a little higher, so one subtraction
// finds them all. Setting one bit turns < into >.
func (p valuePlace) mayNeedEscape(word uint64) uint64 {
	return (((word ^ ones*6) - uint64(p)) | equalTo(word|ones*2, '>')) &^ word
}

// copyPlain copies text to the start of room, and reports whether it surely needed no escape.
// Loads overlap instead of looping over the last few bytes, because most values are short.
func copyPlain(room []byte, text string, place valuePlace) bool {
	data, size := bytesOf(text), len(text)
	switch {
	case size >= 8:
		last := wordAt(data, size-8)
		found := place.mayNeedEscape(last)
		binary.LittleEndian.PutUint64(room[size-8:size], last)
		for i := 0; i < size-8; i += 8 {
			word := wordAt(data, i)
			found |= place.mayNeedEscape(word)
			binary.LittleEndian.PutUint64(room[i:i+8], word)
		}
		return found&highs == 0
	case size >= 4:
		first := binary.LittleEndian.Uint32(data)
		last := binary.LittleEndian.Uint32(data[size-4:])
		binary.LittleEndian.PutUint32(room, first)
		binary.LittleEndian.PutUint32(room[size-4:size], last)
		return place.mayNeedEscape(uint64(first)<<32|uint64(last))&highs == 0
	case size > 0:
		first := data[0]
		middle := data[size>>1]
		last := data[size-1]
		room[0] = first
		room[size>>1] = middle
		room[size-1] = last
		return place.mayNeedEscape(uint64(first)|uint64(middle)<<8|uint64(last)<<16|ones*'a'&^0xFFFFFF)&highs == 0
	}
	return true
}

// escaped is what is written for one byte of UTF-8.
type escaped struct {
	text [longestEscape + 1]byte
	size uint8
}

const longestEscape = len("&quot;")

var elementEscapes, attributeEscapes = escapeEachByte(false), escapeEachByte(true)

func escapeEachByte(isAttribute bool) *[256]escaped {
	var all [256]escaped
	for b := range all {
		s := &all[b]
		s.size = uint8(len(appendWithEscapes(s.text[:0], string([]byte{byte(b)}), isAttribute, nil)))
	}
	return &all
}

func (p valuePlace) escapes() *[256]escaped {
	if p == inAttribute {
		return attributeEscapes
	}
	return elementEscapes
}

var mayBeEscaped = func() (table [256]bool) {
	for b := range table {
		table[b] = b < ' ' || strings.ContainsRune(`<>&"`, rune(b))
	}
	return table
}()

// nextToEscape returns the offset of the first byte from i on that may need an escape, or len(text).
func nextToEscape(text string, i int, page *charset.Encoding) int {
	// The last word may overlap what comes before i, which is shifted out.
	for page == nil && len(text) >= 8 && i < len(text) {
		at := min(i, len(text)-8)
		found := inAttribute.mayNeedEscape(wordAt(bytesOf(text), at)) & highs >> (8 * uint(i-at) & 63)
		if found != 0 {
			return i + firstFound(found)
		}
		i = at + 8
	}
	for i < len(text) && !mayBeEscaped[text[i]] && (page == nil || text[i] < utf8.RuneSelf) {
		i++
	}
	return i
}

// appendEscaped writes text or an attribute's value. With a code page, what that lacks becomes a reference.
func appendEscaped(dst []byte, text string, isAttribute bool, page *charset.Encoding) []byte {
	// Most text needs no escape: copy it while checking, and start again if it did.
	if end := len(dst) + len(text); page == nil && end <= cap(dst) && copyPlain(dst[len(dst):end], text, placeFor(isAttribute)) {
		return dst[:end]
	}
	return appendWithEscapes(dst, text, isAttribute, page)
}

func appendWithEscapes(dst []byte, text string, isAttribute bool, page *charset.Encoding) []byte {
	written := 0
	for i := nextToEscape(text, 0, page); i < len(text); i = nextToEscape(text, i+1, page) {
		b := text[i]
		escape, size := "", 1
		switch {
		case b == '<':
			escape = "&lt;"
		case b == '>':
			escape = "&gt;"
		case b == '&':
			escape = "&amp;"
		case b == '"' && isAttribute:
			escape = "&quot;"
		case b < ' ' && (isAttribute || b != '\n' && b != '\t'):
			escape = characterReference(rune(b))
		case b >= 0xC0:
			var r rune
			r, size = utf8.DecodeRuneInString(text[i:])
			if page.Has(r) {
				continue
			}
			escape = characterReference(r)
		default:
			continue
		}
		dst = append(append(dst, text[written:i]...), escape...)
		i += size - 1
		written = i + 1
	}
	return append(dst, text[written:]...)
}

func characterReference(r rune) string {
	if r == '\r' {
		return "&#xD;"
	}
	return "&#x" + strings.ToUpper(strconv.FormatInt(int64(r), 16)) + ";"
}

// appendCDATA leaves the section for whatever cannot stand inside one.
func appendCDATA(dst []byte, text string, page *charset.Encoding) []byte {
	dst = append(dst, "<![CDATA["...)
	written := 0
	for i, r := range text {
		switch {
		case r == '>' && strings.HasSuffix(text[:i], "]]"):
			dst = append(append(dst, text[written:i]...), "]]><![CDATA["...)
			written = i
		case r < ' ' && r != '\n' && r != '\t', page != nil && r != utf8.RuneError && !page.Has(r):
			dst = append(append(dst, text[written:i]...), "]]>"+characterReference(r)+"<![CDATA["...)
			written = i + utf8.RuneLen(r)
		}
	}
	return append(append(dst, text[written:]...), "]]>"...)
}

func appendDeclaration(dst []byte, prefix, uri string, page *charset.Encoding) []byte {
	dst = append(dst, " xmlns"...)
	if prefix != "" {
		dst = append(append(dst, ':'), prefix...)
	}
	return appendValue(dst, uri, page)
}

func appendValue(dst []byte, value string, page *charset.Encoding) []byte {
	return append(appendEscaped(append(dst, `="`...), value, true, page), '"')
}
