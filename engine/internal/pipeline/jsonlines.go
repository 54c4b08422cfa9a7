package pipeline

import (
	"encoding/json"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// jsonLinesParser reads what --json writes, and refuses any other JSON.
type jsonLinesParser struct{}

// jsonLinesState is what the last line was. Before the first, the State is nil.
type jsonLinesState uint8

const (
	afterMessage jsonLinesState = iota
	afterSummary
)

// jsonLine has every key that --json writes, so that a line with any other can be refused.
type jsonLine struct {
	Status     string
	Body       *string
	Properties []property.Portable
	Summary    *struct {
		Read, Delivered, Suspended *int
		Failed                     bool
	}
	Seq, Type, BodyBase64, Ports, Group, Diagnostics, Outputs json.RawMessage
}

// suspendedEarlier marks an item that the command before had suspended. It stays suspended, and costs no other.
type suspendedEarlier struct{}

// beforeSummary lets a suspended line be read again.
var beforeSummary = &interchange.Context{Closing: `{"summary":{}}` + "\n"}

func (jsonLinesParser) Guess(text string, from int, _ interchange.State) int {
	if i := strings.IndexByte(text[from:], '\n'); i >= 0 {
		return from + i + 1
	}
	return -1
}

func (jsonLinesParser) Parse(w *interchange.Window, state interchange.State) (at int, _ interchange.State, _ error) {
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
		item := interchange.Item{Span: span, Carried: suspendedEarlier{}}
		if read.Status == Suspended {
			item.Failure = diag.Errorf("json-suspended", "this message was suspended by the command before").At(span)
		} else {
			item = parseEmbedded(w, span, *read.Body, property.Import(read.Properties))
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
func readLine(line string, isFirst bool) (read jsonLine, problem *diag.Diagnostic) {
	decoder := json.NewDecoder(strings.NewReader(line))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&read)
	summary := read.Summary
	switch {
	case err != nil:
		return read, notOurJSON(diag.Phrasef("%s", diag.Value(err.Error())))
	case strings.TrimSpace(line[decoder.InputOffset():]) != "":
		return read, notOurJSON(diag.Phrasef("text follows the object"))
	case summary == nil && read.Body == nil && (read.Status != Suspended || read.BodyBase64 == nil):
		return read, notOurJSON(diag.Phrasef("it has no body, and is no summary"))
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

// embedded marks an item whose XML is not the input's own text, so that its nodes have no place in the input.
type embedded struct{ properties property.List }

func parseEmbedded(w *interchange.Window, span diag.Span, xml string, properties property.List) interchange.Item {
	item := interchange.Item{Span: span, Carried: embedded{properties}}
	document, err := xmldoc.ParseText(&w.Tree, xml)
	if err != nil {
		item.Failure = diag.From(err)[0].At(span)
		item.Failure.Notes = nil
		return item
	}
	item.Document = document
	return item
}
