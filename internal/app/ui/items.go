package ui

import (
	"strings"

	g "maragu.dev/gomponents"

	"github.com/debatch/debatch/internal/app/protocol"
)

// Items is all the content of the element with an ID: a long list, of which the page is sent only the items that change,
// and patches only those. Each item is one element with an ID of its own. See web/src/playground/items.ts.
func Items(id string, items []g.Node) g.Node {
	seam := g.Raw(protocol.Seam)
	nodes := make(g.Group, 0, 2*len(items)+3)
	nodes = append(nodes, g.Raw("<!--items "+id+"-->"), seam)
	for _, item := range items {
		nodes = append(nodes, item, seam)
	}
	return append(nodes, g.Raw("<!--end-->"))
}

// Render returns the markup of a view, in the pieces that lie between the seams of its Items.
func Render(view g.Node) []string {
	var w pieceWriter
	// Nothing fails in writing to memory.
	_ = view.Render(&w)
	w.endPiece()
	return w.pieces
}

// pieceWriter keeps a piece that is written at once as the string that it was given. So an item whose markup is remembered
// from frame to frame is never copied, and is found equal to itself without being read.
type pieceWriter struct {
	pieces []string
	first  string
	rest   strings.Builder
}

func (w *pieceWriter) Write(markup []byte) (int, error) { return w.rest.Write(markup) }

func (w *pieceWriter) WriteString(markup string) (int, error) {
	switch {
	case markup == protocol.Seam:
		w.endPiece()
	case w.first == "" && w.rest.Len() == 0:
		w.first = markup
	default:
		w.rest.WriteString(markup)
	}
	return len(markup), nil
}

func (w *pieceWriter) endPiece() {
	w.pieces = append(w.pieces, w.first+w.rest.String())
	w.first = ""
	w.rest.Reset()
}
