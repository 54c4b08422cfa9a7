package panes

import (
	"cmp"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/download"
	"github.com/debatch/debatch/internal/app/editors"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/stepping"
	"github.com/debatch/debatch/internal/app/ui"
)

// Aspects is an application's output pane. It has what the ports sent, or the message, context or variables of one step.
func Aspects(s *scene.Scene) g.Node {
	aspect, output := s.Aspect(), s.Output()
	step, _ := s.Step()
	segment := func(label string, shown scene.Aspect, isPossible bool) g.Node {
		return ui.Button("", h.ID("show-"+string(cmp.Or(shown, "outputs"))), ui.Does(stepping.ShowAspect{Aspect: shown}),
			ui.Pressed(aspect == shown), g.If(!isPossible, h.Disabled()), g.Text(label))
	}
	hasMessage := step == nil || s.Carried() != nil
	head := ui.PaneHead(ui.Box("segments",
		segment("Outputs", scene.OutputsAspect, true), segment("Message", scene.MessageAspect, hasMessage),
		segment("Context", scene.ContextAspect, hasMessage), segment("Variables", scene.VariablesAspect, step != nil && step.Instance != nil)),
		g.If(output != nil, ui.Box("tools", editors.HexButton(s, scene.OutputPane),
			ui.IconButton("download", "Download this file", h.ID("download-output"), ui.Does(download.SaveOutput{})))))
	if output == nil {
		// While a run is under way the last text stays, so that typing does not make the pane flicker.
		isWaiting := !s.Run().Done && !s.View.Passing.Stopped && s.Sent[scene.OutputPane].Key != "" && s.View.Application.Aspect != scene.VariablesAspect
		return g.Group{head, editors.Host(scene.OutputPane, isWaiting), g.Iff(!isWaiting, func() g.Node { return aspectWithoutText(s, aspect) })}
	}
	d := s.OutputText(output)
	return g.Group{
		head,
		editors.Host(scene.OutputPane, !s.View.Hex[scene.OutputPane]),
		editors.Pager(s, scene.OutputPane),
		g.Iff(s.View.Hex[scene.OutputPane], func() g.Node { return editors.HexView(s, scene.OutputPane, d, inspect.Span{}, false) }),
		ui.PaneFoot(aboutText(s, aspect, output), ui.Span("caret", ui.Size(d.Size()))),
	}
}

func aboutText(s *scene.Scene, aspect scene.Aspect, output *inspect.Output) g.Node {
	if aspect == scene.OutputsAspect {
		return outputName(s, output)
	}
	m, view := s.Carried(), s.View.Application
	title := cmp.Or(view.Variable, m.Type(), "No message type")
	if output.Port != "" {
		title = output.Name
	}
	names := m.PartNames()
	if len(names) == 1 {
		return h.Span(h.Class("where"), ui.UserText(title))
	}
	at := max(min(view.BodyPart, len(names)-1), 0)
	return g.Group{
		ui.Pager("part", "part", at, len(names), func(index int) any { return stepping.ShowBodyPart{Index: index} }),
		h.Span(h.Class("where"), ui.UserText(cmp.Or(names[at], title))),
	}
}

func aspectWithoutText(s *scene.Scene, aspect scene.Aspect) g.Node {
	switch m := s.Carried(); {
	case !s.Run().Done:
		return nil
	case aspect == scene.OutputsAspect:
		return ui.Empty("Nothing is sent", "No message reached a send port.")
	case aspect == scene.VariablesAspect:
		return variablesView(s)
	case aspect == scene.ContextAspect && m != nil:
		return propertyTable(m.Properties())
	}
	return ui.Empty("No message", "This step has none.")
}

func variablesView(s *scene.Scene) g.Node {
	variables := s.Variables()
	if len(variables) == 0 {
		return ui.Empty("No variables yet", "They are shown from the instance's first shape on.")
	}
	var rows g.Group
	for i, v := range variables {
		value := ui.UserText(ui.Shorten(v.Value, 120))
		if v.Value == "" && v.Message == nil {
			value = ui.Span("hint", "nothing")
		}
		if v.Message != nil {
			value = ui.Button("place", h.ID("variable-"+strconv.Itoa(i)), ui.Does(stepping.ShowVariable{Variable: v.Name}), ui.UserText(cmp.Or(v.Message.Glimpse(), "A message")))
		}
		rows = append(rows, h.Tr(h.Td(breakable(v.Name)), h.Td(h.Class("value"), h.Title(ui.Shorten(v.Value, 2000)), value),
			h.Td(h.Class("origin"), h.Title(v.Type), ui.UserText(stepping.ShortName(v.Type)))))
	}
	return table("variables", "Variables", []string{"Variable", "Value", "Type"}, rows)
}
