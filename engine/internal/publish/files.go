package publish

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Files creates buffered files, reusing their buffers. The zero value is ready to use.
type Files struct {
	spare []*bufio.Writer
}

// Create starts a new file and any folders above it. Errors call it by the name shown.
func (files *Files) Create(path, shown string) (io.WriteCloser, error) {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	created, err := os.OpenFile(path, flags, 0o666)
	if errors.Is(err, os.ErrNotExist) {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
		if err == nil {
			created, err = os.OpenFile(path, flags, 0o666)
		}
	}
	if err != nil {
		return nil, cannotWrite(shown, err)
	}
	f := &bufferedFile{owner: files, file: created, shown: shown}
	if last := len(files.spare) - 1; last >= 0 {
		f.buffer = files.spare[last]
		files.spare = files.spare[:last]
		f.buffer.Reset(created)
	} else {
		f.buffer = bufio.NewWriterSize(created, 64<<10)
	}
	return f, nil
}

type bufferedFile struct {
	owner  *Files
	file   *os.File
	buffer *bufio.Writer
	shown  string
}

func (f *bufferedFile) Write(p []byte) (int, error) {
	n, err := f.buffer.Write(p)
	if err != nil {
		err = cannotWrite(f.shown, err)
	}
	return n, err
}

func (f *bufferedFile) Close() error {
	err := errors.Join(f.buffer.Flush(), f.file.Close())
	f.owner.spare = append(f.owner.spare, f.buffer)
	if err != nil {
		return cannotWrite(f.shown, err)
	}
	return nil
}
