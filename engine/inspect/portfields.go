package inspect

import (
	"cmp"
	"slices"

	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/workspace"
)

// A send port writes some fields itself: it computes totals, demotes properties into empty fields, and puts a preserved
// header back. A group likewise demotes properties into its envelopes. The way to such a field leaves the row of stages.
// A total leads to other nodes at the same port, and a property leads straight to the stage that promoted it, whatever lies between.

// portField is a field that a port wrote itself.
type portField struct {
	// way says how, such as "the property Region".
	way     string
	sources []source
	// note says why the sources are not known, or is "".
	note string
}

// source is a node that such a field owes its value to.
type source struct {
	Place
	role Role
}

// writesFields reports whether the stage may write fields itself.
func (s *Stage) writesFields() bool {
	return s.Kind() == PortKind || s.Kind() == GroupKind && s.plan.Step.Group.Envelope != nil
}

// portFields returns those of a row, by node. A total of a whole file gets its sources among some of that file's rows.
func (s *Stage) portFields(row int, among []int) map[int]portField {
	fields := map[int]portField{}
	if !s.writesFields() || s.record(row).failed || s.record(row).isSkipped && s.Kind() != PortKind {
		return fields
	}
	// Each overwrites what those before it wrote, as at the port.
	s.addDemoted(row, fields)
	if s.Kind() != PortKind {
		return fields
	}
	if s.Row(row).Role == "header" {
		s.addPreserved(row, fields)
	}
	for _, total := range s.plan.Port.Totals {
		if total.In == s.Row(row).Role {
			s.addTotal(row, total, among, fields)
		}
	}
	return fields
}

// selectIn returns the nodes of a message that a path selects from one of them. A path that fails selects nothing.
func (m *Message) selectIn(from xmldoc.Node, path string) []int {
	run := m.stage.run
	expression, err := run.pipeline.replayedXPath(path)
	if err != nil || !expression.IsNodeSet() {
		return nil
	}
	selected, _ := expression.Select(&run.xpaths, from, nil)
	var nodes []int
	for _, n := range selected {
		if n.Kind() == xmldoc.Text {
			n = n.Parent()
		}
		if node := m.indexOf(n); node >= 0 {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

func (s *Stage) addTotal(row int, total workspace.Total, among []int, fields map[int]portField) {
	way, operand := "the port's sum of "+total.Sum, total.Sum
	if total.Count != "" {
		way, operand = "the port's count of "+total.Count, total.Count
	}
	termsIn := func(row int, from xmldoc.Node) []source {
		var terms []source
		for _, node := range s.Message(row).selectIn(from, operand) {
			terms = append(terms, source{Place{s.ID(), row, node}, Gives})
		}
		return terms
	}
	m := s.Message(row)
	for _, node := range m.selectIn(m.document, total.Field) {
		field := portField{way: way}
		switch {
		case m.Role == "":
			field.sources = termsIn(row, m.Nodes[node].node)
		case !slices.Contains([]string{"messages", "lines", "blocks"}, total.Count):
			for _, member := range among {
				field.sources = append(field.sources, termsIn(member, s.Message(member).document)...)
			}
		}
		fields[node] = field
	}
}

// contextRow returns the row whose properties one was written with. For a frame it is its file's first message.
func (s *Stage) contextRow(row int) int {
	if row < s.length {
		return row
	}
	rows, _ := s.fileOfFrame(row).firstRows(1)
	return rows[0]
}

// cameEmpty reports whether a field that has a value at a port had none before the port filled it.
func (s *Stage) cameEmpty(row, node int) bool {
	if parent, isPlain := s.plainParent(row); isPlain {
		return s.before().Message(parent).Nodes[node].Value == ""
	}
	d := s.derive(row)
	if !d.isWhole || len(d.legs) == 0 {
		return false
	}
	_, isCopy := d.legs[len(d.legs)-1].originals[d.result.Nodes[node].node]
	return !isCopy
}

// headerOf returns the row of the header that a message was read under, or -1.
func (s *Stage) headerOf(row int) int {
	after, _ := slices.BinarySearch(s.headers, row+1)
	if after == 0 {
		return -1
	}
	return s.headers[after-1]
}

// addPreserved adds the fields of a header that the port has put back as it was read.
func (s *Stage) addPreserved(row int, fields map[int]portField) {
	receive, context := s.run.Stage(ReceiveID), s.contextRow(row)
	read := s.RowsAt(context, receive)
	if s.Message(context).property(property.PreservedHeader).Value == "" || len(read) == 0 || receive.headerOf(read[0]) < 0 {
		return
	}
	header := receive.headerOf(read[0])
	original, written := receive.Message(header), s.Message(row)
	if original.Type() != written.Type() {
		return
	}
	clear(fields) // nothing is demoted into a preserved header
	originals := map[xmldoc.Node]xmldoc.Node{}
	pair(original.document, written.document, always, originals)
	for duplicate, read := range originals {
		if node := written.indexOf(duplicate); node >= 0 {
			fields[node] = portField{way: "the preserved header", sources: []source{{Place{ReceiveID, header, original.indexOf(read)}, Gives}}}
		}
	}
}

// backAtPort follows the fields that a port wrote itself, among the path's ties there. It adds their sources to the path,
// and returns the ties at the port that came from the stage before.
func (p *Path) backAtPort(s *Stage) []Tie {
	fieldsOf := map[int]map[int]portField{}
	isSeen := map[source]bool{}
	var passed []Tie
	// A total's terms may be totals in turn, so the list grows as it is read.
	for i := 0; i < len(p.Ties[s.ID()]); i++ {
		tie := p.Ties[s.ID()][i]
		if fieldsOf[tie.Row] == nil {
			fieldsOf[tie.Row] = s.portFields(tie.Row, p.summedRows(s, tie))
		}
		field, isPortField := fieldsOf[tie.Row][tie.Node]
		if !isPortField {
			if tie.Row < s.length {
				passed = append(passed, tie)
			}
			continue
		}
		p.Note = cmp.Or(p.Note, field.note)
		if !slices.Contains(p.Ways, field.way) {
			p.Ways = append(p.Ways, field.way)
		}
		for _, from := range field.sources {
			from.role = max(from.role, tie.Role)
			if !isSeen[from] {
				isSeen[from] = true
				p.Ties[from.Stage] = append(p.Ties[from.Stage], Tie{Row: from.Row, Node: from.Node, Role: from.role})
			}
		}
	}
	return passed
}

// summedRows returns the messages that the totals of a frame are followed into, if a tie is to one of those totals.
func (p *Path) summedRows(s *Stage, tie Tie) []int {
	m := s.Message(tie.Row)
	isTied := func(total workspace.Total) bool {
		isInside := func(node int) bool { return tie.Node <= node && node < m.Nodes[tie.Node].End }
		return total.In == m.Role && slices.ContainsFunc(m.selectIn(m.document, total.Field), isInside)
	}
	if m.Role == "" || s.Kind() != PortKind || !slices.ContainsFunc(s.plan.Port.Totals, isTied) {
		return nil
	}
	rows, total := s.fileOfFrame(tie.Row).firstRows(maxFollowed + 1)
	return p.affordableOf(s, rows, total)
}

// forwardAtPort adds the fields that a port wrote itself from the nodes that the path has reached. It looks in the
// messages that a place went into, and in the frames of their files.
func (p *Path) forwardAtPort(s *Stage, from Place, reached map[Place]Role) {
	rows := new(Path).affordable(s, s.rowsAffectedBy(from))
	add := func(row int, among []int) {
		for node, field := range s.portFields(row, among) {
			for _, given := range field.sources {
				at := Place{s.ID(), row, node}
				role := max(reached[given.Place], given.role)
				if reached[given.Place] != 0 && (reached[at] == 0 || role < reached[at]) {
					reached[at] = role
					p.Ties[s.ID()] = append(p.Ties[s.ID()], Tie{Row: row, Node: node, Role: role, IsByPort: true})
				}
			}
		}
	}
	rowsOf := map[*Output][]int{}
	for _, row := range rows {
		add(row, nil)
		if s.writesFrames() && s.OutputOf(row) != nil {
			rowsOf[s.OutputOf(row)] = append(rowsOf[s.OutputOf(row)], row)
		}
	}
	for o, among := range rowsOf {
		for _, frame := range s.framesOf(o) {
			add(frame, among)
		}
	}
}

// rowsAffectedBy returns the rows that a place went into. For a header or an envelope of the input, they are those of the
// first messages under it.
func (s *Stage) rowsAffectedBy(at Place) []int {
	from := s.run.Stage(at.Stage)
	if from.Row(at.Row).Role == "" {
		return from.RowsAt(at.Row, s)
	}
	first := at.Row + 1
	if m := from.Message(at.Row); m.Role == envelopeRole {
		first = from.RowAfter(m.envelopeAround(at.Node).Start)
	}
	var rows []int
	for row := first; row < min(from.length, first+maxFollowed); row++ {
		rows = append(rows, row)
	}
	for _, planned := range slices.Backward(s.plan.Upstream()) {
		if planned.Kind != ReceiveKind {
			rows = s.run.Stage(planned.ID).children(rows)
		}
	}
	return s.children(rows)
}

// withoutPortFields drops the ties to fields that a port writes itself. Such a field owes nothing to its earlier value, even if that is equal.
func (s *Stage) withoutPortFields(ties []Tie) []Tie {
	if s.Kind() != PortKind || len(s.plan.Port.Totals) == 0 {
		return ties
	}
	fieldsOf := map[int]map[int]portField{}
	for row := range byRow(ties) {
		fieldsOf[row] = s.portFields(row, nil)
	}
	return slices.DeleteFunc(ties, func(t Tie) bool {
		_, isPortField := fieldsOf[t.Row][t.Node]
		return isPortField
	})
}
