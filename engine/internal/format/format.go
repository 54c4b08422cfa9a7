// Package format says what a file format must do to serve receive ports and send ports.
//
// Each format is a package below this one, with one Format that package pipeline lists.
package format

import (
	"cmp"
	"time"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/totals"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/workspace"
)

// Format is one kind of file. A format with a name serves the ports whose key format gives it.
// Those without are asked about every other port, and answer where its schemas and keys make it their business.
type Format struct {
	Name string
	// PassesThrough says that its messages are not XML, so that it also writes for every port that gets them.
	PassesThrough bool
	// Disassemblers returns the ways in which the format would read a port's input, in the order in which to try them.
	// It is nil if the format is only written.
	Disassemblers func(*Receiving) ([]Disassembler, error)
	// Assembler returns how the format would write a port's output, or nil if it has no name and would not.
	// It is nil itself if the format is only read.
	Assembler func(*Sending) (Assembler, error)
}

// Receiving is a receive port's settings, with its schemas loaded.
type Receiving struct {
	workspace.Receive
	Schemas
	// Stated is the encoding that the settings name, or nil.
	Stated *charset.Encoding
	// Cutter finds the ends of messages in the schemas' place, or is nil.
	Cutter Cutter
	// AnyType lets through XML that no schema describes.
	AnyType bool
	// IsOnlyXML says that a flat-file schema among the documents stands for its XML.
	IsOnlyXML  bool
	Totals     *totals.Rules
	Namespaces map[string]string
	Accept     diag.Accepted
	Now        func() time.Time
}

// ReadsDocuments reports whether XML input is whole documents, one after another.
func (r *Receiving) ReadsDocuments() bool {
	knowsNoTypes := len(r.Documents) == 0 || r.AnyType
	return r.Cutter == nil && (r.Whole || r.XPath == "" && len(r.Envelopes) == 0 && knowsNoTypes)
}

// ReadsFlat reports whether the input may be a flat file.
func (r *Receiving) ReadsFlat() bool {
	return len(r.Bodies) > 0 && len(r.Envelopes) == 0 && r.XPath == "" && !r.IsOnlyXML
}

// Disassembler is one way to read an input. It is safe for concurrent use.
type Disassembler interface {
	Describe() Description
	// Sniff finds an input's encoding from its first bytes. Its diagnostics are pending, at offsets after the mark.
	Sniff(head []byte) (Sniffed, error)
	// Recognises reports whether the decoded start of an input is in the format.
	Recognises(head string, encoding *charset.Encoding) bool
	// Parsers returns what makes a parser for each goroutine. wants says which promoted fields must be read, or is nil for all.
	Parsers(encoding *charset.Encoding, wants func(schema.Promotion) bool) (func() interchange.Parser, error)
}

// Description is what a receive port must know of a disassembler.
type Description struct {
	// Sought says what Recognises looks for, and Schema where that is declared.
	Sought string
	Schema diag.Location
	// HasSignature says that the first character tells the format, so that other input need not be tried with it.
	HasSignature bool
	// Encoding is the one that settings or schemas state, or nil.
	Encoding *charset.Encoding
	// Joiner stands between a message and a trailer, in a format whose messages do not end in a delimiter.
	Joiner string
	// TakesContext says that messages arrive with their properties.
	TakesContext bool
}

// Sniffed is an input's encoding.
type Sniffed struct {
	Encoding *charset.Encoding
	// Mark is the size of the byte order mark.
	Mark    int
	Warning *diag.Diagnostic
}

// SniffMark is Sniff for a format that has no way to declare its encoding.
func SniffMark(head []byte, stated *charset.Encoding) Sniffed {
	marked, size := charset.SniffBOM(head)
	return Sniffed{Encoding: cmp.Or(marked, stated, charset.UTF8), Mark: size}
}

// Carried is what a parser may put in an interchange.Item beside its document. The document's nodes then have no place in the input.
type Carried struct {
	Form       message.Form
	Properties property.List
	// WasSuspended marks a message that an earlier command had suspended. It stays so, and costs no other.
	WasSuspended bool
}

// Embedded returns an item whose XML is not the input's own text.
func Embedded(w *interchange.Window, span diag.Span, xml string, properties property.List) interchange.Item {
	item := interchange.Item{Span: span, Carried: Carried{Properties: properties}}
	document, err := xmldoc.ParseText(&w.Tree, xml)
	if err != nil {
		item.Failure = diag.From(err)[0].At(span)
		item.Failure.Notes = nil
		return item
	}
	item.Document = document
	return item
}

// Sending is a send port's settings, with its schemas loaded.
type Sending struct {
	workspace.Port
	Schemas
	// Stage is the port's. An assembler learns from those before it what to expect, and adds what tools should know.
	Stage *stage.Stage
	// Stated is the encoding that the settings name, or nil.
	Stated       *charset.Encoding
	Instructions components.Instructions
	// Encoder is that of the port's pipeline, or nil.
	Encoder *components.JSONEncoder
	Totals  *totals.Rules
	Catalog *property.Catalog
	Accept  diag.Accepted
}

// Assembler is how one port writes. It is safe for concurrent use.
type Assembler interface {
	Traits() Traits
	// NewWriter returns a writer for one goroutine, whose text the port will convert to an encoding.
	NewWriter(encoding *charset.Encoding) Writer
}

// Traits are what a send port must know of an assembler.
type Traits struct {
	// Extension ends default file names.
	Extension string
	Encoding  *charset.Encoding
	// MayFollowSource says that under BizTalk's rules the input's encoding replaces Encoding, unless one is stated.
	MayFollowSource bool
	// Joiner stands between the messages of a batch.
	Joiner string
	// Framed are the properties that a header, trailer or envelope shows, on which a batch's messages must agree.
	Framed []*property.Definition
	// PutsHeaderBack says that a preserved header is written.
	PutsHeaderBack bool
	// IsPlain says that a message is written as the XML that it is, with a line end after it and nothing around it.
	IsPlain bool
	// NeedsDocuments says that every message must be one XML document.
	NeedsDocuments bool
	// ChecksCharacters says that the writer itself deals with characters that the encoding lacks.
	ChecksCharacters bool
	// FailedMark ends a stream that has failed and cannot be taken back. It may be empty.
	FailedMark string
}

// FailedMark is the line that tells the next command of a failure.
const FailedMark = "<?debatch failed?>\n"

// Writer writes messages in UTF-8.
type Writer interface {
	// Append writes one message's body. Its diagnostics are pending, at the spans of the document's nodes.
	Append(dst []byte, form message.Form, document xmldoc.Node) (out []byte, warnings diag.List, err error)
	// Terminator returns what must follow a body that Append has written.
	Terminator(form message.Form, body []byte) string
	// Frame returns what stands around the messages of one file. The tally is theirs, and is nil if there are no totals.
	Frame(form message.Form, properties property.List, tally *totals.Tally) (Frame, error)
}

// Frame is the text before and after the messages of a file.
type Frame struct {
	Before, After []byte
	// NeedsMark says that the file cannot be read without a byte order mark.
	NeedsMark bool
	Warnings  diag.List
}
