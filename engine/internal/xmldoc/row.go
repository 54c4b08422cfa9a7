package xmldoc

// Row is a shape of document that a parser builds again and again: a root, its one child, and a list of fields in that.
//
// A document that has all the fields bears the row's stamp. Whoever has seen one such document knows
// the shape of every other with that stamp, and need not compare their nodes.
type Row struct {
	Root, Child *Name
	// Fields counts them. Each is one node, and always has the same name and kind.
	Fields int
	// The stamp is this byte's address. A document has no value, so it keeps the stamp in the place of one.
	stamp byte
}

// rowDepth counts a document, its root and the root's one child.
const rowDepth = 3

// BeginRow returns room for the fields of a row. AddRow or OpenRow must be the next to change the tree.
func (t *Tree) BeginRow(row *Row) Fields {
	first := len(t.entries)
	t.latest = int32(first)
	t.Reserve(rowDepth + row.Fields)
	return Fields{&t.entries[:cap(t.entries)][first+rowDepth], newLink(Element, 1)}
}

// AddRow adds a whole row, all of whose fields have been set. The child ends at one offset, and the root at another.
// It returns the document.
func (t *Tree) AddRow(row *Row, start, childStop, stop int) Node {
	first, size := len(t.entries), int32(rowDepth+row.Fields)
	t.open = int32(first)
	t.entries = t.entries[:first+int(size)]
	document := &t.entries[first]
	root := following(document)
	child := following(root)
	// Pointers that are stored together share one test of whether the collector is running.
	document.name, root.name, child.name = noName, row.Root, row.Child
	document.text, root.text, child.text = &row.stamp, nil, nil
	document.place(1-size, newLink(Document, 0), start, stop)
	root.place(2-size, newLink(Element, 1), start, stop)
	child.place(3-size, newLink(Element, 1), start, childStop)
	return Node{t, int32(first) << 1}
}

// OpenRow starts a row that is not whole yet, and returns the document. It leaves alone the fields that have been set.
func (t *Tree) OpenRow(row *Row, start int) Node {
	first := len(t.entries)
	t.entries = t.entries[:first+rowDepth]
	opened := (*[rowDepth]entry)(t.entries[first:])
	opened[0].set(noName, "", newLink(Document, 0), start, start)
	opened[1].set(row.Root, "", newLink(Element, 1), start, start)
	opened[2].set(row.Child, "", newLink(Element, 1), start, start)
	t.open = int32(first + rowDepth - 1)
	return Node{t, int32(first) << 1}
}

// CloseRow ends what OpenRow started: the child at one offset, and the other two at another.
func (t *Tree) CloseRow(row *Row, childStop, stop int) {
	t.open = t.latest
	all := t.entries[t.latest:]
	opened, size := (*[rowDepth]entry)(all), int32(len(all))
	opened[0].extent, opened[0].stop = 1-size, uint32(stop)
	opened[1].extent, opened[1].stop = 2-size, uint32(stop)
	opened[2].extent, opened[2].stop = 3-size, uint32(childStop)
	if len(all) == rowDepth+row.Fields {
		opened[0].text = &row.stamp
	}
}

// stamp returns that of a whole row, or nil for any other entry.
func (e *entry) stamp() *byte {
	if e.kind() != Document {
		return nil
	}
	return e.text
}
