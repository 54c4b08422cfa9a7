package engine

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/format/jsonlines"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/internal/publish"
	"github.com/debatch/debatch/engine/internal/stage"
)

// Input is one interchange: a Reader, and the Name that diagnostics call it by.
type Input = pipeline.Input

// Summary counts messages as they left the disassembler, so Read is always Delivered plus Suspended.
// Failed says that the interchange failed as a whole. Diagnostics are those that belong to no one message.
type Summary = outcome.Summary

// Output says where [Pipeline.Write] puts things. Set at most one of Stream, Folder, File and Create.
type Output struct {
	// Stream takes the outputs of the ports, one after another. If the interchange fails, it ends with
	// <?debatch failed?>, unless it is a flat file of up to 1 MB, which is not written at all.
	Stream io.Writer
	// Folder takes each output as a file, and suspended messages under suspended/. It is written whole or not at all.
	Folder string
	// Replace lets files in Folder be overwritten.
	Replace bool
	// File takes what Stream would, whole or not at all.
	File string
	// Create is asked for each file that Folder would get, by its slash-separated name. Port is "" for a suspended message.
	Create func(name, port string) (io.WriteCloser, error)

	// JSON takes one line for each message, then a summary. If the outputs go nowhere else, the summary holds them.
	JSON io.Writer
	// Message sees each message. An error ends the run, and Write returns it.
	Message func(Message) error
	// Report sees each error and warning as it arises.
	Report func(*Diagnostic)
}

// Run yields each message, in order. With no inputs, it reads the one that the configuration names.
//
// If the interchange fails, the last pair holds the error, and the messages before it must not be used.
// Warnings about the interchange as a whole are left out: [Pipeline.Write] gives those.
func (p *Pipeline) Run(ctx context.Context, inputs ...Input) iter.Seq2[Message, error] {
	return func(yield func(Message, error) bool) {
		stopped := false
		_, err := p.Write(ctx, Output{Message: func(m Message) error {
			if stopped = !yield(m, nil); stopped {
				return context.Canceled
			}
			return nil
		}}, inputs...)
		if err != nil && !stopped {
			yield(Message{}, err)
		}
	}
}

// Write runs the inputs as one interchange. With none, it reads the one that the configuration names.
// The error is nil unless the interchange failed, or could not start; a recoverable one may still have suspended messages.
func (p *Pipeline) Write(ctx context.Context, out Output, inputs ...Input) (Summary, error) {
	if len(inputs) == 0 {
		input, file, err := p.plan().Open("")
		if err != nil {
			return Summary{}, err
		}
		defer func() { _ = file.Close() }()
		inputs = []Input{input}
	}
	w := &writing{Output: out}
	if err := w.start(p.plan()); err != nil {
		return Summary{}, err
	}
	summary := p.plan().Run(ctx, w.sink, inputs...)
	if err := w.publish(summary.Failed); err != nil {
		for _, d := range diag.From(err) {
			w.sink.Report(d)
			summary.Diagnostics = append(summary.Diagnostics, d)
		}
		summary.Failed, summary.Delivered, summary.Suspended = true, 0, summary.Read
	}
	if w.JSON != nil {
		if err := w.endLines(summary); err != nil && !summary.Failed {
			return summary, err
		}
	}
	switch {
	case !summary.Failed:
		return summary, nil
	case w.stop != nil:
		return summary, w.stop
	case ctx.Err() != nil:
		return summary, context.Cause(ctx)
	}
	return summary, w.latestErrors
}

// writing connects a run to an Output.
type writing struct {
	Output
	sink   outcome.Sink
	staged interface {
		Commit() error
		Discard() error
	}
	// lines buffers JSON.
	lines   *bufio.Writer
	outputs []jsonlines.Output
	// stop is the error from Message, which Write gives back as it is.
	stop error
	// latestErrors is bounded, because a recoverable run may meet millions before the one that ends it.
	latestErrors diag.List
}

func (w *writing) start(plan *pipeline.Plan) error {
	w.sink.Stream, w.sink.Report = w.Stream, w.report
	if w.JSON != nil {
		w.lines = bufio.NewWriterSize(w.JSON, 64<<10)
		w.sink.JSON = w.lines
	}
	if w.Message != nil {
		w.sink.Record = func(r *outcome.Record) error {
			w.stop = w.Message(messageOf(r))
			return w.stop
		}
	}
	create := w.Create
	switch {
	case w.Folder != "":
		folder, err := publish.NewFolder(w.Folder, w.Replace)
		if err != nil {
			return err
		}
		w.staged, create = folder, func(name, _ string) (io.WriteCloser, error) { return folder.Create(name) }
	case w.File != "":
		file, err := publish.NewFile(w.File)
		if err != nil {
			return err
		}
		w.staged, w.sink.Stream = file, file
	case w.Stream != nil && writesOnlyFlatFiles(plan.Graph()):
		stream := publish.NewStream(w.Stream)
		w.staged, w.sink.Stream = stream, stream
	}
	listsOutputs := w.JSON != nil && len(plan.Config().Send) > 0
	if create != nil || listsOutputs && w.sink.Stream == nil {
		w.sink.Create = func(file outcome.File) (io.WriteCloser, error) {
			isListed := listsOutputs && file.Port != ""
			if isListed {
				w.outputs = append(w.outputs, jsonlines.Output{File: file})
			}
			if create != nil {
				return create(file.Name, file.Port)
			}
			index := len(w.outputs) - 1
			return &memoryFile{closed: func(body []byte) {
				if isListed {
					w.outputs[index].Body = body
				}
			}}, nil
		}
	}
	return nil
}

func (w *writing) endLines(summary Summary) error {
	if _, err := w.lines.Write(jsonlines.AppendSummary(nil, summary, w.outputs)); err != nil {
		return err
	}
	return w.lines.Flush()
}

// writesOnlyFlatFiles reports whether no port can mark a stream as failed, so that it must be held back.
func writesOnlyFlatFiles(graph stage.Graph) bool {
	return !slices.ContainsFunc(graph, func(s *stage.Stage) bool { return s.Kind == stage.Port && s.Disassemble == nil })
}

func (w *writing) report(d *Diagnostic) {
	const kept = 20
	if d.Severity == diag.Error {
		w.latestErrors = append(w.latestErrors[max(len(w.latestErrors)+1-kept, 0):], d)
	}
	if w.Report != nil {
		w.Report(d)
	}
}

func (w *writing) publish(failed bool) error {
	if w.staged == nil {
		return nil
	}
	if failed {
		return w.staged.Discard()
	}
	return errors.Join(w.staged.Commit(), w.staged.Discard())
}

type memoryFile struct {
	bytes.Buffer
	closed func([]byte)
}

func (f *memoryFile) Close() error {
	f.closed(f.Bytes())
	return nil
}
