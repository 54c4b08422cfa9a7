package flatfile

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// The start of a file shows the faults of the file as a whole, which may match a layout by chance.

const nextLineCharacter = "\u0085"

func isSeparatorLine(line string) bool {
	line = strings.Trim(line, `"`)
	return len(line) == len("sep=;") && strings.EqualFold(line[:4], "sep=")
}

func explainSeparatorLine(text string, pos int) *diag.Diagnostic {
	line := FirstLine(text[pos:])
	return diag.Errorf("separator-line", "the line %s is an instruction to Excel, not a record", quote(line)).At(at(pos, pos+len(line))).
		Hintf("remove it, or read it with a header schema (--header)")
}

// inspectOpening returns the error for a header or a first message that matched by chance.
func (p *parser) inspectOpening(program *program, span diag.Span) *diag.Diagnostic {
	text := p.text[span.Start:span.End]
	isOneLine := program.hasLineEnds && !hasLineEnd(strings.TrimRight(text, crlf))
	var d *diag.Diagnostic
	switch {
	case isOneLine && program.lineEnd != "" && strings.Count(text, nextLineCharacter) > 1:
		d = program.offerLineEnd(explainNextLine(span.Start+strings.Index(text, nextLineCharacter), program.lineEnd), nextLineCharacter)
	case !program.isFrame && isSeparatorLine(FirstLine(text)) && slices.ContainsFunc(program.root.firsts, (*node).isUntaggedRow):
		d = explainSeparatorLine(p.text, span.Start)
	case isOneLine && p.atEnd(p.afterBlankLines(span.End)):
		d = p.inspectOnlyLine(span)
	}
	if d == nil {
		return nil
	}
	return p.doubt(d, program.root)
}

func (n *node) isUntaggedRow() bool { return n.isRow && n.tag == "" }

// inspectOnlyLine returns the error for a file that has lost all its line ends, so that one last field took it.
func (p *parser) inspectOnlyLine(span diag.Span) *diag.Diagnostic {
	r := &p.reader.remarks
	if d := p.spelledLineEnds(span.Start, r.set.has(surplusDelimiter)); d != nil {
		return d
	}
	if !r.set.has(surplusDelimiter) || !r.set.has(noFinalLineEnd) {
		return nil
	}
	surplus := r.first[surplusDelimiter]
	record := surplus.node.owner
	if strings.Count(p.text[surplus.span.Start:span.End], record.delimiter) < max(len(record.members)-1, 2) {
		return nil
	}
	return inSchema(diag.Errorf("line-end-missing", "the file has no line end at all, so %s would take all the rest of it", surplus.node.label()).At(surplus.span).
		Hintf("its records seem to have been run together, as a binary transfer from a mainframe does; have it sent again with its line ends"), record)
}

// spelledLineEnds returns the error for a file of one line that has a backslash and an n where its line ends should be.
// A path such as C:\new has them too, so if the line fits its layout, one in the middle is not enough.
func (p *parser) spelledLineEnds(start int, misfits bool) *diag.Diagnostic {
	line := FirstLine(p.text[start:])
	first := strings.Index(line, `\n`)
	if first < 0 || !p.atEnd(p.afterBlankLines(start+len(line))) {
		return nil
	}
	otherBackslashes := strings.NewReplacer(`\\`, "", `\n`, "", `\r`, "", `\t`, "", `\"`, "", `\u`, "", `\/`, "").Replace(line)
	isLikely := strings.HasSuffix(line, `\n`) || strings.Contains(line, `\r\n`) || strings.Count(line, `\n`) > 1
	if strings.Contains(otherBackslashes, `\`) || strings.Contains(line, `:\n`) && !isLikely || !misfits && !isLikely {
		return nil
	}
	return diag.Errorf("line-end-missing", `the file has no line ends, but the text "\n", a backslash and an n, where they should be`).At(at(start+first, start+first+len(`\n`))).
		Hintf("it was probably copied from a JSON string or a log; replace each such escape with a real line end")
}
