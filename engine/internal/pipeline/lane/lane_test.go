package lane

import (
	"errors"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/property"
)

// echo writes an event's data to the run's stream.
type echo struct{}

func (echo) Commit(l *Lane, e *Event) error { return l.Run.writeStream(e.Data) }

func TestEventsAndTheStreamKeepTheirOrderAndARewindLeavesNoTrace(t *testing.T) {
	var out strings.Builder
	run := NewRun(Options{Context: t.Context(), Sink: outcome.Sink{Stream: &out}, Catalog: property.NewCatalog()})
	l := run.New()
	write := func(streamed, queued string) {
		l.Stream = append(l.Stream, streamed...)
		l.Add(Event{To: echo{}, Data: []byte(queued)})
	}
	write("a", "b")
	mark := l.Mark()
	write("lost", "lost")
	l.Rewind(mark)
	write("c", "d")
	l.Stream = append(l.Stream, 'e')
	if err := errors.Join(l.Commit(), run.Stream.Flush()); err != nil || out.String() != "abcde" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestWhatAFailureCosts(t *testing.T) {
	for _, c := range []struct {
		recoverable bool
		cost        Cost
		failsAll    bool
	}{{false, AsUsual, true}, {true, AsUsual, false}, {false, OnlyItself, false}, {true, TheInterchange, true}} {
		run := NewRun(Options{Context: t.Context(), Catalog: property.NewCatalog()})
		run.Summary.Read = 2
		l := run.New()
		l.Recoverable, l.Cost = c.recoverable, c.cost
		l.Suspend(&message.Lent{Seq: 1}, diag.Errorf("io", "no"), (&message.Original{Seq: 1}).AppendStored(nil))
		run.Do(l.Commit)
		if got := run.Close(); got.Failed != c.failsAll || !c.failsAll && got.Delivered != 1 {
			t.Errorf("%+v gave %+v", c, got)
		}
	}
}
