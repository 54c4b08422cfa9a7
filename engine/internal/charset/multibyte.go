package charset

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

// multiByte is a Chinese, Japanese or Korean code page. None has shift states, so any goroutine
// can convert any stretch of text with the same transformer.
type multiByte struct {
	encoding *encoding.Encoding
	// avoids, if set, tells the two-byte codes that the encoder writes and Windows does not.
	avoids func(code uint16) bool
	// respellings gives the code that Windows writes instead, where it has one.
	respellings map[rune]uint16
	respelled   sync.Once

	once    sync.Once
	decoder *encoding.Decoder
	encoder *encoding.Encoder

	measured sync.Once
	lengths  []uint8
}

const longestSequence = 4

func (c *multiByte) load() {
	c.once.Do(func() { c.decoder, c.encoder = (*c.encoding).NewDecoder(), (*c.encoding).NewEncoder() })
}

func (c *multiByte) decode(dst, src []byte, atEnd bool) ([]byte, int) {
	c.load()
	dst = slices.Grow(dst, 3*len(src)+utf8.UTFMax)
	room := dst[len(dst):cap(dst)]
	// With room for the worst case, the only error is an unfinished last character.
	n, used, _ := c.decoder.Transform(room, src, atEnd)
	if !bytes.ContainsRune(room[:n], utf8.RuneError) {
		return dst[:len(dst)+n], used
	}
	return c.decodeDamaged(dst, src, atEnd)
}

// decodeDamaged goes a character at a time, to learn which bytes the decoder would replace.
func (c *multiByte) decodeDamaged(dst, src []byte, atEnd bool) ([]byte, int) {
	var room [4 * longestSequence]byte
	for at := 0; at < len(src); {
		n, used := 0, 0
		for size := 1; used == 0 && size <= longestSequence; size++ {
			if at+size > len(src) && !atEnd {
				return dst, at
			}
			n, used, _ = c.decoder.Transform(room[:], src[at:min(at+size, len(src))], at+size > len(src))
		}
		// GB 18030 can spell the replacement character itself.
		if used == 0 || bytes.ContainsRune(room[:n], utf8.RuneError) && string(src[at:at+used]) != "\x84\x31\xA4\x37" {
			dst, at = appendEscaped(dst, src[at]), at+1
		} else {
			dst, at = append(dst, room[:n]...), at+used
		}
	}
	return dst, len(src)
}

func (c *multiByte) encode(dst []byte, text string) ([]byte, int) {
	c.load()
	for at := 0; ; {
		ascii := asciiPrefix(bytesOf(text[at:]))
		dst, at = append(dst, text[at:at+ascii]...), at+ascii
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == utf8.RuneError && size <= 1 {
			return dst, at
		}
		dst = slices.Grow(dst, longestSequence)
		n, _, err := c.encoder.Transform(dst[len(dst):cap(dst)], bytesOf(text[at:at+size]), true)
		if err != nil {
			return dst, at
		}
		written := dst[len(dst) : len(dst)+n]
		if n == 2 && c.avoids != nil && c.avoids(binary.BigEndian.Uint16(written)) {
			code, ok := c.respell(r)
			if !ok {
				return dst, at
			}
			binary.BigEndian.PutUint16(written, code)
		}
		dst, at = dst[:len(dst)+n], at+size
	}
}

// respell returns a character's code among those that are not avoided.
func (c *multiByte) respell(r rune) (code uint16, ok bool) {
	c.respelled.Do(func() {
		c.respellings = map[rune]uint16{}
		var raw, text [2 * longestSequence]byte
		for code := uint16(0x8140); code < 0xFF00; code++ {
			n, _, _ := c.decoder.Transform(text[:], binary.BigEndian.AppendUint16(raw[:0], code), true)
			character, size := utf8.DecodeRune(text[:n])
			if size == n && character != utf8.RuneError && !c.avoids(code) {
				c.respellings[character] = code
			}
		}
	})
	code, ok = c.respellings[r]
	return code, ok
}

// isNECCopyOfIBM tells the rows of Shift JIS where NEC repeated IBM's kanji. Windows writes them at IBM's codes, from 0xFA40.
func isNECCopyOfIBM(code uint16) bool { return 0xED40 <= code && code <= 0xEEFC }

func (c *multiByte) runeLen(r rune) int {
	switch {
	case r < utf8.RuneSelf:
		return 1
	case r > 0xFFFF:
		encoded, _ := c.encode(nil, string(r))
		return max(len(encoded), 1)
	}
	c.measured.Do(func() {
		c.lengths = make([]uint8, 0x10000)
		room := make([]byte, 0, 2*longestSequence)
		for r := range c.lengths {
			encoded, _ := c.encode(room, string(rune(r)))
			c.lengths[r] = uint8(max(len(encoded), 1))
		}
	})
	return int(c.lengths[r])
}
