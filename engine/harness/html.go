package harness

import (
	_ "embed"
	"fmt"
	"io"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

//go:embed report.css
var reportStyle string

// WriteHTML writes a report that needs no other file, with the failures first.
func (report Report) WriteHTML(w io.Writer) error {
	results := report.Results
	passed, failed := Count(results)
	title := fmt.Sprintf("%d passed, %d failed", passed, failed)
	ordered := slices.Concat(
		slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.Passed() }),
		slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return !r.Passed() }))
	return h.Doctype(h.HTML(h.Lang("en"),
		h.Head(
			h.Meta(h.Charset("utf-8")),
			h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
			h.TitleEl(g.Text("Debatch tests: "+title)),
			h.StyleEl(g.Raw(reportStyle))),
		h.Body(h.Main(h.P(g.Text("Debatch tests")), h.H1(g.Text(title)),
			g.Map(ordered, Result.View), g.Map(report.Skipped, Skipped.view), g.Map(report.Coverage, coverageView))),
	)).Render(w)
}

// View is the result as HTML, for the report and the playground.
func (r Result) View() g.Node {
	class, verdict := "test passed", "Passed"
	if !r.Passed() {
		class, verdict = "test failed", "Failed"
	}
	return h.Section(h.Class(class),
		h.H2(h.Span(h.Class("verdict"), g.Text(verdict)), g.Text(" "+r.Name)),
		g.Map(r.Failures, func(f Failure) g.Node {
			return g.Group{h.P(g.Text(f.Message)), g.If(f.Detail != "", h.Pre(h.TabIndex("0"), g.Text(f.Detail)))}
		}),
		g.Map(r.Notes, func(note string) g.Node { return h.P(h.Class("note"), g.Text("Note: "+note)) }))
}

func (s Skipped) view() g.Node {
	return h.Section(h.Class("test skipped"),
		h.H2(h.Span(h.Class("verdict"), g.Text("Skipped")), g.Text(" "+s.Name)),
		h.P(g.Text(s.Reason)))
}
