package drawing

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/ui"
)

// rowsAtFirst is about how many rows a tree has before the user unfolds any, apart from the records that have links.
const rowsAtFirst = 120

type row struct {
	*inspect.TreeNode
	isOpen bool
}

// rows returns the nodes of a tree that are in view, each before its children.
func (p *picture) rows(root *inspect.TreeNode) []row {
	if root == nil {
		return nil
	}
	opensItself := openAtFirst(root)
	var rows []row
	var add func(n *inspect.TreeNode)
	add = func(n *inspect.TreeNode) {
		isOpen, isChosen := p.Open[n.ID]
		if !isChosen {
			isOpen = n.Linked || opensItself[n]
		}
		rows = append(rows, row{n, isOpen})
		p.shown[n.ID] = true
		if !isOpen {
			return
		}
		for _, child := range n.Children() {
			if !p.LinkedOnly || child.Linked || p.holdsSelection(child) {
				add(child)
			}
		}
	}
	add(root)
	return rows
}

func (p *picture) holdsSelection(n *inspect.TreeNode) bool {
	return slices.ContainsFunc(p.Selected, func(id string) bool { return strings.HasPrefix(id+"/", n.ID+"/") })
}

// openAtFirst returns the records to unfold in a tree that nobody has touched: as many whole levels as fit.
func openAtFirst(root *inspect.TreeNode) map[*inspect.TreeNode]bool {
	open := map[*inspect.TreeNode]bool{root: true}
	count := len(root.Children())
	for level := root.Children(); len(level) > 0; {
		level = slices.DeleteFunc(slices.Clone(level), func(n *inspect.TreeNode) bool { return n.Recurs })
		var below []*inspect.TreeNode
		for _, n := range level {
			below = append(below, n.Children()...)
			if count+len(below) > rowsAtFirst {
				return open
			}
		}
		for _, n := range level {
			open[n] = true
		}
		count += len(below)
		level = below
	}
	return open
}

func (p *picture) tree(side, label string, tree inspect.Tree, rows []row) g.Node {
	if tree.Root == nil {
		return h.Div(h.ID(side+"-missing"), h.Class("map-tree "+side), p.Missing(tree))
	}
	ids := make([]string, len(rows))
	for i, r := range rows {
		ids[i] = r.ID
	}
	stop := p.tabStop(ids)
	return h.Div(h.ID(side+"-tree"), h.Class("map-tree "+side), h.Role("tree"), h.Aria("label", label),
		ui.Items(side+"-tree", rows, func(r row) g.Node { return p.row(r, r.ID == stop) }))
}

func (p *picture) row(r row, isTabStop bool) g.Node {
	classes := []string{"node", string(r.Kind)}
	if p.wired[r.ID] {
		classes = append(classes, "wired")
	}
	name := r.Name
	if r.Kind == inspect.AttributeNode {
		name = "@" + name
	}
	// An em space for each level indents the row, since the page's policy forbids a style attribute.
	indent := strings.Repeat("\u2003", min(r.Depth, 16))
	isLeaf := r.IsLeaf()
	return h.Div(p.item(r.ID, classes...), h.Role("treeitem"), tabIndex(isTabStop), h.Title(p.tip(r.ID, name)),
		h.Aria("level", strconv.Itoa(r.Depth+1)), h.Aria("selected", strconv.FormatBool(slices.Contains(p.Selected, r.ID))),
		g.If(!isLeaf, h.Aria("expanded", strconv.FormatBool(r.isOpen))),
		ui.Span("fold", indent),
		ui.Span("name", name),
		g.If(r.Repeats, ui.Span("repeats", "∗")),
		g.If(r.Constant != "", ui.Span("constant", "= "+inspect.Visible(ui.Shorten(r.Constant, 40)))),
		p.otherPages(r),
		p.value(r.ID))
}

// otherPages says that a node has links on pages that are not in view.
func (p *picture) otherPages(r row) g.Node {
	pages := inspect.Visible(strings.Join(p.elsewhere[r.ID], ", "))
	if pages == "" {
		return nil
	}
	said := "Read on another page: "
	if strings.HasPrefix(r.ID, "t") {
		said = "Fed from another page: "
	}
	return h.Span(h.Class("elsewhere"), h.Role("img"), h.Aria("label", said+pages), h.Title(said+pages), g.Text(pages))
}
