package xmldoc

import (
	"github.com/debatch/debatch/engine/internal/diag"
)

const xmlnsNamespace = "http://www.w3.org/2000/xmlns/"

// maxAttributes is how many attributes and namespace declarations one element may have.
const maxAttributes = 10_000

// pendingAttribute waits for the end of its tag, where its prefix may yet be declared.
type pendingAttribute struct {
	spelling   *spelling
	value      string
	start, end int
	flags      Flags
}

// startTag reads a whole tag before it resolves any name, since the last attribute may declare the element's own prefix.
func (r *Reader) startTag(t *Tree) error {
	text, start := r.text, r.pos
	// Documents repeat themselves, so first compare with the two names that last stood in this place.
	s := r.expected[0]
	if !s.isAt(text, start+1) {
		s = r.expected[1]
		if !s.isAt(text, start+1) {
			var err error
			if s, err = r.name(start+1, "an element name"); err != nil {
				return err
			}
			*r.expected = prediction{s, r.expected[0]}
		}
	}
	if len(r.open) == MaxDepth {
		return diag.Errorf("too-deep", "elements are nested more than %d deep", MaxDepth).At(diag.Span{Start: start}).
			Hintf("that is the limit; check whether the sender leaves <%s> unclosed", shorten(s.text))
	}
	if r.made > maxNames {
		return diag.Errorf("too-many-names", "this message has too many different names: the limit is about %d", maxNames/2).At(diag.Span{Start: start}).
			Hintf("data belongs in values, not in names; or split the file into smaller messages")
	}
	if err := r.attributes(t, s, start+1+len(s.text)); err != nil {
		return err
	}
	if r.doctype != nil {
		if err := r.applyDoctype(s, start); err != nil {
			return err
		}
	}
	r.open = append(r.open, openElement{s, start, len(r.bound)})
	r.expected = &s.first
	for i := range r.pending {
		if a := &r.pending[i]; a.spelling.declares != nil {
			if err := r.declare(a); err != nil {
				return err
			}
		}
	}
	name := r.resolve(s)
	if name == nil {
		return r.undeclared(s, start+1)
	}
	t.unfold()
	t.open = t.addSpanned(Element, name, "", start, r.pos)
	if r.empty {
		t.entries[t.open].setFlags(SelfClosed)
	}
	return r.addAttributes(t)
}

// name reads a name that was not predicted.
func (r *Reader) name(at int, what string) (*spelling, error) {
	end := nameEnd(r.text, at)
	if end == len(r.text) {
		return nil, r.truncated("a tag")
	}
	if s := r.spell(r.text[at:end]); s != nil {
		return s, nil
	}
	return nil, r.badName(at, end, what)
}

// attributes reads from the end of an element's name to the end of its tag.
func (r *Reader) attributes(t *Tree, element *spelling, i int) (err error) {
	text, expected := r.text, &element.firstAttribute
	for r.pending = r.pending[:0]; ; {
		start := skipSpace(text, i)
		switch {
		case start == len(text) || text[start] == '/' && start+1 == len(text):
			return r.truncated("a tag")
		case text[start] == '>':
			r.pos = start + 1
			return nil
		case text[start] == '/' && text[start+1] == '>':
			r.pos, r.empty = start+2, true
			return nil
		case start == i || !mayBeInName(text[start]):
			return r.badTag(element, start)
		case len(r.pending) == maxAttributes:
			return diag.Errorf("too-many-attributes", "<%s> has more than %d attributes", shorten(element.text), maxAttributes).At(diag.Span{Start: start})
		}
		// As with elements, the name that last stood here is tried first.
		s := *expected
		if !s.isAt(text, start) {
			if s, err = r.name(start, "an attribute name"); err != nil {
				return err
			}
			*expected = s
		}
		equals := skipSpace(text, start+len(s.text))
		quote := skipSpace(text, equals+1)
		if quote >= len(text) {
			return r.truncated("a tag")
		}
		if text[equals] != '=' || text[quote] != '"' && text[quote] != '\'' {
			return r.unquoted(s, start, equals)
		}
		var value string
		if value, i, err = r.attributeValue(t, "", quote+1, text[quote]); err != nil {
			return err
		}
		r.pending = append(r.pending, pendingAttribute{spelling: s, value: value, start: start, end: i})
		expected = &s.nextAttribute
	}
}

func (r *Reader) declare(a *pendingAttribute) error {
	p := a.spelling.declares
	switch prefix := p.name.Local; {
	case p.binding >= r.open[len(r.open)-1].bindings:
		return r.repeated(a)
	case prefix == "xmlns" || a.value == xmlnsNamespace || prefix == "xml" && a.value != XMLNamespace,
		prefix != "xml" && a.value == XMLNamespace && !r.allowsXMLAlias:
		return r.malformed(a.start, "the prefixes xml and xmlns and their namespaces are reserved, and cannot be declared otherwise").err()
	case prefix != "" && a.value == "":
		return r.malformed(a.start, "prefix %s is declared with an empty namespace", shorten(prefix)).hint("give it a namespace, or remove the declaration")
	}
	r.bind(p, a.value)
	return nil
}

// addAttributes adds the pending attributes to the open element. Repeats are found by searching, or among many by a map.
func (r *Reader) addAttributes(t *Tree) error {
	var many map[ID]bool
	if len(r.pending) > unindexed {
		many = make(map[ID]bool, len(r.pending))
	}
	for i := range r.pending {
		a := &r.pending[i]
		if p := a.spelling.declares; p != nil {
			t.addSpanned(Namespace, p.name, p.space.uri, a.start, a.end)
			continue
		}
		name := r.resolveAttribute(a.spelling)
		if name == nil {
			return r.undeclared(a.spelling, a.start)
		}
		if many != nil {
			if many[name.ID] {
				return r.repeated(a)
			}
			many[name.ID] = true
		} else {
			for earlier := int(t.open) + 1; earlier < len(t.entries); earlier++ {
				if e := &t.entries[earlier]; e.name.ID == name.ID && e.kind() == Attribute {
					return r.repeated(a)
				}
			}
		}
		t.entries[t.addSpanned(Attribute, name, a.value, a.start, a.end)].setFlags(a.flags)
	}
	return nil
}
