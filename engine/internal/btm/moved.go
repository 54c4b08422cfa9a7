package btm

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// searchedNodes bounds the search of a tree for nodes that have moved.
const searchedNodes = 50_000

// findMoved returns where the node at a stale path has gone, or nil. The mapper follows a node when the root is
// renamed or levels above it are added or removed, and does not rewrite the path. To be sure that it is the same
// node, its parent must have kept its name, and no other node may fit as well.
func (d *document) findMoved(root *node, path string) *node {
	var old []string
	steps := parsePath(path)
	for _, s := range steps {
		if !s.isPseudo() {
			old = append(old, s.label)
		}
	}
	// If only the root was renamed, the rest of the path still leads to the node.
	if len(old) > 0 && old[0] != root.label && len(steps) <= xmldoc.MaxDepth {
		if found, failed := walk(root, steps[1:]); failed < 0 {
			return found
		}
	}
	// Otherwise take the nodes of the same name whose path is the old one with levels added or removed.
	if len(old) < 2 {
		return nil
	}
	if d.labelled[root] == nil {
		d.labelled[root] = nodesByLabel(root)
	}
	var found []*node
	for _, candidate := range d.labelled[root][old[len(old)-1]] {
		var now []string
		for _, n := range candidate.lineage() {
			now = append(now, n.label)
		}
		sameParent := now[len(now)-2] == old[len(old)-2]
		if sameParent && (isSubsequence(now[1:], old[1:]) || isSubsequence(old[1:], now[1:])) {
			found = append(found, candidate)
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// nodesByLabel searches breadth first, so that in a huge schema it is the deepest nodes that are left out.
func nodesByLabel(root *node) map[string][]*node {
	nodes := map[string][]*node{}
	queue := slices.Clone(root.childNodes())
	for i := 0; i < min(len(queue), searchedNodes); i++ {
		n := queue[i]
		nodes[n.label] = append(nodes[n.label], n)
		if len(queue) < searchedNodes && (n.kind != elementNode || !n.recurs()) {
			queue = append(queue, n.childNodes()...)
		}
	}
	return nodes
}

func isSubsequence(short, long []string) bool {
	for _, label := range long {
		if len(short) > 0 && short[0] == label {
			short = short[1:]
		}
	}
	return len(short) == 0
}
