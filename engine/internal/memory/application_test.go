package memory_test

import (
	"io"
	"io/fs"
	"runtime"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/samples"
)

func TestConvoyBeyondTheMemoryIsRefusedByName(t *testing.T) {
	if runtime.GOOS == "js" {
		t.Skip("WebAssembly gives no memory back")
	}
	folder, _ := fs.Sub(samples.FS, "orchestrated-statements")
	app, err := engine.LoadApplication(folder, ".", engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	readings := "Meter,Date,kWh,Supplier\r\n" + strings.Repeat("M-1,2026-02-01,11.4,Brightwatt\r\n", 60_000)
	memory.LeaveRoom(t, 50<<20)
	summary, err := app.Write(t.Context(), engine.Output{Stream: io.Discard}, engine.Arrival{Name: "in.csv", Reader: strings.NewReader(readings)})
	if got := engine.Diagnostics(err); len(got) != 1 || got[0].Code != "out-of-memory" || !summary.Failed {
		t.Errorf("got %v and %+v", err, summary)
	}
}
