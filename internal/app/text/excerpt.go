package text

import (
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/protocol"
)

const (
	// MaxWhole is the length of the longest data that an editor holds whole. It shows longer data a page at a time.
	MaxWhole = 1 << 20
	// PageSize is about the length of such a page.
	PageSize = 128 << 10
	// longestLine is how far the edge of a page moves to lie between lines.
	longestLine = 16 << 10
)

// Text is what a pane shows: a Document, or an output that is Remade. Offsets count bytes of its decoded text.
type Text interface {
	// Head returns a document that starts as the text does, and so has its encoding, byte order mark and line ends.
	Head() *Document
	// Len is the length of the decoded text, and Size that of its own bytes.
	Len() int
	Size() int
	// Slice returns as much of a span as the text has. Bytes does the same for its own bytes.
	Slice(span inspect.Span) string
	Bytes(from, to int) []byte
	ByteOffset(offset int) int
	// IsLong reports whether it is shown a page at a time.
	IsLong() bool
	// PageAt returns a page that has an offset, with about lead bytes before it.
	PageAt(offset, lead int) *Excerpt
	// Page returns the page that a cut leaves, or nil if that is too long for one.
	Page(cut protocol.Cut) *Excerpt
}

// Excerpt is what an editor holds of a text. Its offsets are those of the whole text, and its units the editor's.
type Excerpt struct {
	protocol.Cut
	part *Document
}

// Whole returns the excerpt that leaves nothing out.
func Whole(d *Document) *Excerpt { return &Excerpt{part: d} }

// IsWhole reports whether it leaves nothing out.
func (e *Excerpt) IsWhole() bool { return e.Cut == protocol.Cut{} }

// End returns the offset at which it ends.
func (e *Excerpt) End() int { return e.Start + len(e.part.Text) }

// Has reports whether a cursor at an offset would be in it. One between two pages is in the second.
func (e *Excerpt) Has(offset int) bool {
	return e.Start <= offset && (offset < e.End() || e.Rest == 0)
}

// Clamp returns its offset that is nearest to another.
func (e *Excerpt) Clamp(offset int) int { return min(max(offset, e.Start), e.End()) }

// Slice returns as much of a span as it has.
func (e *Excerpt) Slice(span inspect.Span) string { return e.part.Slice(shifted(span, -e.Start)) }

// Units converts an offset to the editor's.
func (e *Excerpt) Units(offset int) int { return e.part.Units(offset - e.Start) }

// Offset converts the editor's offset.
func (e *Excerpt) Offset(units int) int { return e.Start + e.part.Offset(units) }

// Position returns the line and column of an offset, both from 1.
func (e *Excerpt) Position(offset int) (line, column int) {
	line, column = e.part.Position(offset - e.Start)
	if line == 1 {
		column += e.Columns
	}
	return e.Lines + line, column
}

// LineEnds returns those of the whole text.
func (e *Excerpt) LineEnds() LineEnds { return e.part.LineEnds() }

// ForEditor returns its text as valid UTF-8.
func (e *Excerpt) ForEditor() []byte { return e.part.ForEditor() }

func shifted(span inspect.Span, by int) inspect.Span {
	return inspect.Span{Start: span.Start + by, End: span.End + by}
}

// Head implements Text.
func (d *Document) Head() *Document { return d }

// Len implements Text.
func (d *Document) Len() int { return len(d.Text) }

// Size implements Text.
func (d *Document) Size() int { return len(d.Data) }

// Slice implements Text.
func (d *Document) Slice(span inspect.Span) string {
	return d.Text[d.Clamp(span.Start):d.Clamp(max(span.Start, span.End))]
}

// Bytes implements Text.
func (d *Document) Bytes(from, to int) []byte {
	return d.Data[min(from, len(d.Data)):min(to, len(d.Data))]
}

// IsLong implements Text.
func (d *Document) IsLong() bool { return len(d.Text) > MaxWhole }

// Beginning returns the text of a document or, if it IsLong, enough of its start to judge it by.
func (d *Document) Beginning() string {
	if !d.IsLong() {
		return d.Text
	}
	return d.Text[:d.characterAt(PageSize)]
}

// Page implements Text.
func (d *Document) Page(cut protocol.Cut) *Excerpt {
	if length := len(d.Text) - cut.Start - cut.Rest; length > MaxWhole || !d.Fits(cut) {
		return nil
	}
	return d.Excerpt(cut)
}

// Fits reports whether a cut lies within the text.
func (d *Document) Fits(cut protocol.Cut) bool {
	return cut.Start >= 0 && cut.Rest >= 0 && cut.Start+cut.Rest <= len(d.Text)
}

// Excerpt returns what is left by a cut that Fits.
func (d *Document) Excerpt(cut protocol.Cut) *Excerpt {
	if cut == (protocol.Cut{}) {
		return Whole(d)
	}
	if d.page == nil || d.page.Cut != cut {
		d.page = &Excerpt{cut, &Document{Encoding: d.Encoding, Text: d.Text[cut.Start : len(d.Text)-cut.Rest], lineEnds: d.LineEnds()}}
	}
	return d.page
}

// PageAt implements Text.
func (d *Document) PageAt(offset, lead int) *Excerpt {
	if !d.IsLong() {
		return Whole(d)
	}
	from := min(max(offset-lead, 0), len(d.Text)-PageSize)
	start, end := d.edgeBefore(from), d.edgeAfter(from+PageSize)
	line, column := d.Position(start)
	return d.Excerpt(protocol.Cut{Start: start, Rest: len(d.Text) - end, Lines: line - 1, Columns: column - 1})
}

// edgeBefore returns the start of the line that has an offset or, in a very long line, of the character.
func (d *Document) edgeBefore(offset int) int {
	from := max(offset-longestLine, 0)
	if at := strings.LastIndex(d.Text[from:offset], d.LineEnds().Break()); at >= 0 || from == 0 {
		return from + at + 1
	}
	return d.characterAt(offset)
}

// edgeAfter returns the start of the next line or, in a very long line, of the next character.
func (d *Document) edgeAfter(offset int) int {
	if at := strings.Index(d.Slice(inspect.Span{Start: offset, End: offset + longestLine}), d.LineEnds().Break()); at >= 0 {
		return offset + at + 1
	}
	return d.characterAt(min(offset+utf8.UTFMax, len(d.Text)))
}

// characterAt returns the start of the character that has an offset. CR LF counts as one.
func (d *Document) characterAt(offset int) int {
	for at := offset; at > max(offset-utf8.UTFMax, 0) && at < len(d.Text); at-- {
		if utf8.RuneStart(d.Text[at]) && d.Text[at-1:at+1] != "\r\n" {
			return at
		}
	}
	return offset
}
