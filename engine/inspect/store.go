package inspect

import (
	"encoding/binary"

	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// store keeps the messages that a run only lends, packed as bytes. That takes a tenth of the memory of their
// trees and gives the collector nothing to trace, which is what lets a browser hold a large run.
//
// A document is a varint of its size and whether it has spans, and then a row of tokens. Each starts with a varint of its
// kind and its name's number, and has its value's length and bytes; an element's own text is the value of its closing
// token. In a document with spans, an element or attribute also has its start and length.
type store struct {
	chunks      [][]byte
	scratch     []byte
	names       table[*xmldoc.Name]
	definitions table[definition]
}

// extent is a place in the store.
type extent struct{ chunk, start, end int32 }

const chunkSize = 256 << 10

type tokenKind uint8

const (
	openToken tokenKind = iota
	closeToken
	attributeToken
	namespaceToken
	textToken // its name's place holds its flags
	commentToken
	instructionToken
	kindBits = 3
)

type token struct {
	kind  tokenKind
	name  *xmldoc.Name
	flags xmldoc.Flags
	value string
	span  Span
}

type definition struct {
	id       xmldoc.ID
	origin   string
	promoted bool
}

// table numbers values. They mostly recur in the same order, so it tries the last successor before its map.
type table[T comparable] struct {
	values     []T
	successors []int
	numbers    map[T]int
	last       int
}

func (t *table[T]) number(value T) int {
	if len(t.values) > 0 && t.values[t.successors[t.last]] == value {
		t.last = t.successors[t.last]
		return t.last
	}
	number, known := t.numbers[value]
	if !known {
		if t.numbers == nil {
			t.numbers = map[T]int{}
		}
		number = len(t.values)
		t.values = append(t.values, value)
		t.successors = append(t.successors, 0)
		t.numbers[value] = number
	}
	t.successors[t.last] = number
	t.last = number
	return number
}

func (s *store) keep(data []byte) extent {
	s.scratch = data[:0]
	last := len(s.chunks) - 1
	if last < 0 || len(data) > cap(s.chunks[last])-len(s.chunks[last]) {
		s.chunks = append(s.chunks, make([]byte, 0, max(len(data), min(chunkSize, 16<<10*(last+2)))))
		last++
	}
	start := len(s.chunks[last])
	s.chunks[last] = append(s.chunks[last], data...)
	return extent{int32(last), int32(start), int32(start + len(data))}
}

func appendNumber(dst []byte, n int) []byte {
	if n < 0x80 {
		return append(dst, byte(n))
	}
	return binary.AppendUvarint(dst, uint64(n))
}

func appendText(dst []byte, text string) []byte { return append(appendNumber(dst, len(text)), text...) }

// packDocument walks with a loop, as a map can build a tree deeper than a browser's stack.
func (s *store) packDocument(o *outcome.Observation, withSpans bool) extent {
	if !o.Document.Valid() {
		return extent{}
	}
	head := (o.Document.Descendants() + 1) << 1
	if withSpans {
		head |= 1
	}
	out := appendNumber(s.scratch, head)
	named := func(kind tokenKind, n xmldoc.Node) {
		out = appendNumber(out, s.names.number(n.Name())<<kindBits|int(kind))
		if kind != openToken {
			out = appendText(out, n.Text())
		}
		if withSpans && (kind == openToken || kind == attributeToken) {
			span := n.Span()
			// The partial tree of a failure has elements that never got their end.
			out = appendNumber(appendNumber(out, max(span.Start-o.Span.Start, 0)), max(span.End-span.Start, 0))
		}
	}
	for n := o.Document.FirstChild(); n.Valid(); {
		switch n.Kind() {
		case xmldoc.Element:
			named(openToken, n)
			for declaration := range n.Declarations() {
				named(namespaceToken, declaration)
			}
			for attribute := range n.Attributes() {
				named(attributeToken, attribute)
			}
			// An element that holds one plain text, or nothing, closes at once. Any other is entered.
			text := ""
			if child := n.FirstChild(); child.Valid() {
				if child.Kind() != xmldoc.Text || child.NextSibling().Valid() || child.Flags() != 0 {
					n = child
					continue
				}
				text = child.Text()
			}
			out = appendText(append(out, byte(closeToken)), text)
		case xmldoc.Text:
			out = appendText(appendNumber(out, int(n.Flags())<<kindBits|int(textToken)), n.Text())
		case xmldoc.Comment:
			named(commentToken, n)
		default:
			named(instructionToken, n)
		}
		// Each element that this node was the last of closes, with no text of its own.
		for !n.NextSibling().Valid() && n.Parent() != o.Document {
			n = n.Parent()
			out = append(out, byte(closeToken), 0)
		}
		n = n.NextSibling()
	}
	return s.keep(out)
}

// packContext packs a message's properties.
func (s *store) packContext(o *outcome.Observation) extent {
	out := s.scratch
	for i := range o.Properties {
		p := &o.Properties[i]
		out = appendText(appendNumber(out, s.definitions.number(definition{p.ID, p.Origin, p.Promoted})), p.Shown())
	}
	return s.keep(out)
}

// cursor reads what was packed. Its strings point into the store, whose bytes never change.
type cursor struct {
	store     *store
	data      []byte
	withSpans bool
	// size is how many nodes the document's tree had.
	size int
}

func (s *store) read(e extent) *cursor {
	if e.start == e.end {
		return &cursor{store: s}
	}
	return &cursor{store: s, data: s.chunks[e.chunk][e.start:e.end]}
}

func (s *store) tokens(e extent) *cursor {
	c := s.read(e)
	if len(c.data) > 0 {
		head := c.number()
		c.size, c.withSpans = head>>1, head&1 == 1
	}
	return c
}

func (c *cursor) number() int {
	if first := c.data[0]; first < 0x80 {
		c.data = c.data[1:]
		return int(first)
	}
	n, size := binary.Uvarint(c.data)
	c.data = c.data[size:]
	return int(n)
}

func (c *cursor) text() string {
	size := c.number()
	text := xmldoc.String(c.data[:size])
	c.data = c.data[size:]
	return text
}

func (c *cursor) isAtClose() bool { return c.data[0] == byte(closeToken) }

func (c *cursor) next() (t token, ok bool) {
	if len(c.data) == 0 {
		return t, false
	}
	head := c.number()
	t.kind = tokenKind(head & (1<<kindBits - 1))
	switch t.kind {
	case closeToken:
	case textToken:
		t.flags = xmldoc.Flags(head >> kindBits)
	default:
		t.name = c.store.names.values[head>>kindBits]
	}
	if t.kind != openToken {
		t.value = c.text()
	}
	if c.withSpans && (t.kind == openToken || t.kind == attributeToken) {
		t.span.Start = c.number()
		t.span.End = t.span.Start + c.number()
	}
	return t, true
}

func (s *store) properties(context extent) []Property {
	c := s.read(context)
	var list []Property
	for len(c.data) > 0 {
		d := s.definitions.values[c.number()]
		named := property.Define(d.id.Value()[0], d.id.Value()[1])
		list = append(list, Property{Name: named.Label(), Namespace: named.Space, Value: c.text(), Origin: d.origin, Promoted: d.promoted})
	}
	return list
}
