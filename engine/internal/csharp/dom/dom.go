// Package dom is XML that can be changed, with the model of .NET's XmlDocument: namespace declarations are
// attributes, and a node keeps its identity as it moves.
//
// Code can build a tree of any depth, so nothing here recurses over one.
package dom

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Kind has the numbers of .NET's XmlNodeType.
type Kind uint8

// The kinds of node.
const (
	Element     Kind = 1
	Attribute   Kind = 2
	Text        Kind = 3
	CDATA       Kind = 4
	Instruction Kind = 7
	Comment     Kind = 8
	Document    Kind = 9
	Fragment    Kind = 11
	Whitespace  Kind = 13
	Declaration Kind = 17
)

// The namespaces of the prefixes xmlns and xml.
const (
	XMLNS = "http://www.w3.org/2000/xmlns/"
	XML   = "http://www.w3.org/XML/1998/namespace"
)

// A Name is that of an element or an attribute. An instruction has its target as Local.
type Name struct{ Prefix, Local, Space string }

// Qualified returns the name as it is written.
func (n Name) Qualified() string {
	if n.Prefix == "" {
		return n.Local
	}
	return n.Prefix + ":" + n.Local
}

// NameOf splits a qualified name. The prefixes xmlns and xml bring their own namespaces.
func NameOf(qualified, space string) Name {
	prefix, local, hasPrefix := strings.Cut(qualified, ":")
	if !hasPrefix {
		prefix, local = "", qualified
	}
	switch {
	case prefix == "xmlns" || qualified == "xmlns":
		space = XMLNS
	case prefix == "xml":
		space = XML
	}
	return Name{prefix, local, space}
}

// declared returns the prefix that a namespace declaration binds.
func (n Name) declared() string {
	if n.Prefix == "" {
		return ""
	}
	return n.Local
}

// A Node is any part of a document. Change one only by its methods.
type Node struct {
	Name
	Kind Kind
	// HasEndTag marks an element that is written as two tags even when it is empty.
	HasEndTag bool
	// KeepsSpace is a document's PreserveWhitespace.
	KeepsSpace bool
	// IsLinq marks a document of LINQ to XML. Its names take their prefixes from the declarations around them.
	IsLinq bool
	Value  string
	// Parent is, for an attribute, its element.
	Parent, First, Last, Previous, Next *Node
	Attributes                          []*Node
	// Owner is the document that made the node. A document owns itself.
	Owner *Node
	// Object is for the caller, so that a node is one object however it is reached.
	Object any
	// Version counts the changes to its list of children.
	Version int
	frozen  *Snapshot // of a document
}

// NewDocument returns an empty document.
func NewDocument() *Node {
	document := &Node{Kind: Document}
	document.Owner = document
	return document
}

// New returns a node of the same document, which has no parent yet.
func (n *Node) New(kind Kind, name Name, value string) *Node {
	return &Node{Kind: kind, Name: name, Value: value, Owner: n.Owner}
}

// IsText is true for text of any kind.
func (n *Node) IsText() bool { return n.Kind == Text || n.Kind == CDATA || n.Kind == Whitespace }

// IsContainer is true for the nodes that can have children.
func (n *Node) IsContainer() bool {
	return n.Kind == Element || n.Kind == Document || n.Kind == Fragment
}

// NodeName is XmlNode.Name.
func (n *Node) NodeName() string {
	if n.Local != "" {
		return n.Qualified()
	}
	return map[Kind]string{
		Text: "#text", CDATA: "#cdata-section", Comment: "#comment", Document: "#document", Fragment: "#document-fragment", Whitespace: "#whitespace",
	}[n.Kind]
}

// Walk visits a node and all below it in document order. Leave, which may be nil, is called after a node's children.
func (n *Node) Walk(enter, leave func(*Node)) {
	for at := n; ; at = at.Next {
		enter(at)
		for at.First != nil {
			at = at.First
			enter(at)
		}
		for {
			if leave != nil {
				leave(at)
			}
			if at == n {
				return
			}
			if at.Next != nil {
				break
			}
			at = at.Parent
		}
	}
}

// Root returns the outermost node around this one, and how far away that is.
func (n *Node) Root() (root *Node, depth int) {
	for root = n; root.Parent != nil; root = root.Parent {
		depth++
	}
	return root, depth
}

// NodeSize is about the memory that a node takes, without its text.
const NodeSize = 256

// Size is about the memory that a node and all below it take.
func (n *Node) Size() (size int) {
	n.Walk(func(at *Node) {
		size += NodeSize + len(at.Value)
		for _, attribute := range at.Attributes {
			size += NodeSize + len(attribute.Value)
		}
	}, nil)
	return size
}

// FirstElement returns the first child that is an element, or nil.
func (n *Node) FirstElement() *Node {
	child := n.First
	for child != nil && child.Kind != Element {
		child = child.Next
	}
	return child
}

// InnerText returns all the text below a container, and the value of any other node.
func (n *Node) InnerText() string {
	if !n.IsContainer() {
		return n.Value
	}
	var text strings.Builder
	n.Walk(func(at *Node) {
		if at.IsText() {
			text.WriteString(at.Value)
		}
	}, nil)
	return text.String()
}

func (n *Node) changed() { n.Owner.frozen = nil }

// SetValue sets the value of a node that is not a container.
func (n *Node) SetValue(value string) {
	n.Value = value
	n.changed()
}

// Rename changes the name.
func (n *Node) Rename(name Name) {
	n.Name = name
	n.changed()
}

// Adopt gives a node and all below it to another document, and returns how many nodes that are.
func (n *Node) Adopt(owner *Node) (count int) {
	n.Walk(func(at *Node) {
		count++
		at.Owner = owner
		for _, attribute := range at.Attributes {
			attribute.Owner = owner
		}
	}, nil)
	return count
}

// writtenName returns the name with the prefix that it is written with.
func (n *Node) writtenName() Name {
	if !n.Owner.IsLinq || n.Space == "" || n.Space == XMLNS || n.Space == XML {
		return n.Name
	}
	for around := n; around != nil; around = around.Parent {
		for _, a := range around.Attributes {
			if a.Space == XMLNS && a.Value == n.Space && (a.Prefix != "" || n.Kind == Element) {
				return Name{a.declared(), n.Local, n.Space}
			}
		}
	}
	return Name{Local: n.Local, Space: n.Space}
}

// Remove takes a child or an attribute from its parent, if it has one.
func (n *Node) Remove() {
	parent := n.Parent
	if parent == nil {
		return
	}
	n.changed()
	n.Parent = nil
	if n.Kind == Attribute {
		parent.Attributes = slices.DeleteFunc(parent.Attributes, func(a *Node) bool { return a == n })
		return
	}
	*linkAfter(parent, n.Previous) = n.Next
	*linkBefore(parent, n.Next) = n.Previous
	n.Previous, n.Next = nil, nil
	parent.HasEndTag = !parent.Owner.IsLinq
	parent.Version++
}

// linkAfter returns the pointer to what follows a child, or to the first child if that is nil.
func linkAfter(parent, child *Node) **Node {
	if child == nil {
		return &parent.First
	}
	return &child.Next
}

func linkBefore(parent, child *Node) **Node {
	if child == nil {
		return &parent.Last
	}
	return &child.Previous
}

// Insert moves a node to before a child, or to the end if that is nil. Of a fragment, it moves the children.
func (n *Node) Insert(child, before *Node) {
	if child.Kind == Fragment {
		for child.First != nil {
			n.Insert(child.First, before)
		}
		return
	}
	if child == before {
		return
	}
	child.Remove()
	child.Parent = n
	child.Previous = *linkBefore(n, before)
	child.Next = before
	*linkAfter(n, child.Previous) = child
	*linkBefore(n, before) = child
	n.Version++
	n.changed()
}

// Append adds a new node after the children, and returns it.
func (n *Node) Append(kind Kind, name Name, value string) *Node {
	child := n.New(kind, name, value)
	n.Insert(child, nil)
	return child
}

// Clear removes the children.
func (n *Node) Clear() {
	for n.First != nil {
		n.First.Remove()
	}
}

// Attr returns the attribute with a local name in a namespace, or nil.
func (n *Node) Attr(local, space string) *Node {
	for _, a := range n.Attributes {
		if a.Local == local && a.Space == space {
			return a
		}
	}
	return nil
}

// SetAttribute adds an attribute at the end, in place of any other of its name.
func (n *Node) SetAttribute(attribute *Node) {
	if old := n.Attr(attribute.Local, attribute.Space); old != nil {
		old.Remove()
	}
	attribute.Remove()
	attribute.Parent = n
	n.Attributes = append(n.Attributes, attribute)
	n.changed()
}

// Bindings returns the namespaces in scope at a node, by their prefixes.
func (n *Node) Bindings() map[string]string {
	bound := map[string]string{}
	bind := func(prefix, space string) {
		if _, isBound := bound[prefix]; !isBound {
			bound[prefix] = space
		}
	}
	if n.Kind == Document && n.FirstElement() != nil {
		n = n.FirstElement()
	}
	for ; n != nil; n = n.Parent {
		for _, a := range n.Attributes {
			if a.Space == XMLNS {
				bind(a.declared(), a.Value)
			}
		}
		if n.Kind == Element {
			bind(n.Prefix, n.Space)
		}
	}
	return bound
}

// Clone copies a node for a document, with its children if deep is set. Each pair is told to copied, if that is set.
func (n *Node) Clone(owner *Node, deep bool, copied func(original, twin *Node)) *Node {
	one := func(original *Node) *Node {
		twin := owner.New(original.Kind, original.Name, original.Value)
		if original.Kind == Document {
			owner = NewDocument()
			twin = owner
		}
		twin.HasEndTag = original.HasEndTag
		twin.KeepsSpace = original.KeepsSpace
		twin.IsLinq = original.IsLinq
		if copied != nil {
			copied(original, twin)
		}
		return twin
	}
	withAttributes := func(original *Node) *Node {
		twin := one(original)
		for _, a := range original.Attributes {
			attribute := one(a)
			attribute.Parent = twin
			twin.Attributes = append(twin.Attributes, attribute)
		}
		return twin
	}
	top := withAttributes(n)
	if !deep {
		return top
	}
	open := top
	n.Walk(func(at *Node) {
		if at != n {
			twin := withAttributes(at)
			open.Insert(twin, nil)
			open = twin
		}
	}, func(*Node) { open = open.Parent })
	return top
}

// IsName reports whether a qualified name may be written in XML.
func IsName(qualified string) bool {
	prefix, local, hasPrefix := strings.Cut(qualified, ":")
	return xmldoc.IsName(prefix) && (!hasPrefix || xmldoc.IsName(local) && !strings.Contains(local, ":"))
}
