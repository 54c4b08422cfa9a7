//go:build unix

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Each folder of testdata/stored-v1 is a stopped watch, exactly as version 1 left it: with open groups of each kind,
// or killed just before or after a commit. Its want folder is what that version wrote when it went on.
// Never regenerate them.
func TestWatchGoesOnFromWhatVersion1Stored(t *testing.T) {
	for _, name := range []string{"merged", "separate", "folded", "flat", "claimed", "committed"} {
		t.Run(name, func(t *testing.T) {
			f := dropFolders{t, t.TempDir()}
			f.check(os.CopyFS(f.root, os.DirFS(filepath.Join("testdata", "stored-v1", name))))
			f.check(os.MkdirAll(f.path("in"), 0o777))
			if printed, err := f.watch("--once").CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, printed)
			}
			want := f.visible("want")
			if diff := cmp.Diff(want, f.visible("out")); diff != "" || len(want) == 0 {
				t.Errorf("want %d files:\n%s", len(want), diff)
			}
		})
	}
}
