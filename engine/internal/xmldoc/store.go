package xmldoc

import (
	"github.com/debatch/debatch/engine/internal/memory"
)

// Store gives documents memory of their own, and puts small ones side by side in blocks, which are far cheaper to
// make and to collect. A block lives for as long as any of its documents, so a store is for those that go together.
// It starts with no room to spare, and so wastes nothing on a single document. The zero value is ready to use.
type Store struct {
	tree *Tree
	text []byte
	// nodes and bytes count what it has kept, which decides the size of the next blocks.
	nodes, bytes int
}

// The sizes to which blocks grow. A larger document or text has one to itself.
const (
	blockNodes = 256
	blockBytes = 2048
)

// Clone copies a document or an element to a document in a tree of its own, which owns its strings.
func Clone(n Node) Node { return new(Store).Clone(n) }

// Clone copies a document or an element, with its strings, to a document in the store.
func (s *Store) Clone(n Node) Node {
	nodes := n.Size() + 1
	if s.tree == nil || cap(s.tree.entries)-len(s.tree.entries) < nodes {
		s.tree = &Tree{entries: memory.Make[entry](max(nodes, min(s.nodes, blockNodes)))}
	}
	s.nodes += nodes
	document := s.tree.CopyDocument(n, nil)
	s.KeepValues(document)
	return document
}

// KeepValues gives a document copies of its strings, so that it no longer needs the text that it was read from.
func (s *Store) KeepValues(document Node) {
	entries := document.subtree()
	size := 0
	for i := range entries {
		size += len(entries[i].value())
	}
	s.reserve(size)
	for i := range entries {
		if e := &entries[i]; e.hasValue() {
			e.setValue(s.cut(e.value()))
		} else {
			e.text = nil // Even an empty value would keep its window alive.
		}
	}
}

// Keep returns a copy of a text.
func (s *Store) Keep(text string) string {
	s.reserve(len(text))
	return s.cut(text)
}

func (s *Store) reserve(size int) {
	if cap(s.text)-len(s.text) < size {
		s.text = memory.Make[byte](max(size, min(s.bytes, blockBytes)))
	}
	s.bytes += size
}

// cut copies a text into the room that has been reserved.
func (s *Store) cut(text string) string {
	start := len(s.text)
	s.text = append(s.text, text...)
	return String(s.text[start:])
}

// Size counts the stored nodes of a subtree.
func (n Node) Size() int { return 1 + int(n.entry().descendants()) }
