package e2e

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const selectedResult = `document.getElementById(document.getElementById("search-field").getAttribute("aria-activedescendant"))`

func TestTheManualIsSearchedByKeyboard(t *testing.T) {
	h, b := newWebHost(t, plainFiles(), ""), newTab(t)
	h.hold(engineFile)
	for query, want := range map[string]string{
		"body_xpath":       "docs/envelopes/#body_xpath",
		"Pos Length":       "docs/annotations/#pos_length",
		"body-not-fou":     "docs/diagnostics/#body-not-found",
		"content security": "docs/embedding/#content-security-policy",
	} {
		b.open(h.url + "docs/limits/")
		b.keys("/" + query + kb.Enter)
		b.waitFor(fmt.Sprintf(`location.href === %q && document.querySelector(":target")`, h.url+want))
	}

	b.keys("k", kb.ModifierCtrl)
	b.keys("envelope")
	b.waitFor(selectedResult + `?.id === "search-result-0" && document.querySelector("#search-results mark").textContent.toLowerCase() === "envelope"`)
	b.keys(kb.ArrowDown + kb.ArrowDown + kb.ArrowUp)
	b.waitFor(selectedResult + `.id === "search-result-1"`)
	b.checkAccessibility()
	b.screenshot("search")
	b.keys(kb.Escape)
	b.waitFor(`!document.getElementById("search-popup").checkVisibility()`)

	b.keys(`/<img src=x> (zzz`)
	b.waitFor(`document.getElementById("search-popup").innerText.includes("Nothing in the manual")`)
}

func TestTheManualIsSearchedOnAPhone(t *testing.T) {
	b := newTab(t)
	b.resize(380, 740)
	b.open("docs/")
	b.press(element("#search-field"))
	b.keys("isSensitive")
	b.waitFor(selectedResult + `?.textContent.startsWith("isSensitive") && document.documentElement.scrollWidth <= innerWidth`)
	b.screenshot("search-phone")
	b.press(selectedResult)
	b.waitFor(`document.querySelector("tr:target")?.id === "isSensitive"`)
	b.screenshot("table-phone")
}

func TestTheEditorLinksAnAnnotationToItsPlaceInTheManual(t *testing.T) {
	b := newTab(t)
	b.open("playground/?embed&tab=Batch.xsd#sample=envelope-orders")
	links := map[string]string{}
	for _, name := range []string{"is_envelope", "root_reference", "body_xpath", "property name"} {
		b.pointAt("files", name[2:])
		links[name] = eval[string](b, element("#annotation-link")+".href")
	}
	b.screenshot("annotation-link")
	for name, link := range links {
		b.open(link)
		b.waitFor(fmt.Sprintf(`document.querySelector("tr:target code").textContent === %q.split(" ")[0]`, name))
	}
}
