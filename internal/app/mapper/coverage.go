package mapper

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/harness"
	"github.com/debatch/debatch/internal/app/checks"
	"github.com/debatch/debatch/internal/app/drawing"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
)

// shownCoverage returns what the tests reach of the open map, if that is shown in place of a message's values, or nil.
func shownCoverage(s *scene.Scene) *harness.MapCoverage {
	if !s.View.Map.Coverage {
		return nil
	}
	return checks.Coverage(s, s.Tab())
}

func markCoverage(s *scene.Scene, marks drawing.Marks, coverage *harness.MapCoverage) {
	mark := func(id string, of func(string) (harness.Reach, string)) {
		reach, missing := of(inFile(id))
		if missing != "" {
			missing = ui.Sentence(missing)
		}
		if reach != "" {
			marks.Add(id, string(reach), missing)
		}
	}
	page := currentPage(s)
	for _, link := range page.Links {
		mark(link.ID, coverage.OfLink)
	}
	for _, f := range page.Functoids {
		mark(f.ID, coverage.OfFunctoid)
	}
}

// ToggleCoverage shows what the tests reach, or else a message's values.
type ToggleCoverage struct{}

// Do implements scene.Action.
func (ToggleCoverage) Do(s *scene.Scene) error {
	s.View.Map.Coverage = !s.View.Map.Coverage
	return nil
}

func coverageButton(s *scene.Scene) g.Node {
	return g.If(checks.Coverage(s, s.Tab()) != nil, ui.Button("button quiet small", h.ID("map-coverage"), h.Title("Show what the tests reach"),
		ui.Does(ToggleCoverage{}), ui.Pressed(s.View.Map.Coverage), g.Text("Coverage")))
}

// caption says what the marks on the drawing stand for, or why there are none.
func caption(s *scene.Scene) g.Node {
	text := runOf(s).Note
	if text != "" {
		text = ui.Sentence(text)
	}
	if coverage := shownCoverage(s); coverage != nil {
		text = coverage.Summary()
	}
	return g.If(text != "", h.P(h.ID("map-caption"), h.Class("banner"), ui.UserText(text)))
}
