package schema

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// checker checks texts against simple types, reusing its memory. The zero value is ready.
type checker struct {
	// scratch holds the texts whose white space was changed, until its owner empties it.
	scratch []byte
	matcher matcher
}

// verdict names the rule that a text breaks.
type verdict uint8

const (
	accepted verdict = iota
	malformed
	tooShort
	tooLong
	tooLow
	tooHigh
	tooManyDigits
	tooManyDecimals
	notListed
	patternMismatch
)

func (c *checker) normalize(text string, space whiteSpace) string {
	if space == preserveSpace {
		return text
	}
	if space == collapseSpace {
		text = trimSpace(text)
	}
	// Most values need no change, and are returned without a copy.
	clean := true
	for i := 0; i < len(text) && clean; i++ {
		clean = text[i] > ' ' || text[i] == ' ' && (space == replaceSpace || text[i+1] != ' ')
	}
	if clean {
		return text
	}
	start := len(c.scratch)
	for i := range len(text) {
		if !isSpace(text[i]) {
			c.scratch = append(c.scratch, text[i])
		} else if space == replaceSpace || !isSpace(text[i-1]) {
			c.scratch = append(c.scratch, ' ')
		}
	}
	return xmldoc.String(c.scratch[start:])
}

// parse reads a normalized text, without regard to the type's own facets. A QName's prefix is looked up at scope.
func (c *checker) parse(s *simple, text string, scope xmldoc.Node) (value, bool) {
	v := value{kind: s.kind, text: text}
	if s.lexical != nil && !s.lexical(text) {
		return v, false
	}
	switch s.kind {
	case decimalKind:
		return parseDecimal(text)
	case dateKind:
		return parseDate(text, s.builtin)
	case booleanKind:
		return parseBoolean(text)
	case floatKind:
		if s.builtin == "float" {
			return parseFloat(text, 32)
		}
		return parseFloat(text, 64)
	case durationKind:
		return parseDuration(text)
	case hexKind:
		if s.allowed != nil {
			v.text = strings.ToUpper(text)
		}
		return v, isHex(text)
	case base64Kind:
		return v, base64Length(text) >= 0
	case nameKind:
		return parseQName(text, scope)
	case listKind:
		for item := range strings.FieldsSeq(text) {
			if _, result := c.check(s.item, item, scope); result != accepted {
				return v, false
			}
		}
	case unionKind:
		for _, member := range s.members {
			if v, result := c.check(member, text, scope); result == accepted {
				return v, true
			}
		}
		return v, false
	}
	return v, true
}

func parseQName(text string, scope xmldoc.Node) (value, bool) {
	prefix, local := splitQName(text)
	space, declared := scope.LookupPrefix(prefix)
	return value{kind: nameKind, text: local, fraction: space}, declared && xmldoc.IsName(local) && text[0] != ':'
}

// check parses a text and applies the type's facets.
func (c *checker) check(s *simple, text string, scope xmldoc.Node) (value, verdict) {
	text = c.normalize(text, s.space)
	v, ok := c.parse(s, text, scope)
	switch {
	case !ok:
		return v, malformed
	case s.allowed != nil && !s.allowed[v]:
		return v, notListed
	case s.minLength > 0 && s.length(text) < s.minLength && s.hasLength():
		return v, tooShort
	case len(text) > s.maxLength && s.length(text) > s.maxLength && s.hasLength():
		return v, tooLong
	case s.lower != nil && s.lower.excludes(v.compare(s.lower.value)):
		return v, tooLow
	case s.upper != nil && s.upper.excludes(s.upper.compare(v)):
		return v, tooHigh
	case s.kind == decimalKind && len(v.fraction) > s.fractionDigits:
		return v, tooManyDecimals
	case s.kind == decimalKind && len(v.text)+len(v.fraction) > s.totalDigits:
		return v, tooManyDigits
	case s.patterns != nil && c.unmatched(s, text) != nil:
		return v, patternMismatch
	}
	return v, accepted
}

// excludes takes how far inside the bound a value lies: negative if outside, zero if on it.
func (b *bound) excludes(inside int) bool { return inside < 0 || inside == 0 && b.exclusive }

// unmatched returns the first set of patterns of which none matches, or nil.
func (c *checker) unmatched(s *simple, text string) []*pattern {
steps:
	for _, step := range s.patterns {
		for _, p := range step {
			if c.matcher.matches(p, text) {
				continue steps
			}
		}
		return step
	}
	return nil
}

func (s *simple) hasLength() bool {
	return s.kind == stringKind || s.kind == hexKind || s.kind == base64Kind || s.kind == listKind
}

func (s *simple) length(text string) int {
	switch s.kind {
	case hexKind:
		return len(text) / 2
	case base64Kind:
		return base64Length(text)
	case listKind:
		return strings.Count(text, " ") + min(len(text), 1)
	}
	return utf16Length(text)
}

// explain completes "…, which" for a text that check refused.
func (c *checker) explain(s *simple, text string, result verdict) string {
	text = c.normalize(text, s.space)
	switch result {
	case tooShort, tooLong:
		return s.explainLength(text, result)
	case tooLow:
		return s.lower.explain("more than", "at least")
	case tooHigh:
		return s.upper.explain("less than", "at most")
	case tooManyDigits:
		return fmt.Sprintf("has more than %d digits", s.totalDigits)
	case tooManyDecimals:
		return fmt.Sprintf("has more than %d digits after the point", s.fractionDigits)
	case notListed:
		quoted := make([]string, len(s.enumeration))
		for i, option := range s.enumeration {
			quoted[i] = strconv.Quote(option)
		}
		return "is not " + alternatives(quoted)
	case patternMismatch:
		var written []string
		for _, p := range c.unmatched(s, text) {
			if p.lacking != "" {
				return "cannot be checked: the pattern " + p.written + " uses " + p.lacking + ", which is not supported"
			}
			written = append(written, p.written)
		}
		return "does not match the pattern " + alternatives(written)
	}
	return "is not " + s.describe()
}

func (s *simple) explainLength(text string, result verdict) string {
	unit := "characters"
	limit := "at most"
	count := s.maxLength
	if s.kind == listKind {
		unit = "items"
	} else if s.kind != stringKind {
		unit = "bytes"
	}
	if s.minLength == s.maxLength {
		limit = "exactly"
	} else if result == tooShort {
		limit, count = "at least", s.minLength
	}
	return fmt.Sprintf("has %d %s and must have %s %d", s.length(text), unit, limit, count)
}

func (b *bound) explain(exclusive, inclusive string) string {
	if b.exclusive {
		return "must be " + exclusive + " " + b.written
	}
	return "must be " + inclusive + " " + b.written
}
