package e2e

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestAnApplicationIsSteppedThroughByKeyboard(t *testing.T) {
	b := newTab(t)
	b.play("sample=orchestrated-restocking")
	b.see("#application", "StockLists", "Restock", "1 completed", "Supplier")
	b.checkAccessibility()
	b.screenshot("application")

	b.keys(kb.F8)
	b.see("#step-list [aria-selected=true]", "arrived", "StockFolder")
	b.seeInEditor("output", ".cm-line", "StockList")
	b.click("#drawing-1")
	b.clickText(".shape", "Reorder it")
	b.see("#facts", "Supplier.Reorder")
	b.keys(kb.F8, kb.ModifierShift)
	b.see(".shape[aria-current]", "Else")
	b.see("#variables", "position", "Wheelbarrow")
	b.checkAccessibility()
	b.screenshot("orchestration")

	b.click("#step-list [aria-selected=true]")
	b.keys(kb.End)
	b.see("#step-list [aria-selected=true]", "completed")
}

func TestAMissingStandInIsFilledFromItsProblem(t *testing.T) {
	b := newTab(t)
	b.play("sample=orchestrated-restocking")
	b.click("#stand-ins .button")
	b.see("#instances-suspended", "1 instance suspended")
	b.checkAccessibility()
	b.click("#add-stand-in")
	b.fill("#option-standIns-0", "100")
	b.see("#strip", "1 completed")
	b.click("#drawing-0")
	b.see("#part-2-1", "Supplier", "3 messages")
}

func TestAWaitingInstanceIsExplained(t *testing.T) {
	b := newTab(t)
	b.play("sample=orchestrated-statements")
	b.fill("#option-application-until", "5s")
	b.pressEnter()
	b.click("#instances-waiting")
	b.see("#waiting", "Still waiting", "Tidal Power")
	b.checkAccessibility()
	b.screenshot("waiting")
}
