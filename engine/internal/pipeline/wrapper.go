package pipeline

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/envelope"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// wrapper writes XML envelopes, demoting properties into them.
type wrapper struct {
	assembler *envelope.Assembler
	// fields has those of each envelope, outermost first.
	fields      []property.Fields
	messageType string
}

func (c *compiler) compileWrapper(roots []*schema.Element) (*wrapper, error) {
	schemas := schemasOf(roots)
	assembler, err := envelope.NewAssembler(schemas)
	if err != nil {
		return nil, err
	}
	w := &wrapper{assembler: assembler, messageType: assembler.Documents[0].FirstElement().Name().MessageType()}
	for i, document := range assembler.Documents {
		fields, err := c.catalog.DemotedFields(schemas[i].Root(document.FirstElement().Name().ID))
		if err != nil {
			return nil, err
		}
		w.fields = append(w.fields, fields)
	}
	return w, nil
}

func (w *wrapper) wrap(l *lane, properties property.List) (opening, closing []byte, err error) {
	documents := slices.Clone(w.assembler.Documents)
	for i, document := range documents {
		values, err := w.fields[i].Demote(&l.xpath, document, properties)
		if err != nil {
			return nil, nil, err
		}
		documents[i] = withValues(&xmldoc.Tree{}, document, values)
	}
	opening, closing = w.assembler.Wrap(documents)
	return opening, closing, nil
}

// withValues returns the document with the text of some nodes replaced, copying it into a tree if there are any.
func withValues(into *xmldoc.Tree, document xmldoc.Node, values map[xmldoc.Node]string) xmldoc.Node {
	if len(values) == 0 {
		return document
	}
	into.Reset()
	return into.CopyDocument(document, func(node xmldoc.Node) (string, bool) {
		value, ok := values[node]
		return value, ok
	})
}
