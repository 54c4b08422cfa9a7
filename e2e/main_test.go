// Package e2e tests the generated site in a real Chromium.
//
// DEBATCH_CHROMIUM names the browser if it is not on the PATH. DEBATCH_SITE names a site that is already built, and
// DEBATCH_SCREENSHOTS a folder for the pictures that tests take. DEBATCH_FIREFOX names Firefox, whose tests are
// otherwise skipped where it is not installed.
package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/debatch/debatch/internal/siteserver"
)

var (
	siteDir string          // the generated site
	siteURL string          // where it is served, with a final slash
	browser context.Context // the one Chromium that all tests share
)

func TestMain(m *testing.M) {
	if err := runTests(m); err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) (err error) {
	chromium, err := findChromium()
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "debatch-e2e")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	if siteDir = os.Getenv("DEBATCH_SITE"); siteDir == "" {
		siteDir = filepath.Join(scratch, "dist")
		build := exec.Command("go", "run", "./build/site", "-fast", "-out", siteDir)
		build.Dir = ".."
		if printed, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("building the site: %w\n%s", err, printed)
		}
	}
	server := httptest.NewServer(siteHandler())
	defer server.Close()
	siteURL = server.URL + "/"

	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // As root, Chromium does not start with its sandbox.
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	defer stopAllocator()
	var stopBrowser context.CancelFunc
	browser, stopBrowser = chromedp.NewContext(allocator)
	defer stopBrowser()
	if err := chromedp.Do(browser); err != nil {
		return fmt.Errorf("starting %s: %w", chromium, err)
	}
	m.Run()
	return nil
}

// siteHandler serves the generated site as `debatch serve` does: with brotli, and under its content security policy.
func siteHandler() http.Handler { return siteserver.Handler(os.DirFS(siteDir)) }

func findChromium() (string, error) {
	names := []string{"chromium", "chromium-browser", "google-chrome", "chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"}
	if chosen := os.Getenv("DEBATCH_CHROMIUM"); chosen != "" {
		names = []string{chosen}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("these tests need a browser and found none of %q: "+
		"install Chromium (apt-get install chromium), or set DEBATCH_CHROMIUM to Chrome's path", names)
}
