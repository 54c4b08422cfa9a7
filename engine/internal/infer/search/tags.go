package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

// Tags are found by growing a tree of questions, and pruning it wherever a question costs more than it saves.
// Each question asks for one place of a line: a value in a delimited file, a character in fixed width. The lines that
// give one answer may be asked for the next place, which makes their tag longer, or for a place further on.

// tagRule is one question, and those that follow some of its answers.
type tagRule struct {
	// start is where the tag starts, and at is the place that is asked for.
	start, at int
	further   map[string]*tagRule
	// wantsCode says that only a line that starts with capitals has a tag.
	wantsCode bool
	// heads, if set, has the only first values that are tags.
	heads map[string]bool
	// isWord says that the tag of a fixed-width line is all up to its first space.
	isWord bool
	// isMark says that the tag is the mark that starts a line.
	isMark bool
	// skipsProse says that a line of plain words has no tag.
	skipsProse bool
	// marksIndent says that the only tag is a separator or a space at the start of a line.
	marksIndent bool
}

// tag is the text that marks a kind of line. Lines that have none share the zero tag.
type tag struct {
	text   string
	offset int
}

const (
	maxKinds = 200
	// kindBits is the cost of one more record in the schema.
	kindBits = 4
	// offsetBits is the cost of a tag that does not start its line, after places that are alike in every line.
	offsetBits = 10
	// frameBits is what a tag saves by marking the first or last line alone, as a header or trailer does.
	frameBits = 16
	// tagWeight is the price of saying which kind each line is, as a multiple of its entropy. A column of data can
	// predict the rest of its line by that entropy at most, so only a real change of layout pays more.
	tagWeight = 1.5
)

// tagOf returns the tag of a line under a rule.
func (c *cutting) tagOf(rule *tagRule, l line) tag {
	if c.isLabelled {
		return tag{text: cmp.Or(bracketLine.FindString(l.text), c.labelOf(l.text))}
	}
	if rule.wantsCode && !c.startsWithCode(l) || rule.skipsProse && c.isProse(l) {
		return tag{}
	}
	if rule.marksIndent {
		return tag{text: c.indentOf(l)}
	}
	if rule.isMark {
		return tag{text: c.markOf(l)}
	}
	if rule.isWord {
		return tag{text: firstWord(l)}
	}
	if rule.heads != nil && !rule.heads[l.values[0]] {
		return tag{}
	}
	if rule.heads != nil {
		return tag{text: l.values[0]}
	}
	answer := c.answer(l, rule.start, rule.at)
	if next := rule.further[answer]; next != nil {
		return c.tagOf(next, l)
	}
	end := rule.at
	if answer != "" {
		end++
	}
	switch {
	case end == rule.start:
		return tag{}
	case c.isPositional():
		return tag{text: l.cells[rule.start:end], offset: rule.start}
	}
	return tag{text: strings.Join(l.values[:end], c.separator)}
}

// answer returns what a line has in one place of its tag, or "" if the tag cannot go on there.
func (c *cutting) answer(l line, start, at int) string {
	if !c.isPositional() {
		// A number after a tag is data, even if it says what the line holds.
		if at < len(l.values) && isTagLike(c.unquoted(l.values[at])) && (at == 0 || classOfValue(l.values[at]) == letter) {
			return l.values[at]
		}
		return ""
	}
	if at >= len(l.cells) || l.cells[at] <= ' ' || l.cells[at] > '~' {
		return ""
	}
	// A tag of letters ends before a digit or a sign, and one of digits before a letter. Only a code such as A1 mixes them.
	if at > start {
		before, here := classOf(rune(l.cells[at-1])), classOf(rune(l.cells[at]))
		if before != here && before != sign && (at != start+1 || here == sign) {
			return ""
		}
	}
	return l.cells[at : at+1]
}

// isTagLike reports whether a value is a code or a short name, such as "Order Line". A date or a key is neither.
func isTagLike(value string) bool {
	const longest, mostSpaces = 24, 2
	value = strings.TrimRight(value, " ")
	if value == "" || len(value) > longest || value[0] == ' ' || strings.Count(value, " ") > mostSpaces {
		return false
	}
	if isDigit(value[0]) && (leadingDate.MatchString(value) || isKey(value)) {
		return false
	}
	return !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' && !unicode.IsLetter(r) || r == ',' || r == '=' })
}

// isKey reports whether a value is a number with more digits than a code has, not counting zeros and nines that fill it.
func isKey(value string) bool {
	const longestCode = 4
	return len(value)-strings.Count(value, "0")-strings.Count(value, "9") > longestCode && isNumber(value)
}

// tagSortings returns the best ways to sort the lines by tags.
func (c *cutting) tagSortings() (sortings []sorting) {
	if s, ok := c.byMark(); ok {
		return []sorting{s}
	}
	for _, start := range c.tagStarts(c.scored, 0) {
		rule, bits := c.ask(c.scored, start, start)
		if rule == nil || c.numbersRows(rule) {
			continue
		}
		bits += c.startBits(c.scored, start) + c.askFurtherOn(rule, c.scored)
		c.evenOut(rule)
		bits += c.loneBits(rule) + c.nameBits(rule) + c.numberBits(rule) - c.orderBits(rule)
		if bits > noBits/2 {
			continue
		}
		sortings = append(sortings, sorting{tags: rule, bits: bits})
		// The parser cannot always tell remarks from records. Their first letters are then the only tags that work.
		if start == 0 && c.hasProseAmongCodes() {
			withProse := *rule
			withProse.skipsProse = true
			sortings = append(sortings, sorting{tags: &withProse, bits: bits - 2*closeBits})
		}
	}
	for _, propose := range []func() (sorting, bool){c.partlyTagged, c.inSections, c.byFirstWord, c.byIndent} {
		if s, ok := propose(); ok {
			sortings = append(sortings, s)
		}
	}
	c.preferFirstColumn(sortings)
	c.preferOnePlace(sortings)
	// Of two tags that sort the lines alike, only the cheaper is of interest.
	slices.SortStableFunc(sortings, byBits)
	sortings = slices.CompactFunc(sortings, func(a, b sorting) bool { return slices.Equal(c.kindNumbers(a.tags), c.kindNumbers(b.tags)) })
	if len(sortings) > 0 {
		if longer, ok := c.withSecondDigit(sortings[0]); ok {
			sortings = append(sortings, longer)
			slices.SortStableFunc(sortings, byBits)
		}
	}
	return sortings
}

// numbersRows reports whether a rule would take the identifiers of a table's rows for tags: nearly every line has
// its own, although all have as many values.
func (c *cutting) numbersRows(rule *tagRule) bool {
	const fewest = 4
	isEven := !c.isPositional() && !hasUnevenCounts(c.scored)
	// A spreadsheet pads every kind of line to one width, but with empty values.
	isPadded := slices.ContainsFunc(c.scored, func(l line) bool { return filledCount(l)*3 <= len(l.shape) })
	return isEven && !isPadded && len(c.scored) >= fewest && slices.Max(c.kindNumbers(rule))*3 >= len(c.scored)*2
}

// ask returns the best tree that starts by asking for one place, and the cost of the lines under it.
// It returns nil if no question from there on divides them.
func (c *cutting) ask(lines []line, start, at int) (*tagRule, float64) {
	if !c.tagMayReach(lines[0], start, at) {
		return nil, noBits
	}
	groups := groupBy(lines, func(l line) string { return c.answer(l, start, at) })
	if len(groups) > maxKinds {
		return nil, noBits
	}
	rule, bits := &tagRule{start: start, at: at, further: map[string]*tagRule{}}, 0.0
	for _, group := range groups {
		answer := c.answer(group[0], start, at)
		own := c.shapeBits(group) + c.tagBits(rule, group)
		if len(groups) == 1 {
			own = noBits
		} else if len(group) == 1 && group[0].isEnd && answer != "" && len(groups) <= min(len(lines)/2+2, len(lines)-1) {
			own -= frameBits
		}
		if answer != "" && len(group) > 1 {
			if next, divided := c.ask(group, start, at+1); divided < own {
				rule.further[answer], own = next, divided
			}
		}
		bits += own + tagWeight*float64(len(group))*math.Log2(float64(len(lines))/float64(len(group)))
	}
	if bits >= noBits {
		return nil, noBits
	}
	return rule, bits
}

// tagMayReach bounds the length of a tag. Words may be longer than numbers, which soon become the record's first field.
func (c *cutting) tagMayReach(l line, start, at int) bool {
	const values, digits, letters = 3, 4, 10
	switch {
	case !c.isPositional():
		return at < values
	case at > start && isDigit(l.cells[at-1]):
		return at-start < digits
	}
	return at-start < letters
}

// tagStarts returns the few places, from one on, at which a tag of these lines most likely starts.
func (c *cutting) tagStarts(lines []line, from int) []int {
	const furthest, mostTried, kept, mostAnswers = longestShape, 40, 2, 24
	if !c.hasOnlyColumns() {
		return []int{0}
	}
	var starts []int
	bits := map[int]float64{}
	for at := max(from, 1); at < furthest && len(starts) < mostTried; at++ {
		if slices.ContainsFunc(lines, func(l line) bool { return at >= len(l.cells) }) {
			break
		}
		if slices.ContainsFunc(lines, func(l line) bool { return !isDigit(l.cells[at]) && !isUpper(l.cells[at]) }) {
			continue
		}
		if from > 0 && slices.ContainsFunc(lines, func(l line) bool { return !isShortCode(l.cells, at) }) {
			continue
		}
		// A place inside a word only echoes the start of that word.
		if !slices.ContainsFunc(lines, func(l line) bool { return !isLetter(l.cells[at-1]) || !isLetter(l.cells[at]) }) &&
			slices.ContainsFunc(lines, func(l line) bool { return l.cells[at-1] != lines[0].cells[at-1] }) {
			continue
		}
		groups := groupBy(lines, func(l line) string { return l.cells[at : at+1] })
		const mostDigitsLate, late = 6, 24 // Far into a line, a column of many digits is a number.
		if len(groups) == 1 || len(groups) > mostAnswers || at > late && isDigit(lines[0].cells[at]) && len(groups) > mostDigitsLate {
			continue
		}
		starts = append(starts, at)
		bits[at] = c.startBits(lines, at)
		for _, group := range groups {
			bits[at] += kindBits + c.shapeBits(group)
		}
	}
	slices.SortStableFunc(starts, func(a, b int) int { return cmp.Compare(bits[a], bits[b]) })
	best := slices.Clone(starts[:min(len(starts), kept)])
	if from > 0 {
		return best
	}
	// A true tag may need a second one to divide the lines fully, while a digit of some value that each kind repeats does
	// so by chance. So the best place that has the same fields before it in every line is tried too.
	// So is the place before that, since the second digit of a tag may divide the lines better than its first.
	if shared := slices.IndexFunc(starts, func(at int) bool { return sharesFieldsBefore(lines, at) }); shared >= 0 {
		best = append(best, starts[shared])
		if before := starts[shared] - 1; slices.Contains(starts, before) {
			best = append(best, before)
		}
	}
	slices.Sort(best)
	return append([]int{0}, slices.Compact(best)...)
}

// sharesFieldsBefore reports whether each column before a place holds one class of character in all lines.
func sharesFieldsBefore(lines []line, place int) bool {
	for at := range place {
		if slices.ContainsFunc(lines, func(l line) bool { return classOf(rune(l.cells[at])) != classOf(rune(lines[0].cells[at])) }) {
			return false
		}
	}
	return true
}

// askFurtherOn lets each kind of fixed-width line be divided again by a second tag, and returns the change in bits.
func (c *cutting) askFurtherOn(rule *tagRule, lines []line) (change float64) {
	const fewest = 2
	for _, group := range groupBy(lines, func(l line) string { return c.answer(l, rule.start, rule.at) }) {
		answer := c.answer(group[0], rule.start, rule.at)
		if next := rule.further[answer]; next != nil {
			change += c.askFurtherOn(next, group)
			continue
		}
		if !c.hasOnlyColumns() || len(group) < fewest || answer == "" {
			continue
		}
		whole := c.shapeBits(group)
		best := whole
		for _, start := range c.tagStarts(group, rule.at+1) {
			next, bits := c.ask(group, start, start)
			bits += offsetBits + c.startBits(group, start)
			if bits < best && c.marksOnly(next, group) {
				rule.further[answer], best = next, bits
			}
		}
		change += best - whole
	}
	return change
}

// isShortCode reports whether one or two capitals stand alone at an offset. Numbers and words inside a record are its data.
func isShortCode(cells string, start int) bool {
	end := start
	for end < len(cells) && isLetter(cells[end]) {
		end++
	}
	return end > start && end-start <= 2 && !isLetter(cells[start-1])
}

// marksOnly reports whether the tags of some lines are in no other line. A record has only one tag, so the second must do alone.
func (c *cutting) marksOnly(rule *tagRule, lines []line) bool {
	own := map[tag]bool{}
	for _, l := range lines {
		own[c.tagOf(rule, l)] = true
	}
	marked := 0
	for _, l := range c.scored {
		if own[c.tagOf(rule, l)] {
			marked++
		}
	}
	return marked == len(lines)
}
