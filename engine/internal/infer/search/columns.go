package search

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/debatch/debatch/engine/internal/infer/datatype"
	"github.com/debatch/debatch/engine/internal/infer/model"
)

// The columns of a fixed-width record are the cheapest series of cuts, found by dynamic programming.
// A field pays for itself, for the gaps inside its values, for values that keep to neither of its edges, and for being
// empty on some lines. A cut pays for each word or number that it goes through.
const (
	fieldBits = 3
	// spaceBits is one space between words, and figureSpaceBits one beside a digit.
	spaceBits       = 1.2
	figureSpaceBits = 3.2
	offEdgeBits     = 3
	apartBits       = 6
	unevenBits      = 0.1
	// emptinessWeight multiplies the entropy of whether a field is filled.
	emptinessWeight = 1.5
)

// grid is lines of one kind, column by column. Short lines count as padded.
type grid [][]rune

func at(row []rune, column int) rune {
	if column < 0 || column >= len(row) {
		return ' '
	}
	return row[column]
}

func isBlank(row []rune, column int) bool { return classOf(at(row, column)) == blank }

func (b *builder) findColumns(k, titles *kind) {
	rows := make(grid, len(k.lines))
	shortest, longest := math.MaxInt, 0
	for i, text := range k.lines {
		rows[i] = b.columns(text)
		shortest, longest = min(shortest, len(rows[i])), max(longest, len(rows[i]))
	}
	judged := rows.telling(longest)
	tagStart, tagEnd := k.tag.offset, k.tag.offset+len(b.columns(k.tag.text))
	spans := slices.Concat(judged.cut(0, tagStart), judged.cut(tagEnd, longest))
	if ruled := judged.underRule(b.ruleUnder(titles), longest); ruled != nil {
		spans = ruled
	}
	// Lines of any length that show no columns are plain text.
	if len(spans) == 0 || len(spans) == 1 && tagStart == 0 && shortest < longest && b.terminator != "" {
		if b.terminator != "" && tagStart == 0 {
			b.findWholeValue(k)
			return
		}
		spans = []span{{start: 0, end: longest}}
	}
	k.record.Positional, k.record.EndsEarly = true, shortest < max(longest, spans[len(spans)-1].end)
	// Trimmed lines do not show the last width. The parser doubts a short line that would be whole if bytes were counted, so avoid such a width.
	last := &spans[len(spans)-1]
	for shortest < longest && b.bytesOf == nil && slices.ContainsFunc(k.lines, func(text string) bool { return len(text) == last.end && len(b.columns(text)) < last.end }) {
		last.end++
	}
	var titleRow []rune
	if titles != nil {
		titleRow = b.columns(titles.lines[0])
		spans = judged.underTitles(spans, titleRow)
	}
	taken, end := model.Names{}, 0
	values := make([]string, len(rows))
	for i, s := range spans {
		field := model.Field{
			Name: taken.Unique(model.NameFrom(wordsOver(titleRow, s), fieldName(i))),
			Gap:  s.start - end, Width: s.end - s.start, Right: s.isRight,
			// The line may end inside the last field that it reaches, or just before it.
			Optional: s.start >= shortest && i > 0,
		}
		if s.isFiller {
			field.Name = taken.Unique("Filler")
		}
		for j, row := range rows {
			values[j] = trimPadding(textOf(row[min(s.start, len(row)):min(s.end, len(row))]), s.isRight)
		}
		k.record.Fields = append(k.record.Fields, b.typed(field, k, values))
		end = s.end
	}
	// Only a field can take the last columns of a line.
	if end < tagEnd {
		k.record.Fields = append(k.record.Fields, model.Field{Name: taken.Unique("Tag"), Gap: tagStart - end, Width: tagEnd - tagStart, Default: k.tag.text})
	}
}

func textOf(columns []rune) string {
	var text strings.Builder
	for _, r := range columns {
		if r != continued {
			text.WriteRune(r)
		}
	}
	return text.String()
}

// wordsOver returns the words of a row of titles that stand mostly over a field.
// The field may reach under the title of a column that is always empty. Its own is then the one at its aligned edge.
func wordsOver(titles []rune, s span) string {
	over := ""
	for start := 0; start < len(titles); start++ {
		end := start
		for !isBlank(titles, end) {
			end++
		}
		if middle := (start + end) / 2; end > start && middle >= s.start && middle < s.end {
			standsApart := over != "" && isBlank(titles, start-2)
			if standsApart && !s.isRight {
				break
			}
			if standsApart {
				over = ""
			}
			over += " " + textOf(titles[start:end])
		}
		start = end
	}
	return strings.TrimSpace(over)
}

// telling returns enough rows to judge the columns by: the first ones, and each that joins two columns for the first time.
func (g grid) telling(width int) (kept grid) {
	const first = 120
	isJoined := make([]bool, width)
	for i, row := range g {
		isNew := i < first
		for column := 1; column < len(row); column++ {
			if !isJoined[column] && row[column] != ' ' && row[column-1] != ' ' {
				isJoined[column], isNew = true, true
			}
		}
		if isNew {
			kept = append(kept, row)
		}
	}
	return kept
}

// ruleUnder returns the rule that is drawn under a table's titles, or nil.
func (b *builder) ruleUnder(titles *kind) []rune {
	if titles == nil || b.titles == 0 || b.titles >= b.head || !isRule(b.lines[b.titles]) {
		return nil
	}
	return b.columns(b.lines[b.titles])
}

// underRule returns a field for each piece of a rule, or nil unless there are several and every value stands under one.
func (g grid) underRule(rule []rune, width int) (spans []span) {
	for column := range max(width, len(rule)) {
		switch {
		case isBlank(rule, column) && !g.isEmpty(column):
			return nil
		case isBlank(rule, column):
		case isBlank(rule, column-1):
			spans = append(spans, span{start: column, end: column + 1})
		default:
			spans[len(spans)-1].end++
		}
	}
	if len(spans) < 2 {
		return nil
	}
	for i, s := range spans {
		t := g.trialOf(s.start, s.end)
		spans[i].isRight = t.offLeft*2 > t.filled
	}
	spans[len(spans)-1].end = max(spans[len(spans)-1].end, width)
	return spans
}

// underTitles joins fields that touch under one title, as a size and its unit do, and leaves out the margin.
func (g grid) underTitles(spans []span, titles []rune) (joined []span) {
	if len(spans) > 1 && spans[0].isFiller {
		spans = spans[1:]
	}
	for _, s := range spans {
		touches := func(row []rune) bool { return !isBlank(row, s.start-1) && !isBlank(row, s.start) }
		last := len(joined) - 1
		if last < 0 || joined[last].end != s.start || !touches(titles) || !slices.ContainsFunc(g, touches) {
			joined = append(joined, s)
			continue
		}
		joined[last].end = s.end
		// The padding after the unit now stands before the next field.
		for joined[last].isRight && joined[last].end > s.start+1 && g.isEmpty(joined[last].end-1) {
			joined[last].end--
		}
	}
	return joined
}

func (g grid) isEmpty(column int) bool {
	return !slices.ContainsFunc(g, func(row []rune) bool { return !isBlank(row, column) })
}

// span is the columns of one field.
type span struct {
	start, end        int
	isRight, isFiller bool
}

// cut returns the fields between two columns.
func (g grid) cut(from, to int) []span {
	if from >= to {
		return nil
	}
	// least[i] is the cost of the fields before column from+i, and starts[i] is where the last of them starts.
	least, starts := make([]float64, to-from+1), make([]int, to-from+1)
	cutBits := make([]float64, to-from+1)
	for i := 1; i < len(least); i++ {
		least[i] = noBits
		if from+i < to {
			cutBits[i] = g.cutBits(from + i)
		}
	}
	for start := from; start < to; start++ {
		if least[start-from] >= noBits {
			continue
		}
		f := newTrial(g, start)
		for end := start + 1; end <= to; end++ {
			f.extend()
			if cutBits[end-from] >= noBits {
				continue
			}
			// On a tie the later cut wins, which leaves padding with the field before it.
			if bits := least[start-from] + f.bits() + cutBits[end-from]; bits <= least[end-from] {
				least[end-from], starts[end-from] = bits, start
			}
			// A field that has swallowed a few others will not become the cheapest by growing.
			if f.gapBits > 3*paddingBits*float64(len(g)) {
				break
			}
		}
	}
	var spans []span
	for end := to; end > from; end = starts[end-from] {
		spans = append(spans, span{start: starts[end-from], end: end})
	}
	slices.Reverse(spans)
	return g.settle(spans)
}

// cutBits is the cost of a cut before a column. It is negative where the values show a boundary without any padding.
func (g grid) cutBits(column int) (bits float64) {
	const throughWord, throughCapitals, beforeCapital, shownBoundary = 7, 5, 2, -2.5
	touching, edges, numberThenWord := 0, 0, 0
	for _, row := range g {
		left, right := at(row, column-1), at(row, column)
		switch before, after := classOf(left), classOf(right); {
		case before == blank && after == blank:
			continue
		case before == blank || after == blank:
			edges++
			continue
		case right == continued:
			return noBits
		case before == digit && after == letter:
			if g.endsNumber(row, column) {
				numberThenWord++
			}
			bits += beforeCapital
		case right == '"' || right == ')':
			bits += throughWord
		case (left == '"' || left == ')') && classOf(at(row, column-2)) == letter:
			bits += beforeCapital
		case before == digit && right == '-' && classOf(at(row, column+1)) == digit:
			bits += throughCapitals
		case before == letter && after != letter && right != '-' && right != '\'' && right != ',', unicode.IsUpper(right) && !unicode.IsUpper(left) && left != '-' && left != '\'':
			bits += beforeCapital
		case unicode.IsUpper(right):
			bits += throughCapitals
		default:
			bits += throughWord
		}
		touching++
	}
	switch {
	case numberThenWord == touching && touching*2 > len(g):
		return shownBoundary*float64(touching) - 1
	case touching == len(g) && (g.startsPaddedNumber(column) || g.bordersDate(column)):
		return -fieldBits - 1
	case touching*3 > len(g)*2 && !(len(g) > 1 && bits <= beforeCapital*float64(touching) && edges > 0), touching+edges == 0:
		return noBits
	}
	return bits
}

// endsNumber reports whether the digit before a column ends a number, and a word starts there. In a code such as A1 or 12B4 it does not.
func (g grid) endsNumber(row []rune, column int) bool {
	start := column
	for classOf(at(row, start-1)) == digit {
		start--
	}
	// The Z of 08:30:00Z is part of the time.
	if before := at(row, start-1); at(row, column) == 'Z' && (before == ':' || before == '.') && isBlank(row, column+1) {
		return false
	}
	isLong := column-start >= 3
	return classOf(at(row, column+1)) != digit && (isLong || len(g) > 2 && classOf(at(row, start-1)) != letter)
}

// startsPaddedNumber reports whether zeros start at a column on every line, after digits that vary.
func (g grid) startsPaddedNumber(column int) bool {
	varies := false
	for _, row := range g {
		if classOf(at(row, column-1)) != digit || at(row, column) != '0' || at(row, column+1) != '0' || at(row, column+2) != '0' {
			return false
		}
		varies = varies || row[column-1] != g[0][column-1]
	}
	return varies
}

// bordersDate reports whether a date of eight digits starts or ends at a column on every line, amid other digits or letters.
func (g grid) bordersDate(column int) bool {
	const width, fewest = len("yyyyMMdd"), 3
	isDateAt := func(start int) bool {
		if start < 0 {
			return false
		}
		var values []string
		for _, row := range g {
			if start+width > len(row) || string(row[start:start+2]) != "20" && string(row[start:start+2]) != "19" {
				return false
			}
			values = append(values, string(row[start:start+width]))
		}
		return datatype.Of(values).Name == "date"
	}
	return len(g) >= fewest && (isDateAt(column) || isDateAt(column-width))
}

// trial is a field that grows to the right, one column at a time.
type trial struct {
	grid
	start, end int
	// last has the last filled column of each row, or -1.
	last []int
	// filled counts the rows that have a value, and offLeft those of them that do not start at the left edge.
	filled, offLeft int
	// words counts the rows whose value starts with a letter.
	words int
	// atRight counts the rows that reach the rightmost filled column.
	atRight int
	// latestStart is the rightmost column at which a value starts.
	latestStart int
	gapBits     float64
}

func newTrial(g grid, start int) *trial {
	return &trial{grid: g, start: start, end: start, last: slices.Repeat([]int{-1}, len(g))}
}

func (g grid) trialOf(start, end int) *trial {
	t := newTrial(g, start)
	for t.end < end {
		t.extend()
	}
	return t
}

func (t *trial) extend() {
	column, reaching := t.end, 0
	for i, row := range t.grid {
		if column >= len(row) || row[column] == ' ' || row[column] == '\u00A0' {
			continue
		}
		reaching++
		switch gap := column - t.last[i] - 1; {
		case t.last[i] < 0:
			t.filled++
			t.latestStart = column
			if classOf(row[column]) == letter {
				t.words++
			}
			if column > t.start {
				t.offLeft++
			}
		case gap > 1:
			t.gapBits += paddingBits
		case gap == 1:
			t.gapBits += t.spaceBits(i, column)
		}
		t.last[i] = column
	}
	if reaching > 0 {
		t.atRight = reaching
	}
	t.end++
}

// spaceBits is the cost of the single space before a column. A phrase that repeats the one above it says nothing new.
func (t *trial) spaceBits(index, column int) float64 {
	row := t.grid[index]
	if classOf(row[column]) == digit || classOf(row[column-2]) == digit {
		return figureSpaceBits
	}
	if index > 0 {
		above := t.grid[index-1]
		if at(above, column-2) == row[column-2] && at(above, column) == row[column] && at(above, column+1) == at(row, column+1) && isBlank(above, column-1) {
			return spaceBits / 4.0
		}
	}
	return spaceBits
}

func (t *trial) bits() float64 {
	// A word among numbers that keep right is the end of the field before.
	offRight := t.filled - t.atRight + 2*min(t.words, t.filled-t.words)
	offLeft := float64(t.offLeft)
	// Numbers of different lengths seldom keep left.
	if t.words == 0 {
		offLeft += float64(min(t.atRight, t.filled-t.atRight)) / 3
	}
	bits := fieldBits + t.gapBits + offEdgeBits*min(offLeft, float64(offRight))
	bits += apartBits * float64(t.apart())
	// Words seldom keep right.
	if t.words*2 > t.filled && t.offLeft > offRight {
		bits += 2 * offEdgeBits
	}
	// Of two equal cuts, take the one that leaves values of one length.
	if t.atRight < t.filled {
		bits += unevenBits
	}
	for _, count := range []int{t.filled, len(t.grid) - t.filled} {
		if count > 0 {
			bits += emptinessWeight * float64(count) * math.Log2(float64(len(t.grid))/float64(count))
		}
	}
	return bits
}

// apart counts the values that lie apart from the rest. Values that keep to either edge all share a column,
// so one that ends before another starts belongs to the field beside this one.
func (t *trial) apart() int {
	if t.offLeft == 0 || t.atRight == t.filled {
		return 0
	}
	before := 0
	for _, last := range t.last {
		if last >= 0 && last < t.latestStart {
			before++
		}
	}
	return min(before, t.filled-before)
}

// settle decides to which edge each field keeps, and gives the empty columns between two fields to the one that they pad.
// Columns that pad neither are skipped if they are few, and are otherwise a field, since other files may fill them.
func (g grid) settle(spans []span) (settled []span) {
	const widestGap = 2
	free := spans[0].start // the first column that no field has yet
	for _, s := range spans {
		first, end := s.start, s.end
		for first < end && g.isEmpty(first) {
			first++
		}
		if first == end {
			continue
		}
		for g.isEmpty(end - 1) {
			end--
		}
		t := g.trialOf(first, end)
		s = span{start: first, end: end, isRight: t.offLeft > t.filled-t.atRight}
		// Numbers of one length that follow padding are taken to keep right, as most do.
		if t.offLeft == 0 && t.atRight == t.filled && g.holdsFractions(first, end) {
			s.isRight = true
		}
		last := len(settled) - 1
		switch {
		case s.isRight && (last < 0 || settled[last].isRight):
			s.start = free
		case s.isRight:
			// The padding could be either field's. The number gets a little room to grow.
			s.start = max(free, first-min(2, (first-free)/2))
			settled[last].end = s.start
		case last >= 0 && !settled[last].isRight:
			settled[last].end = first
		case first-free > widestGap:
			settled = append(settled, span{start: free, end: first, isFiller: true})
		}
		settled = append(settled, s)
		free = end
	}
	end, last := spans[len(spans)-1].end, len(settled)-1
	switch {
	case last >= 0 && !settled[last].isRight:
		settled[last].end = end
	case free < end:
		settled = append(settled, span{start: free, end: end, isFiller: true})
	}
	return settled
}

// holdsFractions reports whether the first row that fills some columns has a number with a decimal sign there.
func (g grid) holdsFractions(start, end int) bool {
	for _, row := range g {
		if !isBlank(row, start) {
			text := textOf(row[start:min(end, len(row))])
			return isNumber(text) && strings.ContainsAny(text, ".,")
		}
	}
	return false
}
