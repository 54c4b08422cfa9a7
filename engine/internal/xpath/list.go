package xpath

import (
	"slices"
	"sort"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// list holds, in document order, all the children or descendants of a scope that meet a step's test and its fixed
// predicates. What the step selects from any one origin is a range of them.
type list struct {
	// spent counts the steps taken for want of the list.
	spent   int
	isMade  bool
	nodes   []xmldoc.Node
	indexes map[*Expr]*valueIndex
}

// listName has a scope and a step, or else the identity of a node-set. Steps that only ask for a name share their list.
type listName struct {
	scope    xmldoc.Node
	isDeep   bool
	step     *step
	name     xmldoc.ID
	identity uint32
}

// isFixed reports whether an expression depends on nothing but the context node and its document.
func (e *Expr) isFixed() bool { return e.Uses&^(UsesNode|usesOutside) == 0 }

// prepareList decides whether a step can use a list, and which of its predicates go into making that.
func (s *step) prepareList() {
	switch s.axis {
	case childAxis, descendantAxis, followingSiblingAxis, precedingSiblingAxis, followingAxis, precedingAxis:
		s.isListable = true
	}
	for s.fixed < firstPositional(s.predicates) && s.predicates[s.fixed].isFixed() {
		s.fixed++
	}
}

func (s *step) isNameOnly() bool {
	return s.test.kind == xmldoc.Element && s.test.isExact() && s.fixed == 0
}

// largeScopeOf returns the node that holds all that a step can reach from an origin, or no node unless that is large.
func (s *step) largeScopeOf(origin xmldoc.Node) xmldoc.Node {
	scope := origin
	switch {
	case s.axis == childAxis || s.axis == descendantAxis:
	case origin.Kind() == xmldoc.Namespace:
		return xmldoc.Node{}
	case s.axis == followingAxis || s.axis == precedingAxis:
		scope = origin.Document()
	case origin.Kind() == xmldoc.Attribute:
		return xmldoc.Node{}
	default:
		scope = origin.Parent()
	}
	if !scope.Valid() || !isLarge(scope) {
		return xmldoc.Node{}
	}
	return scope
}

func (s *step) listName(scope xmldoc.Node) listName {
	name := listName{scope: scope, isDeep: s.axis == descendantAxis || s.axis == followingAxis || s.axis == precedingAxis}
	if s.isNameOnly() {
		name.name = s.test.id
	} else {
		name.step = s
	}
	return name
}

// listOf returns a step's list for a scope, or nil until that is worth making.
func (c *Context) listOf(s *step, scope xmldoc.Node) *list {
	name := s.listName(scope)
	l := c.lists[name]
	switch {
	case l == nil:
		return nil
	case l.isMade:
		return l
	case l.spent <= 2*scope.Descendants():
		return nil
	}
	downwards := childAxis
	if name.isDeep {
		downwards = descendantAxis
	}
	mark := c.Mark()
	along(downwards, &s.test, where(allOf(s.predicates[:s.fixed]), collect))(c, scope)
	*l = list{isMade: true, nodes: slices.Clone(c.Since(mark))}
	c.Release(mark)
	c.makeRoom(len(l.nodes))
	return l
}

// walked notes the steps since some point as taken for want of a list. One search counts for no more than its scope,
// so that a single loop over a message makes none.
func (c *Context) walked(s *step, scope xmldoc.Node, since int) {
	if steps := c.spent() - since; steps >= costlySearch {
		recordIn(c, &c.lists, s.listName(scope)).spent += min(steps, scope.Descendants())
	}
}

// inReach returns the range of a list, or of a part of one, that lies on the step's axis. For the axis preceding it
// includes the origin's ancestors.
func (s *step) inReach(origin xmldoc.Node, nodes []xmldoc.Node) []xmldoc.Node {
	switch s.axis {
	case precedingSiblingAxis, precedingAxis:
		return nodes[:sort.Search(len(nodes), func(i int) bool { return nodes[i].Order() >= origin.Order() })]
	case followingSiblingAxis, followingAxis:
		return nodes[sort.Search(len(nodes), func(i int) bool { return nodes[i].Order() > origin.Order() && !origin.Holds(nodes[i]) }):]
	}
	return nodes
}

// visitListed passes to next the nodes in reach, nearest first.
func (s *step) visitListed(c *Context, origin xmldoc.Node, nodes []xmldoc.Node, next visitor) xmldoc.Node {
	for i, n := range nodes {
		c.Spend(1)
		if s.axis >= precedingSiblingAxis {
			n = nodes[len(nodes)-1-i]
		}
		if s.axis == precedingAxis && n.Holds(origin) {
			continue
		}
		if found := visit(next, c, n); found.Valid() {
			return found
		}
	}
	return xmldoc.Node{}
}

// listing returns a visitor like walk, which takes its nodes from a list once there is one.
func (s *step) listing(walk, next visitor) visitor {
	return func(c *Context, origin xmldoc.Node) xmldoc.Node {
		scope := s.largeScopeOf(origin)
		if !scope.Valid() {
			return walk(c, origin)
		}
		if l := c.listOf(s, scope); l != nil {
			return s.selectListed(c, origin, l, next)
		}
		since := c.spent()
		found := walk(c, origin)
		c.walked(s, scope, since)
		return found
	}
}

// selectListed applies the predicates that did not go into a list.
func (s *step) selectListed(c *Context, origin xmldoc.Node, l *list, next visitor) xmldoc.Node {
	nodes, rest := s.inReach(origin, l.nodes), s.predicates[s.fixed:]
	if len(rest) == 0 || len(nodes) == 0 {
		return s.visitListed(c, origin, nodes, next)
	}
	if s.axis < precedingSiblingAxis && rest[0].isPositional() {
		return visitFiltered(c, c.Mark(), nodes, rest, next)
	}
	if k := rest[0].usableLookup(); k != nil {
		nodes = s.inReach(origin, k.candidates(c, l))
	}
	source := func(next visitor) visitor {
		return func(c *Context, origin xmldoc.Node) xmldoc.Node { return s.visitListed(c, origin, nodes, next) }
	}
	return filtering(source, rest, next)(c, origin)
}

// rangeOrElse returns the nodes of a path of one step as a range of its list, so that counting them visits none.
func (s *step) rangeOrElse(gather func(*Context, xmldoc.Node) []xmldoc.Node) func(*Context, xmldoc.Node) []xmldoc.Node {
	if !s.isListable || s.fixed < len(s.predicates) || s.axis < followingSiblingAxis {
		return gather
	}
	return func(c *Context, origin xmldoc.Node) []xmldoc.Node {
		if scope := s.largeScopeOf(origin); scope.Valid() {
			if l := c.listOf(s, scope); l != nil && (s.axis != precedingAxis || !c.hasAncestorOf(l, origin)) {
				return s.inReach(origin, l.nodes)
			}
		}
		return gather(c, origin)
	}
}

func (c *Context) hasAncestorOf(l *list, origin xmldoc.Node) bool {
	for n := origin.Parent(); n.Valid(); n = n.Parent() {
		if c.contains(l.nodes, n) {
			return true
		}
	}
	return false
}
