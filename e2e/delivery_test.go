package e2e

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/page"
)

// Parts of the paths of the site's two large files.
const (
	engineFile  = ".wasm"
	editorsFile = "/assets/playground-*.js"
)

// webHost serves the site and a page of embeds, counts what it sends, and can hold files back.
type webHost struct {
	url string
	// sent counts the bytes of all bodies, and engineSent those of the engine.
	sent, engineSent, engineRequests atomic.Int64
	// refusesEngine has the host answer 503 for the engine.
	refusesEngine atomic.Bool

	held sync.Map // a channel for each file, closed when it is released
}

// plainFiles compresses nothing, and lets the browser's cache keep nothing.
func plainFiles() http.Handler {
	files := http.FileServerFS(os.DirFS(siteDir))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Content-Security-Policy", strictPolicy)
		files.ServeHTTP(w, r)
	})
}

// eachHost runs a test on a host that compresses nothing, and on one that serves brotli.
func eachHost(t *testing.T, test func(*testing.T, http.Handler)) {
	t.Run("plain", func(t *testing.T) { test(t, plainFiles()) })
	t.Run("brotli", func(t *testing.T) { test(t, siteHandler()) })
}

// newWebHost also serves /guide, a page with the given embeds.
func newWebHost(t *testing.T, files http.Handler, embeds string) *webHost {
	h := &webHost{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w = countingWriter{w, &h.sent}
		file := r.URL.Path
		if isEditors, _ := filepath.Match(editorsFile, file); isEditors {
			file = editorsFile
		} else if strings.Contains(file, engineFile) {
			file = engineFile
			h.engineRequests.Add(1)
			w = countingWriter{w, &h.engineSent}
		}
		if released, isHeld := h.held.Load(file); isHeld {
			select {
			case <-released.(chan struct{}):
			case <-r.Context().Done():
				return
			}
		}
		switch {
		case file == "/guide":
			fmt.Fprint(w, `<!doctype html><html lang="en"><title>Guide</title><script defer src="embed.js"></script><body>`, embeds)
		case file == engineFile && h.refusesEngine.Load():
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			files.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	h.url = server.URL + "/"
	return h
}

// hold keeps requests for a file waiting until the function that it returns is called.
func (h *webHost) hold(file string) (release func()) {
	released := make(chan struct{})
	h.held.Store(file, released)
	return func() { close(released) }
}

func (h *webHost) expectOneDownload(t *testing.T) {
	t.Helper()
	// The build holds that file to its limit.
	engines, _ := filepath.Glob(filepath.Join(siteDir, "assets", "*.wasm.pack"))
	packed, err := os.Stat(engines[0])
	if err != nil {
		t.Fatal(err)
	}
	if requests, size := h.engineRequests.Load(), h.engineSent.Load(); requests != 1 || size > packed.Size() {
		t.Errorf("the engine took %d requests and %d bytes, and its file has %d", requests, size, packed.Size())
	}
}

const hasOfflineCopy = `navigator.serviceWorker.controller`

func TestNoFileOfTheSitePassesTenMegabytes(t *testing.T) {
	err := fs.WalkDir(os.DirFS(siteDir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil && info.Size() > 10_000_000 {
			t.Errorf("%s has %d bytes", name, info.Size())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAPlainHostSendsTheEngineOnce(t *testing.T) {
	for name, address := range map[string]string{"playground": "playground/", "new workspace": "playground/#new", "home page": ""} {
		t.Run(name, func(t *testing.T) {
			h, b := newWebHost(t, plainFiles(), ""), newTab(t)
			b.open(h.url + address)
			b.waitFor(hasOfflineCopy)
			b.open(h.url + "playground/?again#sample=bank-batches")
			b.waitFor(showsMessages(5))
			h.expectOneDownload(t)
		})
	}
}

func TestAPageTakesTheEngineThatTheServiceWorkerIsFetching(t *testing.T) {
	h, b := newWebHost(t, plainFiles(), ""), newTab(t)
	release := h.hold(engineFile)
	b.open(h.url + "docs/")
	b.waitFor(`(await navigator.locks.query()).held.length === 1`)
	b.open(h.url + "playground/")
	b.waitFor(`(await navigator.locks.query()).pending.length === 1`)
	release()
	b.waitFor(showsMessages(3) + " && " + hasOfflineCopy)
	h.expectOneDownload(t)
}

const fourEmbeds = `<debatch-playground src="max-occurs"></debatch-playground>
	<debatch-playground src="bank-batches"></debatch-playground>
	<iframe title="Plain" src="playground/?embed#sample=separator-rows"></iframe>
	<div style="height: 9000px"></div><debatch-playground src="xpath-split"></debatch-playground>`

func TestEmbedsShareOneDownloadWhereThereAreNoLocks(t *testing.T) {
	h, b := newWebHost(t, plainFiles(), fourEmbeds), newTab(t)
	// So it is on plain HTTP, which loopback cannot show.
	call(b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: `delete Navigator.prototype.locks; delete window.caches`,
	})
	b.resize(1200, 3000)
	b.open(h.url + "guide")
	b.embed(0).waitFor(showsMessages(1))
	b.embed(1).waitFor(showsMessages(5))
	b.reveal(2).waitFor(showsMessages(4))
	h.expectOneDownload(t)
}

func TestEmbedsShareOneDownloadAndStoreNothing(t *testing.T) {
	h, b := newWebHost(t, plainFiles(), fourEmbeds), newTab(t)
	b.resize(1200, 3000)
	b.open(h.url + "guide")
	b.embed(0).waitFor(showsMessages(1))
	b.embed(1).waitFor(showsMessages(5))
	frame{b, `document.querySelector("iframe")`}.waitFor(showsMessages(3))

	// A latecomer gets it too, even when the embed that downloaded it has gone.
	eval[bool](b, `document.querySelector("iframe").remove(), document.querySelector("debatch-playground").remove(), true`)
	late := b.reveal(1)
	late.waitFor(showsMessages(4))
	late.expect(savesNothing)
	h.expectOneDownload(t)
}

func TestAHostWithBrotliSendsTheEngineInBrotli(t *testing.T) {
	h, b := newWebHost(t, siteHandler(), ""), newTab(t)
	b.open(h.url + "playground/")
	b.waitFor(showsMessages(3) + " && " + hasOfflineCopy)
	h.expectOneDownload(t)
	brotli, err := os.Stat(filepath.Join(siteDir, "playground", eval[string](b, `document.getElementById("playground").dataset.engine`)+".br"))
	if err != nil || brotli.Size() != h.engineSent.Load() {
		t.Errorf("%d bytes were sent, which is not the brotli file (error: %v)", h.engineSent.Load(), err)
	}
}

func TestAnEngineThatCannotBeFetchedIsReported(t *testing.T) {
	h, b := newWebHost(t, plainFiles(), ""), newTab(t)
	h.refusesEngine.Store(true)
	b.open(h.url + "playground/#new")
	b.waitFor(`document.body.innerText.includes("the server answered 503")`)

	// A sample stays in view, with whatever was typed into it.
	b.open(h.url + "playground/?sample")
	b.waitFor(`document.body.innerText.includes("the server answered 503") && ` + showsFirstFrame(3))
}

func TestALockHolderThatNeverAnswersIsNotWaitedFor(t *testing.T) {
	h, b := newWebHost(t, plainFiles(), ""), newTab(t)
	b.open(h.url + "guide")
	engine := eval[string](b, `fetch("playground/").then(page => page.text())
		.then(html => new URL(/data-engine="\.\.\/([^"]+)"/.exec(html)[1], location.href).href)`)
	// This page stands for a tab that the browser has frozen in the middle of its download.
	eval[bool](b, `new Promise(held => navigator.locks.request(`+literal(engine)+`, () => new Promise(() => held(true))))`)
	eval[bool](b, `Boolean(document.body.appendChild(document.createElement("debatch-playground")))`)
	b.embed(0).waitFor(showsMessages(3))
	h.expectOneDownload(t)
}

func TestFirefoxShowsAFirstFrameAndDownloadsTheEngineOnce(t *testing.T) {
	h, f := newWebHost(t, plainFiles(), fourEmbeds), newFirefox(t)
	navigate := func(path string) {
		f.call("browsingContext.navigate", object{"context": f.tab, "url": h.url + path, "wait": "interactive"}, nil)
	}
	waitFor := func(expression string) {
		f.waitUntil(expression, func() (met bool) {
			f.eval("Boolean("+expression+")", &met)
			return met
		})
	}
	releaseEditors, releaseEngine := h.hold(editorsFile), h.hold(engineFile)
	navigate("playground/#sample=max-occurs")
	waitFor(showsFirstFrame(1))
	f.eval(`(box => { box.focus(); box.setSelectionRange(0, 0); })(`+element("#editor-input textarea")+`)`, nil)
	f.keys("Ear")
	releaseEditors()
	waitFor(hasEditors)
	f.keys("ly")
	releaseEngine()
	f.waitFor(element("#messages-pane") + `.textContent.includes("Early") && ` + hasOfflineCopy)
	h.expectOneDownload(t)

	h.engineRequests.Store(0)
	h.engineSent.Store(0)
	f.newTab()
	navigate("guide")
	waitFor(`[document, ...[...document.querySelectorAll("debatch-playground")].map(embed => embed.shadowRoot)]
		.filter(root => root?.querySelector("iframe")?.contentDocument.querySelector("[data-status=ready]")).length === 3`)
	h.expectOneDownload(t)
}
