package xmldoc

import (
	"math"

	"github.com/debatch/debatch/engine/internal/memory"
)

// A tree is one slice, so growing it holds two copies for a moment. That matters only when it is large. A large tree
// therefore asks its builder how many nodes to expect, and makes room for them all while it is still a small part of that.

// ManyNodes is the size from which a tree's memory is worth saving.
const ManyNodes = 1 << 18

type tooManyNodes struct{}

// Expect gives the tree a way to estimate the Len at which building will end, or none.
func (t *Tree) Expect(estimate func() int) { t.estimate = estimate }

// ExpectedFor estimates that Len for a tree that is being read from a text of some length.
func (t *Tree) ExpectedFor(length int) int {
	_, last := t.last()
	reached := max(last.start, t.entries[t.open].start, 1)
	return int(float64(len(t.entries)) * float64(length) / float64(reached))
}

func (t *Tree) grow(least int) {
	needed, most := len(t.entries)+least, maxEntries
	if t.limit > 0 {
		most = min(most, int(t.latest)+t.limit)
	}
	switch {
	case needed > most && t.limit > 0:
		panic(tooManyNodes{})
	case needed > most:
		memory.Refuse("a message has more than %d million nodes", maxEntries/1_000_000)
	}
	t.entries = memory.Resize(t.entries, needed, min(t.nextCapacity(), most))
}

func (t *Tree) nextCapacity() int {
	// An estimate from less than this part of the work is not trusted.
	const sample = 8
	length := len(t.entries)
	if length < ManyNodes || t.estimate == nil {
		return max(2*length, 16)
	}
	expected := t.estimate()
	switch {
	case expected == 0:
		return 2 * length
	case expected > 2*sample*length:
		return min(expected/sample, sample*length)
	}
	return max(expected+expected/32, length+length/4)
}

// Free empties the tree and gives its memory back. Strings taken from it stay valid.
func (t *Tree) Free() {
	size := memory.SizeOf(t.entries)
	*t = Tree{}
	memory.Freed(size)
}

// CheckLength refuses a text that is too long for a node, as package memory refuses a block.
func CheckLength(length int) {
	if length > math.MaxInt32 {
		memory.Refuse("one text in a message is longer than 2 GB")
	}
}

// Within calls build, and cuts it short if the tree would have to grow for a document of more than limit nodes.
// Unwinding spares every reader a check on every node.
func (t *Tree) Within(limit int, build func()) (fits bool) {
	defer func() {
		t.limit = 0
		if problem := recover(); problem != nil && problem != (tooManyNodes{}) {
			panic(problem)
		}
	}()
	t.limit = limit
	build()
	return true
}
