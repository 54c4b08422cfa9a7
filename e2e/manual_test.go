package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func manualPages(b *tab) []string {
	b.t.Helper()
	b.open("docs/")
	pages := eval[[]string](b, `[...document.querySelectorAll("main a")].map(link => link.href)`)
	if len(pages) == 0 {
		b.t.Fatal("the manual's contents list no page")
	}
	return append(pages, siteURL, siteURL+"docs/")
}

func TestEveryPageIsAccessibleAndFitsAPhone(t *testing.T) {
	b := newTab(t)
	for _, address := range manualPages(b) {
		b.resize(1440, 900)
		b.colorScheme("light")
		b.open(address)
		b.checkAccessibility()

		b.resize(380, 740)
		b.colorScheme("dark")
		b.checkAccessibility()
		if width := eval[int](b, `document.documentElement.scrollWidth`); width > 380 {
			t.Errorf("%s is %d pixels wide on a phone", address, width)
		}
	}
}

func TestNoTableHidesAColumn(t *testing.T) {
	b := newTab(t)
	for _, address := range manualPages(b) {
		b.open(address)
		for _, width := range []int64{320, 380, 700, 1000} {
			b.resize(width, 740)
			cut := eval[[]string](b, `[...document.querySelectorAll(".table")]
				.filter(table => table.scrollWidth > table.clientWidth).map(table => table.querySelector("tr").textContent)`)
			if len(cut) > 0 {
				t.Errorf("%s at %d pixels cuts the tables %q", address, width, cut)
			}
		}
	}
}

func TestEveryEmbedInTheManualRunsAndOpensItsFile(t *testing.T) {
	b := newTab(t)
	for _, address := range manualPages(b) {
		b.open(address)
		for n, file := range eval[[]string](b, `[...document.querySelectorAll("debatch-playground")].map(e => e.getAttribute("tab") ?? "")`) {
			embed := b.reveal(n)
			embed.waitFor(isReady)
			// A file may show as a drawing, with no editor, and an application opens on no file.
			if file != "" {
				embed.expect(fmt.Sprintf(`%s.textContent.includes(%q)`, element(".tab[aria-current=true]"), file))
			}
		}
	}
}

func TestTheLandingPageHandsFragmentsToThePlayground(t *testing.T) {
	b := newTab(t)
	b.open("#page-content")
	b.embed(0).waitFor(showsMessages(3))
	b.open("#sample=xpath-split")
	b.waitFor(`location.pathname === "/playground/" && ` + showsMessages(4))
}

func TestEmbedsFitTheSiteAtEveryWidth(t *testing.T) {
	b := newTab(t)
	for _, address := range []string{"", "docs/tutorials/bank-file/"} {
		b.open(address)
		for _, width := range []int64{1440, 800, 380} {
			b.resize(width, 900)
			b.embed(0).waitFor(isReady + " && " + fitsItsFrame)
			for _, scheme := range []string{"light", "dark"} {
				b.colorScheme(scheme)
				b.screenshot(fmt.Sprintf("site-%s%d-%s", strings.ReplaceAll(address, "/", "-"), width, scheme))
			}
		}
	}
}
