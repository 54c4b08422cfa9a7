package selection

import (
	"slices"

	"github.com/debatch/debatch/app/scene"
	"github.com/debatch/debatch/engine/inspect"
)

// maxRelated bounds how many messages of a group or a split are searched for a node.
const maxRelated = 500

// counterparts are those of one selection, by stage.
type counterparts struct {
	of      scene.Spot
	byStage map[inspect.StageID]scene.Spot
}

// Counterpart returns what the selection is at another stage.
//
// Messages are matched by where they came from, which is certain. A map does not say where its values came from,
// Counterpart nodes are matched by likeness: the nth node of some name and value is the nth such node on the other side.
// Failing that the value alone decides, and then the name, but only if both sides have equally many.
func Counterpart(s *scene.Scene, stage inspect.StageID) scene.Spot {
	selection := s.Selection()
	if stage == selection.Stage {
		return selection
	}
	found := scene.Recall[counterparts](s.Run().Memo)
	if found.byStage == nil || found.of != selection {
		*found = counterparts{selection, map[inspect.StageID]scene.Spot{}}
	}
	at, known := found.byStage[stage]
	if !known {
		at = FindCounterpart(s, selection, stage)
		found.byStage[stage] = at
	}
	return at
}

// FindCounterpart is Counterpart for any spot.
func FindCounterpart(s *scene.Scene, from scene.Spot, id inspect.StageID) scene.Spot {
	m := s.MessageAt(from)
	here := s.StageAt(from.Stage)
	there := s.StageAt(id)
	if m == nil || there == nil || m.Role != "" {
		return scene.Spot{Stage: id, Row: -1, Node: -1}
	}
	theirs := there.RowsFrom(m.Origins())
	if len(theirs) == 0 {
		return scene.Spot{Stage: id, Row: -1, Node: -1}
	}
	// If either side merged the message into a group, the whole group is compared on both.
	origins := m.Origins()
	if group := there.Row(theirs[0]).Origins(); len(group) > len(origins) {
		origins = group
	}
	ours := here.RowsFrom(origins)
	if len(ours) == len(theirs) {
		// No step between them changed the number of messages, so they pair off in order.
		i := max(slices.Index(ours, from.Row), 0)
		ours, theirs = ours[i:i+1], theirs[i:i+1]
	}
	if from.Node < 0 || len(ours) > maxRelated {
		return scene.Spot{Stage: id, Row: theirs[0], Node: -1}
	}
	node := &m.Nodes[from.Node]
	sameName := func(n *inspect.Node) bool { return n.LocalName() == node.LocalName() && n.Kind == node.Kind }
	sameValue := func(n *inspect.Node) bool {
		return n.Value == node.Value && n.Value != "" && n.Kind != inspect.Namespace
	}
	for i, alike := range []func(*inspect.Node) bool{func(n *inspect.Node) bool { return sameName(n) && sameValue(n) }, sameValue, sameName} {
		own := matching(here, ours, alike)
		others := matching(there, theirs[:min(len(theirs), maxRelated)], alike)
		if rank := slices.Index(own, from); rank >= 0 && len(others) > 0 && (i == 0 || len(own) == len(others)) {
			return others[min(rank, len(others)-1)]
		}
	}
	return scene.Spot{Stage: id, Row: theirs[0], Node: -1}
}

func matching(stage *inspect.Stage, rows []int, alike func(*inspect.Node) bool) []scene.Spot {
	var found []scene.Spot
	for _, row := range rows {
		m := stage.Message(row)
		for node := range m.Nodes {
			if alike(&m.Nodes[node]) {
				found = append(found, scene.Spot{Stage: stage.ID(), Row: row, Node: node})
			}
		}
	}
	return found
}
