package btmedit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/btm"
)

// Matching is a way to pair the nodes below a source record with those below a target record.
type Matching uint8

const (
	// ByName pairs nodes of one name: as it is written if there is one, or else whatever its case and punctuation.
	ByName Matching = iota
	// ByStructure pairs the first record with the first record, the first field with the first field, and so on.
	ByStructure
)

// maxMatched bounds the nodes that one matching visits, since a small schema can describe an enormous tree.
const maxMatched = 50_000

// LinkBelow links the fields that match below two records, through the records that match, and returns how many links
// it has added. It passes over a target that has a link or a constant already.
func (m *Map) LinkBelow(pageIndex int, source, target *btm.TreeNode, how Matching) (int, error) {
	page, err := m.page(pageIndex)
	if err != nil {
		return 0, err
	}
	firstID := m.nextLinkID()
	var added, visited int
	var link func(source, target *btm.TreeNode)
	link = func(source, target *btm.TreeNode) {
		visited++
		if source.HasText && target.HasText && !target.Fed && target.Constant == "" {
			buildLink(page, firstID+added, source.Path(), target.Path())
			added++
		}
		for _, pair := range pairs(membersOf(source), membersOf(target), how) {
			// Two recursive types would match without end.
			if visited <= maxMatched && (!pair.source.Recurs || !pair.target.Recurs) {
				link(pair.source, pair.target)
			}
		}
	}
	link(source, target)
	if visited > maxMatched {
		return 0, fmt.Errorf("more than %d nodes match; link the records below %s one at a time", maxMatched, target.Name)
	}
	return added, nil
}

// membersOf returns the attributes and elements that a record holds, whatever groups they are in.
// Of the types that an element may have, the first is the declared one, and it alone counts.
func membersOf(record *btm.TreeNode) []*btm.TreeNode {
	var members []*btm.TreeNode
	for _, child := range record.Children() {
		switch {
		case child.Name == "<Equivalent>" && len(child.Children()) > 0:
			return membersOf(child.Children()[0])
		case child.Kind == btm.GroupKind:
			members = append(members, membersOf(child)...)
		default:
			members = append(members, child)
		}
	}
	return members
}

type pair struct{ source, target *btm.TreeNode }

// pairs gives each target the first source of the same key that no other has taken. The keys are tried in turn,
// so that a loose match never takes the source of an exact one.
func pairs(sources, targets []*btm.TreeNode, how Matching) []pair {
	keys := []func(*btm.TreeNode) string{exactName, looseName}
	if how == ByStructure {
		keys = []func(*btm.TreeNode) string{shapeOf}
	}
	partner, isTaken := map[*btm.TreeNode]*btm.TreeNode{}, map[*btm.TreeNode]bool{}
	for _, key := range keys {
		free := map[string][]*btm.TreeNode{}
		for _, source := range sources {
			if !isTaken[source] {
				free[key(source)] = append(free[key(source)], source)
			}
		}
		for _, target := range targets {
			if candidates := free[key(target)]; len(candidates) > 0 && partner[target] == nil {
				partner[target] = candidates[0]
				isTaken[candidates[0]] = true
				free[key(target)] = candidates[1:]
			}
		}
	}
	var found []pair
	for _, target := range targets {
		found = append(found, pair{partner[target], target})
	}
	return slices.DeleteFunc(found, func(p pair) bool { return p.source == nil })
}

func exactName(n *btm.TreeNode) string { return string(n.Kind) + " " + n.Name }

var withoutPunctuation = strings.NewReplacer("_", "", "-", "", ".", "")

func looseName(n *btm.TreeNode) string { return strings.ToLower(withoutPunctuation.Replace(n.Name)) }

func shapeOf(n *btm.TreeNode) string {
	if n.HasText {
		return "field"
	}
	return "record"
}
