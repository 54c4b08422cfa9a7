package mapper

import (
	"errors"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/work"
)

// DuplicateFunctoids copies the selected functoids with their inputs, and selects the copies.
type DuplicateFunctoids struct {
	Item string `json:"item,omitempty"`
}

// Intent implements scene.Undoable.
func (DuplicateFunctoids) Intent() work.Intent { return work.Intent{Label: "the duplicate"} }

// Do implements scene.Action.
func (a DuplicateFunctoids) Do(s *scene.Scene) error {
	return edit(s, func(m *author.MapEditor) error {
		chooseCopies(s, m.Duplicate(numbersOf(aimedAt(s, a.Item), isFunctoid)))
		return nil
	})
}

// chooseCopies selects new functoids, given their numbers in the file.
func chooseCopies(s *scene.Scene, numbers []string) {
	var copies []string
	for _, number := range numbers {
		copies = append(copies, functoidItem(number))
	}
	if len(copies) > 0 {
		chooseEdited(s, copies...)
		focusOn(s, copies[0])
	}
}

// CopyFunctoids keeps the selected functoids, and those that feed them, for pasting into any map of the workspace.
type CopyFunctoids struct {
	Item string `json:"item,omitempty"`
}

// Do implements scene.Action.
func (a CopyFunctoids) Do(s *scene.Scene) error {
	numbers := numbersOf(aimedAt(s, a.Item), isFunctoid)
	if len(numbers) == 0 {
		return nil
	}
	m, err := openEditor(s)
	if err != nil {
		return err
	}
	excerpt, err := m.Excerpt(numbers)
	if err != nil {
		return err
	}
	s.View.Passing.CopiedFunctoids = excerpt.Bytes()
	return nil
}

// PasteFunctoids adds what was copied to the page in view, and selects it.
type PasteFunctoids struct{}

// Intent implements scene.Undoable.
func (PasteFunctoids) Intent() work.Intent { return work.Intent{Label: "pasting the functoids"} }

// Do implements scene.Action.
func (PasteFunctoids) Do(s *scene.Scene) error {
	if s.View.Passing.CopiedFunctoids == nil {
		return errors.New("there is nothing to paste; first copy some functoids in a map of this workspace")
	}
	excerpt, err := author.EditMap(s.Tab(), s.View.Passing.CopiedFunctoids)
	if err != nil {
		return err
	}
	return edit(s, func(m *author.MapEditor) error {
		numbers, err := m.Paste(s.View.Map.Page, excerpt)
		chooseCopies(s, numbers)
		return err
	})
}
