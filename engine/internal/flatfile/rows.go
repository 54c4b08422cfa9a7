package flatfile

import (
	"slices"
	"strings"
	"unicode"
)

// A row is a line that makes up the data of its file: it repeats, or it is all of a message. A row without a tag
// takes any line that has enough columns, and people and spreadsheets add such lines: titles, totals, rules and
// empty rows. So every row is inspected. A few bytes at the start of its first two values show that nearly all
// rows are ordinary, and only the others are cut into values and looked at closely.

// findRows marks the rows of a layout, and the lines before them that may hold their titles.
func (c *compiler) findRows() {
	for _, n := range c.nodes {
		if n.isGroup() || !n.isLine() || n.holdsLines {
			continue
		}
		c.lines = append(c.lines, n)
		n.isRow = n.repeatsAlone()
		if n.isRow {
			c.rows = append(c.rows, n)
			n.isSimpleRow = n.tag == "" && n.order == infix && len(n.delimiter) == 1 && len(n.children) > 1 && isRequiredField(n.children[0]) && !n.children[0].attribute
		}
		if len(c.lines) <= linesLookedAt || n.isRow && (n.tag == "" || len(c.rows) <= linesLookedAt) {
			n.titles = newTitles(n)
		}
	}
	// A single untagged line just before a row is where that row's titles would stand.
	for i, n := range c.lines[:max(len(c.lines)-1, 0)] {
		if next := c.lines[i+1]; !n.isRow && n.tag == "" && next.isRow && next.titles != nil && len(next.members) > 1 {
			n.heads = next
		}
	}
}

// repeatsAlone reports whether a line may follow itself: it is all of a message, or it repeats
// with nothing between but optional lines that have tags.
func (n *node) repeatsAlone() bool {
	isAlone := true
	for ; n.max == 1; n = n.parent {
		if n.parent == nil {
			return isAlone
		}
		if n.parent.tag != "" {
			return false
		}
		if n.parent.kind == choiceNode || len(n.parent.children) == 1 {
			continue
		}
		if n.tag != "" || slices.ContainsFunc(n.parent.children, func(other *node) bool { return other != n && (!other.skippable() || !other.allTagged()) }) {
			return false
		}
		isAlone = false
	}
	return true
}

// isTable reports whether a line is a row of several columns, and has no tag.
func (n *node) isTable() bool { return n.isRow && n.tag == "" && len(n.members) > 1 }

// needsInspection reports whether a line of the body could be something else that only fits it.
// Block filler also fits a positional record whose tag is one character.
func (n *node) needsInspection() bool {
	return n.isRow || n.heads != nil || n.isLine() && !n.holdsLines && (n.delimiter != "" || n.positional && len(n.tag) == 1)
}

// inspectOpenRecord inspects the open record, which has matched.
func (m *machine) inspectOpenRecord(n *node, start, end int) {
	if n.isSimpleRow {
		m.inspectRecord(n, start, m.tree.FirstFieldStop(), end)
	} else {
		m.inspect(n, start, end)
	}
}

// inspectRecord inspects a record whose first field ends at firstEnd. The commonest kind of row takes a short cut,
// past the tests that show that inspect would find nothing.
func (m *machine) inspectRecord(n *node, start, firstEnd, end int) {
	const looked = 3 // bytes at the start of each value
	if n.isSimpleRow && start != m.opening {
		if text, second := m.text, firstEnd+1; second+looked <= end {
			head, next := pairAt(text, start), pairAt(text, second)
			first := byte(head)
			switch {
			case byte(next) == ' ' || byte(next) == byteAt(n.delimiter, 0) || next == '"'<<8|'"':
			case first == ' ' || m.headerBytes.has(first) || first == byteAt(text, end-1) && first == byte(head>>8):
			case !n.titles.mayStartAt(text, start) && !n.titles.mayStartAt(text, second) && (m.lacksSemicolon || !endsDecimal(text[second:end])):
				return
			}
		}
	}
	m.inspect(n, start, end)
}

// inspect notes what is doubtful in a line that has matched.
func (m *machine) inspect(n *node, start, end int) {
	line := m.text[start:end]
	if line == "" {
		return
	}
	if n.heads != nil {
		m.inspectTitles(n, start, end)
	}
	if len(line) >= shortestFiller && line[0] == line[1] && (line[0] == line[len(line)-1] || line[0] == '-') {
		m.inspectRepeated(n, start, end)
	}
	// second is the line from its second value on.
	second, divided := "", false
	if n.delimiter != "" {
		second, divided = afterFirstValue(n, line)
	}
	if divided && second != "" && second[0] == ' ' {
		m.inspectSpaces(n, start, end)
	}
	if !n.isRow || n.tag != "" {
		return
	}
	if m.headerBytes.has(line[0]) && m.supervisor != nil && m.supervisor.repeatsHeader(start, line) {
		m.remark(repeatedHeader, n, start, end)
	}
	// A label may be indented, or stand in a later column of a positional row.
	text := line
	if line[0] == ' ' {
		text = strings.TrimLeft(line, " ")
	}
	if text == "" && n.isTable() {
		m.remark(emptyRow, n, start, end)
	}
	if n.delimiter != "" && (!divided || n.delimiter == "," && endsDecimal(second) && strings.Contains(line, ";")) {
		m.inspectSeparator(n, start, end)
	}
	secondIsEmpty := divided && (second == "" || second[0] == n.delimiter[0] || strings.HasPrefix(second, `""`))
	if start == m.opening || secondIsEmpty || n.titles.mayStart(text) || n.titles.mayStart(second) {
		m.inspectValues(n, start, end)
	}
}

// endsDecimal reports whether the text after a comma is digits up to a semicolon or the end of the line.
func endsDecimal(rest string) bool {
	digits := 0
	for digits < len(rest) && isDigit(rest[digits]) {
		digits++
	}
	return digits > 0 && (digits == len(rest) || rest[digits] == ';')
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// inspectRepeated looks for a line of one character: block filler at the end of a file, or a rule in a table.
func (m *machine) inspectRepeated(n *node, start, end int) {
	line := m.text[start:end]
	if line[:1] == n.delimiter {
		return
	}
	// A database's report has a piece of rule over each column.
	isRule := n.isTable() && strings.Contains("-=_*", line[:1]) && strings.Trim(line, line[:1]+n.delimiter+" ") == ""
	// A record of one field, beside others, is there to take the filler.
	takesData := n.isTable() || len(n.members) > 2 || len(m.lines) == 1 && n.tag == ""
	if isRule || takesData && looksLikeFiller(line) && len(line) >= 2*shortestFiller && m.fillerRun(start) {
		m.remark(fillerRow, n, start, end)
	}
}

// inspectSpaces looks for a space after each delimiter, as in "Ann, Oslo". Numbers and dates are not changed by it.
func (m *machine) inspectSpaces(n *node, start, end int) {
	m.pieces = m.piecesOf(m.pieces[:0], n, m.text[start:end])
	if len(n.members) < 2 {
		return
	}
	changesText := false
	for i, piece := range m.pieces[1:] {
		// The line's last space may have been trimmed, and writers put none before a quotation mark.
		if piece == "" && i == len(m.pieces)-2 || quotedLength(piece) > 0 {
			continue
		}
		value, spaced := strings.CutPrefix(piece, " ")
		if !spaced || len(value) > 1 && value[0] == ' ' {
			return
		}
		member := n.members[min(i+1, len(n.members)-1)]
		keepsSpace := member.kind == fieldNode && member.form == nil && (!member.right || member.pad != " ")
		// One number after one space may be aligned in its column.
		isAligned := len(m.pieces) == 2 && looksNumeric(value)
		changesText = changesText || keepsSpace && !isAligned && strings.TrimSpace(value) != ""
	}
	if changesText {
		m.remark(spacedRow, n, start, end)
	}
}

// inspectSeparator looks for a line that has another separator, and fits only because its last fields are
// optional, or because it has as many decimal commas as the record has delimiters.
func (m *machine) inspectSeparator(n *node, start, end int) {
	line := m.text[start:end]
	other, exact := otherSeparator(n, line)
	if !exact || quotedLength(line) == len(line) {
		return
	}
	if !slices.ContainsFunc(strings.Split(line, other), func(value string) bool {
		return strings.Contains(value, n.delimiter) && !looksNumeric(value)
	}) {
		m.remark(foreignSeparator, n, start, end)
	}
}

// inspectValues looks for a row of titles, a row of totals and an empty row.
func (m *machine) inspectValues(n *node, start, end int) {
	m.pieces = m.valuesOf(m.pieces, n, m.text[start:end])
	values := m.pieces
	switch {
	case n.titles.areIn(values) || start == m.opening && m.opensWithTitles(n, values, start):
		m.remark(titleRow, n, start, end)
	case len(values) < 2:
	case m.isTotalRow(values, end):
		m.remark(totalRow, n, start, end)
	case !n.positional && m.isEmptyRow(n, values, start, end):
		m.remark(emptyRow, n, start, end)
	}
}

// isEmptyRow reports whether a row has no value at all, or stands at an end of the file
// and has only words in the first of its required fields, as a title or a footnote does.
func (m *machine) isEmptyRow(n *node, values []string, start, end int) bool {
	if slices.ContainsFunc(values[1:], func(value string) bool { return value != "" }) {
		return false
	}
	first := values[0]
	if first == "" {
		vanishes := m.suppressEmpty && n.max > 1
		return n.members[0].max == 1 && !vanishes
	}
	isWords := hasLetter(first) && (strings.Contains(first, " ") || !strings.ContainsFunc(first, unicode.IsDigit))
	return isWords && countWhile(n.members, isRequiredField) > 2 && (start == m.opening || m.isLastLine(end))
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }
