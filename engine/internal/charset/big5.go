package charset

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/traditionalchinese"
)

// big5 is Windows' code page 950. The library has the web's Big5, which adds the Hong Kong supplement.
// Windows leaves those codes to each user's own characters, so here they are invalid.
type big5 struct{ *multiByte }

// The web reads the last code as a half-width square.
const (
	darkShade     = "▓"
	darkShadeCode = "\xF9\xFE"
)

func newBig5() big5 {
	return big5{&multiByte{encoding: &traditionalchinese.Big5, avoids: differsFromWindows}}
}

func differsFromWindows(code uint16) bool {
	return code < 0xA140 || 0xA3C0 <= code && code <= 0xA3E0 || 0xC6A1 <= code && code <= 0xC8FE || code >= 0xF9FE
}

// decode leaves to the library the stretches between the codes that it reads differently.
func (c big5) decode(dst, src []byte, atEnd bool) ([]byte, int) {
	start := 0
	for at := 0; at+1 < len(src); {
		if !isBig5Pair(src[at], src[at+1]) {
			at++
			continue
		}
		pair := src[at : at+2]
		if differsFromWindows(binary.BigEndian.Uint16(pair)) {
			dst, _ = c.multiByte.decode(dst, src[start:at], true)
			if string(pair) == darkShadeCode {
				dst = append(dst, darkShade...)
			} else {
				dst = appendEscaped(dst, pair...)
			}
			start = at + len(pair)
		}
		at += len(pair)
	}
	dst, used := c.multiByte.decode(dst, src[start:], atEnd)
	return dst, start + used
}

func isBig5Pair(lead, trail byte) bool {
	return 0x81 <= lead && lead <= 0xFE && (0x40 <= trail && trail <= 0x7E || 0xA1 <= trail && trail <= 0xFE)
}

func (c big5) encode(dst []byte, text string) ([]byte, int) {
	for at := 0; ; at += len(darkShade) {
		var used int
		dst, used = c.multiByte.encode(dst, text[at:])
		at += used
		if !strings.HasPrefix(text[at:], darkShade) {
			return dst, at
		}
		dst = append(dst, darkShadeCode...)
	}
}

func (c big5) runeLen(r rune) int {
	if shade, _ := utf8.DecodeRuneInString(darkShade); r == shade {
		return len(darkShadeCode)
	}
	return c.multiByte.runeLen(r)
}
