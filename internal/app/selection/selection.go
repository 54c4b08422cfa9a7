// Package selection keeps one message or node selected, and finds it again in every pane and at every stage.
package selection

import (
	"slices"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
)

// Viewed returns the message that is open in the messages pane.
func Viewed(s *scene.Scene) scene.Spot {
	if at := Counterpart(s, s.ViewedStage()); at.Row >= 0 {
		return at
	}
	return s.FirstMessage(s.ViewedStage())
}

// Choose selects something, and brings it into view in every pane but the one it was chosen in.
func Choose(s *scene.Scene, at scene.Spot, from string) {
	s.View.Selection = at
	s.View.Passing.WholeDeclaration = from == scene.FilesPane
	m := s.MessageAt(at)
	if m == nil {
		return
	}
	if Counterpart(s, s.ViewedStage()).Row < 0 && from != "" {
		// It never got as far as the stage in view.
		s.View.Stage = at.Stage
	}
	revealViewed(s)
	if from != scene.InputPane {
		RevealInInput(s)
	}
	if from != scene.OutputPane {
		RevealInOutput(s)
	}
	if from != scene.FilesPane {
		revealDeclaration(s)
	}
	s.ListProblemsNear(at)
	if i := slices.IndexFunc(s.Problems(), func(p inspect.Problem) bool { return p.Row >= 0 && p.Row == Counterpart(s, p.Stage).Row }); i >= 0 {
		s.View.Problem = i
	}
}

func revealViewed(s *scene.Scene) {
	at := Viewed(s)
	if m := s.MessageAt(at); m != nil {
		// The list lacks the header and the trailer of a port's file.
		if at.Row < s.StageAt(at.Stage).Len() {
			s.Reveal(scene.MessageList, at.Row, false)
		}
		s.Reveal(scene.XMLList, LinesOf(s, m).LineOf(at.Node), false)
	}
}

// InputSpan returns the selection's place in the input.
func InputSpan(s *scene.Scene) (span inspect.Span, isNode bool) {
	at := Counterpart(s, inspect.ReceiveID)
	switch m := s.MessageAt(at); {
	case m == nil:
		return inspect.Span{}, false
	case at.Node >= 0 && m.Nodes[at.Node].Source.End > 0:
		return m.Nodes[at.Node].Source, true
	default:
		return m.Source, false
	}
}

// RevealInInput scrolls the input to the selection.
func RevealInInput(s *scene.Scene) {
	if span, _ := InputSpan(s); span.End > 0 {
		s.RevealText(scene.InputPane, s.Document(s.InputName()), span.Start, false)
	}
}

// RevealInOutput shows the output that the selection went to, and scrolls to it there.
func RevealInOutput(s *scene.Scene) {
	if !s.Run().Done {
		return
	}
	if _, found := selectedPiece(s, s.Output()); !found && !s.ShowsRoundTrip() {
		for _, stage := range s.Run().Stages {
			if stage.Kind() != inspect.PortKind {
				continue
			}
			if at := Counterpart(s, stage.ID()); at.Row >= 0 && stage.OutputOf(at.Row) != nil {
				s.View.Output = s.Run().IndexOf(stage.OutputOf(at.Row))
				break
			}
		}
	}
	if span, _ := OutputSpan(s); span.End > 0 {
		s.RevealText(scene.OutputPane, s.OutputText(s.Output()), span.Start, false)
	}
}

// RevealInFirstOutput is RevealInOutput for a pane that has shown none yet, as a large file's round trip comes after its run.
func RevealInFirstOutput(s *scene.Scene) {
	if s.View.Passing.Pages[scene.OutputPane].File == "" {
		RevealInOutput(s)
	}
}

// DeclarationAt returns nil if no schema declares the node.
func DeclarationAt(s *scene.Scene, at scene.Spot) *inspect.Declaration {
	if m := s.MessageAt(at); m != nil && at.Node >= 0 {
		return m.DeclarationOf(at.Node)
	}
	return nil
}

// DeclarationIn returns the declaration that one schema has for the selection, at whichever stage.
func DeclarationIn(s *scene.Scene, file string) *inspect.Declaration {
	for _, stage := range s.Run().Stages {
		if d := DeclarationAt(s, Counterpart(s, stage.ID())); d != nil && d.Location.File == file {
			return d
		}
	}
	return nil
}

// revealDeclaration changes the tab only from one schema to another, as the others are work in hand.
func revealDeclaration(s *scene.Scene) {
	if d := DeclarationAt(s, s.Selection()); d != nil && author.KindOf(s.Tab()) == author.SchemaFile && len(s.Files[s.Tab()]) > 0 {
		s.View.Tab = d.Location.File
	}
	if d := DeclarationIn(s, s.Tab()); d != nil {
		s.RevealText(scene.FilesPane, s.Document(s.Tab()), d.Location.Span.Start, false)
	}
}

// selectedPiece finds the selection's message in an output.
func selectedPiece(s *scene.Scene, output *inspect.Output) (inspect.Piece, bool) {
	if output == nil || output.Stage == nil {
		return inspect.Piece{}, false
	}
	return output.PieceOf(Counterpart(s, output.Stage.ID()).Row)
}

// OutputSpan returns the selection's place in the output that is shown.
func OutputSpan(s *scene.Scene) (span inspect.Span, isNode bool) {
	output := s.Output()
	piece, found := selectedPiece(s, output)
	if !found {
		return inspect.Span{}, false
	}
	if ties := TiesIn(s, output.Stage.ID(), piece.Row); len(ties) > 0 && ties[0].Text.End > 0 && output.IsTextOf(piece) {
		return inspect.Span{Start: piece.Span.Start + ties[0].Text.Start, End: piece.Span.Start + ties[0].Text.End}, true
	}
	if node := Counterpart(s, output.Stage.ID()).Node; node >= 0 && output.Spans(piece)[node].End > 0 {
		return output.Spans(piece)[node], true
	}
	return piece.Span, false
}
