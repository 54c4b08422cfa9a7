package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/spool"
)

// Run is one use of a plan: any number of inputs, whose groups and batches are shared.
type Run struct {
	plan *Plan
	ctx  context.Context
	sink Sink
	seed [2]uint64
	// keepsRecords says that the sink wants the outcome of each message.
	keepsRecords bool
	// hasSensitive says that diagnostics must be masked.
	hasSensitive bool

	store     spool.Store
	groups    []*grouping // by step; nil for the other kinds
	outputs   outputs
	suspended suspensions
	summary   Summary
	// recoverable and sourceName are those of the latest input.
	recoverable bool
	sourceName  string
	inputNames  map[string]bool
	// sourceEncoding is that of the first input.
	sourceEncoding *charset.Encoding
	// trials is nil in a run that is itself a trial.
	trials  *trials
	isTrial bool
}

// errSuspended ends a run in which one failure fails all. Its cause is already reported.
var errSuspended = errors.New("a message was suspended")

// Run reads the inputs as one interchange.
func (p *Plan) Run(ctx context.Context, sink Sink, inputs ...Input) Summary {
	r := p.Start(ctx, sink)
	for _, input := range inputs {
		r.Read(input)
	}
	return r.Finish()
}

// Start begins a run, which must end with Finish or Pause.
func (p *Plan) Start(ctx context.Context, sink Sink) *Run {
	r := &Run{inputNames: map[string]bool{}, plan: p, ctx: ctx, sink: sink, seed: [2]uint64{rand.Uint64(), rand.Uint64()}, groups: make([]*grouping, len(p.steps))}
	if p.seed != nil {
		from := rand.NewPCG(uint64(*p.seed), 0x6465626174636821)
		r.seed = [2]uint64{from.Uint64(), from.Uint64()}
	}
	r.keepsRecords = sink.Record != nil || sink.JSON != nil
	if sink.Scripts == nil {
		r.sink.Scripts = &Scripts{}
	}
	r.hasSensitive = p.catalog.HasSensitive()
	r.outputs.start(r)
	r.suspended.start(r)
	for i, s := range p.steps {
		if g, ok := s.step.(*groupStep); ok {
			r.groups[i] = &grouping{run: r, step: g, index: i, open: map[groupID]*group{}}
		}
	}
	r.summary.Diagnostics = slices.Clone(p.warnings)
	r.report(p.warnings)
	return r
}

// wants reports whether anyone will look at a property.
func (r *Run) wants(d *property.Definition) bool {
	return r.keepsRecords || d.Sensitive || r.sink.Observe != nil || r.plan.catalog.IsRead(d)
}

func (r *Run) wantsField(field schema.Promotion) bool {
	d := r.plan.catalog.Lookup(field.Space, field.Name)
	return d != nil && r.wants(d)
}

func (r *Run) interrupted() error {
	if r.sink.Interrupt != nil {
		if err := r.sink.Interrupt(); err != nil {
			return err
		}
	}
	return context.Cause(r.ctx)
}

// note reports diagnostics that belong to no one message.
func (r *Run) note(list ...*diag.Diagnostic) {
	for _, d := range list {
		r.mask(d)
	}
	r.summary.Diagnostics = append(r.summary.Diagnostics, list...)
	r.report(list)
}

func (r *Run) report(list diag.List) {
	for _, d := range list {
		if r.sink.Report != nil {
			r.sink.Report(d)
		}
	}
}

// do runs one part of the work, unless the run has failed already.
func (r *Run) do(work func() error) {
	if r.summary.Failed {
		return
	}
	if err := work(); err != nil {
		r.summary.Failed = true
		if !errors.Is(err, errSuspended) {
			r.note(diag.From(err)...)
		}
	}
}

// Read takes in one input. After a failure it does nothing.
func (r *Run) Read(input Input) {
	r.do(func() error {
		file := &diag.Source{Name: input.Name}
		r.inputNames[input.Name] = true
		source, err := r.plan.open(input, r.wantsField)
		if err != nil {
			return named(diag.From(err), file)
		}
		if source.warning != nil {
			r.note(source.warning)
		}
		r.recoverable, r.sourceName = source.Recoverable, path.Base(strings.ReplaceAll(input.Name, `\`, "/"))
		r.summary.Encoding = source.encoding.Name()
		r.sourceEncoding = cmp.Or(r.sourceEncoding, source.encoding)
		if !r.isTrial {
			r.trials = &trials{plan: r.plan, ctx: r.ctx, input: source}
		}
		in := &reading{opened: source, preceding: r.summary.Read, warned: map[string]bool{}, shared: r.sharedProperties(source)}
		err = interchange.Read(r.ctx, in.text, interchange.Options{
			Source: in.start(), NewParser: in.parsers, Serial: r.plan.keepsState || r.sink.Observe != nil || r.sink.Interrupt != nil,
			NewHandler: func() interchange.Handler { return r.newIntake(in) },
		})
		if err != nil {
			return err
		}
		if err := r.checkWhole(in); err != nil {
			return named(diag.From(err), file)
		}
		return r.suspended.flush()
	})
}

// checkWhole checks what can be known of an input only at its end.
func (r *Run) checkWhole(in *reading) error {
	hasMessages := r.summary.Read > in.preceding
	switch {
	case !hasMessages && in.isBlank:
		return emptyInput()
	case !hasMessages:
		r.note(diag.Warnf("no-messages", "the input holds no messages").In(&diag.Source{Name: in.name}))
	case !in.foundLast && r.plan.catalog.IsNamed(property.LastInterchangeMessage):
		return diag.Errorf("last-message-unknown", "so much follows the last message that it left without BTS.LastInterchangeMessage").
			Hintf("remove the blank lines or comments at the end of the file, or route on another property")
	}
	if in.totals == nil {
		return nil
	}
	return in.audit.check(in.totals, in.accept).Err()
}

func named(list diag.List, file *diag.Source) diag.List {
	for _, d := range list {
		d.In(file)
	}
	return list
}

func (r *Run) sharedProperties(in *opened) property.List {
	name := fnv.New64()
	_, _ = name.Write([]byte(r.sourceName))
	id := nextGUID(rand.NewPCG(r.seed[0]^name.Sum64(), r.seed[1]+uint64(r.summary.Read)))
	shared := property.List{
		system(property.InterchangeID, braced(id), false),
		system(property.ReceivedFileName, r.sourceName, false),
	}
	if len(in.bom) == 0 {
		shared.Set(system(property.SourceCharset, in.encoding.Name(), false))
	}
	if in.Name != "" {
		shared.Set(system(property.ReceivePortName, in.Name, true))
	}
	return slices.DeleteFunc(shared, func(p property.Property) bool { return !r.wants(p.Definition) })
}

func braced(id [16]byte) string {
	return fmt.Sprintf("{%X-%X-%X-%X-%X}", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}

// commit carries out a lane's events, in order.
func (r *Run) commit(l *lane) error {
	streamed := 0
	for i := range l.events {
		e := &l.events[i]
		if e.streamed > streamed {
			if err := r.outputs.writeStream(l.stream[streamed:e.streamed]); err != nil {
				return err
			}
			streamed = e.streamed
		}
		var err error
		switch e.kind {
		case joinEvent:
			err = r.groups[e.target].join(l, e)
		case outputEvent:
			err = r.outputs.writeFile(e)
		case batchEvent:
			err = r.outputs.addToBatch(l, e)
		case reportEvent:
			r.report(e.diagnostics)
		case recordEvent:
			err = r.sink.Record(&l.records[e.target])
		case jsonEvent:
			_, err = r.sink.JSON.out.Write(e.data)
		case suspendEvent:
			err = r.suspended.add(e)
		}
		if err != nil {
			return err
		}
	}
	return r.outputs.writeStream(l.stream[streamed:])
}

// Finish closes every group and batch.
func (r *Run) Finish() Summary {
	for _, g := range r.groups {
		if g != nil {
			r.do(g.closeAll)
		}
	}
	return r.end()
}

func (r *Run) end() Summary {
	r.do(r.interrupted)
	r.do(r.outputs.closeBatches)
	r.do(r.suspended.flush)
	r.do(r.outputs.stream.Flush)
	if r.summary.Failed {
		r.outputs.abandon()
	}
	// The spill file has served by now, so failing to close it harms no result.
	_ = r.store.Close()

	s := r.summary
	if s.Suspended = r.suspended.count; s.Failed {
		s.Suspended = s.Read
	}
	s.Delivered = s.Read - s.Suspended
	return s
}

// locate places an error that arose while committing a message.
func (l *lane) locate(d *diag.Diagnostic, e *event) *diag.Diagnostic {
	if l.source == nil {
		d.Location = l.began
	} else {
		d.At(diag.Span{Start: e.offset}).In(l.source)
	}
	l.run.mask(d)
	return d
}
