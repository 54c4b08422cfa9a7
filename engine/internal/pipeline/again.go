package pipeline

import (
	"cmp"
	"slices"
	"time"

	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/receive"
)

// SpansMessages reports whether what a stage makes of a message can depend on the messages before it.
// If not, any window of an input can be run again alone.
func (p *Plan) SpansMessages() bool {
	return p.keepsState || slices.ContainsFunc(p.steps, func(s plannedStep) bool { return s.rule != nil })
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
// The messages come out as they did if the plan is Repeatable, and no stage SpansMessages.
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
	shared := r.run.shared
	return cmp.Or(r.reader.Read(place, text), shared.Suspended.Flush(), shared.Stream.Flush())
}
