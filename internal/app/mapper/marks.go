package mapper

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/drawing"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
)

// The classes of marks.
const (
	faulty   = "faulty"
	doubtful = "doubtful"
)

// marksOf returns all that is said of the open map's items: their faults, their values or coverage, and which the search has found.
func marksOf(s *scene.Scene) drawing.Marks {
	graph := graphOf(s)
	// A link has a value, and gives it to both its ends.
	marks := make(drawing.Marks, 3*len(currentPage(s).Links))
	for _, fault := range faultsOf(s) {
		class := doubtful
		if inspect.IsError(fault.Diagnostic) {
			class = faulty
		}
		marks.Add(itemAt(graph, fault.offset), class, ui.Sentence(fault.Message))
	}
	for _, page := range graph.Pages {
		markUnfinished(marks, page)
	}
	if coverage := shownCoverage(s); coverage != nil {
		markCoverage(s, marks, coverage)
	} else {
		markValues(s, marks)
		markPath(s, marks)
	}
	for _, id := range found(s) {
		marks.Add(id, "found", "")
	}
	marks.Add(s.View.Map.LinkFrom, "linking", "")
	return marks
}

// fault is a problem, with an offset in the open map that it points at.
type fault struct {
	*inspect.Diagnostic
	offset int
}

// faultsOf returns the problems of the run that lie in the open map. A map that the run does not reach is compiled for its own.
func faultsOf(s *scene.Scene) []fault {
	const most = 200
	var problems []*inspect.Diagnostic
	for _, p := range s.Problems()[:min(len(s.Problems()), most)] {
		problems = append(problems, p.Diagnostic)
	}
	if !s.IsRead(s.Tab()) {
		problems = drawn(s, s.Tab()).check()
	}
	var faults []fault
	for _, d := range problems {
		places := scene.PlacesOf(d)
		if i := slices.IndexFunc(places, func(at inspect.Location) bool { return at.File == s.Tab() && at.Line > 0 }); i >= 0 {
			faults = append(faults, fault{d, places[i].Span.Start})
		}
	}
	return faults
}

// markUnfinished marks what the compiler passes over, since nothing uses it yet, but that cannot work as it is.
func markUnfinished(marks drawing.Marks, page inspect.Page) {
	isUsed := map[string]bool{}
	for _, link := range page.Links {
		isUsed[link.From] = true
		if len(marks[link.ID].Notes) == 0 && (link.From == "" || link.To == "") {
			marks.Add(link.ID, doubtful, "An end of this link no longer exists. Move that end, or delete the link.")
		}
	}
	for _, f := range page.Functoids {
		kind := kindOf(f)
		if len(marks[f.ID].Notes) == 0 && len(f.Inputs) < kind.Min {
			var lacking []string
			for i := len(f.Inputs); i < kind.Min; i++ {
				lacking = append(lacking, kind.InputName(i))
			}
			marks.Add(f.ID, doubtful, "It needs "+ui.Plural(len(lacking), "more input")+": "+strings.Join(lacking, ", ")+".")
		}
		if !isUsed[f.ID] {
			marks.Add(f.ID, "idle", "")
		}
	}
}
