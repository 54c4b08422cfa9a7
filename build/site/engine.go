package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/debatch/debatch/build/jumps"
)

// coldPackages do little for each message, so they are compiled without inlining, which makes the download a tenth
// smaller. Doing that to every package would save another tenth, and make large files three times as slow.
const coldPackages = `./internal/app/... ./engine ./engine/author ./engine/harness ./engine/workspace
	./engine/internal/artefact ./engine/internal/btmedit ./engine/internal/btmcs ./engine/internal/components
	./engine/internal/coverage ./engine/internal/csharp/... ./engine/internal/functoid ./engine/internal/infer/...
	./engine/internal/pipeline/load ./engine/internal/publish ./engine/internal/roles
	./engine/internal/stage ./engine/internal/trace
	./engine/internal/export ./engine/internal/outline ./engine/internal/prove/... ./engine/internal/sheet
	./engine/internal/application ./engine/internal/bindings ./engine/internal/catalogue ./engine/internal/host
	./engine/internal/pipeline/call ./engine/internal/xlang/... ./samples
	github.com/beevik/... github.com/dlclark/... github.com/shopspring/... go.yaml.in/... maragu.dev/...
	archive/... context crypto/... encoding/csv encoding/json encoding/xml fmt log/... math/rand/... net/...
	os path/... reflect regexp/... syscall testing/... time`

// hotPackages are the exceptions among those: they go through every byte of a file.
const hotPackages = "./internal/app/text ./internal/app/work"

// buildEngine returns the playground's WebAssembly and the script from the same Go toolchain that starts it.
func buildEngine() (wasm, loader []byte, err error) {
	dir, err := os.MkdirTemp("", "debatch-wasm")
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	overlay, err := writeRegexOverlay(dir)
	if err != nil {
		return nil, nil, err
	}
	file := filepath.Join(dir, "debatch.wasm")
	// Without the commit in it, the file keeps its hash, and its place in caches, until the engine changes.
	args := []string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-overlay", overlay, "-o", file}
	for pattern := range strings.FieldsSeq(coldPackages) {
		args = append(args, "-gcflags="+pattern+"=-l")
	}
	for pattern := range strings.FieldsSeq(hotPackages) {
		args = append(args, "-gcflags="+pattern+"=")
	}
	if _, err := goForBrowser(append(args, "./internal/app/wasm")...); err != nil {
		return nil, nil, err
	}
	wasm, err = os.ReadFile(file)
	if err != nil {
		return nil, nil, err
	}
	wasm, err = jumps.Straighten(wasm)
	if err != nil {
		return nil, nil, fmt.Errorf("straightening the engine's jumps: %w", err)
	}
	root, err := goForBrowser("env", "GOROOT")
	if err != nil {
		return nil, nil, err
	}
	loader, err = os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	return wasm, loader, err
}

// goForBrowser runs the go command for js/wasm and returns what it printed.
func goForBrowser(args ...string) (string, error) {
	return runGo([]string{"GOOS=js", "GOARCH=wasm"}, args...)
}

func runGo(environment []string, args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), environment...)
	command.Stderr = os.Stderr
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(printed)), nil
}
