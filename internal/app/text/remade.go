package text

import (
	"slices"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/protocol"
)

// Remade is an output that the run does not hold. Each of its stretches is made again when it is wanted, and is a page
// unless it is long.
type Remade struct {
	output *inspect.Output
	head   *Document
	// recent are the stretches that were wanted last, the latest first.
	recent []*stretch
}

const keptStretches = 4

type stretch struct {
	before inspect.Extent
	*Document
}

// OfOutput returns the text of an output that is complete.
func OfOutput(output *inspect.Output) Text {
	if output.IsHeld() {
		return New(output.Data, output.Encoding)
	}
	r := &Remade{output: output}
	first := r.stretchAt(0)
	// A copy of the beginning lets a long stretch go.
	r.head = New(slices.Clone(first.Data[:first.ByteOffset(len(first.Beginning()))]), output.Encoding)
	return r
}

func (r *Remade) stretchAt(offset int) *stretch {
	offset = min(offset, r.Len()-1)
	return r.stretchWhere(func(before inspect.Extent) bool { return before.Text <= offset })
}

// stretchWhere returns the stretch at whose start a test is true, and at whose end it is not.
func (r *Remade) stretchWhere(isReached func(inspect.Extent) bool) *stretch {
	for _, s := range r.recent {
		end := inspect.Extent{Text: s.before.Text + s.Len(), Bytes: s.before.Bytes + int64(s.Size())}
		if isReached(s.before) && !isReached(end) {
			return s
		}
	}
	r.recent = slices.DeleteFunc(r.recent, (*stretch).IsLong)
	made := r.output.StretchWhere(isReached)
	s := &stretch{made.Before, New(made.Data, r.output.Encoding)}
	if made.Before.Bytes > 0 && len(s.BOM) > 0 {
		// Only the start of a file has a byte order mark.
		s.Document = &Document{Data: made.Data, Encoding: s.Encoding, Text: s.Encoding.Decode(made.Data)}
	}
	r.recent = slices.Insert(r.recent[:min(len(r.recent), keptStretches-1)], 0, s)
	return s
}

// Head implements Text.
func (r *Remade) Head() *Document { return r.head }

// Len implements Text.
func (r *Remade) Len() int { return r.output.Extent().Text }

// Size implements Text.
func (r *Remade) Size() int { return r.output.Size() }

// IsLong implements Text.
func (r *Remade) IsLong() bool { return true }

// Slice implements Text.
func (r *Remade) Slice(span inspect.Span) string {
	var text []byte
	for at := span.Start; at < min(span.End, r.Len()); at = span.Start + len(text) {
		s := r.stretchAt(at)
		part := s.Slice(shifted(inspect.Span{Start: at, End: span.End}, -s.before.Text))
		if part == "" {
			break
		}
		text = append(text, part...)
	}
	return string(text)
}

// Bytes implements Text.
func (r *Remade) Bytes(from, to int) []byte {
	var data []byte
	for at := from; at < min(to, r.Size()); at = from + len(data) {
		s := r.stretchWhere(func(before inspect.Extent) bool { return int(before.Bytes) <= at })
		part := s.Bytes(at-int(s.before.Bytes), to-int(s.before.Bytes))
		if len(part) == 0 {
			break
		}
		data = append(data, part...)
	}
	return data
}

// ByteOffset implements Text.
func (r *Remade) ByteOffset(offset int) int {
	s := r.stretchAt(offset)
	return int(s.before.Bytes) + s.ByteOffset(offset-s.before.Text)
}

// PageAt implements Text.
func (r *Remade) PageAt(offset, lead int) *Excerpt {
	s := r.stretchAt(offset)
	s.lineEnds = r.head.LineEnds()
	return r.widened(s, s.PageAt(offset-s.before.Text, lead))
}

// Page implements Text.
func (r *Remade) Page(cut protocol.Cut) *Excerpt {
	s := r.stretchAt(cut.Start)
	s.lineEnds = r.head.LineEnds()
	page := s.Page(protocol.Cut{Start: cut.Start - s.before.Text, Rest: cut.Rest - r.after(s)})
	if page == nil {
		return nil
	}
	return &Excerpt{cut, page.part}
}

// widened turns a page of a stretch into one of the whole text.
func (r *Remade) widened(s *stretch, page *Excerpt) *Excerpt {
	cut := page.Cut
	if cut.Lines == 0 {
		cut.Columns += s.before.Columns
	}
	cut.Lines += s.before.Lines
	cut.Start += s.before.Text
	cut.Rest += r.after(s)
	return &Excerpt{cut, page.part}
}

// after returns how much text follows a stretch.
func (r *Remade) after(s *stretch) int { return r.Len() - s.before.Text - s.Len() }
