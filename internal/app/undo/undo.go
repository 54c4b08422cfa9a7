// Package undo has the controls of the workspace's history, which package work keeps.
package undo

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

// Feature is undo and redo.
var Feature = scene.Feature{Actions: []scene.Action{Undo{}, Redo{}}}

// Undo takes back the last change to the work.
type Undo struct{}

// Do implements scene.Action.
func (Undo) Do(s *scene.Scene) error {
	if s.UndoLabel() != "" {
		travel(s, s.Undo)
	}
	return nil
}

// Redo does again what was undone last.
type Redo struct{}

// Do implements scene.Action.
func (Redo) Do(s *scene.Scene) error {
	if s.RedoLabel() != "" {
		travel(s, s.Redo)
	}
	return nil
}

// travel takes a step through the history, and shows where it has changed the work.
func travel(s *scene.Scene, step func(at work.Place) work.Place) {
	input := s.View.Passing.Pages[scene.InputPane].File
	revision := s.Revisions[input]
	place := step(s.Place())
	if place.Tab != s.View.Tab {
		s.View.Map = scene.MapView{}
	}
	s.View.Tab = place.Tab
	s.View.Stage = place.Stage
	// Facts may have changed where no file has.
	s.Unload()
	s.Rerun()
	if s.Has(input) && s.Revisions[input] != revision {
		turnToChange(s, input)
	}
}

// turnToChange turns a long input to the page where it differs from what it was. An editor finds changes only in its own page.
func turnToChange(s *scene.Scene, input string) {
	_, encodingName := scene.SplitKey(s.View.Passing.Pages[scene.InputPane].Key)
	encoding := s.EncodingNamed(encodingName)
	if encoding == nil {
		return
	}
	d := s.DocumentIn(input, encoding)
	if !d.IsLong() {
		return
	}
	offset := 0
	for piece := range encoding.Pieces(d.Data[len(d.BOM):max(s.ChangedFrom(input), len(d.BOM))]) {
		offset += len(piece)
	}
	s.RevealText(scene.InputPane, d, d.Clamp(offset), false)
}

// Buttons are undo and redo. Their IDs start with a prefix, as a dialog hides the page's own.
func Buttons(s *scene.Scene, prefix string) g.Node {
	button := func(id, verb, what, keys string, action scene.Action) g.Node {
		// One that is disabled in earnest would drop the focus.
		return ui.IconButton(id, strings.TrimSpace(verb+" "+what), h.ID(prefix+id), h.Aria("keyshortcuts", keys), ui.Does(action), ui.Repeats(),
			g.If(what == "", h.Aria("disabled", "true")))
	}
	return g.Group{
		button("undo", "Undo", s.UndoLabel(), "Control+Z", Undo{}),
		button("redo", "Redo", s.RedoLabel(), "Control+Shift+Z", Redo{}),
	}
}
