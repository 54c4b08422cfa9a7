package xmldoc

import "github.com/debatch/debatch/engine/internal/memory"

// Copy adds a deep copy of a node under the open node, and returns it. An element brings the
// namespaces in scope; a document brings its children, and gives the open node. Strings are shared.
func (t *Tree) Copy(n Node) Node {
	from, e := n.tree, *n.entry()
	var copied Node
	switch n.Kind() {
	case Document:
		for child := n.FirstChild(); child.Valid(); child = child.NextSibling() {
			t.Copy(child)
		}
		return t.Current()
	case Text:
		t.FlaggedText(e.value(), e.flags())
		return t.lastText()
	case Attribute, Namespace:
		copied = t.addBeforeContent(e.kind(), e.name, e.value())
		copied.entry().setFlags(e.flags())
	case Comment, Instruction:
		t.unfold()
		copied = t.add(e.kind(), e.name, e.value())
	case Element:
		copied = t.Open(e.name)
		if n.isInner() {
			for _, d := range n.inherited() {
				t.add(Namespace, d.Name(), d.Text())
			}
		}
		t.appendDescendants(from.entries[n.index()+1 : n.end()])
		t.Text(e.value())
		t.Close()
	}
	copied.SetSpan(int(e.start), int(e.stop))
	return copied
}

// lastText returns the text node that was added or extended last.
func (t *Tree) lastText() Node {
	last := Node{t, int32(len(t.entries)-1) << 1}
	if last.Kind() == Element {
		last.id++
	}
	return last
}

// appendDescendants adds the descendants of an element under the open one.
func (t *Tree) appendDescendants(descendants []entry) {
	if cap(t.entries)-len(t.entries) < len(descendants) {
		t.grow(len(descendants))
	}
	first := int32(len(t.entries))
	t.entries = append(t.entries, descendants...)
	if first == t.open+1 {
		return
	}
	// Inherited declarations stand between the children and their parent now.
	for child := first; int(child) < len(t.entries); child = t.endOf(child) {
		t.entries[child].setParent(child, t.open)
	}
}

// CopyDocument adds a new document, copied from a document or an element. Unless it is nil, replace
// is asked about each attribute and element, and may give text to take the place of its content.
func (t *Tree) CopyDocument(n Node, replace func(Node) (text string, ok bool)) Node {
	if size := n.Size(); size >= ManyNodes && cap(t.entries)-len(t.entries) < size {
		t.grow(size + size/32)
	}
	document := t.OpenDocument()
	document.SetSpan(n.Span().Start, n.Span().End)
	if replace == nil {
		t.Copy(n)
	} else {
		t.copyReplacing(n, replace)
	}
	t.Close()
	return document
}

// Adopt adds a document of another tree exactly as it is, and returns it. Strings are shared.
func (t *Tree) Adopt(document Node) Node {
	start := int32(len(t.entries))
	t.entries = memory.Append(t.entries, document.subtree()...)
	return Node{t, start << 1}
}

// copyReplacing walks the entries in order instead of recursing, and closes each element when its end is reached.
func (t *Tree) copyReplacing(top Node, replace func(Node) (string, bool)) {
	from, outside := top.tree, t.open
	i, end := top.index(), top.end()
	if top.Kind() == Document {
		i++
	}
	// ends holds where each open element ends in the original.
	ends := make([]int32, 0, 16)
	for i < end {
		n, e := Node{from, i << 1}, from.entries[i]
		i++
		if e.kind() != Element {
			t.Copy(n)
		} else {
			t.Open(e.name).SetSpan(int(e.start), int(e.stop))
			if n == top {
				for _, d := range n.inherited() {
					t.add(Namespace, d.Name(), d.Text())
				}
			}
			i = t.copyAttributes(n, replace)
			if text, ok := replace(n); ok {
				t.Text(text)
				i = n.end()
			} else {
				t.Text(e.value())
			}
			ends = append(ends, n.end())
		}
		for t.open != outside && ends[len(ends)-1] == i {
			t.Close()
			ends = ends[:len(ends)-1]
		}
	}
}

// copyAttributes returns the index of the entry after the element's attributes and declarations.
func (t *Tree) copyAttributes(element Node, replace func(Node) (string, bool)) int32 {
	from, i := element.tree, element.index()+1
	for ; i < element.end() && from.entries[i].kind() >= Attribute; i++ {
		a := from.entries[i]
		if a.kind() == Attribute {
			if text, ok := replace(Node{from, i << 1}); ok {
				a.setValue(text)
			}
		}
		t.entries[t.addSpanned(a.kind(), a.name, a.value(), int(a.start), int(a.stop))].setFlags(a.flags())
	}
	return i
}
