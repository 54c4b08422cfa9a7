package interchange

import (
	"slices"
	"sync"
)

// turns lists the batches that are being processed, in input order.
type turns struct {
	mutex   sync.Mutex
	changed sync.Cond
	busy    []*Batch
}

// begin must be called for one batch after another.
func (t *turns) begin(b *Batch) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.busy = append(t.busy, b)
	b.turns = t
}

func (t *turns) end(b *Batch) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.busy = slices.DeleteFunc(t.busy, func(other *Batch) bool { return other == b })
	b.turns = nil
	t.changed.Broadcast()
}

// AwaitEarlier lets Process wait until it has returned for every earlier batch. Each of those
// has a goroutine at work on it, and waits for no later one.
func (b *Batch) AwaitEarlier() {
	t := b.turns
	if t == nil {
		return
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for t.busy[0] != b {
		t.changed.Wait()
	}
}
