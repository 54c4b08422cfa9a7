package memory_test

import (
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/enginetest"
	"github.com/debatch/debatch/engine/internal/memory"
)

// large has 1.2 million nodes, which take 38 MB, in 12 MB of text.
var (
	rows  = strings.Repeat("<R><Id>1</Id><Name>a &amp; b</Name><None/></R>", 300_000)
	large = "<Rows>" + rows + "</Rows>"
)

const mapped = "steps: [map: fussy.xsl]\n"

func TestLargeMessageLeavesWhole(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	const small = "<a/>\n"
	for config, want := range map[string]string{
		mapped:                                  small + large + "\n" + small,
		"send: [{batch: true}]":                 small + large + "\n" + small,
		"send: [{bom: true}]":                   "\ufeff" + small + "\ufeff" + large + "\n\ufeff" + small,
		"send: [{name: a}, {name: b}]":          small + small + large + "\n" + large + "\n" + small + small,
		"send: [{encoding: 1252, batch: true}]": `<?xml version="1.0" encoding="windows-1252"?>` + small + large + "\n" + small,
	} {
		if got := enginetest.Stream(t, config, small+large+small); got.Stream != want {
			t.Errorf("%s: got %d other bytes: %.80q %s", config, len(got.Stream), got.Stream, got.Reports)
		}
	}
}

func TestLargeMessageNeedsNoTemporaryFolder(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "none"))
	twice := "<Rows>" + rows + rows + "</Rows>"
	if got := enginetest.Stream(t, mapped, twice); got.Stream != twice+"\n" {
		t.Errorf("got %d other bytes: %s", len(got.Stream), got.Reports)
	}
}

func TestMessageBeyondTheMemoryIsRefusedByName(t *testing.T) {
	if runtime.GOOS == "js" {
		t.Skip("WebAssembly gives no memory back")
	}
	// With these, memory ends in the text, the tree and the map's result, or not at all.
	for megabytes, want := range map[int64]string{12: "out-of-memory", 40: "out-of-memory", 80: "out-of-memory", 240: ""} {
		t.Run("", func(t *testing.T) {
			p := enginetest.Load(t, mapped)
			memory.LeaveRoom(t, megabytes<<20)
			var got string
			out := engine.Output{Stream: io.Discard, Report: func(d *engine.Diagnostic) { got = d.Code }}
			summary, _ := p.Write(t.Context(), out, enginetest.Input(large))
			if got != want || summary.Failed != (want != "") {
				t.Errorf("with %d MB: got %q and %+v", megabytes, got, summary)
			}
		})
	}
}
