// Package raw is the format that passes bytes through: each input is one message, and leaves as it came.
package raw

import (
	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/schema"
)

const name = "bytes"

// Format is chosen by name.
var Format = format.Format{Name: name, PassesThrough: true, Disassemblers: disassemblers, Assembler: newAssembler}

func disassemblers(r *format.Receiving) ([]format.Disassembler, error) {
	if len(r.Roots()) > 0 || r.XPath != "" || r.Cutter != nil || r.Stated != nil || r.Totals != nil {
		return nil, diag.Errorf("config-value", "bytes are not read, so they take no schema, xpath, separator, encoding or totals")
	}
	return []format.Disassembler{whole{}}, nil
}

// whole is the disassembler and its parser.
type whole struct{}

func (whole) Describe() format.Description { return format.Description{Sought: "any bytes"} }

// Sniff says UTF-8, from which decoding changes nothing, and leaves any byte order mark in the message.
func (whole) Sniff([]byte) (format.Sniffed, error) {
	return format.Sniffed{Encoding: charset.UTF8}, nil
}

func (whole) Recognises(string, *charset.Encoding) bool { return true }

func (whole) Parsers(*charset.Encoding, func(schema.Promotion) bool) (func() interchange.Parser, error) {
	return func() interchange.Parser { return whole{} }, nil
}

func (whole) Guess(string, int, interchange.State) int { return -1 }

func (whole) Parse(w *interchange.Window, from interchange.State) (stop int, next interchange.State, err error) {
	if !w.Final {
		return 0, from, nil
	}
	w.Items = append(w.Items, interchange.Item{
		Span:     diag.Span{End: len(w.Text)},
		Document: message.Holding(&w.Tree, w.Text),
		Carried:  format.Carried{Form: message.Bytes},
	})
	return len(w.Text), from, nil
}
