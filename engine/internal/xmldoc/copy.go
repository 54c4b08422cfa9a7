package xmldoc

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
		t.FlaggedText(e.value, e.flags)
		return t.lastText()
	case Attribute, Namespace:
		copied = t.addBeforeContent(e.kind, e.name, e.value)
		copied.entry().flags = e.flags
	case Comment, Instruction:
		t.unfold()
		copied = t.add(e.kind, e.name, e.value)
	case Element:
		copied = t.Open(e.name)
		if n.isInner() {
			for _, d := range n.inherited() {
				t.add(Namespace, d.Name(), d.Text())
			}
		}
		t.appendDescendants(from.entries[n.index()+1:e.end], n.index())
		t.Text(e.value)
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

// appendDescendants adds, under the open element, the entries that followed the element at an index.
func (t *Tree) appendDescendants(descendants []entry, of int32) {
	first := len(t.entries)
	shift := int32(first) - (of + 1)
	t.entries = append(t.entries, descendants...)
	for i := first; i < len(t.entries); i++ {
		e := &t.entries[i]
		e.end += shift
		if e.parent == of {
			e.parent = t.open
		} else {
			e.parent += shift
		}
	}
}

// CopyDocument adds a new document, copied from a document or an element. Unless it is nil, replace
// is asked about each attribute and element, and may give text to take the place of its content.
func (t *Tree) CopyDocument(n Node, replace func(Node) (text string, ok bool)) Node {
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

// copyReplacing walks the entries in order instead of recursing, and closes each element when its end is reached.
func (t *Tree) copyReplacing(top Node, replace func(Node) (string, bool)) {
	from, outside := top.tree, t.open
	i, end := top.index(), top.entry().end
	if top.Kind() == Document {
		i++
	}
	// ends holds where each open element ends in the original.
	ends := make([]int32, 0, 16)
	for i < end {
		n, e := Node{from, i << 1}, from.entries[i]
		i++
		if e.kind != Element {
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
				e.value, i = text, e.end
			}
			t.Text(e.value)
			ends = append(ends, e.end)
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
	for ; i < element.entry().end && from.entries[i].kind >= Attribute; i++ {
		a := from.entries[i]
		if a.kind == Attribute {
			if text, ok := replace(Node{from, i << 1}); ok {
				a.value = text
			}
		}
		t.entries[t.addSpanned(a.kind, a.name, a.value, int(a.start), int(a.stop))].flags = a.flags
	}
	return i
}

// Clone copies a document or an element to a document in a tree of its own, which owns its strings.
func Clone(n Node) Node {
	t := &Tree{entries: make([]entry, 0, n.entry().end-n.index()+1)}
	document := t.CopyDocument(n, nil)
	size := 0
	for i := range t.entries {
		size += len(t.entries[i].value)
	}
	t.scratch = make([]byte, 0, size)
	for i := range t.entries {
		t.entries[i].value = t.Keep(bytesOf(t.entries[i].value))
	}
	return document
}
