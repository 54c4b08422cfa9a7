package inspect

import (
	"bytes"
	"context"
	"io"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// maxWarnings bounds the warnings that a run keeps, as one flaw can give one for each message.
const maxWarnings = 1000

// Summary counts messages as they left the disassembler.
type Summary = outcome.Summary

// Input is an interchange. An application ignores it, and takes the inputs of its configuration.
type Input struct {
	Name string
	Data []byte
	// RoundTrip asks for a flat file's messages to be assembled again with the schemas that read them.
	RoundTrip bool
}

// Problem is a diagnostic of a run. Stage and Row say which message it suspended. If none, they are "" and -1.
type Problem struct {
	*Diagnostic
	Stage StageID
	Row   int
}

// Run is what became of one input. It can be read while it is incomplete, from the function given to Do.
type Run struct {
	Stages   []*Stage
	Problems []Problem
	// Outputs are the files that the ports wrote. With no send, there is one: the messages as XML.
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
	suspended map[int]bool
	failures  map[*Diagnostic]Problem
	warnings  int
	// declarations are by *schema.Element, and by member. A *schema.Type is a key once its members are.
	declarations map[any]*Declaration
	last         sighting
	// kept are the messages that an application suspended.
	kept []*Output
	// xpaths is for replaying splits.
	xpaths xpath.Context
}

// sighting is the document observed last, which a port or a later failure may show again unchanged.
type sighting struct {
	document xmldoc.Node
	seq      int
	stage    *PlannedStage
	packed   extent
}

// Run prepares a run, which Do carries out.
func (p *Pipeline) Run(input Input) *Run {
	r := &Run{pipeline: p, input: input, suspended: map[int]bool{}, failures: map[*Diagnostic]Problem{}, declarations: map[any]*Declaration{}}
	for _, planned := range p.stages {
		r.Stages = append(r.Stages, &Stage{run: r, plan: planned, merges: planned.Merges()})
	}
	if p.Application != nil {
		r.Journal = newJournal(r)
	}
	if input.RoundTrip && p.IsFlat() {
		r.RoundTrip = newRoundTrip(r)
	}
	return r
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
	defer func() { r.Done = true }()
	p := r.pipeline
	if p.Application != nil {
		r.doApplication(poll)
	}
	if p.plan == nil {
		return
	}
	sink := outcome.Sink{Observe: r.observe, Row: r.latestRow, Report: r.report, Interrupt: poll}
	switch {
	case len(p.Problems) > 0:
	case len(p.Config.Send) > 0:
		sink.Create = r.create
	default:
		sink.Stream = r.addOutput(r.Stage(DefaultPortID), &Output{Name: "messages.xml"})
	}
	r.Summary = r.start(sink)
	if r.Summary.Failed {
		r.Outputs = nil
		for _, stage := range r.Stages {
			stage.outputs = nil
		}
	}
	if r.RoundTrip != nil {
		r.RoundTrip.finish()
	}
}

func (r *Run) start(sink outcome.Sink) Summary {
	return r.pipeline.plan.Run(context.Background(), sink, pipeline.Input{Name: r.input.Name, Reader: bytes.NewReader(r.input.Data)})
}

// IsSuspended reports whether the message with a sequence number failed at any stage.
func (r *Run) IsSuspended(seq int) bool { return r.suspended[seq] }

// SuspendedSoFar counts the messages that have failed.
func (r *Run) SuspendedSoFar() int { return len(r.suspended) }

// observe gives a message a row at the stage that it leaves. A stage shows a message a second time if it then fails
// there, which adds no row. A port shows the document of the stage before it, which is not packed again.
func (r *Run) observe(o *outcome.Observation) {
	stage := r.Stage(o.Stage.ID)
	if stage == nil {
		return
	}
	isReceive := stage.Kind() == ReceiveKind
	isRepeat := r.last.seq == o.Seq && r.last.document == o.Document && o.Role == "" && r.last.stage != nil
	hasRow := isRepeat && o.Failure != nil && r.last.stage == o.Stage
	// Trees are reused, so the same node is the same document only if no step has run since.
	isPacked := isRepeat && stage.Kind() == PortKind && r.last.stage.Index < o.Stage.Index
	packed := r.last.packed
	if !hasRow {
		if !isPacked {
			packed = r.store.packDocument(o, isReceive && o.Located)
		}
		stage.add(o, packed)
	}
	r.last = sighting{document: o.Document, seq: o.Seq, stage: o.Stage, packed: packed}
	if o.Failure != nil {
		r.suspend(o, stage)
	} else if isReceive && r.RoundTrip != nil {
		r.RoundTrip.add(o)
	}
}

func (r *Run) suspend(o *outcome.Observation, stage *Stage) {
	row := stage.Len() - 1
	stage.record(row).failed = true
	stage.Failed++
	for _, seq := range stage.Row(row).Origins() {
		r.suspended[seq] = true
	}
	for _, d := range o.Failure {
		r.failures[d] = Problem{d, stage.ID(), row}
	}
}

func (r *Run) report(d *diag.Diagnostic) {
	if !IsError(d) {
		r.warnings++
		if r.warnings > maxWarnings {
			return
		}
	}
	problem, ok := r.failures[d]
	if !ok {
		problem = Problem{Diagnostic: d, Row: -1}
	}
	r.Problems = append(r.Problems, problem)
}

// create keeps the files of the ports. Any other is one that explains a failure, which the run has as a problem.
func (r *Run) create(file outcome.File) (io.WriteCloser, error) {
	output := &Output{Name: file.Name, seq: file.Seq}
	if port := r.Graph().SendPort(file.Port); port != nil {
		return r.addOutput(r.Stage(port.ID), output), nil
	}
	return outputWriter{output}, nil
}

func (r *Run) addOutput(port *Stage, output *Output) outputWriter {
	output.Stage = port
	output.Encoding = port.plan.Encoding
	output.index = len(port.outputs)
	port.outputs = append(port.outputs, output)
	r.Outputs = append(r.Outputs, output)
	return outputWriter{output}
}

// Decode splits a file into its byte order mark and its text. The text may share memory with data.
func Decode(encoding *Encoding, data []byte) (bom []byte, text string) {
	if mark := encoding.BOM(); bytes.HasPrefix(data, mark) {
		bom = data[:len(mark)]
	}
	return bom, encoding.Decode(data[len(bom):])
}
