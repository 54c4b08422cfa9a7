package btm

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/functoid"
)

// carriesNil reports whether a link passes xsi:nil on, which it does if both its ends are nillable.
func carriesNil(l *link, t *node) bool {
	return l.source != nil && l.source.real().nillable && t.real().nillable && l.copies() == copyText
}

// nilTest returns the condition under which a link makes its target nil.
func (g *generator) nilTest(l *link, s scope) condition {
	if l.source != nil {
		return condition{test: g.isNil(l.source, s).XPath, link: l, isOf: l.source, holds: "nil", fails: "not nil"}
	}
	sh := l.fromShape
	c := condition{test: "true()", constant: new("true"), link: sh.first().link, shape: sh}
	c.describe = func() string { return "the condition of " + sh.title() }
	if g.checkArity(sh) && len(sh.inputs) > 0 {
		decisive := g.inputValue(sh.first(), s)
		c.test = isTrue(decisive)
		c.constant = decisive.Value
	}
	return c
}

// nilsInsteadOf returns the links from Nil Value functoids that keep a link's value out of the same node.
func (g *generator) nilsInsteadOf(l *link, f feed) (nilValues []*link) {
	for _, other := range f.contents {
		if other.from(functoid.NilValue) && !g.usageOf(l).guarded {
			nilValues = append(nilValues, other)
		}
	}
	return nilValues
}

// unlessNil returns the condition under which a Nil Value leaves its target to another link.
func (g *generator) unlessNil(l *link, s scope) condition {
	isNil := g.nilTest(l, s)
	return condition{test: "not(" + isNil.test + ")", describe: func() string { return l.fromShape.title() + " does not apply" }}
}

// writeNilOr writes the node as nil if a link says so, and leaves open the branch for when it does not.
func (g *generator) writeNilOr(t *node, l *link, attributes []*node, s scope) {
	test := g.nilTest(l, s)
	g.open("xsl:choose")
	depth := g.depth()
	g.open("xsl:when", "test", g.tested(test))
	if l.fromShape != nil {
		g.through(l, s)
	}
	g.writeNil(t, attributes, s)
	g.closeTo(depth)
	g.open("xsl:otherwise")
}

func (g *generator) writeNil(t *node, attributes []*node, s scope) {
	if t.kind != variantNode && t.kind != elementNode {
		g.report(g.place(g.firstLinkBelow(t).element, diag.Errorf("invalid-map", "%s is not an element, so it cannot be nil", t)))
		return
	}
	g.openTarget(t)
	g.outlineOnce(func() { g.writeChildren(attributes, nil, s) })
	g.open("xsl:attribute", "name", g.prefixes.known("xsi", "nil"))
	g.valueOf(functoid.Constant("true"))
}
