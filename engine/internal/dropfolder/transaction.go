//go:build !js

package dropfolder

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/internal/pipeline/group"
)

const (
	lockName          = ".debatch-lock"
	explanationSuffix = ".error.txt"
)

func (w *watcher) claimed(name string) string {
	return filepath.Join(w.In, ".debatch", "claimed", name)
}

// recover finishes what was committed before a crash, and replays the rest.
func (w *watcher) recover(ctx context.Context) error {
	if err := w.finish(); err != nil {
		return err
	}
	entries, err := os.ReadDir(w.claimed(""))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := w.process(ctx, entry.Name()); err != nil {
			return err
		}
	}
	return w.closeGroups(ctx, false)
}

// errChanged abandons a transaction whose input was still being written.
var errChanged = errors.New("the input changed while it was read")

// process runs a claimed file. If anything but its data fails, it goes back to In.
func (w *watcher) process(ctx context.Context, name string) error {
	summary, err := w.stageInput(ctx, name)
	if err == nil {
		return w.conclude(name, summary)
	}
	if errors.Is(err, errChanged) {
		err = nil
	}
	// The stage goes first: with its manifest still there, a restart would publish an input that is back in In.
	if discardErr := w.discardStage(); discardErr != nil {
		return errors.Join(err, discardErr)
	}
	return errors.Join(err, os.Rename(w.claimed(name), freeName(filepath.Join(w.In, name))))
}

func (w *watcher) conclude(name string, summary outcome.Summary) error {
	if err := w.finish(); err != nil {
		return err
	}
	if w.Done != nil {
		w.Done(name, summary)
	}
	return nil
}

// stageInput runs a claimed file and commits the result. If the interchange fails, the result is the file itself,
// suspended whole, and the groups stay as they were.
func (w *watcher) stageInput(ctx context.Context, name string) (summary outcome.Summary, err error) {
	file, err := os.Open(w.claimed(name))
	if err != nil {
		return summary, err
	}
	defer func() { _ = file.Close() }()
	before, err := file.Stat()
	if err != nil {
		return summary, err
	}
	t, err := w.begin(name)
	if err != nil {
		return summary, err
	}
	if summary, err = t.run(ctx, &pipeline.Input{Name: name, Reader: file}, false); err != nil {
		return summary, err
	}
	if summary.Failed {
		explanation := t.explanation.String()
		if t, err = w.begin(name); err != nil {
			return summary, err
		}
		if err := t.suspendWhole(io.NewSectionReader(file, 0, before.Size()), explanation); err != nil {
			return summary, err
		}
	}
	if after, err := file.Stat(); err != nil || !isUnchanged(before, after) {
		return summary, errChanged
	}
	return summary, t.commit()
}

// closeGroups is a transaction with no input. It closes the groups that have timed out or, at the end, all.
func (w *watcher) closeGroups(ctx context.Context, atEnd bool) error {
	if _, err := os.Stat(w.groupsFile()); errors.Is(err, fs.ErrNotExist) {
		w.due = time.Time{}
		return nil
	}
	t, err := w.begin("")
	if err != nil {
		return err
	}
	summary, err := t.run(ctx, nil, atEnd)
	if err == nil && summary.Failed {
		err = summary.Diagnostics
	}
	if err == nil {
		err = t.commit()
	}
	if err != nil {
		return errors.Join(err, w.discardStage())
	}
	if len(t.Moves) == 0 {
		return w.finish()
	}
	return w.conclude("", summary)
}

// run stages what one input, or none, does to the outputs and the open groups.
// Its error is a failure of the folders; a failure of the data is in the summary.
func (t *transaction) run(ctx context.Context, input *pipeline.Input, atEnd bool) (summary outcome.Summary, err error) {
	w := t.watcher
	newState, err := t.files.Create(w.staged(groupsName), w.groupsFile())
	if err != nil {
		return summary, err
	}
	defer func() { err = errors.Join(err, newState.Close()) }()
	run := w.plan.Start(ctx, outcome.Sink{Create: t.create, Report: t.report, Unattended: true, Scripts: &w.scripts})
	if state, err := os.Open(w.groupsFile()); err == nil {
		defer func() { _ = state.Close() }()
		run.Resume(state, &w.groups)
	} else if errors.Is(err, fs.ErrNotExist) {
		w.groups = group.Index{}
	} else {
		return run.Finish(), err
	}
	if input != nil {
		run.Read(*input)
	}
	var saved group.Saved
	if atEnd {
		summary = run.Finish()
	} else {
		summary, saved = run.Pause(time.Now(), newState)
	}
	if i := slices.IndexFunc(summary.Diagnostics, isNotAboutData); i >= 0 {
		return summary, w.withWayOut(summary.Diagnostics[i])
	}
	if !summary.Failed {
		t.saved = &saved
		t.Amendment = saved.Amendment
		t.ReplacesGroups = saved.Amendment == nil
		t.HasGroups = t.ReplacesGroups && !saved.Due.IsZero()
	}
	return summary, nil
}

func isNotAboutData(d *diag.Diagnostic) bool { return d.Code == "io" || d.Code == "groups-unreadable" }

func (t *transaction) report(d *diag.Diagnostic) {
	const enough = 1 << 20
	if t.explanation.Len() < enough {
		t.explanation.WriteString(d.Render())
	}
	if !isNotAboutData(d) {
		t.watcher.report(d)
	}
}

func (t *transaction) create(file outcome.File) (io.WriteCloser, error) {
	if input := string(t.Input); file.HasDefaultName && input != "" {
		file.Name = shorten(strings.TrimSuffix(input, path.Ext(input)), longestName/2) + "-" + file.Name
	}
	return t.stage(file.Name, file.Explanation)
}

func (t *transaction) suspendWhole(input io.Reader, explanation string) error {
	file, err := t.stage(outcome.SuspendedFolder+"/"+string(t.Input), explanation)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, input)
	return errors.Join(err, file.Close())
}
