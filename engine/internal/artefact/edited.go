package artefact

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// WithEdits returns a reader of the same artefacts as they would be after some edits of XML files. Nothing is written.
func (f *Files) WithEdits(edits []diag.Edit) (*Files, error) {
	// Applying the last edit first keeps the offsets of the others true.
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b diag.Edit) int { return b.Span.Start - a.Span.Start })
	texts := map[string]string{}
	for _, edit := range edits {
		text, isOpen := texts[edit.File]
		if !isOpen {
			data, err := f.peek(edit.File)
			if err != nil {
				return nil, err
			}
			if text, err = xmldoc.Decode(data); err != nil {
				return nil, err
			}
		}
		texts[edit.File] = text[:edit.Span.Start] + edit.Text + text[edit.Span.End:]
	}
	edited := NewFiles(f.fsys)
	for name, text := range texts {
		// The mark says UTF-8, whatever the file's declaration says. Storing these bytes cannot fail.
		_, _ = edited.contents.Get(name, func() ([]byte, error) { return []byte(xmldoc.ByteOrderMark + text), nil })
	}
	return edited, nil
}
