package flatfile

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
)

// remarkKind is something worth saying about a message that matched its layout.
// The machine only notes the kind and the place; words are found if the message stands.
type remarkKind uint8

const (
	// These are doubts: the message matched, but what it says may be wrong. A doubt fails the message unless the
	// user accepts it. With --biztalk it is a warning. Of several on one line, the first here is the likeliest cause.
	repeatedHeader remarkKind = iota
	titleRow
	movedTitles
	fillerRow
	foreignSeparator
	emptyRow
	splitQuotes
	outerEscape
	spacedRow
	surplusDelimiter
	lineTaken
	valuesTaken
	countedInBytes
	cutShort
	cutValue
	lineEndInField
	splitValue
	keptQuotes
	undividedRecord
	lostZeros
	wrongType
	totalRow
	// These fail the message in BizTalk too.
	badDate
	ambiguousNumber
	// These are warnings: the result is right, but BizTalk would differ.
	doubledWrap
	zeroPadding
	noBreakPadding
	blankLine
	innerMark
	mixedLineEnd
	noFinalLineEnd
	vanishedColumns
	trailerKept
	lineLeft
	secondMessage
	remarkKinds
)

// doubtCodes are the codes by which each doubt is accepted.
var doubtCodes = [badDate]string{
	repeatedHeader:   "header-repeats",
	titleRow:         "header-row",
	movedTitles:      "column-order",
	fillerRow:        "probable-filler",
	foreignSeparator: "wrong-separator",
	emptyRow:         "empty-row",
	splitQuotes:      "quotes-without-wrap",
	outerEscape:      "escape-not-inherited",
	spacedRow:        "space-after-delimiter",
	surplusDelimiter: "extra-fields",
	lineTaken:        "line-fits-two-records",
	valuesTaken:      "record-starved",
	countedInBytes:   "counted-in-bytes",
	cutShort:         "no-final-line-end",
	cutValue:         "no-final-line-end",
	lineEndInField:   "line-end-in-field",
	splitValue:       "line-end-in-field",
	keptQuotes:       "quotes-without-wrap",
	undividedRecord:  "no-delimiter",
	lostZeros:        "ambiguous-number",
	wrongType:        "invalid-value",
	totalRow:         "total-row",
}

type remarkSet uint64

const (
	doubts  remarkSet = 1<<badDate - 1
	faults  remarkSet = 1<<badDate | 1<<ambiguousNumber
	flaws             = doubts | faults
	noFlaws remarkSet = 0
)

func (s remarkSet) has(kind remarkKind) bool { return s&(1<<kind) != 0 }

// remarks holds the first remark of each kind.
type remarks struct {
	set   remarkSet
	first [remarkKinds + 1]remark
}

type remark struct {
	node, other *node
	span        diag.Span
}

// add returns the remark, so that more can be said in it. Any but the first of a kind goes to a spare place.
func (r *remarks) add(kind remarkKind, n *node, start, end int) *remark {
	if r.set.has(kind) {
		return &r.first[remarkKinds]
	}
	r.set |= 1 << kind
	r.first[kind] = remark{node: n, span: at(start, end)}
	return &r.first[kind]
}

// remark notes something about a node, unless the user accepts it there.
func (m *machine) remark(kind remarkKind, n *node, start, end int) *remark {
	if m.accepts(kind, n) {
		return &m.remarks.first[remarkKinds]
	}
	return m.remarks.add(kind, n, start, end)
}

func (p *program) accepts(kind remarkKind, n *node) bool {
	return p.accepted != nil && n != nil && p.accepted[n.index].has(kind)
}

// acceptedDoubts returns the doubts that are accepted for each node, by its index, or nil if none is.
func (l *Layout) acceptedDoubts(accept diag.Accepted) []remarkSet {
	if len(accept) == 0 {
		return nil
	}
	accepted := make([]remarkSet, len(l.nodes))
	for _, n := range l.nodes {
		if n.isGroup() {
			continue
		}
		for kind, code := range doubtCodes {
			if n.isAccepted(code, accept) {
				accepted[n.index] |= 1 << kind
			}
		}
	}
	return accepted
}

// isAccepted reports whether the user accepts an error here. What is accepted for a record is accepted for its own fields.
func (n *node) isAccepted(code string, accept diag.Accepted) bool {
	return accept.Has(code, n.name.Local) || n.kind == fieldNode && accept.Has(code, n.owner.name.Local)
}

// failing returns the kinds of remark that fail a message.
func (p *program) failing() remarkSet {
	if p.bizTalk {
		return faults
	}
	return flaws
}

// firstFlaw returns the error for the first line on which the reader noted one of some kinds, or nil.
func (p *parser) firstFlaw(program *program, kinds remarkSet) *diag.Diagnostic {
	r := &p.reader.remarks
	if r.set&kinds == noFlaws {
		return nil
	}
	first, firstLine := remarkKinds, len(p.text)+1
	for kind := range doubledWrap {
		if !(r.set & kinds).has(kind) {
			continue
		}
		if line := program.lineStart(p.text, p.reader.start, r.first[kind].span.Start); line < firstLine {
			first, firstLine = kind, line
		}
	}
	return p.explainFlaw(program, first, r.first[first])
}

// doubt returns an error that the user may accept for the node, or nil if they have. With --biztalk it only warns.
func (p *parser) doubt(d *diag.Diagnostic, n *node) *diag.Diagnostic {
	switch {
	case p.Accept.Has(d.Code, n.name.Local):
		return nil
	case p.BizTalk:
		d.Severity = diag.Warning
		p.warn(d.Acceptable(n.name.Local))
		return nil
	}
	return d.Acceptable(n.name.Local)
}

func (p *parser) warn(d *diag.Diagnostic) {
	if !slices.ContainsFunc(p.window.Warnings, func(earlier *diag.Diagnostic) bool { return earlier.Code == d.Code }) {
		p.window.Warnings = append(p.window.Warnings, d)
	}
}

// warnOf turns the remarks that are new in this window into warnings.
func (p *parser) warnOf(program *program, r *remarks) {
	fresh := r.set &^ p.reported
	p.reported |= fresh
	for kind := remarkKind(0); fresh>>kind != 0; kind++ {
		switch {
		case !fresh.has(kind):
		case doubts.has(kind):
			d := p.explainFlaw(program, kind, r.first[kind])
			d.Severity = diag.Warning
			p.warn(d)
		default:
			p.warn(p.explainDeparture(program, kind, r.first[kind]).At(r.first[kind].span))
		}
	}
}

// warnBetweenMessages warns of something that the parser itself has skipped.
func (p *parser) warnBetweenMessages(kind remarkKind, start, end int) {
	if !p.reported.has(kind) {
		p.lineRemarks.set = 0
		p.lineRemarks.add(kind, nil, start, end)
		p.warnOf(nil, &p.lineRemarks)
	}
}

// refuseSecondMessage deals with a further message under an infix root that does not allow it.
// One message a line is harmless, if the line end is not the root's own delimiter.
func (p *parser) refuseSecondMessage(body *program, pos int) *diag.Diagnostic {
	if !p.BizTalk && !body.root.holdsLines {
		p.lineRemarks.add(secondMessage, body.root, pos, pos)
		return nil
	}
	d := diag.Errorf("infix-root", "a second message starts here, but the infix root %s allows only one", body.root.name.Local).At(at(pos, pos))
	return inSchema(body.offerBreakup(d), body.root)
}
