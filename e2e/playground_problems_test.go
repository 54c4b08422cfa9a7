package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func (b *tab) seeFocusIn(selector string) {
	b.t.Helper()
	b.waitFor(isReady + " && document.activeElement.closest(" + literal(selector) + ")")
}

func TestProblemsAppearWhereTheyAre(t *testing.T) {
	b := newTab(t)
	b.pasteStock("A,a,1\r\nbad\r\nC,c,3\r\nworse\r\nE,e,5\r\n\r\nG,g,7\r\n")
	b.click("#recover")
	b.click("#next-problem")
	b.see("#message-list [aria-selected=true] .number", "4")
	b.click("#next-problem")
	b.see("#problem.warning", "3 of 3")
	b.see("#xml-list", "<Sku>E</Sku>")

	for range 3 {
		b.add("port")
	}
	b.fill("#option-send-2-filter", "1 +")
	b.see("#problem.error", "1 of 4")
	b.see(".card.bad#stage-send-2", "error")
	b.seeNo("#stage-send-0.bad")
	b.undo()

	b.add("group")
	b.fill("#option-steps-0-group-max", "0.5")
	b.see(".card.bad#stage-steps-0", "error")
	b.seeNo("#stage-receive.bad")
}

func TestAnEmbedWithoutMessagesShowsItsError(t *testing.T) {
	b := newTab(t)
	b.open("playground/?embed&panes=input,output#sample=broken-short-line")
	b.see("#problem", "depots.txt:3:")
	b.screenshot("playground-embed-problem")
	b.click("#fix")
	b.seeNo("#problem.error")
}

// failingTest is a workspace with two cases, of which the second differs from what BizTalk wrote.
func failingTest(b *tab) []string {
	return b.onDisk(map[string][]byte{
		"t/debatch.yaml": []byte("receive: {schema: Stock.xsd}\nsend: [{schema: Stock.xsd, file: out.csv}]\n"), "t/Stock.xsd": []byte(stockSchema(b)),
		"t/cases/a/in.csv": []byte("A,other,1\r\n"), "t/cases/a/expected/out.csv": []byte("A,other,1\r\n"),
		"t/cases/b/in.csv": []byte("B,got,2\r\n"), "t/cases/b/captured/out.csv": []byte("B,wanted,2\r\n"),
	})
}

func TestAFailingTestSaysWhyItStillFails(t *testing.T) {
	b := newTab(t)
	b.play("")
	b.drop("#messages-pane", failingTest(b)...)
	b.see(".tab.bad", "Test")
	b.click("#accept")
	b.see("#notice", "captured/", "never rewritten")
	b.screenshot("playground-captured")
}

func TestAProblemOffersControlsInPlaceOfFlags(t *testing.T) {
	b := newTab(t)
	b.pasteStock("Stock list\r\n" + stockRows)
	b.see("#problem .cause button", "Header")
	if hint := eval[string](b, element("#problem")+".textContent"); strings.Contains(hint, "--") {
		t.Errorf("a flag is named: %s", hint)
	}
	b.screenshot("playground-hint")
	b.click("#offer-header")
	b.see(".tab[aria-current]", "header.xsd")
	b.seeFocusIn("#editor-files")
	b.paste("files", strings.NewReplacer(`"Stock"`, `"Title"`, `child_delimiter=","`, `child_delimiter=" "`, `name="Count"`, `name="Count" minOccurs="0"`).Replace(stockSchema(b)))
	b.seeCounts("2", "0")

	b.replaceText("input", "140", "many")
	b.click("#accept-problem")
	b.seeCounts("2", "0")
	b.clickText(".tab", "debatch.yaml")
	b.seeInEditor("files", ".cm-line", "accept: invalid-value")
}

func TestTheFocusNeverFallsToThePage(t *testing.T) {
	b := newTab(t)
	b.play("sample=broken-short-line")
	b.click("#fix")
	b.seeFocusIn("#messages-pane")
	b.download("#download", "#get-workspace")
	b.seeFocusIn("#download")
	b.add("group")
	b.seeFocusIn("#stage-steps-0")
	b.click("#remove-step")
	b.seeFocusIn("#stage-receive")
	b.click("#all-files")
	b.click(`[aria-label="Remove Depot.xsd"]`)
	b.seeFocusIn("dialog")
	b.keys(kb.Escape)
	b.seeFocusIn("#all-files")
}
