package lane

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/format/jsonlines"
	"github.com/debatch/debatch/engine/internal/lifetime"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/outcome"
)

// reports are the outcomes of a lane's messages, in each form that the sink may ask for.
// If appending moves the records, earlier events still point at the old ones, which are unchanged.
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
	r.dropCopies(0)
}

// dropCopies keeps only the first few. The others must be free to go when the sink lets them.
func (r *reports) dropCopies(kept int) {
	clear(r.copies[kept:])
	r.copies = r.copies[:kept]
}

// Record notes a message's outcome, for a sink that asked. The record is only borrowed.
func (l *Lane) Record(r *outcome.Record) {
	sink, reports := &l.Run.Sink, &l.reports
	r.Properties = r.Properties.Agreed()
	if sink.JSON != nil {
		const roomForProperties = 4 << 10
		reports.lines = memory.Grow(reports.lines, len(r.Body)+len(r.Body)/8+roomForProperties)
		reports.lines = reports.lineWriter.Append(reports.lines, r)
	}
	if sink.Copy != nil {
		count := len(reports.copies)
		reports.copies = slices.Grow(reports.copies, 1)[:count+1]
		reports.copier.CopyInto(&reports.copies[count], r)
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

func (l *Lane) giveCopies(copies []outcome.Copy) error {
	for i := range copies {
		l.Run.noteGarbage()
		if err := l.Run.Sink.Copy(&copies[i]); err != nil {
			l.StoppedAt = copies[i].Seq
			return err
		}
	}
	return nil
}

type recordGiver struct{}

func (recordGiver) Commit(l *Lane, e *Event) error {
	return l.Run.Sink.Record(e.Extra.(*outcome.Record))
}
