package inspect

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/outcome"
)

// In a brief run with a group step, the windows of the input end at that step. What its groups become has sections of its own,
// each of one or more portions that the run can send on again.

// released is a group that has left its step, and its first row there.
type released struct {
	group    *Group
	firstRow int
}

// beginPortion serves as Sink.Released.
func (r *Run) beginPortion(p outcome.Portion) {
	x := r.index
	if p.FirstMember == 0 {
		x.released = append(x.released, released{p.Group, r.Stages[p.Group.Stage].length})
	}
	if last := x.latest(); len(last.portions) == 0 || last.wasReread || last.size+p.Size > r.sizes.portions || p.IsLong {
		r.addSection(section{})
	}
	last := x.latest()
	last.portions = append(last.portions, p)
	last.size += p.Size
}

// LacksUnreadProperties reports whether the message has come through a group in a brief run, which gave it only the properties
// that some stage reads.
func (m *Message) LacksUnreadProperties() bool { return m.Group != nil && m.stage.run.isBrief }

// isCutShort reports whether the section is one long group, of which its detail has only the beginning.
func (s *section) isCutShort() bool { return len(s.portions) > 0 && s.portions[0].StaysSpooled }

// weight is what the section's detail counts against keptText. That of a long group would take too long to work out again and again.
func (s *section) weight() int {
	if len(s.portions) > 0 && s.portions[0].IsLong {
		return 0
	}
	return s.size
}

// gathered returns the rows of a brief run's group step that any of some rows of the stage before went into. Those must be in order.
func (s *Stage) gathered(parents []int) (rows []int) {
	for _, r := range s.run.index.released {
		members := r.group.Rows
		first, _ := slices.BinarySearch(parents, int(members[0]))
		for _, parent := range parents[first:] {
			rank, isMember := slices.BinarySearch(members, int32(parent))
			if rank == len(members) {
				break
			}
			if isMember && s.plan.Step.Group.Separate {
				rows = append(rows, r.firstRow+rank)
			} else if isMember {
				rows = append(rows, r.firstRow)
			}
		}
	}
	// A run that has failed, or is still under way, may not have come to all of a group's messages.
	return slices.DeleteFunc(rows, func(row int) bool { return row >= s.length })
}
