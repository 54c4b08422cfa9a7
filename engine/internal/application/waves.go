package application

import (
	"iter"

	"github.com/debatch/debatch/engine/internal/message"
)

// BizTalk publishes all the messages of an interchange before any subscriber works on one. For a long input, that would keep
// every message in memory, with an instance for each. So it is published in waves, and between them the application works.
//
// Each message still gets the subscribers that it would get otherwise. What an instance subscribes to between waves is late, and
// does not count for the input's own messages. And while any other subscription of an instance stands, as in a convoy,
// nothing works: that might end it before a message that it would have taken.

// waveSize is how many messages a wave has. It is a variable so that a test can lower it.
var waveSize = 10_000

// waves is the publishing of one input.
type waves struct {
	// isBetween says that the application is working. late counts the subscriptions from such times that still stand.
	isBetween bool
	late      int
}

// publishAll publishes the messages of an interchange.
func (r *run) publishAll(in *inbound, messages *queue) error {
	// A reply arrives in the midst of other work.
	if in.isReceivePort {
		r.waves = &waves{}
		defer func() { r.waves = nil }()
	}
	published := 0
	for m := range r.watched(messages.drain()) {
		if in.isReceivePort && published > 0 && published%waveSize == 0 {
			if err := r.workBetweenWaves(); err != nil || r.shared.Summary.Failed {
				return err
			}
		}
		published++
		if err := r.publish(m, in.port.Name, nil); err != nil {
			r.fail(in.place, m, err)
		}
	}
	return messages.err
}

func (r *run) workBetweenWaves() error {
	if r.awaiting > r.waves.late {
		return nil
	}
	r.waves.isBetween = true
	defer func() { r.waves.isBetween = false }()
	for len(r.ready) > 0 && !r.shared.Summary.Failed {
		if err := r.takeTurn(r.nextReady()); err != nil {
			return err
		}
	}
	return nil
}

// countAwaiting counts a subscription of an instance that has been made, or takes one off that has been cancelled.
func (r *run) countAwaiting(s *subscriber, change int) {
	if s.Instance != nil {
		r.awaiting += change
	}
	if s.lateFor != nil {
		s.lateFor.late += change
	}
}

// isLate reports whether a subscription does not count for what is being published.
func (r *run) isLate(s *subscriber) bool {
	return s.lateFor != nil && s.lateFor == r.waves && !r.waves.isBetween
}

// watched yields messages until the run is interrupted or has failed.
func (r *run) watched(messages iter.Seq[*message.Owned]) iter.Seq[*message.Owned] {
	return func(yield func(*message.Owned) bool) {
		for m := range messages {
			r.shared.Do(r.interrupted)
			if r.shared.Summary.Failed || !yield(m) {
				return
			}
		}
	}
}
