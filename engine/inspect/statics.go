package inspect

import (
	"sort"

	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/xslt"
)

// A section can run again only with the static fields that scripts had when it began. So a brief run copies them between
// sections, as often as their size allows: a counter each time, and a large table seldom. From the nearest copy, or from
// where the last rerun ended, the sections up to the wanted one run again unseen. Without any copy they run from the start.

const (
	// nowhere is the place of static fields that no section begins with.
	nowhere = -1
	// lookBack is how many sections before one that took long to reach can then be reached quickly.
	lookBack = 16
)

// statics is what a brief run knows of its static fields.
type statics struct {
	run *Run
	// live are the run's own. rerun are those of all its rereaders, as they are before the section at.
	live, rerun xslt.State
	at          int
	// copies are in the order of their sections. recent was made on the way to a section that was far from them.
	copies []staticsCopy
	recent staticsCopy
	// passed is how much has run since the last of the copies. None is tried again until it reaches due.
	passed, due int
	// skipper is nil until sections have to run unseen.
	skipper *rereader
}

// staticsCopy has the fields before a section. The zero value has those before the first.
type staticsCopy struct {
	section int
	fields  xslt.State
}

func newStatics(r *Run) *statics { return &statics{run: r, copies: []staticsCopy{{}}} }

// endSection is for a section of the run itself, which had some size.
func (s *statics) endSection(section, size int) {
	s.passed += size
	if s.passed < s.due {
		return
	}
	fields, copiedSize, isWhole := s.live.Copy()
	s.due = copiedSize * s.run.sizes.staticShare
	if !isWhole || s.passed < s.due {
		s.due = max(s.due, 2*s.passed)
		return
	}
	s.copies = append(s.copies, staticsCopy{section + 1, fields})
	s.passed = 0
}

// prepareFor gives the rereaders the fields before a section, which one of them must then read.
func (s *statics) prepareFor(section int) {
	if s.at != section {
		s.goTo(section)
	}
	s.at = section + 1
}

func (s *statics) goTo(section int) {
	nearest := &s.copies[sort.Search(len(s.copies), func(i int) bool { return s.copies[i].section > section })-1]
	if s.recent.section > nearest.section && s.recent.section <= section {
		nearest = &s.recent
	}
	if s.at < nearest.section || s.at > section {
		s.rerun, _, _ = nearest.fields.Copy()
		s.at = nearest.section
	}
	if s.skipper == nil {
		s.skipper = s.run.newBriefRereader(outcome.Sink{Create: discard})
	}
	for s.at < section {
		s.skipper.read(s.at)
		if s.at != section-lookBack {
			continue
		}
		if fields, _, isWhole := s.rerun.Copy(); isWhole {
			s.recent = staticsCopy{s.at, fields}
		}
	}
}
