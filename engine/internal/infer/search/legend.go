package search

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// A legend is the lines at the top of a tagged file that hold the titles for each kind of record:
//
//	Order,Number,Customer
//	Line,Item,Quantity
//	Order,7,Ann Lee
//	Line,hose,2
//
// They start with the same tags as the records, or with a sign before those, so the tags are sought below them.

// legendSortings returns the ways to sort the lines below a legend by tags, if the sample starts with one.
func (c *cutting) legendSortings() []sorting {
	head, titles := c.legendLength(), 0
	if head == 0 && c.startsWithSharedTitles() {
		head, titles = 1, 1
	}
	if head == 0 {
		return nil
	}
	below := *c
	below.scored = slices.Clone(c.scored[head:])
	below.measureShapes()
	sortings := below.tagSortings()
	for i := range sortings {
		sortings[i].head, sortings[i].titles = head, titles
		// Titles speak for a table, unless the rows plainly come in groups.
		if titles > 0 && !below.comeInGroups(sortings[i].tags) {
			sortings[i].bits += 2 * frameBits
		}
		for _, l := range c.scored[:head] {
			sortings[i].bits += titlesBits + c.shapeBits([]line{l})
		}
	}
	return sortings
}

// startsWithSharedTitles reports whether the first line has only words, and a title for each value of the longest line.
func (c *cutting) startsWithSharedTitles() bool {
	const fewestLines = 4
	if c.separator == "" || len(c.scored) < fewestLines {
		return false
	}
	first := c.scored[0]
	isTagOrLonger := func(l line) bool { return l.values[0] == first.values[0] || len(l.values) > len(first.values) }
	isNamed := hasTitleWord(first.text) || !c.startsWithCode(first)
	return isNamed && !hasFigures(first) && filledCount(first) == len(first.shape) && !slices.ContainsFunc(c.scored[1:], isTagOrLonger)
}

// comeInGroups reports whether the first line's kind opens groups under a rule.
func (c *cutting) comeInGroups(rule *tagRule) bool {
	return c.openOtherLayouts(groupOpeners(c.kindNumbers(rule)))
}

// legendLength returns the number of lines in the legend, or 0. Each has only words, and names another kind of line.
// The first kind must have figures in its records, or nothing would tell its titles from its data.
func (c *cutting) legendLength() int {
	const fewest = 2
	if c.separator == "" {
		return 0
	}
	var named []string
	for i, l := range c.scored {
		name := c.legendTag(l.values[0])
		recurs := slices.ContainsFunc(c.scored[i+1:], func(later line) bool { return c.unquoted(later.values[0]) == name })
		if !recurs || hasFigures(l) || slices.Contains(named, name) {
			break
		}
		named = append(named, name)
	}
	if len(named) < fewest {
		return 0
	}
	lacksFigures := func(l line) bool { return c.unquoted(l.values[0]) == named[0] && !hasFigures(l) }
	if slices.ContainsFunc(c.scored[len(named):], lacksFigures) {
		return 0
	}
	return len(named)
}

// legendTag returns the tag that the first value of a legend's line stands for.
func (d dialect) legendTag(value string) string { return strings.TrimLeft(d.unquoted(value), "!#*") }

func hasFigures(l line) bool {
	return slices.ContainsFunc(l.shape[1:], func(c class) bool { return c == digit || c == sign })
}

// buildLegend returns a record for each line of the legend, and by tag the titles that each holds for a kind's fields.
// The whole line is the record's tag, so that a file with other columns is refused.
func (b *builder) buildLegend() (header []*model.Node, titles map[string]*kind) {
	titles = map[string]*kind{}
	if b.titles > 0 {
		return b.buildSharedTitles(titles), titles
	}
	for _, text := range b.lines[:b.head] {
		first := b.split(nil, text)[0]
		name := b.legendTag(first)
		header = append(header, fixedLine(nameOfTag(name)+"Titles", text))
		titles[name] = &kind{lines: []string{strings.TrimPrefix(text[len(first):], b.separator)}}
	}
	return header, titles
}

// buildSharedTitles returns the record for one line of titles above all kinds. It names the fields of those that have as many values.
func (b *builder) buildSharedTitles(titles map[string]*kind) []*model.Node {
	names := b.split(nil, b.lines[0])
	for _, k := range b.kinds {
		if len(b.split(nil, k.lines[0])) == len(names) && k.tag.text != "" {
			tagValues := len(b.split(nil, k.tag.text))
			titles[b.unquoted(k.tag.text)] = &kind{lines: []string{strings.Join(names[tagValues:], b.separator)}}
		}
	}
	return []*model.Node{fixedLine("Titles", b.lines[0])}
}
