package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/debatch/debatch/internal/app/archive"
	"github.com/debatch/debatch/samples"
)

const hasEditors = `document.querySelector(".editor:not([hidden])")?.shadowRoot`

// showsFirstFrame is true while a sample's messages are in view and the engine is not there.
func showsFirstFrame(messages int) string {
	return fmt.Sprintf(`document.querySelector("[data-status=loading] #read")?.textContent === "%d"`, messages)
}

// recordPaints notes each different text that an element has when the page is painted.
func (b *tab) recordPaints(selector string) (painted func() []string) {
	b.t.Helper()
	eval[chromedp.Void](b, `{
		window.painted = [];
		const look = () => {
			const text = `+element(selector)+`?.innerText ?? "";
			if (text !== painted.at(-1)) painted.push(text);
			requestAnimationFrame(look);
		};
		look();
	}`)
	return func() []string {
		return eval[[]string](b, `new Promise(done => requestAnimationFrame(() => done(painted)))`)
	}
}

// typeEarly types at the start of the input, without waiting for the engine.
func (b *tab) typeEarly(text string) {
	b.t.Helper()
	b.waitFor(hasEditors)
	eval[chromedp.Void](b, inEditor("input", ".cm-content")+"[0].focus()")
	b.keys(text)
}

func TestASampleShowsWithin250Kilobytes(t *testing.T) {
	const embed = `<debatch-playground src="max-occurs" panes="messages, files" tab="debatch.yaml" readonly></debatch-playground>`
	for _, test := range []struct{ name, address, shown string }{
		{"playground", "playground/", showsFirstFrame(3)},
		{"sample", "playground/#sample=bank-batches", showsFirstFrame(5)},
		{"home page", "", showsFirstFrame(3)},
		{"embed", "guide", `document.querySelectorAll("[data-status=loading] .pane").length === 2 &&
			document.querySelector(".tabs [aria-current]").textContent === "debatch.yaml"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			for host, files := range map[string]http.Handler{"plain": plainFiles(), "brotli": siteHandler()} {
				h, b := newWebHost(t, files, embed), newTab(t)
				h.hold(engineFile)
				shown := test.shown
				if host == "plain" {
					h.hold(editorsFile)
					shown += ` && document.querySelector("textarea").value.length > 20`
				} else {
					shown += " && " + hasEditors
				}
				b.open(h.url + test.address)
				if strings.HasPrefix(test.address, "playground") {
					b.waitFor(shown)
				} else {
					b.embed(0).waitFor(shown)
				}
				sent := h.sent.Load()
				if sent > 250_000 {
					t.Errorf("a %s host sent too much", host)
				}
				t.Logf("%s host: %d bytes", host, sent)
				b.screenshot("first-frame-" + test.name + "-" + host)
			}
		})
	}
}

func TestTheEngineArrivesUnseenInEverySample(t *testing.T) {
	h, b := newWebHost(t, plainFiles(), ""), newTab(t)
	for _, sample := range samples.List() {
		// As an embed on this host, the playground keeps no copy of the engine from one sample to the next.
		release := h.hold(engineFile)
		b.open("about:blank")
		b.open(h.url + "playground/?embed#sample=" + sample.Name)
		b.waitFor(`document.querySelector("[data-status=loading] #read") && ` + hasEditors)
		painted := b.recordPaints(".screen")
		release()
		b.ready()
		if texts := painted(); len(texts) != 1 {
			t.Errorf("%s changed when the engine arrived: %q", sample.Name, texts)
		}
	}
}

func TestWhatIsDoneBeforeTheEngineAppliesInOneStep(t *testing.T) {
	eachHost(t, func(t *testing.T, files http.Handler) {
		h, b := newWebHost(t, files, ""), newTab(t)
		release := h.hold(engineFile)
		b.open(h.url + "playground/#sample=max-occurs")
		b.typeEarly("Early")
		b.press(`[...document.querySelectorAll(".tabs button")].find(tab => tab.textContent.includes("debatch.yaml"))`)
		b.press(element("#show-properties"))
		b.waitFor(`document.getElementById("engine-status").checkVisibility({visibilityProperty: true})`)
		b.screenshot("first-frame-waiting")

		painted := b.recordPaints("#main")
		release()
		b.see("#properties", "MessageType")
		b.seeInEditor("input", ".cm-line", "Early")
		b.waitFor(openFile + `.includes("debatch.yaml") && !document.getElementById("engine-status").checkVisibility()`)
		if texts := painted(); len(texts) != 2 {
			t.Errorf("the page went through %d states: %q", len(texts), texts)
		}
		b.click("#show-xml")
		b.see("#messages-pane", "Early")
	})
}

func TestAMessageChosenBeforeTheEngineIsSelected(t *testing.T) {
	h, b := newWebHost(t, siteHandler(), ""), newTab(t)
	release := h.hold(engineFile)
	b.open(h.url + "playground/#sample=bank-batches")
	b.press(element("#message-list-3"))
	release()
	b.see("#message-list-3[aria-selected=true]")
}

func TestWhatIsDoneBeforeTheEditorsIsKept(t *testing.T) {
	h, b := newWebHost(t, plainFiles(), ""), newTab(t)
	releaseEditors, releaseEngine := h.hold(editorsFile), h.hold(engineFile)
	b.open(h.url + "playground/#sample=max-occurs")
	b.press(element("#show-properties"))
	lines := strings.SplitAfter(readSample(t, "max-occurs/stock.csv"), "\n")
	eval[chromedp.Void](b, `(box => { box.focus(); box.setSelectionRange(0, 0); })(`+element("#editor-input textarea")+`)`)
	b.keys(kb.ArrowDown + kb.ArrowDown + kb.Delete + "Ab")

	releaseEditors()
	b.waitFor(hasEditors)
	b.keys("c")
	releaseEngine()
	b.see("#properties", "MessageType")
	lines[2] = "Abc" + lines[2][1:]
	_, zipped := b.download("#download", "#get-workspace")
	files, err := archive.Unzip(zipped, func(name string) bool { return path.Base(name) == "stock.csv" })
	if inputs := slices.Collect(maps.Values(files)); len(inputs) != 1 || string(inputs[0]) != strings.Join(lines, "") {
		t.Errorf("the input is %q (error: %v)", inputs, err)
	}
}

func TestTypingOutlastsAReloadBeforeTheEngine(t *testing.T) {
	h, b := newWebHost(t, plainFiles(), ""), newTab(t)
	release := h.hold(engineFile)
	b.open(h.url + "playground/#sample=max-occurs")
	b.typeEarly("Early")
	b.waitFor(`location.hash.startsWith("#work=") && document.getElementById("playground").dataset.saved === "true"`)

	// Neither the work's own address nor the bare one may show a sample in its place.
	const waitsForTheEngine = `document.body.innerText.includes("Loading the engine…") && !document.querySelector(".pane")`
	b.do(chromedp.Reload())
	b.waitFor(waitsForTheEngine)
	b.open(h.url + "playground/")
	b.waitFor(waitsForTheEngine)
	release()
	b.see("#messages-pane", "Early")

	// A sample that is asked for by name shows, and leaves the work alone.
	b.open(h.url + "playground/?sample#sample=max-occurs")
	b.waitFor(showsMessages(1) + ` && !document.body.innerText.includes("Early")`)
	b.open(h.url + "playground/")
	b.see("#messages-pane", "Early")
}

func TestAShareLinkNeverShowsASample(t *testing.T) {
	sender := newTab(t)
	sender.play("sample=bank-batches")
	sender.click("#share")
	_, fragment, _ := strings.Cut(eval[string](sender, element("#share-link")+".value"), "#")

	h, b := newWebHost(t, siteHandler(), ""), newTab(t)
	release := h.hold(engineFile)
	b.open(h.url + "playground/#" + fragment)
	b.waitFor(`document.body.innerText.includes("Loading the engine…") && !document.querySelector(".pane")`)

	// Nor does a sample stay in view when the link is pasted over its address.
	b.open(h.url + "playground/?sample")
	b.waitFor(showsFirstFrame(3) + " && " + hasEditors)
	eval[string](b, "location.hash = "+literal(fragment))
	b.waitFor(`!document.querySelector(".pane").checkVisibility({visibilityProperty: true})`)
	release()
	b.waitFor(showsMessages(5) + ` && document.querySelector(".pane").checkVisibility({visibilityProperty: true})`)
	if now := eval[string](b, "location.hash"); now != "#"+fragment {
		t.Errorf("the address is now %.40s", now)
	}
}
