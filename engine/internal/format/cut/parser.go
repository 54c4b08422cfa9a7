// Package cut reads messages whose ends a format.Cutter finds, for the flat and XML formats alike.
package cut

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/interchange"
)

// Parser is an interchange.Parser.
type Parser struct {
	Cutter format.Cutter
	// Header reads a header before the first message. Flat reads each message, which is otherwise XML. Either may be nil.
	Header interchange.Parser
	Flat   flatfile.PieceParser
}

type pieceState struct {
	flat      interchange.State
	hasHeader bool
}

// Guess never does, because only the Cutter knows its format.
func (*Parser) Guess(string, int, interchange.State) int { return -1 }

// Parse implements interchange.Parser. It asks the Cutter for one piece after another until that needs more text.
func (p *Parser) Parse(w *interchange.Window, from interchange.State) (at int, _ interchange.State, err error) {
	state, _ := from.(pieceState)
	if p.Header != nil && !state.hasHeader {
		var next interchange.State
		if at, next, err = p.Header.Parse(w, nil); err != nil || len(w.Items) == 0 {
			return 0, from, err
		}
		state = pieceState{next, true}
	}
	for at < len(w.Text) {
		rest := w.Text[at:]
		cut, err := p.Cutter.Cut(rest, w.Final)
		switch {
		case err != nil:
			return at, state, diag.Errorf("custom-disassembler", "%s", diag.Value(err.Error())).At(diag.Span{Start: at})
		case cut.Message+cut.Skip == 0 && !w.Final:
			return at, state, nil
		case cut.Message < 0 || cut.Skip < 0 || cut.Message+cut.Skip == 0 || cut.Message+cut.Skip > len(rest):
			return at, state, diag.Errorf("custom-disassembler", "the custom disassembler cut %d and skipped %d of the remaining %d bytes", cut.Message, cut.Skip, len(rest)).At(diag.Span{Start: at})
		}
		span := diag.Span{Start: at, End: at + cut.Message}
		switch {
		case cut.XML != "":
			w.Items = append(w.Items, format.Embedded(w, span, cut.XML, nil))
		case cut.Message > 0 && p.Flat != nil:
			state.flat = p.Flat.ParsePiece(w, span, state.flat)
		case cut.Message > 0:
			w.Items = append(w.Items, format.Embedded(w, span, rest[:cut.Message], nil))
		}
		at = span.End + cut.Skip
	}
	return at, state, nil
}
