package mapper

import (
	"fmt"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/work"
)

// MoveFunctoids moves the selected functoids by some cells.
type MoveFunctoids struct {
	// Item is the one that is dragged, or that the keyboard is on. If that is not selected, it alone moves.
	Item string `json:"item"`
	X    int    `json:"x"`
	Y    int    `json:"y"`
	// Joins makes a run of keys one step of the history.
	Joins bool `json:"joins,omitempty"`
}

// Intent implements scene.Undoable.
func (a MoveFunctoids) Intent() work.Intent {
	return work.Intent{Label: "moving the functoid", Joins: a.Joins, Topic: fmt.Sprint("move ", a.Item, a.Joins)}
}

// Do implements scene.Action.
func (a MoveFunctoids) Do(s *scene.Scene) error {
	return edit(s, func(m *author.MapEditor) error {
		m.MoveFunctoids(numbersOf(aimedAt(s, a.Item), isFunctoid), author.MapCell{X: a.X, Y: a.Y})
		return nil
	})
}

// SetFunctoidProperty sets a functoid's label or its comments.
type SetFunctoidProperty struct {
	Item     string `json:"item"`
	Property string `json:"property"`
	Value    string `json:"value"`
}

// Intent implements scene.Undoable.
func (a SetFunctoidProperty) Intent() work.Intent { return typing("the typing", a.Item, a.Property) }

// Do implements scene.Action.
func (a SetFunctoidProperty) Do(s *scene.Scene) error {
	return edit(s, func(m *author.MapEditor) error {
		return m.SetFunctoidProperty(inFile(a.Item), author.MapProperty(a.Property), fromField.Replace(a.Value))
	})
}

// AddFunctoidConstant gives a functoid an empty constant as its last input, ready to be typed in.
type AddFunctoidConstant struct {
	Item string `json:"item"`
}

// Intent implements scene.Undoable.
func (AddFunctoidConstant) Intent() work.Intent { return work.Intent{Label: "adding the constant"} }

// Do implements scene.Action.
func (a AddFunctoidConstant) Do(s *scene.Scene) error {
	if f, _ := functoidOf(graphOf(s), a.Item); f != nil {
		s.Focus(controlID(a.Item, "input", len(f.Inputs)))
	}
	return edit(s, func(m *author.MapEditor) error { return m.AddConstant(inFile(a.Item), "") })
}

// SetFunctoidConstant changes one of a functoid's constants.
type SetFunctoidConstant struct {
	Item  string `json:"item"`
	Index int    `json:"index"`
	Value string `json:"value"`
}

// Intent implements scene.Undoable.
func (a SetFunctoidConstant) Intent() work.Intent { return typing("the constant", a.Item, a.Index) }

// Do implements scene.Action.
func (a SetFunctoidConstant) Do(s *scene.Scene) error {
	return edit(s, func(m *author.MapEditor) error {
		return m.SetConstant(inFile(a.Item), a.Index, fromField.Replace(a.Value))
	})
}

// MoveFunctoidInput gives one of a functoid's inputs another place in their order.
type MoveFunctoidInput struct {
	Item string `json:"item"`
	From int    `json:"from"`
	To   int    `json:"to"`
}

// Intent implements scene.Undoable.
func (MoveFunctoidInput) Intent() work.Intent { return work.Intent{Label: "moving the input"} }

// Do implements scene.Action.
func (a MoveFunctoidInput) Do(s *scene.Scene) error {
	// The keyboard goes with the input, so that the next press moves it further.
	button := "later"
	if a.To < a.From {
		button = "earlier"
	}
	s.Focus(controlID(a.Item, button, a.To))
	return edit(s, func(m *author.MapEditor) error { return m.MoveInput(inFile(a.Item), a.From, a.To) })
}

// RemoveFunctoidInput removes a constant, or a link into a functoid.
type RemoveFunctoidInput struct {
	Item  string `json:"item"`
	Index int    `json:"index"`
}

// Intent implements scene.Undoable.
func (RemoveFunctoidInput) Intent() work.Intent { return work.Intent{Label: "removing the input"} }

// Do implements scene.Action.
func (a RemoveFunctoidInput) Do(s *scene.Scene) error {
	return edit(s, func(m *author.MapEditor) error { return m.RemoveInput(inFile(a.Item), a.Index) })
}
