package xmldoc

import "github.com/debatch/debatch/engine/internal/lifetime"

// overwrite spoils the nodes and strings of a tree that is being reset, where lifetimes are checked.
func (t *Tree) overwrite() {
	if lifetime.IsChecked {
		clear(t.entries)
		lifetime.End(t.scratch)
		lifetime.End(t.texts)
	}
}
