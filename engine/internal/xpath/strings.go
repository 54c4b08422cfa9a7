package xpath

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Concat returns the expression that joins the string values of the parts.
func Concat(parts []*Expr) *Expr { return Derive(concat(parts), parts...) }

func concat(args []*Expr) Expr {
	return Expr{Type: String, AsString: func(c *Context, n xmldoc.Node) string {
		texts, size := make([]string, 0, 8), 0
		for _, arg := range args {
			if text := arg.AsString(c, n); text != "" {
				texts = append(texts, text)
				size += len(text)
			}
		}
		if len(texts) == 1 {
			return texts[0]
		}
		joined := c.buffer(size)
		for _, text := range texts {
			joined = append(joined, text...)
		}
		return c.keep(joined)
	}}
}

func ofTwoStrings(args []*Expr, f func(a, b string) bool) func(*Context, xmldoc.Node) bool {
	a, b := args[0].AsString, args[1].AsString
	return func(c *Context, n xmldoc.Node) bool {
		x, y := a(c, n), b(c, n)
		c.Spend(len(y) / (8 * bytesPerStep))
		return f(x, y)
	}
}

// index pays only for the text that it passes, so that taking a long string apart piece by piece is cheap.
func (c *Context) index(text, part string) int {
	at := strings.Index(text, part)
	if at < 0 {
		c.Spend(len(text) / bytesPerStep)
	} else {
		c.Spend((at + len(part)) / bytesPerStep)
	}
	return at
}

func contains(args []*Expr) Expr {
	text, part := args[0].AsString, args[1].AsString
	return Expr{Type: Boolean, AsBool: func(c *Context, n xmldoc.Node) bool { return c.index(text(c, n), part(c, n)) >= 0 }}
}

func cut(args []*Expr, after bool) Expr {
	a, b := args[0].AsString, args[1].AsString
	return Expr{Type: String, AsString: func(c *Context, n xmldoc.Node) string {
		text, separator := a(c, n), b(c, n)
		switch at := c.index(text, separator); {
		case at < 0:
			return ""
		case after:
			return text[at+len(separator):]
		default:
			return text[:at]
		}
	}}
}

func substring(args []*Expr) Expr {
	return Expr{Type: String, AsString: func(c *Context, n xmldoc.Node) string {
		text := args[0].AsString(c, n)
		start := Round(args[1].AsNumber(c, n))
		end := math.Inf(1)
		if len(args) == 3 {
			end = start + Round(args[2].AsNumber(c, n))
		}
		start = max(start, 1)
		if !(start < end) {
			return ""
		}
		return text[c.offsetOf(text, start-1):c.offsetOf(text, end-1)]
	}}
}

// offsetOf returns the offset of the first character that starts at or after so many UTF-16 units, which is what .NET
// counts. A character of two units is thus never cut: it goes with its first half.
func (c *Context) offsetOf(text string, units float64) int {
	if units >= float64(len(text)) {
		return len(text)
	}
	left := int(units)
	c.Spend(left / bytesPerStep)
	for offset, r := range text {
		if left <= 0 {
			return offset
		}
		left -= unitsIn(r)
	}
	return len(text)
}

func unitsIn(r rune) int {
	if r > 0xFFFF {
		return 2
	}
	return 1
}

func stringLength(args []*Expr) Expr {
	text := args[0].AsString
	return Expr{Type: Number, AsNumber: func(c *Context, n xmldoc.Node) float64 {
		length := 0
		for _, r := range text(c, n) {
			length += unitsIn(r)
		}
		c.Spend(length / bytesPerStep)
		return float64(length)
	}}
}

func normalizeSpace(args []*Expr) Expr {
	source := args[0].AsString
	return Expr{Type: String, AsString: func(c *Context, n xmldoc.Node) string {
		text := source(c, n)
		c.Spend(len(text) / bytesPerStep)
		text = TrimSpace(text)
		// Most text is normal already, so find how much is. It has been trimmed, so a space is never its last byte.
		clean := 0
		for clean < len(text) && (text[clean] > ' ' || text[clean] == ' ' && text[clean+1] > ' ') {
			clean++
		}
		if clean == len(text) {
			return text
		}
		normal := append(c.buffer(len(text)), text[:clean]...)
		for i := clean; i < len(text); i++ {
			if !isSpace(text[i]) {
				normal = append(normal, text[i])
			} else if !isSpace(text[i+1]) {
				normal = append(normal, ' ')
			}
		}
		return c.keep(normal)
	}}
}

// translation maps characters to their replacements.
type translation struct {
	from, to string
	ascii    [utf8.RuneSelf]rune // zero for a character that stays
	others   map[rune]rune
	growth   int // the most bytes that one byte can become
	// isUneven says that .NET, which pairs UTF-16 units, would pair other characters.
	isUneven bool
}

const dropped = -1

func newTranslation(from, to string) *translation {
	t := &translation{from: strings.Clone(from), to: strings.Clone(to), others: map[rune]rune{}, growth: 1}
	for _, r := range from {
		replacement, size := utf8.DecodeRuneInString(to)
		to = to[size:]
		t.growth = max(t.growth, size)
		if size == 0 {
			replacement = dropped
		}
		t.isUneven = t.isUneven || unitsIn(replacement) > unitsIn(r) || unitsIn(replacement) < unitsIn(r) && to != ""
		switch {
		case t.lookup(r) != 0:
		case r < utf8.RuneSelf:
			t.ascii[r] = replacement
		default:
			t.others[r] = replacement
		}
	}
	return t
}

func (t *translation) lookup(r rune) rune {
	if r < utf8.RuneSelf {
		return t.ascii[r]
	}
	return t.others[r]
}

func (t *translation) apply(c *Context, text string) string {
	c.Spend(len(text) / 4)
	same := strings.IndexFunc(text, func(r rune) bool { return t.lookup(r) != 0 })
	if same < 0 {
		return text
	}
	if t.isUneven {
		c.Fail(diag.Errorf("map-failed", "translate() pairs a character beyond U+FFFF, which counts as two, with one that counts as one").
			Hintf("replace that character in a translate() of its own, or in a script"))
	}
	translated := append(c.buffer(len(text)*t.growth), text[:same]...)
	for _, r := range text[same:] {
		switch replacement := t.lookup(r); replacement {
		case 0:
			translated = utf8.AppendRune(translated, r)
		case dropped:
		default:
			translated = utf8.AppendRune(translated, replacement)
		}
	}
	return c.keep(translated)
}

// translation keeps the last few tables, since alphabets usually come from variables that never change.
func (c *Context) translation(from, to string) *translation {
	c.Spend((len(from) + len(to)) / (8 * bytesPerStep))
	for _, t := range c.translations {
		if t != nil && t.from == from && t.to == to {
			return t
		}
	}
	c.Spend(16 + len(from))
	copy(c.translations[1:], c.translations[:])
	c.translations[0] = newTranslation(from, to)
	return c.translations[0]
}

func translate(args []*Expr) Expr {
	text := args[0].AsString
	from, fixedFrom := args[1].Constant()
	if to, fixedTo := args[2].Constant(); fixedFrom && fixedTo {
		t := newTranslation(from, to)
		return Expr{Type: String, AsString: func(c *Context, n xmldoc.Node) string { return t.apply(c, text(c, n)) }}
	}
	return Expr{Type: String, AsString: func(c *Context, n xmldoc.Node) string {
		source := text(c, n)
		return c.translation(args[1].AsString(c, n), args[2].AsString(c, n)).apply(c, source)
	}}
}
