package inspect

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Output is a file that a stage's messages were written to.
type Output struct {
	Name string
	// Data is nil unless the output IsHeld.
	Data     []byte
	Encoding *Encoding
	// Stage is nil in an application, where Port names the send port.
	Stage *Stage
	Port  string

	// index is its place among the files of its port.
	index int
	text  string
	// placements are those of its messages, in order. Their offsets count bytes of Data until they are inText.
	placements []outcome.Placement
	inText     bool
	// streamed is the size of the messages that have been placed in a stream.
	streamed int32
	// remade is nil if the output IsHeld, and batch unless it is a port's batch that is not.
	remade *remade
	batch  *batch
	// assemblers has one for each layout that was written again, since one for a wide record costs more to make than to use.
	assemblers map[*flatfile.Layout]*flatfile.Assembler
}

// Piece is one message's place in the text of an output.
type Piece struct {
	Row  int
	Span Span
}

type outputWriter struct{ *Output }

func (w outputWriter) Write(data []byte) (int, error) {
	if len(data) > cap(w.Data)-len(w.Data) {
		w.Data = slices.Grow(w.Data, max(len(data), len(w.Data)))
	}
	w.Data = append(w.Data, data...)
	return len(data), nil
}

func (outputWriter) Close() error { return nil }

// IsFlat reports whether the output is a flat file.
func (o *Output) IsFlat() bool { return o.Stage != nil && len(o.Stage.plan.Layouts) > 0 }

// Text returns the decoded file, if it IsHeld. The run must be done.
func (o *Output) Text() string {
	if o.text == "" {
		_, o.text = Decode(o.Encoding, o.Data)
	}
	return o.text
}

// place serves as Sink.Placed.
func (r *Run) place(contents *outcome.Contents) {
	if stream := r.stream(); stream != nil {
		stream.placeNext(contents)
		return
	}
	for _, o := range slices.Backward(r.Stages[contents.Port.Index].outputs) {
		if o.Name == contents.Name {
			o.placements = contents.Messages
			return
		}
	}
}

// placeNext is place for a stream.
func (o *Output) placeNext(contents *outcome.Contents) {
	placement := contents.Messages[0]
	placement.Offset += o.streamed
	o.placements = append(o.placements, placement)
	o.streamed += int32(contents.Size)
}

// textPlacements returns the placements of an output that is held, with offsets in its text. The run must be done.
func (o *Output) textPlacements() []outcome.Placement {
	if o.inText {
		return o.placements
	}
	o.inText = true
	passed, text := 0, 0
	if mark := o.Encoding.BOM(); bytes.HasPrefix(o.Data, mark) {
		passed = len(mark)
	}
	for i := range o.placements {
		start := max(int(o.placements[i].Offset), passed)
		if o.Encoding == charset.UTF8 {
			text += start - passed
		} else {
			text += len(o.Encoding.Decode(o.Data[passed:start]))
		}
		passed = start
		o.placements[i].Offset = int32(text)
	}
	return o.placements
}

// pieceAt returns the piece of a placement in a stretch that starts at an offset in the text.
func pieceAt(start int, p outcome.Placement) Piece {
	start += int(p.Offset)
	return Piece{int(p.Row), Span{Start: start, End: start + int(p.Length)}}
}

// PiecesIn returns the messages that a span of the text touches, with the file's header and trailer if it touches those.
// They are in order.
func (o *Output) PiecesIn(span Span) []Piece {
	var pieces []Piece
	touches := func(piece Piece) bool { return piece.Span.End > span.Start && piece.Span.Start < span.End }
	add := func(start int, placements []outcome.Placement) {
		first := sort.Search(len(placements), func(i int) bool { return pieceAt(start, placements[i]).Span.End > span.Start })
		for i := first; i < len(placements) && touches(pieceAt(start, placements[i])); i++ {
			pieces = append(pieces, pieceAt(start, placements[i]))
		}
	}
	if m := o.remade; m != nil {
		for stretch := m.stretchAt(span.Start); stretch <= m.stretchAt(span.End-1); stretch++ {
			add(m.starts[stretch].Text, m.placements(stretch))
		}
	} else {
		add(0, o.textPlacements())
	}
	for _, frame := range o.frames() {
		if touches(frame) {
			pieces = append(pieces, frame)
		}
	}
	slices.SortStableFunc(pieces, func(a, b Piece) int { return a.Span.Start - b.Span.Start })
	return pieces
}

// frames returns the pieces of the file that are not messages.
func (o *Output) frames() []Piece {
	if o.Stage == nil || o.Stage.Kind() != PortKind {
		return nil
	}
	var frames []Piece
	for _, row := range o.Stage.framesOf(o) {
		frames = append(frames, o.piecesOfFrame(row)...)
	}
	return frames
}

// PieceOf finds a row of the output's stage in it.
func (o *Output) PieceOf(row int) (piece Piece, isFound bool) {
	start, placements := 0, []outcome.Placement(nil)
	switch {
	case row < 0:
	case row >= o.Stage.length:
		for _, frame := range o.frames() {
			if frame.Row == row {
				return frame, true
			}
		}
	case o.IsHeld():
		placements = o.textPlacements()
	default:
		stretch := o.remade.stretchOf(row)
		start = o.remade.starts[stretch].Text
		placements = o.remade.placements(stretch)
	}
	if i, isPlaced := findRow(placements, row); isPlaced {
		return pieceAt(start, placements[i]), true
	}
	return Piece{}, false
}

// findRow relies on the order of the rows where it can. But a group that closes while messages pass its step by is written
// among them, though its row comes after theirs.
func findRow(placements []outcome.Placement, row int) (int, bool) {
	at, isFound := slices.BinarySearchFunc(placements, row, func(p outcome.Placement, row int) int { return int(p.Row) - row })
	if !isFound {
		at = slices.IndexFunc(placements, func(p outcome.Placement) bool { return int(p.Row) == row })
	}
	return at, at >= 0
}

// PiecesSpan returns the part of the text from the first piece to the last.
func (o *Output) PiecesSpan() Span {
	span := o.messagesSpan()
	for _, frame := range o.frames() {
		span = Span{Start: min(span.Start, frame.Span.Start), End: max(span.End, frame.Span.End)}
	}
	return span
}

// messagesSpan returns the part of the text from the first message to the last. What lies around it is a frame.
func (o *Output) messagesSpan() Span {
	if b := o.batch; b != nil {
		return b.messagesSpan()
	}
	if !o.IsHeld() {
		return Span{End: o.remade.size.Text}
	}
	placements := o.textPlacements()
	if len(placements) == 0 {
		return Span{End: len(o.Text())}
	}
	return Span{Start: int(placements[0].Offset), End: pieceAt(0, placements[len(placements)-1]).Span.End}
}

// around returns the text before a file's first message, and that after its last.
func (o *Output) around() (before, after string) {
	if b := o.batch; b != nil {
		before, _ = b.frameTexts()
		return before, b.tail()
	}
	messages := o.messagesSpan()
	return o.Text()[:messages.Start], o.Text()[messages.End:]
}

// firstRows returns the rows of a file's messages, or at least some number of them, and how many it has in all.
func (o *Output) firstRows(least int) (rows []int, total int) {
	placements, total := o.placements, len(o.placements)
	if b := o.batch; b != nil {
		total = b.messages
		for stretch := 0; stretch < len(b.stretches) && len(placements) < least; stretch++ {
			placements = append(placements, o.remade.placements(stretch)...)
		}
	}
	for _, placement := range placements {
		rows = append(rows, int(placement.Row))
	}
	return rows, total
}

// IsTextOf reports whether a piece is just the text that a map wrote, so that an offset in one is an offset in the other.
func (o *Output) IsTextOf(piece Piece) bool {
	m := o.Stage.Message(piece.Row)
	if !m.IsText() {
		return false
	}
	if b := o.batch; b != nil {
		stretch := b.stretchOf(piece.Row)
		return strings.HasPrefix(b.assemble(stretch).Text()[piece.Span.Start-o.remade.starts[stretch].Text:], m.Nodes[0].Value)
	}
	// A stream has no encoding or frame that could change a text.
	return !o.IsHeld() || strings.HasPrefix(o.Text()[piece.Span.Start:], m.Nodes[0].Value)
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
		// A failure leaves a text that differs, which is dealt with below.
		text, _ = o.assemblerFor(layout).Locate(m.document, onNode)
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

func (o *Output) assemblerFor(layout *flatfile.Layout) *flatfile.Assembler {
	if o.assemblers[layout] == nil {
		if o.assemblers == nil {
			o.assemblers = map[*flatfile.Layout]*flatfile.Assembler{}
		}
		options := o.Stage.plan.Assemble
		options.Encoding = o.Encoding
		o.assemblers[layout] = layout.NewAssembler(options)
	}
	return o.assemblers[layout]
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
