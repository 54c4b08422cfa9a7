package xmldoc

import (
	"errors"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// Entities and default attributes may add a small allowance to a message, and a multiple of its own
// size, up to a ceiling. Each use also costs a fixed amount, so that empty entities are not free.
const (
	expansionAllowance = 4 << 10
	expansionRatio     = 20
	maxExpansion       = 10 << 20
	expansionOverhead  = 4
	maxEntityDepth     = 16
)

type entity struct {
	name string
	// text is the replacement, or the address of an external entity.
	text     string
	external bool
}

// expansion tracks the entities being read, and their cost.
type expansion struct {
	depth int
	// from is where the message starts, and at where its outermost reference is.
	from, at int
	spent    int
}

// StartMessage gives what follows a budget of its own for entities and names.
func (r *Reader) StartMessage() { r.expansion, r.indented, r.made = expansion{from: r.pos}, false, 0 }

// spend charges an expansion to the message's budget, which grows with the text that the message has had so far.
func (r *Reader) spend(size, at int) error {
	if r.depth == 0 {
		r.at = at
	}
	limit := min(expansionAllowance+expansionRatio*(r.at-r.from), maxExpansion)
	r.spent += size + expansionOverhead
	if r.spent > limit {
		return diag.Errorf("entity-expansion", "entity expansion passes the limit of %d bytes here", limit).At(diag.Span{Start: at}).
			Hintf("a DOCTYPE may add %d KB and %d times a message's own size, up to %d MB; write the text out instead", expansionAllowance>>10, expansionRatio, maxExpansion>>20)
	}
	return nil
}

func (r *Reader) entityNamed(name string, at int) (*entity, error) {
	var e *entity
	if r.doctype != nil {
		e = r.doctype.entities[name]
	}
	switch {
	case e != nil && e.external:
		return nil, diag.Errorf("external-entity", "entity %s is external (%s), and external entities are never loaded", shorten(name), shorten(e.text)).
			At(diag.Span{Start: at}).Hintf("put its text in the document")
	case e != nil:
		return e, nil
	}
	f := r.malformed(at, "entity %s is not declared", shorten(name))
	switch {
	case r.doctype != nil && r.doctype.external != "":
		return nil, f.hint("the external DTD %s is never loaded; declare the entity inside the DOCTYPE, or write the character itself", shorten(r.doctype.external))
	case name == "nbsp":
		return nil, f.hint("that is HTML; write &#160;")
	}
	return nil, f.hint("XML knows only &amp; &lt; &gt; &quot; and &apos;: write the character itself or its number, or &amp; for a plain &")
}

// within calls read with an entity's text in place of the document's. Errors are placed at the reference.
func (r *Reader) within(e *entity, at int, read func() error) error {
	if err := r.spend(len(e.text), at); err != nil {
		return err
	}
	if r.depth == maxEntityDepth {
		return diag.Errorf("entity-expansion", "entity %s refers to itself, or entities nest more than %d deep", shorten(e.name), maxEntityDepth)
	}
	text, pos, final := r.text, r.pos, r.final
	r.text = e.text
	r.pos = 0
	r.final = true
	r.depth++
	err := read()
	r.depth--
	r.text = text
	r.pos = pos
	r.final = final
	if d, ok := errors.AsType[*diag.Diagnostic](err); ok {
		d.Notes = nil
		return d.At(diag.Span{Start: at}).Notef("entity", diag.Location{}, "in the text of %s", shorten(e.name))
	}
	return err
}

func (r *Reader) expandValue(t *Tree, value string, e *entity, at int) (string, error) {
	err := r.within(e, at, func() (err error) {
		value, _, err = r.attributeValue(t, value, 0, 0)
		return err
	})
	return value, err
}

// expandContent reads an entity as content. Every node in it takes the span of the reference.
func (r *Reader) expandContent(t *Tree, e *entity, at, end int) error {
	first, outside := len(t.entries), len(r.open)
	joined := t.entries[first-1]
	err := r.within(e, at, func() error {
		for r.pos < len(r.text) || len(r.open) > outside {
			if len(r.open) == outside && strings.HasPrefix(r.text[r.pos:], "</") {
				return r.malformed(r.pos, "an entity cannot close an element that it did not open").err()
			}
			if err := r.step(t); err != nil {
				return err
			}
		}
		return nil
	})
	if joined.kind() == Text && joined.parent(int32(first-1)) == t.open {
		t.entries[first-1].start = joined.start
		t.entries[first-1].stop = uint32(end)
	}
	for i := first; i < len(t.entries); i++ {
		t.entries[i].start, t.entries[i].stop = uint32(at), uint32(end)
	}
	r.pos = end
	return err
}
