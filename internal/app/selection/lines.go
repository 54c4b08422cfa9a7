package selection

import (
	"slices"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
)

// Lines lays a message out, a line for each tag. Attributes stand on their element's line.
type Lines struct {
	message *inspect.Message
	// Nodes has each line's node. A closing tag's is its complement, and so negative.
	Nodes []int
}

// LinesOf lays a message out.
func LinesOf(s *scene.Scene, m *inspect.Message) Lines {
	last := scene.Recall[Lines](s.Run().Memo)
	if last.message == m {
		return *last
	}
	var nodes, open []int
	for i := 0; i <= len(m.Nodes); i++ {
		for len(open) > 0 && m.Nodes[open[len(open)-1]].End <= i {
			nodes = append(nodes, ^open[len(open)-1])
			open = open[:len(open)-1]
		}
		if i == len(m.Nodes) || IsInTag(&m.Nodes[i]) {
			continue
		}
		nodes = append(nodes, i)
		if m.Nodes[i].Kind == inspect.Record {
			open = append(open, i)
		}
	}
	*last = Lines{m, nodes}
	return *last
}

// IsInTag reports whether a node is written inside its element's start tag.
func IsInTag(n *inspect.Node) bool { return n.Kind == inspect.Attribute || n.Kind == inspect.Namespace }

// LineOf returns the line that a node is on.
func (l Lines) LineOf(node int) int {
	if node < 0 {
		return 0
	}
	if IsInTag(&l.message.Nodes[node]) {
		node = l.message.Nodes[node].Parent
	}
	return max(slices.Index(l.Nodes, node), 0)
}
