package xmldoc

import (
	"slices"
	"strings"
)

// Doctype holds the entities and attribute rules of a DOCTYPE's internal subset. Nothing outside the
// document is ever read. Once read it is immutable, and owns its strings.
type Doctype struct {
	// external is the address of the subset that was not read.
	external string
	// entities has the parameter entities too, with their % sign.
	entities map[string]*entity
	rules    map[[2]string]attributeRule
	defaults map[string][]attributeDefault
}

type attributeRule struct{ tokenized, identifier bool }

type attributeDefault struct{ name, value string }

// subset is a cursor over declarations. After an error it reads nothing more.
type subset struct {
	*Reader
	scratch Tree
	err     error
}

func (r *Reader) readDoctype() error {
	r.doctype = &Doctype{entities: map[string]*entity{}, rules: map[[2]string]attributeRule{}, defaults: map[string][]attributeDefault{}}
	s := subset{Reader: r}
	s.scratch.OpenDocument()
	s.accept("<!DOCTYPE")
	s.word()
	r.doctype.external, _ = s.externalID()
	if s.accept("[") {
		s.declarations()
		s.expect("]")
	}
	s.expect(">")
	return s.err
}

func (s *subset) accept(token string) bool {
	if s.err != nil {
		return false
	}
	s.pos = skipSpace(s.text, s.pos)
	if !strings.HasPrefix(s.text[s.pos:], token) {
		return false
	}
	s.pos += len(token)
	return true
}

func (s *subset) expect(token string) {
	if !s.accept(token) {
		s.fail(token)
	}
}

func (s *subset) fail(expected string) {
	switch {
	case s.err != nil:
	case s.pos == len(s.text):
		s.err = s.truncated("the DOCTYPE")
	default:
		s.err = s.unexpected(s.pos, expected+" in the DOCTYPE")
	}
}

// word reads a name or a keyword.
func (s *subset) word() string {
	s.accept("")
	end := nameEnd(s.text, s.pos)
	word := s.text[s.pos:end]
	if s.err != nil || !IsName(strings.ReplaceAll(word, ":", "_")) {
		s.fail("a name")
		return ""
	}
	s.pos = end
	return strings.Clone(word)
}

func (s *subset) quote() string {
	for _, quote := range []string{`"`, "'"} {
		if s.accept(quote) {
			return quote
		}
	}
	s.fail("a quoted value")
	return ""
}

func (s *subset) literal() (text string) {
	if quote := s.quote(); s.err == nil {
		text, s.err = s.delimited(s.pos, quote, "a quoted value")
	}
	return strings.Clone(text)
}

func (s *subset) externalID() (address string, found bool) {
	if s.accept("PUBLIC") {
		s.literal()
	} else if !s.accept("SYSTEM") {
		return "", false
	}
	return s.literal(), true
}

func (s *subset) declarations() {
	for s.err == nil {
		var found bool
		found, s.err = s.Misc(&s.scratch)
		if found {
			continue
		}
		switch {
		case s.accept("<!ENTITY"):
			s.entityDeclaration()
		case s.accept("<!ATTLIST"):
			s.attributeList()
		case s.accept("<!ELEMENT") || s.accept("<!NOTATION"):
			s.skipTo('>')
		case s.accept("%"):
			s.parameterReference(s.pos - 1)
		default:
			return
		}
	}
}

// skipTo passes over what only a validating reader needs.
func (s *subset) skipTo(closer byte) {
	for s.err == nil && !s.accept(string(closer)) {
		switch {
		case s.pos == len(s.text) || s.text[s.pos] == '<' || characterSize(s.text[s.pos:]) == 0:
			s.fail(string(closer))
		case s.text[s.pos] == '"' || s.text[s.pos] == '\'':
			s.literal()
		default:
			s.pos += characterSize(s.text[s.pos:])
		}
	}
}

func (s *subset) parameterReference(at int) {
	name, end, err := s.referenceName(at)
	var e *entity
	if err == nil {
		e, err = s.entityNamed("%"+name, at)
	}
	if err == nil {
		err = s.within(e, at, func() error {
			s.declarations()
			if s.pos < len(s.text) {
				s.fail("a declaration")
			}
			return s.err
		})
		s.pos = end
	}
	s.err = err
}

func (s *subset) entityDeclaration() {
	e := &entity{}
	if s.accept("%") {
		e.name = "%"
	}
	e.name += s.word()
	e.text, e.external = s.externalID()
	if !e.external {
		e.text = s.entityValue()
	} else if s.accept("NDATA") {
		s.word()
	}
	s.expect(">")
	if s.doctype.entities[e.name] == nil {
		s.doctype.entities[e.name] = e
	}
}

// entityValue replaces character references at once, and leaves other references for when it is used.
func (s *subset) entityValue() string {
	s.accept("")
	at := s.pos + 1
	s.literal()
	var value strings.Builder
	for end := s.pos - 1; s.err == nil; {
		plain := strings.IndexAny(s.text[at:end], "&%")
		if plain < 0 {
			value.WriteString(withLineFeeds(s.text[at:end]))
			break
		}
		value.WriteString(withLineFeeds(s.text[at : at+plain]))
		at += plain
		if s.text[at] == '%' {
			s.err = s.malformed(at, "%% is not allowed in an entity's value").hint("write &#37;")
			break
		}
		name, next, err := s.referenceName(at)
		replacement := "&" + name + ";"
		if err == nil && name[0] == '#' {
			replacement, err = s.numbered(name, at)
		}
		value.WriteString(replacement)
		at, s.err = next, err
	}
	return value.String()
}

var attributeTypes = []string{"CDATA", "ID", "IDREF", "IDREFS", "ENTITY", "ENTITIES", "NMTOKEN", "NMTOKENS"}

func (s *subset) attributeList() {
	element := s.word()
	for s.err == nil && !s.accept(">") {
		name, kind := s.word(), "NOTATION"
		if !s.accept("(") {
			kind = s.word()
			if kind == "NOTATION" {
				s.expect("(")
			}
		}
		if kind == "NOTATION" {
			s.skipTo(')')
		} else if !slices.Contains(attributeTypes, kind) {
			s.pos -= len(kind)
			s.fail("an attribute type")
		}
		// Of two declarations of one attribute, XML keeps the first.
		key := [2]string{element, name}
		_, known := s.doctype.rules[key]
		if !known {
			s.doctype.rules[key] = attributeRule{tokenized: kind != "CDATA", identifier: kind == "ID"}
		}
		if s.accept("#REQUIRED") || s.accept("#IMPLIED") {
			continue
		}
		s.accept("#FIXED")
		quote := s.quote()
		if s.err != nil {
			return
		}
		value, end, err := s.attributeValue(&s.scratch, "", s.pos, quote[0])
		s.pos, s.err = end, err
		if !known {
			s.doctype.defaults[element] = append(s.doctype.defaults[element], attributeDefault{name, strings.Clone(value)})
		}
	}
}

// applyDoctype adds default attributes to the tag being read, and normalises those that hold tokens.
func (r *Reader) applyDoctype(element *spelling, start int) error {
	if defaults := r.doctype.defaults[element.text]; len(defaults) > 0 {
		given := make(map[string]bool, len(r.pending))
		for _, a := range r.pending {
			given[a.spelling.text] = true
		}
		for _, d := range defaults {
			if given[d.name] {
				continue
			}
			s := r.spell(d.name)
			if s == nil {
				return r.malformed(start, "the DOCTYPE gives this element the attribute %s, which is not a valid name", shorten(d.name)).err()
			}
			if err := r.spend(len(d.name)+len(d.value), start); err != nil {
				return err
			}
			r.pending = append(r.pending, pendingAttribute{spelling: s, value: d.value, start: start, end: r.pos})
		}
	}
	for i := range r.pending {
		a := &r.pending[i]
		rule := r.doctype.rules[[2]string{element.text, a.spelling.text}]
		if rule.tokenized {
			a.value = strings.Join(strings.FieldsFunc(a.value, func(c rune) bool { return c == ' ' }), " ")
		}
		if rule.identifier {
			a.flags = Identifier
		}
	}
	return nil
}
