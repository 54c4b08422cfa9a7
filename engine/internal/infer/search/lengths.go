package search

import (
	"cmp"
	"slices"
	"strings"
)

// bestLength chooses between one long line and records of a fixed length.
// It cuts the start of the line at each likely length, and keeps the one under which those characters have the cheapest shapes.
func bestLength(whole framing) framing {
	// Records must save this much, since some length fits any text a little. A multiple of a length must save much more:
	// where kinds take turns, several records are as regular as one.
	const evidence, multiple, lookedAt = 0.8, 0.6, 6000
	text := []rune(whole.lines[0])
	widths := likelyLengths(text)
	if len(widths) == 0 || !hasPaddingOrFigures(whole.lines[0]) {
		return whole
	}
	start := text[:min(len(text), max(lookedAt, 4*slices.Max(widths)))]
	// isSorted marks the lengths under which every record starts with one of a few tags. No multiple of those can be better.
	isSorted := map[int]bool{}
	perCharacter := func(width int) float64 {
		c := newCutting(dialect{}, cutEvery(start[:len(start)/width*width], width))
		c.measureShapes()
		shortest := c.tableBits(sorting{})
		for _, s := range c.tagSortings() {
			// Pieces of records can be sorted too, but some of them have no tag.
			if s.tags.start == 0 && !slices.ContainsFunc(c.scored, func(l line) bool { return c.tagOf(s.tags, l).text == "" }) {
				isSorted[width] = s.bits < shortest*evidence && (slices.Max(c.kindNumbers(s.tags))+1)*2 <= len(c.scored)
				shortest = min(shortest, s.bits)
			} else {
				shortest = min(shortest, s.bits/multiple)
			}
		}
		return shortest / float64(len(c.scored)*min(width, longestShape))
	}
	best, shortest := 0, perCharacter(len(start))*evidence
	for _, width := range slices.Sorted(slices.Values(widths)) {
		limit := shortest
		if best > 0 && width%best == 0 {
			if isSorted[best] {
				continue
			}
			limit *= multiple
		}
		// A few records of many kinds save little, but tags that sort them all are evidence enough.
		if bits := perCharacter(width); bits < limit || best == 0 && isSorted[width] {
			best, shortest = width, bits
		}
	}
	if width := taggedLength(text, cmp.Or(best, len(text))); width > 0 {
		return cutEvery(text, width)
	}
	if best == 0 {
		return whole
	}
	return cutEvery(text, best)
}

// taggedLength returns the shortest divisor of a length at which a text falls into records of several kinds, or 0.
// It is for texts of so few records that no layout recurs. Each must start like the first, and some after padding.
func taggedLength(text []rune, length int) int {
	const shortest, mostPieces, mostRecords, fewestPadded = 16, 4, 40, 2
	if len(text) > mostPieces*length {
		return 0
	}
	for width := max(shortest, len(text)/mostRecords); width < length; width++ {
		if length%width != 0 {
			continue
		}
		c := newCutting(dialect{}, cutEvery(text, width))
		c.measureShapes()
		startsLikeFirst := func(l line) bool { return l.classAt(0) == classOf(text[0]) && l.classAt(0) != blank }
		isPadded := func(l line) bool { return strings.HasSuffix(l.text, "  ") }
		if !all(c.scored, startsLikeFirst) || countLines(c.scored, isPadded) < fewestPadded {
			continue
		}
		if sortings := c.tagSortings(); len(sortings) > 0 && c.layoutBits(sortings[0].tags) > 0 {
			return width
		}
	}
	return 0
}

// hasPaddingOrFigures tells records from a sentence, or from one character many times over.
func hasPaddingOrFigures(text string) bool {
	digits := 0
	for i := range len(text) {
		if isDigit(text[i]) {
			digits++
		}
	}
	return !isFiller(text) && (strings.Contains(text, "  ") || digits*5 > len(text))
}

func cutEvery(text []rune, width int) (f framing) {
	for record := range slices.Chunk(text, width) {
		f.lines = append(f.lines, string(record))
	}
	return f
}

// likelyLengths returns the few lengths that divide a text, and at which its pattern repeats best.
func likelyLengths(text []rune) []int {
	const shortest, longest, lookedAt, kept = 6, 4096, 1 << 14, 4
	const mostKindsInTurn = 6
	likeness := map[int]float64{}
	var widths []int
	for width := shortest; width <= min(len(text)/2, longest); width++ {
		if len(text)%width != 0 {
			continue
		}
		// Long runs of spaces match at any distance, so count only the places where the class changes.
		changes, repeated := 1, 0
		for i := 1; i < min(len(text)-width, lookedAt); i++ {
			if classOf(text[i]) != classOf(text[i-1]) {
				changes++
				if classOf(text[i+width]) == classOf(text[i]) && classOf(text[i+width-1]) == classOf(text[i-1]) {
					repeated++
				}
			}
		}
		likeness[width] = float64(repeated) / float64(changes)
		widths = append(widths, width)
	}
	slices.SortStableFunc(widths, func(a, b int) int { return cmp.Compare(likeness[b], likeness[a]) })
	// Records of several kinds repeat best at a multiple of their length, so the divisors of a good length are tried too.
	tried := slices.Clone(widths[:min(len(widths), kept)])
	for _, width := range widths[len(tried):] {
		if widths[0]%width == 0 && (widths[0]/width <= mostKindsInTurn || likeness[width]*3 >= likeness[widths[0]]) {
			tried = append(tried, width)
		}
	}
	return tried
}
