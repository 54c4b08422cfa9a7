// Package publish writes a folder, a file or a stream whole or not at all.
package publish

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/debatch/debatch/engine/internal/diag"
)

// Folder gathers files out of sight until Commit.
type Folder struct {
	target, stage string
	// isNew says that the target does not exist, so that one rename can publish everything.
	isNew   bool
	replace bool
	names   []string
	files   Files
}

// NewFolder prepares to write into target. Without replace, it refuses to overwrite any file there.
func NewFolder(target string, replace bool) (*Folder, error) {
	f := &Folder{target: filepath.Clean(target), replace: replace}
	info, err := os.Stat(f.target)
	f.isNew = errors.Is(err, fs.ErrNotExist)
	if err == nil && !info.IsDir() {
		return nil, fmt.Errorf("cannot write into %s: it is a file, not a folder", target)
	}
	parent := f.target
	if f.isNew {
		parent = filepath.Dir(f.target)
	}
	f.stage = hiddenIn(parent)
	if err := os.MkdirAll(f.stage, 0o777); err != nil {
		return nil, cannotWrite(target, err)
	}
	return f, nil
}

func hiddenIn(folder string) string {
	return filepath.Join(folder, fmt.Sprintf(".debatch-%x", rand.Uint64()))
}

// cannotWrite names what the user asked for, rather than its temporary stand-in.
func cannotWrite(target string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", target, err)
}

// Create starts a file with a slash-separated name.
func (f *Folder) Create(name string) (io.WriteCloser, error) {
	name = filepath.FromSlash(name)
	final := filepath.Join(f.target, name)
	if !f.isNew {
		if info, err := os.Lstat(final); err == nil && (!f.replace || info.IsDir()) {
			return nil, diag.Errorf("output-exists", "%s already exists", final).Hintf("choose another folder, or replace its files with --force")
		}
		f.names = append(f.names, name)
	}
	return f.files.Create(filepath.Join(f.stage, name), final)
}

// Commit moves the files into place.
func (f *Folder) Commit() error {
	if f.isNew {
		return os.Rename(f.stage, f.target)
	}
	// What is likeliest to fail comes first, before any file has been replaced.
	made := "."
	for _, name := range f.names {
		if folder := filepath.Dir(name); folder != made {
			if err := os.MkdirAll(filepath.Join(f.target, folder), 0o777); err != nil {
				return cannotWrite(filepath.Join(f.target, name), err)
			}
			made = folder
		}
	}
	for i, name := range f.names {
		if err := os.Rename(filepath.Join(f.stage, name), filepath.Join(f.target, name)); err != nil {
			for _, moved := range f.names[:i] {
				err = errors.Join(err, os.Remove(filepath.Join(f.target, moved)))
			}
			return err
		}
	}
	return nil
}

// Discard removes whatever has not been committed.
func (f *Folder) Discard() error { return os.RemoveAll(f.stage) }
