package send

import (
	"io"
	"iter"
	"runtime"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// An output waits for its turn while the tree that it came from is still in memory, and beside those of other ports.
// So a long one waits in a temporary file, if one can be had, and takes the port's encoding only as it is written.
// Plain XML goes there straight from its tree. In a browser it stays in the spool's small pages, which fit any free memory.

// spillSize is the number of nodes from which plain XML goes straight to a temporary file.
const spillSize = 4 * xmldoc.ManyNodes

// pieceSize is how much of a long text is spilled or encoded at a time.
const pieceSize = 256 << 10

func isWorthSpilling(m *message.Lent) bool {
	return m.Form == message.XML && m.Document.Size() >= spillSize
}

// spilled returns the message's text if that waits outside memory, or else nil.
func (s *sender) spilled(m *message.Lent) io.WriterTo {
	if m.Spooled != nil || !s.IsPlain() || s.lane.Run.IsObserved() || !isWorthSpilling(m) {
		return m.Spooled
	}
	text := s.lane.NewSpool()
	if err := xmldoc.Write(text, m.Document); err != nil {
		// Without a temporary folder, memory may still do.
		text.Release()
		return nil
	}
	return text
}

// holdBody gives an event the message at hand, in the port's encoding and between two texts.
func (s *sender) holdBody(e *lane.Event, form message.Form, before, after []byte) (err error) {
	if len(s.text) >= memory.Large {
		return s.holdLongBody(e, form, before, after)
	}
	l := s.lane
	start := len(l.Held)
	l.Held, err = s.encodeBody(append(l.Held, before...), form)
	l.Held = append(l.Held, after...)
	e.Data = l.HeldSince(start)
	return err
}

// holdLongBody gives the sender's own buffer away.
func (s *sender) holdLongBody(e *lane.Event, form message.Form, before, after []byte) (err error) {
	text := s.text
	s.text = nil
	long := &longOutput{before: before, text: s.setAside(text), encode: s.encode}
	if form == message.Bytes {
		long.encode = func(_, bytes []byte) ([]byte, error) { return bytes, nil }
	} else if e.Data, err = s.encode(nil, []byte(s.writer.Terminator(form, text))); err != nil {
		return err
	}
	e.Data = append(e.Data, after...)
	p := parcelOf(e)
	p.long = long
	// This rehearsal finds a character that the encoding lacks while the message can still fail alone.
	p.longSize, err = long.WriteTo(io.Discard)
	return err
}

// setAside moves a text to a temporary file if it can, and returns its pieces.
func (s *sender) setAside(text []byte) iter.Seq2[[]byte, error] {
	inMemory := func(yield func([]byte, error) bool) {
		for rest := text; len(rest) > 0; {
			piece := firstPiece(rest)
			if !yield(piece, nil) {
				return
			}
			rest = rest[len(piece):]
		}
	}
	if runtime.GOOS == "js" {
		return inMemory
	}
	spooled := s.lane.NewSpool()
	for rest := text; len(rest) > 0; {
		written, err := spooled.Write(firstPiece(rest))
		if err != nil {
			spooled.Release()
			return inMemory
		}
		rest = rest[written:]
	}
	return spooled.Pieces()
}

// firstPiece cuts between characters.
func firstPiece(text []byte) []byte {
	end := min(pieceSize, len(text))
	for end < min(pieceSize+utf8.UTFMax, len(text)) && !utf8.RuneStart(text[end]) {
		end++
	}
	return text[:end]
}

// longOutput is the start of an output, as far as the end of its message.
type longOutput struct {
	before []byte
	text   iter.Seq2[[]byte, error]
	encode func(dst, text []byte) ([]byte, error)
}

// WriteTo implements io.WriterTo.
func (o *longOutput) WriteTo(w io.Writer) (size int64, err error) {
	if _, err := w.Write(o.before); err != nil {
		return 0, err
	}
	size = int64(len(o.before))
	var encoded []byte
	for piece, err := range o.text {
		if err == nil {
			encoded, err = o.encode(encoded[:0], piece)
		}
		if err == nil {
			_, err = w.Write(encoded)
		}
		if err != nil {
			return size, err
		}
		size += int64(len(encoded))
	}
	return size, nil
}

// writeOutput writes all that an event to an outlet holds.
func writeOutput(w io.Writer, e *lane.Event) error {
	if p, ok := e.Extra.(*parcel); ok && p.long != nil {
		if _, err := p.long.WriteTo(w); err != nil {
			return err
		}
	}
	_, err := w.Write(e.Data)
	return err
}

// outputSize returns how much writeOutput writes, in a run that is observed.
func outputSize(e *lane.Event) int {
	if p, ok := e.Extra.(*parcel); ok {
		return int(p.longSize) + len(e.Data)
	}
	return len(e.Data)
}
