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
	shape    xmldoc.Row
	run, end *instruction
	// bare is the first cell, if setBareFields may start with it.
	bare     *cell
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
	shape := xmldoc.Row{Root: p.root.name, Child: run.node.name, Fields: len(run.cells)}
	code := &rowCode{shape: shape, run: run, end: end, inspects: closeRow.inspects}
	if first := &run.cells[0]; run.op == opFields && !first.lead && first.plainRun > 0 {
		code.bare = first
	}
	return code
}

// read matches a whole message at start. After a failure the tree holds debris.
func (m *machine) read(start int) (document xmldoc.Node, end int, ok bool) {
	m.wasAllBare = true
	if m.row == nil || m.trace != nil || m.goal != nil {
		return m.runMessage(start)
	}
	code := m.row
	m.remarks.set = 0
	m.carryAt = -1
	m.exhausted = false
	m.start = start
	fields := m.tree.BeginRow(&code.shape)
	if code.bare == nil {
		return m.finishRow(0, start)
	}
	unread, rowEnd := code.run.scope.setBareFields(fields, code.bare, m.text, start)
	added := code.bare.plainRun - unread
	if added < code.shape.Fields || !code.run.scope.endsAt(m.text, rowEnd) {
		return m.finishRow(added, rowEnd)
	}
	end = rowEnd + len(code.end.mark.text)
	document = m.tree.AddRow(&code.shape, start, rowEnd, end)
	if code.bare.untyped < added {
		m.checkTypes(code.run.cells)
	}
	if code.inspects {
		m.inspectRecord(code.run.node, start, fields.Stop(), rowEnd)
	}
	return document, end, true
}

// finishRow is read for a row that is not all bare fields and its usual end. Some fields may have been set, up to rowEnd.
func (m *machine) finishRow(added, rowEnd int) (document xmldoc.Node, end int, ok bool) {
	code, run, start := m.row, m.row.run, m.start
	document = m.tree.OpenRow(&code.shape, start)
	if added > 0 {
		m.endFields(run.cells[:added])
	} else {
		rowEnd = start
	}
	if run.op == opFields {
		rowEnd, ok = m.readFields(run.scope, run.cells[added:], rowEnd)
	} else {
		rowEnd, ok = m.readColumns(run, start)
	}
	if !ok {
		return document, rowEnd, false
	}
	if code.inspects {
		m.inspectOpenRecord(run.node, start, rowEnd)
	}
	end = rowEnd + len(code.end.mark.text)
	if rowEnd+1 >= len(m.text) || !run.scope.endsAt(m.text, rowEnd) {
		end, ok = m.takeEnd(code.end, rowEnd)
	}
	m.tree.CloseRow(&code.shape, rowEnd, end)
	return document, end, ok
}
