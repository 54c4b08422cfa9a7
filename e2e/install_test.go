package e2e

import (
	"archive/zip"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheStepsThatGetTheCommandWork(t *testing.T) {
	b := newTab(t)
	b.open("")
	b.press(`[...document.querySelectorAll("main a")].find(link => link.textContent === "Get the command")`)
	b.waitFor(`document.querySelector("main pre") && location.pathname === "/docs/install/"`)
	b.screenshot("install")
	steps := eval[string](b, `document.querySelector("main pre").textContent`)
	link := eval[string](b, `document.querySelector("main a[href$='.zip']").pathname`)

	zipped, err := os.ReadFile(filepath.Join(siteDir, link))
	if err != nil {
		t.Fatal(err)
	}
	source, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	if err := os.CopyFS(folder, source); err != nil {
		t.Fatal(err)
	}
	shell := exec.CommandContext(t.Context(), "sh", "-e", "-c", steps)
	shell.Dir = filepath.Join(folder, "debatch")
	// Without the new folder's path in them, compiled packages come from the build cache on later runs.
	shell.Env = append(os.Environ(), "GOFLAGS=-trimpath")
	printed, err := shell.CombinedOutput()
	if err != nil || !strings.Contains(string(printed), "1 passed") {
		t.Errorf("%s\n%v\n%s", steps, err, printed)
	}
}
