package inspect

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/outcome"
)

// In a brief run, a message that joins a group goes no further in its section. What the group becomes is logged in portions,
// which belong to the section in which they leave. Where many leave at once, they begin sections that have no window.

// beginPortion serves as Sink.Released.
func (r *Run) beginPortion(p outcome.Portion) error {
	x := r.index
	if p.FirstMember == 0 {
		r.Stages[p.Group.Stage].noteMembers(p.Group)
	}
	// Each section has all that its messages wrote, so none can end while some of that is still to come.
	if isFull := x.latest().size+p.Size > r.sizes.portions || p.IsLong; isFull && !p.IsAmongOutputs {
		r.addSection(section{})
	}
	r.forgetSection(len(x.sections) - 1)
	last := x.latest()
	last.size += p.Size
	last.hasLongGroup = last.hasLongGroup || p.IsLong
	last.isCutShort = last.isCutShort || p.StaysSpooled
	return last.portions.Add(p)
}

// LacksUnreadProperties reports whether the message has come through a group in a brief run, which gave it only the properties
// that some stage reads.
func (m *Message) LacksUnreadProperties() bool { return m.Group != nil && m.stage.run.isBrief }

// gatheredBlock is how many rows of the stage before have their place in one piece of Stage.gatheredInto.
const gatheredBlock = 4096

// noteMembers is for a group that is about to get its first row.
func (s *Stage) noteMembers(group *Group) {
	isSeparate := s.Kind() == GroupKind && s.plan.Step.Group.Separate
	next := int32(s.length)
	for _, member := range group.Rows {
		for int(member/gatheredBlock) >= len(s.gatheredInto) {
			s.gatheredInto = append(s.gatheredInto, new([gatheredBlock]int32))
		}
		s.gatheredInto[member/gatheredBlock][member%gatheredBlock] = next + 1
		if isSeparate {
			next++
		}
	}
}

// gathered returns, in order, the first row that each of some rows of the stage before went into by way of a group.
func (s *Stage) gathered(parents []int) (rows []int) {
	for _, parent := range parents {
		if parent/gatheredBlock >= len(s.gatheredInto) {
			continue
		}
		// A run that has failed, or is still under way, may not have come to all of a group's messages.
		if row := int(s.gatheredInto[parent/gatheredBlock][parent%gatheredBlock]) - 1; row >= 0 && row < s.length {
			rows = append(rows, row)
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}
