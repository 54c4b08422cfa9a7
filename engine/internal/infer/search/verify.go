package search

import (
	"errors"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/infer/model"
	"github.com/debatch/debatch/engine/internal/interchange"
)

// verified builds a reading, and returns it as a draft if the parser reads the sample with it under default settings.
func (r reading) verified(text string, o Options) (Draft, error) {
	b, err := r.build(o)
	if err != nil {
		return Draft{}, err
	}
	draft, err := b.try(text, nil)
	if err != nil && diag.From(err)[0].Code == "header-fits-body" && b.tagHeader() {
		return b.try(text, nil)
	}
	if err != nil && diag.From(err)[0].Code == "line-fits-two-records" && b.tags != nil && b.tags.skipsProse {
		b.boundRemarks()
		return b.try(text, nil)
	}
	if err != nil && b.joinParts() {
		if whole, failure := b.try(text, nil); failure == nil {
			whole.Notes = append(whole.Notes, "The file is one message, since lines without a tag would keep the parser from finding its header or trailer.")
			return whole, nil
		}
	}
	return draft, err
}

// boundRemarks gives the records for remarks the width of the longest, so that a longer line with a tag does not fit them too.
func (b *builder) boundRemarks() {
	remarks := slices.DeleteFunc(slices.Clone(b.kinds), func(k *kind) bool { return k.continues == nil })
	width := 0
	for _, k := range remarks {
		for _, text := range k.lines {
			width = max(width, len(b.columns(text)))
		}
	}
	for _, k := range remarks {
		*k.record = model.Record{Positional: true, EndsEarly: true, Fields: []model.Field{{Name: "Value", Width: width}}}
	}
}

// joinParts makes the header and the trailer part of the message, if some record has no tag. It reports whether it did.
// Within one schema a line goes to the record whose tag it has. Between schemas, a record without a tag takes it first.
func (b *builder) joinParts() bool {
	m := b.model
	if b.tags == nil || !m.PerRow || len(m.Header)+len(m.Trailer) == 0 || !slices.ContainsFunc(b.kinds, func(k *kind) bool { return k.tag.text == "" }) {
		return false
	}
	m.Body = &model.Node{Children: slices.Concat(m.Header, []*model.Node{m.Body}, m.Trailer)}
	m.Header, m.Trailer = nil, nil
	return true
}

// accepting is verified for a sample with lines that the parser doubts. It accepts each doubt, as narrowly as the parser offers.
func (r reading) accepting(text string, o Options) (Draft, bool) {
	const mostAccepted = 4
	// Accepted, this would let a record without a tag take the lines of all others.
	const swallowsLines = "line-fits-two-records"
	b, err := r.build(o)
	if err != nil {
		return Draft{}, false
	}
	var accept []string
	for len(accept) <= mostAccepted {
		draft, err := b.try(text, accept)
		if err == nil {
			return draft, true
		}
		entry := diag.From(err)[0].Accept
		if entry == "" || slices.Contains(accept, entry) || diag.From(err)[0].Code == swallowsLines {
			break
		}
		accept = append(accept, entry)
	}
	return Draft{}, false
}

func (b *builder) try(text string, accept []string) (Draft, error) {
	schemas := b.model.Schemas()
	items, err := schemas.Read(text, accept)
	if err != nil {
		return Draft{}, err
	}
	if messageCount(items) == 0 {
		return Draft{}, errors.New("its header or trailer takes every line")
	}
	if b.isTable() && b.model.PerRow && messageCount(items) < len(b.rows.lines) {
		return Draft{}, errors.New("its header or trailer takes some of the rows")
	}
	draft := Draft{Model: b.model, Schemas: schemas, Accept: accept, Summary: b.summary(items), Notes: b.notes()}
	draft.warn(b.warnings(accept)...)
	return draft, nil
}

func messageCount(items []interchange.Item) (count int) {
	for _, item := range items {
		if item.Role == interchange.Body {
			count++
		}
	}
	return count
}

// tagHeader makes the first word of a table's first line its tag, so that a file without that line is refused.
// It reports whether there was such a word.
func (b *builder) tagHeader() bool {
	if !b.isTable() || b.head == 0 || b.kinds[0] == b.rows {
		return false
	}
	first := b.kinds[0]
	first.tag.text = leadingWord(first.lines[0])
	if first.tag.text == "" {
		return false
	}
	first.isWhole = true
	b.findFields(first, nil)
	if len(first.record.Fields) > 0 {
		first.record.Fields = []model.Field{{Name: "Value", Default: first.lines[0][len(first.tag.text):]}}
	}
	return true
}
