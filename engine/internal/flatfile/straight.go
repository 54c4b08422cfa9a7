package flatfile

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// The commonest schema makes a message of each line: a root, one record without a tag, and one run of fields.
// Its program has no choice in it, and running the loop of the machine would cost as much as reading the fields.
// So read carries out those same instructions in a straight line.

// rowCode is what read needs of such a program.
type rowCode struct {
	rootName, rowName *xmldoc.Name
	run, end          *instruction
	// bare are the cells that addBareFields may take first.
	bare     []cell
	inspects bool
}

// findRow returns nil for a program of any other form.
func (p *program) findRow() *rowCode {
	isRow := slices.EqualFunc(p.code, []opcode{opOpen, opOpen, opFields, opClose, opEnd, opClose}, func(in instruction, op opcode) bool {
		return in.op == op || op == opFields && in.op == opColumns
	})
	if !isRow {
		return nil
	}
	run, closeRow, end, closeRoot := &p.code[2], &p.code[3], &p.code[4], &p.code[5]
	if p.root.tag != "" || run.node.tag != "" || closeRoot.inspects || !end.mark.certain {
		return nil
	}
	code := &rowCode{rootName: p.root.name, rowName: run.node.name, run: run, end: end, inspects: closeRow.inspects}
	if first := run.cells[0]; run.op == opFields && !first.lead {
		code.bare = run.cells[:first.plainRun]
	}
	return code
}

// read matches a whole message at start. After a failure the tree holds debris.
func (m *machine) read(start int) (document xmldoc.Node, end int, ok bool) {
	if m.row == nil || m.trace != nil || m.goal != nil {
		m.wasAllBare = false
		return m.runMessage(start)
	}
	code, run := m.row, m.row.run
	m.remarks.set = 0
	m.carryAt = -1
	m.exhausted = false
	m.start = start
	document = m.tree.OpenRow(code.rootName, code.rowName, start, len(run.cells))
	added, rowEnd := m.addBareFields(run.scope, code.bare, start)
	if added > 0 {
		m.endFields(code.bare[:added])
	} else {
		rowEnd = start
	}
	m.wasAllBare = added == len(run.cells)
	switch {
	case m.wasAllBare:
		ok = true
	case run.op == opFields:
		rowEnd, ok = m.readFields(run.scope, run.cells[added:], rowEnd)
	default:
		rowEnd, ok = m.readColumns(run, start)
	}
	if !ok {
		return document, rowEnd, false
	}
	if code.inspects {
		m.inspectRecord(run.node, start, rowEnd)
	}
	end = rowEnd + len(code.end.mark.text)
	if rowEnd+1 >= len(m.text) || !run.scope.endsAt(m.text, rowEnd) {
		end, ok = m.takeEnd(code.end, rowEnd)
	}
	m.tree.CloseRow(rowEnd, end)
	return document, end, ok
}
