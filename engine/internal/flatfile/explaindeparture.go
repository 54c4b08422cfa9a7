package flatfile

import "github.com/debatch/debatch/engine/internal/diag"

// explainDeparture returns the warning for text that was read right, but that BizTalk would read otherwise.
func (p *parser) explainDeparture(program *program, kind remarkKind, r remark) *diag.Diagnostic {
	switch kind {
	case blankLine:
		if program == nil && p.body != nil && !p.body.hasLineEnds {
			return diag.Warnf("blank-line", "this line end was skipped, as the schema has none").
				Hintf("BizTalk would misread or refuse the file; put the record inside a postfix root whose child_delimiter is 0x0D 0x0A")
		}
		return diag.Warnf("blank-line", "this blank line was skipped").Hintf("BizTalk would refuse the file; remove the line")
	case innerMark:
		return diag.Warnf("byte-order-mark", "a byte order mark at the start of this line was skipped").
			Hintf("two files were probably joined; BizTalk would keep the mark in a value or refuse the line, so remove it")
	case mixedLineEnd:
		found := lineEndIn(p.text[r.span.Start:r.span.End])
		return diag.Warnf("line-end-mixed", "this line ends in %s, but the file's first line ends in %s", nameOf(found), nameOf(program.fileLineEnd)).
			Hintf("it was read all the same, but BizTalk would refuse or misread the file; give all its lines one line end")
	case noFinalLineEnd:
		return diag.Warnf("no-final-line-end", "the last line has no line end").
			Hintf("it was read all the same, but BizTalk would refuse the file; end its last line")
	}
	return inSchema(program.explainDepartureAt(kind, r), r.node)
}

func (l *Layout) explainDepartureAt(kind remarkKind, r remark) *diag.Diagnostic {
	n := r.node
	switch kind {
	case doubledWrap:
		return diag.Warnf("doubled-wrap", "the doubled %s in %s was read as one", quote(n.wrap), n.label()).
			Hintf("BizTalk would end the field here; it needs an escape_char on the record, and that character before each %s in a value", quote(n.wrap))
	case zeroPadding:
		return offer(diag.Warnf("zero-padding", "%s is nothing but its pad character, and was read as 0", n.label()).
			Hintf(`BizTalk would leave it empty; with pad_char_type="none" both keep the zeros`), n.info, "pad_char_type", "none")
	case noBreakPadding:
		return diag.Warnf("no-break-padding", "the no-break spaces (U+00A0) that pad %s were stripped", n.label()).
			Hintf("BizTalk would keep them in the value; text that is copied from a web page or an e-mail has them, so replace them with spaces")
	case vanishedColumns:
		return offer(diag.Warnf("record-too-short", "%s ends before optional %s", n.owner.label(), n.label()).
			Hintf(`it was read all the same, but BizTalk may also need early_terminate_optional_fields="true"`), l.element.Schema.Info, "early_terminate_optional_fields", "true")
	case trailerKept:
		return diag.Warnf("trailer-fits-body", "this line was read as the trailer, although it also fits %s", n.label()).
			Hintf("BizTalk would take it as data and then miss the trailer; give the body's record a tag_name")
	case lineLeft:
		d := diag.Warnf("line-fits-two-records", "this line was read as %s, whose tag it has, although it also fits %s", r.other.label(), n.label())
		if n.tag != "" {
			return d.Hintf("BizTalk may give it to %s, whose shorter tag comes first; put the record with the longer tag first", n.name.Local)
		}
		return d.Hintf("BizTalk may give it to %s, which has no tag and comes first; give that a tag_name too", n.name.Local)
	}
	return l.offerBreakup(diag.Warnf("infix-root", "each line was read as a message, although the root %s is infix", n.name.Local))
}
