// Package flatfile reads and writes flat files as BizTalk's schema annotations describe them.
//
// Compile turns a schema into a Layout: a tree of records, fields and groups. The Assembler walks
// that tree. The Disassembler translates it into a program for a small backtracking machine
// (program.go, machine.go), which reads one message into an XML tree. Around the machine, a parser
// finds the header, the messages, the trailer and the filler of an interchange (parser.go).
//
// A message may match its layout and still be misread. The machine notes such doubts as it goes (remarks.go),
// about values (store.go), rows (rows.go, titles.go) and whose a line is (tags.go), and a doubt fails the message.
//
// The machine keeps no account of why it failed. A failed message is read again with tracing on
// (trace.go), and the furthest attempts are turned into an explanation (explain.go).
//
// These words have one meaning throughout:
//
//   - A line is a child of a record that holds whole records, whatever ends it: a line end, EDI's tilde, or nothing.
//   - A row is a line that makes up the data of its file: it repeats, or it is all of a message.
//   - A part is the header, the body or the trailer. The header and the trailer are the frame.
//   - A remark is noted about a message that matched. A doubt is a remark that fails the message unless the user
//     accepts it, a fault is one that always fails it, and a flaw is either.
//   - A value is shielded if a wrap or escape character keeps its delimiters from ending it.
package flatfile

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Layout is a compiled flat-file schema. It is immutable.
type Layout struct {
	element  *schema.Element
	root     *node
	nodes    []*node // by index
	encoding *charset.Encoding
	warnings diag.List
	settings

	// lineEnd is the one kind of line end in the delimiters, or "" if there is none or several.
	lineEnd     string
	hasLineEnds bool
	terminator  string  // what ends a line, or ""
	tails       []*node // the lines that may lengthen a message that is already whole
	tagged      []*node // every line that has a tag
	leaders     []*node // the lines that only ever start a message
	closer      *node   // the tagged line that only ever ends one, or nil
	lines       []*node // every record or field that is one line
	rows        []*node // those of them that are rows
	quoting     quoting
	// shields says that some field may hold a line end, wrapped or escaped.
	shields bool
	// hasChoices says that some node is optional, repeats or has an alternative.
	hasChoices bool
	// lateAttributes gives the real names of the attributes that follow an element in the file.
	lateAttributes map[*xmldoc.Name]*xmldoc.Name
}

// settings are the annotations of the schema as a whole.
type settings struct {
	byByte, complexity, breakup  bool
	suppressEmpty, generateEmpty bool
	earlyEnd, earlyEndOptional   bool
	fold                         func(rune) rune
	restricted                   [][2]rune
}

type nodeKind uint8

const (
	fieldNode nodeKind = iota
	recordNode
	sequenceNode
	choiceNode
)

type childOrder uint8

const (
	infix childOrder = iota
	prefix
	postfix
)

const unbounded = schema.Unbounded

// node is a field, a record or a group, in one place of a layout.
type node struct {
	kind     nodeKind
	min, max int
	name     *xmldoc.Name
	parent   *node
	owner    *node // the nearest record around the node
	children []*node
	index    int
	branches map[xmldoc.ID]*node // of a choice, by the elements that start them

	info     *schema.Annotation
	location diag.Location

	record
	field
	shape
}

type record struct {
	positional                   bool
	tag                          string
	tagOffset                    int
	delimiter, repeating, escape string
	order                        childOrder
	dropEmpty, dropTrailing      bool
	members                      []*node
}

type field struct {
	attribute bool
	// standIn names the element that holds a late attribute's value until the message is tidied.
	standIn                 *xmldoc.Name
	offset, width, minWidth int
	right, numeric, whole   bool
	pad, wrap               string
	date                    *dateCodec
	// form is how the field's type is written in XML, or nil if any text will do. builtin names that type.
	form     *schema.Form
	builtin  string
	fallback string // the fixed or default value
}

// Root returns the element that the layout was compiled from.
func (l *Layout) Root() *schema.Element { return l.element }

// Encoding returns the schema's code page, or nil if it states none.
func (l *Layout) Encoding() *charset.Encoding { return l.encoding }

// Warnings returns what is doubtful in the schema.
func (l *Layout) Warnings() diag.List { return l.warnings }

// LineEnd returns the schema's line end, which is CRLF unless its delimiters hold another.
func (l *Layout) LineEnd() string {
	if l.lineEnd == "" {
		return crlf
	}
	return l.lineEnd
}

// Joiner returns what goes between two messages of a batch, so that they can be told apart again.
func (l *Layout) Joiner() string {
	switch root := l.root; {
	case root.order == infix && root.delimiter != "" && (l.breakup || hasLineEnd(root.delimiter)):
		return root.delimiter
	case l.endsItself() || root.order == prefix && root.holdsLines:
		return ""
	case l.terminator != "":
		return l.terminator
	}
	return l.LineEnd()
}

// endsItself reports whether a message ends with a delimiter or a fixed width of its own.
func (l *Layout) endsItself() bool {
	n := l.root
	for n.kind != fieldNode && !n.positional && n.delimiter == "" && len(n.children) > 0 {
		n = n.children[len(n.children)-1]
	}
	return n.positional || n.order == postfix && n.delimiter != ""
}

// label names a field or record as a sentence would.
func (n *node) label() string {
	if n.kind == fieldNode {
		return "field " + n.name.Local
	}
	return "record " + n.name.Local
}

// path names the node from below the root, such as Order/Town.
func (n *node) path() string {
	name := n.name.Local
	if n.attribute {
		name = "@" + name
	}
	if n.owner == nil || n.owner.owner == nil {
		return name
	}
	return n.owner.path() + "/" + name
}

func (n *node) isGroup() bool { return n.kind >= sequenceNode }

// membersOf returns the fields and records directly inside a record, looking through groups.
func membersOf(n *node) []*node {
	var found []*node
	for _, child := range n.children {
		if child.isGroup() {
			found = append(found, membersOf(child)...)
		} else {
			found = append(found, child)
		}
	}
	return found
}

const crlf = "\r\n"

func hasLineEnd(text string) bool { return strings.ContainsAny(text, crlf) }

// lineEndAt returns the line end that text starts with, or "".
func lineEndAt(text string) string {
	switch {
	case strings.HasPrefix(text, crlf):
		return crlf
	case strings.HasPrefix(text, "\n"):
		return "\n"
	case strings.HasPrefix(text, "\r"):
		return "\r"
	}
	return ""
}

// FirstLine returns text up to its first line end.
func FirstLine(text string) string {
	return text[:lineEndStops.nextLineEnd(text)]
}

func lineEndIn(text string) string { return lineEndAt(text[len(FirstLine(text)):]) }
