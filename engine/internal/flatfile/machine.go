package flatfile

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// machine runs a program over text, building one message's tree.
type machine struct {
	*program
	text  string
	final bool
	tree  *xmldoc.Tree
	// needsMore says that an outcome depended on the end of text, although more may follow.
	needsMore bool
	// exhausted says that the budget for backtracking ran out.
	exhausted bool
	// wasAllBare says that the last message held only bare fields, tags and delimiters, so its bytes are valid and XML allows its values.
	wasAllBare bool
	remarks    remarks

	// supervisor is asked whose a line is, where two records could take it. A machine that only probes has none.
	supervisor *parser
	// goal is the record at whose end to stop, if not the whole message.
	goal  *node
	trace *trace
	// helper tries other records on a line while this machine is in the middle of a message.
	helper *machine

	// start is where the message starts, and opening where the file's first row would, or -1.
	start, opening int
	// contentEnd caches where the blank lines that end the text start, or is -1.
	contentEnd int
	// headerBytes are those with which the header's lines start.
	headerBytes byteSet
	// lacksSemicolon says that the text is known to hold none, so no row has them for separators.
	lacksSemicolon bool
	// padsLines says that the file's first line is padded with spaces, so a short last line has lost its end.
	padsLines bool

	stack  []choice
	kept   int   // how many of the choices belong to nodes that have matched
	values []int // the registers
	undo   []int // pairs of a register and its earlier value
	failed map[visit]struct{}
	// A character that straddles the end of a positional field gives carry positions to the field at carryAt.
	carry, carryAt int
	scratch        []byte
	pieces         []string
}

const (
	// freeReturns is how many matches are taken back before visits are remembered.
	freeReturns = 256
	// maxVisits is the budget for backtracking in one message, besides a step for every eight bytes read.
	maxVisits = 500_000
)

// load gives the machine a program and a text.
func (m *machine) load(program *program, text string, final bool) {
	m.program = program
	m.text = text
	m.final = final
	m.needsMore = false
	m.goal = nil
	m.carryAt = -1
	m.opening = -1
	m.contentEnd = -1
	m.lacksSemicolon = false
}

// runMessage is read for any program.
func (m *machine) runMessage(pos int) (document xmldoc.Node, end int, ok bool) {
	document = m.tree.OpenDocument()
	end, ok = m.run(0, pos)
	if ok {
		m.tree.Close()
		document.SetSpan(pos, end)
	}
	return document, end, ok
}

// run executes the program from instruction pc on the text at pos, and returns where the match ends.
//
// An instruction either succeeds or clears ok. A failure goes back to the latest choice on the stack, which restores
// the position, the registers, the tree and the remarks. With no choice left, the run fails.
func (m *machine) run(pc int32, pos int) (int, bool) {
	if len(m.values) < m.registers {
		m.values = make([]int, m.registers)
	}
	m.stack = m.stack[:0]
	m.undo = m.undo[:0]
	m.remarks.set = 0
	m.carryAt = -1
	m.exhausted = false
	m.failed = nil
	m.kept, m.start = 0, pos
	code := m.code
	text := m.text
	tree := m.tree
	start := pos
	returns := 0
	// selected is the instruction whose tag a dispatch has just found, so that its guard need not be asked.
	selected := int32(-1)
	for {
		in, ok := &code[pc], true
		pc++
		switch in.op {
		case opOpen:
			n, from := in.node, pos
			if n.tag != "" {
				ok = m.tagAt(n, pos) && (n.longerTags == nil || !m.leavesToLongerTag(n, pos))
				if !ok {
					m.miss(wrongTag, n, pos)
					break
				}
				if !n.positional {
					pos += len(n.tag)
				}
			}
			tree.OpenAt(n.name, from)
		case opClose:
			if in.inspects {
				m.inspectOpenRecord(in.node, tree.Current().Span().Start, pos)
			}
			tree.CloseAt(pos)
			if in.node == m.goal || int(pc) == len(code) {
				return pos, true
			}
			// A delimiter follows most records, so take it without another turn of the loop.
			in = &code[pc]
			if in.op != opEnd {
				break
			}
			pc++
			fallthrough
		case opEnd:
			if m.has(in.mark.text, pos) && in.mark.certain {
				pos += len(in.mark.text)
				break
			}
			pos, ok = m.takeEnd(in, pos)
		case opFields:
			pos, ok = m.readFields(in.scope, in.cells, pos)
		case opColumns:
			pos, ok = m.readColumns(in, pos)
		case opBetween:
			if !m.hasChild() {
				break
			}
			fallthrough
		case opDelimiter:
			if m.has(in.mark.text, pos) && in.mark.certain {
				pos += len(in.mark.text)
				break
			}
			pos, ok = m.takeDelimiter(in.mark, pos)
			if !ok {
				m.miss(noDelimiter, in.node, pos)
			}
		case opBoundary:
			ok = m.atBoundary(in.scope, pos)
			if !ok {
				m.miss(leftover, in.node, pos)
			}
		case opLine:
			if r := m.supervisor; pos < len(text) && (in.guard.bytes.has(text[pos]) || r != nil && r.trailerMayStart(pos)) {
				pos, ok = m.startLine(in, pos)
			}
		case opNotFinal:
			ok = pos == start || !m.isPastLastLine(in.node, pos)
		case opLoop:
			// A loop has two registers: its count, and where its current iteration started.
			done := m.values[in.register]
			if done == int(in.max) {
				pc = in.target
				break
			}
			m.set(in.register+1, pos)
			if done < int(in.min) {
				break
			}
			fallthrough
		case opTry:
			isSelected := pc-1 == selected
			selected = -1
			if !isSelected && in.guard != nil && m.trace == nil && !m.allows(in.guard, pos) {
				pc = in.target
			} else {
				m.stack = append(m.stack, choice{in.target, int32(len(m.undo)), pos, tree.Mark(), m.remarks.set})
			}
		case opAgain:
			done := m.values[in.register]
			// An iteration that took no text would repeat for ever, so only the first may be empty.
			ok = pos > m.values[in.register+1] || done == 0
			if ok {
				if done >= int(in.min) {
					m.commit()
				}
				m.set(in.register, done+1)
				pc = in.target
			}
		case opCommit:
			m.commit()
		case opJump:
			pc = in.target
		case opSwitch:
			if m.trace == nil {
				pc, selected = m.jump(in, pc, pos)
			}
		case opReset:
			m.set(in.register, 0)
		case opSize:
			m.set(in.register, tree.Len())
		case opGrown:
			ok = tree.Len() > m.values[in.register]
		case opMark:
			m.set(in.register, len(m.stack))
		case opCut:
			m.stack = m.stack[:m.values[in.register]]
			m.kept = min(m.kept, len(m.stack))
		case opValuesTaken:
			m.remark(valuesTaken, in.node, pos, pos)
		case opPlace:
			m.set(in.register, pos)
		case opInspect:
			m.inspect(in.node, m.values[in.register], pos)
		case opFail:
			ok = false
		}
		for !ok {
			if len(m.stack) == 0 || m.needsMore || m.exhausted || m.trace != nil && m.trace.halted {
				return pos, false
			}
			pc, pos = m.back()
			if len(m.stack) >= m.kept {
				break
			}
			m.kept, returns = len(m.stack), returns+1
			// A node that had matched is given up. Only this can take exponential time, so only this has a budget.
			ok = returns <= freeReturns || m.firstVisit(pc, pos, maxVisits+(pos-start)/8)
		}
	}
}

// hasChild reports whether the open record has a child yet, which is so if it is not the last node of the tree.
func (m *machine) hasChild() bool { return m.tree.Current().Order()>>1 < m.tree.Len()-1 }

// atEnd reports whether pos is the end of text.
func (m *machine) atEnd(pos int) bool {
	if pos < len(m.text) {
		return false
	}
	m.needsMore = m.needsMore || !m.final
	return true
}

// has reports whether marker stands at pos.
func (m *machine) has(marker string, pos int) bool {
	rest := m.text[pos:]
	if len(rest) < len(marker) {
		m.needsMore = m.needsMore || !m.final && strings.HasPrefix(marker, rest)
		return false
	}
	// Markers are too short to pay for a call.
	for i := range len(marker) {
		if rest[i] != marker[i] {
			return false
		}
	}
	return true
}

func (m *machine) tagAt(n *node, pos int) bool {
	if n.tagOffset > 0 {
		m.wasAllBare = false
		var short bool
		pos, short = m.advance(m.scopes[n.index], pos, n.tagOffset, false)
		if short {
			return false
		}
	}
	return m.has(n.tag, pos)
}

// blankLineAt returns the length of the blank line at pos, or 0. Spaces and tabs count as
// blank, unless they could be some record's delimiters or its empty columns.
func (m *machine) blankLineAt(pos int) int {
	rest := m.text[pos:]
	spaces := rest[:len(rest)-len(strings.TrimLeft(rest, " \t"))]
	size := 0
	if m.looseLineEnds {
		size = m.lineEndLength(pos + len(spaces))
	} else if m.has(m.fileLineEnd, pos+len(spaces)) {
		size = len(m.fileLineEnd)
	}
	if size == 0 || spaces != "" && slices.ContainsFunc(m.nodes, func(n *node) bool {
		return n.kind == recordNode && n.tag == "" && (n.positional && (n.fixedWidth == len(spaces) || m.earlyEnd) || n.delimiter != "" && strings.Contains(spaces, n.delimiter))
	}) {
		return 0
	}
	return len(spaces) + size
}

// startLine skips the blank lines and byte order marks before a record, and refuses it a line that is plainly another's.
func (m *machine) startLine(in *instruction, pos int) (int, bool) {
	n, own := in.node, in.scope.own
	if own != nil && pos > 0 && n.owner.tag != "" && !strings.HasSuffix(m.text[:pos], own.text) && lineEndAt(m.text[pos-1:]) == "" && !m.hasChild() {
		return pos, true // the line began with the tag of the record around it
	}
	for {
		kind, size := innerMark, len(byteOrderMark)
		if !m.has(byteOrderMark, pos) {
			kind, size = blankLine, 0
			if n.skipsBlanks && in.scope.endsLines {
				size = m.blankLineAt(pos)
			}
		}
		if size == 0 {
			break
		}
		m.remark(kind, nil, pos, pos+size)
		pos += size
	}
	if m.supervisor != nil && !m.atEnd(pos) && m.supervisor.belongsElsewhere(n, pos) {
		m.miss(anothersLine, n, pos)
		return pos, false
	}
	return pos, true
}
