package prover

import (
	"fmt"
	"path"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
)

// shownSearch returns the search that a dialog shows. A workspace that was stopped is not loaded to look for one.
func shownSearch(s *scene.Scene, dialog string) *search {
	if s.View.Passing.Stopped || latest(s).dialog != dialog {
		return new(search)
	}
	return latest(s)
}

func coverView(s *scene.Scene) g.Node {
	found := shownSearch(s, coverDialog)
	if found.set == nil {
		return ui.Box("form proof", unfinished(found, CoverMap{}))
	}
	set := found.set
	return ui.Box("form proof",
		h.P(h.ID("proof-result"), h.Role("status"), g.Textf("%s, valid against the source schema.", ui.Plural(set.Inputs, "input"))),
		coverageView(set.Coverage),
		g.Iff(set.Obstacle != nil, func() g.Node {
			return g.Group{h.P(g.Text("Inputs that went further made the map fail, and were left out:")), problemView(set.Obstacle)}
		}),
		notesView(set.Notes),
		g.Map(set.Files[:min(len(set.Files), mostShown)], func(file author.Document) g.Node {
			return h.Details(h.Summary(g.Text(file.Name)), fileView(file))
		}),
		actions(s, "Download them", "Run them in new work", len(set.Coverage.Missed()) > 0))
}

func verifyView(s *scene.Scene) g.Node {
	found := shownSearch(s, verifyDialog)
	var choices []ui.Choice
	if found.against == "" {
		choices = append(choices, ui.Choice{Label: "Choose a file"})
	}
	for _, name := range others(s) {
		choices = append(choices, ui.Choice{Value: name, Label: name})
	}
	if len(others(s)) == 0 {
		return ui.Empty("There is nothing to compare with yet",
			"Drop `"+strings.ReplaceAll(path.Base(s.Tab()), "`", "'")+".cs` on the page. Visual Studio writes it beside the map when it builds the project. Any stylesheet or other map serves too.")
	}
	chooser := ui.Labelled("against", "Compare with", "", h.Select(h.ID(ui.ControlID("against")), ui.Does(VerifyMap{}), ui.Choices(choices, found.against)))
	switch {
	case found.verdict != nil:
		return ui.Box("form proof", chooser, verdictView(s, found.verdict))
	case found.against == "":
		return ui.Box("form proof", chooser)
	}
	return ui.Box("form proof", chooser, unfinished(found, VerifyMap{Against: found.against}))
}

// unfinished shows a search that is under way, has failed or was stopped.
func unfinished(found *search, again scene.Action) g.Node {
	switch {
	case found.isDue:
		return g.Group{
			h.P(h.ID("proof-progress"), g.Text("Searching: "+ui.Plural(found.tried, "input")+" tried.")),
			ui.Box("actions", ui.Button("button", h.ID("proof-stop"), ui.Does(StopSearch{}), g.Text("Stop"))),
		}
	case found.failure != nil:
		problems := engine.Diagnostics(found.failure)
		return h.Div(h.ID("proof-result"), h.Role("status"), g.Map(problems[:min(len(problems), mostShown)], problemView))
	}
	return g.Group{
		h.P(g.Text("The search was stopped.")),
		ui.Box("actions", ui.Button("button", h.ID("proof-again"), ui.Does(again), g.Text("Start again"))),
	}
}

func verdictView(s *scene.Scene, v *author.Verdict) g.Node {
	tag := map[author.Outcome]g.Node{
		author.Agree: ui.Span("tag good", "agree"), author.Differ: ui.Span("tag bad", "differ"), author.Unsure: ui.Span("tag", "cannot tell"),
	}[v.Outcome]
	parts := g.Group{h.P(h.ID("proof-result"), h.Role("status"), tag, g.Text(" "), ui.UserText(v.Headline())), problemView(v.Doubt)}
	if v.Stale != nil {
		parts = append(parts, h.P(ui.UserText(v.OtherName()+" looks older than the map: "+strings.Join(v.Stale, "; ")+".")))
	}
	if v.Input != nil {
		parts = append(parts, differencesView(v), h.H3(g.Text("The smallest input that shows it")), g.Map(v.Input, fileView))
	}
	if v.Outcome != author.Differ {
		parts = append(parts, g.Map(v.Coverage, coverageView))
	}
	parts = append(parts, notesView(v.Notes))
	if v.Input != nil {
		return append(parts, actions(s, "Download the input", "Run it in new work", false))
	}
	return append(parts, ui.Box("actions", searchLonger()))
}

func differencesView(v *author.Verdict) g.Node {
	switch {
	case v.MapFailure != nil:
		return g.Group{h.P(g.Text("Only the map fails:")), problemView(v.MapFailure)}
	case v.OtherFailure != nil:
		return g.Group{h.P(ui.UserText("Only " + v.OtherName() + " fails:")), problemView(v.OtherFailure)}
	}
	return h.Table(h.ID("proof-differences"),
		h.THead(h.Tr(h.Th(g.Text("Node")), h.Th(g.Text("The map writes")), h.Th(g.Text("The other writes")))),
		h.TBody(g.Map(v.Differences, func(d author.Difference) g.Node {
			return h.Tr(h.Td(ui.UserText(d.Path)), h.Td(g.Text(author.Quoted(d.Map))), h.Td(g.Text(author.Quoted(d.Other))))
		})))
}

// mostShown bounds each list in a dialog. A download has all the inputs.
const mostShown = 30

func coverageView(c *author.MapCoverage) g.Node {
	missed := c.Missed()
	var items g.Group
	for _, item := range missed[:min(len(missed), mostShown)] {
		items = append(items, h.Li(ui.UserText(fmt.Sprintf("%s: %s", item.Gap(), ui.Shorten(item.Text, 200)))))
	}
	if len(missed) > mostShown {
		items = append(items, h.Li(g.Textf("and %s more", ui.Count(len(missed)-mostShown))))
	}
	return g.Group{h.P(ui.UserText("Coverage of " + path.Base(c.File) + ": " + c.Summary())), g.If(items != nil, h.Ul(items))}
}

func problemView(d *engine.Diagnostic) g.Node {
	if d == nil {
		return nil
	}
	return h.Pre(g.Text(d.Render()))
}

func fileView(file author.Document) g.Node {
	const longest = 20_000
	return h.Pre(h.TabIndex("0"), g.Text(ui.Shorten(file.Text, longest)))
}

func notesView(notes []string) g.Node {
	return g.Map(notes, func(note string) g.Node { return h.P(h.Class("hint"), ui.UserText(ui.Sentence(note))) })
}

func searchLonger() g.Node {
	return ui.Button("button", h.ID("proof-longer"), ui.Does(SearchLonger{}), g.Text("Search longer"))
}

func actions(s *scene.Scene, download, open string, hasGaps bool) g.Node {
	return ui.Box("actions",
		ui.Button("button primary", h.ID("proof-download"), ui.Does(DownloadFoundInputs{}), g.Text(download)),
		g.If(s.Embedding == nil, ui.Button("button", h.ID("proof-open"), ui.Does(OpenFoundInput{}), g.Text(open))),
		g.If(hasGaps, searchLonger()))
}
