package group

import (
	"io"
	"slices"
	"time"
)

// earlier is what one run knows of the groups that earlier runs left open. It recalls one only if that gains a message
// or closes, and leaves its messages in the file until then. The zero value has no groups.
type earlier struct {
	file  io.ReaderAt
	index *Index
	storedStep
	// recalled has each group that the run has taken up. aside has those that are not among the waiting.
	recalled map[*storedGroup]*group
	aside    []*group
}

// resume gives the gathering the groups of its step.
func (g *Gathering) resume(file io.ReaderAt, index *Index) {
	g.earlier = earlier{file: file, index: index, storedStep: *index.steps[g.stepNumber()], recalled: map[*storedGroup]*group{}}
	g.nextNumber = index.nextNumber
}

// find returns the open group with an identity, or nil.
func (g *Gathering) find(id identity, hash uint64) *group {
	if open := g.open.find(id, hash); open != nil {
		return open
	}
	s := g.earlier.byIdentity[id]
	if s == nil {
		return nil
	}
	recalled := g.recall(s)
	if recalled.Reason != "" {
		return nil
	}
	g.open.add(recalled)
	return recalled
}

// recall takes up a stored group, once.
func (g *Gathering) recall(s *storedGroup) *group {
	e := &g.earlier
	if known := e.recalled[s]; known != nil {
		return known
	}
	recalled := g.newGroup(s.identity, s.properties.Clone())
	recalled.stored = s
	recalled.number = s.head.Number
	recalled.opening = s.opening
	g.reopen(recalled, &s.head)
	e.recalled[s] = recalled
	e.aside = append(e.aside, recalled)
	return recalled
}

// reopen gives a group what its stored head says.
func (g *Gathering) reopen(open *group, head *groupHead) {
	open.seq = head.Seq
	open.Count = head.Count
	open.began = head.Began
	open.lastSeen = head.LastSeen
	// max may have been lowered since.
	if g.isFull(open.Count) {
		g.close(open, closedAtMax)
	}
}

// recallAll takes up every stored group, and puts them among the waiting.
func (g *Gathering) recallAll() {
	for _, s := range g.earlier.inOrder {
		if !s.isClosed {
			g.recall(s)
		}
	}
	g.lineUpRecalled()
}

// recallSilent takes up the stored groups whose timeout has passed, and puts all that are recalled among the waiting.
func (g *Gathering) recallSilent(now time.Time) {
	for _, seen := range g.earlier.bySilence {
		if now.Before(g.deadline(seen.at)) {
			break
		}
		if !seen.isOutOfDate() {
			g.recall(seen.storedGroup)
		}
	}
	g.lineUpRecalled()
}

func (g *Gathering) lineUpRecalled() {
	if len(g.earlier.aside) == 0 {
		return
	}
	for _, recalled := range g.earlier.aside {
		if !recalled.isReleased {
			g.waiting = append(g.waiting, recalled)
		}
	}
	g.earlier.aside = nil
	slices.SortFunc(g.waiting, func(a, b *group) int { return a.number - b.number })
}

// releaseStored sends on the stored groups that have closed and that no open one precedes. It reports whether none is left.
func (g *Gathering) releaseStored() (isDone bool, err error) {
	e := &g.earlier
	for ; len(e.inOrder) > 0; e.inOrder = e.inOrder[1:] {
		if e.inOrder[0].isClosed {
			continue
		}
		first := e.recalled[e.inOrder[0]]
		if first == nil || first.Reason == "" {
			return false, nil
		}
		if err := g.release(first); err != nil {
			return false, err
		}
	}
	return true, nil
}

// due returns when the first of the step's open groups will close, or zero if there is none.
func (g *Gathering) due() (due time.Time) {
	for _, seen := range g.earlier.bySilence {
		if !seen.isOutOfDate() && g.earlier.recalled[seen.storedGroup] == nil {
			due = g.deadline(seen.at)
			break
		}
	}
	for _, open := range g.waiting {
		due = sooner(due, g.deadline(open.lastSeen))
	}
	return due
}

// sooner takes zero for never.
func sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
