package search

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// nest returns the nodes that describe some runs of lines, where each run is one occurrence of their parent.
//
// Draw an arrow from each kind to every kind that directly follows it. Kinds that lie on a cycle together repeat
// together, and so are a group; the groups and the other kinds then have one order. Cutting a group's lines at the
// kind that opens it breaks the outer cycle, and what is left is nested in the same way.
func nest(runs [][]*kind) (nodes []*model.Node) {
	for _, members := range cycles(runs) {
		isMember := map[*kind]bool{}
		for _, k := range members {
			isMember[k] = true
		}
		// A run cannot return to a cycle that it has left, so its part of each is in one piece.
		var parts [][]*kind
		for _, run := range runs {
			start := slices.IndexFunc(run, func(k *kind) bool { return isMember[k] })
			if start < 0 {
				continue
			}
			end := start
			for end < len(run) && isMember[run[end]] {
				end++
			}
			parts = append(parts, run[start:end])
		}
		node := describe(members, parts)
		node.Optional = len(parts) < len(runs)
		nodes = append(nodes, node)
	}
	return nodes
}

// describe returns the node for the kinds of one cycle, given each stretch of lines that they make up.
func describe(members []*kind, parts [][]*kind) *model.Node {
	if len(members) == 1 {
		node := members[0].node()
		node.Repeats = slices.ContainsFunc(parts, func(part []*kind) bool { return len(part) > 1 })
		return node
	}
	opener := parts[0][0]
	if slices.ContainsFunc(parts, func(part []*kind) bool { return part[0] != opener }) {
		choice := &model.Node{IsChoice: true, Repeats: true}
		for _, k := range members {
			choice.Children = append(choice.Children, k.node())
		}
		return sortedChoice(choice)
	}
	closer := closerOf(parts)
	var occurrences [][]*kind
	for _, part := range parts {
		start := 0
		for i := 1; i <= len(part); i++ {
			if i == len(part) || part[i] == opener && (closer == nil || part[i-1] == closer) {
				occurrences = append(occurrences, part[start:i])
				start = i
			}
		}
	}
	children := nest(occurrences)
	// An opener that any line may follow, and that is no rarer than they are, opens nothing: the kinds come in any order.
	isRare := !slices.ContainsFunc(members, func(k *kind) bool { return k != opener && len(k.lines) <= len(opener.lines) })
	if len(children) == 2 && children[1].IsChoice && children[1].Optional && closer == nil && !isRare {
		return sortedChoice(&model.Node{IsChoice: true, Repeats: true, Children: append(children[1].Children, opener.node())})
	}
	return &model.Node{Name: opener.name + "Group", Repeats: true, Children: children}
}

// closerOf returns the kind that ends each occurrence of a group that has no opening record, or nil.
// That is a line of totals: it holds no words, comes last, and follows several of the first kind.
func closerOf(parts [][]*kind) *kind {
	opener, closer := parts[0][0], parts[0][len(parts[0])-1]
	if closer == opener || len(closer.lines) >= len(opener.lines) || !closer.holdsTotals() {
		return nil
	}
	for _, part := range parts {
		for i, k := range part {
			if k == closer && i+1 < len(part) && part[i+1] != opener || k != closer && i+1 == len(part) {
				return nil
			}
		}
	}
	return closer
}

func (k *kind) holdsTotals() bool {
	return k.isTotal || k.tag.text != "" && !slices.ContainsFunc(k.lines, func(text string) bool {
		rest := text[k.tag.offset+len(k.tag.text):]
		return strings.ContainsFunc(rest, func(r rune) bool { return classOf(r) == letter }) || !strings.ContainsAny(rest, "0123456789")
	})
}

// sortedChoice puts longer tags first, since the first branch that fits is taken.
func sortedChoice(choice *model.Node) *model.Node {
	length := func(n *model.Node) int { return len(model.Records(n)[0].Record.Tag) }
	slices.SortStableFunc(choice.Children, func(a, b *model.Node) int { return length(b) - length(a) })
	return choice
}

// cycles returns the strongly connected components of the kinds, in an order that every run keeps.
func cycles(runs [][]*kind) (components [][]*kind) {
	var kinds []*kind
	numbers := map[*kind]int{}
	for _, run := range runs {
		for _, k := range run {
			if _, isKnown := numbers[k]; !isKnown {
				numbers[k] = len(kinds)
				kinds = append(kinds, k)
			}
		}
	}
	reaches := make([][]bool, len(kinds))
	for i := range reaches {
		reaches[i] = make([]bool, len(kinds))
		reaches[i][i] = true
	}
	for _, run := range runs {
		for i := 1; i < len(run); i++ {
			reaches[numbers[run[i-1]]][numbers[run[i]]] = true
		}
	}
	for via := range kinds {
		for from := range kinds {
			for to := 0; to < len(kinds) && reaches[from][via]; to++ {
				reaches[from][to] = reaches[from][to] || reaches[via][to]
			}
		}
	}
	// Take, again and again, the first kind that no other component still leads to.
	isPlaced := make([]bool, len(kinds))
	isNext := func(i int) bool {
		for other := range kinds {
			if !isPlaced[other] && reaches[other][i] && !reaches[i][other] {
				return false
			}
		}
		return !isPlaced[i]
	}
	for i := 0; i < len(kinds); i++ {
		if !isNext(i) {
			continue
		}
		var members []*kind
		for other, k := range kinds {
			if reaches[i][other] && reaches[other][i] {
				isPlaced[other] = true
				members = append(members, k)
			}
		}
		components = append(components, members)
		i = -1
	}
	return components
}

// arrange divides the outermost nodes of a file into its header, the part that repeats, and its trailer.
// Groups come before single records as the part that repeats. If several nodes do, a message is any one of them.
func arrange(m *model.Model, nodes []*model.Node) {
	isGroup := func(n *model.Node) bool { return n.Record == nil && !n.IsChoice }
	isBody := func(n *model.Node) bool { return n.Repeats && (n.Record == nil || n.Record.Tag != "") }
	if slices.ContainsFunc(nodes, isGroup) {
		isBody = isGroup
	}
	first := slices.IndexFunc(nodes, isBody)
	if first < 0 {
		m.Body = &model.Node{Children: nodes}
		return
	}
	last := len(nodes) - 1
	for !isBody(nodes[last]) {
		last--
	}
	m.Header, m.Body, m.Trailer = nodes[:first], nodes[first], slices.Clone(nodes[last+1:])
	if first == last {
		return
	}
	m.Body = &model.Node{IsChoice: true, Repeats: true}
	for _, n := range nodes[first : last+1] {
		n.Repeats = false
		if n.IsChoice {
			m.Body.Children = append(m.Body.Children, n.Children...)
		} else {
			m.Body.Children = append(m.Body.Children, n)
		}
	}
	sortedChoice(m.Body)
}
