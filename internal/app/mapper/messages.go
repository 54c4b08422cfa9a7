package mapper

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/ui"
)

// stageOf returns a stage that applies the open tab's map, the one in view if that does, or nil.
func stageOf(s *scene.Scene) *inspect.PlannedStage {
	var found *inspect.PlannedStage
	for _, stage := range s.Load().Pipeline.Loaded() {
		if slices.Contains(inspect.ReplayedMaps(stage), s.Tab()) && (found == nil || stage.ID == s.ViewedStage()) {
			found = stage
		}
	}
	return found
}

// nodeFor returns the node of a tree that stands for one of a message, or nil.
func nodeFor(tree inspect.Tree, m *inspect.Message, node int) *inspect.TreeNode {
	if m == nil || node < 0 {
		return nil
	}
	var steps []string
	for _, i := range m.Path(node) {
		switch n := &m.Nodes[i]; n.Kind {
		case inspect.Attribute:
			steps = append(steps, "@"+n.LocalName())
		case inspect.Record, inspect.Field:
			steps = append(steps, n.LocalName())
		}
	}
	return nodeAt(rootFor(tree, m), steps)
}

// rootFor returns the node of a tree that stands for a message's root. In a multi-part side, that is the root of the
// part with the message's type. It is nil if several have that type, as the message may then be any of them.
func rootFor(tree inspect.Tree, m *inspect.Message) *inspect.TreeNode {
	if !tree.IsWrapped {
		return tree.Root
	}
	var found []*inspect.TreeNode
	wrappers := tree.Root.Children()
	for i, part := range tree.Parts {
		messageType := strings.TrimPrefix(part.Namespace+"#"+part.Name, "#")
		if i < len(wrappers) && messageType == m.Type() {
			found = append(found, member(wrappers[i], part.Name))
		}
	}
	switch len(found) {
	case 0:
		return tree.Root
	case 1:
		return found[0]
	}
	return nil
}

// nodeAt returns the node at a path of local names, such as Order, Line and @id, or nil.
func nodeAt(root *inspect.TreeNode, steps []string) *inspect.TreeNode {
	if root == nil || len(steps) == 0 || steps[0] != root.Name {
		return nil
	}
	at := root
	for i := 1; i < len(steps) && at != nil; i++ {
		at = member(at, steps[i])
	}
	return at
}

// member returns what a record holds under a name, inside any groups. Of several, one with links comes first.
func member(record *inspect.TreeNode, step string) *inspect.TreeNode {
	name, isAttribute := strings.CutPrefix(step, "@")
	var found *inspect.TreeNode
	for _, child := range record.Children() {
		var match *inspect.TreeNode
		if child.Kind == inspect.GroupNode {
			match = member(child, step)
		} else if child.Name == name && (child.Kind == inspect.AttributeNode) == isAttribute {
			match = child
		}
		if match != nil && (found == nil || match.Linked && !found.Linked) {
			found = match
		}
	}
	return found
}

// nodeOfSelection returns the node that is selected among the messages: in the source tree if that was before the map,
// and otherwise in the target. It is nil if there is none.
func nodeOfSelection(s *scene.Scene) *inspect.TreeNode {
	stage, chosen := stageOf(s), s.Selection()
	if stage == nil || chosen.Node < 0 || !s.Run().Done {
		return nil
	}
	side, tree := stage.From, graphOf(s).Source
	if chosenAt := s.Load().Pipeline.Loaded().Find(chosen.Stage); chosenAt != nil && chosenAt.Index >= stage.Index {
		side, tree = stage, graphOf(s).Target
	}
	at := selection.Counterpart(s, side.ID)
	return nodeFor(tree, s.MessageAt(at), at.Node)
}

// followSelection selects in the drawing what the user has since selected in another pane, and turns its loops to that.
func followSelection(s *scene.Scene) {
	if s.View.Selection == s.View.Map.Followed || !s.Run().Done {
		return
	}
	s.View.Map.Followed = s.View.Selection
	if node := nodeOfSelection(s); node != nil {
		reveal(s, graphOf(s), node.ID)
		s.View.Map.Turn = selection.Lit(s, s.Tab()).Turns
	}
}

// selectInMessages selects, in the other panes, the node of the selected message that an item reads or writes in the
// turn in view. A node without links, or on a page without loops, stands for its first occurrence.
func selectInMessages(s *scene.Scene, id string) {
	if stageOf(s) == nil || id == "" {
		return
	}
	side, tree := stageOf(s), graphOf(s).Target
	if isSource(id) {
		side, tree = side.From, graphOf(s).Source
	}
	wanted := graphOf(s).Node(id)
	isWanted := func(at scene.Spot) bool {
		return s.MessageAt(at) != nil && (wanted == nil || nodeFor(tree, s.MessageAt(at), at.Node) == wanted)
	}
	// The values are found through the item's links. Choosing the source of a direct link shows its target too.
	carriers := []string{id}
	for _, link := range linksAt(currentPage(s), id) {
		carriers = append(carriers, link.ID)
	}
	shown, indexes := shownValues(s)
	for _, carrier := range carriers {
		index, hasValue := indexes[carrier]
		if !hasValue {
			continue
		}
		at := scene.Spot(runOf(s).PlaceOf(index))
		if wanted != nil && at.Row >= 0 && at.Stage != side.ID {
			selectSpot(s, at)
			at = selection.Counterpart(s, side.ID)
		}
		if isWanted(at) {
			selectSpot(s, at)
			return
		}
	}
	at := messageAt(s, side.ID)
	// The first occurrence of a node that this turn lacks would be another turn's.
	isLackedByTurn := len(shown) > 0 && len(carriers) > 1
	if m := s.MessageAt(at); m != nil && wanted != nil && !isLackedByTurn {
		for at.Node = range m.Nodes {
			if m.Nodes[at.Node].LocalName() == wanted.Name && isWanted(at) {
				selectSpot(s, at)
				return
			}
		}
	}
	deselectNode(s)
}

// deselectNode leaves only the message selected in the other panes, so that they light nothing that the drawing does not.
func deselectNode(s *scene.Scene) { s.View.Selection.Node = -1 }

// selectSpot selects one node, and not all those of its declaration as a selection in a schema does.
func selectSpot(s *scene.Scene, at scene.Spot) {
	selection.Choose(s, at, scene.FilesPane)
	s.View.Passing.WholeDeclaration = false
}

// messageAt returns the selected message as it is at a stage, or else that stage's first.
func messageAt(s *scene.Scene, stage inspect.StageID) scene.Spot {
	if at := selection.Counterpart(s, stage); at.Row >= 0 {
		return at
	}
	return s.FirstMessage(stage)
}

// outcome is what the map makes of the selected message. It stands in for the other panes while the map fills the window.
func outcome(s *scene.Scene) g.Node {
	const mostNodes = 200
	var lines []string
	if stage := stageOf(s); stage != nil {
		if m := s.MessageAt(messageAt(s, stage.ID)); m != nil {
			lines = outline(m.Nodes[:min(len(m.Nodes), mostNodes)])
		}
	}
	var fault g.Node
	if p, _, found := s.Problem(); found && inspect.IsError(p.Diagnostic) {
		fault = h.P(h.Class("said bad"), ui.UserText(ui.Sentence(p.Message)))
	}
	return h.Section(h.ID("map-outcome"), h.Class("outcome"), h.H3(g.Text("Result")), fault, h.Pre(g.Text(strings.Join(lines, "\n"))))
}

func outline(nodes []inspect.Node) []string {
	var lines []string
	for _, n := range nodes {
		line := strings.Repeat("  ", n.Depth)
		switch n.Kind {
		case inspect.Record:
			lines = append(lines, line+n.LocalName())
		case inspect.Field:
			lines = append(lines, line+n.LocalName()+": "+inspect.Visible(ui.Shorten(n.Value, 80)))
		case inspect.Attribute:
			lines = append(lines, line+"@"+n.LocalName()+": "+inspect.Visible(ui.Shorten(n.Value, 80)))
		case inspect.Text:
			lines = append(lines, line+inspect.Visible(ui.Shorten(n.Value, 80)))
		}
	}
	return lines
}
