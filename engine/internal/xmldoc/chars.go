package xmldoc

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// Text is searched eight bytes at a time. Each test below sets the high bit of the bytes that it
// finds; a borrow can set it in later bytes too, so only the first is certain.
const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

func equalTo(word uint64, b byte) uint64 { return (word ^ ones*uint64(b)) - ones }

// controlOrHigh finds control characters and every byte that is not ASCII.
func controlOrHigh(word uint64) uint64 { return (word - ones*' ') | word }

func firstFound(found uint64) int { return bits.TrailingZeros64(found) >> 3 }

func wordAt(data []byte, i int) uint64 { return binary.LittleEndian.Uint64(data[i : i+8 : i+8]) }

// loadWord is wordAt for a caller that has checked the bounds.
func loadWord(start unsafe.Pointer, i int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(start, i))[:])
}

// bytesOf views a string as bytes, for reading only.
func bytesOf(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

// plainUntil returns the offset of the first <, &, stop, control character or non-ASCII byte from i on.
func plainUntil(data []byte, i int, stop byte) int {
	for ; i+8 <= len(data); i += 8 {
		word := wordAt(data, i)
		if found := (controlOrHigh(word) | equalTo(word, '<') | equalTo(word, '&') | equalTo(word, stop)) & highs; found != 0 {
			return i + firstFound(found)
		}
	}
	for ; i < len(data); i++ {
		if b := data[i]; b < ' ' || b >= utf8.RuneSelf || b == '<' || b == '&' || b == stop {
			break
		}
	}
	return i
}

// InvalidAt returns the offset of the first invalid UTF-8 or character that XML forbids, or -1.
func InvalidAt(text string) int {
	for i := skipAllowedASCII(text, 0); i < len(text); i = skipAllowedASCII(text, i) {
		size := characterSize(text[i:])
		if size == 0 {
			return i
		}
		i += size
	}
	return -1
}

// skipAllowedASCII returns the offset of the first byte from i on that is not ASCII or that XML forbids, or len(text).
func skipAllowedASCII(text string, i int) int {
	start := unsafe.Pointer(unsafe.StringData(text))
	for last := len(text) - 16; i <= last; i += 16 {
		first, second := loadWord(start, i), loadWord(start, i+8)
		first, second = allowedASCII(first), allowedASCII(second)
		if first&second&highs == highs {
			continue
		}
		if first&highs != highs {
			return i + firstFound(^first&highs)
		}
		return i + 8 + firstFound(^second&highs)
	}
	for i < len(text) && allowedASCII(uint64(text[i]))&0x80 != 0 {
		i++
	}
	return i
}

// allowedASCII sets the high bit of tabs, line ends and the ASCII from the space up.
//
// Each sum carries into the high bit of the bytes that reach some number. Being allowed changes at each of those
// numbers, so a byte is allowed if it reaches an odd count of them.
func allowedASCII(word uint64) uint64 {
	const (
		tab    = highs - ones*'\t'
		pastLF = highs - ones*('\n'+1)
		cr     = highs - ones*'\r'
		pastCR = highs - ones*('\r'+1)
		space  = highs - ones*' '
	)
	return ((word + tab) ^ (word + pastLF) ^ (word + cr) ^ (word + pastCR) ^ (word + space)) &^ word
}

// characterSize returns the size of the first character, or 0 if it is invalid or forbidden.
func characterSize(text string) int {
	if len(text) > 1 && IsTwoByteCharacter(text[0], text[1]) {
		return 2
	}
	r, size := utf8.DecodeRuneInString(text)
	if r == utf8.RuneError && size <= 1 || !isCharacter(r) {
		return 0
	}
	return size
}

// IsTwoByteCharacter reports whether two bytes are one character. XML allows all such, and they are most letters of Europe.
func IsTwoByteCharacter(first, second byte) bool {
	return first-0xC2 <= 0xDF-0xC2 && second&0xC0 == 0x80
}

func isCharacter(r rune) bool {
	return ' ' <= r && r < 0xD800 || r == '\t' || r == '\n' || r == '\r' || 0xE000 <= r && r <= 0xFFFD || 0x10000 <= r && r <= utf8.MaxRune
}

func isSpace(b byte) bool { return b <= ' ' && (b == ' ' || b == '\n' || b == '\t' || b == '\r') }

func skipSpace(text string, i int) int {
	for i < len(text) && isSpace(text[i]) {
		i++
	}
	return i
}

// IsBlank reports whether text holds nothing but XML's white space.
func IsBlank(text string) bool { return skipSpace(text, 0) == len(text) }

// nameEnd returns where a name that starts at i must end. It does not check the name.
func nameEnd(text string, i int) int {
	for i < len(text) && mayBeInName(text[i]) {
		i++
	}
	return i
}

func mayBeInName(b byte) bool {
	return (b|0x20)-'a' < 26 || b-'0' <= ':'-'0' || b >= utf8.RuneSelf || b == '_' || b == '-' || b == '.'
}

// IsName reports whether s is an XML name without a colon.
func IsName(s string) bool {
	for i, r := range s {
		if !isNameStart(r) && (i == 0 || !isNameRest(r)) {
			return false
		}
	}
	return s != "" && utf8.ValidString(s)
}

func isNameStart(r rune) bool {
	switch {
	case r < 0xC0:
		return 'a' <= r|0x20 && r|0x20 <= 'z' || r == '_'
	case r < 0x2000:
		return r != 0xD7 && r != 0xF7 && r != 0x37E && (r < 0x300 || r >= 0x370)
	}
	return r == 0x200C || r == 0x200D || 0x2070 <= r && r <= 0x218F || 0x2C00 <= r && r <= 0x2FEF || 0x3001 <= r && r <= 0xD7FF ||
		0xF900 <= r && r <= 0xFDCF || 0xFDF0 <= r && r <= 0xFFFD || 0x10000 <= r && r <= 0xEFFFF
}

func isNameRest(r rune) bool {
	return '0' <= r && r <= '9' || r == '-' || r == '.' || r == 0xB7 || 0x300 <= r && r <= 0x36F || r == 0x203F || r == 0x2040
}

// withLineFeeds turns every line end into a line feed, as XML reads them.
func withLineFeeds(text string) string {
	if strings.IndexByte(text, '\r') < 0 {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
