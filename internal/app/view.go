package app

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/internal/app/adapt"
	"github.com/debatch/debatch/internal/app/diagram"
	"github.com/debatch/debatch/internal/app/download"
	"github.com/debatch/debatch/internal/app/opening"
	"github.com/debatch/debatch/internal/app/panes"
	"github.com/debatch/debatch/internal/app/problems"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/sharing"
	"github.com/debatch/debatch/internal/app/stages"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/undo"
)

// view is the whole page.
func view(s *scene.Scene) g.Node {
	return g.Group{
		topBar(s),
		h.Main(h.ID("main"), g.If(s.View.Passing.Focus != "", h.Data("focus", s.View.Passing.Focus)),
			opening.UnsavedView(s),
			opening.Guide(s),
			adapt.LeftOutView(s),
			workbench(s),
		),
		notice(s),
		dialog(s),
	}
}

// workbench is the strip and the panes. An application has one more pane than a pipeline, for its drawing.
func workbench(s *scene.Scene) g.Node {
	sources := split("sources", "horizontal", "Input and files",
		pane(s, scene.InputPane, "Input", panes.Input), pane(s, scene.FilesPane, "Schemas, maps and options", panes.Files))
	strip, problemPane := stages.Strip, scene.MessagesPane
	var results g.Node
	if s.IsApplication() {
		strip, problemPane = diagram.Strip, scene.DiagramPane
		results = split("running", "vertical", "Drawing and trace", pane(s, scene.DiagramPane, "Drawing", diagram.View),
			split("results", "horizontal", "Trace and message",
				pane(s, scene.MessagesPane, "Trace", panes.Trace), pane(s, scene.OutputPane, "Outputs and message", panes.Aspects)))
	} else {
		results = split("results", "horizontal", "Messages and output",
			pane(s, scene.MessagesPane, "Messages", panes.Messages), pane(s, scene.OutputPane, "Output", panes.Output))
	}
	return g.Group{
		g.Iff(s.Shows(scene.PipelinePane), func() g.Node { return strip(s) }),
		// A problem must be seen even in an embed that leaves out its pane.
		g.Iff(!s.Shows(problemPane), func() g.Node { return problems.View(s) }),
		split("columns", "vertical", "Sources and results", sources, results),
	}
}

// split puts a divider between two parts, either of which an embed may have left out.
func split(id, orientation, label string, first, second g.Node) g.Node {
	if first == nil && second == nil {
		return nil
	}
	return h.Div(h.ID(id), h.Class("split "+orientation), first, g.If(first != nil && second != nil,
		h.Div(h.ID(id+"-divider"), h.Class("divider"), h.Role("separator"), h.TabIndex("0"),
			h.Aria("orientation", orientation), h.Aria("label", label), h.Aria("valuenow", "50"))), second)
}

func pane(s *scene.Scene, name, label string, content func(*scene.Scene) g.Node) g.Node {
	if !s.Shows(name) {
		return nil
	}
	return h.Section(h.ID(name+"-pane"), h.Class("pane"), h.Data("pane", name), h.Aria("label", label),
		ui.IconButton("maximise", "Maximise "+label, h.Data("maximise", name), ui.Pressed(false), h.Aria("keyshortcuts", "Alt+Enter")),
		content(s))
}

func logo() g.Node {
	return g.El("svg", h.Class("logo"), g.Attr("viewBox", "0 0 32 32"), h.Aria("hidden", "true"),
		g.El("rect", ui.Attr("width", 32), ui.Attr("height", 32), ui.Attr("rx", 7)),
		g.El("path", g.Attr("d", "M7.5 8.5h4v15h-4zM18.5 8.5h6V10h-6zM18.5 15.25h6v1.5h-6zM18.5 22h6v1.5h-6z")))
}

func topBar(s *scene.Scene) g.Node {
	tool := func(id, class, iconName, label string, action ...g.Node) g.Node {
		return ui.Button("button "+class, h.ID(id), g.Group(action), h.Title(label), ui.Icon(iconName), ui.Span("word", label))
	}
	if s.Embedding != nil {
		return h.Header(h.Class("top"), logo(), h.H1(ui.UserText(s.Title)), ui.Box("tools",
			g.If(s.Edited, undo.Buttons(s, "")),
			tool("reset", "quiet", "reset", "Reset", ui.Command("reset")),
			tool("open-in-full", "quiet", "outside", "Open in full", ui.Does(sharing.OpenInFull{})),
		))
	}
	return h.Header(h.Class("top"),
		h.A(h.Class("brand"), h.Href("../"), logo(), ui.Span("word", "Debatch")),
		h.H1(ui.Button("rename", h.ID("rename"), h.Title("Rename this work"), ui.Does(scene.ShowDialog{Dialog: opening.RenameDialog}),
			h.Span(ui.UserText(s.Title)), ui.Icon("pencil"))),
		g.If(s.Edited, ui.Span("tag", "Edited")),
		g.If(s.Sample != "" && s.View.HideGuide, ui.IconButton("idea", "Show what to try", ui.Does(opening.ToggleGuide{}))),
		ui.Box("tools",
			undo.Buttons(s, ""),
			tool("gallery", "quiet", "samples", "Samples", ui.Command("gallery")),
			tool("new", "quiet", "add", "New", ui.Does(opening.OpenBlank{})),
			tool("open", "quiet", "folder", "Open", ui.Does(scene.ShowDialog{Dialog: scene.OpenDialog})),
			tool("download", "quiet", "download", "Download", ui.Does(scene.ShowDialog{Dialog: download.Dialog})),
			h.A(h.Class("button quiet"), h.Href("../docs/"), h.Title("Manual"), ui.Icon("book"), ui.Span("word", "Manual")),
			tool("share", "primary", "link", "Share", ui.Command("share")),
		),
	)
}

func notice(s *scene.Scene) g.Node {
	text := s.View.Passing.Notice
	return h.Div(h.ID("notice"), h.Role("alert"),
		g.If(text != "", ui.Box("notice", ui.Icon("alert"), h.P(ui.UserText(text)), ui.IconButton("close", "Dismiss", ui.Does(scene.Notify{})))))
}

func dialog(s *scene.Scene) g.Node {
	for _, feature := range features {
		for _, d := range feature.Dialogs {
			if d.Name == s.View.Passing.Dialog {
				return h.Dialog(h.ID(d.Name+"-dialog"), h.Aria("labelledby", "dialog-title"), ui.Box("sheet",
					ui.Box("title", h.H2(h.ID("dialog-title"), g.Text(d.Title)), ui.IconButton("close", "Close", ui.Command("close"))),
					ui.Box("content", d.View(s))))
			}
		}
	}
	return nil
}
