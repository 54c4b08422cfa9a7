package interchange

import (
	"unsafe"

	"github.com/debatch/debatch/engine/internal/diag"
)

// Place is all that it takes, besides its text, to parse a window again with the same result.
type Place struct {
	// Before is how much of the input precedes the window, and Size the length of its text.
	Before diag.Extent
	Size   int

	from             State
	limit, preceding int
	isFinal          bool
}

// Place returns the batch's place in its input.
func (b *Batch) Place() Place {
	return Place{Before: b.Source.Before, Size: len(b.Text), from: b.began, limit: b.Limit, preceding: b.Preceding, isFinal: b.Final}
}

// Rereader takes windows of an input that has been read through a handler again, in any order.
type Rereader struct {
	reader reader
	slot   slot
}

// NewRereader must have the Source and the parsers with which the input was read.
func NewRereader(o Options) *Rereader {
	r := &Rereader{reader: reader{Options: o}}
	r.reader.equip(&r.slot)
	return r
}

// Read parses, processes and commits one window.
func (r *Rereader) Read(place Place, text string) error {
	s := &r.slot
	s.final = place.isFinal
	// No parser writes to its text.
	stop, _ := r.reader.read(s, unsafe.Slice(unsafe.StringData(text), len(text)), place.limit, place.from)
	s.settle(r.reader.Source, handoff{state: place.from, before: place.Before, bodies: place.preceding}, stop)
	s.handler.Process(&s.Batch)
	defer s.endLoan()
	return s.handler.Commit(&s.Batch)
}
