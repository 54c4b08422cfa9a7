package send

import (
	"errors"
	"io"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/spool"
	"github.com/debatch/debatch/engine/internal/totals"
)

// batch is one interchange for many messages of a port.
type batch struct {
	outcome.File
	key string
	// form and properties are those of the first message.
	form       message.Form
	properties property.List
	tally      totals.Tally
	joiner     []byte
	// placements are for Sink.Placed. Their offsets leave out the header, as does size.
	placements []outcome.Placement
	size       int

	// out takes the messages. It is the open file or the stream if they can be written at once, and otherwise waiting.
	out     io.Writer
	file    io.WriteCloser
	waiting *spool.Buffer
}

// batchKey tells a port's batches apart: a file named after a property holds only messages with that value.
// The key owns its memory.
func (o *outlet) batchKey(properties property.List) string {
	var key strings.Builder
	add := func(value string) {
		key.WriteString(value)
		key.WriteByte(0) // No value can hold this character.
	}
	if !o.settings.BizTalk {
		for _, d := range o.fileName.Properties {
			add(properties.Value(d.ID))
		}
	}
	// In a drop folder, groups from unrelated files can close together.
	if o.outbox.run.Sink.Unattended {
		add(o.preservedHeader(properties))
		for _, d := range o.Traits.Framed {
			add(properties.Value(d.ID))
		}
	}
	return key.String()
}

// preservedHeader returns the header that the port would put back for a message, or "".
func (p *Port) preservedHeader(properties property.List) string {
	if !p.Traits.PutsHeaderBack {
		return ""
	}
	return properties.Value(property.PreservedHeader.ID)
}

func (o *outlet) addToBatch(l *lane.Lane, e *lane.Event) (err error) {
	key := o.batchKey(e.Properties)
	isHanded := l.Run.Sink.Sent != nil
	if isHanded && l.Run.IsRepeat {
		return o.handFromBatch(e, key, &batch{})
	}
	b := o.batchOf[key]
	if b == nil {
		b, err = o.openBatch(l, e, key)
		o.batchOf[key] = b
	} else {
		err = o.continueBatch(l, e, b)
	}
	if err != nil {
		return err
	}
	if p, ok := e.Extra.(*parcel); ok && p.tally != nil {
		b.tally.Add(p.tally)
	}
	if isHanded {
		return o.handFromBatch(e, key, b)
	}
	o.placeInBatch(b, e)
	return writeOutput(b.out, e)
}

// continueBatch makes a batch ready for a further message.
func (o *outlet) continueBatch(l *lane.Lane, e *lane.Event, b *batch) error {
	if conflict := o.conflict(b, e.Properties); conflict != nil {
		return l.Locate(conflict, e)
	}
	if l.Run.Sink.Sent != nil {
		return nil
	}
	if len(b.joiner) == 0 {
		return nil
	}
	_, err := b.out.Write(b.joiner)
	return err
}

// conflict says why a message cannot stand inside the header, trailer or envelope of a batch's first, or returns nil.
func (p *Port) conflict(b *batch, properties property.List) *diag.Diagnostic {
	name := p.settings.Name
	if p.preservedHeader(properties) != p.preservedHeader(b.properties) {
		return diag.Errorf("batch-conflict", "this message's preserved header differs from the first in the batch of port %s", name).
			Hintf("a batch has one header; send each interchange in a run of its own, or leave out batch")
	}
	for _, d := range p.Traits.Framed {
		ours, theirs := b.properties.Value(d.ID), properties.Value(d.ID)
		if ours != theirs {
			return diag.Errorf("batch-conflict", "this message's %s is %q, but port %s would send it in a batch that says %q", d.Label(), diag.Value(theirs), name, diag.Value(ours)).
				Hintf("put %%%s%% in the port's file name, which gives a batch for each value", d.Label()).Acceptable(d.Name)
		}
	}
	return nil
}

// openBatch starts a batch with an event's message. It is written at once if it can be: if its header needs no totals,
// and nothing else will be written to the same place meanwhile. Otherwise its messages wait for the end.
func (o *outlet) openBatch(l *lane.Lane, e *lane.Event, key string) (_ *batch, err error) {
	run := o.outbox.run
	b := &batch{File: o.nextFile(e), key: key, properties: e.Properties.Clone(), out: run.Stream}
	if p, ok := e.Extra.(*parcel); ok {
		b.form = p.form
	}
	o.batches = append(o.batches, b)
	if o.framer == nil {
		o.framer = o.newSender(run.New())
	}
	if b.joiner, err = o.framer.encode(nil, []byte(o.Traits.Joiner)); err != nil {
		return nil, err
	}
	sharesStream := run.Sink.Create == nil && len(o.outbox.outlets) > 1
	if sharesStream || len(o.batches) > 1 || o.settings.Totals.Has(totals.InHeader) {
		b.waiting = run.Store.New()
		b.out = b.waiting
		return b, nil
	}
	frame, err := o.framer.frame(b.form, b.properties, nil)
	if err != nil {
		// The header is made from this message's properties.
		problem := diag.From(err)[0]
		if problem.Line == 0 {
			return nil, l.Locate(problem, e)
		}
		return nil, err
	}
	if run.Sink.Create != nil {
		if b.file, err = run.Sink.Create(b.File); err != nil {
			b.file = nil
			return nil, err
		}
		b.out = b.file
	}
	_, err = b.out.Write(frame.Before)
	return b, err
}

func (o *outlet) closeBatch(b *batch) error {
	run := o.outbox.run
	frame, err := o.framer.frame(b.form, b.properties, &b.tally)
	if err != nil {
		return err
	}
	run.Note(frame.Warnings...)
	if run.Sink.Framed != nil {
		run.Sink.Framed(&outcome.Frame{Port: o.Stage, Batch: b.key, Opening: frame.Before, Closing: frame.After})
	}
	defer o.placeBatch(b, len(frame.Before))
	if b.waiting != nil {
		return run.WriteFile(b.File, func(w io.Writer) error {
			_, err := spool.Between{Opening: frame.Before, Body: b.waiting, Closing: frame.After}.WriteTo(w)
			return err
		})
	}
	_, err = b.out.Write(frame.After)
	if b.file != nil {
		err = errors.Join(err, b.file.Close())
		b.file = nil
	}
	return err
}
