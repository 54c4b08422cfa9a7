package flatfile

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
)

const (
	ctrlZ = "\x1A"
	// shortestFiller is the length from which a line of one repeated character looks like block filler.
	shortestFiller = 10
)

func (p *parser) hasLines() bool { return p.body == nil || p.body.hasLineEnds }

// finish checks the end of the file.
func (p *parser) finish(filler diag.Span) error {
	w := p.window
	if filler.End < len(w.Text) {
		p.warn(diag.Warnf("final-ctrl-z", "the file ends with a Ctrl-Z (0x1A), an old end-of-file mark").At(at(filler.End, len(w.Text))).
			Hintf("it was ignored, but BizTalk would refuse the file; remove it"))
	}
	if p.trailer != nil && p.phase != afterTrailer && !p.trailer.root.mayBeBare {
		return p.missingTrailer()
	}
	if filler.End > filler.Start {
		w.Items = append(w.Items, interchange.Item{Role: interchange.Filler, Span: filler})
	}
	return nil
}

// findTrailerFrom counts back from the end of the window as many lines as the trailer can have.
func (p *parser) findTrailerFrom() {
	if p.trailer == nil || p.trailerTagged || p.BizTalk {
		return
	}
	p.trailerFrom = 0
	if p.trailer.shields || !p.hasLines() || p.trailer.root.maxLines == unbounded {
		return
	}
	end := len(p.text)
	// Blank lines and filler do not count.
	for lines := p.trailer.root.maxLines + 2; lines > 0 && end > 0; {
		before := strings.TrimRight(p.text[:end], crlf+" \t")
		end = strings.LastIndexAny(before, crlf) + 1
		if !isRepeated(before[end:]) {
			lines--
		}
	}
	p.trailerFrom = end
}

func (p *parser) trailerMayStart(pos int) bool {
	return pos >= p.trailerFrom || p.trailerTagged && !p.BizTalk && p.trailerBytes.has(p.text[pos])
}

// trailerTakes reports whether the text at pos is the trailer's, whether or not a record of the body would match it.
// That record has the given tag or none, and may be one that the body can do without. The longer tag wins.
func (p *parser) trailerTakes(body *program, pos int, recordTag string, avoidable bool) bool {
	if !p.trailerTagged && (recordTag != "" || !avoidable) {
		return false
	}
	trailer, _ := p.programFor(p.trailer, pos)
	_, end, ok := p.probe(trailer, pos)
	if !ok {
		return false
	}
	tagged := p.tagAmong(trailer, trailer.root.firsts, pos)
	own := p.tagAmong(body, body.tagged, pos)
	if tagged != nil && len(tagOf(own)) > len(tagged.tag) && p.fitOf(body, own, pos) == cleanFit {
		return false
	}
	if p.endsFile(trailer, end) {
		return true
	}
	if recordTag != "" {
		return own != nil && len(tagOf(tagged)) > len(own.tag)
	}
	return tagged != nil && p.standsAlone(tagged, pos)
}

func tagOf(record *node) string {
	if record == nil {
		return ""
	}
	return record.tag
}

// isTrailer reports whether text that is no message is the trailer, even a damaged or misplaced one.
func (p *parser) isTrailer(body *program, pos int) bool {
	trailer, _ := p.programFor(p.trailer, pos)
	_, end, ok := p.probe(trailer, pos)
	if ok && p.endsFile(trailer, end) {
		return true
	}
	tagged := p.tagAmong(trailer, trailer.root.firsts, pos)
	if tagged == nil || p.tagAmong(body, body.root.firsts, pos) != nil {
		return false
	}
	return ok && (body.root.allTagged() || p.standsAlone(tagged, pos)) || p.endsFile(trailer, p.nextLine(trailer, max(end, pos)))
}

// endsFile reports whether only blank lines or probable filler follow a trailer.
func (p *parser) endsFile(trailer *program, end int) bool {
	end = p.afterBlankLines(p.afterSeparator(trailer, end))
	return p.atEnd(end) || p.fillerRun(end) || p.text[end:] == ctrlZ
}

// readTrailer reads the trailer at pos, and checks that it is one and that it ends the file.
func (p *parser) readTrailer(body *program, pos int) (int, *diag.Diagnostic) {
	if d := p.doubtTrailer(body, pos); d != nil {
		return pos, d
	}
	trailer, lineEndPos := p.programFor(p.trailer, pos)
	item := p.readPart(p.trailer, trailer, pos, interchange.Trailer)
	if item.Failure != nil || p.needsMore {
		return pos, p.add(item)
	}
	end := p.afterSeparator(trailer, item.Span.End)
	p.decideLines(trailer, lineEndPos, end)
	// A trailer of nothing but nines is real enough if it is one field after a tag, and stands alone.
	line := FirstLine(p.text[pos:])
	if looksLikeFiller(line) && !p.BizTalk && (countValues(item.Document.FirstElement()) > 2 || strings.HasPrefix(p.text[end:], line)) {
		return pos, probableFiller(p.text, pos, "where the trailer should be")
	}
	for !p.BizTalk && !p.atEnd(end) && p.isBlankLine(end) {
		end = p.skipBlankLines(end)
	}
	if !p.atEnd(end) {
		return pos, p.textAfterTrailer(pos, end)
	}
	p.phase = afterTrailer
	return end, p.add(item)
}

// trailerLabels are the words, in their plain form, that show a line to be a trailer although its schema has no tag.
var trailerLabels = [...]string{"t", "trl", "tlr", "trailer", "end", "eof", "footer", "count", "records", "rows"}

// doubtTrailer deals with a trailer at pos that could also have been data. If it has no tag, or its tag
// only starts a word, only its text can tell it from the last row of a file that was cut short.
func (p *parser) doubtTrailer(body *program, pos int) *diag.Diagnostic {
	rival := p.untaggedRival(body, pos)
	if rival != nil && !p.isLabelled(body, rival, pos) {
		d := diag.Errorf("trailer-fits-body", "the last line would be read as the trailer, which has no tag, but it also fits %s", rival.label()).At(at(pos, pos)).
			Hintf("if the file was cut short, its last row would be lost; give the trailer a tag_name")
		if p.trailerTagged {
			d.Restatef("the last line would be read as the trailer, whose tag starts its first word, but it also fits %s", rival.label())
			d.Hintf("if the file was cut short, its last row would be lost; give the trailer a tag_name that no row can start with")
		}
		return p.doubt(inSchema(d, p.trailer.root), p.trailer.root)
	}
	mayBeData := !p.trailerTagged && slices.ContainsFunc(slices.Concat(body.root.firsts, body.tails), func(n *node) bool { return p.fits(body, n, pos) })
	if mayBeData || p.parses(body, pos) {
		p.lineRemarks.set = 0
		p.lineRemarks.add(trailerKept, body.root, pos, pos)
		p.warnOf(body, &p.lineRemarks)
	}
	return nil
}

// untaggedRival returns a record without a tag that may start or continue a message, and that fits the line at pos without a flaw.
func (p *parser) untaggedRival(body *program, pos int) *node {
	if p.trailerTagged && !p.tagStartsWord(p.trailer, pos) {
		return nil
	}
	for _, n := range slices.Concat(body.root.firsts, body.tails) {
		if n.tag == "" && p.fitOf(body, n, pos) == cleanFit {
			return n
		}
	}
	return nil
}

// isLabelled reports whether the line at pos starts with a word such as END, or with its first field's fixed value.
func (p *parser) isLabelled(body *program, row *node, pos int) bool {
	first := body.valuesOf(nil, row, FirstLine(p.text[pos:]))[0]
	word, _, _ := strings.Cut(first, " ")
	if p.trailerTagged {
		word = strings.TrimRight(word, digitCharacters) // a positional trailer has its count right after its label
	}
	if slices.Contains(trailerLabels[:], plainName(word)) || isTotalLabel(plainName(word)) {
		return true
	}
	field := slices.IndexFunc(p.trailer.nodes, func(n *node) bool { return n.kind == fieldNode })
	return field >= 0 && first != "" && first == p.trailer.nodes[field].fallback
}

func (p *parser) missingTrailer() *diag.Diagnostic {
	root := p.trailer.root
	end := len(strings.TrimRight(p.text, crlf))
	last := strings.LastIndexAny(p.text[:end], crlf) + 1
	if looksLikeFiller(p.text[last:end]) {
		return probableFiller(p.text, last, "where the trailer should be")
	}
	d := diag.Errorf("missing-trailer", "the file ends without its trailer, %s", expected(root.firsts)).At(at(len(p.text), len(p.text))).
		Hintf("the file was probably cut short; if such files have no trailer, leave the trailer schema out")
	if trailer, _ := p.programFor(p.trailer, last); last < end && p.parses(trailer, last) {
		d.NoteAt("taken", at(last, end), "the last line fits the trailer, but the body took it as one of its own")
		if p.BizTalk {
			d.Hintf("BizTalk lets a body without a tag swallow the trailer; give the body's record a tag_name, or run without --biztalk")
		}
	}
	return inSchema(d, root)
}

func (p *parser) textAfterTrailer(trailer, pos int) *diag.Diagnostic {
	for p.Filler != "" && strings.HasPrefix(p.text[pos:], p.Filler) {
		pos = p.afterBlankLines(pos + len(p.Filler))
	}
	p.atEnd(pos + len(FirstLine(p.text[pos:])))
	line := FirstLine(p.text[pos:])
	if looksLikeFiller(line) {
		return probableFiller(p.text, pos, "after the trailer")
	}
	if d := p.explainStray(pos); d != nil {
		return d
	}
	return diag.Errorf("text-after-trailer", "%s follows the trailer, which should end the file", quoteValue(line)).At(at(pos, pos+len(line))).
		NoteAt("trailer", at(trailer, trailer), "the trailer starts here").
		Hintf("two files were probably joined, or a message starts like the trailer; split the file after the trailer, or give the body's record a tag of its own")
}
