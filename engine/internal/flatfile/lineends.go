package flatfile

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// programFor returns the program with which to read a part at pos. While the file's line mode is
// not known, it also returns the line end that suggested the program, else -1.
func (p *parser) programFor(which *part, pos int) (_ *program, lineEndPos int) {
	mode := p.lines
	switch {
	case p.BizTalk || which.lineEnd == "":
		mode = asWritten
	case mode == undecided || which.lineEnd != p.lineEnd:
		return p.suggestProgram(which, pos)
	}
	program := which.programs[mode]()
	if which == p.body {
		p.current = program
	}
	return program, -1
}

func (p *parser) suggestProgram(which *part, pos int) (*program, int) {
	if p.nextLineEnd < pos {
		p.nextLineEnd = pos + len(FirstLine(p.text[pos:]))
	}
	own := which.programs[modeOf(which.lineEnd)]()
	first := p.nextLineEnd
	if first == len(p.text) {
		return own, -1
	}
	if which.shields {
		first = p.lineEndOutsideValues(own, pos, first)
	}
	program := p.programAt(which, first)
	// A schema that ends its lines with LF may keep a column for the CR before it.
	if program.mode == crlfLines && which.lineEnd == "\n" && !p.parses(program, pos) && p.parses(which.programs[asWritten](), pos) {
		return which.programs[asWritten](), first
	}
	return program, first
}

// lineEndOutsideValues returns the line end of the record at pos, or failing that the first line end.
// Excel puts LF inside quoted values, where it says nothing about the file's lines.
func (p *parser) lineEndOutsideValues(program *program, pos, first int) int {
	q := &program.quoting
	if program.terminator == "" || !strings.ContainsAny(p.text[pos:first], q.wrap+q.escape) {
		return first
	}
	next := p.afterWrappedValues(program, pos)
	end := len(strings.TrimRight(p.text[:next], crlf))
	if end == next || end < first {
		return first
	}
	return end
}

// programAt returns the program for the kind of line end that stands at pos.
func (p *parser) programAt(which *part, pos int) *program {
	m, mode := p.beginProbe(nil), crLines
	defer p.endProbe()
	for _, longer := range [...]lineMode{lfLines, crlfLines, twiceConverted} {
		if m.has(lineEnds[longer], pos) {
			mode = longer
		}
	}
	return which.programs[mode]()
}

// decideLines fixes the file's line mode, if what was read up to end holds the line end that suggested it.
func (p *parser) decideLines(program *program, lineEndPos, end int) {
	if lineEndPos < 0 || lineEndPos >= end {
		return
	}
	if program.lineEnd == p.lineEnd {
		p.lines = program.mode
	}
	// A NUL beside it shows UTF-16, which has its own error.
	if program.fileLineEnd != program.lineEnd && !strings.Contains(p.text[max(lineEndPos-1, 0):lineEndPos], "\x00") {
		d := diag.Warnf("line-end-differs", "the file's lines end in %s, but the schema says %s", nameOf(program.fileLineEnd), nameOf(program.lineEnd)).
			Hintf("it was read all the same, but BizTalk would refuse or misread it; save it with %s, or change the schema's delimiter", nameOf(program.lineEnd))
		p.warn(program.offerLineEnd(d.At(at(lineEndPos, lineEndPos+len(program.fileLineEnd))), program.fileLineEnd))
	}
}

// nextLine returns the start of the line after the one that holds pos.
func (p *parser) nextLine(program *program, pos int) int {
	if program.terminator == "" && program.root.fixedWidth > 0 && !p.lined {
		return pos
	}
	next := p.beginProbe(program).afterLine(pos)
	p.endProbe()
	return next
}

func (p *parser) isBlankLine(pos int) bool {
	end := len(p.text) - len(strings.TrimLeft(p.text[pos:], " \t"))
	return p.atEnd(end) || lineEndAt(p.text[end:]) != ""
}

// afterBlankLines skips lines that hold at most spaces and tabs, and byte order marks.
func (p *parser) afterBlankLines(pos int) int {
	for next := pos; !p.atEnd(next); next++ {
		switch p.text[next] {
		case '\r', '\n':
			pos = next + 1
		case ' ', '\t':
		default:
			if next > pos || p.afterMark(next) == next {
				return pos
			}
			pos = p.afterMark(next)
			next = pos - 1
		}
	}
	return len(p.text)
}

func (p *parser) skipBlankLines(pos int) int {
	end := pos + len(FirstLine(p.text[pos:]))
	lineEnd := lineEndAt(p.text[end:])
	// Of a run, the last is left for a trailer that starts with a line end.
	for end += len(lineEnd); lineEnd != "" && strings.HasPrefix(p.text[end:], lineEnd) && strings.HasPrefix(p.text[end+len(lineEnd):], lineEnd) && !p.blankIsData; {
		end += len(lineEnd)
	}
	if p.text[end-1] != '\n' {
		p.atEnd(end)
	}
	p.warnBetweenMessages(blankLine, pos, end)
	return end
}

// isBlankEnding reports whether only blank lines are left of a file of rows. In a single column,
// a blank line between two others is an empty value, but those at the end were left by an editor.
func (p *parser) isBlankEnding(body *program, pos int) bool {
	if pos < p.contentEnd || p.phase != amongMessages || !body.hasLineEnds {
		return false
	}
	return slices.ContainsFunc(body.root.firsts, (*node).isUntaggedRow) && p.atEnd(len(p.text))
}
