package mapper

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/app/drawing"
	"github.com/debatch/debatch/app/scene"
	"github.com/debatch/debatch/app/ui"
	"github.com/debatch/debatch/engine/inspect"
)

func mapPage(s *scene.Scene, graph *inspect.Graph) inspect.Page {
	if s.View.Map.Page >= len(graph.Pages) {
		return inspect.Page{}
	}
	return graph.Pages[s.View.Map.Page]
}

// Bar has the controls of the open tab's map.
func Bar(s *scene.Scene) g.Node {
	graph, view := drawn(s, s.Tab()).graph, s.View.Map
	if graph == nil {
		return nil
	}
	form := func(value, label string) g.Node {
		return ui.Button("", h.ID("map-"+strings.ToLower(label)), ui.Does(ShowMapAs{Form: value}), ui.Pressed(view.Form == value), g.Text(label))
	}
	var pages []ui.Choice
	for i, page := range graph.Pages {
		pages = append(pages, ui.Choice{Value: strconv.Itoa(i), Label: page.Name})
	}
	return ui.Box("bar", ui.Box("segments", form("", "Drawing"), form(xsltForm, "XSLT"), form(sourceForm, "Source")), g.If(view.Form == "", ui.Box("tools",
		g.If(len(pages) > 1, h.Select(h.Class("fact"), h.Aria("label", "Page"), ui.Does(ShowMapPage{}), ui.WhenDone(), ui.Choices(pages, strconv.Itoa(view.Page)))),
		ui.Button("button quiet small", ui.Does(ToggleUnlinked{}), ui.Pressed(view.Unlinked), g.Text("Unlinked nodes")))),
		g.If(len(tools) > 0, toolsButton()))
}

// View draws the open tab's map.
func View(s *scene.Scene) g.Node {
	graph := drawn(s, s.Tab()).graph
	if graph.CustomXSLT != "" {
		return ui.Empty("This map is custom XSLT", "`"+graph.CustomXSLT+"` takes the place of its links and functoids.",
			ui.Button("button", ui.Does(ShowMapAs{Form: xsltForm}), g.Text("Show the XSLT")))
	}
	page := mapPage(s, graph)
	faulty := map[string]bool{}
	for _, f := range page.Functoids {
		faulty[f.ID] = len(faultsIn(s, f)) > 0
	}
	picture := drawing.Draw(graph, page, drawing.Options{
		Selected: s.View.Map.Item, Unlinked: s.View.Map.Unlinked, Faulty: faulty,
		Control: func(id string) g.Node {
			return g.Group{ui.Does(SelectInDrawing{Item: id}), h.ID("item-" + hex.EncodeToString([]byte(id))), ui.Current(id == s.View.Map.Item)}
		},
	})
	var detail g.Node
	if i := slices.IndexFunc(page.Functoids, func(f inspect.Functoid) bool { return f.ID == s.View.Map.Item }); i >= 0 {
		detail = functoidView(s, page.Functoids[i])
	}
	return ui.Box("mapper", h.Div(h.ID("drawing"), h.Class("scroll"), ui.Follows(), picture), detail)
}

// faultsIn returns the offsets in the .btm at which errors point inside a functoid.
func faultsIn(s *scene.Scene, f inspect.Functoid) []int {
	var offsets []int
	for _, p := range s.Problems() {
		for _, at := range scene.PlacesOf(p.Diagnostic) {
			if inspect.IsError(p.Diagnostic) && at.File == s.Tab() && f.Location.Span.Start <= at.Span.Start && at.Span.Start < f.Location.Span.End {
				offsets = append(offsets, at.Span.Start)
			}
		}
	}
	return offsets
}

func functoidView(s *scene.Scene, f inspect.Functoid) g.Node {
	script := strings.Split(strings.ReplaceAll(f.Script, "\r", ""), "\n")
	faulty := map[int]bool{}
	source := s.Document(s.Tab()).Text
	// A script stands in the file line for line, from wherever its first line is.
	start := f.Location.Span.Start + strings.Index(source[f.Location.Span.Start:f.Location.Span.End], strings.TrimSpace(script[0]))
	if cdata := strings.Index(source[f.Location.Span.Start:f.Location.Span.End], "<![CDATA["+script[0]); cdata >= 0 {
		start = f.Location.Span.Start + cdata
	}
	for _, offset := range faultsIn(s, f) {
		if offset >= start && start >= f.Location.Span.Start {
			faulty[strings.Count(source[start:offset], "\n")] = true
		}
	}
	var lines g.Group
	for i, line := range script[:min(len(script), 500)] {
		lines = append(lines, h.Li(g.If(faulty[i], g.Group{h.ID("script-line-" + strconv.Itoa(i)), h.Class("faulty"), ui.Current(true)}), ui.UserText(strings.ReplaceAll(line, "\t", "  "))))
	}
	return h.Div(h.ID("functoid"), h.Class("functoid"), ui.Follows(), h.TabIndex("0"), h.Role("group"), h.Aria("label", "Functoid"),
		h.P(h.B(ui.UserText(f.Name)), ui.UserText(fmt.Sprintf("(%s) %s %s", strings.Join(f.Inputs, ", "), f.Language, f.Label))),
		g.If(f.Script != "", h.Ol(h.Class("script"), lines)))
}
