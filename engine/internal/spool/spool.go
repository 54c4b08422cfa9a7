// Package spool holds many growing byte sequences in bounded memory, spilling the rest to one temporary file.
//
// With a few busy buffers, each spills a page at a time. With very many, memory fills first and all spill
// together, in the order in which they were made; reading them back in that order then passes through
// the file sequentially in a few places, which a small cache turns into a few large reads.
package spool

import (
	"bytes"
	"cmp"
	"io"
	"runtime"
	"slices"
)

const (
	// memoryLimit is how much a Store holds before it starts to spill.
	memoryLimit = 16 << 20
	// pageSize is how much one Buffer gathers between writes once its Store has spilled.
	pageSize = 128 << 10
)

// Store is the memory budget and the file behind some Buffers. The zero value is ready to use.
type Store struct {
	limit int // replaces memoryLimit in tests

	// made counts the buffers. holding has those with a tail, and held the memory of all their tails.
	made    int
	holding []*Buffer
	held    int
	// file is nil until the first spill, and page is for copying out of it.
	file *spillFile
	page []byte
}

// Buffer is one byte sequence: the extents of the file that it has spilled, and then its tail in memory.
type Buffer struct {
	store   *Store
	number  int
	slot    int // its place in the store's holding, while it has a tail
	spilled []extent
	tail    []byte
	size    int64
}

type extent struct{ offset, size int64 }

// New returns an empty buffer.
func (s *Store) New() *Buffer {
	s.made++
	return &Buffer{store: s, number: s.made}
}

// Len returns the number of bytes written.
func (b *Buffer) Len() int64 { return b.size }

// Write appends to the buffer.
func (b *Buffer) Write(p []byte) (int, error) {
	if len(p) > cap(b.tail)-len(b.tail) {
		if err := b.makeRoom(len(p)); err != nil {
			return 0, err
		}
	}
	b.tail = append(b.tail, p...)
	b.size += int64(len(p))
	return len(p), nil
}

// makeRoom lets the tail take size more bytes. Once the store has a file, a long tail is spilled and used again.
// Otherwise the tail doubles, after every buffer has been spilled if memory is full.
func (b *Buffer) makeRoom(size int) error {
	s := b.store
	if s.file != nil && len(b.tail) >= pageSize/2 {
		if err := b.spill(); err != nil {
			return err
		}
		if size <= cap(b.tail) {
			return nil
		}
	}
	// A browser has no disk to spill to.
	if s.held > cmp.Or(s.limit, memoryLimit) && runtime.GOOS != "js" {
		if err := s.spillAll(); err != nil {
			return err
		}
	}
	if b.tail == nil {
		b.slot = len(s.holding)
		s.holding = append(s.holding, b)
	}
	grown := append(make([]byte, 0, 2*len(b.tail)+size), b.tail...)
	s.held += cap(grown) - cap(b.tail)
	b.tail = grown
	return nil
}

func (s *Store) spillAll() error {
	for _, b := range slices.SortedFunc(slices.Values(s.holding), func(a, b *Buffer) int { return a.number - b.number }) {
		if err := b.spill(); err != nil {
			return err
		}
		b.dropTail()
	}
	return nil
}

func (b *Buffer) spill() (err error) {
	s := b.store
	if s.file == nil {
		if s.file, err = newSpillFile(); err != nil {
			return err
		}
	}
	if len(b.tail) == 0 {
		return nil
	}
	offset, err := s.file.append(b.tail)
	b.spilled = append(b.spilled, extent{offset, int64(len(b.tail))})
	b.tail = b.tail[:0]
	return err
}

// dropTail frees the buffer's memory. The last of the store's holding takes its place there.
func (b *Buffer) dropTail() {
	if b.tail == nil {
		return
	}
	s := b.store
	last := s.holding[len(s.holding)-1]
	last.slot = b.slot
	s.holding[b.slot] = last
	s.holding = s.holding[:len(s.holding)-1]
	s.held -= cap(b.tail)
	b.tail = nil
}

// Reader returns everything written so far. Nothing may be written to the buffer while it is in use.
func (b *Buffer) Reader() io.Reader {
	// Another buffer's growth may spill this one's tail, but never overwrites it.
	return io.MultiReader(&extentReader{file: b.store.file, rest: b.spilled}, bytes.NewReader(b.tail))
}

type extentReader struct {
	file    *spillFile
	current extent
	rest    []extent
}

func (r *extentReader) Read(p []byte) (int, error) {
	if r.current.size == 0 {
		if len(r.rest) == 0 {
			return 0, io.EOF
		}
		r.current = r.rest[0]
		r.rest = r.rest[1:]
	}
	n, err := r.file.read(p[:min(int64(len(p)), r.current.size)], r.current.offset)
	r.current = extent{r.current.offset + int64(n), r.current.size - int64(n)}
	return n, err
}

// WriteTo copies everything written so far to w.
func (b *Buffer) WriteTo(w io.Writer) (int64, error) {
	tail := b.tail
	if len(b.spilled) > 0 {
		if b.store.page == nil {
			b.store.page = make([]byte, pageSize)
		}
		// Hiding ReadFrom keeps the copy on one page, which stays in the cache.
		if _, err := io.CopyBuffer(struct{ io.Writer }{w}, &extentReader{file: b.store.file, rest: b.spilled}, b.store.page); err != nil {
			return 0, err
		}
	}
	_, err := w.Write(tail)
	return b.size, err
}

// Release empties the buffer.
func (b *Buffer) Release() {
	b.dropTail()
	b.spilled = nil
	b.size = 0
}

// Close removes the temporary file, if there is one.
func (s *Store) Close() error {
	if s.file == nil {
		return nil
	}
	return s.file.close()
}
