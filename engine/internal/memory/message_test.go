package memory_test

import (
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/text/encoding/unicode"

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
		mapped: small + large + "\n" + small,
		"steps: [map: fussy.xsl, map: fussy.xsl]":  small + large + "\n" + small,
		"steps: [group: {max: 1}]":                 "<a></a>\n" + large + "\n<a></a>\n",
		"steps: [group: {max: 1}, map: fussy.xsl]": small + large + "\n" + small,
		"steps: [group: {separate: true}]":         small + large + "\n" + small,
		"send: [{batch: true}]":                    small + large + "\n" + small,
		"send: [{bom: true}]":                      "\ufeff" + small + "\ufeff" + large + "\n\ufeff" + small,
		"send: [{name: a}, {name: b}]":             small + small + large + "\n" + large + "\n" + small + small,
		"send: [{encoding: 1252, batch: true}]":    `<?xml version="1.0" encoding="windows-1252"?>` + small + large + "\n" + small,
	} {
		if got := enginetest.Stream(t, config, small+large+small); got.Stream != want {
			t.Errorf("%s: got %d other bytes: %.80q %s", config, len(got.Stream), got.Stream, got.Reports)
		}
	}
}

func TestLongOutputIsEncodedAcrossItsPieces(t *testing.T) {
	text := "<a>" + strings.Repeat("é€𝄞", 3<<20) + "</a>"
	want, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="utf-16"?>` + text + "\n")
	for _, folder := range []string{t.TempDir(), filepath.Join(t.TempDir(), "none")} {
		t.Setenv("TMPDIR", folder)
		if got := enginetest.Files(t, "send: [{encoding: utf-16, file: out}]", text); got.Files["out"] != want {
			t.Errorf("got %d other bytes: %s", len(got.Files["out"]), got.Reports)
		}
	}
}

func TestLongOutputThatItsEncodingCannotHoldFailsAlone(t *testing.T) {
	enginetest.Cases{"in a comment": {
		Config: "receive: {recoverable: true}\nsend: [{encoding: 1252}]",
		Inputs: []string{"<Rows>" + rows + "<!--Ω--></Rows><a/>"},
		Stream: `<?xml version="1.0" encoding="windows-1252"?><a/>` + "\n", Suspended: 1, Says: `has no "Ω"`,
	}}.Check(t)
}

func TestPartsOfALargeMessageLeaveAsTheyCome(t *testing.T) {
	const steps = "steps: [set: {Root: local-name(/*)}, split: {xpath: /*/*}, set: {Kind: local-name(/*)}]\nsend: [filter: Root = 'Rows' and Kind = 'R']"
	part := "<R>" + strings.Repeat("x", 1000) + "</R>"
	parts, want := strings.Repeat(part, 5000), strings.Repeat(part+"\n", 5000)
	input := "<Rows><R/></Rows><Rows>" + parts + "<Odd/>" + parts + "</Rows>"
	got := enginetest.Stream(t, "receive: {recoverable: true}\n"+steps, input)
	if got.Stream != "<R/>\n"+want+want || got.Read != 2 || got.Suspended != 1 {
		t.Errorf("got %d bytes and %+v", len(got.Stream), got.Summary)
	}
	// The parts that had left before the failure are not written again, and the stream is marked.
	got = enginetest.Stream(t, steps, input)
	written, isMarked := strings.CutSuffix(got.Stream, "<?debatch failed?>\n")
	if !got.Failed || !isMarked || len(written) < len(want)/2 || !strings.HasPrefix("<R/>\n"+want, written) {
		t.Errorf("got %d bytes and %+v", len(got.Stream), got.Summary)
	}
}

// stepFunc is a custom step.
type stepFunc func(engine.Message) ([]engine.Message, error)

func (f stepFunc) Apply(m engine.Message) ([]engine.Message, error) { return f(m) }

func TestRunYieldsThePartsOfALargeMessageAsTheyCome(t *testing.T) {
	var made atomic.Int64
	counts := stepFunc(func(m engine.Message) ([]engine.Message, error) {
		made.Add(1)
		return []engine.Message{m}, nil
	})
	files := enginetest.Workspace("steps: [split: {xpath: /*/*}, use: counts]")
	p, err := engine.Load(files, ".", engine.Options{Steps: map[string]engine.Step{"counts": counts}})
	if err != nil {
		t.Fatal(err)
	}
	for _, err := range p.Run(t.Context(), enginetest.Input(large)) {
		if err != nil {
			t.Fatal(err)
		}
		break
	}
	if count := made.Load(); count == 0 || count > 10_000 {
		t.Errorf("%d parts were made for a caller that took one", count)
	}
}

func TestPartBeyondTheMemoryIsRefusedAtItsMessage(t *testing.T) {
	if runtime.GOOS == "js" {
		t.Skip("WebAssembly gives no memory back")
	}
	p := enginetest.Load(t, "steps: [split: {xpath: /*}, split: {xpath: /*}, split: {xpath: /*}, split: {xpath: /*}]")
	input := enginetest.Input("<a/>\n" + large)
	memory.LeaveRoom(t, 150<<20)
	summary, err := p.Write(t.Context(), engine.Output{Stream: io.Discard}, input)
	got := engine.Diagnostics(err)
	if len(got) != 1 || got[0].Code != "out-of-memory" || got[0].Line != 2 || summary.Read != 2 {
		t.Errorf("got %v and %+v", err, summary)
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
