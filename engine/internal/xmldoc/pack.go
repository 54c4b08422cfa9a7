package xmldoc

import (
	"encoding/binary"
	"errors"
	"slices"
)

// The packed form keeps XML in about the size of its values. It is records, one after another:
//
//	record = 0, text            XML as it is
//	       | 1 + 2n, text...    a root with stencil n, as the value of each hole
//	       | 2 + 2n, text...    the same, for what is inside the root
//
// A number is an unsigned varint. A text is twice its size, plus one if it may need escaping, and then its bytes.
// Packing is given a key, which is a value that the caller keeps anyway. In its place stands only the number 1.
// Unpacking needs the same key and the same Stencils, so the form never leaves its process.
const (
	literalRecord = 0
	needsEscaping = 1
	keyMark       = 1
)

// ErrNotPacked says that bytes are not whole records of the packed form.
var ErrNotPacked = errors.New("packed XML is damaged")

// Pack appends a record for what Append would write.
func (m *Matcher) Pack(dst []byte, n Node, key string) []byte {
	s, root := m.Match(n)
	if s == nil {
		return closeLiteral(Append(openLiteral(dst), n), len(dst))
	}
	return s.whole.pack(dst, 1+2*s.number, root, key)
}

// PackInside appends a record for what Append would write between the tags of a root. It returns the start tag too.
func (m *Matcher) PackInside(dst []byte, root Node, key string) (packed []byte, opening string) {
	s, _ := m.Match(root)
	if s == nil {
		packed = Append(openLiteral(dst), root)
		start := len(dst) + literalHead
		opening, inside := SplitRoot(packed[start:])
		return closeLiteral(append(packed[:start], inside...), len(dst)), opening
	}
	packed = s.inside.pack(dst, 2+2*s.number, root, key)
	if len(s.opening.holes) == 0 {
		return packed, String(s.opening.rest)
	}
	// The start tag has attributes. Their values are packed behind the record, and dropped once they have been used.
	size := len(packed)
	packed = s.opening.pack(packed, 0, root, key)
	m.text, _ = s.opening.fill(m.text[:0], packed[size+1:], key)
	if m.opening != String(m.text) {
		m.opening = string(m.text)
	}
	return packed[:size], m.opening
}

// PackText appends a record for XML that has been written already.
func PackText(dst, xml []byte) []byte {
	return closeLiteral(append(openLiteral(dst), xml...), len(dst))
}

// literalHead is the size of a literal record before its XML. The size of that is always spelt at full length,
// so that the XML can be written in its place before it is known.
const literalHead = 1 + binary.MaxVarintLen32

func openLiteral(dst []byte) []byte {
	return append(dst, []byte{0: literalRecord, literalHead - 1: 0}...)
}

// closeLiteral fills in the size of the last record, which begins at start.
func closeLiteral(packed []byte, start int) []byte {
	size := 2 * (len(packed) - start - literalHead)
	last := start + literalHead - 1
	for i := start + 1; i < last; i++ {
		packed[i] = byte(size) | moreDigits
		size >>= 7
	}
	packed[last] = byte(size)
	return packed
}

// moreDigits is set in each byte of a varint but its last.
const moreDigits = 0x80

func (f *form) pack(dst []byte, record int, root Node, key string) []byte {
	dst = binary.AppendUvarint(dst, uint64(record))
	entries := root.subtree()
	for i := range f.holes {
		value := entries[f.holes[i].entry].value()
		if value == key {
			dst = append(dst, keyMark)
			continue
		}
		head := len(dst)
		dst = binary.AppendUvarint(dst, 2*uint64(len(value)))
		start := len(dst)
		dst = slices.Grow(dst, len(value))[:start+len(value)]
		if isPlain := copyPlain(dst[start:], value, placeFor(f.holes[i].inAttribute)); !isPlain {
			dst[head] |= needsEscaping
		}
	}
	return dst
}

// cutText returns the first text of some packed bytes, and what follows it. If the text is not all there, rest is nil.
func cutText(packed []byte, key string) (text string, rest []byte) {
	head, width := binary.Uvarint(packed)
	switch {
	case width <= 0 || head/2 > uint64(len(packed)-width):
		return "", nil
	case head == keyMark:
		return key, packed[width:]
	}
	end := width + int(head/2)
	return String(packed[width:end]), packed[end:]
}

// fill appends the form's text with packed values in its holes. If they are not all there, rest is nil.
func (f *form) fill(dst, values []byte, key string) (filled, rest []byte) {
	// skipped is the size of an end tag that an empty element does not have.
	skipped := int32(0)
	for i := range f.holes {
		h := &f.holes[i]
		if skipped == 0 && h.isQuick(dst, values) {
			size := int(values[0] / 2)
			dst = appendStride(dst, h.before)
			dst = appendStride(dst, values[1:1+size])
			values = values[1+size:]
			continue
		}
		value, rest := cutText(values, key)
		dst = append(dst, h.before[skipped:]...)
		skipped = 0
		switch {
		case rest == nil:
			return dst, nil
		case value == "" && h.endTagSize > 0:
			dst = append(dst[:len(dst)-1], "/>"...)
			skipped = h.endTagSize
		default:
			dst = appendEscaped(dst, value, h.inAttribute, nil)
		}
		values = rest
	}
	return append(dst, f.rest[skipped:]...), values
}

// stride is how many bytes appendStride copies. Most tags and values are shorter, and to copy a fixed size and then
// keep a part is much quicker than to choose a way of copying for each size.
const stride = 48

// isQuick reports whether the first of some packed values is plain and not empty, and whether appendStride can
// append it and the text before it.
func (h *hole) isQuick(dst, values []byte) bool {
	if len(values) <= stride || cap(dst)-len(dst) < 2*stride || len(h.before) > stride {
		return false
	}
	head := values[0]
	return head&needsEscaping == 0 && head > 0 && head <= 2*stride
}

// appendStride appends a text of at most a stride. Both slices must have the capacity for a whole one.
func appendStride(dst, text []byte) []byte {
	// The compiler copies 16 bytes with one instruction, but calls a function for more.
	to, from := (*[stride]byte)(dst[len(dst):len(dst)+stride]), (*[stride]byte)(text[:stride])
	*(*[16]byte)(to[:]) = [16]byte(from[:])
	*(*[16]byte)(to[16:]) = [16]byte(from[16:])
	*(*[16]byte)(to[32:]) = [16]byte(from[32:])
	return dst[:len(dst)+len(text)]
}

// Unpack appends the XML of the first records of some packed bytes, until dst is at least some size. It returns the other records.
func (all *Stencils) Unpack(dst, packed []byte, key string, enough int) (xml, rest []byte, err error) {
	stencils := all.list()
	for len(packed) > 0 && len(dst) < enough {
		record, width := binary.Uvarint(packed)
		if width <= 0 || record > 2*uint64(len(stencils)) {
			return nil, nil, ErrNotPacked
		}
		switch values := packed[width:]; {
		case record == literalRecord:
			var text string
			text, packed = cutText(values, key)
			dst = append(dst, text...)
		case record%2 == 1:
			dst, packed = stencils[record/2].whole.fill(dst, values, key)
		default:
			dst, packed = stencils[record/2-1].inside.fill(dst, values, key)
		}
		if packed == nil {
			return nil, nil, ErrNotPacked
		}
	}
	return dst, packed, nil
}

// UnpackTree adds the document that a reader would make of the XML of one record from Pack. It points into the record and the key.
func (all *Stencils) UnpackTree(t *Tree, reader *Reader, packed []byte, key string) (Node, error) {
	stencils := all.list()
	record, width := binary.Uvarint(packed)
	if width <= 0 || record > 2*uint64(len(stencils)) || record != literalRecord && record%2 == 0 {
		return Node{}, ErrNotPacked
	}
	values := packed[width:]
	if record == literalRecord {
		text, _ := cutText(values, key)
		return reader.ParseText(t, text)
	}
	s, mark := stencils[record/2], t.Mark()
	document := t.CopyDocument(s.parsed, nil)
	entries, rest := document.subtree(), values
	for _, at := range s.parsedHoles {
		e := &entries[at]
		var value string
		value, rest = cutText(rest, key)
		e.setValue(value)
		switch {
		case rest == nil:
			return Node{}, ErrNotPacked
		case value == "" && e.kind() == Element:
			e.setFlags(SelfClosed)
		case value == "" && e.kind() == Text:
			// The text of an element that declares its namespace is a node of its own, which an empty one does not have.
			t.Rewind(mark)
			text, _ := s.whole.fill(nil, values, key)
			return reader.ParseText(t, String(text))
		}
	}
	return document, nil
}
