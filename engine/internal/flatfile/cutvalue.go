package flatfile

import "strings"

// A delimited file that is cut inside its last value looks like a whole one that only lacks its final line end,
// and editors save files that way. Only the value can tell the two apart. So if the first rows all end with a value
// of one form, such as 12.50 or 2026-01-31, a last row that stops short of that form is doubted.

// lastColumn is the form that the last value has in each of a file's first rows. The zero value is no form.
type lastColumn struct {
	// decimals is how many digits follow the point of a number.
	decimals int
	// pattern is that of a date or a long code, as patternOf spells it.
	pattern string
}

const (
	fewestSamples = 3
	// shortestPattern keeps out plain numbers, which often have one length by chance.
	shortestPattern = 8
)

// sampleLastColumn looks at the whole lines from pos on that belong to the layout's first row.
func (p *parser) sampleLastColumn(body *program, pos int) lastColumn {
	if len(body.rows) == 0 || body.rows[0].delimiter == "" || !hasLineEnd(body.terminator) {
		return lastColumn{}
	}
	var values []string
	for range linesLookedAt {
		next := p.nextLine(body, pos)
		if p.atEnd(next) {
			break
		}
		if value, isRow := p.lastValueOfRow(body, pos); isRow {
			values = append(values, value)
		}
		pos = next
	}
	return commonForm(values)
}

// lastValueOfRow returns the last value of the line at pos, if that has the tag and all the columns of the layout's first row.
func (p *parser) lastValueOfRow(body *program, pos int) (value string, isRow bool) {
	row := body.rows[0]
	if tagOf(p.tagAmong(body, body.tagged, pos)) != row.tag {
		return "", false
	}
	values := body.valuesOf(nil, row, FirstLine(p.text[p.afterMark(pos):]))
	return values[len(values)-1], len(values) == len(row.members)
}

func commonForm(values []string) lastColumn {
	if len(values) < fewestSamples {
		return lastColumn{}
	}
	decimals, pattern := decimalsOf(values[0]), patternOf(values[0])
	sameDecimals := countIf(values, func(value string) bool { return decimalsOf(value) == decimals }) == len(values)
	samePattern := countIf(values, func(value string) bool { return patternOf(value) == pattern }) == len(values)
	// Whoever writes 12.50 for 12.5 always writes two decimals.
	keepsZeros := countIf(values, func(value string) bool { return strings.HasSuffix(value, "0") }) > 0
	switch {
	case decimals > 1 && sameDecimals && keepsZeros:
		return lastColumn{decimals: decimals}
	case decimals == 0 && samePattern && strings.Count(pattern, "9") >= shortestPattern:
		return lastColumn{pattern: strings.Clone(pattern)}
	}
	return lastColumn{}
}

// decimalsOf returns how many digits follow the one point or comma of a number, or 0.
func decimalsOf(value string) int {
	point := strings.IndexAny(value, ".,")
	if point < 0 || !looksNumeric(value) || strings.Trim(value[point+1:], digitCharacters) != "" {
		return 0
	}
	return len(value) - point - 1
}

// isCutFrom reports whether a value is only the start of one that has the form.
func (c lastColumn) isCutFrom(value string) bool {
	if c.decimals > 0 {
		return strings.Trim(value, digitCharacters+"+-.,") == "" && decimalsOf(value) < c.decimals
	}
	pattern := patternOf(value)
	return len(pattern) < len(c.pattern) && strings.HasPrefix(c.pattern, pattern)
}

// inspectLastValue looks at the last line of a message that ended with the file, and without a line end.
func (p *parser) inspectLastValue(body *program, start int) {
	if p.lastColumn == (lastColumn{}) || strings.HasSuffix(p.text, `"`) || strings.HasSuffix(p.text, "\r") {
		return
	}
	row, end := body.rows[0], len(p.text)
	value, isRow := p.lastValueOfRow(body, body.lineStart(p.text, start, end))
	if isRow && row.order != postfix && p.lastColumn.isCutFrom(value) {
		p.reader.remark(cutValue, row.members[len(row.members)-1], end-len(value), end)
	}
}
