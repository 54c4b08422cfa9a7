package xmldoc

import "strings"

// ContentKinds holds what schemas say about elements, by name. The zero value knows nothing.
type ContentKinds struct {
	// White space is always text in a Mixed element, and never in an ElementOnly one.
	Mixed, ElementOnly map[ID]bool
}

// DropIndentation removes the white space between the children of elements that hold no other text.
// The root must be the last element of its tree, and come from the message just read.
// It leaves alone all that is inside mixed content or under xml:space="preserve".
func (r *Reader) DropIndentation(root Node, kinds ContentKinds) {
	if !r.indented {
		return
	}
	t := root.tree
	entries := t.entries
	// One pass moves each entry that stays down over those dropped, and gives it its new parent and end.
	// All before keepUntil is inside an element whose space is text.
	outside := t.parentOf(root.index())
	open, to, keepUntil := outside, root.index(), int32(0)
	for from, end := to, root.end(); from < end; {
		e := &entries[from]
		if e.kind() != Text || from < keepUntil {
			oldEnd := e.end(from)
			if e.hasDescendants() && from >= keepUntil && !r.isIndented(t, from, kinds) {
				keepUntil = oldEnd
				if from == root.index() {
					return
				}
			}
			moved := &entries[to]
			*moved = *e
			moved.setParent(to, open)
			if moved.hasDescendants() {
				// An open element keeps its old end until it is closed.
				moved.setEnd(to, oldEnd)
				open = to
			}
			to++
		}
		for from++; open != outside && entries[open].end(open) == from; open = entries[open].parent(open) {
			entries[open].setEnd(open, to)
		}
	}
	t.entries = entries[:to]
}

// isIndented reports whether an element has child elements, and nothing but indentation around them.
//
// Where no schema says, indentation is known by its look: it starts right after the start tag, and each
// stretch of it holds a line end. So the space in <b>Ann</b> <i>Lee</i> is text. White space that was
// written as a reference or a CDATA section is always meant as text.
func (r *Reader) isIndented(t *Tree, element int32, kinds ContentKinds) bool {
	hasElements := false
	hasSpace := false
	looksIndented := true
	for i, end := element+1, t.endOf(element); i < end; i = t.endOf(i) {
		switch e := &t.entries[i]; e.kind() {
		case Element:
			hasElements = true
		case Text:
			if !IsBlank(e.value()) || !IsBlank(r.text[e.start:e.stop]) {
				return false
			}
			if hasElements && !hasSpace || !holdsLineEnd(e.value()) {
				looksIndented = false
			}
			hasSpace = true
		case Attribute:
			if e.value() == "preserve" && e.name.Space == XMLNamespace && e.name.Local == "space" {
				return false
			}
		}
	}
	name := t.entries[element].name.ID
	if !hasElements || len(kinds.Mixed) > 0 && kinds.Mixed[name] {
		return false
	}
	return looksIndented || kinds.ElementOnly[name]
}

func holdsLineEnd(space string) bool {
	// Indentation nearly always starts with its line end, which spares the call.
	return space != "" && space[0] == '\n' || strings.IndexByte(space, '\n') >= 0
}
