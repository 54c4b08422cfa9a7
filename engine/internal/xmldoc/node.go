package xmldoc

import (
	"iter"
	"strings"
)

// Node is a comparable reference to a node of a Tree. The zero value is no node.
type Node struct {
	tree *Tree
	// id is twice the node's index, plus one for the text that an element holds itself.
	id int32
}

func (n Node) index() int32   { return n.id >> 1 }
func (n Node) entry() *entry  { return &n.tree.entries[n.id>>1] }
func (n Node) end() int32     { return n.entry().end(n.index()) }
func (n Node) isFolded() bool { return n.id&1 != 0 }

// Valid reports whether n refers to a node.
func (n Node) Valid() bool { return n.tree != nil }

// Tree returns the tree that holds the node.
func (n Node) Tree() *Tree { return n.tree }

// Order rises with document order among the nodes of one tree.
func (n Node) Order() int { return int(n.id) }

// At returns the node that has an Order.
func (t *Tree) At(order int) Node { return Node{t, int32(order)} }

// Descendants returns how many stored nodes lie inside the node, attributes and declarations among them.
func (n Node) Descendants() int { return int(n.entry().descendants()) }

// Holds reports whether another node of the same tree lies inside this one.
func (n Node) Holds(other Node) bool { return n.id < other.id && other.index() < n.end() }

// Kind returns the type of the node.
func (n Node) Kind() Kind {
	if n.isFolded() {
		return Text
	}
	return n.entry().kind()
}

// Name returns the node's name, which is empty for text, comments and documents.
func (n Node) Name() *Name {
	if n.isFolded() {
		return noName
	}
	return n.entry().name
}

// Flags returns how a node was or will be written.
func (n Node) Flags() Flags { return n.entry().flags() }

// Text returns XPath's string value: for an element or document, all the text inside it.
func (n Node) Text() string {
	if e := n.entry(); !e.hasDescendants() {
		return e.value()
	}
	return n.descendantText()
}

// LeafText returns the text of an attribute, or of an element that has no attribute and no node but that text.
func (n Node) LeafText() (text string, isLeaf bool) {
	e := n.entry()
	return e.value(), !e.hasDescendants()
}

func (n Node) descendantText() string {
	var first string
	var all strings.Builder
	for i := n.index() + 1; i < n.end(); i++ {
		switch e := &n.tree.entries[i]; {
		case e.kind() > Text || !e.hasValue():
		case first == "":
			first = e.value()
		case all.Len() == 0:
			all.WriteString(first)
			fallthrough
		default:
			all.WriteString(e.value())
		}
	}
	if all.Len() == 0 {
		return first
	}
	return all.String()
}

// Parent returns the node's parent, or no node for a document.
func (n Node) Parent() Node {
	if n.isFolded() {
		return Node{n.tree, n.id - 1}
	}
	if parent := n.tree.parentOf(n.index()); parent != n.index() {
		return Node{n.tree, parent << 1}
	}
	return Node{}
}

// Document returns the document that holds the node.
func (n Node) Document() Node {
	index := n.index()
	for n.tree.entries[index].kind() != Document {
		index = n.tree.parentOf(index)
	}
	return Node{n.tree, index << 1}
}

// FirstChild returns the first element, text, comment or instruction inside the node.
func (n Node) FirstChild() Node {
	e := n.entry()
	if n.isFolded() || e.kind() > Element {
		return Node{}
	}
	if e.hasValue() {
		return Node{n.tree, n.id + 1}
	}
	for i := n.index() + 1; i < n.end(); i++ {
		if n.tree.entries[i].kind() < Attribute {
			return Node{n.tree, i << 1}
		}
	}
	return Node{}
}

// NextSibling returns the child that follows this one. It reads the entry's fields itself, to stay small enough to be inlined.
func (n Node) NextSibling() Node {
	rest := n.tree.entries[n.id>>1:]
	size := 1 - min(rest[0].extent, 0)
	// The entry after the descendants is a sibling if it is that much further from its parent.
	if n.id&1 != 0 || rest[0].link&kindMask >= link(Attribute) || int(size) == len(rest) || rest[size].link>>distanceShift != rest[0].link>>distanceShift+link(size) {
		return Node{}
	}
	return Node{n.tree, n.id + size<<1}
}

// PreviousSibling returns the child that precedes this one.
func (n Node) PreviousSibling() Node {
	e := n.entry()
	parent := e.parent(n.index())
	if n.isFolded() || e.kind() >= Attribute || n.index()-parent <= 1 {
		return Node{}
	}
	index := n.index() - 1
	for n.tree.parentOf(index) != parent {
		index = n.tree.parentOf(index)
	}
	if n.tree.entries[index].kind() >= Attribute {
		return Node{}
	}
	return Node{n.tree, index << 1}
}

// FirstElement returns the first child element: for a document, its root.
func (n Node) FirstElement() Node { return n.tree.elementIn(n.index()+1, n.end()) }

// NextElement returns the next sibling of a child that is an element.
func (n Node) NextElement() Node {
	if n.isFolded() {
		return Node{}
	}
	entries, i := n.tree.entries, n.index()
	e := &entries[i]
	parent := e.parent(i)
	end := entries[parent].end(parent)
	for i = e.end(i); i < end; i++ {
		if entries[i].kind() == Element {
			return Node{n.tree, i << 1}
		}
	}
	return Node{}
}

func (t *Tree) elementIn(from, end int32) Node {
	for ; from < end; from++ {
		if t.entries[from].kind() == Element {
			return Node{t, from << 1}
		}
	}
	return Node{}
}

// Child returns the first child element with the name.
func (n Node) Child(id ID) Node {
	entries := n.tree.entries
	for i, end := n.index()+1, n.end(); i < end; i = entries[i].next(i) {
		if e := &entries[i]; e.name.ID == id && e.kind() == Element {
			return Node{n.tree, i << 1}
		}
	}
	return Node{}
}

// Elements yields the child elements.
func (n Node) Elements() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := n.FirstElement(); child.Valid() && yield(child); {
			child = child.NextElement()
		}
	}
}

// Attributes yields an element's attributes, without its namespace declarations.
func (n Node) Attributes() iter.Seq[Node] { return n.beforeContent(Attribute) }

// Declarations yields the namespace declarations written on an element.
func (n Node) Declarations() iter.Seq[Node] { return n.beforeContent(Namespace) }

func (n Node) beforeContent(kind Kind) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		entries := n.tree.entries
		for i := n.index() + 1; int(i) < len(entries) && entries[i].kind() >= Attribute && entries[i].parent(i) == n.index(); i++ {
			if entries[i].kind() == kind && !yield(Node{n.tree, i << 1}) {
				return
			}
		}
	}
}

// Attr returns the attribute with the namespace and local name, or no node.
func (n Node) Attr(space, local string) Node {
	for attribute := range n.Attributes() {
		if name := attribute.Name(); name.Local == local && name.Space == space {
			return attribute
		}
	}
	return Node{}
}

// AttrText returns the value of an attribute in no namespace, or "".
func (n Node) AttrText(local string) string {
	if attribute := n.Attr("", local); attribute.Valid() {
		return attribute.Text()
	}
	return ""
}

// LookupPrefix returns the namespace that a prefix has at this node. The empty prefix always has one.
func (n Node) LookupPrefix(prefix string) (uri string, ok bool) {
	if prefix == "xml" {
		return XMLNamespace, true
	}
	for ; n.Valid(); n = n.Parent() {
		if name := n.Name(); n.Kind() == Element && name.Prefix == prefix {
			return name.Space, true
		}
		for declaration := range n.Declarations() {
			if declaration.Name().Local == prefix {
				return declaration.Text(), true
			}
		}
	}
	return "", prefix == ""
}
