package flatfile

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/interchange"
)

// Guess returns the first line from an offset on that can start a message, and from which one parses.
func (p *parser) Guess(text string, from int, known interchange.State) int {
	p.state, _ = known.(state)
	if p.body == nil || p.phase != amongMessages || from < 0 || from >= len(text) {
		return -1
	}
	p.setText(text, false)
	body, _ := p.programFor(p.body, 0)
	if body.terminator == "" && !body.root.bounded && !p.lined {
		return p.guessWithoutLines(body, from)
	}
	for previous, line := -1, p.nextLine(body, max(from-1, 0)); line < len(text); previous, line = line, p.nextLine(body, line) {
		start := line
		// Such a message starts with its delimiter, which is the end of the line before.
		if body.root.order == prefix && body.root.tag == "" {
			start -= len(body.terminator)
		}
		if start >= from && (body.root.maxLines == 1 || p.separatesMessages(body, previous, start)) && p.mayParse(body, start) {
			return start
		}
	}
	return -1
}

func (p *parser) mayParse(body *program, pos int) bool {
	if body.shields && strings.Count(FirstLine(p.text[pos:]), `"`)%2 == 1 && !strings.HasPrefix(p.text[pos:], `"`) {
		return false // probably the end of a quoted value
	}
	p.needsMore = false
	return p.parses(body, pos) || p.needsMore
}

// guessWithoutLines looks for an offset from which several messages in a row look right.
// Text usually starts at a message, so the multiple of a fixed width is tried first.
func (p *parser) guessWithoutLines(body *program, from int) int {
	width := body.root.fixedWidth
	if width <= 0 && !body.root.allTagged() {
		return -1
	}
	end := len(p.text)
	if width > 0 {
		before := body.width(p.text[:from])
		aligned, _ := body.cut(p.text, (before+width-1)/width*width)
		if aligned >= from && p.looksAligned(body, aligned) {
			return aligned
		}
		end = min(end, from+2*width)
	}
	for pos := from; pos < end; pos++ {
		if p.looksAligned(body, pos) {
			return pos
		}
	}
	return -1
}

func (p *parser) looksAligned(body *program, pos int) bool {
	const enough = 8
	for i := range enough {
		if body.root.allTagged() && p.tagAmong(body, body.root.firsts, pos) == nil || !columnsLookRight(body.root, p.text[pos:]) {
			return false
		}
		p.needsMore = false
		_, end, ok := p.probe(body, pos)
		pos = end
		if !ok || pos == len(p.text) {
			return i > 0 && (ok || p.needsMore)
		}
	}
	return true
}

// columnsLookRight judges a record's leading fields by their padding and their digits.
func columnsLookRight(record *node, text string) bool {
	for _, n := range record.children {
		// From here on, columns have no known place.
		if n.fixedWidth < 0 || n.max > 1 || n.fixedWidth > len(text) || !isASCII(text[:n.fixedWidth]) {
			break
		}
		if n.kind != fieldNode {
			if n.kind == recordNode && !columnsLookRight(n, text) {
				return false
			}
		} else if value := n.unpad(text[n.offset:n.fixedWidth]); value != strings.TrimSpace(value) || strings.Contains(value, "  ") ||
			n.numeric && value != "" && !looksNumeric(value) {
			return false
		}
		text = text[n.fixedWidth:]
	}
	return true
}
