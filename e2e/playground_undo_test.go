package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func (b *tab) undo() {
	b.t.Helper()
	b.ready()
	b.keys("z", kb.ModifierCtrl)
	b.ready()
}

func (b *tab) seeNo(selector string) {
	b.t.Helper()
	b.waitFor(isReady + " && !" + element(selector))
}

func (b *tab) seeValue(selector, value string) {
	b.t.Helper()
	b.waitFor(isReady + " && " + element(selector) + "?.value === " + literal(value))
}

func (b *tab) add(kind string) {
	b.t.Helper()
	b.click("#add-stage")
	b.click("#add-" + kind + "-stage")
}

// doubleClick lets the page answer the first click before the second, as a slow hand does.
func (b *tab) doubleClick(selector string) {
	b.t.Helper()
	at := b.centreOf(element(selector))
	for clicks := range 2 {
		b.do(chromedp.MouseClickXY(at.X, at.Y, chromedp.ClickCount(clicks+1)))
		b.ready()
	}
}

func (b *tab) seeSaved() {
	b.t.Helper()
	b.waitFor(isReady + " && " + element("[data-saved=true]") + ` && location.hash.startsWith("#work=")`)
}

// seeSavedWork opens the gallery, and waits for the titles of the user's work, the latest first.
func (b *tab) seeSavedWork(titles ...string) {
	b.t.Helper()
	b.click("#gallery")
	b.waitFor(`[...document.querySelectorAll("#saved a")].map(e => e.textContent).join() === ` + literal(strings.Join(titles, ",")))
}

func TestOneHistoryUndoesTypingOptionsPortsAndRemovals(t *testing.T) {
	b := newTab(t)
	b.play("sample=max-occurs")
	b.pointAt("input", "Gloves")
	b.keys("X")
	b.add("port")
	b.add("port")
	b.click("#option-send-1-name")
	b.keys(kb.End + "-late")
	b.see("#stage-send-1", "output2-late")
	b.undo()
	b.seeValue("#option-send-1-name", "output2")

	b.doubleClick("#remove-port")
	b.see("#stage-send-0", "output")
	b.seeNo("#stage-send-1")
	b.undo()
	b.see("#stage-send-1", "output2")

	b.click("#all-files")
	b.click(`[aria-label="Remove Stock.xsd"]`)
	b.see("#problem", "Stock.xsd")
	b.click("#files-undo")
	b.seeNo("#problem")
	b.keys(kb.Escape)

	// The history outlasts the page.
	b.seeSaved()
	b.do(chromedp.Reload())
	b.click("#undo")
	b.undo()
	b.see("#stage-send", "XML")
	b.see("#xml-list", "XGloves")
	b.undo()
	b.see("#xml-list", ">Gloves")
	b.keys("Z", kb.ModifierCtrl, kb.ModifierShift)
	b.seeInEditor("input", ".cm-line", "XGloves")
	b.click("#redo")
	b.see("#stage-send-0", "output")
}

func TestANewPropertyOverwritesNoOther(t *testing.T) {
	b := newTab(t)
	b.play("sample=max-occurs")
	b.add("set")
	b.click("#add-property")
	b.fill("#option-steps-0-set-1", "'kept'")
	b.click(`[aria-label="Remove this property"]`)
	b.click("#add-property")
	b.see("#stage-steps-0", "Property2, Property3")
	b.seeValue("#option-steps-0-set-0", "'kept'")
}

func TestRenamingTheDraftKeepsItsHeaderAndTrailer(t *testing.T) {
	b := newTab(t)
	b.play("new")
	b.paste("input", framedRows)
	b.click("#all-files")
	b.fill(`[aria-label="Name of draft.xsd"]`, "Rows.xsd")
	b.keys(kb.Escape)
	b.see("#stage-receive", "Rows.xsd")
	b.see("#message-list", "Header", "Trailer")
	b.see("#round-trip", "The same bytes came back")
}

func TestADropNeverDestroysEdits(t *testing.T) {
	b := newTab(t)
	folders := b.onDisk(map[string][]byte{"A/orders.csv": []byte(stockRows), "B/orders.csv": []byte("ZZ-1,Other,1\r\nZZ-2,Another,2\r\n")})
	b.play("")
	b.drop("#messages-pane", filepath.Join(folders[0], "orders.csv"))
	b.see("h1", "orders.csv")
	b.replaceText("input", "Garden", "Edited")
	b.drop("#editor-input", filepath.Join(folders[1], "orders.csv"))
	b.see("#drop-dialog", "You have changed orders.csv")
	b.screenshot("playground-drop")
	b.click("#drop-replace")
	b.see("#xml-list", "Other")
	b.seeFocusIn("#editor-input")
	b.undo()
	b.see("#xml-list", "Edited hose")

	// A folder is separate work, whatever its files are called.
	b.drop("#messages-pane", folders[1])
	b.see("#xml-list", "Other")
	b.seeSavedWork("B", "orders.csv")
	b.clickText("#saved a", "orders.csv")
	b.see("#xml-list", "Edited hose")
}

func TestARefusedSaveWarnsUntilOneSucceeds(t *testing.T) {
	b := newTab(t)
	b.play("sample=max-occurs")
	eval[chromedp.Void](b, `{
		window.put = IDBObjectStore.prototype.put;
		IDBObjectStore.prototype.put = () => { throw new DOMException("the disk is full", "QuotaExceededError"); };
	}`)
	b.replaceText("input", "Gloves", "Aprons")
	b.see("#unsaved", "cannot save", "The disk is full")
	b.keys("!")
	b.click("#show-properties")
	b.see("#unsaved")
	b.screenshot("playground-unsaved")

	// Nor is the work lost by opening another.
	b.click("#new")
	b.see("#unsaved")
	b.seeSavedWork("One message, or five")
	b.click("#saved a")
	b.seeInEditor("input", ".cm-line", "Aprons!")

	eval[chromedp.Void](b, `void (IDBObjectStore.prototype.put = window.put)`)
	b.seeNo("#unsaved")
	b.seeSaved()
	b.do(chromedp.Reload())
	b.seeInEditor("input", ".cm-line", "Aprons!")
}

// beside opens another tab with the same storage.
func (b *tab) beside() *tab {
	b.t.Helper()
	ctx, cancel := chromedp.NewContext(b.ctx, chromedp.WithExistingBrowserContext(chromedp.FromContext(b.ctx).BrowserContextID))
	b.t.Cleanup(cancel)
	if err := chromedp.Do(ctx); err != nil {
		b.t.Fatal(err)
	}
	other := &tab{t: b.t, ctx: ctx}
	other.resize(1440, 900)
	return other
}

func TestWorkIsNamedAndCopiedOnlyWhenTwoTabsChangeIt(t *testing.T) {
	first := newTab(t)
	first.pasteStock(stockRows)
	first.see("h1", "Stock")
	first.click("#rename")
	first.fill("#work-title", "Spring stock")
	first.keys(kb.Enter)
	first.seeNo("dialog")
	first.seeSaved()

	second := first.beside()
	second.play("")
	second.click("#show-properties")
	second.seeSaved()
	second.seeSavedWork("Spring stock")
	second.keys(kb.Escape)

	first.replaceText("input", "Garden", "First")
	first.seeSaved()
	second.replaceText("input", "Garden", "Second")
	second.see("h1", "Spring stock (copy)")
	second.seeSaved()
	second.seeSavedWork("Spring stock (copy)", "Spring stock")
	first.do(chromedp.Reload())
	first.seeInEditor("input", ".cm-line", "First hose")
}

func TestAFileKeepsItsEncodingThroughEditsAndAReload(t *testing.T) {
	const original = "1;M\xFCller;Bonn\r\n2;Smith;Hull\r\n"
	b := newTab(t)
	downloadsUnchanged := func() {
		t.Helper()
		if _, got := b.download("#download-input"); string(got) != original {
			t.Errorf("got %q", got)
		}
	}
	b.play("")
	b.drop("#messages-pane", b.onDisk(map[string][]byte{"people.csv": []byte(original)})...)
	b.see("h1", "people.csv")
	b.replaceText("input", "ü", "")
	b.undo()
	downloadsUnchanged()

	b.replaceText("input", "ü", "")
	b.seeSaved()
	b.do(chromedp.Reload())
	b.pointAt("input", "ller")
	b.keys("ü")
	downloadsUnchanged()
}
