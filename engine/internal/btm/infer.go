package btm

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/functoid"
)

// A source that loops must have its loop somewhere above the target, and there are two places for it: around the
// target field itself, or around the field's record. The record is the rule. The field takes the loop if it may
// repeat, or if a Value Mapping (Flattening) is linked straight to it. Even then, a flattening leaves to the record
// every loop above the one that it flattens. One that reaches the field through another functoid leaves them all,
// and the field takes only those that the record cannot, being the root or the target of a Looping functoid.

// recordLoops opens the loops around a record: those that its own links want, and those of its fields.
func (g *generator) recordLoops(t *node, f feed, s scope) scope {
	own := g.drivesOf(f)
	sources := slices.Concat(t.paired, wantedLoops(own))
	if t.kind != groupNode {
		// A field that repeats only with its group does not loop the record if a link between the records has settled
		// the loop. Nor does it as one of a choice among other sources, which its absence would take with it.
		fields := g.fieldSources(t, s)
		yields := func(member *node) bool {
			return slices.Contains(own, member.up()) || member.alternative && !member.holdsAll(fields)
		}
		sources = append(sources, wantedLoops(readOnce(fields, yields))...)
	}
	return g.inferLoops(t, sources, s)
}

// leafLoops opens the loops that the enclosing record has left to one link of a leaf. A plain field has none:
// if its record does not loop on its source, it reads the first match.
func (g *generator) leafLoops(t *node, l *link, gates []*link, s scope) scope {
	own := feed{contents: []*link{l}, gates: gates}
	flattens := g.usageOf(l).flattens
	if len(gates) > 0 || flattens || g.loopsItself(t) {
		sources := g.drivesOf(own)
		if !flattens && t.repeatsOnlyInGroup() && s.explicit != nil && t.up() == s.explicit.real() {
			// The functoid has joined the two records, and the repetition of their groups goes with them.
			sources = readOnce(sources, func(*node) bool { return true })
		}
		s = g.inferLoops(t, slices.Concat(t.paired, wantedLoops(sources)), s)
	}
	// A cumulative functoid with a scope gives one value for each occurrence of its anchor.
	for _, anchor := range g.usageOf(own.all()...).anchors {
		s = g.enter(anchor, s)
	}
	return s
}

// loopsItself reports whether the loops of every link go around a target, rather than around its record.
func (g *generator) loopsItself(t *node) bool {
	return !t.isField() || t.repeats || t.kind == elementNode && g.setting("TreatElementsAsRecords", "Yes")
}

// drivesOf returns the source nodes that the links into one target want loops on.
func (g *generator) drivesOf(f feed) []*node {
	return union(g.usageOf(f.contents...).drives, g.usageOf(f.gates...).conditionDrives)
}

// fieldSources returns the source nodes that a record's own fields want loops on, around the record.
func (g *generator) fieldSources(record *node, s scope) []*node {
	var sources []*node
	for _, child := range record.childNodes() {
		if child.kind == groupNode && child.linked {
			sources = append(sources, g.fieldSources(child, s)...)
		}
		f := g.feedOf(child, s)
		// These children open their own loops when they are written.
		if !child.isField() || g.loopsItself(child) || len(f.loopings)+len(f.tables) > 0 {
			continue
		}
		if len(f.contents) == 0 {
			sources = append(sources, g.drivesOf(f)...)
		}
		for _, l := range f.contents {
			wanted := g.drivesOf(feed{contents: []*link{l}, gates: f.gates})
			if l.from(functoid.Flattening) {
				wanted = aboveFlattened(wanted)
			}
			sources = append(sources, wanted...)
		}
	}
	return sources
}

// readOnce takes the loop from some of the fields that repeat only with their group, by putting their record in their place.
func readOnce(sources []*node, applies func(member *node) bool) []*node {
	result := slices.Clone(sources)
	for i, source := range sources {
		if source.repeatsOnlyInGroup() && applies(source) {
			result[i] = source.up()
		}
	}
	return result
}

// aboveFlattened returns the record above the loop that a flattening of these sources takes: the innermost that
// repeats or, if none does, the innermost of all. It returns nothing if they have no loop.
func aboveFlattened(sources []*node) []*node {
	flattened, _ := loopFor(wantedLoops(sources), scope{})
	if flattened == nil {
		return nil
	}
	for n := flattened; n != nil; n = n.up() {
		if n.repeats {
			flattened = n
			break
		}
	}
	if above := flattened.up().nearestLoop(); above != nil {
		return []*node{above}
	}
	return nil
}

// wantedLoops returns the loop that each source wants. A record that is merely optional counts only if it holds
// them all, so that its absence does not take with it what comes from elsewhere.
func wantedLoops(sources []*node) []*node {
	var loops []*node
	for _, source := range sources {
		loop := source.nearestLoop()
		for loop != nil && !loop.repeats && !loop.holdsAll(sources) {
			loop = loop.up().nearestLoop()
		}
		if loop != nil {
			loops = union(loops, []*node{loop})
		}
	}
	return loops
}

// inferLoops opens the loops that the sources want around a target.
func (g *generator) inferLoops(t *node, sources []*node, s scope) scope {
	innermost, rival := loopFor(sources, s)
	if rival != nil {
		g.report(g.place(g.firstLinkBelow(t).element, diag.Warnf("multiple-loop-paths", "%s loops on %s, so it reads only the first %s", t, innermost, rival).
			Hintf("BizTalk does the same; to loop on both, link them to a Looping functoid")))
	}
	return g.enter(innermost, s)
}

// loopFor returns the innermost source node that the sources want a new loop on, or nil. Of loops that do not
// nest, the first wins and the second is returned as its rival.
func loopFor(sources []*node, s scope) (innermost, rival *node) {
	for _, source := range sources {
		switch loop := source.nearestLoop(); {
		case loop == nil || s.isOpen(loop):
			// The source needs no new loop.
		case innermost == nil || innermost.holds(loop):
			innermost = loop
		case rival == nil && !loop.holds(innermost) && loop.repeats:
			rival = loop
		}
	}
	return innermost, rival
}

// pairLevels applies "match links top down" and "bottom up", which tie each record above a link's source to
// the record at the same level above its target. Among the links into one record, the two cancel out.
func (d *document) pairLevels() {
	// First find the directives among the links into each record. Then pair the levels where only one is used.
	directives := map[*node][]string{}
	for _, l := range d.links {
		if directive := l.element.AttrText("Compiler-Directive"); l.target != nil && (directive == "TopDown" || directive == "BottomUp") {
			directives[l.target.up()] = union(directives[l.target.up()], []string{directive})
		}
	}
	for _, l := range d.links {
		if l.source == nil || l.target == nil || len(directives[l.target.up()]) != 1 {
			continue
		}
		sources, targets := recordsAbove(l.source), recordsAbove(l.target)
		if directives[l.target.up()][0] == "BottomUp" {
			slices.Reverse(sources)
			slices.Reverse(targets)
		}
		for i := range min(len(sources), len(targets)) {
			targets[i].paired = append(targets[i].paired, sources[i])
		}
	}
}

// recordsAbove returns the records from just below the root down to the node, and the node itself if it is one.
func recordsAbove(n *node) []*node {
	return slices.DeleteFunc(n.lineage()[1:], (*node).isField)
}
