package engine

import (
	"context"
	"io"
	"iter"

	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline"
)

// Input is one interchange: a Reader, and the Name that diagnostics call it by.
type Input = pipeline.Input

// Summary counts messages as they left the disassembler, so Read is always Delivered plus Suspended.
// Failed says that the interchange failed as a whole. Diagnostics are those that belong to no one message.
// Instances are those of an application, and HasSuspended reports whether any of them, or any message, was suspended.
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
	// Trace sees each step of an application. A pipeline has none.
	Trace func(Event)
}

// Run yields each message, in order. With no inputs, it reads the one that the configuration names.
//
// If the interchange fails, the last pair holds the error, and the messages before it must not be used.
// Warnings about the interchange as a whole are left out: [Pipeline.Write] gives those.
func (p *Pipeline) Run(ctx context.Context, inputs ...Input) iter.Seq2[Message, error] {
	return func(yield func(Message, error) bool) {
		stopped := false
		_, err := p.Write(ctx, Output{Message: func(m Message) error {
			stopped = !yield(m, nil)
			if stopped {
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
	w := &writing{
		Output:       out,
		holdsStream:  cannotMarkFailure(p.plan().Graph()),
		listsOutputs: out.JSON != nil && len(p.plan().Config().Send) > 0,
	}
	if err := w.start(); err != nil {
		return Summary{}, err
	}
	return w.end(ctx, p.plan().Run(ctx, w.sink, inputs...))
}
