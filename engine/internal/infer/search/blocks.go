package search

import (
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// An entry may take several lines that have no tags: a name on one and an address on the next. Only their place in the
// block says which they are. Blocks show in the blank lines between them, or in layouts that take turns.

const longestBlock = 12

// blockSortings returns the reading of the lines as blocks of one length, if there is one. Lines of titles may come first.
func (c *cutting) blockSortings() []sorting {
	const fewestBlocks, longestUnspaced = 3, 4
	if c.separator == " " || c.terminator == "" || c.endsInSign() {
		return nil
	}
	if period := c.spacedPeriod(); period > 0 {
		if s := (sorting{period: period}); !c.haveTags(s) && (c.takeTurns(s) || c.hasOnlyColumns() && !c.hasPadding()) {
			s.bits = c.blockBits(s) - 2*frameBits
			return []sorting{s}
		}
	}
	for period := 2; period <= longestUnspaced && len(c.lines) >= fewestBlocks*period; period++ {
		s := sorting{period: period}
		if !slices.ContainsFunc(c.scored[:period], hasDigits) {
			s.head = period
		}
		if len(c.lines)%period == 0 && c.takeTurns(s) && !c.haveTags(s) {
			s.bits = c.blockBits(s)
			return []sorting{s}
		}
	}
	return nil
}

func hasDigits(l line) bool { return strings.ContainsAny(l.text, "0123456789") }

func (c *cutting) hasPadding() bool {
	return slices.ContainsFunc(c.scored, func(l line) bool { return !isOneValue(l.text) })
}

// spacedPeriod returns the number of lines between the blank lines of the sample, if that is always the same, or 0.
func (c *cutting) spacedPeriod() int {
	blocks := strings.Split(strings.Trim(c.text, "\r\n"), c.terminator+c.terminator)
	period := len(c.lines) / len(blocks)
	isOtherLength := func(block string) bool { return strings.Count(block, c.terminator) != period-1 }
	if len(blocks) < 2 || period < 2 || period > longestBlock || len(c.lines)%period != 0 || slices.ContainsFunc(blocks, isOtherLength) {
		return 0
	}
	return period
}

// linesInTurn returns the first lines of the blocks, their second lines, and so on.
// It leaves out the end of a large sample, since the place of those lines in their blocks is not known.
func (c *cutting) linesInTurn(s sorting) [][]line {
	kinds := make([][]line, s.period)
	for i := s.head; i < len(c.scored) && c.scored[i].text == c.lines[i]; i++ {
		kinds[i%s.period] = append(kinds[i%s.period], c.scored[i])
	}
	return kinds
}

// takeTurns reports whether each place in a block keeps one layout, and the first place has another than the second.
func (c *cutting) takeTurns(s sorting) bool {
	kinds := c.linesInTurn(s)
	for _, lines := range kinds {
		if len(lines) < 2 || slices.ContainsFunc(lines, func(l line) bool { return c.differ(lines[0], l) }) {
			return false
		}
	}
	// Lines that start alike are rows, which only fill other columns or leave out the last.
	first := kinds[0][0]
	startsAlike := func(l line) bool {
		if c.isPositional() {
			return startAlike(first, l)
		}
		shared := min(len(first.shape), len(l.shape))
		return shared > 1 && slices.Equal(first.shape[:shared], l.shape[:shared])
	}
	return all(kinds[1], func(l line) bool { return c.differ(first, l) && !startsAlike(l) })
}

// haveTags reports whether tags tell the places of a block apart, and so are the better way to read it.
func (c *cutting) haveTags(s sorting) bool {
	kinds := c.linesInTurn(s)
	return slices.ContainsFunc(c.tagSortings(), func(tagged sorting) bool {
		return slices.Max(c.kindNumbers(tagged.tags)) < len(kinds)+2 && !slices.ContainsFunc(kinds, func(lines []line) bool {
			return len(groupBy(lines, func(l line) string { return c.tagOf(tagged.tags, l).text })) > 1
		})
	})
}

func (c *cutting) blockBits(s sorting) (bits float64) {
	looked := 0
	for _, lines := range c.linesInTurn(s) {
		bits += 2*kindBits + c.shapeBits(lines)
		looked += len(lines)
	}
	return bits * float64(len(c.scored)) / float64(looked+s.head)
}

// buildBlocks gives each place in a block a record.
func (b *builder) buildBlocks() {
	block := &model.Node{Name: "Entry", Repeats: true}
	for place := range b.period {
		k := b.newKind("Line"+strconv.Itoa(place+1), tag{})
		for i := b.head + place; i < len(b.lines); i += b.period {
			k.lines = append(k.lines, b.lines[i])
		}
		var titles *kind
		if b.head > 0 {
			titles = &kind{lines: b.lines[place : place+1]}
			b.model.Header = append(b.model.Header, fixedLine("Titles", b.lines[place]))
		}
		k.isWhole = b.isPositional() && !b.hasPadding()
		b.findFields(k, titles)
		block.Children = append(block.Children, k.node())
	}
	// A record of one field would take a blank line for its value.
	if b.spacedPeriod() > 0 {
		blank := blankLine()
		blank.Optional = true
		block.Children = append(block.Children, blank)
	}
	b.model.Body = block
}
