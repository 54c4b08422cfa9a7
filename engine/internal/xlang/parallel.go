package xlang

import (
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
)

// parallelFrame is a parallel shape whose branches run. They start from left to right, and each runs until it must wait.
type parallelFrame struct {
	parent   *task
	branches []*task
	running  int
}

func (c *compiler) parallel(s *syntax.Parallel) action {
	if c.inParallel == nil {
		c.inParallel = s
		defer func() { c.inParallel = nil }()
	}
	var starts []once
	for i, branch := range s.Tasks {
		shape := c.branchOf(&s.Shape, i)
		body := c.block(branch.Body)
		starts = append(starts, func(t *task) error {
			t.trace(host.Entered, shape)
			if t.isTraced {
				t.push(once(func(t *task) error {
					t.trace(host.Left, shape)
					return nil
				}))
			}
			return body.begin(t)
		})
	}
	if len(starts) == 0 {
		return nothing
	}
	return func(t *task) error {
		f := &parallelFrame{parent: t, running: len(starts)}
		for _, start := range starts {
			branch := &task{instance: t.instance, call: t.call, scope: t.scope, at: t.at, fork: f}
			branch.push(start)
			f.branches = append(f.branches, branch)
			t.host.Schedule(branch.proceed)
		}
		t.push(f)
		t.wait = &wait{}
		return nil
	}
}

// forked returns the parallel shape that a task waits in, or nil.
func (t *task) forked() *parallelFrame {
	if len(t.frames) == 0 {
		return nil
	}
	f, _ := t.frames[len(t.frames)-1].(*parallelFrame)
	return f
}

// join notes that a branch has ended.
func (f *parallelFrame) join() {
	f.running--
	if f.running == 0 {
		f.parent.resumeWith(nothing)
	}
}

func (f *parallelFrame) resume(t *task) error {
	t.pop()
	return nil
}

func (f *parallelFrame) unwind(t *task, _ *exception) bool {
	f.release(t)
	return false
}

func (f *parallelFrame) release(*task) {
	for _, branch := range f.branches {
		branch.abandon()
	}
}
