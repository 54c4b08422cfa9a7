package selection

import (
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/stepping"
)

// Feature selects stages, tabs, messages and outputs.
var Feature = scene.Feature{Actions: []scene.Action{
	SelectStage{}, SelectTab{}, SelectRow{}, SelectNode{}, SelectSpot{}, Move{}, SelectOutput{}, SelectDifference{},
}}

// SelectStage shows a stage's messages, with its schema, map or options.
type SelectStage struct {
	Stage inspect.StageID `json:"stage"`
}

// Do implements scene.Action.
func (a SelectStage) Do(s *scene.Scene) error {
	s.View.Stage = a.Stage
	if s.Tab() != scene.OptionsTab && s.Tab() != inspect.ConfigName {
		s.View.Tab = scene.OptionsTab
		if artefacts := s.Load().Pipeline.Artefacts(s.ViewedStage()); len(artefacts) > 0 && a.Stage != scene.InputStage {
			showTab(s, artefacts[0])
		}
	}
	if stage := s.StageAt(a.Stage); stage != nil && stage.Files() > 0 && s.Run().Done {
		s.View.Output = s.Run().IndexOf(stage.File(0))
		if s.View.RoundTrip {
			showOutput(s, SelectOutput{Index: s.View.Output})
		}
	}
	revealViewed(s)
	return nil
}

// SelectTab shows a file, or one of the other tabs of the files pane.
type SelectTab struct {
	Tab string `json:"tab"`
}

// Do implements scene.Action.
func (a SelectTab) Do(s *scene.Scene) error {
	showTab(s, a.Tab)
	return nil
}

func showTab(s *scene.Scene, tab string) {
	if tab != s.View.Tab {
		s.View.Map = scene.MapView{}
	}
	s.View.Tab = tab
	s.CloseDialog()
	delete(s.View.Passing.Carets, scene.FilesPane)
	if d := DeclarationIn(s, tab); d != nil {
		s.RevealText(scene.FilesPane, s.Document(tab), d.Location.Span.Start, false)
	}
}

// SelectRow selects a message of the stage in view.
type SelectRow struct {
	Row int `json:"row"`
}

// Do implements scene.Action.
func (a SelectRow) Do(s *scene.Scene) error {
	Choose(s, scene.Spot{Stage: s.ViewedStage(), Row: a.Row, Node: -1}, scene.MessagesPane)
	return nil
}

// SelectNode selects a node of the message in view.
type SelectNode struct {
	Node int `json:"node"`
}

// Do implements scene.Action.
func (a SelectNode) Do(s *scene.Scene) error {
	at := Viewed(s)
	if m := s.MessageAt(at); m != nil && a.Node < len(m.Nodes) {
		at.Node = a.Node
		Choose(s, at, scene.MessagesPane)
	}
	return nil
}

// Move is the arrow keys in a list.
type Move struct {
	List string `json:"list"`
	By   int    `json:"by"`
}

// Do implements scene.Action.
func (a Move) Do(s *scene.Scene) error {
	if s.IsApplication() {
		stepping.Move(s, a.List, a.By)
		return nil
	}
	at := Viewed(s)
	m := s.MessageAt(at)
	switch {
	case m == nil:
		return nil
	case a.List == scene.MessageList:
		at.Row = min(max(at.Row+a.By, 0), s.StageAt(at.Stage).Len()-1)
		at.Node = -1
	default:
		at.Node = min(max(at.Node+a.By, 0), len(m.Nodes)-1)
	}
	Choose(s, at, scene.MessagesPane)
	return nil
}

// SelectOutput shows one of the run's outputs, or the round trip.
type SelectOutput struct {
	Index     int  `json:"index,omitempty"`
	RoundTrip bool `json:"roundTrip,omitempty"`
}

// Do implements scene.Action.
func (a SelectOutput) Do(s *scene.Scene) error {
	showOutput(s, a)
	return nil
}

func showOutput(s *scene.Scene, which SelectOutput) {
	s.View.RoundTrip = which.RoundTrip
	s.View.Output = which.Index
	if s.IsBare() && !which.RoundTrip {
		s.View.Output = 1
	}
	if s.ShowsRoundTrip() && s.Run().RoundTrip == nil {
		s.Result = nil
	}
}

// SelectDifference selects the field in which the round trip first departs from the input.
type SelectDifference struct{}

// Do implements scene.Action.
func (SelectDifference) Do(s *scene.Scene) error {
	trip := s.Run().RoundTrip
	if trip == nil || trip.Difference == nil || s.Output() == nil {
		return nil
	}
	ChooseInInput(s, trip.Difference.Text, scene.MessagesPane)
	s.RevealText(scene.InputPane, s.Document(s.InputName()), trip.Difference.Text, false)
	s.RevealText(scene.OutputPane, s.OutputText(s.Output()), trip.Difference.Text, false)
	return nil
}
