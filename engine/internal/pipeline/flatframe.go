package pipeline

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/totals"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// flatFrame returns a flat file's header, and its trailer with any filler.
func (s *sender) flatFrame(properties property.List, messages *totals.Tally) (header, trailer []byte, err error) {
	write := func(tally *totals.Tally) (err error) {
		s.frameWarnings = nil
		if header, err = s.writeHeader(properties, tally); err == nil {
			trailer, err = s.writePart(s.trailer, xmldoc.Node{}, properties, totals.InTrailer, tally)
		}
		return err
	}
	if s.totals == nil {
		err = write(nil)
		return header, s.afterBody(trailer), err
	}
	// A count of lines includes the header's and trailer's own, which only writing them reveals.
	var tally totals.Tally
	if messages != nil {
		tally.Add(messages)
	}
	if err := write(&tally); err != nil {
		return nil, nil, err
	}
	tally.Lines += s.totals.Lines(string(header)) + s.totals.Lines(string(trailer))
	if err := write(&tally); err != nil {
		return nil, nil, err
	}
	for range s.totals.FillerAfter(tally.Lines) {
		trailer = append(append(trailer, s.totals.FillerLine...), s.flat.LineEnd()...)
	}
	return header, s.afterBody(trailer), nil
}

// afterBody parts what follows from a body that does not end in its own delimiter.
func (s *sender) afterBody(text []byte) []byte {
	if len(text) == 0 {
		return nil
	}
	return append([]byte(s.flat.Joiner()), text...)
}

// writeHeader puts a preserved header back if it is of the port's type, and otherwise builds one.
func (s *sender) writeHeader(properties property.List, tally *totals.Tally) ([]byte, error) {
	if s.header == nil {
		return nil, nil
	}
	preserved := properties.Get(property.PreservedHeader.ID)
	if preserved != nil && preserved.Disputed && s.putsHeaderBack {
		return nil, diag.Errorf("batch-conflict", "the messages of this group came under different headers, so none can be put back").
			Hintf("run each interchange on its own")
	}
	if preserved != nil && !preserved.Disputed {
		if preserved.Lost {
			return nil, preserved.LostError()
		}
		s.read.Reset()
		document, err := xmldoc.ParseText(&s.read, preserved.Value)
		if err != nil {
			return nil, unplaced(err, "header")
		}
		if document.FirstElement().Name().ID == s.header.root.Name.ID {
			return s.writePart(s.header, document, nil, totals.InHeader, tally)
		}
	}
	if s.headerIsOptional {
		return nil, nil
	}
	return s.writePart(s.header, xmldoc.Node{}, properties, totals.InHeader, tally)
}

// writePart assembles a header or trailer from a document or, with none, from its schema's defaults.
func (s *sender) writePart(part *portDocument, document xmldoc.Node, properties property.List, place totals.Place, tally *totals.Tally) ([]byte, error) {
	if part == nil {
		return nil, nil
	}
	if !document.Valid() {
		document = part.skeleton
		if err := part.checkSupplied(properties); err != nil {
			return nil, unplaced(err, string(place))
		}
	}
	document, err := s.complete(document, part, properties, place, tally)
	if err != nil {
		return nil, unplaced(err, string(place))
	}
	text, warnings, err := s.assembler(part.layout).Append(nil, document.FirstElement())
	s.frameWarnings = append(s.frameWarnings, diag.From(unplaced(warnings, string(place)))...)
	if place == totals.InHeader {
		text = append(text, part.layout.Joiner()...)
	}
	return text, unplaced(err, string(place))
}

// checkSupplied refuses to leave a field of a header or trailer blank because its property never arrived.
func (part *portDocument) checkSupplied(properties property.List) error {
	for _, d := range part.needs {
		if properties.Get(d.ID) == nil {
			return diag.Errorf("property-missing", "a field takes the property %s, which the message lacks, so it would be blank", d.Label()).
				Hintf("promote it or add a set step, or give the field a default; between commands, pass --json, since bare XML carries no properties").
				Notef("schema", part.root.Location, "").Acceptable(d.Name)
		}
	}
	return nil
}

// unplaced takes from diagnostics their spans, which are in a document that no file holds.
func unplaced(err error, part string) error {
	list := diag.From(err)
	if len(list) == 0 {
		return nil
	}
	for _, d := range list {
		if d.Pending() {
			d.Location = diag.Location{}
		}
		d.Restatef("in the %s, %s", part, d.Statement())
	}
	return list
}
