package scene

import (
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/text"
)

// Page is the part of a file that a pane's editor shows. Typing there changes neither its Key nor its Cut.
type Page struct {
	File, Key string
	Cut       protocol.Cut
}

// RevealText scrolls a pane to an offset, in its editor and its hex view alike.
func (s *Scene) RevealText(pane string, t text.Text, offset int, focus bool) {
	if t.IsLong() {
		// Which page has it, and where, is known once the pane is drawn.
		s.Reveal(pane, 0, focus)
		s.View.Passing.Sought[pane] = offset
	} else {
		s.Reveal(pane, t.PageAt(0, 0).Units(offset), focus)
	}
	if s.View.Hex[pane] {
		s.Reveal(HexList(pane), t.ByteOffset(offset)/HexWidth, false)
	}
}

// PageIn returns the page of a text that a pane shows. It stays near its place when the text changes.
func (s *Scene) PageIn(pane, file, key string, t text.Text) *text.Excerpt {
	last := s.View.Passing.Pages[pane]
	if last.File != file {
		last = Page{}
	}
	var page *text.Excerpt
	if last.Key == key {
		page = t.Page(last.Cut)
	}
	if page == nil {
		page = t.PageAt(last.Cut.Start, 0)
	}
	if offset, isSought := s.View.Passing.Sought[pane]; isSought && !page.Has(offset) {
		page = t.PageAt(offset, text.PageSize/2)
	}
	s.Show(pane, file, key, page)
	return page
}

// Show puts an excerpt in a pane, and scrolls to the offset that is sought there, if any is.
func (s *Scene) Show(pane, file, key string, excerpt *text.Excerpt) {
	passing := &s.View.Passing
	isTurned := passing.Pages[pane].Cut.Start != excerpt.Start
	passing.Pages[pane] = Page{File: file, Key: key, Cut: excerpt.Cut}
	offset, isSought := passing.Sought[pane]
	if !isSought {
		return
	}
	at := excerpt.Units(offset)
	s.Reveal(pane, at, passing.Reveals[pane].Focus)
	if isTurned {
		// The editor has yet to say what it draws of the new page.
		const around = 3000
		passing.Windows[pane] = Window{From: max(at-around, 0), To: at + around}
	}
}
