package csharp

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// A message's strings and nodes are borrowed: their memory is used again for a later message. A class that
// keeps state may hold on to them, so it gets a copy of each string as it arrives. Nodes must keep their
// identity while the message lasts, so they are copied afterwards, and only if a static field has them.

// borrow notes the trees of nodes that are passed to the script.
func (in *Instance) borrow(nodes []xmldoc.Node) {
	for _, n := range nodes {
		if !slices.Contains(in.borrowed, n.Tree()) {
			in.borrowed = append(in.borrowed, n.Tree())
		}
	}
}

// EndMessage must be called before the trees that were passed to the script are used again.
func (in *Instance) EndMessage() {
	if len(in.borrowed) == 0 {
		return
	}
	copies := map[xmldoc.Node]xmldoc.Node{}
	own := func(n *xmldoc.Node) {
		if !slices.Contains(in.borrowed, n.Tree()) {
			return
		}
		if _, isCopied := copies[*n]; !isCopied {
			pairNodes(n.Document(), xmldoc.Clone(n.Document()), copies)
		}
		*n = copies[*n]
	}
	seen := map[*object]bool{}
	for pending := in.staticValues(); len(pending) > 0; pending = pending[1:] {
		o := pending[0].object()
		if o == nil || seen[o] {
			continue
		}
		seen[o] = true
		pending = append(pending, o.items...)
		switch data := o.data.(type) {
		case *navigator:
			own(&data.node)
		case *nodeList:
			for i := range data.nodes {
				own(&data.nodes[i])
			}
		}
	}
	in.borrowed = nil
}

// staticValues returns the values of the static fields whose types could lead to a node.
func (in *Instance) staticValues() (values []value) {
	for _, field := range in.class.fields {
		if field.isStatic && field.t.mayHoldNodes() {
			values = append(values, in.stack[field.slot])
		}
	}
	return append(values, slices.Concat(in.statics...)...)
}

func (t *typ) mayHoldNodes() bool {
	switch {
	case t.rank > 0:
		return t.element.mayHoldNodes()
	case t.args != nil:
		return slices.ContainsFunc(t.args, (*typ).mayHoldNodes)
	}
	return !t.isImmutable()
}

// pairNodes notes, for a node and all within it, the same node in a copy.
func pairNodes(original, copied xmldoc.Node, copies map[xmldoc.Node]xmldoc.Node) {
	copies[original] = copied
	if original.Kind() == xmldoc.Element {
		for attribute := range original.Attributes() {
			copies[attribute] = copied.Attr(attribute.Name().Space, attribute.Name().Local)
		}
	}
	twin := copied.FirstChild()
	for child := original.FirstChild(); child.Valid(); child = child.NextSibling() {
		pairNodes(child, twin, copies)
		twin = twin.NextSibling()
	}
}
