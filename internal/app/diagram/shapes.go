package diagram

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/stepping"
	"github.com/debatch/debatch/internal/app/ui"
)

// An orchestration is drawn as nested lists, which the style sheet lays out from the top down and joins with lines.

// painter draws the shapes of one orchestration as one instance met them.
type painter struct {
	visits   map[*inspect.Shape]stepping.Visit
	selected *inspect.Shape
	// now is the journal's index for the selected step. What the instance met only later is lit faintly.
	now int
	// stuck are the shapes that the instance never left, and tone the class of its state.
	stuck []*inspect.Shape
	tone  string
	drawn int
}

func orchestration(s *scene.Scene, drawn *inspect.Part) g.Node {
	p := &painter{visits: stepping.Path(s), selected: stepping.Shape(s)}
	step, index := s.Step()
	instance := stepping.Instance(s)
	p.now = index
	isComplete := false
	if instance != nil {
		last := instance.Events[len(instance.Events)-1]
		if step == nil {
			p.now = last
		}
		isComplete = (instance.State == inspect.Completed || instance.IsZombie) && p.now >= last
		p.tone = stepping.ToneOf(instance.State)
		if instance.State != inspect.Completed {
			for _, entered := range instance.Inside() {
				p.stuck = append(p.stuck, s.Journal().Events[entered].Shape)
			}
		}
	}
	return ui.Box(ui.Classes("orchestration", map[string]bool{"traced": instance != nil}),
		ui.Span("terminal opening", ""),
		p.flow(drawn.Outline.Shapes),
		ui.Span(ui.Classes("terminal closing", map[string]bool{"past": isComplete}), ""))
}

func (p *painter) flow(shapes []*inspect.Shape) g.Node {
	return h.Ol(h.Class("flow"), g.Map(shapes, func(shape *inspect.Shape) g.Node {
		return h.Li(h.Class(p.lightOf(shape)), p.shape(shape))
	}))
}

// lightOf returns the class that says whether the instance has met a shape by now, will do so, or never does.
func (p *painter) lightOf(shape *inspect.Shape) string {
	switch visit, isVisited := p.visits[shape]; {
	case !isVisited:
		return "untaken"
	case visit.First > p.now:
		return "later"
	}
	return "past"
}

func (p *painter) shape(shape *inspect.Shape) g.Node {
	switch shape.Kind {
	case inspect.DecideShape, inspect.ListenShape, inspect.ParallelShape:
		return g.Group{p.button(shape, "fork"), h.Ul(h.Class("branches"), g.Map(shape.Children, func(branch *inspect.Shape) g.Node {
			return h.Li(h.Class(p.lightOf(branch)), p.button(branch, "branch"), p.flow(branch.Children))
		}))}
	case inspect.ConstructShape, inspect.LoopShape, inspect.ScopeShape, inspect.CatchShape, inspect.CompensationShape:
		return p.container(shape)
	case inspect.ReceiveShape, inspect.SendShape:
		return ui.Box("exchange "+string(shape.Kind), p.button(shape, "plain"), h.Span(h.Class("port"), h.Title(shape.Port+"."+shape.Operation), ui.UserText(shape.Port)))
	}
	return p.button(shape, "plain")
}

// container draws a shape that holds others. A scope's handlers stand below its body, with no line to them.
func (p *painter) container(shape *inspect.Shape) g.Node {
	isHandler := func(child *inspect.Shape) bool {
		return child.Kind == inspect.CatchShape || child.Kind == inspect.CompensationShape
	}
	body, handlers := shape.Children, []*inspect.Shape(nil)
	if first := slices.IndexFunc(body, isHandler); first >= 0 {
		handlers = body[first:]
		body = body[:first]
	}
	return ui.Box("holder "+string(shape.Kind), p.button(shape, "heading"), p.flow(body),
		g.Map(handlers, func(handler *inspect.Shape) g.Node {
			return ui.Box("handler "+p.lightOf(handler), p.container(handler))
		}))
}

func (p *painter) button(shape *inspect.Shape, class string) g.Node {
	p.drawn++
	isInnermost := slices.Contains(p.stuck, shape) && !slices.ContainsFunc(shape.Children, func(child *inspect.Shape) bool { return slices.Contains(p.stuck, child) })
	if isInnermost {
		class += " stuck " + p.tone
	}
	times := p.visits[shape].Times
	label := string(shape.Kind) + " " + ui.Shorten(shape.Name, 200)
	if p.visits != nil {
		label += ", " + ui.Plural(times, "visit")
	}
	return ui.Button("shape "+class+" "+p.lightOf(shape), h.ID("shape-"+strconv.Itoa(p.drawn)), h.Data("kind", string(shape.Kind)), h.Title(label),
		ui.Does(stepping.SelectShape{Shape: shape.ID}), ui.Repeats(), ui.Current(shape == p.selected),
		g.If(shape.Kind != inspect.BranchShape, iconOf(shape.Kind)), h.Span(h.Class("name"), ui.UserText(shape.Name)),
		g.If(times > 1, ui.Span("times", " ×"+ui.Count(times))))
}

func iconOf(kind inspect.ShapeKind) g.Node {
	switch kind {
	case inspect.ReceiveShape, inspect.SendShape:
		return ui.Icon(string(kind))
	case "delay":
		return ui.Icon("clock")
	case "throw", "catch":
		return ui.Icon("fix")
	case "compensate", "compensation":
		return ui.Icon("undo")
	}
	return ui.PathIcon(outlineOf(kind))
}

// outlineOf draws the icons that only shapes have.
func outlineOf(kind inspect.ShapeKind) string {
	switch kind {
	case "construct":
		return "M1.5 3.5h13v9h-13zM1.5 4l6.5 5 6.5-5"
	case "transform":
		return "M1.5 4h3c3.5 0 3.5 8 7 8h3M1.5 12h3c3.5 0 3.5-8 7-8h3"
	case "assignment":
		return "M3 6h10M3 10h10"
	case "decide":
		return "M8 1.5L14.5 8 8 14.5 1.5 8z"
	case "listen":
		return "M8 7.5v1M5.2 5a4.2 4.2 0 000 6M10.8 5a4.2 4.2 0 010 6M3 3a7 7 0 000 10M13 3a7 7 0 010 10"
	case "parallel":
		return "M8 2v3M3 14V5h10v9M8 5v9"
	case "loop":
		return "M13.5 2.5V6H10M13.2 6A5.5 5.5 0 1013.4 9"
	case "scope":
		return "M5 2.5H2.5v11H5M11 2.5h2.5v11H11"
	case "call", "start":
		return "M1.5 3.5h13v9h-13zM4.5 3.5v9M11.5 3.5v9"
	case "suspend":
		return "M5.5 3v10M10.5 3v10"
	case "terminate":
		return "M5.5 2h5L14 5.5v5L10.5 14h-5L2 10.5v-5zM6 6l4 4M10 6l-4 4"
	}
	return "M5 4L1.5 8 5 12M11 4l3.5 4-3.5 4" // angle brackets, for code
}
