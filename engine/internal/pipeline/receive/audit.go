package receive

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/totals"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// audit gathers what is needed to check the control totals of an input.
type audit struct {
	tally  totals.Tally
	filler int
	frames []auditedFrame
	// isIncomplete says that some message could not be counted.
	isIncomplete bool
}

// auditedFrame is a header or trailer, kept beyond its window.
type auditedFrame struct {
	place    totals.Place
	document xmldoc.Node
	// start is where source began in the window that the document's spans refer to.
	start  int
	source diag.Source
}

func (a *audit) add(other *audit) {
	a.tally.Add(&other.tally)
	a.filler += other.filler
	a.frames = append(a.frames, other.frames...)
	a.isIncomplete = a.isIncomplete || other.isIncomplete
}

func (t *intake) auditMessage(m *message.Lent) error {
	tally, err := t.settings.Totals.Measure(&t.lane.XPath, m.Document, t.itemText())
	if err != nil {
		t.found.totals.isIncomplete = true
		return err
	}
	t.found.totals.tally.Add(tally)
	return t.settings.Totals.Check(&t.lane.XPath, m.Document, totals.InMessage, nil)
}

// auditFrame takes in the header, trailer or filler at hand.
func (t *intake) auditFrame() {
	item := t.item
	found := &t.found.totals
	window := t.lane.Source
	lines := t.settings.Totals.Lines(t.itemText())
	if item.Role == interchange.Filler {
		found.filler += lines
		return
	}
	found.tally.Lines += lines
	found.frames = append(found.frames, auditedFrame{
		place:    totals.Place(roleNames[item.Role]),
		document: xmldoc.Clone(item.Document),
		start:    item.Span.Start,
		source:   diag.Source{Name: t.name, Text: strings.Clone(t.itemText()), Before: window.Through(item.Span.Start), EncodedLen: window.EncodedLen},
	})
}

// check compares the totals of a whole input with its header and trailer.
func (a *audit) check(rules *totals.Rules, accepted diag.Accepted) diag.List {
	if a.isIncomplete {
		hasFileTotals := rules.Has(totals.InHeader) || rules.Has(totals.InTrailer)
		if !hasFileTotals || accepted.Has("total-unchecked", "") {
			return nil
		}
		return diag.List{diag.Errorf("total-unchecked", "the file's control totals cannot be checked, because some messages could not be read").
			Hintf("others may be missing or changed too, so none is delivered; correct those messages and run the file again").Acceptable("")}
	}
	var problems diag.List
	for _, frame := range a.frames {
		for _, d := range diag.From(rules.Check(&xpath.Context{}, frame.document, frame.place, &a.tally)) {
			problems = append(problems, d.At(diag.Span{Start: d.Span.Start - frame.start, End: d.Span.End - frame.start}).In(&frame.source))
		}
	}
	if rules.FillerAfter(a.tally.Lines+a.filler) != 0 {
		problems = append(problems, diag.Errorf("filler-mismatch", "the file has %d filler lines after its %d records, but its last block needs %d", a.filler, a.tally.Lines, rules.FillerAfter(a.tally.Lines)).
			Hintf("lines were lost or added, or the sender does not pad its files; if so, remove filler from receive"))
	}
	return problems
}
