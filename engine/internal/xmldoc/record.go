package xmldoc

// These build a tree whose text is all in leaves, as a flat file's is. The open element must hold no text of its own.

// Fields is room for a run of whole elements. The caller counts them on its stack, where the processor
// need not wait for one field's stores before it can start on the next.
type Fields struct {
	room []entry
	// first is the link of the first.
	first link
}

// Reserve makes room for some more nodes.
func (t *Tree) Reserve(count int) {
	if cap(t.entries)-len(t.entries) < count {
		t.grow(count)
	}
}

// BeginFields returns room that has been reserved. Nothing else may change the tree until EndFields.
func (t *Tree) BeginFields(most int) Fields {
	return Fields{t.entries[len(t.entries):][:most], newLink(Element, int32(len(t.entries))-t.open)}
}

// Set gives one of the fields its name, text and span.
func (f Fields) Set(index int, name *Name, text string, start, stop int) {
	f.room[index].set(name, text, f.first+link(index)<<distanceShift, start, stop)
}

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

// rowDepth counts a document, its root and the root's one child.
const rowDepth = 3

// OpenRow starts a document, its root and the root's one child, all at an offset, and reserves room for some fields.
// It returns the document.
func (t *Tree) OpenRow(root, row *Name, start, fields int) Node {
	first := len(t.entries)
	t.latest = int32(first)
	t.Reserve(rowDepth + fields)
	t.entries = t.entries[:first+rowDepth]
	opened := (*[rowDepth]entry)(t.entries[first:])
	opened[0].set(noName, "", newLink(Document, 0), start, start)
	opened[1].set(root, "", newLink(Element, 1), start, start)
	opened[2].set(row, "", newLink(Element, 1), start, start)
	t.open = int32(first + rowDepth - 1)
	return Node{t, int32(first) << 1}
}

// CloseRow ends what OpenRow started: the child at one offset, and the other two at another.
func (t *Tree) CloseRow(rowStop, stop int) {
	t.open = t.latest
	all := t.entries[t.latest:]
	opened, size := (*[rowDepth]entry)(all), int32(len(all))
	opened[0].extent, opened[0].stop = 1-size, uint32(stop)
	opened[1].extent, opened[1].stop = 2-size, uint32(stop)
	opened[2].extent, opened[2].stop = 3-size, uint32(rowStop)
}

// FirstFieldStop returns the offset at which the first child of the open element ends. It must have one.
func (t *Tree) FirstFieldStop() int {
	i := t.open + 1
	for t.entries[i].kind() != Element {
		i++
	}
	return int(t.entries[i].stop)
}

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
