package flatfile

import (
	"slices"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// program is a layout as instructions for the machine, for one kind of line end.
//
// A record is opOpen, its children and opClose. An optional node is opTry, the node and opCommit:
// opTry leaves a choice on a stack, to which any failure returns, and opCommit drops it. That is
// BizTalk's speed mode. In its complexity mode opCommit keeps the choice, so that a later failure can
// still return to it, and choices are dropped only at the end of a sealed record (opMark, opCut).
type program struct {
	*Layout
	dialect
	ruler
	code       []instruction
	row        *rowCode
	entries    []int32 // the opOpen of each record, by node index
	scopes     []*scope
	loops      []int32 // every opLoop and opSize, whose registers matter until their targets
	registers  int
	terminator string
	tidies     bool
	accepted   []remarkSet // by node index, or nil
}

// dialect is what a program depends on besides its layout.
type dialect struct {
	fileLineEnd           string // stands for the layout's own
	fileEncoding          *charset.Encoding
	bizTalk, decimalComma bool
	backtracks            bool
	mode                  lineMode
	// looseLineEnds makes a line end of another kind end a line too, where it would be data.
	looseLineEnds bool
	// isFrame marks the program of a header or a trailer, whose lines are not rows of data.
	isFrame bool
	accept  diag.Accepted
	now     func() time.Time
}

type opcode uint8

const (
	opOpen      opcode = iota // match a record's tag and start its element
	opClose                   // end the element
	opFields                  // read delimited fields
	opColumns                 // read positional fields
	opDelimiter               // match a delimiter before a child
	opBetween                 // the same, unless the child is the first
	opEnd                     // match a delimiter after a child
	opBoundary                // check that some delimiter follows
	opLine                    // skip blank lines, and leave a line that is another record's
	opTry                     // leave a choice, or jump if the guard shows that the node cannot match
	opCommit                  // drop the last choice
	opJump
	opSwitch      // jump to the first of many nodes whose tag is here
	opReset       // zero a loop's count
	opLoop        // start an iteration, as opTry does once the minimum is met
	opAgain       // end an iteration
	opSize        // remember the size of the tree
	opGrown       // fail unless it has grown since
	opMark        // remember the height of the stack
	opCut         // drop the choices made since
	opValuesTaken // note that a required record is absent
	opNotFinal    // fail on an optional child that is only the nothing after the file's last line end
	opPlace       // remember the position
	opInspect     // inspect the field that is a line and started there
	opFail
)

type instruction struct {
	op       opcode
	inspects bool // of opClose: the record is a line that needs inspection
	target   int32
	register int32
	min, max int32
	node     *node
	scope    *scope
	mark     *delimiter
	guard    *guard
	cells    []cell
	dispatch *dispatch
}

// scope is the delimiters in force inside one record.
type scope struct {
	own, repeating *delimiter
	active         []*delimiter // the longest first
	stops          stops
	// endsLines says that a line end is among them.
	endsLines bool
	// Two bytes that equal end under endMask are the delimiter that most often ends the record's last field.
	end, endMask uint16
	// ownByte is the record's delimiter if that is one byte that starts no other, else -1.
	ownByte int
}

// cell is one field of a run.
type cell struct {
	node *node
	name *xmldoc.Name
	// form is the node's, kept at hand.
	form *schema.Form
	// lead says that the record's delimiter comes first. Without it, an optional field is absent.
	lead, optional bool
	// plain marks an element whose text needs no conversion, with a pad of one byte at its end. It may have a type to check.
	plain bool
	// takesSurplus marks a last field, for which its record's delimiter is data.
	takesSurplus bool
	// slow marks a field whose end the first stop may not show.
	slow bool
	// simplyWrapped marks a field with a wrap character of one byte, and no escape character.
	simplyWrapped bool
	// undivided marks a field that takes the text of those after it, for lack of a delimiter.
	undivided bool
	// escaper is the record further out whose escape character has no effect on this field, or nil.
	escaper       *node
	pad, wrap     byte
	offset, width int
	// plainRun counts the cells from this one on that are plain and not slow.
	plainRun int
	// nextPlain is the next cell of that run, or nil.
	nextPlain *cell
	// untyped counts the cells from this one on that have no type to check.
	untyped int
	// divider is the byte that ends the field and leads to the next, or -1.
	divider int
}

func newProgram(l *Layout, d dialect) *program {
	p := &program{
		Layout: l, dialect: d, ruler: l.ruler(d.fileEncoding), entries: make([]int32, len(l.nodes)), scopes: make([]*scope, len(l.nodes)),
		tidies: l.suppressEmpty, accepted: l.acceptedDoubts(d.accept),
	}
	// Whoever accepts a line end in a field means the kind that does not end the file's lines.
	if slices.ContainsFunc(p.accepted, func(kinds remarkSet) bool { return kinds.has(lineEndInField) }) {
		p.looseLineEnds = false
	}
	p.terminator = p.adapt(l.terminator)
	p.emitRecord(l.root)
	p.row = p.findRow()
	return p
}

// adapt gives a delimiter the file's line end.
func (p *program) adapt(text string) string {
	if p.lineEnd == "" {
		return text
	}
	return strings.ReplaceAll(text, p.lineEnd, p.fileLineEnd)
}

func (p *program) newScope(record *node) *scope {
	s, texts := &scope{ownByte: -1, end: 1}, delimitersAround(record)
	for i, text := range texts {
		d := p.newDelimiter(text, s.active)
		texts[i] = d.text
		switch text {
		case record.delimiter:
			s.own = d
			if len(d.text) == 1 && d.certain {
				s.ownByte = int(d.text[0])
			}
		case record.repeating:
			s.repeating = d
		}
		if text == record.closingDelimiter() && text != record.delimiter {
			s.setEnd(d)
		}
		s.active = append(s.active, d)
		s.endsLines = s.endsLines || lineEndAt(text) != ""
	}
	s.stops = newStops(append(texts, record.escape)...)
	return s
}

// closingDelimiter returns that of the nearest record around this one which has any.
func (n *node) closingDelimiter() string {
	for outer := n.owner; outer != nil; outer = outer.owner {
		if outer.delimiter != "" {
			return outer.delimiter
		}
	}
	return ""
}

// endsAt reports whether the record's usual end stands at pos, which is before the last byte of text.
func (s *scope) endsAt(text string, pos int) bool { return pairAt(text, pos)&s.endMask == s.end }

func (s *scope) setEnd(d *delimiter) {
	switch {
	case d.longer != nil:
	case len(d.text) == 1:
		s.end, s.endMask = uint16(d.text[0]), 0xFF
	case len(d.text) == 2:
		s.end, s.endMask = pairAt(d.text, 0), 0xFFFF
	}
}

func (p *program) emit(in instruction) int32 {
	p.code = append(p.code, in)
	return p.here() - 1
}

func (p *program) here() int32 { return int32(len(p.code)) }

func (p *program) newRegisters(count int) int32 {
	p.registers += count
	return int32(p.registers - count)
}
