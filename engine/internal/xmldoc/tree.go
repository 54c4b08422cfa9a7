// Package xmldoc reads, holds and writes XML.
//
// A Tree is one flat slice of nodes in document order, holding any number of documents. Each node
// knows where its subtree ends, so siblings are a jump apart. An element with nothing but text
// keeps that text itself, which is called folded; Node presents it as a child all the same.
//
// Strings in a tree may point into the input window or the tree's own scratch space. They are
// valid until the tree is reset: clone any that must outlive it.
package xmldoc

import (
	"github.com/debatch/debatch/engine/internal/diag"
)

// MaxDepth is the deepest nesting that any reader accepts.
const MaxDepth = 256

// Kind is the type of a node.
type Kind uint8

// The kinds of node. Namespace and Attribute nodes come directly after their element.
const (
	Document Kind = iota
	Element
	Text
	Comment
	Instruction
	Attribute
	Namespace
)

// Flags mark how a node was or will be written.
type Flags uint8

// The flags of text, elements and attributes. Each of these kinds has room for two.
const (
	CDATA      Flags = 1 << 0 // text that is written as a CDATA section
	Unescaped  Flags = 1 << 1 // text that is written as it is: XSLT's disable-output-escaping
	SelfClosed Flags = 1 << 2 // an element that was read as <a/>, and not as <a></a>
	Identifier Flags = 1 << 4 // an attribute that the DOCTYPE gives the type ID
)

// Tree holds documents and builds them in order. The zero value is ready to use.
type Tree struct {
	entries []entry
	open    int32 // the node that takes children
	latest  int32 // where the latest document starts
	limit   int   // on the nodes of one document, during Within
	// estimate is what Expect was given.
	estimate func() int
	scratch  arena
	// texts is where text nodes grow. Apart from scratch, the latest stays at the end and is not copied again.
	texts arena
}

// Reset empties the tree and keeps its memory.
func (t *Tree) Reset() {
	t.overwrite()
	t.entries = t.entries[:0]
	t.scratch = t.scratch[:0]
	t.texts = t.texts[:0]
	t.open = 0
}

// Len returns the number of stored nodes.
func (t *Tree) Len() int { return len(t.entries) }

func (t *Tree) add(kind Kind, name *Name, value string) Node {
	return Node{t, t.addSpanned(kind, name, value, 0, 0) << 1}
}

// OpenDocument starts a document. Close ends it.
func (t *Tree) OpenDocument() Node {
	t.latest = int32(len(t.entries))
	t.open = t.latest
	return t.add(Document, noName, "")
}

// Open starts an element. Close ends it.
func (t *Tree) Open(name *Name) Node {
	t.unfold()
	t.open = t.addSpanned(Element, name, "", 0, 0)
	return t.Current()
}

// Close ends the open element or document.
func (t *Tree) Close() {
	e := &t.entries[t.open]
	e.setEnd(t.open, int32(len(t.entries)))
	t.open = e.parent(t.open)
}

// Current returns the open element or document.
func (t *Tree) Current() Node { return Node{t, t.open << 1} }

// Leaf adds a whole element that holds only text, which may be empty.
func (t *Tree) Leaf(name *Name, text string) Node {
	index := int32(len(t.entries))
	if len(t.entries) == cap(t.entries) || t.entries[t.open].hasValue() {
		t.unfold()
		return t.add(Element, name, text)
	}
	// Maps add most of their nodes here, so the usual case makes no call.
	t.entries = t.entries[:index+1]
	t.entries[index].set(name, text, newLink(Element, index-t.open), 0, 0)
	return Node{t, index << 1}
}

// HasContent reports whether the open element already has a child.
func (t *Tree) HasContent() bool {
	index, last := t.last()
	if index == t.open {
		return last.hasValue()
	}
	return last.parent(index) != t.open || last.kind() < Attribute
}

func (t *Tree) last() (index int32, e *entry) {
	return int32(len(t.entries) - 1), &t.entries[len(t.entries)-1]
}

// Attribute adds an attribute to the open element, or replaces the one of the same name.
// After content it costs a move, and Nodes taken from that content are no longer valid.
func (t *Tree) Attribute(name *Name, value string) Node {
	return t.addBeforeContent(Attribute, name, value)
}

// Declare adds a namespace declaration, named by NewName("", "", prefix), to the open element.
// Writing declares by itself whatever element and attribute names need.
func (t *Tree) Declare(prefix *Name, uri string) Node {
	return t.addBeforeContent(Namespace, prefix, uri)
}

func (t *Tree) addBeforeContent(kind Kind, name *Name, value string) Node {
	t.unfold()
	at := t.open + 1
	for ; int(at) < len(t.entries) && t.entries[at].kind() >= Attribute; at++ {
		if e := &t.entries[at]; e.kind() == kind && e.name.ID == name.ID {
			e.name = name
			e.setValue(value)
			return Node{t, at << 1}
		}
	}
	added := t.add(kind, name, value)
	if added.index() == at {
		return added
	}
	// Content has come already, so all of it moves up by one to make room.
	moved := t.entries[added.index()]
	copy(t.entries[at+1:], t.entries[at:])
	moved.setParent(at, t.open)
	t.entries[at] = moved
	for child := at + 1; int(child) < len(t.entries); child = t.endOf(child) {
		t.entries[child].setParent(child, t.open)
	}
	return Node{t, at << 1}
}

// Text adds text to the open node, joining it to text that comes directly before.
func (t *Tree) Text(text string) { t.FlaggedText(text, 0) }

// FlaggedText adds text with flags. Unescaped text never joins ordinary text.
func (t *Tree) FlaggedText(text string, flags Flags) {
	if text == "" {
		return
	}
	CheckLength(len(text))
	index, last := t.last()
	switch {
	case index == t.open && last.kind() == Element && flags == 0:
		t.appendText(last, text)
		return
	case index == t.open:
		t.unfold()
		index, last = t.last()
	}
	if last.kind() == Text && last.parent(index) == t.open && (last.flags()^flags)&Unescaped == 0 {
		t.appendText(last, text)
		last.setFlags(last.flags() & flags)
		return
	}
	t.add(Text, noName, text).entry().setFlags(flags)
}

func (t *Tree) appendText(e *entry, text string) {
	if e.hasValue() {
		CheckLength(len(e.value()) + len(text))
		text = t.texts.join(e.value(), text)
	}
	e.setValue(text)
}

// Comment adds a comment.
func (t *Tree) Comment(text string) Node {
	t.unfold()
	return t.add(Comment, noName, text)
}

// Instruction adds a processing instruction.
func (t *Tree) Instruction(target *Name, data string) Node {
	t.unfold()
	return t.add(Instruction, target, data)
}

// unfold gives the open element's own text a node, because more is about to follow it.
func (t *Tree) unfold() {
	if t.entries[t.open].hasValue() {
		t.unfoldText()
	}
}

func (t *Tree) unfoldText() {
	e := &t.entries[t.open]
	text := e.value()
	e.setValue("")
	t.add(Text, noName, text)
}

// Mark is a point to which building can return.
type Mark struct{ length, open int32 }

// Mark returns the present point. It must not fall inside an element's text.
func (t *Tree) Mark() Mark { return Mark{int32(len(t.entries)), t.open} }

// Rewind drops everything added since the mark. Attributes added since then must not have followed content.
func (t *Tree) Rewind(m Mark) { t.entries, t.open = t.entries[:m.length], m.open }

// Keep copies bytes into the tree's scratch space and returns them as a string.
func (t *Tree) Keep(text []byte) string {
	t.scratch.reserve(len(text))
	t.scratch = append(t.scratch, text...)
	return t.scratch.tail(len(text))
}

// Join concatenates in the tree's scratch space. Growing the string made last costs only the addition.
func (t *Tree) Join(a, b string) string { return t.scratch.join(a, b) }

// SetSpan records where in its source a node came from.
func (n Node) SetSpan(start, end int) {
	e := n.entry()
	e.start, e.stop = uint32(start), uint32(end)
}

// Span returns where in its source a node came from: for an XML element, both tags and all between;
// for an attribute, from its name to its closing quote.
func (n Node) Span() diag.Span {
	e := n.entry()
	return diag.Span{Start: int(e.start), End: int(e.stop)}
}

// addSpanned adds a node that was read from a text, and returns its index.
func (t *Tree) addSpanned(kind Kind, name *Name, value string, start, stop int) int32 {
	index := int32(len(t.entries))
	if len(t.entries) == cap(t.entries) {
		t.grow(1)
	}
	t.entries = t.entries[:index+1]
	t.entries[index].set(name, value, newLink(kind, index-t.open), start, stop)
	return index
}

// addText adds text that was read from a range of the source.
func (t *Tree) addText(text string, flags Flags, start, stop int) {
	index, last := t.last()
	if index != t.open && (last.kind() != Text || last.parent(index) != t.open) {
		if text != "" {
			t.entries[t.addSpanned(Text, noName, text, start, stop)].setFlags(flags)
		}
		return
	}
	t.FlaggedText(text, flags)
	_, last = t.last()
	if last.kind() == Text && text != "" {
		if last.stop == 0 {
			last.start = uint32(start)
		}
		last.stop = uint32(stop)
	}
}
