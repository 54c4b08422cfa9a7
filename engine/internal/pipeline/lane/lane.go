// Package lane lets messages be processed on every core and still leave in order.
//
// A Lane is one goroutine's way through the stages. It takes each message as far as that can go alone, and notes
// the results as events. Later the run's own goroutine commits the lane, which hands each event to whatever spans
// messages: a group, a batch, the suspended folder. A failure rewinds the lane to where its message began, which is
// all that recoverable mode needs.
package lane

import (
	"math/rand/v2"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/lifetime"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/spool"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// Handler takes a message through the rest of the stages.
type Handler func(*message.Lent) error

// Lane is one goroutine's way through the stages, with the memory that it reuses.
type Lane struct {
	Run       *Run
	XPath     xpath.Context
	Selecting property.Selecting
	Filtering property.Filtering
	Printer   xmldoc.Printer
	Env       dotnet.Env
	guids     rand.PCG

	// Source is the window being processed. A group's lane has none, and blames the place where the group Began.
	Source *diag.Source
	Began  diag.Location
	// Recoverable says that a failure costs only its own message. Cost overrides it for the failure at hand.
	Recoverable bool
	Cost        Cost
	// AppendOriginals appends, in the stored form, the input that the current message came from.
	AppendOriginals func(dst []byte) []byte
	warnings        diag.List
	latestFailure   *diag.Diagnostic
	// shown is lent to the sink's observer.
	shown outcome.Observation

	// Stream is output that needs no event, since it goes straight to the run's stream.
	Stream []byte
	// Held and properties keep what events point to. They only ever grow until the lane is reset.
	Held       []byte
	properties property.List
	events     []Event
	reports    reports
	spool      *spool.Store
	// Resets counts the calls of Reset.
	Resets int

	// Ahead is the batch at hand while earlier ones may still be processed too, and otherwise nil.
	Ahead *interchange.Batch
	// IsInTurn says that the lane is on the run's own goroutine, and that all before it has been committed.
	IsInTurn bool
	// earlyFailure is what CommitEarly met, for Commit to return.
	earlyFailure error
	// StoppedAt is the Seq of the message at which a commit failed, if that is known, or else 0.
	StoppedAt int
}

// Event is a result that must wait for its turn. Apart from To, its fields are what sender and receiver agree on.
type Event struct {
	To  Committer
	Seq int
	// Offset is the message's, in the lane's window.
	Offset     int
	Key        string
	Data       []byte
	Properties property.List
	Extra      any

	// after is how much that needs no event comes before this one.
	after written
}

// Committer takes events in input order, on the run's own goroutine. It must copy what it keeps.
// If an event of several messages fails, it sets Seq to the one at which that happened.
type Committer interface {
	Commit(from *Lane, e *Event) error
}

// New returns an empty lane.
func (r *Run) New() *Lane {
	l := &Lane{Run: r}
	l.Env = dotnet.Env{Now: r.Now, NewGUID: func() [16]byte { return nextGUID(&l.guids) }, Interrupt: r.Interrupted}
	return l
}

// Add notes an event.
func (l *Lane) Add(e Event) {
	e.after = l.written()
	l.events = append(l.events, e)
}

// written measures the output that needs no event: the lane's Stream, and its messages as JSON lines and as copies.
type written struct{ stream, lines, copies int }

func (l *Lane) written() written {
	return written{len(l.Stream), len(l.reports.lines), len(l.reports.copies)}
}

// Commit carries out the lane's events, in order.
func (l *Lane) Commit() error {
	if failure := l.earlyFailure; failure != nil {
		// A rerun goes on to other windows.
		l.earlyFailure = nil
		return failure
	}
	var done written
	for i := range l.events {
		e := &l.events[i]
		if e.after != done {
			if err := l.write(done, e.after); err != nil {
				return err
			}
			done = e.after
		}
		if err := e.To.Commit(l, e); err != nil {
			l.StoppedAt = e.Seq
			return err
		}
	}
	return l.write(done, l.written())
}

// CommitEarly keeps the results of one message from piling up, if the lane is in turn. They can then not be rewound,
// so it is only for a message that can no longer fail without its interchange.
// It reports whether the interchange goes on. If not, Commit will say why.
func (l *Lane) CommitEarly() (goesOn bool) {
	const mostBytes, mostResults = 256 << 10, 2000
	size := len(l.Stream) + len(l.Held) + len(l.reports.lines)
	results := len(l.events) + len(l.reports.copies)
	if l.IsInTurn && (l.Run.CommitsEach || size >= mostBytes || results >= mostResults) {
		l.earlyFailure = l.Commit()
		// The message's properties may point into what is held.
		l.Held = nil
		l.Reset()
	}
	return l.earlyFailure == nil
}

func (l *Lane) write(from, to written) error {
	if to.lines > from.lines {
		if _, err := l.Run.Sink.JSON.Write(l.reports.lines[from.lines:to.lines]); err != nil {
			return err
		}
	}
	if err := l.Run.writeStream(l.Stream[from.stream:to.stream]); err != nil {
		return err
	}
	return l.giveCopies(l.reports.copies[from.copies:to.copies])
}

// Reset forgets what has been committed, and ends the life of all that was held.
func (l *Lane) Reset() {
	l.Resets++
	l.Stream = lifetime.Recycle(l.Stream)
	l.Held = lifetime.Recycle(l.Held)
	l.properties = l.properties[:0]
	l.reports.reset()
	l.events = l.events[:0]
	if l.spool != nil {
		// Its file has served by now, so failing to close it harms no result.
		_ = l.spool.Close()
		l.spool = nil
	}
}

// NewSpool returns a buffer that spills to disk, and lasts until the lane is reset.
func (l *Lane) NewSpool() *spool.Buffer {
	if l.spool == nil {
		l.spool = new(spool.Store)
	}
	return l.spool.New()
}

// Mark is a point to which a lane can be rewound. The zero value is its start.
type Mark struct {
	written
	// These are small because the compiler keeps no more than four words in registers, and each message takes a mark.
	events, resets int32
}

// Mark returns the present point.
func (l *Lane) Mark() Mark { return Mark{l.written(), int32(len(l.events)), int32(l.Resets)} }

// Rewind takes back all that a failed message did, so that running it again duplicates nothing.
func (l *Lane) Rewind(m Mark) {
	if m.resets != int32(l.Resets) {
		m = Mark{}
	}
	l.Stream = l.Stream[:m.stream]
	l.reports.lines = l.reports.lines[:m.lines]
	l.reports.dropCopies(m.copies)
	l.events = l.events[:m.events]
}

// Hold keeps what a function appends until the lane is reset.
func (l *Lane) Hold(appendTo func([]byte) []byte) []byte {
	start := len(l.Held)
	l.Held = appendTo(l.Held)
	return l.HeldSince(start)
}

// HeldSince returns what has been appended to Held since it had some length.
func (l *Lane) HeldSince(start int) []byte { return slices.Clip(l.Held[start:]) }

// HoldText keeps a text until the lane is reset.
func (l *Lane) HoldText(text string) string {
	start := len(l.Held)
	l.Held = append(l.Held, text...)
	return xmldoc.String(l.HeldSince(start))
}

// HoldProperties keeps a context until the lane is reset.
func (l *Lane) HoldProperties(list property.List) property.List {
	start := len(l.properties)
	for _, p := range list {
		p.Value = l.HoldText(p.Value)
		l.properties = append(l.properties, p)
	}
	return slices.Clip(l.properties[start:])
}

// Observe shows a message as it leaves a stage, to a sink that asked.
func (l *Lane) Observe(at *stage.Stage, m *message.Lent) {
	if l.Run.IsObserved() {
		l.pass(at, m)
	}
}

func (l *Lane) pass(at *stage.Stage, m *message.Lent) {
	if tally := l.Run.Sink.Tally; tally != nil {
		tally.Count(at, m)
	} else {
		l.show(at, m, nil)
	}
}

// ObserveSkipped is Observe for a message that a step's filter has let pass.
func (l *Lane) ObserveSkipped(at *stage.Stage, m *message.Lent) {
	if l.Run.IsObserved() {
		l.Run.Sink.Observe(&outcome.Observation{Stage: at, Lent: m.Reported(), Source: l.Source, IsSkipped: true})
	}
}

func (l *Lane) show(at *stage.Stage, m *message.Lent, failure diag.List) {
	// The other fields stay empty. Under WebAssembly, assigning the whole struct costs a twentieth of a plain run.
	l.shown.Stage = at
	l.shown.Lent = m.Reported()
	l.shown.Source = l.Source
	l.shown.Failure = failure
	l.Run.Sink.Observe(&l.shown)
}
