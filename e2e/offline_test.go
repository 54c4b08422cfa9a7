package e2e

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/debatch/debatch/internal/siteserver"
)

// deployment serves the site under a path, as a version that a test can change, over a network that it can cut.
type deployment struct {
	url     string
	version atomic.Int64
	down    atomic.Bool
}

func deploy(t *testing.T) *deployment {
	d := &deployment{}
	files := os.DirFS(siteDir)
	stamp := regexp.MustCompile(`version:"\w+"|<footer>`)
	server := httptest.NewServer(http.StripPrefix("/tools", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if d.down.Load() {
			panic(http.ErrAbortHandler)
		}
		name, stamped := map[string]string{"/sw.js": "sw.js", "/docs/": "docs/index.html"}[r.URL.Path]
		if !stamped {
			siteserver.Handler(files).ServeHTTP(w, r)
			return
		}
		content, err := fs.ReadFile(files, name)
		if err != nil {
			t.Error(err)
		}
		replacement := `<footer id="v%d">`
		if name == "sw.js" {
			replacement = `version:"v%d"`
			w.Header().Set("Content-Type", "text/javascript")
		}
		fmt.Fprintf(w, "%s", stamp.ReplaceAll(content, fmt.Appendf(nil, replacement, d.version.Load())))
	})))
	t.Cleanup(server.Close)
	d.url = server.URL + "/tools/"
	return d
}

// waitForCaches waits until the service worker is in charge and holds just these versions.
func waitForCaches(b *tab, versions ...string) {
	b.t.Helper()
	b.waitFor(fmt.Sprintf(`await navigator.serviceWorker.ready.then(async ({installing, waiting, active}) =>
		!installing && !waiting && active.state === "activated" && navigator.serviceWorker.controller &&
		(await caches.keys()).map(name => name.split(" ").pop()).join() === %q)`, strings.Join(versions, ",")))
}

func TestTheSiteWorksOfflineAfterOneVisit(t *testing.T) {
	d, b := deploy(t), newTab(t)
	b.open(d.url + "playground/")
	waitForCaches(b, "v0")
	d.down.Store(true)

	b.open(d.url + "docs/tutorials/separator-rows/")
	b.embed(0).waitFor(showsMessages(3))
	b.open(d.url + "playground/#sample=bank-batches")
	b.waitFor(showsMessages(5))
}

func TestANewVersionReplacesTheCachedOne(t *testing.T) {
	d, b := deploy(t), newTab(t)
	for version, kept := range [][]string{{"v0"}, {"v0", "v1"}, {"v1", "v2"}} {
		isCurrent := fmt.Sprintf(`document.getElementById("v%d") !== null`, version)
		d.version.Store(int64(version))
		d.down.Store(false)
		b.open(d.url + "docs/")
		if !eval[bool](b, isCurrent) {
			t.Fatalf("the first visit to version %d shows an older page", version)
		}
		// The browser would look for a new worker by itself, a little later.
		b.waitFor(`await (await navigator.serviceWorker.ready).update()`)
		waitForCaches(b, kept...)

		d.down.Store(true)
		b.open(d.url + "docs/index.html")
		if !eval[bool](b, isCurrent) {
			t.Fatalf("offline, version %d shows an older page", version)
		}
	}
}

func TestKeepingACopyCostsNoSecondDownload(t *testing.T) {
	h, b := newHost(t, strictPolicy, "", nil), newTab(t)
	b.open(h.url + "debatch/")
	b.embed(0).waitFor(isReady)
	b.waitFor(`navigator.serviceWorker.controller`)
	if downloads := h.requests(".wasm"); downloads != 1 {
		t.Errorf("the engine was requested %d times", downloads)
	}
}
