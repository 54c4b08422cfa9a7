package btm

import (
	"slices"
	"strings"
)

// interleave applies PreserveSequenceOrder. If the members of a repeating target group loop on members of one
// repeating source group, it writes them in a single loop, so that they keep the order of the input.
func (g *generator) interleave(group *node, s scope) bool {
	if !group.repeats || !g.setting("PreserveSequenceOrder", "Yes") {
		return false
	}
	// Each member must loop on a child of one source record, and not all on the same child.
	members := g.liveMembers(group, s)
	var drivers, distinct []*node
	for _, member := range members {
		driver := g.groupMemberDriving(member, s)
		if driver == nil || len(drivers) > 0 && driver.up() != drivers[0].up() {
			return false
		}
		drivers = append(drivers, driver)
		distinct = union(distinct, []*node{driver})
	}
	if len(distinct) < 2 {
		return false
	}
	// Loop on the union of those children, which XPath gives in document order, and write for each the members that it drives.
	defer g.closeTo(g.depth())
	s = g.enter(drivers[0].up().nearestLoop(), s)
	s.isInterleaved = true
	var paths []string
	for _, driver := range distinct {
		paths = append(paths, g.path(s.at, driver))
	}
	g.loopOn(drivers[0].parent, strings.Join(paths, " | "))
	for i, member := range members {
		depth := g.depth()
		g.when(condition{test: "self::" + g.prefixes.qualify(drivers[i].name), describe: func() string { return "the turn is on " + drivers[i].String() }})
		g.write(member, s.inside(drivers[i]))
		g.closeTo(depth)
	}
	return true
}

// liveMembers returns the nodes in a group that will be written, taking in those of inner groups.
func (g *generator) liveMembers(group *node, s scope) []*node {
	var members []*node
	for _, child := range g.liveChildren(group, s) {
		if child.kind == groupNode {
			members = append(members, g.liveMembers(child, s)...)
		} else {
			members = append(members, child)
		}
	}
	return members
}

// groupMemberDriving returns the member of a repeating source group that a target node loops on, or nil.
func (g *generator) groupMemberDriving(t *node, s scope) *node {
	f := g.feedOf(t, s)
	if len(f.loopings) > 0 && len(f.loopings[0].fromShape.inputs) > 1 {
		return nil
	}
	sources := slices.Concat(g.usageOf(append(f.loopings, f.all()...)...).drives, g.fieldSources(t, s))
	innermost, _ := loopFor(sources, s)
	for n := innermost; n != nil && !s.isOpen(n); n = n.up() {
		if n.parent.kind == groupNode && n.parent.repeats {
			return n
		}
	}
	return nil
}
