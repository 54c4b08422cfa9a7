package engine

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/format/jsonlines"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/publish"
	"github.com/debatch/debatch/engine/internal/stage"
)

// writing connects a run to an Output.
type writing struct {
	Output
	// holdsStream says that the stream must be held back until the run is known to be whole.
	holdsStream bool
	// listsOutputs says that the JSON summary names the ports' files, and holds their bytes too if they go nowhere else.
	listsOutputs bool

	sink outcome.Sink
	// staged holds the outputs back until the interchange is known to be whole. It is nil if they leave at once.
	staged interface {
		Commit() error
		Discard() error
	}
	// lines buffers JSON.
	lines    *bufio.Writer
	lastLine *jsonlines.SummaryWriter
	// stop is the error from Message, which Write gives back as it is.
	stop error
	// latestErrors is bounded, because a recoverable run may meet millions before the one that ends it.
	latestErrors diag.List
}

func (w *writing) start() error {
	w.sink.Stream = w.Stream
	w.sink.Report = w.report
	if w.JSON != nil {
		w.lines = bufio.NewWriterSize(w.JSON, 64<<10)
		w.sink.JSON = w.lines
		w.lastLine = jsonlines.NewSummaryWriter()
	}
	if w.Message != nil {
		w.sink.Copy = func(copied *outcome.Copy) error {
			w.stop = w.Message(Message(*copied))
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
		w.staged = folder
		create = func(name, _ string) (io.WriteCloser, error) { return folder.Create(name) }
	case w.File != "":
		file, err := publish.NewFile(w.File)
		if err != nil {
			return err
		}
		w.staged = file
		w.sink.Stream = file
	case w.Stream != nil && w.holdsStream:
		stream := publish.NewStream(w.Stream)
		w.staged = stream
		w.sink.Stream = stream
	}
	if create != nil || w.listsOutputs && w.sink.Stream == nil {
		w.sink.Create = func(file outcome.File) (io.WriteCloser, error) {
			return w.createFile(file, create)
		}
	}
	return nil
}

// createFile opens one output or suspended message. Without create, only the JSON summary takes it.
func (w *writing) createFile(file outcome.File, create func(name, port string) (io.WriteCloser, error)) (io.WriteCloser, error) {
	isListed := w.listsOutputs && file.Port != ""
	switch {
	case create == nil && isListed:
		return w.lastLine.Hold(file), nil
	case create == nil:
		return discarded{io.Discard}, nil
	case isListed:
		if err := w.lastLine.List(file); err != nil {
			return nil, err
		}
	}
	return create(file.Name, file.Port)
}

type discarded struct{ io.Writer }

func (discarded) Close() error { return nil }

// end publishes the outputs of a run, and returns what Write does.
func (w *writing) end(ctx context.Context, summary Summary) (Summary, error) {
	if err := w.publish(summary.Failed); err != nil {
		for _, d := range diag.From(err) {
			w.sink.Report(d)
			summary.Diagnostics = append(summary.Diagnostics, d)
		}
		summary.Failed = true
		summary.Delivered = 0
		summary.Suspended = summary.Read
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

func (w *writing) endLines(summary Summary) error {
	// The spill file has served by then, so failing to close it harms no result.
	defer func() { _ = w.lastLine.Close() }()
	if err := w.lastLine.WriteLine(w.lines, summary); err != nil {
		return err
	}
	return w.lines.Flush()
}

// cannotMarkFailure reports whether no port can mark a stream as failed, so that it must be held back.
func cannotMarkFailure(graph stage.Graph) bool {
	return !slices.ContainsFunc(graph, func(s *stage.Stage) bool { return s.MarksFailure })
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
