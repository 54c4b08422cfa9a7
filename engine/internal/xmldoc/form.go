package xmldoc

import (
	"encoding/binary"
	"slices"
	"strings"
	"unsafe"

	"github.com/debatch/debatch/engine/internal/memory"
)

// form is markup with holes for values.
type form struct {
	// markup is all the text around the holes. It has the capacity for one more block.
	markup []byte
	// holes has one more beyond its length, which is at the end of the markup and takes no value.
	holes []hole
	// room is the most that fillShort writes.
	room int
}

type hole struct {
	// at is the hole's place in the markup.
	at unsafe.Pointer
	// entry is the one that has the value, counting from the root.
	entry int
	// endTagSize is zero unless the hole is all that an element holds. The markup that follows then starts with its end tag.
	endTagSize int
	// place is zero in the hole at the end.
	place   valuePlace
	escapes *[256]escaped
}

const (
	// Markup is copied in whole blocks. What follows overwrites the excess.
	markupBlock = 32
	// longestFilled is the longest value that fillShort takes itself.
	longestFilled = 64
)

// newForm cuts a text at its marks, one for each hole.
func newForm(text string, holes []hole) form {
	markup := make([]byte, 0, len(text)+markupBlock)
	withEnd := append(slices.Clone(holes), hole{})
	for i, piece := range strings.Split(text, holeMark) {
		markup = append(markup, piece...)
		withEnd[i].escapes = withEnd[i].place.escapes()
		withEnd[i].at = unsafe.Add(unsafe.Pointer(unsafe.SliceData(markup)), len(markup))
	}
	return form{markup: markup, holes: withEnd[:len(holes)], room: cap(markup) + (len(holes)*longestFilled+1)*longestEscape}
}

// fill appends the markup, with the values of a root of its shape.
func (f *form) fill(dst []byte, root *entry) []byte {
	h, from := unsafe.SliceData(f.holes), unsafe.Pointer(unsafe.SliceData(f.markup))
	// fillShort does all the work, but for the values that it stops at.
	for {
		if cap(dst)-len(dst) < f.room {
			dst = memory.Grow(dst, f.room)
		}
		start := unsafe.Pointer(unsafe.SliceData(dst))
		var out unsafe.Pointer
		out, h = fillShort(unsafe.Add(start, len(dst)), root, h, from)
		dst = dst[:distance(start, out)]
		if h.isEnd() {
			return dst
		}
		dst = appendEscaped(dst, h.valueIn(root).value(), h.place == inAttribute, nil)
		h, from = following(h), h.at
	}
}

func (h *hole) isEnd() bool { return h.place == 0 }

// following returns the next element of an array, which must have one.
func following[T hole | outlined | entry](p *T) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(p), unsafe.Sizeof(*p)))
}

func (h *hole) valueIn(root *entry) *entry {
	return (*entry)(unsafe.Add(unsafe.Pointer(root), uintptr(h.entry)*unsafe.Sizeof(*root)))
}

// fillShort writes the holes from h on, each after its markup, which starts at from. It stops at the end, or before a value
// that is long. It returns the end of what it wrote, and the hole at which it stopped.
//
// The root fits the form, and the form's room is there. So nothing here needs a check of bounds or a call,
// either of which would keep the loop's variables out of registers. So would those of a caller.
//
//go:noinline
func fillShort(out unsafe.Pointer, root *entry, h *hole, from unsafe.Pointer) (unsafe.Pointer, *hole) {
	for ; ; h = following(h) {
		markupSize := distance(from, h.at)
		copyBlock(out, from)
		for ; markupSize > markupBlock; markupSize -= markupBlock {
			out, from = unsafe.Add(out, markupBlock), unsafe.Add(from, markupBlock)
			copyBlock(out, from)
		}
		out, from = unsafe.Add(out, markupSize), h.at
		if h.isEnd() {
			return out, h
		}

		e := h.valueIn(root)
		value, length := unsafe.Pointer(e.text), int(e.extent)
		// Loads overlap instead of looping over the last few bytes, because most values are short.
		var found uint64
		switch {
		case length >= 8:
			if length > longestFilled {
				return out, h
			}
			found = h.place.mayNeedEscape(copyWord(out, value, 0)) | h.place.mayNeedEscape(copyWord(out, value, length-8))
			for i := length - 16; i > 0; i -= 8 {
				found |= h.place.mayNeedEscape(copyWord(out, value, i))
			}
		case length >= 4:
			found = h.place.mayNeedEscape(copyHalf(out, value, 0)<<32 | copyHalf(out, value, length-4))
		case length > 0:
			const harmless = ones * 'a' &^ 0xFFFFFF
			found = h.place.mayNeedEscape(harmless | copyByte(out, value, 0)<<16 | copyByte(out, value, length>>1)<<8 | copyByte(out, value, length-1))
		case h.endTagSize > 0:
			// <a></a> becomes <a/>.
			*(*[2]byte)(unsafe.Add(out, -1)) = [2]byte{'/', '>'}
			out, from = unsafe.Add(out, 1), unsafe.Add(from, h.endTagSize)
			continue
		default:
			continue
		}
		if found&highs == 0 {
			out = unsafe.Add(out, length)
			continue
		}
		// Write it again, byte by byte.
		for i, escapes := 0, h.escapes; i < length; i++ {
			s := &escapes[*(*byte)(unsafe.Add(value, i))]
			*(*escaped)(out) = *s
			out = unsafe.Add(out, s.size)
		}
	}
}

func distance(from, to unsafe.Pointer) int { return int(uintptr(to) - uintptr(from)) }

// copyBlock copies in two halves, since the compiler would call a function for the whole.
func copyBlock(to, from unsafe.Pointer) {
	type halves = [2][markupBlock / 2]byte
	(*halves)(to)[0] = (*halves)(from)[0]
	(*halves)(to)[1] = (*halves)(from)[1]
}

// These copy eight, four or one of the bytes at an offset, and return them.

func copyWord(to, from unsafe.Pointer, at int) uint64 {
	word := loadWord(from, at)
	binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(to, at))[:], word)
	return word
}

func copyHalf(to, from unsafe.Pointer, at int) uint64 {
	half := binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(from, at))[:])
	binary.LittleEndian.PutUint32((*[4]byte)(unsafe.Add(to, at))[:], half)
	return uint64(half)
}

func copyByte(to, from unsafe.Pointer, at int) uint64 {
	b := *(*byte)(unsafe.Add(from, at))
	*(*byte)(unsafe.Add(to, at)) = b
	return uint64(b)
}
