package scene

import "slices"

// Chore is work on a large file that goes on, a little at a time, while the page is in use.
type Chore struct {
	// Name is the same for chores of which only the latest is wanted.
	Name string
	// Progress says what it does, and how far it has got.
	Progress func() string
	// Step does some of the work, and reports whether that was the last.
	Step func() (isDone bool)
}

// Undertake starts a chore, in place of any of the same name.
func (s *Scene) Undertake(chore Chore) {
	s.chores = append(slices.DeleteFunc(s.chores, func(old Chore) bool { return old.Name == chore.Name }), chore)
}

// IsDoing reports whether a chore is under way.
func (s *Scene) IsDoing(name string) bool {
	return slices.ContainsFunc(s.chores, func(chore Chore) bool { return chore.Name == name })
}

// Doing returns the progress of the chore that is worked on, or "" while a run comes first.
func (s *Scene) Doing() string {
	if len(s.chores) == 0 || !s.Run().Done {
		return ""
	}
	return s.chores[len(s.chores)-1].Progress()
}

// HasChores reports whether DoChore has anything to do.
func (s *Scene) HasChores() bool { return len(s.chores) > 0 || s.IsAssembling() }

// DoChore takes a step of the latest chore or, with none left, of the round trip. It reports whether that is now done.
func (s *Scene) DoChore() (isDone bool) {
	last := len(s.chores) - 1
	if last < 0 {
		trip := s.Run().RoundTrip
		trip.Continue()
		return trip.IsDone
	}
	isDone = s.chores[last].Step()
	if isDone {
		s.chores = slices.Delete(s.chores, last, last+1)
	}
	return isDone
}

// IsAssembling reports whether the round trip is in view, and goes on after its run.
func (s *Scene) IsAssembling() bool {
	trip := s.Run().RoundTrip
	return trip != nil && trip.IsUnderWay() && s.ShowsRoundTrip()
}
