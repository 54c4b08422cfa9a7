package inspect

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/outcome"
)

// A run is observed depth first: a message is shown at each stage before the next message is. So a row was made from the
// latest row of the stage before it, unless a group has held that back. A group lists its members' rows.

// latestRow serves as Sink.Row.
func (r *Run) latestRow(planned *PlannedStage) int { return r.Stage(planned.ID).Len() - 1 }

// before returns the stage whose messages this one takes, or nil.
func (s *Stage) before() *Stage {
	if s.plan.From == nil {
		return nil
	}
	return s.run.Stage(s.plan.From.ID)
}

// noteLineage records what the row that has just been added was made from.
func (s *Stage) noteLineage(o *outcome.Observation) {
	r, before := s.record(s.length-1), s.before()
	r.from = -1
	r.isSkipped = o.IsSkipped
	if before == nil {
		return
	}
	r.isGathered = o.Group != nil && o.Group.Stage == s.plan.Index
	if latest := before.length - 1; !r.isGathered && latest >= before.first && before.record(latest).seq == r.seq {
		r.from = int32(latest)
	}
	if r.isGathered {
		r.rank = int32(s.run.firstMember)
	}
	if s.length > s.first+1 {
		if previous := s.record(s.length - 2); previous.from == r.from && previous.group == r.group {
			r.rank = previous.rank + 1
		}
	}
}

// parents returns the rows of the stage before that a row was made from.
// A brief run would have to run again to look at all of a large group's, and so gives one more than are ever followed.
func (s *Stage) parents(row int) []int {
	r := s.record(row)
	switch {
	case r.from >= 0:
		return []int{int(r.from)}
	case !r.isGathered:
		return nil
	}
	members := s.keeper(row).groups[r.group-1].Rows
	if s.Kind() == GroupKind && s.plan.Step.Group.Separate {
		members = members[min(int(r.rank), len(members)):min(int(r.rank)+1, len(members))]
	} else if s.run.index != nil {
		members = members[:min(len(members), maxFollowed+1)]
	}
	rows := make([]int, len(members))
	for i, member := range members {
		rows[i] = int(member)
	}
	return rows
}

// children returns the rows that were made from any of some rows of the stage before, which must be in order.
func (s *Stage) children(parents []int) []int {
	isParent := func(row int) bool {
		_, found := slices.BinarySearch(parents, row)
		return found
	}
	var rows []int
	search := func(first, end int) {
		for row := first; row < end; row++ {
			r := s.record(row)
			if isParent(int(r.from)) || r.isGathered && slices.ContainsFunc(s.parents(row), isParent) {
				rows = append(rows, row)
			}
		}
	}
	x := s.run.index
	if x == nil {
		search(0, s.length)
		return rows
	}
	// A row is in the same section as the one that it was made from, unless a group has gathered that.
	searched := -1
	for _, parent := range parents {
		if section := x.sectionOf(s.before(), parent); section > searched {
			search(x.rowsOf(s, section))
			searched = section
		}
	}
	for _, row := range s.gathered(parents) {
		if s.Kind() == GroupKind {
			rows = append(rows, row)
		} else {
			// A multi-part map makes any number of rows.
			search(x.rowsOf(s, x.sectionOf(s, row)))
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

// RowsAt returns the rows of another stage that a row was made from or went into, in order.
func (s *Stage) RowsAt(row int, other *Stage) []int {
	rows, at := []int{row}, s
	ancestors := other.plan.Upstream()
	for at != other && !slices.Contains(ancestors, at.plan) {
		var parents []int
		for _, each := range rows {
			parents = append(parents, at.parents(each)...)
		}
		slices.Sort(parents)
		rows = slices.Compact(parents)
		at = at.before()
	}
	if at == other {
		return rows
	}
	for _, planned := range slices.Backward(ancestors[:slices.Index(ancestors, at.plan)]) {
		rows = s.run.Stage(planned.ID).children(rows)
	}
	return other.children(rows)
}
