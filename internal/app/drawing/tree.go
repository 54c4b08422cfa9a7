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

func (p *picture) tree(side, label string, tree inspect.Tree, rows []row, memory *remembered[rowLook]) g.Node {
	if tree.Root == nil {
		return h.Div(h.ID(side+"-missing"), h.Class("map-tree "+side), p.Missing(tree))
	}
	ids := make([]string, len(rows))
	for i, r := range rows {
		ids[i] = r.ID
	}
	stop := p.tabStop(ids)
	looks := make([]rowLook, len(rows))
	for i, r := range rows {
		looks[i] = rowLook{
			itemLook: p.lookOf(r.ID), name: r.Name, kind: string(r.Kind), constant: r.Constant, otherPages: strings.Join(p.elsewhere[r.ID], ", "), depth: r.Depth,
			isWired: p.wired[r.ID], isLeaf: r.IsLeaf(), isOpen: r.isOpen, repeats: r.Repeats, isTabStop: r.ID == stop,
		}
	}
	return h.Div(h.ID(side+"-tree"), h.Class("map-tree "+side), h.Role("tree"), h.Aria("label", label), ui.Items(side+"-tree", memory.draw(looks)))
}

type rowLook struct {
	itemLook
	name, kind, constant string
	// otherPages names those that are not in view, and on which the node has links.
	otherPages                                  string
	depth                                       int
	isWired, isLeaf, isOpen, repeats, isTabStop bool
}

func (l rowLook) draw() g.Node {
	classes := []string{"node", l.kind}
	if l.isWired {
		classes = append(classes, "wired")
	}
	name := l.name
	if l.kind == string(inspect.AttributeNode) {
		name = "@" + name
	}
	// An em space for each level indents the row, since the page's policy forbids a style attribute.
	indent := strings.Repeat("\u2003", min(l.depth, 16))
	return h.Div(l.attributes(classes...), h.Role("treeitem"), tabIndex(l.isTabStop), h.Title(l.tip(name)),
		h.Aria("level", strconv.Itoa(l.depth+1)), h.Aria("selected", strconv.FormatBool(l.isSelected)),
		g.If(!l.isLeaf, h.Aria("expanded", strconv.FormatBool(l.isOpen))),
		ui.Span("fold", indent),
		ui.Span("name", name),
		g.If(l.repeats, ui.Span("repeats", "∗")),
		g.If(l.constant != "", ui.Span("constant", "= "+inspect.Visible(ui.Shorten(l.constant, 40)))),
		l.otherPagesTag(),
		l.valueTag())
}

func (l rowLook) otherPagesTag() g.Node {
	pages := inspect.Visible(l.otherPages)
	if pages == "" {
		return nil
	}
	said := "Read on another page: "
	if strings.HasPrefix(l.id, "t") {
		said = "Fed from another page: "
	}
	return h.Span(h.Class("elsewhere"), h.Role("img"), h.Aria("label", said+pages), h.Title(said+pages), g.Text(pages))
}
