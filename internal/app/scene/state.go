package scene

import (
	"cmp"
	"encoding/json"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/work"
)

// State is all that there is to a scene besides its files. The page keeps it, as JSON that it does not read.
type State struct {
	// Version is 0 in what the first release saved.
	Version int
	work.Record
	View

	// firstRelease is nil unless that release saved the state.
	firstRelease *numberedView
}

const stateVersion = 2

// Untitled is the title of work that has nothing in it to be named after.
const Untitled = "Untitled"

// NewState returns the state of a workspace that has only just come to be.
func NewState(facts work.Facts) State {
	return State{Version: stateVersion, Record: work.Record{Facts: facts}, View: View{Selection: Nowhere}}
}

// EncodeState returns the scene's state as JSON.
func (s *Scene) EncodeState() string {
	// A state is plain data, which always has a JSON form.
	encoded, _ := json.Marshal(&State{Version: stateVersion, Record: s.Record, View: s.View})
	return string(encoded)
}

// DecodeState reads what EncodeState wrote, in this release or an earlier one. The names are those of the work's files.
func DecodeState(encoded string, names []string) (State, error) {
	data := []byte(cmp.Or(encoded, "{}"))
	var state State
	if err := json.Unmarshal(data, &state); err != nil {
		return State{}, err
	}
	if state.Version > 0 {
		return state, nil
	}
	if err := json.Unmarshal(data, &state.firstRelease); err != nil {
		return State{}, err
	}
	if state.Tab == "/wizard" {
		// The first release had a tab for adjusting a draft, besides that of its text.
		state.Tab = work.DraftBody
	}
	if state.Edited {
		// The first release did not note which files were changed, nor who chose the title.
		state.Unnamed = state.Title == Untitled
		state.Changed = map[string]bool{}
		for _, name := range names {
			state.Changed[name] = true
		}
	}
	return state, nil
}

// numberedView is how the first release named stages: by their places in the graph, and the input's card as -1.
type numberedView struct {
	Stage     int
	Selection struct{ Stage int }
}

// convert gives a scene's view the IDs of those stages, which takes the graph of its configuration.
func (v *numberedView) convert(s *Scene) {
	if v == nil {
		return
	}
	idOf := func(number int) inspect.StageID {
		if number < 0 {
			return InputStage
		}
		return s.Graph[min(number, len(s.Graph)-1)].ID
	}
	s.View.Stage = idOf(v.Stage)
	s.View.Selection.Stage = idOf(v.Selection.Stage)
}
