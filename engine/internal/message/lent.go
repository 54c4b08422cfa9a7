// Package message has the two shapes of a message.
//
// A Lent message is the fast path. Its tree and its strings point into buffers that are reused, so it is valid only
// during the call that is handed it. An Owned message has its own memory, and is what anything that waits must keep.
// Owned messages have the one stored form, which serves suspensions, groups and restarts alike.
package message

import (
	"fmt"
	"io"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/lifetime"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Form says what a body is.
type Form uint8

// The forms. They are stored, so their numbers must not change.
const (
	XML Form = iota
	// Text is what a map with text output wrote, in UTF-8.
	Text
	// Bytes are passed through, in whatever encoding they have.
	Bytes
)

// Lent is a message on its way through the stages. Whoever is handed one must copy what it keeps.
type Lent struct {
	// Seq counts from 1 the messages that left the disassembler. A group has that of its first message.
	Seq  int
	Form Form
	// Document is the body. Unless the form is XML, it holds nothing but text.
	Document   xmldoc.Node
	Properties property.List
	// Span is the message's origin in the window being read. It is zero after a group.
	Span diag.Span
	// Located says that the spans of Document's nodes are offsets in that window too.
	Located bool
	// Group is the last that the message was in, or nil.
	Group *Group
	// IsMember says that its group kept it separate, and that Seq is still its own.
	IsMember bool
	// Branch tells apart the messages made from one.
	Branch uint64
	// Spooled stands in for Document in a group that is written just as it was kept, and so need not fit in memory.
	Spooled io.WriterTo
	// Free lets go of the document's memory. It is set only on a message that is all that remains of its input,
	// so that no earlier stage will look at the document again, or make another message.
	Free func()

	// At most one of these is set, on a message that would be run again without the others made from the same input.
	// Part is the document that it was split out as. Originals are its own, in the stored form.
	Part      xmldoc.Node
	Originals []byte
}

// Derive makes into a copy of m with another XML body, reusing into's memory. The index tells it from its siblings.
func (m *Lent) Derive(into *Lent, document xmldoc.Node, index int) *Lent {
	const prime = 1_000_003
	*into = Lent{
		Seq:        m.Seq,
		Document:   document,
		Properties: append(into.Properties[:0], m.Properties...),
		Span:       m.Span,
		Group:      m.Group,
		IsMember:   m.IsMember,
		Branch:     m.Branch*prime + uint64(index) + 1,
		Part:       m.Part,
		Originals:  m.Originals,
	}
	return into
}

// CopyInto returns the message with a list of properties of its own, reusing into's memory.
func (m *Lent) CopyInto(into *Lent) *Lent {
	properties := append(into.Properties[:0], m.Properties...)
	*into = *m
	into.Properties = properties
	into.Free = nil
	return into
}

// Discard says that the document is no longer needed. A large one then makes room for what comes of it.
// Strings taken from it last as long as they would have.
func (m *Lent) Discard() {
	if m.Free == nil || !m.Document.Valid() || m.Document == m.Part {
		return
	}
	if m.Document.Size() >= xmldoc.ManyNodes || lifetime.IsChecked {
		m.Free()
		m.Document = xmldoc.Node{}
	}
}

// Own returns a copy of the message that shares no memory with it.
func (m *Lent) Own() *Owned { return &Owned{Parts: []Part{m.OwnBody()}, Context: m.Properties.Clone()} }

// OwnBody is Own for the body alone.
func (m *Lent) OwnBody() Part {
	if m.Form == XML {
		return PartOf(m.Document)
	}
	return Part{Form: m.Form, Data: m.AppendBody([]byte{})}
}

// MarkAsPart makes the message's present document what is kept if it fails.
func (m *Lent) MarkAsPart() {
	m.Part = m.Document
	m.Originals = nil
}

// Reported returns the message as reports show it, without disputed properties.
func (m *Lent) Reported() *Lent {
	if m.Group == nil {
		return m
	}
	shown := *m
	shown.Properties = m.Properties.Agreed()
	return &shown
}

// AppendBody appends the message as compact XML, or as its text or bytes.
func (m *Lent) AppendBody(dst []byte) []byte {
	if m.Form != XML {
		return memory.AppendText(dst, m.Document.Text())
	}
	return xmldoc.Append(dst, m.Document)
}

// Type returns namespace#root, or "" if the message has no root element.
func (m *Lent) Type() string {
	if !m.Document.Valid() || !m.Document.FirstElement().Valid() {
		return ""
	}
	return m.Document.FirstElement().Name().MessageType()
}

// Root returns the root element, or says why the message is not one XML document.
func (m *Lent) Root() (xmldoc.Node, error) {
	if root := m.Document.OnlyChild(); root.Valid() {
		return root, nil
	}
	root := m.Document.FirstElement()
	switch {
	case root.Valid() && !root.NextElement().Valid():
		return root, nil
	case m.Form == Bytes:
		return root, NotXML()
	}
	return root, diag.Errorf("map-no-document", "the map's result is not one XML document, so it cannot go further").Hintf(NoDocumentHint)
}

// NotXML is the error for Bytes in a stage that looks into its messages.
func NotXML() error {
	return diag.Errorf("message-type-unexpected", "the message is bytes that were passed through, and this stage needs XML").
		Hintf("leave out format under receive, or this stage")
}

// NoDocumentHint is the likely cause of a map's empty result.
const NoDocumentHint = "if no template matched, compare the namespace of the message's root with the one in the map"

// Group says what a group held and why it closed.
type Group struct {
	// Key is the values that the messages shared, with sensitive ones masked.
	Key   string `json:"key"`
	Count int    `json:"count"`
	// Reason is "end of input", "max" or "timeout".
	Reason string `json:"closed"`
	// Members has the Seq of each message, but only in a run that is observed.
	Members []int `json:"-"`
	// Rows has what Sink.Row gave for each of them, and Stage is the index of the stage that gathered them.
	Rows  []int32 `json:"-"`
	Stage int     `json:"-"`
	// IsCutShort says that the message, which was made only to be looked at, has no more than the group's first members.
	IsCutShort bool `json:"-"`
}

func (g *Group) String() string {
	text := fmt.Sprint(g.Count, " messages")
	if g.Count == 1 {
		text = "1 message"
	}
	if g.Key != "" {
		text += " with " + g.Key
	}
	return text
}
