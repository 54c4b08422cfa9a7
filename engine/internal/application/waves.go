package application

import (
	"iter"
	"slices"

	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/message"
)

// BizTalk publishes all the messages of an interchange before any subscriber works on one. For a long input, that would keep
// every message in memory, with an instance for each. So it is published in waves, and between them the application works.
//
// That changes nothing for instances that are independent. Those that correlate are not: one that works early may send before
// its receiver has been activated, or begin or end a convoy before the rest of it is published. So then no work is done in between.

// waveSize is how many messages a wave has. It is a variable so that a test can lower it.
var waveSize = 10_000

// publishAll publishes the messages of an interchange.
func (r *run) publishAll(in *inbound, messages *queue) error {
	published := 0
	for m := range r.watched(messages.drain()) {
		// A reply arrives in the midst of other work.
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
	if slices.ContainsFunc(r.plan.Program.Orchestrations(), func(o *host.Orchestration) bool { return o.Correlates }) {
		return nil
	}
	for len(r.ready) > 0 && !r.shared.Summary.Failed {
		if err := r.takeTurn(r.nextReady()); err != nil {
			return err
		}
	}
	return nil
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
