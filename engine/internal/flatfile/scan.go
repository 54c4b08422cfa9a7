package flatfile

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// byteSet is a set of bytes.
type byteSet [4]uint64

const byteOrderMark = "\uFEFF"

// blanks are the bytes with which something that is skipped before a line may start: a blank line, or a byte order mark.
var blanks = byteSet{1<<'\r' | 1<<'\n' | 1<<' ' | 1<<'\t', 0xEF >> 6: 1 << (0xEF & 63)}

func (s *byteSet) add(b byte)      { s[b>>6] |= 1 << (b & 63) }
func (s *byteSet) has(b byte) bool { return s[b>>6]&(1<<(b&63)) != 0 }

func (s *byteSet) addAll() { *s = byteSet{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)} }

// addTags adds the bytes with which a line may start if it is one of some tagged records.
func (s *byteSet) addTags(records []*node) {
	for _, r := range records {
		if r.tag == "" || r.tagOffset > 0 {
			s.addAll()
			return
		}
		s.add(r.tag[0])
	}
}

const (
	everyByte = 0x0101010101010101
	highBits  = 0x8080808080808080
)

// These read a text without checking its bounds, which their callers have done. The first byte is the lowest.

func addressIn(text string, at int) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.StringData(text)), at)
}

func byteAt(text string, at int) byte { return *(*byte)(addressIn(text, at)) }

func pairAt(text string, at int) uint16 {
	return binary.LittleEndian.Uint16((*[2]byte)(addressIn(text, at))[:])
}

func halfAt(text string, at int) uint32 {
	return binary.LittleEndian.Uint32((*[4]byte)(addressIn(text, at))[:])
}

func partOf(text string, from, to int) string {
	// This is a string's header. unsafe.String would check the size.
	part := struct {
		start unsafe.Pointer
		size  int
	}{addressIn(text, from), to - from}
	return *(*string)(unsafe.Pointer(&part))
}

func wordAt(text string, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(addressIn(text, at))[:])
}

// stops finds the bytes at which a field may end, eight bytes at a time. They are the control
// characters and the first bytes of some markers; whoever finds one checks what it really is.
type stops struct {
	a, b uint64 // two such first bytes, each repeated across a word
	many bool   // there are more than two, or one is not ASCII
	set  byteSet
}

func newStops(markers ...string) stops {
	s := stops{set: byteSet{1<<' ' - 1}}
	s.add(markers...)
	return s
}

func (s *stops) add(markers ...string) {
	for _, marker := range markers {
		if marker == "" || s.set.has(marker[0]) {
			continue
		}
		s.set.add(marker[0])
		s.many = s.many || s.b != 0 || marker[0] >= utf8.RuneSelf
		s.a, s.b = everyByte*uint64(marker[0]), s.a
	}
}

// in marks the stops among eight bytes. Subtracting from every byte at once sets the high bit of each that
// was smaller: below a space, or zero after the XOR with a marker. The borrow may also mark the bytes above, so
// only the lowest mark can be trusted.
func (s *stops) in(word uint64) uint64 { return (controls(word) | s.markers(word)) &^ word & highBits }

// odd is in, but marks the bytes beyond ASCII too.
func (s *stops) odd(word uint64) uint64 {
	return ((controls(word) | word) | s.markers(word)) & highBits
}

func controls(word uint64) uint64 { return word - everyByte*' ' }

func (s *stops) markers(word uint64) uint64 {
	return ((word ^ s.a) - everyByte) | ((word ^ s.b) - everyByte)
}

// next returns the offset of the first stop in text at or after from, or len(text).
func (s *stops) next(text string, from int) int {
	for ; from+8 <= len(text) && !s.many; from += 8 {
		if found := s.in(wordAt(text, from)); found != 0 {
			return from + bits.TrailingZeros64(found)>>3
		}
	}
	for from < len(text) && !s.set.has(text[from]) {
		from++
	}
	return from
}

// nextOdd returns the offset of the first stop or byte beyond ASCII at or after from, or len(text).
func (s *stops) nextOdd(text string, from int) int {
	if !s.many {
		for ; from+8 <= len(text); from += 8 {
			if found := s.odd(wordAt(text, from)); found != 0 {
				return from + bits.TrailingZeros64(found)>>3
			}
		}
	}
	for from < len(text) && text[from] < utf8.RuneSelf && !s.set.has(text[from]) {
		from++
	}
	return from
}

// plain reports whether text is ASCII with no stop, so that its bytes are its positions.
func (s *stops) plain(text string) bool {
	// Loads overlap instead of looping over the last few bytes, because most values are short.
	switch size := len(text); {
	case s.many || size == 0:
		return s.nextOdd(text, 0) == size
	case size < 4:
		three := uint64(byteAt(text, 0)) | uint64(byteAt(text, size>>1))<<8 | uint64(byteAt(text, size-1))<<16
		return s.odd(three)&0xFFFFFF == 0
	case size < 8:
		return s.odd(uint64(halfAt(text, 0))|uint64(halfAt(text, size-4))<<32) == 0
	}
	found := s.odd(wordAt(text, len(text)-8))
	for i := 0; i < len(text)-8; i += 8 {
		found |= s.odd(wordAt(text, i))
	}
	return found == 0
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// delimitersAround returns the delimiters of a record and of those around it, the longest first.
func delimitersAround(record *node) []string {
	var all []string
	for ; record != nil; record = record.owner {
		for _, delimiter := range [...]string{record.delimiter, record.repeating} {
			if delimiter != "" && !slices.Contains(all, delimiter) {
				all = append(all, delimiter)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b string) int { return len(b) - len(a) })
	return all
}

// trimEnd removes a byte from the end of text.
func trimEnd(text string, pad byte) string { return text[:trimmedEnd(text, 0, len(text), pad)] }

// trimmedEnd returns where a part of text ends without its pad. It goes back eight bytes at a time, and so may look
// at some before the part.
func trimmedEnd(text string, from, to int, pad byte) int {
	for ; to > from && to >= 8; to -= 8 {
		if other := wordAt(text, to-8) ^ everyByte*uint64(pad); other != 0 {
			return max(to-bits.LeadingZeros64(other)>>3, from)
		}
	}
	for to > from && byteAt(text, to-1) == pad {
		to--
	}
	return max(to, from)
}

// unpad strips a field's padding.
func (f *field) unpad(text string) string {
	switch {
	case f.right:
		return strings.TrimLeft(text, f.pad)
	case len(f.pad) == 1:
		return trimEnd(text, f.pad[0])
	}
	return strings.TrimRight(text, f.pad)
}

var lineEndStops = newStops()

// nextLineEnd returns the offset of the first CR or LF in text, or len(text).
func (s *stops) nextLineEnd(text string) int {
	pos := s.next(text, 0)
	for pos < len(text) && text[pos] != '\r' && text[pos] != '\n' {
		pos = s.next(text, pos+1)
	}
	return pos
}
