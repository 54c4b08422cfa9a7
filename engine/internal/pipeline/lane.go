package pipeline

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/totals"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// lane is one goroutine's way through the steps and ports, with the memory that it reuses.
type lane struct {
	run       *Run
	xpath     xpath.Context
	selecting property.Selecting
	filtering property.Filtering
	env       dotnet.Env
	guids     rand.PCG

	// source is the window being processed. A group's lane has none, and blames the place where the group began.
	source *diag.Source
	began  diag.Location
	// recoverable says that a failure costs only its own message.
	recoverable bool
	// failureCost overrides recoverable for the failure that is on its way to be suspended.
	failureCost failureCost
	// originals appends the stored form of the input that the current message came from.
	originals func(dst []byte) []byte
	warnings  diag.List

	// What awaits the commit. Events point into held and properties, which only ever grow until then.
	stream     []byte
	held       []byte
	properties property.List
	records    []Record
	events     []event
	resets     int
}

type eventKind uint8

const (
	joinEvent    eventKind = iota // arrival joins the group named key, at step target
	outputEvent                   // data is the file named key, of port target
	batchEvent                    // data is a message for the batch of port target
	recordEvent                   // the lane's record number target is the outcome of a message
	jsonEvent                     // data is such a record as a line of JSON
	suspendEvent                  // a message has failed, and data holds its originals
	reportEvent                   // warnings about a message
)

// event is a result that must wait for its turn.
type event struct {
	kind       eventKind
	target     int
	seq        int
	offset     int // of the message in the lane's window
	streamed   int // how much of the lane's stream comes first
	key        string
	data       []byte
	properties property.List
	arrival    *arrival
	*detail
}

// detail is the part of an event that most do without.
type detail struct {
	diagnostics diag.List
	tally       *totals.Tally
	stored      *storedGroup
	// isIsolated says that the interchange goes on.
	isIsolated bool
}

func (r *Run) newLane() *lane {
	l := &lane{run: r}
	l.env = dotnet.Env{Now: r.plan.now, NewGUID: func() [16]byte { return nextGUID(&l.guids) }, Interrupt: r.interrupted}
	return l
}

// rest returns the lane's way from a step to the end.
func (l *lane) rest(from int) handler {
	steps := l.run.plan.steps
	if from == len(steps) {
		return l.newRouter().route
	}
	return steps[from].bind(l, from+1, l.rest(from+1))
}

// reset forgets what has been committed.
func (l *lane) reset() {
	l.resets++
	l.stream, l.held, l.properties, l.records, l.events = l.stream[:0], l.held[:0], l.properties[:0], l.records[:0], l.events[:0]
}

func (l *lane) add(e event) {
	e.streamed = len(l.stream)
	l.events = append(l.events, e)
}

// record notes a message's outcome for those who asked. Its body must be held already.
func (l *lane) record(r *Record) {
	r.Properties = r.Properties.Agreed()
	if l.run.sink.JSON != nil {
		start := len(l.held)
		l.held = appendRecord(l.held, r)
		l.add(event{kind: jsonEvent, data: l.heldSince(start)})
	}
	if l.run.sink.Record != nil {
		l.records = append(l.records, *r)
		held := &l.records[len(l.records)-1]
		held.Properties, held.Ports = l.holdProperties(r.Properties), slices.Clone(r.Ports)
		l.add(event{kind: recordEvent, target: len(l.records) - 1})
	}
}

type laneMark struct{ stream, events int }

func (l *lane) mark() laneMark { return laneMark{len(l.stream), len(l.events)} }

// rewind takes back all that a failed message did, so that running it again duplicates nothing.
func (l *lane) rewind(m laneMark) { l.stream, l.events = l.stream[:m.stream], l.events[:m.events] }

// hold keeps what a function appends until the commit.
func (l *lane) hold(appendTo func([]byte) []byte) []byte {
	start := len(l.held)
	l.held = appendTo(l.held)
	return l.heldSince(start)
}

func (l *lane) heldSince(start int) []byte { return l.held[start:len(l.held):len(l.held)] }

func (l *lane) holdText(text string) string {
	start := len(l.held)
	l.held = append(l.held, text...)
	return xmldoc.String(l.heldSince(start))
}

func (l *lane) holdProperties(list property.List) property.List {
	start := len(l.properties)
	for _, p := range list {
		p.Value = l.holdText(p.Value)
		l.properties = append(l.properties, p)
	}
	return slices.Clip(l.properties[start:])
}

// fail places an error in the input, on behalf of the stage in which a message met it.
func (l *lane) fail(stage int, m *Message, err error) error {
	list := l.place(m, diag.From(err))
	if l.run.sink.Observe != nil {
		l.show(stage, m, list)
	}
	return list
}

// warn keeps warnings for the message's record.
func (l *lane) warn(m *Message, warnings diag.List) {
	if len(warnings) > 0 {
		l.warnings = append(l.warnings, l.place(m, warnings)...)
	}
}

func (l *lane) place(m *Message, list diag.List) diag.List {
	placed := make(diag.List, len(list))
	for i, shared := range list {
		d := *shared
		d.Notes = slices.Clone(d.Notes)
		inArtefact := d.Line > 0
		switch {
		case l.source == nil && inArtefact:
			d.Notef("group", l.began, "%s", m.Group.describe())
		case l.source == nil:
			d.Location = l.began
			d.Notef("group", diag.Location{}, "%s, beginning on this line", m.Group.describe())
		case inArtefact:
			d.NoteAt("input", m.Span, "message %d", m.Seq).In(l.source)
		case d.Pending() && m.located:
			d.In(l.source)
		default:
			d.At(m.Span).In(l.source)
		}
		l.run.trials.settle(&d, l.source)
		l.run.mask(&d)
		placed[i] = &d
	}
	return placed
}

func (l *lane) observe(stage int, m *Message) {
	if l.run.sink.Observe != nil {
		l.show(stage, m, nil)
	}
}

func (l *lane) show(stage int, m *Message, failure diag.List) {
	l.run.sink.Observe(&Observation{Stage: stage, Message: m.reported(), Source: l.source, Located: m.located, Failure: failure})
}

// isolates reports whether the failure at hand costs only its own message.
func (l *lane) isolates() bool {
	return l.failureCost == costsOnlyItself || l.failureCost == costsAsUsual && l.recoverable
}

// suspend notes the failure of a message that came from some originals, and reports whether the interchange goes on.
func (l *lane) suspend(m *Message, err error, originals []byte) (isIsolated bool) {
	d := &detail{diagnostics: append(l.takeWarnings(), diag.From(err)...), isIsolated: l.isolates()}
	l.failureCost = costsAsUsual
	if l.run.keepsRecords {
		body := l.hold(func(dst []byte) []byte { return appendOwnBytes(dst, originals) })
		l.record(&Record{Seq: m.Seq, Status: Suspended, Body: body, Properties: m.Properties, Diagnostics: d.diagnostics, Group: m.Group})
	}
	l.add(event{kind: suspendEvent, data: originals, detail: d})
	return d.isIsolated
}

// sendPart passes on one of several messages made from one. If it fails, it is suspended alone.
func (l *lane) sendPart(part *Message, next handler) error {
	mark := l.mark()
	err := next(part)
	if err == nil || !l.isolates() {
		return err
	}
	l.rewind(mark)
	l.suspend(part, err, l.holdOriginals(part))
	return nil
}

// holdOriginals returns what would run a message again, in the stored form of originals.
func (l *lane) holdOriginals(m *Message) []byte {
	switch {
	case m.originals != nil:
		return m.originals
	case m.part.Valid():
		xml := xmldoc.Append(nil, m.part)
		return l.hold(partOriginal(l.run.sourceName, m.Seq, xml).append)
	}
	return l.hold(l.originals)
}

func (l *lane) reportWarnings() {
	if len(l.warnings) > 0 {
		l.add(event{kind: reportEvent, detail: &detail{diagnostics: l.takeWarnings()}})
	}
}

func (l *lane) takeWarnings() diag.List {
	warnings := l.warnings
	l.warnings = nil
	return warnings
}

// seedGUIDs makes the GUIDs that follow depend on the message alone, and so not on how the work was shared out.
func (l *lane) seedGUIDs(m *Message, stage int) {
	l.guids.Seed(l.run.seed[0]+uint64(m.Seq)*0x9E3779B97F4A7C15, l.run.seed[1]+(m.branch<<16+uint64(stage))*0xD1B54A32D192ED03)
}

func nextGUID(from *rand.PCG) (id [16]byte) {
	binary.BigEndian.PutUint64(id[:8], from.Uint64())
	binary.BigEndian.PutUint64(id[8:], from.Uint64())
	id[6], id[8] = id[6]&0x0F|0x40, id[8]&0x3F|0x80
	return id
}
