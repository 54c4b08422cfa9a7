package flatfile

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// readFields reads a run of delimited fields, each in the quickest of three ways that suits it: setBareFields takes
// many at once, cutSimple finds the end of one that is simply wrapped or needs converting, and readField has every rule.
func (m *machine) readFields(s *scope, cells []cell, pos int) (int, bool) {
	m.tree.Reserve(len(cells))
	for i := 0; i < len(cells); i++ {
		c := &cells[i]
		if c.lead {
			if pos < len(m.text) && int(m.text[pos]) == s.ownByte {
				pos++
			} else if next, found := m.takeDelimiter(s.own, pos); found {
				pos = next
			} else if c.optional {
				continue
			} else {
				m.miss(noDelimiter, c.node, pos)
				return pos, false
			}
		}
		if c.plainRun > 0 && pos < len(m.text) && m.text[pos] != c.wrap {
			unread, end := s.setBareFields(m.tree.BeginFields(c.plainRun), c, m.text, pos)
			if added := c.plainRun - unread; added > 0 {
				m.endFields(cells[i:][:added])
				i += added - 1
				pos = end
				continue
			}
		}
		m.wasAllBare = false
		if value, end, found := m.cutSimple(c, s, pos); found {
			m.store(c, value, pos, end)
			pos = end
			continue
		}
		var ok bool
		pos, ok = m.readField(c, s, pos)
		if !ok {
			return pos, false
		}
	}
	return pos, true
}

// setBareFields sets the plain run of fields that starts with a cell at pos, while each is not wrapped and its first stop
// is the record's delimiter or its usual end. It returns how many of the run are left, and where the last that it
// has set ends. XML allows all that they hold, which is ASCII and characters of two bytes.
//
// The loop makes no call, which would keep its variables out of registers. So would those of a caller.
//
//go:noinline
func (s *scope) setBareFields(fields xmldoc.Fields, c *cell, text string, pos int) (unread, end int) {
	// A word that starts no later than this has one more byte after it.
	lastWord := len(text) - 9
	for pos <= lastWord && byteAt(text, pos) != c.wrap {
		for end = pos; ; {
			if found := s.stops.odd(wordAt(text, end)); found == 0 {
				end += 8
			} else {
				end += bits.TrailingZeros64(found) >> 3
				if int(byteAt(text, end)) == c.divider || s.endsAt(text, end) {
					break
				}
				if !xmldoc.IsTwoByteCharacter(byteAt(text, end), byteAt(text, end+1)) {
					return c.plainRun, pos - 1
				}
				end += 2
			}
			if end > lastWord {
				return c.plainRun, pos - 1
			}
		}
		stop := end
		for stop > pos && byteAt(text, stop-1) == c.pad {
			stop--
		}
		fields.Set(c.name, partOf(text, pos, stop), pos, end)
		if c.nextPlain == nil || int(byteAt(text, end)) != c.divider {
			return c.plainRun - 1, end
		}
		c = c.nextPlain
		fields = fields.Rest()
		pos = end + 1
	}
	return c.plainRun, pos - 1
}

// cutSimple finds a field that is bare or simply wrapped, and that has no stop before its delimiter.
func (m *machine) cutSimple(c *cell, s *scope, pos int) (value string, end int, found bool) {
	text := m.text
	switch {
	case c.slow || pos == len(text):
		return "", 0, false
	case text[pos] != c.wrap:
		end = s.stops.next(text, pos)
		value = text[pos:end]
	default:
		size := strings.IndexByte(text[pos+1:], c.wrap)
		if size < 0 || !c.simplyWrapped {
			return "", 0, false
		}
		value, end = text[pos+1:][:size], pos+size+2
	}
	if end+1 >= len(text) {
		return "", 0, false
	}
	if int(text[end]) == s.ownByte {
		return value, end, !c.takesSurplus
	}
	return value, end, s.endsAt(text, end) || m.endsAtOuterDelimiter(s, end)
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
