package xslt

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// numberer is an xsl:number that counts nodes.
type numberer struct {
	index       int
	level       string
	count, from []xpath.Pattern
	// remembers is set if the patterns always match the same nodes, so that a count can go on from the last.
	remembers bool
}

// counted is the number that a node was last given.
type counted struct {
	node    xmldoc.Node
	number  int
	hasFrom bool
}

func (c *compiler) number(e element) instruction {
	style, site := c.numberStyle(e), c.siteOf(e, xmldoc.Node{})
	c.frame.cost += 8
	if e.attr("value").Valid() {
		value := c.expression(e, "value", ".")
		return func(r *Runner, n xmldoc.Node) {
			r.site = value.site
			number := xpath.Value{Type: xpath.Number, Number: value.AsNumber(&r.Context, n)}
			if rounded := xpath.Round(number.Number); rounded >= 1 && rounded < 1<<63 {
				r.text(style.format(r, n, []int{int(rounded)}))
			} else {
				r.text(number.AsString(&r.Context))
			}
		}
	}
	b := &numberer{index: c.numberers, level: e.AttrText("level"), count: c.patterns(e, "count"), from: c.patterns(e, "from"), remembers: true}
	c.numberers++
	for _, pattern := range slices.Concat(b.count, b.from) {
		b.remembers = b.remembers && pattern.Uses&(xpath.UsesState|xpath.UsesEffects) == 0
	}
	if level := e.attr("level"); level.Valid() && !hasWord("single multiple any", b.level) && !e.isForwardsCompatible {
		c.reportAttr(e, level, invalid("level must be single, multiple or any, not %q", b.level))
	}
	return func(r *Runner, n xmldoc.Node) {
		r.site = site
		r.text(style.format(r, n, b.numbers(r, n, make([]int, 0, 8))))
	}
}

func isLike(a, b xmldoc.Node) bool { return a.Kind() == b.Kind() && a.Name().ID == b.Name().ID }

func (b *numberer) counts(r *Runner, current, n xmldoc.Node) bool {
	r.Spend(1)
	if b.count == nil {
		return isLike(current, n)
	}
	return r.matchesAny(b.count, n)
}

// numbers appends the numbers of a node: one for the levels single and any, and one for each counted ancestor for
// multiple.
func (b *numberer) numbers(r *Runner, current xmldoc.Node, numbers []int) []int {
	if b.level == "any" {
		if number := b.countBack(r, current, current, 0); number > 0 {
			numbers = append(numbers, number)
		}
		return numbers
	}
	ancestors := make([]xmldoc.Node, 0, 8)
	hasFrom := b.from == nil
	for n := current; n.Valid(); n = r.Parent(n) {
		if r.matchesAny(b.from, n) {
			hasFrom = true
			break
		}
		if (b.level == "multiple" || len(ancestors) == 0) && b.counts(r, current, n) {
			ancestors = append(ancestors, n)
		}
	}
	for i := len(ancestors) - 1; i >= 0 && hasFrom; i-- {
		numbers = append(numbers, b.countBack(r, current, ancestors[i], len(numbers)))
	}
	return numbers
}

// countBack counts from start backwards, through its siblings or the whole document, as far as the
// node that the same level numbered last. That keeps the numbering of a long list linear.
func (b *numberer) countBack(r *Runner, current, start xmldoc.Node, level int) (number int) {
	if len(r.counts[b.index]) == level {
		r.counts[b.index] = append(r.counts[b.index], counted{})
	}
	last := r.counts[b.index][level]
	if !b.remembers || b.count == nil && last.node.Valid() && !isLike(last.node, current) {
		last = counted{}
	}
	// As in .NET, level any gives no number unless a node that matches from comes before.
	hasFrom := b.level != "any" || b.from == nil
	for n := start; n.Valid(); n = b.before(r, n) {
		if b.level == "any" && n != start && r.matchesAny(b.from, n) {
			hasFrom = true
			break
		}
		if n == last.node {
			number += last.number
			hasFrom = last.hasFrom
			break
		}
		if b.counts(r, current, n) {
			number++
		}
	}
	r.counts[b.index][level] = counted{start, number, hasFrom}
	if !hasFrom {
		return 0
	}
	return number
}

func (b *numberer) before(r *Runner, n xmldoc.Node) xmldoc.Node {
	switch {
	case b.level != "any":
		return n.PreviousSibling()
	case n.Kind() == xmldoc.Namespace:
		return r.Parent(n)
	}
	return xpath.Previous(n)
}
