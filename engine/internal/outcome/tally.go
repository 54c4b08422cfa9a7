package outcome

import (
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Tally counts messages for an observer that wants no more of them. Under WebAssembly, calling that for each message at each
// stage would take a tenth of a plain run.
type Tally struct {
	// Counters has those of each stage, by its index.
	Counters []Counters
	Latest   Sighting
}

// Counters both rise with each message that leaves a stage. The observer adds to Rows whatever else it sees there.
type Counters struct{ Messages, Rows *int }

// Sighting is a message at a stage.
type Sighting struct {
	Stage    *stage.Stage
	Seq      int
	Document xmldoc.Node
}

// Count notes that a message has left a stage.
func (t *Tally) Count(at *stage.Stage, m *message.Lent) {
	counters := t.Counters[at.Index]
	*counters.Messages++
	*counters.Rows++
	t.Latest.Stage = at
	t.Latest.Seq = m.Seq
	t.Latest.Document = m.Document
}
