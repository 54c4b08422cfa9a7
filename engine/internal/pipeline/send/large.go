package send

import (
	"io"
	"runtime"
	"slices"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// An output waits for its turn while the trees that it came from are still in memory. A large one does so in a temporary
// file if it is plain XML, and otherwise at least without a second copy.

// spillSize is the number of nodes from which a message is worth a temporary file.
const spillSize = 4 * xmldoc.ManyNodes

func isWorthSpilling(m *message.Lent) bool {
	return m.Form == message.XML && m.Document.Size() >= spillSize && runtime.GOOS != "js"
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

// holdBody keeps the message at hand until the lane is reset, in the port's encoding and between two texts.
func (s *sender) holdBody(form message.Form, before, after []byte) (data []byte, err error) {
	l := s.lane
	if len(s.text) >= memory.Large {
		const roomForTerminator = 8
		around := len(before) + len(after) + roomForTerminator
		if s.encoding == charset.UTF8 || form == message.Bytes {
			return s.giveBody(form, before, after, around), nil
		}
		l.Held = memory.Grow(l.Held, s.encoding.EncodedLen(xmldoc.String(s.text))+around)
	}
	start := len(l.Held)
	l.Held, err = s.encodeBody(append(l.Held, before...), form)
	l.Held = append(l.Held, after...)
	return l.HeldSince(start), err
}

// giveBody hands over the sender's own buffer.
func (s *sender) giveBody(form message.Form, before, after []byte, room int) []byte {
	data := memory.Grow(s.text, room)
	s.text = nil
	if form != message.Bytes {
		data = append(data, s.writer.Terminator(form, data)...)
	}
	return append(slices.Insert(data, 0, before...), after...)
}
