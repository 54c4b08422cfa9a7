package xmldoc

import (
	"io"

	"github.com/debatch/debatch/engine/internal/memory"
)

// pieceSize is how much a writer gathers before it passes that on, or else makes room for all the rest.
const pieceSize = 1 << 20

// Write writes what Append would, a piece at a time.
func Write(out io.Writer, n Node) error {
	w := writer{out: out}
	w.flush(w.write(make([]byte, 0, pieceSize+pieceSize/8), n))
	return w.failure
}

func (w *writer) flush(dst []byte) []byte {
	if w.failure == nil {
		_, w.failure = w.out.Write(dst)
	}
	return dst[:0]
}

// makeRoom is called before an entry is written in the general way. It keeps append from growing a long text, which
// would leave several times its size as garbage, and could not be refused.
func (w *writer) makeRoom(dst []byte, i int32) []byte {
	const roomForMarkup = 4 << 10
	needed := roomForMarkup
	if i < w.end {
		needed += len(w.tree.entries[i].value())
	}
	switch {
	case len(dst)+needed < pieceSize:
		return dst
	case w.out != nil:
		return memory.Grow(w.flush(dst), needed)
	case needed <= cap(dst)-len(dst):
		return dst
	}
	rest := sizeWritten(w.tree.entries[i:w.end])
	return memory.Grow(dst, rest+rest/32+2*roomForMarkup)
}

// RoomFor makes room for about as much as the XML of a large node, which saves growing a long text step by step.
func RoomFor(dst []byte, n Node) []byte {
	if n.Size() < ManyNodes {
		return dst
	}
	size := sizeWritten(n.subtree())
	return memory.Grow(dst, size+size/32)
}

// sizeWritten leaves out escapes, indentation and the declarations that names need.
func sizeWritten(entries []entry) (size int) {
	for i := range entries {
		e := &entries[i]
		size += len(e.value())
		switch {
		case e.kind() == Text:
		case e.kind() == Element && e.extent != 0:
			size += 2*len(e.name.Qualified) + len("<></>")
		default:
			size += len(e.name.Qualified) + len(` =""`)
		}
	}
	return size
}
