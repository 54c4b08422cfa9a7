// Package xml is the format of XML documents and envelopes. It also writes whatever needs no assembling: text and bytes.
package xml

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/envelope"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/format/cut"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/schema"
)

// Format writes for every port that it is asked about, so it must come last.
var Format = format.Format{Disassemblers: disassemblers, Assembler: newAssembler}

func disassemblers(r *format.Receiving) ([]format.Disassembler, error) {
	// An instance of a flat-file schema may be its XML, where whole documents are asked for.
	isOnlyFlat := r.ReadsFlat() && len(r.Documents) == len(r.Bodies) && !r.Whole
	if isOnlyFlat {
		return nil, nil
	}
	return []format.Disassembler{disassembler{r}}, nil
}

type disassembler struct{ *format.Receiving }

func (d disassembler) Describe() format.Description {
	return format.Description{Sought: "XML, which starts with <", HasSignature: true, Encoding: d.Stated}
}

func (d disassembler) Sniff(head []byte) (format.Sniffed, error) {
	sniffed := format.SniffMark(head, d.Stated)
	if sniffed.Mark > 0 || d.Stated != nil {
		return sniffed, nil
	}
	encoding, mark, warning, err := charset.SniffXML(head)
	return format.Sniffed{Encoding: encoding, Mark: mark, Warning: warning}, err
}

func (disassembler) Recognises(head string, _ *charset.Encoding) bool {
	return strings.HasPrefix(strings.TrimSpace(head), "<")
}

func (d disassembler) Parsers(encoding *charset.Encoding, wants func(schema.Promotion) bool) (func() interchange.Parser, error) {
	switch {
	case d.Cutter != nil:
		return func() interchange.Parser { return &cut.Parser{Cutter: d.Cutter} }, nil
	case d.ReadsDocuments():
		return func() interchange.Parser { return envelope.NewDocumentParser(encoding) }, nil
	}
	splitter, err := envelope.NewDisassembler(envelope.Options{
		Envelopes:   format.SchemasOf(d.Envelopes),
		Documents:   format.SchemasOf(d.Documents),
		XPath:       d.XPath,
		Namespaces:  d.Namespaces,
		AnyType:     d.AnyType,
		Wants:       wants,
		Encoding:    encoding,
		Recoverable: d.Recoverable,
		BizTalk:     d.BizTalk,
		Accept:      d.Accept,
	})
	return func() interchange.Parser { return splitter.NewParser() }, err
}
