package jsonlines

import (
	"strconv"

	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// contextWriter writes the properties of messages.
//
// Most of a line is its properties' names, and most messages have those of the one before. So it keeps the JSON of
// one context as a model. Any context with the same properties is that text, with other values where they differ.
type contextWriter struct {
	text  []byte
	model []modelProperty
	// values holds those of the model, as they are shown.
	values []byte
}

type modelProperty struct {
	definition    *property.Definition
	origin, value string
	isPromoted    bool
	// text[start:end] is the value as JSON has it between quotes.
	start, end int
}

func (w *contextWriter) append(line []byte, list property.List) []byte {
	if !w.isModelOf(list) {
		return append(line, w.remodel(list)...)
	}
	copied := 0
	for i := range list {
		if value, model := list[i].Shown(), &w.model[i]; value != model.value {
			line = appendUnquoted(append(line, w.text[copied:model.start]...), value)
			copied = model.end
		}
	}
	return append(line, w.text[copied:]...)
}

func (w *contextWriter) isModelOf(list property.List) bool {
	if len(list) != len(w.model) || w.text == nil {
		return false
	}
	for i := range list {
		p, model := &list[i], &w.model[i]
		if p.Definition != model.definition || p.Promoted != model.isPromoted || !p.HasOrigin(model.origin) {
			return false
		}
	}
	return true
}

// remodel makes a context the model, and returns its JSON.
func (w *contextWriter) remodel(list property.List) []byte {
	text := append(w.text[:0], `,"properties":[`...)
	w.model, w.values = w.model[:0], w.values[:0]
	for i := range list {
		p := &list[i]
		w.values = append(w.values, p.Shown()...)
		value := xmldoc.String(w.values[len(w.values)-len(p.Shown()):])

		text = appendText(append(comma(text, i), `{"name":`...), p.Name)
		text = appendText(append(text, `,"namespace":`...), p.Space)
		text = append(text, `,"value":"`...)
		start := len(text)
		text = appendUnquoted(text, value)
		w.model = append(w.model, modelProperty{p.Definition, p.Origin, value, p.Promoted, start, len(text)})
		text = strconv.AppendBool(append(text, `","promoted":`...), p.Promoted)
		text = appendText(append(text, `,"origin":`...), p.Origin)
		if p.Sensitive {
			text = append(text, `,"sensitive":true`...)
		}
		text = append(text, '}')
	}
	w.text = append(text, ']')
	return w.text
}
