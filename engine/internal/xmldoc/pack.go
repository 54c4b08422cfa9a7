package xmldoc

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/debatch/debatch/engine/internal/memory"
)

// The packed form keeps XML in about the size of its values. It is records, one after another:
//
//	record = 0, text            XML as it is
//	       | 1 + 2n, text...    a root with stencil n, as the value of each hole
//	       | 2 + 2n, text...    the same, for what is inside the root
//
// A number is an unsigned varint. A text is one more than its size, and then its bytes.
// Packing is given a key, which is a value that the caller keeps anyway. In its place stands only the number 0.
// Unpacking needs the same key and the same Stencils, so the form never leaves its process.
const (
	literalRecord = 0
	keyMark       = 0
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
		return packed, String(s.opening.markup)
	}
	m.text = s.opening.fill(m.text[:0], &root.subtree()[0])
	if m.opening != String(m.text) {
		m.opening = string(m.text)
	}
	return packed, m.opening
}

// PackText appends a record for XML that has been written already.
func PackText(dst, xml []byte) []byte {
	return closeLiteral(memory.Append(openLiteral(dst), xml...), len(dst))
}

// literalHead is the size of a literal record before its XML. The size of that is always spelt at full length,
// so that the XML can be written in its place before it is known.
const literalHead = 1 + binary.MaxVarintLen32

func openLiteral(dst []byte) []byte {
	return append(dst, []byte{0: literalRecord, literalHead - 1: 0}...)
}

// closeLiteral fills in the size of the last record, which begins at start.
func closeLiteral(packed []byte, start int) []byte {
	size := len(packed) - start - literalHead + 1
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
		dst = binary.AppendUvarint(dst, uint64(len(value))+1)
		dst = append(dst, value...)
	}
	return dst
}

// cutText returns the first text of some packed bytes, and what follows it. If the text is not all there, rest is nil.
func cutText(packed []byte, key string) (text string, rest []byte) {
	head, width := binary.Uvarint(packed)
	switch {
	case width <= 0 || head > uint64(len(packed)-width)+1:
		return "", nil
	case head == keyMark:
		return key, packed[width:]
	}
	end := width + int(head) - 1
	return String(packed[width:end]), packed[end:]
}

// startsWithShortText reports whether the size of the first text takes one byte, as most do.
func startsWithShortText(packed []byte) bool {
	return len(packed) > 0 && packed[0] < moreDigits && packed[0] != keyMark && int(packed[0]) <= len(packed)
}

// cutShortText is cutText for such a text.
func cutShortText(packed []byte) (text string, rest []byte) {
	end := packed[0]
	return String(packed[1:end]), packed[end:]
}

// unpack appends the form with packed values in its holes, by way of some entries that stand for a root.
// If the values are not all there, rest is nil.
func (f *form) unpack(dst, values []byte, key string, root []entry) (filled, rest []byte) {
	for i := range f.holes {
		var value string
		if startsWithShortText(values) {
			value, values = cutShortText(values)
		} else if value, values = cutText(values, key); values == nil {
			return dst, nil
		}
		root[f.holes[i].entry].setValue(value)
	}
	return f.fill(dst, &root[0]), values
}

// unpackedSize is how much XML is passed on at a time. It stays in the processor's cache.
const unpackedSize = 64 << 10

// Unpack appends the XML of some packed records. Unless out is nil, it takes the text whenever that has grown long,
// and only what follows is returned.
func (all *Stencils) Unpack(dst, packed []byte, key string, out io.Writer) (_ []byte, err error) {
	stencils := all.list()
	// This much stays on the stack, and serves most messages.
	root := make([]entry, 32)
	for len(packed) > 0 && err == nil {
		record, width := binary.Uvarint(packed)
		if width <= 0 || record > 2*uint64(len(stencils)) {
			return nil, ErrNotPacked
		}
		switch values := packed[width:]; record {
		case literalRecord:
			var text string
			text, packed = cutText(values, key)
			for ; out != nil && len(text) > unpackedSize; text = text[unpackedSize:] {
				if dst, err = passOn(append(dst, text[:unpackedSize]...), out); err != nil {
					return nil, err
				}
			}
			dst = memory.AppendText(dst, text)
		default:
			s := stencils[(record-1)/2]
			f := &s.inside
			if record%2 == 1 {
				f = &s.whole
			}
			if len(root) < s.size() {
				root = make([]entry, s.size())
			}
			dst, packed = f.unpack(dst, values, key, root)
		}
		if packed == nil {
			return nil, ErrNotPacked
		}
		if len(dst) >= unpackedSize && out != nil {
			dst, err = passOn(dst, out)
		}
	}
	return dst, err
}

func passOn(text []byte, out io.Writer) (emptied []byte, err error) {
	_, err = out.Write(text)
	return text[:0], err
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
	document := t.Adopt(s.parsed)
	entries, rest := document.subtree(), values
	for _, at := range s.parsedHoles {
		e := &entries[at]
		var value string
		if startsWithShortText(rest) {
			value, rest = cutShortText(rest)
		} else {
			value, rest = cutText(rest, key)
		}
		e.setValue(value)
		switch {
		case rest == nil:
			return Node{}, ErrNotPacked
		case value == "" && e.kind() == Element:
			e.setFlags(SelfClosed)
		case value == "" && e.kind() == Text:
			// The text of an element that declares its namespace is a node of its own, which an empty one does not have.
			t.Rewind(mark)
			text, _ := s.whole.unpack(nil, values, key, make([]entry, s.size()))
			return reader.ParseText(t, String(text))
		}
	}
	return document, nil
}
