package e2e

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestThePlaygroundIsAccessibleAndFitsEveryWidth(t *testing.T) {
	b := newTab(t)
	views := []struct {
		name, fragment string
		show           func()
	}{
		{"linked", "sample=composed-message", func() { b.pointAt("input", "Garden hose") }},
		{"problem", "sample=broken-short-line", func() { b.click("#hex-input") }},
		{"options", "sample=bank-batches", func() {
			b.clickText(".tab", "Options")
			b.click("#stage-send-0")
			b.click("#show-properties")
		}},
		{"map", "sample=functoids-and-csharp", func() {
			b.click("#stage-steps-0")
			b.click("#drawing .functoid-box")
		}},
		{"designer", "new", func() {
			b.paste("input", string(b.sampleFiles("bank-batches", "payments.ach")["payments.ach"]))
			b.click("#open-draft")
		}},
		{"gallery", "sample=max-occurs", func() {
			b.click("#gallery")
			b.see("dialog[open]")
		}},
	}
	for _, view := range views {
		b.resize(1440, 900)
		b.play(view.fragment)
		view.show()
		for _, width := range []int64{1440, 800, 380} {
			b.resize(width, 900)
			for _, scheme := range []string{"light", "dark"} {
				b.colorScheme(scheme)
				eval[chromedp.Void](b, `new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(() => drawn())))`)
				b.screenshot(fmt.Sprintf("playground-%s-%d-%s", view.name, width, scheme))
				if width == 1440 || width == 380 && scheme == "light" {
					b.checkAccessibility()
				}
			}
			if eval[bool](b, `document.documentElement.scrollWidth > innerWidth`) {
				t.Errorf("%s scrolls sideways at %d pixels", view.name, width)
			}
		}
	}
}

func TestTheKeyboardReachesEverything(t *testing.T) {
	b := newTab(t)
	b.play("sample=composed-message")
	// Whatever has an action is a tab stop itself, or lies in a list that is one.
	const unvisited = `[...document.querySelectorAll("[data-action], [data-command], a[href], .editor, .divider")]
		.filter(e => e.checkVisibility({visibilityProperty: true}) && !(e.closest("[role=listbox]") ?? e).visited).map(e => e.outerHTML.slice(0, 100))`
	eval[chromedp.Void](b, `addEventListener("focusin", event => event.target.visited = true)`)
	for range 60 {
		b.keys(kb.Tab)
	}
	if missed := eval[[]string](b, unvisited); len(missed) > 0 {
		t.Errorf("Tab never reaches %q", missed)
	}

	focus := func(selector string) { eval[chromedp.Void](b, element(selector)+".focus()") }
	focus("#message-list")
	b.keys(kb.ArrowDown + kb.Tab + kb.End)
	b.seeInEditor("input", ".lit", "6.90")
	focus("#download")
	b.keys(kb.Enter)
	b.see("dialog[open]")
	b.keys(kb.Escape)
	b.waitFor(isReady + ` && !document.querySelector("dialog") && document.activeElement.id === "download"`)
}

func TestADialogAskedForAsAnotherClosesStaysOpen(t *testing.T) {
	b := newTab(t)
	b.pasteStock(stockRows)
	b.click("#open")
	for _, next := range []string{"share", "download", "download"} {
		eval[chromedp.Void](b, `(async () => {
			document.querySelector("dialog").close();
			await null;
			document.getElementById("`+next+`").click();
			await new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)));
		})()`)
		b.see("#" + next + "-dialog[open]")
	}
}
