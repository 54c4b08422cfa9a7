package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/debatch/debatch/engine"
)

// rerunOnChange calls run now, and again after each change to a file or folder that it opened, until ctx ends.
//
// It polls. Notifications can run out or never arrive, as on shares, and would miss what is saved during a run.
func rerunOnChange(ctx context.Context, run func(disk fs.FS)) {
	for ctx.Err() == nil {
		var disk recordedDisk
		run(&disk)
		fmt.Fprintln(os.Stderr, "waiting for a change; Ctrl-C stops")
		disk.awaitChange(ctx)
	}
}

// recordedDisk keeps, by path, the state of everything that is opened, whether or not it exists.
type recordedDisk struct{ states sync.Map }

func (d *recordedDisk) Open(name string) (fs.File, error) {
	if _, isKnown := d.states.Load(name); !isKnown {
		d.states.LoadOrStore(name, stateOf(name))
	}
	return engine.Disk.Open(name)
}

// stateOf returns a text that changes when a file does, or when a folder gains or loses a name. It is "" for neither.
func stateOf(name string) string {
	info, err := os.Stat(name)
	if err != nil {
		return ""
	}
	if !info.IsDir() {
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	// What cannot be listed stays the same until it can.
	entries, _ := os.ReadDir(name)
	var names strings.Builder
	for _, entry := range entries {
		// Editors keep their swap files hidden.
		if !strings.HasPrefix(entry.Name(), ".") {
			names.WriteString(entry.Name() + "/")
		}
	}
	return "/" + names.String()
}

func (d *recordedDisk) hasChanged() bool {
	for name, state := range d.states.Range {
		if stateOf(name.(string)) != state {
			return true
		}
	}
	return false
}

// awaitChange returns one pause after a change, since editors save in several steps.
func (d *recordedDisk) awaitChange(ctx context.Context) {
	const shortestPause = 150 * time.Millisecond
	for ctx.Err() == nil {
		start := time.Now()
		if d.hasChanged() {
			pause(ctx, shortestPause)
			return
		}
		// However large the tree, looking at it takes about a tenth of the time.
		pause(ctx, max(shortestPause, 9*time.Since(start)))
	}
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
}
