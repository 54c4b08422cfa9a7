package search

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// A sheet may hold different tables, one below the other, with a blank line above each and perhaps a caption.
// No row of one is like those of the next, so the file is one message.

// opensTable reports whether a line has only words, over a row that has as many values and some figures.
func (c *cutting) opensTable(titles, row line) bool {
	isWord := func(class class) bool { return class == letter }
	isFigure := func(class class) bool { return class == digit || class == sign }
	return len(titles.values) > 1 && len(titles.values) == len(row.values) && all(titles.shape, isWord) && slices.ContainsFunc(row.shape, isFigure)
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// tableStarts returns the places of the lines of titles that start the sample or follow a blank line, with or without a caption between.
func (c *cutting) tableStarts(lines []line) (starts []int) {
	isAfterBlank := map[string]bool{}
	for block := range strings.SplitSeq(c.text, c.terminator+c.terminator) {
		first, _, _ := strings.Cut(strings.TrimLeft(block, "\r\n"), c.terminator)
		isAfterBlank[first] = true
	}
	followsBlank := func(i int) bool { return i == 0 || isAfterBlank[lines[i].text] }
	for i := 0; i+1 < len(lines) && len(starts) < maxKinds; i++ {
		standsApart := followsBlank(i) || len(lines[i-1].values) == 1 && followsBlank(i-1)
		// A row may have a word in the place of its figure. The rows around it then have one layout.
		isAmongRows := i > 0 && slices.Equal(lines[i-1].shape, lines[i+1].shape) && !hasTitleWord(lines[i].text)
		if standsApart && !isAmongRows && c.opensTable(lines[i], lines[i+1]) {
			starts = append(starts, i)
		}
	}
	return starts
}

// hasSeveralTables reports whether the sample starts with a table, and other titles stand among what would be the rows of one.
func (c *cutting) hasSeveralTables(s sorting) bool {
	if c.separator == "" {
		return false
	}
	starts := c.tableStarts(c.scored)
	isTitles := map[string]bool{}
	for _, start := range starts {
		isTitles[c.scored[start].text] = true
	}
	return len(starts) > 1 && len(isTitles) == len(starts) && starts[0] <= 1 && starts[len(starts)-1] > s.head
}

// endsInSummary reports whether a table of many rows is followed only by titles over one row, such as a count and a sum.
func (c *cutting) endsInSummary() bool {
	const fewestLines = 6
	starts := c.tableStarts(c.scored)
	return len(starts) == 2 && starts[1] == len(c.scored)-summaryLines && len(c.scored) > fewestLines
}

const summaryLines = 2

// buildTables gives each table a record for its titles and one for its rows, which its caption names.
func (b *builder) buildTables() {
	lines := make([]line, len(b.lines))
	for i, text := range b.lines {
		lines[i] = b.measure(text)
	}
	starts := b.tableStarts(lines)
	b.model.Body = &model.Node{}
	add := func(n *model.Node) { b.model.Body.Children = append(b.model.Body.Children, n) }
	names := model.Names{}
	for number, start := range starts {
		name, end := "Row", len(lines)
		if start > 0 && len(lines[start-1].values) == 1 {
			name = model.NameFrom(lines[start-1].text, name)
			add(fixedLine("Caption", lines[start-1].text))
		}
		if number+1 < len(starts) {
			end = starts[number+1]
			if len(lines[end-1].values) == 1 {
				end--
			}
		}
		add(fixedLine("Titles", lines[start].text))
		rows := b.newKind(names.Unique(name), tag{})
		rows.lines = b.lines[start+1 : end]
		b.findFields(rows, &kind{lines: b.lines[start : start+1]})
		node := rows.node()
		node.Repeats = true
		add(node)
	}
}
