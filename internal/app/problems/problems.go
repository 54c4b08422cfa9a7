// Package problems brings errors and warnings into view where they are, and offers their cures.
package problems

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/mapper"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/stepping"
	"github.com/debatch/debatch/internal/app/work"
)

// Feature is the problem above the messages.
var Feature = scene.Feature{Actions: []scene.Action{SelectProblem{}, VisitProblem{}, ApplyFix{}}}

// Conclude decides which problem is in view once a run has ended. After an opening, a paste or a fix, that is the first
// error, shown where it is. While the user types, the panes stay as they are, but an error that newly stops the run comes first.
func Conclude(s *scene.Scene) {
	passing := &s.View.Passing
	isSeeking, isArriving := passing.Seeking, passing.Arriving
	passing.Seeking = false
	passing.Arriving = false
	newlyBlocking := noteBlocking(s)
	switch {
	case isArriving:
		arrive(s)
		return
	case isSeeking:
		s.View.Problem = 0
	case newlyBlocking >= 0:
		s.View.Problem = newlyBlocking
	}
	p, _, found := s.Problem()
	switch tab := s.View.Tab; {
	case !found || !inspect.IsError(p.Diagnostic):
	case isSeeking:
		show(s, 0)
		if s.Embedding != nil && s.Embedding.Tab != "" && tab != s.View.Tab {
			s.View.Tab = tab
			delete(passing.Reveals, scene.FilesPane)
		}
	default:
		mapper.FollowFault(s, p.Location)
	}
}

// arrive scrolls to what a link's sender had selected, and leaves their tab and stage as they were.
func arrive(s *scene.Scene) {
	place, problem := s.Place(), s.View.Problem
	if step, _ := s.Step(); step != nil {
		stepping.Reveal(s)
	} else if s.MessageAt(s.View.Selection) != nil {
		selection.Choose(s, s.Selection(), "")
	} else if p, index, found := s.Problem(); found && inspect.IsError(p.Diagnostic) {
		show(s, index)
	}
	s.View.Tab = place.Tab
	s.View.Stage = place.Stage
	s.View.Problem = problem
}

// noteBlocking remembers the errors that keep this run from sending, and returns the index of the first that the last run
// did not have, or -1. An error is the same one while its code, file and stage are, as typing moves it and changes its words.
func noteBlocking(s *scene.Scene) int {
	const most = 20
	pipeline := s.Load().Pipeline
	blocks := s.Run().Summary.Failed || len(pipeline.Problems) > 0
	newly := -1
	var blocking []string
	for i, p := range s.Problems() {
		if !blocks || !inspect.IsError(p.Diagnostic) || len(blocking) == most {
			break
		}
		if p.Row >= 0 && pipeline.Config.Receive.Recoverable {
			// It suspends its own message and no other.
			continue
		}
		identity := fmt.Sprint(p.Code, " ", p.Stage, " ", p.File)
		if newly < 0 && !slices.Contains(s.View.Passing.Blocking, identity) {
			newly = i
		}
		blocking = append(blocking, identity)
	}
	s.View.Passing.Blocking = blocking
	return newly
}

// SelectProblem shows one problem, with its message and its places.
type SelectProblem struct {
	Index int `json:"index"`
}

// Do implements scene.Action.
func (a SelectProblem) Do(s *scene.Scene) error {
	show(s, a.Index)
	return nil
}

func show(s *scene.Scene, index int) {
	s.View.Problem = index
	p, index, found := s.Problem()
	if !found {
		return
	}
	switch {
	case s.IsApplication():
		stepping.ShowProblem(s, p.Diagnostic)
	case p.Row >= 0:
		s.View.Stage = p.Stage
		selection.Choose(s, scene.Spot{Stage: p.Stage, Row: p.Row, Node: -1}, scene.MessagesPane)
	case p.File == s.InputName() && p.Line > 0:
		selection.ChooseNear(s, p.Span.Start)
	case p.Stage != "" && s.Tab() == scene.OptionsTab:
		s.View.Stage = p.Stage
	}
	// Choosing a message turns to its first problem, which may be another.
	s.View.Problem = index
	for _, place := range slices.Backward(scene.PlacesOf(p.Diagnostic)) {
		showPlace(s, place, false)
	}
}

// VisitProblem puts the cursor at one of the places of the problem in view: its own is 0, and its notes' follow.
type VisitProblem struct {
	Place int `json:"place"`
}

// Do implements scene.Action.
func (a VisitProblem) Do(s *scene.Scene) error {
	if p, _, found := s.Problem(); found && a.Place <= len(p.Notes) {
		showPlace(s, scene.PlacesOf(p.Diagnostic)[a.Place], true)
	}
	return nil
}

func showPlace(s *scene.Scene, place inspect.Location, focus bool) {
	if _, exists := s.Files[place.File]; !exists || place.Line == 0 {
		return
	}
	if s.IsFed(place.File) {
		s.Input = place.File
	}
	pane := scene.InputPane
	if place.File != s.InputName() {
		if !focus && strings.HasPrefix(s.Tab(), "/") {
			return
		}
		pane = scene.FilesPane
		s.View.Tab = place.File
		if mapper.IsDrawn(place.File) && mapper.SelectInMap(s, place) {
			return
		}
	}
	s.View.Hex[pane] = s.View.Hex[pane] && !focus
	s.RevealText(pane, s.Document(place.File), place.Span.Start, focus)
}

// ApplyFix takes the cure that the problem in view offers.
type ApplyFix struct {
	// Title guards against a click on an older problem.
	Title string `json:"title"`
}

// Intent implements scene.Undoable.
func (ApplyFix) Intent() work.Intent { return work.Intent{Label: "the fix"} }

// Do implements scene.Action.
func (a ApplyFix) Do(s *scene.Scene) error {
	p, _, found := s.Problem()
	if !found || p.Fix == nil || p.Fix.Title != a.Title {
		return nil
	}
	s.View.Passing.Seeking = true
	edits := slices.Clone(p.Fix.Edits)
	for _, edit := range edits {
		if !s.Has(edit.File) || edit.Span.End > len(s.Document(edit.File).Text) {
			return errors.New("the fix no longer fits the file")
		}
	}
	// From the last to the first, so that none moves another.
	slices.SortStableFunc(edits, func(a, b inspect.Edit) int { return cmp.Compare(b.Span.Start, a.Span.Start) })
	for _, edit := range edits {
		if err := apply(s, edit); err != nil {
			return err
		}
	}
	if p.Fix.Option == "" {
		return nil
	}
	value := config.Scalar(p.Fix.Value)
	if strings.HasPrefix(p.Fix.Value, "{") {
		value = config.Snippet(p.Fix.Value)
	}
	return s.Configure(func(c *config.Document) { c.Set("receive."+p.Fix.Option, value) })
}

func apply(s *scene.Scene, edit inspect.Edit) error {
	d := s.Document(edit.File)
	splice, err := d.Splice(edit.Span, edit.Text)
	if err != nil {
		return err
	}
	if err := s.Write(edit.File, splice.Apply(d.Data)); err != nil {
		return err
	}
	s.Touched(edit.File)
	if author.KindOf(edit.File) != author.DataFile {
		s.View.Tab = edit.File
		s.RevealText(scene.FilesPane, s.Document(edit.File), edit.Span.Start, false)
	}
	return nil
}
