package lane

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/filename"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Cost says what one failure takes with it.
type Cost uint8

// The costs.
const (
	// AsUsual leaves it to the receive port's recoverable setting.
	AsUsual Cost = iota
	OnlyItself
	TheInterchange
)

// Fail places an error in the input, on behalf of the stage in which a message met it.
// One that has just been placed stays as it is, since a port's own map fails before the port does.
func (l *Lane) Fail(at *stage.Stage, m *message.Lent, err error) error {
	list := diag.From(err)
	if list[0] == l.latestFailure {
		return list
	}
	list = l.place(m, list)
	l.latestFailure = list[0]
	if l.Run.IsObserved() {
		l.show(at, m, list)
	}
	return list
}

// Warn keeps warnings for the message's record.
func (l *Lane) Warn(m *message.Lent, warnings diag.List) {
	if len(warnings) > 0 {
		l.warnings = append(l.warnings, l.place(m, warnings)...)
	}
}

// Warnings returns those kept for the message at hand.
func (l *Lane) Warnings() diag.List { return l.warnings }

// ReportWarnings ends a message's warnings.
func (l *Lane) ReportWarnings() {
	if len(l.warnings) > 0 {
		l.Add(Event{To: reporter{}, Extra: l.warnings})
		l.warnings = nil
	}
}

type reporter struct{}

func (reporter) Commit(l *Lane, e *Event) error {
	l.Run.Report(e.Extra.(diag.List))
	return nil
}

// place returns copies of diagnostics that say where in the input their message is.
// One that already has a place in an artefact keeps it, and gets a note.
func (l *Lane) place(m *message.Lent, list diag.List) diag.List {
	placed := make(diag.List, len(list))
	for i, shared := range list {
		d := *shared
		d.Notes = slices.Clone(d.Notes)
		inArtefact := d.Line > 0
		switch {
		case l.Source == nil && m.Group == nil:
			// An owned message has no place in any input.
		case l.Source == nil && inArtefact:
			d.Notef("group", l.Began, "%s", m.Group)
		case l.Source == nil:
			d.Location = l.Began
			d.Notef("group", diag.Location{}, "%s, beginning on this line", m.Group)
		case inArtefact:
			d.NoteAt("input", m.Span, "message %d", m.Seq).In(l.Source)
		case d.Pending() && m.Located:
			d.In(l.Source)
		default:
			d.At(m.Span).In(l.Source)
		}
		// A group knows only where its first message is.
		if m.IsMember {
			d.Notef("input", diag.Location{}, "this is about message %d", m.Seq)
		}
		l.Settle(&d, l.Source)
		l.Run.Mask(&d)
		placed[i] = &d
	}
	return placed
}

// Settle tries the fix of a diagnostic that has its place. window is the one that it arose in, or nil after a group.
func (l *Lane) Settle(d *diag.Diagnostic, window *diag.Source) {
	if d.Fix != nil && l.Run.TryFix != nil {
		l.Run.TryFix(d, window, l.Ahead)
	}
}

// Locate places an error that arose while an event was committed.
func (l *Lane) Locate(d *diag.Diagnostic, e *Event) *diag.Diagnostic {
	if l.Source == nil {
		d.Location = l.Began
	} else {
		d.At(diag.Span{Start: e.Offset}).In(l.Source)
	}
	l.Run.Mask(d)
	return d
}

// isolates reports whether the failure at hand costs only its own message.
func (l *Lane) isolates() bool { return l.Cost == OnlyItself || l.Cost == AsUsual && l.Recoverable }

// Suspend notes the failure of a message that came from some stored originals, and reports whether the interchange goes on.
func (l *Lane) Suspend(m *message.Lent, err error, originals []byte) (isIsolated bool) {
	failure := &suspension{diagnostics: append(l.warnings, diag.From(err)...), isIsolated: l.isolates()}
	l.warnings = nil
	l.Cost = AsUsual
	if l.Run.KeepsRecords {
		start := len(l.Held)
		for stored := range message.Each(originals) {
			l.Held = memory.Append(l.Held, stored.Original().Own...)
		}
		l.Record(&outcome.Record{
			Seq:         m.Seq,
			Status:      outcome.Suspended,
			Body:        l.HeldSince(start),
			Properties:  m.Properties,
			Diagnostics: failure.diagnostics,
			Group:       m.Group,
		})
	}
	l.Add(Event{To: &l.Run.Suspended, Data: originals, Extra: failure})
	return failure.isIsolated
}

// SendPart passes on one of several messages made from one. If it fails, it is suspended alone.
func (l *Lane) SendPart(part *message.Lent, next Handler) error {
	mark := l.Mark()
	err := next(part)
	if err == nil || !l.isolates() {
		return err
	}
	l.Rewind(mark)
	l.Suspend(part, err, l.HoldOriginals(part))
	return nil
}

// HoldOriginals returns what would run a message again, in the stored form.
func (l *Lane) HoldOriginals(m *message.Lent) []byte {
	switch {
	case m.Originals != nil:
		return m.Originals
	case !m.Part.Valid():
		return l.Hold(l.AppendOriginals)
	}
	part := message.Original{Seq: m.Seq, Name: filename.SuspendedPart(l.Run.SourceName, m.Seq), IsPart: true, Own: xmldoc.Append(nil, m.Part)}
	return l.Hold(part.AppendStored)
}
