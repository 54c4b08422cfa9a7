package stages

import (
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/checks"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/ui"
)

// Strip has a card for each stage, and the count that must add up.
func Strip(s *scene.Scene) g.Node {
	cards := s.Cards()
	var items g.Group
	for i, c := range cards {
		class := "stage"
		if c.Kind == inspect.PortKind && cards[i-1].Kind == inspect.PortKind {
			class += " beside"
		}
		status, tone := statusOf(s, c.ID)
		items = append(items, h.Li(h.Class(class), ui.Button("card "+tone, h.ID(scene.CardID(c.ID)),
			ui.Does(selection.SelectStage{Stage: c.ID}), ui.Current(c.ID == s.CurrentCard().ID),
			ui.Box("kind", g.Text(c.Caption()+" "), ui.Span("status", status)), ui.Box("name", ui.UserText(c.Name)))))
	}
	if !s.IsLocked(inspect.ConfigName) {
		items = append(items, h.Li(h.Class("more"), ui.Button("button", h.ID("add-stage"), ui.Does(scene.ShowDialog{Dialog: addDialog}), ui.Icon("add"), g.Text("Add step"))))
	}
	return h.Nav(h.ID("strip"), h.Class("strip"), h.Aria("label", "Pipeline"), h.Ol(ui.Follows(), items), checks.Verdict(s), tally(s))
}

// statusOf returns a card's count, and the class that says whether all is well.
func statusOf(s *scene.Scene, id inspect.StageID) (status, tone string) {
	stage := s.StageAt(id)
	hasError := slices.ContainsFunc(s.Problems(), func(p inspect.Problem) bool { return p.Stage == id && p.Row < 0 && inspect.IsError(p.Diagnostic) })
	switch {
	case id == scene.InputStage:
		return ui.Size(len(s.Files[s.InputName()])), ""
	case s.View.Passing.Stopped:
		return "stopped", "idle"
	case stage == nil && hasError:
		return "error", "bad"
	case stage == nil:
		return "not run", "idle"
	case stage.Failed > 0:
		return ui.Count(stage.Messages-stage.Failed) + " · " + ui.Count(stage.Failed) + " failed", "bad"
	case hasError:
		return ui.Count(stage.Messages) + " · error", "bad"
	case stage.Files() > 0 && s.Outline.Has("send"):
		return ui.Count(stage.Messages) + " in " + ui.Plural(stage.Files(), "file"), ""
	}
	return ui.Count(stage.Messages), ""
}

// tally is always in view: nothing that was read is ever unaccounted for.
func tally(s *scene.Scene) g.Node {
	run := s.Run()
	read, suspended := run.Summary.Read, run.Summary.Suspended
	if stage := s.StageAt(inspect.ReceiveID); !run.Done && stage != nil {
		read = stage.Messages
		suspended = min(run.SuspendedSoFar(), stage.Messages)
	}
	if !s.View.Passing.Stopped && len(s.Load().Pipeline.Problems) > 0 {
		suspended = read
	}
	return ui.Tally("read", read, suspended)
}
