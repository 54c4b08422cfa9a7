//go:build unix

package main

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Each folder of testdata/stored-v1 is a stopped watch, exactly as version 1 left it: with open groups of each kind,
// or killed just before or after a commit. Its want folder is what that version wrote when it went on.
// Never regenerate them.
func TestWatchGoesOnFromWhatVersion1Stored(t *testing.T) {
	for _, name := range []string{"merged", "separate", "folded", "flat", "chained", "claimed", "committed"} {
		t.Run(name, func(t *testing.T) {
			goOnFrom(t, filepath.Join("testdata", "stored-v1", name), 0)
		})
	}
}

// testdata/stored-v2 is the same for version 2, whose files have additions. That of separate has erased a group,
// and committed ran out of disk in the middle of an addition. The groups of flat have different headers and trailers,
// and one of them is suspended when it closes. Never regenerate them.
func TestWatchGoesOnFromWhatVersion2Stored(t *testing.T) {
	for name, status := range map[string]int{"separate": 0, "committed": 0, "flat": 1} {
		t.Run(name, func(t *testing.T) {
			goOnFrom(t, filepath.Join("testdata", "stored-v2", name), status)
		})
	}
}

func goOnFrom(t *testing.T, stored string, status int) {
	f := dropFolders{t, t.TempDir()}
	f.check(os.CopyFS(f.root, os.DirFS(stored)))
	f.check(os.MkdirAll(f.path("in"), 0o777))
	watch := f.watch("--once")
	if printed, err := watch.CombinedOutput(); watch.ProcessState.ExitCode() != status {
		t.Fatalf("%v: %s", err, printed)
	}
	want := f.visible("want")
	if diff := cmp.Diff(want, f.visible("out")); diff != "" || len(want) == 0 {
		t.Errorf("want %d files:\n%s", len(want), diff)
	}
	suspended := f.visible("out/suspended")
	maps.DeleteFunc(suspended, func(name, _ string) bool { return strings.HasSuffix(name, ".error.txt") })
	if diff := cmp.Diff(f.visible("want/suspended"), suspended); diff != "" {
		t.Error(diff)
	}
}
