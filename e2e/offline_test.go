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
	// failure answers every request while it is set.
	failure atomic.Pointer[http.HandlerFunc]
}

// failures are the ways in which a network or a host can let a reader down.
var failures = map[string]http.HandlerFunc{
	"cut":  func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	"503":  func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
	"hang": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	"hang after the headers": func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "<!doctype html>")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	},
}

func deploy(t *testing.T) *deployment {
	d := &deployment{}
	files := os.DirFS(siteDir)
	stamp := regexp.MustCompile(`version:"\w+"|<footer>`)
	server := httptest.NewServer(http.StripPrefix("/tools", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if failure := d.failure.Load(); failure != nil {
			failure.ServeHTTP(w, r)
			return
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
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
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
	for name, failure := range failures {
		t.Run(name, func(t *testing.T) {
			d, b := deploy(t), newTab(t)
			b.open(d.url + "playground/")
			waitForCaches(b, "v0")
			d.failure.Store(&failure)

			b.open(d.url + "docs/tutorials/separator-rows/")
			b.embed(0).waitFor(showsMessages(3))
			b.keys("/is_envelope")
			b.waitFor(`document.querySelector("#search-results a")`)
			b.open(d.url + "playground/#sample=bank-batches")
			b.waitFor(showsMessages(5))
		})
	}
}

func TestANewVersionReplacesTheCachedOne(t *testing.T) {
	d, b := deploy(t), newTab(t)
	for version, kept := range [][]string{{"v0"}, {"v0", "v1"}, {"v1", "v2"}} {
		isCurrent := fmt.Sprintf(`document.getElementById("v%d") !== null`, version)
		d.version.Store(int64(version))
		d.failure.Store(nil)
		b.open(d.url + "docs/")
		if !eval[bool](b, isCurrent) {
			t.Fatalf("the first visit to version %d shows an older page", version)
		}
		// The browser would look for a new worker by itself, a little later.
		b.waitFor(`await (await navigator.serviceWorker.ready).update()`)
		waitForCaches(b, kept...)

		d.failure.Store(new(failures["cut"]))
		b.open(d.url + "docs/index.html")
		if !eval[bool](b, isCurrent) {
			t.Fatalf("offline, version %d shows an older page", version)
		}
	}
}
