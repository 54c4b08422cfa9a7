package main

import (
	"crypto/rand"
	"strings"
	"testing"
)

func TestASiteThatPassesALimitIsRefused(t *testing.T) {
	a := assets{Engine: "engine.bin", PlaygroundJS: "page.js", StartJS: "start.js", FirstFrames: map[string]string{"": "a.bin", "b": "b.bin"}}
	for _, test := range []struct {
		file    string
		size    int
		problem string
	}{
		{"picture.png", maxFile, ""},
		{"picture.png", maxFile + 1, "picture.png takes 10000001 bytes"},
		{"engine.bin", maxEngine + 1, "the engine takes"},
		{"b.bin", maxFirstView, "from a host that compresses nothing"},
		{"page.js", maxFirstView / 2, ""},
		{"page.js", maxFirstView + 1, "from a host that compresses,"},
	} {
		incompressible := make([]byte, test.size)
		rand.Read(incompressible)
		err := checkSizes(output{"index.html": []byte("<debatch-playground>"), test.file: incompressible}, a, false)
		if (err != nil) != (test.problem != "") || err != nil && !strings.Contains(err.Error(), test.problem) {
			t.Errorf("%s of %d bytes: got %v, want %q", test.file, test.size, err, test.problem)
		}
	}
}
