package schema

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Room is what a file format asks of one element or attribute of a sample, beyond its type.
// Package flatfile makes them from a compiled layout. The zero value asks nothing.
type Room struct {
	// Inside returns the room of a record's child, which is known by its name and the place that declares it.
	Inside func(name *xmldoc.Name, declared diag.Location) Room
	// Positional says that no child of a record may be left out, since those after it would move.
	Positional bool

	// Width is that of a field's column, or 0. Unless the column is Padded, a value should fill it.
	Width  int
	Padded bool
	// HoldsTag says that the field overlaps a tag, and so must be written.
	HoldsTag bool
	// Fit adapts a value to the field, and reports whether the file can then hold it.
	Fit func(text string) (fitted string, ok bool)
}

func (r Room) inside(name *xmldoc.Name, declared diag.Location) Room {
	if r.Inside == nil {
		return Room{}
	}
	return r.Inside(name, declared)
}

func (r Room) fit(text string) (string, bool) {
	if r.Fit == nil {
		return text, true
	}
	return r.Fit(text)
}

func (r Room) isFilledBy(text string) bool { return r.Padded || utf16Length(text) >= r.Width }
