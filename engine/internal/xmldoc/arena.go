package xmldoc

import (
	"unsafe"

	"github.com/debatch/debatch/engine/internal/memory"
)

// arena is the block that new strings are cut from.
type arena []byte

func (s *arena) join(a, b string) string {
	if a == "" {
		return b
	}
	isTail := len(a) <= len(*s) && unsafe.StringData(a) == &(*s)[len(*s)-len(a)]
	if !isTail || cap(*s)-len(*s) < len(b) {
		s.reserve(len(a) + len(b))
		*s = append(*s, a...)
	}
	*s = append(*s, b...)
	return s.tail(len(a) + len(b))
}

// reserve starts a new block rather than moving the old one, whose strings are still in use.
func (s *arena) reserve(size int) {
	if cap(*s)-len(*s) < size {
		*s = memory.Resize[byte](nil, size, max(2*size, min(2*cap(*s), 1<<20), 256))
	}
}

func (s *arena) tail(size int) string { return String((*s)[len(*s)-size:]) }

// String views bytes as a string without copying. The bytes must not change while it is in use.
func String(b []byte) string { return *(*string)(unsafe.Pointer(&b)) }
