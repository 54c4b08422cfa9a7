// Package panes lays the features out in the playground's panes.
package panes

import (
	"path"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/adapt"
	"github.com/debatch/debatch/internal/app/designer"
	"github.com/debatch/debatch/internal/app/download"
	"github.com/debatch/debatch/internal/app/editors"
	"github.com/debatch/debatch/internal/app/feeding"
	"github.com/debatch/debatch/internal/app/files"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/ui"
)

// Feature is the panes' own controls.
var Feature = scene.Feature{Actions: []scene.Action{ShowDetail{}}}

// Input is the pane of the file that is run.
func Input(s *scene.Scene) g.Node {
	name := s.InputName()
	d := s.Document(name)
	span, isNode := selection.InputSpan(s)
	foot := designer.DataTools(s)
	title := h.Span(h.Class("file"), ui.UserText(path.Base(name)))
	format := files.FormatControls(scene.InputPane, d, s.IsLocked(name))
	footEnd := caret(s, scene.InputPane)
	if s.IsApplication() {
		// The column is narrow, and the menu of files takes the room that those of the format would have.
		title = feeding.Menu(s)
		foot = h.Span(h.Class("hint"), ui.UserText(feeding.Arrival(s)))
		footEnd = ui.Box("tools", format)
		format = nil
	} else if foot == nil {
		foot = whereabouts(s, selection.Counterpart(s, inspect.ReceiveID), "Click a field to find it in the XML, the schema and the output.")
	}
	return g.Group{
		ui.PaneHead(h.H2(g.Text("Input")), title, ui.Box("tools", format, editors.HexButton(s, scene.InputPane),
			ui.IconButton("download", "Download the input", h.ID("download-input"), ui.Does(download.SaveFile{File: name})))),
		g.If(s.Generated, ui.Box("banner", h.P(g.Text("This sample was made from the schema. Paste your own data over it.")),
			g.If(!s.IsApplication(), ui.Button("button small", ui.Does(adapt.MakeAnotherSample{}), g.Text("Make another"))))),
		editors.Host(scene.InputPane, !s.View.Hex[scene.InputPane]),
		editors.Pager(s, scene.InputPane),
		g.Iff(s.View.Hex[scene.InputPane], func() g.Node { return editors.HexView(s, scene.InputPane, d, span, isNode) }),
		ui.PaneFoot(foot, footEnd),
	}
}

func caret(s *scene.Scene, pane string) g.Node { return ui.Span("caret", s.View.Passing.Carets[pane]) }

// whereabouts names the selected node, or else gives a hint.
func whereabouts(s *scene.Scene, at scene.Spot, hint string) g.Node {
	m := s.MessageAt(at)
	if m == nil {
		return ui.Span("hint", "")
	}
	if at.Node < 0 {
		return ui.Span("hint", hint)
	}
	return h.Span(h.Class("where"), g.Text(selection.TitleOf(m.Row)+" › "), h.B(ui.UserText(selection.PathOf(m, at.Node))))
}
