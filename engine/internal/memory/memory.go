// Package memory allocates the few large blocks that one large message needs: its text, its trees and its output.
//
// Left alone, Go lets garbage grow as large as all that is in use, and ends the process when the system refuses it more.
// So before a large block is made, garbage is given back and the process's limits are checked. While such blocks live,
// they count for little in how much garbage may gather. A run of small messages never comes here.
//
// A refusal is a panic with an out-of-memory diagnostic, which Guard turns into an error. Unwinding spares every
// reader, map and writer a check on every node.
package memory

import (
	"runtime/debug"
	"slices"
	"sync"
	"unsafe"
	"weak"

	"github.com/debatch/debatch/engine/internal/diag"
)

// Large is the size in bytes from which a block is accounted for.
const Large = 8 << 20

// garbageShare is the part of their own size that large blocks allow for garbage.
const garbageShare = 16

// account is what the whole process knows of its large blocks.
var account struct {
	sync.Mutex
	blocks []block
	// collectAt is the resident size at which Poll collects.
	collectAt int64
}

type block struct {
	start weak.Pointer[byte]
	// address and size say which addresses it leaves free in the end.
	address, size int64
}

func (b block) isFreed() bool { return b.start.Value() == nil }

func sizeOf[T any](count int) int64 {
	var element T
	return int64(count) * int64(unsafe.Sizeof(element))
}

// SizeOf returns the bytes that a slice takes.
func SizeOf[T any](s []T) int64 { return sizeOf[T](cap(s)) }

// IsLarge reports whether a slice takes so much memory that it should not be kept for the next message.
func IsLarge[T any](s []T) bool { return SizeOf(s) >= Large }

// Make returns an empty slice with a capacity.
func Make[T any](capacity int) []T { return Resize[T](nil, capacity, capacity) }

// Grow returns s with room for more elements. A small slice doubles, and a large one grows by a quarter.
func Grow[T any](s []T, more int) []T {
	needed := len(s) + more
	switch {
	case needed <= cap(s):
		return s
	case IsLarge(s):
		return Resize(s, needed, cap(s)+cap(s)/4)
	}
	return Resize(s, needed, 2*cap(s))
}

// Append is the built-in append for a slice that may become large.
func Append[T any](s []T, more ...T) []T { return append(Grow(s, len(more)), more...) }

// AppendText is Append for a text. It leaves room for a few bytes more, such as a line end.
func AppendText(s []byte, text string) []byte { return append(Grow(s, len(text)+64), text...) }

// KeepAhead is for a text that is built with the built-in append, and is called before each short part of it.
// It makes room in a long text, so that it is never append that grows it.
func KeepAhead(text []byte) []byte {
	if len(text) < Large/2 {
		return text
	}
	return Grow(text, 64<<10)
}

// Resize copies s to a new slice of the wanted capacity, but no less than is needed. Where memory is short, it settles
// for an eighth more than is needed.
func Resize[T any](s []T, needed, wanted int) []T {
	wanted = max(needed, wanted)
	if sizeOf[T](wanted) < Large {
		return append(make([]T, 0, wanted), s...)
	}
	account.Lock()
	defer account.Unlock()
	now := measure()
	// A collection takes time with the whole heap, which may be mostly that of the program around us.
	if size := sizeOf[T](wanted); size >= now.objects/garbageShare || !now.fits(size) {
		now = collect()
	}
	if !now.fits(sizeOf[T](wanted)) {
		wanted = min(wanted, needed+needed/8)
	}
	size := sizeOf[T](wanted)
	if !now.fits(size) {
		now.refuse(size)
	}
	resized := append(make([]T, 0, wanted), s...)
	start := unsafe.Pointer(unsafe.SliceData(resized))
	note(block{weak.Make((*byte)(start)), int64(uintptr(start)), size})
	account.collectAt += size
	if SizeOf(s) >= now.objects/garbageShare {
		account.collectAt = 0 // The old copy is about to become garbage.
	}
	return resized
}

// note adds a block, and forgets the freed ones whose addresses it has taken.
func note(made block) {
	const mostBlocks = 256
	isFull := len(account.blocks) >= mostBlocks
	account.blocks = slices.DeleteFunc(account.blocks, func(b block) bool {
		overlaps := b.address < made.address+made.size && made.address < b.address+b.size
		return overlaps || isFull && b.isFreed()
	})
	account.blocks = append(account.blocks, made)
}

// hasHole reports whether a freed block has left room for some size.
func hasHole(size int64) bool {
	return slices.ContainsFunc(account.blocks, func(b block) bool { return b.size >= size && b.isFreed() })
}

func liveBlocks() (size int64) {
	for _, b := range account.blocks {
		if !b.isFreed() {
			size += b.size
		}
	}
	return size
}

// collect gives all garbage back to the system, and sets how much may gather until the next time.
func collect() usage {
	debug.FreeOSMemory()
	now, large := measure(), liveBlocks()
	account.collectAt = now.resident + (now.objects - large) + large/garbageShare + 2*Large
	return now
}

// Freed says that a block of some size has become garbage. Smaller blocks that follow would not have it collected.
func Freed(size int64) {
	if size < Large {
		return
	}
	account.Lock()
	defer account.Unlock()
	if size >= measure().objects/garbageShare {
		collect()
	}
}

// Poll is for work that makes many small objects. It should be called after every few megabytes of them.
func Poll() {
	account.Lock()
	defer account.Unlock()
	now := measure()
	if now.objects < 4*Large {
		return
	}
	isDue := now.resident > account.collectAt && liveBlocks() >= now.objects/2
	// After a collection there must be more room than before, or the next would follow at once.
	if (isDue || !now.hasRoom(Large)) && !collect().hasRoom(2*Large) {
		now.refuse(Large)
	}
}

// Pace calls Poll for a loop whose turns each leave a little garbage. The zero value is ready to use.
type Pace struct{ turns int }

// Step counts one turn.
func (p *Pace) Step() {
	const turnsToPoll = 4096
	p.turns++
	if p.turns%turnsToPoll == 0 {
		Poll()
	}
}

// Refuse ends the work at hand, as far as the nearest Guard.
func Refuse(format string, args ...any) {
	panic(diag.Errorf("out-of-memory", format, args...).
		Hintf(`cut the file into small messages, with maxOccurs="1" on its repeating record or by XPath; one message takes up to ten times its size`))
}

// Refusal returns the error that a recovered value stands for, or nil if the panic did not come from this package.
func Refusal(recovered any) *diag.Diagnostic {
	if d, ok := recovered.(*diag.Diagnostic); ok && d.Code == "out-of-memory" {
		return d
	}
	return nil
}

// Guard calls work, and cuts it short if memory runs out.
func Guard(work func()) (refusal *diag.Diagnostic) {
	defer func() {
		cause := recover()
		refusal = Refusal(cause)
		if cause != nil && refusal == nil {
			panic(cause)
		}
	}()
	work()
	return nil
}
