package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// regexp2 ends a runaway match by a clock that a goroutine of its own advances. WebAssembly never interrupts one goroutine for
// another, so there that clock stands still for as long as the match runs. The engine is therefore built with a clock that the
// match reads itself. Go allows no overlay of a downloaded module, so the overlay shows the library in a folder of ours too.

const (
	regexModule = "github.com/dlclark/regexp2/v2"
	regexFolder = "./build/site/_regexp2"
)

//go:embed regexclock.go.txt
var regexClock []byte

// writeRegexOverlay writes an overlay for go build into a folder, and returns its path.
func writeRegexOverlay(dir string) (string, error) {
	library, err := goForBrowser("list", "-f", "{{.Dir}}", regexModule)
	if err != nil {
		return "", err
	}
	replace := map[string]string{"go.mod": filepath.Join(dir, "go.mod")}
	err = fs.WalkDir(os.DirFS(library), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			replace[filepath.Join(regexFolder, name)] = filepath.Join(library, name)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	clock := filepath.Join(dir, "fastclock.go")
	replace[filepath.Join(regexFolder, "fastclock.go")] = clock
	module, err := goForBrowser("mod", "edit", "-print", "-replace", regexModule+"="+regexFolder)
	if err != nil {
		return "", err
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	path := filepath.Join(dir, "overlay.json")
	return path, errors.Join(err,
		os.WriteFile(replace["go.mod"], []byte(module+"\n"), 0o600),
		os.WriteFile(clock, regexClock, 0o600),
		os.WriteFile(path, overlay, 0o600))
}
