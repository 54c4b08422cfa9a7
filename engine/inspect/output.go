package inspect

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Output is a file that a stage's messages were written to.
type Output struct {
	Name     string
	Data     []byte
	Encoding *Encoding
	// Stage is nil in an application, where Port names the send port.
	Stage *Stage
	Port  string

	seq int
	// index is its place among the files of its port.
	index  int
	text   string
	pieces []Piece
	// framed is pieces, with the header and the trailer.
	framed []Piece
	// placed says that pieces is complete.
	placed bool
}

// Piece is one message's place in the text of an output.
type Piece struct {
	Row  int
	Span Span
}

type outputWriter struct{ *Output }

func (w outputWriter) Write(data []byte) (int, error) {
	if len(data) > cap(w.Data)-len(w.Data) {
		// append grows a large slice by a quarter, which copies a large file many times over.
		w.Data = slices.Grow(w.Data, max(len(data), len(w.Data)))
	}
	w.Data = append(w.Data, data...)
	return len(data), nil
}

func (outputWriter) Close() error { return nil }

// IsFlat reports whether the output is a flat file.
func (o *Output) IsFlat() bool { return o.Stage != nil && len(o.Stage.plan.Layouts) > 0 }

// Text returns the decoded file. The run must be done.
func (o *Output) Text() string {
	if o.text == "" {
		_, o.text = Decode(o.Encoding, o.Data)
	}
	return o.text
}

// Pieces returns the messages in the file, with its header and its trailer, in order.
func (o *Output) Pieces() []Piece {
	if o.Stage == nil || o.Stage.Kind() != PortKind {
		return o.messages()
	}
	if o.framed == nil {
		o.framed = slices.Clone(o.messages())
		for _, row := range o.Stage.framesOf(o) {
			o.framed = append(o.framed, o.piecesOfFrame(row)...)
		}
		slices.SortStableFunc(o.framed, func(a, b Piece) int { return a.Span.Start - b.Span.Start })
	}
	return o.framed
}

func (o *Output) messages() []Piece {
	if !o.placed && o.Stage != nil {
		o.Stage.place()
	}
	return o.pieces
}

// OutputOf returns the file that a port wrote a message to, or nil.
func (s *Stage) OutputOf(row int) *Output {
	if row >= s.length {
		return s.fileOfFrame(row)
	}
	s.place()
	return s.placed[row]
}

// place finds each message in the port's files. A file knows its first message, and the rest follow in order.
// Headers and envelopes may stand between them, so each is sought by its first bytes, from where the one before it ended.
func (s *Stage) place() {
	if s.placed != nil {
		return
	}
	s.placed = make([]*Output, s.length)
	waiting := s.outputs
	var current *Output
	for row := range s.length {
		r := s.record(row)
		if r.failed {
			continue
		}
		if len(waiting) > 0 && (waiting[0].seq == int(r.seq) || waiting[0].seq == 0) {
			current, waiting = waiting[0], waiting[1:]
		}
		if current == nil {
			continue
		}
		from := 0
		if len(current.pieces) > 0 {
			from = current.pieces[len(current.pieces)-1].Span.End
		}
		const reach = 64 << 10
		text := current.Text()[from:]
		at := strings.Index(text[:min(len(text), reach)], s.run.store.read(r.context).text())
		// A message that a later port suspended was taken back, and is not in the file.
		isTakenBack := s.run.suspended[int(r.seq)] && !s.run.splits()
		if at >= 0 && at+int(r.outputSize) <= len(text) && !isTakenBack {
			current.pieces = append(current.pieces, Piece{row, Span{Start: from + at, End: from + at + int(r.outputSize)}})
			s.placed[row] = current
		}
	}
	for _, o := range s.outputs {
		o.placed = true
	}
}

// splits reports whether part of a message can be delivered while another part is suspended.
func (r *Run) splits() bool {
	return slices.ContainsFunc(r.Stages, func(s *Stage) bool { return s.Kind() == SplitKind })
}

// IsTextOf reports whether a piece is just the text that a map wrote, so that an offset in one is an offset in the other.
func (o *Output) IsTextOf(piece Piece) bool {
	m := o.Stage.Message(piece.Row)
	return m.IsText() && strings.HasPrefix(o.Text()[piece.Span.Start:], m.Nodes[0].Value)
}

// Spans returns where each node of a piece's message stands in the output. It writes the message again to find out.
func (o *Output) Spans(piece Piece) []Span {
	m := o.Stage.Message(piece.Row)
	if m.written == o {
		return m.spans
	}
	spans := make([]Span, len(m.Nodes))
	if piece.Row >= o.Stage.length {
		for i := range m.Nodes {
			spans[i] = m.Nodes[i].Source
		}
		return spans
	}
	onNode := func(n xmldoc.Node, span diag.Span) {
		if i := m.indexOf(n); i >= 0 {
			spans[i] = Span{Start: piece.Span.Start + span.Start, End: piece.Span.Start + span.End}
		}
	}
	var text []byte
	if layout := o.Stage.layoutOf(m.document); layout != nil {
		options := o.Stage.plan.Assemble
		options.Encoding = o.Encoding
		options.OnNode = onNode
		// A failure leaves a text that differs, which is dealt with below.
		text, _, _ = layout.NewAssembler(options).Append(nil, m.document.FirstElement())
	} else {
		text = xmldoc.AppendWith(nil, m.document, xmldoc.WriteOptions{Charset: o.Encoding, OnNode: onNode})
	}
	if len(text) != piece.Span.End-piece.Span.Start {
		clear(spans)
	}
	m.written = o
	m.spans = spans
	return spans
}

func (s *Stage) layoutOf(document xmldoc.Node) *flatfile.Layout {
	if !document.Valid() || !document.FirstElement().Valid() {
		return nil
	}
	for _, layout := range s.plan.Layouts {
		if layout.Root().Name.ID == document.FirstElement().Name().ID {
			return layout
		}
	}
	return nil
}
