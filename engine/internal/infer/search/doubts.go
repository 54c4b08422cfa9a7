package search

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// notes say what a sample leaves open even if it is read rightly.
func (b *builder) notes() (notes []string) {
	for _, doubt := range slices.Sorted(maps.Keys(b.doubts)) {
		notes = append(notes, doubt.Note(b.doubts[doubt]))
	}
	if slices.ContainsFunc(b.kinds, func(k *kind) bool { return k.record.Positional }) {
		notes = append(notes, "Check the widths against the file's specification: a sample does not show where two values touch, or whose padding is whose.")
	}
	return notes
}

// warnings say why the sample may be misread.
func (b *builder) warnings(accept []string) (warnings []string) {
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	if separatorInQuotes(b.framing) != "" {
		warn("This draft is doubtful. Each line is quoted whole, as a spreadsheet saves a file that it opened in one column, " +
			"and a schema cannot read the quoted values inside it. Draft from the file as it was before.")
	}
	if place := b.lateTagPlace(); place > 0 {
		warn("Value %d seems to mark kinds of record, but a schema can state only a tag that starts a delimited line. "+
			"So all rows are one record, and a map or a filter must tell them apart.", place+1)
	} else if number := b.oddRowNumber(); number > 0 {
		warn("This draft is doubtful. It takes line %d for a row, although that is unlike the others. The file may hold several kinds of record.", number)
	}
	if number := b.leftOutRowNumber(); number > 0 {
		warn("This draft is doubtful. It puts line %d in no message, although that is much like a row.", number)
	}
	if b.isMostlyAround() {
		warn("The file seems to be one document: much of it is in the header and the trailer, and so in no message. " +
			"If it is, draft the whole file as one message.")
	} else if k := b.surplusRemark(); k != nil && b.model.PerRow {
		warn("This draft is doubtful. It puts record %s in the trailer, although that may belong to the last message.", k.name)
	}
	if name := b.leftOutTwin(); name != "" {
		warn("This draft is doubtful. It puts record %s in no message, although that has the layout of one.", name)
	}
	if len(accept) > 0 {
		warn("Some lines may be misread, and the sample runs only if you accept %s. Run it without, to see them.", strings.Join(accept, " and "))
	}
	return warnings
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

// clash reports whether one of two delimited lines has a plain number where the other has words or a date.
func clash(a, b line) bool {
	for place, inA := range a.shape {
		inB := b.classAt(place)
		if inA == digit && (inB == letter || inB == sign) || inB == digit && (inA == letter || inA == sign) {
			return true
		}
	}
	return false
}

// oddRowNumber returns the number of the first line that a table takes for a row although it has another shape, or 0.
func (b *builder) oddRowNumber() int {
	if !b.isTable() || b.isList {
		return 0
	}
	p := profileOf(b.scored)
	first := b.measure(b.rows.lines[0])
	for _, text := range b.rows.lines {
		// A row may well have only its first value.
		l := b.measure(text)
		isOutOfLine := b.isPositional() && b.hasFlushRows && strings.HasPrefix(text, "   ") && b.differ(first, l)
		hasOtherValues := len(l.values) != len(first.values) && clash(first, l) || b.hasOtherColumns(first, l)
		if isOutOfLine || hasOtherValues || !b.isRow(p, l) && (len(l.values) != p.count || filledCount(l) > 1) || b.isSubtotal(l) {
			return b.numberOf(b.head + slices.Index(b.lines[b.head:], text))
		}
	}
	return 0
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

// leftOutTwin returns the name of a delimited record next to the messages that has the same sorts of value, or "".
// The first and the last record of the file do not count.
func (b *builder) leftOutTwin() string {
	const fewestValues = 3
	m := b.model
	if b.tags == nil || !m.PerRow || b.separator == "" || m.Body.Record == nil {
		return ""
	}
	shapeOf := func(n *model.Node) []class {
		if k := b.kindOf(n); k != nil {
			return b.measure(k.lines[0]).shape
		}
		return nil
	}
	message := shapeOf(m.Body)
	inner := slices.Concat(m.Header[min(1, len(m.Header)):], m.Trailer[:max(len(m.Trailer)-1, 0)])
	for _, n := range inner {
		if len(message) > fewestValues && slices.Equal(shapeOf(n), message) {
			return n.Name
		}
	}
	return ""
}

// isMostlyAround reports whether the header and the trailer of a tagged file have several records, and a large part of its lines.
func (b *builder) isMostlyAround() bool {
	const fewest = 3
	around := len(model.Records(slices.Concat(b.model.Header, b.model.Trailer)...)) - b.head
	return b.tags != nil && b.model.PerRow && around >= fewest && around*3 > len(b.lines)
}
