package ui

import g "maragu.dev/gomponents"

// Items is all the content of the element with an ID: a long list, of which the page patches only the items that change.
// Each item is one element with an ID of its own. See web/src/playground/items.ts.
func Items(id string, items []g.Node) g.Node {
	nodes := make(g.Group, 0, 2*len(items)+2)
	nodes = append(nodes, g.Raw("<!--items "+id+"-->"))
	for i, item := range items {
		if i > 0 {
			nodes = append(nodes, g.Raw("<!---->"))
		}
		nodes = append(nodes, item)
	}
	return append(nodes, g.Raw("<!--end-->"))
}
