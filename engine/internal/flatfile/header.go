package flatfile

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// linesLookedAt bounds how many lines, and how many kinds of row, a check compares.
const linesLookedAt = 16

// longestChanceTag is the longest tag of a header that a value may start with by chance.
const longestChanceTag = 2

// headerLabels are the words, in their plain form, that show a line to be a header although its schema has no tag.
var headerLabels = [...]string{"h", "hdr", "head", "header", "start", "begin", "file", "batch"}

func (p *parser) readHeader(pos int) (int, *diag.Diagnostic) {
	header, lineEndPos := p.programFor(p.header, pos)
	if !p.BizTalk && !p.atEnd(pos) && p.isBlankLine(pos) && !header.root.takesBlank() {
		return p.skipBlankLines(pos), nil
	}
	item := p.readPart(p.header, header, pos, interchange.Header)
	next := item.Span.End
	if item.Failure == nil {
		next = p.afterSeparator(header, next)
	}
	if p.needsMore {
		return pos, nil
	}
	if item.Failure == nil {
		item.Failure = p.inspectHeader(header, item.Span)
	} else {
		p.blameHeader(item.Failure, pos)
	}
	if item.Failure == nil {
		p.within = &interchange.Context{Role: "header", Document: xmldoc.Clone(item.Document), Opening: strings.Clone(p.text[pos:next])}
		p.rememberHeader()
	}
	p.decideLines(header, lineEndPos, next)
	p.phase = beforeMessages
	return next, p.add(item)
}

// linesOf returns the first lines of some text that are not empty.
func (l *Layout) linesOf(text string) []string {
	var lines []string
	terminator := strings.Trim(l.terminator, crlf)
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\r' || r == '\n' || string(r) == terminator }) {
		lines = append(lines, line)
		if len(lines) == linesLookedAt {
			break
		}
	}
	return lines
}

// titledRecords returns the records whose fields a header's line may name: the body's rows, and the header's own.
func (p *parser) titledRecords() []*node {
	var records []*node
	if p.body != nil {
		records = slices.Clone(p.body.rows[:min(len(p.body.rows), linesLookedAt)])
	}
	for _, n := range p.header.lines[:min(len(p.header.lines), linesLookedAt)] {
		if n.tag == "" {
			records = append(records, n)
		}
	}
	return slices.DeleteFunc(records, func(n *node) bool { return len(n.members) < 2 })
}

// excuseTitles takes back the doubts about a header that is a row of titles. Its words are not data,
// and its schema is often a copy of the body's, types and all.
func (p *parser) excuseTitles(header *program, span diag.Span) {
	const excused = 1<<wrongType | 1<<badDate | 1<<ambiguousNumber | 1<<keptQuotes | 1<<surplusDelimiter
	if p.reader.remarks.set&excused == 0 || header.root.allTagged() {
		return
	}
	isBodySchema := p.body != nil && p.body.element == header.element
	lines := header.linesOf(p.text[span.Start:span.End])
	for _, record := range p.titledRecords() {
		for _, line := range lines {
			values := header.valuesOf(nil, record, line)
			if record.titles.areIn(values) || isBodySchema && countIf(values, hasLetter) == len(values) {
				p.reader.remarks.set &^= excused
			}
		}
	}
}

// inspectHeader returns the error for a header whose titles are in another order than the fields,
// or for a file that has no header, so that its first message was read as one.
func (p *parser) inspectHeader(header *program, span diag.Span) *diag.Diagnostic {
	text := p.text[span.Start:span.End]
	for _, record := range p.titledRecords() {
		for _, line := range header.linesOf(text) {
			if record.movedTitle(header.valuesOf(nil, record, line)) >= 0 {
				start := span.Start + strings.Index(text, line)
				return p.doubt(inSchema(header.explainMovedTitle(record, line).At(at(start, start+len(line))), record), record)
			}
		}
	}
	if p.body == nil || p.tagProvesHeader(span.Start) || !p.headerIsAMessage(header, span.Start) {
		return nil
	}
	d := diag.Errorf("header-fits-body", "this line would be read as the header, but it looks like a message").At(at(span.Start, span.Start)).
		Hintf("if the file has no header, its first message would be lost: leave the header schema out, or give the header a tag_name that no row can start with")
	return p.doubt(inSchema(d, header.root), header.root)
}

// tagProvesHeader reports whether the header's tag at pos cannot be the start of a row's first value, as H is of Hans.
func (p *parser) tagProvesHeader(pos int) bool {
	if !p.header.root.allTagged() {
		return false
	}
	header, _ := p.programFor(p.header, pos)
	isLong := len(tagOf(p.tagAmong(header, header.root.firsts, pos))) > longestChanceTag
	return isLong || p.body.root.allTagged() || !p.tagStartsWord(p.header, pos)
}

// headerIsAMessage reports whether the line at start, which fits the header, is probably the body's.
func (p *parser) headerIsAMessage(header *program, start int) bool {
	body, _ := p.programFor(p.body, start)
	if body.root.allTagged() {
		return p.parses(body, start)
	}
	first := slices.IndexFunc(body.root.firsts, func(n *node) bool {
		return n.kind == recordNode && n.titles != nil && p.fitOf(body, n, start) == cleanFit
	})
	if first < 0 || body.terminator == "" {
		return false
	}
	row := body.root.firsts[first]
	next := p.nextLine(body, start)
	values := body.valuesOf(nil, row, FirstLine(p.text[start:next]))
	hasOwnDate := slices.ContainsFunc(header.nodes, (*node).isDated) && !slices.ContainsFunc(row.members, (*node).isDated)
	if !slices.ContainsFunc(values, isFigure) || row.titles.countNamed(values) > 0 || hasOwnDate || slices.Contains(headerLabels[:], plainName(values[0])) {
		return false
	}
	if slices.ContainsFunc(row.members, func(n *node) bool { return n.form != nil }) {
		return true // the line has passed the test of the row's types
	}
	if slices.ContainsFunc(header.lines, func(n *node) bool { return n.titles != nil && row.titles.areIn(n.titles.names) }) {
		return true // the header's schema is for titles, and titles are words
	}
	below := body.valuesOf(nil, row, FirstLine(p.text[next:p.nextLine(body, next)]))
	return len(values) > 2 && slices.EqualFunc(values, below, func(a, b string) bool { return looksNumeric(a) == looksNumeric(b) })
}

func (n *node) isDated() bool { return n.form != nil && isoPattern(n.builtin) != "" }

// blameHeader says that a failure is the header's, and looks for a file that has none.
func (p *parser) blameHeader(failure *diag.Diagnostic, start int) {
	failure.Restatef("in the header, %s", failure.Statement())
	if p.body == nil || failure.Fix != nil {
		return
	}
	body, _ := p.programFor(p.body, start)
	if slices.ContainsFunc(body.root.firsts, func(first *node) bool { return first.kind == recordNode && p.fitOf(body, first, start) == cleanFit }) {
		failure.Hintf("the first line fits the body, so this file seems to have no header; leave the header schema out")
	}
}

// rememberHeader readies the search for the header's lines in the body.
func (p *parser) rememberHeader() {
	p.headerLines, p.reader.headerBytes = nil, byteSet{}
	if p.within == nil {
		return
	}
	for _, line := range p.header.linesOf(p.within.Opening) {
		if hasLetter(line) {
			p.headerLines = append(p.headerLines, line)
			p.reader.headerBytes.add(line[0])
		}
	}
}

// repeatsHeader reports whether the line at pos is one of the header's again, or is another header with its tag.
func (p *parser) repeatsHeader(pos int, line string) bool {
	if p.within == nil {
		return false
	}
	if slices.Contains(p.headerLines, line) {
		return true
	}
	if !p.header.root.allTagged() {
		return false
	}
	header, _ := p.programFor(p.header, pos)
	tagged := p.tagAmong(header, header.root.firsts, pos)
	return tagged != nil && (len(tagged.tag) > longestChanceTag || p.standsAlone(tagged, pos)) && p.fitOf(header, tagged, pos) == cleanFit
}

// headerStartsAt is repeatsHeader for a line that has not been read, and that has no tag of the body's.
func (p *parser) headerStartsAt(body *program, pos int) bool {
	if p.within == nil || body.terminator == "" || p.tagAmong(body, body.tagged, pos) != nil {
		return false
	}
	pos = p.afterMark(pos)
	return p.repeatsHeader(pos, strings.TrimRight(p.text[pos:p.nextLine(body, pos)], body.terminator+crlf))
}

func explainRepeatedHeader() *diag.Diagnostic {
	return diag.Errorf("header-repeats", "this line is the header again, but a file has only one").
		Hintf("two files were probably joined: split them here. If such files have a header for each part, move its record into the body's schema")
}

// startsAnotherFile reports whether a failure shows a second header that may differ from the first.
// Reading cannot go on then, because the messages after it would get the first header's values.
func (p *parser) startsAnotherFile(failure *diag.Diagnostic) bool {
	if failure == nil || failure.Code != doubtCodes[repeatedHeader] {
		return false
	}
	return len(p.headerLines) != 1 || p.text[failure.Span.Start:failure.Span.End] != p.headerLines[0]
}
