package search

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

// nest returns the nodes that describe some runs of lines, where each run is one occurrence of their parent.
//
// Draw an arrow from each kind to every kind that directly follows it. Kinds that lie on a cycle together repeat
// together, and so are a group; the groups and the other kinds then have one order. Cutting a group's lines at the
// kind that opens it breaks the outer cycle, and what is left is nested in the same way.
//
// It also returns the bits that the nodes take, with those that they need to spell out the runs.
func nest(runs [][]*kind) (nodes []*model.Node, bits float64) {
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
		node, own := describe(members, parts)
		bits += own + choiceBits(len(parts), len(runs))
		node.Optional = len(parts) < len(runs)
		nodes = append(nodes, node)
	}
	return nodes, bits
}

// nodeBits is the cost of a record or a group in one place of the schema.
const nodeBits = 6

// choiceBits is the cost of saying which of some cases are of one sort.
func choiceBits(some, all int) float64 {
	if some == 0 || some == all {
		return 0
	}
	share := float64(some) / float64(all)
	return 2 - float64(some)*math.Log2(share) - float64(all-some)*math.Log2(1-share)
}

// describe returns the node for the kinds of one cycle, given each stretch of lines that they make up.
func describe(members []*kind, parts [][]*kind) (*model.Node, float64) {
	lines := 0
	for _, part := range parts {
		lines += len(part)
	}
	if len(members) == 1 {
		node := members[0].node()
		node.Repeats = slices.ContainsFunc(parts, func(part []*kind) bool { return len(part) > 1 })
		return node, nodeBits + choiceBits(len(parts), lines)
	}
	anyOrderBits := nodeBits*float64(len(members)+1) + choiceBits(len(parts), lines) + float64(lines)*math.Log2(float64(len(members)))
	opener := parts[0][0]
	if slices.ContainsFunc(parts, func(part []*kind) bool { return part[0] != opener }) {
		return anyOrder(members), anyOrderBits
	}
	closer := closerOf(parts)
	var occurrences [][]*kind
	for _, part := range parts {
		start := 0
		for i := 1; i <= len(part); i++ {
			if i == len(part) || part[i] == opener && (closer == nil || part[i-1] == closer) && (opener.tag.text != "" || part[i-1] != opener) {
				occurrences = append(occurrences, part[start:i])
				start = i
			}
		}
	}
	// Neither of two twins belongs to the other, unless they always come as a pair.
	if len(members) == 2 && members[1].twin == members[0] && slices.ContainsFunc(occurrences, func(run []*kind) bool { return len(run) != 2 }) {
		return anyOrder(members), anyOrderBits
	}
	// Kinds that start with the same fields are entries of several sorts, if the first does without the others.
	isAlone := func(run []*kind) bool { return len(run) == 1 }
	if all(members, func(k *kind) bool { return k == opener || k.isPeerOf(opener) }) && slices.ContainsFunc(occurrences, isAlone) {
		return anyOrder(members), anyOrderBits
	}
	children, bits := nest(occurrences)
	bits += nodeBits + choiceBits(len(parts), len(occurrences))
	// An opener that foretells nothing, and is not much rarer than the other kinds, opens nothing: they come in any order.
	isRare := !slices.ContainsFunc(members, func(k *kind) bool { return k != opener && len(k.lines) <= 2*len(opener.lines) })
	allRecur := !slices.ContainsFunc(members, func(k *kind) bool { return len(k.lines) < 3 })
	if len(members) > 2 && allRecur && !isRare && anyOrderBits+nodeBits/2 < bits {
		return anyOrder(members), anyOrderBits
	}
	return &model.Node{Name: opener.name + "Group", Repeats: true, Children: children}, bits
}

// isPeerOf reports whether a kind has a tag of letters, and starts with figures in the same places as another does.
// If those are the same figures, they are a key that ties its line to the other's.
func (k *kind) isPeerOf(other *kind) bool {
	const length, fewestDigits, lookedAt = 16, 10, 50
	startOf := func(of *kind, text string) string {
		rest := strings.TrimLeft(of.afterTag(text), " ")
		return rest[:min(len(rest), length)]
	}
	if k.tag.offset > 0 || k.tag.text == "" || !isLetter(k.tag.text[0]) {
		return false
	}
	own := startOf(k, k.lines[0])
	isKey := slices.ContainsFunc(other.lines[:min(len(other.lines), lookedAt)], func(text string) bool { return startOf(other, text) == own })
	startsAlike := formOf(own) == formOf(startOf(other, other.lines[0])) && strings.Count(formOf(own), formOf("0")) >= fewestDigits
	return !isKey && (startsAlike || haveOwnNumbersInOnePlace(k.cells[0], other.cells[0]))
}

var longNumber = regexp.MustCompile(`\d{4,}`)

// haveOwnNumbersInOnePlace reports whether two fixed-width lines have several numbers, all in the same columns, and the first differs.
func haveOwnNumbersInOnePlace(a, b string) bool {
	inA, inB := longNumber.FindAllStringIndex(a, -1), longNumber.FindAllStringIndex(b, -1)
	return len(inA) > 1 && slices.EqualFunc(inA, inB, slices.Equal) && longNumber.FindString(a) != longNumber.FindString(b)
}

func anyOrder(members []*kind) *model.Node {
	choice := &model.Node{IsChoice: true, Repeats: true}
	for _, k := range members {
		choice.Children = append(choice.Children, k.node())
	}
	return sortedChoice(choice)
}

// closerOf returns the kind that ends each occurrence of a group that has no opening record, or nil.
// That is a line of totals: it holds no words, comes last, and follows several of the first kind, two or more on average. Unless those stand
// next to each other, it must be rare, or it is only the optional end of a group.
func closerOf(parts [][]*kind) *kind {
	opener, closer := parts[0][0], parts[0][len(parts[0])-1]
	if closer == opener || len(closer.lines) >= len(opener.lines) || !closer.holdsTotals() {
		return nil
	}
	const rare = 3
	hasRun := false
	for _, part := range parts {
		for i, k := range part {
			hasRun = hasRun || k == opener && i > 0 && part[i-1] == opener
			if k == closer && i+1 < len(part) && part[i+1] != opener || k != closer && i+1 == len(part) {
				return nil
			}
		}
	}
	if !hasRun && rare*len(closer.lines) > len(opener.lines) || 2*len(closer.lines) > len(opener.lines) {
		return nil
	}
	return closer
}

func (k *kind) holdsTotals() bool {
	return k.tag.text != "" && !slices.ContainsFunc(k.lines, func(text string) bool {
		rest := k.afterTag(text)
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
	// Take, again and again, a kind that no other component still leads to. If there are several, the sample does not show
	// their order. One whose tag starts like the last that was taken probably stands in for that, and otherwise the first will do.
	isPlaced := make([]bool, len(kinds))
	isNext := func(i int) bool {
		for other := range kinds {
			if !isPlaced[other] && reaches[other][i] && !reaches[i][other] {
				return false
			}
		}
		return !isPlaced[i]
	}
	lastTag := ""
	for slices.Contains(isPlaced, false) {
		next := -1
		for i, k := range kinds {
			if isNext(i) && (next < 0 || sharedLength(k.tag.text, lastTag) > sharedLength(kinds[next].tag.text, lastTag)) {
				next = i
			}
		}
		var members []*kind
		for other, k := range kinds {
			if reaches[next][other] && reaches[other][next] {
				isPlaced[other] = true
				members = append(members, k)
			}
		}
		components = append(components, members)
		lastTag = kinds[next].tag.text
	}
	return components
}

// sharedLength returns the length of the start that two texts have in common.
func sharedLength(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
