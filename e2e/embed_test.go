package e2e

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/debatch/debatch/internal/app/archive"
	"github.com/debatch/debatch/samples"
)

const strictPolicy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"

// Expressions about a playground.
const (
	fileEditor   = `document.querySelector("#editor-files").shadowRoot.querySelector(".cm-content")`
	openFile     = fileEditor + `.ariaLabel`
	fitsItsFrame = `Math.abs(document.documentElement.getBoundingClientRect().height - innerHeight) <= 1`
	savesNothing = `localStorage.length + sessionStorage.length + document.cookie.length + (await indexedDB.databases()).length +
		(await caches.keys()).length + (await navigator.serviceWorker.getRegistrations()).length === 0`
)

func showsMessages(count int) string {
	return fmt.Sprintf(`%s && document.getElementById("read").textContent === "%d"`, isReady, count)
}

// host is somebody else's documentation: one page under a path, with the samples as its examples and a copy of the site.
type host struct {
	url string

	mutex     sync.Mutex
	requested []string
}

func newHost(t *testing.T, policy, body string, more fstest.MapFS) *host {
	const base = "/team/guide"
	routes := http.NewServeMux()
	routes.Handle(base+"/debatch/", http.StripPrefix(base+"/debatch", siteHandler()))
	routes.Handle(base+"/examples/", http.StripPrefix(base+"/examples", http.FileServerFS(samples.FS)))
	routes.Handle(base+"/more/", http.StripPrefix(base+"/more", http.FileServerFS(more)))
	routes.HandleFunc(base+"/{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		fmt.Fprint(w, `<!doctype html><html lang="en"><title>Guide</title>`, body)
	})
	h := &host{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mutex.Lock()
		h.requested = append(h.requested, r.URL.Path)
		h.mutex.Unlock()
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	h.url = server.URL + base + "/"
	return h
}

// requests counts the requests so far whose path holds the text.
func (h *host) requests(text string) int {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return len(slices.DeleteFunc(slices.Clone(h.requested), func(path string) bool { return !strings.Contains(path, text) }))
}

const selfHosted = `<script defer src="debatch/embed.js"></script>`

// reveal scrolls to the page's nth embed.
func (b *tab) reveal(n int) frame {
	b.t.Helper()
	eval[chromedp.Void](b, fmt.Sprintf(`document.querySelectorAll("debatch-playground")[%d].scrollIntoView()`, n))
	return b.embed(n)
}

func readSample(t *testing.T, path string) string {
	t.Helper()
	content, err := fs.ReadFile(samples.FS, path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestATutorialWithFourExamplesUnderAStrictPolicy(t *testing.T) {
	h := newHost(t, strictPolicy, selfHosted+`
		<debatch-playground src="examples/max-occurs/" tab="Stock.xsd"></debatch-playground>
		<debatch-playground src="examples/composed-message"></debatch-playground>
		<debatch-playground src="examples/energy-convoy/debatch.yaml"></debatch-playground>
		<debatch-playground src="examples/bank-batches/"></debatch-playground>`, nil)
	b := newTab(t)
	b.resize(1200, 4000) // All four start at once.
	b.open(h.url)
	for n, messages := range []int{1, 3, 6, 5} {
		b.embed(n).waitFor(showsMessages(messages) + ` && document.getElementById("suspended").textContent === "0" && ` + fitsItsFrame)
	}
	if downloads := h.requests(".wasm"); downloads != 1 {
		t.Errorf("the engine was requested %d times", downloads)
	}

	stock := b.embed(0)
	oneRow := strings.Replace(readSample(t, "max-occurs/Stock.xsd"), `maxOccurs="unbounded"`, `maxOccurs="1"`, 1)
	stock.paste(fileEditor, oneRow)
	stock.waitFor(showsMessages(5))
	stock.expect(savesNothing)

	opened := chromedp.WaitNewTarget(b.ctx, func(info *target.Info) bool { return strings.Contains(info.URL, "/playground/#") })
	stock.click("#open-in-full")
	full, closeFull := chromedp.NewContext(b.ctx, chromedp.WithTargetID(<-opened))
	if err := chromedp.Do(full); err != nil {
		t.Fatal(err)
	}
	(&tab{t, full}).waitFor(`location.search === "" && ` + showsMessages(5))
	closeFull()

	stock.click("#reset")
	stock.waitFor(showsMessages(1))
}

func TestAnEmbedFromAnotherOrigin(t *testing.T) {
	zipped, err := archive.Zip(map[string][]byte{
		"stock.csv": []byte(readSample(t, "max-occurs/stock.csv")), "Stock.xsd": []byte(readSample(t, "max-occurs/Stock.xsd")),
	})
	if err != nil {
		t.Fatal(err)
	}
	h := newHost(t, fmt.Sprintf("default-src 'self'; script-src %s; frame-src %[1]s", siteURL), `
		<script defer src="`+siteURL+`embed.js"></script>
		<debatch-playground src="examples/header-properties/"></debatch-playground>
		<debatch-playground src="more/stock.zip"></debatch-playground>
		<debatch-playground src="xpath-split"></debatch-playground>
		<iframe title="Plain" src="`+siteURL+`playground/?embed#sample=separator-rows"></iframe>`, fstest.MapFS{"stock.zip": {Data: zipped}})
	b := newTab(t)
	b.open(h.url)
	for n, messages := range []int{4, 1, 4} {
		b.reveal(n).waitFor(showsMessages(messages) + " && " + fitsItsFrame)
	}
	plain := frame{b, `document.querySelector("iframe")`}
	plain.waitFor(showsMessages(3))
	plain.expect(savesNothing)
}

func TestAnEmbedWaitsToBeSeenAndTakesNoFocus(t *testing.T) {
	h := newHost(t, strictPolicy, selfHosted+`<input aria-label="Search" autofocus>`+strings.Repeat("<br>", 300)+
		`<debatch-playground src="examples/broken-short-line/"></debatch-playground>`+strings.Repeat("<br>", 100), nil)
	b := newTab(t)
	b.open(h.url)
	// An observer made after the element's own is told after it.
	b.waitFor(`await new Promise(told => new IntersectionObserver(told).observe(document.querySelector("debatch-playground")))`)
	if eval[bool](b, b.embed(0).iframe+` !== null`) || h.requests("/playground/")+h.requests("/examples/") > 0 {
		t.Error("the embed loaded while it was far out of sight")
	}

	top := eval[float64](b, `scrollTo(0, document.querySelector("debatch-playground").offsetTop - innerHeight + 50), scrollY`)
	b.embed(0).waitFor(isReady + " && " + fitsItsFrame)
	if !eval[bool](b, fmt.Sprintf(`document.activeElement.tagName === "INPUT" && scrollY === %v`, top)) {
		t.Error("the embed took the focus or scrolled the page")
	}
}

func TestAttributesChooseWhatAnEmbedShows(t *testing.T) {
	h := newHost(t, strictPolicy, selfHosted+
		`<debatch-playground src="max-occurs" panes="files" tab="debatch.yaml" readonly="debatch.yaml" theme="dark" height="333"></debatch-playground>`, nil)
	b := newTab(t)
	b.open(h.url)
	embed := b.embed(0)
	embed.waitFor(isReady)
	embed.expect(`document.querySelectorAll(".pane").length === 1`)
	embed.expect(openFile + `.includes("debatch.yaml") && ` + fileEditor + `.ariaReadOnly === "true"`)
	embed.expect(`getComputedStyle(document.documentElement).colorScheme === "dark" && innerHeight === 333`)

	eval[chromedp.Void](b, `document.querySelector("debatch-playground").setAttribute("tab", "Stock.xsd")`)
	embed.waitFor(openFile + `.includes("Stock.xsd") && ` + fileEditor + `.ariaReadOnly !== "true"`)
}

func TestAFolderIsReadByFollowingItsNames(t *testing.T) {
	var visualStudio []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
		<xs:import namespace="urn:example:stock" schemaLocation="..\Shared Types\Stock.xsd"/>
		<xs:element name="List"/></xs:schema>`)) {
		visualStudio = append(visualStudio, byte(unit), byte(unit>>8))
	}
	h := newHost(t, strictPolicy, selfHosted+`<debatch-playground src="more/work/" files="notes.txt"></debatch-playground>
		<debatch-playground src="more/missing/"></debatch-playground>
		<debatch-playground src="more/climbing/" files="../private.xsd,..\private.xsd"></debatch-playground>`, fstest.MapFS{
		"climbing/debatch.yaml":       {Data: []byte("input: ../private.xsd\nreceive: {schema: ../private.xsd}\n")},
		"work/debatch.yaml":           {Data: []byte("input: 'a #1.xml'\nreceive: {schema: [Schemas/List.xsd]}\n")},
		"work/a #1.xml":               {Data: []byte("<List/>")},
		"work/notes.txt":              {Data: []byte("Notes")},
		"work/Schemas/List.xsd":       {Data: visualStudio},
		"work/Shared Types/Stock.xsd": {Data: []byte(readSample(t, "max-occurs/Stock.xsd"))},
		"private.xsd":                 {},
	})
	b := newTab(t)
	b.open(h.url)
	b.embed(0).waitFor(showsMessages(1))
	b.reveal(1).waitFor(`document.body.innerText.includes("has no debatch.yaml")`)
	b.reveal(2).waitFor(`document.body.innerText.includes("outside the workspace")`)
	if read, outside := h.requests("/more/work/"), h.requests("private"); read != 5 || outside != 0 {
		t.Errorf("%d requests inside the folder and %d outside, want 5 and 0", read, outside)
	}
}

func TestTheEngineAsksForTheFilesThatItLacks(t *testing.T) {
	const folder = "/more/work/"
	h := newHost(t, strictPolicy, selfHosted+`<debatch-playground src="more/work/"></debatch-playground>`, fstest.MapFS{
		"work/debatch.yaml": {Data: []byte("input: stock.csv\nreceive: {schema: Stock.xsd#Stock}\n")},
		"work/stock.csv":    {Data: []byte(readSample(t, "max-occurs/stock.csv"))},
		"work/Stock.xsd":    {Data: []byte(readSample(t, "max-occurs/Stock.xsd"))},
	})
	b := newTab(t)
	b.open(h.url)
	embed := b.embed(0)
	embed.waitFor(showsMessages(1) + ` && ` + openFile + ` === "Stock.xsd"`)
	if read := h.requests(folder); read != 3 {
		t.Errorf("%d requests for 3 files", read)
	}

	// The host page never learns a name that the reader typed.
	embed.click(`.tab[title="debatch.yaml"]`)
	embed.waitFor(isReady + ` && ` + openFile + ` === "debatch.yaml"`)
	embed.paste(fileEditor, "input: stock.csv\nreceive: {schema: Typed.xsd}\n")
	embed.waitFor(isReady + ` && document.querySelector("#problem")?.textContent.includes("Typed.xsd")`)
	embed.click("#reset")
	embed.waitFor(showsMessages(1))
	if read := h.requests(folder); read != 3 {
		t.Errorf("%d requests after an edit and a reset, want no more than the first 3", read)
	}
}

func TestAFolderBehindALoginOnASiteThatAnswersEveryAddress(t *testing.T) {
	files := map[string]string{
		"/work/debatch.yaml": "input: stock.csv\nreceive: {schema: Example.Schemas.Stock}\n",
		"/work/stock.csv":    readSample(t, "max-occurs/stock.csv"),
		"/work/Stock.xsd":    readSample(t, "max-occurs/Stock.xsd"),
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		content, exists := files[r.URL.Path]
		if _, err := r.Cookie("reader"); err == nil && exists {
			fmt.Fprint(w, content)
			return
		}
		http.SetCookie(w, &http.Cookie{Name: "reader", Value: "known", HttpOnly: true, SameSite: http.SameSiteStrictMode})
		fmt.Fprintf(w, `<!doctype html><script defer src="%sembed.js"></script>
			<debatch-playground src="work/" files="Stock.xsd"></debatch-playground>`, siteURL)
	}))
	defer server.Close()
	b := newTab(t)
	b.open(server.URL)
	b.embed(0).waitFor(showsMessages(1))
}

func TestAFolderIsReadOnlyUpToItsLimit(t *testing.T) {
	var names []string
	for i := range 200 {
		names = append(names, fmt.Sprintf("Part%d.xsd", i))
	}
	h := newHost(t, strictPolicy, selfHosted+`<debatch-playground src="more/work/"></debatch-playground>`, fstest.MapFS{
		"work/debatch.yaml": {Data: []byte("receive: {schema: [" + strings.Join(names, ", ") + "]}\n")},
	})
	b := newTab(t)
	b.open(h.url)
	b.embed(0).waitFor(`document.body.innerText.includes("more than 200 files")`)
	if read := h.requests("/more/work/"); read > 200 {
		t.Errorf("%d files were requested", read)
	}
}
