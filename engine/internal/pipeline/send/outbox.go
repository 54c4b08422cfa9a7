package send

import (
	"io"

	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/filename"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/messagebox"
)

// Outbox writes what the ports of one run send, to the sink's stream or as its files.
type Outbox struct {
	run     *lane.Run
	outlets []*outlet
	names   filename.Used
}

// outlet is one port in one run.
type outlet struct {
	*Port
	outbox *Outbox
	// files counts those written so far.
	files int
	// batches are in order of first appearance.
	batches []*batch
	batchOf map[string]*batch
	// framer writes the headers and trailers of batches.
	framer *sender
	// sent is lent to the sink.
	sent outcome.Sent
}

// Start returns the outbox of a run.
func Start(run *lane.Run, ports []*Port) *Outbox {
	o := &Outbox{run: run}
	for _, p := range ports {
		o.outlets = append(o.outlets, &outlet{Port: p, outbox: o, batchOf: map[string]*batch{}})
	}
	return o
}

// Subscriptions returns one for each port.
func (o *Outbox) Subscriptions() []messagebox.Subscription {
	var all []messagebox.Subscription
	for _, port := range o.outlets {
		s := messagebox.Subscription{Stage: port.Stage, Filter: port.filter, Bind: port.bind}
		if port.settings.Promote {
			s.Promote = port.promote
		}
		all = append(all, s)
	}
	return all
}

// Commit writes a message as a file, or adds it to its batch.
func (o *outlet) Commit(l *lane.Lane, e *lane.Event) error {
	if o.settings.Batch {
		return o.addToBatch(l, e)
	}
	if o.outbox.run.Sink.Sent != nil {
		return o.handAlone(e)
	}
	file := o.nextFile(e)
	defer o.placeAlone(file, e)
	return o.outbox.run.WriteFile(file, func(w io.Writer) error { return writeOutput(w, e) })
}

// nextFile gives an output a name that no other has.
func (o *outlet) nextFile(e *lane.Event) outcome.File {
	if o.outbox.run.Sink.Create == nil {
		return outcome.File{}
	}
	name, repeat := o.nextName(e)
	return outcome.File{Name: filename.Numbered(name, repeat), Port: o.settings.Name, Seq: e.Seq, HasDefaultName: o.settings.File == ""}
}

// nextName gives an output its number. It returns the name that it wants, and which of the files to want that name it is.
func (o *outlet) nextName(e *lane.Event) (name string, repeat int) {
	run, s := o.outbox.run, o.settings
	o.files++
	number := o.files
	// A file's number is its message's, where that is unique.
	if run.IsOneToOne && !s.Batch {
		number = e.Seq
	}
	name = filename.WithNumber(e.Key, number)
	// The default names of a single port cannot repeat, and need not be remembered.
	if run.IsRepeat || s.File == "" && len(o.outbox.outlets) == 1 {
		return name, 1
	}
	return name, o.outbox.names.Take(name)
}

// CloseBatches completes every batch, port by port.
func (o *Outbox) CloseBatches() error {
	for _, port := range o.outlets {
		for _, b := range port.batches {
			if err := port.closeBatch(b); err != nil {
				return err
			}
		}
		port.batches = nil
		clear(port.batchOf)
	}
	return nil
}

// Abandon lets go of the files of a failed run, and marks its stream. Its own errors would only hide the first.
func (o *Outbox) Abandon() {
	var mark []byte
	for _, port := range o.outlets {
		for _, b := range port.batches {
			if b.file != nil {
				_ = b.file.Close()
			}
		}
		if len(mark) == 0 {
			mark, _ = port.Traits.Encoding.Append(nil, port.Traits.FailedMark)
		}
	}
	_, _ = o.run.Stream.Write(mark)
	_ = o.run.Stream.Flush()
}
