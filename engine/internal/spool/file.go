package spool

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
)

const (
	blockSize    = 4 << 10
	cachedBlocks = 1021
)

// spillFile is a temporary file that only grows. It gathers small writes, and serves small reads from a cache.
type spillFile struct {
	file   *os.File
	writer *bufio.Writer
	size   int64
	cache  [cachedBlocks]block
}

type block struct {
	start int64
	data  []byte
}

func newSpillFile() (*spillFile, error) {
	file, err := os.CreateTemp("", "debatch-spill-")
	if err != nil {
		return nil, cannotSpill(err)
	}
	// Without a name, the file goes even if the process is killed. Windows refuses; close removes it there.
	_ = os.Remove(file.Name())
	return &spillFile{file: file, writer: bufio.NewWriterSize(file, pageSize/4)}, nil
}

func cannotSpill(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot spill to the temporary folder: %w", err)
}

func (f *spillFile) append(data []byte) (offset int64, err error) {
	offset = f.size
	f.size += int64(len(data))
	if len(data) >= f.writer.Size() {
		// With nothing buffered, a large write is not copied. An error stays for the write to return.
		_ = f.writer.Flush()
	}
	_, err = f.writer.Write(data)
	return offset, cannotSpill(err)
}

// read fills p.
func (f *spillFile) read(p []byte, offset int64) error {
	if err := f.writer.Flush(); err != nil {
		return cannotSpill(err)
	}
	if len(p) >= blockSize {
		_, err := f.file.ReadAt(p, offset)
		return err
	}
	for len(p) > 0 {
		cached, err := f.cached(offset)
		if err != nil {
			return err
		}
		n := copy(p, cached)
		p = p[n:]
		offset += int64(n)
	}
	return nil
}

// cached returns at least one byte from an offset on.
func (f *spillFile) cached(offset int64) ([]byte, error) {
	// Each block of the file has one place in the cache. The last block may have grown since it was read.
	b := &f.cache[offset/blockSize%cachedBlocks]
	start := offset - offset%blockSize
	if b.start != start || offset-start >= int64(len(b.data)) {
		if b.data == nil {
			b.data = make([]byte, blockSize)
		}
		n, err := f.file.ReadAt(b.data[:blockSize], start)
		b.start = start
		b.data = b.data[:n]
		if offset-start >= int64(n) {
			return nil, errors.Join(io.ErrUnexpectedEOF, err)
		}
	}
	return b.data[offset-start:], nil
}

func (f *spillFile) close() error {
	if runtime.GOOS == "windows" {
		return errors.Join(f.file.Close(), os.Remove(f.file.Name()))
	}
	return f.file.Close()
}
