package roles

import (
	"bytes"
	"cmp"
	"context"
	"io"

	"github.com/debatch/debatch/engine/internal/application"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/inventory"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/workspace"
)

// reach is how far an input got in an application.
type reach int

const (
	// refused means that no subscriber got it, and heldUp the same for want of a stand-in or a component.
	refused reach = iota
	heldUp
	// taken means that a subscriber got it, and that something then failed. With waylaid, that was only for want of
	// a stand-in or a reply, or was an exception that a handler caught.
	taken
	waylaid
	finished
)

// progress is what a trial of an application has shown.
type progress struct {
	reach reach
	// hasType says that a disassembler has read the input, so that not any file would have done.
	hasType bool
	outputs int
	// failure is the first error, or nil.
	failure *diag.Diagnostic
	// unanswered are the two-way ports that lacked a reply, and answered those whose reply a subscriber took.
	unanswered []string
	answered   map[string]bool
}

func (p progress) compare(other progress) int {
	count := func(holds bool) int {
		if holds {
			return 1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(p.reach, other.reach), count(p.hasType)-count(other.hasType), count(p.outputs > 0)-count(other.outputs > 0))
}

// watcher follows a trial.
type watcher struct {
	progress
	// toSkip counts the inputs that have yet to arrive before what happens counts. It is negative from then on.
	toSkip int
	// replying is the two-way port whose reply has just arrived.
	replying                         string
	isDelivered, isWaylaid, isFailed bool
	isPort                           func(name string) bool
}

// run tries the application on some inputs, and judges those after the first few.
func (a *solution) run(inputs []workspace.Arrival, skipped int) progress {
	opened := make([]application.Input, len(inputs))
	for i, input := range inputs {
		opened[i] = application.Input{Port: input.Port, Name: input.File, Reader: bytes.NewReader(a.start(input.File, maxPairedFileSize))}
	}
	arrivals, err := a.plan.Arrivals(opened...)
	if err != nil {
		return progress{failure: firstError(err)}
	}
	replies := a.plan.Config().Replies
	w := &watcher{toSkip: skipped, isPort: func(name string) bool { return replies[name] != nil }}
	w.answered = map[string]bool{}
	sink := outcome.Sink{Stream: io.Discard, Report: w.report, Interrupt: trialDeadline()}
	a.plan.Run(context.Background(), sink, w.trace, arrivals)
	switch {
	case !w.isDelivered && w.isWaylaid && !w.isFailed:
		w.reach = heldUp
	case !w.isDelivered:
		w.reach = refused
	case w.isFailed:
		w.reach = taken
	case w.isWaylaid:
		w.reach = waylaid
	default:
		w.reach = finished
	}
	return w.progress
}

func (w *watcher) trace(e *host.Event) {
	if e.Kind == host.Arrived && w.isPort(e.Name) {
		w.replying = e.Name
	} else if e.Kind == host.Arrived {
		w.toSkip--
	}
	if w.toSkip >= 0 {
		return
	}
	switch e.Kind {
	case host.Piped:
		w.hasType = w.hasType || e.Message.Context.Value(property.MessageType.ID) != ""
	case host.Delivered:
		// The delivery of an error report shows nothing good of the input.
		w.isDelivered = w.isDelivered || !w.isFailed
		w.answered[w.replying] = true
	case host.Sent:
		w.outputs++
	case host.Routed:
		w.report(e.Diagnostics[0])
	case host.Failed:
		w.replying = ""
		if e.Diagnostics[0].Code == "needs-reply" {
			w.unanswered = append(w.unanswered, e.Name)
		}
	case host.Threw:
		w.isWaylaid = true
	}
}

func (w *watcher) report(d *diag.Diagnostic) {
	if w.toSkip >= 0 || d.Severity != diag.Error {
		return
	}
	w.failure = cmp.Or(w.failure, d)
	if inventory.IsNeed(d) {
		w.isWaylaid = true
	} else {
		w.isFailed = true
	}
}
