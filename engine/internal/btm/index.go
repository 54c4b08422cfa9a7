package btm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/functoid"
)

// readIndexed compiles Index, whose inputs after the first each choose an occurrence at one level.
func (g *generator) readIndexed(sh *shape, source *node, s scope) functoid.Operand {
	levels := indexedLevels(sh)
	if len(levels) < len(sh.inputs)-1 {
		g.reject(sh, "has %d indexes, but %s lies only %d deep", len(sh.inputs)-1, source, len(levels))
		return nothing()
	}
	predicates := map[*node]string{}
	for i, in := range sh.inputs[1:] {
		predicates[levels[i]] = g.position(sh, g.inputValue(in, s))
	}
	l, path := sh.first().link, g.indexedPath(s.at, source, predicates)
	return g.readSource(l, read(l, path), path)
}

// position turns an index into a predicate, inside which the context is another.
func (g *generator) position(sh *shape, index functoid.Operand) string {
	if index.Value != nil {
		switch number, err := strconv.Atoi(strings.TrimSpace(*index.Value)); {
		case err != nil:
			// XPath converts it, like an index that is linked.
		case number < 0:
			g.reject(sh, "has the index %d, but indexes count from 1", number)
		case number == 0:
			g.report(g.blame(sh, sh.element, diag.Warnf("invalid-map", "indexes count from 1, so 0 is taken as 1")))
			return "1"
		default:
			return strconv.Itoa(number)
		}
	}
	return "number(" + g.variable(sh, index).XPath + ")"
}

// indexedLevels returns the nodes that an Index functoid's indexes apply to, innermost first: those that
// repeat or, if there are more indexes than that, every level.
func indexedLevels(sh *shape) []*node {
	count := len(sh.inputs) - 1
	levels := slices.DeleteFunc(sh.first().node().lineage()[1:], func(n *node) bool { return n.isField() && !n.repeats })
	slices.Reverse(levels)
	if repeating := slices.DeleteFunc(slices.Clone(levels), func(n *node) bool { return !n.repeats }); len(repeating) >= count {
		levels = repeating
	}
	return levels[:min(count, len(levels))]
}
