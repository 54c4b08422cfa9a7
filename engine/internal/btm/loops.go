package btm

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/functoid"
)

// scope is where the stylesheet stands in the source.
type scope struct {
	// at is the context node.
	at *node
	// open holds the nodes of the enclosing loops.
	open []*node
	// passes holds the input that each enclosing Looping functoid is on.
	passes []pass
	// rows holds the row that each enclosing Table Looping functoid is on.
	rows []row
	// explicit is the target of the innermost Looping or Table Looping functoid.
	explicit *node
	// isInterleaved is true inside a loop that several members of a group share.
	isInterleaved bool
}

// pass is the turn of one input of a Looping functoid.
type pass struct {
	looping *shape
	current *node
	// number counts the inputs from 1.
	number int
}

// isOpen reports whether a loop has already settled which occurrence of the node is meant.
func (s scope) isOpen(n *node) bool { return n.parent == nil || slices.ContainsFunc(s.open, n.holds) }

// mayLack reports whether a source is optional, with no loop to show that it is there. The source may be nil.
func (s scope) mayLack(source *node) bool {
	return source != nil && source.real().optional && !s.isOpen(source.real())
}

// inside returns the scope within a loop on a node.
func (s scope) inside(n *node) scope {
	s.at = n
	s.open = append(slices.Clip(s.open), n)
	return s
}

// enter opens a loop on a node, inside loops on those of its ancestors that need one.
func (g *generator) enter(innermost *node, s scope) scope {
	if innermost == nil {
		return s
	}
	for _, n := range innermost.lineage() {
		if (n == innermost || n.loops()) && !s.isOpen(n) {
			g.loopOn(n, g.path(s.at, n))
			s = s.inside(n)
		}
	}
	return s
}

// enterExplicit opens the loops for an input of Looping or Table Looping, where an optional field counts too.
func (g *generator) enterExplicit(input *node, s scope) scope {
	input = input.real()
	if !input.optional {
		input = input.nearestLoop()
	}
	return g.enter(input, s)
}

// belongs reports whether a link takes part in the present pass of each enclosing Looping and Table Looping.
func (g *generator) belongs(l *link, s scope) bool {
	u := g.usageOf(l)
	if l.from(functoid.TableLooping) {
		return true
	}
	// Of two tables that write one target, a link from one takes no part in the rows of the other.
	for _, table := range u.tables {
		if s.rowOf(table) == nil && slices.ContainsFunc(s.rows, func(r row) bool { return r.drives(table) }) {
			return false
		}
	}
	// Likewise for two inputs of a Looping functoid.
	for _, p := range s.passes {
		if owners := p.owners(u.reads); len(owners) > 0 && !slices.ContainsFunc(owners, p.current.nestsWith) {
			return false
		}
	}
	return true
}

// owners returns the inputs of the Looping functoid that some source nodes belong to. A link from one input takes
// no part in the pass of another, unless one of the two lies inside the other.
func (p pass) owners(sources []*node) []*node {
	var owners []*node
	for _, source := range sources {
		if owner := p.owner(source); owner != nil {
			owners = union(owners, []*node{owner})
		}
	}
	return owners
}

// owner returns the innermost input of the Looping functoid that holds a source node, or nil.
func (p pass) owner(source *node) *node {
	var owner *node
	for _, in := range p.looping.inputs {
		if n := in.node(); n != nil && n.holds(source) && (owner == nil || owner.holds(n)) {
			owner = n
		}
	}
	return owner
}
