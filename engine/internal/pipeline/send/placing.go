package send

import (
	"io"

	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
)

// A sink that has Placed is told where each message stands in its output. The sender notes the message's row on its event,
// and the outlet adds the offset when it commits that. So a message that was taken back has no place.

// notePlacement is for the message that has just been observed, and that will start at an offset in the event's data.
func (s *sender) notePlacement(e *lane.Event, offset int) {
	if s.isPlacing() {
		parcelOf(e).placement = outcome.Placement{Row: int32(s.lane.Run.Sink.Row(s.Stage)), Offset: int32(offset), Length: int32(len(s.text))}
	}
}

func (s *sender) isPlacing() bool {
	sink := &s.lane.Run.Sink
	return sink.Placed != nil || sink.Sent != nil
}

// observeSpooled is for a message that is written straight from its spool.
func (s *sender) observeSpooled(e *lane.Event, m *message.Lent) (err error) {
	s.lane.Observe(s.Stage, m)
	if !s.isPlacing() {
		return nil
	}
	s.notePlacement(e, 0)
	p := parcelOf(e)
	p.longSize, err = p.long.WriteTo(io.Discard)
	p.placement.Length = int32(p.longSize)
	return err
}

func (o *outlet) placeAlone(file outcome.File, e *lane.Event) {
	if placed := o.outbox.run.Sink.Placed; placed != nil {
		placed(&outcome.Contents{Port: o.Stage, Name: file.Name, Size: outputSize(e), Messages: []outcome.Placement{e.Extra.(*parcel).placement}})
	}
}

func (o *outlet) placeInBatch(b *batch, e *lane.Event) {
	if o.outbox.run.Sink.Placed == nil {
		return
	}
	if len(b.placements) > 0 {
		b.size += len(b.joiner)
	}
	placement := e.Extra.(*parcel).placement
	placement.Offset = int32(b.size)
	b.placements = append(b.placements, placement)
	b.size += outputSize(e)
}

func (o *outlet) placeBatch(b *batch, headerSize int) {
	placed := o.outbox.run.Sink.Placed
	if placed == nil {
		return
	}
	for i := range b.placements {
		b.placements[i].Offset += int32(headerSize)
	}
	placed(&outcome.Contents{Port: o.Stage, Name: b.Name, Messages: b.placements})
}
