//go:build !js

package dropfolder

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/pipeline/filename"
	"github.com/debatch/debatch/engine/internal/pipeline/group"
	"github.com/debatch/debatch/engine/internal/publish"
)

// Names in the stage, beside the outputs, which are numbered.
const (
	manifestName = "manifest.json"
	groupsName   = "groups"
)

// transaction is what one input, or one timeout, has staged so far.
type transaction struct {
	manifest
	watcher     *watcher
	files       publish.Files
	explanation strings.Builder
	// saved is nil if the open groups stay as they were.
	saved *group.Saved
}

func (w *watcher) staged(name string) string { return filepath.Join(w.Out, ".debatch-stage", name) }

func (w *watcher) discardStage() error {
	if err := os.Remove(w.staged(manifestName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.RemoveAll(w.staged(""))
}

func (w *watcher) begin(input string) (*transaction, error) {
	if err := w.discardStage(); err != nil {
		return nil, err
	}
	if err := os.Mkdir(w.staged(""), 0o777); err != nil {
		return nil, fmt.Errorf("cannot write into %s: %w", w.Out, errors.Unwrap(err))
	}
	return &transaction{manifest: manifest{Input: []byte(input)}, watcher: w}, nil
}

// stage starts an output, and writes the explanation that will lie beside it, if it has one.
func (t *transaction) stage(name, explanation string) (io.WriteCloser, error) {
	// A name that the disk refuses would be found only after the commit, and so again at every restart.
	folder, base := path.Split(name)
	extension := path.Ext(base)
	name = folder + shorten(strings.TrimSuffix(base, extension), longestName) + shorten(extension, longestName/10)
	w := t.watcher
	final := filepath.Join(w.Out, name)
	staged := w.staged(strconv.Itoa(len(t.Moves)))
	t.Moves = append(t.Moves, []byte(name))
	// Made now, while a failure can still leave the input in place.
	if err := os.MkdirAll(filepath.Dir(final), 0o777); err != nil {
		return nil, err
	}
	if explanation != "" {
		if err := os.WriteFile(staged+explanationSuffix, []byte(explanation), 0o666); err != nil {
			return nil, err
		}
	}
	return t.files.Create(staged, final)
}

// longestName leaves room, in the 255 bytes that disks allow, for an extension, a number and explanationSuffix.
const longestName = 200

func shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "")
}

// commit makes the stage durable, and then puts its manifest in place with one rename.
func (t *transaction) commit() error {
	w := t.watcher
	data, err := json.Marshal(t.manifest)
	if err != nil {
		return err
	}
	draft := w.staged(manifestName + ".draft")
	if err := os.WriteFile(draft, data, 0o666); err != nil {
		return err
	}
	entries, err := os.ReadDir(w.staged(""))
	if err != nil {
		return err
	}
	files := make([]string, len(entries))
	for i, entry := range entries {
		files[i] = w.staged(entry.Name())
	}
	if err := errors.Join(syncEach(files, syncFile), syncFolders(w.In, w.claimed(""), w.Out, w.staged(""))); err != nil {
		return err
	}
	if err := os.Rename(draft, w.staged(manifestName)); err != nil {
		return err
	}
	if t.saved != nil {
		w.due = t.saved.Due
	}
	return syncFolders(w.staged(""))
}

// finish carries out the committed transaction, if there is one. Every part of it can be repeated.
func (w *watcher) finish() error {
	m, err := w.readManifest()
	if errors.Is(err, fs.ErrNotExist) {
		return w.discardStage()
	}
	if err != nil {
		return err
	}
	folders, err := w.deliver(m.Moves)
	if err != nil {
		return err
	}
	err = w.updateGroups(&m)
	if err == nil && len(m.Input) > 0 {
		err = unlessGone(os.Remove(w.claimed(string(m.Input))))
	}
	if err := errors.Join(err, syncFolders(folders...)); err != nil {
		return err
	}
	// A manifest that came back after a power cut would delete the next input of the same name.
	return errors.Join(w.discardStage(), syncFolders(w.Out))
}

// deliver moves the staged outputs into place, passing over those that went before a crash. It returns the folders to sync.
func (w *watcher) deliver(names [][]byte) ([]string, error) {
	folders := map[string]bool{filepath.Clean(w.Out): true, w.claimed(""): true}
	for i, name := range names {
		staged := w.staged(strconv.Itoa(i))
		if _, err := os.Lstat(staged); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		final := freeName(filepath.Join(w.Out, string(name)))
		// The explanation goes first, so that whoever sees a suspended file finds it there.
		if err := unlessGone(os.Rename(staged+explanationSuffix, final+explanationSuffix)); err != nil {
			return nil, err
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(final), 0o777), os.Rename(staged, final)); err != nil {
			return nil, err
		}
		folders[filepath.Dir(final)] = true
	}
	return slices.Collect(maps.Keys(folders)), nil
}

func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// freeName returns the path if no file has it, or else a numbered form of it whose number follows one that is taken.
// It doubles the number until one is free and then halves the gap, so a million files cost it forty looks.
func freeName(path string) string {
	folder, name := filepath.Split(path)
	isFree := func(path string) bool {
		_, err := os.Lstat(path)
		return err != nil
	}
	if isFree(path) {
		return path
	}
	numbered := func(n int) string { return folder + filename.Numbered(name, n) }
	taken := 1
	for !isFree(numbered(2 * taken)) {
		taken *= 2
	}
	gap := sort.Search(taken-1, func(i int) bool { return isFree(numbered(taken + 1 + i)) })
	return numbered(taken + 1 + gap)
}
