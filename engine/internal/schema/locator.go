package schema

import (
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/diag"
)

// locatorStride is the distance in bytes between two positions that a locator knows.
const locatorStride = 256

// locator finds lines and columns in constant time, since every declaration asks for its own.
// It counts them once up to a mark at every stride, and then only from the mark before a place.
type locator struct {
	source *diag.Source
	marks  []diag.Extent
}

func newLocator(source *diag.Source) *locator {
	l := &locator{source: source, marks: make([]diag.Extent, 1, len(source.Text)/locatorStride+1)}
	for at := locatorStride; at < len(source.Text); at += locatorStride {
		start := at
		for start > at-utf8.UTFMax && !utf8.RuneStart(source.Text[start]) {
			start--
		}
		l.marks = append(l.marks, l.through(l.marks[len(l.marks)-1], start))
	}
	return l
}

func (l *locator) through(mark diag.Extent, offset int) diag.Extent {
	piece := diag.Source{Text: l.source.Text[mark.Text:offset], Before: mark, EncodedLen: l.source.EncodedLen}
	return piece.Through(len(piece.Text))
}

func (l *locator) locate(span diag.Span) diag.Location {
	extent := l.through(l.marks[min(span.Start/locatorStride, len(l.marks)-1)], span.Start)
	return diag.Location{File: l.source.Name, Line: extent.Lines + 1, Column: extent.Columns + 1, Offset: extent.Bytes, Span: span}
}
