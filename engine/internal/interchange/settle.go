package interchange

import (
	"runtime/debug"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// handoff is what a window tells the next one about where parsing really stands.
type handoff struct {
	state State
	// Either some text before the next window is still unread, or some of that window has been read.
	unread []byte
	skip   int
	// retryAt is how long unread must grow before it is worth parsing again.
	retryAt int
	// tooDense is the error to give unless the input ends before that.
	tooDense *diag.Diagnostic

	before diag.Extent
	bodies int
	failed bool
}

// parse takes a slot from raw text to a processed batch. It parses on a guess while the window before is still
// being parsed, then waits for that window's handoff, and parses again if the guess was wrong.
func (r *reader) parse(s *slot) {
	var (
		assumed *State
		stop    int
		next    State
	)
	// With the handoff already there, nothing is gained by guessing it.
	if s.guessed && len(s.from) == 0 {
		assumed = r.settled.Load()
		if assumed != nil {
			stop, next = r.read(s, s.buffer, s.limit, *assumed)
		}
	}
	// The guess stands only if the window before stopped at its limit, in the state that was assumed.
	h := <-s.from
	text, limit := s.buffer, s.limit
	if assumed == nil || *assumed != h.state || len(h.unread) > 0 || h.skip > 0 || h.failed {
		if refusal := memory.Guard(func() { text, limit = h.join(s.buffer, s.limit, s.final, r.Size) }); refusal != nil {
			s.clear(xmldoc.String(h.unread), len(h.unread))
			stop, next = 0, h.state
			s.Err = refusal.At(diag.Span{})
		} else if h.failed || !s.final && (limit <= 0 || len(text) < h.retryAt) {
			// There is nothing to parse: reading has failed, the last message took all this window, or a long one needs more.
			s.clear("", 0)
			stop, next = 0, h.state
		} else if h.tooDense != nil && !s.final {
			s.clear(xmldoc.String(text), limit)
			stop = 0
			next = h.state
			s.Err = h.tooDense
		} else {
			stop, next = r.read(s, text, limit, h.state)
			h.retryAt, h.tooDense = 0, s.tooDense
			if h.tooDense != nil {
				h.retryAt = MaxMessage + 1
			}
		}
	}
	if s.readErr != nil {
		s.Err = s.readErr
	}
	s.settle(r.Source, h, stop)

	h.advance(s, text, limit, stop, next)
	// Inside a message of many windows, every guess would be wrong.
	if h.retryAt > r.WindowSize*8 {
		r.settled.Store(nil)
	} else if latest := r.settled.Load(); latest == nil || *latest != next {
		r.settled.Store(new(next))
	}
	r.turns.begin(&s.Batch)
	defer r.turns.end(&s.Batch)
	s.to <- h
	if refusal := memory.Guard(func() { s.handler.Process(&s.Batch) }); refusal != nil {
		s.Err = refusal.At(s.longestItem())
	}
}

// longestItem returns the start of the item that is most likely to have needed the memory.
func (s *slot) longestItem() diag.Span {
	var longest diag.Span
	for _, item := range s.Items {
		if item.Span.End-item.Span.Start > longest.End-longest.Start {
			longest = item.Span
		}
	}
	return diag.Span{Start: longest.Start}
}

// settle gives a parsed window its place in the input.
func (s *slot) settle(input diag.Source, h handoff, stop int) {
	s.began = h.state
	s.Preceding = h.bodies
	s.Source = input
	s.Source.Text = s.Text
	s.Source.Before = h.before
	s.Source.Cursor = &s.cursor
	s.cursor = diag.Cursor{}
	s.refuseLargeMessages(stop)
}

func (s *slot) clear(text string, limit int) {
	s.Tree.Reset()
	s.Text = text
	s.Limit = limit
	s.Final = s.final && s.readErr == nil
	s.Items = s.Items[:0]
	s.Warnings = nil
	s.Err = nil
	s.tooDense = nil
}

// read parses a window. A tree takes many times the memory of its text, so a message with very many nodes
// is built only once the end of the input is in sight, and is thus known to be within the limit.
func (r *reader) read(s *slot, text []byte, limit int, from State) (stop int, next State) {
	s.clear(xmldoc.String(s.lend(text)), limit)
	nodes := maxNodes
	if !s.Final {
		nodes = maxNodesMidway
	}
	if len(text) > windowSize*4 {
		s.Tree.Expect(func() int { return s.Tree.ExpectedFor(len(s.Text)) })
	}
	var fits bool
	refusal := memory.Guard(func() {
		fits = s.Tree.Within(nodes, func() { stop, next, s.Err = s.parser.Parse(&s.Window, from) })
	})
	if fits {
		return stop, next
	}
	start := 0
	if len(s.Items) > 0 {
		start = s.Items[len(s.Items)-1].Span.End
	}
	s.clear(s.Text, limit)
	s.parser = r.NewParser()
	s.Tree = xmldoc.Tree{}
	if refusal != nil {
		s.Err = refusal.At(diag.Span{Start: start})
		return 0, from
	}
	s.tooDense = TooLarge().At(diag.Span{Start: start})
	s.tooDense.Restatef("%s, or of %d million nodes", s.tooDense.Statement(), nodes/1e6)
	if s.Final || len(text) > MaxMessage {
		s.Err = s.tooDense
	}
	debug.FreeOSMemory()
	return 0, from
}

// join returns a window's text as it follows from where parsing stands, and the limit within it.
func (h *handoff) join(window []byte, limit int, isFinal bool, inputSize int64) ([]byte, int) {
	if len(h.unread) == 0 {
		return window[h.skip:], limit - h.skip
	}
	switch size := len(h.unread) + len(window); {
	case isFinal && memory.IsLarge(h.unread) && (size > cap(h.unread) || size < cap(h.unread)-size/16):
		// The room to grow in would stay for as long as the message.
		h.unread = memory.Resize(h.unread, size, size)
	case size > cap(h.unread):
		h.unread = memory.Resize(h.unread, size, min(h.nextRoom(size, inputSize), MaxMessage+4*len(window)))
	}
	return append(h.unread, window...), len(h.unread) + limit
}

// nextRoom returns how much to hold of a message that has grown to some size. Each step leaves a hole, which a browser never
// gets back. So the room doubles or, once the message is a fair part of the input's rest, takes all of that.
func (h *handoff) nextRoom(size int, inputSize int64) int {
	const fairPart = 16
	rest := inputSize - h.before.Bytes
	if size >= memory.Large/fairPart && rest >= int64(size) && rest <= fairPart*int64(size) {
		// Decoding may lengthen it a little.
		return int(rest + rest/64)
	}
	return 2 * len(h.unread)
}

// advance turns the handoff that a slot received into the one that it passes on.
func (h *handoff) advance(s *slot, text []byte, limit, stop int, next State) {
	h.failed = h.failed || s.Err != nil
	if h.failed || s.final {
		h.unread, h.skip = nil, 0
		return
	}
	for i := range s.Items {
		if s.Items[i].Role == Body {
			h.bodies++
		}
	}
	h.state, h.before = next, s.Source.Through(stop)
	switch {
	case stop >= limit:
		h.unread, h.skip = nil, stop-limit
		return
	case stop == 0 && len(h.unread) > 0:
		h.unread = text[:limit]
	default:
		h.unread = append([]byte(nil), text[stop:limit]...)
	}
	h.skip = 0
	if h.retryAt == 0 {
		// Growing fourfold between tries keeps the cost of a long message linear.
		h.retryAt = min(4*len(h.unread), MaxMessage+1)
	}
}

func (s *slot) refuseLargeMessages(stop int) {
	if len(s.Text) <= MaxMessage {
		return
	}
	for i, item := range s.Items {
		if item.Span.End-item.Span.Start > MaxMessage {
			s.Items = s.Items[:i]
			s.Err = TooLarge().At(diag.Span{Start: item.Span.Start})
			return
		}
	}
	if s.Err == nil && len(s.Text)-stop > MaxMessage {
		s.Err = TooLarge().At(diag.Span{Start: stop})
	}
}

// TooLarge is the error for a message of more than MaxMessage bytes.
func TooLarge() *diag.Diagnostic {
	return diag.Errorf("message-too-large", "this message is larger than the limit of %d MB", MaxMessage>>20).
		Hintf(`check that the file has the schema's delimiters; to cut a large file into small messages, set maxOccurs="1" on its repeating record, or split it by XPath`)
}
