package editors

import (
	"fmt"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/text"
	"github.com/debatch/debatch/internal/app/ui"
)

// ToggleHex shows a pane's bytes in place of its text, or its text again.
type ToggleHex struct {
	Pane string `json:"pane"`
}

// Do implements scene.Action.
func (a ToggleHex) Do(s *scene.Scene) error {
	s.View.Hex[a.Pane] = !s.View.Hex[a.Pane]
	delete(s.View.Passing.Windows, scene.HexList(a.Pane))
	if a.Pane == scene.InputPane {
		selection.RevealInInput(s)
	} else {
		selection.RevealInOutput(s)
	}
	return nil
}

// HexButton is the control of ToggleHex.
func HexButton(s *scene.Scene, pane string) g.Node {
	return ui.Button("button quiet small", h.ID("hex-"+pane), ui.Does(ToggleHex{Pane: pane}), ui.Pressed(s.View.Hex[pane]), g.Text("Hex"))
}

// HexView shows a file's own bytes, with those of a span of its text lit.
func HexView(s *scene.Scene, pane string, t text.Text, lit inspect.Span, isLit bool) g.Node {
	encoding := t.Head().Encoding
	from, to := 0, 0
	if isLit {
		from = t.ByteOffset(lit.Start)
		to = t.ByteOffset(lit.End)
	}
	return s.List(ui.List{Name: scene.HexList(pane), Class: "hex", Label: "Bytes", Height: 20, Rows: (t.Size() + scene.HexWidth - 1) / scene.HexWidth, Row: func(row int) g.Node {
		start := row * scene.HexWidth
		data := t.Bytes(start, start+scene.HexWidth)
		characters := slices.Clone(data)
		for i, b := range data {
			if text := encoding.Decode(data[i : i+1]); len(text) == 1 && !encoding.IsUnicode() {
				b = text[0]
			}
			characters[i] = b
			if b < ' ' || b > '~' {
				characters[i] = '.'
			}
		}
		a := min(max(from-start, 0), len(data))
		b := min(max(to-start, 0), len(data))
		column := func(class, text string, width int) g.Node {
			return h.Span(h.Class(class), g.Text(text[:a*width]), g.If(a < b, h.Mark(g.Text(text[a*width:b*width]))), g.Text(text[b*width:]))
		}
		return h.Div(h.ID(fmt.Sprint(scene.HexList(pane), "-", row)), ui.Span("offset", fmt.Sprintf("%08X ", start)), column("bytes", fmt.Sprintf("% X ", data), 3), column("characters", string(characters), 1))
	}})
}
