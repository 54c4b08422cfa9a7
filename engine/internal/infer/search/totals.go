package search

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// A row of totals shows itself by its label, by having nothing but figures, or by adding up.

var totalWords = strings.Fields("total totals subtotal sub-total sum summe gesamt gesamtsumme zwischensumme totaal totale totalt grand")

func isTotalWord(word string) bool {
	return slices.ContainsFunc(totalWords, func(total string) bool { return strings.EqualFold(total, word) })
}

// totalLabel returns the start of a line up to the end of a word such as Total, if only figures follow it. Otherwise it returns "".
func (c *cutting) totalLabel(text string) string {
	label := leadingWord(text)
	if c.isPositional() && len(text) > 1 && text[0] == '0' && isLetter(text[1]) {
		label = "0" + leadingWord(text[1:]) // the digit has a printer skip a line
	}
	word := strings.TrimLeftFunc(label, func(r rune) bool { return !unicode.IsLetter(r) })
	if !isTotalWord(word) {
		return ""
	}
	rest := text[len(label):]
	if c.isPositional() {
		_, rest, _ = strings.Cut(rest, "  ")
	} else {
		_, rest, _ = strings.Cut(rest, c.separator)
	}
	if strings.ContainsFunc(rest, unicode.IsLower) {
		return ""
	}
	return label
}

// isSubtotal reports whether the first value of a line ends in a word such as Total, and its second is empty. No tag can mark such a line.
func (c *cutting) isSubtotal(l line) bool {
	if len(l.values) < 3 || l.classAt(1) != blank {
		return false
	}
	label := c.unquoted(l.values[0])
	return isTotalWord(label[strings.LastIndex(label, " ")+1:])
}

// endsInTotals reports whether the last line of a table holds the totals of the rows, whatever its label.
// The rows start after a number of other lines.
func (c *cutting) endsInTotals(head int) bool {
	const fewestRows = 2
	if len(c.scored) < head+fewestRows+1 {
		return false
	}
	rows, last := c.scored[head:len(c.scored)-1], c.scored[len(c.scored)-1]
	if leadingNines(last.text) != "" && all(wordsOf(last.text), isFrameWord) && !slices.ContainsFunc(rows, func(l line) bool { return strings.HasPrefix(l.text, "99") }) {
		return true
	}
	if c.separator == "" {
		return c.hasOwnCodeAndOnlyFigures(last, rows)
	}
	lacksFirst := func(l line) bool { return l.classAt(0) == blank }
	if lacksFirst(last) && !slices.ContainsFunc(rows, lacksFirst) && !slices.Contains(last.shape, letter) && !slices.Contains(last.shape, mixed) {
		return true
	}
	// Words stand where every row has its number or its date, and little else is filled.
	startWith := func(first class) bool {
		return all(rows, func(l line) bool { return l.classAt(0) == first || c.isEmptyRow(l.text) })
	}
	isPhrase := last.classAt(0) != digit && last.classAt(0) != sign && strings.Contains(last.values[0], " ")
	if (startWith(digit) && last.classAt(0) == letter || startWith(sign) && isPhrase) && (filledCount(last) < filledCount(rows[0]) || isTotalWord(leadingWord(c.unquoted(last.values[0])))) {
		return true
	}
	// A row may equal the sum of two others by chance, but not if it also starts unlike all of them.
	if last.classAt(0) == digit || last.classAt(0) == rows[0].classAt(0) && filledCount(last) == filledCount(rows[0]) && len(rows) == fewestRows {
		return false
	}
	for place, class := range last.shape {
		if class == digit && c.addsUp(head, place) {
			return true
		}
	}
	return false
}

// leadingNines returns the number that starts a line if that is several nines, the key that sorts a trailer after all rows.
func leadingNines(text string) string { return leadingKey(text, "9") }

// leadingKey returns the number that starts a line if that is one digit several times.
func leadingKey(text, digit string) string {
	const fewest = 5
	rest := strings.TrimLeft(text, digit)
	key := strings.TrimSuffix(text, rest)
	return model.When(len(key) >= fewest && rest != "" && !isDigit(rest[0]), key)
}

// startsWithZeroKey reports whether the first line alone has a key of zeros, as a header does where the trailer has nines.
func (c *cutting) startsWithZeroKey() bool {
	hasZeros := func(l line) bool { return leadingKey(l.text, "0") != "" }
	return hasZeros(c.scored[0]) && countLines(c.scored, hasZeros) == 1 && leadingNines(c.scored[len(c.scored)-1].text) != ""
}

// hasOwnCodeAndOnlyFigures reports whether a fixed-width line has another code than all rows start with, and none of their words.
func (c *cutting) hasOwnCodeAndOnlyFigures(last line, rows []line) bool {
	code, own := leadingWord(rows[0].text), leadingWord(last.text)
	hasWords := func(l line) bool { return strings.ContainsFunc(l.text[len(code):], unicode.IsLetter) }
	isOther := func(l line) bool { return leadingWord(l.text) != code || !hasWords(l) }
	return c.startsWithCode(last) && own != code && len(own) == len(code) && !hasWords(last) && !slices.ContainsFunc(rows, isOther)
}

// addsUp reports whether a figure of the last line is the sum of those above it, and too large to be so by chance.
func (c *cutting) addsUp(head, place int) bool {
	const smallest = 100
	last := c.scored[len(c.scored)-1]
	if place >= len(last.values) {
		return false
	}
	total, isFigure := c.figure(last.values[place])
	if !isFigure || math.Abs(total) < smallest && total == math.Trunc(total) {
		return false
	}
	var values []string
	sum, terms := 0.0, 0
	for _, text := range c.lines[head : len(c.lines)-1] {
		values = c.split(values[:0], text)
		if place >= len(values) || values[place] == "" {
			continue
		}
		term, isFigure := c.figure(values[place])
		if !isFigure {
			return false
		}
		sum += term
		if term != 0 {
			terms++
		}
	}
	return terms > 1 && math.Abs(sum-total) < 0.001
}

// figure reads a number. Its last dot or comma is the decimal sign, unless three digits follow that.
func (c *cutting) figure(value string) (float64, bool) {
	whole, fraction := strings.TrimSpace(c.unquoted(value)), ""
	if at := strings.LastIndexAny(whole, ".,"); at >= 0 && len(whole)-at-1 != 3 {
		whole, fraction = whole[:at], whole[at+1:]
	}
	number, err := strconv.ParseFloat(withoutMarks.Replace(whole)+"."+fraction, 64)
	return number, err == nil
}

var withoutMarks = strings.NewReplacer(",", "", ".", "", "'", "", " ", "", "$", "", "€", "", "£", "")
