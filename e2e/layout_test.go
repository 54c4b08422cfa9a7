package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const panesInSight = `[...document.querySelectorAll(".pane")]
	.filter(pane => pane.checkVisibility({visibilityProperty: true})).map(pane => pane.dataset.pane).join()`

func (b *tab) seePanes(names string) {
	b.t.Helper()
	b.waitFor(isReady + " && " + panesInSight + " === " + literal(names))
}

// phone makes the tab as small as a phone's screen, with a finger for its pointer.
func (b *tab) phone() {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(390, 844, chromedp.EmulateTouch))
}

func TestAnyPaneCanBeMaximised(t *testing.T) {
	const all = "input,files,messages,output"
	b := newTab(t)
	b.play("sample=broken-short-line")
	for _, size := range [][2]int64{{390, 844}, {1440, 900}} {
		b.resize(size[0], size[1])
		for pane := range strings.SplitSeq(all, ",") {
			button := "[data-maximise=" + pane + "]"
			b.click(button)
			b.seePanes(pane)
			b.waitFor(`(r => r.width > innerWidth - 50 && r.height > innerHeight * 0.75 && r.top >= 0 && r.bottom <= innerHeight + 1)(` +
				element("#"+pane+"-pane") + `.getBoundingClientRect())`)
			b.click(button)
			b.seePanes(all)
		}
	}

	// By the keyboard, and through the frames that typing brings.
	b.pointAt("input", "001")
	b.keys(kb.Enter, kb.ModifierAlt)
	b.seePanes("input")
	b.keys(kb.Delete + "9")
	b.see("#message-list", "901")
	b.seePanes("input")
	b.checkAccessibility()
	b.keys(kb.Escape)
	b.seePanes(all)

	// A link to a place in another pane brings that pane back.
	b.click("[data-maximise=messages]")
	b.clickText("#problem .place", "Depot.xsd")
	b.seePanes(all)
	b.waitFor(inEditor("files", ".cm-focused") + ".length")
}

// wholeRows counts the rows of messages that can be seen whole.
const wholeRows = `(list => [...list.querySelectorAll("[role=option]")].filter(row => {
	const [inner, outer] = [row.getBoundingClientRect(), list.getBoundingClientRect()];
	return inner.top >= outer.top && inner.bottom <= outer.bottom;
}).length)(document.getElementById("message-list"))`

// canBePressed is an expression that is true if nothing covers or clips the middle of an element.
func canBePressed(selector string) string {
	return `(e => (r => e.contains(document.elementFromPoint(r.left + r.width / 2, r.top + r.height / 2)))(e.getBoundingClientRect()))(` +
		element(selector) + `)`
}

func TestAProblemLeavesRoomForTheMessages(t *testing.T) {
	b := newTab(t)
	b.resize(1366, 650)
	b.play("sample=broken-short-line")
	b.paste("input", strings.Repeat("001Riverside     Millbrook   \r\n", 30)+"003Quayside      Wick\r\n")
	b.see("#problem", "Town")
	for _, test := range []struct {
		width, height int64
		rows          int
	}{{1366, 650, 4}, {1024, 650, 2}, {1440, 900, 3}} {
		b.resize(test.width, test.height)
		b.waitFor(fmt.Sprint("innerWidth === ", test.width, " && ", isReady))
		if rows := eval[int](b, wholeRows); rows < test.rows {
			t.Errorf("at %d by %d there are %d rows of messages, want %d", test.width, test.height, rows, test.rows)
		}
		if !eval[bool](b, canBePressed("#fix")) {
			t.Errorf("at %d by %d the fix is out of sight", test.width, test.height)
		}
	}
}

func TestAPhoneHasButtonsForAFinger(t *testing.T) {
	b := newTab(t)
	b.phone()
	check := func(where string) {
		t.Helper()
		small := eval[[]string](b, `[...document.querySelectorAll("button, select, .button, input, [role=option]")]
			.map(control => control.type === "checkbox" ? control.closest("label") ?? control : control)
			.filter(control => control.checkVisibility())
			.filter(control => (r => r.width < 44 || r.height < 44)(control.getBoundingClientRect()))
			.map(control => control.outerHTML.slice(0, 120))`)
		for _, control := range small {
			t.Errorf("%s: smaller than 44 px: %s", where, control)
		}
		if eval[bool](b, `[document.documentElement, ...document.querySelectorAll(".top, .head, .foot")].some(e => e.scrollWidth > e.clientWidth)`) {
			t.Errorf("%s: something is wider than the screen", where)
		}
	}
	b.play("sample=broken-short-line")
	check("a problem")
	b.play("sample=composed-message")
	b.clickText(".tab", "Options")
	check("the options")
	b.clickText(".tab", ".btm")
	check("a map")
	for _, opener := range []string{"#all-files", "#share", "#download", "#gallery"} {
		b.click(opener)
		b.waitFor(`document.querySelector("dialog[open]")`)
		check(opener)
		b.keys(kb.Escape)
		b.waitFor(`!document.querySelector("dialog")`)
	}
	b.play("new")
	b.paste("input", "A,a,1\r\nB,b,2\r\n")
	b.clickText(".tab", "draft.xsd")
	check("the designer")
}

func TestALongMessageScrollsOnAPhone(t *testing.T) {
	b := newTab(t)
	b.phone()
	b.play("sample=max-occurs")
	b.paste("input", strings.Repeat("A,a,1\r\n", 400)+"Z,last,9\r\n")
	b.see("#xml-list", "<Sku>A</Sku>")
	eval[chromedp.Void](b, `void `+element("#xml-list")+`.scrollIntoView()`)
	for _, row := range []int{1000, 2005} {
		eval[int](b, fmt.Sprintf(`Math.round(%s.scrollTop = %d * 44)`, element("#xml-list"), row-1))
		b.waitFor(canBePressed(fmt.Sprint("#xml-list-", row)))
	}
}

func TestAnEmbedOnAPhoneShowsItsDialogsAndNoticesOnScreen(t *testing.T) {
	h := newHost(t, "frame-src "+siteURL, `<script defer src="`+siteURL+`embed.js"></script>
		<debatch-playground src="composed-message"></debatch-playground>`, nil)
	b := newTab(t)
	b.phone()
	b.open(h.url)
	embed := b.embed(0)
	embed.waitFor(isReady + " && " + fitsItsFrame + " && innerHeight > 1500")
	expectOnScreen := func(selector string) {
		t.Helper()
		b.waitUntil(selector+" to be on the screen", func(ctx context.Context) (bool, error) {
			top := eval[float64](b, embed.iframe+".getBoundingClientRect().top")
			isOnScreen := fmt.Sprintf(`(r => r.height > 0 && r.top + %v >= 0 && r.bottom + %[1]v <= 844)(%s.getBoundingClientRect())`, top, element(selector))
			return evaluateIn[bool](ctx, embed, truthy(isOnScreen))
		})
	}

	// The list of files is opened from the last pane, and a step is added from the first.
	for _, test := range []struct{ opener, scroll string }{{"#all-files", "document.body.scrollHeight"}, {".more button", "0"}} {
		scrolled := eval[float64](b, "scrollTo(0, "+test.scroll+"), scrollY")
		embed.click(test.opener)
		expectOnScreen("dialog[open]")
		if now := eval[float64](b, "scrollY"); now != scrolled {
			t.Errorf("%s scrolled the page from %v to %v", test.opener, scrolled, now)
		}
		embed.click("dialog [data-command=close]")
		embed.waitFor(`!document.querySelector("dialog")`)
	}

	embed.paste(inputContent, "Łukasz")
	// The editor scrolls the page to the caret in a later frame. A reader sees that before reaching for the menu.
	embed.waitFor(element("#problem") + " && " + fitsItsFrame)
	embed.expect(`Object.assign(` + element("#encoding-input") + `, {value: "convert Windows-1252"}).dispatchEvent(new Event("change", {bubbles: true}))`)
	expectOnScreen(".notice")
}
