package btm

import (
	"slices"
	"strconv"
	"strings"
)

// TreeKind says what a node of a graph's tree stands for.
type TreeKind string

// The kinds. A group is any node that no message holds, such as <Sequence> or <Any>.
const (
	RecordKind    TreeKind = "record"
	FieldKind     TreeKind = "field"
	AttributeKind TreeKind = "attribute"
	GroupKind     TreeKind = "group"
)

// TreeNode is one row of a schema tree. A schema may be recursive or enormous, so children are made when asked for.
type TreeNode struct {
	ID, Name string
	Kind     TreeKind
	Parent   *TreeNode
	Depth    int
	// Linked is true if a link or a constant ends at the node or below it, and Fed if a link ends at the node itself.
	Linked, Fed       bool
	Optional, Repeats bool
	// HasText is true of a field, an attribute and a record of simple content. Type is then its built-in type, if known.
	HasText bool
	Type    string
	// Recurs is true of an element that lies inside another of its type.
	Recurs bool
	// Constant is the value that the map gives a target node, as the map spells it. ConstantPath is the path there.
	Constant, ConstantPath string

	node *node
	tree *drawnTree
	// position tells apart siblings that a path would take for one another, counting from 1. It is 0 without any.
	position int
	children []*TreeNode
	isListed bool
}

// drawnTree is what the nodes of one tree share.
type drawnTree struct {
	// testsNamespaces says that the map's paths name the namespace of each step.
	testsNamespaces bool
	constants       map[*node]spelledConstant
	made            map[*node]*TreeNode
	// byID has all that were made, but for the roots.
	byID map[string]*TreeNode
}

type spelledConstant struct{ value, path string }

func (t *drawnTree) newNode(n *node, parent *TreeNode, prefix string) *TreeNode {
	made := &TreeNode{
		ID: prefix + "/" + n.sigil() + n.label, Name: n.label, Kind: GroupKind, Parent: parent,
		Linked: n.linked, Fed: len(n.inputs) > 0, Optional: n.optional, Repeats: n.repeats,
		HasText:  n.isField() || n.kind == elementNode && n.typ.SimpleContent,
		Recurs:   n.kind == elementNode && n.typ.Complex && n.recurs(),
		Constant: t.constants[n].value, ConstantPath: t.constants[n].path,
		node: n, tree: t,
	}
	switch {
	case n.kind == attributeNode:
		made.Kind = AttributeKind
	case n.isField():
		made.Kind = FieldKind
	case n.kind == elementNode:
		made.Kind = RecordKind
	}
	if made.HasText && n.typ != nil {
		made.Type = n.typ.Builtin
	}
	if parent != nil {
		made.Depth = parent.Depth + 1
	}
	t.made[n] = made
	return made
}

// Children returns the nodes directly below this one, in the mapper's order.
func (t *TreeNode) Children() []*TreeNode {
	if t.isListed {
		return t.children
	}
	t.isListed = true
	shown := t.node.shownChildren()
	t.children = slices.Grow(t.children, len(shown))
	// Few children share an ID. The first of those has it in byID, and keeps it.
	namesakes := map[*TreeNode][]*TreeNode{}
	for _, n := range shown {
		child := t.tree.newNode(n, t, t.ID)
		t.children = append(t.children, child)
		if first := t.tree.byID[child.ID]; first != nil && first.Parent == t {
			namesakes[first] = append(namesakes[first], child)
		} else {
			t.tree.byID[child.ID] = child
		}
	}
	for first, others := range namesakes {
		t.tree.tellApart(append([]*TreeNode{first}, others...))
		for _, child := range others {
			t.tree.byID[child.ID] = child
		}
	}
	return t.children
}

// tellApart numbers siblings of one name. A path counts those that its step matches, which may include the namespace.
// An ID counts by name alone.
func (t *drawnTree) tellApart(namesakes []*TreeNode) {
	total, matched := map[string]int{}, map[string]int{}
	for _, each := range namesakes {
		total[t.step(each.node, 0)]++
	}
	for i, each := range namesakes {
		if step := t.step(each.node, 0); total[step] > 1 {
			matched[step]++
			each.position = matched[step]
		}
		if i > 0 {
			each.ID += "[" + strconv.Itoa(i+1) + "]"
		}
	}
}

// shownChildren returns a node's children in the mapper. An element whose type has derived types shows <Equivalent>,
// whose variants repeat its content. So its own children are shown only if a link needs one of them.
func (n *node) shownChildren() []*node {
	var shown []*node
	for _, child := range n.childNodes() {
		if child.isHidden() {
			shown = append(shown, child.childNodes()...)
		} else {
			shown = append(shown, child)
		}
	}
	switch {
	case n.kind != elementNode || len(n.typ.Derived) == 0:
		return shown
	case slices.ContainsFunc(n.childNodes(), func(child *node) bool { return child.linked }):
		return append([]*node{n.variants()}, shown...)
	}
	return []*node{n.variants()}
}

// isHidden reports whether a node is a sequence that holds all of a record's content. Visual Studio takes that for
// part of the record, however often it may occur, and leaves it out of trees and paths.
func (n *node) isHidden() bool {
	return n.label == "<Sequence>" && n.parent.typ != nil && n.particle == n.parent.typ.Content
}

// IsLeaf reports whether a node has no children, without making those that it has.
func (t *TreeNode) IsLeaf() bool { return len(t.node.shownChildren()) == 0 }

// find returns the tree's node for one of the schema's, and makes those on the way to it.
func (t *drawnTree) find(n *node) *TreeNode {
	if n.isHidden() {
		return t.find(n.parent)
	}
	if t.made[n] == nil {
		t.find(n.parent).Children()
	}
	return t.made[n]
}

// Node returns the node of an ID, or nil.
func (g *Graph) Node(id string) *TreeNode {
	for _, root := range [...]*TreeNode{g.Source.Root, g.Target.Root} {
		if root != nil && strings.HasPrefix(id, root.ID) {
			return root.descendant(id)
		}
	}
	return nil
}

// descendant returns the node of an ID that starts with this one's, or nil. It makes those on the way to it.
func (t *TreeNode) descendant(id string) *TreeNode {
	for t != nil && len(t.ID) < len(id) {
		t.Children()
		end := len(id)
		if slash := strings.IndexByte(id[len(t.ID)+1:], '/'); slash >= 0 {
			end = len(t.ID) + 1 + slash
		}
		t = t.tree.byID[id[:end]]
	}
	return t
}

// String returns the node's path for a reader, such as Order/Line/@id.
func (t *TreeNode) String() string {
	if t.Kind == GroupKind {
		return t.node.String() + "/" + t.Name
	}
	return t.node.String()
}

// Path returns what Visual Studio writes in a map to name the node.
func (t *TreeNode) Path() string {
	if t.Parent == nil {
		return t.tree.step(&node{label: "<Schema>", name: t.node.name}, 0) + t.tree.step(t.node, 0)
	}
	return t.Parent.Path() + t.tree.step(t.node, t.position)
}

// step writes one step of a path, which parsePath reads.
func (t *drawnTree) step(n *node, position int) string {
	tests := "local-name()='" + n.label + "'"
	if t.testsNamespaces && n.name != nil {
		tests += " and namespace-uri()='" + n.name.Space + "'"
	}
	if position > 0 {
		tests += " and position()='" + strconv.Itoa(position) + "'"
	}
	return "/" + n.sigil() + "*[" + tests + "]"
}
