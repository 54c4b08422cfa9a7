package pipeline

import (
	"errors"
	"io"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/spool"
	"github.com/debatch/debatch/engine/internal/totals"
)

// batch is one interchange for all the messages of a port.
type batch struct {
	sender *sender
	file   File
	// properties are those of the first message.
	properties property.List
	tally      totals.Tally
	joiner     []byte

	// Messages go straight to out if the opening is already known. Otherwise they wait.
	out     io.Writer
	closer  io.Closer
	waiting *spool.Buffer
}

// batchKey tells a port's batches apart: a file named after a property holds only messages with that value.
type batchKey struct {
	port   int
	values string
}

func (o *outputs) keyOf(e *event) batchKey {
	p, key := o.run.plan.ports[e.target], batchKey{port: e.target}
	for _, d := range p.fileName.properties {
		if found := e.properties.Get(d.ID); found != nil && !p.BizTalk {
			key.values += found.Value + keySeparator
		}
	}
	// In a drop folder, groups from unrelated files can close together.
	if o.run.sink.Unattended {
		key.values += keySeparator + p.preservedHeader(e.properties)
		for _, d := range p.framed {
			key.values += keySeparator + e.properties.Value(d.ID)
		}
	}
	return key
}

func (o *outputs) addToBatch(l *lane, e *event) (err error) {
	key := o.keyOf(e)
	b := o.batchOf[key]
	if b == nil {
		b, err = o.openBatch(e)
		o.batchOf[key] = b
	} else if conflict := b.conflict(e.properties); conflict != nil {
		return l.locate(conflict, e)
	} else {
		_, err = b.out.Write(b.joiner)
	}
	if err != nil {
		return err
	}
	if e.detail != nil {
		b.tally.Add(e.tally)
	}
	_, err = b.out.Write(e.data)
	return err
}

// conflict says why a message cannot stand inside the header, trailer or envelope of the batch's first, or returns nil.
func (b *batch) conflict(properties property.List) *diag.Diagnostic {
	p := b.sender.port
	if p.preservedHeader(properties) != p.preservedHeader(b.properties) {
		return diag.Errorf("batch-conflict", "this message's preserved header differs from the first in the batch of port %s", p.Name).
			Hintf("a batch has one header; send each interchange in a run of its own, or leave out batch")
	}
	for _, d := range p.framed {
		ours, theirs := b.properties.Value(d.ID), properties.Value(d.ID)
		if ours != theirs {
			return diag.Errorf("batch-conflict", "this message's %s is %q, but port %s would send it in a batch that says %q", d.Label(), diag.Value(theirs), p.Name, diag.Value(ours)).
				Hintf("put %%%s%% in the port's file name, which gives a batch for each value", d.Label()).Acceptable(d.Name)
		}
	}
	return nil
}

func (o *outputs) openBatch(e *event) (_ *batch, err error) {
	r := o.run
	isPortsFirst := o.framers[e.target] == nil
	if isPortsFirst {
		o.framers[e.target] = r.newLane().newSender(e.target)
	}
	s := o.framers[e.target]
	b := &batch{sender: s, file: o.nextFile(e), properties: e.properties.Clone(), out: o.stream}
	o.batches = append(o.batches, b)
	switch {
	case s.flat != nil:
		b.joiner, err = s.encode(nil, []byte(s.flat.Joiner()))
	case s.wrapper == nil:
		b.joiner, err = s.encode(nil, []byte("\n"))
	}
	if err != nil {
		return nil, err
	}
	if sharesStream := r.sink.Create == nil && len(o.counts) > 1; sharesStream || !isPortsFirst || s.totals.Has(totals.InHeader) {
		b.waiting = r.store.New()
		b.out = b.waiting
		return b, nil
	}
	opening, _, err := s.frame(b.properties, nil, s.writesText)
	if err != nil {
		return nil, err
	}
	if r.sink.Create != nil {
		file, err := r.sink.Create(b.file)
		if err != nil {
			return nil, err
		}
		b.out, b.closer = file, file
	}
	_, err = b.out.Write(opening)
	return b, err
}

// preservedHeader returns the header that a port would put back for a message, or "".
func (p *port) preservedHeader(properties property.List) string {
	if !p.putsHeaderBack {
		return ""
	}
	return preservedHeader(properties)
}

func preservedHeader(properties property.List) string {
	return properties.Value(property.PreservedHeader.ID)
}

func (o *outputs) closeBatches() error {
	slices.SortStableFunc(o.batches, func(a, b *batch) int { return a.sender.index - b.sender.index })
	for _, b := range o.batches {
		opening, closing, err := b.sender.frame(b.properties, &b.tally, b.sender.writesText)
		if err != nil {
			return err
		}
		o.run.note(b.sender.frameWarnings...)
		if b.waiting != nil {
			err = o.create(b.file, func(w io.Writer) error {
				_, err := (&storedGroup{opening, closing, b.waiting}).WriteTo(w)
				return err
			})
		} else if _, err = b.out.Write(closing); b.closer != nil {
			err, b.closer = errors.Join(err, b.closer.Close()), nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}
