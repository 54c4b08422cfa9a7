package flatfile

import "strings"

// A program spells its delimiters with the file's first line end, and matching those bytes is the fast way.
// Where that fails, a loose delimiter is tried again with any line end in the place of each of its own.

type delimiter struct {
	text string
	// bare is text without its final line end, which the last line of a file may lack.
	bare string
	// longer are the delimiters in force that start with this one, and so win over it.
	longer []*delimiter
	loose  bool
	// mayGoOn marks a loose delimiter that ends in CR, which may be the start of CRLF.
	mayGoOn bool
	// certain says that the delimiter stands wherever its text does.
	certain bool
}

func (p *program) newDelimiter(written string, inForce []*delimiter) *delimiter {
	text := p.adapt(written)
	d := &delimiter{text: text, bare: text, loose: p.looseLineEnds && hasLineEnd(text)}
	if !p.bizTalk {
		d.bare = strings.TrimRight(text, crlf)
	}
	for _, other := range inForce {
		if strings.HasPrefix(other.text, text) {
			d.longer = append(d.longer, other)
		}
	}
	d.mayGoOn = d.loose && strings.HasSuffix(text, "\r")
	d.certain = d.longer == nil && !d.mayGoOn
	return d
}

// lengthAt returns how much text a delimiter would take at pos, or 0 if it is not there.
func (m *machine) lengthAt(d *delimiter, pos int) int {
	if m.has(d.text, pos) && !d.mayGoOn {
		return len(d.text)
	}
	if !d.loose {
		return 0
	}
	end := pos
	for rest := d.text; rest != ""; {
		if after, isLineEnd := strings.CutPrefix(rest, m.fileLineEnd); isLineEnd {
			size := m.lineEndLength(end)
			if size == 0 {
				return 0
			}
			rest = after
			end += size
			continue
		}
		if !m.has(rest[:1], end) {
			return 0
		}
		rest = rest[1:]
		end++
	}
	return end - pos
}

// lineEndLength returns the length of the line end of any kind at pos, or 0.
func (m *machine) lineEndLength(pos int) int {
	switch {
	case m.atEnd(pos):
		return 0
	case m.text[pos] == '\n':
		return 1
	case m.text[pos] != '\r':
		return 0
	case m.goal != nil && pos+1 == len(m.text):
		return 1 // the text was cut after a whole line
	case m.has(crlf, pos):
		return len(crlf)
	case m.has("\r"+crlf, pos):
		return len("\r" + crlf)
	}
	return 1
}

// takeDelimiter returns the end of a delimiter at pos, and whether it is there and no longer one is.
func (m *machine) takeDelimiter(d *delimiter, pos int) (int, bool) {
	size := m.lengthAt(d, pos)
	if size == 0 {
		return pos, false
	}
	for _, longer := range d.longer {
		if m.lengthAt(longer, pos) > 0 {
			return pos, false
		}
	}
	if d.loose && m.text[pos:pos+size] != d.text {
		m.remark(mixedLineEnd, nil, pos, pos+size)
		m.inspectOddLineEnd(pos)
	}
	return pos + size, true
}

// inspectOddLineEnd looks at a lone LF or CR in a file of CRLF, which may be inside a value. Where a row's last
// fields are optional, both halves of such a row match. They are doubted if they also make one row together.
func (m *machine) inspectOddLineEnd(pos int) {
	if m.supervisor == nil || m.fileLineEnd != crlf || len(m.lines) != 1 || m.has("\r"+crlf, pos) || lineEndAt(m.text[pos:]) == "" {
		return
	}
	row := m.lines[0]
	if !row.isTable() || row.delimiter == "" || row.members[len(row.members)-1].min > 0 {
		return
	}
	m.pieces = m.piecesOf(m.pieces[:0], row, m.text[m.lineStart(m.text, m.start, pos):pos])
	holder := len(m.pieces) - 1
	column := holder
	line := pos + 1
	for range linesLookedAt {
		if m.atEnd(line) || m.supervisor.trailerMayStart(line) {
			return
		}
		text := FirstLine(m.text[line:])
		m.pieces = m.piecesOf(m.pieces[:0], row, text)
		column += len(m.pieces) - 1
		if text == "" || column >= len(row.members) {
			return
		}
		line += len(text)
		if m.has(crlf, line) {
			m.remark(splitValue, row.members[holder], pos, line+len(crlf))
			return
		}
		line++
	}
}

// anyDelimiterAt returns the longest delimiter in force at pos, or nil.
func (m *machine) anyDelimiterAt(s *scope, pos int) *delimiter {
	for _, d := range s.active {
		if m.lengthAt(d, pos) > 0 || m.endsWithPartOf(d, pos) {
			return d
		}
	}
	return nil
}

// endsWithPartOf reports whether the file ends at pos with a delimiter that lacks some of its final line ends.
func (m *machine) endsWithPartOf(d *delimiter, pos int) bool {
	rest := m.text[pos:]
	if len(rest) >= len(d.text) {
		return false
	}
	if d.loose {
		rest = strings.TrimRight(rest, crlf)
	}
	return rest == d.bare && m.atEnd(len(m.text))
}

// atBoundary reports whether a child may end at pos.
func (m *machine) atBoundary(s *scope, pos int) bool {
	return m.atEnd(pos) || m.anyDelimiterAt(s, pos) != nil || m.lineEndClosesMessage(s, pos)
}

// lineEndClosesMessage reports whether a line end that is no delimiter stands at pos, and may end a message that
// has no end of its own. Where some delimiter starts with a line end, only the file's last one can.
func (m *machine) lineEndClosesMessage(s *scope, pos int) bool {
	if !m.root.bounded || lineEndAt(m.text[pos:]) == "" {
		return false
	}
	if !s.endsLines {
		return true
	}
	if m.bizTalk || !m.isLastLine(pos) {
		return false
	}
	m.remark(blankLine, nil, pos, pos)
	return true
}

// isLastLine reports whether only the end of a line and blank lines follow pos.
func (m *machine) isLastLine(pos int) bool {
	if m.contentEnd < 0 {
		m.contentEnd = contentEnd(m.text)
	}
	if mark := strings.TrimRight(m.terminator, crlf); m.has(mark, pos) {
		pos += len(mark)
	}
	return pos >= m.contentEnd && m.atEnd(len(m.text))
}

// contentEnd returns where the blank lines that end a text start.
func contentEnd(text string) int {
	end := len(text)
	for end > 0 && (text[end-1] == '\r' || text[end-1] == '\n' || text[end-1] == ' ' || text[end-1] == '\t') {
		end--
	}
	return end
}

// takeEnd takes the delimiter after a child. The last line of a file may lack its line end.
func (m *machine) takeEnd(in *instruction, pos int) (int, bool) {
	if end, found := m.takeDelimiter(in.mark, pos); found {
		return end, true
	}
	if d := in.mark; m.endsWithPartOf(d, pos) && (d.bare != "" || pos > 0 && lineEndAt(m.text[pos-1:]) == "") {
		m.remark(noFinalLineEnd, in.node, len(m.text), len(m.text))
		return len(m.text), true
	}
	m.miss(leftover, in.node, pos)
	return pos, false
}

// lineMark returns what to search for to find the end of a line. If it is loose, that is only
// the text before the line end, and any line end may follow.
func (p *program) lineMark() (mark string, loose bool) {
	head, endsLine := strings.CutSuffix(p.terminator, p.fileLineEnd)
	switch {
	case p.looseLineEnds && endsLine && !hasLineEnd(head):
		return head, true
	case p.terminator == "" || p.terminator == crlf:
		return "\n", false
	}
	return p.terminator, false
}

// afterLine returns the start of the line after the one that holds pos.
func (m *machine) afterLine(pos int) int {
	mark, loose := m.lineMark()
	if !loose {
		if next := strings.Index(m.text[pos:], mark); next >= 0 {
			return pos + next + len(mark)
		}
		m.atEnd(len(m.text))
		return len(m.text)
	}
	for end := pos; ; {
		end += len(FirstLine(m.text[end:]))
		size := m.lineEndLength(end)
		if size == 0 || strings.HasSuffix(m.text[pos:end], mark) {
			return end + size
		}
		end += size
	}
}

// lineStart returns the start of the line that holds pos, looking no further back than floor.
func (p *program) lineStart(text string, floor, pos int) int {
	mark, loose := p.lineMark()
	if !loose {
		if last := strings.LastIndex(text[floor:pos], mark); last >= 0 {
			return floor + last + len(mark)
		}
		return floor
	}
	// Any kind of line end counts here, but a CR that more of the same line end follows is not yet the end.
	for ; pos > floor; pos-- {
		endsLine := text[pos-1] == '\n' || text[pos-1] == '\r' && !strings.HasPrefix(text[pos:], "\n") && !strings.HasPrefix(text[pos:], crlf)
		if endsLine && (mark == "" || strings.HasSuffix(strings.TrimRight(text[floor:pos], crlf), mark)) {
			break
		}
	}
	return pos
}

// isPastLastLine reports whether pos follows the end of the file's last line. For a row, blank lines after that are no rows.
func (m *machine) isPastLastLine(n *node, pos int) bool {
	followsLineEnd := lineEndAt(m.text[pos-1:]) != ""
	if m.atEnd(pos) {
		return followsLineEnd || strings.HasSuffix(m.text, m.terminator)
	}
	return n.isRow && followsLineEnd && !m.bizTalk && blanks.has(m.text[pos]) && m.isLastLine(pos)
}
