package scene

import (
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/text"
)

// IsBare reports whether the pipeline only splits, in which case the round trip is the output worth seeing.
func (s *Scene) IsBare() bool {
	return !s.Outline.Has("steps") && !s.Outline.Has("send") && !s.Outline.Has("application")
}

// ShowsRoundTrip reports whether the round trip is chosen. In a bare pipeline, Output 1 stands for the XML.
func (s *Scene) ShowsRoundTrip() bool {
	return !s.View.Passing.Stopped && s.Load().Pipeline.IsFlat() && (s.View.RoundTrip || s.IsBare() && s.View.Output == 0)
}

// Output returns the file in the output pane, or nil.
func (s *Scene) Output() *inspect.Output {
	switch run := s.Run(); {
	case run.Done && run.Journal != nil:
		return s.applicationOutput()
	case !run.Done || run.Summary.Failed:
	case s.ShowsRoundTrip():
		if run.RoundTrip != nil && run.RoundTrip.IsDone && run.RoundTrip.Size() > 0 {
			return &run.RoundTrip.Output
		}
	case run.Files() > 0:
		return run.File(s.OutputIndex())
	}
	return nil
}

// OutputIndex returns the place among the run's outputs of the one that is chosen.
func (s *Scene) OutputIndex() int { return max(min(s.View.Output, s.Run().Files()-1), 0) }

type decodedOutput struct {
	output *inspect.Output
	text   text.Text
}

// OutputText returns an output as its editor shows it.
func (s *Scene) OutputText(output *inspect.Output) text.Text {
	last := Recall[decodedOutput](s.Run().Memo)
	if last.output != output {
		*last = decodedOutput{output, text.OfOutput(output)}
	}
	return last.text
}
