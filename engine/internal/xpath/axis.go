package xpath

import "github.com/debatch/debatch/engine/internal/xmldoc"

type axis uint8

const (
	childAxis axis = iota
	attributeAxis
	selfAxis
	descendantAxis
	descendantOrSelfAxis
	namespaceAxis // this and the axes after it depend on nodes outside the origin
	parentAxis
	followingSiblingAxis
	followingAxis
	ancestorAxis // this and the axes after it run backwards
	ancestorOrSelfAxis
	precedingSiblingAxis
	precedingAxis
)

var axisNames = [...]string{
	"child", "attribute", "self", "descendant", "descendant-or-self", "namespace", "parent",
	"following-sibling", "following", "ancestor", "ancestor-or-self", "preceding-sibling", "preceding",
}

// A visitor is given nodes one by one. It returns a valid node to stop the search with that result.
// A nil visitor stops at the first node.
type visitor = func(c *Context, n xmldoc.Node) xmldoc.Node

func visit(next visitor, c *Context, n xmldoc.Node) xmldoc.Node {
	if next == nil {
		return n
	}
	return next(c, n)
}

func collect(c *Context, n xmldoc.Node) xmldoc.Node {
	c.push(n)
	return xmldoc.Node{}
}

// where returns a visitor that passes on only the nodes for which a test holds. The test may be nil.
func where(holds func(*Context, xmldoc.Node) bool, next visitor) visitor {
	if holds == nil {
		return next
	}
	return func(c *Context, n xmldoc.Node) xmldoc.Node {
		if !holds(c, n) {
			return xmldoc.Node{}
		}
		return visit(next, c, n)
	}
}

// nodeTest is a name test or a node type.
type nodeTest struct {
	anyKind, anySpace, anyLocal bool
	kind                        xmldoc.Kind
	space, local                string
	id                          xmldoc.ID // set when both parts of the name are
}

func (t *nodeTest) isExact() bool { return !t.anySpace && !t.anyLocal }

func (t *nodeTest) matches(n xmldoc.Node) bool {
	return t.anyKind || n.Kind() == t.kind && t.matchesName(n.Name())
}

func (t *nodeTest) matchesName(name *xmldoc.Name) bool {
	if t.isExact() {
		return name.ID == t.id
	}
	return (t.anySpace || name.Space == t.space) && (t.anyLocal || name.Local == t.local)
}

// along returns a visitor that passes to next the nodes on an axis that meet a test, nearest first.
func along(a axis, test *nodeTest, next visitor) visitor {
	switch {
	case a == childAxis && test.kind == xmldoc.Element && test.isExact():
		return alongNamedChildren(test.id, next)
	case a == childAxis && test.kind == xmldoc.Text && next == nil:
		return firstText
	case a == attributeAxis:
		return alongAttributes(test, next)
	case a == namespaceAxis:
		return alongNamespaces(test, next)
	case a == selfAxis && test.anyKind && next != nil:
		return next
	}
	start, advance := a.walk(test.kind == xmldoc.Element)
	return func(c *Context, origin xmldoc.Node) xmldoc.Node {
		if origin.Kind() == xmldoc.Namespace {
			return c.fromNamespace(a, test, next, origin)
		}
		for n := start(origin); n.Valid(); n = advance(origin, n) {
			c.Spend(1)
			if !test.matches(n) {
				continue
			}
			if found := visit(next, c, n); found.Valid() {
				return found
			}
		}
		return xmldoc.Node{}
	}
}

func alongNamedChildren(id xmldoc.ID, next visitor) visitor {
	if next == nil {
		return func(c *Context, parent xmldoc.Node) xmldoc.Node {
			if isLarge(parent) {
				return c.childrenNamed(parent, id).first
			}
			return parent.Child(id)
		}
	}
	return func(c *Context, parent xmldoc.Node) xmldoc.Node {
		var named namesakes
		if isLarge(parent) {
			named = c.childrenNamed(parent, id)
		} else {
			named.first = parent.Child(id)
		}
		for n := named.first; n.Valid(); n = n.NextElement() {
			c.Spend(1)
			if n.Name().ID != id {
				continue
			}
			if found := next(c, n); found.Valid() || n == named.last {
				return found
			}
		}
		return xmldoc.Node{}
	}
}

func firstText(c *Context, parent xmldoc.Node) xmldoc.Node {
	n := parent.FirstChild()
	for n.Valid() && n.Kind() != xmldoc.Text {
		c.stepsToPoll--
		n = n.NextSibling()
	}
	return n
}

// Inlining alongAttributes would stop its closure from inlining the iterator, which would then allocate.
//
//go:noinline
func alongAttributes(test *nodeTest, next visitor) visitor {
	return func(c *Context, element xmldoc.Node) xmldoc.Node {
		for n := range element.Attributes() {
			c.stepsToPoll--
			if !test.matches(n) {
				continue
			}
			if found := visit(next, c, n); found.Valid() {
				return found
			}
		}
		return xmldoc.Node{}
	}
}

// walk returns how to find an axis's first node and each next one.
func (a axis) walk(onlyElements bool) (start func(origin xmldoc.Node) xmldoc.Node, advance func(origin, n xmldoc.Node) xmldoc.Node) {
	self := func(origin xmldoc.Node) xmldoc.Node { return origin }
	stop := func(_, _ xmldoc.Node) xmldoc.Node { return xmldoc.Node{} }
	nextSibling := func(_, n xmldoc.Node) xmldoc.Node { return n.NextSibling() }
	parent := func(_, n xmldoc.Node) xmldoc.Node { return n.Parent() }
	firstChild, within := xmldoc.Node.FirstChild, nextWithin
	if onlyElements {
		firstChild = xmldoc.Node.FirstElement
		within = nextElementWithin
	}
	switch a {
	case childAxis:
		if onlyElements {
			return firstChild, func(_, n xmldoc.Node) xmldoc.Node { return n.NextElement() }
		}
		return firstChild, nextSibling
	case descendantAxis:
		return firstChild, within
	case descendantOrSelfAxis:
		return self, within
	case parentAxis:
		return xmldoc.Node.Parent, stop
	case ancestorAxis:
		return xmldoc.Node.Parent, parent
	case ancestorOrSelfAxis:
		return self, parent
	case followingSiblingAxis:
		return xmldoc.Node.NextSibling, nextSibling
	case precedingSiblingAxis:
		return xmldoc.Node.PreviousSibling, func(_, n xmldoc.Node) xmldoc.Node { return n.PreviousSibling() }
	case followingAxis:
		return firstFollowing, func(_, n xmldoc.Node) xmldoc.Node { return nextWithin(xmldoc.Node{}, n) }
	case precedingAxis:
		return func(origin xmldoc.Node) xmldoc.Node { return nextPreceding(origin, origin) }, nextPreceding
	}
	return self, stop
}

// nextWithin returns the node after n in document order, while that is inside root.
func nextWithin(root, n xmldoc.Node) xmldoc.Node {
	if child := n.FirstChild(); child.Valid() {
		return child
	}
	return afterWithin(root, n)
}

func afterWithin(root, n xmldoc.Node) xmldoc.Node {
	for ; n != root; n = n.Parent() {
		if sibling := n.NextSibling(); sibling.Valid() {
			return sibling
		}
	}
	return xmldoc.Node{}
}

func nextElementWithin(root, n xmldoc.Node) xmldoc.Node {
	next := n.FirstElement()
	for ; !next.Valid() && n != root; n = n.Parent() {
		next = n.NextElement()
	}
	return next
}

func firstFollowing(origin xmldoc.Node) xmldoc.Node {
	if origin.Kind() == xmldoc.Attribute {
		return nextWithin(xmldoc.Node{}, origin.Parent())
	}
	return afterWithin(xmldoc.Node{}, origin)
}

// Previous returns the node before n in document order, which may be its parent.
func Previous(n xmldoc.Node) xmldoc.Node {
	sibling := n.PreviousSibling()
	if !sibling.Valid() {
		return n.Parent()
	}
	// Go down to the last descendant of the sibling.
	for next := sibling.FirstChild(); next.Valid(); {
		sibling = next
		next = next.NextSibling()
		if !next.Valid() {
			next = sibling.FirstChild()
		}
	}
	return sibling
}

// nextPreceding steps backwards in document order, and passes over the ancestors of the origin.
func nextPreceding(origin, n xmldoc.Node) xmldoc.Node {
	for n = Previous(n); n.Valid(); n = Previous(n) {
		for origin.Order() > n.Order() {
			origin = origin.Parent()
		}
		if origin != n {
			break
		}
	}
	return n
}
