package search

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// tagBits is the cost of the record for some lines: small for a code, and more for what looks like data.
func (c *cutting) tagBits(rule *tagRule, lines []line) float64 {
	text := c.tagOf(&tagRule{start: rule.start, at: rule.at}, lines[0]).text
	if text == "" {
		// Lines without a tag are rare among those with one, unless they are indented to continue the line before.
		if strings.HasPrefix(lines[0].cells, " ") && rule.start == 0 {
			return kindBits + float64(len(lines))
		}
		return kindBits + 16*float64(len(lines))
	}
	bits := kindBits + float64(len(text))/2
	word := text
	if c.isPositional() {
		word = lines[0].cells[rule.start:min(rule.at+2, len(lines[0].cells))]
	} else {
		bits += float64(rule.at) * (16 + 4*float64(len(lines)))
	}
	if strings.ToUpper(word) != word {
		bits += 8
	}
	if strings.Contains(strings.TrimRight(text, " "), " ") {
		bits += 8
	}
	if isDigit(text[len(text)-1]) {
		bits += 2
		if c.isPositional() && len(text) > 2 {
			bits += 8 + 2*float64(len(lines))
		}
	}
	return bits
}

// startBits is the cost of where a tag starts. What stands before a tag is the same field in every kind of line,
// such as a line number. Otherwise every line pays, as it does for a digit, which is more likely part of a number.
func (c *cutting) startBits(lines []line, start int) float64 {
	if start == 0 {
		return 0
	}
	differing := 0
	for at := range start {
		var seen [classes]bool
		for _, l := range lines {
			seen[classOf(rune(l.cells[at]))] = true
		}
		if seen[letter] && (seen[digit] || seen[blank] || at == start-1) {
			differing++
		}
	}
	perLine := float64(min(differing, 3))
	if isDigit(lines[0].cells[start]) {
		perLine = 2*perLine + 1
	}
	return offsetBits + float64(min(start, 24))/2 + perLine*float64(len(lines))
}

// kindNumbers returns the kind of each scored line, numbered in order of appearance.
func (c *cutting) kindNumbers(rule *tagRule) (sequence []int) {
	numbers := map[tag]int{}
	for _, l := range c.scored {
		t := c.tagOf(rule, l)
		if _, isKnown := numbers[t]; !isKnown {
			numbers[t] = len(numbers)
		}
		sequence = append(sequence, numbers[t])
	}
	return sequence
}

// countKinds returns how often each kind is in a sequence.
func countKinds(sequence []int) []int {
	counts := make([]int, slices.Max(sequence)+1)
	for _, kind := range sequence {
		counts[kind]++
	}
	return counts
}

// orderBits is what the order of the lines says for a rule. Records come in an order, and values of a column do not:
// headers and trailers stand alone at the ends, and in groups each kind foretells the next.
func (c *cutting) orderBits(rule *tagRule) (saved float64) {
	sequence := c.kindNumbers(rule)
	counts := countKinds(sequence)
	if c.endsInSign() {
		saved += 2*frameBits + 2*float64(len(sequence))
	}
	first, last := c.tagOf(rule, c.scored[0]).text, c.tagOf(rule, c.scored[len(sequence)-1]).text
	// Numbered records run from a low number in the header to a 9 in the trailer.
	if strings.Trim(first, "01") == "" && first != "" && strings.HasPrefix(last, "9") && len(counts) < 9 {
		saved += frameBits / 2
		if !c.isPositional() && c.scored[0].isEnd && c.scored[len(sequence)-1].isEnd {
			saved += frameBits
		}
	}
	saved += c.layoutBits(rule)
	if slices.Max(counts) == 1 {
		return saved + c.onceEachBits(rule)
	}
	if counts[sequence[0]] == 1 && counts[sequence[len(sequence)-1]] == 1 && len(counts) <= len(sequence)/2+2 && (c.scored[0].isEnd || c.scored[len(sequence)-1].isEnd) {
		saved += frameBits
	}
	if c.areNamesAndValues(counts) {
		saved += 4 * frameBits
	}
	switch openers := groupOpeners(sequence); {
	case c.headDetails(openers):
		// The layouts save nothing here, so this must make up for saying which kind each line is.
		saved += 3*frameBits + 2*float64(len(sequence))
	case c.openOtherLayouts(openers):
		saved += frameBits + c.fillBits(rule)
	}
	// A sorted column foretells itself too, so only the changes of kind count.
	changes := slices.Compact(slices.Clone(sequence))
	pairs, from := map[[2]int]int{}, make([]int, len(counts))
	foretold := 0.0
	for i, kind := range changes[1:] {
		pair := [2]int{changes[i], kind}
		chance := 1 / float64(max(len(counts)-1, 1))
		foretold += math.Log2((float64(pairs[pair]) + chance) / float64(from[pair[0]]+1) / chance)
		pairs[pair]++
		from[pair[0]]++
	}
	return saved + max(foretold, 0)
}

// layoutBits is what codes at the start of the lines save if each has a layout of its own.
// In a short file that is the best sign of tags, since no kind has lines enough to pay for its layout.
func (c *cutting) layoutBits(rule *tagRule) float64 {
	const fewestKinds, mostKinds, fewestDelimited = 3, 20, 5
	tagOf := func(l line) string { return c.tagOf(rule, l).text }
	kinds := groupBy(c.scored, tagOf)
	isCode := func(lines []line) bool {
		text := tagOf(lines[0])
		return text != "" && text == strings.ToUpper(text) && (c.isPositional() || len(text) == len(tagOf(c.scored[0])))
	}
	if rule.start > 0 || len(kinds) < fewestKinds || len(kinds) > mostKinds || !all(kinds, isCode) {
		return 0
	}
	// A few rows may differ in their optional values, and the first digit of a number is no code.
	if !c.isPositional() && len(c.scored) < fewestDelimited || c.numberBits(rule) > 0 {
		return 0
	}
	balance := 0
	for i, lines := range kinds {
		isUnlike := func(other []line) bool { return c.movesFields(lines[0], other[0]) }
		switch {
		case c.movesFields(lines[0], lines[len(lines)-1]), i > 0 && !isUnlike(kinds[i-1]):
			balance -= 2
		case all(kinds[:i], isUnlike):
			balance++
		}
	}
	return 3 * frameBits * float64(max(balance-1, 0))
}

// movesFields is differ, made keener for long fixed-width lines that share many of their figures.
func (c *cutting) movesFields(a, b line) bool {
	const many = 12
	moved, _ := digitColumns(a, b)
	return c.differ(a, b) || c.isPositional() && moved >= many
}

// areNamesAndValues reports whether each line has two values, of which the first recurs and is mostly a usual word for a title.
func (c *cutting) areNamesAndValues(counts []int) bool {
	isPair := func(l line) bool { return len(l.values) == 2 }
	isNamed := func(l line) bool { return hasTitleWord(l.values[0]) }
	return counts[0] > 1 && len(counts) > 1 && all(c.scored, isPair) && countLines(c.scored, isNamed)*2 > len(c.scored)
}

// fillBits is what a rule saves by foretelling which values of a line are empty.
// Kinds of record that share the columns of a spreadsheet each fill their own.
func (c *cutting) fillBits(rule *tagRule) (saved float64) {
	if c.isPositional() || hasUnevenCounts(c.scored) {
		return 0
	}
	kinds := groupBy(c.scored, func(l line) string { return c.tagOf(rule, l).text })
	for place := range widthOf(c.scored) {
		isEmpty := func(l line) bool { return l.classAt(place) == blank }
		isMixed := func(lines []line) bool { return choiceBits(countLines(lines, isEmpty), len(lines)) > 0 }
		if !slices.ContainsFunc(kinds, isMixed) {
			saved += choiceBits(countLines(c.scored, isEmpty), len(c.scored))
		}
	}
	return saved
}

// onceEachBits is what speaks for tags that never recur: each line must be unlike the one before it.
// Numbers that only count the lines speak against.
func (c *cutting) onceEachBits(rule *tagRule) (saved float64) {
	for i, l := range c.scored[1:] {
		before, _ := strconv.Atoi(c.tagOf(rule, c.scored[i]).text)
		number, err := strconv.Atoi(c.tagOf(rule, l).text)
		if c.differ(c.scored[i], l) && (err != nil || number != before+1 || c.isPositional()) && (len(c.scored) > 2 || c.areCodesOfOtherLengths()) {
			saved += frameBits
		} else {
			saved -= frameBits / 2
		}
	}
	return saved
}

// areCodesOfOtherLengths reports whether all lines start with capitals, and differ in their number of values.
func (c *cutting) areCodesOfOtherLengths() bool {
	return hasUnevenCounts(c.scored) && countLines(c.scored, c.startsWithCode) == len(c.scored)
}

// loneBits is what a rule pays for digits that mark one fixed-width line alone, although its neighbour has the same layout.
// They are more likely part of a number.
func (c *cutting) loneBits(rule *tagRule) (bits float64) {
	if !c.hasOnlyColumns() {
		return 0
	}
	counts := map[tag]int{}
	for _, l := range c.scored {
		counts[c.tagOf(rule, l)]++
	}
	isLone := func(l line) bool {
		t := c.tagOf(rule, l)
		return counts[t] == 1 && t.text != "" && isDigit(t.text[0])
	}
	for i, l := range c.scored[1:] {
		before := c.scored[i]
		if (isLone(before) || isLone(l)) && !before.isEnd && !l.isEnd && !c.differ(before, l) && startAlike(before, l) {
			bits += 2 * frameBits
		}
	}
	return bits
}

// nameBits is what a rule pays for tags further on in the line that are digits in some lines, and in several others
// letters that never recur. Those are a number and a name, in one column of two layouts.
func (c *cutting) nameBits(rule *tagRule) float64 {
	if rule.start == 0 {
		return 0
	}
	names, hasDigits := 0, false
	for _, lines := range groupBy(c.scored, func(l line) string { return c.tagOf(rule, l).text }) {
		first := classOf(rune(lines[0].cells[rule.start]))
		hasDigits = hasDigits || first == digit
		if first == letter && len(lines) == 1 && !lines[0].isEnd {
			names++
		}
	}
	if !hasDigits || names < 2 {
		return 0
	}
	return 2 * frameBits * float64(names+1)
}

// startAlike reports whether two fixed-width lines have the same classes in their first columns.
func startAlike(a, b line) bool {
	const columns = 24
	return slices.Equal(a.shape[:min(len(a.shape), columns)], b.shape[:min(len(b.shape), columns)])
}

var leadingDate = regexp.MustCompile(`^(?:\d\d[-/.]\d\d[-/.](?:19|20)?\d\d|(?:19|20)\d\d[-/.]\d\d[-/.]\d\d)(?:[ T]|$)`)

// numberBits is what a rule pays for taking part of a line's first number as a tag, where the other tags are words.
// The sign of that is that the digits run on after the tag, and that all lines with such a tag have one layout.
// The first digits of a date are never a tag.
func (c *cutting) numberBits(rule *tagRule) float64 {
	if !c.hasOnlyColumns() {
		return 0
	}
	cutsDate := func(l line) bool { return rule.start == 0 && leadingDate.MatchString(l.text) }
	if countLines(c.scored, cutsDate)*4 >= len(c.scored) {
		return noBits
	}
	numbered := slices.DeleteFunc(slices.Clone(c.scored), func(l line) bool { return c.startsWithCode(l) || isIndented(l.text) })
	if len(numbered) == 0 || len(numbered) == len(c.scored) {
		return 0
	}
	for _, l := range numbered {
		t := c.tagOf(rule, l)
		leadingDigits := len(l.cells) - len(strings.TrimLeft(l.cells, "0123456789"))
		cutsNumber := t.text != "" && t.offset+len(t.text) < leadingDigits
		// A last line of control figures has another layout, with or without a tag.
		hasOtherLayout := !l.isEnd && t != c.tagOf(rule, numbered[0]) && c.differ(numbered[0], l)
		if !cutsNumber || hasOtherLayout {
			return 0
		}
	}
	return 4 * frameBits
}
