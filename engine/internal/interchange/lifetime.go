package interchange

import (
	"bytes"

	"github.com/debatch/debatch/engine/internal/lifetime"
)

// tinyWindow holds a few short messages, so that a test's input spans several windows.
const tinyWindow = 128

// usualWindowSize returns the number of bytes to read at a time, where the options state none.
func (o *Options) usualWindowSize() int {
	if lifetime.IsChecked && !o.SeeksLast {
		return tinyWindow
	}
	return windowSize
}

// lend returns the text for a parser to read. Where lifetimes are checked it is a copy, which can be overwritten
// even while its unread end waits for the next window.
func (s *slot) lend(text []byte) []byte {
	if !lifetime.IsChecked {
		return text
	}
	s.endLoan()
	s.lent = bytes.Clone(text)
	return s.lent
}

// endLoan overwrites the window's text and tree, where lifetimes are checked.
func (s *slot) endLoan() {
	if lifetime.IsChecked {
		lifetime.End(s.lent)
		s.lent = nil
		s.Tree.Reset()
	}
}
