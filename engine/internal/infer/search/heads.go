package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// Some sortings are out of the reach of a tree of questions: those in which only some lines have a tag, and those with long tags.

// startsWithCode reports whether a line starts with capitals that are no part of a word.
func (c *cutting) startsWithCode(l line) bool {
	text := strings.TrimPrefix(l.text, `"`)
	return text != "" && isUpper(text[0]) && (len(text) == 1 || !isLower(text[1]) && text[1] < utf8.RuneSelf)
}

// partlyTagged sorts a file in which lines with a tag of capitals head rows that have none.
func (c *cutting) partlyTagged() (sorting, bool) {
	const latestStart = 3
	var coded, plain []line
	heads := 0
	for i, l := range c.scored {
		if c.startsWithCode(l) {
			coded = append(coded, l)
			continue
		}
		plain = append(plain, l)
		if i > 0 && c.startsWithCode(c.scored[i-1]) {
			heads++
		}
	}
	if heads < 2 || slices.IndexFunc(c.scored, c.startsWithCode) > latestStart {
		return sorting{}, false
	}
	rule, bits := c.ask(coded, 0, 0)
	if whole := (&tagRule{}); len(groupBy(coded, func(l line) string { return c.answer(l, 0, 0) })) == 1 {
		if own := c.shapeBits(coded) + c.tagBits(whole, coded); own < bits {
			rule, bits = whole, own
		}
	}
	if rule == nil {
		return sorting{}, false
	}
	rule.wantsCode = true
	bits += 2*kindBits + c.shapeBits(plain) + tagWeight*choiceBits(len(coded), len(c.scored))
	return sorting{tags: rule, bits: bits - c.orderBits(rule)}, true
}

// inSections sorts a file of several tables, in which lines that are no rows recur among the rows: an account, and titles.
func (c *cutting) inSections() (sorting, bool) {
	const latestStart = 3
	if c.separator == "" {
		return sorting{}, false
	}
	p := profileOf(c.scored)
	rule := &tagRule{heads: map[string]bool{}}
	for _, lines := range groupBy(c.scored, func(l line) string { return l.values[0] }) {
		if len(lines) > 1 && lines[0].classAt(0) == letter && !slices.ContainsFunc(lines, func(l line) bool { return c.isRow(p, l) }) {
			rule.heads[lines[0].values[0]] = true
		}
	}
	// The line that opens a section may look like a row, but it stands above the titles each time.
	if len(c.scored) > 1 && rule.heads[c.scored[1].values[0]] && c.goTogether(c.scored[0].values[0], c.scored[1].values[0]) {
		rule.heads[c.scored[0].values[0]] = true
	}
	isHead := func(l line) bool { return rule.heads[l.values[0]] }
	// Titles that are merely repeated, as on each page of a report, start no section.
	varies := func(lines []line) bool {
		return isHead(lines[0]) && slices.ContainsFunc(lines, func(l line) bool { return l.text != lines[0].text })
	}
	kinds := groupBy(c.scored, func(l line) string { return c.tagOf(rule, l).text })
	first := slices.IndexFunc(c.scored, isHead)
	if first < 0 || first > latestStart || !varies(kinds[min(first, 1)]) || countLines(c.scored, isHead)*3 > len(c.scored)*2 {
		return sorting{}, false
	}
	// If the rows start with a few words too, all lines have tags.
	rows := slices.DeleteFunc(slices.Clone(c.scored), isHead)
	if rows[0].classAt(0) != sign && len(groupBy(rows, func(l line) string { return l.values[0] }))*3 <= len(rows)*2 {
		return sorting{}, false
	}
	bits := c.kindsBits(kinds) - frameBits - c.orderBits(rule)
	areTitles := func(lines []line) bool { return isHead(lines[0]) && !varies(lines) && !hasFigures(lines[0]) }
	if slices.ContainsFunc(kinds, areTitles) {
		bits += titlesBits
	}
	return sorting{tags: rule, bits: bits}, true
}

// goTogether reports whether the lines that start with two values only ever come as a pair, in that order.
func (c *cutting) goTogether(first, second string) bool {
	for i, l := range c.scored[1:] {
		if (c.scored[i].values[0] == first) != (l.values[0] == second) {
			return false
		}
	}
	return true
}

// byFirstWord sorts fixed-width lines that all start with a long name of capitals and digits, padded with spaces.
func (c *cutting) byFirstWord() (sorting, bool) {
	const shortest = 5
	isName := func(l line) bool {
		word := firstWord(l)
		return len(word) >= shortest && isUpper(word[0]) && word == strings.ToUpper(word) && strings.HasPrefix(l.cells[len(word):], "  ")
	}
	if !c.hasOnlyColumns() || countLines(c.scored, isName) < len(c.scored) {
		return sorting{}, false
	}
	kinds := groupBy(c.scored, firstWord)
	if len(kinds) < 2 || len(kinds)*3 > len(c.scored)*2 {
		return sorting{}, false
	}
	rule := &tagRule{isWord: true}
	return sorting{tags: rule, bits: c.kindsBits(kinds) - c.orderBits(rule)}, true
}

func firstWord(l line) string {
	word, _, _ := strings.Cut(l.cells, " ")
	return word
}

// indentOf returns what a line starts with if it is indented: a separator, or in fixed width a space.
func (c *cutting) indentOf(l line) string {
	indent := cmp.Or(c.separator, " ")
	return model.When(strings.HasPrefix(l.text, indent), indent)
}

// byIndent sorts rows that each head details of another layout, which start with an empty value or with spaces.
func (c *cutting) byIndent() (sorting, bool) {
	if c.isMixed || c.indentOf(c.scored[0]) != "" {
		return sorting{}, false
	}
	rule := &tagRule{marksIndent: true}
	kinds := groupBy(c.scored, func(l line) string { return c.tagOf(rule, l).text })
	if len(kinds) < 2 || len(kinds[0]) < 2 || len(kinds[1]) < 2 {
		return sorting{}, false
	}
	for _, lines := range kinds {
		if hasUnevenCounts(lines) {
			return sorting{}, false
		}
	}
	areUnlike := len(kinds[0][0].values) != len(kinds[1][0].values)
	if c.isPositional() {
		// Rows that start with a word have a tag of their own.
		isRow := func(l line) bool {
			return isDigit(l.text[0]) && startAlike(l, kinds[0][0]) || leadingDate.MatchString(l.text)
		}
		areUnlike = all(kinds[0], isRow) && all(kinds[1], func(l line) bool { return strings.HasPrefix(l.text, "  ") && c.differ(kinds[0][0], l) })
	}
	return sorting{tags: rule, bits: c.kindsBits(kinds) - c.orderBits(rule)}, areUnlike
}

// hasUnevenCounts reports whether some lines differ in their number of values.
func hasUnevenCounts(lines []line) bool {
	return slices.ContainsFunc(lines, func(l line) bool { return len(l.values) != len(lines[0].values) })
}

// kindsBits is the cost of the scored lines in some kinds, whatever their tags are.
func (c *cutting) kindsBits(kinds [][]line) (bits float64) {
	for _, lines := range kinds {
		share := float64(len(lines)) / float64(len(c.scored))
		bits += 2*kindBits + c.shapeBits(lines) - tagWeight*float64(len(lines))*math.Log2(share)
	}
	return bits
}

// preferFirstColumn lets letters at the start of the lines win over a tag further on that only echoes them.
// That may be cheaper, since it can join kinds that have one layout.
func (c *cutting) preferFirstColumn(sortings []sorting) {
	const mostJoined = 2
	for i, first := range sortings {
		if first.tags.start > 0 || !c.hasOnlyColumns() || countLines(c.scored, c.startsWithCode) < len(c.scored) {
			continue
		}
		fine := c.kindNumbers(first.tags)
		for _, other := range sortings {
			coarse := c.kindNumbers(other.tags)
			if other.tags.start > 0 && slices.Max(fine) <= slices.Max(coarse)+mostJoined && slices.Max(fine) < len(fine)-1 && foretells(fine, coarse) {
				sortings[i].bits = min(sortings[i].bits, other.bits-2*closeBits)
			}
		}
	}
}

// preferOnePlace lets tags that all stand in one place win over tags in several that sort the lines no better.
// Otherwise the tens of a line number could be the tag of a tenth and last line.
func (c *cutting) preferOnePlace(sortings []sorting) {
	isScattered := func(s sorting) bool {
		first := c.tagOf(s.tags, c.scored[0]).offset
		return slices.ContainsFunc(c.scored, func(l line) bool { return c.tagOf(s.tags, l).offset != first })
	}
	for i, s := range sortings {
		if !isScattered(s) {
			continue
		}
		for _, other := range sortings {
			if !isScattered(other) && slices.Equal(c.kindNumbers(s.tags), c.kindNumbers(other.tags)) {
				sortings[i].bits = max(sortings[i].bits, other.bits+closeBits)
			}
		}
	}
}

// foretells reports whether lines of one kind in the first sorting are always of one kind in the second.
func foretells(first, second []int) bool {
	known := map[int]int{}
	for i, kind := range first {
		if other, isKnown := known[kind]; isKnown && other != second[i] {
			return false
		}
		known[kind] = second[i]
	}
	return true
}
