package lane

import (
	"bufio"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/filename"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/spool"
	"github.com/debatch/debatch/engine/internal/xslt"
)

// Options say how a run goes.
type Options struct {
	Context context.Context
	Sink    outcome.Sink
	Catalog *property.Catalog
	Now     func() time.Time
	// Seed makes GUIDs repeatable. Nil means random.
	Seed *int64
	// IsOneToOne says that each message that is read reaches the ports as exactly one.
	IsOneToOne bool
	// CommitsEach says that a group which a message closes must leave before the next message is processed.
	// Otherwise those that pass the group by would overtake it at a script's static fields, as far as their window goes.
	CommitsEach bool
	// IsRepeat says that the run takes some messages of another through the stages again.
	IsRepeat bool
	// StoresGroups says that messages may outlive the run, and meet a configuration that reads other properties.
	StoresGroups bool
}

// Run is what all the lanes of one run share. Lanes only read it; it changes on the caller's goroutine, between windows.
type Run struct {
	Options
	// KeepsRecords says that the sink wants the outcome of each message.
	KeepsRecords bool
	// HasSensitive says that diagnostics must be masked.
	HasSensitive bool
	// Store holds whatever waits, and spills it to disk.
	Store spool.Store
	// Stream is the sink's, or discards if outputs are files.
	Stream  *bufio.Writer
	Summary outcome.Summary

	// These describe the latest input. TryFix, if set, withdraws a diagnostic's fix unless it helps.
	// It is given the batch of a lane that may be ahead of others, and nil on the run's own turn.
	SourceName  string
	Recoverable bool
	TryFix      func(d *diag.Diagnostic, window *diag.Source, ahead *interchange.Batch)
	// SourceEncoding is that of the first input.
	SourceEncoding *charset.Encoding

	Suspended Suspensions

	headroom       headroom
	seed           [2]uint64
	inputNames     map[string]bool
	suspendedNames func() filename.SuspendedNames
}

// NewRun starts a run, which must end with Close.
func NewRun(o Options) *Run {
	r := &Run{Options: o, seed: [2]uint64{rand.Uint64(), rand.Uint64()}, inputNames: map[string]bool{}}
	if o.Seed != nil {
		from := rand.NewPCG(uint64(*o.Seed), 0x6465626174636821)
		r.seed = [2]uint64{from.Uint64(), from.Uint64()}
	}
	if r.Sink.Scripts == nil {
		r.Sink.Scripts = &xslt.State{}
	}
	r.KeepsRecords = o.Sink.Record != nil || o.Sink.Copy != nil || o.Sink.JSON != nil
	r.Store.Lasts = o.Sink.Released != nil
	r.HasSensitive = o.Catalog.HasSensitive()
	if o.Sink.Stream == nil || o.Sink.Create != nil {
		// An application starts such a run for every call of a pipeline, so it gets no buffer to speak of.
		r.Stream = bufio.NewWriterSize(io.Discard, 1)
	} else {
		r.Stream = bufio.NewWriterSize(o.Sink.Stream, 32<<10)
	}
	r.Suspended = Suspensions{run: r, waiting: r.Store.New(), counted: map[int]bool{}}
	return r
}

// BeginInput says which input the messages that follow come from.
func (r *Run) BeginInput(name string) {
	r.inputNames[name] = true
	r.Suspended.inputs = append(r.Suspended.inputs, inputEnd{firstSeq: r.Summary.Read + 1})
	r.SourceName = path.Base(strings.ReplaceAll(name, `\`, "/"))
	r.suspendedNames = sync.OnceValue(func() filename.SuspendedNames { return filename.SuspendedFrom(r.SourceName) })
}

// SuspendedName returns the name under which a message of the latest input is kept if it fails.
func (r *Run) SuspendedName(seq int) string { return r.suspendedNames().Name(seq) }

// Wants reports whether a property should be computed, because this run or a later one may look at it.
func (r *Run) Wants(d *property.Definition) bool { return r.StoresGroups || r.Needs(d) }

// Needs reports whether this run will look at a property, so that failing to find its value is an error.
func (r *Run) Needs(d *property.Definition) bool {
	return r.KeepsRecords || d.Sensitive || r.IsObserved() && !r.Sink.IsBrief || r.Catalog.IsRead(d)
}

// IsObserved reports whether the sink sees each message at each stage.
func (r *Run) IsObserved() bool { return r.Sink.Observe != nil }

// ShowWindow tells a sink that asked of the window whose messages come next.
func (r *Run) ShowWindow(b *interchange.Batch) {
	if r.Sink.Window != nil && len(b.Items) > 0 {
		// The stream keeps an error, for its next write to return.
		_ = r.Stream.Flush()
		r.Sink.Window(b)
	}
}

// Interrupted returns the reason to stop, if there is one.
func (r *Run) Interrupted() error {
	if r.Sink.Interrupt != nil {
		if err := r.Sink.Interrupt(); err != nil {
			return err
		}
	}
	return context.Cause(r.Context)
}

// errSuspended ends a run in which one failure fails all. Its cause is already reported.
var errSuspended = errors.New("a message was suspended")

// Do runs one part of the work, unless the run has failed already. An error fails the run.
func (r *Run) Do(work func() error) {
	if r.Summary.Failed {
		return
	}
	var err error
	if refusal := memory.Guard(func() { err = work() }); refusal != nil {
		err = refusal
	}
	// The work may have had parts of its own, of which one has failed.
	r.Summary.Failed = r.Summary.Failed || err != nil
	if err != nil && !errors.Is(err, errSuspended) {
		r.Note(diag.From(err)...)
	}
}

// Note reports diagnostics that belong to no one message.
func (r *Run) Note(list ...*diag.Diagnostic) {
	for _, d := range list {
		r.Mask(d)
	}
	r.Summary.Diagnostics = append(r.Summary.Diagnostics, list...)
	r.Report(list)
}

// Report passes diagnostics to the sink as they are.
func (r *Run) Report(list diag.List) {
	if r.Sink.Report == nil {
		return
	}
	for _, d := range list {
		r.Sink.Report(d)
	}
}

// Mask keeps only the shape of whatever a diagnostic quotes of the input, if any property is sensitive.
// It cannot be more choosy: where parsing failed, or after a map, nobody knows which values are the sensitive ones.
func (r *Run) Mask(d *diag.Diagnostic) {
	if !r.HasSensitive {
		return
	}
	if r.inputNames[d.File] {
		d.Excerpt = diag.Shape(d.Excerpt)
	}
	d.Mask()
}

// WriteFile writes one whole output, to a file of its own or to the stream.
func (r *Run) WriteFile(file outcome.File, write func(io.Writer) error) error {
	if r.Sink.Create == nil {
		return write(r.Stream)
	}
	w, err := r.Sink.Create(file)
	if err != nil {
		return err
	}
	return errors.Join(write(w), w.Close())
}

func (r *Run) writeStream(data []byte) error {
	if len(data) >= r.Stream.Size() {
		// With nothing buffered, a large write is not copied.
		if err := r.Stream.Flush(); err != nil {
			return err
		}
	}
	_, err := r.Stream.Write(data)
	return err
}

// Close ends the run, and returns its summary.
func (r *Run) Close() outcome.Summary {
	// The spill file has served by now, so failing to close it harms no result.
	_ = r.Store.Close()
	s := r.Summary
	s.Suspended = r.Suspended.count
	if s.Failed {
		s.Suspended = s.Read
	}
	s.Delivered = s.Read - s.Suspended
	return s
}
