package diagram

import (
	"path"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/stepping"
	"github.com/debatch/debatch/internal/app/ui"
)

func facts(rows ...g.Node) g.Node {
	return h.Div(h.ID("facts"), h.Class("facts"), h.TabIndex("0"), h.Role("group"), h.Aria("label", "About the selection"), h.Dl(rows...))
}

func fact(label string, value ...g.Node) g.Node { return g.Group{h.Dt(g.Text(label)), h.Dd(value...)} }

// fileLink opens the file that a name stands for, if the source has it.
func fileLink(name, file string) g.Node {
	if file == "" {
		return ui.UserText(name)
	}
	return ui.Button("place", ui.Does(selection.SelectTab{Tab: file}), ui.UserText(name))
}

// partFacts says what the bindings say of the selected port.
func partFacts(s *scene.Scene) g.Node {
	part := stepping.Part(s)
	if part == nil || len(part.Settings) == 0 {
		return ui.PaneFoot(ui.Span("hint", "Select a port for its settings, or an orchestration for its shapes."))
	}
	return facts(g.Map(part.Settings, func(setting inspect.Setting) g.Node {
		return fact(setting.Label, fileLink(setting.Value, setting.File))
	}))
}

// shapeFacts gives the selected shape's code, and leads to what it names.
func shapeFacts(s *scene.Scene, drawn *inspect.Part) g.Node {
	const longest = 4000
	shape := stepping.Shape(s)
	if shape == nil {
		return ui.PaneFoot(ui.Span("hint", "Select a shape, or press F8 to step."))
	}
	detail := h.Pre(g.Text(ui.VisibleLines(strings.ReplaceAll(ui.Shorten(shape.Detail, longest), "\r", ""))))
	switch shape.Kind {
	case inspect.TransformShape:
		detail = fileLink(shape.Detail, s.Application().MapFile(shape.Detail))
	case inspect.CallShape, inspect.StartShape:
		if other := s.Application().Orchestration(shape.Detail, drawn); other != nil {
			detail = ui.Button("place", ui.Does(stepping.SelectPart{Part: other.ID()}), ui.UserText(other.Name))
		}
	}
	file := drawn.Outline.Source.Name
	return facts(
		fact(string(shape.Kind), h.B(ui.UserText(shape.Name)), g.Text(" in "),
			ui.Button("place", h.ID("shape-source"), ui.Does(ShowSource{File: file, Offset: shape.Span.Start}), ui.UserText(path.Base(file)))),
		g.If(shape.Port != "", fact("port", ui.UserText(shape.Port+"."+shape.Operation))),
		g.If(len(shape.Messages) > 0, fact("message", ui.UserText(strings.Join(shape.Messages, ", ")))),
		g.If(shape.Detail != "", fact(detailLabel(shape.Kind), detail)))
}

func detailLabel(kind inspect.ShapeKind) string {
	switch kind {
	case inspect.ReceiveShape:
		return "filter"
	case inspect.TransformShape:
		return "map"
	case inspect.CallShape, inspect.StartShape:
		return "runs"
	case inspect.LoopShape:
		return "while"
	case inspect.BranchShape:
		return "if"
	case inspect.ScopeShape:
		return "transaction"
	case inspect.CatchShape:
		return "catches"
	}
	return "code"
}
