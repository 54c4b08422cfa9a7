package mapper

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/drawing"
	"github.com/debatch/debatch/internal/app/scene"
)

// selected returns the items that are selected, the latest first.
func selected(s *scene.Scene) []string {
	if s.View.Map.Item == "" {
		return nil
	}
	return append([]string{s.View.Map.Item}, s.View.Map.Also...)
}

// choose selects some items and nothing else.
func choose(s *scene.Scene, ids ...string) {
	view := &s.View.Map
	view.Item, view.Also = "", nil
	view.Followed = s.View.Selection
	if len(ids) > 0 {
		view.Item, view.Also = ids[0], ids[1:]
	}
}

// chooseEdited selects what an edit has made. The other panes let go of their node, whose place the edit may have changed.
func chooseEdited(s *scene.Scene, ids ...string) {
	deselectNode(s)
	choose(s, ids...)
}

// aimedAt returns what a key acts on: the selection, unless the keyboard is on an item outside it.
func aimedAt(s *scene.Scene, focused string) []string {
	if focused == "" || slices.Contains(selected(s), focused) {
		return selected(s)
	}
	return []string{focused}
}

func setOpen(s *scene.Scene, id string, isOpen bool) {
	if s.View.Map.Open == nil {
		s.View.Map.Open = map[string]bool{}
	}
	s.View.Map.Open[id] = isOpen
}

// uncover unfolds the records above a node.
func uncover(s *scene.Scene, id string) {
	for end := strings.LastIndexByte(id, '/'); end > 1; end = strings.LastIndexByte(id[:end], '/') {
		setOpen(s, id[:end], true)
	}
}

// reveal selects an item wherever it is: it unfolds the trees, and turns to a page that has it.
func reveal(s *scene.Scene, graph *inspect.Graph, id string) {
	choose(s, id)
	uncover(s, id)
	if f, page := functoidOf(graph, id); f != nil {
		s.View.Map.Page = page
		return
	}
	if link, page := linkOf(graph, id); link != nil {
		s.View.Map.Page = page
		uncover(s, link.From)
		uncover(s, link.To)
		return
	}
	hasLinks := func(page inspect.Page) bool { return len(linksAt(page, id)) > 0 }
	if page := slices.IndexFunc(graph.Pages, hasLinks); page >= 0 && !hasLinks(currentPage(s)) {
		s.View.Map.Page = page
	}
}

// SelectInMap selects the functoid or link at a place in a .btm. Any other place needs the source.
func SelectInMap(s *scene.Scene, place inspect.Location) bool {
	s.View.Map.Form = sourceForm
	graph := drawn(s, place.File).graph
	if graph == nil || itemAt(graph, place.Span.Start) == "" {
		return false
	}
	s.View.Map.Form = ""
	reveal(s, graph, itemAt(graph, place.Span.Start))
	return true
}

// FollowFault selects what an error lies in, if the open drawing has it. It leaves alone a map that is being edited,
// where errors come and go with each step and the selection is the user's place.
func FollowFault(s *scene.Scene, place inspect.Location) {
	if place.File != s.Tab() || s.Changed[place.File] {
		return
	}
	if id := itemAt(graphOf(s), place.Span.Start); id != "" {
		reveal(s, graphOf(s), id)
	}
}

// SelectInDrawing selects some items or, with none, lets go of all.
type SelectInDrawing struct {
	Items []string `json:"items,omitempty"`
	// Toggles adds the items to the selection, or takes out those that are in it.
	Toggles bool `json:"toggles,omitempty"`
	// Reveals turns to the item's page, and puts the keyboard on the drawing.
	Reveals bool `json:"reveals,omitempty"`
}

// Do implements scene.Action.
func (a SelectInDrawing) Do(s *scene.Scene) error {
	ids := a.Items
	if a.Toggles {
		ids = selected(s)
		for _, id := range a.Items {
			if at := slices.Index(ids, id); at >= 0 {
				ids = slices.Delete(ids, at, at+1)
			} else {
				ids = slices.Insert(ids, 0, id)
			}
		}
	}
	if len(ids) == 1 {
		selectInMessages(s, ids[0])
	}
	choose(s, ids...)
	if a.Reveals && len(ids) == 1 {
		reveal(s, graphOf(s), ids[0])
		focusOn(s, ids[0])
	}
	return nil
}

// focusOn puts the keyboard on an item. The grid takes it for a link.
func focusOn(s *scene.Scene, id string) {
	if isLink(id) || id == "" {
		s.Focus(drawing.GridID)
	} else {
		s.Focus(drawing.ElementID(id))
	}
}

// maxUnfolded bounds the rows that unfolding all below a node adds.
const maxUnfolded = 2000

// FoldInDrawing folds or unfolds a node.
type FoldInDrawing struct {
	Item string `json:"item"`
	Open bool   `json:"open"`
	// Deep does the same to the records below it.
	Deep bool `json:"deep,omitempty"`
}

// Do implements scene.Action.
func (a FoldInDrawing) Do(s *scene.Scene) error {
	node := graphOf(s).Node(a.Item)
	if node == nil {
		return nil
	}
	setOpen(s, node.ID, a.Open)
	if !a.Deep {
		return nil
	}
	below := slices.Clone(node.Children())
	for i := 0; i < len(below) && len(below) < maxUnfolded; i++ {
		if n := below[i]; !n.Recurs && !n.IsLeaf() {
			setOpen(s, n.ID, a.Open)
			below = append(below, n.Children()...)
		}
	}
	return nil
}

// ToggleLinkedOnly hides or shows the nodes that have no link.
type ToggleLinkedOnly struct{}

// Do implements scene.Action.
func (ToggleLinkedOnly) Do(s *scene.Scene) error {
	s.View.Map.LinkedOnly = !s.View.Map.LinkedOnly
	return nil
}
