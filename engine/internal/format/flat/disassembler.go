// Package flat is the format of flat files: a header, messages and a trailer, each with a schema of its own.
package flat

import (
	"cmp"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/format/cut"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/schema"
)

// Format is chosen by flat-file schemas.
var Format = format.Format{Disassemblers: disassemblers, Assembler: newAssembler}

// disassemblers returns one for each body schema, since each is probed on its own.
func disassemblers(r *format.Receiving) ([]format.Disassembler, error) {
	if !r.ReadsFlat() {
		return nil, nil
	}
	var all []format.Disassembler
	for _, body := range r.Bodies {
		all = append(all, &disassembler{r, body, statedEncoding(r.Stated, r.Schemas.Header, body)})
	}
	return all, nil
}

// statedEncoding returns the encoding that the settings name, else the first that a layout states, else nil.
func statedEncoding(named *charset.Encoding, layouts ...*flatfile.Layout) *charset.Encoding {
	for _, layout := range layouts {
		if named == nil && layout != nil {
			named = layout.Encoding()
		}
	}
	return named
}

type disassembler struct {
	*format.Receiving
	body     *flatfile.Layout
	encoding *charset.Encoding
}

func (d *disassembler) Describe() format.Description {
	first := cmp.Or(d.Schemas.Header, d.body).Root()
	return format.Description{
		Sought:   first.Name.Local + ", whose first tag is not there",
		Schema:   first.Location,
		Encoding: d.encoding,
		Joiner:   d.body.Joiner(),
	}
}

func (d *disassembler) Sniff(head []byte) (format.Sniffed, error) {
	return format.SniffMark(head, d.encoding), nil
}

func (d *disassembler) Recognises(head string, encoding *charset.Encoding) bool {
	whole, err := d.compile(d.body, encoding)
	return err == nil && whole.Probe(head)
}

func (d *disassembler) Parsers(encoding *charset.Encoding, _ func(schema.Promotion) bool) (func() interchange.Parser, error) {
	whole, err := d.compile(d.body, encoding)
	if d.Cutter == nil || err != nil {
		return func() interchange.Parser { return whole.NewParser() }, err
	}
	var headerOnly *flatfile.Disassembler
	if d.Schemas.Header != nil {
		headerOnly, err = d.compile(nil, encoding)
	}
	return func() interchange.Parser {
		p := &cut.Parser{Cutter: d.Cutter, Flat: whole.NewParser().(flatfile.PieceParser)}
		if headerOnly != nil {
			p.Header = headerOnly.NewParser()
		}
		return p
	}, err
}

func (d *disassembler) compile(body *flatfile.Layout, encoding *charset.Encoding) (*flatfile.Disassembler, error) {
	o := flatfile.Options{
		Header:       d.Schemas.Header,
		Body:         body,
		Trailer:      d.Schemas.Trailer,
		Encoding:     encoding,
		BizTalk:      d.BizTalk,
		DecimalComma: d.DecimalComma,
		Recoverable:  d.Recoverable,
		Accept:       d.Accept,
		Now:          d.Now,
	}
	if d.Totals != nil {
		o.Filler = d.Totals.FillerLine
	}
	return flatfile.NewDisassembler(o)
}
