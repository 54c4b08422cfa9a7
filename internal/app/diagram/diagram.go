// Package diagram draws an application and its orchestrations, lights what a run did there, and says how it ended.
package diagram

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/problems"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/stepping"
	"github.com/debatch/debatch/internal/app/ui"
)

// Feature is the drawing's own controls.
var Feature = scene.Feature{Actions: []scene.Action{Zoom{}, ShowSource{}}}

// smallest is the last of the style sheet's classes zoom-0, zoom-1 and so on.
const smallest = 3

// Zoom makes the drawing of an orchestration smaller, or larger again.
type Zoom struct {
	Level int `json:"level"`
}

// Do implements scene.Action.
func (a Zoom) Do(s *scene.Scene) error {
	s.View.Application.Zoom = min(max(a.Level, 0), smallest)
	return nil
}

// ShowSource opens a file at an offset in its text.
type ShowSource struct {
	File   string `json:"file"`
	Offset int    `json:"offset"`
}

// Do implements scene.Action.
func (a ShowSource) Do(s *scene.Scene) error {
	if s.Has(a.File) {
		d := s.Document(a.File)
		s.View.Tab = a.File
		s.RevealText(scene.FilesPane, d, d.Clamp(a.Offset), true)
	}
	return nil
}

// View is the pane of the drawing, under the problem in view.
func View(s *scene.Scene) g.Node {
	drawn := stepping.Drawn(s)
	switch {
	case s.Application() == nil:
		return g.Group{ui.PaneHead(h.H2(g.Text("Application"))), problems.View(s), notLoaded(s)}
	case drawn == nil:
		return g.Group{ui.PaneHead(h.H2(g.Text("Application"))), problems.View(s), canvas("application", "The application", overview(s)), partFacts(s)}
	}
	level := min(max(s.View.Application.Zoom, 0), smallest)
	problem, _, hasProblem := s.Problem()
	return g.Group{
		ui.PaneHead(h.H2(h.Title(drawn.Name), ui.UserText(stepping.TitleOf(drawn))), instancePager(s), ui.Box("tools",
			ui.IconButton("less", "Zoom out", h.ID("zoom-out"), ui.Does(Zoom{level + 1}), ui.Repeats()),
			ui.IconButton("add", "Zoom in", h.ID("zoom-in"), ui.Does(Zoom{level - 1}), ui.Repeats()))),
		// A warning can wait in the application's view, and leave the room to the shapes.
		g.If(hasProblem && inspect.IsError(problem.Diagnostic), problems.View(s)),
		ending(s),
		canvas("orchestration", "The orchestration "+drawn.Name, ui.Box("zoom-"+strconv.Itoa(level), orchestration(s, drawn))),
		shapeFacts(s, drawn),
	}
}

func canvas(id, label string, drawing g.Node) g.Node {
	return h.Div(h.ID(id), h.Class("scroll canvas"), h.TabIndex("0"), h.Role("group"), h.Aria("label", label), ui.Follows(), drawing)
}

func notLoaded(s *scene.Scene) g.Node {
	if s.View.Passing.Stopped {
		return ui.Stopped(scene.RunAgain{})
	}
	return ui.Empty("The application does not load", "It is drawn as soon as `debatch.yaml` and the bindings are right.")
}

// instancePager goes through the instances that are listed, or else names the one in view.
func instancePager(s *scene.Scene) g.Node {
	instance := stepping.Instance(s)
	if instance == nil {
		return ui.Span("file", "no instance")
	}
	tag := h.Span(h.ID("instance-state"), h.Class("tag "+stepping.ToneOf(instance.State)), g.Text("#"+ui.Count(instance.Number)+" "+string(instance.State)))
	all := stepping.Instances(s)
	at := slices.Index(all, instance)
	if at < 0 || len(all) == 1 {
		return tag
	}
	return g.Group{tag, ui.Pager("instance", "instance", at, len(all), func(index int) any { return stepping.SelectInstance{Number: all[index].Number} })}
}

// ending explains an instance that still waits, or that left messages unread.
func ending(s *scene.Scene) g.Node {
	const most = 4
	instance := stepping.Instance(s)
	switch {
	case instance == nil || !s.Run().Done:
		return nil
	case instance.State == inspect.Waiting && !s.Run().Summary.Failed:
		awaits := instance.Awaits[:min(len(instance.Awaits), most)]
		return h.Div(h.ID("waiting"), h.Class("banner warn"), ui.Icon("clock"), h.P(h.B(g.Text("Still waiting. ")),
			g.Text("The run ended before this came:"),
			g.Map(awaits, func(wait string) g.Node { return h.Span(h.Class("awaited"), ui.UserText(wait)) })))
	case instance.IsZombie:
		unread := s.Journal().Unread(instance)
		return h.Div(h.ID("zombie"), h.Class("banner bad"), h.P(h.B(g.Text("A zombie. ")), g.Text("Delivered to it, and never received:"),
			g.Map(unread[:min(len(unread), most)], func(index int) g.Node {
				return g.Group{g.Text(" "), ui.Button("place", ui.Does(stepping.SelectStep{Index: index}), ui.UserText(stepping.Describe(s.Journal().Events[index]).Subject))}
			}), g.If(len(unread) > most, g.Text(" and "+ui.Count(len(unread)-most)+" more"))))
	}
	return nil
}
