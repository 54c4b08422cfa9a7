package e2e

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"golang.org/x/text/encoding/unicode"
)

// forbidXSDText has the page remember if the text of a schema is ever on the screen.
func (b *tab) forbidXSDText() (check func()) {
	b.t.Helper()
	eval[chromedp.Void](b, `(function watch() {
		const editor = document.getElementById("editor-files");
		window.sawXSD ||= editor.checkVisibility() && editor.shadowRoot?.textContent.includes(":schema");
		requestAnimationFrame(watch);
	})()`)
	return func() {
		b.t.Helper()
		if eval[bool](b, `Boolean(window.sawXSD)`) {
			b.t.Error("a schema's text was shown")
		}
	}
}

// selectInInput selects the first characters of a text.
func (b *tab) selectInInput(text string, characters int) {
	b.t.Helper()
	b.pointAt("input", text)
	b.keys(strings.Repeat(kb.ArrowRight, characters), kb.ModifierShift)
	b.ready()
}

// typeName types in the name's box, which must have the focus, and returns to the tree.
func (b *tab) typeName(name string) {
	b.t.Helper()
	b.waitFor(isReady + ` && document.activeElement.id === "property-name"`)
	b.keys(name)
	b.pressEnter()
	b.see("#schema-tree [aria-selected=true]", name)
}

func treeRow(name string) string { return fmt.Sprintf(`[data-node$="/%s"] .name`, name) }

func (b *tab) dragBy(from point, x float64) {
	b.t.Helper()
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, from.X, from.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, from.X+x, from.Y, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, from.X+x, from.Y, chromedp.ButtonLeft))
}

func TestAWrongDraftIsCorrectedWithoutItsText(t *testing.T) {
	b := newTab(t)
	b.play("new")
	checkNoXSD := b.forbidXSDText()
	// Nothing but their places tells the header and the trailer from the rows, nor one number from the next.
	b.paste("input", "202405310007\r\n481125012500\r\n739126009800\r\n566127022100\r\n310003044400\r\n")
	b.seeCounts("5", "0")
	b.see("#round-trip", "A wrong draft can do that too")
	b.click("#open-draft")
	b.see("#verdict", "A guess")

	b.pointAt("input", "202405310007")
	b.click("#mark-header")
	b.clickText("#problem button", "Accept")
	b.pointAt("input", "310003044400")
	b.click("#mark-trailer")
	b.clickText("#problem button", "Accept")
	b.seeCounts("3", "0")
	b.see("#message-list", "Header", "Trailer")

	b.selectInInput("481125", 5)
	b.click("#make-field")
	b.typeName("Employee")
	b.see("#xml-list", "<Employee>48112</Employee>")
	b.keys(kb.ArrowLeft, kb.ModifierShift)
	b.see("#xml-list", "<Employee>4811</Employee>")
	b.keys(kb.ArrowRight, kb.ModifierShift)
	b.see("#xml-list", "<Employee>48112</Employee>")

	column := eval[float64](b, `(e => e.offsetWidth / e.dataset.to)(`+element("#stops")+`)`)
	b.dragBy(b.centreOf(element("#stop-0")), 2*column)
	b.see("#xml-list", "<Employee>4811250</Employee>")
	b.keys(kb.ArrowLeft)
	b.see("#xml-list", "<Employee>481125</Employee>")

	stop := b.centreOf(element("#stop-0"))
	b.dragBy(point{stop.X + column, stop.Y + 10}, 5*column)
	b.typeName("Cents")
	b.choose("#property-type", "int")
	b.see("#schema-tree", "12500", "09800")
	eval[chromedp.Void](b, element("#schema-tree")+".focus()")
	b.keys(kb.Escape)
	b.waitFor(inEditor("input", ".cm-focused") + ".length")
	eval[chromedp.Void](b, element("#schema-tree")+".focus()")
	b.resize(1366, 650)
	b.screenshot("designer-draft")
	b.waitFor(element("#schema-tree") + ".clientHeight >= 7 * 24")
	b.checkAccessibility()

	b.keys("zz", kb.ModifierCtrl)
	b.waitFor(isReady + ` && !` + element("#schema-tree") + `.textContent.includes("Cents")`)
	b.keys("y", kb.ModifierCtrl)
	b.see("#xml-list", "<Employee>481125</Employee>", "<Cents>12500</Cents>")
	if name, zipped := b.download("#more", "#download-draft"); !strings.HasSuffix(name, "draft.zip") || !bytes.Contains(zipped, []byte("draft-trailer.xsd")) {
		t.Errorf("%s has no trailer", name)
	}
	checkNoXSD()
}

func TestAUTF16SchemaIsChangedByKeyboardAndKeepsItsOtherBytes(t *testing.T) {
	b := newTab(t)
	files := b.sampleFiles("composed-message", "orders.txt", "Order.xsd", "OrderHeader.xsd", "Invoice.xsd", "OrderToInvoice.btm")
	text := strings.NewReplacer(`encoding="utf-8"?>`, `encoding="utf-16"?><!-- Größe -->`, "\n", "\r\n").Replace(string(files["Order.xsd"]))
	encode := func(text string) []byte {
		data, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	files["Order.xsd"] = encode(text)
	b.play("sample=max-occurs")
	b.drop("#messages-pane", b.onDisk(files)...)
	b.see("#schema-tree", "Street")
	checkNoXSD := b.forbidXSDText()

	b.pointAt("input", "Quarry")
	b.see("#schema-tree [aria-selected=true]", "Street", "Quarry")
	eval[chromedp.Void](b, element("#schema-tree")+".focus()")
	b.keys(kb.F2)
	b.typeName("Straße")
	b.see("#remarks", "Street", "OrderToInvoice.btm")
	b.click("#update-paths")
	b.seeCounts("3", "0")
	b.seeInEditor("output", ".cm-line", "Quarry")

	// These three leave the file as it was.
	b.keys(kb.Insert)
	b.typeName("Floor")
	b.keys(kb.ArrowUp, kb.ModifierAlt)
	b.waitFor(isReady + ` && ` + element("#schema-tree [aria-selected=true] + *") + `.textContent.includes("Straße")`)
	b.keys(kb.Delete)
	b.seeCounts("3", "0")
	b.screenshot("designer-utf16")
	checkNoXSD()

	_, saved := b.download("#download-file")
	if at := strings.Index(text, `name="Street"`); !bytes.Equal(saved, encode(text[:at]+`name="Straße"`+text[at+len(`name="Street"`):])) {
		t.Errorf("more than the name has changed:\n%s", bytes.ReplaceAll(saved, []byte{0}, nil))
	}
	b.click("#schema-as-text")
	b.seeInEditor("files", ".cm-line", "Straße")
}

func TestARowOfTheTreeIsDraggedToItsPlace(t *testing.T) {
	b := newTab(t)
	b.play("sample=max-occurs")
	b.click("#schema-as-tree")
	from, to := b.centreOf(element(treeRow("Name"))), b.centreOf(element(treeRow("Row"))+".parentElement.nextElementSibling")
	eval[chromedp.Void](b, fmt.Sprintf(`{
		const at = (type, x, y) => document.elementFromPoint(x, y).dispatchEvent(new DragEvent(type, {bubbles: true, cancelable: true, clientX: x, clientY: y}));
		at("dragstart", %f, %f);
		for (const type of ["dragover", "drop", "dragend"]) at(type, %f, %f - 8);
	}`, from.X, from.Y, to.X, to.Y))
	b.see("#xml-list", "<Name>HS-204</Name>")
}

// A wide schema's designer is drawn twice for each edit: once ahead of the run.
func TestAWideSchemaIsChangedByKeyboard(t *testing.T) {
	b := newTab(t)
	b.designRow(1000, 3)
	b.keys(kb.F2)
	b.typeName("Third")
	b.keys(kb.ArrowDown, kb.ModifierAlt)
	b.see("#schema-tree-6[aria-selected=true]", "Third", "abcd")
	b.keys(kb.ArrowRight, kb.ModifierShift)
	b.see("#xml-list", "<Third>abcda</Third>")
	b.see("#schema-tree-6", "abcda")
	b.keys("z", kb.ModifierCtrl)
	b.see("#xml-list", "<Third>abcd</Third>")
	b.waitFor(isReady + ` && document.activeElement.id === "schema-tree" && ` + element("#property-pos_length") + `.value === "4"`)
}

func TestANewFieldCanBeNamedAsSoonAsItIsSeen(t *testing.T) {
	b := newTab(t)
	b.designRow(1000, 3)
	eval[chromedp.Void](b, `new MutationObserver(() => {
		if (`+element(treeRow("Field"))+`) window.focusAtFirstSight ??= document.activeElement.id;
	}).observe(document.body, {subtree: true, childList: true, attributes: true})`)
	b.keys(kb.Insert)
	b.see("#schema-tree [aria-selected=true]", "Field")
	if id := eval[string](b, "window.focusAtFirstSight"); id != "property-name" {
		t.Errorf("the focus was on %q", id)
	}
}

func TestABoxThatIsReachedBeforeItsFrameGetsTheSelectedNodesName(t *testing.T) {
	b := newTab(t)
	b.designRow(5, 3)
	eval[chromedp.Void](b, `for (const key of ["ArrowDown", "F2"]) {
		void `+element("#schema-tree")+`.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
	}`)
	b.waitFor(isReady + ` && document.activeElement.value === "F3"`)
	b.typeName("Fourth")
	b.see("#xml-list", "<F2>", "<Fourth>")
}
