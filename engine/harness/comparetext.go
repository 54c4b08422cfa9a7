package harness

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
)

const gitAdvice = `if Git rewrote them, add the line "* -text" to .gitattributes beside the tests, and restore the file`

// compareText reports every difference between a fixture and an output whose bytes differ. One that runs through the
// whole file, of encoding or of line ends, is reported once and then set aside, so that it does not bury the others.
func (t *test) compareText(want, got *file, report func(difference)) {
	encoding := cmp.Or(t.flatEncoding(got), charset.UTF8)
	wantText, wantMark := decode(want, encoding)
	gotText, gotMark := decode(got, encoding)
	if wantText == gotText || !bytes.Equal(wantMark, gotMark) {
		report(differs("the encoding or byte order mark differs; set encoding and bom on the port"))
	}
	if wantEnds, gotEnds := lineEnds(wantText), lineEnds(gotText); wantEnds != gotEnds && wantEnds != "" && gotEnds != "" {
		report(differs("the line ends differ: the fixture has %s and the output %s; %s", wantEnds, gotEnds, gitAdvice))
		wantText = strings.ReplaceAll(wantText, "\r\n", "\n")
		if gotEnds == "CRLF" {
			wantText = strings.ReplaceAll(wantText, "\n", "\r\n")
		} else {
			gotText = strings.ReplaceAll(gotText, "\r\n", "\n")
		}
	}
	const endMarks = "\r\n\x1A"
	wantBody, gotBody := strings.TrimRight(wantText, endMarks), strings.TrimRight(gotText, endMarks)
	if gotEnd := gotText[len(gotBody):]; wantText[len(wantBody):] != gotEnd && wantBody != "" && gotBody != "" {
		report(differs("the line ends at the very end differ; if an editor added or removed one, restore the fixture"))
		wantText = wantBody + gotEnd
	}
	if wantText == gotText {
		return
	}
	var wantFields, gotFields []field
	if t.flatEncoding(got) != nil {
		wantFields = fieldsOf(t.subject.flatPort(got.port), wantText)
		gotFields = fieldsOf(t.subject.flatPort(got.port), gotText)
	}
	align(linesOf(wantText, wantFields), linesOf(gotText, gotFields), func(l line) string { return l.text }, nil,
		func(want, got []line) { compareLines(want, got, report) })
}

// decode returns a file's text and its byte order mark, which overrides the encoding.
func decode(f *file, encoding *charset.Encoding) (text string, mark []byte) {
	marked, markSize := charset.SniffBOM(f.Bytes())
	return cmp.Or(marked, encoding).Decode(f.Bytes()[markSize:]), f.Bytes()[:markSize]
}

// lineEnds names a text's line ends, or returns "" if it has none.
func lineEnds(text string) string {
	switch pairs, feeds := strings.Count(text, "\r\n"), strings.Count(text, "\n"); {
	case feeds == 0:
		return ""
	case pairs == 0:
		return "LF"
	case pairs == feeds:
		return "CRLF"
	}
	return "both CRLF and LF"
}

// line is one line of a file, with its line end.
type line struct {
	number int
	text   string
	// fields are those that start in the line, with offsets in its text. A line that no schema reads has none.
	fields []field
}

func linesOf(text string, fields []field) []line {
	var lines []line
	start := 0
	for lineText := range strings.Lines(text) {
		l := line{number: len(lines) + 1, text: lineText}
		for len(fields) > 0 && fields[0].Start < start+len(lineText) {
			l.fields = append(l.fields, field{Path: fields[0].Path, Start: fields[0].Start - start})
			fields = fields[1:]
		}
		lines = append(lines, l)
		start += len(lineText)
	}
	return lines
}

// piece returns the text from a field's start to the next one's, so that a delimiter belongs to the field that it ends.
func (l line) piece(field int) string {
	if field+1 == len(l.fields) {
		return l.text[l.fields[field].Start:]
	}
	return l.text[l.fields[field].Start:l.fields[field+1].Start]
}

// fieldAt returns the path of the field that an offset lies in, or "".
func (l line) fieldAt(offset int) string {
	path := ""
	for _, field := range l.fields {
		if field.Start <= offset {
			path = field.Path
		}
	}
	return path
}

// excerpt returns the text around an offset, and the column at which the offset is shown in it.
func (l line) excerpt(offset int) (text diag.Value, caret int) {
	located := new(diag.Diagnostic).At(diag.Span{Start: offset}).In(&diag.Source{Text: l.text})
	return diag.Value(located.Excerpt), located.Caret
}

// compareLines compares two stretches of lines, none of which is in both.
func compareLines(want, got []line, report func(difference)) {
	paired := min(len(want), len(got))
	for i := range paired {
		compareFields(want[i], got[i], report)
	}
	for _, missing := range want[paired:] {
		text, _ := missing.excerpt(0)
		report(difference{diag.Phrasef("line %d is missing from the output", missing.number), diag.Phrasef("want %s", text)})
	}
	for _, extra := range got[paired:] {
		text, _ := extra.excerpt(0)
		report(difference{diag.Phrasef("line %d of the output is not expected", extra.number), diag.Phrasef("got  %s", text)})
	}
}

// compareFields reports each field in which two lines differ. Unless they have the same fields after the same tag,
// nothing after their first difference corresponds, so the lines are shown once.
func compareFields(want, got line, report func(difference)) {
	reportAt := func(inWant, inGot int, field string) {
		place := diag.Phrasef("line %d, column %d", got.number, utf8.RuneCountInString(got.text[:inGot])+1)
		if field != "" {
			place = diag.Phrasef("%s, in %s", place, field)
		}
		wanted, _ := want.excerpt(inWant)
		written, caret := got.excerpt(inGot)
		report(difference{diag.Phrasef("the output differs at %s", place), diag.Phrasef("want %s\ngot  %s\n     %*s^", wanted, written, caret, "")})
	}
	first := sharedStart(want.text, got.text)
	hasSameFields := slices.EqualFunc(want.fields, got.fields, func(a, b field) bool { return a.Path == b.Path })
	if !hasSameFields || len(got.fields) == 0 || want.text[:want.fields[0].Start] != got.text[:got.fields[0].Start] {
		reportAt(first, first, got.fieldAt(first))
		return
	}
	for i, field := range got.fields {
		if wanted, written := want.piece(i), got.piece(i); wanted != written {
			shared := sharedStart(wanted, written)
			reportAt(want.fields[i].Start+shared, field.Start+shared, field.Path)
		}
	}
}

// sharedStart returns the length of the whole characters that two texts start with in common.
func sharedStart(a, b string) int {
	shared := 0
	for shared < len(a) && shared < len(b) && a[shared] == b[shared] {
		shared++
	}
	for shared > 0 && shared < len(b) && !utf8.RuneStart(b[shared]) {
		shared--
	}
	return shared
}
