package application

import "slices"

// checkRoutable finds, before any is published, a message of an interchange that nothing would take.
//
// It is for an interchange of which some message has no subscriber yet. That may still be taken by an instance which an earlier
// message activates, as the later members of a convoy are. Only the orchestration knows what its instance subscribes
// to, so the activations are then rehearsed: carried out with no trace, and undone before any instance has run.
func (r *run) checkRoutable(messages *queue) error {
	undo := r.beginRehearsal()
	defer undo()
	for m := range r.watched(messages.all()) {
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
		for number := instances + 1; number <= len(r.instances); number++ {
			delete(r.waiting, number)
		}
		r.instances = slices.Delete(r.instances, instances, len(r.instances))
		r.ready = slices.Delete(r.ready, ready, len(r.ready))
	}
}
