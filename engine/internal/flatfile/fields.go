package flatfile

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// readFields reads a run of delimited fields. The loop itself takes a field that simply runs up to
// a delimiter or is simply wrapped, and leaves all else to readField.
func (m *machine) readFields(in *instruction, pos int) (int, bool) {
	s, text, tree := in.scope, m.text, m.tree
	fields := tree.BeginFields(len(in.cells))
	// delimited says that the record's delimiter, of one byte, is known to stand at pos.
	delimited, stops := false, &s.stops
	for i := range in.cells {
		c := &in.cells[i]
		if delimited {
			pos++
		} else if c.lead {
			next, found := m.takeDelimiter(s.own, pos)
			if !found {
				if c.optional {
					continue
				}
				tree.EndFields(&fields)
				m.miss(noDelimiter, c.node, pos)
				return pos, false
			}
			pos = next
		}
		// The value is text[from:to], and the field ends at end. They differ only if it is wrapped.
		if from, to, end := pos, pos, pos; pos < len(text) && !c.slow {
			if text[pos] != c.wrap {
				for ; end+8 <= len(text); end += 8 {
					if found := stops.in(wordAt(text, end)); found != 0 {
						end += bits.TrailingZeros64(found) >> 3
						break
					}
				}
				to = end
			} else if closing := strings.IndexByte(text[pos+1:], c.wrap); closing >= 0 && c.simplyWrapped {
				from = pos + 1
				to = pos + 1 + closing
				end = pos + 2 + closing
			}
			// The first stop ends the field if a delimiter stands there. Any other stop needs readField.
			if end+1 < len(text) {
				delimited = int(text[end]) == s.ownByte
				if delimited && !c.takesSurplus || text[end] == '\r' && text[end+1] == '\n' && s.endsAtCRLF || !delimited && m.endsAtOuterDelimiter(s, end) {
					if value := text[from:to]; c.plain && (to == from || text[to-1] != c.pad) {
						fields.Add(c.name, value, pos, end)
					} else {
						tree.EndFields(&fields)
						m.store(c, value, pos, end)
						fields = tree.BeginFields(len(in.cells) - i)
					}
					pos = end
					continue
				}
			}
		}
		var ok bool
		tree.EndFields(&fields)
		pos, ok = m.readField(c, s, pos)
		if !ok {
			return pos, false
		}
		delimited = false
		fields = tree.BeginFields(len(in.cells) - i)
	}
	tree.EndFields(&fields)
	return pos, true
}

func (m *machine) endsAtOuterDelimiter(s *scope, pos int) bool {
	for _, d := range s.active {
		if m.has(d.text, pos) {
			return d != s.own
		}
	}
	return false
}

// readField reads one delimited field, with every rule.
func (m *machine) readField(c *cell, s *scope, start int) (int, bool) {
	n, text := c.node, m.text
	if n.wrap != "" {
		open := start
		for n.right && n.pad != "" && n.pad != n.wrap && m.has(n.pad, open) {
			open += len(n.pad)
		}
		if m.has(n.wrap, open) {
			return m.readWrapped(c, s, start, open)
		}
	}
	// Go from stop to stop until one is a delimiter. value collects the text before each escape character.
	escape := n.owner.escape
	value := ""
	from := start
	end := start
	for ; ; end++ {
		end = s.stops.next(text, end)
		if m.atEnd(end) {
			break
		}
		if escape != "" && escape != n.wrap && m.has(escape, end) {
			value = m.tree.Join(value, text[from:end])
			from = end + len(escape)
			end = m.afterEscaped(s, from) - 1
			continue
		}
		if d := m.anyDelimiterAt(s, end); d != nil {
			if d != s.own || !c.takesSurplus {
				break
			}
			// A record of one field is there to take its whole line.
			if len(n.owner.members) > 1 {
				m.remark(surplusDelimiter, n, end, min(end+len(d.text), len(text)))
			}
			continue
		}
		if text[end] != '\r' && text[end] != '\n' || len(s.active) == 0 {
			// Each control character is a stop, and a file of nothing but zeros would be slow to refuse.
			if text[end] == 0 && !slices.ContainsFunc(s.active, func(d *delimiter) bool { return d.text[0] == 0 }) {
				end = len(text) - len(strings.TrimLeft(text[end:], "\x00")) - 1
			}
			continue
		}
		if n.endsMessage() && m.lineEndClosesMessage(s, end) {
			break
		}
		m.remark(lineEndInField, n, end, end+1)
	}
	if from > start {
		value = m.tree.Join(value, text[from:end])
	} else {
		value = text[start:end]
		m.inspectBareValue(c, s, start, end)
	}
	m.store(c, value, start, end)
	return end, true
}

// inspectBareValue looks for signs that a value with no wrap or escape character was meant to end elsewhere.
func (m *machine) inspectBareValue(c *cell, s *scope, start, end int) {
	n, value := c.node, m.text[start:end]
	if n.wrap == "" && strings.HasPrefix(value, `"`) {
		m.remarkOnQuotes(n, s, start, end)
	}
	if c.undivided && value != "" {
		m.remark(undividedRecord, n, start, end)
	}
	if c.escaper == nil {
		return
	}
	escape := c.escaper.escape
	escapesDelimiter := strings.HasSuffix(value, escape) && !m.atEnd(end) && lineEndAt(m.text[end:]) == ""
	if escapesDelimiter || strings.Contains(value, escape+escape) {
		m.remark(outerEscape, n, start, end).other = c.escaper
	}
}

// endsMessage reports whether a message may end with this field.
func (n *node) endsMessage() bool {
	for ; n.parent != nil; n = n.parent {
		siblings := n.parent.children
		for i := len(siblings) - 1; n.parent.kind != choiceNode && siblings[i] != n; i-- {
			if !siblings[i].skippable() {
				return false
			}
		}
	}
	return true
}

// afterEscaped returns the end of what an escape character makes plain: a character, or a whole CRLF.
func (m *machine) afterEscaped(s *scope, pos int) int {
	if m.atEnd(pos) {
		return pos
	}
	if s.endsLines && m.has(crlf, pos) {
		return pos + len(crlf)
	}
	_, size := utf8.DecodeRuneInString(m.text[pos:])
	return pos + size
}

// readWrapped reads a field whose wrap character stands at open.
func (m *machine) readWrapped(c *cell, s *scope, start, open int) (int, bool) {
	n, text := c.node, m.text
	wrap, escape := n.wrap, n.owner.escape
	value, from := "", open+len(wrap)
	end, closing := from, -1
	for {
		// The next wrap character is searched for again only once an escape has passed it, which keeps this linear.
		if closing < end {
			next := strings.Index(text[end:], wrap)
			closing = end + next
			if next < 0 {
				m.atEnd(len(text))
				m.miss(unclosedWrap, n, open)
				return open, false
			}
		}
		if escape != "" && escape != wrap {
			if next := strings.Index(text[end:closing], escape); next >= 0 {
				value = m.tree.Join(value, text[from:end+next])
				from = end + next + len(escape)
				end = m.afterEscaped(s, from)
				continue
			}
		}
		// A doubled wrap character is data. BizTalk knows that only where it is the escape character too.
		end = closing + len(wrap)
		if !m.has(wrap, end) || m.bizTalk && escape != wrap {
			break
		}
		if escape != wrap {
			m.remark(doubledWrap, n, closing, end+len(wrap))
		}
		value, from = m.tree.Join(value, text[from:closing]), end
		end += len(wrap)
	}
	value = m.tree.Join(value, text[from:closing])
	// Only padding may stand between the closing character and the delimiter.
	for !m.atBoundary(s, end) && len(s.active) > 0 {
		switch {
		case n.pad != "" && !n.right && m.has(n.pad, end):
			end += len(n.pad)
			continue
		case hasLineEnd(text[open:end]) && lineEndAt(text[end:]) == "":
			m.miss(unclosedWrap, n, open) // the wrap character that seemed to close it opens a field of a later line
		default:
			m.miss(afterWrap, n, end)
		}
		return end, false
	}
	m.store(c, value, start, end)
	return end, true
}
