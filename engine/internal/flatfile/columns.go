package flatfile

import (
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// readColumns reads a run of positional fields. addWholeColumns takes nearly all of them. Each of the others
// is measured, as a character may take several positions and the record may end early.
func (m *machine) readColumns(in *instruction, pos int) (int, bool) {
	text, start := m.text, pos
	m.wasAllBare = false
	m.tree.Reserve(len(in.cells))
	wasMeasured := false
	for i := 0; i < len(in.cells); i++ {
		c := &in.cells[i]
		if m.asciiIsOne && m.carryAt != pos {
			added, end := m.addWholeColumns(in, in.cells[i:], pos)
			i += added
			pos = end
			if i == len(in.cells) {
				break
			}
			c = &in.cells[i]
		}
		wasMeasured = true
		// A line end is data in a gap, in a run of equal pieces, and in a field that ends with one.
		from, short := m.advance(in.scope, pos, c.offset, false)
		end := from
		if !short {
			end, short = m.advance(in.scope, from, c.width, !m.bizTalk && c.node.max == 1)
		}
		if short && m.padsLines && m.final && end == len(text) {
			m.remark(cutShort, c.node, end, end)
		}
		if short && end == pos && c.optional {
			if !m.earlyEndOptional && m.bizTalk {
				m.miss(tooShort, c.node, end)
				return end, false
			}
			if !m.earlyEndOptional {
				m.remark(vanishedColumns, c.node, end, end)
			}
			continue
		}
		if end > from || !short || c.node.mayFallShort {
			m.store(c, text[from:end], from, end)
		}
		if short && (!c.node.mayFallShort || end == pos && c.node.max > 1) {
			m.miss(tooShort, c.node, end)
			return end, false
		}
		pos = end
	}
	if wasMeasured && m.earlyEnd && m.bytesOf == nil && m.seemsCountedInBytes(in, text[start:pos]) {
		m.remark(countedInBytes, in.node, start, pos)
	}
	return pos, true
}

// addWholeColumns adds fields from pos on, while each is all there, has no stop, and has one position for each character.
// It returns how many it has added, and where the last of them ends.
//
// Between characters beyond ASCII, a position is a byte. So the text is searched once for the next such character
// or stop, and only a field that holds one needs any more than its offset and width.
func (m *machine) addWholeColumns(in *instruction, cells []cell, pos int) (added, end int) {
	text, stops := m.text, &in.scope.stops
	limit := min(pos+int(in.max), len(text))
	odd := stops.nextOdd(text[:limit], pos)
	for added < len(cells) {
		if run := cells[added:][:cells[added].plainRun]; len(run) > 0 {
			var unread int
			unread, pos = m.setColumns(&run[0], pos, odd)
			if count := len(run) - unread; count > 0 {
				m.endFields(run[:count])
				added += count
				continue
			}
		}
		c := &cells[added]
		from := pos + c.offset
		end = from + c.width
		for odd < end {
			if odd+utf8.UTFMax > len(text) || stops.set.has(text[odd]) {
				return added, pos
			}
			positions, size := 1, 2
			if !m.pairIsOne || !xmldoc.IsTwoByteCharacter(text[odd], text[odd+1]) {
				positions, size = m.first(text[odd:])
			}
			if positions != 1 {
				return added, pos
			}
			if odd < from {
				from += size - 1
			}
			end += size - 1
			limit = min(limit+size-1, len(text))
			odd = stops.nextOdd(text[:limit], odd+size)
		}
		m.store(c, text[from:end], from, end)
		added++
		pos = end
	}
	return added, pos
}

// setColumns sets the plain run of fields that starts with a cell at pos, as far as some offset, up to which the text is ASCII.
// It returns how many of the run are left, and where the last that it has set ends.
// Inside its caller, the loop would lose its registers.
//
//go:noinline
func (m *machine) setColumns(c *cell, pos, until int) (unread, end int) {
	fields, text := m.tree.BeginFields(c.plainRun), m.text
	for {
		from := pos + c.offset
		end = from + c.width
		if end > until {
			return c.plainRun, pos
		}
		fields.Set(c.name, text[from:trimmedEnd(text, from, end, c.pad)], from, end)
		if c.nextPlain == nil {
			return 0, end
		}
		c = c.nextPlain
		fields = fields.Rest()
		pos = end
	}
}

// seemsCountedInBytes reports whether a run that ended early would be whole if its positions were bytes, and would
// then have other values. Where each column after the first long character starts right after padding, the
// line was only trimmed, and its length is chance.
func (m *machine) seemsCountedInBytes(in *instruction, text string) bool {
	if isASCII(text) || m.width(text) >= int(in.max) || m.fileEncoding.EncodedLen(text) != int(in.max) {
		return false
	}
	position := 0
	for _, c := range in.cells {
		size, _ := m.cut(text, position+c.offset)
		position += c.offset + c.width
		if size == len(text) || isASCII(text[:size]) {
			continue
		}
		if text[size-1] != ' ' || text[size] == ' ' || c.node.right {
			return true
		}
	}
	return false
}

// advance moves over some positions, and reports whether the record ended first.
// If lines is set, a line end also ends a record that has no such delimiter.
func (m *machine) advance(s *scope, pos, width int, lines bool) (end int, short bool) {
	text := m.text
	if pos == m.carryAt && width > 0 {
		width += m.carry
	}
	if end := pos + width; end <= len(text) && m.asciiIsOne && s.stops.plain(text[pos:end]) {
		return end, false
	}
	for width > 0 {
		if m.atEnd(pos) || s.stops.set.has(text[pos]) && (m.anyDelimiterAt(s, pos) != nil || m.endsAtLineEnd(s, pos, width, lines)) {
			return pos, true
		}
		if text[pos] < utf8.RuneSelf && m.asciiIsOne {
			pos, width = pos+1, width-1
			continue
		}
		if !utf8.FullRuneInString(text[pos:]) {
			m.atEnd(len(text))
		}
		positions, size := m.first(text[pos:])
		if positions > width {
			m.carry, m.carryAt = width, pos
			break
		}
		pos, width = pos+size, width-positions
	}
	return pos, false
}

func (m *machine) endsAtLineEnd(s *scope, pos, remaining int, lines bool) bool {
	switch first := m.text[pos]; {
	case first != '\r' && first != '\n':
		return false
	case s.endsLines:
		return m.looseLineEnds
	case m.has(crlf, pos):
		return lines && remaining > len(crlf)
	default:
		return lines && remaining > 1
	}
}
