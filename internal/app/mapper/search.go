package mapper

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
)

// maxSearched bounds the nodes without links that a search of one tree visits. A schema may describe millions.
const maxSearched = 20_000

type searchResult struct {
	text string
	ids  []string
}

// found returns the items that the search matches: in the source, then on each page, then in the target.
func found(s *scene.Scene) []string {
	text := strings.ToLower(strings.TrimSpace(s.View.Map.Search))
	if text == "" || !ShowsDrawing(s) {
		return nil
	}
	m := drawn(s, s.Tab())
	if m.found.text != text {
		m.found = searchResult{text, search(m.graph, text)}
	}
	return m.found.ids
}

func search(graph *inspect.Graph, text string) []string {
	var ids []string
	try := func(id string, texts ...string) {
		if slices.ContainsFunc(texts, func(own string) bool { return strings.Contains(strings.ToLower(own), text) }) {
			ids = append(ids, id)
		}
	}
	visited := 0
	var walk func(n *inspect.TreeNode)
	walk = func(n *inspect.TreeNode) {
		if n == nil {
			return
		}
		visited++
		try(n.ID, n.Name, n.Constant)
		if n.Linked || !n.Recurs && visited < maxSearched {
			for _, child := range n.Children() {
				walk(child)
			}
		}
	}
	walk(graph.Source.Root)
	for _, page := range graph.Pages {
		for _, f := range page.Functoids {
			try(f.ID, textsOf(f)...)
		}
		for _, link := range page.Links {
			try(link.ID, link.Label)
		}
	}
	visited = 0
	walk(graph.Target.Root)
	return ids
}

func textsOf(f inspect.Functoid) []string {
	texts := []string{f.Name, f.Label, f.Comments}
	for _, input := range f.Inputs {
		if input.IsConstant {
			texts = append(texts, input.Text)
		}
	}
	if f.Script != nil {
		texts = append(texts, f.Script.Text, f.Script.Class, f.Script.Method)
	}
	return texts
}

// SearchMap marks the nodes, functoids and links that hold a text, and selects the first.
type SearchMap struct {
	Text string `json:"value"`
}

// Do implements scene.Action.
func (a SearchMap) Do(s *scene.Scene) error {
	s.View.Map.Search = a.Text
	if ids := found(s); len(ids) > 0 {
		showFound(s, ids[0])
	}
	return nil
}

// FindInMap selects the next match of the search, or the one before.
type FindInMap struct {
	By int `json:"by"`
}

// Do implements scene.Action.
func (a FindInMap) Do(s *scene.Scene) error {
	ids := found(s)
	if len(ids) == 0 {
		return nil
	}
	next := 0
	if at := slices.Index(ids, s.View.Map.Item); at >= 0 {
		next = (at + a.By%len(ids) + len(ids)) % len(ids)
	}
	showFound(s, ids[next])
	return nil
}

func searchBox(s *scene.Scene) g.Node {
	ids := found(s)
	count := ui.Count(len(ids)) + " found"
	if at := slices.Index(ids, s.View.Map.Item); at >= 0 {
		count = ui.Count(at+1) + " of " + ui.Count(len(ids))
	}
	return ui.Box("map-search",
		ui.TextBox("text", s.View.Map.Search, h.ID("map-search"), h.Placeholder("Search"), h.Aria("label", "Search the map"), ui.Does(SearchMap{})),
		g.If(s.View.Map.Search != "", h.Span(h.ID("map-found"), h.Class("hint"), h.Role("status"), g.Text(count))),
		g.If(len(ids) > 1, ui.IconButton("next", "Next match", h.ID("map-next"), ui.Does(FindInMap{By: 1}), ui.Repeats())))
}

// showFound selects a match in the drawing, and what it reads or writes in the other panes.
func showFound(s *scene.Scene, id string) {
	reveal(s, graphOf(s), id)
	selectInMessages(s, id)
	s.View.Map.Followed = s.View.Selection
}
