package charset

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

type utf16Codec struct{ bigEndian bool }

func (c utf16Codec) unit(src []byte) rune {
	if c.bigEndian {
		return rune(binary.BigEndian.Uint16(src))
	}
	return rune(binary.LittleEndian.Uint16(src))
}

func (c utf16Codec) appendUnit(dst []byte, unit rune) []byte {
	if c.bigEndian {
		return binary.BigEndian.AppendUint16(dst, uint16(unit))
	}
	return binary.LittleEndian.AppendUint16(dst, uint16(unit))
}

// shift is where in each 16 bits of a little-endian word an ASCII character lies.
func (c utf16Codec) shift() int {
	if c.bigEndian {
		return 8
	}
	return 0
}

func (c utf16Codec) decode(dst, src []byte, atEnd bool) ([]byte, int) {
	dst = slices.Grow(dst, len(src)/2)
	rest, shift := src, c.shift()
	for len(rest) >= 2 {
		// Four ASCII characters at a time: squeeze the zero bytes out of a word.
		for len(rest) >= 8 {
			four := bits.RotateLeft64(binary.LittleEndian.Uint64(rest), -shift)
			if four&0xFF80FF80FF80FF80 != 0 {
				break
			}
			four = (four | four>>8) & 0x0000FFFF0000FFFF
			dst = binary.LittleEndian.AppendUint32(dst, uint32(four|four>>16))
			rest = rest[8:]
		}
		if len(rest) < 2 {
			break
		}
		switch r := c.unit(rest); {
		case !utf16.IsSurrogate(r):
			dst, rest = utf8.AppendRune(dst, r), rest[2:]
		case len(rest) < 4 && !atEnd:
			return dst, len(src) - len(rest)
		case len(rest) >= 4 && utf16.DecodeRune(r, c.unit(rest[2:])) != utf8.RuneError:
			dst = utf8.AppendRune(dst, utf16.DecodeRune(r, c.unit(rest[2:])))
			rest = rest[4:]
		default:
			dst, rest = appendEscaped(dst, rest[:2]...), rest[2:]
		}
	}
	if atEnd {
		return appendEscaped(dst, rest...), len(src)
	}
	return dst, len(src) - len(rest)
}

func (c utf16Codec) encode(dst []byte, text string) ([]byte, int) {
	dst = slices.Grow(dst, 2*len(text))
	rest, shift := bytesOf(text), c.shift()
	for {
		// Four ASCII characters at a time: spread them over a word, with a zero byte beside each.
		for len(rest) >= 4 {
			four := uint64(binary.LittleEndian.Uint32(rest))
			if four&highBits != 0 {
				break
			}
			four = (four | four<<16) & 0x0000FFFF0000FFFF
			four = (four | four<<8) & 0x00FF00FF00FF00FF
			dst = binary.LittleEndian.AppendUint64(dst, bits.RotateLeft64(four, shift))
			rest = rest[4:]
		}
		r, size := utf8.DecodeRune(rest)
		switch {
		case r == utf8.RuneError && size <= 1:
			return dst, len(text) - len(rest)
		case r > 0xFFFF:
			high, low := utf16.EncodeRune(r)
			dst = c.appendUnit(c.appendUnit(dst, high), low)
		default:
			dst = c.appendUnit(dst, r)
		}
		rest = rest[size:]
	}
}

func (utf16Codec) runeLen(r rune) int { return 2 * max(utf16.RuneLen(r), 1) }

type utf32Codec struct {
	order interface {
		binary.ByteOrder
		binary.AppendByteOrder
	}
}

func (c utf32Codec) decode(dst, src []byte, atEnd bool) ([]byte, int) {
	rest := src
	for ; len(rest) >= 4; rest = rest[4:] {
		if r := rune(c.order.Uint32(rest)); utf8.ValidRune(r) {
			dst = utf8.AppendRune(dst, r)
		} else {
			dst = appendEscaped(dst, rest[:4]...)
		}
	}
	if atEnd {
		return appendEscaped(dst, rest...), len(src)
	}
	return dst, len(src) - len(rest)
}

func (c utf32Codec) encode(dst []byte, text string) ([]byte, int) {
	for at := 0; ; {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == utf8.RuneError && size <= 1 {
			return dst, at
		}
		dst, at = c.order.AppendUint32(dst, uint32(r)), at+size
	}
}

func (utf32Codec) runeLen(rune) int { return 4 }
