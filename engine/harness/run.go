package harness

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"iter"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/diag"
)

// Options say how to run tests.
type Options struct {
	// Engine supplies stand-ins and custom components. Its clock and seed are fixed unless set.
	Engine engine.Options
	// Update makes each Result hold a Snapshot, and judges the test as if that had been written.
	Update bool
	// Redact keeps field values out of the results.
	Redact bool
	// BizTalk runs every workspace as if it said biztalk: true.
	BizTalk bool
	// Accept adds to the key accept of every workspace.
	Accept []string
}

// Result is the outcome of one case. It passed if it has no failures.
type Result struct {
	Case
	Failures []Failure     `json:"failures"`
	Messages int           `json:"messages"`
	Duration time.Duration `json:"-"`
	// Notes say what the test did not compare, or that what it compared was empty.
	Notes []string `json:"notes,omitempty"`
	// NewErrors has the first of each kind of error that an update has made part of what is expected.
	NewErrors []Failure `json:"newErrors,omitempty"`
	// Snapshot has the files that an update changes, by path. A nil value deletes its file.
	// It holds none that an update did not write, other than expect.yaml and those in Presumed, and none behind a link.
	Snapshot map[string][]byte `json:"-"`
	// Presumed lists the paths in Snapshot whose files only their names show to be snapshots, as expect.yaml has no list yet.
	// Someone may have put them there, so whoever changes them should keep a copy.
	Presumed []string `json:"-"`
}

// Failure is one expectation that did not hold.
type Failure struct {
	// Message says what differs, on one line.
	Message string `json:"message"`
	// Detail shows the values, on lines of their own.
	Detail string `json:"detail,omitempty"`
}

func (f Failure) String() string {
	if f.Detail == "" {
		return f.Message
	}
	return f.Message + "\n  " + strings.ReplaceAll(strings.TrimRight(f.Detail, "\n"), "\n", "\n  ")
}

// Run runs cases in parallel, and yields their results in order.
func Run(ctx context.Context, fsys fs.FS, cases []Case, o Options) iter.Seq[Result] {
	if o.Engine.Now == nil {
		o.Engine.Now = func() time.Time { return time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC) }
	}
	if o.Engine.Seed == nil {
		o.Engine.Seed = new(int64(1))
	}
	return func(yield func(Result) bool) {
		subjects := map[string]*sharedSubject{}
		results := make([]chan Result, len(cases))
		for i, c := range cases {
			if subjects[c.Workspace] == nil {
				subjects[c.Workspace] = &sharedSubject{load: sync.OnceValues(func() (subject, error) { return o.load(fsys, c.Workspace) })}
			}
			subjects[c.Workspace].users.Add(1)
			results[i] = make(chan Result, 1)
		}
		// Each worker takes the next case that none has taken. A channel for each case puts the results back in order.
		var next atomic.Int64
		var workers sync.WaitGroup
		ctx, cancel := context.WithCancel(ctx)
		defer workers.Wait()
		defer cancel()
		for range min(runtime.GOMAXPROCS(0), len(cases)) {
			workers.Go(func() {
				for i := next.Add(1) - 1; i < int64(len(cases)) && ctx.Err() == nil; i = next.Add(1) - 1 {
					t := &test{Result: Result{Case: cases[i]}, Options: o, fsys: fsys}
					results[i] <- subjects[t.Workspace].run(ctx, t)
				}
			})
		}
		for _, ready := range results {
			select {
			case result := <-ready:
				if ctx.Err() != nil || !yield(result) {
					return
				}
			case <-ctx.Done():
				return
			}
		}
	}
}

// sharedSubject is compiled once for all the cases of a workspace, and let go after the last.
type sharedSubject struct {
	load  func() (subject, error)
	users atomic.Int32
}

func (s *sharedSubject) run(ctx context.Context, t *test) Result {
	start := time.Now()
	t.Failures = []Failure{}
	if err := t.run(ctx, s.load); err != nil {
		t.failToRun(err)
	}
	t.countUnlisted()
	if s.users.Add(-1) == 0 {
		s.load = nil
	}
	t.Duration = time.Since(start)
	return t.Result
}

// test is one case as it runs.
type test struct {
	Result
	Options
	fsys    fs.FS
	subject subject
	folder  *caseFolder

	// What the run gave.
	summary     engine.Summary
	outputs     []*file
	messages    []engine.Message
	diagnostics diag.List

	xml *xmlReader
	// unlisted counts the failures past maxFailures.
	unlisted int
}

// file is an output, or a fixture: what is expected of one.
type file struct {
	bytes.Buffer
	// name is relative to the output folder, or to expected/ or captured/.
	name string
	// port and number, which counts from 1, are an output's. isBody marks the XML that reached the ports.
	port   string
	number int
	isBody bool
	// path and isCaptured are a fixture's. isOurs says that an update wrote it.
	path               string
	isCaptured, isOurs bool
}

func (*file) Close() error { return nil }

func (t *test) run(ctx context.Context, load func() (subject, error)) error {
	if t.fault != "" {
		return errors.New(t.fault)
	}
	loaded, err := load()
	if err != nil {
		return err
	}
	t.subject = loaded
	t.folder, err = readCase(t.fsys, t.Case)
	if err != nil {
		return err
	}
	if err := t.subject.run(ctx, t); err != nil {
		return err
	}
	t.Messages = t.summary.Read
	if t.summary.Failed {
		t.outputs = nil
	}
	return t.judge()
}
