package format

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/schema"
)

// Schemas are those of a disassembler or an assembler.
type Schemas struct {
	Documents, Envelopes []*schema.Element
	// Bodies are the layouts of the flat-file documents.
	Bodies          []*flatfile.Layout
	Header, Trailer *flatfile.Layout
}

// Layouts returns the bodies, the header and the trailer.
func (s *Schemas) Layouts() []*flatfile.Layout {
	all := slices.Concat(s.Bodies, []*flatfile.Layout{s.Header, s.Trailer})
	return slices.DeleteFunc(all, func(l *flatfile.Layout) bool { return l == nil })
}

// Roots returns every root element.
func (s *Schemas) Roots() []*schema.Element {
	roots := slices.Concat(s.Documents, s.Envelopes)
	for _, part := range []*flatfile.Layout{s.Header, s.Trailer} {
		if part != nil {
			roots = append(roots, part.Root())
		}
	}
	return roots
}

// SchemasOf returns the schemas that hold some roots, each once.
func SchemasOf(roots []*schema.Element) []*schema.Schema {
	var schemas []*schema.Schema
	for _, root := range roots {
		if !slices.Contains(schemas, root.Schema) {
			schemas = append(schemas, root.Schema)
		}
	}
	return schemas
}
