package flatfile

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// invalidText finds a byte that is invalid in the encoding, or a value that XML cannot hold.
// Other control characters are delimiters or padding.
func (p *parser) invalidText(document xmldoc.Node, span diag.Span) (failure *diag.Diagnostic) {
	if p.isValid(span) {
		return nil
	}
	failure = p.invalidBytes(span)
	if failure != nil {
		return failure
	}
	eachValue(document.FirstElement(), func(value xmldoc.Node) bool {
		if bad := xmldoc.InvalidAt(value.Text()); bad >= 0 {
			failure = p.forbiddenCharacter(value, bad)
		}
		return failure == nil
	})
	return failure
}

// isValid reports whether XML allows all of some text. Spans come in order, so each search goes on for the next few.
func (p *parser) isValid(span diag.Span) bool {
	const reach = 1024
	if span.End > p.validUntil {
		from := max(span.Start, p.validUntil)
		p.validUntil = min(span.End+reach, len(p.text))
		if next := xmldoc.InvalidAt(p.text[from:p.validUntil]); next >= 0 {
			p.validUntil = from + next
		}
	}
	return span.End <= p.validUntil
}

func (p *parser) invalidBytes(span diag.Span) *diag.Diagnostic {
	text := p.text[span.Start:span.End]
	if utf8.ValidString(text) {
		return nil
	}
	for i, r := range text {
		if _, size := utf8.DecodeRuneInString(text[i:]); r == utf8.RuneError && size == 1 {
			return p.Encoding.Invalid(p.text, span.Start+i)
		}
	}
	return nil
}

func (p *parser) forbiddenCharacter(value xmldoc.Node, offset int) *diag.Diagnostic {
	char, _ := utf8.DecodeRuneInString(value.Text()[offset:])
	span := value.Span()
	pos := span.Start + max(strings.IndexRune(p.text[span.Start:span.End], char), 0)
	d := diag.Errorf("forbidden-character", "field %s holds U+%04X, a character that XML cannot carry", strings.TrimPrefix(value.Name().Local, lateMark), char).
		At(at(pos, pos+utf8.RuneLen(char)))
	if !p.Encoding.Suggest(d, p.text, pos) {
		d.Hintf("%s", cmp.Or(map[rune]string{
			0:    `if NULs pad the field, set pad_char_type="hex" and pad_char="0x00"; packed or binary numbers cannot be read`,
			0x1A: "a Ctrl-Z marks the end of an old file, or a character that a conversion lost; remove it",
		}[char], "remove it from the file, or make it the field's pad_char or its record's delimiter"))
	}
	return d
}
