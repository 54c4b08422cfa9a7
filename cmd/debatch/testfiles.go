package main

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/debatch/debatch/engine/harness"
)

// keepCopies copies each file to a free name that ends in ~, which no test reads.
func keepCopies(names []string, log io.Writer) error {
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		copyName := name + "~"
		for isTaken(copyName) {
			copyName += "~"
		}
		if err := replaceFile(copyName, data); err != nil {
			return err
		}
		fmt.Fprintf(log, "      kept the old file as %s, since no list shows that an update wrote it\n", copyName)
	}
	return nil
}

func isTaken(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// writeSnapshot carries out an update. It removes first, as a new file may differ from an old one only in letter case.
func writeSnapshot(files map[string][]byte, log io.Writer) error {
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if files[name] != nil {
			continue
		}
		if err := os.Remove(name); err != nil {
			return err
		}
		fmt.Fprintf(log, "      removed %s\n", name)
	}
	for _, name := range names {
		if files[name] == nil {
			continue
		}
		if err := replaceFile(name, files[name]); err != nil {
			return err
		}
		fmt.Fprintf(log, "      wrote %s\n", name)
	}
	return nil
}

// replaceFile puts a new file in the place of an old one. Writing into the old one would also change
// its hard links elsewhere, and could leave it half written.
func replaceFile(name string, data []byte) error {
	folder := filepath.Dir(name)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	draft := filepath.Join(folder, ".debatch-"+rand.Text())
	defer func() { _ = os.Remove(draft) }()
	if err := os.WriteFile(draft, data, 0o666); err != nil {
		return fmt.Errorf("cannot write %s: %w", name, errors.Unwrap(err))
	}
	return os.Rename(draft, name)
}

// reportFile is a report that a flag may ask for.
type reportFile struct {
	path string
	// mark is a text that every report of its kind holds near its start, and no other program's does.
	mark  string
	write func(harness.Report, io.Writer) error
}

// checkReplaceable keeps a slip such as "--junit orders.xml" from destroying a file that is no report.
func (r reportFile) checkReplaceable() error {
	info, err := os.Stat(r.path)
	if err == nil && info.IsDir() {
		return usage(r.path+" is a folder", "name the report's file")
	}
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	old, err := os.ReadFile(r.path)
	if err != nil {
		return err
	}
	const markedWithin = 512
	if !bytes.Contains(old[:min(len(old), markedWithin)], []byte(r.mark)) {
		return usage(r.path+" exists, and is not an earlier report", "name another file, or delete that one")
	}
	return nil
}

func (r reportFile) save(found harness.Report) error {
	if r.path == "" {
		return nil
	}
	var report bytes.Buffer
	if err := r.write(found, &report); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(r.path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(r.path, report.Bytes(), 0o666)
}
