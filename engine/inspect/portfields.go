package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/workspace"
)

// A send port writes some fields itself: it computes totals, demotes properties into empty fields, and puts a preserved
// header back. The way to such a field leaves the row of stages. A total leads to other nodes at the same port, and a
// property leads straight to the stage that promoted it, whatever lies between.

// portField is a field that a port wrote itself.
type portField struct {
	// way says how, such as "the property Region".
	way     string
	sources []Place
	// note says why the sources are not known, or is "".
	note string
}

// portFields returns those of a row, by node. A total of a whole file gets its sources among some of that file's rows.
func (s *Stage) portFields(row int, among []int) map[int]portField {
	fields := map[int]portField{}
	if s.Kind() != PortKind || s.record(row).failed {
		return fields
	}
	// Each overwrites what those before it wrote, as at the port.
	s.addDemoted(row, fields)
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
	termsIn := func(row int, from xmldoc.Node) []Place {
		var terms []Place
		for _, node := range s.Message(row).selectIn(from, operand) {
			terms = append(terms, Place{s.ID(), row, node})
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

// promotions returns those that the schema of a message has.
func (m *Message) promotions() []schema.Promotion {
	if root := m.document.FirstElement(); root.Valid() {
		if declared := m.stage.root(root.Name().ID); declared != nil {
			return declared.Promotions
		}
	}
	return nil
}

// property returns the zero Property if the message has none of a name.
func (m *Message) property(d *property.Definition) Property {
	for _, p := range m.Properties {
		if p.Namespace == d.Space && p.Name == d.Label() {
			return p
		}
	}
	return Property{}
}

// contextRow returns the row whose properties one was written with. For a frame it is its file's first message.
func (s *Stage) contextRow(row int) int {
	if row < s.length {
		return row
	}
	return s.fileOfFrame(row).messages()[0].Row
}

func (s *Stage) addDemoted(row int, fields map[int]portField) {
	m := s.Message(row)
	for _, promotion := range m.promotions() {
		nodes := m.selectIn(m.document, promotion.XPath)
		if promotion.Distinguished || len(nodes) == 0 || m.Nodes[nodes[0]].Value == "" {
			continue
		}
		// A frame starts from its schema's defaults.
		wasEmpty := promotion.Default == ""
		if m.Role == "" {
			wasEmpty = s.cameEmpty(row, nodes[0])
		}
		if !wasEmpty {
			continue
		}
		definition, context := property.Define(promotion.Space, promotion.Name), s.contextRow(row)
		if p := s.Message(context).property(definition); p.Value != "" {
			field := portField{way: "the property " + p.Name, sources: s.promotedFrom(context, definition, p)}
			if len(field.sources) == 0 {
				field.note = fmt.Sprintf("the property %s, from %s, is no field of a message in view", p.Name, originWords[p.Origin])
			}
			fields[nodes[0]] = field
		}
	}
}

var originWords = map[string]string{
	property.FromBody: "a body", property.FromMap: "a map", property.FromSet: "a set", property.FromSystem: "the system",
	"header": "a header", "envelope": "an envelope",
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

// promotedFrom returns the fields that gave a row one of its properties. The latest stage to write a property wins, so the
// search goes upstream and ends at the first. It passes a group to each of its members, which all have the same value.
func (s *Stage) promotedFrom(row int, d *property.Definition, p Property) []Place {
	if s.Kind() == ReceiveKind && p.Origin == "header" {
		return s.promotingField(s.headerOf(row), d, p)
	}
	if path, isSetHere := s.setPath(row, d); isSetHere && p.Origin == property.FromSet {
		return s.fieldWith(row, path, p)
	}
	if p.Origin == s.promotesAs(row) {
		found := s.promotingField(row, d, p)
		if len(found) > 0 && (s.Kind() != PortKind || !s.cameEmpty(row, found[0].Node)) {
			return found
		}
	}
	var found []Place
	parents := s.parents(row)
	for _, parent := range parents[:min(len(parents), maxFollowed)] {
		found = append(found, s.before().promotedFrom(parent, d, p)...)
	}
	return found
}

// promotesAs returns the origin of the properties that the stage promoted from a row, or "" if it promoted none.
func (s *Stage) promotesAs(row int) string {
	switch kind := s.Kind(); {
	case s.record(row).isSkipped, kind == SetKind, kind == PortKind && len(s.plan.Maps) == 0:
		return ""
	case kind == MapKind, kind == PortKind:
		return property.FromMap
	}
	return property.FromBody
}

// setPath returns the XPath with which a set step gave a row a property.
func (s *Stage) setPath(row int, d *property.Definition) (path string, isSetHere bool) {
	if s.Kind() != SetKind || s.record(row).isSkipped {
		return "", false
	}
	for name, path := range s.plan.Step.Set {
		// The forms of a name are Region, Acme.Schemas.Region and namespace#Region.
		if name == d.Space+"#"+d.Name || !strings.Contains(name, "#") && strings.HasSuffix("."+name, "."+d.Name) {
			return path, true
		}
	}
	return "", false
}

func (s *Stage) promotingField(row int, d *property.Definition, p Property) []Place {
	if row < 0 {
		return nil
	}
	for _, promotion := range s.Message(row).promotions() {
		if promotion.Space == d.Space && promotion.Name == d.Name {
			return s.fieldWith(row, promotion.XPath, p)
		}
	}
	return nil
}

// fieldWith returns the first node that a path selects in a row, if that has a property's value.
func (s *Stage) fieldWith(row int, path string, p Property) []Place {
	m := s.Message(row)
	nodes := m.selectIn(m.document, path)
	if len(nodes) == 0 {
		return nil
	}
	// A sensitive property is masked, and a time has been changed to UTC.
	value, declared := m.Nodes[nodes[0]].Value, m.Declarations()[nodes[0]]
	mayDiffer := p.Value == property.Mask || declared != nil && declared.Type == "dateTime"
	if value == "" || value != p.Value && !mayDiffer {
		return nil
	}
	return []Place{{s.ID(), row, nodes[0]}}
}

// headerOf returns the row of the header that a message was read under, or -1.
func (s *Stage) headerOf(row int) int {
	for row >= 0 && roles[s.record(row).role] != "header" {
		row--
	}
	return row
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
	for duplicate, source := range originals {
		if node := written.indexOf(duplicate); node >= 0 {
			fields[node] = portField{way: "the preserved header", sources: []Place{{ReceiveID, header, original.indexOf(source)}}}
		}
	}
}

// backAtPort follows the fields that a port wrote itself, among the path's ties there. It adds their sources to the path,
// and returns the ties at the port that came from the stage before.
func (p *Path) backAtPort(s *Stage) []Tie {
	fieldsOf := map[int]map[int]portField{}
	isSeen := map[Place]bool{}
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
		for _, source := range field.sources {
			if !isSeen[source] {
				isSeen[source] = true
				p.Ties[source.Stage] = append(p.Ties[source.Stage], Tie{Row: source.Row, Node: source.Node, Role: Gives})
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
	if m.Role == "" || !slices.ContainsFunc(s.plan.Port.Totals, isTied) {
		return nil
	}
	var rows []int
	for _, piece := range s.fileOfFrame(tie.Row).messages() {
		rows = append(rows, piece.Row)
	}
	return p.affordable(s, rows)
}

// forwardAtPort adds the fields that a port wrote itself from the nodes that the path has reached. It looks in the
// messages that the place went into, or in all if that is a header, and in the frames of their files.
func (p *Path) forwardAtPort(s, from *Stage, row int, reached map[Place]Role) {
	rows := from.RowsAt(row, s)
	if from.Row(row).Role != "" {
		rows = make([]int, min(s.length, maxFollowed))
		for i := range rows {
			rows[i] = i
		}
	}
	rows = new(Path).affordable(s, rows)
	add := func(row int, among []int) {
		for node, field := range s.portFields(row, among) {
			for _, source := range field.sources {
				at, role := Place{s.ID(), row, node}, reached[source]
				if role != 0 && (reached[at] == 0 || role < reached[at]) {
					reached[at] = role
					p.Ties[s.ID()] = append(p.Ties[s.ID()], Tie{Row: row, Node: node, Role: role, IsByPort: true})
				}
			}
		}
	}
	rowsOf := map[*Output][]int{}
	for _, row := range rows {
		add(row, nil)
		if s.plan.Disassemble != nil && s.OutputOf(row) != nil {
			rowsOf[s.OutputOf(row)] = append(rowsOf[s.OutputOf(row)], row)
		}
	}
	for o, among := range rowsOf {
		for _, frame := range s.framesOf(o) {
			add(frame, among)
		}
	}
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
