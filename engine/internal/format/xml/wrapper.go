package xml

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/envelope"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
)

// Wrapper writes XML envelopes, demoting properties into them. It is safe for concurrent use.
type Wrapper struct {
	assembler *envelope.Assembler
	// fields has those of each envelope, outermost first.
	fields []property.Fields
}

// NewWrapper compiles envelopes, given outermost first.
func NewWrapper(roots []*schema.Element, catalog *property.Catalog) (*Wrapper, error) {
	schemas := format.SchemasOf(roots)
	assembler, err := envelope.NewAssembler(schemas)
	if err != nil {
		return nil, err
	}
	w := &Wrapper{assembler: assembler}
	for i, document := range assembler.Documents {
		fields, err := catalog.DemotedFields(schemas[i].Root(document.FirstElement().Name().ID))
		if err != nil {
			return nil, err
		}
		w.fields = append(w.fields, fields)
	}
	return w, nil
}

// MessageType returns that of the outermost envelope.
func (w *Wrapper) MessageType() string {
	return w.assembler.Documents[0].FirstElement().Name().MessageType()
}

// Wrap returns the text before and after the messages.
func (w *Wrapper) Wrap(properties property.List) (opening, closing []byte, err error) {
	return w.wrapFor(charset.UTF8, properties)
}

// wrapFor is Wrap for text that will be converted to an encoding. A character that this lacks becomes a reference.
func (w *Wrapper) wrapFor(encoding *charset.Encoding, properties property.List) (opening, closing []byte, err error) {
	documents := slices.Clone(w.assembler.Documents)
	for i, document := range documents {
		var completer format.Completer
		if documents[i], err = completer.Demote(document, w.fields[i], properties); err != nil {
			return nil, nil, err
		}
	}
	opening, closing = w.assembler.Wrap(documents, encoding)
	return opening, closing, nil
}

// shown returns the properties that the envelopes take.
func (w *Wrapper) shown() []*property.Definition {
	var shown []*property.Definition
	for i, document := range w.assembler.Documents {
		shown = append(shown, w.fields[i].Vacant(document)...)
	}
	return shown
}
