package diagram

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/stepping"
	"github.com/debatch/debatch/internal/app/ui"
)

// The application is three columns of cards, with its links drawn behind them. The style sheet gives the columns their
// shares of the width and the cards their height, so a link's ends are known without measuring anything.
// Across, the drawing counts in hundredths of its width; down, in pixels.
const (
	columnWidth = 28
	columnPitch = 36
	rowHeight   = 60
)

// mostCentred is the tallest drawing, in rows, whose shorter columns stand in its middle rather than at its top.
const mostCentred = 7

// cell is a card's column, and the height of its middle.
type cell struct{ column, y int }

func columnOf(part *inspect.Part) int {
	switch part.Kind {
	case inspect.ReceivePortPart:
		return 0
	case inspect.SendPortPart:
		return 2
	}
	return 1
}

func overview(s *scene.Scene) g.Node {
	var columns [3][]*inspect.Part
	for _, part := range s.Application().Parts {
		columns[columnOf(part)] = append(columns[columnOf(part)], part)
	}
	rows := max(len(columns[0]), len(columns[1]), len(columns[2]))
	cells := map[*inspect.Part]cell{}
	var titles, lists g.Group
	for column, parts := range columns {
		top := 0
		if rows <= mostCentred {
			top = (rows - len(parts)) * rowHeight / 2
		}
		var cards g.Group
		for row, part := range parts {
			cells[part] = cell{column, top + row*rowHeight + rowHeight/2}
			cards = append(cards, h.Li(partCard(s, part, fmt.Sprint("part-", column, "-", row))))
		}
		title := [...]string{"Receive ports", "Orchestrations", "Send ports"}[column]
		titles = append(titles, h.Span(g.Text(title)))
		lists = append(lists, h.Ul(h.Aria("label", title), cards))
	}
	height := rows * rowHeight
	return ui.Box("overview", h.Div(h.Class("titles"), h.Aria("hidden", "true"), titles),
		ui.Box(ui.Classes("parts", map[string]bool{"centred": rows <= mostCentred}),
			g.El("svg", h.Class("links"), g.Attr("viewBox", "0 0 100 "+strconv.Itoa(height)), g.Attr("preserveAspectRatio", "none"),
				ui.Attr("height", height), h.Aria("hidden", "true"), links(s, cells)),
			lists))
}

// current returns the part where the selected step happened, or else the one that is selected.
func current(s *scene.Scene) *inspect.Part {
	if step, _ := s.Step(); step != nil && step.Part != nil {
		return step.Part
	}
	return stepping.Part(s)
}

func partCard(s *scene.Scene, part *inspect.Part, id string) g.Node {
	status, tone := statusOf(s, part)
	icons := map[inspect.PartKind]string{
		inspect.ReceivePortPart: "receive", inspect.SendPortPart: "send", inspect.OrchestrationPart: "flow", inspect.MessageBoxPart: "box",
	}
	icon := icons[part.Kind]
	if part.IsTwoWay {
		icon = "both"
	}
	action := stepping.SelectPart{Part: part.ID()}
	if part == stepping.Part(s) {
		action.Part = ""
	}
	return ui.Button("part "+tone, h.ID(id), h.Title(part.Name), ui.Does(action), ui.Current(part == current(s)),
		ui.Icon(icon), h.Span(h.Class("name"), ui.UserText(stepping.TitleOf(part))), g.Text(" "), ui.Span("status", status))
}

// statusOf returns what a part did in the run, and the class that says whether all is well.
func statusOf(s *scene.Scene, part *inspect.Part) (status, tone string) {
	if s.Journal() == nil {
		return "not run", "idle"
	}
	switch activity := s.Journal().At(part); {
	case part.Kind == inspect.OrchestrationPart:
		return stepping.Census(activity)
	case activity.Failures > 0 && activity.Messages > 0:
		return ui.Count(activity.Messages) + " · " + ui.Count(activity.Failures) + " failed", "bad"
	case activity.Failures > 0:
		return ui.Count(activity.Failures) + " failed", "bad"
	case activity.Messages == 0:
		return "no message", "idle"
	default:
		return ui.Plural(activity.Messages, "message"), ""
	}
}

// links draws those of the bindings, and those that only the run has shown.
func links(s *scene.Scene, cells map[*inspect.Part]cell) g.Node {
	var traffic map[inspect.Way]int
	if s.Journal() != nil {
		traffic = s.Journal().Traffic
	}
	all := slices.AppendSeq(slices.Clone(s.Application().Ways), maps.Keys(traffic))
	slices.SortFunc(all, func(a, b inspect.Way) int {
		return cmp.Or(cmp.Compare(a.From.ID(), b.From.ID()), cmp.Compare(a.To.ID(), b.To.ID()))
	})
	selected := current(s)
	return g.Map(slices.Compact(all), func(link inspect.Way) g.Node {
		class := ui.Classes("link", map[string]bool{"used": traffic[link] > 0, "near": link.From == selected || link.To == selected})
		return g.El("path", h.Class(class), g.Attr("d", curve(cells[link.From], cells[link.To])))
	})
}

// curve joins the facing sides of two cards. In one column it swings out: to the left on the way down, and to the right on the way up.
func curve(from, to cell) string {
	const swing = 5
	left := func(c cell) int { return c.column * columnPitch }
	right := func(c cell) int { return left(c) + columnWidth }
	if from.column > to.column {
		from, to = to, from
	}
	start, end := right(from), left(to)
	bend := (start + end) / 2
	switch {
	case from.column == to.column && from.y < to.y:
		start = end
		bend = end - swing
	case from.column == to.column:
		end = start
		bend = start + swing
	}
	return fmt.Sprintf("M%d %dC%d %d %d %d %d %d", start, from.y, bend, from.y, bend, to.y, end, to.y)
}
