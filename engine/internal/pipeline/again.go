package pipeline

import (
	"cmp"
	"slices"
	"time"

	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/receive"
	"github.com/debatch/debatch/engine/internal/stage"
)

// SpansMessages reports whether what a stage makes of a message can depend on the messages before it.
// If not, any window of an input can be run again alone.
func (p *Plan) SpansMessages() bool {
	return p.keepsState || slices.ContainsFunc(p.steps, func(s plannedStep) bool { return s.rule != nil })
}

// SpansOnlyByOneGroup reports whether all that SpansMessages is one group step, which takes every message.
// The windows of an input can then be run again as far as that step, and the portions of its groups from there on.
func (p *Plan) SpansOnlyByOneGroup() bool {
	gathering := slices.DeleteFunc(slices.Clone(p.steps), func(s plannedStep) bool { return s.rule == nil })
	return !p.keepsState && len(gathering) == 1 && gathering[0].Stage.Kind == stage.Group && gathering[0].Stage.Step.When == ""
}

// Now returns the time by the plan's clock.
func (p *Plan) Now() time.Time { return p.options.Now() }

// Repeatable returns the plan with another clock, and with a seed unless it has one.
func (p *Plan) Repeatable(now func() time.Time, seed int64) *Plan {
	repeatable := *p
	repeatable.options.Now = now
	repeatable.options.Seed = cmp.Or(p.options.Seed, &seed)
	return &repeatable
}

// Rerun runs windows of another run's input again.
type Rerun struct {
	run    *Run
	reader *interchange.Rereader
}

// Again returns a rerun of the latest input, for another sink. The run may still be under way.
// The messages come out as they did if the plan is Repeatable, and no stage SpansMessages or it SpansOnlyByOneGroup.
func (r *Run) Again(sink outcome.Sink) *Rerun {
	again := r.plan.start(r.shared.Context, sink, true)
	again.shared.BeginInput(r.shared.SourceName)
	reader := r.opened.Reread(receive.Reading{
		Run:    again.shared,
		Onward: func(l *lane.Lane) lane.Handler { return again.onward(l, 0) },
	})
	return &Rerun{again, reader}
}

// Rewind says how many files each port had written, by stage, before what is read next.
func (r *Rerun) Rewind(files []int) { r.run.outbox.Rewind(files) }

// Read takes one window through every stage. Batches stay open, so their files are not whole.
func (r *Rerun) Read(place interchange.Place, text string) error {
	return r.flush(r.reader.Read(place, text))
}

// Release takes a portion of a group through the stages from its own on.
func (r *Rerun) Release(portion outcome.Portion) error {
	return r.flush(r.run.gatherings[0].Repeat(portion))
}

func (r *Rerun) flush(err error) error {
	shared := r.run.shared
	return cmp.Or(err, shared.Suspended.Flush(), shared.Stream.Flush())
}
