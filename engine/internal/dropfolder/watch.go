//go:build !js

// Package dropfolder is BizTalk's FILE adapter: it processes the files dropped into a folder, each exactly once.
//
// Each file is one transaction:
//
//  1. Claim the input by renaming it into In/.debatch/claimed.
//  2. Stage its outputs, and what it adds to the open groups, in Out/.debatch-stage, and sync them.
//  3. Commit by writing one manifest there.
//  4. Move everything into place, delete the input, and delete the manifest.
//
// After a crash, a manifest means that step 4 is repeated. Without one, the stage is
// thrown away and the claimed input is read again.
package dropfolder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/internal/pipeline/group"
	"github.com/debatch/debatch/engine/internal/xslt"
)

// Options say what to watch.
type Options struct {
	In, Out string
	// Mask selects file names as Windows does: in any letter case, with * and ? as the only wildcards. The default is *.
	Mask string
	// Settle is how long a file must stay unchanged before it is read. The default is one second.
	Settle time.Duration
	// Once stops when In is empty, and closes the open groups then.
	Once bool

	Report func(*diag.Diagnostic)
	// Done is told of each file, or with "" of groups that closed on their own.
	Done func(name string, summary outcome.Summary)
}

// pollInterval catches what notifications miss, as they do on network shares.
const pollInterval = 2 * time.Second

type watcher struct {
	Options
	plan *pipeline.Plan
	// scripts keeps the static fields of maps from one file to the next.
	scripts xslt.State
	mask    *regexp.Regexp
	// seen holds the files that are not yet settled.
	seen   map[string]sighting
	groups group.Index
	// due is when the next open group times out, or zero.
	due time.Time
}

type sighting struct {
	info  fs.FileInfo
	since time.Time
	// isUnreadable says that the file has been reported, and is not waited for.
	isUnreadable bool
}

// Watch runs until ctx ends or the folders fail.
func Watch(ctx context.Context, plan *pipeline.Plan, o Options) error {
	o.Settle = cmp.Or(o.Settle, time.Second)
	w := &watcher{Options: o, plan: plan}
	if err := w.prepare(); err != nil {
		return err
	}
	for _, folder := range []string{filepath.Join(w.In, ".debatch"), w.Out} {
		lock := flock.New(filepath.Join(folder, lockName))
		locked, err := lock.TryLock()
		if err != nil || !locked {
			return cmp.Or(err, fmt.Errorf("another debatch watch is using %s", folder))
		}
		defer func() { _ = lock.Unlock() }()
	}
	changes := w.listen()
	defer changes.stop()
	err := w.recover(ctx)
	if err == nil {
		err = w.loop(ctx, changes)
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (w *watcher) prepare() (err error) {
	if w.mask, err = compileMask(cmp.Or(w.Mask, "*")); err != nil {
		return err
	}
	in, err := os.Stat(w.In)
	if err != nil || !in.IsDir() {
		return diag.Errorf("usage", "%s is not a folder", w.In)
	}
	for _, folder := range []string{w.Out, filepath.Join(w.Out, outcome.SuspendedFolder)} {
		if out, err := os.Stat(folder); err == nil && os.SameFile(in, out) {
			return diag.Errorf("usage", "%s is written to, so it cannot be the in folder too", folder).Hintf("its files would be read again for ever")
		}
	}
	return errors.Join(os.MkdirAll(w.claimed(""), 0o777), os.MkdirAll(w.Out, 0o777))
}

func (w *watcher) loop(ctx context.Context, changes notifications) error {
	for ctx.Err() == nil {
		settled, err := w.scan(time.Now())
		if err != nil {
			return err
		}
		for _, name := range settled {
			if err := w.closeGroupsIfDue(ctx); err != nil {
				return err
			}
			if err := w.take(ctx, name); err != nil {
				return err
			}
		}
		if w.Once && !w.isAwaitingFiles() {
			return w.closeGroups(ctx, true)
		}
		if err := w.closeGroupsIfDue(ctx); err != nil {
			return err
		}
		w.wait(ctx, changes)
	}
	return nil
}

func (w *watcher) wait(ctx context.Context, changes notifications) {
	pause := pollInterval
	if !w.due.IsZero() {
		pause = min(pause, time.Until(w.due))
	}
	events := changes.events
	if w.isAwaitingFiles() {
		// A file being written raises an event for every write; looking again shortly is enough.
		pause = min(pause, w.Settle/4)
		events = nil
	}
	select {
	case <-ctx.Done():
	case <-events:
	case <-changes.failures: //nolint:errcheck // Lost events cost nothing, as every wake scans the folder.
	case <-time.After(pause):
	}
	// One scan answers all the events that a busy spell has left waiting.
	for len(changes.events) > 0 {
		<-changes.events
	}
}

func (w *watcher) isAwaitingFiles() bool {
	for _, file := range w.seen {
		if !file.isUnreadable {
			return true
		}
	}
	return false
}

// scan returns the files that have stayed unchanged for long enough, oldest first.
func (w *watcher) scan(now time.Time) ([]string, error) {
	entries, err := os.ReadDir(w.In)
	if err != nil {
		return nil, err
	}
	seen := map[string]sighting{}
	var settled []string
	for _, entry := range entries {
		name := entry.Name()
		if !entry.Type().IsRegular() || !w.mask.MatchString(name) || isPassedOver(name) {
			continue
		}
		info, err := entry.Info()
		if err != nil {
			continue // It has gone since the listing.
		}
		before, known := w.seen[name]
		if !known || !isUnchanged(before.info, info) {
			before = sighting{info: info, since: now}
		}
		seen[name] = before
		if now.Sub(before.since) >= w.Settle {
			settled = append(settled, name)
		}
	}
	w.seen = seen
	slices.SortStableFunc(settled, func(a, b string) int { return seen[a].info.ModTime().Compare(seen[b].info.ModTime()) })
	return settled, nil
}

func isUnchanged(before, after fs.FileInfo) bool {
	return os.SameFile(before, after) && before.Size() == after.Size() && before.ModTime().Equal(after.ModTime())
}

// take claims a settled file and processes it.
func (w *watcher) take(ctx context.Context, name string) error {
	dropped := filepath.Join(w.In, name)
	if info, err := os.Lstat(dropped); err != nil || !isUnchanged(w.seen[name].info, info) || isBeingWritten(dropped) {
		return nil
	}
	if !w.canRead(name) {
		return nil
	}
	if err := os.Rename(dropped, w.claimed(name)); err != nil {
		return unlessGone(err)
	}
	delete(w.seen, name)
	return w.process(ctx, name)
}

// canRead reports once a file that cannot be opened. It stays where it is, and stops no other.
func (w *watcher) canRead(name string) bool {
	file, err := os.Open(filepath.Join(w.In, name))
	if err == nil {
		return file.Close() == nil
	}
	if seen := w.seen[name]; !seen.isUnreadable && !errors.Is(err, fs.ErrNotExist) {
		seen.isUnreadable = true
		w.seen[name] = seen
		w.report(diag.Errorf("io", "%v", err).Hintf("the file is left where it is, and read once it can be"))
	}
	return false
}

func (w *watcher) report(d *diag.Diagnostic) {
	if w.Report != nil {
		w.Report(d)
	}
}

func (w *watcher) closeGroupsIfDue(ctx context.Context) error {
	if w.due.IsZero() || time.Now().Before(w.due) {
		return nil
	}
	return w.closeGroups(ctx, false)
}
