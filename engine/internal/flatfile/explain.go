package flatfile

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// failure is all that is known about a message that did not match.
type failure struct {
	*parser
	attempt // the most telling one
	which   *part
	program *program
	start   int
	tried   []attempt
	// open is the element that was being read, in the document as far as it parsed.
	open xmldoc.Node
}

// explain reads a failed message twice more: to find its most telling attempt, and to stop there.
func (p *parser) explain(which *part, program *program, start int) (item interchange.Item, furthest int) {
	m, tree := &p.reader, &p.window.Tree
	if m.exhausted {
		document := tree.OpenDocument()
		tree.Close()
		d := diag.Errorf("too-much-backtracking", "no reading of this message was found within the limit of %d steps back", maxVisits).At(at(start, start)).
			Hintf(`the layout has too many ways to match; give its optional records tags, or set parser_optimization="speed"`)
		return interchange.Item{Span: at(start, start), Document: document, Within: p.within, Failure: inSchema(d, program.root)}, start
	}
	supervisor, mark := m.supervisor, tree.Mark()
	m.trace = &p.tracing
	defer func() { m.trace = nil }()

	// The first run collects the attempts. If the message matches, what follows it is the fault.
	m.trace.reset(start, 0)
	_, end, matched := p.read(program, start, supervisor)
	f := &failure{parser: p, which: which, program: program, start: start, tried: m.trace.furthest()}
	tree.Rewind(mark)
	if len(f.tried) == 0 || matched && (f.tried[0].pos < end || f.tried[0].weight() == 0) {
		f.tried = []attempt{{reason: leftover, node: program.root, pos: end, line: program.lineStart(p.text, start, end), serial: unbounded}}
	}
	f.attempt = f.tried[0]

	// The second run halts at the chosen attempt, and leaves open the elements that it was inside.
	m.trace.reset(start, f.serial)
	document, _, matched := p.read(program, start, supervisor)
	f.open = document
	if !matched {
		f.open = tree.Current()
		for open := f.open; open.Valid(); open = open.Parent() {
			open.SetSpan(open.Span().Start, f.pos)
			tree.Close()
		}
		document.SetSpan(start, f.pos)
	}
	item = interchange.Item{Span: at(start, f.pos), Document: document, Within: p.within}
	item.Failure = f.diagnose()
	if program.tidies {
		item.Document = program.tidy(document)
	}
	return item, f.pos
}

// diagnose tries the causes that explain a whole file, then those of a line, then the attempt's own.
func (f *failure) diagnose() *diag.Diagnostic {
	lineEnd := f.pos + len(FirstLine(f.text[f.pos:min(f.pos+longestLine, len(f.text))]))
	if lineEnd-f.pos < longestLine {
		f.atEnd(lineEnd + 1)
	}
	for _, cause := range [...]func() *diag.Diagnostic{f.wrongEncoding, f.wrongLineEnds, f.notARecord} {
		if d := cause(); d != nil {
			return d
		}
	}
	// These shift the fields, and so explain a failure further on.
	if d := f.firstFlaw(f.program, 1<<splitQuotes|1<<outerEscape); d != nil {
		return d
	}
	var d *diag.Diagnostic
	switch {
	case f.line == len(f.text) || f.reason == anothersLine || f.reason == wrongTag && f.pos == len(f.text):
		d = f.missingRecord()
	case f.reason == wrongTag:
		d = f.unexpectedLine()
	case f.reason == noDelimiter:
		d = f.missingField()
	case f.reason == tooShort:
		d = f.shortRecord()
	case f.reason == leftover:
		d = f.leftoverText()
	default:
		d = f.brokenWrap()
	}
	f.suspectFrame(d)
	f.listTried(d)
	return f.blameGreed(d)
}

// longestRetried bounds how much of a message is read again in complexity mode, which takes a second tree and more.
const longestRetried = 8 << 20

// longestLine bounds how much of a line is searched for a cause.
const longestLine = 4 << 10

// lineText returns the failed line, without its end.
func (f *failure) lineText() string {
	limit := min(f.pos+longestLine, len(f.text))
	for limit < len(f.text) && !utf8.RuneStart(f.text[limit]) {
		limit++
	}
	line := f.text[f.line:limit]
	if end := f.program.terminator; end != "" && lineEndAt(end) == "" {
		line, _, _ = strings.Cut(line, end)
		return line
	}
	from := max(f.pos-f.line, 0)
	return line[:from+len(FirstLine(line[from:]))]
}

func (f *failure) wrongEncoding() *diag.Diagnostic {
	line := f.lineText()
	d := f.invalidBytes(at(f.start, f.line+len(line)))
	if d == nil && (f.phase != amongMessages || strings.Contains(line, "\x00")) {
		d = diag.Errorf("wrong-encoding", "the text makes no sense as %s", strings.ToUpper(f.Encoding.Name())).At(at(f.start, f.start))
		if !f.Encoding.Suggest(d, f.text[:f.line+len(line)], f.start) {
			return nil
		}
	}
	return d
}

func (f *failure) wrongLineEnds() *diag.Diagnostic {
	program := f.program
	if f.phase != amongMessages && program.hasLineEnds {
		if d := f.spelledLineEnds(f.start, true); d != nil {
			return d
		}
	}
	if program.lineEnd == "" {
		return nil
	}
	if pos := f.foreignLineEnd(); pos >= 0 {
		found := lineEndAt(f.text[pos:])
		d := diag.Errorf("line-end-differs", "this line ends in %s, but the schema says %s", nameOf(found), nameOf(program.fileLineEnd)).At(at(pos, pos+len(found))).
			Hintf("Git or a file transfer may have changed the line ends; save the file with %s, or change the schema's delimiter", nameOf(program.fileLineEnd))
		return program.offerLineEnd(d, found)
	}
	if pos := strings.Index(f.lineText(), nextLineCharacter); pos >= 0 && f.phase != amongMessages {
		return program.offerLineEnd(explainNextLine(f.line+pos, program.lineEnd), nextLineCharacter)
	}
	return nil
}

// foreignLineEnd returns the first line end up to the failure that the program does not take for one, or -1.
func (f *failure) foreignLineEnd() int {
	if f.program.looseLineEnds {
		return -1
	}
	own := f.program.fileLineEnd
	pos := f.start + len(FirstLine(f.text[f.start:f.pos]))
	for pos < f.pos && strings.HasPrefix(f.text[pos:], own) {
		pos += len(own)
		pos += len(FirstLine(f.text[pos:max(pos, f.pos)]))
	}
	if found := lineEndAt(f.text[pos:]); found == "" || found == own {
		return -1
	}
	return pos
}

func explainNextLine(pos int, lineEnd string) *diag.Diagnostic {
	return diag.Errorf("line-end-differs", "this line ends in NEL (U+0085), a mainframe's line end, but the schema says %s", nameOf(lineEnd)).At(at(pos, pos+2)).
		Hintf("transfer the file in text mode, or change the schema's delimiter to 0x85")
}

// notARecord recognises the lines that programs and people add to a file.
func (f *failure) notARecord() *diag.Diagnostic {
	line := f.lineText()
	switch {
	case looksLikeFiller(line) && f.Filler == "" && f.fillerRun(f.line):
		return probableFiller(f.text, f.line, "where a record should be")
	case looksLikeFiller(line) && line == f.Filler:
		return diag.Errorf("probable-filler", "a filler line stands before the end of the file").At(at(f.line, f.line+len(line))).
			Hintf("two files were probably joined; split them after the filler")
	case isSeparatorLine(FirstLine(f.text[f.start:])):
		return explainSeparatorLine(f.text, f.start)
	case f.which == f.body && f.headerStartsAt(f.program, f.line):
		return explainRepeatedHeader().At(at(f.line, f.line+len(line)))
	case strings.HasPrefix(line, byteOrderMark):
		return diag.Errorf("unexpected-record", "a byte order mark stands inside the file").At(at(f.line, f.line+3)).
			Hintf("two files were probably joined; remove the mark")
	case f.pos == len(f.text) && f.reason == leftover && f.BizTalk && hasLineEnd(f.program.terminator) && f.line < f.pos && !strings.HasSuffix(line, ctrlZ):
		return diag.Errorf("no-final-line-end", "the last line has no line end, which a postfix record requires").At(at(f.pos, f.pos)).
			Hintf("check that the file is whole and end its last line, or run without --biztalk")
	case f.line < len(f.text):
		return f.explainStray(f.line)
	}
	return nil
}

// explainStray names text that holds no data at all.
func (p *parser) explainStray(pos int) *diag.Diagnostic {
	switch {
	case strings.HasPrefix(p.text[pos:], "\x00\x00") && p.atEnd(len(p.text)-len(strings.TrimLeft(p.text[pos:], "\x00"))):
		return diag.Errorf("leftover-text", "the file ends in %d NUL bytes", len(p.text)-pos).At(at(pos, len(p.text))).
			Hintf("a binary transfer or a tape probably padded it to a whole block; remove them")
	case strings.HasPrefix(p.text[pos:], ctrlZ) && p.BizTalk:
		return diag.Errorf("final-ctrl-z", "the file ends with a Ctrl-Z (0x1A), an old end-of-file mark").At(at(pos, pos+1)).
			Hintf("remove it, or run without --biztalk")
	case lineEndAt(p.text[pos:]) != "" && p.BizTalk:
		return diag.Errorf("blank-line", "no record takes this blank line").At(at(pos, pos+1)).Hintf("remove it, or run without --biztalk")
	}
	return nil
}

// expected lists records with their tags.
func expected(records []*node) string {
	var names []string
	for _, n := range records {
		name := n.label()
		if n.tag != "" {
			name += " (tag " + quote(n.tag) + ")"
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return alternatives(names)
}

// candidates returns the records that were tried on the failed line, in the schema's order.
func (f *failure) candidates() []*node {
	var records []*node
	for _, a := range f.tried {
		n := a.node.line()
		if a.reason == wrongTag {
			n = a.node
		}
		if a.reason == noDelimiter && n == a.node && len(n.firsts) > 0 {
			records = append(records, n.firsts...)
		} else if a.pos >= f.pos || f.reason != wrongTag {
			records = append(records, n)
		}
	}
	slices.SortFunc(records, func(a, b *node) int { return a.index - b.index })
	return slices.Compact(records)
}

func (f *failure) missingRecord() *diag.Diagnostic {
	records := f.candidates()
	if last := records[len(records)-1]; !last.avoidable {
		records = []*node{last}
	}
	what := "the file ends"
	hint := "the file was probably cut short; if the record is not always there, set minOccurs=\"0\" on it"
	if f.reason == anothersLine {
		what = "the message ends"
		hint = "this line belongs to a later record or the trailer; if the record is not always there, set minOccurs=\"0\" on it"
	}
	d := diag.Errorf("missing-record", "%s where %s should be", what, expected(records)).At(at(f.pos, f.pos)).Hintf("%s", hint)
	return inSchema(d, records[len(records)-1])
}

func (f *failure) unexpectedLine() *diag.Diagnostic {
	rest := f.lineText()[min(f.pos-f.line, len(f.lineText())):]
	records := f.candidates()
	d := diag.Errorf("unexpected-record", "found %s where %s should be", quoteValue(rest), expected(records)).At(at(f.pos, f.pos+len(rest)))
	d = inSchema(d, f.node)
	if lineEndAt(f.text[f.pos:]) != "" && f.program.terminator != "" && !hasLineEnd(f.program.terminator) {
		return f.lineEndAfterTerminator(d)
	}
	if known := f.tagAmong(f.program, f.program.tagged, f.pos); known != nil && !slices.Contains(records, known) {
		if shorter := f.tagAmong(f.program, records, f.pos); shorter != nil && slices.Contains(shorter.longerTags, known) {
			d.Accept = doubtCodes[lineTaken] + ":" + shorter.name.Local
		}
		return d.Notef("found", known.location, "the line has the tag of %s, which cannot come here", known.label()).
			Hintf(`a record is missing before this one, or the records are in another order, or %s occurs more often than its maxOccurs allows`, known.name.Local)
	}
	for _, n := range records {
		if n.tag == "" {
			continue
		}
		switch place := strings.Index(rest, n.tag); {
		case n.ignoresTagOffset():
			return d.Hintf("%s is delimited, so its tag must start the line: tag_offset has an effect only in a positional record. "+
				"Make the record positional, or remove its tag and tell the lines apart in a map", n.label())
		case len(rest) >= n.tagOffset+len(n.tag) && strings.EqualFold(rest[n.tagOffset:n.tagOffset+len(n.tag)], n.tag):
			// The fix shows the input, but only the schema's own tag in another case.
			return offer(d.Hintf("tags are case-sensitive, and this one differs from %s only in case", quote(n.tag)), n.info, "tag_name", rest[n.tagOffset:n.tagOffset+len(n.tag)])
		case place == 1 && rest[0] == '"':
			d.Hintf("the tag is in quotation marks, as Excel writes it; a wrap character never applies to a tag, so make the marks part of tag_name")
			return offer(d, n.info, "tag_name", `"`+n.tag+`"`)
		case place > 0 && strings.TrimSpace(rest[:place]) == "" && n.tagOffset == 0:
			return d.Hintf("the tag %s comes after %s; remove the indentation", quote(n.tag), count(place, "space"))
		case place >= 0 && n.positional && len(n.tag) > 1:
			offset := f.program.width(rest[:place])
			d.Hintf("the tag %s stands at offset %d, but tag_offset is %d; offsets count from 0", quote(n.tag), offset, n.tagOffset)
			return offer(d, n.info, "tag_offset", strconv.Itoa(offset))
		}
	}
	if f.phase == atStart && f.line == f.start {
		return d.Hintf("the file does not start as its schema does; the schema may be for another kind of file, or the file may have a header (--header)")
	}
	return d.Hintf("no record that may come here has this line's tag; correct the line, or add its record to the schema")
}

func (n *node) ignoresTagOffset() bool {
	offset, _ := n.info.Get("tag_offset")
	return !n.positional && strings.Trim(offset, "0 ") != ""
}

func (f *failure) lineEndAfterTerminator(d *diag.Diagnostic) *diag.Diagnostic {
	terminator := f.program.terminator
	lineEnd := lineEndAt(f.text[f.pos:])
	d.Restatef("a line end follows the delimiter %s, but the schema has none", quote(terminator))
	d.Hintf("add %s to the child_delimiter, or remove the line ends from the file", nameOf(lineEnd))
	for record := f.node.owner; record != nil; record = record.owner {
		if record.delimiter == terminator {
			d = offerDelimiter(d, record, terminator+lineEnd)
		}
	}
	return d
}

// suspectFrame explains a first or last line that is unlike the others as a header or trailer that has no schema.
func (f *failure) suspectFrame(d *diag.Diagnostic) {
	if f.which != f.body || f.program.terminator == "" || f.line == len(f.text) || d.Fix != nil || f.weight() != 1 || f.reason > tooShort || f.piece {
		return
	}
	next := f.nextLine(f.program, f.pos)
	switch {
	case f.phase == atStart && f.line == f.start && !f.atEnd(next) && f.startsMessage(f.program, f.program.root.firsts, next):
		d.Hintf("the next line fits, so this one may be a title or a header: give its schema with --header (header: under receive), or remove it. Otherwise, %s", d.Advice())
	case f.trailer == nil && (f.phase == amongMessages || f.line > f.start) && next > f.pos && f.atEnd(f.afterBlankLines(next)):
		d.Hintf("this is the file's last line, so it may be a trailer: give its schema with --trailer (trailer: under receive). Otherwise, %s", d.Advice())
	}
}

// listTried notes each other record that was tried on the failed line, and why it lost.
func (f *failure) listTried(d *diag.Diagnostic) {
	const most = 6
	if f.reason == wrongTag || f.line == len(f.text) {
		return // the message lists them
	}
	listed := []*node{f.node.line()}
	for _, a := range f.tried {
		n := a.node.line()
		if slices.Contains(listed, n) || a.weight() == 0 || len(listed) > most {
			continue
		}
		listed = append(listed, n)
		d.Notef("tried", n.location, "%s: %s", n.label(), a.why())
	}
	if f.which == f.body && f.trailerTagged && f.line == f.start {
		d.Notef("tried", f.trailer.root.location, "the trailer: the line is not %s", expected(f.trailer.root.firsts))
	}
	if known := f.tagAmong(f.program, f.program.tagged, f.line); known != nil && f.node.line().tag == "" && !slices.Contains(listed, known) && f.standsAlone(known, f.line) {
		d.Notef("found", known.location, "the line has the tag of %s, which cannot come here", known.label())
		d.Hintf("a record is probably missing before this line, or the records are in another order")
		d.Fix = nil
	}
}

func (a attempt) why() string {
	switch a.reason {
	case anothersLine:
		return "the line belongs to a later record"
	case wrongTag:
		return "its tag " + quote(a.node.tag) + " is not there"
	case noDelimiter:
		return "there is no delimiter before " + a.node.label()
	case leftover:
		return "text is left over after " + a.node.label()
	case tooShort:
		return "the line ends inside " + a.node.label()
	}
	return "the wrap characters of " + a.node.label() + " do not pair"
}

// blameGreed looks for an earlier record that took what a later one needed.
func (f *failure) blameGreed(d *diag.Diagnostic) *diag.Diagnostic {
	if f.reason > noDelimiter && f.line < len(f.text) {
		return d
	}
	// First suspect: a line that bears the wanted tag was read as something else.
	document := f.open.Document()
	taken := false
	for _, wanted := range f.candidates() {
		if taker := f.takerOf(wanted, document.FirstElement()); taker.Valid() && !taken {
			taken, d.Code = true, "line-taken"
			d.Restatef("%s took the line of %s, so %s", taker.Name().Local, wanted.label(), d.Statement())
			d.NoteAt("taken", taker.Span(), "%s took this line, which has the tag of %s", taker.Name().Local, wanted.label()).
				Hintf("%s comes first and has no tag, or one that starts the same, so it takes any line that fits; give it a tag_name of its own", taker.Name().Local)
		}
	}
	// Second suspect: speed mode kept a wrong choice. That is so if complexity mode gets past this place.
	if f.program.backtracks || !f.program.hasChoices || f.pos-f.start > longestRetried {
		return d
	}
	thorough := f.which.thorough[f.program.mode]()
	if _, end, ok := f.probe(thorough, f.start); ok && end >= f.pos && (end > f.line || f.line == len(f.text)) {
		return f.program.offerComplexity(d)
	}
	return d
}

// takerOf returns the last line under element that bears the tag of wanted but was read as something else.
func (f *failure) takerOf(wanted *node, element xmldoc.Node) (taker xmldoc.Node) {
	if wanted.tag == "" || !wanted.isLine() || !element.Valid() {
		return taker
	}
	for child := range element.Elements() {
		start := child.Span().Start
		if start >= f.line || child.Name().ID == wanted.name.ID || f.program.lineStart(f.text, max(start-len(f.program.terminator), f.start), start) != start {
			continue
		}
		// A child of several lines may hold the taker further down.
		if inner := f.takerOf(wanted, child); inner.Valid() && f.nextLine(f.program, start) < child.Span().End {
			taker = inner
		} else if f.tagAmong(f.program, []*node{wanted}, start) != nil && f.fits(f.program, wanted, start) {
			taker = child
		}
	}
	return taker
}
