package features

import (
	"bytes"
	"io"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine"
)

// run returns a function that runs a feature, and the size of its input.
func run(t testing.TB, feature Feature, size int) (func(), int) {
	files, err := feature.Workspace(size)
	if err != nil {
		t.Fatal(err)
	}
	fsys := fstest.MapFS{}
	for name, data := range files {
		fsys[name] = &fstest.MapFile{Data: data}
	}
	pipeline, err := engine.Load(fsys, ".", engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	out := engine.Output{Stream: io.Discard}
	if slices.Contains(feature.Flags, "--json") {
		out = engine.Output{JSON: io.Discard}
	}
	return func() {
		summary, err := pipeline.Write(t.Context(), out, engine.Input{Reader: bytes.NewReader(files["input.txt"])})
		if err != nil || summary.Delivered == 0 || (summary.Suspended > 0) != feature.Suspends {
			t.Errorf("%+v: %v", summary, err)
		}
	}, len(files["input.txt"])
}

func TestEveryFeatureRuns(t *testing.T) {
	for _, feature := range All() {
		t.Run(feature.Name, func(t *testing.T) {
			once, _ := run(t, feature, 0)
			once()
		})
	}
}

func BenchmarkFeatures(b *testing.B) {
	for _, feature := range All() {
		b.Run(feature.Name, func(b *testing.B) {
			once, size := run(b, feature, 4<<20)
			b.SetBytes(int64(size))
			for b.Loop() {
				once()
			}
		})
	}
}
