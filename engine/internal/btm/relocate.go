package btm

import (
	"slices"
	"sort"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// relocate moves a diagnostic from the generated XSLT to the part of the map that it was generated for.
func (c *compiled) relocate(problem *diag.Diagnostic) {
	// A note's place in the generated text would mean nothing to the reader.
	problem.Notes = slices.Clone(problem.Notes)
	for i, note := range problem.Notes {
		if note.File == c.path {
			problem.Notes[i].Location = c.source.Locate(c.placeOf(note.Span.Start))
		}
	}
	if problem.File != c.path {
		return
	}
	m, offset := c.markAt(problem.Span.Start)
	switch {
	case m.script != nil:
		c.placeInScript(m.shape, problem, offset)
		if m.script.language == inlineCSharp && m.script.entry != "" && problem.Code == "script-unsupported" {
			offerStandIn(problem, m.script.entry)
		}
	case m.shape != nil:
		_ = c.blame(m.shape, m.element, problem)
	default:
		_ = c.place(m.element, problem)
	}
}

// offerStandIn turns the refusal of a C# method into the offer to stand in for it, and keeps its advice as a note.
func offerStandIn(problem *diag.Diagnostic, method string) {
	problem.Code = "needs-stand-in"
	if advice := problem.Advice(); !advice.IsEmpty() {
		problem.Notef("or", diag.Location{}, "%s", advice)
	}
	_ = suggestStandIn(problem, method)
}

// markAt returns the origin of an offset in the stylesheet, and how far past the origin's start it lies.
func (c *compiled) markAt(offset int) (mark, int) {
	offset -= c.headSize
	next := sort.Search(len(c.marks), func(i int) bool { return c.marks[i].start > offset })
	m := c.marks[max(next-1, 0)]
	return m, offset - m.start
}

func (c *compiled) placeOf(offset int) diag.Span {
	m, within := c.markAt(offset)
	if m.script != nil {
		span, _ := c.spanInScript(m.script, within)
		return span
	}
	return m.element.Span()
}

// placeInScript points a diagnostic at an offset in the text of a functoid's script.
func (d *document) placeInScript(s *shape, problem *diag.Diagnostic, offset int) {
	span, line := d.spanInScript(s.script, offset)
	problem.At(span).In(d.source).Notef("functoid", diag.Location{}, "%s, at line %d of its script", d.whereIs(s), line)
}

// spanInScript counts lines rather than bytes, because parsing the map has dropped its carriage returns.
func (d *document) spanInScript(s *script, offset int) (span diag.Span, line int) {
	before := s.text[:min(max(offset, 0), len(s.text))]
	// Skip the start tag, and then as many lines of the file as come before the offset.
	whole := s.element.Span()
	_, rest, _ := strings.Cut(d.source.Text[whole.Start:whole.End], ">")
	rest = strings.TrimPrefix(rest, "<![CDATA[")
	for range strings.Count(before, "\n") {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	column := len(before) - strings.LastIndex(before, "\n") - 1
	start := whole.End - len(rest) + min(column, len(rest))
	return diag.Span{Start: start, End: start}, strings.Count(before, "\n") + 1
}
