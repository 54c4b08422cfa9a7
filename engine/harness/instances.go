package harness

import (
	"fmt"
	"slices"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
)

// expectedInstances is a run of instances of one orchestration that end alike.
type expectedInstances struct {
	Orchestration string `yaml:"orchestration"`
	State         string `yaml:"state"`
	// Count is nil for one.
	Count *int `yaml:"count,omitempty"`
}

func (e expectedInstances) count() int {
	if e.Count == nil {
		return 1
	}
	return *e.Count
}

func (e expectedInstances) check() error {
	states := []host.State{host.Completed, host.Terminated, host.Suspended, host.Waiting}
	if e.Orchestration == "" || !slices.Contains(states, host.State(e.State)) || e.count() < 1 {
		return fmt.Errorf("each of instances needs an orchestration, a state that is one of %s, and no count below 1", states)
	}
	return nil
}

// runsOf lists how the instances have ended, in the order in which they began.
func runsOf(instances []*engine.Instance) []expectedInstances {
	runs := []expectedInstances{}
	for _, instance := range instances {
		if last := len(runs) - 1; last >= 0 && runs[last].Orchestration == instance.Orchestration && runs[last].State == instance.State {
			runs[last].Count = new(runs[last].count() + 1)
		} else {
			runs = append(runs, expectedInstances{Orchestration: instance.Orchestration, State: instance.State})
		}
	}
	return runs
}

// instanceFailures returns each way in which the instances depart from what is expected. With no list, each must complete.
func (t *test) instanceFailures() []difference {
	var failures []difference
	instances := t.summary.Instances
	if t.folder.Instances == nil {
		for i, got := range instances {
			// A suspended one is an error, and is expected as such.
			if got.State != string(host.Completed) && got.State != string(host.Suspended) {
				failures = append(failures, withCause(got, differs("instance %d, of %s, is %s; if that is meant, list it under instances", i+1, got.Orchestration, got.State)))
			}
		}
		return failures
	}
	next := 0
	for _, want := range t.folder.Instances {
		present := min(want.count(), len(instances)-next)
		for _, got := range instances[next : next+present] {
			next++
			if got.Orchestration != want.Orchestration {
				failures = append(failures, differs("instance %d is of %s, but one of %s is expected", next, got.Orchestration, want.Orchestration))
			} else if got.State != want.State {
				failures = append(failures, withCause(got, differs("instance %d, of %s, is %s, but is expected to be %s", next, got.Orchestration, got.State, want.State)))
			}
		}
		if present < want.count() {
			failures = append(failures, differs("%d of the expected instances of %s never began", want.count()-present, want.Orchestration))
		}
	}
	for i, got := range instances[next:] {
		failures = append(failures, differs("instance %d, of %s, is not expected", next+i+1, got.Orchestration))
	}
	return failures
}

// withCause adds what an instance waits for, or why it stopped. Either may hold values.
func withCause(instance *engine.Instance, d difference) difference {
	var causes []diag.Phrase
	for _, wait := range instance.Awaits {
		causes = append(causes, diag.Phrasef("it waits at %s", diag.Value(diag.Visible(wait))))
	}
	for _, cause := range instance.Diagnostics {
		causes = append(causes, diag.Phrasef("%s", diag.Value(diag.Visible(cause.Message))))
	}
	d.detail = diag.Join(causes, "\n")
	return d
}

// updateInstances brings the list of instances up to date, and returns its key if that has changed.
func (t *test) updateInstances() []changedKey {
	e := &t.folder.expectations
	isCurrent := e.Instances != nil && len(t.instanceFailures()) == 0
	if t.summary.Instances == nil || isCurrent || e.Instances == nil && len(t.summary.Instances) == 0 {
		return nil
	}
	known := e.Instances
	e.Instances = runsOf(t.summary.Instances)
	for _, run := range e.Instances {
		isAlike := func(other expectedInstances) bool {
			return other.Orchestration == run.Orchestration && other.State == run.State
		}
		if run.State != string(host.Completed) && !slices.ContainsFunc(known, isAlike) {
			message := fmt.Sprintf("check that this is meant: it now expects an instance of %s to be %s", run.Orchestration, run.State)
			t.NewErrors = append(t.NewErrors, Failure{Message: diag.Visible(message)})
			known = append(known, run)
		}
	}
	return []changedKey{{"instances", e.Instances}}
}
