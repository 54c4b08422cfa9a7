package search

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Tags are found by growing a tree of questions, and pruning it wherever a question costs more than it saves.
// Each question asks for one place of a line: a value in a delimited file, a character in fixed width. The lines that
// give one answer may be asked for the next place, which makes their tag longer, or for a place further on.

// tagRule is one question, and those that follow some of its answers.
type tagRule struct {
	// start is where the tag starts, and at is the place that is asked for.
	start, at int
	further   map[string]*tagRule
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
		return tag{text: c.labelOf(l.text)}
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

func isTagLike(value string) bool {
	const longest = 24
	value = strings.TrimRight(value, " ")
	return value != "" && len(value) <= longest && !strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' || r == ',' || r == '=' })
}

// tagSortings returns the best ways to sort the lines by tags.
func (c *cutting) tagSortings() (sortings []sorting) {
	for _, start := range c.tagStarts(c.scored, 0) {
		rule, bits := c.ask(c.scored, start, start)
		if rule == nil {
			continue
		}
		bits += c.startBits(c.scored, start) + c.askFurtherOn(rule, c.scored)
		sortings = append(sortings, sorting{tags: rule, bits: bits - c.orderBits(rule)})
	}
	// Of two tags that sort the lines alike, only the cheaper is of interest.
	slices.SortStableFunc(sortings, func(a, b sorting) int { return cmp.Compare(a.bits, b.bits) })
	return slices.CompactFunc(sortings, func(a, b sorting) bool { return slices.Equal(c.kindNumbers(a.tags), c.kindNumbers(b.tags)) })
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
	if isDigit(text[len(text)-1]) {
		bits += 2
		if c.isPositional() && len(text) > 2 {
			bits += 8 + 2*float64(len(lines))
		}
	}
	return bits
}

// tagStarts returns the few places, from one on, at which a tag of these lines most likely starts.
func (c *cutting) tagStarts(lines []line, from int) []int {
	const furthest, mostTried, kept, mostAnswers = longestShape, 40, 2, 24
	if !c.isPositional() {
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
	starts = starts[:min(len(starts), kept)]
	if from == 0 {
		return append([]int{0}, starts...)
	}
	return starts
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

// askFurtherOn lets each kind of fixed-width line be divided again by a second tag, and returns the change in bits.
func (c *cutting) askFurtherOn(rule *tagRule, lines []line) (change float64) {
	const fewest = 2
	for _, group := range groupBy(lines, func(l line) string { return c.answer(l, rule.start, rule.at) }) {
		answer := c.answer(group[0], rule.start, rule.at)
		if next := rule.further[answer]; next != nil {
			change += c.askFurtherOn(next, group)
			continue
		}
		if !c.isPositional() || len(group) < fewest || answer == "" {
			continue
		}
		whole := c.shapeBits(group)
		best := whole
		for _, start := range c.tagStarts(group, rule.at+1) {
			next, bits := c.ask(group, start, start)
			if bits += offsetBits + c.startBits(group, start); bits < best && c.marksOnly(next, group) {
				rule.further[answer], best = next, bits
			}
		}
		change += best - whole
	}
	return change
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

// orderBits is what the order of the lines says for a rule. Records come in an order, and values of a column do not:
// headers and trailers stand alone at the ends, and in groups each kind foretells the next.
func (c *cutting) orderBits(rule *tagRule) (saved float64) {
	sequence := c.kindNumbers(rule)
	counts := make([]int, slices.Max(sequence)+1)
	for _, kind := range sequence {
		counts[kind]++
	}
	if c.endsInSign() {
		saved += 2 * frameBits
	}
	first, last := c.tagOf(rule, c.scored[0]).text, c.tagOf(rule, c.scored[len(sequence)-1]).text
	// Numbered records run from a low number in the header to a 9 in the trailer.
	if strings.Trim(first, "01") == "" && first != "" && strings.HasPrefix(last, "9") && len(counts) < 9 {
		saved += frameBits / 2
	}
	if slices.Max(counts) == 1 {
		return saved + c.onceEachBits(rule)
	}
	if counts[sequence[0]] == 1 && counts[sequence[len(sequence)-1]] == 1 && len(counts) <= len(sequence)/2+2 && (c.scored[0].isEnd || c.scored[len(sequence)-1].isEnd) {
		saved += frameBits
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

// onceEachBits is what speaks for tags that never recur: each line must be unlike the one before it.
// Numbers that only count the lines speak against.
func (c *cutting) onceEachBits(rule *tagRule) (saved float64) {
	for i, l := range c.scored[1:] {
		before, _ := strconv.Atoi(c.tagOf(rule, c.scored[i]).text)
		number, err := strconv.Atoi(c.tagOf(rule, l).text)
		if c.differ(c.scored[i], l) && (err != nil || number != before+1 || c.isPositional()) && len(c.scored) > 2 {
			saved += frameBits
		} else {
			saved -= frameBits / 2
		}
	}
	return saved
}
