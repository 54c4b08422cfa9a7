package search

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// placeKinds lets a kind stand in several places of the schema, where that describes the file more briefly.
// A note that may follow a header as well as an item would otherwise tie the two into one cycle.
func placeKinds(sequence []*kind) []*kind {
	const lookedAt, mostRounds = 400, 8
	for range mostRounds {
		k, after := bestDivision(sequence[:min(len(sequence), lookedAt)])
		if k == nil {
			break
		}
		sequence = divide(sequence, k, after)
	}
	return sequence
}

// bestDivision returns the kind, if any, that is best given a place of its own after another.
func bestDivision(sequence []*kind) (best, after *kind) {
	const mostTried = 60
	nodes, least := nest([][]*kind{sequence})
	var kinds []*kind
	predecessors, repeats := map[*kind][]*kind{}, map[*kind]bool{}
	for i, k := range sequence[1:] {
		switch previous := sequence[i]; {
		case previous == k:
			repeats[k] = true
		case predecessors[k] == nil:
			kinds = append(kinds, k)
			fallthrough
		case !slices.Contains(predecessors[k], previous):
			predecessors[k] = append(predecessors[k], previous)
		}
	}
	tried := 0
	for _, k := range kinds {
		if len(predecessors[k]) < 2 {
			continue
		}
		// Numbers rise within a group. So a low one opens it, and one far above the next more likely ends what came before.
		own, next := numbersAtOpening(nodes, k)
		isStray := own > 2*next
		if own < next || !isStray && opensMessages(nodes, k) || endsMessages(nodes, k) {
			continue
		}
		for i, predecessor := range predecessors[k] {
			margin := 0.0
			switch {
			case isStray && i == 0:
				margin = -3 * nodeBits
			case repeats[k]:
				// In a small sample, dividing a kind that repeats may only spell out the turns of its loop.
				margin = 2 * nodeBits
			}
			tried++
			if tried > mostTried {
				return best, after
			}
			if _, bits := nest([][]*kind{divide(sequence, k, predecessor)}); bits+margin < least {
				best, after, least = k, predecessor, bits+margin
			}
		}
	}
	return best, after
}

// numbersAtOpening returns the numbers in the tags of a kind, and of the next record in a group that the kind can start.
// Both are 0 if it starts no group, or the tags are no numbers.
func numbersAtOpening(nodes []*model.Node, k *kind) (own, next int) {
	for _, n := range nodes {
		place := slices.IndexFunc(n.Children, func(child *model.Node) bool { return child.Record == k.record })
		if len(n.Children) > 1 && (place == 0 || place == 1 && n.IsChoice) {
			own, next = tagNumber(n.Children[place]), tagNumber(n.Children[1-place])
		} else {
			own, next = numbersAtOpening(n.Children, k)
		}
		if own > 0 && next > 0 {
			return own, next
		}
	}
	return 0, 0
}

// opensMessages reports whether a kind can start one of the outermost nodes that repeat.
func opensMessages(nodes []*model.Node, k *kind) bool {
	return slices.ContainsFunc(nodes, func(n *model.Node) bool {
		isOwn := func(child *model.Node) bool { return child.Record == k.record }
		// A group in which nearly all else is optional, and which starts with the kind, may only be stitched together by it.
		const fewestOptional = 4
		if len(n.Children) > fewestOptional && all(n.Children[1:], func(child *model.Node) bool { return child.Optional }) {
			return false
		}
		return n.Record == nil && (isOwn(n.Children[0]) || n.IsChoice && slices.ContainsFunc(n.Children, isOwn))
	})
}

// endsMessages reports whether a kind ends every occurrence of one of the outermost groups.
func endsMessages(nodes []*model.Node, k *kind) bool {
	return slices.ContainsFunc(nodes, func(n *model.Node) bool {
		last := len(n.Children) - 1
		isClosed := !n.IsChoice || n == nodes[len(nodes)-1]
		return last >= 0 && isClosed && n.Children[last].Record == k.record && !n.Children[last].Optional
	})
}

// divide replaces a kind with a copy of it wherever it follows another. The copy shares its record.
func divide(sequence []*kind, k, after *kind) []*kind {
	own := *k
	divided := slices.Clone(sequence)
	for i := 1; i < len(divided); i++ {
		if divided[i] == k && (divided[i-1] == after || divided[i-1] == &own) {
			divided[i] = &own
		}
	}
	return divided
}

// addContinuations puts after each record the lines that may continue it.
func addContinuations(nodes []*model.Node, continuations map[*model.Record]*kind) (result []*model.Node) {
	for _, n := range nodes {
		continuation := continuations[n.Record]
		if continuation == nil {
			if n.Record == nil {
				n.Children = addContinuations(n.Children, continuations)
			}
			result = append(result, n)
			continue
		}
		more := continuation.node()
		more.Optional, more.Repeats = true, true
		group := &model.Node{Name: n.Name + "Group", Optional: n.Optional, Repeats: n.Repeats, Children: []*model.Node{n, more}}
		n.Optional, n.Repeats = false, false
		result = append(result, group)
	}
	return result
}

// withoutIdleGroups replaces each group that occurs exactly once with its children, except among the branches of a choice.
func withoutIdleGroups(nodes []*model.Node, areBranches bool) (result []*model.Node) {
	for _, n := range nodes {
		n.Children = withoutIdleGroups(n.Children, n.IsChoice)
		if n.Record == nil && !n.IsChoice && !n.Optional && !n.Repeats && !areBranches {
			result = append(result, n.Children...)
		} else {
			result = append(result, n)
		}
	}
	return result
}
