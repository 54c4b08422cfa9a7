package receive

import (
	"cmp"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/numeral"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/promote"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// intake is the lane of one window at a time: it turns items into messages and sends them on their way.
type intake struct {
	*reading
	lane     *lane.Lane
	promoter *promote.Promoter
	// validate is nil if the pipeline has no validator.
	validate, next lane.Handler

	message message.Lent
	// item is the one at hand, and index its place in the window.
	item   *interchange.Item
	index  int
	window *interchange.Window
	// inherited are the properties that messages get from the header or envelopes that they are within.
	within    *interchange.Context
	inherited property.List
	// scratch holds an original while it is put together.
	scratch []byte
	numbers numeral.Counter

	// These are asked for each message, and so are kept at hand.
	wantsSequence, wantsLast, isAudited, isObserved, isInterruptible bool
	// onlyPromotes says that no message is numbered, audited or validated.
	onlyPromotes bool
	// pollMask is one less than the number of messages from one poll to the next, which is a power of two.
	pollMask int

	found findings
}

// findings are what one window adds to its input.
type findings struct {
	messages int
	hasLast  bool
	totals   audit
	trailer  []byte
	// fatal ends the interchange.
	fatal error
}

func (r *reading) newIntake() *intake {
	run := r.Run
	l := run.New()
	t := &intake{
		reading:         r,
		lane:            l,
		promoter:        r.types.Bind(l),
		validate:        r.validators.Bind(l),
		inherited:       r.shared,
		wantsSequence:   run.Wants(property.SequenceNumber),
		wantsLast:       run.Wants(property.LastInterchangeMessage),
		isAudited:       r.settings.Totals != nil,
		isObserved:      run.IsObserved(),
		isInterruptible: run.Sink.Interrupt != nil,
	}
	t.onlyPromotes = !t.wantsSequence && !t.wantsLast && !t.isAudited && t.validate == nil
	if run.Sink.IsBrief {
		// Its messages are known to be many and quick.
		t.pollMask = 15
	}
	// A list this long has its cache lines to itself; a short one could share them with the plan, which every core reads.
	t.message.Properties = make(property.List, 0, 16)
	t.message.Free = func() { t.window.FreeThrough(t.index) }
	l.Recoverable = r.settings.Recoverable
	l.AppendOriginals = t.appendOriginal
	t.next = r.actions.Bind(l, r.Onward(l))
	return t
}

// turnTo readies an intake that has served one input for another.
func (t *intake) turnTo(r *reading) {
	t.reading = r
	t.lane.Run = r.Run
	t.lane.StoppedAt = 0
	t.lane.Reset()
	t.within = nil
	t.inherited = r.shared
}

// Process implements interchange.Handler.
func (t *intake) Process(b *interchange.Batch) {
	if !t.waitsForItsTurn(b) {
		t.lane.Ahead = b
		t.process(b)
	}
}

// waitsForItsTurn reports whether a window's messages should be committed as they come, as when it may be split into very many.
func (t *intake) waitsForItsTurn(b *interchange.Batch) bool {
	return t.Run.CommitsEach || len(b.Text) >= memory.Large && !t.Run.IsOneToOne && !t.isObserved
}

// processInTurn is process on the run's own goroutine. If memory runs out, it blames the message at hand.
func (t *intake) processInTurn(b *interchange.Batch) (refusal *diag.Diagnostic) {
	// A suspension counts only for a message that has been read.
	t.Run.Summary.Read += len(b.Items)
	t.lane.IsInTurn = true
	refusal = memory.Guard(func() { t.process(b) })
	t.lane.IsInTurn = false
	t.Run.Summary.Read -= len(b.Items)
	if refusal != nil {
		refusal.At(diag.Span{Start: t.item.Span.Start}).In(&b.Source)
	}
	return refusal
}

// process takes each message of a window as far as it can go alone.
//
// Whatever a message does is noted on the lane. If it fails, the lane is rewound and notes a suspension instead.
// An error that ends the interchange waits in the findings, so that Commit reports it after the messages before it.
func (t *intake) process(b *interchange.Batch) {
	l, m := t.lane, &t.message
	l.Source = &b.Source
	t.found = findings{}
	if t.Window != nil {
		t.Window(b)
	}
	t.Run.ShowWindow(b)
	t.window = &b.Window
	for i := range b.Items {
		t.item, t.index = &b.Items[i], i
		if t.item.Role != interchange.Body {
			t.found.fatal = t.takeFrame()
			if t.found.fatal != nil {
				return
			}
			continue
		}
		if t.Run.CommitsEach && !l.CommitEarly() {
			return
		}
		if t.isInterruptible && t.found.messages&t.pollMask == 0 {
			t.found.fatal = t.Run.Interrupted()
			if t.found.fatal != nil {
				return
			}
		}
		t.found.messages++
		m.Seq = t.preceding + b.Preceding + t.found.messages
		m.Document = t.item.Document
		m.Span = t.item.Span
		m.Located = true
		m.Properties = m.Properties[:0]
		mark := l.Mark()
		var err error
		if !t.isAdmitted(m) {
			isLast := t.wantsLast && b.Final && !slices.ContainsFunc(b.Items[i+1:], isBody)
			err = t.admit(m, isLast)
		}
		if err != nil {
			err = l.Fail(t.stage, m, err)
		} else {
			if t.isObserved {
				l.Observe(t.stage, m)
			}
			err = t.next(m)
		}
		if err == nil {
			continue
		}
		l.Rewind(mark)
		m.Discard()
		goesOn := l.Suspend(m, err, l.HoldOriginals(m))
		if !goesOn {
			return
		}
	}
}

func isBody(item interchange.Item) bool { return item.Role == interchange.Body }

// isAdmitted reports whether admit would have nothing to do, as in most plain debatching.
func (t *intake) isAdmitted(m *message.Lent) bool {
	item := t.item
	return t.onlyPromotes && item.Within == t.within && len(t.inherited) == 0 && item.Carried == nil && item.Failure == nil && t.promoter.Ignores(m)
}

// admit gives the message of the item at hand its properties, and checks it.
func (t *intake) admit(m *message.Lent, isLast bool) error {
	item := t.item
	if item.Within != t.within {
		if err := t.inherit(item.Within); err != nil {
			m.Located = false
			return err
		}
	}
	if len(t.inherited) > 0 {
		m.Properties = append(m.Properties, t.inherited...)
	}
	if t.wantsSequence {
		number := t.lane.HoldText(xmldoc.String(t.numbers.Spell(m.Seq - t.preceding)))
		m.Properties.Put(property.SequenceNumber, number, property.FromSystem, true)
	}
	if isLast {
		m.Properties.Put(property.LastInterchangeMessage, "true", property.FromSystem, true)
		t.found.hasLast = true
	}
	if item.Carried != nil {
		t.takeCarried(m)
	}
	if item.Failure != nil {
		t.found.totals.isIncomplete = true
		return item.Failure
	}
	if t.isAudited {
		if err := t.auditMessage(m); err != nil {
			return err
		}
	}
	if err := t.promoter.Promote(m, property.FromBody); err != nil || t.validate == nil {
		return err
	}
	return t.validate(m)
}

func (t *intake) takeCarried(m *message.Lent) {
	carried, _ := t.item.Carried.(format.Carried)
	m.Form = carried.Form
	// A failure has its place in the input, even where the document has none.
	m.Located = t.item.Failure != nil
	for _, p := range carried.Properties {
		m.Properties.Set(p)
	}
	if carried.WasSuspended {
		t.lane.Cost = lane.OnlyItself
	}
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
		fields, err := t.types.Fields(c.Document.FirstElement())
		if err != nil {
			return err
		}
		if err := fields.Promote(&t.lane.Selecting, c.Document, c.Role, &inherited); err != nil {
			return err
		}
		if t.settings.PreserveHeader && c.Role == "header" {
			definition := *property.PreservedHeader
			definition.Sensitive = slices.ContainsFunc(fields, func(f property.Field) bool { return f.Sensitive })
			inherited.Set(property.Property{Definition: &definition, Value: string(xmldoc.Append(nil, c.Document)), Origin: c.Role})
		}
	}
	t.within = within
	t.inherited = t.onlyWanted(inherited)
	return nil
}

var roleNames = map[interchange.Role]string{interchange.Header: "header", interchange.Trailer: "trailer", interchange.Filler: "filler"}

// takeFrame takes in a header, a trailer or filler. An error in one fails the interchange.
func (t *intake) takeFrame() error {
	item := t.item
	if item.Role == interchange.Trailer {
		t.found.trailer = t.Encoding.Restore(nil, t.itemText())
	}
	if t.isObserved {
		frame := &message.Lent{Document: item.Document, Span: item.Span, Located: true}
		t.Run.Sink.Observe(&outcome.Observation{Stage: t.stage, Lent: frame, Source: t.lane.Source, Role: roleNames[item.Role]})
	}
	if item.Failure != nil {
		return item.Failure
	}
	if t.isAudited {
		t.auditFrame()
	}
	if item.Role == interchange.Filler {
		return nil
	}
	return t.promoter.Check(item.Document.FirstElement())
}

func (t *intake) itemText() string { return t.lane.Source.Text[t.item.Span.Start:t.item.Span.End] }

// Commit publishes what Process left waiting, and frees the lane for another window.
func (t *intake) Commit(b *interchange.Batch) error {
	defer t.lane.Reset()
	t.lane.Ahead = nil
	run := t.Run
	if err := run.Interrupted(); err != nil {
		return err
	}
	if err := t.reportWarnings(b); err != nil {
		return err
	}
	var refusal *diag.Diagnostic
	if t.waitsForItsTurn(b) {
		refusal = t.processInTurn(b)
	}
	run.Summary.Read += t.found.messages
	if refusal != nil {
		// It may have cut a commit short, so the lane must not be committed again.
		return refusal
	}
	t.foundLast = t.foundLast || t.found.hasLast
	t.totals.add(&t.found.totals)
	if t.found.trailer != nil {
		run.Suspended.SetTrailer(t.found.trailer)
	}
	if err := t.lane.Commit(); err != nil {
		// The rest of the window does not count, since where a window ends can differ from run to run.
		run.Summary.Read = cmp.Or(t.lane.StoppedAt, run.Summary.Read)
		return err
	}
	fatal := diag.From(t.found.fatal)
	if len(fatal) == 0 {
		fatal = diag.From(b.Err)
	}
	for _, d := range fatal {
		t.lane.Settle(d.In(&b.Source), &b.Source)
	}
	return fatal.Err()
}

// reportWarnings reports the first of each code. In a drop folder, a missing final line end is an error.
func (t *intake) reportWarnings(b *interchange.Batch) error {
	for _, warning := range b.Warnings {
		if warning.Code == "no-final-line-end" && t.Run.Sink.Unattended {
			warning.Severity = diag.Error
			return warning.Hintf("the upload may have stalled; if the file is whole, add the line end and drop it in again").In(&b.Source)
		}
		if !t.warned[warning.Code] {
			t.warned[warning.Code] = true
			t.lane.Settle(warning.In(&b.Source), &b.Source)
			t.Run.Note(warning)
		}
	}
	return nil
}
