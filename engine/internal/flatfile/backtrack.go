package flatfile

import "github.com/debatch/debatch/engine/internal/xmldoc"

// The machine goes back by a stack of choices. Each holds what is needed to undo all that was done since.

// choice is a point to which the machine can return.
type choice struct {
	pc      int32
	undo    int32
	pos     int
	mark    xmldoc.Mark
	remarks remarkSet
}

// visit identifies a choice. Coming back to one a second time can only fail again.
type visit struct {
	pc       int32
	hasChild bool
	pos      int
	counts   uint64
}

// set changes a register so that going back to a choice restores it.
func (m *machine) set(register int32, value int) {
	if len(m.stack) > 0 {
		m.undo = append(m.undo, int(register), m.values[register])
	}
	m.values[register] = value
}

// commit says that an optional node has matched. Complexity mode keeps its choice, to give the node up later.
func (m *machine) commit() {
	if m.backtracks {
		m.kept = len(m.stack)
		return
	}
	m.stack = m.stack[:len(m.stack)-1]
	if len(m.stack) == 0 {
		m.undo = m.undo[:0]
	}
}

// back returns to the latest choice, and drops it.
func (m *machine) back() (pc int32, pos int) {
	c := &m.stack[len(m.stack)-1]
	for i := len(m.undo) - 2; i >= int(c.undo); i -= 2 {
		m.values[m.undo[i]] = m.undo[i+1]
	}
	m.stack = m.stack[:len(m.stack)-1]
	m.undo = m.undo[:c.undo]
	m.remarks.set = c.remarks
	m.tree.Rewind(c.mark)
	return c.pc, c.pos
}

// firstVisit remembers a choice, which keeps most backtracking from growing exponentially.
func (m *machine) firstVisit(pc int32, pos, budget int) bool {
	v := visit{pc: pc, pos: pos, hasChild: m.hasChild()}
	// What can still match also depends on the loops that the choice is inside. Their counts go into a hash,
	// each reduced to what matters: past the minimum of an unbounded loop, all counts are alike.
	for _, top := range m.loops {
		if loop := &m.code[top]; top < pc && pc < loop.target {
			done := m.values[loop.register]
			if loop.op == opSize {
				done = min(m.tree.Len()-done, 1)
			} else {
				if loop.max >= unbounded-1 {
					done = min(done, max(int(loop.min), 1))
				}
				done = 2*done + min(pos-m.values[loop.register+1], 1)
			}
			v.counts = (v.counts + uint64(done) + 1) * 0x9E3779B97F4A7C15
		}
	}
	if m.failed == nil {
		m.failed = map[visit]struct{}{}
	}
	before := len(m.failed)
	m.failed[v] = struct{}{}
	m.exhausted = len(m.failed) > budget
	return len(m.failed) > before
}
