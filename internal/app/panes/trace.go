package panes

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/stepping"
	"github.com/debatch/debatch/internal/app/ui"
)

// traceRowHeight is also in the style sheet.
const traceRowHeight = 26

// Trace is the pane of an application's steps, or of its instances.
func Trace(s *scene.Scene) g.Node {
	view := s.View.Application
	segment := func(id, label string, listing scene.Listing) g.Node {
		isPressed := view.Listing == listing || listing == scene.AllSteps && view.Listing == scene.PortSteps && view.Part != ""
		return ui.Button("", h.ID(id), ui.Does(stepping.ShowListing{Listing: listing}), ui.Pressed(isPressed), g.Text(label))
	}
	head := ui.PaneHead(h.H2(g.Text("Trace")), ui.Box("segments",
		segment("list-steps", "Steps", scene.AllSteps),
		g.If(view.Part == "", segment("list-ports", "Ports only", scene.PortSteps)),
		segment("list-instances", "Instances", scene.AllInstances)),
		ui.Box("tools",
			ui.IconButton("up", "Step back (Shift+F8)", h.ID("step-back"), ui.Does(stepping.TakeStep{By: -1}), ui.Repeats(), h.Aria("keyshortcuts", "Shift+F8")),
			ui.IconButton("down", "Step on (F8)", h.ID("step-on"), ui.Does(stepping.TakeStep{By: 1}), ui.Repeats(), h.Aria("keyshortcuts", "F8"))))
	if view.Listing == scene.AllInstances {
		return g.Group{head, cutBanner(s), instanceList(s), instancesFoot(s)}
	}
	return g.Group{head, cutBanner(s), stepList(s), stepsFoot(s)}
}

func cutBanner(s *scene.Scene) g.Node {
	if s.Journal() == nil || !s.Journal().IsCut {
		return nil
	}
	return ui.Box("banner warn", h.P(g.Text("The trace has only the beginning of this long run. Its counts and outputs are whole.")))
}

func stepList(s *scene.Scene) g.Node {
	steps := stepping.Listed(s)
	if steps.Len == 0 && s.Run().Done && len(s.Files[s.InputName()]) == 0 {
		return ui.Empty("Give it an input", "Paste a message into the input, or drop files there. Options say at which port each arrives.")
	}
	if steps.Len == 0 {
		return g.If(s.Run().Done, ui.Empty("Nothing happened here", "No message got this far."))
	}
	_, index := s.Step()
	selected, isListed := steps.RowOf(index)
	if !isListed {
		selected = -1
	}
	return s.List(ui.List{Name: scene.StepList, Class: "steps", Label: "Steps", Selectable: true, Selected: selected, Height: traceRowHeight, Rows: steps.Len, Row: func(row int) g.Node {
		e := s.Journal().Events[steps.At(row)]
		line := stepping.Describe(e)
		instance := ""
		if e.Instance != nil && e.Part.Kind == inspect.OrchestrationPart {
			instance = "#" + ui.Count(e.Instance.Number)
		}
		return h.Div(ui.Option(scene.StepList, row, row == selected), ui.Does(stepping.SelectStep{Index: steps.At(row)}), h.Title(ui.Shorten(line.Subject+" "+line.More, 600)),
			ui.Span("verb "+line.Tone, line.Verb), g.Text(" "), rowText(line.Subject, line.More), g.Text(" "), ui.Span("when", instance))
	}})
}

func rowText(subject, more string) g.Node {
	return h.Span(h.Class("what"), ui.UserText(subject), g.Text(" "), h.Span(h.Class("more"), ui.UserText(more)))
}

// stepsFoot says whose steps are listed, and leads from the selected one to its instance and along its message.
func stepsFoot(s *scene.Scene) g.Node {
	view := s.View.Application
	scope := ui.Plural(stepping.Listed(s).Len, "step")
	part, instance := stepping.Part(s), stepping.Instance(s)
	isOfInstance := part != nil && part.Kind == inspect.OrchestrationPart && instance != nil
	switch {
	case view.Follows > 0:
		scope += " of message " + ui.Count(view.Follows)
	case isOfInstance:
		scope += " of #" + ui.Count(instance.Number)
	case part != nil:
		scope += " at " + stepping.TitleOf(part)
	}
	step, _ := s.Step()
	if step != nil && step.Elapsed > 0 {
		scope += " · clock " + stepping.Elapsed(step.Elapsed)
	}
	var links g.Group
	link := func(id, label string, action scene.Action) {
		links = append(links, ui.Button("button quiet small", h.ID(id), ui.Does(action), g.Text(label)))
	}
	if step != nil && step.Instance != nil && !isOfInstance {
		link("open-instance", "Only #"+ui.Count(step.Instance.Number), stepping.SelectInstance{Number: step.Instance.Number, Opens: true})
	}
	if step != nil && step.Message() != nil && step.Message().Number() > 0 && step.Message().Number() != view.Follows {
		link("follow", "Follow message "+ui.Count(step.Message().Number()), stepping.FollowMessage{Number: step.Message().Number()})
	}
	if view.Follows > 0 || part != nil {
		link("all-steps", "All steps", stepping.FollowMessage{})
	}
	return ui.PaneFoot(h.Span(h.ID("trace-scope"), h.Class("where"), ui.UserText(scope)), ui.Box("tools", links))
}

func instanceList(s *scene.Scene) g.Node {
	all := stepping.Instances(s)
	if len(all) == 0 {
		return ui.Empty("No instance", "No orchestration is in this state, or none was activated.")
	}
	selected := slices.Index(all, stepping.Instance(s))
	return s.List(ui.List{Name: scene.InstanceList, Class: "steps", Label: "Instances", Selectable: true, Selected: selected, Height: traceRowHeight, Rows: len(all), Row: func(row int) g.Node {
		instance := all[row]
		about := aboutInstance(s, instance)
		return h.Div(ui.Option(scene.InstanceList, row, row == selected), ui.Does(stepping.SelectInstance{Number: instance.Number}), h.Title(ui.Shorten(about, 600)),
			ui.Span("verb "+stepping.ToneOf(instance.State), string(instance.State)), g.Text(" "),
			rowText(stepping.TitleOf(instance.Part), about), g.Text(" "), ui.Span("when", "#"+ui.Count(instance.Number)))
	}})
}

// aboutInstance tells an instance from its fellows: by the first values of the message that began it, and where it stopped.
func aboutInstance(s *scene.Scene, instance *inspect.Instance) string {
	var words []string
	events := s.Journal().Events
	if m := events[instance.Events[0]].Message(); m != nil {
		words = append(words, m.Glimpse())
	}
	if inside := instance.Inside(); instance.IsZombie {
		words = append(words, "a zombie")
	} else if len(inside) > 0 && instance.State != inspect.Completed {
		words = append(words, "at "+events[inside[len(inside)-1]].Name)
	}
	return strings.Join(words, " · ")
}

func instancesFoot(s *scene.Scene) g.Node {
	population, chosen := stepping.Population(s), s.View.Application.State
	choices := []ui.Choice{{Label: "All " + ui.Count(len(population.Instances))}}
	for _, state := range stepping.States {
		if count := population.States[state]; count > 0 || state == chosen {
			choices = append(choices, ui.Choice{Value: string(state), Label: ui.Count(count) + " " + string(state)})
		}
	}
	instance := stepping.Instance(s)
	return ui.PaneFoot(
		h.Select(h.ID("instance-filter"), h.Class("fact"), h.Aria("label", "Instances to list"), ui.Does(stepping.FilterInstances{}), ui.WhenDone(), ui.Choices(choices, string(chosen))),
		g.Iff(instance != nil, func() g.Node {
			return ui.Box("tools", ui.Button("button quiet small", h.ID("open-instance"),
				ui.Does(stepping.SelectInstance{Number: instance.Number, Opens: true}), g.Text("The steps of #"+ui.Count(instance.Number))))
		}))
}
