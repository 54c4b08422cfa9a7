package harness

import (
	"fmt"
	"path"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/internal/coverage"
	"github.com/debatch/debatch/engine/internal/diag"
)

type (
	// MapCoverage is how much of one map or .odx the tests reached. To get it, set Options.Engine.Coverage.
	MapCoverage = coverage.Map
	// CoverageItem is one link, outcome of a condition, loop or line.
	CoverageItem = coverage.Item
	// Reach is how far a link or functoid was reached: "reached", "partly", "missed", "unreachable", or "" if it is unknown.
	Reach = coverage.Reach
)

// CoverageText returns the coverage for people: a line for each map, and under it the first of what was missed.
func CoverageText(maps []*MapCoverage) string {
	const mostListed = 20
	if len(maps) == 0 {
		return "coverage: these tests load no map or orchestration\n"
	}
	var text strings.Builder
	for _, m := range maps {
		fmt.Fprintf(&text, "cover %s  %s\n", diag.Visible(m.File), m.Summary())
		missed := m.Missed()
		for _, item := range missed[:min(len(missed), mostListed)] {
			fmt.Fprintf(&text, "      %s: %s: %s\n", fileAndLine(item), item.Gap(), diag.Visible(fmt.Sprintf("%.160s", item.Text)))
		}
		if len(missed) > mostListed {
			fmt.Fprintf(&text, "      and %d more, which --html and --json list\n", len(missed)-mostListed)
		}
		if count := len(m.Unreachable()); count > 0 {
			fmt.Fprintf(&text, "      not counted: %d that no input can reach, which --html and --json list\n", count)
		}
	}
	return text.String()
}

func fileAndLine(item CoverageItem) string {
	return fmt.Sprint(diag.Visible(path.Base(item.File)), ":", item.Line)
}

func coverageView(m *MapCoverage) g.Node {
	class := "test"
	if m.Reached < m.Total {
		class = "test partly"
	}
	unreachable := m.Unreachable()
	return h.Section(h.Class(class),
		h.H2(h.Span(h.Class("verdict"), g.Text("Coverage")), g.Text(" "+m.File)),
		h.P(h.Meter(h.Max("100"), h.Value(fmt.Sprint(m.Percent())), h.Aria("label", "Coverage")), g.Text(" "+m.Summary())),
		itemTable(m.Missed(), (*CoverageItem).Gap),
		g.If(len(unreachable) > 0, h.Details(
			h.Summary(g.Textf("Not counted: %d that no input can reach", len(unreachable))),
			itemTable(unreachable, func(item *CoverageItem) string { return item.Gap() + ", since " + item.Unreachable }))))
}

func itemTable(items []CoverageItem, gapOf func(*CoverageItem) string) g.Node {
	if len(items) == 0 {
		return nil
	}
	return h.Table(
		h.THead(h.Tr(h.Th(g.Text("Where")), h.Th(g.Text("Gap")), h.Th(g.Text("What")))),
		h.TBody(g.Map(items, func(item CoverageItem) g.Node {
			return h.Tr(h.Td(g.Text(fileAndLine(item))), h.Td(g.Text(gapOf(&item))), h.Td(h.Code(g.Text(diag.Visible(item.Text)))))
		})))
}
