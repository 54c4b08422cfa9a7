package inspect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Role is what one node has to do with another. Over several stages, it is the weakest along the way.
type Role = trace.Role

// The roles, strongest first.
const (
	// Gives says that the later value is copied or computed from the earlier.
	Gives = trace.Gives
	// MayGive says that the earlier value was passed to a script with fields, which may have kept it.
	MayGive = trace.MayGive
	// Decides says that a condition, a predicate or a sort looked at the earlier node on the way to the later.
	Decides = trace.Decides
)

// Place is a node of a message at a stage. Node is -1 for the whole message, and Row too for none.
type Place struct {
	Stage     StageID
	Row, Node int
}

// Tie is a node that has to do with the one that a Path is for.
type Tie struct {
	Row, Node int
	Role      Role
	// Text, unless it is empty, narrows the tie to part of a message that a map wrote as text.
	Text Span
	// IsByPort says that a port or a group wrote the node from the others on the path, as a total or from a property.
	IsByPort bool
}

// Path is all that one node came from, at the stages before its own, and all that it went into, at those after.
// For a record, that is so of everything inside it.
type Path struct {
	// Ties are by stage, in order of row and node.
	Ties map[StageID][]Tie
	// Passages are the ways through maps, upstream and nearest first, and then downstream.
	Passages []Passage
	// Ways say how a port or a group wrote the node, if one did so itself, such as "the property Region".
	Ways []string
	// Note says why some of the path is not known, or is "".
	Note string
}

// Passage is the part of a path that lies in one run of a map.
type Passage struct {
	File       string
	IsUpstream bool
	steps      map[*trace.Step]Role
}

// maxFollowed is the most messages of one stage that a path is followed through.
const maxFollowed = 200

// part is a node or, if text is not empty, that much of a document which is all text.
type part struct {
	node xmldoc.Node
	text Span
}

// parts holds each part with its role.
type parts map[part]Role

func (ps parts) add(p part, role Role) {
	if known := ps[p]; known == 0 || role < known {
		ps[p] = role
	}
}

// PathOf follows a node back to the input and on to every port. In a message that a map wrote as text, offset chooses the
// piece of text to follow; with -1 it is all of it.
func (r *Run) PathOf(at Place, offset int) *Path {
	p := &Path{Ties: map[StageID][]Tie{}}
	stage := r.Stage(at.Stage)
	if stage == nil || !stage.Has(at.Row) {
		return p
	}
	m := stage.Message(at.Row)
	if at.Node < 0 || at.Node >= len(m.Nodes) {
		return p
	}
	for node := at.Node; node < m.Nodes[at.Node].End; node++ {
		p.Ties[at.Stage] = append(p.Ties[at.Stage], Tie{Row: at.Row, Node: node, Role: Gives})
	}
	if m.IsText() && offset >= 0 {
		p.Ties[at.Stage][0].Text = stage.pieceAt(at.Row, offset)
	}
	selected := slices.Clone(p.Ties[at.Stage])
	isWrittenByPort := p.followBack(stage)
	// The sources of a field that a port wrote itself are not that field, so no other port shows them.
	p.followForward(stage, at, selected, !isWrittenByPort || m.Nodes[at.Node].Kind == Record)
	p.Ties[at.Stage] = inOrder(p.Ties[at.Stage])
	return p
}

// followBack adds all that the path's ties at a stage came from. It reports whether that stage is a port that wrote one itself.
func (p *Path) followBack(stage *Stage) (isWrittenByPort bool) {
	for s := stage; s.before() != nil; s = s.before() {
		ties := p.Ties[s.ID()]
		if s.writesFields() {
			ties = p.backAtPort(s)
			isWrittenByPort = isWrittenByPort || s.Kind() == PortKind && len(p.Ways) > 0
			p.Ties[s.ID()] = inOrder(p.Ties[s.ID()])
		}
		// A property may have led to the stage before already.
		p.Ties[s.before().ID()] = inOrder(append(p.Ties[s.before().ID()], p.back(s, ties)...))
	}
	return isWrittenByPort
}

// followForward adds the fields that are filled from what is selected at a place and, with copies, all else that it went into.
// Each stage comes after the one that it takes from. So one pass reaches the later stages, and the ports beside a port.
func (p *Path) followForward(stage *Stage, at Place, selected []Tie, withCopies bool) {
	reached := map[Place]Role{}
	reach := func(s *Stage, ties []Tie) {
		for _, tie := range ties {
			reached[Place{s.ID(), tie.Row, tie.Node}] = tie.Role
		}
	}
	reach(stage, selected)
	isPortFrame := stage.Kind() == PortKind && at.Row >= stage.Len()
	for _, s := range stage.run.Stages {
		if slices.Contains(stage.plan.Upstream(), s.plan) {
			continue
		}
		if s != stage && withCopies {
			p.Ties[s.ID()] = p.forward(s, p.Ties[s.before().ID()])
			reach(s, p.Ties[s.ID()])
		}
		if s.writesFields() && !isPortFrame {
			p.forwardAtPort(s, at, reached)
			p.Ties[s.ID()] = inOrder(p.Ties[s.ID()])
		}
	}
}

// IsText reports whether the message is the text that a map wrote, which is then its only node.
func (m *Message) IsText() bool { return len(m.Nodes) == 1 && m.Nodes[0].Kind == Text }

// pieceAt returns the piece of a text that one instruction wrote around an offset, or else that one byte.
func (s *Stage) pieceAt(row, offset int) Span {
	for ; s.before() != nil && len(s.parents(row)) == 1; s = s.before() {
		for _, l := range s.derive(row).legs {
			if l.trace == nil {
				continue
			}
			for _, step := range l.trace.Written[l.output] {
				if step.Start <= offset && offset < step.End {
					return Span{Start: step.Start, End: step.End}
				}
			}
		}
		if s.mayMap(row) {
			break
		}
		row = s.parents(row)[0]
	}
	return Span{Start: offset, End: offset + 1}
}

func byRow(ties []Tie) map[int][]Tie {
	rows := map[int][]Tie{}
	for _, tie := range ties {
		rows[tie.Row] = append(rows[tie.Row], tie)
	}
	return rows
}

// affordable returns as many of some rows as a path may be followed through.
func (p *Path) affordable(s *Stage, rows []int) []int { return p.affordableOf(s, rows, len(rows)) }

// affordableOf is affordable for the first of a larger number of rows.
func (p *Path) affordableOf(s *Stage, rows []int, total int) []int {
	cost := 0
	for i, row := range rows {
		cost += s.costOf(row)
		if i == maxFollowed || i > 0 && cost > maxReplayedBytes {
			p.Note = cmp.Or(p.Note, fmt.Sprintf("only the first %d of %d messages are followed through one step", i, total))
			return rows[:i]
		}
	}
	return rows
}

// derive returns a row's derivation, and notes why if it is not whole.
func (p *Path) derive(s *Stage, row int) *derivation {
	d := s.derive(row)
	if !d.isWhole {
		p.Note = cmp.Or(p.Note, d.note)
	}
	return d
}

// back returns what some nodes of a stage came from, at the stage before.
func (p *Path) back(s *Stage, ties []Tie) []Tie {
	var found []Tie
	rows := byRow(ties)
	for _, row := range p.affordable(s, slices.Sorted(maps.Keys(rows))) {
		if parent, isPlain := s.plainParent(row); isPlain {
			found = append(found, sameTies(rows[row], s.Message(row), s.before().Message(parent), parent)...)
			continue
		}
		d := p.derive(s, row)
		if len(d.legs) == 0 {
			continue
		}
		wanted := parts{}
		d.result.addParts(rows[row], wanted)
		for _, l := range slices.Backward(d.legs) {
			if steps := l.back(wanted); len(steps) > 0 {
				p.Passages = append(p.Passages, Passage{File: l.file, IsUpstream: true, steps: steps})
			}
		}
		found = append(found, tiesIn(d.parents, wanted)...)
	}
	return inOrder(found)
}

// forward returns what some nodes of the stage before went into.
func (p *Path) forward(s *Stage, ties []Tie) []Tie {
	if len(ties) == 0 {
		return nil
	}
	var found []Tie
	rows := byRow(ties)
	for _, row := range p.affordable(s, s.children(slices.Sorted(maps.Keys(rows)))) {
		if parent, isPlain := s.plainParent(row); isPlain {
			found = append(found, sameTies(rows[parent], s.before().Message(parent), s.Message(row), row)...)
			continue
		}
		d := p.derive(s, row)
		reached := parts{}
		for parent, m := range d.parents {
			m.addParts(rows[parent], reached)
		}
		for _, l := range d.legs {
			if steps := l.forward(reached); len(steps) > 0 {
				p.Passages = append(p.Passages, Passage{File: l.file, steps: steps})
			}
		}
		if d.result != nil {
			found = append(found, tiesIn(map[int]*Message{row: d.result}, reached)...)
		}
	}
	return s.withoutPortFields(inOrder(found))
}

// plainParent returns the row that one merely passes on, with no node added. That needs no replay, whatever its size.
func (s *Stage) plainParent(row int) (parent int, isPlain bool) {
	parent = int(s.record(row).from)
	return parent, s.passesOn(row) && parent >= 0 && len(s.Message(row).Nodes) == len(s.before().Message(parent).Nodes)
}

// sameTies moves ties to a copy of their message, at a row. It drops those whose value a port has replaced.
func sameTies(ties []Tie, from, to *Message, row int) []Tie {
	var moved []Tie
	for _, tie := range ties {
		if from.Nodes[tie.Node].Value == to.Nodes[tie.Node].Value {
			tie.Row = row
			moved = append(moved, tie)
		}
	}
	return moved
}

// inOrder sorts ties, and keeps the strongest for each node.
func inOrder(ties []Tie) []Tie {
	byPlace := func(a, b Tie) int { return cmp.Or(a.Row-b.Row, a.Node-b.Node, a.Text.Start-b.Text.Start) }
	slices.SortFunc(ties, func(a, b Tie) int { return cmp.Or(byPlace(a, b), cmp.Compare(a.Role, b.Role)) })
	return slices.CompactFunc(ties, func(a, b Tie) bool { return byPlace(a, b) == 0 })
}

// addParts adds the nodes of some ties. Text stands for the element or document that holds it.
func (m *Message) addParts(ties []Tie, to parts) {
	for _, tie := range ties {
		switch n := &m.Nodes[tie.Node]; {
		case n.Kind <= Attribute:
			to.add(part{node: n.node}, tie.Role)
		case n.Kind == Text && n.Parent >= 0:
			to.add(part{node: m.Nodes[n.Parent].node}, tie.Role)
		case n.Kind == Text:
			to.add(part{m.document, tie.Text}, tie.Role)
		}
	}
}

// tiesIn returns those of some parts that lie in some messages, which are by row.
func tiesIn(messages map[int]*Message, found parts) []Tie {
	rows := map[*xmldoc.Tree]int{}
	for row, m := range messages {
		rows[m.document.Tree()] = row
	}
	var ties []Tie
	for p, role := range found {
		row, isThere := rows[p.node.Tree()]
		if !isThere {
			continue
		}
		m := messages[row]
		if p.node == m.document && m.IsText() {
			ties = append(ties, Tie{Row: row, Role: role, Text: p.text})
		} else if node := m.indexOf(p.node); node >= 0 {
			ties = append(ties, Tie{Row: row, Node: node, Role: role})
		}
	}
	return ties
}

// back adds what the leg made some parts from. For a map it returns the steps on the way.
func (l *leg) back(wanted parts) map[*trace.Step]Role {
	if l.trace == nil {
		for p, role := range maps.Clone(wanted) {
			if original, isCopy := l.originals[p.node]; isCopy {
				delete(wanted, p)
				wanted.add(part{original, p.text}, role)
			}
		}
		return nil
	}
	making := map[Role][]*trace.Step{}
	for p, role := range wanted {
		for _, step := range l.trace.Making(p.node) {
			if p.text.End == 0 || step.Start < p.text.End && p.text.Start < step.End {
				making[role] = append(making[role], step)
			}
		}
	}
	passed := map[*trace.Step]Role{}
	for outer, steps := range making {
		causes := trace.Causes(steps)
		weakenInto(passed, causes, outer)
		for _, source := range trace.SourcesAmong(causes) {
			wanted.add(part{node: source.Node}, max(outer, source.Role))
		}
	}
	return passed
}

// forward adds what the leg made from some parts. For a map it returns the steps on the way.
func (l *leg) forward(reached parts) map[*trace.Step]Role {
	if l.trace == nil {
		duplicates := map[xmldoc.Node]xmldoc.Node{}
		for duplicate, original := range l.originals {
			duplicates[original] = duplicate
		}
		for p, role := range maps.Clone(reached) {
			if duplicate, isCopied := duplicates[p.node]; isCopied {
				reached.add(part{duplicate, p.text}, role)
			}
		}
		return nil
	}
	read := map[Role][]xmldoc.Node{}
	for p, role := range reached {
		read[role] = append(read[role], p.node)
	}
	passed := map[*trace.Step]Role{}
	for outer, nodes := range read {
		weakenInto(passed, l.trace.Effects(nodes...), outer)
	}
	for step, role := range passed {
		if l.trace.Makes(step) {
			reached.add(part{step.Node, Span{Start: step.Start, End: step.End}}, role)
		}
	}
	return passed
}

// weakenInto adds steps, each with a role no stronger than limit, unless it has a stronger one already.
func weakenInto(all, steps map[*trace.Step]Role, limit Role) {
	for step, role := range steps {
		role = max(role, limit)
		if known := all[step]; known == 0 || role < known {
			all[step] = role
		}
	}
}
