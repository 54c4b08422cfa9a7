package btm

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/functoid"
)

// accumulate compiles a cumulative functoid. It gathers the items in a loop of its own, as text, which needs no state
// outside the stylesheet. The sum of Line/Price becomes:
//
//	<xsl:variable name="v"><xsl:for-each select="/Order/Line">…Price…|</xsl:for-each></xsl:variable>
//	functoid:CumulativeSum(string($v))
func (g *generator) accumulate(sh *shape, s scope) functoid.Operand {
	g.checkScope(sh)
	depth := g.depth()
	name := g.variableName(sh)
	g.open("xsl:variable", "name", name)
	if item, anchor := g.itemOf(sh), g.anchorOf(sh); item != nil && !item.holds(anchor) {
		path := g.absolutePath(item)
		if anchor != nil {
			path = join(g.path(s.at, anchor), g.path(anchor, item))
		}
		g.loopOn(item, path)
		s = s.inside(item)
	}
	value := g.inputValue(sh.first(), s)
	items := functoid.Operand{XPath: "string($" + name + ")"}
	// Cumulative Concatenate has no function, since the gathered text is its result.
	if sh.kind.Function == "" {
		g.valueOf(value)
		g.closeTo(depth)
		return items
	}
	// An item that holds the separator is no number, and must not split into two that are.
	g.empty("xsl:value-of", "select", fmt.Sprintf("translate(%s, '%s', '?')", value.XPath, functoid.ItemEnd))
	g.valueOf(functoid.Constant(functoid.ItemEnd))
	g.closeTo(depth)
	return g.invoke(sh, []functoid.Operand{items})
}

// itemOf returns the source node that a cumulative functoid loops on, or nil.
func (g *generator) itemOf(sh *shape) *node {
	item, _ := loopFor(wantedLoops(g.usageOf(sh.first().link).drives), scope{})
	return item
}

// anchorOf returns the record over which a cumulative functoid starts afresh, or nil for the whole message.
func (g *generator) anchorOf(sh *shape) *node {
	if len(sh.inputs) < 2 || sh.inputs[1].link != nil {
		return nil
	}
	levels, _ := strconv.Atoi(strings.TrimSpace(sh.inputs[1].constant))
	// The scope counts levels up from the deepest source. Reaching the root means the whole message.
	var deepest []*node
	for _, source := range g.usageOf(sh.first().link).drives {
		if line := source.lineage(); len(line) > len(deepest) {
			deepest = line
		}
	}
	if levels < 1 || levels >= len(deepest)-1 {
		return nil
	}
	return deepest[len(deepest)-1-levels]
}

// total is a functoid that reads the whole message, and is needed inside a loop.
type total struct {
	shape    *shape
	variable string
}

// asTotal returns a global variable for such a functoid, since computing it in the loop would take quadratic time.
func (g *generator) asTotal(sh *shape, s scope) (functoid.Operand, bool) {
	result := functoid.Operand{Type: functoid.Integer}
	switch {
	case len(s.open) == 0:
		return result, false
	case sh.is(functoid.Cumulative):
		u := g.usageOf(sh.first().link)
		if u.stateful || len(u.tables) > 0 || g.anchorOf(sh) != nil || g.itemOf(sh) == nil {
			return result, false
		}
		result.Type = functoid.String
	case !sh.is(functoid.RecordCount):
		return result, false
	}
	at := slices.IndexFunc(g.totals, func(t total) bool { return t.shape == sh })
	if at < 0 {
		at = len(g.totals)
		g.totals = append(g.totals, total{sh, g.variableName(sh)})
	}
	result.XPath = "$" + g.totals[at].variable
	return result, true
}

// writeTotals may find more as it goes, since one total can feed another.
func (g *generator) writeTotals() {
	for i := 0; i < len(g.totals); i++ {
		t := g.totals[i]
		g.origin = origin{element: t.shape.element, shape: t.shape}
		value := g.watchedResult(t.shape, scope{at: g.from})
		g.empty("xsl:variable", "name", t.variable, "select", value.XPath)
	}
}
