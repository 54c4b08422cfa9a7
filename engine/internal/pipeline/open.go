package pipeline

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/schema"
)

// Input is one interchange.
type Input struct {
	// Name is what diagnostics call the input, and the source of %SourceFileName%.
	Name   string
	Reader io.Reader
}

// opened is an input whose format and encoding are known.
type opened struct {
	*receiver
	name     string
	encoding *charset.Encoding
	bom      []byte
	text     io.Reader
	parsers  func() interchange.Parser
	warning  *diag.Diagnostic
	isBlank  bool
}

func emptyInput() *diag.Diagnostic {
	return diag.Errorf("empty-input", "the input is empty").Hintf("whatever should have written it has probably failed, or has not finished")
}

const headSize = 4 << 10

// open finds an input's format and encoding. wants says which properties must be read, or is nil for all.
func (p *Plan) open(input Input, wants func(schema.Promotion) bool) (*opened, error) {
	head := make([]byte, headSize)
	n, err := io.ReadFull(input.Reader, head)
	head, rest := head[:n], input.Reader
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		rest = strings.NewReader("")
	} else if err != nil {
		return nil, err
	}
	if _, bom := charset.SniffBOM(head); len(head) == bom {
		return nil, emptyInput()
	}
	for _, r := range p.receivers {
		in := &opened{receiver: r, name: input.Name}
		err := in.sniff(head)
		// A flat format that is the only one explains a mismatch better than probing can.
		isLastResort := len(p.receivers) == 1 || len(p.receivers) == 2 && r == p.receivers[1] && p.receivers[0].body == nil
		if !isLastResort && (err != nil || !in.recognises(in.encoding.Decode(head[len(in.bom):]))) {
			continue
		}
		if err != nil {
			return nil, err
		}
		in.isBlank = n < headSize && strings.Trim(in.encoding.Decode(head[len(in.bom):]), " \t\r\n\x1A") == ""
		in.text = in.decode(io.MultiReader(bytes.NewReader(head[len(in.bom):]), rest))
		if r.readsDocuments() && bytes.HasPrefix(bytes.TrimSpace(head[len(in.bom):]), []byte("{")) {
			in.parsers = func() interchange.Parser { return jsonLinesParser{} }
			return in, nil
		}
		in.parsers, err = r.parsers(in.encoding, wants)
		return in, err
	}
	problem := diag.Errorf("format-not-recognised", "none of the %d disassemblers recognises the start of the input", len(p.receivers)).At(diag.Span{})
	for _, r := range p.receivers {
		if r.body == nil {
			problem.Notef("tried", diag.Location{}, "XML, which starts with <")
		} else {
			first := cmp.Or(r.header, r.body).Root()
			problem.Notef("tried", first.Location, "%s, whose first tag is not there", first.Name.Local)
		}
	}
	return nil, problem.In(&diag.Source{Name: input.Name, Text: string(head)})
}

// decode converts the input to UTF-8. A code page that only a schema or an XML declaration states is checked.
func (in *opened) decode(raw io.Reader) io.Reader {
	if in.Encoding != "" || in.BizTalk {
		return in.encoding.NewReader(raw)
	}
	return in.encoding.NewCheckedReader(raw)
}

func (in *opened) sniff(head []byte) (err error) {
	encoding, bom := charset.SniffBOM(head)
	if in.encoding = cmp.Or(encoding, in.receiver.encoding); in.encoding == nil && in.body == nil {
		in.encoding, bom, in.warning, err = charset.SniffXML(head)
		for _, d := range append(diag.From(err), in.warning) {
			if d != nil {
				d.In(&diag.Source{Name: in.name, Text: string(head[bom:])})
			}
		}
	}
	in.encoding, in.bom = cmp.Or(in.encoding, charset.UTF8), head[:bom]
	return err
}

func (in *opened) recognises(head string) bool {
	if in.body == nil {
		return strings.HasPrefix(strings.TrimSpace(head), "<")
	}
	d, err := in.flatDisassembler(in.body, in.encoding)
	return err == nil && d.Probe(head)
}

// start returns the input as a source with no text yet.
func (in *opened) start() diag.Source {
	source := diag.Source{Name: in.name, Before: diag.Extent{Bytes: int64(len(in.bom))}}
	if in.encoding != charset.UTF8 {
		source.EncodedLen = in.encoding.EncodedLen
	}
	return source
}

// Encoding returns the encoding in which an input would be read.
func (p *Plan) Encoding(input []byte) *charset.Encoding {
	if in, err := p.open(Input{Reader: bytes.NewReader(input)}, nil); err == nil {
		return in.encoding
	}
	return charset.UTF8
}
