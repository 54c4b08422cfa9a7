package flatfile

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// quoting is what is needed to follow quoted values through a line that does not match its layout.
type quoting struct {
	// wrap and escape are the first of each in the layout. Files have quotation marks even where the schema has none.
	wrap, escape string
	// edges are the first and last bytes of the delimiters, beside which a value starts or ends.
	edges byteSet
	// fewestFields is the least number of required fields in a delimited line.
	fewestFields int
}

func (c *compiler) findQuoting() {
	q := &c.quoting
	q.edges.add('\r')
	q.edges.add('\n')
	for _, n := range c.nodes {
		if q.wrap == "" {
			q.wrap = n.wrap
		}
		if q.escape == "" {
			q.escape = n.escape
		}
		if n.delimiter != "" {
			q.edges.add(n.delimiter[0])
			q.edges.add(n.delimiter[len(n.delimiter)-1])
		}
	}
	for _, n := range c.lines {
		if required := countWhile(n.members, isRequiredField); n.delimiter != "" && (q.fewestFields == 0 || required < q.fewestFields) {
			q.fewestFields = max(required, 1)
		}
	}
	// A delimited file may be quoted although its schema does not say so.
	if q.wrap == "" && q.fewestFields > 0 {
		q.wrap = `"`
	}
}

// nextRecord returns the start of the first line after the one at start that is not inside a value.
// The line may be damaged, so there are two ways to read it, and the one that takes more is the safe one.
func (p *parser) nextRecord(program *program, start int) int {
	return max(p.afterWrappedValues(program, start), p.afterPairedWraps(program, start))
}

// afterPairedWraps pairs an odd wrap character in the line at start with one nearby that closes a value and opens none.
// It returns the start of the line after that, or start if there is no such pair.
func (p *parser) afterPairedWraps(program *program, start int) int {
	q := &program.quoting
	lineEnd := p.nextLine(program, start)
	if q.wrap == "" || program.terminator == "" || strings.Count(p.text[start:lineEnd], q.wrap)%2 == 0 {
		return start
	}
	for line := lineEnd; line-lineEnd < longestLine && !p.atEnd(line); {
		next := p.nextLine(program, line)
		text := strings.ReplaceAll(p.text[line:next], q.wrap+q.wrap, "")
		if strings.Count(text, q.wrap)%2 == 1 {
			before, after, _ := strings.Cut(text, q.wrap)
			before = strings.TrimRight(before, " ")
			opens := before != "" && q.edges.has(before[len(before)-1])
			if opens || after != "" && !q.edges.has(after[0]) {
				break
			}
			return next
		}
		line = next
	}
	return start
}

// afterWrappedValues reads the line at start by a lenient rule: a wrap character after a delimiter opens a value,
// one before a delimiter closes it, and any other is text.
func (p *parser) afterWrappedValues(program *program, start int) int {
	q := &program.quoting
	lineEnd := p.nextLine(program, start)
	if q.wrap == "" && q.escape == "" {
		return lineEnd
	}
	pos := p.afterMark(start)
	if tagged := p.tagAmong(program, program.tagged, start); tagged != nil {
		if tagged.positional {
			return lineEnd
		}
		pos += len(tagged.tag)
	}
	for atValueStart := true; pos < lineEnd; {
		rest := p.text[pos:]
		switch {
		case q.escape != "" && q.escape != q.wrap && strings.HasPrefix(rest, q.escape):
			pos += len(q.escape)
			pos = min(pos+max(len(lineEndAt(p.text[pos:])), 1), len(p.text))
			atValueStart = false
		case atValueStart && q.wrap != "" && strings.HasPrefix(rest, q.wrap):
			end, closed := p.afterQuoted(program, pos, lineEnd)
			if !closed {
				return p.afterUnclosed(program, at(start, lineEnd), end)
			}
			pos = end
			atValueStart = false
		default:
			atValueStart = q.edges.has(rest[0]) || atValueStart && rest[0] == ' '
			pos++
			continue
		}
		if pos >= lineEnd {
			lineEnd = p.nextLine(program, pos)
		}
	}
	return lineEnd
}

// afterQuoted returns the end of the value that opens at open. If it is never closed, that is where another
// value opens on a later line, or the end of the text.
func (p *parser) afterQuoted(program *program, open, lineEnd int) (end int, closed bool) {
	q, limit := &program.quoting, len(p.text)
	if !program.shields {
		limit = min(limit, lineEnd+longestLine) // a quotation mark that the schema does not know of is most often text
	}
	for pos := open + len(q.wrap); ; {
		next := strings.Index(p.text[min(pos, limit):limit], q.wrap)
		if next < 0 {
			p.atEnd(limit)
			return limit, false
		}
		mark := pos + next
		pos = mark + len(q.wrap)
		after := len(p.text) - len(strings.TrimLeft(p.text[pos:], " "))
		switch {
		case q.escape != "" && q.escape != q.wrap && strings.HasSuffix(p.text[:mark], q.escape):
		case p.atEnd(after) || q.edges.has(p.text[after]):
			return pos, true
		case strings.HasPrefix(p.text[pos:], q.wrap):
			pos += len(q.wrap)
		case mark >= lineEnd && q.edges.has(p.text[len(strings.TrimRight(p.text[:mark], " "))-1]):
			return mark, false
		}
	}
}

// afterUnclosed returns where to go on after a line with a value that is still open at end. If the line has all
// its fields and the file is not cut short, it lacks only a wrap character. Otherwise the lines below are its own.
func (p *parser) afterUnclosed(program *program, line diag.Span, end int) int {
	edges := 0
	for _, b := range []byte(strings.TrimRight(p.text[line.Start:line.End], crlf)) {
		if program.quoting.edges.has(b) {
			edges++
		}
	}
	isCutShort := end == len(p.text) && program.lineStart(p.text, line.Start, end) < end
	switch {
	case !program.shields || edges+1 >= program.quoting.fewestFields && !isCutShort:
		return line.End
	case end == len(p.text):
		return end
	}
	return program.lineStart(p.text, line.End, end)
}

// remarkOnQuotes looks at a field that starts with a quotation mark, although it has no wrap character.
func (m *machine) remarkOnQuotes(n *node, s *scope, start, end int) {
	value := m.text[start:end]
	if size := quotedLength(value); size > 0 {
		if strings.TrimRight(value[size:], " ") == "" {
			m.remark(keptQuotes, n, start, end)
		}
		return
	}
	// The value is still open, so see whether a quotation mark closes it at the end of a later field.
	for pos := end; pos-end < longestLine && !m.atEnd(pos); pos++ {
		if m.text[pos] != '"' {
			continue
		}
		if m.has(`"`, pos+1) {
			pos++
			continue
		}
		if m.atBoundary(s, pos+1) && value != `"` {
			m.remark(splitQuotes, n, start, pos+1)
		}
		return
	}
}
