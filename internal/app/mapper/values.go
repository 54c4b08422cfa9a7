package mapper

import (
	"fmt"
	"path"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/drawing"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/ui"
)

// Inside a loop, a link carries a value in each turn, and the drawing shows one turn at a time. A turn gives a position
// in some nested loops. Each item shows its first value that agrees with the turn in every loop that the two share. So
// what lies outside the loop keeps its value, and a loop that is not being stepped through shows its first turn.

type turn []inspect.Turn

// String names a turn, as in "Line 2 of 3 › Item 1 of 4".
func (t turn) String() string {
	var loops []string
	for _, loop := range t {
		loops = append(loops, fmt.Sprint(path.Base(loop.Source), " ", ui.Count(loop.Position), " of ", ui.Count(loop.Size)))
	}
	return strings.Join(loops, " › ")
}

// agreesWith reports whether what happened in another turn is in view in this one.
func (t turn) agreesWith(other turn) bool {
	for _, loop := range other {
		shown := 1
		if i := slices.IndexFunc(t, func(mine inspect.Turn) bool { return mine.Source == loop.Source }); i >= 0 {
			shown = t[i].Position
		}
		if loop.Position != shown {
			return false
		}
	}
	return true
}

// isWithin reports whether a turn is another, or that of a loop inside it.
func (t turn) isWithin(outer turn) bool {
	return len(t) >= len(outer) && slices.Equal(t[:len(outer)], outer)
}

func itemOf(linkID, functoidID string) string {
	if linkID != "" {
		return "l" + linkID
	}
	return functoidItem(functoidID)
}

// runOf returns the selected message's way through the open map. It is empty if the message did not get there.
func runOf(s *scene.Scene) *inspect.MapRun {
	if s.Run().Done {
		if run := selection.MapRun(s, s.Tab()); run != nil {
			return run
		}
	}
	return &inspect.MapRun{}
}

// turnsOnPage returns the innermost turns in which the page in view has a value, in the order of the run.
func turnsOnPage(s *scene.Scene) []turn {
	if !slices.ContainsFunc(runOf(s).Values, func(value inspect.MapValue) bool { return len(value.Turns) > 0 }) {
		return nil
	}
	isOnPage := map[string]bool{}
	for _, link := range currentPage(s).Links {
		isOnPage[inFile(link.ID)] = true
	}
	var turns []turn
	for _, value := range runOf(s).Values {
		next, last := turn(value.Turns), len(turns)-1
		switch {
		case len(next) == 0 || !isOnPage[value.LinkID]:
		case last >= 0 && turns[last].isWithin(next):
		case last >= 0 && next.isWithin(turns[last]):
			turns[last] = next
		default:
			turns = append(turns, next)
		}
	}
	// Two target records may loop on one source, and each then has the same turns.
	isListed := map[string]bool{}
	return slices.DeleteFunc(turns, func(t turn) bool {
		key := fmt.Sprint([]inspect.Turn(t))
		wasListed := isListed[key]
		isListed[key] = true
		return wasListed
	})
}

// shownTurn returns the index of the turn in view: the one that was chosen, or else the first.
func shownTurn(s *scene.Scene, turns []turn) int {
	return max(slices.IndexFunc(turns, func(t turn) bool { return t.isWithin(s.View.Map.Turn) }), 0)
}

// shownValues returns the turn in view, and the index of each item's value in it.
func shownValues(s *scene.Scene) (turn, map[string]int) {
	var shown turn
	if turns := turnsOnPage(s); len(turns) > 0 {
		shown = turns[shownTurn(s, turns)]
	}
	indexes := make(map[string]int, len(currentPage(s).Links))
	for i, value := range slices.Backward(runOf(s).Values) {
		if shown.agreesWith(value.Turns) {
			indexes[itemOf(value.LinkID, value.FunctoidID)] = i
		}
	}
	return shown, indexes
}

// markValues puts the values on the links and functoids, and on the nodes at the links' ends. It marks the target
// nodes that were left out, and says why.
func markValues(s *scene.Scene, marks drawing.Marks) {
	graph, run := graphOf(s), runOf(s)
	shown, indexes := shownValues(s)
	for id, i := range indexes {
		if run.Values[i].HasValue {
			marks.SetValue(id, run.Values[i].Value)
		}
	}
	for _, page := range graph.Pages {
		markEnds(graph, page, marks)
		markUnreadInputs(page, indexes, marks)
	}
	for _, absence := range run.Absences {
		if !shown.agreesWith(absence.Turns) {
			continue
		}
		if node := nodeAt(graph.Target.Root, strings.Split(absence.Target, "/")); node != nil {
			marks.Add(node.ID, "absent", "Not written: "+absence.Reason+".")
			marks.DropValue(node.ID)
		}
	}
}

// markEnds gives the value of each of a page's links to the nodes at its ends.
func markEnds(graph *inspect.Graph, page inspect.Page, marks drawing.Marks) {
	// A logical functoid decides whether a node is written, and gives it no value.
	isLogical := map[string]bool{}
	for _, f := range page.Functoids {
		isLogical[f.ID] = f.Category == "logical"
	}
	give := func(id, value string) {
		// A record is not empty for having no text of its own.
		if node := graph.Node(id); node != nil && (value != "" || node.HasText) {
			marks.SetValue(id, value)
		}
	}
	for _, link := range page.Links {
		carried := marks[link.ID]
		if carried.HasValue && isSource(link.From) && link.Copies == "" {
			give(link.From, carried.Value)
		}
		if carried.HasValue && isTarget(link.To) && !isLogical[link.From] {
			give(link.To, carried.Value)
		}
	}
}

// markUnreadInputs says why a link into a Logical AND or OR has no value, though the functoid has one.
func markUnreadInputs(page inspect.Page, evaluated map[string]int, marks drawing.Marks) {
	for _, f := range page.Functoids {
		if f.Name != "Logical AND" && f.Name != "Logical OR" || !marks[f.ID].HasValue {
			continue
		}
		for i, input := range f.Inputs {
			if _, isEvaluated := evaluated[input.Link]; input.Link != "" && !isEvaluated {
				note := fmt.Sprintf("Input %d of %s was not read, since the result was settled without it.", i+1, f.Name)
				marks.Add(input.Link, "unread", note)
				marks.Add(f.ID, "unread", note)
			}
		}
	}
}

// markPath marks what the node that is selected in the messages was made from, or went into, as the run had it.
func markPath(s *scene.Scene, marks drawing.Marks) {
	if node := nodeOfSelection(s); node == nil || node.ID != s.View.Map.Item {
		return
	}
	lit := selection.Lit(s, s.Tab())
	for prefix, roles := range map[string]map[string]inspect.Role{"l": lit.Links, "f": lit.Functoids} {
		for id, role := range roles {
			marks.Add(prefix+id, "traced", "")
			if role == inspect.Decides {
				marks.Add(prefix+id, "decides", "")
			}
		}
	}
}

// ShowTurn shows the values of one turn of the loops on the page in view.
type ShowTurn struct {
	Index int `json:"index"`
}

// Do implements scene.Action.
func (a ShowTurn) Do(s *scene.Scene) error {
	if turns := turnsOnPage(s); a.Index >= 0 && a.Index < len(turns) {
		s.View.Map.Turn = turns[a.Index]
		selectInMessages(s, s.View.Map.Item)
		s.View.Map.Followed = s.View.Selection
	}
	return nil
}

func turnPager(s *scene.Scene) g.Node {
	turns := turnsOnPage(s)
	if len(turns) < 2 {
		return nil
	}
	at := shownTurn(s, turns)
	step := func(icon, label string, by int) g.Node {
		return ui.IconButton(icon, label, h.ID(icon+"-turn"), ui.Does(ShowTurn{Index: (at + by + len(turns)) % len(turns)}), ui.Repeats())
	}
	return ui.Box("pager", step("previous", "Previous turn of the loop", -1),
		h.Span(h.ID("map-turn"), h.Role("status"), ui.UserText(turns[at].String())), step("next", "Next turn of the loop", 1))
}
