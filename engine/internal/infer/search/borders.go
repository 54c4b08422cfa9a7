package search

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// A drawn table, as Markdown and database clients write it, has a bar at both ends of each row. Those set no values apart.
// Nor do the quotation marks around each line of a file that a spreadsheet opened in one column, and saved again.
// The search sees the lines without their borders, and the records get them back once they are built.

// border is what opens and what closes a row.
type border struct{ opening, closing string }

var quotes = border{opening: `"`, closing: `"`}

// borderOf returns the border that goes with a separator: its bar, and the space on the inner side if it has spaces.
func borderOf(separator string) border {
	return border{opening: strings.TrimLeft(separator, " "), closing: strings.TrimRight(separator, " ")}
}

// inside returns a line without its border, and whether it has one. A rule keeps its bars.
func (b border) inside(text string) (string, bool) {
	inner, opens := strings.CutPrefix(text, b.opening)
	inner, closes := strings.CutSuffix(inner, b.closing)
	if !opens || !closes || isRule(text) || strings.TrimSpace(inner) == "" {
		return text, false
	}
	return inner, true
}

func isBar(text string) bool { return text == "|" || text == "│" }

func (d dialect) hasSpacedBars() bool {
	return !isBar(d.separator) && isBar(strings.TrimSpace(d.separator))
}

// hasBareBar reports whether a line has a bar that is neither its border nor part of a separator with spaces.
func hasBareBar(text, separator string) bool {
	inner, _ := borderOf(separator).inside(text)
	return !isRule(text) && strings.Count(inner, strings.TrimSpace(separator)) > strings.Count(inner, separator)
}

// isDrawn reports whether a separator is a bar, and nearly every line that holds it has a border.
// A line that has as many bars without one shows that the others only start and end with an empty value.
func isDrawn(separator string, lines []string) bool {
	if !isBar(strings.TrimSpace(separator)) {
		return false
	}
	var bordered, bare []int // the number of bars in each line
	for _, text := range lines {
		bars := strings.Count(text, strings.TrimSpace(separator))
		if _, hasBorder := borderOf(separator).inside(text); hasBorder {
			bordered = append(bordered, bars)
		} else if strings.Contains(text, separator) && !isRule(text) {
			bare = append(bare, bars)
		}
	}
	return len(bordered) > 1 && len(bordered) >= 9*len(bare) && !slices.Contains(bare, bordered[len(bordered)/2])
}

// asDrawn returns the dialect for a drawn table, or false if its separator would leave bars inside values.
// Where no value is padded at its end, the space after a bar is padding, and so an empty cell may have just one.
func (d dialect) asDrawn(lines []string) (dialect, bool) {
	if !d.hasSpacedBars() {
		return d, true
	}
	closing := borderOf(d.separator).closing
	isUnpadded := func(text string) bool {
		return isRule(text) || !strings.Contains(text, " "+closing) && strings.Count(text, closing)+1 >= strings.Count(text, closing[1:])
	}
	if all(lines, isUnpadded) {
		d.separator, d.trimsStart = closing, true
		return d, true
	}
	return d, !slices.ContainsFunc(lines, func(text string) bool { return hasBareBar(text, d.separator) })
}

// withoutBorders takes the borders off the lines that have them.
func (f framing) withoutBorders(b border) framing {
	f.border = b
	f.lines, f.hadBorder = slices.Clone(f.lines), map[string]bool{}
	for i, text := range f.lines {
		if inner, hasBorder := b.inside(text); hasBorder {
			f.lines[i], f.hadBorder[inner] = inner, true
		}
	}
	return f
}

// separatorInQuotes returns the separator that sets values apart inside lines which are all quoted whole, or "".
// It must spell those lines more briefly than no separator does, as the comma of "Lee, Ann" or "12,50" does not.
func separatorInQuotes(f framing) (best string) {
	f.lines = scoredRange(f.lines)
	if len(f.lines) < 2 || !all(f.lines, dialect{separator: "\n", quote: quotes.opening}.isQuoted) {
		return ""
	}
	f = f.withoutBorders(quotes)
	shortest := noBits
	for _, separator := range []string{"", "\t", ";", "|", ","} {
		divides := func(text string) bool { return strings.Contains(text, separator) && !isNumber(text) }
		if bits := newCutting(dialect{separator: separator}, f).spell(); bits < shortest && (separator == "" || divides(f.lines[len(f.lines)/2])) {
			best, shortest = separator, bits
		}
	}
	return best
}

// hasInnerQuotes reports whether some line that is quoted whole has further quotation marks. Those are doubled, and no schema can state that.
func hasInnerQuotes(lines []string) bool {
	return slices.ContainsFunc(lines, func(text string) bool { return strings.Count(text, quotes.opening) != 2 })
}

// restoreBorders makes the opening border the start of each record's tag, and has the closing one follow its last value.
func (b *builder) restoreBorders() {
	for _, k := range b.kinds {
		if !b.hadBorder[k.lines[0]] {
			continue
		}
		r := k.record
		r.Tag = b.border.opening + r.Tag + model.When(r.Prefix && len(r.Fields) > 0, b.separator)
		r.Prefix = false
		switch {
		case len(r.Fields) == 0:
			r.Fields = []model.Field{{Name: "Border", Default: b.border.closing}}
		case r.Delimiter == "" && b.border != quotes:
		case b.border.closing == b.separator:
			r.Postfix = true
		default:
			r.Closing = b.border.closing
		}
	}
}
