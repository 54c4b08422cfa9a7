package xlang

import (
	"slices"
	"time"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
)

// How BizTalk retries an atomic scope.
const (
	maxRetries = 21
	retryDelay = 2 * time.Second
)

// attempt is what an atomic scope holds back until it commits.
type attempt struct {
	at *step
	// before is a deep copy of the call's values as the scope found them.
	before  []csharp.Value
	pending []effect
	// undo takes back what is not among those values.
	undo    []func()
	retries int
}

// effect is a send, or else the start of an orchestration.
type effect struct {
	at      *step
	sending *host.Sending
	start   func()
}

// atomic returns the attempt of the atomic scope that a task is in, or nil.
func (t *task) atomic() *attempt {
	for f := t.scope; f != nil; f = f.outer {
		if f.attempt != nil && f.phase == inBody {
			return f.attempt
		}
	}
	return nil
}

// cause has an effect at once, or when the atomic scope around it commits.
func (t *task) cause(e effect) error {
	if err := t.spendSend(); err != nil {
		return err
	}
	if a := t.atomic(); a != nil {
		e.at = t.at
		a.pending = append(a.pending, e)
		return nil
	}
	return t.perform(e)
}

func (t *task) perform(e effect) error {
	if e.start != nil {
		e.start()
		return nil
	}
	t.sender = t.instance
	err := t.host.Send(e.sending)
	t.sender = nil
	return t.asException(t.library.persistence, err)
}

// onRollback notes how to take something back, if the task is in an atomic scope.
func (t *task) onRollback(undo func()) {
	if a := t.atomic(); a != nil {
		a.undo = append(a.undo, undo)
	}
}

// commit is a transaction that has ended well, with all that its compensation needs.
type commit struct {
	scope *scope
	call  *call
	// values are its own variables as it left them. In a loop, each round has its own.
	values        []csharp.Value
	inner         []*commit
	isCompensated bool
}

func (f *scopeFrame) commit(t *task) error {
	if f.attempt != nil {
		if err := f.attempt.publish(t); err != nil {
			return err
		}
	}
	if f.transaction != syntax.NoTransaction {
		f.call.values[f.outcome] = csharp.Bool(true)
	}
	if f.outer == nil {
		return nil
	}
	if f.transaction == syntax.NoTransaction {
		f.outer.committed = append(f.outer.committed, f.committed...)
	} else if f.compensation != nil || len(f.committed) > 0 {
		values := slices.Clone(f.call.values[f.first:f.limit])
		f.outer.committed = append(f.outer.committed, &commit{scope: f.scope, call: f.call, values: values, inner: f.committed})
	}
	return nil
}

// publish has all the effects or none, so it first asks whether each send would find a subscriber.
func (a *attempt) publish(t *task) error {
	for _, e := range a.pending {
		if e.sending == nil || len(a.pending) == 1 {
			continue
		}
		t.at = e.at
		if err := t.host.Try(e.sending); err != nil {
			return t.asException(t.library.persistence, err)
		}
	}
	for _, e := range a.pending {
		t.at = e.at
		if err := t.perform(e); err != nil {
			return err
		}
	}
	return nil
}

// rollBack restores what an atomic scope found. It reports whether the scope will be tried again, or has suspended its instance.
func (f *scopeFrame) rollBack(t *task, e *exception) bool {
	a := f.attempt
	for _, undo := range slices.Backward(a.undo) {
		undo()
	}
	a.undo = nil
	a.pending = nil
	f.committed = nil
	copy(f.call.values, t.machine.Copy(a.before))
	class := e.object.Type()
	wantsRetry := class.IsA(t.library.retry)
	if !f.retries || !wantsRetry && !class.IsA(t.library.persistence) {
		return false
	}
	if a.retries < maxRetries {
		a.retries++
		f.phase = awaitingRetry
		t.sleep(t.host.Env().Now().Add(t.retryDelay(e.object)), nothing)
		return true
	}
	if wantsRetry {
		t.at = a.at
		exhausted := diag.Errorf("orchestration-exception", "the atomic scope %s still failed after %d retries", f.name, maxRetries)
		t.end(host.Suspended, append(t.explain(diag.List{exhausted}), e.cause...))
	}
	return wantsRetry
}

func (r *run) retryDelay(exception csharp.Value) time.Duration {
	if delay, isSet := r.retryDelays[exception]; isSet {
		return delay
	}
	return retryDelay
}

func (c *compiler) compensate(s *syntax.Compensate) action {
	name := s.Transaction.Text
	return func(t *task) error {
		for f := t.scope; f != nil && f.call == t.call; f = f.outer {
			// A scope that names itself runs the default compensation, not its own block.
			if f.name == name {
				t.compensate(f.committed, "")
				break
			}
			if t.compensate(f.committed, name) {
				break
			}
		}
		return nil
	}
}

// compensate arranges to undo some commits, or those of one name among them. It reports whether there are any.
// Frames run in the reverse order of their pushing, and so the last commit is undone first.
func (t *task) compensate(commits []*commit, name string) (isAny bool) {
	for _, c := range commits {
		if !c.isCompensated && (name == "" || c.scope.name == name) {
			isAny = true
			t.push(once(c.compensate))
		}
	}
	return isAny
}

func (c *commit) compensate(t *task) error {
	c.isCompensated = true
	t.push(&callFrame{caller: t.call})
	t.call = c.call
	copy(c.call.values[c.scope.first:], c.values)
	t.scope = &scopeFrame{scope: c.scope, outer: t.scope, call: c.call, phase: inCompensation, committed: c.inner}
	t.push(t.scope)
	own := c.scope.compensation
	if own == nil {
		t.compensate(c.inner, "")
		return nil
	}
	t.trace(host.Entered, own.shape)
	return own.block.begin(t)
}
