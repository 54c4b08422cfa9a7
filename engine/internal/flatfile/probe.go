package flatfile

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// beginProbe readies the second machine, with which the parser looks ahead. endProbe must follow.
func (p *parser) beginProbe(program *program) *machine {
	m := &p.prober
	m.load(program, p.text, p.final)
	return m
}

// endProbe passes on that the prober ran into the end of the window.
func (p *parser) endProbe() { p.needsMore = p.needsMore || p.prober.needsMore }

// probe reads a whole message into the spare tree.
func (p *parser) probe(program *program, pos int) (document xmldoc.Node, end int, ok bool) {
	p.spare.Reset()
	pos = p.afterMark(pos)
	document, end, ok = p.beginProbe(program).read(pos)
	p.endProbe()
	return document, end, ok && end > pos
}

func (p *parser) parses(program *program, pos int) bool {
	_, _, ok := p.probe(program, pos)
	return ok
}

// tagAmong returns the record with the longest tag that matches the line at pos, or nil.
func (p *parser) tagAmong(program *program, records []*node, pos int) (found *node) {
	pos = p.afterMark(pos)
	m := p.beginProbe(program)
	for _, r := range records {
		if r.tag != "" && (found == nil || len(r.tag) > len(found.tag)) && m.tagAt(r, pos) {
			found = r
		}
	}
	p.endProbe()
	return found
}

// fitOf reports how well the line at pos suits the first line of n.
func (p *parser) fitOf(program *program, n *node, pos int) fit {
	pos = p.afterMark(pos)
	result := p.beginProbe(program).tryLine(n, pos)
	p.endProbe()
	return result
}

// fits reports whether the line at pos could be the first line of n.
func (p *parser) fits(program *program, n *node, pos int) bool {
	return p.fitOf(program, n, pos) != noFit
}

// afterMark skips the byte order mark of a file that was joined on at pos.
func (p *parser) afterMark(pos int) int {
	switch rest := p.text[pos:]; {
	case p.BizTalk || rest == "" || rest[0] != byteOrderMark[0]:
	case strings.HasPrefix(rest, byteOrderMark):
		return pos + len(byteOrderMark)
	case strings.HasPrefix(byteOrderMark, rest):
		p.atEnd(len(p.text))
	}
	return pos
}

// startsMessage reports whether the line at pos is one of the given first lines.
func (p *parser) startsMessage(body *program, firsts []*node, pos int) bool {
	tail := p.tagAmong(body, body.tails, pos)
	if first := p.tagAmong(body, firsts, pos); first != nil {
		return tail == nil || len(first.tag) >= len(tail.tag) && p.fits(body, first, pos)
	}
	return (tail == nil || !p.standsAlone(tail, pos)) && slices.ContainsFunc(firsts, func(first *node) bool {
		return first.tag == "" && p.fits(body, first, pos) && (first.kind != fieldNode && tail == nil || p.parses(body, pos))
	})
}
