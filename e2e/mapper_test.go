package e2e

import (
	"bytes"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// item is the selector of a node, a functoid or a link in a map's drawing.
func item(id string) string { return `[id="item-` + url.QueryEscape(id) + `"]` }

const selectedFunctoid = "#drawing .functoid-box.selected"

func (b *tab) dragBetween(from, to point) {
	b.t.Helper()
	mouse := func(kind input.DispatchMouseEventType, at point) {
		call(b, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: at.X, Y: at.Y, Button: input.MouseButtonLeft, ClickCount: 1})
	}
	mouse(input.DispatchMouseEventTypeMousePressed, from)
	mouse(input.DispatchMouseEventTypeMouseMoved, point{(from.X + to.X) / 2, (from.Y + to.Y) / 2})
	mouse(input.DispatchMouseEventTypeMouseMoved, to)
	mouse(input.DispatchMouseEventTypeMouseReleased, to)
	b.ready()
}

func (b *tab) dragItem(from, to string) {
	b.t.Helper()
	b.ready()
	b.dragBetween(b.centreOf(element(item(from))), b.centreOf(element(item(to))))
}

// alongLink returns the place on the screen that is some share of the way along a link.
func (b *tab) alongLink(id string, share float64) point {
	b.t.Helper()
	b.ready()
	return eval[point](b, fmt.Sprintf(`(path => {
		const {x, y} = path.getPointAtLength(path.getTotalLength() * %f).matrixTransform(path.getScreenCTM());
		return {X: x, Y: y};
	})(%s)`, share, element(item(id)+" path")))
}

// typeKeys presses keys one at a time, and lets the worker answer each.
func (b *tab) typeKeys(keys ...string) {
	b.t.Helper()
	for _, key := range keys {
		if key == kb.Enter {
			b.pressEnter()
		} else {
			b.keys(key)
		}
		b.ready()
	}
}

func (b *tab) addFunctoid(search string) {
	b.t.Helper()
	b.click("#map-add-functoid")
	b.waitFor(`document.activeElement.id === "palette-search"`)
	b.typeKeys(search, kb.Enter)
	b.see(selectedFunctoid)
}

var (
	codeBlocks   = regexp.MustCompile("(?s)```\\w+\n(.*?)```")
	betweenLines = regexp.MustCompile(`\n\s*`)
)

// startTheTutorial follows the tutorial as far as the empty map, and returns its script and the result that it promises.
func startTheTutorial(b *tab) (script, result string) {
	b.t.Helper()
	page, err := os.ReadFile("../docs/tutorials/draw-a-map.md")
	if err != nil {
		b.t.Fatal(err)
	}
	blocks := codeBlocks.FindAllStringSubmatch(string(page), -1)
	b.resize(1440, 900)
	b.play("new")
	b.paste("files", blocks[0][1])
	b.paste("input", blocks[1][1])
	b.click("#all-files")
	b.clickText("dialog button", "Paste a schema")
	b.paste("files", blocks[2][1])
	b.clickText("#unused button", "A new map's target")
	b.clickText("dialog button", "Create")
	b.see("#stage-steps-0", "BookingToTicket.btm")
	return blocks[3][1], betweenLines.ReplaceAllString(blocks[4][1], "")
}

func TestTheTutorialDrawsAMapFromTwoPastedSchemas(t *testing.T) {
	b := newTab(t)
	script, result := startTheTutorial(b)
	b.screenshot("mapper-empty")
	b.clickText("#drawing button", "Link by name")
	b.see("#xml-list", "bk-2041")
	b.dragItem("s/Booking/Leg", "t/Ticket/Journey")
	b.clickText("dialog button", "By name")
	b.see("#xml-list", "Harbour", "Summit")
	b.click(item("t/Ticket/Currency"))
	b.fill("#map-node input", "EUR")

	b.addFunctoid("concat")
	b.dragItem("s/Booking/FirstName", "f1")
	b.dragItem("s/Booking/LastName", "f1")
	b.dragItem("f1", "t/Ticket/Passenger")
	b.see("#xml-list", "SampleTraveller")
	b.click(item("f1"))
	b.click("#map-add-constant")
	b.typeKeys(" ")
	b.click(`[aria-label="Move input 3 earlier"]`)
	b.screenshot("mapper-inputs")
	b.addFunctoid("sum")
	b.dragItem("s/Booking/Leg/Fare", "f2")
	b.dragItem("f2", "t/Ticket/Total")

	onLink := b.alongLink("l1", 0.1)
	b.do(chromedp.MouseClickXY(onLink.X, onLink.Y))
	b.see("#map-link")
	b.addFunctoid("script")
	b.click("#functoid .script")
	b.keys("a", kb.ModifierCtrl)
	unfinished, rest, _ := strings.Cut(script, ".Replace")
	call(b, input.InsertText, input.InsertTextParams{Text: unfinished})
	b.see(selectedFunctoid + ".faulty")
	b.screenshot("mapper-fault")
	call(b, input.InsertText, input.InsertTextParams{Text: ".Replace" + rest})
	b.seeInEditor("output", ".cm-line", result)
	b.screenshot("mapper-done")
	b.checkAccessibility()

	b.click("#map-source")
	if name, data := b.download("#download-file"); name != "BookingToTicket.btm" || !bytes.HasPrefix(data, []byte("\xFF\xFE<\x00?\x00")) {
		t.Errorf("%s starts with %q", name, data[:8])
	}
}

func TestAMapIsEditedWithTheKeyboardAlone(t *testing.T) {
	b := newTab(t)
	startTheTutorial(b)
	eval[chromedp.Void](b, element(item("s/Booking"))+".focus()")
	// From FirstName, through a new functoid, to Passenger.
	b.typeKeys(kb.ArrowDown, kb.ArrowDown, "f", "upper", kb.Enter, "l")
	b.keys(kb.Tab, kb.ModifierShift)
	b.typeKeys(kb.ArrowDown, kb.ArrowDown, kb.Enter)
	b.see("#functoid", "Booking/FirstName")
	b.typeKeys(kb.Tab, "l", kb.Tab, kb.ArrowDown, kb.ArrowDown, kb.Enter)
	b.see("#xml-list", "<Passenger>SAMPLE")

	b.keys(kb.Tab, kb.ModifierShift)
	cell := element(item("f1")) + ".dataset.y"
	before := eval[string](b, cell)
	b.keys(kb.ArrowDown, kb.ModifierShift)
	b.waitFor(fmt.Sprintf(`%s == %s + 1`, cell, before))
	b.typeKeys(kb.Delete)
	b.waitFor(`!document.querySelector("#drawing :is(.functoid-box, .link)") && document.activeElement.closest("#drawing")`)
	b.keys("z", kb.ModifierCtrl)
	b.see("#xml-list", "<Passenger>SAMPLE")
}

func TestLinksAndFunctoidsAreDraggedAndTheGridIsZoomed(t *testing.T) {
	b := newTab(t)
	startTheTutorial(b)
	b.dragItem("t/Ticket/Passenger", "s/Booking/FirstName")
	b.dragBetween(b.alongLink("l1", 0.1), b.centreOf(element(item("s/Booking/LastName"))))
	b.see("#xml-list", "<Passenger>Traveller")

	b.addFunctoid("upper")
	from := b.centreOf(element(item("f1")))
	b.dragBetween(from, point{from.X - 46, from.Y + 68})
	moved := b.centreOf(element(item("f1")))
	if moved.Y < from.Y+60 || moved.X > from.X-40 {
		t.Errorf("the functoid has gone from %v to %v", from, moved)
	}
	if end := b.alongLink("l2", 1); end.Y < moved.Y-2 || end.Y > moved.Y+2 {
		t.Errorf("its link ends at %v, and it is at %v", end, moved)
	}
	b.click("#map-zoom-in")
	if zoomed := b.centreOf(element(item("f1"))); zoomed == moved {
		t.Error("zooming moves nothing")
	}
	b.click("#map-fit")
	if fitted, middle := b.centreOf(element(item("f1"))), b.centreOf(element("#map-grid")); fitted.Y < middle.Y-2 || fitted.Y > middle.Y+2 {
		t.Errorf("the only functoid is fitted to %v, and the middle is %v", fitted, middle)
	}
}

// linkWideRecord draws a map that copies each field of a record.
func (b *tab) linkWideRecord(count int) {
	b.t.Helper()
	var fields strings.Builder
	for i := range count {
		fmt.Fprintf(&fields, `<xs:element name="Field%d" type="xs:string"/>`, i)
	}
	b.resize(1440, 900)
	b.play("new")
	b.paste("files", `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema"><xs:element name="Wide"><xs:complexType><xs:sequence>`+
		fields.String()+`</xs:sequence></xs:complexType></xs:element></xs:schema>`)
	b.click("#add-stage")
	b.clickText("dialog button", "New map")
	b.clickText("dialog button", "Create")
	b.clickText("#drawing button", "Link by name")
}

func TestACrowdOfLinksThatLeadOutOfViewShowsStubs(t *testing.T) {
	b := newTab(t)
	b.linkWideRecord(200)
	isCurve := func(link string) string { return element(item(link)+" path") + `?.getAttribute("d")?.includes("C")` }
	b.waitFor(isCurve("l1") + " && " + isCurve("l2"))
	b.click(item("s/Wide/Field0"))
	b.see(item("l1") + ".lit")
	eval[chromedp.Void](b, element("#target-tree")+".scrollTop = 1e6")
	b.waitFor(isCurve("l1") + " && " + isCurve("l2") + " === false")
}

func TestALongWrappedOutputHasColoursAndTintsWhereverItIsScrolled(t *testing.T) {
	b := newTab(t)
	b.linkWideRecord(400)
	output := element("#editor-output") + ".shadowRoot"
	isDressed := func(name string) string {
		return "[..." + output + `.querySelectorAll("[data-link] span")].some((span) => span.textContent === "` + name + `")`
	}
	b.waitFor(isDressed("Field0"))
	eval[chromedp.Void](b, output+`.querySelector(".cm-scroller").scrollTop = 1e6`)
	b.waitFor(isDressed("Field399") + " && !" + isDressed("Field0"))
	eval[chromedp.Void](b, output+`.querySelector(".cm-scroller").scrollTop = 0`)
	b.waitFor(isDressed("Field0") + " && !" + isDressed("Field399"))

	b.click(item("s/Wide/Field0"))
	b.see(item("l1") + ".lit")
	b.keys(kb.Delete)
	b.waitFor(isDressed("Field1") + " && !" + isDressed("Field0"))
	b.waitFor(`document.querySelectorAll(".link").length === 399 && document.querySelectorAll("#drawing .node").length === 802`)
}
