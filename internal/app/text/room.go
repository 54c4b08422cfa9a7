package text

import (
	"unsafe"

	"github.com/debatch/debatch/engine/inspect"
)

// The text of a large file that is not in UTF-8 takes as much memory again as its bytes. So it gets no more than it needs,
// and the text after an edit may take the same.

// TypingRoom is how much a large file, or its text, can grow before it must be copied.
const TypingRoom = 1 << 20

// Room is memory for such a text. Its zero value has none.
type Room []byte

// Decode is like New, but overwrites the room if the text needs memory of its own.
func (room Room) Decode(data []byte, encoding *inspect.Encoding) *Document {
	if len(data) <= MaxWhole || encoding == inspect.UTF8 {
		return New(data, encoding)
	}
	d := &Document{Data: data, Encoding: encoding}
	d.BOM, _ = inspect.Decode(encoding, data[:len(encoding.BOM())])
	pieces := encoding.Pieces(data[len(d.BOM):])
	if room == nil {
		size := 0
		for piece := range pieces {
			size += len(piece)
		}
		room = make(Room, 0, size+TypingRoom)
	}
	d.room = room[:0]
	for piece := range pieces {
		d.room = append(d.room, piece...)
	}
	d.Text = unsafe.String(unsafe.SliceData(d.room), len(d.room))
	return d
}

// Room returns the memory of a document's text, if it has some of its own. Once that is used again, the Text must not be.
func (d *Document) Room() Room { return d.room }
