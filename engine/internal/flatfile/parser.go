package flatfile

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// state is what a parser knows between two messages.
type state struct {
	phase phase
	lines lineMode
	// lined says that each message has a line of its own, although the layout has no line end.
	lined bool
	// padded says that the first line of the body ends with padding.
	padded     bool
	lastColumn lastColumn
	within     *interchange.Context
}

type phase uint8

const (
	atStart phase = iota
	beforeMessages
	amongMessages
	afterTrailer
)

// parser reads an interchange one step at a time: a header, a message, blank lines or a trailer.
// A step whose outcome depends on text beyond the window sets needsMore, and is taken back.
type parser struct {
	*Disassembler
	state
	window *interchange.Window
	// text is the window's, less the filler and Ctrl-Z that may end the file.
	text      string
	final     bool
	needsMore bool
	// piece says that text ends with one message, and not with the file.
	piece bool

	// reader builds the messages. prober only looks ahead.
	reader, prober machine
	spare          xmldoc.Tree // the prober's
	tracing        trace
	// current is the body's program, once the line mode is known.
	current *program

	// validUntil is how far XML is known to allow the text.
	validUntil int
	// trailerFrom is the first place at which a trailer without a tag could end the file.
	trailerFrom int
	// contentEnd is where the blank lines that end the text start.
	contentEnd int
	// lacksSemicolon says that the window holds none.
	lacksSemicolon bool
	// headerLines are the header's lines that hold words.
	headerLines []string
	// nextLineEnd caches the search that decides the line mode.
	nextLineEnd int
	// lineRemarks say which record was given a line that two could take. Backtracking does not take them back.
	lineRemarks remarks
	// reported are the kinds of warning that this window has given.
	reported remarkSet
}

func (d *Disassembler) newParser() *parser {
	p := &parser{Disassembler: d}
	p.prober.tree = &p.spare
	return p
}

// setText starts on a new text, and forgets what was cached about the last.
func (p *parser) setText(text string, final bool) {
	p.text = text
	p.final = final
	p.needsMore = false
	p.piece = false
	p.current = nil
	p.validUntil = -1
	p.nextLineEnd = -1
	p.trailerFrom = len(text) + 1
	p.reported = 0
	p.contentEnd = contentEnd(text)
}

// Parse alternates between two ways to read. readOrdinary takes a run of messages that need no care, which is
// nearly all of them. step takes one thing of any kind, with every check.
func (p *parser) Parse(w *interchange.Window, from interchange.State) (int, interchange.State, error) {
	p.state, _ = from.(state)
	p.window, p.reader.tree = w, &w.Tree
	text, filler := p.withoutEnding(w.Text, w.Final)
	p.setText(text, w.Final)
	p.lacksSemicolon = !strings.Contains(text, ";")
	p.findTrailerFrom()
	p.rememberHeader()
	pos := 0
	for p.final || pos < min(w.Limit, len(text)) {
		// A parser of the header alone has finished.
		if p.body == nil && p.phase != atStart {
			return pos, p.state, nil
		}
		if pos == len(text) && (p.phase != atStart || p.header == nil) {
			return len(w.Text), p.state, p.finish(filler)
		}
		if next := p.readOrdinary(pos, min(w.Limit, len(text))); next > pos {
			pos = next
			continue
		}
		// The step may have to be repeated in the next window, so remember how to take it back.
		mark := w.Tree.Mark()
		items := len(w.Items)
		warnings := len(w.Warnings)
		before := p.state
		next, failure := p.step(pos)
		if p.needsMore {
			w.Tree.Rewind(mark)
			w.Items = w.Items[:items]
			w.Warnings = w.Warnings[:warnings]
			p.state = before
			break
		}
		if failure != nil {
			return pos, p.state, failure
		}
		pos = next
	}
	return pos, p.state, nil
}

// readOrdinary reads the messages before limit that end by themselves and call for no remark.
// It returns the start of the first that is not like that.
func (p *parser) readOrdinary(pos, limit int) int {
	body, w, m := p.current, p.window, &p.reader
	if body == nil || p.phase != amongMessages || body.needsLookAhead() || body.tidies {
		return pos
	}
	p.readyReader(body, pos, p)
	m.lacksSemicolon = p.lacksSemicolon
	// A remark whose warning has been given already needs no second look.
	known := p.reported
	if p.Recoverable {
		known &^= 1 << mixedLineEnd // the line end may be inside a value
	}
	for pos < limit && !p.mayBeSkipped(p.text[pos]) && !p.trailerMayStart(pos) {
		mark := w.Tree.Mark()
		document, end, ok := m.read(pos)
		if !ok || end == pos || !m.wasAllBare && !p.isValid(at(pos, end)) || m.needsMore || p.needsMore || (m.remarks.set|p.lineRemarks.set)&^known != 0 {
			w.Tree.Rewind(mark)
			p.needsMore = false
			break
		}
		// Filling the item in place spares a copy through the stack.
		w.Items = append(w.Items, interchange.Item{})
		item := &w.Items[len(w.Items)-1]
		item.Span = at(pos, end)
		item.Document = document
		item.Within = p.within
		pos = end
	}
	return pos
}

// mayBeSkipped reports whether a byte may start a line that is no message.
func (p *parser) mayBeSkipped(first byte) bool {
	return blanks.has(first) && (p.blankIsData || first != ' ' && first != '\t')
}

// needsLookAhead reports whether only the text after a message shows that it has ended.
func (l *Layout) needsLookAhead() bool { return l.root.bounded || l.tails != nil || l.terminator == "" }

// step reads whatever stands at pos, and returns where the next thing starts. An error ends the interchange.
func (p *parser) step(pos int) (int, *diag.Diagnostic) {
	if next := p.afterMark(pos); next > pos {
		p.warnBetweenMessages(innerMark, pos, next)
		return next, nil
	}
	if p.phase == atStart && p.header != nil {
		return p.readHeader(pos)
	}
	body, lineEndPos := p.current, -1
	if body == nil {
		body, lineEndPos = p.programFor(p.body, pos)
	}
	// The trailer and blank lines are tried before the body, since a body without a tag would take them too.
	if p.trailerMayStart(pos) && p.trailerTakes(body, pos, tagOf(p.tagAmong(body, body.root.firsts, pos)), true) {
		return p.readTrailer(body, pos)
	}
	if !p.BizTalk && (!p.blankIsData && lineEndAt(p.text[pos:]) != "" || p.isBlankEnding(body, pos)) {
		return p.skipBlankLines(pos), nil
	}
	if p.phase != amongMessages {
		// How the first lines end will show whether the last one was cut.
		p.padded = body.earlyEnd && body.hasLineEnds && p.endsWithPadding(pos)
		p.lastColumn = p.sampleLastColumn(body, pos)
	}
	mark := p.window.Tree.Mark()
	document, end, ok := p.read(body, pos, p)
	next := end
	if ok && body.needsLookAhead() {
		next, ok = p.afterMessage(body, end)
	}
	if p.needsMore {
		return pos, nil
	}
	if !ok || end == pos {
		p.window.Tree.Rewind(mark)
		return p.recover(body, pos, lineEndPos)
	}
	// BizTalk reads one message under an infix root, unless the schema allows more.
	if p.phase == amongMessages && body.needsBreakup() {
		if failure := p.refuseSecondMessage(body, pos); failure != nil {
			return pos, failure
		}
	}
	if p.reader.remarks.set.has(noFinalLineEnd) {
		p.inspectLastValue(body, pos)
	}
	item := interchange.Item{Span: at(pos, end), Document: document, Within: p.within}
	p.review(body, &item)
	if p.Recoverable {
		p.takeInRestOfValue(body, &item)
		next = max(next, item.Span.End)
	}
	p.decideLines(body, lineEndPos, next)
	// The first row is still to come after a line of titles.
	if p.phase != amongMessages && item.Failure != nil && p.reader.remarks.set&(1<<emptyRow|1<<titleRow) != 0 {
		p.phase = beforeMessages
	} else {
		p.phase = amongMessages
	}
	return next, p.add(item)
}

func (p *parser) endsWithPadding(pos int) bool {
	line := FirstLine(p.text[pos:])
	return !p.atEnd(pos+len(line)) && strings.HasSuffix(line, " ")
}

// readyReader prepares the reading machine for a message at pos. The supervisor may be nil.
func (p *parser) readyReader(program *program, pos int, supervisor *parser) {
	m := &p.reader
	m.load(program, p.text, p.final)
	m.supervisor = supervisor
	m.padsLines = p.padded && !p.piece && !program.isFrame
	if p.phase != amongMessages {
		m.opening = pos
	}
	p.lineRemarks.set = 0
}

// read runs a program into the window's tree.
func (p *parser) read(program *program, pos int, supervisor *parser) (document xmldoc.Node, end int, ok bool) {
	m := &p.reader
	p.readyReader(program, pos, supervisor)
	document, end, ok = m.read(pos)
	p.needsMore = p.needsMore || m.needsMore
	return document, end, ok
}

// review finishes the item that was just read: it tidies it, and reports what is doubtful or wrong in its values.
func (p *parser) review(program *program, item *interchange.Item) {
	if item.Role == interchange.Header {
		p.excuseTitles(program, item.Span)
	}
	item.Failure = p.invalidText(item.Document, item.Span)
	if item.Failure == nil && item.Role != interchange.Trailer && p.phase != amongMessages {
		item.Failure = p.inspectOpening(program, item.Span)
	}
	if item.Failure == nil {
		item.Failure = p.firstFlaw(program, program.failing())
	}
	if program.tidies {
		item.Document = program.tidy(item.Document)
	}
	if item.Failure == nil && !p.needsMore {
		p.warnOf(program, &p.reader.remarks)
		p.warnOf(program, &p.lineRemarks)
	}
}

// add appends an item, and returns its failure if that ends the interchange.
// The item is appended even then, so that what parsed of it can be shown.
func (p *parser) add(item interchange.Item) *diag.Diagnostic {
	p.window.Items = append(p.window.Items, item)
	if p.Recoverable && item.Role == interchange.Body && !p.startsAnotherFile(item.Failure) {
		return nil
	}
	return item.Failure
}

// recover deals with text that is no message.
func (p *parser) recover(body *program, pos, lineEndPos int) (int, *diag.Diagnostic) {
	if !p.BizTalk && p.isBlankLine(pos) {
		return p.skipBlankLines(pos), nil
	}
	if p.trailer != nil && p.isTrailer(body, pos) {
		return p.readTrailer(body, pos)
	}
	if p.needsMore {
		return pos, nil
	}
	item, furthest := p.explain(p.body, body, pos)
	item.Span.End = p.nextLine(body, furthest)
	if p.reader.exhausted {
		return pos, item.Failure // each later message could cost as much again
	}
	if p.Recoverable {
		item.Span.End = p.resume(body, pos, furthest)
	}
	p.decideLines(body, lineEndPos, item.Span.End)
	p.phase = amongMessages
	return item.Span.End, p.add(item)
}

// readPart reads the header or the trailer.
func (p *parser) readPart(which *part, program *program, pos int, role interchange.Role) interchange.Item {
	mark := p.window.Tree.Mark()
	document, end, ok := p.read(program, pos, nil)
	item := interchange.Item{Role: role, Span: at(pos, end), Document: document}
	switch {
	case p.needsMore:
	case ok:
		p.review(program, &item)
	default:
		p.window.Tree.Rewind(mark)
		var furthest int
		item, furthest = p.explain(which, program, pos)
		item.Span.End = p.nextLine(program, furthest)
	}
	item.Role = role
	return item
}

// afterSeparator skips what may follow a root that has no end of its own: its infix delimiter, or a line end.
func (p *parser) afterSeparator(program *program, end int) int {
	root := program.root
	if !root.bounded || root.order == prefix && root.tag == "" || p.atEnd(end) {
		return end
	}
	m := p.beginProbe(program)
	defer p.endProbe()
	for _, separator := range [...]string{program.adapt(program.Joiner()), crlf, "\n", "\r"} {
		if separator != "" && m.has(separator, end) {
			return end + len(separator)
		}
	}
	return end
}

// afterMessage returns where the next message starts, and whether this one has really ended.
func (p *parser) afterMessage(body *program, end int) (int, bool) {
	next := p.afterSeparator(body, end)
	if body.terminator == "" && !body.root.bounded && !p.BizTalk && !p.atEnd(end) {
		lined := lineEndAt(p.text[end:]) != ""
		if p.lined && !lined {
			return end, false
		}
		p.lined = lined
	}
	return next, body.tails == nil || !p.continuesBadly(body, next)
}

func (l *Layout) needsBreakup() bool {
	return l.root.order == infix && l.root.delimiter != "" && !l.breakup
}

// atEnd reports whether pos is the end of the text. Unless the file ends there too, the answer needs more text.
func (p *parser) atEnd(pos int) bool {
	if pos < len(p.text) {
		return false
	}
	p.needsMore = p.needsMore || !p.final
	return true
}

func (p *parser) ParsePiece(w *interchange.Window, span diag.Span, from interchange.State) interchange.State {
	p.state, _ = from.(state)
	p.window, p.reader.tree = w, &w.Tree
	text, _ := p.withoutEnding(w.Text[:span.End], true)
	p.setText(w.Text[:max(len(text), span.Start)], true)
	p.piece = true
	pos := span.Start
	body, lineEndPos := p.programFor(p.body, pos)
	if !p.BizTalk && !p.blankIsData {
		pos = p.afterBlankLines(pos)
	}
	mark := w.Tree.Mark()
	document, end, ok := p.read(body, pos, nil)
	item := interchange.Item{Span: at(pos, end), Document: document, Within: p.within}
	if rest := p.afterSeparator(body, end); ok && (rest == len(p.text) || !p.BizTalk && p.afterBlankLines(rest) == len(p.text)) {
		p.review(body, &item)
	} else {
		w.Tree.Rewind(mark)
		item, _ = p.explain(p.body, body, pos)
	}
	p.decideLines(body, lineEndPos, len(p.text))
	item.Span, p.phase = span, amongMessages
	w.Items = append(w.Items, item)
	// The state is seldom new, and returning a new one allocates.
	if before, isSet := from.(state); isSet && before == p.state {
		return from
	}
	return p.state
}
