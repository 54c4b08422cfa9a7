package xmldoc

// These build a tree whose text is all in leaves, as a flat file's is. The open element must hold no text of its own.

// Fields adds a run of whole elements. It keeps its place on the caller's stack, where the processor
// need not wait for one field's stores before it can start on the next.
type Fields struct {
	entries    []entry
	next, open int32
}

// BeginFields makes room for some fields. Nothing else may change the tree until EndFields.
func (t *Tree) BeginFields(most int) Fields {
	if cap(t.entries)-len(t.entries) < most {
		t.grow(most)
	}
	return Fields{t.entries[:cap(t.entries)], int32(len(t.entries)), t.open}
}

// Add adds an element with its text and span.
func (f *Fields) Add(name *Name, text string, start, stop int) {
	f.entries[f.next].set(name, text, newLink(Element, f.next-f.open), start, stop)
	f.next++
}

// EndFields makes the fields part of the tree.
func (t *Tree) EndFields(f *Fields) { t.entries = t.entries[:f.next] }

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
