package inspect

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/outcome"
)

// assembly writes what a flat file's disassembler has read, with the same schemas.
type assembly struct {
	output *Output
	// source is the input's text if its separator lines are to be copied.
	source string
	resumption

	// text is in UTF-8, and placements are those of the messages in it.
	text       []byte
	placements []outcome.Placement
	// problem is why the first message that could not be written could not.
	problem *Diagnostic
	scratch []byte
}

// resumption is what an assembly carries from one message to the next.
type resumption struct {
	joiner string
	// passed is how much of the source has been dealt with.
	passed int
}

// add appends what the disassembler has read as a row.
func (a *assembly) add(o *outcome.Observation, row int) {
	if a.source == "" {
		a.text = append(a.text, a.joiner...)
	} else {
		read := sourceOf(o)
		a.text = append(a.text, a.source[a.passed:read.Start]...)
		a.passed = read.End
	}
	layout := a.output.Stage.layoutOf(o.Document)
	if layout == nil {
		a.text = append(a.text, o.Source.Text[o.Span.Start:o.Span.End]...)
		a.joiner = ""
		return
	}
	var err error
	a.scratch, _, err = a.output.assemblerFor(layout).Append(a.scratch[:0], o.Document.FirstElement())
	if err != nil {
		if a.problem == nil {
			a.problem = diag.From(err)[0].In(o.Source)
		}
		return
	}
	a.placements = append(a.placements, outcome.Placement{Row: int32(row), Offset: int32(len(a.text)), Length: int32(len(a.scratch))})
	a.text = append(a.text, a.scratch...)
	a.joiner = layout.Joiner()
}

// end copies what follows the last message.
func (a *assembly) end() { a.text = append(a.text, a.source[a.passed:]...) }
