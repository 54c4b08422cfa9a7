package search

import (
	"regexp"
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

// profile is what most rows of a table look like.
type profile struct {
	// usual has the class that most rows have in each place, or blank.
	usual []class
	// count is the usual number of values.
	count int
	// isEven says that nearly all rows have that many.
	isEven bool
	// width is the length of fixed-width rows if several all have it, or 0.
	width int
}

func profileOf(lines []line) (p profile) {
	// The second half of a table is nearly all rows.
	if last := len(lines) - 1; last > 3 || last == 3 && len(lines[last].values) == 1 {
		lines = lines[len(lines)/3 : last]
	} else {
		lines = lines[len(lines)/2:]
	}
	var seen [][classes]int
	counts := map[int]int{}
	for _, l := range lines {
		counts[len(l.values)]++
		if counts[len(l.values)] >= counts[p.count] {
			p.count = len(l.values)
		}
		for i, class := range l.shape {
			if i == len(seen) {
				seen = append(seen, [classes]int{})
			}
			seen[i][class]++
		}
	}
	p.isEven = counts[p.count]*10 >= len(lines)*9
	if len(lines) > 2 && all(lines, func(l line) bool { return len(l.cells) == len(lines[0].cells) }) {
		p.width = len(lines[0].cells)
	}
	p.usual = make([]class, len(seen))
	for i, place := range seen {
		for c, count := range place {
			if count*2 > len(lines) {
				p.usual[i] = class(c)
			}
		}
	}
	return p
}

// isRow reports whether a line has figures where the rows have them, and enough values.
func (c *cutting) isRow(p profile, l line) bool {
	if isSeparatorLine(l.text) || isRule(l.text) || strings.HasPrefix(l.text, formFeed) || c.isComment(l.text) {
		return false
	}
	var figures, worded, missing, filled, unusual, figuresForWords int
	for i, usual := range p.usual {
		here := l.classAt(i)
		if here == digit && usual == letter {
			figuresForWords++
		}
		if here != blank {
			filled++
		}
		if here != blank && usual != blank && here != usual {
			unusual++
		}
		if usual != digit && (c.isPositional() || usual != sign && usual != mixed) {
			continue
		}
		figures++
		switch {
		case here == letter && !c.isNoFigure(l, i):
			worded++
		case here == blank:
			missing++
		}
	}
	if c.isPositional() {
		// Labels such as VOL1 stand around rows that start with a number.
		middle := c.scored[len(c.scored)/2]
		if middle.classAt(0) == digit && c.startsWithCode(l) && (len(l.cells) != len(middle.cells) || c.differ(l, middle)) {
			return false
		}
		if p.width > 0 && !c.startsWithCode(middle) && len(l.cells) != p.width && c.movesFields(l, middle) {
			return false
		}
		// A line of control figures has digits where the rows have text.
		const fewestFigures = 3
		if figuresForWords >= fewestFigures && !slices.Contains(l.shape, letter) {
			return false
		}
		return figures == 0 || (worded+missing)*3 < figures*2 || worded == 0 && missing < figures
	}
	isShort := len(l.values) != p.count
	switch {
	case filled == 0, filled == 1 && (p.count > 2 && l.shape[0] != digit || isShort && p.count > 1 && l.shape[0] != p.usual[0]):
		return false
	case worded > 0 && worded+missing == figures, p.isEven && figures > 0 && (len(l.values)*2 <= p.count || isShort && unusual > 0):
		return false
	case isShort || filled*2 < p.count:
		return worded == 0 && (missing < figures || figures == 0 && filled*2 > p.count)
	}
	return worded*2 <= figures
}

// noFigureWords stand in a row for a figure that is not known.
var noFigureWords = strings.Fields("n/a #n/a na n.a. nan null nil none missing unknown pending tbd")

func (c *cutting) isNoFigure(l line, place int) bool {
	return place < len(l.values) && slices.Contains(noFigureWords, strings.ToLower(c.unquoted(l.values[place])))
}

// isRule reports whether a line is drawn, such as the dashes under titles.
func isRule(text string) bool {
	isDrawing := func(r rune) bool { return strings.ContainsRune("-=_*+| ", r) || r >= '─' && r <= '╿' }
	// Markdown shows with colons how a column is aligned.
	rest := strings.TrimFunc(text, isDrawing)
	return len(text) >= 3 && (rest == "" || rest[0] == ':' && strings.Trim(rest, "-:| ") == "" && strings.Contains(text, "--"))
}

// isComment reports whether a line starts with #, in a file whose rows do not.
// A number such as #1001, or a spreadsheet's #N/A, starts a row if enough values follow it.
func (c *cutting) isComment(text string) bool {
	middle := c.scored[len(c.scored)/2]
	if !strings.HasPrefix(text, "#") || strings.HasPrefix(middle.text, "#") {
		return false
	}
	values := c.split(nil, text)
	return len(values) == 1 || len(values) != len(middle.values) || !hashedValue.MatchString(values[0])
}

var hashedValue = regexp.MustCompile(`^#(?:\d\S*|N/A|[A-Z/0]+[!?])$`)

func isIndented(text string) bool { return text[0] == ' ' || text[0] == '\t' }

// isIndentedText reports whether a line is one indented value, among rows that are not indented.
func (c *cutting) isIndentedText(text string) bool {
	if !isIndented(text) || c.hadBorder != nil || isRule(text) {
		return false
	}
	if c.separator != "" {
		return !strings.Contains(text, c.separator) && !isIndented(c.scored[0].text)
	}
	value := strings.TrimSpace(text)
	isSetOff := c.hasFlushRows && strings.HasPrefix(text, "   ") || text[0] == '\t' && !isIndented(c.scored[0].text)
	return isSetOff && isOneValue(value) && classOfValue(value) != digit
}

// isFiller reports whether a line is one character many times over, as is written to fill a block.
func isFiller(text string) bool {
	return len(text) >= 10 && text[0] > ' ' && text[0] <= '~' && strings.Trim(text, text[:1]) == ""
}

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
		if c.isRow(p, last) && c.totalLabel(last.text) == "" && (s.tail > 0 || !c.endsInTotals(s.head)) {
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
		if c.namesPeriods(lines[s.head]) {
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

// titleCount returns the number of titles in a line, or 0 if it cannot name the columns.
func (c *cutting) titleCount(p profile, l line) int {
	if isSeparatorLine(l.text) || isRule(l.text) || strings.Count(l.text, "=") >= max(len(l.values), 2) {
		return 0
	}
	if c.isPositional() {
		words := len(strings.Fields(l.text))
		// A printer's control character may stand in the first column.
		if words < 2 || strings.ContainsAny(l.text[1:], "0123456789") || len(l.shape)*3 < len(p.usual)*2 {
			return 0
		}
		// A sentence has many words, but titles stand apart.
		if isOneValue(strings.TrimSpace(l.text)) {
			return 1
		}
		return words
	}
	words, figures := 0, 0
	for _, class := range l.shape {
		switch class {
		case letter, mixed:
			words++
		case digit, sign:
			figures++
		}
	}
	if len(l.values) < min(p.count, len(p.usual)-countTrailingBlanks(p.usual)) || len(l.values) == 1 && len(p.usual) > 1 || words == 0 || (words+figures)*2 <= len(l.shape) || figures > 0 && !c.namesPeriods(l) {
		return 0
	}
	return words + figures
}

func countTrailingBlanks(shape []class) (count int) {
	for count < len(shape) && shape[len(shape)-1-count] == blank {
		count++
	}
	return count
}

// namesPeriods reports whether the figures of a line are titles: two or more that rise in even steps, as years and hours do.
func (c *cutting) namesPeriods(l line) bool {
	var figures []string
	for i, class := range l.shape {
		if class == digit || class == sign {
			figures = append(figures, c.unquoted(l.values[i]))
		}
	}
	isPeriod := func(figure string) bool {
		return len(figure) == 4 && figure >= "1900" && figure < "2100" || strings.Contains(figure, ":") || len(figures) > 5 && len(figure) <= 2
	}
	for i, figure := range figures {
		rises := i == 0 || len(figure) > len(figures[i-1]) || len(figure) == len(figures[i-1]) && figure > figures[i-1]
		if !isPeriod(figure) || !rises {
			return false
		}
	}
	return len(figures) > 1 && l.shape[0] == letter
}

// titleWords are common in the titles of columns, and rare in their values.
var titleWords = strings.Fields(`id no nr number name first last surname firstname lastname title type kind class code status state date time city town
	country address street zip postcode phone email mail description comment remarks note notes text value key amount price customer client company product item
	category group user account reference ref unit currency region department role to from
	vorname nachname ort stadt land kunde datum bezeichnung strasse nom prénom ville pays employé nombre ciudad naam plaats nome`)

func hasTitleWord(text string) bool {
	return slices.ContainsFunc(wordsOf(strings.ToLower(text)), func(word string) bool { return slices.Contains(titleWords, word) })
}

// titleOdds weighs, in bits, whether a line that could be a row names the columns of the rows below it.
// A title is a usual word for one, is written unlike its column, and does not recur in it.
func (c *cutting) titleOdds(first line, rows []line) float64 {
	odds := -1.5
	for i, value := range first.values[:len(first.shape)] {
		title := c.unquoted(value)
		if hasTitleWord(title) {
			odds += 5
		}
		alike, recurs := 0, false
		for _, row := range rows {
			if i < len(row.values) {
				below := c.unquoted(row.values[i])
				recurs = recurs || below == title && title != ""
				if styleOf(below) == styleOf(title) {
					alike++
				}
			}
		}
		switch {
		case recurs:
			odds -= 8
		case alike == 0:
			odds += min(float64(len(rows)), 4)
		case first.shape[i] == mixed:
			odds -= 4
		default:
			odds--
		}
	}
	if slices.Contains(first.shape, digit) || slices.Contains(first.shape, sign) {
		odds += 2 * float64(len(first.shape)) // the periods
	}
	return odds
}

// styleOf returns the sorts of character in a value, as a set of bits.
func styleOf(value string) (style int) {
	for i, r := range value {
		switch {
		case unicode.IsLower(r):
			style |= 1
		case unicode.IsUpper(r) && i == 0:
			style |= 2
		case unicode.IsDigit(r):
			style |= 4
		case r == ' ':
			style |= 8
		case r == '@':
			style |= 16
		}
	}
	return style
}
