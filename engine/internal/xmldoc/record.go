package xmldoc

// These build a tree whose text is all in leaves, as a flat file's is. The open element must hold no text of its own.

// Fields is room for a run of whole elements. The caller counts them on its stack, where the processor
// need not wait for one field's stores before it can start on the next.
type Fields struct {
	first *entry
	link  link
}

// Reserve makes room for some more nodes.
func (t *Tree) Reserve(count int) {
	if cap(t.entries)-len(t.entries) < count {
		t.grow(count)
	}
}

// BeginFields returns room that has been reserved. Nothing else may change the tree until EndFields.
func (t *Tree) BeginFields(most int) Fields {
	count := len(t.entries)
	return Fields{&t.entries[:count+most][count], newLink(Element, int32(count)-t.open)}
}

// Set gives the first of the fields its name, text and span.
func (f Fields) Set(name *Name, text string, start, stop int) {
	f.first.set(name, text, f.link, start, stop)
}

// Rest returns the fields after the first. There must be room for one.
func (f Fields) Rest() Fields { return Fields{following(f.first), f.link + 1<<distanceShift} }

// EndFields makes the first so many fields part of the tree.
func (t *Tree) EndFields(count int) { t.entries = t.entries[:len(t.entries)+count] }

// FromEnd returns one of the last nodes. The very last is 1.
func (t *Tree) FromEnd(count int) Node { return Node{t, int32(len(t.entries)-count) << 1} }

// Field adds one such element.
func (t *Tree) Field(name *Name, text string, start, stop int) {
	t.addSpanned(Element, name, text, start, stop)
}

// OpenAt starts an element at an offset. CloseAt ends it.
func (t *Tree) OpenAt(name *Name, start int) { t.open = t.addSpanned(Element, name, "", start, start) }

// CloseAt ends the open element or document at an offset.
func (t *Tree) CloseAt(stop int) {
	t.entries[t.open].stop = uint32(stop)
	t.Close()
}

// FirstFieldStop returns the offset at which the first child of the open element ends. It must have one.
func (t *Tree) FirstFieldStop() int {
	i := t.open + 1
	for t.entries[i].kind() != Element {
		i++
	}
	return int(t.entries[i].stop)
}

// Stop returns the offset at which the first of the fields ends. It must have been set.
func (f Fields) Stop() int { return int(f.first.stop) }

// Leaves are a child and all that follows it inside its parent. While each is a leaf, the next is its sibling.
type Leaves struct{ entries []entry }

// Leaves returns the run that starts with an element.
func (n Node) Leaves() Leaves {
	return Leaves{n.tree.entries[n.index():n.tree.endOf(n.tree.parentOf(n.index()))]}
}

// Text returns the text at some place of the run, and whether that is an element of some name with nothing but text.
// Those before it must all have been such.
func (l Leaves) Text(index int, name ID) (text string, isLeaf bool) {
	if index >= len(l.entries) {
		return "", false
	}
	e := &l.entries[index]
	return e.value(), e.name.ID == name && e.kind() == Element && !e.hasDescendants()
}

// AfterLeaves returns the node at some place of the run that starts with n.
func (n Node) AfterLeaves(count int) Node { return Node{n.tree, n.id + int32(count)<<1} }
