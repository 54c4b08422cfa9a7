package flatfile

import (
	"unicode/utf8"
)

// readColumns reads a run of positional fields. If all its text is plain ASCII, the fields are at known offsets.
func (m *machine) readColumns(in *instruction, pos int) (int, bool) {
	text, tree, start := m.text, m.tree, pos
	if end := pos + int(in.max); end <= len(text) && m.asciiIsOne && m.carryAt != pos && in.scope.stops.plain(text[pos:end]) {
		fields := tree.BeginFields(len(in.cells))
		for i := range in.cells {
			c := &in.cells[i]
			from := pos + c.offset
			pos = from + c.width
			if c.plain {
				fields.Add(c.name, trimEnd(text[from:pos], c.pad), from, pos)
			} else {
				tree.EndFields(&fields)
				m.store(c, text[from:pos], from, pos)
				fields = tree.BeginFields(len(in.cells) - i)
			}
		}
		tree.EndFields(&fields)
		return pos, true
	}
	// Otherwise each field is measured, as a character may take several bytes and the record may end early.
	for i := range in.cells {
		c := &in.cells[i]
		if from, end := pos+c.offset, pos+c.offset+c.width; c.plain && end <= len(text) && m.asciiIsOne && m.carryAt != pos && in.scope.stops.plain(text[pos:end]) {
			tree.Field(c.name, trimEnd(text[from:end], c.pad), from, end)
			pos = end
			continue
		}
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
	if m.earlyEnd && m.bytesOf == nil && m.seemsCountedInBytes(in, text[start:pos]) {
		m.remark(countedInBytes, in.node, start, pos)
	}
	return pos, true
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
