package jumps

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func outputOf(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	command.Stderr = t.Output()
	printed, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v", command, err)
	}
	return string(printed)
}

// compile returns the WebAssembly that a go command writes.
func compile(t *testing.T, command, target string, flags ...string) []byte {
	t.Helper()
	file := filepath.Join(t.TempDir(), "built.wasm")
	build := exec.Command("go", slices.Concat([]string{command}, flags, []string{"-o", file, target})...)
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	outputOf(t, build)
	module, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

// run returns what a module prints under Node.js, in a folder.
func run(t *testing.T, module []byte, dir string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "run.wasm")
	if err := os.WriteFile(file, module, 0o600); err != nil {
		t.Fatal(err)
	}
	root := strings.TrimSpace(outputOf(t, exec.Command("go", "env", "GOROOT")))
	node := exec.Command("node", filepath.Join(root, "lib", "wasm", "wasm_exec_node.js"), file)
	node.Dir = dir
	// The module has only a few kilobytes for its environment.
	node.Env = []string{"PATH=" + os.Getenv("PATH"), "RAPID_SEED=1"}
	return outputOf(t, node)
}

func straightened(t *testing.T, module []byte) []byte {
	t.Helper()
	straight, err := Straighten(module)
	if err != nil {
		t.Fatal(err)
	}
	return straight
}

func TestAStraightenedProgramDoesTheSame(t *testing.T) {
	module := compile(t, "build", "./testdata/flow")
	want := run(t, module, ".")
	if got := run(t, straightened(t, module), "."); got != want || !strings.Contains(got, "nil pointer") {
		t.Errorf("it printed\n%s\nwant\n%s", got, want)
	}
	if _, err := Straighten(module[:len(module)/2]); err == nil {
		t.Error("half a module was accepted")
	}
}

func TestTheFlatFileTestsPassWhenStraightened(t *testing.T) {
	const dir = "../../engine/internal/flatfile"
	module := compile(t, "test", dir, "-c")
	if got := run(t, straightened(t, module), dir); !strings.HasSuffix(got, "PASS\n") {
		t.Error(got)
	}
}

func TestWhatGoDidNotWriteIsRefused(t *testing.T) {
	withFunction := func(code string) string {
		body := appendSized([]byte{1}, []byte("\x00"+code))
		return string(appendSized([]byte(preamble+"\x0a"), body))
	}
	const (
		noTable            = "\x0b"
		unknownInstruction = "\xfd"
		endsAtTable        = "\x02\x40\x20\x00\x0e\x00\x00"
		tableOutOfOrder    = "\x02\x40\x02\x40\x20\x00\x0e\x02\x00\x01\x00\x0b\x0b\x01\x00\x0b"
	)
	for _, module := range []string{
		"", "<html>", withFunction(noTable), withFunction(unknownInstruction), withFunction(endsAtTable), withFunction(tableOutOfOrder),
	} {
		if _, err := Straighten([]byte(module)); err == nil {
			t.Errorf("%q was accepted", module)
		}
	}
}
