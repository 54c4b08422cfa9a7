package checks

import (
	"fmt"
	"path"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/harness"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/ui"
)

// Icon returns the name of the icon that says how the test stands.
func Icon(s *scene.Scene) string {
	switch {
	case Fails(s):
		return "alert"
	case len(s.Run().Tests) > 0:
		return "check"
	}
	return "test"
}

// Verdict says in the strip how the test stands, if the workspace is one.
func Verdict(s *scene.Scene) g.Node {
	if !s.IsTest() {
		return nil
	}
	tone, label := "", "Test"
	if Fails(s) {
		tone, label = "bad", "Test fails"
	} else if len(s.Run().Tests) > 0 {
		tone, label = "good", "Test passes"
	}
	return ui.Button("button verdict "+tone, h.ID("verdict"), ui.Does(selection.SelectTab{Tab: scene.TestTab}), ui.Icon(Icon(s)), g.Text(label))
}

// View is the Test tab.
func View(s *scene.Scene) g.Node {
	results := s.Run().Tests
	if results == nil {
		return ui.Empty("This workspace is a test", "It has expectations, which `debatch test` checks.",
			g.If(s.Run().Done, ui.Button("button", ui.Does(Judge{}), g.Text("Check them"))))
	}
	return h.Div(h.ID("tests"), h.Class("scroll form"), h.TabIndex("0"), h.Role("group"), h.Aria("label", "Test results"),
		g.Map(results, func(result harness.Result) g.Node {
			name, tag := result.Name, ui.Span("tag good", "passes")
			if name == "." {
				name = ownName(s)
			}
			if failed(result) {
				tag = ui.Span("tag bad", "fails")
			}
			return h.Section(ui.Box("title", h.H3(ui.UserText(name)), tag,
				g.If(inputOf(s, result.Name) != s.Case, ui.Button("button small", ui.Does(OpenCase{Folder: result.Name}), g.Text("Show its input")))),
				g.Map(result.Failures, func(f harness.Failure) g.Node {
					return g.Group{h.P(g.Text(f.Message)), g.If(f.Detail != "", h.Pre(ui.Lettered(ui.VisibleLines(strings.TrimRight(f.Detail, "\n")))))}
				}),
				g.Map(result.Notes, func(note string) g.Node { return h.P(h.Class("hint"), ui.UserText(ui.Sentence(note))) }),
				g.If(failed(result) && hasCaptured(s, result.Name), h.P(h.Class("hint"), g.Text(capturedStays+"."))))
		}),
		g.If(slices.ContainsFunc(results, failed) && !s.IsLocked(inspect.ConfigName),
			ui.Box("actions", ui.Button("button", h.ID("accept"), ui.Does(ExpectResults{}), g.Text("Expect these results from now on")))),
		g.Map(s.Run().Coverage, coverageView))
}

func coverageView(m *harness.MapCoverage) g.Node {
	const mostListed = 100
	missed := m.Missed()
	tone := "tag good"
	if len(missed) > 0 {
		tone = "tag warn"
	}
	show := "Show the map"
	if strings.EqualFold(path.Ext(m.File), ".odx") {
		show = "Show its text"
	}
	var rows g.Group
	for _, item := range missed[:min(len(missed), mostListed)] {
		rows = append(rows, h.Tr(h.Td(ui.UserText(fmt.Sprint(path.Base(item.File), ":", item.Line))), h.Td(g.Text(item.Gap())), h.Td(ui.UserText(item.Text))))
	}
	return h.Section(h.Class("coverage"),
		ui.Box("title", h.H3(g.Text("Coverage of "), ui.UserText(path.Base(m.File))), ui.Span(tone, fmt.Sprintf("%g%%", m.Percent())),
			ui.Button("button small", ui.Does(selection.SelectTab{Tab: m.File}), g.Text(show))),
		h.P(h.Class("hint"), g.Text(m.Shares())),
		g.If(len(rows) > 0, h.Table(h.Class("table"), h.THead(h.Tr(h.Th(g.Text("Where")), h.Th(g.Text("Gap")), h.Th(g.Text("What")))), h.TBody(rows))),
		g.If(len(missed) > mostListed, h.P(h.Class("hint"), g.Text("And "+ui.Count(len(missed)-mostListed)+" more."))))
}

// ownName is what the list calls the test of the workspace's own input.
func ownName(s *scene.Scene) string {
	if s.IsApplication() {
		return "The workspace's inputs"
	}
	return path.Base(s.Input)
}
