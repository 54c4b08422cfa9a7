package flatfile

import (
	"slices"
	"strings"
	"unicode"

	"github.com/debatch/debatch/engine/internal/diag"
)

// titles recognises the names of a record's fields in a line of the file.
type titles struct {
	// names has each member's name in its plain form, and columns finds the first member of a name.
	names   []string
	columns map[string]int
	// initials has a bit for the first two bytes of each name, and of each label of a total.
	initials [256]uint32
}

func newTitles(n *node) *titles {
	members := n.members
	if n.kind == fieldNode {
		members = []*node{n}
	}
	t := &titles{names: make([]string, 0, len(members)), columns: make(map[string]int, len(members))}
	for column, member := range members {
		name := plainName(member.name.Local)
		t.names = append(t.names, name)
		if _, known := t.columns[name]; !known && len(name) > 1 {
			t.columns[name] = column
			t.addInitials(name)
		}
	}
	for _, label := range totalLabels {
		t.addInitials(label)
	}
	return t
}

// plainName keeps only the letters and digits, in lower case, so that "Due date" is the name DueDate.
func plainName(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func (t *titles) addInitials(name string) {
	for _, form := range [...]string{name, strings.ToUpper(name)} {
		if len(form) > 1 {
			t.initials[form[0]] |= 1 << (form[1] % 32) // the same bit for both cases of an ASCII letter
		}
	}
}

// mayStart is a cheap test of whether text may start with a name or a label.
func (t *titles) mayStart(text string) bool {
	return len(text) > 2 && t.mayStartAt(text, 0) || len(text) == 2 && t.hasInitials(pairAt(text, 0))
}

// mayStartAt is mayStart for a place in text that has three bytes or more.
func (t *titles) mayStartAt(text string, pos int) bool {
	if byteAt(text, pos) == '"' {
		pos++
	}
	return t.hasInitials(pairAt(text, pos))
}

func (t *titles) hasInitials(pair uint16) bool { return t.initials[byte(pair)]&(1<<(pair>>8%32)) != 0 }

// columnOf returns the column whose name a value is, or -1.
func (t *titles) columnOf(value string) int {
	if column, named := t.columns[plainName(value)]; named {
		return column
	}
	return -1
}

func (t *titles) countNamed(values []string) int {
	return countIf(values, func(value string) bool { return t.columnOf(value) >= 0 })
}

// countInPlace counts the values that are the name of their own column.
func (t *titles) countInPlace(values []string) int {
	count := 0
	for i, value := range values {
		if t.columnOf(value) == i {
			count++
		}
	}
	return count
}

// areIn reports whether at least two of the values, and at least half, are names of fields.
func (t *titles) areIn(values []string) bool {
	filled := countIf(values, func(value string) bool { return value != "" })
	enough := max(2, (filled+1)/2)
	return countIf(values, t.mayStart) >= enough && t.countNamed(values) >= enough
}

func countIf(values []string, test func(string) bool) int {
	count := 0
	for _, value := range values {
		if test(value) {
			count++
		}
	}
	return count
}

// placeholders are the words, in their plain form, that people put where a number is not known.
var placeholders = [...]string{"na", "nan", "nil", "none", "null", "unknown", "tba", "tbc", "tbd", "x"}

// rowsCompared is how many rows below the first are compared with it.
const rowsCompared = 5

// opensWithTitles reports whether the first row of a file is titles in other words than the fields' names, or units.
// It must have no figure and be unlike the rows below. And either one of its words is its own field's name,
// or the rows below have only figures under one.
func (m *machine) opensWithTitles(n *node, values []string, start int) bool {
	if len(values) == 1 {
		return len(n.members) <= 1 && n.titles.columnOf(values[0]) == 0
	}
	if slices.ContainsFunc(values, isFigure) || m.terminator == "" {
		return false
	}
	below := m.rowsBelow(n, start, len(values))
	if len(below) > 0 && areAlike(values, below[len(below)-1]) {
		return false
	}
	// In a list of names and values, the first name may well be Name.
	if n.titles.countInPlace(values) > 0 && countIf(values, hasLetter) == len(values) && n.titles.columnOf("value") < 0 {
		return true
	}
	column := wordOverFigures(values, below)
	switch {
	case column < 0:
		return false
	case n.titles.columnOf(values[column]) >= 0:
		return len(below) > 0
	case len(values) == 2:
		return len(below) == rowsCompared // a list of keys and values may start with a word and go on with numbers
	}
	// One row is enough if it has digits in several columns, and the first has none at all.
	hasDigit := func(value string) bool { return strings.ContainsAny(value, digitCharacters) }
	return len(below) > 1 || len(below) == 1 && countIf(below[0], hasDigit) > 1 && countIf(values, hasDigit) == 0
}

// rowsBelow returns the values of the first few lines after the one at start, while they have a number of columns.
func (m *machine) rowsBelow(n *node, start, columns int) (rows [][]string) {
	for pos := m.afterLine(start); len(rows) < rowsCompared && !m.atEnd(pos); {
		next := m.afterLine(pos)
		row := m.valuesOf(nil, n, strings.TrimRight(m.text[pos:next], m.terminator+crlf))
		if len(row) != columns {
			break
		}
		rows = append(rows, row)
		pos = next
	}
	return rows
}

// areAlike reports whether two rows both look like data: they share a value in some column, or a code of one pattern.
// Rows that are the same throughout may be the titles twice.
func areAlike(first, other []string) bool {
	if slices.Equal(first, other) {
		return false
	}
	for i, value := range first {
		isCode := strings.ContainsAny(value, digitCharacters)
		if value != "" && value == other[i] || isCode && patternOf(value) == patternOf(other[i]) {
			return true
		}
	}
	return false
}

// wordOverFigures returns the first column that has a word in the first row and only figures below, or -1.
func wordOverFigures(first []string, below [][]string) int {
	for column, value := range first {
		isPlaceholder := strings.Trim(value, "-?.") == "" || slices.Contains(placeholders[:], plainName(value))
		if isPlaceholder || strings.ContainsFunc(value, unicode.IsDigit) {
			continue
		}
		if !slices.ContainsFunc(below, func(row []string) bool { return !isFigure(row[column]) }) {
			return column
		}
	}
	return -1
}

// inspectTitles looks at a line that stands before a row, and so may hold its titles.
func (m *machine) inspectTitles(n *node, start, end int) {
	m.pieces = m.valuesOf(m.pieces, n.heads, m.text[start:end])
	if slices.ContainsFunc(m.pieces, n.heads.titles.mayStart) && n.heads.movedTitle(m.pieces) >= 0 {
		m.remark(movedTitles, n, start, end).other = n.heads
	}
}

// movedTitle returns the first of a line's titles that names another column of the row than its own, or -1.
func (n *node) movedTitle(values []string) int {
	if slices.ContainsFunc(values, func(value string) bool { return value != "" && !hasLetter(value) }) {
		return -1
	}
	if n.positional || n.tag != "" {
		return n.titles.firstOutOfOrder(values)
	}
	// Titles in a comment, as in "# day size", follow a word that titles no column.
	lead := 0
	if len(values) == len(n.members)+1 && strings.HasPrefix(values[0], "#") {
		lead = 1
	}
	first, moved, inPlace := -1, 0, 0
	for i, value := range values {
		switch {
		case i < lead:
		case i-lead < len(n.titles.names) && plainName(value) == n.titles.names[i-lead]:
			inPlace++
		case n.titles.columnOf(value) >= 0 && !n.titles.isRepeated(values[lead:], value):
			moved++
			if first < 0 {
				first = i
			}
		}
	}
	// One word alone, in a line of another shape, is chance.
	if moved+inPlace < 2 && len(values) != len(n.members) {
		return -1
	}
	return first
}

// isRepeated reports whether a title also stands over the column that it names, as when two columns share it.
func (t *titles) isRepeated(values []string, title string) bool {
	column := t.columnOf(title)
	return column < len(values) && values[column] == title
}

// firstOutOfOrder serves lines whose titles may not stand exactly over their columns.
func (t *titles) firstOutOfOrder(values []string) int {
	previous, previousColumn := -1, -1
	for i, value := range values {
		column := t.columnOf(value)
		if column < 0 {
			continue
		}
		if column < previousColumn {
			return previous
		}
		previous, previousColumn = i, column
	}
	return -1
}

func (p *program) explainMovedTitle(row *node, line string) *diag.Diagnostic {
	values := p.valuesOf(nil, row, line)
	moved := row.movedTitle(values)
	column := row.titles.columnOf(values[moved])
	return diag.Errorf("column-order", "the titles show the columns in another order than %s has them: %s stands in column %d, but %s is column %d",
		row.label(), quoteValue(values[moved]), moved+1, row.members[column].label(), column+1).
		Hintf("rows are read by position, so their values would go into the wrong fields; put the file's columns, or the schema's fields, in the same order")
}
