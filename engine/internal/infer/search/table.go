package search

import (
	"slices"
	"strings"
	"unicode"
)

// A table is rows of one kind. People and spreadsheets put other lines around them: captions, titles, units, rules,
// totals and footnotes. Those are the lines at either end that do not have the shape of a row.

// aroundBits is the cost of a line that stands around the rows and has no tag.
const aroundBits = 12

// titlesBits is the cost of a line of titles. It is a saving, since a table usually has one.
const titlesBits = -16

// leadingWord returns a line up to the end of its first word, or "" if a digit comes first.
func leadingWord(text string) string {
	start := 0
	for start < len(text) && !isLetter(text[start]) && !isDigit(text[start]) {
		start++
	}
	end := start
	for end < len(text) && isLetter(text[end]) {
		end++
	}
	if end == start {
		return ""
	}
	return text[:end]
}

// tableSortings returns the ways to read the lines as one table: with titles or without, where that is open.
func (c *cutting) tableSortings() (sortings []sorting) {
	const mostAbove, mostBelow = 30, 10
	lines, p := c.scored, profileOf(c.scored)
	s := sorting{head: c.titlesBelowDetails(p, lines[:min(len(lines)-1, mostAbove)])}
	for s.head < min(len(lines)-1, mostAbove) && !c.isRow(p, lines[s.head]) {
		s.head++
	}
	if s.head == 0 && c.startsWithZeroKey() {
		s.head = 1
	}
	// Titles above the first rule end the head, even if they or some line above them could be a row.
	rule := slices.IndexFunc(lines, func(l line) bool { return isRule(l.text) })
	if rule > s.head && rule < mostAbove/3 && rule*2 < len(lines) && rule+1 < len(lines) && c.titleCount(p, lines[rule-1]) > 0 {
		s.head = rule + 1
	}
	for s.tail < min(len(lines)-s.head-1, mostBelow) {
		last := lines[len(lines)-1-s.tail]
		continues := func(l line) bool { return c.isIndentedText(l.text) }
		if continues(last) && slices.ContainsFunc(lines[s.head:len(lines)-1-s.tail], continues) {
			break
		}
		if (c.isRow(p, last) || c.isLikeInnerRow(p, last)) && c.totalLabel(last.text) == "" && (s.tail > 0 || !c.endsInTotals(s.head)) {
			break
		}
		s.tail++
	}
	most := 0
	for i, l := range lines[:s.head] {
		// Titles that match the rows in number win over more of them above, which name the details of the file.
		if count := c.titleCount(p, l); count > most || count > 1 && count == p.count && most > count {
			s.titles, most = i+1, count
		}
	}
	s.bits = c.tableBits(s)
	sortings = append(sortings, s)
	if s.titles == 0 && !c.isPositional() && len(lines)-s.head-s.tail > 1 && c.titleCount(p, lines[s.head]) > 0 {
		titled := s
		titled.head++
		titled.titles = titled.head
		titled.bits = s.bits - c.titleOdds(lines[s.head], lines[titled.head:len(lines)-s.tail])
		if c.namesPeriods(lines[s.head]) && !c.mayBeAmounts(lines[s.head]) {
			titled.bits = min(titled.bits, c.tableBits(titled)-closeBits)
		}
		sortings = append(sortings, titled)
	}
	for _, own := range sortings {
		if sparse := c.withSparseRows(own); sparse.hasSparseRows {
			sortings = append(sortings, sparse)
		}
	}
	if c.hasSeveralTables(s) {
		tables := sorting{hasTables: true, bits: s.bits - frameBits - closeBits}
		sortings = append(sortings, tables)
		if c.endsInSummary() {
			sortings = append(sortings, sorting{head: s.head, titles: s.titles, tail: summaryLines, bits: tables.bits - closeBits/2})
		}
	}
	// The parser may find that what looks like a trailer or a header cannot be told from the rows.
	if s.tail > 0 {
		s.tail = 0
		s.bits = c.tableBits(s) + closeBits
		sortings = append(sortings, s)
	}
	if s.head > 0 {
		sortings = append(sortings, sorting{bits: c.tableBits(sorting{}) + closeBits})
	}
	return sortings
}

// withSparseRows takes for rows the lines next to them that have only a first value, if that is like the rows' own.
// A spreadsheet saves a footnote in the same way, so the sample cannot settle which they are.
func (c *cutting) withSparseRows(s sorting) sorting {
	rows := c.scored[s.head : len(c.scored)-s.tail]
	isSparseRow := func(l line) bool {
		isLike := func(row line) bool {
			return len(row.values) == len(l.values) && filledCount(row) > 1 && areWrittenAlike(row.values[0], l.values[0])
		}
		isLabel := c.totalLabel(l.text) != "" || isFrameWord(c.leadingValue(l))
		return len(l.values) > 2 && filledCount(l) == 1 && l.shape[0] != blank && !isLabel && slices.ContainsFunc(rows, isLike)
	}
	for s.tail > 0 && isSparseRow(c.scored[len(c.scored)-s.tail]) {
		s.tail--
	}
	for s.titles > 0 && s.head > s.titles && isSparseRow(c.scored[s.head-1]) {
		s.head--
	}
	s.hasSparseRows = isSparseRow(c.scored[s.head]) || isSparseRow(c.scored[len(c.scored)-1-s.tail])
	s.bits -= closeBits / 2
	return s
}

// areWrittenAlike reports whether two values have the same sorts of character, and as many words and capitalised words.
func areWrittenAlike(a, b string) bool {
	outline := func(value string) (initials []bool) {
		for _, word := range strings.Fields(value) {
			initials = append(initials, unicode.IsUpper([]rune(word)[0]))
		}
		return append(initials, strings.ContainsAny(value, ":*("))
	}
	return styleOf(a) == styleOf(b) && slices.Equal(outline(a), outline(b))
}

// titlesBelowDetails returns the place of a row of titles that is much fuller than every line above it, or 0.
// Those lines are then details of the file, even if they have figures where the rows do.
func (c *cutting) titlesBelowDetails(p profile, lines []line) int {
	fullest := 0
	for i, l := range lines {
		if i > 0 && !c.isPositional() && !c.isRow(p, l) && c.titleCount(p, l)*2 > fullest*3 {
			return i
		}
		if !strings.HasPrefix(l.text, "#") {
			fullest = max(fullest, filledCount(l))
		}
	}
	return 0
}

func (c *cutting) tableBits(s sorting) float64 {
	end := len(c.scored) - s.tail
	rows := c.rowsOf(s)
	bits := kindBits + c.shapeBits(rows) + lengthBits(rows) + c.strayRowBits(rows)
	for i, l := range c.scored {
		switch {
		case i >= s.head && i < end:
		case i+1 == s.titles && !c.startsLikeTag(l, c.scored[s.head:end]):
			bits += titlesBits + c.shapeBits([]line{l})
		case isSeparatorLine(l.text) || isRule(l.text) || c.isEmptyRow(l.text) || i >= end && c.totalLabel(l.text) != "":
		case i >= end && i == len(c.scored)-1 && c.endsInTotals(s.head):
		case c.isPositional() && c.startsLikeTag(l, c.scored[s.head:end]):
			bits += aroundBits + frameBits + c.shapeBits([]line{l})
		default:
			bits += aroundBits + c.shapeBits([]line{l})
		}
	}
	return bits
}

// strayRowBits is what a table of many values pays for rows that are more likely captions or footnotes:
// those without a separator, and a last one that has only words in some later column.
func (c *cutting) strayRowBits(rows []line) float64 {
	if c.separator == "" || widthOf(rows) <= 2 {
		return 0
	}
	strays := countLines(rows, func(l line) bool { return len(l.values) == 1 && !isRule(l.text) && !c.isComment(l.text) })
	if last := rows[len(rows)-1]; filledCount(last) == 1 && slices.Index(last.shape, letter) > 0 {
		strays++
	}
	return 2 * aroundBits * float64(strays)
}

// lengthBits is what rows pay for having many different numbers of values. A table seldom has more than a few optional columns.
func lengthBits(rows []line) float64 {
	const usual, eachFurther = 3, 6
	lengths := map[int]bool{}
	for _, l := range rows {
		lengths[len(l.values)] = true
	}
	return eachFurther * float64(max(len(lengths)-usual, 0))
}

// startsLikeTag reports whether a line starts with a code, above rows that all start with one other code of that length.
func (c *cutting) startsLikeTag(l line, rows []line) bool {
	code := c.leadingValue(rows[0])
	hasOtherCode := func(row line) bool { return c.leadingValue(row) != code }
	return c.startsWithCode(l) && c.startsWithCode(rows[0]) && len(c.leadingValue(l)) == len(code) && !slices.ContainsFunc(rows, hasOtherCode)
}

// leadingValue returns the first value of a line, or in fixed width its first word.
func (c *cutting) leadingValue(l line) string {
	if c.isPositional() {
		return leadingWord(l.text)
	}
	return l.values[0]
}
