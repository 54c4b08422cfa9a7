package flatfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// A value can put another record's tag where a reader looks for it, as the name ENDERBY does at the start of
// an untagged line. Whether the line is then misread depends on all that came before it. So the assembler
// only notes such lines, which are rare, and has the real reader judge the message that holds one.

// suspect is a line that shows another record's tag.
type suspect struct {
	line, lookalike *node
	source          xmldoc.Node
	// start is the line's offset in the assembler's output.
	start     int
	readsBack bool
}

// lookalikesOf returns the records that might take a line, if it showed their tag.
func (a *Assembler) lookalikesOf(line *node) []*node {
	if known := a.lookalikes[line.index]; known != nil {
		return known
	}
	found := []*node{}
	if !line.holdsLines && !line.attribute && !a.options.Accept.Has("value-looks-like-tag", line.name.Local) {
		for _, other := range a.tagged {
			if other.mayTake(line) {
				found = append(found, other)
			}
		}
	}
	a.lookalikes[line.index] = found
	return found
}

// mayTake reports whether some values could make a line look like this tagged record, where both may stand.
func (n *node) mayTake(line *node) bool {
	if line.tag == "" {
		isTriedFirst := n.avoidable && n.index < line.index
		return isTriedFirst || slices.Contains(line.rivals, n)
	}
	return n.tagOffset != line.tagOffset || len(n.tag) > len(line.tag) && strings.HasPrefix(n.tag, line.tag)
}

// noteForeignTag looks at the line that was just written from start.
func (a *Assembler) noteForeignTag(line *node, source xmldoc.Node, start int) {
	text := xmldoc.String(a.out[start:])
	for _, other := range a.lookalikesOf(line) {
		before, _ := a.ruler.cut(text, other.tagOffset)
		if strings.HasPrefix(text[before:], other.tag) {
			a.suspects = append(a.suspects, suspect{line: line, lookalike: other, source: source, start: start})
			return
		}
	}
}

// judgeSuspects reads back the message that was written from start, and reports a suspect that came back as something else.
func (a *Assembler) judgeSuspects(start int) {
	text := xmldoc.String(a.out[start:])
	window := &interchange.Window{Text: text, Limit: len(text), Final: true}
	_, _, err := a.reader().Parse(window, nil)
	// A fault before a suspect is not of its making, and hides what would become of it.
	readable := len(text)
	for _, d := range diag.From(err) {
		readable = min(readable, d.Span.Start)
	}
	for _, item := range window.Items {
		if item.Failure != nil {
			readable = min(readable, item.Failure.Span.Start)
		}
		if item.Document.Valid() {
			a.clearSuspects(item.Document, start)
		}
	}
	for _, s := range a.suspects {
		if !s.readsBack && s.start-start <= readable {
			a.refuseUnreadable(s.problem(), s.line, s.source)
			return
		}
	}
}

// reader returns a parser for what the assembler writes.
func (a *Assembler) reader() interchange.Parser {
	if a.parser == nil {
		o := a.options
		// Doubts about what a row means say nothing of which record takes it.
		o.Accept = slices.Clone(o.Accept)
		for _, kind := range [...]remarkKind{titleRow, movedTitles, fillerRow, foreignSeparator, emptyRow, splitQuotes, spacedRow, lostZeros, totalRow} {
			o.Accept = append(o.Accept, doubtCodes[kind])
		}
		d, _ := NewDisassembler(Options{Body: a.Layout, Encoding: o.Encoding, BizTalk: o.BizTalk, DecimalComma: o.DecimalComma, Accept: o.Accept}) // a body is all it needs
		a.parser = d.NewParser()
	}
	return a.parser
}

// clearSuspects marks those that an element of their own name covers, among the elements inside parent.
func (a *Assembler) clearSuspects(parent xmldoc.Node, messageStart int) {
	for element := range parent.Elements() {
		span := element.Span()
		first, _ := slices.BinarySearchFunc(a.suspects, span.Start, func(s suspect, offset int) int { return cmp.Compare(s.start-messageStart, offset) })
		for i := first; i < len(a.suspects) && a.suspects[i].start-messageStart < span.End; i++ {
			s := &a.suspects[i]
			s.readsBack = s.readsBack || s.line.name.ID == element.Name().ID
		}
		a.clearSuspects(element, messageStart)
	}
}

func (s suspect) problem() *diag.Diagnostic {
	return diag.Errorf("value-looks-like-tag", "%s would not be read back as itself, because its data spells %s, the tag of %s",
		s.line.label(), quoteValue(s.lookalike.tag), s.lookalike.label()).
		Hintf("give the records tags that no data can spell, such as ones that end with the delimiter; or change the value in the map").
		Acceptable(s.line.name.Local)
}
