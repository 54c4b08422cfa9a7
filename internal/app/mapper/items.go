package mapper

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
)

// An item is a node, a functoid or a link. The first letter of its ID says which.

func isSource(id string) bool   { return strings.HasPrefix(id, "s/") }
func isTarget(id string) bool   { return strings.HasPrefix(id, "t/") }
func isFunctoid(id string) bool { return strings.HasPrefix(id, "f") }
func isLink(id string) bool     { return strings.HasPrefix(id, "l") }

// functoidItem returns the ID of the functoid that has a number in the map's file.
func functoidItem(number string) string { return "f" + number }

// inFile returns the number by which the map's file knows a functoid or a link.
func inFile(id string) string { return id[min(len(id), 1):] }

// numbersOf returns the numbers in the file of those items that are of one kind.
func numbersOf(ids []string, isOfKind func(string) bool) []string {
	var numbers []string
	for _, id := range ids {
		if isOfKind(id) {
			numbers = append(numbers, inFile(id))
		}
	}
	return numbers
}

// pageIndex returns the page in view, which an undo may have taken away.
func pageIndex(s *scene.Scene) int { return max(min(s.View.Map.Page, len(graphOf(s).Pages)-1), 0) }

func currentPage(s *scene.Scene) inspect.Page {
	if pages := graphOf(s).Pages; len(pages) > 0 {
		return pages[pageIndex(s)]
	}
	return inspect.Page{}
}

// functoidOf returns a functoid and the index of its page, or nil.
func functoidOf(graph *inspect.Graph, id string) (*inspect.Functoid, int) {
	for number, page := range graph.Pages {
		if i := slices.IndexFunc(page.Functoids, func(f inspect.Functoid) bool { return f.ID == id }); i >= 0 {
			return &page.Functoids[i], number
		}
	}
	return nil, 0
}

// linkOf returns a link and the index of its page, or nil.
func linkOf(graph *inspect.Graph, id string) (*inspect.Link, int) {
	for number, page := range graph.Pages {
		if i := slices.IndexFunc(page.Links, func(link inspect.Link) bool { return link.ID == id }); i >= 0 {
			return &page.Links[i], number
		}
	}
	return nil, 0
}

// linksAt returns the links of a page that start or end at an item.
func linksAt(page inspect.Page, id string) []inspect.Link {
	var links []inspect.Link
	for _, link := range page.Links {
		if link.From == id || link.To == id {
			links = append(links, link)
		}
	}
	return links
}

// nameOf names a node or a functoid for a reader. It is empty if the map has no such item.
func nameOf(graph *inspect.Graph, id string) string {
	if node := graph.Node(id); node != nil {
		return node.String()
	}
	if f, _ := functoidOf(graph, id); f != nil {
		return f.Name
	}
	return ""
}

// itemAt returns the functoid or link that holds an offset of the map's file, or "".
func itemAt(graph *inspect.Graph, offset int) string {
	holds := func(at inspect.Location) bool { return at.Span.Start <= offset && offset < at.Span.End }
	for _, page := range graph.Pages {
		for _, f := range page.Functoids {
			if holds(f.Location) {
				return f.ID
			}
		}
		for _, link := range page.Links {
			if holds(link.Location) {
				return link.ID
			}
		}
	}
	return ""
}
