package flatfile

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// Filler is lines of one repeated character that pad a file to whole blocks.

// withoutEnding takes off text a final Ctrl-Z and the filler lines before it. In a window that is
// not final, these may turn out to be no ending at all; they are then seen again with what follows.
func (p *parser) withoutEnding(text string, final bool) (rest string, filler diag.Span) {
	if !p.BizTalk {
		text = strings.TrimRight(text, ctrlZ)
	}
	if !final && p.Filler != "" && !p.hasLines() {
		text = strings.TrimRight(text, p.Filler+crlf)
	}
	filler = at(len(text), len(text))
	for end := len(text); p.Filler != "" && end > 0; {
		before := strings.TrimRight(text[:end], crlf)
		start := strings.LastIndexAny(before, crlf) + 1
		line := before[start:]
		if !p.hasLines() && strings.HasSuffix(line, p.Filler) {
			start = len(before) - len(p.Filler)
		} else if line != p.Filler && (final || len(before) < len(text) || !strings.HasPrefix(p.Filler, line)) {
			break
		}
		filler.Start, end = start, start
	}
	return text[:filler.Start], filler
}

// fillerRun reports whether the lines from pos on are one character repeated, as far as it is worth looking.
func (m *machine) fillerRun(pos int) bool {
	end := pos
	for end-pos < longestLine && !m.atEnd(end) && m.text[end] == m.text[pos] {
		end++
	}
	if end-pos < shortestFiller || m.text[pos] <= ' ' {
		return false
	}
	// Only more of the same, and line ends, may follow the first run.
	for ; end-pos < longestLine && !m.atEnd(end); end++ {
		if b := m.text[end]; b != m.text[pos] && b != '\r' && b != '\n' {
			return false
		}
	}
	return true
}

func (p *parser) fillerRun(pos int) bool {
	defer p.endProbe()
	return p.beginProbe(nil).fillerRun(pos)
}

func isRepeated(line string) bool { return line != "" && strings.Trim(line, line[:1]) == "" }

func looksLikeFiller(line string) bool {
	return len(line) >= shortestFiller && line[0] > ' ' && isRepeated(line)
}

func probableFiller(text string, pos int, where string) *diag.Diagnostic {
	line := FirstLine(text[pos:])
	return explainFiller(diag.Errorf("probable-filler", "a line of %d times %s stands %s", len(line), quoteValue(line[:1]), where), line).At(at(pos, pos+len(line)))
}

func explainFiller(d *diag.Diagnostic, line string) *diag.Diagnostic {
	setting := diag.Phrasef("{char: %s, width: %d, block: 10}", quoteValue(line[:1]), len(line)) // Ten lines are the usual block.
	return d.Hintf("this is probably block filler, which pads a file to whole blocks; to skip it, add this under receive in debatch.yaml: filler: %s", setting).
		WithFix(diag.Fix{Title: "Skip the filler lines", Option: "filler", Value: setting.String(), QuotesInput: true})
}
