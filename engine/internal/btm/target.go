package btm

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/functoid"
)

// feed is the links into a target node, by what they do to it.
type feed struct {
	tables, loopings []*link
	// gates are logical functoids that decide whether the node is written.
	gates []*link
	// contents are all the others, in the order of the file.
	contents []*link
}

func (f feed) all() []*link { return slices.Concat(f.contents, f.gates) }

// has reports whether a functoid with the role gives the node content.
func (f feed) has(role functoid.Role) bool {
	return slices.ContainsFunc(f.contents, func(l *link) bool { return l.from(role) })
}

func (f feed) hasXSLT() bool { return slices.ContainsFunc(f.contents, (*link).isXSLT) }

// writesForEachLink reports whether each link writes the node by itself. A record gathers its links instead,
// unless all that they can do is make it nil.
func (f feed) writesForEachLink(t *node) bool {
	givesText := slices.ContainsFunc(f.contents, func(l *link) bool { return !l.from(functoid.NilValue) })
	return len(f.contents) > 0 && (!t.isRecord() || !givesText)
}

// feedOf sorts the links that take part in the present pass. A variant shares those of its element.
func (g *generator) feedOf(t *node, s scope) feed {
	var f feed
	links := t.inputs
	if t.kind == variantNode {
		links = slices.Concat(t.real().inputs, t.parent.inputs, links)
	}
	for _, l := range links {
		switch {
		case !g.belongs(l, s):
		case l.from(functoid.TableLooping):
			f.tables = append(f.tables, l)
		case l.from(functoid.Looping):
			f.loopings = append(f.loopings, l)
		case l.isLogical():
			f.gates = append(f.gates, l)
		default:
			f.contents = append(f.contents, l)
		}
	}
	// The mapper cannot draw this link, and checkFeed refuses it. If it is accepted, it means the value.
	if t.kind == attributeNode && t.constant == nil && t.hasOnlyConditions() {
		f.contents = f.gates
		f.gates = nil
	}
	return f
}

// isLive reports whether a node is written in this scope, for a link or a preset at or below it.
func (g *generator) isLive(t *node, s scope) bool {
	if t.linked {
		if slices.ContainsFunc(t.inputs, func(l *link) bool { return g.belongs(l, s) }) {
			return true
		}
		if t.equivalent != nil && g.isLive(t.equivalent, s) {
			return true
		}
		if slices.ContainsFunc(t.childNodes(), func(child *node) bool { return child.linked && g.isLive(child, s) }) {
			return true
		}
	}
	return g.hasPresets(t)
}

func (g *generator) liveChildren(t *node, s scope) []*node {
	return slices.DeleteFunc(slices.Clone(t.childNodes()), func(child *node) bool { return !g.isLive(child, s) })
}

// write writes a target node with the loops around it.
func (g *generator) write(t *node, s scope) {
	if g.overflows() {
		return
	}
	if t.equivalent != nil && g.isLive(t.equivalent, s) {
		for _, variant := range g.liveChildren(t.equivalent, s) {
			g.write(variant, s)
		}
		return
	}
	switch f := g.feedOf(t, s); {
	case len(f.tables) > 0:
		for _, l := range f.tables {
			g.writeRows(l, t, s)
		}
	case len(f.loopings) > 0:
		for _, l := range f.loopings[1:] {
			g.report(g.blame(l.fromShape, l.element, diag.Warnf("ignored-link", "%s has two Looping functoids, and only the first counts", t).
				Hintf("give one Looping functoid all the inputs")))
		}
		g.writePasses(f.loopings[0], t, s)
	default:
		g.writeOccurrence(t, s, t.parent != nil)
	}
}

// writePasses writes the target of a Looping functoid once for each input, inside the loops on that input.
func (g *generator) writePasses(l *link, t *node, s scope) {
	looping := l.fromShape
	if !g.checkArity(looping) {
		return
	}
	for i := range looping.inputs {
		source := g.nodeInput(looping, i)
		if source == nil {
			return
		}
		depth := g.depth()
		inner := g.enterExplicit(source, s)
		inner.explicit = t
		inner.passes = append(slices.Clip(s.passes), pass{looping, source, i + 1})
		g.through(l, inner, looping.inputs[i])
		g.writeOccurrence(t, inner, false)
		g.closeTo(depth)
	}
}

// writeOccurrence writes a node once or, if it may infer loops, once for each occurrence of its sources.
func (g *generator) writeOccurrence(t *node, s scope, infer bool) {
	f, children := g.feedOf(t, s), g.liveChildren(t, s)
	g.checkFeed(t, f, children, s)
	if f.has(functoid.MassCopy) {
		// The copy supplies the content, so the schema's defaults are left out.
		children = slices.DeleteFunc(children, func(child *node) bool { return !child.linked })
	}
	switch {
	case g.isGatedWithoutValue(t, f):
		// BizTalk writes a field for each value that it is given, and a condition is none.
	case f.hasXSLT(), len(children) == 0 && f.writesForEachLink(t):
		for _, l := range f.contents {
			g.writeLeaf(t, l, f, s, infer)
		}
	default:
		g.writeRecord(t, f, children, s, infer)
	}
}

func (g *generator) isGatedWithoutValue(t *node, f feed) bool {
	return t.isField() && len(f.gates) > 0 && len(f.contents) == 0 && g.presetOf(t) == nil
}

// writeRecord writes a record, a group, or a field that has only a preset. Unlike a field, a record is written
// once however many links give it text, and whether or not they have any.
func (g *generator) writeRecord(t *node, f feed, children []*node, s scope, infer bool) {
	defer g.closeTo(g.depth())
	if infer {
		s = g.recordLoops(t, f, s)
	}
	g.outlineWrite(t, nil, f, s)
	g.gate(f, s)
	if t.kind == groupNode && g.interleave(t, s) {
		return
	}
	// A nil record keeps its attributes. The rest is written in the branch that writeNilOr leaves open.
	contents := f.contents
	if at := slices.IndexFunc(contents, func(l *link) bool { return l.from(functoid.NilValue) || carriesNil(l, t) }); at >= 0 {
		attributes := slices.DeleteFunc(slices.Clone(children), func(child *node) bool { return child.kind != attributeNode })
		g.writeNilOr(t, contents[at], attributes, s)
		contents = slices.DeleteFunc(slices.Clone(contents), func(l *link) bool { return l.from(functoid.NilValue) })
	}
	g.openTarget(t)
	g.writeChildren(children, contents, s)
	if preset := g.presetOf(t); preset != nil && len(contents) == 0 {
		g.valueOf(functoid.Constant(*preset))
	}
}

// writeChildren writes what is inside an element: attributes, mass copies, elements and then text.
func (g *generator) writeChildren(children []*node, contents []*link, s scope) {
	isAttribute := func(n *node) bool { return n.kind == attributeNode }
	for _, l := range contents {
		if l.from(functoid.MassCopy) {
			g.massCopy(l, "@*", s)
		}
	}
	for _, child := range children {
		if isAttribute(child) {
			g.write(child, s)
		}
	}
	for _, child := range children {
		if !isAttribute(child) {
			g.write(child, s)
		}
	}
	for _, l := range contents {
		depth := g.depth()
		if l.from(functoid.MassCopy) {
			g.massCopy(l, "*", s)
		} else {
			g.valueOf(g.linkValue(l, s))
		}
		g.closeTo(depth)
	}
}

// writeLeaf writes a node for one of its links. Two links into a field give two elements.
func (g *generator) writeLeaf(t *node, l *link, f feed, s scope, infer bool) {
	defer g.closeTo(g.depth())
	if infer {
		s = g.leafLoops(t, l, f.gates[:min(len(f.gates), 1)], s)
	}
	g.outlineWrite(t, l, f, s)
	g.gate(f, s)
	g.origin = origin{element: l.element}
	switch {
	case l.isXSLT():
		g.throughXSLT(l, s)
		g.writeXSLT(l.fromShape, s)
		return
	case l.from(functoid.NilValue):
		g.when(g.nilTest(l, s))
		g.through(l, s)
		g.writeNil(t, nil, s)
		return
	case l.from(functoid.MassCopy):
		g.openTarget(t)
		g.writeChildren(nil, []*link{l}, s)
		return
	}
	// The link gives a plain value. Each step below opens a condition around it.
	// First, a Nil Value on the same node writes it instead, unless a value mapping already decides between the two.
	for _, nilValue := range g.nilsInsteadOf(l, f) {
		g.when(g.unlessNil(nilValue, s))
	}
	// An optional source that is absent leaves the target out.
	if source := l.source; s.mayLack(source) {
		g.when(condition{test: g.path(s.at, source), link: l, isOf: source, holds: "present", fails: "absent"})
	}
	if carriesNil(l, t) {
		g.writeNilOr(t, l, nil, s)
	}
	value := g.linkValue(l, s)
	g.openTarget(t)
	g.valueOf(value)
}

// firstLinkBelow returns a link at which to report a problem of a linked node.
func (g *generator) firstLinkBelow(t *node) *link {
	return g.links[slices.IndexFunc(g.links, func(l *link) bool { return t.real().holds(l.target) })]
}

// gate opens the condition that a logical functoid puts on a node.
func (g *generator) gate(f feed, s scope) {
	if len(f.gates) > 0 {
		l := f.gates[0]
		decisive := g.linkValue(l, s)
		g.when(condition{test: decisive.XPath, constant: decisive.Value, link: l, describe: l.fromShape.formula})
	}
}

// openTarget opens the element or attribute for a node. Groups and wildcards have none.
func (g *generator) openTarget(t *node) {
	switch t.kind {
	case attributeNode:
		g.open("xsl:attribute", "name", g.prefixes.qualify(t.name))
	case elementNode:
		g.open(g.prefixes.qualify(t.name))
	case variantNode:
		if element := t.real(); t.typ == element.typ {
			g.openTarget(element)
		} else {
			g.prefixes.written[t.typ.Name.Space] = true
			g.open(g.prefixes.qualify(element.name), g.prefixes.known("xsi", "type"), g.prefixes.qualify(t.typ.Name))
		}
	}
}

func (g *generator) massCopy(l *link, what string, s scope) {
	sh := l.fromShape
	if !g.checkArity(sh) {
		return
	}
	if source := g.nodeInput(sh, 0); source != nil {
		defer g.closeTo(g.depth())
		g.through(l, s, sh.first())
		g.empty("xsl:copy-of", "select", join(g.path(s.at, source), what))
	}
}
