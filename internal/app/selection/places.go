package selection

import (
	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
)

// ChooseInInput selects what stands at an offset in the input.
func ChooseInInput(s *scene.Scene, offset int, from string) {
	stage := s.StageAt(inspect.ReceiveID)
	if stage == nil {
		return
	}
	row := stage.RowAfter(offset)
	if row == stage.Len() || stage.Row(row).Source.Start > offset {
		row = stage.EnvelopeRow()
	}
	if row >= 0 {
		m := stage.Message(row)
		Choose(s, scene.Spot{Stage: inspect.ReceiveID, Row: row, Node: Innermost(m, offset, func(node int) inspect.Span { return m.Nodes[node].Source })}, from)
	}
}

// ChooseInOutput selects what stands at an offset in the output that is shown.
func ChooseInOutput(s *scene.Scene, offset int) {
	output := s.Output()
	if pieces := output.PiecesIn(inspect.Span{Start: offset, End: offset + 1}); len(pieces) > 0 {
		piece := pieces[0]
		if output.IsTextOf(piece) {
			at := scene.Spot{Stage: output.Stage.ID(), Row: piece.Row, Node: 0}
			follow(s).restart(at, offset-piece.Span.Start)
			Choose(s, at, scene.OutputPane)
			return
		}
		spans := output.Spans(piece)
		node := Innermost(output.Stage.Message(piece.Row), offset, func(node int) inspect.Span { return spans[node] })
		Choose(s, scene.Spot{Stage: output.Stage.ID(), Row: piece.Row, Node: node}, scene.OutputPane)
	}
}

// Innermost returns the field that a cursor is in or at the end of, else the record around it, else -1.
func Innermost(m *inspect.Message, offset int, spanOf func(node int) inspect.Span) int {
	inside, touching := -1, -1
	for i := range m.Nodes {
		switch span := spanOf(i); {
		case span.Start <= offset && offset < span.End:
			inside = i
		case span.End == offset && offset > 0 && m.Nodes[i].Kind != inspect.Record:
			touching = i
		}
	}
	if touching >= 0 && (inside < 0 || m.Nodes[inside].Kind == inspect.Record) {
		return touching
	}
	return inside
}

// ChooseDeclared selects a node of the innermost declaration around an offset in a schema. It looks in the
// selected message first.
func ChooseDeclared(s *scene.Scene, file string, offset int) {
	const rowsTried = 20
	var places []scene.Spot
	for _, stage := range s.Run().Stages {
		places = append(places, Counterpart(s, stage.ID()))
	}
	for _, stage := range s.Run().Stages {
		for row := range min(stage.Len(), rowsTried) {
			places = append(places, scene.Spot{Stage: stage.ID(), Row: row, Node: -1})
		}
		places = append(places, scene.Spot{Stage: stage.ID(), Row: stage.Len() - 1, Node: -1})
	}
	best, size := scene.Nowhere, len(s.Files[file])*3
	for _, at := range places {
		if m := s.MessageAt(at); m != nil && author.KindOf(file) == author.SchemaFile {
			for node, d := range m.Declarations() {
				if d == nil || d.Location.File != file {
					continue
				}
				if span := d.Location.Span; span.Start <= offset && offset <= span.End && span.End-span.Start < size {
					best = scene.Spot{Stage: at.Stage, Row: at.Row, Node: node}
					size = span.End - span.Start
				}
			}
		}
	}
	if best.Row >= 0 {
		Choose(s, best, scene.FilesPane)
	}
}

// ChooseNear selects what stands at an offset in the input or, if no message does, the one before it.
func ChooseNear(s *scene.Scene, offset int) {
	stage := s.StageAt(inspect.ReceiveID)
	if stage == nil || stage.Len() == 0 {
		return
	}
	row := stage.RowAfter(offset)
	if row < stage.Len() && stage.Row(row).Source.Start <= offset {
		ChooseInInput(s, offset, scene.MessagesPane)
		return
	}
	Choose(s, scene.Spot{Stage: inspect.ReceiveID, Row: max(row-1, 0), Node: -1}, scene.MessagesPane)
}
