package app

import (
	"github.com/debatch/debatch/internal/app/editors"
	"github.com/debatch/debatch/internal/app/scene"
)

// deferral keeps what the user did after some typing from overtaking that typing.
//
// An edit that was made on a text which the worker has since changed is stale, and the page must make it again on the
// new text. It can do so only while its editor shows that file. So from the first stale edit on, actions such as a change
// of tab or a download wait here. A frame then carries a number, which the page sends back after its edits. If none
// of those was stale in its turn, the actions go ahead.
type deferral struct {
	isWaiting bool
	// asked is the number in the last frame that had one.
	asked   int
	actions []scene.Action
}

// perform does an action now, or keeps it until the editors have caught up.
func (d *deferral) perform(s *scene.Scene, action scene.Action) {
	answer, isAnswer := action.(*editors.Retyped)
	_, isStop := action.(*scene.Stop)
	switch {
	case isAnswer:
		if answer.Number == d.asked && !s.HasStaleEdits {
			d.release(s)
		}
	case (d.isWaiting || s.HasStaleEdits) && !scene.IsPassive(action) && !isStop:
		d.actions = append(d.actions, action)
	default:
		s.Perform(action)
	}
}

func (d *deferral) release(s *scene.Scene) {
	for _, action := range d.actions {
		s.Perform(action)
	}
	d.actions = nil
	d.isWaiting = false
}

// ask has the next frame, which must carry the editors' texts, ask for stale edits again.
func (d *deferral) ask(s *scene.Scene) {
	if s.HasStaleEdits {
		s.HasStaleEdits = false
		d.isWaiting = true
		d.asked++
		s.Next.Retype = d.asked
	}
}
