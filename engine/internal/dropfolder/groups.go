//go:build !js

package dropfolder

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/pipeline/group"
)

// groupsFile holds the groups that are open, and exists only while there are some.
func (w *watcher) groupsFile() string { return filepath.Join(w.Out, ".debatch-groups") }

// updateGroups does to that file what a committed transaction says. It can be repeated.
func (w *watcher) updateGroups(m *manifest) error {
	switch {
	case m.Amendment != nil:
		return w.explainAmending(w.amendGroups(m.Amendment))
	case m.HasGroups:
		return unlessGone(os.Rename(w.staged(groupsName), w.groupsFile()))
	case m.ReplacesGroups:
		return unlessGone(os.Remove(w.groupsFile()))
	}
	return nil
}

func (w *watcher) amendGroups(amendment *group.Amendment) error {
	addition, err := os.Open(w.staged(groupsName))
	if err != nil {
		return err
	}
	defer func() { _ = addition.Close() }()
	file, err := os.OpenFile(w.groupsFile(), os.O_RDWR, 0)
	if err != nil {
		return err
	}
	err = amendment.Apply(file, addition)
	if err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// explainAmending says how to go on when a committed addition cannot be made.
func (w *watcher) explainAmending(err error) error {
	if err == nil {
		return nil
	}
	d := diag.From(err)[0]
	if d.Code == "io" && !errors.Is(err, fs.ErrNotExist) {
		return diag.Errorf("io", "cannot add to the open groups: %v", err).
			Hintf("nothing is lost: once that is mended, start again, and the interrupted input is finished first")
	}
	problem := diag.Errorf("groups-unreadable", "an interrupted input cannot be added to the open groups: %s", d.Message).
		Hintf("put back the file as it was; or move the folder %s elsewhere, and what is in %s is read again, so its outputs come twice",
			w.staged(""), w.claimed(""))
	problem.File = w.groupsFile()
	return problem
}

// withWayOut names the groups file in an error about it, and says how to go on without losing its messages.
func (w *watcher) withWayOut(d *diag.Diagnostic) *diag.Diagnostic {
	if d.Code != "groups-unreadable" {
		return d
	}
	d.File = w.groupsFile()
	if d.Advice().IsEmpty() {
		d.Hintf("put back a copy of this file, or move it to another folder to start without the groups; " +
			"their messages are legible in it, and must then be dropped in again")
	}
	return d.Notef("state", diag.Location{}, "the file is unchanged, and no input was taken")
}
