package jsonlines

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// appendText appends a JSON string.
func appendText(dst []byte, text string) []byte {
	return append(appendUnquoted(append(dst, '"'), text), '"')
}

// appendUnquoted appends what stands between the quotes. A file's name, or a value taken from bytes, need not be UTF-8, and is made so.
func appendUnquoted(dst []byte, text string) []byte {
	if plainUntil(text, 0) == len(text) {
		return append(dst, text...)
	}
	appended, isUTF8 := appendEscaped(dst, text)
	if !isUTF8 {
		appended, _ = appendEscaped(dst, strings.ToValidUTF8(text, string(utf8.RuneError)))
	}
	return appended
}

// appendUTF8 appends a JSON string, which is valid only if the text is UTF-8.
func appendUTF8(dst []byte, text string) (_ []byte, isUTF8 bool) {
	dst, isUTF8 = appendEscaped(append(dst, '"'), text)
	return append(dst, '"'), isUTF8
}

// appendEscaped is appendUnquoted, but bytes that are not UTF-8 are copied as they are.
func appendEscaped(dst []byte, text string) (_ []byte, isUTF8 bool) {
	const hex = "0123456789abcdef"
	isUTF8 = true
	written := 0
	for i := plainUntil(text, 0); i < len(text); i = plainUntil(text, i) {
		c := text[i]
		if c >= utf8.RuneSelf {
			_, size := utf8.DecodeRuneInString(text[i:])
			isUTF8 = isUTF8 && size > 1
			i += size
			continue
		}
		dst = append(dst, text[written:i]...)
		switch c {
		case '"', '\\':
			dst = append(dst, '\\', c)
		case '\n':
			dst = append(dst, `\n`...)
		case '\r':
			dst = append(dst, `\r`...)
		default:
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
		i++
		written = i
	}
	return append(dst, text[written:]...), isUTF8
}

// plainUntil returns the offset of the first byte from i on that JSON must escape or that is not ASCII, or len(text).
func plainUntil(text string, i int) int {
	data := unsafe.Slice(unsafe.StringData(text), len(text))
	for ; i < len(data)-31; i += 32 {
		block := (*[32]byte)(data[i : i+32])
		if notPlain(wordIn(block, 0))|notPlain(wordIn(block, 8))|notPlain(wordIn(block, 16))|notPlain(wordIn(block, 24)) != 0 {
			break
		}
	}
	for ; i < len(data)-7; i += 8 {
		if found := notPlain(binary.LittleEndian.Uint64(data[i : i+8])); found != 0 {
			return i + bits.TrailingZeros64(found)>>3
		}
	}
	// The last word may overlap what has been found plain, or a character that has been dealt with.
	if len(data) >= 8 && notPlain(binary.LittleEndian.Uint64(data[len(data)-8:])) == 0 {
		return len(data)
	}
	if len(data) >= 4 && len(data) < 8 {
		first, last := binary.LittleEndian.Uint32(data), binary.LittleEndian.Uint32(data[len(data)-4:])
		if notPlain(uint64(first)<<32|uint64(last)) == 0 {
			return len(data)
		}
	}
	for i < len(text) && notPlain(uint64(text[i]))&0x80 == 0 {
		i++
	}
	return i
}

func wordIn(block *[32]byte, at int) uint64 { return binary.LittleEndian.Uint64(block[at:]) }

// notPlain sets the high bit of the first of eight bytes that is a control character, a quote, a backslash or not ASCII.
//
// A subtraction borrows from the high bit of each byte that is below what is subtracted, and perhaps from later bytes.
// Flipping one bit swaps the quote with the space, so that one subtraction finds it with the control characters.
func notPlain(word uint64) uint64 {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	return (word | ((word ^ ones*2) - ones*'!') | ((word ^ ones*'\\') - ones)) & highs
}
