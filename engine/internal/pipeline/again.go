package pipeline

import (
	"cmp"
	"slices"
	"time"

	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/group"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/receive"
)

// Gathers reports whether any step holds messages back for a group.
func (p *Plan) Gathers() bool {
	return slices.ContainsFunc(p.steps, func(s plannedStep) bool { return s.rule != nil })
}

// KeepsState reports whether what a map makes of a message can depend on the messages before it.
func (p *Plan) KeepsState() bool { return p.keepsState }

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
	groups *group.Repeater
}

// Again returns a rerun of the latest input, for another sink. The run may still be under way.
// The messages come out as they did if the plan is Repeatable, and Sink.Scripts holds what it held then.
// The sink must have Row and Released.
func (r *Run) Again(sink outcome.Sink) *Rerun {
	again := r.plan.start(r.shared.Context, sink, true)
	again.shared.BeginInput(r.shared.SourceName)
	reader := r.opened.Reread(receive.Reading{
		Run:    again.shared,
		Onward: func(l *lane.Lane) lane.Handler { return again.onward(l, 0) },
	})
	return &Rerun{again, reader, group.NewRepeater(again.gatherings, r.gatherings)}
}

// Rewind says how many files each port had written, by stage, before what is read next.
func (r *Rerun) Rewind(files []int) { r.run.outbox.Rewind(files) }

// Read takes a window, unless it is nil, and the portions of a log through every stage.
// Batches stay open, so their files are not whole.
func (r *Rerun) Read(window *interchange.Place, text string, portions *group.Log) error {
	err := r.groups.Repeat(portions, func() error {
		if window == nil {
			return nil
		}
		return r.reader.Read(*window, text)
	})
	shared := r.run.shared
	return cmp.Or(err, shared.Suspended.Flush(), shared.Stream.Flush())
}
