package application

import (
	"cmp"
	"context"
	"time"

	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/internal/pipeline/call"
	"github.com/debatch/debatch/engine/internal/pipeline/filename"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/messagebox"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/secrets"
)

// A run may take baseTurns pieces of work, and turnsPerByte more for each byte that arrives.
// That is far more than any application needs that comes to rest, and stops one that feeds itself within seconds.
var baseTurns = 200_000

const turnsPerByte = 1

// run is one use of a plan.
type run struct {
	schedule
	plan *Plan
	// shared has the sink. lane only takes records to it.
	shared *lane.Run
	lane   *lane.Lane
	caller *call.Caller
	env    dotnet.Env
	trace  func(*host.Event)

	box messagebox.Index[*subscriber]
	// rehearsal is nil unless activations are being tried out: see checkRoutable.
	rehearsal *rehearsal
	// requests are those that await their responses, by their tokens.
	requests map[string]*request
	// calledPipelines has one value for each name, since the caller knows a pipeline by its address.
	calledPipelines map[string]*components.Use
	// instances has how each has ended, or nil. Those that have not are waiting, by their numbers.
	instances []*outcome.Instance
	waiting   map[int]*host.Instance
	endings   map[ending]*outcome.Instance
	gauge     memory.Gauge
	// transforming is the last instance that used a map.
	transforming *host.Instance

	turnsLeft int
	// outOfMemory is nil until the gauge is full.
	outOfMemory error
	// messages counts those that were published, or were suspended before that. suspended has the numbers of the suspended ones.
	messages  int
	suspended map[int]bool
	// outputs counts the files of each port, and replies those that it has been answered with.
	outputs, replies map[string]int
	fileNames        filename.Used
	// hasDroppedParts has the ports that have warned of sending only a body.
	hasDroppedParts map[string]bool
}

// Run feeds the arrivals to the application, each once all before it has gone as far as it can. Then the clock
// runs on until no timer is left. The trace may be nil. Of the sink, Observe and Unattended are not used.
func (p *Plan) Run(ctx context.Context, sink outcome.Sink, trace func(*host.Event), arrivals []Arrival) outcome.Summary {
	r := p.start(ctx, sink, trace)
	for i := range arrivals {
		r.shared.Do(func() error { return r.take(&arrivals[i]) })
	}
	r.shared.Do(func() error {
		if p.until != nil {
			return r.wait(*p.until)
		}
		return r.runUntil(nil)
	})
	r.shared.Do(r.checkMemory)
	r.shared.Do(r.shared.Stream.Flush)
	return r.finish()
}

func (p *Plan) start(ctx context.Context, sink outcome.Sink, trace func(*host.Event)) *run {
	r := &run{
		plan:            p,
		trace:           trace,
		turnsLeft:       baseTurns,
		requests:        map[string]*request{},
		calledPipelines: map[string]*components.Use{},
		instances:       []*outcome.Instance{},
		waiting:         map[int]*host.Instance{},
		endings:         map[ending]*outcome.Instance{},
		suspended:       map[int]bool{},
		outputs:         map[string]int{},
		replies:         map[string]int{},
		hasDroppedParts: map[string]bool{},
	}
	r.now = p.options.Now()
	now := func() time.Time { return r.now }

	// The plan's options have the configuration's clock already, so the loader may take the virtual one without it.
	config, options := p.config, p.options
	config.Clock = ""
	options.Now = now
	loader, _ := pipeline.NewLoader(&config, options)
	loader.Application = p.Catalogue
	loader.Catalog.Resolve = p.propertyNamed
	// Reports must be masked from the first input on, whichever schemas have been needed by then.
	for _, d := range p.Catalogue.SensitiveProperties() {
		loader.Catalog.Add(d)
	}

	sink.Observe = nil
	r.shared = lane.NewRun(lane.Options{Context: ctx, Sink: sink, Catalog: loader.Catalog, Now: now, Seed: options.Seed})
	r.lane = r.shared.New()
	r.caller = call.New(loader, r.shared, r.checkMemory)
	r.env = dotnet.Env{Now: now, NewGUID: r.shared.GUIDs(), Interrupt: r.shared.Interrupted}
	r.shared.Note(p.warnings...)
	r.enlistPorts()
	p.Program.Start(r, p.Enlisted)
	return r
}

func (r *run) take(a *Arrival) error {
	if a.open == nil {
		return r.wait(a.wait)
	}
	data, err := a.read()
	if err != nil {
		return err
	}
	r.turnsLeft += turnsPerByte * len(data)
	r.receive(a, data)
	return r.wait(0)
}

// wait does all that falls due within some time from now.
func (r *run) wait(length time.Duration) error {
	deadline := r.now.Add(length)
	if err := r.runUntil(&deadline); err != nil {
		return err
	}
	r.advance(deadline)
	return nil
}

// runUntil works until nothing is ready and no timer is due by the deadline.
// Timers fire one at a time, so that what the first sets off can still cancel the second.
func (r *run) runUntil(deadline *time.Time) error {
	for !r.shared.Summary.Failed {
		work := r.nextReady()
		if work == nil {
			due := r.nextTimer(deadline)
			if due == nil {
				return nil
			}
			r.advance(due.due)
			work = due.work
		}
		if err := r.takeTurn(work); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) takeTurn(work func()) error {
	if err := r.interrupted(); err != nil {
		return err
	}
	r.turnsLeft--
	if r.turnsLeft < 0 {
		return r.neverRests()
	}
	work()
	return nil
}

// interrupted returns the reason to stop, if there is one.
func (r *run) interrupted() error { return cmp.Or(r.checkMemory(), r.shared.Interrupted()) }

// checkMemory is asked for each message and each turn. Once it has failed it always does, and no handler may catch that.
func (r *run) checkMemory() error {
	if r.outOfMemory == nil && r.gauge.IsFull() {
		problem := diag.Errorf("out-of-memory", "the application holds too much for the memory at hand, with %d messages published and %d instances not ended",
			r.messages, len(r.waiting))
		problem.Hintf("give it a shorter input, or use debatch run with more memory: a convoy, a called pipeline and a waiting instance each keep all their messages")
		r.outOfMemory = host.Lack{List: diag.List{problem}}
	}
	return r.outOfMemory
}

func (r *run) neverRests() error {
	problem := diag.Errorf("application-limit", "the application does not come to rest, and has passed the limit of %d turns and %d for each byte of input", baseTurns, turnsPerByte)
	if len(r.ready) == 0 && r.now.After(r.plan.options.Now()) {
		return problem.Hintf("if an orchestration is meant to wake for ever, stop the clock with until: 1d under application")
	}
	return problem.Hintf("a port or an orchestration probably takes what it publishes itself; --trace shows the circle")
}

func (r *run) advance(to time.Time) {
	if to.After(r.now) {
		r.now = to.In(r.now.Location())
		r.note(host.Event{Kind: host.Advanced})
	}
}

func (r *run) finish() outcome.Summary {
	r.warnOfUnanswered()
	summary := r.shared.Close()
	summary.Read = r.messages
	summary.Suspended = len(r.suspended)
	if summary.Failed {
		summary.Suspended = summary.Read
	}
	summary.Delivered = summary.Read - summary.Suspended
	for number, instance := range r.waiting {
		if r.outOfMemory != nil {
			// What each waits for would take more.
			instance.Awaits = nil
		}
		r.instances[number-1] = r.describe(instance, nil)
	}
	summary.Instances = r.instances
	return summary
}

// Env implements host.Host.
func (r *run) Env() *dotnet.Env { return &r.env }

// IsTraced implements host.Host.
func (r *run) IsTraced() bool { return r.trace != nil }

// Trace implements host.Host. An orchestration's text may hold any value, so it is hidden if any property is sensitive.
func (r *run) Trace(e *host.Event) {
	if r.trace == nil {
		return
	}
	e.Time = r.now
	e.Detail = secrets.MaskText(e.Detail)
	if r.shared.HasSensitive && e.Kind != host.Ended {
		e.Detail = diag.Shape(e.Detail)
	}
	r.trace(e)
}

// note reports an event of the host's own. It is copied only for a listener, so that otherwise it stays off the heap.
func (r *run) note(e host.Event) {
	if r.trace != nil {
		r.Trace(new(e))
	}
}

// newID returns a GUID as BizTalk writes it.
func (r *run) newID() string { return filename.Braced(r.env.NewGUID()) }

// promoted and written return a property that the engine sets.
func promoted(d *property.Definition, value string) property.Property {
	return property.System(d, value, true)
}

func written(d *property.Definition, value string) property.Property {
	return property.System(d, value, false)
}
