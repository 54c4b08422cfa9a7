package receive

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/lifetime"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/message"
)

// appendOriginal stores the message at hand in the input's own bytes, inside its header or envelopes.
func (t *intake) appendOriginal(dst []byte) []byte {
	file := append(lifetime.Recycle(t.scratch), t.lead...)
	file = t.appendOpenings(file, t.item.Within)
	start := len(file)
	if text := t.itemText(); len(text) >= memory.Large {
		const roomForClosings = 64 << 10
		file = memory.Grow(file, t.Encoding.EncodedLen(text)+roomForClosings)
	}
	file = t.Encoding.Restore(file, t.itemText())
	end := len(file)
	if t.settings.Schemas.Trailer != nil {
		file = t.Encoding.Restore(file, t.joinerAfter())
	}
	for c := t.item.Within; c != nil; c = c.Parent {
		file = t.Encoding.Restore(file, c.Closing)
	}
	if !memory.IsLarge(file) {
		t.scratch = file
	}
	original := message.Original{
		Seq:     t.message.Seq,
		Name:    t.Run.SuspendedName(t.message.Seq),
		Opening: file[:start],
		Own:     file[start:end],
		Closing: file[end:],
	}
	return original.AppendStored(dst)
}

func (t *intake) appendOpenings(dst []byte, c *interchange.Context) []byte {
	if c == nil {
		return dst
	}
	return t.Encoding.Restore(t.appendOpenings(dst, c.Parent), c.Opening)
}

// joinerAfter returns the delimiter that must part the message from a trailer, as the file spells it.
// It is empty if the message ends in one.
func (t *intake) joinerAfter() string {
	joiner := t.description.Joiner
	text := t.itemText()
	isLineEnd := joiner != "" && strings.Trim(joiner, "\r\n") == ""
	if isLineEnd {
		if strings.TrimRight(text, "\r\n") != text {
			return ""
		}
		for _, lineEnd := range []string{"\r\n", "\n", "\r"} {
			if strings.HasPrefix(t.lane.Source.Text[t.item.Span.End:], lineEnd) {
				return lineEnd
			}
		}
	}
	if strings.HasSuffix(text, joiner) {
		return ""
	}
	return joiner
}
