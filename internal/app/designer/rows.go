package designer

import (
	"slices"

	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
)

// treeList is the name of the tree's virtual list.
const treeList = "schema-tree"

// rows is the nodes that are not folded away, from the top down.
type rows struct{ nodes []*design.Node }

// indexOf returns a node's row, or the first if it is folded away.
func (r *rows) indexOf(n *design.Node) int { return max(slices.Index(r.nodes, n), 0) }

// isOpen reports whether a node's children are shown. Named types can multiply without end, so only those near the root
// start open.
func isOpen(s *scene.Scene, n *design.Node) bool {
	if isOpen, isChosen := s.View.Design.Opened[n.ID()]; isChosen && s.View.Design.File == n.Schema().Path {
		return isOpen
	}
	const sharedLevels = 3
	return n.Kind != design.Type && (n.HasOwnContent() || len(n.Lineage()) <= sharedLevels && !n.IsRecursive())
}

func hasChildren(n *design.Node) bool { return n.CanHold() && len(n.Children()) > 0 }

func rowsOf(s *scene.Scene, schema *design.Schema) *rows {
	m := open(s, schema.Path)
	if m.rows != nil {
		return m.rows
	}
	m.rows = &rows{}
	var add func(n *design.Node)
	add = func(n *design.Node) {
		m.rows.nodes = append(m.rows.nodes, n)
		if n.CanHold() && isOpen(s, n) {
			for _, child := range n.Children() {
				add(child)
			}
		}
	}
	add(m.schema.Top())
	return m.rows
}

// selected returns the node whose properties are shown. The open tab must show a tree.
func selected(s *scene.Scene) *design.Node {
	schema, view := open(s, s.Tab()).schema, s.View.Design
	if view.File != s.Tab() {
		return firstOfInterest(schema)
	}
	n := schema.Find(view.Node)
	if children := n.Children(); n.ID() != view.Node && len(children) > 0 && isOpen(s, n) {
		// An undo has renamed or removed the node, so what now stands in its place is selected.
		return children[min(max(view.Index, 0), len(children)-1)]
	}
	return n
}

// firstOfInterest returns a flat file's first line, or else the root.
func firstOfInterest(schema *design.Schema) *design.Node {
	root := schema.Root()
	if root == nil {
		return schema.Top()
	}
	if lines := root.Lines(); len(lines) > 0 && schema.IsFlat() {
		return lines[0]
	}
	return root
}

// turnTo has the view be that of a schema's tree, if it was another's.
func turnTo(s *scene.Scene, schema *design.Schema) {
	view := &s.View.Design
	if view.File != schema.Path {
		*view = scene.DesignView{Form: view.Form, Followed: view.Followed, File: schema.Path, Node: firstOfInterest(schema).ID()}
		open(s, schema.Path).rows = nil
	}
	if view.Opened == nil {
		view.Opened = map[string]bool{}
	}
}

func setOpen(s *scene.Scene, n *design.Node, wanted bool) {
	turnTo(s, n.Schema())
	if isOpen(s, n) != wanted {
		s.View.Design.Opened[n.ID()] = wanted
		open(s, n.Schema().Path).rows = nil
	}
}

// show selects a node, and brings its row into view.
func show(s *scene.Scene, n *design.Node) {
	turnTo(s, n.Schema())
	s.View.Design.Node = n.ID()
	if n.Parent != nil {
		s.View.Design.Index = n.Index()
	}
	for outer := n.Parent; outer != nil; outer = outer.Parent {
		setOpen(s, outer, true)
	}
	s.Reveal(treeList, rowsOf(s, n.Schema()).indexOf(n), false)
}

// choose selects a node at the user's wish, and lights its data in the other panes.
func choose(s *scene.Scene, n *design.Node) {
	show(s, n)
	s.View.Passing.Remarks = nil
	if found := occurrences(s, n); len(found) > 0 {
		selection.Choose(s, found[0].at, scene.FilesPane)
	}
}

// follow selects the node whose declaration the text would have been scrolled to, by a click in the data or on a problem.
func follow(s *scene.Scene, schema *design.Schema) {
	reveal := s.View.Passing.Reveals[scene.FilesPane]
	if reveal.Serial == s.View.Design.Followed {
		return
	}
	s.View.Design.Followed = reveal.Serial
	offset := s.Document(schema.Path).Offset(reveal.At)
	// Many nodes may share that declaration, and the selected message knows which is meant.
	n := nodeAt(s, schema, s.Selection())
	if n == nil || !isDeclaredAt(n, offset) {
		n = schema.At(offset)
	}
	if n != nil && n.Kind != design.Top {
		show(s, n)
	}
	if reveal.Focus {
		s.Focus(treeList)
	}
}

func isDeclaredAt(n *design.Node, offset int) bool {
	_, span := n.Location()
	return span.Start == offset
}

// SelectInTree selects a node of the schema in view.
type SelectInTree struct {
	Node string `json:"node"`
}

// Do implements scene.Action.
func (a SelectInTree) Do(s *scene.Scene) error {
	if ShowsTree(s) {
		choose(s, open(s, s.Tab()).schema.Find(a.Node))
	}
	return nil
}

// FoldInTree shows or hides a node's children.
type FoldInTree struct {
	Node string `json:"node"`
}

// Do implements scene.Action.
func (a FoldInTree) Do(s *scene.Scene) error {
	if !ShowsTree(s) {
		return nil
	}
	n := open(s, s.Tab()).schema.Find(a.Node)
	if n.Kind == design.Top || slices.Contains(selected(s).Lineage(), n) {
		show(s, n)
	}
	setOpen(s, n, !isOpen(s, n))
	return nil
}

// WalkTree is a key that moves through the tree.
type WalkTree struct {
	Key string `json:"key"`
}

// Do implements scene.Action.
func (a WalkTree) Do(s *scene.Scene) error {
	if !ShowsTree(s) {
		return nil
	}
	n := selected(s)
	all := rowsOf(s, n.Schema())
	isBranch := hasChildren(n)
	switch {
	case a.Key == "ArrowLeft" && isBranch && isOpen(s, n):
		show(s, n)
		setOpen(s, n, false)
	case a.Key == "ArrowLeft" && n.Parent != nil:
		choose(s, n.Parent)
	case a.Key == "ArrowRight" && isBranch && !isOpen(s, n):
		setOpen(s, n, true)
	case a.Key == "ArrowRight" && isBranch:
		choose(s, n.Children()[0])
	default:
		last := len(all.nodes) - 1
		by := map[string]int{"ArrowUp": -1, "ArrowDown": 1, "PageUp": -10, "PageDown": 10, "Home": -last, "End": last}[a.Key]
		choose(s, all.nodes[min(max(all.indexOf(n)+by, 0), last)])
	}
	return nil
}
