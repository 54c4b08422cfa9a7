package interchange

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Batch is a window whose place in the file is settled.
type Batch struct {
	Window
	// Source resolves the window's spans.
	Source diag.Source
	// Preceding counts the Body items of earlier batches.
	Preceding int
	// Err ends the interchange after this batch's items.
	Err error

	// began is the state in which the window was parsed.
	began State
	// turns is set while the batch is being processed.
	turns *turns
}

// Handler takes batches through two phases. Each has its own Handler, used for one batch at a time.
type Handler interface {
	// Process runs on any goroutine, while other batches are processed too.
	Process(b *Batch)
	// Commit runs on the goroutine that called Read, in input order. An error stops the reading.
	Commit(b *Batch) error
}

// Options say how to read one interchange.
type Options struct {
	// Source names the file and says what precedes its text, such as a byte order mark.
	Source diag.Source
	// NewParser and NewHandler are called from several goroutines at once.
	NewParser  func() Parser
	NewHandler func() Handler
	// Size is that of the input in its own encoding, or 0 if it is not known.
	Size int64
	// Serial keeps all the work on the calling goroutine.
	Serial bool
	// WindowSize replaces the usual number of bytes read at a time.
	WindowSize int
	// SeeksLast says that a handler takes the last message to be in the Final window, which a tiny one need not hold.
	SeeksLast bool
	// Spare, if not nil, lends the parser and the memory of the last input that was read with it.
	Spare *Spare
}

// Spare saves setting up a parser and its buffers for each of many small inputs. It serves one goroutine and one
// NewParser. The zero value is ready to use.
type Spare struct{ slot *slot }

// IsEmpty reports whether the last input left nothing, because it was large or failed.
func (s *Spare) IsEmpty() bool { return s.slot == nil }

// take returns the slot that is kept, or else a new one.
func (s *Spare) take() *slot {
	if s == nil || s.IsEmpty() {
		return &slot{}
	}
	kept := s.slot
	s.slot = nil
	return kept
}

const (
	// A window and its trees should stay in a core's own cache.
	windowSize = 64 << 10
	// Most files are small, and should not pay for a whole window.
	firstRead = 4 << 10
	maxCores  = 8
	// A second slot lets a core go on while its last window waits to be committed.
	slotsPerCore = 2
	// maxNodesMidway limits a message that begins more than MaxMessage before the end of its input.
	maxNodesMidway = 3_000_000
)

type reader struct {
	Options
	input io.Reader

	reading sync.Mutex
	ahead   []byte       // read, but beyond the last window's limit
	guessed bool         // ahead starts at a guess
	last    chan handoff // where the last window cut leaves its handoff
	ended   bool

	// Later slots start with room for a little more than the first window held, since growing leaves garbage.
	usualNodes, usualItems int

	settled atomic.Pointer[State] // the latest true State, or nil while guessing is pointless
	stopped atomic.Bool
	turns   turns
}

// slot holds one window at a time, with the memory that is reused for the next.
// It belongs to one goroutine, which also allocates that memory, so that no two cores write to one cache line.
type slot struct {
	Batch
	home    chan *slot // where it waits for its goroutine
	parser  Parser
	handler Handler
	cursor  diag.Cursor

	buffer   []byte
	lent     []byte // a copy of the text, where lifetimes are checked
	limit    int
	final    bool
	guessed  bool
	tooDense *diag.Diagnostic
	readErr  error
	from, to chan handoff
	done     chan struct{}
}

// Read passes all of input, which is UTF-8, through handlers.
func Read(ctx context.Context, input io.Reader, o Options) error {
	r := &reader{Options: o, input: input, last: make(chan handoff, 1)}
	r.turns.changed.L = &r.turns.mutex
	if r.WindowSize == 0 {
		r.WindowSize = o.usualWindowSize()
	}
	r.last <- handoff{before: o.Source.Before}
	first := o.Spare.take()
	r.equip(first)
	for r.cut(first) {
		r.parse(first)
		if err := r.commit(ctx, first); err != nil {
			return err
		}
		// After a larger input the slot has grown, and its memory is better given back.
		if o.Spare != nil && first.final && first.Source.Before == o.Source.Before && len(first.Text) <= windowSize {
			o.Spare.slot = first
		}
		if !r.Serial && !r.ended && runtime.GOMAXPROCS(0) > 1 {
			return r.readInParallel(ctx, first)
		}
	}
	return nil
}

func (r *reader) equip(s *slot) {
	if s.parser == nil {
		s.parser = r.NewParser()
		s.done = make(chan struct{}, 1)
	}
	s.handler = r.NewHandler()
}

func (r *reader) commit(ctx context.Context, s *slot) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	err := s.handler.Commit(&s.Batch)
	s.endLoan()
	return err
}

// readInParallel keeps one goroutine on each core, the caller among them, which also commits. A goroutine
// more would have to be woken for every window, and waking costs a good part of what a window does.
func (r *reader) readInParallel(ctx context.Context, first *slot) error {
	cores := min(runtime.GOMAXPROCS(0), maxCores)
	r.usualNodes = first.Tree.Len() + first.Tree.Len()/8
	r.usualItems = len(first.Items) + len(first.Items)/8
	inOrder := make(chan *slot, cores*slotsPerCore)
	homes := make([]chan *slot, cores)
	var helpers sync.WaitGroup
	for i := range homes {
		home := make(chan *slot, slotsPerCore)
		homes[i] = home
		for range slotsPerCore {
			home <- &slot{home: home}
		}
		if i > 0 {
			helpers.Go(func() {
				for s := range home {
					r.work(s, inOrder)
				}
			})
		}
	}
	defer func() {
		r.stopped.Store(true)
		for _, home := range homes {
			close(home)
		}
		helpers.Wait()
	}()
	<-homes[0]
	for oldest := first; !oldest.final; {
		cmp.Or(oldest.home, homes[0]) <- oldest
		oldest = r.workUntilDone(homes[0], inOrder)
		if err := r.commit(ctx, oldest); err != nil {
			return err
		}
		oldest.shrink()
	}
	return nil
}

// shrink lets go of what a long message has left in a slot. The next such message, or the next try at this one,
// will probably fall to another slot.
func (s *slot) shrink() {
	switch {
	case len(s.Text) >= memory.Large:
		*s = slot{home: s.home, final: s.final}
	case len(s.Text) > 8*windowSize && len(s.Items) == 0:
		s.Tree = xmldoc.Tree{}
	}
}

// workUntilDone returns the oldest window once it has been processed, and works on others meanwhile.
func (r *reader) workUntilDone(free, inOrder chan *slot) *slot {
	var oldest *slot
	for {
		// A nil channel is never ready, so each is nil while its case must not be chosen.
		next, done := inOrder, (chan struct{})(nil)
		if oldest != nil {
			next, done = nil, oldest.done
		}
		available := free
		if len(next)+len(done) > 0 {
			available = nil // Committing comes first.
		}
		select {
		case oldest = <-next:
		case <-done:
			return oldest
		case s := <-available:
			r.work(s, inOrder)
		}
	}
}

// work takes the next window, if there is one, as far as its commit.
func (r *reader) work(s *slot, inOrder chan<- *slot) {
	if s.parser == nil {
		r.equip(s)
		s.Tree.Reserve(r.usualNodes)
		s.Items = make([]Item, 0, r.usualItems)
	}
	r.reading.Lock()
	more := r.cut(s)
	if more {
		inOrder <- s
	}
	r.reading.Unlock()
	if more {
		r.parse(s)
		s.done <- struct{}{}
	}
}

// cut fills a slot with the next window, and reports whether there was one.
func (r *reader) cut(s *slot) bool {
	if r.ended || r.stopped.Load() {
		return false
	}
	s.buffer, s.readErr = r.fill(append(s.buffer[:0], r.ahead...))
	s.final = s.readErr != nil
	if errors.Is(s.readErr, io.EOF) {
		s.readErr = nil
	}
	r.ended = s.final
	s.from, s.to = r.last, make(chan handoff, 1)
	r.last = s.to

	// A sixteenth is held back unseen, so that a file's last message falls in its final window.
	// The sixteenth before that is for looking ahead.
	visible, margin := len(s.buffer), r.WindowSize/16
	if !s.final {
		visible -= margin
	}
	s.limit = visible
	s.guessed = r.guessed
	r.guessed = false
	if state := r.settled.Load(); state != nil && !s.final {
		if at := s.parser.Guess(xmldoc.String(s.buffer[:visible]), visible-margin-1, *state); at > 0 {
			s.limit, r.guessed = at, true
		}
	}
	r.ahead = append(r.ahead[:0], s.buffer[s.limit:]...)
	s.buffer = s.buffer[:visible]
	return true
}

// fill appends one window's worth of input, or returns what ended it first.
func (r *reader) fill(buffer []byte) ([]byte, error) {
	for want := len(buffer) + r.WindowSize; len(buffer) < want; {
		if len(buffer) == cap(buffer) {
			size := want + r.WindowSize/4
			if len(buffer) == 0 {
				size = min(size, firstRead)
			}
			buffer = append(make([]byte, 0, size), buffer...)
		}
		n, err := r.input.Read(buffer[len(buffer):min(want, cap(buffer))])
		buffer = buffer[:len(buffer)+n]
		if err != nil {
			return buffer, err
		}
	}
	return buffer, nil
}
