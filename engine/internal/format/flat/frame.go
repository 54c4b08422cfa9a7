package flat

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/totals"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// framePart is a header or a trailer as a port writes it.
type framePart struct {
	place  totals.Place
	layout *flatfile.Layout
	fields property.Fields
	// skeleton is the document that it starts from: its schema's required nodes and defaults, and the fields of its totals.
	skeleton xmldoc.Node
	// needs are the properties without which a field of the skeleton would stay blank.
	needs []*property.Definition
}

func (a *assembler) compileFramePart(layout *flatfile.Layout, place totals.Place) (*framePart, error) {
	if layout == nil {
		return nil, nil
	}
	fields, err := a.Catalog.DemotedFields(layout.Root())
	if err != nil {
		return nil, err
	}
	var totalFields []string
	for _, total := range a.Port.Totals {
		if totals.Place(total.In) == place {
			totalFields = append(totalFields, total.Field)
		}
	}
	part := &framePart{place: place, layout: layout, fields: fields}
	part.skeleton = schema.Skeleton(&xmldoc.Tree{}, layout.Root(), totalFields...)
	vacant := fields.Vacant(part.skeleton)
	a.traits.Framed = append(a.traits.Framed, vacant...)
	part.needs = slices.DeleteFunc(vacant, func(d *property.Definition) bool {
		return a.BizTalk || a.Accept.Has("property-missing", d.Name)
	})
	return part, nil
}

// Frame returns the header, and the trailer with any filler.
//
// A count of lines includes the header's and trailer's own, which only writing them reveals. So where there are
// totals both are written twice: once to be counted, and once with the right counts.
func (w *writer) Frame(_ message.Form, properties property.List, messages *totals.Tally) (format.Frame, error) {
	var tally totals.Tally
	if messages != nil {
		tally.Add(messages)
	}
	frame, err := w.writeFrame(properties, &tally)
	if err != nil {
		return frame, err
	}
	if rules := w.Totals; rules != nil {
		tally.Lines += rules.Lines(string(frame.Before)) + rules.Lines(string(frame.After))
		if frame, err = w.writeFrame(properties, &tally); err != nil {
			return frame, err
		}
		for range rules.FillerAfter(tally.Lines) {
			frame.After = append(frame.After, rules.FillerLine+w.first.LineEnd()...)
		}
	}
	// A body that does not end in its own delimiter must be parted from what follows.
	if len(frame.After) > 0 {
		frame.After = slices.Concat([]byte(w.first.Joiner()), frame.After)
	}
	return frame, nil
}

func (w *writer) writeFrame(properties property.List, tally *totals.Tally) (frame format.Frame, err error) {
	if w.header != nil {
		if frame.Before, frame.Warnings, err = w.writeHeader(properties, tally); err != nil {
			return frame, inPart(err, w.header)
		}
		frame.Warnings = inPart(frame.Warnings, w.header)
	}
	if w.trailer != nil {
		var warnings diag.List
		if frame.After, warnings, err = w.build(w.trailer, properties, tally); err != nil {
			return frame, inPart(err, w.trailer)
		}
		frame.Warnings = append(frame.Warnings, inPart(warnings, w.trailer)...)
	}
	return frame, nil
}

// writeHeader puts a preserved header back if it is of the port's type, and otherwise builds one.
func (w *writer) writeHeader(properties property.List, tally *totals.Tally) (text []byte, warnings diag.List, err error) {
	preserved, err := w.preservedHeader(properties)
	switch {
	case err != nil, !preserved.Valid() && w.headerIsOptional:
		return nil, nil, err
	case preserved.Valid():
		text, warnings, err = w.write(w.headerRestorer(), w.header, preserved, tally)
	default:
		text, warnings, err = w.build(w.header, properties, tally)
	}
	return append(text, w.header.layout.Joiner()...), warnings, err
}

// headerRestorer returns an assembler that takes what a header was read with. A row of titles
// has words in fields of any type, and one field may hold the whole row with its delimiters.
func (w *writer) headerRestorer() *flatfile.Assembler {
	if w.restorer == nil {
		o := w.options(w.encoding)
		o.Accept = slices.Concat(o.Accept, diag.Accepted{"invalid-value", "extra-fields"})
		w.restorer = w.header.layout.NewAssembler(o)
	}
	return w.restorer
}

// preservedHeader returns the message's preserved header, or no node if it has none of the port's type.
func (w *writer) preservedHeader(properties property.List) (none xmldoc.Node, err error) {
	p := properties.Get(property.PreservedHeader.ID)
	switch {
	case p == nil, p.Disputed && !w.traits.PutsHeaderBack:
		return none, nil
	case p.Disputed:
		return none, diag.Errorf("batch-conflict", "none can be put back, since the messages of this group came under different ones").
			Hintf("run each interchange on its own")
	case p.Lost:
		return none, p.LostError()
	}
	w.preserved.Reset()
	document, err := xmldoc.ParseText(&w.preserved, p.Value)
	if err != nil || document.FirstElement().Name().ID != w.header.layout.Root().Name.ID {
		return none, err
	}
	return document, nil
}

// build writes a header or trailer from its schema's defaults and the message's properties.
func (w *writer) build(part *framePart, properties property.List, tally *totals.Tally) ([]byte, diag.List, error) {
	for _, d := range part.needs {
		if properties.Get(d.ID) == nil {
			return nil, nil, diag.Errorf("property-missing", "a field takes the property %s, which the message lacks, so it would be blank", d.Label()).
				Hintf("promote it or add a set step, or give the field a default; between commands, pass --json, since bare XML carries no properties").
				Notef("schema", part.layout.Root().Location, "").Acceptable(d.Name)
		}
	}
	document, err := w.completer.Demote(part.skeleton, part.fields, properties)
	if err != nil {
		return nil, nil, err
	}
	return w.write(w.assemblerOf(part.layout), part, document, tally)
}

func (w *writer) write(assembler *flatfile.Assembler, part *framePart, document xmldoc.Node, tally *totals.Tally) ([]byte, diag.List, error) {
	document, err := w.completer.Total(document, w.Totals, part.place, tally)
	if err != nil {
		return nil, nil, err
	}
	return assembler.Append(nil, document.FirstElement())
}

// inPart makes diagnostics say which part they are about, and takes their spans, which are in a document that no file holds.
func inPart(problems error, part *framePart) diag.List {
	list := diag.From(problems)
	for _, d := range list {
		if d.Pending() {
			d.Location = diag.Location{}
		}
		d.Restatef("in the %s, %s", part.place, d.Statement())
	}
	return list
}
