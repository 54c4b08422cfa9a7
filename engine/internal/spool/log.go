package spool

import (
	"cmp"
	"encoding/binary"
)

// With very many buffers, a write would wait for main memory to reach its tail, and most tails would grow several times.
// So a crowded store appends all short writes to one log. It deals them out only when a buffer is read or memory is full.
// Then each tail grows once, and no write has to wait for the one before.

const (
	// crowd is how many tails stay in the processor's cache.
	crowd = 1000
	// An entry of the log is its buffer's place among the writers, its size, and its bytes.
	placeBytes, entryHead = 4, 6
	longestLogged         = 4 << 10
)

type writeLog struct {
	// full are pages that have no room for another entry, and page is the one after them.
	full [][]byte
	page []byte
	// writers are the buffers that have entries.
	writers []*Buffer
}

func (l *writeLog) size() int { return len(l.full) * pageSize }

func (s *Store) isCrowded() bool { return len(s.holding) >= cmp.Or(s.crowd, crowd) }

// writeToLog is Write for a crowded store.
func (b *Buffer) writeToLog(p []byte) error {
	l := &b.store.log
	if b.logged == 0 {
		b.place = len(l.writers)
		l.writers = append(l.writers, b)
	}
	b.logged += len(p)
	b.size += int64(len(p))
	isPageFull := entryHead+len(p) > cap(l.page)-len(l.page)
	if isPageFull {
		l.full = append(l.full, l.page)
		l.page = make([]byte, 0, pageSize)
	}
	entry := l.page[len(l.page):][:entryHead+len(p)]
	binary.LittleEndian.PutUint32(entry, uint32(b.place))
	binary.LittleEndian.PutUint16(entry[placeBytes:], uint16(len(p)))
	copy(entry[entryHead:], p)
	l.page = l.page[:len(l.page)+len(entry)]
	if isPageFull && b.store.isFull() {
		return b.store.spillAll()
	}
	return nil
}

// catchUp gives a buffer what the log has for it.
func (b *Buffer) catchUp() {
	if b.logged > 0 {
		b.store.dealOutLog()
	}
}

func (s *Store) dealOutLog() {
	l := &s.log
	// rooms has the part of each writer's tail that is still to be filled.
	rooms := make([][]byte, len(l.writers))
	for i, b := range l.writers {
		if b.logged > cap(b.tail)-len(b.tail) {
			b.growTail(b.logged)
		}
		rooms[i] = b.tail[len(b.tail):][:b.logged]
		b.tail = b.tail[:len(b.tail)+b.logged]
		b.logged = 0
	}
	for _, entries := range append(l.full, l.page) {
		for len(entries) > 0 {
			room := &rooms[binary.LittleEndian.Uint32(entries)]
			end := entryHead + int(binary.LittleEndian.Uint16(entries[placeBytes:]))
			*room = (*room)[copy(*room, entries[entryHead:end]):]
			entries = entries[end:]
		}
	}
	*l = writeLog{page: l.page[:0]}
}
