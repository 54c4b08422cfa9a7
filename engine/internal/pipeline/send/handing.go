package send

import (
	"io"

	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
)

// A sink that has Sent is handed each message's bytes, and puts the files together itself if it wants them.
// So no batch waits in memory, and a run that repeats some of another's messages needs none of that one's batches.

// handAlone hands over a message that is a file of its own.
func (o *outlet) handAlone(e *lane.Event) error {
	name, repeat := o.nextName(e)
	return o.hand(e, outcome.Sent{Name: name, Repeat: repeat})
}

// handFromBatch hands over a message of a batch. A run that is a repeat has no batches, and gives an empty one.
func (o *outlet) handFromBatch(e *lane.Event, key string, b *batch) error {
	return o.hand(e, outcome.Sent{Batch: key, Name: b.Name, Joiner: b.joiner})
}

func (o *outlet) hand(e *lane.Event, sent outcome.Sent) error {
	o.sent = sent
	o.sent.Port = o.Stage
	o.sent.Placement = parcelOf(e).placement
	o.sent.Content = (*content)(e)
	return o.outbox.run.Sink.Sent(&o.sent)
}

// content is all that an event to an outlet holds.
type content lane.Event

// Size implements outcome.Content.
func (c *content) Size() int { return outputSize((*lane.Event)(c)) }

// Write implements outcome.Content.
func (c *content) Write(w io.Writer) error { return writeOutput(w, (*lane.Event)(c)) }

// Rewind tells a run that is a repeat how many files each port had written, by stage, before the messages that come next.
func (o *Outbox) Rewind(files []int) {
	for _, port := range o.outlets {
		if port.Stage.Index < len(files) {
			port.files = files[port.Stage.Index]
		}
	}
}
