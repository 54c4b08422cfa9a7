package schema

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// whiteSpace says what is done to a text before it is checked.
type whiteSpace uint8

const (
	collapseSpace whiteSpace = iota
	replaceSpace
	preserveSpace
)

// simple is a simple type with the facets of all its ancestors folded in.
type simple struct {
	builtin string
	kind    valueKind
	space   whiteSpace
	// lexical is the further check of a built-in type such as integer or NCName, or nil.
	lexical func(string) bool
	item    *simple
	members []*simple
	depth   int // of lists and unions within each other
	size    int // members, counting those of members

	// patterns has one entry for each step of derivation, of which one pattern must match.
	patterns                    [][]*pattern
	enumeration                 []string
	allowed                     map[value]bool
	minLength, maxLength        int
	totalDigits, fractionDigits int
	lower, upper                *bound
	// plain is set if every text is valid.
	plain bool
}

// bound is one end of a range.
type bound struct {
	value
	written   string
	exclusive bool
}

const (
	noLimit = math.MaxInt32
	// maxMembers bounds a union with the unions inside it written out.
	maxMembers = 10_000
)

func newSimple(builtin string, kind valueKind) *simple {
	return &simple{builtin: builtin, kind: kind, size: 1, maxLength: noLimit, totalDigits: noLimit, fractionDigits: noLimit}
}

func listOf(item *simple) *simple {
	s := newSimple("anySimpleType", listKind)
	s.item = item
	s.depth = item.depth + 1
	s.size = item.size
	return s
}

func (b *builder) fillSimple(u unit, n xmldoc.Node, t *Type) {
	t.Base, t.derivedBy = builtinType("anySimpleType"), byRestriction
	t.Builtin, t.text = t.Base.Builtin, t.Base.text
	body := firstChild(n, "restriction list union ")
	if !body.Valid() {
		b.fail(u, n, invalid("%s is empty", n.Name().Qualified).Hintf(`put <xs:restriction base="xs:string"/> inside it`))
		return
	}
	parts := b.simpleParts(u, body)
	if len(parts) == 0 {
		return
	}
	switch body.Name().Local {
	case "restriction":
		t.Base = parts[0]
		t.Builtin = parts[0].Builtin
		t.text = b.restrict(u, body, parts[0].text)
	case "list":
		t.text = listOf(parts[0].text)
	default:
		t.text = newSimple(t.Builtin, unionKind)
		t.text.space = preserveSpace
		for _, member := range parts {
			t.text.members = append(t.text.members, member.text)
			t.text.depth = max(t.text.depth, member.text.depth+1)
			t.text.size = t.text.size + member.text.size
		}
	}
	if t.text.depth > maxNesting || t.text.size > maxMembers {
		b.fail(u, n, tooLarge("with its members written out, this type has more than %d of them or %d levels", maxMembers, maxNesting))
		t.text = t.Base.text
	}
}

// simpleParts returns the types that a restriction, list or union names or holds.
func (b *builder) simpleParts(u unit, body xmldoc.Node) (parts []*Type) {
	if !b.descend(u, body) {
		return nil
	}
	for name := range strings.FieldsSeq(body.AttrText("base") + body.AttrText("itemType") + body.AttrText("memberTypes")) {
		parts = append(parts, b.simpleOnly(u, body, b.typeNamed(u, body, name, true)))
	}
	for child := range body.Elements() {
		if child.Name().Local == "simpleType" {
			parts = append(parts, b.newType(u, child, nil))
		}
	}
	b.depth--
	if len(parts) == 0 {
		b.fail(u, body, invalid("%s names no type", body.Name().Qualified).Hintf("give it base, itemType or memberTypes, whichever fits"))
	}
	return parts
}

func (b *builder) simpleOnly(u unit, n xmldoc.Node, t *Type) *Type {
	if t.isAnyType() {
		return builtinType("anySimpleType")
	}
	if t.Complex {
		b.fail(u, n, invalid("a simple type is needed here, but %s is complex", t.Name.Local).Hintf("name a type that has neither attributes nor elements"))
		return b.faultyType()
	}
	return t
}

// restrict returns base with the facets among the children of body.
func (b *builder) restrict(u unit, body xmldoc.Node, base *simple) *simple {
	s := base
	var patterns []*pattern
	var enumeration []string
	allowed := map[value]bool{}
	for n := range body.Elements() {
		name, text := n.Name().Local, n.AttrText("value")
		if !hasWord(facetWords, name) {
			continue
		}
		if s == base {
			s = new(*base)
			s.plain = false
		}
		var problem *diag.Diagnostic
		switch name {
		case "pattern":
			p, err := parsePattern(text)
			if err != nil {
				problem = invalid("the pattern %s is wrong: %v", text, err).Hintf("XSD patterns match the whole text; put \\ before a literal ( ) [ ] { } . * + ? or |")
			}
			patterns = append(patterns, p)
		case "enumeration":
			var v value
			v, problem = facetValue(base, n)
			enumeration = append(enumeration, text)
			allowed[v] = true
		case "minInclusive", "minExclusive", "maxInclusive", "maxExclusive":
			problem = s.setBound(n)
		default:
			problem = s.setLimit(name, trimSpace(text))
		}
		if problem != nil {
			b.fail(u, n, problem)
			return base
		}
	}
	if patterns != nil {
		s.patterns = append(slices.Clip(base.patterns), patterns)
	}
	if enumeration != nil {
		s.enumeration, s.allowed = enumeration, allowed
	}
	return s
}

func facetValue(s *simple, facet xmldoc.Node) (value, *diag.Diagnostic) {
	var c checker
	text := facet.AttrText("value")
	v, ok := c.parse(s, c.normalize(text, s.space), facet)
	if !ok {
		return v, invalid("the value %q of %s is not %s", text, facet.Name().Local, s.describe()).Hintf("correct the value, or the base type")
	}
	return v, nil
}

func (s *simple) setBound(facet xmldoc.Node) *diag.Diagnostic {
	name := facet.Name().Local
	if !s.kind.isOrdered() {
		return invalid("%s applies only to numbers, dates, times and durations", name).Hintf("for text, use minLength, maxLength or pattern")
	}
	v, problem := facetValue(s, facet)
	limit := &bound{v, token(facet, "value"), strings.HasSuffix(name, "Exclusive")}
	if strings.HasPrefix(name, "min") {
		s.lower = limit
	} else {
		s.upper = limit
	}
	return problem
}

func (s *simple) setLimit(name, text string) *diag.Diagnostic {
	if name == "whiteSpace" {
		i := slices.Index([]string{collapseSpace: "collapse", replaceSpace: "replace", preserveSpace: "preserve"}, text)
		if i < 0 {
			return invalid("whiteSpace cannot be %q", text).Hintf("write preserve, replace or collapse")
		}
		s.space = min(s.space, whiteSpace(i))
		return nil
	}
	if !isInteger(text) || text[0] == '-' {
		return invalid("%s cannot be %q", name, text).Hintf("write a whole number")
	}
	count, _ := strconv.ParseInt(text, 10, 32) // out of range, it is noLimit
	switch n := int(count); name {
	case "length":
		s.minLength, s.maxLength = n, n
	case "minLength":
		s.minLength = n
	case "maxLength":
		s.maxLength = n
	case "totalDigits":
		s.totalDigits = n
	default:
		s.fractionDigits = n
	}
	return nil
}
