//go:build !js

package dropfolder

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/pipeline/group"
)

// manifest is all that finishing a transaction needs to know.
// Names are bytes because a file's name need not be UTF-8, and JSON would change such a string.
type manifest struct {
	// Input is the claimed file to delete, if there is one.
	Input []byte
	// Moves has the final name of each staged output, by its number.
	Moves [][]byte
	// ReplacesGroups says that the file of open groups goes, and HasGroups that the staged one takes its place.
	// With an Amendment, what is staged is added to it instead.
	ReplacesGroups, HasGroups bool
	Amendment                 *group.Amendment `json:",omitempty"`
}

// readManifest returns the committed manifest, or an error that is fs.ErrNotExist if there is none.
//
// Throwing away a stage with a damaged manifest loses nothing: the input and the old groups go only after every output
// is in place. But it may send some outputs twice, so that is for a person to decide.
func (w *watcher) readManifest() (manifest, error) {
	var m manifest
	data, err := os.ReadFile(w.staged(manifestName))
	if err != nil {
		return m, err
	}
	staged, err := os.ReadDir(w.staged(""))
	if err != nil {
		return m, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&m)
	if err == nil {
		err = m.check(staged)
	}
	if err == nil {
		return m, nil
	}
	problem := diag.Errorf("manifest-unreadable", "the record of an interrupted delivery is damaged: %v", err).
		Notef("state", diag.Location{}, "nothing was changed; the numbered files beside it are outputs that have not been delivered").
		Hintf("move the folder %s elsewhere and start again; what is in %s is then read again, so any of its outputs that had been delivered come twice",
			w.staged(""), w.claimed(""))
	problem.File = w.staged(manifestName)
	return m, problem
}

// check finds damage that still parses, and would drop a staged output or touch a file outside the folders.
func (m *manifest) check(staged []os.DirEntry) error {
	for _, name := range m.Moves {
		if !filepath.IsLocal(string(name)) {
			return errors.New("it names an output outside the out folder")
		}
	}
	if input := string(m.Input); input != "" && (input != filepath.Base(input) || input == "..") {
		return errors.New("it names an input outside the in folder")
	}
	for _, entry := range staged {
		if number, err := strconv.Atoi(entry.Name()); err == nil && number >= len(m.Moves) {
			return fmt.Errorf("it has no name for the output %d", number)
		}
	}
	return nil
}
