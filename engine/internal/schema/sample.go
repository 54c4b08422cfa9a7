package schema

import (
	"encoding/base64"
	"encoding/hex"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
)

// field is an element or attribute that needs a value.
type field struct {
	// owner is the name of the element around it.
	name, owner      string
	rules            *simple
	fixed, preferred *string
	room             Room
	location         diag.Location
}

func (f field) isReference() bool {
	return f.rules.builtin == "IDREF" || f.rules.item != nil && f.rules.item.builtin == "IDREF"
}

// attempts is how many values are drawn for a field before it is given up. Facets can combine in ways
// that no formula solves, so values are guessed with them in mind and then put to the validator's own check.
const attempts = 200

// maxSampleLength bounds the text that a minLength can ask for.
const maxSampleLength = 1 << 16

func (g *generator) requiredText(f field) string {
	text, ok := g.text(f)
	if !ok {
		where := "its type"
		if f.room.Width > 0 {
			where += " and its " + strconv.Itoa(f.room.Width) + " columns"
		}
		g.fail(f.location, diag.Errorf("generate-invalid", "no valid sample was found: no value of %s fits %s", f.name, where).
			Hintf("check that its facets, width, tag and datetime_format agree"))
	}
	return text
}

// text draws values for a field until one is valid, fits its room and is new to its key.
func (g *generator) text(f field) (string, bool) {
	if f.fixed != nil {
		g.spent += len(*f.fixed) + 1
		return *f.fixed, true
	}
	pool, isReference := g.keys.of(f, g.open)
	if text, ok := pool.reuse(isReference); ok {
		return text, true
	}
	scope := g.tree.Current()
	for attempt := range attempts {
		text := g.guess(f, f.rules, attempt)
		if f.preferred != nil && *f.preferred != "" && attempt == 0 {
			text = *f.preferred
		}
		text, fits := f.room.fit(text)
		g.scratch = g.scratch[:0]
		_, result := g.check(f.rules, text, scope)
		g.spent += len(text) + 1
		// The first half of the attempts hold out for a value that shows the field at its full width.
		wantsIdeal := attempt < attempts/2
		isIdeal := text != "" && f.room.isFilledBy(text)
		if result == accepted && fits && (isIdeal || !wantsIdeal) && pool.add(text, isReference) {
			return text, true
		}
	}
	_, result := g.check(f.rules, "", scope)
	return "", result == accepted && !f.room.HoldsTag
}

func pick[T any](g *generator, options []T) T { return options[g.random.IntN(len(options))] }

// guess draws a value that is likely to be valid. Later attempts are plainer and more varied.
func (g *generator) guess(f field, s *simple, attempt int) string {
	switch {
	case s.enumeration != nil:
		return pick(g, s.enumeration)
	case s.patterns != nil && attempt%8 != 0:
		var text strings.Builder
		g.spell(&text, pick(g, pick(g, s.patterns)).root, []int{6, 3, 1, 10, min(s.minLength, maxSampleLength) + 1}[attempt%5])
		return text.String()
	}
	switch s.kind {
	case booleanKind:
		return pick(g, [][]string{{"true", "false"}, {"1", "0"}}[min(attempt/4, 1)])
	case decimalKind, floatKind:
		return g.number(f, s, attempt)
	case dateKind:
		return g.date(s, attempt)
	case durationKind:
		if s.lower != nil && attempt%2 == 1 {
			return s.lower.written
		}
		return strings.Replace(pick(g, []string{"P#D", "PT#H", "PT#M", "PT#S", "P#Y"}), "#", strconv.Itoa(1+g.random.IntN(9)), 1)
	case hexKind:
		return strings.ToUpper(hex.EncodeToString([]byte(g.code(s.clamp(4 - attempt%4)))))
	case base64Kind:
		return base64.StdEncoding.EncodeToString([]byte(g.code(s.clamp(6 - attempt%6))))
	case listKind:
		if f.isReference() {
			return g.guess(f, s.item, attempt)
		}
		items := make([]string, min(s.clamp(2-attempt%2), maxSampleLength/s.size/(1+s.item.minLength)))
		for i := range items {
			items[i] = g.guess(f, s.item, attempt)
			if s.item.kind == listKind || s.item.kind == unionKind && s.item.depth > 1 {
				return items[i]
			}
		}
		return strings.Join(items, " ")
	case unionKind:
		return g.guess(f, pick(g, s.members), attempt)
	}
	return g.words(f, s, attempt)
}

// clamp returns the nearest length that the type allows.
func (s *simple) clamp(length int) int {
	return min(max(length, s.minLength), s.maxLength, maxSampleLength)
}

func (g *generator) code(length int) string {
	const symbols = "ABCDEFGHJKLMNPQRSTUVWXYZ"
	code := make([]byte, length)
	for i := range code {
		code[i] = symbols[g.random.IntN(len(symbols))]
	}
	return string(code)
}

// spell writes a text that a pattern matches, with up to spread optional repeats of each part.
func (g *generator) spell(text *strings.Builder, t *term, spread int) {
	switch t.kind {
	case runeTerm:
		text.WriteRune(g.runeFrom(t.runes))
	case sequenceTerm:
		for _, part := range t.parts {
			g.spell(text, part, spread)
		}
	case choiceTerm:
		g.spell(text, pick(g, t.parts), spread)
	case repeatTerm:
		room := min(t.max-t.min, spread)
		for range t.min + room - g.random.IntN(min(room, 3)+1) {
			if text.Len() < maxSampleLength {
				g.spell(text, t.parts[0], min(spread, 6))
			}
		}
	}
}

// runeFrom prefers capitals and digits, which no flat file uses to delimit.
func (g *generator) runeFrom(set runeSet) rune {
	for _, preferred := range []runeSet{{{'0', '9'}, {'A', 'Z'}}, {{'a', 'z'}}, {{'!', '~'}}, {{' ', ' '}, {0xA1, 0xD7FF}}, {{'\t', '\n'}, {'\r', '\r'}}} {
		var options []rune
		for _, within := range preferred {
			for _, span := range set {
				for r := max(span.first, within.first); r <= min(span.last, within.last) && len(options) < 64; r++ {
					options = append(options, r)
				}
			}
		}
		if len(options) > 0 {
			return pick(g, options)
		}
	}
	return '?'
}

// number draws from a range that suits the field's name, then moves the range inside the type's bounds. Later attempts
// vary the digits and decimals, fill the column, or take a bound itself.
func (g *generator) number(f field, s *simple, attempt int) string {
	if end := []*bound{s.lower, s.upper}[attempt%2]; end != nil && attempt%10 >= 8 {
		return end.written
	}
	decimals := 0
	if s.lexical == nil && attempt%3 != 2 {
		decimals = min(2+attempt/50, s.fractionDigits, max(s.totalDigits-1, 0))
	}
	low, high := 1.0, usualMaximum(f.name)
	if digits := min(f.room.Width, 15); attempt%2 == 1 && digits > 0 && !f.room.Padded {
		low = math.Pow10(digits - 1)
		high = math.Pow10(digits) - 1
		decimals = 0
	} else if attempt > 0 {
		high = math.Pow10(1+attempt%5) - 1
	}
	if s.lower != nil {
		if least, _ := strconv.ParseFloat(s.lower.written, 64); least >= high || least > low || attempt%4 == 3 && least > -high {
			low, high = least, least+high
		}
	}
	if s.upper != nil {
		if most, _ := strconv.ParseFloat(s.upper.written, 64); most <= low {
			low, high = most-(high-low)*g.random.Float64(), most
		} else {
			high = min(high, most)
		}
	}
	return strconv.FormatFloat(low+(high-low)*g.random.Float64(), 'f', decimals, 64)
}

// date draws from the year 2024 and, if that was refused, from between or beside the type's bounds.
func (g *generator) date(s *simple, attempt int) string {
	const year = 365 * 86400
	low := time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC).Unix()
	high := low + year
	switch {
	case attempt == 0:
	case s.lower != nil && s.upper != nil:
		low, high = int64(s.lower.number), int64(s.upper.number)
	case s.lower != nil:
		low, high = int64(s.lower.number), int64(s.lower.number)+2*year
	case s.upper != nil:
		low, high = int64(s.upper.number)-2*year, int64(s.upper.number)
	}
	seconds := low + g.random.Int64N(max(high-low, 0)+1)
	if attempt < attempts/2 {
		seconds -= seconds % 60
	}
	return time.Unix(seconds, 0).UTC().Format(dateLayout(s.builtin))
}

// isLikeTitle reports whether a value that was cut short is its field's name, or may be that of a numbered neighbour.
// A line of such values would be read as a row of column titles.
func isLikeTitle(text, name string) bool {
	const digits = "0123456789"
	stem := strings.TrimRight(name, digits)
	return text == name || stem != name && strings.TrimRight(text, digits) == stem
}

var withoutMarks = strings.NewReplacer("-", "", ":", "")

// words cuts a plausible text to the longest that is allowed, and pads it with letters to the shortest.
func (g *generator) words(f field, s *simple, attempt int) string {
	room := s.maxLength
	if f.room.Width > 0 {
		room = min(room, f.room.Width)
	}
	text := g.plausible(f.name, s.builtin)
	if attempt > 2 {
		text = g.code(1 + (attempt+2)%6)
	}
	if len(text) > room {
		text = withoutMarks.Replace(text)
	}
	if runes := []rune(text); len(runes) > room {
		text = strings.TrimSpace(string(runes[:room]))
		if isLikeTitle(text, f.name) {
			text = g.code(room)
		}
	}
	least := s.clamp(0)
	if !f.room.Padded && attempt < attempts/2 {
		least = s.clamp(f.room.Width)
	}
	return text + g.code(max(least-utf16Length(text), 0))
}
