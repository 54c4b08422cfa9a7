package flatfile

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
)

// continuesBadly reports whether a message that could end at pos is followed by a damaged line of its own.
// Delivering it without that line would lose data in silence, so a doubtful line counts as its own. A damaged
// line is the next message's first only if the line after it can continue that message and not this one.
func (p *parser) continuesBadly(body *program, pos int) bool {
	if p.atEnd(pos) {
		return false
	}
	if !p.endsMessages(body, pos) {
		pos = p.afterBlankLines(pos)
		if !p.atEnd(pos) && !p.endsMessages(body, pos) {
			return p.tagAmong(body, body.tails, pos) != nil || body.terminator == "" || !p.isDamagedStart(body, pos)
		}
	}
	return p.Recoverable && p.onlyFitsAsStart(body, pos)
}

// isDamagedStart reports whether the line after the damaged one at pos cannot continue the message before it.
func (p *parser) isDamagedStart(body *program, pos int) bool {
	next := p.afterBlankLines(p.nextRecord(body, pos))
	if p.atEnd(next) || p.endsMessages(body, next) {
		return false
	}
	tagged := p.tagAmong(body, body.tagged, next)
	return tagged != nil && !p.isTail(body, tagged)
}

// onlyFitsAsStart reports whether the line at pos fits a first record that has no tag, but starts no message.
// Such a record also fits a later line whose tag is damaged.
func (p *parser) onlyFitsAsStart(body *program, pos int) bool {
	if body.root.allTagged() || body.terminator == "" || p.atEnd(pos) || p.tagAmong(body, body.root.firsts, pos) != nil {
		return false
	}
	if !p.startsMessage(body, body.root.firsts, pos) || p.trailer != nil && p.isTrailer(body, pos) {
		return false
	}
	if p.isDamagedTail(body, pos) {
		return true
	}
	if p.parses(body, pos) {
		return false
	}
	next := p.afterBlankLines(p.nextRecord(body, pos))
	return p.atEnd(next) || p.endsMessages(body, next)
}

// isDamagedTail reports whether the line at pos fits a first record only with a flaw, and looks like a tagged
// line of the message before: it has too many fields, or has that tag indented or in another case.
func (p *parser) isDamagedTail(body *program, pos int) bool {
	hasSurplus := false
	for _, first := range body.root.firsts {
		if first.tag != "" {
			continue
		}
		if p.fitOf(body, first, pos) == cleanFit {
			return false
		}
		hasSurplus = hasSurplus || p.prober.remarks.set.has(surplusDelimiter)
	}
	line := strings.TrimLeft(FirstLine(p.text[pos:]), " \t")
	return slices.ContainsFunc(withTags(body.tails), func(tail *node) bool {
		return hasSurplus || len(line) >= len(tail.tag) && strings.EqualFold(line[:len(tail.tag)], tail.tag)
	})
}

// takeInRestOfValue makes a message take the lines below it that are probably part of one of its values,
// so that neither half is delivered. The value was quoted, or holds a line end of another kind than the file's.
func (p *parser) takeInRestOfValue(body *program, item *interchange.Item) {
	end := item.Span.End
	if item.Failure != nil {
		if r := &p.reader.remarks; r.set.has(splitValue) {
			item.Span.End = max(end, r.first[splitValue].span.End)
			return
		}
		line := item.Span.Start
		for line < end && hasLineEnd(body.terminator) {
			line = p.nextRecord(body, line)
		}
		// A message with no end of its own stops before its last line end.
		if line > p.afterBlankLines(end) {
			item.Span.End = line
		}
		return
	}
	mayBeInValue := p.lines == undecided || p.lines == crlfLines
	if !body.looseLineEnds || !mayBeInValue || body.tails != nil || lineEndAt(p.text[end-1:]) == "" || strings.HasSuffix(p.text[:end], crlf) {
		return
	}
	for line := end; !p.atEnd(line) && !p.isBlankLine(line) && !p.endsMessages(body, line) && !p.parses(body, line); {
		line = p.nextLine(body, line)
		if strings.HasSuffix(p.text[:line], crlf) {
			item.Span.End = line
			item.Failure = diag.Errorf("line-end-mixed", "there is %s here and the next line is no record, so a value probably holds it", nameOf(p.text[end-1:end])).
				At(at(end-1, end)).Hintf("a value with a line end must be wrapped, and its field needs a wrap_char; otherwise correct the next line")
			return
		}
	}
}

// isTail reports whether a line may lengthen a message that is already whole.
func (p *parser) isTail(body *program, n *node) bool {
	for ; n != nil; n = n.parent {
		if slices.ContainsFunc(body.tails, func(tail *node) bool { return tail == n || tail.parent == n && n.max > n.min }) {
			return true
		}
	}
	return false
}

// endsMessages reports whether another message, the trailer, block filler or another header starts at pos.
func (p *parser) endsMessages(body *program, pos int) bool {
	return p.startsMessage(body, body.root.firsts, pos) || p.trailer != nil && p.isTrailer(body, pos) || p.fillerRun(pos) || p.headerStartsAt(body, pos)
}

// resume returns where reading goes on after the message at start, which failed at furthest.
func (p *parser) resume(body *program, start, furthest int) int {
	if body.terminator == "" {
		return p.resumeWithoutLines(body, start, furthest)
	}
	if body.root.maxLines == 1 {
		return max(p.nextRecord(body, start), p.nextLine(body, max(furthest, start)))
	}
	// A message of several lines is skipped up to a line that can only start the next one.
	previous := start
	for line := p.nextRecord(body, start); ; previous, line = line, p.nextRecord(body, line) {
		if p.atEnd(line) || p.headerStartsAt(body, line) || p.trailerStartsAt(body, line) {
			return line
		}
		if body.needsBreakup() || !p.separatesMessages(body, previous, line) {
			continue
		}
		// A line inside the failed message may start like a message by chance.
		if line >= furthest && body.root.allTagged() {
			return line
		}
		_, reached, ok := p.probe(body, line)
		if ok {
			return line
		}
		const far = 4 << 10 // trying again from each line of a long failure would take quadratic time
		if reached-line > far {
			line = body.lineStart(p.text, line, reached-1)
		}
	}
}

// trailerStartsAt reports whether the trailer has a better claim to the text at pos than any record of the body.
func (p *parser) trailerStartsAt(body *program, pos int) bool {
	return p.trailerMayStart(pos) && p.trailerTakes(body, pos, tagOf(p.tagAmong(body, body.tagged, pos)), true)
}

// separatesMessages reports whether a message ends with one line and the next starts with the other.
func (p *parser) separatesMessages(body *program, previous, line int) bool {
	if body.closer != nil && previous >= 0 && p.tagAmong(body, body.tagged, previous) == body.closer {
		return true
	}
	if !p.startsMessage(body, body.leaders, line) {
		return false
	}
	return p.tagAmong(body, body.leaders, line) != nil || body.closer == nil &&
		!slices.ContainsFunc(body.tails, func(tail *node) bool { return tail.tag == "" && p.fits(body, tail, line) })
}

// resumeWithoutLines serves layouts whose records have nothing between them.
func (p *parser) resumeWithoutLines(body *program, start, furthest int) int {
	width := body.root.fixedWidth
	switch {
	case p.lined || body.root.bounded || !p.atEnd(furthest) && lineEndAt(p.text[furthest:]) != "":
		end := furthest + len(FirstLine(p.text[furthest:]))
		p.atEnd(end + 1)
		return end + len(lineEndAt(p.text[end:]))
	case width > 0:
		size, _ := body.cut(p.text[start:], width)
		p.atEnd(start + size)
		return start + max(size, 1)
	}
	// With neither lines nor a fixed width, try each byte for a tag from which a message or the trailer parses.
	for pos := start + 1; !p.atEnd(pos); pos++ {
		if p.tagAmong(body, body.leaders, pos) != nil && p.parses(body, pos) {
			return pos
		}
		if p.trailerTagged && p.trailerStartsAt(body, pos) && p.endsMessages(body, pos) {
			return pos
		}
	}
	return len(p.text)
}
