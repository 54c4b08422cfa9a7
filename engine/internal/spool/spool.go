// Package spool holds many growing byte sequences in bounded memory, spilling the rest to one temporary file.
//
// With a few busy buffers, each spills a page at a time. With very many, memory fills first and all spill
// together, in the order in which they were made; reading them back in that order then passes through
// the file sequentially in a few places, which a small cache turns into a few large reads.
package spool

import (
	"cmp"
	"io"
	"iter"
	"runtime"
	"slices"

	"github.com/debatch/debatch/engine/internal/lifetime"
	"github.com/debatch/debatch/engine/internal/memory"
)

const (
	// memoryLimit is how much a Store holds before it starts to spill.
	memoryLimit = 16 << 20
	// uncompressedLimit replaces it in a store that Lasts, since compressing is slow.
	uncompressedLimit = 96 << 20
	// leastShare raises that limit for very many buffers. Spilling less of each would save little more than it takes to note where.
	leastShare = 512
	// pageSize is how much one Buffer gathers in one piece, unless a single write is larger.
	pageSize = 128 << 10
)

// Store is the memory budget and the file behind some Buffers. The zero value is ready to use.
type Store struct {
	// Lasts says that the buffers are read after the store is closed. What does not fit is then compressed, and not spilled to a file.
	Lasts bool
	// NeedsNoFolder says that it is compressed too if no temporary file can be made.
	NeedsNoFolder bool
	// ReadsOnce says that what has been compressed may be forgotten as it is read.
	ReadsOnce bool
	// Limit, unless it is 0, is how much it holds before it starts to spill.
	Limit int
	// crowd replaces the constant in tests.
	crowd int

	// made counts the buffers. holding has those with a tail, and held is the memory of all their tails and pages.
	made    int
	holding []*Buffer
	held    int
	log     writeLog
	// file is nil until the first spill, and spare is for reading from it.
	file  overflow
	spare []byte
	// idle is the tail of the buffer that was released last. Where groups come and go, the next will need as much.
	idle []byte
}

// Buffer is one byte sequence: the extents of the file that it has spilled, then its full pages in memory, and then its tail.
type Buffer struct {
	size  int64
	store *Store
	// logged counts its bytes in the store's log, which follow the tail. place is its own among the log's writers.
	logged, place int

	tail    []byte
	number  int
	slot    int // its place in the store's holding, while it has a tail
	spilled []extent
	pages   [][]byte
}

type extent struct{ offset, size int64 }

// New returns an empty buffer.
func (s *Store) New() *Buffer { return new(s.Empty()) }

// Empty is New for a buffer that is a field of something else. It must not be copied once it has been written to.
func (s *Store) Empty() Buffer {
	s.made++
	return Buffer{store: s, number: s.made}
}

// Len returns the number of bytes written.
func (b *Buffer) Len() int64 { return b.size }

// Write appends to the buffer.
func (b *Buffer) Write(p []byte) (int, error) {
	if b.store.isCrowded() && len(p) > 0 && len(p) <= longestLogged {
		return len(p), b.writeToLog(p)
	}
	b.catchUp()
	if len(p) > cap(b.tail)-len(b.tail) {
		if err := b.makeRoom(len(p)); err != nil {
			return 0, err
		}
	}
	b.tail = append(b.tail, p...)
	b.size += int64(len(p))
	return len(p), nil
}

// makeRoom lets the tail take size more bytes. A short tail at least doubles. A long one is spilled and used again
// if the store has a file, and otherwise becomes a page. Before more memory is taken, every buffer is spilled if it is full.
func (b *Buffer) makeRoom(size int) error {
	s := b.store
	if s.file != nil && b.isTailLong() {
		if err := b.spill(); err != nil {
			return err
		}
		if size <= cap(b.tail) {
			return nil
		}
	}
	if s.isFull() {
		if err := s.spillAll(); err != nil {
			return err
		}
	}
	b.growTail(size)
	return nil
}

func (b *Buffer) growTail(size int) {
	s := b.store
	if b.tail == nil {
		b.slot = len(s.holding)
		s.holding = append(s.holding, b)
		if size <= cap(s.idle) {
			b.tail, s.idle = s.idle, nil
			s.held += cap(b.tail)
			return
		}
	}
	room := max(2*len(b.tail), min(8*len(b.tail), leastShare-size)) + size
	if b.isTailLong() {
		b.pages = append(b.pages, b.tail)
		b.tail = nil
		room = max(size, pageSize)
	}
	grown := memory.Resize(b.tail, room, room)
	s.held += cap(grown) - cap(b.tail)
	b.tail = grown
}

func (b *Buffer) isTailLong() bool { return len(b.tail) >= pageSize/2 }

func (s *Store) isFull() bool {
	held, shares := s.held+s.log.size(), leastShare*max(len(s.holding), len(s.log.writers))
	if s.Lasts {
		return held > max(cmp.Or(s.Limit, uncompressedLimit), shares)
	}
	// A browser has no disk to spill to.
	return held > max(cmp.Or(s.Limit, memoryLimit), shares) && runtime.GOOS != "js"
}

func (s *Store) newOverflow() (overflow, error) {
	if s.Lasts {
		return newCompressed()
	}
	file, err := newSpillFile()
	if err != nil && s.NeedsNoFolder {
		return newCompressed()
	}
	return file, err
}

func (s *Store) spillAll() error {
	if s.file == nil {
		file, err := s.newOverflow()
		if err != nil {
			return err
		}
		s.file = file
	}
	s.dealOutLog()
	for _, b := range slices.SortedFunc(slices.Values(s.holding), func(a, b *Buffer) int { return a.number - b.number }) {
		if err := b.spill(); err != nil {
			return err
		}
		b.dropMemory()
	}
	return nil
}

// spill moves the pages and the tail to the store's file. The tail keeps its memory.
func (b *Buffer) spill() error {
	for _, page := range b.pages {
		if err := b.spillPiece(page); err != nil {
			return err
		}
	}
	b.dropPages()
	err := b.spillPiece(b.tail)
	b.tail = b.tail[:0]
	return err
}

func (b *Buffer) spillPiece(piece []byte) error {
	if len(piece) == 0 {
		return nil
	}
	offset, err := b.store.file.append(piece)
	b.spilled = append(b.spilled, extent{offset, int64(len(piece))})
	return err
}

func (b *Buffer) dropPages() {
	for _, page := range b.pages {
		b.store.held -= cap(page)
	}
	b.pages = nil
}

// dropMemory frees the pages and the tail. The last of the store's holding takes the buffer's place there.
func (b *Buffer) dropMemory() {
	if b.tail == nil {
		return
	}
	b.dropPages()
	s := b.store
	last := s.holding[len(s.holding)-1]
	last.slot = b.slot
	s.holding[b.slot] = last
	s.holding = s.holding[:len(s.holding)-1]
	s.held -= cap(b.tail)
	b.tail = nil
}

// Pieces yields everything written so far, and never cuts what one Write was given. A piece is valid until the next.
// Nothing may be written to the buffer meanwhile. After an error it yields no more.
func (b *Buffer) Pieces() iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		b.catchUp()
		// Another buffer's growth may spill this one's memory, but never overwrites it.
		pages, tail := b.pages, b.tail
		if !b.store.readEach(b.spilled, yield) {
			return
		}
		for _, page := range pages {
			if !yield(page, nil) {
				return
			}
		}
		if len(tail) > 0 {
			yield(tail, nil)
		}
	}
}

// readEach yields some extents of the file, and reports whether all were taken.
func (s *Store) readEach(extents []extent, yield func([]byte, error) bool) bool {
	// The spare memory is taken away, since whoever is given a piece may read another buffer.
	piece := s.spare
	s.spare = nil
	defer func() {
		if !memory.IsLarge(piece) {
			s.spare = piece
		}
	}()
	for _, e := range extents {
		piece = memory.Grow(lifetime.Recycle(piece), int(e.size))[:e.size]
		err := s.file.read(piece, e.offset)
		if inMemory, isInMemory := s.file.(*compressed); isInMemory && s.ReadsOnce {
			inMemory.pieces[e.offset] = nil
		}
		if !yield(piece, err) || err != nil {
			return false
		}
	}
	return true
}

// WriteTo copies everything written so far to w.
func (b *Buffer) WriteTo(w io.Writer) (int64, error) {
	for piece, err := range b.Pieces() {
		if err == nil {
			_, err = w.Write(piece)
		}
		if err != nil {
			return 0, err
		}
	}
	return b.size, nil
}

// Release empties the buffer.
func (b *Buffer) Release() {
	b.catchUp()
	if b.tail != nil && cap(b.tail) <= pageSize {
		b.store.idle = lifetime.Recycle(b.tail)
	}
	b.dropMemory()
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
