package search

import (
	"math"
	"strings"
)

// line is one record of the sample, with what the search knows of it.
type line struct {
	text string
	// cells is a fixed-width line with one byte for each column, so that tags can be found by offset.
	cells string
	// values are those of a delimited line, with their quotation marks.
	values []string
	// separator is the line's own, in a file of several dialects.
	separator string
	// shape has the class of each value, or of each column up to the last that is filled.
	shape []class
	// isEnd marks the first and the last line of the sample, unless it is plainly like its neighbour.
	isEnd bool
}

func (l line) classAt(place int) class {
	if place < 0 || place >= len(l.shape) {
		return blank
	}
	return l.shape[place]
}

const (
	// longestShape is the number of columns or values that make a line's shape.
	longestShape = 400
	// noBits is the cost of what is impossible.
	noBits = 1e12
)

func (c *cutting) measureShapes() {
	for i := range c.scored {
		c.scored[i] = c.measure(c.scored[i].text)
	}
	if last := len(c.scored) - 1; last > 0 {
		c.scored[0].isEnd = c.hasOnlyColumns() || c.differ(c.scored[0], c.scored[1])
		c.scored[last].isEnd = c.hasOnlyColumns() || c.differ(c.scored[last], c.scored[last-1])
	}
	if c.isPositional() {
		levelText(c.scored)
	}
}

// differ reports whether two lines plainly have different layouts: other values after their first, or digits in other columns.
func (c *cutting) differ(a, b line) bool {
	if a.separator != "" || b.separator != "" {
		return cutOf(a) != cutOf(b)
	}
	if c.isPositional() {
		one, either := digitColumns(a, b)
		return one >= 4 && one*3 >= either
	}
	for i := 1; i < min(len(a.shape), len(b.shape)); i++ {
		if a.shape[i] != b.shape[i] && a.shape[i] != blank && b.shape[i] != blank {
			return true
		}
	}
	return len(a.values) != len(b.values) || filledCount(a)*2 <= filledCount(b)
}

// digitColumns counts the columns in which just one of two fixed-width lines has a digit, and those in which either has.
func digitColumns(a, b line) (one, either int) {
	for i := range max(len(a.shape), len(b.shape)) {
		if inA, inB := a.classAt(i) == digit, b.classAt(i) == digit; inA || inB {
			either++
			if inA != inB {
				one++
			}
		}
	}
	return one, either
}

// fillOtherPlaces reports whether several values are empty in one delimited line and not in another.
func (c *cutting) fillOtherPlaces(a, b line) bool {
	places := 0
	for i := range a.shape {
		if (a.classAt(i) == blank) != (b.classAt(i) == blank) {
			places++
		}
	}
	return !c.isPositional() && places > 1
}

func filledCount(l line) (count int) {
	for _, class := range l.shape {
		if class != blank {
			count++
		}
	}
	return count
}

// levelText fills to its end each column of text that nearly all fixed-width lines share.
// Otherwise names that recur would look like tags, since each foretells its own length.
func levelText(lines []line) {
	share := func(test func(line) bool) float64 { return float64(countLines(lines, test)) / float64(len(lines)) }
	width := widthOf(lines)
	for start := 0; start < width; start++ {
		if share(func(l line) bool { return l.classAt(start) == letter && l.classAt(start-1) != letter }) < 0.8 {
			continue
		}
		end := start + 1
		for end < width && share(func(l line) bool { return l.classAt(end) == digit }) < 0.4 &&
			share(func(l line) bool { return l.classAt(end) != blank && l.classAt(end-1) == blank }) < 0.7 {
			end++
		}
		for i, l := range lines {
			if l.classAt(start) != letter {
				continue
			}
			for len(lines[i].shape) < end {
				lines[i].shape = append(lines[i].shape, blank)
			}
			// A digit among words is text too, but a number is not.
			for at := start; at < end; at++ {
				if l := lines[i]; l.shape[at] != digit || l.classAt(at+1) != digit && l.classAt(at-1) != digit {
					l.shape[at] = letter
				}
			}
		}
		start = end - 1
	}
}

func (c *cutting) measure(text string) line {
	l := line{text: text}
	if c.isPositional() {
		l.cells = c.cellsOf(text)
		if c.isMixed {
			l.separator = ownSeparator(text)
			l.values = mixedDialect(l.separator).split(nil, text)
		}
		columns := c.columns(withoutPadding(text[:min(len(text), 2*longestShape)]))
		for _, r := range columns[:min(len(columns), longestShape)] {
			l.shape = append(l.shape, classOf(r))
		}
		return l
	}
	l.values = c.split(nil, text)
	for _, value := range l.values[:min(len(l.values), longestShape)] {
		l.shape = append(l.shape, classOfValue(c.unquoted(value)))
	}
	return l
}

// withoutPadding trims the spaces at the end of a line, or a long run of zeros that stands for them.
func withoutPadding(text string) string {
	const fewestZeros = 12
	if trimmed := strings.TrimRight(text, "0"); len(text)-len(trimmed) >= fewestZeros && trimmed != "" {
		return trimmed
	}
	return strings.TrimRight(text, " ")
}

func classOfValue(value string) class {
	digits, letters := 0, 0
	for i := range len(value) {
		if isDigit(value[i]) {
			digits++
		} else if isLetter(value[i]) {
			letters++
		}
	}
	switch {
	case digits+letters == 0:
		return blank
	case digits > 0 && isNumber(value):
		return digit
	case letters == 0:
		return sign
	case digits == 0 || letters > digits && strings.Contains(value, " "):
		return letter
	}
	return mixed
}

// code adds up the bits of a series of events. It multiplies their chances, since logarithms are slow.
type code struct{ bits, chance float64 }

func newCode() code { return code{chance: 1} }

func (c *code) add(chance float64) {
	c.chance *= chance
	if c.chance < 1e-200 {
		*c = code{bits: c.total(), chance: 1}
	}
}

func (c *code) total() float64 { return c.bits - math.Log2(c.chance) }

// tally predicts a class from those seen so far in one place. Coding each line with what the lines before it have
// taught is how a kind pays for its own layout: its first line is dear, and lines like it are nearly free.
type tally struct {
	seen  [classes]uint16
	total uint16
}

// next returns the chance of a class, and counts it. The prior is its chance where nothing has been seen.
func (t *tally) next(c class, prior float64) float64 {
	const priorWeight = 0.5
	chance := (float64(t.seen[c]) + priorWeight*prior) / (float64(t.total) + priorWeight)
	t.seen[c]++
	t.total++
	return chance
}

// A kind of record has one number of values and one type in each place, so surprises there weigh heavily.
const countWeight, classWeight = 3, 2

func widthOf(lines []line) (width int) {
	for _, l := range lines {
		width = max(width, len(l.shape))
	}
	return width
}

// shapeBits is the cost of the shapes of some lines, as one kind.
func (c *cutting) shapeBits(lines []line) float64 {
	width := widthOf(lines)
	if c.isMixed {
		return mixedShapeBits(lines)
	}
	if c.isPositional() {
		return columnShapeBits(lines, width)
	}
	// Empty values say nothing: any field may lack one.
	places, types := make([]tally, width), newCode()
	for _, l := range lines {
		for i, class := range l.shape {
			if class == blank {
				continue
			}
			// A class that a place has always had is free, so that a wide table does not pay for its width.
			// So is the first in segments, which have many kinds and few lines of each.
			isFree := places[i].seen[class] == places[i].total && (places[i].total > 0 || c.hasSegments())
			if chance := places[i].next(class, 0.4); !isFree {
				types.add(chance)
			}
		}
	}
	return classWeight*types.total() + countWeight*varietyBits(lines, func(l line) int { return len(l.values) })
}

// columnShapeBits codes fixed-width lines three times: where their runs of one class start and end, whether each
// filled column has a digit or a letter, and whether each column is filled. The last weighs little, since values of
// different lengths vary in it too.
func columnShapeBits(lines []line, width int) float64 {
	const fillWeight = 0.4
	runs, contents, fills := make([][classes]tally, width+1), make([]tally, width), make([]tally, width)
	shapes, filling := newCode(), newCode()
	for _, l := range lines {
		previous := blank
		for i := range width {
			here := l.classAt(i)
			runPrior, otherPrior := 0.03, 0.7
			if here == previous {
				runPrior, otherPrior = 0.96, 0.99
			}
			if i <= len(l.shape) {
				shapes.add(runs[i][previous].next(here, runPrior))
			}
			if here == digit || here == letter {
				shapes.add(contents[i].next(here, otherPrior))
			}
			filling.add(fills[i].next(min(here, digit), otherPrior))
			previous = here
		}
	}
	return shapes.total() + fillWeight*filling.total()
}

// varietyBits is the cost of a measure of some lines, where a value that has been seen is cheap and a new one is dear.
func varietyBits(lines []line, measure func(line) int) float64 {
	const newChance = 1.0 / 8
	seen := map[int]int{}
	variety := newCode()
	for i, l := range lines {
		value := measure(l)
		if i > 0 {
			variety.add(max(float64(seen[value]), newChance) / float64(i+1))
		}
		seen[value]++
	}
	return variety.total()
}

// raggedness is what a sorting leaves unexplained in the number of values of each line, or in its length.
func (c *cutting) raggedness(s sorting) (bits float64) {
	if c.isLabelled {
		return 0
	}
	const eachKind = 2
	kinds := [][]line{c.rowsOf(s)}
	switch {
	case s.tags != nil:
		kinds = groupBy(c.scored[s.head:], func(l line) string { return c.tagOf(s.tags, l).text })
	case s.period > 0:
		kinds = c.linesInTurn(s)
	}
	for _, lines := range kinds {
		if c.isMixed {
			bits += eachKind + varietyBits(lines, cutOf)
		} else if c.isPositional() {
			bits += eachKind + min(varietyBits(lines, func(l line) int { return len(c.columns(l.text)) }), endBits*float64(len(lines)))
		} else {
			bits += eachKind + varietyBits(lines, func(l line) int { return len(l.values) })
		}
	}
	return bits + eachKind*float64(s.head+s.tail)
}

// groupBy divides lines by a key, in the order in which the keys appear.
func groupBy(lines []line, key func(line) string) (groups [][]line) {
	index := map[string]int{}
	for _, l := range lines {
		k := key(l)
		if _, isKnown := index[k]; !isKnown {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], l)
	}
	return groups
}

func countLines(lines []line, test func(line) bool) (passed int) {
	for _, l := range lines {
		if test(l) {
			passed++
		}
	}
	return passed
}
