package charset

import (
	"encoding/binary"
	"slices"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

const highBits = 0x8080808080808080

// asciiPrefix returns how many bytes at the start of data are ASCII.
func asciiPrefix(data []byte) int {
	i := 0
	for i+8 <= len(data) && binary.LittleEndian.Uint64(data[i:])&highBits == 0 {
		i += 8
	}
	for i < len(data) && data[i] < utf8.RuneSelf {
		i++
	}
	return i
}

// singleByte is a code page with one byte a character.
type singleByte struct {
	// base is nil for ASCII.
	base *charmap.Charmap
	// changes are pairs of characters: the number of a byte, and what it stands for unlike in base.
	changes string

	once   sync.Once
	tables *byteTables
}

type byteTables struct {
	// decoded holds each byte's UTF-8, first byte lowest, with the length in the top byte.
	decoded    [256]uint32
	fromASCII  [utf8.RuneSelf]byte
	fromOthers map[rune]byte
	keepsASCII bool
}

func (c *singleByte) load() *byteTables {
	c.once.Do(func() {
		t := &byteTables{fromOthers: map[rune]byte{}, keepsASCII: true}
		for b, r := range c.characters() {
			text := utf8.AppendRune(nil, r)
			switch {
			case r == utf8.RuneError:
				text = appendEscaped(nil, byte(b))
			case r < utf8.RuneSelf:
				t.fromASCII[r] = byte(b)
			default:
				t.fromOthers[r] = byte(b)
			}
			var packed [4]byte
			packed[3] = byte(copy(packed[:], text))
			t.decoded[b] = binary.LittleEndian.Uint32(packed[:])
			t.keepsASCII = t.keepsASCII && (b >= utf8.RuneSelf || r == rune(b))
		}
		c.tables = t
	})
	return c.tables
}

func (c *singleByte) characters() (all [256]rune) {
	for b := range all {
		switch {
		case c.base != nil:
			all[b] = c.base.DecodeByte(byte(b))
		case b < utf8.RuneSelf:
			all[b] = rune(b)
		default:
			all[b] = utf8.RuneError
		}
	}
	for pair := range slices.Chunk([]rune(c.changes), 2) {
		all[pair[0]] = pair[1]
	}
	return all
}

func (c *singleByte) decode(dst, src []byte, _ bool) ([]byte, int) {
	t := c.load()
	dst = slices.Grow(dst, len(src))
	// Text is looked up a block at a time, so that room for the worst case stays small.
	for block := range slices.Chunk(src, 1024) {
		dst = slices.Grow(dst, 3*len(block)+1)
		dst = dst[:len(dst)+t.decodeInto(dst[len(dst):cap(dst)], block)]
	}
	return dst, len(src)
}

// decodeInto returns the size of the text. Each character is written as four bytes, of which the next overwrites the excess.
func (t *byteTables) decodeInto(room, src []byte) (size int) {
	for len(src) > 0 {
		if t.keepsASCII && len(src) >= 8 {
			if word := binary.LittleEndian.Uint64(src); word&highBits == 0 {
				binary.LittleEndian.PutUint64(room[size:size+8], word)
				size, src = size+8, src[8:]
				continue
			}
		}
		some := src[:min(8, len(src))]
		for _, b := range some {
			packed := t.decoded[b]
			binary.LittleEndian.PutUint32(room[size:size+4:size+4], packed)
			size += int(packed >> 24)
		}
		src = src[len(some):]
	}
	return size
}

// countCharacters counts the bytes that do not continue a character, eight at a time. An escape has one such.
func countCharacters(data []byte) int {
	count := len(data)
	for ; len(data) >= 8; data = data[8:] {
		word := binary.LittleEndian.Uint64(data)
		continuing := word &^ (word << 1) & highBits
		// Multiplying adds up all the bytes in the highest.
		count -= int(continuing >> 7 * (highBits >> 7) >> 56)
	}
	for _, b := range data {
		if !utf8.RuneStart(b) {
			count--
		}
	}
	return count
}

func (c *singleByte) encode(dst []byte, text string) ([]byte, int) {
	t := c.load()
	for at := 0; ; {
		start, ascii := len(dst), asciiPrefix(bytesOf(text[at:]))
		dst = append(dst, text[at:at+ascii]...)
		if added := dst[start:]; !t.keepsASCII {
			for i, b := range added {
				added[i] = t.fromASCII[b&0x7F]
			}
		}
		at += ascii
		r, size := utf8.DecodeRuneInString(text[at:])
		b, ok := t.fromOthers[r]
		if !ok {
			return dst, at
		}
		dst, at = append(dst, b), at+size
	}
}

func (c *singleByte) runeLen(rune) int { return 1 }
