package inspect

import (
	"io"
	"sort"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Extent measures a file up to some place.
type Extent = diag.Extent

// Stretch is some of an output, in its own encoding.
type Stretch struct {
	// Before is how much of the output precedes it.
	Before Extent
	Data   []byte
}

// remade is an output of a brief run that is measured and not kept: the messages as XML, the round trip or a batch.
// It is made again a stretch at a time. Each section gives one stretch, except in a batch.
type remade struct {
	// starts has the extent before each stretch, and size is that of the whole.
	starts []Extent
	size   Extent
	// data returns a stretch, and placements the messages in it. stretchOf returns the only one that can have a row.
	data       func(stretch int) []byte
	placements func(stretch int) []outcome.Placement
	stretchOf  func(row int) int
}

// begin starts the next stretch.
func (m *remade) begin() { m.starts = append(m.starts, m.size) }

// Write measures text that is in UTF-8.
func (m *remade) Write(data []byte) (int, error) {
	m.measure(xmldoc.String(data), len(data))
	return len(data), nil
}

// measure adds a text that has some size in the output's own encoding.
func (m *remade) measure(text string, size int) {
	before := m.size
	m.size = (&diag.Source{Text: text, Before: before}).Through(len(text))
	m.size.Bytes = before.Bytes + int64(size)
}

// prepend is measure for a text that goes at the start of the first stretch.
func (m *remade) prepend(text string, size int) {
	var first remade
	first.measure(text, size)
	shift := func(e *Extent) {
		if e.Lines == 0 {
			e.Columns += first.size.Columns
		}
		e.Lines += first.size.Lines
		e.Text += first.size.Text
		e.Bytes += first.size.Bytes
	}
	for i := 1; i < len(m.starts); i++ {
		shift(&m.starts[i])
	}
	shift(&m.size)
}

// sizeOf returns the bytes in a stretch.
func (m *remade) sizeOf(stretch int) int {
	end := m.size
	if stretch+1 < len(m.starts) {
		end = m.starts[stretch+1]
	}
	return int(end.Bytes - m.starts[stretch].Bytes)
}

// stretchAt returns the stretch that has an offset in the text or, past the end, the last that has any text.
func (m *remade) stretchAt(offset int) int {
	offset = min(offset, m.size.Text-1)
	return max(sort.Search(len(m.starts), func(i int) bool { return m.starts[i].Text > offset })-1, 0)
}

// IsHeld reports whether Data has the output's bytes. If not, they must be read a stretch at a time.
func (o *Output) IsHeld() bool { return o.remade == nil }

// Size returns the output's length in bytes.
func (o *Output) Size() int {
	if o.IsHeld() {
		return len(o.Data)
	}
	return int(o.remade.size.Bytes)
}

// Extent measures an output that is not held.
func (o *Output) Extent() Extent { return o.remade.size }

// StretchWhere returns the last stretch of an output that is not held, before which a test is true of the extent.
// The test must be true up to some place in the output, and false after it.
func (o *Output) StretchWhere(isReached func(before Extent) bool) Stretch {
	m := o.remade
	after := sort.Search(len(m.starts), func(i int) bool { return !isReached(m.starts[i]) })
	stretch := m.stretchAt(m.starts[max(after-1, 0)].Text)
	return Stretch{Before: m.starts[stretch], Data: m.data(stretch)}
}

// streamOf returns what measures the messages that a brief run writes as XML.
func streamOf(r *Run) *remade {
	var (
		written Output
		reader  *rereader
		m       = new(remade)
		// ofLongGroups has the placements of the sections whose detail is cut short.
		ofLongGroups = map[int][]outcome.Placement{}
	)
	*m = remade{
		data: func(section int) []byte {
			if reader == nil {
				reader = r.newBriefRereader(outcome.Sink{Stream: outputWriter{&written}})
			}
			written.Data = make([]byte, 0, m.sizeOf(section))
			reader.read(section)
			data := written.Data
			written.Data = nil
			return data
		},
		placements: func(section int) []outcome.Placement {
			if !r.index.sections[section].isCutShort {
				return r.detailOf(section).stream().textPlacements()
			}
			if ofLongGroups[section] == nil {
				ofLongGroups[section] = r.placeAgain(section)
			}
			return ofLongGroups[section]
		},
		stretchOf: func(row int) int { return r.index.sectionOf(r.stream().Stage, row) },
	}
	return m
}

// placeAgain returns where the messages of a section stand in its stretch of the stream.
func (r *Run) placeAgain(section int) []outcome.Placement {
	var stream Output
	r.newBriefRereader(outcome.Sink{Stream: io.Discard, Placed: stream.placeNext}).read(section)
	return stream.placements
}
