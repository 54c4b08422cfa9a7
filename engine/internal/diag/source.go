package diag

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/debatch/debatch/engine/internal/secrets"
)

// Source is a file's text in UTF-8, or one window of it.
type Source struct {
	Name string
	Text string
	// Before is how much of the file precedes Text. It is zero for a whole file.
	Before Extent
	// EncodedLen gives the size of some text in the file's own encoding. Nil means UTF-8.
	EncodedLen func(text string) int
	// Cursor, if set, makes locating many places in rising order cost one pass. The Source is then for one goroutine.
	Cursor *Cursor
}

// Cursor remembers the place located last. It must be zeroed when its Source changes.
type Cursor struct {
	offset  int
	extent  Extent
	lineEnd string
}

// Extent measures a stretch of text from the start of a file.
type Extent struct {
	Lines   int   // line ends passed
	Columns int   // characters since the last line end
	Text    int   // bytes of UTF-8
	Bytes   int64 // bytes in the file's own encoding
}

// Through returns the extent of the file up to an offset in Text.
func (s *Source) Through(offset int) Extent {
	offset = s.clamp(offset)
	text := s.Text[:offset]
	extent := s.Before
	end := s.lineEnd()
	if c := s.Cursor; c != nil && c.offset > 0 && c.offset <= offset {
		text, extent = text[c.offset:], c.extent
	}
	if lines := countLines(text, end); lines > 0 {
		extent.Lines += lines
		extent.Columns = 0
	}
	extent.Columns += utf8.RuneCountInString(text[strings.LastIndex(text, end)+1:])
	extent.Text += len(text)
	if s.EncodedLen != nil {
		extent.Bytes += int64(s.EncodedLen(text))
	} else {
		extent.Bytes += int64(len(text))
	}
	if s.Cursor != nil && (offset == len(s.Text) || utf8.RuneStart(s.Text[offset])) {
		s.Cursor.offset, s.Cursor.extent = offset, extent
	}
	return extent
}

// Locate turns a range of Text into a place in the file.
func (s *Source) Locate(span Span) Location {
	extent := s.Through(span.Start)
	return Location{
		File: s.Name, Line: extent.Lines + 1, Column: extent.Columns + 1, Offset: extent.Bytes,
		Span: Span{extent.Text, s.Before.Text + s.clamp(max(span.Start, span.End))},
	}
}

func (s *Source) clamp(offset int) int { return min(max(offset, 0), len(s.Text)) }

// lineEnd is LF, except in a file whose lines end in a bare CR.
func (s *Source) lineEnd() string {
	if s.Cursor != nil && s.Cursor.lineEnd != "" {
		return s.Cursor.lineEnd
	}
	end := "\n"
	if strings.IndexByte(s.Text, '\n') < 0 && strings.IndexByte(strings.TrimSuffix(s.Text, "\r"), '\r') >= 0 {
		end = "\r"
	}
	if s.Cursor != nil {
		s.Cursor.lineEnd = end
	}
	return end
}

// excerptReach is how many bytes of a long line are shown on each side of the caret.
const excerptReach = 100

// secretReach is how far outside an excerpt the name or the quotes of a secret are looked for.
const secretReach = 1000

// withoutSecrets returns the text on both sides of an offset. In a source file, a star stands for each byte of a password.
func (s *Source) withoutSecrets(from, offset, to int) (before, after string) {
	if !secrets.IsSource(s.Name) {
		return s.Text[from:offset], s.Text[offset:to]
	}
	start := max(from-secretReach, 0)
	text := []byte(s.Text[start:min(to+secretReach, len(s.Text))])
	for _, span := range secrets.InExcerpt(string(text)) {
		copy(text[span.Start:], strings.Repeat("*", span.End-span.Start))
	}
	return string(text[from-start : offset-start]), string(text[offset-start : to-start])
}

// excerpt returns the line around an offset, and the offset's display column, in which wide characters count twice.
func (s *Source) excerpt(offset int) (line string, caret int) {
	offset = s.clamp(offset)
	from, to := max(offset-excerptReach, 0), min(offset+excerptReach, len(s.Text))
	// A line may be megabytes long, so look only so far each way, and cut between characters.
	for from < offset && !utf8.RuneStart(s.Text[from]) {
		from++
	}
	for to > offset && to < len(s.Text) && !utf8.RuneStart(s.Text[to]) {
		to--
	}
	before, after := s.withoutSecrets(from, offset, to)
	end := s.lineEnd()
	if i := strings.LastIndex(before, end); i >= 0 {
		before = before[i+1:]
	} else if from > 0 {
		before = "…" + before
	}
	if i := strings.Index(after, end); i >= 0 {
		after = after[:i+1]
	} else if to < len(s.Text) {
		after += "…"
	}
	before = Visible(before)
	caret = printablePrefix(before)
	for _, r := range before[caret:] {
		caret++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			caret++
		}
	}
	return before + Visible(after), caret
}
