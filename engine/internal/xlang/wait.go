package xlang

import (
	"time"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/xlang/shapes"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
)

// wait is why a task does not run. With nothing in it, the task waits for the branches of a parallel shape.
type wait struct {
	// choices are the receives, any of which would do.
	choices     []choice
	cancelTimer func()
}

// choice is a receive with the mailbox that it takes from, and what follows if it does.
type choice struct {
	receive *receive
	mailbox *mailbox
	then    action
}

func (t *task) stopWaiting() {
	if t.wait != nil && t.wait.cancelTimer != nil {
		t.wait.cancelTimer()
	}
	t.wait = nil
}

// await goes on with the choice whose message came first, or else waits for one.
func (t *task) await(choices []choice) error {
	if first := earliest(choices); first != nil {
		return first.take(t)
	}
	t.wait = &wait{choices: choices}
	return nil
}

func earliest(choices []choice) (first *choice) {
	for i, c := range choices {
		if c.mailbox == nil || len(c.mailbox.queue) == 0 {
			continue
		}
		if first == nil || c.mailbox.queue[0].order < first.mailbox.queue[0].order {
			first = &choices[i]
		}
	}
	return first
}

func (c *choice) take(t *task) error {
	delivered := c.mailbox.take()
	if c.then != nil {
		// A listen's branch starts with its receive, which takes the message from here.
		t.taken = &delivered
		return c.then(t)
	}
	return c.receive.accept(t, delivered)
}

// wake lets each task of an instance go on whose message has come.
func (t *task) wake() {
	if t.isAbandoned || t.wait == nil {
		return
	}
	if fork := t.forked(); fork != nil {
		for _, branch := range fork.branches {
			branch.wake()
		}
		return
	}
	if first := earliest(t.wait.choices); first != nil {
		t.resumeWith(first.take)
	}
}

func (t *task) resumeWith(next action) {
	t.stopWaiting()
	t.push(once(next))
	t.proceed()
}

// sleep makes a task wait until a time, besides anything that it waits for already.
func (t *task) sleep(until time.Time, then action) {
	if t.wait == nil {
		t.wait = &wait{}
	}
	w := t.wait
	w.cancelTimer = t.host.At(until, func() {
		// A timer that was due may have been queued already when it was cancelled.
		if t.wait == w {
			t.resumeWith(then)
		}
	})
}

func (t *task) awaits() (list []host.Wait) {
	if t.isAbandoned || t.wait == nil {
		return nil
	}
	if fork := t.forked(); fork != nil {
		for _, branch := range fork.branches {
			list = append(list, branch.awaits()...)
		}
	}
	for _, c := range t.wait.choices {
		if c.mailbox != nil {
			list = append(list, host.Wait{Shape: c.receive.name, Port: c.receive.port.name, Filter: c.mailbox.filter})
		}
	}
	return list
}

// deadline evaluates a TimeSpan from now, or a DateTime. BizTalk reads any DateTime as UTC.
func (t *task) deadline(piece *csharp.Piece) (time.Time, error) {
	value, err := t.evaluate(piece)
	if err != nil {
		return time.Time{}, err
	}
	now := t.host.Env().Now()
	switch {
	case value.IsNull():
	case value.Type() == t.library.timeSpan:
		const ticksPerSecond = 10_000_000
		ticks := value.Int()
		return time.Unix(now.Unix()+ticks/ticksPerSecond, int64(now.Nanosecond())+ticks%ticksPerSecond*100).In(now.Location()), nil
	case value.Type() == t.library.dateTime:
		return dotnet.DateTime{Ticks: value.Date().Ticks, Kind: dotnet.UTC}.Time().In(now.Location()), nil
	}
	return now, invalid("a delay or a timeout must be a TimeSpan or a DateTime")
}

// timeExpression compiles the time of a delay or a timeout. What comes from outside is taken for a TimeSpan.
func (c *compiler) timeExpression(code syntax.Code) *csharp.Piece {
	piece := c.expression(code, nil)
	if piece.Type() != c.library.timeSpan && piece.Type() != c.library.dateTime {
		return c.expression(code, c.library.timeSpan)
	}
	return piece
}

func (c *compiler) delay(s *syntax.Delay) action {
	piece := c.timeExpression(s.Time)
	return func(t *task) error {
		until, err := t.deadline(piece)
		if err == nil {
			t.sleep(until, nothing)
		}
		return err
	}
}

func nothing(*task) error { return nil }

// listenBranch is a branch of a listen shape. Its first step is its event, which has happened by the time that it runs.
type listenBranch struct {
	receive *receive
	timeout *csharp.Piece
	shape   *shapes.Shape
	steps   block
}

func (b *listenBranch) begin(t *task) error {
	t.trace(host.Chose, b.shape)
	return b.steps.begin(t)
}

func (c *compiler) listen(s *syntax.Listen) action {
	var branches []*listenBranch
	var refusal action
	for i, branch := range s.Branches {
		b := &listenBranch{shape: c.branchOf(&s.Shape, i)}
		event := c.newStep(branch.Event.Place())
		isSound := c.fill(event, func() action {
			if delay, isDelay := branch.Event.(*syntax.Delay); isDelay {
				b.timeout = c.timeExpression(delay.Time)
				return nothing
			}
			b.receive = c.receive(branch.Event.(*syntax.Receive), event)
			return b.receive.run
		})
		if !isSound {
			refusal = event.run
		}
		b.steps = append(block{event}, c.block(branch.Body)...)
		branches = append(branches, b)
	}
	if refusal != nil {
		return refusal
	}
	return func(t *task) error { return t.listen(branches) }
}

func (t *task) listen(branches []*listenBranch) error {
	var choices []choice
	var soonest *listenBranch
	var until time.Time
	for _, b := range branches {
		if b.receive != nil && b.receive == t.activator {
			return b.begin(t)
		}
	}
	for _, b := range branches {
		if b.receive != nil {
			box, err := t.mailboxFor(b.receive)
			if err != nil {
				return err
			}
			choices = append(choices, choice{receive: b.receive, mailbox: box, then: b.begin})
			continue
		}
		due, err := t.deadline(b.timeout)
		if err != nil {
			return err
		}
		if soonest == nil || due.Before(until) {
			soonest = b
			until = due
		}
	}
	err := t.await(choices)
	if t.wait != nil && soonest != nil {
		t.sleep(until, soonest.begin)
	}
	return err
}
