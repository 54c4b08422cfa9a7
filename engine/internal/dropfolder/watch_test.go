//go:build !js

package dropfolder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline"
	"github.com/debatch/debatch/engine/workspace"
)

func TestMasksMatchAsOnWindows(t *testing.T) {
	const names = "orders orders.csv ORDERS.CSV orders.csv.bak order.csv orders12.csv a[1].csv a1.csv Ärger.csv"
	for mask, want := range map[string]string{
		"*":            names,
		"*.*":          names,
		"*.":           "orders",
		"*.Csv":        "orders.csv ORDERS.CSV order.csv orders12.csv a[1].csv a1.csv Ärger.csv",
		"orders.*":     "orders orders.csv ORDERS.CSV orders.csv.bak",
		"orders.":      "orders",
		"orders.???":   "orders orders.csv ORDERS.CSV",
		"order?.csv":   "orders.csv ORDERS.CSV order.csv",
		"orders??.csv": "orders.csv ORDERS.CSV orders12.csv",
		"ord?rs":       "orders",
		"ord?ers":      "",
		"orders?csv":   "",
		"a[1].csv":     "a[1].csv",
		"a[*":          "a[1].csv",
		"är*":          "Ärger.csv",
	} {
		pattern, err := compileMask(mask)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for name := range strings.FieldsSeq(names) {
			if pattern.MatchString(name) {
				got = append(got, name)
			}
		}
		if diff := cmp.Diff(want, strings.Join(got, " ")); diff != "" {
			t.Errorf("%s:\n%s", mask, diff)
		}
	}
}

func TestAMaskThatCanTakeNothingIsRefused(t *testing.T) {
	for _, mask := range []string{"*.csv;*.txt", `in\*.csv`, "in/*.csv", "*.tmp", ".csv"} {
		if _, err := compileMask(mask); err == nil {
			t.Errorf("%s was taken", mask)
		}
	}
}

func TestOnlyARefusalToSyncAFolderIsTolerated(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it needs a file system that cannot sync")
	}
	if syncOpened("/proc", os.O_RDONLY) == nil {
		t.Skip("this /proc can sync")
	}
	if err := syncFolders("/proc", t.TempDir()); err != nil {
		t.Error(err)
	}
	if err := syncFolders(filepath.Join(t.TempDir(), "gone")); err == nil {
		t.Error("a missing folder was synced")
	}
	if isRefusal(syscall.EIO) || isRefusal(syscall.ENOSPC) {
		t.Error("a failing disk counts as a refusal")
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newWatcher returns a watcher whose folders, in and out, do not exist yet.
func newWatcher(t *testing.T, config string) *watcher {
	t.Helper()
	parsed, err := workspace.Parse(workspace.FileName, []byte(config))
	check(t, err)
	plan, err := pipeline.Compile(parsed, pipeline.Options{Files: artefact.NewFiles(fstest.MapFS{})})
	check(t, err)
	root := t.TempDir()
	return &watcher{plan: plan, Options: Options{In: filepath.Join(root, "in"), Out: filepath.Join(root, "out"), Settle: time.Millisecond}}
}

func write(t *testing.T, name, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(name), 0o777))
	check(t, os.WriteFile(name, []byte(text), 0o666))
}

// contents returns every file of both folders but the locks.
func (w *watcher) contents(t *testing.T) map[string]string {
	t.Helper()
	root, files := os.DirFS(filepath.Dir(w.In)), map[string]string{}
	check(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == lockName {
			return err
		}
		data, err := fs.ReadFile(root, name)
		files[name] = string(data)
		return err
	}))
	return files
}

func (w *watcher) runOnce(t *testing.T) error {
	options := w.Options
	options.Once = true
	return Watch(t.Context(), w.plan, options)
}

func TestPollingGoesOnWithoutNotifications(t *testing.T) {
	w := newWatcher(t, "")
	var reported diag.List
	w.Report = func(d *diag.Diagnostic) { reported = append(reported, d) }
	// Notifications cannot start for a folder that is not there yet.
	changes := w.listen()
	if len(reported) != 1 || reported.Err() != nil {
		t.Fatalf("want one warning, got %v", reported)
	}
	write(t, filepath.Join(w.In, "a.xml"), "<a/>")
	check(t, w.prepare())
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	w.Done = func(name string, _ outcome.Summary) {
		if name == "a.xml" {
			// This file comes after the listing, and only a poll can find it.
			write(t, filepath.Join(w.In, "b.xml"), "<b/>")
		} else {
			stop()
		}
	}
	check(t, w.loop(ctx, changes))
	if diff := cmp.Diff(map[string]string{"out/a-000001.xml": "<a/>\n", "out/b-000001.xml": "<b/>\n"}, w.contents(t)); diff != "" {
		t.Error(diff)
	}
}

// checkStops wants a run to fail with a code, to name a file and a way out, and to change nothing.
func (w *watcher) checkStops(t *testing.T, code, file string) {
	t.Helper()
	before := w.contents(t)
	d, _ := errors.AsType[*diag.Diagnostic](w.runOnce(t))
	if d == nil || d.Code != code || d.File != file || !strings.Contains(d.Hint, "move") {
		t.Fatalf("got %+v", d)
	}
	if diff := cmp.Diff(before, w.contents(t)); diff != "" {
		t.Error(diff)
	}
}

func TestADamagedGroupsFileIsExplainedAndKept(t *testing.T) {
	for name, damage := range map[string]func(string) string{
		"empty":     func(string) string { return "" },
		"cut short": func(text string) string { return text[:len(text)-3] },
		"zeroed":    func(text string) string { return strings.Repeat("\x00", len(text)) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWatcher(t, "steps: [group: {timeout: 1h}]\nsend: [file: all.xml]")
			write(t, w.claimed("a.xml"), "<m><a/></m>")
			check(t, w.prepare())
			check(t, w.recover(t.Context()))
			whole := w.contents(t)["out/.debatch-groups"]
			write(t, w.groupsFile(), damage(whole))
			write(t, filepath.Join(w.In, "b.xml"), "<m><b/></m>")
			w.checkStops(t, "groups-unreadable", w.groupsFile())

			write(t, w.groupsFile(), whole)
			check(t, w.runOnce(t))
			if diff := cmp.Diff(map[string]string{"out/all.xml": "<m><a/><b/></m>\n"}, w.contents(t)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestADamagedManifestIsExplainedAndTheWayOutLosesNothing(t *testing.T) {
	// In base64, YS54bWw= is a.xml and Li4veA== is ../x.
	for name, text := range map[string]string{
		"empty":             "",
		"cut short":         `{"Input":"YS54bWw=","Mov`,
		"a garbled key":     `{"Input":"YS54bWw=","Mxves":["YS54bWw="]}`,
		"an output too few": `{"Input":"YS54bWw=","Moves":[]}`,
		"an output outside": `{"Input":"YS54bWw=","Moves":["Li4veA=="]}`,
		"an input outside":  `{"Input":"Li4veA==","Moves":["YS54bWw="]}`,
	} {
		t.Run(name, func(t *testing.T) {
			w := newWatcher(t, "")
			write(t, w.claimed("a.xml"), "<a/>")
			write(t, w.staged("0"), "<a/>\n")
			write(t, w.staged(manifestName), text)
			w.checkStops(t, "manifest-unreadable", w.staged(manifestName))

			check(t, os.Rename(w.staged(""), filepath.Join(t.TempDir(), "kept")))
			check(t, w.runOnce(t))
			if diff := cmp.Diff(map[string]string{"out/a-000001.xml": "<a/>\n"}, w.contents(t)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAnAbandonedInputLeavesTheGroupsDue(t *testing.T) {
	w := newWatcher(t, "receive: {recoverable: true}\nsteps: [group: {max: 2, timeout: 1h}]")
	write(t, w.claimed("a.xml"), "<m><a/></m>")
	check(t, w.prepare())
	check(t, w.recover(t.Context()))
	due := w.due

	// This input would close the group, but its sender goes on writing while it is read.
	write(t, w.claimed("b.xml"), "<m><b/></m><m>text</m>")
	w.Report = func(*diag.Diagnostic) { write(t, w.claimed("b.xml"), "<m><b/></m><m>text</m><m/>") }
	check(t, w.process(t.Context(), "b.xml"))
	if w.contents(t)["in/b.xml"] == "" || due.IsZero() || !w.due.Equal(due) {
		t.Errorf("due at %v, and then at %v, with %v", due, w.due, w.contents(t))
	}
}

func TestARepeatedNameTakesTheNextNumber(t *testing.T) {
	folder := t.TempDir()
	for n := 1; n < 40; n++ {
		want := filepath.Join(folder, fmt.Sprintf("a-%d.txt", n))
		if n == 1 {
			want = filepath.Join(folder, "a.txt")
		}
		if got := freeName(filepath.Join(folder, "a.txt")); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
		write(t, want, "")
	}
}

func TestAnAdditionGoesOnlyToTheGroupsThatItWasMadeFor(t *testing.T) {
	const config = "steps: [group: {timeout: 1h}]\nsend: [file: all.xml]"
	w, other := newWatcher(t, config), newWatcher(t, config)
	for _, each := range []*watcher{w, other} {
		write(t, each.claimed("a.xml"), "<m><a/></m>")
		check(t, each.prepare())
		check(t, each.process(t.Context(), "a.xml"))
	}
	// This input is committed, and then the process dies.
	write(t, w.claimed("b.xml"), "<m><b/></m>")
	_, err := w.stageInput(t.Context(), "b.xml")
	check(t, err)
	own := w.contents(t)["out/.debatch-groups"]
	write(t, w.groupsFile(), other.contents(t)["out/.debatch-groups"])
	w.checkStops(t, "groups-unreadable", w.groupsFile())
	check(t, os.Remove(w.groupsFile()))
	w.checkStops(t, "groups-unreadable", w.groupsFile())

	write(t, w.groupsFile(), own+"half an addition")
	check(t, w.runOnce(t))
	if diff := cmp.Diff(map[string]string{"out/all.xml": "<m><a/><b/></m>\n"}, w.contents(t)); diff != "" {
		t.Error(diff)
	}
}
