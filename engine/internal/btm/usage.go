package btm

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/functoid"
)

// usage is what a link's value depends on, through any functoids.
type usage struct {
	// reads holds every source node that is read, and drives those that want loops around the target.
	reads, drives []*node
	// conditionDrives replaces drives if the value is a condition, where a flattening keeps its loop to itself.
	conditionDrives []*node
	// anchors holds the nodes over which cumulative functoids start afresh.
	anchors []*node
	tables  []*shape
	// flattens is set by Value Mapping (Flattening), guarded by either value mapping.
	flattens, guarded bool
	// stateful values come from the user's own code, which runs again for each link that leaves it.
	stateful bool
}

func (u *usage) merge(other usage) {
	u.reads = union(u.reads, other.reads)
	u.drives = union(u.drives, other.drives)
	u.conditionDrives = union(u.conditionDrives, other.conditionDrives)
	u.anchors = union(u.anchors, other.anchors)
	u.tables = union(u.tables, other.tables)
	u.flattens = u.flattens || other.flattens
	u.guarded = u.guarded || other.guarded
	u.stateful = u.stateful || other.stateful
}

// union adds the items that a set lacks. It never writes into the set's array, which a remembered usage may share.
func union[T comparable](set, more []T) []T {
	for _, item := range more {
		if !slices.Contains(set, item) {
			set = append(slices.Clip(set), item)
		}
	}
	return set
}

// usageOf returns what the values of some links depend on, in lists that may be shared. A nil link is a constant, which depends on nothing.
func (g *generator) usageOf(links ...*link) usage {
	if len(links) == 1 {
		return g.usageOfLink(links[0])
	}
	var u usage
	for _, l := range links {
		u.merge(g.usageOfLink(l))
	}
	return u
}

func (g *generator) usageOfLink(l *link) usage {
	switch {
	case l == nil:
	case l.source != nil:
		source := l.source.alone()
		return usage{reads: source, drives: source, conditionDrives: source}
	case l.fromShape != nil:
		return g.usageOfShape(l.fromShape)
	}
	return usage{}
}

// usageOfShape takes all that a functoid's inputs depend on, and then applies what the functoid itself changes.
func (g *generator) usageOfShape(s *shape) usage {
	u, known := g.usages[s]
	if known {
		return u
	}
	for _, in := range s.inputs {
		u.merge(g.usageOf(in.link))
	}
	switch {
	case s.kind == nil, s.is(functoid.Script), s.is(functoid.XPath), s.is(functoid.DatabaseLookup):
		u.stateful = true
	case s.is(functoid.ValueMapping):
		u.guarded = true
	case s.is(functoid.Flattening):
		u.guarded = true
		u.flattens = true
		u.conditionDrives = aboveFlattened(u.drives)
	case s.is(functoid.RecordCount), s.is(functoid.Index):
		// These pick from their source without looping on it. Only an index that is linked can want a loop.
		var indexes usage
		for _, index := range s.inputs[min(1, len(s.inputs)):] {
			indexes.merge(g.usageOf(index.link))
		}
		u.drives = indexes.drives
		u.conditionDrives = indexes.conditionDrives
	case s.is(functoid.Cumulative):
		// The items are looped on inside the functoid. Its target loops only on the anchor.
		u = usage{reads: u.reads, stateful: u.stateful}
		if anchor := g.anchorOf(s); anchor != nil {
			u.anchors = []*node{anchor}
			u.drives = u.anchors
			u.conditionDrives = u.anchors
		}
	case s.is(functoid.TableLooping):
		// writeRows opens the table's loops, so its extractors want none.
		u = usage{tables: []*shape{s}, stateful: u.stateful}
	}
	g.usages[s] = u
	return u
}
