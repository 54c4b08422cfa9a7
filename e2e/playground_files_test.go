package e2e

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/debatch/debatch/engine/harness"
	"github.com/debatch/debatch/internal/app/archive"
)

func TestTheRolesOfADroppedFolderOrZipAreWorkedOut(t *testing.T) {
	b := newTab(t)
	project := map[string][]byte{"Orders/bin/Debug/Order.xsd": []byte("stale"), "Orders/Orders.sln": nil}
	for name, data := range b.sampleFiles("composed-message", "Order.xsd", "OrderHeader.xsd", "Invoice.xsd", "InvoiceHeader.xsd", "OrderToInvoice.btm") {
		project["Orders/Artefacts/"+name] = data
	}
	project["Orders/Test files/march.txt"] = b.sampleFiles("composed-message", "orders.txt")["orders.txt"]
	zipped, err := archive.Zip(project)
	if err != nil {
		t.Fatal(err)
	}
	want, _ := runNatively(t, "composed-message")
	for _, dropped := range []map[string][]byte{project, {"export.zip": zipped}} {
		b.play("sample=max-occurs")
		b.drop("#messages-pane", b.onDisk(dropped)...)
		b.see("h1", "Orders")
		b.seeCounts("3", "0")
		if _, got := b.download("#download-output"); !bytes.Equal(got, want["invoices.txt"]) {
			t.Errorf("got:\n%s", got)
		}
	}
}

func TestDownloadingAMessageTheRejectsAndATest(t *testing.T) {
	b := newTab(t)
	b.pasteStock("A,a,1\r\nno commas\r\nC,c,3\r\n")
	b.click("#recover")
	b.seeCounts("3", "1")
	if _, got := b.download("#download", "#get-rejected"); string(got) != "no commas\r\n" {
		t.Errorf("rejected %q", got)
	}
	b.clickText("#message-list [role=option]", "C · c · 3")
	if name, got := b.download("#download-message"); name != "message-3.xml" || !bytes.Contains(got, []byte("<Sku>C</Sku>")) {
		t.Errorf("%s holds %q", name, got)
	}

	_, zipped := b.download("#download", "#get-test")
	folder := fstest.MapFS{}
	for name, data := range unzip(t, zipped) {
		folder[name] = &fstest.MapFile{Data: data}
	}
	harness.Test(t, folder, ".", harness.Options{})

	b.drop("#messages-pane", b.onDisk(map[string][]byte{"test.zip": zipped})...)
	b.see("#verdict", "Test passes")
	b.replaceText("input", "c,3", "changed,3")
	b.click("#verdict")
	b.see("#tests", "fails", "changed")
	b.click("#accept")
	b.see("#verdict", "Test passes")
}

// payroll returns a file of whole blocks: batches of 98 entries, for three companies in turn, with right totals.
func payroll(batches int) []string {
	lines := []string{fmt.Sprintf("%-94s", "101 00000001310000000012603300915A094101EXAMPLE BANK           EXAMPLE PAYROLL BUREAU")}
	const entries, bank = 98, 2104
	total := 0
	for batch := range batches {
		company, sum := 1000000011+11*(batch%3), 0
		lines = append(lines, fmt.Sprintf("5220%-36s%010dPPDPAYROLL   MAR 26260331   100000001%07d", fmt.Sprint("COMPANY ", batch%3), company, batch+1))
		for entry := range entries {
			n := batch*entries + entry
			sum += 100000 + n
			lines = append(lines, fmt.Sprintf("622%08d7%-17d%010d%-15d%-22s  000000001%07d", bank, 40000000+n, 100000+n, n, fmt.Sprint("EMPLOYEE ", n), n+1))
		}
		total += sum
		lines = append(lines, fmt.Sprintf("8220%06d%010d%012d%012d%010d%25s00000001%07d", entries, entries*bank, 0, sum, company, "", batch+1))
	}
	lines = append(lines, fmt.Sprintf("9%06d%06d%08d%010d%012d%012d%39s", batches, len(lines)/10+1, batches*entries, batches*entries*bank, 0, total, ""))
	for len(lines)%10 != 0 {
		lines = append(lines, strings.Repeat("9", 94))
	}
	return lines
}

func TestThePayrollFileIsPutRightFromItsMessagesAlone(t *testing.T) {
	b := newTab(t)
	lines := payroll(400)
	lines[20_050] = strings.Replace(lines[20_050], "EMPLOYEE", "EMPLOY\xC9E", 1)
	lines[9_050] = lines[9_050][:78] + strings.Repeat(" ", 16)
	files := b.sampleFiles("bank-batches", "Batch.xsd", "FileHeader.xsd", "FileTrailer.xsd")
	files["payroll.ach"] = []byte(strings.Replace(strings.Join(lines, "\r\n")+"\r\n", lines[9_050], strings.TrimRight(lines[9_050], " "), 1))
	b.play("")
	call(b, network.Enable, network.EnableParams{})
	call(b, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: []*network.Conditions{{Offline: true}}})
	b.drop("#messages-pane", b.onDisk(files)...)

	b.see("#problem", "payroll.ach:9051:", "trailing spaces")
	b.seeInEditor("input", ".error-line", strings.TrimRight(lines[9_050], " "))
	b.click("#recover")
	b.see("#stage-receive", "398 · 2 failed")
	// Of the three errors, the one that still stops the whole file comes first.
	b.see("#problem", "3 of ", "payroll.ach:40003:", "filler")
	b.click("#fix")
	b.see("#problem", "1 of ", "payroll.ach:9051:")
	b.click("#problem .place")
	b.keys(strings.Repeat(" ", 94-len(strings.TrimRight(lines[9_050], " "))))
	b.see("#problem", "payroll.ach:20051:", "1252")
	b.click("#fix")
	b.seeCounts("400", "0")

	b.clickText("#xml-list [role=option] > span", "<CompanyId>")
	b.click("#group-by")
	b.click("#add-stage")
	b.click("#add-port-stage")
	b.waitFor(element("#option-send-0-totals-1-count") + `?.value === "blocks"`)
	b.seeCounts("400", "0")
	_, got := b.download("#download-output")

	written := strings.Split(strings.TrimSuffix(string(got), "\r\n"), "\r\n")
	if len(written) != len(lines) || written[40_001] != lines[40_001] || written[len(written)-1] != strings.Repeat("9", 94) {
		t.Fatalf("%d lines, ending in:\n%s", len(written), strings.Join(written[len(written)-10:], "\n"))
	}
	var companies []string
	for _, line := range written {
		if line[0] == '5' {
			companies = append(companies, strings.TrimSpace(line[4:20]))
		}
	}
	if companies = slices.Compact(companies); len(companies) != 3 || !slices.Contains(written, lines[20_050]) {
		t.Errorf("the companies are in the order %q, or the name changed", companies)
	}
}

func TestWorkSurvivesAndNothingLeavesTheTab(t *testing.T) {
	b := newTab(t)
	call(b, network.Enable, network.EnableParams{})
	watching, stop := context.WithCancel(b.ctx)
	sent, requests := chromedp.Events(watching, network.RequestWillBeSent), make(chan []string)
	go func() {
		var stray []string
		for event, err := range sent {
			if err != nil {
				break
			}
			if r := event.Request; r.Method != "GET" || !strings.HasPrefix(r.URL, siteURL) && r.URL != "about:blank" || strings.Contains(r.URL, "?") {
				stray = append(stray, r.Method+" "+r.URL)
			}
		}
		requests <- stray
	}()

	b.play("sample=composed-message")
	b.drop("#editor-files", b.onDisk(map[string][]byte{"Private.xsd": []byte("not for sharing")})...)
	b.see(".tabs", "Private.xsd")
	b.replaceText("input", "Compost", "Topsoil")
	b.waitFor(element("[data-saved=true]") + ` && location.hash.startsWith("#work=")`)
	b.do(chromedp.Reload())
	b.seeInEditor("output", ".cm-line", "Topsoil")

	b.click("#share")
	b.see("#shared-files", "orders.txt", "Order.xsd")
	if eval[bool](b, element("#shared-files")+`.textContent.includes("Private")`) {
		t.Error("the link holds a file that the run did not read")
	}

	fixture, err := os.ReadFile("../internal/app/share/testdata/v1-orders.txt")
	if err != nil {
		t.Fatal(err)
	}
	b.play(strings.TrimSpace(string(fixture)))
	b.see("h1", "Three orders")
	b.seeCounts("3", "0")
	b.play("sample=composed-message")
	b.seeInEditor("output", ".cm-line", "Compost")
	b.click("#gallery")
	b.click("#saved a")
	b.seeInEditor("output", ".cm-line", "Topsoil")
	b.play("")
	b.seeInEditor("output", ".cm-line", "Topsoil")

	stop()
	if stray := <-requests; len(stray) > 0 {
		t.Errorf("requests: %q", stray)
	}
}
