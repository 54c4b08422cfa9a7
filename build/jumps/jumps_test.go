package jumps

import (
	"os"
	"os/exec"
	"path/filepath"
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

func TestAStraightenedProgramDoesTheSame(t *testing.T) {
	file := filepath.Join(t.TempDir(), "flow.wasm")
	build := exec.Command("go", "build", "-o", file, "./testdata/flow")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	outputOf(t, build)
	root := strings.TrimSpace(outputOf(t, exec.Command("go", "env", "GOROOT")))
	run := func() string {
		return outputOf(t, exec.Command("node", filepath.Join(root, "lib", "wasm", "wasm_exec_node.js"), file))
	}
	want := run()

	module, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	straight, err := Straighten(module)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, straight, 0o600); err != nil {
		t.Fatal(err)
	}
	if got := run(); got != want || !strings.Contains(got, "nil pointer") {
		t.Errorf("it printed\n%s\nwant\n%s", got, want)
	}
	if _, err := Straighten(module[:len(module)/2]); err == nil {
		t.Error("half a module was accepted")
	}
}

func TestWhatGoDidNotWriteIsRefused(t *testing.T) {
	for _, module := range []string{"", "<html>", preamble + "\x0a\x04\x01\x02\x00\x0b", preamble + "\x0a\x04\x01\x02\x00\xfd"} {
		if _, err := Straighten([]byte(module)); err == nil {
			t.Errorf("%q was accepted", module)
		}
	}
}
