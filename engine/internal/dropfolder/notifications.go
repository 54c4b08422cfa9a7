//go:build !js

package dropfolder

import (
	"github.com/fsnotify/fsnotify"

	"github.com/debatch/debatch/engine/internal/diag"
)

// notifications wake the watcher before its next poll. With nil channels, they never do.
type notifications struct {
	events   <-chan fsnotify.Event
	failures <-chan error
	stop     func()
}

// listen starts notifications for the in folder. They only save time, so the watcher goes on without them
// if the system has none left to give, or none for this file system.
func (w *watcher) listen() notifications {
	none := notifications{stop: func() {}}
	if w.Once {
		return none
	}
	const waitingEvents = 1024
	source, err := fsnotify.NewBufferedWatcher(waitingEvents)
	if err == nil {
		stop := func() { _ = source.Close() }
		err = source.Add(w.In)
		if err == nil {
			return notifications{events: source.Events, failures: source.Errors, stop: stop}
		}
		stop()
	}
	w.report(diag.Warnf("no-notifications", "the system does not tell of changes in %s: %v", w.In, err).
		Hintf("no file is missed, as the folder is listed every %v", pollInterval))
	return none
}
