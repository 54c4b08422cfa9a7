package xpath

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// namespaceNodes gives each element its own node for every namespace in scope, as the namespace
// axis needs. They are made on demand, as declarations on a stand-in element in a tree apart.
type namespaceNodes struct {
	tree     xmldoc.Tree
	standIns map[xmldoc.Node]xmldoc.Node
	owners   map[xmldoc.Node]xmldoc.Node
}

// Binding is a prefix and its namespace.
type Binding struct{ Prefix, Space string }

// InScope returns the namespaces in scope at an element, outermost first and without that of xml.
// It reuses the memory of room.
func InScope(room []Binding, element xmldoc.Node) []Binding {
	all := room[:0]
	var many map[string]bool // keeps a document with very many declarations linear
	add := func(prefix, space string) {
		if prefix == "xml" || many[prefix] || many == nil && slices.ContainsFunc(all, func(b Binding) bool { return b.Prefix == prefix }) {
			return
		}
		all = append(all, Binding{prefix, space})
		if many != nil {
			many[prefix] = true
		} else if len(all) == 32 {
			many = map[string]bool{}
			for _, b := range all {
				many[b.Prefix] = true
			}
		}
	}
	for n := element; n.Valid() && n.Kind() == xmldoc.Element; n = n.Parent() {
		start := len(all)
		for declaration := range n.Declarations() {
			add(declaration.Name().Local, declaration.Text())
		}
		add(n.Name().Prefix, n.Name().Space)
		for attribute := range n.Attributes() {
			if name := attribute.Name(); name.Prefix != "" {
				add(name.Prefix, name.Space)
			}
		}
		slices.Reverse(all[start:])
	}
	slices.Reverse(all)
	return slices.DeleteFunc(all, func(b Binding) bool { return b.Space == "" })
}

func (c *Context) namespaceStandIn(element xmldoc.Node) xmldoc.Node {
	if c.namespaces == nil {
		c.namespaces = &namespaceNodes{standIns: map[xmldoc.Node]xmldoc.Node{}, owners: map[xmldoc.Node]xmldoc.Node{}}
		c.namespaces.tree.OpenDocument()
	}
	s := c.namespaces
	standIn, made := s.standIns[element]
	if made {
		return standIn
	}
	standIn = s.tree.Open(element.Name())
	bindings := InScope(nil, element)
	for _, b := range slices.Insert(bindings, 0, Binding{"xml", xmldoc.XMLNamespace}) {
		c.Spend(10 + len(bindings))
		c.Charge(256)
		s.tree.Declare(xmldoc.NewName("", "", b.Prefix), b.Space)
	}
	s.tree.Close()
	s.standIns[element] = standIn
	s.owners[standIn] = element
	return standIn
}

// Parent returns a node's parent. Unlike Node.Parent, it is right for the nodes of the namespace axis.
func (c *Context) Parent(n xmldoc.Node) xmldoc.Node {
	if c.namespaces != nil && n.Tree() == &c.namespaces.tree {
		return c.namespaces.owners[n.Parent()]
	}
	return n.Parent()
}

// Root returns the document that holds a node.
func (c *Context) Root(n xmldoc.Node) xmldoc.Node {
	n, _ = c.anchor(n)
	return n.Document()
}

// Inlining alongNamespaces would stop its closure from inlining the iterator, which would then allocate.
//
//go:noinline
func alongNamespaces(test *nodeTest, next visitor) visitor {
	return func(c *Context, element xmldoc.Node) xmldoc.Node {
		if element.Kind() != xmldoc.Element {
			return xmldoc.Node{}
		}
		for n := range c.namespaceStandIn(element).Declarations() {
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

// fromNamespace follows an axis from a namespace node, by way of its element.
func (c *Context) fromNamespace(a axis, test *nodeTest, next visitor, n xmldoc.Node) (found xmldoc.Node) {
	if (a == selfAxis || a == descendantOrSelfAxis || a == ancestorOrSelfAxis) && test.matches(n) {
		found = visit(next, c, n)
	}
	var fromElement []axis
	switch a {
	case parentAxis:
		fromElement = []axis{selfAxis}
	case ancestorAxis, ancestorOrSelfAxis:
		fromElement = []axis{ancestorOrSelfAxis}
	case followingAxis:
		fromElement = []axis{descendantAxis, followingAxis}
	case precedingAxis:
		fromElement = []axis{precedingAxis}
	}
	for _, a := range fromElement {
		if !found.Valid() {
			found = along(a, test, next)(c, c.Parent(n))
		}
	}
	return found
}
