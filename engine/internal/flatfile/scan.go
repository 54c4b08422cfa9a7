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

// wordAt returns eight bytes of text, the first lowest. The caller has checked that they are there.
func wordAt(text string, at int) uint64 {
	return binary.LittleEndian.Uint64(unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(text)), at)), 8))
}

// stops finds the bytes at which a field may end, eight bytes at a time. They are the control
// characters and the first bytes of some markers; whoever finds one checks what it really is.
type stops struct {
	a, b uint64 // two such first bytes, each repeated across a word
	many bool   // there are more than two
	set  byteSet
}

func newStops(markers ...string) stops {
	s := stops{set: byteSet{1<<' ' - 1}}
	for _, marker := range markers {
		if marker == "" || s.set.has(marker[0]) {
			continue
		}
		s.set.add(marker[0])
		s.many = s.b != 0
		s.a, s.b = everyByte*uint64(marker[0]), s.a
	}
	return s
}

// in marks the stops among eight bytes. Subtracting from every byte at once sets the high bit of each that
// was smaller: below a space, or zero after the XOR with a marker. The borrow may also mark the bytes above, so
// only the lowest mark can be trusted.
func (s *stops) in(word uint64) uint64 {
	a, b := word^s.a, word^s.b
	return ((word-everyByte*' ')&^word | (a-everyByte)&^a | (b-everyByte)&^b) & highBits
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

// plain reports whether text is ASCII with no stop, so that its bytes are its positions.
func (s *stops) plain(text string) bool {
	if len(text) < 8 || s.many {
		for i := range len(text) {
			if text[i] >= utf8.RuneSelf || s.set.has(text[i]) {
				return false
			}
		}
		return true
	}
	last := wordAt(text, len(text)-8)
	found := s.in(last) | last
	for i := 0; i+8 <= len(text); i += 8 {
		word := wordAt(text, i)
		found |= s.in(word) | word
	}
	return found&highBits == 0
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

// trimEnd removes a byte from the end of text, eight at a time where it can.
func trimEnd(text string, pad byte) string {
	for len(text) >= 8 {
		if other := wordAt(text, len(text)-8) ^ everyByte*uint64(pad); other != 0 {
			return text[:len(text)-bits.LeadingZeros64(other)>>3]
		}
		text = text[:len(text)-8]
	}
	for len(text) > 0 && text[len(text)-1] == pad {
		text = text[:len(text)-1]
	}
	return text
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
