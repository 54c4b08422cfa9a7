package pipeline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/totals"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// reading is one input as a run goes through it.
type reading struct {
	*opened
	// preceding counts the messages of earlier inputs.
	preceding int
	// shared are the system properties that all its messages have.
	shared property.List
	warned map[string]bool
	audit  audit
	// foundLast says that some message was known to be the last.
	foundLast bool
}

// intake is the lane of one window at a time: it turns items into messages and sends them on their way.
type intake struct {
	*lane
	*reading
	promoter   *promoter
	validating *validating
	scratch    []byte
	next       handler

	message Message
	item    *interchange.Item
	// inherited are the properties that messages get from within.
	within    *interchange.Context
	inherited property.List

	// These are asked for each message, and so are kept at hand.
	wantsSequence, wantsLast, audits, isObserved, isInterruptible, isIdle bool

	// What the window adds to its input.
	read    int
	hasLast bool
	found   audit
	trailer []byte
	fatal   error
}

func (r *Run) newIntake(in *reading) *intake {
	t := &intake{lane: r.newLane(), reading: in, inherited: in.shared}
	// A list this long has its cache lines to itself; a short one could share them with the plan, which every core reads.
	t.message.Properties = make(property.List, 0, 16)
	t.recoverable = in.Recoverable
	t.originals = t.appendOriginal
	t.validating = t.newValidating(in.validators)
	t.wantsSequence, t.wantsLast = r.wants(property.SequenceNumber), r.wants(property.LastInterchangeMessage)
	t.promoter, t.next = t.newPromoter(in.types), t.rest(0)
	t.audits, t.isObserved, t.isInterruptible, t.isIdle = in.totals != nil, r.sink.Observe != nil, r.sink.Interrupt != nil, t.promoter.isIdle
	return t
}

// Process takes each message of a window as far as it can go alone.
func (t *intake) Process(b *interchange.Batch) {
	t.reset()
	t.source, t.read, t.found, t.trailer, t.fatal = &b.Source, 0, audit{}, nil, nil
	t.hasLast = false
	t.run.trials.noteStart(b)
	for i := range b.Items {
		t.item = &b.Items[i]
		if t.item.Role != interchange.Body {
			if t.fatal = t.takeFrame(); t.fatal != nil {
				return
			}
			continue
		}
		if t.isInterruptible {
			if t.fatal = t.run.interrupted(); t.fatal != nil {
				return
			}
		}
		t.read++
		m, mark := &t.message, t.mark()
		m.Seq, m.Document, m.Span, m.located = t.preceding+b.Preceding+t.read, t.item.Document, t.item.Span, true
		isLast := t.wantsLast && b.Final && !slices.ContainsFunc(b.Items[i+1:], isBody)
		err := t.admit(m, isLast)
		if err == nil && t.validating != nil {
			err = t.validating.check(m)
		}
		if err != nil {
			err = t.fail(0, m, err)
		} else {
			if t.isObserved {
				t.show(0, m, nil)
			}
			err = t.next(m)
		}
		if err != nil {
			t.rewind(mark)
			if isIsolated := t.suspend(m, err, t.holdOriginals(m)); !isIsolated {
				return
			}
		}
	}
}

func isBody(item interchange.Item) bool { return item.Role == interchange.Body }

// admit gives a message its properties, and checks it.
func (t *intake) admit(m *Message, isLast bool) error {
	item := t.item
	if item.Within != t.within {
		if err := t.inherit(item.Within); err != nil {
			m.Properties, m.located = nil, false
			return err
		}
	}
	if m.Properties = m.Properties[:0]; len(t.inherited) > 0 {
		m.Properties = append(m.Properties, t.inherited...)
	}
	if t.wantsSequence {
		m.Properties.Set(system(property.SequenceNumber, strconv.Itoa(m.Seq-t.preceding), true))
	}
	if isLast {
		m.Properties.Set(system(property.LastInterchangeMessage, "true", true))
		t.hasLast = true
	}
	if item.Failure != nil {
		t.found.isIncomplete = true
		if _, isEarlier := item.Carried.(suspendedEarlier); isEarlier {
			t.failureCost = costsOnlyItself
		}
		return item.Failure
	}
	if carried, ok := item.Carried.(embedded); ok {
		m.located = false
		for _, p := range carried.properties {
			m.Properties.Set(p)
		}
	}
	if t.audits {
		if err := t.auditMessage(m); err != nil {
			return err
		}
	}
	if t.isIdle && m.located && m.Span.End-m.Span.Start <= property.MaxPromoted {
		return nil
	}
	return t.promoter.promote(m, property.FromBody)
}

func system(d *property.Definition, value string, promoted bool) property.Property {
	return property.Property{Definition: d, Value: value, Origin: property.FromSystem, Promoted: promoted}
}

// inherit promotes from a header or from nested envelopes, outermost first.
func (t *intake) inherit(within *interchange.Context) error {
	var chain []*interchange.Context
	for c := within; c != nil; c = c.Parent {
		chain = append(chain, c)
	}
	inherited := slices.Clone(t.shared)
	for _, c := range slices.Backward(chain) {
		if !c.Document.Valid() {
			continue
		}
		if err := t.types.checkUnambiguous(c.Document.FirstElement()); err != nil {
			return err
		}
		fields := t.types.byRoot[c.Document.FirstElement().Name().ID].fields
		if err := fields.Promote(&t.selecting, c.Document, c.Role, &inherited); err != nil {
			return err
		}
		if t.PreserveHeader && c.Role == "header" {
			definition := *property.PreservedHeader
			definition.Sensitive = slices.ContainsFunc(fields, func(f property.Field) bool { return f.Sensitive })
			inherited.Set(property.Property{Definition: &definition, Value: string(xmldoc.Append(nil, c.Document)), Origin: c.Role})
		}
	}
	t.within, t.inherited = within, slices.DeleteFunc(inherited, func(p property.Property) bool { return !t.run.wants(p.Definition) })
	return nil
}

// takeFrame takes in a header, a trailer or filler. An error in one fails the interchange.
func (t *intake) takeFrame() error {
	item, text := t.item, t.text()
	place := totals.InHeader
	switch item.Role {
	case interchange.Filler:
		place = "filler"
	case interchange.Trailer:
		place, t.trailer = totals.InTrailer, t.appendRaw(nil)
	}
	if observe := t.run.sink.Observe; observe != nil {
		observe(&Observation{Message: &Message{Document: item.Document, Span: item.Span}, Source: t.source, Located: true, Role: string(place)})
	}
	if item.Failure != nil {
		return item.Failure
	}
	if item.Role == interchange.Filler {
		t.found.filler += t.totals.Lines(text)
		return nil
	}
	if t.totals != nil {
		t.found.tally.Lines += t.totals.Lines(text)
		t.found.frames = append(t.found.frames, auditedFrame{place, xmldoc.Clone(item.Document), item.Span.Start, diag.Source{
			Name: t.name, Text: strings.Clone(text), Before: t.source.Through(item.Span.Start), EncodedLen: t.source.EncodedLen,
		}})
	}
	return t.promoter.check(item.Document.FirstElement())
}

func (t *intake) text() string { return t.source.Text[t.item.Span.Start:t.item.Span.End] }

func (t *intake) appendRaw(dst []byte) []byte { return t.encoding.Restore(dst, t.text()) }

// appendOriginal stores the message inside its header or envelopes. A trailer is added later, once it is known.
func (t *intake) appendOriginal(dst []byte) []byte {
	o := original{seq: t.message.Seq, name: suspendedName(t.run.sourceName, t.message.Seq)}
	file := t.appendOpenings(append(t.scratch[:0], t.bom...), t.item.Within)
	o.own.Start = len(file)
	file = t.appendRaw(file)
	o.own.End = len(file)
	if t.receiver.trailer != nil {
		file = t.encoding.Restore(file, t.joinerAfter())
	}
	for c := t.item.Within; c != nil; c = c.Parent {
		file = t.encoding.Restore(file, c.Closing)
	}
	o.data = file
	t.scratch = file
	return o.append(dst)
}

// joinerAfter returns the delimiter that follows a message of an infix root, as the file spells it.
func (t *intake) joinerAfter() string {
	joiner, text, rest := t.body.Joiner(), t.text(), t.source.Text[t.item.Span.End:]
	if strings.Trim(joiner, "\r\n") == "" && joiner != "" {
		if strings.TrimRight(text, "\r\n") != text {
			return ""
		}
		for _, lineEnd := range []string{"\r\n", "\n", "\r"} {
			if strings.HasPrefix(rest, lineEnd) {
				return lineEnd
			}
		}
	}
	if strings.HasSuffix(text, joiner) {
		return ""
	}
	return joiner
}

func (t *intake) appendOpenings(dst []byte, c *interchange.Context) []byte {
	if c == nil {
		return dst
	}
	return t.encoding.Restore(t.appendOpenings(dst, c.Parent), c.Opening)
}

// Commit publishes what Process left waiting.
func (t *intake) Commit(b *interchange.Batch) error {
	r := t.run
	if err := r.interrupted(); err != nil {
		return err
	}
	for _, warning := range b.Warnings {
		if warning.Code == noFinalLineEnd && r.sink.Unattended {
			warning.Severity = diag.Error
			return warning.Hintf("the upload may have stalled; if the file is whole, add the line end and drop it in again").In(&b.Source)
		}
		if !t.warned[warning.Code] {
			t.warned[warning.Code] = true
			r.trials.settle(warning.In(&b.Source), &b.Source)
			r.note(warning)
		}
	}
	r.summary.Read += t.read
	t.foundLast = t.foundLast || t.hasLast
	t.audit.add(&t.found)
	if t.trailer != nil {
		r.suspended.trailer = t.trailer
	}
	if err := r.commit(t.lane); err != nil {
		return err
	}
	fatal := diag.From(t.fatal)
	if len(fatal) == 0 {
		fatal = diag.From(b.Err)
	}
	for _, d := range fatal {
		r.trials.settle(d.In(&b.Source), &b.Source)
	}
	return fatal.Err()
}

const noFinalLineEnd = "no-final-line-end"
