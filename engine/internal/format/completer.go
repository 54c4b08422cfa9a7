package format

import (
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/totals"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// Completer fills in the fields of a document that a port writes. It is for one goroutine,
// and what a method returns lasts until that method is called again.
type Completer struct {
	XPath            xpath.Context
	demoted, totaled xmldoc.Tree
}

// Demote fills empty promoted fields from their properties.
func (c *Completer) Demote(document xmldoc.Node, fields property.Fields, properties property.List) (xmldoc.Node, error) {
	if len(fields) == 0 {
		return document, nil
	}
	values, err := fields.Demote(&c.XPath, document, properties)
	return withValues(&c.demoted, document, values), err
}

// Total computes the control totals of a place. The tally is for a header or trailer.
func (c *Completer) Total(document xmldoc.Node, rules *totals.Rules, place totals.Place, tally *totals.Tally) (xmldoc.Node, error) {
	if !rules.Has(place) {
		return document, nil
	}
	values, err := rules.Compute(&c.XPath, document, place, tally)
	return withValues(&c.totaled, document, values), err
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
