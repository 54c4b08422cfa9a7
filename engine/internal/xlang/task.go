package xlang

import (
	"errors"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/xlang/shapes"
)

// An action runs a statement. One that holds others pushes a frame, and one that must wait sets the task's wait.
type action func(*task) error

// A frame is a statement that has begun. It is resumed whenever it is on top, until it pops itself.
type frame interface{ resume(*task) error }

// An unwinder is a frame that has something to do when an exception passes. It reports whether it has taken the
// exception. If not, it is popped.
type unwinder interface {
	unwind(*task, *exception) (isTaken bool)
}

// A releaser is a frame that holds timers, tasks or subscriptions, which must go if its task is abandoned.
type releaser interface{ release(*task) }

// call is one use of a service: that with which an instance began, or one that it called.
type call struct {
	service *service
	values  []csharp.Value
	depth   int
}

// task is one line of control in an instance.
type task struct {
	*instance
	frames []frame
	call   *call
	// scope is the innermost that has begun. It may be on the stack of a parent.
	scope *scopeFrame
	// at is the statement that runs.
	at *step
	// wait is nil if the task can run.
	wait *wait
	// taken is the message that has decided a listen, until the receive of its branch runs.
	taken *delivery
	// fork is the parallel shape that this task is a branch of, or nil.
	fork        *parallelFrame
	isAbandoned bool
}

func (t *task) push(f frame) { t.frames = append(t.frames, f) }

func (t *task) pop() {
	last := len(t.frames) - 1
	t.frames[last] = nil
	t.frames = t.frames[:last]
}

// proceed runs the task until it waits or ends.
func (t *task) proceed() {
	for !t.isAbandoned && t.wait == nil {
		if len(t.frames) == 0 {
			t.finish()
			return
		}
		t.current = t
		if err := t.frames[len(t.frames)-1].resume(t); err != nil {
			t.raise(err)
		}
	}
}

func (t *task) finish() {
	t.isAbandoned = true
	if t.fork != nil {
		t.fork.join()
	} else {
		t.end(host.Completed, nil)
	}
}

// abandon stops a task for good.
func (t *task) abandon() {
	t.isAbandoned = true
	t.stopWaiting()
	for len(t.frames) > 0 {
		if holder, ok := t.frames[len(t.frames)-1].(releaser); ok {
			holder.release(t)
		}
		t.pop()
	}
}

// raise deals with what an action has failed with. Only an exception can be caught.
func (t *task) raise(err error) {
	if stop, ok := errors.AsType[*halt](err); ok {
		t.end(stop.state, stop.cause)
		return
	}
	e, ok := errors.AsType[*exception](err)
	if !ok {
		thrown, ok := errors.AsType[*csharp.Thrown](err)
		if !ok {
			t.end(host.Suspended, t.explain(diag.From(err)))
			return
		}
		e = t.exceptionOf(thrown)
	}
	if !e.isRaised {
		e.isRaised = true
		e.cause = t.explain(e.cause)
		t.traceException(e)
	}
	t.unwind(e)
}

// unwind pops frames until one takes an exception. A branch hands it to its parent, and the root is suspended by it.
func (t *task) unwind(e *exception) {
	t.stopWaiting()
	for len(t.frames) > 0 {
		if f, ok := t.frames[len(t.frames)-1].(unwinder); ok && f.unwind(t, e) {
			return
		}
		t.pop()
	}
	if t.fork == nil {
		t.end(host.Suspended, e.cause)
		return
	}
	parent := t.fork.parent
	parent.unwind(e)
	t.host.Schedule(parent.proceed)
}

// explain returns copies of some diagnostics that say in which shape they struck.
func (t *task) explain(problems diag.List) diag.List {
	if t.at == nil {
		return problems
	}
	s := t.at.service
	explained := make(diag.List, len(problems))
	for i, problem := range problems {
		copied := *problem
		copied.Notes = append([]diag.Note(nil), problem.Notes...)
		at := diag.Location{}
		switch problem.File {
		case "":
			copied.At(t.at.span).In(s.unit.file.Source)
		case s.File:
		default:
			at = s.unit.file.Source.Locate(t.at.span)
		}
		explained[i] = &copied
		if t.at.within != nil {
			copied.Notef("shape", at, "%s in %s", t.at.within.Name, s.Name)
		}
	}
	return explained
}

// step is a statement in its block.
type step struct {
	run     action
	service *service
	names   *names
	span    diag.Span
	// within is the shape that it is part of. An expression shape has a step for each statement.
	within          *shapes.Shape
	isFirst, isLast bool
	// shown is the message that the trace shows once the step is done.
	shown *variable
}

type block []*step

type blockFrame struct {
	steps block
	next  int
}

func (t *task) begin(b block) {
	last := len(t.spareFrames) - 1
	if last < 0 {
		t.push(&blockFrame{steps: b})
		return
	}
	f := t.spareFrames[last]
	t.spareFrames = t.spareFrames[:last]
	*f = blockFrame{steps: b}
	t.push(f)
}

func (f *blockFrame) resume(t *task) error {
	if t.isTraced && f.next > 0 && f.steps[f.next-1].isLast {
		t.traceLeaving(f.steps[f.next-1])
	}
	if f.next == len(f.steps) {
		t.pop()
		t.spareFrames = append(t.spareFrames, f)
		return nil
	}
	t.at = f.steps[f.next]
	f.next++
	if t.at.isFirst {
		t.trace(host.Entered, t.at.within)
	}
	return t.at.run(t)
}

// once is a frame that is a single action.
type once action

func (f once) resume(t *task) error {
	t.pop()
	return f(t)
}

// evaluate runs C# on the variables of the current call.
func (t *task) evaluate(piece *csharp.Piece) (csharp.Value, error) {
	return t.machine.Run(piece, t.call.values)
}
