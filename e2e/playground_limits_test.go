package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/debatch/debatch/internal/app/share"
)

func (b *tab) playFiles(title string, files map[string]string) {
	b.t.Helper()
	workspace := share.Workspace{Title: title, Files: map[string][]byte{}}
	for name, text := range files {
		workspace.Files[name] = []byte(text)
	}
	fragment, err := share.Fragment(workspace)
	if err != nil {
		b.t.Fatal(err)
	}
	b.open(siteURL + "playground/#" + fragment)
	b.see("h1", title)
}

func TestMarkupStaysText(t *testing.T) {
	const markup = `"><img src=x class=injected>`
	b := newTab(t)
	b.playFiles(markup, map[string]string{
		"debatch.yaml":  "input: '" + markup + "'\nreceive: {schema: '" + markup + ".xsd', recoverable: true}\nsend: [{name: '" + markup + "'}]\n",
		markup:          "A," + markup + ",1\r\n" + markup + "\r\n",
		markup + ".xsd": strings.Replace(stockSchema(b), `<xs:element name="Stock">`, `<!-- `+markup+` --><xs:element name="Stock">`, 1),
	})
	isText := func(selector string) {
		t.Helper()
		b.see(selector, markup)
		if eval[bool](b, `[document, ...[...document.querySelectorAll(".editor")].map(e => e.shadowRoot)].some(root => root?.querySelector(".injected"))`) {
			t.Fatalf("markup became an element in %s", selector)
		}
	}
	for _, selector := range []string{"#strip", "#input-pane", ".tabs", "#problem"} {
		isText(selector)
	}
	b.click("#message-list-0")
	isText("#xml-list")
	b.click("#show-properties")
	isText("#properties")
	b.clickText(".tab", "Options")
	isText("#files-pane .form")
	b.click("#all-files")
	b.waitFor(`[...document.querySelectorAll("#file-list input")].some(e => e.value === ` + literal(markup) + `)`)
	isText("h1")
	b.keys(kb.Escape)
	b.click("#share")
	isText("dialog")
	b.open(siteURL + "playground/#sample=<img/src=x/class=injected>")
	b.see("#notice", "no sample named")
	isText("h1")
}

func TestDepthGivesAnErrorAndNotACrash(t *testing.T) {
	nested := func(opening, middle, closing string, depth int) string {
		return strings.Repeat(opening, depth) + middle + strings.Repeat(closing, depth)
	}
	mapped := func(templates string) map[string]string {
		return map[string]string{"debatch.yaml": "input: in.xml\nsteps: [{map: map.xsl}]\n", "in.xml": "<a/>", "map.xsl": templates}
	}
	script := func(code string) map[string]string {
		return mapped(stylesheet(`<m:script xmlns:m="urn:schemas-microsoft-com:xslt" xmlns:u="urn:u" language="C#" implements-prefix="u">` + code +
			`</m:script><xsl:template match="/" xmlns:u="urn:u"><a><xsl:value-of select="u:F(1)"/></a></xsl:template>`))
	}
	b := newTab(t)
	for name, files := range map[string]map[string]string{
		"input":      {"debatch.yaml": "input: in.xml\n", "in.xml": nested("<a>", "", "</a>", 20_000)},
		"yaml":       {"debatch.yaml": "input: in.xml\nsteps: " + nested("[", "", "]", 9_000), "in.xml": "<a/>"},
		"templates":  mapped(stylesheet(`<xsl:template match="/" name="t"><a><xsl:call-template name="t"/></a></xsl:template>`)),
		"expression": mapped(stylesheet(`<xsl:template match="/"><xsl:value-of select="` + nested("(", "1", ")", 20_000) + `"/></xsl:template>`)),
		"calls":      script(`public int F(int n) { return F(n + 1) + 1; }`),
		"brackets":   script(`public int F(int n) { return ` + nested("(", "n", ")", 20_000) + `; }`),
	} {
		b.playFiles("Deep "+name, files)
		b.see("#problem.error")
		if notice := eval[string](b, element("#notice")+".textContent"); notice != "" {
			t.Errorf("%s: %s", name, notice)
		}
	}
	b.playFiles("As deep as may be", map[string]string{"debatch.yaml": "input: in.xml\n", "in.xml": nested("<a>", "x", "</a>", 256)})
	b.seeCounts("1", "0")
}

func TestARunawayMapIsStoppedWithNothingLost(t *testing.T) {
	b := newTab(t)
	b.pasteStock(strings.Repeat(stockRows, 200))
	b.clickText(".tab", "map.xsl")
	loops := strings.Repeat(`<xsl:for-each select="/descendant::node()">`, 14) + `<xsl:if test="false()">x</xsl:if>` + strings.Repeat(`</xsl:for-each>`, 14)
	b.pasteOver("files", stylesheet(`<xsl:template match="/">`+loops+`</xsl:template>`))
	b.waitFor(element(".busy") + `.checkVisibility({visibilityProperty: true})`)

	b.pasteOver("input", "typed,while it ran,1\r\n"+strings.Repeat(stockRows, 200))
	b.press(element("[data-command=stop]"))
	b.see("#messages-pane", "Stopped")
	b.paste("files", stylesheet(`<xsl:template match="/"><xsl:copy-of select="."/></xsl:template>`))
	b.seeCounts("401", "0")
	b.seeInEditor("output", ".cm-line", "while it ran")
}

func TestLongListsAreVirtual(t *testing.T) {
	b := newTab(t)
	b.pasteStock(strings.Repeat(stockRows, 10_000) + "ZZ-999,The last,1\r\n")
	b.seeCounts("20,001", "0")
	b.click("#message-list [role=option]")
	b.keys(kb.End)
	b.see("#message-list [aria-selected=true]", "20,001")
	b.seeInEditor("input", ".field", "The last")
	if elements := eval[int](b, `document.querySelectorAll("*").length`); elements > 1000 {
		t.Errorf("the page has %d elements", elements)
	}
}

func TestARunawayRegexFailsItsMessage(t *testing.T) {
	const script = `<ms:script xmlns:ms="urn:schemas-microsoft-com:xslt" xmlns:s="urn:s" language="C#" implements-prefix="s">
		public bool Matches(string text) { return System.Text.RegularExpressions.Regex.IsMatch(text, @"^(\w+\s?)+\1$"); }
	</ms:script>`
	b := newTab(t)
	b.playFiles("Backtracking", map[string]string{
		"debatch.yaml": "input: in.xml\nsteps: [{map: map.xsl}]\n",
		"in.xml":       "<a>" + strings.Repeat("a", 60) + "!</a>",
		"map.xsl":      stylesheet(script + `<xsl:template match="/" xmlns:s="urn:s"><b><xsl:value-of select="s:Matches(string(.))"/></b></xsl:template>`),
	})
	b.seeCounts("1", "1")
	b.see("#messages-pane", "backtracks past the limit")
}

func TestALargeFileIsPagedEditedKeptAndDownloaded(t *testing.T) {
	const repeats = 150_000
	rows := strings.Repeat(stockRows, repeats) + "ZZ-999,The last,1\r\n"
	b := newTab(t)
	b.pasteStock(stockRows)
	b.drop("#editor-input", b.onDisk(map[string][]byte{"large.csv": []byte(rows)})...)
	b.seeCounts("300,001", "0")
	b.click("#last-page-input")
	b.seeInEditor("input", ".field", "The last")
	b.replaceText("input", "last", "end")
	b.seeInEditor("input", ".field", "The end")
	b.waitFor(element("#playground") + `.dataset.saved === "true"`)

	b.do(chromedp.Reload())
	b.seeCounts("300,001", "0")
	b.see("#round-trip", "The same bytes came back")
	if _, data := b.download("#download-output"); string(data) != strings.Replace(rows, "The last", "The end", 1) {
		t.Errorf("the download has %d bytes, and the file had %d", len(data), len(rows))
	}
}

func TestAFileThatCannotBeReadLeavesTheWorkAsItWas(t *testing.T) {
	// The page reads a small file itself, and leaves a large one to the worker.
	for repeats, want := range map[int]string{1: "files were not opened", 150_000: "changed, moved or locked"} {
		b := newTab(t)
		b.pasteStock(stockRows)
		paths := b.onDisk(map[string][]byte{"gone.csv": []byte(strings.Repeat(stockRows, repeats))})
		// The drop is held up until its file is gone.
		eval[chromedp.Void](b, `addEventListener("drop", (event) => {
			event.preventDefault();
			event.stopImmediatePropagation();
			window.held = event.dataTransfer.files[0];
		}, {capture: true, once: true})`)
		b.drop("#editor-input", paths...)
		b.waitFor("window.held?.size > 0")
		if err := os.Remove(paths[0]); err != nil {
			t.Fatal(err)
		}
		eval[chromedp.Void](b, `{
			const dataTransfer = new DataTransfer();
			dataTransfer.items.add(window.held);
			`+element("#editor-input")+`.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
		}`)
		b.see("#notice", want)
		b.seeCounts("2", "0")
	}
}

func TestALargeFileKeepsItsPlaceAndItsOtherPages(t *testing.T) {
	rows := strings.Repeat(stockRows, 40_000)
	b := newTab(t)
	b.pasteStock(stockRows)
	b.drop("#editor-input", b.onDisk(map[string][]byte{"large.csv": []byte(rows + "A,First,1\r\n" + rows + "B,Second,2\r\n" + rows)})...)
	b.seeCounts("240,002", "0")
	for _, words := range []string{"First", "Second"} {
		b.click("#find-input")
		b.keys("a", kb.ModifierCtrl)
		b.keys(words + kb.Enter)
		b.seeInEditor("input", ".cm-line", words)
	}

	b.replaceText("input", "Second", "Other")
	b.see("#message-list [aria-selected=true]", "160,002", "Other")

	b.keys(kb.Home, kb.ModifierCtrl)
	b.see("#pages-input", "Lines 1–")
	b.keys("z", kb.ModifierCtrl)
	b.seeInEditor("input", ".cm-line", "B,Second,2")
	b.keys("New")
	b.seeInEditor("input", ".cm-line", "B,NewSecond,2")

	b.keys("a", kb.ModifierCtrl)
	eval[chromedp.Void](b, `void `+inEditor("input", ".cm-content")+`[0].dispatchEvent(
		new ClipboardEvent("cut", {clipboardData: new DataTransfer(), bubbles: true, cancelable: true}))`)
	b.see("#notice", "Nothing was copied")
	b.seeCounts("240,002", "0")

	const mayLeave = `dispatchEvent(new Event("beforeunload", {cancelable: true}))`
	eval[chromedp.Void](b, `new MutationObserver(() => { window.wasHeld ||= !`+mayLeave+` })
		.observe(`+element("#playground")+`, {attributeFilter: ["data-saved"]})`)
	b.keys(kb.ArrowLeft + "x")
	b.waitFor(`window.wasHeld && ` + mayLeave)
}
