package btm

import (
	"slices"
	"strconv"
	"strings"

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
}

type pass struct {
	looping *shape
	current *node
}

// isOpen reports whether a loop has already settled which occurrence of the node is meant.
func (s scope) isOpen(n *node) bool { return n.parent == nil || slices.ContainsFunc(s.open, n.holds) }

func (s scope) inside(n *node) scope {
	s.at, s.open = n, append(slices.Clip(s.open), n)
	return s
}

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

func union[T comparable](set, more []T) []T {
	for _, item := range more {
		if !slices.Contains(set, item) {
			set = append(slices.Clip(set), item)
		}
	}
	return set
}

func (g *generator) usageOf(links ...*link) usage {
	var u usage
	for _, l := range links {
		switch {
		case l == nil:
		case l.source != nil:
			source := []*node{l.source}
			u.merge(usage{reads: source, drives: source, conditionDrives: source})
		case l.fromShape != nil:
			u.merge(g.usageOfShape(l.fromShape))
		}
	}
	return u
}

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
		var indexes usage
		for _, index := range s.inputs[min(1, len(s.inputs)):] {
			indexes.merge(g.usageOf(index.link))
		}
		u.drives = indexes.drives
		u.conditionDrives = indexes.conditionDrives
	case s.is(functoid.Cumulative):
		u = usage{reads: u.reads, stateful: u.stateful}
		if anchor := g.anchorOf(s); anchor != nil {
			u.anchors = []*node{anchor}
			u.drives = u.anchors
			u.conditionDrives = u.anchors
		}
	case s.is(functoid.TableLooping):
		u = usage{tables: []*shape{s}, stateful: u.stateful}
	}
	g.usages[s] = u
	return u
}

// enter opens a loop on a node, inside loops on those of its ancestors that need one.
func (g *generator) enter(innermost *node, s scope) scope {
	if innermost == nil {
		return s
	}
	for _, n := range innermost.lineage() {
		if (n == innermost || n.loops()) && !s.isOpen(n) {
			g.open("xsl:for-each", "select", g.path(s.at, n))
			s = s.inside(n)
		}
	}
	return s
}

// enterExplicit opens the loops for an input of Looping or Table Looping, where an optional field counts too.
func (g *generator) enterExplicit(input *node, s scope) scope {
	if input = input.real(); !input.optional {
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
	for _, table := range u.tables {
		if s.rowOf(table) == nil && slices.ContainsFunc(s.rows, func(r row) bool { return r.drives(table) }) {
			return false
		}
	}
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

// path returns the XPath from one source node to another.
func (g *generator) path(from, to *node) string { return g.indexedPath(from, to, nil) }

// indexedPath is path with a predicate for some levels. It climbs above those, even if a loop is open on them.
func (g *generator) indexedPath(from, to *node, predicates map[*node]string) string {
	up, down := from.lineage(), to.lineage()
	for len(up) > 0 && len(down) > 0 && up[0] == down[0] && predicates[up[0]] == "" {
		up, down = up[1:], down[1:]
	}
	steps := slices.Repeat([]string{".."}, len(up))
	for _, n := range down {
		step := n.sigil() + g.prefixes.qualify(n.name)
		if predicate := predicates[n]; predicate != "" {
			step += "[" + predicate + "]"
		} else if n.ordinal > 0 {
			step += "[" + strconv.Itoa(n.ordinal) + "]"
		}
		steps = append(steps, step)
	}
	if len(steps) == 0 {
		return "."
	}
	return strings.Join(steps, "/")
}

// absolutePath selects every occurrence of a node in the message.
func (g *generator) absolutePath(to *node) string {
	return join("/"+g.prefixes.qualify(g.from.name), g.path(g.from, to))
}

func join(path, rest string) string {
	switch {
	case path == ".":
		return rest
	case rest == ".":
		return path
	}
	return path + "/" + rest
}
