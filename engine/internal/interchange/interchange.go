// Package interchange reads a file of any size as batches of messages, on every core and in order.
//
// The input is decoded to UTF-8 and cut into windows at places that a Parser guesses to be the start
// of a message. Windows are parsed at the same time, each from the latest known State. A guess is
// right if the window before it stopped exactly there, in that same State. If not, the window is
// parsed again from where the one before it really stopped. So guesses decide only the speed.
package interchange

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// State is all that a Parser knows between two messages. It is nil at the start of a file.
// It must be immutable, own its strings and compare with ==; and it should stay equal from one
// ordinary message to the next, because each change costs a second parse of a few windows.
type State any

// Parser finds the messages in windows of one format. Each goroutine has its own.
type Parser interface {
	// Parse reads Window.Text from its start, adding to the window's Tree, Items and Warnings.
	// It stops between two messages: at Limit if that is such a place, else at the first one past it.
	// Unless the window is Final, it stops earlier where the text that follows could change a result,
	// and is called again from there with more. In a Final window it reads to the end.
	// An error ends the interchange; the items added before it stand.
	Parse(w *Window, from State) (stop int, next State, err error)

	// Guess returns the first offset in text, at or after from, where a message probably starts, or -1.
	Guess(text string, from int, state State) int
}

// Window is a stretch of input and what was found in it.
// Spans in its tree, items and diagnostics are offsets in Text.
type Window struct {
	// Text may hold invalid UTF-8, which stands for bytes that are invalid in the file's encoding.
	Text string
	// Limit is where the next window starts. The text after it is for looking ahead.
	Limit int
	// Final says that the input ends with Text.
	Final bool

	Tree  xmldoc.Tree
	Items []Item
	// Warnings are about the interchange. Only the first of each code is reported.
	Warnings diag.List
}

// FreeThrough lets go of the documents as far as one item's, if that takes most of the tree.
func (w *Window) FreeThrough(index int) {
	if w.Items[index].Document.Size() < w.Tree.Len()/2 {
		return
	}
	kept := new(xmldoc.Tree)
	for i := index + 1; i < len(w.Items); i++ {
		if later := &w.Items[i]; later.Document.Valid() {
			later.Document = kept.Adopt(later.Document)
		}
	}
	w.Tree.Free()
}

// Role is what an item is to its interchange.
type Role uint8

// The roles. Only a Body is a message.
const (
	Body Role = iota
	Header
	Trailer
	Filler
)

// Item is one message, or a header, trailer or run of filler lines.
type Item struct {
	Role Role
	// Span is the item's own text.
	Span diag.Span
	// Document is a document node in the window's Tree. After a failure it holds what parsed before it, if anything.
	Document xmldoc.Node
	// Within is the header or innermost envelope whose values the message inherits.
	Within *Context
	// Failure is set on a message that could not be read but whose end is known.
	Failure *diag.Diagnostic
	// Carried is whatever the format holds beside a message's body, such as its properties.
	Carried any
}

// Context is a header, or one of the elements around messages. It is immutable and owns its tree.
type Context struct {
	Parent *Context
	// Role is "header" or "envelope".
	Role string
	// Document is the header, or the envelope as far as it was read before its first message.
	// Elements between an envelope's root and its messages have none.
	Document xmldoc.Node
	// Opening and Closing are this level's text. Those of every level around a message let it be read again alone.
	Opening, Closing string
}
