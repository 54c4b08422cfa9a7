package pipeline

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/group"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/messagebox"
	"github.com/debatch/debatch/engine/internal/pipeline/receive"
	"github.com/debatch/debatch/engine/internal/pipeline/send"
	"github.com/debatch/debatch/engine/internal/pipeline/step"
)

// Run is one use of a plan: any number of inputs, whose groups and batches are shared.
type Run struct {
	plan   *Plan
	shared *lane.Run
	// actions has that of each step. Those of the groups are among the gatherings too.
	actions    []step.Action
	gatherings []*group.Gathering
	box        messagebox.Box
	outbox     *send.Outbox
	// opened is the latest input.
	opened *receive.Opened
	// isTrial says that the run tries a fix, and so tries none itself.
	isTrial bool
}

// Run reads the inputs as one interchange.
func (p *Plan) Run(ctx context.Context, sink outcome.Sink, inputs ...Input) outcome.Summary {
	r := p.Start(ctx, sink)
	for _, input := range inputs {
		r.Read(input)
	}
	return r.Finish()
}

// Start begins a run, which must end with Finish or Pause.
func (p *Plan) Start(ctx context.Context, sink outcome.Sink) *Run { return p.start(ctx, sink, false) }

func (p *Plan) start(ctx context.Context, sink outcome.Sink, isRepeat bool) *Run {
	r := &Run{plan: p}
	r.shared = lane.NewRun(lane.Options{
		Context:      ctx,
		Sink:         sink,
		Catalog:      p.catalog,
		Now:          p.options.Now,
		Seed:         p.options.Seed,
		IsOneToOne:   p.isOneToOne(),
		CommitsEach:  p.keepsState && slices.ContainsFunc(p.steps, func(s plannedStep) bool { return s.rule != nil && s.rule.MayPassOn() }),
		IsRepeat:     isRepeat,
		StoresGroups: sink.Unattended && p.Gathers(),
	})
	r.outbox = send.Start(r.shared, p.sendPorts)
	r.box = r.outbox.Subscriptions()
	for i, s := range p.steps {
		action := s.action
		if s.rule != nil {
			gathering := s.rule.Start(r.shared, r.downstreamOf(i))
			r.gatherings = append(r.gatherings, gathering)
			action = gathering
		}
		r.actions = append(r.actions, action)
	}
	r.shared.Summary.Diagnostics = slices.Clone(p.warnings)
	r.shared.Report(p.warnings)
	return r
}

// onward returns one lane's way from a step, by its place among the steps, to the end.
func (r *Run) onward(l *lane.Lane, from int) lane.Handler {
	if from < len(r.plan.steps) {
		return r.plan.steps[from].Bind(l, r.actions[from], r.onward(l, from+1))
	}
	return r.box.Bind(l, r.plan.sendPorts[0].Stage.From)
}

// downstreamOf describes what follows a step.
func (r *Run) downstreamOf(index int) group.Downstream {
	s := r.plan.steps[index]
	d := group.Downstream{
		Bind:       func(l *lane.Lane) lane.Handler { return s.Results(l, r.onward(l, index+1)) },
		NeedsTrees: s.NeedsTrees() || index < len(r.plan.steps)-1,
	}
	d.MayBePassedBy = !slices.ContainsFunc(r.plan.steps[index:], func(s plannedStep) bool { return s.rule != nil && !s.rule.MayPassOn() })
	for _, port := range r.plan.sendPorts {
		d.NeedsTrees = d.NeedsTrees || !port.IsPlain()
		d.PutsHeaderBack = d.PutsHeaderBack || port.Traits.PutsHeaderBack
		d.Isolates = d.Isolates || port.Validators.Isolate()
	}
	return d
}

// Read takes in one input. After a failure it does nothing.
func (r *Run) Read(input Input) {
	r.shared.Do(func() error {
		r.shared.BeginInput(input.Name)
		opened, err := r.plan.receivePort.Open(input)
		if err != nil {
			problems := diag.From(err)
			for _, d := range problems {
				d.In(&diag.Source{Name: input.Name})
			}
			return problems
		}
		r.opened = opened
		reading := receive.Reading{
			Run:    r.shared,
			Onward: func(l *lane.Lane) lane.Handler { return r.onward(l, 0) },
			Serial: r.plan.keepsState,
		}
		if !r.isTrial {
			t := &trials{plan: r.plan, ctx: r.shared.Context, input: opened, ofLanes: verdicts{}, ofCommits: verdicts{}}
			reading.Window = t.noteStart
			r.shared.TryFix = t.settle
		}
		return opened.Read(reading)
	})
}

// Finish closes every group and batch.
func (r *Run) Finish() outcome.Summary {
	for _, g := range r.gatherings {
		r.shared.Do(g.CloseAll)
	}
	return r.end()
}

// Pause ends a run without an end of input. Groups that have been silent for their timeout close.
// What the file of open groups must become is written to change, as the result describes.
func (r *Run) Pause(now time.Time, change io.Writer) (_ outcome.Summary, saved group.Saved) {
	for _, g := range r.gatherings {
		r.shared.Do(func() error { return g.CloseSilent(now) })
	}
	r.shared.Do(func() (err error) {
		saved, err = group.Save(r.shared, r.gatherings, change)
		return err
	})
	return r.end(), saved
}

// Resume goes on with the groups in a file, which must stay open for the run. It must come before any Read.
// The index saves reading all of the file again for each run of one plan.
func (r *Run) Resume(file io.ReaderAt, index *group.Index) {
	preservesHeader := len(r.plan.receivePort.Stage.Preserved) > 0
	r.shared.Do(func() error { return group.Restore(r.shared, r.gatherings, file, index, preservesHeader) })
}

func (r *Run) end() outcome.Summary {
	shared := r.shared
	shared.Do(shared.Interrupted)
	shared.Do(r.outbox.CloseBatches)
	shared.Do(shared.Suspended.Flush)
	shared.Do(shared.Stream.Flush)
	if shared.Summary.Failed {
		r.outbox.Abandon()
	}
	return shared.Close()
}
