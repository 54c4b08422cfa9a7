package diagram

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/checks"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/stepping"
	"github.com/debatch/debatch/internal/app/ui"
)

// Strip has a card for the application and one for each orchestration, and the counts that say how the run ended.
func Strip(s *scene.Scene) g.Node {
	var cards g.Group
	card := func(part *inspect.Part, kind, name, status, tone string) {
		cards = append(cards, h.Li(h.Class("stage beside"), ui.Button("card "+tone, h.ID("drawing-"+strconv.Itoa(len(cards))),
			ui.Does(stepping.SelectPart{Part: part.ID()}), ui.Current(part == stepping.Drawn(s)),
			ui.Box("kind", g.Text(kind+" "), ui.Span("status", status)), ui.Box("name", ui.UserText(name)))))
	}
	application := s.Application()
	if application == nil {
		card(nil, "application", "All ports", "not run", "idle")
	} else {
		card(nil, "application", "All ports", ui.Plural(s.Run().Files(), "output"), "")
		for _, part := range application.Parts {
			if part.Kind == inspect.OrchestrationPart {
				status, tone := statusOf(s, part)
				card(part, "orchestration", stepping.TitleOf(part), status, tone)
			}
		}
	}
	return h.Nav(h.ID("strip"), h.Class("strip"), h.Aria("label", "Application"), h.Ol(ui.Follows(), cards), checks.Verdict(s), unfinished(s), tally(s))
}

// unfinished leads to the instances that are suspended, or that still wait.
func unfinished(s *scene.Scene) g.Node {
	if s.Journal() == nil || !s.Run().Done {
		return nil
	}
	return g.Map([]inspect.InstanceState{inspect.Suspended, inspect.Waiting}, func(state inspect.InstanceState) g.Node {
		count := s.Journal().Whole.States[state]
		return g.If(count > 0, ui.Button("button verdict "+stepping.ToneOf(state), h.ID("instances-"+string(state)),
			ui.Does(stepping.FilterInstances{State: state, Everywhere: true}), g.Text(ui.Plural(count, "instance")+" "+string(state))))
	})
}

func tally(s *scene.Scene) g.Node {
	run := s.Run()
	all := run.Summary.Read
	if !run.Done && run.Journal != nil {
		all = run.Journal.Whole.Messages
	}
	label := "messages"
	if all == 1 {
		label = "message"
	}
	return ui.Tally(label, all, run.Summary.Suspended)
}
