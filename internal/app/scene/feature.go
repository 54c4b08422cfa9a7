package scene

import (
	g "maragu.dev/gomponents"

	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

// Feature is what one package adds to the playground.
type Feature struct {
	// Actions has a value of each of its actions' types.
	Actions []Action
	Dialogs []Dialog
}

// Action is something that the user did. It is a struct, which the page sends under the name of its type.
// Its error is shown as a notice.
type Action interface{ Do(*Scene) error }

// Undoable is an action that may change the work. Every such action must be one.
type Undoable interface{ Intent() work.Intent }

// Passive is embedded in an action that can happen without the user having read the last notice.
type Passive struct{}

func (Passive) isPassive() {}

// IsPassive reports whether an action embeds Passive.
func IsPassive(action Action) bool {
	_, isPassive := action.(interface{ isPassive() })
	return isPassive
}

// Dialog is a sheet in front of the page.
type Dialog struct {
	Name, Title string
	View        func(*Scene) g.Node
}

// The dialogs that more than one feature opens.
const (
	OpenDialog   = "open"
	FilesDialog  = "files"
	NewMapDialog = "new-map"
)

// Perform does an action, as one step of the history if it changes the work.
func (s *Scene) Perform(action Action) {
	isPassive := IsPassive(action)
	if !isPassive {
		s.View.Passing.Notice = ""
	}
	undoable, isUndoable := action.(Undoable)
	if !isUndoable {
		if !isPassive {
			s.Seal()
		}
		s.Report(action.Do(s))
		return
	}
	// The action may open other work, whose history has no part in this.
	current := s.Work
	current.Begin(undoable.Intent(), s.Place())
	s.Report(action.Do(s))
	current.End(s.Place())
}

// Report shows an error, if there is one.
func (s *Scene) Report(err error) {
	if err != nil {
		s.View.Passing.Notice = ui.Sentence(err.Error())
	}
}

// Basics are the actions that belong to no one feature.
var Basics = Feature{Actions: []Action{ShowDialog{}, Notify{}, Scroll{}, Stop{}, RunAgain{}}}

// ShowDialog opens a dialog or, with none, closes the one that is open.
type ShowDialog struct {
	Passive
	Dialog string `json:"dialog,omitempty"`
}

// Do implements Action.
func (a ShowDialog) Do(s *Scene) error {
	s.View.Passing.Dialog = a.Dialog
	return nil
}

// Notify shows a notice or, with no text, dismisses it.
type Notify struct {
	Text string `json:"text,omitempty"`
}

// Do implements Action.
func (a Notify) Do(s *Scene) error {
	s.View.Passing.Notice = a.Text
	return nil
}

// Scroll says what part of a virtual list is in view.
type Scroll struct {
	Passive
	List string `json:"list"`
	// Top is the first row in view, and Pixels the list's height.
	Top    int `json:"top"`
	Pixels int `json:"pixels"`
}

// Do implements Action.
func (a Scroll) Do(s *Scene) error {
	s.View.Passing.Windows[a.List] = Window{From: a.Top, To: a.Pixels}
	return nil
}

// Stop keeps a new worker from running what the last one hung on.
type Stop struct {
	// Reason says how the last worker failed, unless the user stopped it.
	Reason string `json:"reason,omitempty"`
}

// Do implements Action.
func (a Stop) Do(s *Scene) error {
	s.View.Passing.Stopped = true
	s.View.Map = MapView{}
	s.Result = nil
	if a.Reason != "" {
		s.View.Passing.Notice = "The engine stopped (" + a.Reason + "). Your files are as you left them."
	}
	return nil
}

// RunAgain runs a workspace that was stopped.
type RunAgain struct{}

// Do implements Action.
func (RunAgain) Do(s *Scene) error {
	s.Rerun()
	return nil
}
