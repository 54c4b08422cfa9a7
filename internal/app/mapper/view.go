package mapper

import (
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/drawing"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
)

// Bar has the controls of the open tab's map.
func Bar(s *scene.Scene) g.Node {
	graph, view := drawn(s, s.Tab()).graph, s.View.Map
	if graph == nil {
		return nil
	}
	form := func(value, label string) g.Node {
		return ui.Button("", h.ID("map-"+strings.ToLower(label)), ui.Does(ShowMapAs{Form: value}), ui.Pressed(view.Form == value), g.Text(label))
	}
	tool := func(icon, label string, attributes ...g.Node) g.Node {
		return ui.Button("button quiet small", h.Title(label), g.Group(attributes), ui.Icon(icon), ui.Span("word", label))
	}
	isDrawn := view.Form == "" && graph.CustomXSLT == ""
	return h.Div(h.ID("map-bar"), h.Class("bar map-bar"),
		ui.Box("segments", form("", "Drawing"), form(xsltForm, "XSLT"), form(sourceForm, "Source")),
		g.Iff(isDrawn, func() g.Node { return searchBox(s) }),
		ui.Box("tools",
			g.If(isDrawn && !s.IsLocked(s.Tab()), tool("add", "Functoid", pageCommand("add-functoid"), h.Aria("keyshortcuts", "F"))),
			g.If(isDrawn && !s.IsLocked(s.Tab()) && s.View.Passing.CopiedFunctoids != nil,
				tool("samples", "Paste", h.ID("map-paste"), ui.Does(PasteFunctoids{}), h.Aria("keyshortcuts", "Control+V"))),
			g.If(isDrawn, tool("link", "Linked only", h.ID("map-linked-only"), ui.Does(ToggleLinkedOnly{}), ui.Pressed(view.LinkedOnly))),
			g.If(view.Form == "", tool("options", "Tools", h.ID("map-tools"), ui.Does(scene.ShowDialog{Dialog: toolsDialog})))))
}

// View draws the open tab's map.
func View(s *scene.Scene) g.Node {
	graph := graphOf(s)
	if graph.CustomXSLT != "" {
		return ui.Empty("This map is custom XSLT", "`"+graph.CustomXSLT+"` takes the place of its links and functoids.",
			ui.Button("button", ui.Does(ShowMapAs{Form: xsltForm}), g.Text("Show the XSLT")))
	}
	followSelection(s)
	view, marks := s.View.Map, marksOf(s)
	picture := drawing.Draw(graph, drawing.Options{
		Page: pageIndex(s), Selected: selected(s), Open: view.Open, LinkedOnly: view.LinkedOnly, Marks: marks,
		Sign:    func(f inspect.Functoid) string { return kindOf(f).Sign },
		Missing: missingSchema, Memory: scene.Recall[drawing.Memory](s.Memo),
		Hint: g.If(!s.IsLocked(s.Tab()) && graph.Source.Root != nil && graph.Target.Root != nil, firstSteps()),
	})
	return h.Div(h.ID("mapper"), h.Class("mapper"),
		h.Data("sheet", strconv.FormatUint(uint64(s.Epoch), 36)+" "+s.Tab()), ui.Attr("data-page", pageIndex(s)), h.Data("selected", view.Item),
		g.If(view.LinkFrom != "", h.Data("linking", "")), g.If(s.IsLocked(s.Tab()), h.Data("locked", "")),
		caption(s),
		h.Div(h.ID("map-body"), h.Class("map-body"), picture,
			h.Div(h.ID("map-side"), h.Class("map-side"), h.TabIndex("-1"), detail(s, marks), outcome(s))),
		foot(s, marks))
}

func missingSchema(tree inspect.Tree) g.Node {
	return ui.Box("empty", h.P(ui.UserText(ui.Sentence(tree.Fault))),
		ui.Box("actions", ui.Button("button small", ui.Does(AskForSchemas{}), g.Text("Choose a schema"))))
}

func firstSteps() g.Node {
	return h.Div(h.ID("map-first-steps"), h.Class("first-steps"),
		h.P(g.Text("Drag from a source node to a target node to link them.")),
		smallButton("map-link-by-name", "Link by name", LinkRecords{How: byName}))
}

// foot has the pages and the zoom or, while a link waits for its second end, says so.
func foot(s *scene.Scene, marks drawing.Marks) g.Node {
	if from := s.View.Map.LinkFrom; from != "" {
		said := "Choose what to link " + nameOf(graphOf(s), from) + " with."
		if isLink(from) {
			said = "Choose the link's new end."
		}
		return h.Div(h.ID("map-linking"), h.Class("foot linking"), h.Span(h.Class("hint"), h.Role("status"), ui.UserText(said)),
			ui.Box("tools", ui.Button("button quiet small", h.ID("map-cancel-link"), ui.Does(StartLink{}), g.Text("Cancel"))))
	}
	zoom := func(command, label, text string) g.Node {
		return ui.Button("button quiet small", pageCommand(command), h.Aria("label", label), h.Title(label), g.Text(text))
	}
	return h.Div(h.ID("map-foot"), h.Class("foot"), pageTabs(s, marks),
		ui.Box("tools", g.If(shownCoverage(s) == nil, turnPager(s)), coverageButton(s),
			zoom("zoom-out", "Zoom out", "−"), zoom("fit", "Fit the functoids", "Fit"), zoom("zoom-in", "Zoom in", "+")))
}
