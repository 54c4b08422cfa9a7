package inspect

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
)

// A frame is the header or the trailer of a flat file that a port wrote. A run does not observe frames, so one is read back
// from its file when it is first wanted. No list shows it, but it can be selected, and so it has a row number: each of the
// port's files has two, which follow those of the messages.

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
	if index := (row - s.length) / len(frameRoles); index < len(s.outputs) {
		return s.outputs[index]
	}
	return nil
}

// frame returns nil if the file has no such part.
func (s *Stage) frame(row int) *record {
	o := s.fileOfFrame(row)
	if o == nil || !s.run.Done || s.plan.Disassemble == nil {
		return nil
	}
	r, isRead := s.frames[row]
	if !isRead {
		r = o.readFrame(frameRoles[(row-s.length)%len(frameRoles)])
		if s.frames == nil {
			s.frames = map[int]*record{}
		}
		s.frames[row] = r
	}
	return r
}

// readFrame parses the text before a file's first message, or after its last. It returns nil if that is no frame.
func (o *Output) readFrame(role string) *record {
	port, pieces := o.Stage.plan.Disassemble, o.messages()
	if len(pieces) == 0 {
		return nil
	}
	layout, start, text := port.Header, 0, o.Text()[:pieces[0].Span.Start]
	if role == "trailer" {
		layout = port.Trailer
		text = strings.TrimPrefix(o.Text()[pieces[len(pieces)-1].Span.End:], port.Body.Joiner())
		start = len(o.Text()) - len(text)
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
	item := window.Items[0]
	read := &outcome.Observation{Lent: &message.Lent{Document: item.Document, Span: item.Span}}
	store := &o.Stage.run.store
	return &record{
		from: -1, role: uint8(slices.Index(roles[:], role)),
		start: int32(start + item.Span.Start), end: int32(start + item.Span.End),
		document: store.packDocument(read, true), context: store.packContext(read),
	}
}
