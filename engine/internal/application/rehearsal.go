package application

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/message"
)

// checkRoutable finds, before any is published, a message of an interchange that nothing would take.
//
// Usually each message has a subscriber already. One that has none may still be taken by an instance which an earlier
// message activates, as the later members of a convoy are. Only the orchestration knows what its instance subscribes
// to, so the activations are then rehearsed: carried out with no trace, and undone before any instance has run.
func (r *run) checkRoutable(messages []*message.Owned) error {
	if !slices.ContainsFunc(messages, func(m *message.Owned) bool { return len(r.subscribersOf(m)) == 0 }) {
		return nil
	}
	undo := r.beginRehearsal()
	defer undo()
	for _, m := range messages {
		subscribers := r.subscribersOf(m)
		if len(subscribers) == 0 {
			return r.noSubscriber(m)
		}
		for _, s := range subscribers {
			if s.activates() {
				s.Deliver(m)
			}
		}
	}
	return nil
}

// rehearsal has what cancels each subscription that was made since it began.
type rehearsal struct{ cancels []func() }

// beginRehearsal returns what undoes all that an activation may do: begin an instance, subscribe and schedule work.
func (r *run) beginRehearsal() (undo func()) {
	trace := r.trace
	instances, ready := len(r.instances), len(r.ready)
	r.trace = nil
	r.rehearsal = &rehearsal{}
	return func() {
		for _, cancel := range r.rehearsal.cancels {
			cancel()
		}
		r.rehearsal = nil
		r.trace = trace
		r.instances = slices.Delete(r.instances, instances, len(r.instances))
		r.ready = slices.Delete(r.ready, ready, len(r.ready))
	}
}
