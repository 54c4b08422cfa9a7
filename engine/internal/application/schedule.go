package application

import (
	"container/heap"
	"time"
)

// schedule is the virtual clock, the work that is ready, and the work that waits for a time.
type schedule struct {
	now    time.Time
	ready  []func()
	timers timers
	// timersSet orders those that are due together.
	timersSet int
}

type timer struct {
	due   time.Time
	order int
	work  func()
	// index is its place in the heap, or -1 once it has fired or been cancelled.
	index int
}

// Schedule implements host.Host.
func (s *schedule) Schedule(work func()) { s.ready = append(s.ready, work) }

// At implements host.Host.
func (s *schedule) At(due time.Time, work func()) (cancel func()) {
	s.timersSet++
	t := &timer{due: due, order: s.timersSet, work: work}
	heap.Push(&s.timers, t)
	return func() {
		if t.index >= 0 {
			heap.Remove(&s.timers, t.index)
		}
	}
}

// nextReady returns the work that has been ready the longest, or nil.
func (s *schedule) nextReady() func() {
	if len(s.ready) == 0 {
		return nil
	}
	work := s.ready[0]
	s.ready[0] = nil
	s.ready = s.ready[1:]
	return work
}

// nextTimer takes out the earliest timer, or returns nil if none is due by a deadline. A nil deadline is none.
func (s *schedule) nextTimer(deadline *time.Time) *timer {
	if len(s.timers) == 0 || deadline != nil && s.timers[0].due.After(*deadline) {
		return nil
	}
	return heap.Pop(&s.timers).(*timer)
}

// timers is a heap.Interface, with the earliest first.
type timers []*timer

func (h *timers) Len() int { return len(*h) }

func (h *timers) Less(i, j int) bool {
	a, b := (*h)[i], (*h)[j]
	if a.due.Equal(b.due) {
		return a.order < b.order
	}
	return a.due.Before(b.due)
}

func (h *timers) Swap(i, j int) {
	all := *h
	all[i], all[j] = all[j], all[i]
	all[i].index = i
	all[j].index = j
}

func (h *timers) Push(added any) {
	t := added.(*timer)
	t.index = len(*h)
	*h = append(*h, t)
}

func (h *timers) Pop() any {
	last := len(*h) - 1
	t := (*h)[last]
	(*h)[last] = nil
	*h = (*h)[:last]
	t.index = -1
	return t
}
