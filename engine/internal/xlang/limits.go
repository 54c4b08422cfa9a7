package xlang

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
)

// The limits on work that never ends. The first two grow with the input, so that debatching a large message meets neither.
const (
	maxRounds      = 1_000_000 // of all loops and calls in one instance
	maxSends       = 100_000   // sends and starts by one family
	maxGenerations = 1_000
	maxCallDepth   = 1_000

	roundsPerUnit = 10
	pollEvery     = 1024
)

// family is all the instances that come of one message from outside. They share a budget, so that orchestrations
// which feed each other stop even though each instance does little.
type family struct {
	sends int
	// input is the size of all that the family was given from outside, and largestReply that of its largest response.
	// Responses are not added up, because a loop can ask for any number of them.
	input, largestReply int
}

func (f *family) size() int { return f.input + f.largestReply }

// sizeOf counts a message's bytes or, if it is held as a tree, its nodes.
func sizeOf(m *message.Owned) (size int) {
	for i := range m.Parts {
		if part := &m.Parts[i]; part.Data == nil && part.Tree.Valid() {
			size += part.Tree.Size()
		} else {
			size += len(part.Data)
		}
	}
	return size + 1
}

// descendFrom puts a new instance in its parent's family, or in a new one if a message from outside made it.
func (in *instance) descendFrom(parent *instance, m *message.Owned) {
	if parent == nil {
		in.family = &family{input: sizeOf(m)}
		return
	}
	in.family = parent.family
	in.generation = parent.generation + 1
}

// credit lets an instance do more for a message that it is given. One from its own family earns nothing.
func (in *instance) credit(m *message.Owned) {
	switch {
	case in.sender == nil:
		in.family.input += sizeOf(m)
	case in.sender.family != in.family:
		in.family.input++
	}
}

func overLimit(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf("orchestration-limit", format, args...)
}

func (t *task) spendRound() error {
	t.rounds++
	if limit := maxRounds + roundsPerUnit*t.family.size(); t.rounds > limit {
		return overLimit("the instance has gone round its loops more than the limit of %d times", limit).
			Hintf("see that something in the loop changes its condition; a stand-in or a reply that never changes may keep it true")
	}
	if interrupt := t.host.Env().Interrupt; interrupt != nil && t.rounds%pollEvery == 0 {
		return interrupt()
	}
	return nil
}

func (t *task) spendSend() error {
	t.family.sends++
	if limit := maxSends + t.family.size(); t.family.sends > limit {
		return overLimit("one input has led to more than the limit of %d sends and starts", limit).
			Hintf("look for a loop that never ends, or for a message that matches the subscription of the orchestration that sends it")
	}
	return nil
}

func (t *task) checkGeneration() error {
	if t.generation <= maxGenerations {
		return nil
	}
	s := t.call.service
	problem := overLimit("%s is at the end of a chain of more than the limit of %d instances, each caused by the one before", s.Name, maxGenerations).
		Hintf("a message that is sent to a direct port may match the receive that it came by; give that receive a filter")
	return s.placed(problem, s.syntax.Name.Span)
}
