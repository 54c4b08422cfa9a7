package lane

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/format/jsonlines"
	"github.com/debatch/debatch/engine/internal/lifetime"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/outcome"
)

// reports are the outcomes of a lane's messages, in each form that the sink may ask for.
// If appending moves the records or the copies, earlier events still point at the old ones, which are unchanged.
type reports struct {
	lines      []byte
	lineWriter jsonlines.RecordWriter
	records    []outcome.Record
	copies     []outcome.Copy
	copier     outcome.Copier
}

func (r *reports) reset() {
	r.lines = lifetime.Recycle(r.lines)
	r.records = r.records[:0]
	// The copies are the sink's now, and must be free to go when it lets them.
	clear(r.copies)
	r.copies = r.copies[:0]
}

// Record notes a message's outcome, for a sink that asked. The record is only borrowed.
func (l *Lane) Record(r *outcome.Record) {
	sink, reports := &l.Run.Sink, &l.reports
	r.Properties = r.Properties.Agreed()
	if sink.JSON != nil {
		if len(r.Body) >= memory.Large {
			reports.lines = memory.Grow(reports.lines, len(r.Body)+len(r.Body)/8)
		}
		reports.lines = reports.lineWriter.Append(reports.lines, r)
	}
	if sink.Copy != nil {
		reports.copies = append(reports.copies, outcome.Copy{})
		made := &reports.copies[len(reports.copies)-1]
		reports.copier.CopyInto(made, r)
		l.Add(Event{To: copyGiver{}, Extra: made})
	}
	if sink.Record != nil {
		reports.records = append(reports.records, *r)
		held := &reports.records[len(reports.records)-1]
		held.Body = l.Hold(func(dst []byte) []byte { return memory.Append(dst, r.Body...) })
		held.Properties = l.HoldProperties(r.Properties)
		held.Ports = slices.Clone(r.Ports)
		l.Add(Event{To: recordGiver{}, Extra: held})
	}
}

type copyGiver struct{}

func (copyGiver) Commit(l *Lane, e *Event) error {
	l.Run.noteGarbage()
	return l.Run.Sink.Copy(e.Extra.(*outcome.Copy))
}

type recordGiver struct{}

func (recordGiver) Commit(l *Lane, e *Event) error {
	return l.Run.Sink.Record(e.Extra.(*outcome.Record))
}
