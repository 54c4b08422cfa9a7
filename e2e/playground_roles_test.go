package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

const framedRows = "HDR,20240501\r\nROW,north,12\r\nROW,south,30\r\nROW,north,5\r\nEND,3\r\n"

func (b *tab) seeDownload(want string, selectors ...string) {
	b.t.Helper()
	if _, got := b.download(selectors...); string(got) != want {
		b.t.Errorf("%s gave %q, want %q", selectors, got, want)
	}
}

func TestPastedSchemasAreUsedAfterAnOptionWasSet(t *testing.T) {
	b := newTab(t)
	files := b.sampleFiles("composed-message", "orders.txt", "Order.xsd", "OrderHeader.xsd")
	b.play("new")
	b.paste("input", string(files["orders.txt"]))
	b.clickText(".tab", "Options")
	b.click("#option-receive-recoverable")
	b.clickText(".tab", "schema.xsd")
	b.paste("files", string(files["Order.xsd"]))
	b.see("#stage-receive", "schema.xsd")

	b.click("#all-files")
	b.click("#add-schema")
	b.paste("files", string(files["OrderHeader.xsd"]))
	b.seeCounts("3", "0")
	b.see("#round-trip", "The same bytes came back")

	b.click("#all-files")
	b.click("#add-schema")
	b.paste("files", stockSchema(b))
	b.see("#unused", "not in use")
	b.screenshot("playground-unused")
}

func TestAShortPasteReplacesTheGeneratedSample(t *testing.T) {
	b := newTab(t)
	b.play("new")
	b.paste("files", stockSchema(b))
	b.pointAt("input", ",")
	eval[chromedp.Void](b, `{
		const clipboardData = new DataTransfer();
		clipboardData.setData("text/plain", "A,a,1\r\n");
		void `+inEditor("input", ".cm-content")+`[0].dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
	}`)
	b.seeDownload("A,a,1\r\n", "#download-input")
}

func TestASecondPortIsLikeTheFirstThoughTheRunFails(t *testing.T) {
	b := newTab(t)
	b.play("new")
	b.paste("input", framedRows)
	b.add("port")
	b.fill("#option-send-0-filter", "BTS.InterchangeSequenceNumber = 1")
	b.see("#problem", "No subscriber")
	b.add("port")
	b.click("#stage-send-1")
	b.seeDownload(framedRows, "#download-output")
}

func TestGroupingRowsFilteringThemAndTakingTheRejects(t *testing.T) {
	b := newTab(t)
	b.play("sample=max-occurs")
	b.paste("input", "A,rake,1\r\nB,hose,2\r\nC,rake,3\r\n")
	b.pointAt("input", "hose")
	b.click("#group-by")
	b.see("#regroup-dialog", "Row repeats")
	b.screenshot("playground-regroup")
	b.click("#regroup-in-schema")
	b.seeDownload("A,rake,1\r\nC,rake,3\r\nB,hose,2\r\n", "#download-output")

	b.click("#stage-send-0")
	b.fill("#option-send-0-filter", "Name = 'rake'")
	b.screenshot("playground-promote")
	b.clickText("#problem button", "Promote Name")
	b.click("#recover")
	b.seeCounts("3", "1")
	b.seeDownload("B,hose,2\r\n", "#download", "#get-rejected")
}

func TestADroppedProjectSaysWhatWasLeftOut(t *testing.T) {
	b := newTab(t)
	files := b.sampleFiles("composed-message", "orders.txt", "Order.xsd", "OrderHeader.xsd", "Invoice.xsd", "InvoiceHeader.xsd", "OrderToInvoice.btm")
	outputs, _ := runNatively(t, "composed-message")
	files["invoices.txt"] = []byte(strings.Repeat(string(outputs["invoices.txt"]), 3))
	b.play("")
	b.drop("#messages-pane", b.onDisk(files)...)
	b.see("h1", "orders.txt")
	b.see("#stage-steps-0", "OrderToInvoice.btm")
	b.see("#left-out", "invoices.txt: ")
	b.screenshot("playground-left-out")
	b.click("#see-left-out")
	b.see("#file-list .reason")
	b.screenshot("playground-files")
}
