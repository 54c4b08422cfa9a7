// Package jsonlines is the format of --json: one line for each message with its properties, and then a summary.
// It is how properties pass from one command to the next.
package jsonlines

import (
	"encoding/json"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
)

// Format is read wherever whole XML documents would be.
var Format = format.Format{Disassemblers: disassemblers}

func disassemblers(r *format.Receiving) ([]format.Disassembler, error) {
	if !r.ReadsDocuments() || r.ReadsFlat() {
		return nil, nil
	}
	return []format.Disassembler{disassembler{r.Stated}}, nil
}

type disassembler struct{ stated *charset.Encoding }

func (d disassembler) Describe() format.Description {
	return format.Description{Sought: "JSON lines, which start with {", HasSignature: true, Encoding: d.stated, TakesContext: true}
}

func (d disassembler) Sniff(head []byte) (format.Sniffed, error) {
	return format.SniffMark(head, d.stated), nil
}

func (disassembler) Recognises(head string, _ *charset.Encoding) bool {
	return strings.HasPrefix(strings.TrimSpace(head), "{")
}

func (disassembler) Parsers(*charset.Encoding, func(schema.Promotion) bool) (func() interchange.Parser, error) {
	return func() interchange.Parser { return parser{} }, nil
}

// parser reads what --json writes, and refuses any other JSON.
type parser struct{}

// lastLine is what the last line was. Before the first, the State is nil.
type lastLine uint8

const (
	afterMessage lastLine = iota
	afterSummary
)

// anyLine has every key that --json writes, so that a line with any other can be refused.
type anyLine struct {
	Status     string
	Body       *string
	Properties []property.Portable
	Summary    *struct {
		Read, Delivered, Suspended *int
		Failed                     bool
	}
	Seq, Type, BodyBase64, Ports, Group, Diagnostics, Outputs json.RawMessage
}

// beforeSummary lets a suspended line be read again.
var beforeSummary = &interchange.Context{Closing: `{"summary":{}}` + "\n"}

func (parser) Guess(text string, from int, _ interchange.State) int {
	if i := strings.IndexByte(text[from:], '\n'); i >= 0 {
		return from + i + 1
	}
	return -1
}

func (parser) Parse(w *interchange.Window, state interchange.State) (at int, _ interchange.State, _ error) {
	for line := range strings.Lines(w.Text) {
		if !w.Final && (at >= w.Limit || !strings.HasSuffix(line, "\n")) {
			return at, state, nil
		}
		span := diag.Span{Start: at, End: at + len(line)}
		at = span.End
		if strings.TrimSpace(line) == "" {
			continue
		}
		read, err := readLine(line, state == nil)
		if err != nil {
			return at, state, err.At(span)
		}
		if read.Summary != nil {
			state = afterSummary
			continue
		}
		state = afterMessage
		item := interchange.Item{Span: span, Carried: format.Carried{WasSuspended: true}}
		if read.Status == outcome.Suspended {
			item.Failure = diag.Errorf("json-suspended", "this message was suspended by the command before").At(span)
		} else {
			item = format.Embedded(w, span, *read.Body, property.Import(read.Properties))
		}
		item.Within = beforeSummary
		w.Items = append(w.Items, item)
	}
	if w.Final && state != afterSummary {
		return at, state, diag.Errorf("json-incomplete", "the messages end without their summary line, so the batch may be cut short").
			Hintf(`when filtering JSON lines, keep the last one, which starts {"summary"`).At(diag.Span{Start: at})
	}
	return at, state, nil
}

// readLine reads a message or a summary. A summary that no message precedes must have all its counts, or any JSON might pass for one.
func readLine(line string, isFirst bool) (read anyLine, problem *diag.Diagnostic) {
	decoder := json.NewDecoder(strings.NewReader(line))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&read)
	summary := read.Summary
	switch {
	case err != nil:
		return read, notOurJSON(diag.Phrasef("%s", diag.Value(err.Error())))
	case strings.TrimSpace(line[decoder.InputOffset():]) != "":
		return read, notOurJSON(diag.Phrasef("text follows the object"))
	case summary == nil && read.Body == nil && (read.Status != outcome.Suspended || read.BodyBase64 == nil):
		return read, notOurJSON(diag.Phrasef("it has no body, and is no summary"))
	case read.Status != "" && read.Status != outcome.Delivered && read.Status != outcome.Suspended:
		return read, notOurJSON(diag.Phrasef("its status is %q", diag.Value(read.Status)))
	case summary == nil:
		return read, nil
	case read.Body != nil || isFirst && (summary.Read == nil || summary.Delivered == nil || summary.Suspended == nil):
		return read, notOurJSON(diag.Phrasef("its summary is not that of a run"))
	case summary.Failed:
		return read, diag.Errorf("json-incomplete", "the command that wrote these messages failed, so they are not a whole batch")
	}
	return read, nil
}

func notOurJSON(reason diag.Phrase) *diag.Diagnostic {
	return diag.Errorf("json-invalid", "this is neither XML nor a line that --json wrote: %s", reason).
		Hintf(`JSON data must be converted to XML first; each line of messages is one object, such as {"status":"delivered","body":"<a/>"}`)
}
