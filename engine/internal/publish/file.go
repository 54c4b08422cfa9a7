package publish

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// File replaces its target at Commit.
type File struct {
	io.WriteCloser
	target, temporary string
	isClosed          bool
}

// NewFile prepares to write target. A device or pipe is written directly, since it cannot be replaced.
func NewFile(target string) (*File, error) {
	info, statErr := os.Stat(target)
	if statErr == nil && !info.Mode().IsRegular() {
		device, err := os.OpenFile(target, os.O_WRONLY, 0)
		if err != nil {
			return nil, cannotWrite(target, err)
		}
		return &File{WriteCloser: device}, nil
	}
	f := &File{target: target}
	if resolved, err := filepath.EvalSymlinks(target); err == nil {
		f.target = resolved
	}
	f.temporary = hiddenIn(filepath.Dir(f.target))
	var err error
	if f.WriteCloser, err = new(Files).Create(f.temporary, target); err != nil {
		return nil, err
	}
	if statErr == nil {
		// A file that was private stays so.
		if err := os.Chmod(f.temporary, info.Mode().Perm()); err != nil {
			return nil, errors.Join(err, f.Discard())
		}
	}
	return f, nil
}

// Commit puts the file in place.
func (f *File) Commit() error {
	f.isClosed = true
	if err := f.Close(); err != nil || f.temporary == "" {
		return err
	}
	return os.Rename(f.temporary, f.target)
}

// Discard removes the file unless it has been committed.
func (f *File) Discard() error {
	if !f.isClosed {
		_ = f.Close()
	}
	return os.RemoveAll(f.temporary)
}
