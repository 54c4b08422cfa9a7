package search

import (
	"slices"
	"strings"
)

// A table is the reading of last resort, so it is checked for lines that it takes for rows, or leaves out, against their looks.

// lacksColumns reports whether a fixed-width line is empty in many columns that several others all fill.
func lacksColumns(l line, others []line) bool {
	const many, fewestOthers = 6, 3
	lacking := 0
	for place := range widthOf(others) {
		if l.classAt(place) == blank && all(others, func(other line) bool { return other.classAt(place) == digit }) {
			lacking++
		}
	}
	return len(others) >= fewestOthers && lacking >= many
}

// lateTagPlace returns the place of a value, after the first, that foretells the layout of each row of a table, or 0.
func (r reading) lateTagPlace() int {
	const furthest = 3
	if !r.isTable() || r.separator == "" {
		return 0
	}
	rows := r.scored[r.head : len(r.scored)-r.tail]
	vary := hasUnevenCounts
	if !vary(rows) {
		vary = hasUnevenTypes
	}
	for place := 1; place <= furthest && vary(rows); place++ {
		answer := func(l line) string { return r.answer(l, 0, place) }
		kinds := groupBy(rows, answer)
		allAnswer := !slices.ContainsFunc(rows, func(l line) bool { return answer(l) == "" })
		if allAnswer && len(kinds)*2 < len(rows) && !slices.ContainsFunc(kinds, vary) {
			return place
		}
	}
	return 0
}

// hasOtherColumns reports whether two fixed-width lines differ in length, and one has many digits where the other has letters.
func (c *cutting) hasOtherColumns(a, b line) bool {
	const many = 6
	swapped := 0
	for i, inA := range a.shape {
		if inB := b.classAt(i); inA == digit && inB == letter || inA == letter && inB == digit {
			swapped++
		}
	}
	return c.isPositional() && len(a.cells) != len(b.cells) && swapped >= many && c.differ(a, b)
}

func hasUnevenTypes(lines []line) bool {
	return slices.ContainsFunc(lines, func(l line) bool { return clash(lines[0], l) })
}

func clash(a, b line) bool { return clashCount(a, b) > 0 }

// clashCount returns the number of places in which one of two delimited lines has a plain number, and the other words or a date.
func clashCount(a, b line) (count int) {
	for place, inA := range a.shape {
		inB := b.classAt(place)
		if inA == digit && (inB == letter || inB == sign) || inB == digit && (inA == letter || inA == sign) {
			count++
		}
	}
	return count
}

// oddRowNumber returns the number of the first line that a table takes for a row although it has another shape, or 0.
func (b *builder) oddRowNumber() int {
	if !b.isTable() || b.isList {
		return 0
	}
	numberOf := func(text string) int { return b.numberOf(b.head + slices.Index(b.lines[b.head:], text)) }
	p := profileOf(b.scored)
	first := b.measure(b.rows.lines[0])
	for _, text := range b.rows.lines {
		if b.isOddRow(p, first, b.measure(text)) {
			return numberOf(text)
		}
	}
	if odd, isFound := b.oddAmongColumns(b.rowsOf(b.sorting)); isFound {
		return numberOf(odd.text)
	}
	return 0
}

// isOddRow reports whether a row is plainly unlike the first, or unlike most.
func (b *builder) isOddRow(p profile, first, l line) bool {
	// A row may well have only its first value, but words there are as likely a remark or a heading.
	isRemark := p.count > 2 && filledCount(l) == 1 && l.classAt(0) == letter && (!b.hasSparseRows || p.usual[0] != letter)
	isOutOfLine := b.isPositional() && b.hasFlushRows && strings.HasPrefix(l.text, "   ") && b.differ(first, l)
	hasOtherValues := len(l.values) != len(first.values) && clash(first, l) || b.hasOtherColumns(first, l)
	hasOtherTypes := !b.isPositional() && l.classAt(0) != first.classAt(0) && clashCount(first, l) > 1
	isNoRow := !b.isRow(p, l) && (len(l.values) != p.count || filledCount(l) > 1)
	return isRemark || isOutOfLine || hasOtherValues || hasOtherTypes || isNoRow || b.isSubtotal(l)
}

// oddAmongColumns returns a fixed-width row that may be another kind of record: the first at which the figures move,
// if they do so at half of the rows, or else a first or last row that leaves empty what the others fill.
func (c *cutting) oddAmongColumns(rows []line) (line, bool) {
	last := len(rows) - 1
	if !c.isPositional() || last < 1 {
		return line{}, false
	}
	var moved []line
	for i, l := range rows[1:] {
		if c.movesFields(rows[i], l) && len(l.cells) == len(rows[i].cells) {
			moved = append(moved, l)
		}
	}
	switch {
	case len(moved)*2 >= last:
		return moved[0], true
	case lacksColumns(rows[last], rows[:last]):
		return rows[last], true
	}
	return rows[0], lacksColumns(rows[0], rows[1:])
}

// leftOutRowNumber returns the number of the line after a table's rows if it may be one of them, or 0.
// Totals leave the columns of words empty, or add up. This line has words there, as the rows do.
func (b *builder) leftOutRowNumber() int {
	if !b.isTable() || !b.model.PerRow || b.separator == "" || b.tail == 0 {
		return 0
	}
	end := len(b.scored) - b.tail
	row, next := b.scored[end-1], b.scored[end]
	hasWords := false
	for place, class := range next.shape {
		if class == digit && b.addsUp(b.head, place) {
			return 0
		}
		hasWords = hasWords || place > 0 && class == letter && row.classAt(place) == letter
	}
	if !hasWords || leadingNines(next.text) != "" || len(next.values) != len(row.values) && clash(row, next) {
		return 0
	}
	return b.numberOf(len(b.lines) - b.tail)
}
