package inspect

import (
	"bytes"
	"context"
	"math/rand/v2"
	"time"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// Summary counts messages as they left the disassembler.
type Summary = outcome.Summary

// Input is an interchange. An application ignores it, and takes the inputs of its configuration.
type Input struct {
	Name string
	Data []byte
	// Text is what Decode gives for Data. A caller that has it saves the run from decoding a large input again.
	Text string
	// RoundTrip asks for a flat file's messages to be assembled again with the schemas that read them.
	RoundTrip bool
	// SavesMemory lets a long run keep no output, and make each again when it is wanted: Run.File gives them.
	// It also lets a long group be shown cut short.
	SavesMemory bool
}

// Run is what became of one input. It can be read while it is incomplete, from the function given to Do.
type Run struct {
	Stages   []*Stage
	Problems []Problem
	// Unlisted counts the errors of suspended messages that Problems lacks, because they are very many.
	Unlisted int
	// Outputs are the files that the ports wrote, unless the input SavesMemory. With no send, there is one: the messages as XML.
	// Of an application that writes very many, they are the first. File gives them all.
	Outputs []*Output
	// RoundTrip is nil unless it was asked for and the input is a flat file.
	RoundTrip *RoundTrip
	// Journal is nil unless the run is that of an application.
	Journal *Journal
	Summary Summary
	Done    bool

	pipeline  *Pipeline
	input     Input
	store     store
	suspended seqSet
	failures  map[*Diagnostic]Problem
	warnings  int
	// declarations are by *schema.Element or *schema.Attribute.
	declarations map[any]*Declaration
	// tally has the document that was seen last, which a port or a later failure may show again unchanged.
	tally      outcome.Tally
	lastPacked extent
	// kept are the messages that an application suspended, and later its files after the Outputs.
	kept  []*Output
	later laterFiles
	gauge memory.Gauge
	// xpaths is for replaying splits.
	xpaths xpath.Context

	// isBrief says that rows are counted and not kept. The index then finds them again: see sections.go.
	isBrief bool
	index   *index
	// sending is nil if the run keeps the files of its ports.
	sending *sending
	sizes   sizes
	// isSizeKnown says that becomesBrief has been decided, in a run that began in detail at the time started.
	isSizeKnown, becomesBrief bool
	started                   time.Time
	underWay                  *pipeline.Run
	// firstMember is that of the portion which a run in detail is being shown.
	firstMember int
	// now is what the clock shows to a brief run's maps. It moves from one section to the next.
	now time.Time
}

// Run prepares a run, which Do carries out.
func (p *Pipeline) Run(input Input) *Run {
	r := p.newRun(input)
	if p.Application != nil {
		r.Journal = newJournal(r)
	}
	if input.RoundTrip && p.IsFlat() {
		r.RoundTrip = newRoundTrip(r)
	}
	return r
}

func (p *Pipeline) newRun(input Input) *Run {
	r := &Run{pipeline: p, input: input, sizes: usualSizes, declarations: map[any]*Declaration{}}
	r.empty()
	return r
}

// empty forgets all that the run has seen.
func (r *Run) empty() {
	r.Stages = nil
	for _, planned := range r.pipeline.stages {
		r.Stages = append(r.Stages, &Stage{run: r, plan: planned, merges: planned.Merges()})
	}
	r.Problems = nil
	r.Outputs = nil
	r.store = store{}
	r.suspended = seqSet{}
	r.failures = map[*Diagnostic]Problem{}
	r.warnings = 0
	r.tally = outcome.Tally{Counters: r.counters()}
}

// counters returns those of each stage, and then some for the port that stands in for those of a pipeline which does not load.
func (r *Run) counters() (all []outcome.Counters) {
	for _, stage := range r.Stages {
		all = append(all, outcome.Counters{Messages: &stage.Messages, Rows: &stage.length})
	}
	return append(all, outcome.Counters{Messages: new(int), Rows: new(int)})
}

// text returns the decoded input.
func (r *Run) text() string {
	if r.input.Text == "" {
		_, r.input.Text = Decode(r.pipeline.Encoding(r.input.Data), r.input.Data)
	}
	return r.input.Text
}

// Stage returns nil if there is no such stage, or if it did not load.
func (r *Run) Stage(id StageID) *Stage {
	if planned := r.Graph().Find(id); planned != nil {
		return r.Stages[planned.Index]
	}
	return nil
}

// Graph returns the stages that take part in the run.
func (r *Run) Graph() StageGraph {
	if r.pipeline == nil {
		return nil
	}
	return r.pipeline.stages
}

// Do runs to the end, calling poll often. An error from poll fails the run.
func (r *Run) Do(poll func() error) {
	switch p := r.pipeline; {
	case p.Application != nil:
		r.doApplication(poll)
	case p.plan != nil:
		r.runInDetail(poll)
		if r.becomesBrief {
			r.runBriefly(poll)
		}
		r.conclude()
	}
	r.Done = true
}

func (r *Run) conclude() {
	r.Done = true
	if r.Summary.Failed && r.Unlisted > 0 {
		// What failed the interchange may be among them.
		r.listProblemsOf(len(r.index.sections) - 1)
	}
	if r.Summary.Failed {
		r.forgetOutputs()
	}
	if r.RoundTrip != nil {
		r.RoundTrip.afterRun()
	}
}

// runInDetail stops early if the run becomesBrief.
func (r *Run) runInDetail(poll func() error) {
	sink, plan := r.sink(), r.pipeline.plan
	if !plan.Gathers() || r.input.SavesMemory {
		r.started = time.Now()
		sink.Window = r.watchSize
	}
	sink.Interrupt = func() error {
		if r.becomesBrief {
			return errTooLongForDetail
		}
		return r.interrupted(poll)
	}
	r.runPlan(plan, sink)
}

// interrupted returns the reason to stop a pipeline, if there is one. poll may be nil.
func (r *Run) interrupted(poll func() error) error {
	switch {
	case r.gauge.IsFull():
		return diag.Errorf("out-of-memory", "the run holds too much for the memory at hand, after %d messages", r.ReadSoFar()).
			Hintf("give it a shorter input, or use debatch run, which keeps groups and batches on disk")
	case poll == nil:
		return nil
	}
	return poll()
}

func (r *Run) runBriefly(poll func() error) {
	r.empty()
	r.isBrief = true
	r.index = &index{}
	r.now = r.pipeline.plan.Now()
	if r.RoundTrip != nil {
		r.RoundTrip = newRoundTrip(r)
	}
	sink := r.sink()
	sink.IsBrief = true
	sink.Tally = &r.tally
	sink.Window = r.beginWindow
	sink.Released = r.beginPortion
	sink.Interrupt = func() error { return r.interrupted(poll) }
	if r.pipeline.plan.KeepsState() {
		r.index.statics = newStatics(r)
		sink.Scripts = &r.index.statics.live
	}
	if stream := r.stream(); stream != nil {
		stream.remade = streamOf(r)
		sink.Stream = stream.remade
		sink.Placed = nil
	}
	if sink.Create != nil && r.input.SavesMemory {
		r.sending = &sending{}
		sink.Create = discard
		sink.Placed = nil
		sink.Sent = r.take
		sink.Framed = r.frame
	}
	r.Summary = Summary{}
	r.runPlan(r.pipeline.plan.Repeatable(func() time.Time { return r.now }, rand.Int64()), sink)
}

// sink returns one that gives the run its rows, problems and outputs.
func (r *Run) sink() outcome.Sink {
	sink := outcome.Sink{Observe: r.observe, Row: r.latestRow, Report: r.report, WindowSize: r.sizes.section}
	switch p := r.pipeline; {
	case len(p.Problems) > 0:
	case len(p.Config.Send) > 0:
		sink.Create = r.create
		sink.Placed = r.place
	default:
		sink.Stream = r.addOutput(r.Stage(DefaultPortID), &Output{Name: "messages.xml"})
		sink.Placed = r.place
	}
	return sink
}

// stream returns the one output of a pipeline without send, or nil.
func (r *Run) stream() *Output {
	if len(r.pipeline.Config.Send) > 0 || len(r.Outputs) == 0 {
		return nil
	}
	return r.Outputs[0]
}

func (r *Run) runPlan(plan *pipeline.Plan, sink outcome.Sink) {
	r.underWay = plan.Start(context.Background(), sink)
	r.underWay.Read(r.interchange())
	r.Summary = r.underWay.Finish()
}

func (r *Run) interchange() pipeline.Input {
	return pipeline.Input{Name: r.input.Name, Reader: bytes.NewReader(r.input.Data)}
}

// ReadSoFar counts the messages that have left the first stage.
func (r *Run) ReadSoFar() int {
	if len(r.Stages) == 0 {
		return 0
	}
	return r.Stages[0].Messages
}

// IsSuspended reports whether the message with a sequence number failed at any stage.
func (r *Run) IsSuspended(seq int) bool { return r.suspended.has(seq) }

// SuspendedSoFar counts the messages that have failed.
func (r *Run) SuspendedSoFar() int { return r.suspended.count }

// observe gives a message a row at the stage that it leaves. A stage shows a message a second time if it then fails
// there, which adds no row. A port shows the document of the stage before it, which is not packed again.
func (r *Run) observe(o *outcome.Observation) {
	if o.Stage.Index >= len(r.Stages) {
		// It is the port that stands in for those of a pipeline which does not load.
		return
	}
	stage, last := r.Stages[o.Stage.Index], &r.tally.Latest
	isRepeat := last.Seq == o.Seq && last.Document == o.Document && o.Role == "" && last.Stage != nil
	hasRow := isRepeat && o.Failure != nil && last.Stage == o.Stage
	switch {
	case hasRow:
	case r.isBrief:
		stage.count(o)
	default:
		// Trees are reused, so the same node is the same document only if no step has run since.
		isPacked := isRepeat && stage.Kind() == PortKind && last.Stage.Index < o.Stage.Index
		if !isPacked {
			r.lastPacked = r.store.packDocument(o, stage.Kind() == ReceiveKind && o.Located)
		}
		stage.add(o, r.lastPacked)
	}
	*last = outcome.Sighting{Stage: o.Stage, Seq: o.Seq, Document: o.Document}
	if o.Failure != nil {
		r.suspend(o, stage)
	} else if !r.isBrief && r.RoundTrip != nil && stage.Kind() == ReceiveKind {
		r.RoundTrip.assembly.add(o, stage.length-1)
	}
}

func (r *Run) suspend(o *outcome.Observation, stage *Stage) {
	row := stage.Len() - 1
	stage.Failed++
	origins := []int{o.Seq}
	if !r.isBrief {
		stage.record(row).failed = true
		origins = stage.Row(row).Origins()
	} else if o.Group != nil && stage.merges {
		origins = o.Group.Members
	}
	for _, seq := range origins {
		r.suspended.add(seq)
	}
	for _, d := range o.Failure {
		r.failures[d] = Problem{d, stage.ID(), row}
	}
}

// Decode splits a file into its byte order mark and its text. The text may share memory with data, which must then not change.
func Decode(encoding *Encoding, data []byte) (bom []byte, text string) {
	if mark := encoding.BOM(); bytes.HasPrefix(data, mark) {
		bom = data[:len(mark)]
	}
	return bom, decodeRest(encoding, data[len(bom):])
}

// decodeRest is Decode for bytes that are not the start of a file.
func decodeRest(encoding *Encoding, data []byte) string {
	if encoding == charset.UTF8 {
		return xmldoc.String(data)
	}
	return encoding.Decode(data)
}
