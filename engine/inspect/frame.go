package inspect

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// A frame is the header or the trailer of a flat file that a port wrote, or else the envelopes of an XML file.
// A run does not observe frames, so one is read back from its file when it is first wanted. No list shows it, but it can be
// selected, and so it has a row number, after those of the messages. The input has one such row, and each file of a port two.

// frameRoles are in the order of a file's two rows.
var frameRoles = [...]string{"header", "trailer"}

// Has reports whether a row is one of the stage's messages, or the header or trailer of a file that it wrote.
func (s *Stage) Has(row int) bool { return row >= 0 && (row < s.length || s.frame(row) != nil) }

// framesOf returns the rows of the header and the trailer that one of the port's files has.
func (s *Stage) framesOf(o *Output) []int {
	header := s.length + len(frameRoles)*o.index
	return slices.DeleteFunc([]int{header, header + 1}, func(row int) bool { return !s.Has(row) })
}

// fileOfFrame returns the file that a frame's row belongs to, or nil.
func (s *Stage) fileOfFrame(row int) *Output {
	if index := (row - s.length) / len(frameRoles); index < s.Files() {
		return s.File(index)
	}
	return nil
}

// writesFrames reports whether the stage is a port whose files may have frames.
func (s *Stage) writesFrames() bool {
	return s.Kind() == PortKind && (s.plan.Disassemble != nil || len(s.envelopeRoots()) > 0)
}

// frame returns nil if the file has no such part.
func (s *Stage) frame(row int) *record {
	if !s.run.Done {
		return nil
	}
	r, isRead := s.frames[row]
	if !isRead {
		r = s.readFrame(row)
		if s.frames == nil {
			s.frames = map[int]*record{}
		}
		s.frames[row] = r
	}
	return r
}

func (s *Stage) readFrame(row int) *record {
	o, part := s.fileOfFrame(row), (row-s.length)%len(frameRoles)
	switch {
	case s.Kind() == ReceiveKind && row == s.length:
		return s.readInputEnvelopes()
	case o == nil || !s.writesFrames():
		return nil
	case s.plan.Disassemble != nil:
		return o.readFrame(frameRoles[part])
	case part == 0:
		return o.readEnvelopes()
	}
	return nil
}

// piecesOfFrame returns the parts of a file that a frame takes up. Envelopes have one before the messages and one after.
func (o *Output) piecesOfFrame(row int) []Piece {
	frame := o.Stage.Row(row)
	if frame.Role != envelopeRole {
		return []Piece{{row, frame.Source}}
	}
	messages := o.messagesSpan()
	return []Piece{{row, Span{End: messages.Start}}, {row, Span{Start: messages.End, End: frame.Source.End}}}
}

// readFrame parses the text before a file's first message, or after its last. It returns nil if that is no frame.
func (o *Output) readFrame(role string) *record {
	if len(o.placements) == 0 && o.IsHeld() {
		return nil
	}
	port := o.Stage.plan.Disassemble
	before, after := o.around()
	layout, start, text := port.Header, 0, before
	if role == "trailer" {
		layout = port.Trailer
		text = strings.TrimPrefix(after, port.Body.Joiner())
		start = o.messagesSpan().End + len(after) - len(text)
	}
	if layout == nil || text == "" {
		return nil
	}
	// A row of titles has words in fields of any type, and BizTalk's reading checks no value.
	reader, err := flatfile.NewDisassembler(flatfile.Options{Body: layout, Encoding: port.Encoding, BizTalk: true})
	if err != nil {
		return nil
	}
	window := &interchange.Window{Text: text, Limit: len(text), Final: true}
	// Filler after a trailer does not parse, and is not wanted.
	_, _, _ = reader.NewParser().Parse(window, nil)
	if len(window.Items) == 0 || window.Items[0].Failure != nil {
		return nil
	}
	return o.Stage.frameOf(role, window.Items[0].Document, window.Items[0].Span, start)
}

// frameOf stores a document that was read back. Its spans count from an offset in its file.
func (s *Stage) frameOf(role string, document xmldoc.Node, span Span, offset int) *record {
	read := &outcome.Observation{Lent: &message.Lent{Document: document, Span: span}}
	return &record{
		from: -1, role: uint8(slices.Index(roles[:], role)),
		start: int32(offset + span.Start), end: int32(offset + span.End),
		document: s.run.store.packDocument(read, true), context: s.run.store.packContext(read),
	}
}
