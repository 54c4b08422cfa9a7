package pipeline

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xslt"
)

// Message is a message on its way through a lane. It is only ever lent.
type Message struct {
	// Seq counts from 1 the messages that left the disassembler. A group has that of its first message.
	Seq        int
	Document   xmldoc.Node
	Properties property.List
	// Span is the message's origin in the lane's window. It is zero after a group.
	Span  diag.Span
	Group *Closure

	// branch tells apart the messages made from one.
	branch uint64
	// located says that the spans of Document's nodes are offsets in the window.
	located bool
	// isText says that Document is a map's text output.
	isText bool
	// stored stands in for Document in a group that is written just as it was stored.
	stored *storedGroup
	// At most one of these is set, on a message that would be run again without the others made from the same input:
	// part is the document that it was split out as, and originals are its own, from a group kept separate.
	part      xmldoc.Node
	originals []byte
}

// derive makes into a copy of m with another body, reusing into's memory.
func (m *Message) derive(into *Message, document xmldoc.Node, part int) *Message {
	*into = Message{
		Seq: m.Seq, Document: document, Properties: append(into.Properties[:0], m.Properties...), Span: m.Span, Group: m.Group,
		branch: m.branch*1_000_003 + uint64(part) + 1, part: m.part, originals: m.originals,
	}
	return into
}

// markAsPart makes the message's present document what is kept if it fails.
func (m *Message) markAsPart() {
	m.part = m.Document
	m.originals = nil
}

// reported returns the message as reports show it, without disputed properties.
func (m *Message) reported() *Message {
	if m.Group == nil {
		return m
	}
	shown := *m
	shown.Properties = m.Properties.Agreed()
	return &shown
}

// AppendBody appends the message as compact XML, or as the text that its map wrote.
func (m *Message) AppendBody(dst []byte) []byte {
	if m.isText {
		return append(dst, m.Document.Text()...)
	}
	return xmldoc.Append(dst, m.Document)
}

// Type returns namespace#root, or "" if the message has no root element.
func (m *Message) Type() string {
	if !m.Document.Valid() || !m.Document.FirstElement().Valid() {
		return ""
	}
	return m.Document.FirstElement().Name().MessageType()
}

// root returns the root element, which only a map's output can lack.
func (m *Message) root() (xmldoc.Node, error) {
	root := m.Document.FirstElement()
	if !root.Valid() || root.NextElement().Valid() {
		return root, diag.Errorf("map-no-document", "the map's result is not one XML document, so it cannot go further").Hintf(noDocumentHint)
	}
	return root, nil
}

const noDocumentHint = "if no template matched, compare the namespace of the message's root with the one in the map"

// Closure says what a group held and why it closed.
type Closure struct {
	// Key is the values that the messages shared, with sensitive ones masked.
	Key   string `json:"key"`
	Count int    `json:"count"`
	// Reason is "end of input", "max" or "timeout".
	Reason string `json:"closed"`
	// Members has the Seq of each message, but only for Sink.Observe and for messages kept separate.
	Members []int `json:"-"`
}

func (c *Closure) describe() string {
	text := fmt.Sprint(c.Count, " messages")
	if c.Count == 1 {
		text = "1 message"
	}
	if c.Key != "" {
		text += " with " + c.Key
	}
	return text
}

// The statuses of a Record.
const (
	Delivered = "delivered"
	Suspended = "suspended"
)

// Record is the outcome of one message. It is only lent.
type Record struct {
	Seq    int
	Status string
	Type   string
	// Body is the XML that reached the ports or, for a suspended message, its original bytes.
	Body        []byte
	Properties  property.List
	Diagnostics diag.List
	Ports       []string
	Group       *Closure
}

// Observation is a message as it leaves a stage, or fails in it. It is only lent.
type Observation struct {
	Stage int
	*Message
	// Source is the window that Span and, if Located, the spans of the nodes refer to. It is nil after a group.
	Source  *diag.Source
	Located bool
	// Role is "header", "trailer" or "filler" for those parts of a flat file, which are not messages.
	Role    string
	Failure diag.List
	// Output is what a port wrote for the message, in UTF-8, without header, trailer or envelope.
	Output []byte
}

// File is one output.
type File struct {
	// Name is a relative path that no other file of the run has.
	Name string
	Port string
	// Seq is the file's first message.
	Seq int
	// HasDefaultName says that the port has no pattern for names.
	HasDefaultName bool
	// Explanation is set on a suspended message: its diagnostics as text.
	Explanation string
}

// Sink receives a run's results. Every field is optional. Its functions are called in order, on the caller's goroutine.
type Sink struct {
	// Stream takes the outputs one after another.
	Stream io.Writer
	// Create takes each output, and each suspended message, as a file of its own. It replaces Stream.
	Create func(File) (io.WriteCloser, error)
	// Record sees the outcome of each message, with all its properties.
	Record func(*Record) error
	// JSON takes the same as lines, but for the summary.
	JSON *JSONWriter
	// Report sees each diagnostic, whether of a message or of the interchange.
	Report func(*diag.Diagnostic)
	// Observe sees each message at each stage, with all its properties. It keeps the run on one goroutine.
	Observe func(*Observation)
	// Interrupt is polled often, and ends the run by returning an error. It keeps the run on one goroutine.
	Interrupt func() error
	// Scripts lets the static fields of maps outlive the run. Without it they start afresh.
	Scripts *Scripts
	// Unattended is for drop folders: groups outlive their input, and a file must end with its line end.
	Unattended bool
}

// Scripts holds the static fields of the scripts in a plan's maps. The zero value is ready, for one run at a time.
type Scripts = xslt.State

// Summary counts messages as they left the disassembler, so Read is always Delivered plus Suspended.
type Summary struct {
	Read      int `json:"read"`
	Delivered int `json:"delivered"`
	Suspended int `json:"suspended"`
	// Failed says that the interchange failed as a whole, and its output must not be used.
	Failed bool `json:"failed,omitempty"`
	// Diagnostics are those that belong to no one message.
	Diagnostics diag.List `json:"-"`
	// Encoding is the name of the last input's encoding.
	Encoding string `json:"-"`
}

// listOf names a few things in a sentence.
func listOf(names []string) string {
	const most = 8
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("%d more", len(names)-most))
	}
	return strings.Join(names, " or ")
}
