package flatfile

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// The machine tries records in the schema's order, and the first that matches would take a line. The rules here
// give the line to another record, if that has the better claim: a longer tag, or a tag where the first has none.

// findLongerTags tells each tagged record which others have a tag that starts with its own.
// A line competes with every other line, and a record inside a line with its siblings.
func (c *compiler) findLongerTags() {
	type place struct {
		owner  *node
		offset int
		tag    string
	}
	placeOf := func(n *node, tag string) place {
		if n.isLine() {
			return place{nil, n.tagOffset, tag}
		}
		return place{n.owner, n.tagOffset, tag}
	}
	tagged, byPlace := withTags(c.nodes), map[place][]*node{}
	for _, n := range tagged {
		byPlace[placeOf(n, n.tag)] = append(byPlace[placeOf(n, n.tag)], n)
	}
	for _, longer := range tagged {
		if sameTag := byPlace[placeOf(longer, longer.tag)]; !slices.Contains(sameTag[:min(len(sameTag), maxRivals)], longer) {
			continue
		}
		for size := 1; size < len(longer.tag); size++ {
			for _, shorter := range byPlace[placeOf(longer, longer.tag[:size])] {
				if shorter.shadows(longer) {
					shorter.longerTags = append(shorter.longerTags, longer)
				}
			}
		}
	}
}

// leavesToLongerTag reports whether the text at pos, which has the tag of n, is a record with a longer tag.
// Text that does not fit that record is n's after all: a value may start with any letter.
func (m *machine) leavesToLongerTag(n *node, pos int) bool {
	if m.bizTalk || n == m.goal || m.accepts(lineTaken, n) {
		return false
	}
	for _, longer := range n.longerTags {
		if !m.tagAt(longer, pos) {
			continue
		}
		longerFit := m.askHelper(longer, pos)
		if longerFit == noFit {
			continue
		}
		ownFit := m.askHelper(n, pos)
		if ownFit > longerFit {
			continue
		}
		if ownFit != noFit && m.supervisor != nil {
			m.supervisor.lineRemarks.add(lineLeft, n, pos, pos).other = longer
		}
		return true
	}
	return false
}

// fit is how well a line suits a record.
type fit uint8

const (
	noFit fit = iota
	// flawedFit matches the record, but with a doubt or a fault.
	flawedFit
	cleanFit
)

// askHelper has another machine try a record, as this one is in the middle of a message.
func (m *machine) askHelper(n *node, pos int) fit {
	if m.helper == nil {
		m.helper = &machine{tree: &xmldoc.Tree{}}
	}
	m.helper.load(m.program, m.text, m.final)
	result := m.helper.tryLine(n, pos)
	m.needsMore = m.needsMore || m.helper.needsMore
	return result
}

// tryLine reports how well the line at pos suits the first line of n. It resets the machine's tree.
func (m *machine) tryLine(n *node, pos int) fit {
	if n.kind == fieldNode {
		return cleanFit
	}
	end := len(m.text)
	if m.terminator != "" {
		end = m.afterLine(pos)
	}
	// The machine sees only that line, so running out of text means that the record goes on in the next.
	seesAll, lineIsCut := end == len(m.text), m.needsMore
	m.load(m.program, m.text[:end], m.final && seesAll)
	m.goal = n
	m.tree.Reset()
	m.tree.OpenDocument()
	next, ok := m.run(m.entries[n.index], pos)
	if ok && n.bounded && n.owner != nil && !n.holdsLines {
		ok = m.atBoundary(m.scopes[n.owner.index], next)
	}
	ok = ok || m.needsMore
	m.needsMore = lineIsCut || m.needsMore && seesAll
	switch {
	case !ok:
		return noFit
	case m.remarks.set&flaws != noFlaws:
		return flawedFit
	}
	return cleanFit
}

// belongsElsewhere reports whether the line at pos is plainly not n's, although n might match it:
// it is the trailer, or it bears the tag of a record that may stand here too.
func (p *parser) belongsElsewhere(n *node, pos int) bool {
	body := p.reader.program
	if p.trailerMayStart(pos) && p.trailerTakes(body, pos, n.tag, n.avoidable) {
		if p.trailerTagged && p.fits(body, n, pos) {
			p.lineRemarks.add(trailerKept, n, pos, pos)
		}
		return true
	}
	rival := p.tagAmong(body, n.rivals, pos)
	if rival == nil {
		return false
	}
	rivalFit := p.fitOf(body, rival, pos)
	if rivalFit == noFit {
		return false
	}
	switch ownFit := p.fitOf(body, n, pos); {
	case ownFit == noFit:
	case p.standsAlone(rival, pos) || rivalFit > ownFit:
		p.lineRemarks.add(lineLeft, n, pos, pos).other = rival
		return true
	case rivalFit == ownFit:
		p.reader.remark(lineTaken, n, pos, pos).other = rival
	}
	return false
}

// standsAlone reports whether the tag at pos is a whole word, and not by chance the start of a value.
func (p *parser) standsAlone(record *node, pos int) bool {
	end := p.afterMark(pos) + len(record.tag)
	if record.tagOffset > 0 || p.atEnd(end) {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(record.tag)
	next, _ := utf8.DecodeRuneInString(p.text[end:])
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	return !inWord(last) || record.order == prefix && record.delimiter != "" || !inWord(next) && len(record.tag) > 1
}

// tagStartsWord reports whether the tag of a header or trailer at pos runs on into more letters, as T does in Tom.
func (p *parser) tagStartsWord(frame *part, pos int) bool {
	program, _ := p.programFor(frame, pos)
	tagged := p.tagAmong(program, program.root.firsts, pos)
	if tagged == nil || tagged.tagOffset > 0 {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(tagged.tag)
	next, _ := utf8.DecodeRuneInString(p.text[p.afterMark(pos)+len(tagged.tag):])
	return unicode.IsLetter(last) && unicode.IsLetter(next)
}
