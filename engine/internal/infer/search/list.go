package search

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// A list is a table of one column. It has no separator to show that, and its lines are so short that their first
// characters would pass for tags. So it is recognised by its values, before any tag is tried.

// listSorting returns the reading of lines without a separator as a list, if that is what they are.
func (c *cutting) listSorting() (sorting, bool) {
	const fewestRows = 2
	isPageBreak := func(l line) bool { return l.text == formFeed }
	lines := slices.DeleteFunc(slices.Clone(c.scored), isPageBreak)
	if !c.hasOnlyColumns() || c.terminator == "" || len(lines) <= fewestRows {
		return sorting{}, false
	}
	// headBefore returns the number of lines above one of the values.
	headBefore := func(value line) int {
		return slices.IndexFunc(c.scored, func(l line) bool { return l.text == value.text })
	}
	first, rest := lines[0], lines[1:]
	switch {
	case areNumbers(lines):
		return sorting{isList: true, head: headBefore(first)}, true
	case !isTitle(first.text):
		return sorting{}, false
	case areNumbers(rest), areCodes(rest), hasTitleWord(first.text) && areWords(rest):
		titles := headBefore(first) + 1
		return sorting{isList: true, head: max(headBefore(rest[0]), titles), titles: titles}, true
	}
	return sorting{}, false
}

func isTitle(text string) bool {
	const mostWords = 3
	return !strings.ContainsAny(text, "0123456789") && len(strings.Fields(text)) <= mostWords && isOneValue(text)
}

func isOneValue(text string) bool { return !strings.Contains(text, "  ") }

// areNumbers reports whether each line is one number. A long run of bare digits is more likely several fields.
func areNumbers(lines []line) bool {
	const longestBare, longest = 8, 18
	return !slices.ContainsFunc(lines, func(l line) bool {
		isBare := !strings.ContainsAny(l.text, ".,")
		return !isNumber(l.text) || len(l.text) > longest || isBare && len(l.text) > longestBare
	})
}

// areCodes reports whether the lines are short, and have the same few runs of letters, digits and signs, as INV-1001 does.
func areCodes(lines []line) bool {
	const longest, mostRuns = 16, 5
	runsOf := func(l line) []class { return slices.Compact(slices.Clone(l.shape)) }
	runs := runsOf(lines[0])
	isOther := func(l line) bool { return len(l.text) > longest || !slices.Equal(runsOf(l), runs) }
	return len(runs) <= mostRuns && slices.Contains(runs, digit) && !slices.Contains(runs, blank) && !slices.ContainsFunc(lines, isOther)
}

// areWords reports whether no line is padded, or has more digits than a name or an address would.
func areWords(lines []line) bool {
	return !slices.ContainsFunc(lines, func(l line) bool {
		return !isOneValue(l.text) || classOfValue(l.text) != letter && !strings.Contains(l.text, "@")
	})
}

// findListValue gives the rows of a list their one field.
func (b *builder) findListValue(rows, titles *kind) {
	field := model.Field{Name: "Value"}
	if titles != nil {
		field.Name = model.NameFrom(titles.lines[0], field.Name)
	}
	rows.record.Fields = []model.Field{b.typed(field, rows, rows.lines)}
}
