package design

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmledit"
)

// Kind is what a node stands for.
type Kind string

// The kinds of node. A Record is an element of a complex type, and a Field any other element.
// A Type is a named complex type, which is shown so that it can be edited even if no element has it.
const (
	Top       Kind = "schema"
	Type      Kind = "type"
	Record    Kind = "record"
	Field     Kind = "field"
	Attribute Kind = "attribute"
	Sequence  Kind = "sequence"
	Choice    Kind = "choice"
	All       Kind = "all"
	Any       Kind = "any"
)

// Node is one row of a schema's tree. A record's outermost sequence has no row, unless it is optional or repeats.
type Node struct {
	Kind   Kind
	Parent *Node

	schema *Schema
	// use is the XML at this place of the content. declaration is the same, or what that refers to.
	use, declaration *xmledit.Element
	// complexType is a record's, if it has one.
	complexType *xmledit.Element
	children    []*Node
	isExpanded  bool
	id          string
}

// Schema returns the schema whose tree the node is in.
func (n *Node) Schema() *Schema { return n.schema }

// IsGroup reports whether the node only arranges its children, and is no part of a message.
func (n *Node) IsGroup() bool { return n.Kind == Sequence || n.Kind == Choice || n.Kind == All }

// IsLeaf reports whether the node is a field or an attribute.
func (n *Node) IsLeaf() bool { return n.Kind == Field || n.Kind == Attribute }

// IsMember reports whether the node is an element or an attribute.
func (n *Node) IsMember() bool { return n.Kind == Record || n.IsLeaf() }

// IsRoot reports whether the node is a global element or a named type.
func (n *Node) IsRoot() bool { return n.Parent != nil && n.Parent.Kind == Top }

// Name returns the node's local name or, if it has none, a label such as <Choice>.
func (n *Node) Name() string {
	switch {
	case n.IsMember() || n.Kind == Type:
	case n.use.Is(xsd, "anyAttribute"):
		return "<AnyAttribute>"
	case n.use.Is(xsd, "group"):
		_, local := n.use.Resolve(n.use.Get("ref"))
		return "<Group:" + local + ">"
	default:
		return "<" + strings.ToUpper(string(n.Kind[:1])) + string(n.Kind[1:]) + ">"
	}
	if name, isDeclared := n.declaration.Lookup("name"); isDeclared {
		return strings.TrimSpace(name)
	}
	_, local := n.use.Resolve(n.use.Get("ref"))
	return local
}

// Namespace returns the namespace of an element or attribute in a message.
func (n *Node) Namespace() string {
	d := n.declaration
	if d.Get("ref") != "" {
		return n.schema.referenceIn(d, "ref").space
	}
	if d.Parent == d.File.Root || cmp.Or(d.Get("form"), d.File.Root.Get(d.Local+"FormDefault")) == "qualified" {
		return n.schema.documentOf(d).space
	}
	return ""
}

// Location returns the file that declares the node, and the declaration's place in that file's text.
func (n *Node) Location() (file string, span diag.Span) {
	return n.declaration.File.Name, n.declaration.Span
}

// Occurs returns how often the node must and may occur in its parent. Unbounded is -1.
func (n *Node) Occurs() (least, most int) {
	if n.Kind == Attribute {
		if n.use.Get("use") == "required" {
			return 1, 1
		}
		return 0, 1
	}
	return n.limit(MinOccurs), n.limit(MaxOccurs)
}

// limit returns the number in minOccurs or maxOccurs, or -1.
func (n *Node) limit(attribute string) int {
	text := n.use.Get(attribute)
	if text == "" {
		return 1
	}
	number, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil {
		return -1
	}
	return number
}

// Repeats reports whether the node may occur more than once in its parent.
func (n *Node) Repeats() bool {
	most := n.limit(MaxOccurs)
	return most > 1 || most < 0
}

// Repeater returns the nearest of the node and its ancestors that repeats, or nil.
func (n *Node) Repeater() *Node {
	for n != nil && !n.Repeats() {
		n = n.Parent
	}
	return n
}

// Owner returns the nearest ancestor that is no group.
func (n *Node) Owner() *Node {
	owner := n.Parent
	for owner != nil && owner.IsGroup() {
		owner = owner.Parent
	}
	return owner
}

// holder returns the node itself or, for a group, its owner.
func (n *Node) holder() *Node {
	if n.IsGroup() {
		return n.Owner()
	}
	return n
}

// Lineage returns the node's ancestors from its root down, and then the node.
func (n *Node) Lineage() []*Node {
	var lineage []*Node
	for ; n.Parent != nil; n = n.Parent {
		lineage = append(lineage, n)
	}
	slices.Reverse(lineage)
	return lineage
}

// IsRecursive reports whether the node has the content of one of its ancestors, and so no end.
func (n *Node) IsRecursive() bool {
	content := cmp.Or(n.complexType, n.declaration)
	for outer := n.Parent; outer != nil; outer = outer.Parent {
		if cmp.Or(outer.complexType, outer.declaration) == content {
			return true
		}
	}
	return false
}

// Members returns the elements and attributes directly inside the node, whatever groups they are in.
func (n *Node) Members() []*Node {
	members := make([]*Node, 0, len(n.Children()))
	for _, child := range n.Children() {
		switch {
		case child.IsMember():
			members = append(members, child)
		case child.IsGroup() && !child.IsRecursive():
			members = append(members, child.Members()...)
		}
	}
	return members
}

// Member returns the first member of some name, or nil. An attribute's name starts with @.
func (n *Node) Member(name string) *Node {
	for _, member := range n.Members() {
		if member.Step() == name {
			return member
		}
	}
	return nil
}

// Step returns the node's name as a step of a path: with an @ before it, if it is an attribute.
func (n *Node) Step() string {
	if n.Kind == Attribute {
		return "@" + n.Name()
	}
	return n.Name()
}

// ID names the node among all those of its schema, by its ancestors' names and its own.
func (n *Node) ID() string {
	if n.id == "" {
		n.Parent.nameChildren()
	}
	return n.id
}

// childID returns the ID of a child that some earlier siblings share their step with. The second gets #2 after it, and so on.
func childID(parent, step string, namesakes int) string {
	id := strings.TrimSuffix(parent, "/") + "/" + step
	if namesakes > 0 {
		id += "#" + strconv.Itoa(namesakes+1)
	}
	return id
}

// nameChildren gives all the children their IDs in one pass.
func (n *Node) nameChildren() {
	id := n.ID()
	seen := make(map[string]int, len(n.children))
	for _, child := range n.children {
		step := child.Step()
		child.id = childID(id, step, seen[step])
		seen[step]++
	}
}

// freshID returns the ID that the node has after the edits so far.
func (n *Node) freshID() string {
	if n.Parent == nil {
		return n.id
	}
	step, namesakes := n.Step(), 0
	for _, sibling := range n.Parent.children {
		if sibling == n {
			break
		}
		if sibling.Step() == step {
			namesakes++
		}
	}
	return childID(n.Parent.freshID(), step, namesakes)
}

// Find returns the node of an ID or, if there is none, its nearest ancestor that there is.
func (s *Schema) Find(id string) *Node {
	leadsThere := func(child *Node) bool {
		rest, isPrefix := strings.CutPrefix(id, child.ID())
		return isPrefix && (rest == "" || rest[0] == '/')
	}
	n := s.top
	for n.ID() != id {
		at := slices.IndexFunc(n.Children(), leadsThere)
		if at < 0 {
			break
		}
		n = n.children[at]
	}
	return n
}

// At returns the innermost node that is declared around an offset in the schema's own file, or nil.
func (s *Schema) At(offset int) *Node {
	var found *Node
	for _, n := range s.Distinct() {
		e := n.use
		isAround := e.File == s.main.File && e.Span.Start <= offset && offset < e.Span.End
		if isAround && (found == nil || e.Span.Start > found.use.Span.Start) {
			found = n
		}
	}
	return found
}

// Distinct returns the nodes of the tree from the top down, but looks inside each type only once.
func (s *Schema) Distinct() []*Node {
	nodes := []*Node{s.top}
	seen := map[*xmledit.Element]bool{}
	for i := 0; i < len(nodes); i++ {
		n := nodes[i]
		if content := cmp.Or(n.complexType, n.declaration); !n.IsLeaf() && !seen[content] {
			seen[content] = true
			nodes = append(nodes, n.Children()...)
		}
	}
	return nodes
}

// Index returns the node's place among its parent's children.
func (n *Node) Index() int { return slices.Index(n.Parent.children, n) }

// HasOwnContent reports whether the node's children are declared in place, rather than in a type or group that it names.
func (n *Node) HasOwnContent() bool { return n.use.Holds(cmp.Or(n.complexType, n.declaration)) }
