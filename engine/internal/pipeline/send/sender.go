package send

import (
	"cmp"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/lifetime"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/filename"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/promote"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/totals"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// sender writes messages for one port on one lane.
type sender struct {
	*outlet
	lane     *lane.Lane
	encoding *charset.Encoding
	writer   format.Writer
	// validate is nil if the pipeline has no validator.
	validate  lane.Handler
	completer format.Completer
	// text is the message at hand, in UTF-8.
	text []byte
	// framed is the latest group and batch whose header has been tried.
	framed framing
}

// lineEnd follows plain XML.
var lineEnd = []byte("\n")

type framing struct {
	group *message.Group
	batch string
}

// parcel is what only some events to an outlet have, as their Extra.
type parcel struct {
	form  message.Form
	tally *totals.Tally
	// long is nil, or the part of a long output that comes before the event's data.
	long     io.WriterTo
	longSize int64
	// placement is for Sink.Placed. Its offset is within the event's data.
	placement outcome.Placement
}

// parcelOf gives an event a parcel if it has none.
func parcelOf(e *lane.Event) *parcel {
	if e.Extra == nil {
		e.Extra = &parcel{}
	}
	return e.Extra.(*parcel)
}

func (o *outlet) newSender(l *lane.Lane) *sender {
	encoding := o.Traits.Encoding
	if o.followsSource {
		encoding = cmp.Or(l.Run.SourceEncoding, encoding)
	}
	return &sender{outlet: o, lane: l, encoding: encoding, writer: o.assembler.NewWriter(encoding), validate: o.Validators.Bind(l)}
}

// bind returns what sends messages on one lane. Plain XML that goes to the stream, or nowhere, takes a short cut.
func (o *outlet) bind(l *lane.Lane) lane.Handler {
	s := o.newSender(l)
	sink := &l.Run.Sink
	switch {
	case len(o.actions) > 0:
		return s.withActions()
	case !o.IsPlain() || sink.Create != nil || sink.Observe != nil && !sink.IsBrief || s.isPlacing():
		return s.send
	case sink.Stream == nil:
		return func(m *message.Lent) error {
			l.Observe(o.Stage, m)
			return nil
		}
	}
	return func(m *message.Lent) error {
		if m.Spooled != nil || m.Form != message.XML || isWorthSpilling(m) {
			return s.send(m)
		}
		l.Stream = append(l.Printer.Append(l.Stream, m.Document), '\n')
		l.Observe(o.Stage, m)
		return nil
	}
}

// isLastReader reports whether no other port and no report needs a message's document after this port.
func (s *sender) isLastReader() bool { return len(s.outbox.outlets) == 1 && !s.lane.Run.KeepsRecords }

// withActions returns send with the port's actions before it. They work on a copy, which the other ports do not see.
func (s *sender) withActions() lane.Handler {
	act := s.actions.Bind(s.lane, func(m *message.Lent) error {
		if err := s.send(m); err != nil {
			return s.lane.Fail(s.Stage, m, err)
		}
		return nil
	})
	var copied message.Lent
	return func(m *message.Lent) error {
		m.CopyInto(&copied)
		if s.isLastReader() {
			copied.Free = m.Free
		}
		return act(&copied)
	}
}

func (s *sender) send(m *message.Lent) (err error) {
	l := s.lane
	e := lane.Event{To: s.outlet, Seq: m.Seq, Offset: m.Span.Start}
	if l.Run.Sink.Create != nil {
		l.SeedGUIDs(m, s.Stage)
		e.Key, err = s.fileName.Expand(filename.Facts{Env: &l.Env, Properties: m.Properties, SourceName: l.Run.SourceName})
		if err != nil {
			return err
		}
	}
	if text := s.spilled(m); text != nil {
		e.Extra = &parcel{long: text}
		e.Data = lineEnd
		if err := s.observeSpooled(&e, m); err != nil {
			return err
		}
		l.Add(e)
		return nil
	}
	tally, err := s.writeBody(m)
	if err != nil {
		return err
	}
	if s.settings.Batch {
		err = s.packForBatch(&e, m, tally)
	} else {
		err = s.packAlone(&e, m, tally)
	}
	if err == nil {
		l.Add(e)
	}
	return err
}

// packAlone makes the event's data a whole file of the message at hand.
func (s *sender) packAlone(e *lane.Event, m *message.Lent, tally *totals.Tally) error {
	l := s.lane
	frame, err := s.frame(m.Form, m.Properties, tally)
	if err != nil {
		return err
	}
	l.Warn(m, frame.Warnings)
	s.notePlacement(e, len(frame.Before))
	return s.holdBody(e, m.Form, frame.Before, frame.After)
}

// packForBatch gives the event the message at hand, and what its batch must know of it.
func (s *sender) packForBatch(e *lane.Event, m *message.Lent, tally *totals.Tally) error {
	l := s.lane
	// A group that no header fits must fail now, while it can still fail alone.
	if m.Group != nil && l.Recoverable {
		if err := s.tryFrame(m, tally); err != nil {
			return err
		}
	}
	if tally != nil || m.Form != message.XML {
		e.Extra = &parcel{form: m.Form, tally: tally}
	}
	s.notePlacement(e, 0)
	e.Properties = l.HoldProperties(m.Properties)
	return s.holdBody(e, m.Form, nil, nil)
}

// tryFrame builds a header and trailer for a message of a group, unless the one before went to the same batch.
func (s *sender) tryFrame(m *message.Lent, tally *totals.Tally) error {
	next := framing{m.Group, s.batchKey(m.Properties)}
	if next == s.framed {
		return nil
	}
	_, err := s.frame(m.Form, m.Properties, tally)
	if err == nil {
		s.framed = next
	}
	return err
}

// writeBody leaves the message in s.text, and returns what it adds to the file's totals, if there are any.
func (s *sender) writeBody(m *message.Lent) (tally *totals.Tally, err error) {
	l, rules := s.lane, s.settings.Totals
	document, err := s.complete(m)
	if err != nil {
		return nil, err
	}
	// Writing may still fail, and an observer would then be shown the message.
	if document != m.Document && s.isLastReader() && !l.Run.IsObserved() {
		m.Discard()
	}
	var warnings diag.List
	s.text, warnings, err = s.writer.Append(lifetime.Recycle(s.text), m.Form, document)
	l.Warn(m, warnings)
	if err == nil && rules != nil {
		tally, err = rules.Measure(&l.XPath, document, xmldoc.String(s.text))
	}
	if err == nil && l.Run.IsObserved() {
		sent := *m.Reported()
		sent.Document = document
		l.Run.Sink.Observe(&outcome.Observation{Stage: s.Stage, Lent: &sent, Source: l.Source, Output: s.text})
	}
	return tally, err
}

// complete checks a message, and returns its document with properties demoted into it and its totals computed.
func (s *sender) complete(m *message.Lent) (xmldoc.Node, error) {
	document := m.Document
	if s.validate != nil {
		if err := s.validate(m); err != nil {
			return document, err
		}
	}
	if !s.takesAny || s.Traits.NeedsDocuments || len(s.fields) > 0 && m.Form == message.XML {
		root, err := m.Root()
		if err != nil {
			return document, err
		}
		fields, isKnown := s.fields[root.Name().ID]
		if !isKnown && !s.takesAny {
			return document, promote.Unexpected(root, s.settings.Documents, "there is no schema to assemble it with")
		}
		if document, err = s.completer.Demote(document, fields, m.Properties); err != nil {
			return document, err
		}
	}
	return s.completer.Total(document, s.settings.Totals, totals.InMessage, nil)
}

// encodeBody appends the message at hand and what must follow it.
func (s *sender) encodeBody(dst []byte, form message.Form) ([]byte, error) {
	if form == message.Bytes {
		return append(dst, s.text...), nil
	}
	s.text = append(s.text, s.writer.Terminator(form, s.text)...)
	return s.encode(dst, s.text)
}

// encode appends text in the port's encoding.
func (s *sender) encode(dst, text []byte) ([]byte, error) {
	if s.encoding == charset.UTF8 {
		return append(dst, text...), nil
	}
	dst, lacking := s.encoding.Append(dst, xmldoc.String(text))
	if lacking < 0 || s.Traits.ChecksCharacters {
		return dst, nil
	}
	character, _ := utf8.DecodeRune(text[lacking:])
	return dst, diag.Errorf("output-encoding", "%s has no %q, and a reference cannot take its place here", s.encoding.Name(), diag.Value(character)).
		Hintf("write UTF-8 or UTF-16, with encoding on the port")
}

// frame returns what stands around the messages of a file, in the port's encoding and with any byte order mark.
func (s *sender) frame(form message.Form, properties property.List, tally *totals.Tally) (format.Frame, error) {
	if form == message.Bytes {
		return format.Frame{}, nil
	}
	frame, err := s.writer.Frame(form, properties, tally)
	if err != nil {
		return frame, err
	}
	var mark []byte
	if s.settings.BOM || frame.NeedsMark {
		mark = slices.Clone(s.encoding.BOM())
	}
	if frame.Before, err = s.encode(mark, frame.Before); err != nil {
		return frame, err
	}
	frame.After, err = s.encode(nil, frame.After)
	return frame, err
}
