package e2e

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/internal/app/archive"
	"github.com/debatch/debatch/samples"
)

const (
	selectedInXML = "#xml-list .lit"
	stockRows     = "HS-204,Garden hose,31\r\nTR-017,Hand trowel,140\r\n"
)

// stockSchema reads one comma-separated row a message.
func stockSchema(b *tab) string {
	return strings.Replace(string(b.sampleFiles("max-occurs", "Stock.xsd")["Stock.xsd"]), `maxOccurs="unbounded"`, `maxOccurs="1"`, 1)
}

func stylesheet(templates string) string {
	return `<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">` + templates + `</xsl:stylesheet>`
}

// pasteStock starts a new workspace with some rows and their schema.
func (b *tab) pasteStock(rows string) {
	b.t.Helper()
	b.play("new")
	b.paste("input", rows)
	b.paste("files", stockSchema(b))
}

func TestPastingAFileAndASchemaGivesTheThreeResults(t *testing.T) {
	b := newTab(t)
	b.pasteStock(stockRows)
	b.seeCounts("2", "0")
	b.see("#xml-list", "<Name>Garden hose</Name>")
	b.see("#round-trip", "The same bytes came back")

	b.clickText(".tab", "map.xsl")
	b.paste("files", stylesheet(`<xsl:template match="/*"><xsl:copy><Row><xsl:copy-of select="*/Sku | */Name"/>
		<Count><xsl:value-of select="*/Count * 2"/></Count></Row></xsl:copy></xsl:template>`))
	b.click("#stage-steps-0")
	b.see("#xml-list", "<Count>62</Count>")
	b.seeInEditor("output", ".cm-line", "TR-017,Hand trowel,280")

	b.replaceText("input", "140", "7")
	if _, got := b.download("#download-output"); string(got) != "HS-204,Garden hose,62\r\nTR-017,Hand trowel,14\r\n" {
		t.Errorf("downloaded %q", got)
	}
}

type collected struct{ bytes.Buffer }

func (*collected) Close() error { return nil }

// runNatively returns what the ports of a sample write, or else its stream of XML.
func runNatively(t *testing.T, name string) (map[string][]byte, engine.Summary) {
	t.Helper()
	config, err := engine.ReadConfig(samples.FS, name)
	if err != nil {
		t.Fatal(err)
	}
	written := map[string]*collected{}
	output := engine.Output{Create: func(name, port string) (io.WriteCloser, error) {
		file := &collected{}
		if port != "" {
			written[name] = file
		}
		return file, nil
	}}
	if len(config.Send) == 0 && config.Application == nil {
		written["messages.xml"] = &collected{}
		output = engine.Output{Stream: written["messages.xml"]}
	}
	summary := writeNatively(t, config, output)
	files := map[string][]byte{}
	for name, file := range written {
		files[name] = file.Bytes()
	}
	return files, summary
}

// writeNatively drops the error of a run, as some samples fail on purpose.
func writeNatively(t *testing.T, config engine.Config, output engine.Output) engine.Summary {
	t.Helper()
	if config.Application != nil {
		application, err := engine.NewApplication(samples.FS, config, engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		summary, _ := application.Write(context.Background(), output)
		return summary
	}
	pipeline, err := engine.New(samples.FS, config, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	summary, _ := pipeline.Write(context.Background(), output)
	return summary
}

func unzip(t *testing.T, data []byte) map[string][]byte {
	t.Helper()
	files, err := archive.Unzip(data, func(string) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestEverySampleInTheGalleryGivesTheNativeBytes(t *testing.T) {
	b := newTab(t)
	b.play("")
	for _, sample := range samples.List() {
		want, summary := runNatively(t, sample.Name)
		b.click("#gallery")
		b.click(`#gallery-dialog a[href="#sample=` + sample.Name + `"]`)
		b.see("h1", sample.Title)
		b.see("#guide .try")
		b.seeCounts(fmt.Sprint(summary.Read), fmt.Sprint(summary.Suspended))
		if sample.Broken {
			b.see("#problem .cause")
		}
		if summary.Failed {
			b.see("#output-pane", "Nothing is sent")
			continue
		}
		name, data := b.download("#download", "#get-outputs")
		got := map[string][]byte{name: data}
		if len(want) > 1 {
			got = unzip(t, data)
		} else {
			// A file alone is saved without the folder of its port.
			only := slices.Collect(maps.Keys(want))[0]
			want = map[string][]byte{path.Base(only): want[only]}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-native +browser):\n%s", sample.Name, diff)
		}
	}
}

func TestTheStripShowsEachStageAndControlsEditTheConfiguration(t *testing.T) {
	b := newTab(t)
	b.play("sample=header-properties")
	b.seeCounts("4", "0")
	b.click("#show-properties")
	b.see("#properties", "Sender promotedTern Logisticsheader", "BTS.MessageType")
	b.click("#stage-steps-0")
	b.see("#properties", "Heavy promoted", "set")
	b.see("#fate", "north → north-")

	b.click("#stage-send-0")
	b.clickText(".tab", "Options")
	b.fill("#option-send-0-filter", "Region = 'east'")
	b.see("#problem", "No subscriber", "Region = 'east'")
	b.see("#stage-steps-0", "failed")
	b.clickText(".tab", "debatch.yaml")
	b.seeInEditor("files", ".cm-line", "filter: Region = 'east'")

	b.play("sample=energy-convoy")
	b.click("#stage-steps-1")
	b.see("#group", "Supplier = ", "Closed at the end of input")
	b.clickText(".tab", "Options")
	b.fill("#option-steps-1-group-max", "2")
	b.see("#group", "Group of 2 messages", "Closed on reaching max")
}

func TestSelectingAnywhereLightsTheSameThingEverywhere(t *testing.T) {
	b := newTab(t)
	b.play("sample=composed-message")
	b.seeInEditor("input", ".hue-frame", "FROM:")
	b.seeInEditor("input", ".hue-1.field", "PO-1042")

	b.pointAt("input", "Compost")
	b.see(selectedInXML, "<Description>Compost 50 l</Description>")
	b.seeInEditor("files", ".lit", `name="Description"`)
	b.seeInEditor("output", ".lit", "Compost 50 l")

	b.clickText("#xml-list [role=option] > span", "CP-550")
	b.seeInEditor("input", ".lit", "CP-550")

	b.pointAt("output", "Gloves")
	b.seeInEditor("input", ".lit", "Gloves")
	b.seeInEditor("files", ".lit", `name="Description"`)

	b.pointAt("files", `name="Quantity"`)
	b.seeInEditor("output", ".kin", "12")
	b.see(selectedInXML, "<Quantity>")

	at := b.placeOf("files", "sequence_number")
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at.X+12, at.Y))
	b.seeInEditor("files", ".tip", "order among its siblings")
}

func TestInvisibleCharactersAreDrawn(t *testing.T) {
	b := newTab(t)
	b.pasteStock(stockRows)
	b.drop("#editor-input", b.onDisk(map[string][]byte{"odd.csv": []byte("\uFEFFA,a\tb  ,1\r\nB,\x00\xE9,2\r\n")})...)
	b.see("#encoding-input", "UTF-8 with BOM")
	b.waitFor(inEditor("input", "[data-label]:not(.ruler *)") + `.map(e => e.dataset.label).join() === "BOM,CR,LF,00,E9,CR,LF"`)
	b.seeInEditor("input", ".tab", "\t")
	b.seeInEditor("input", ".spaces", "  ")
	b.waitFor(inEditor("input", ".ruler span") + `[1].dataset.label === "20"`)
	b.click("#hex-input")
	b.see("#input-bytes", "00000000 EF BB BF 41 2C 61 09 62 20 20 2C 31 0D 0A 42 2C")
}

func TestBytesStayExact(t *testing.T) {
	b := newTab(t)
	downloadInput := func(want string) {
		t.Helper()
		if _, got := b.download("#download-input"); string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	const pasted = "A,é😀  ,1\r\nB,b\rc,2\nC,c,3\r\n"
	b.pasteStock("A,a,1\rB,b,2\rC,c,3\r")
	b.pointAt("input", "B,b")
	b.keys(kb.End)
	b.pressEnter()
	downloadInput("A,a,1\rB,b,2\r\rC,c,3\r")

	b.paste("input", pasted)
	b.see("#line-ends-input", "Mixed")
	downloadInput(pasted)

	b.drop("#editor-input", b.onDisk(map[string][]byte{"saved.csv": []byte("A,Zo\xEB  ,1\r\nB,b,2\r\n")})...)
	b.see("#problem", "0xEB")
	// End, Enter and Backspace each treat CR LF as one, and the invalid byte survives its own deletion and undo.
	b.pointAt("input", "B,b")
	b.keys(kb.End + "0")
	b.pressEnter()
	b.keys("C,c,3")
	b.pressEnter()
	b.keys(kb.Backspace)
	b.pointAt("input", "Zo")
	b.keys(kb.Delete + kb.Delete + kb.Delete)
	b.keys("z", kb.ModifierCtrl)
	const edited = "A,Zo\xEB  ,1\r\nB,b,20\r\nC,c,3\r\n"
	downloadInput(edited)

	b.click("#share")
	b.see("#share-dialog", "contains your data")
	b.open(eval[string](b, element("#share-link")+".value"))
	b.waitFor(`!document.querySelector("dialog")`)
	downloadInput(edited)

	b.choose("#encoding-input", "read Windows-1252")
	b.see("#xml-list", "Zoë")
	b.choose("#encoding-input", "convert UTF-8 with BOM")
	b.choose("#line-ends-input", "LF")
	downloadInput("\uFEFFA,Zoë  ,1\nB,b,20\nC,c,3\n")
}

func TestAnErrorKeepsThePartialResultAndOffersItsFix(t *testing.T) {
	b := newTab(t)
	b.play("sample=broken-short-line")
	b.see("#problem", "depots.txt:3:", "Depot.xsd")
	b.see("#message-list", "Riverside", "Hilltop")
	b.seeInEditor("input", ".error-line", "003Quayside")
	b.click("#fix")
	b.seeCounts("4", "0")
	b.seeInEditor("files", ".cm-line", `allow_early_termination="true"`)

	b.see("#round-trip", "The bytes differ", "line 3, column 22", "Town")
	b.click("#round-trip button")
	b.see(selectedInXML, "Wick")

	b.play("sample=composed-message")
	b.click("#stage-steps-0")
	b.clickText(".tab", "debatch.yaml")
	b.replaceText("files", "OrderToInvoice", "Missing")
	b.see("#stage-steps-0", "error")
	b.click("#stage-receive")
	b.see("#xml-list", "PO-1041")
}

func TestAMapIsDrawnWithItsXSLTATabAway(t *testing.T) {
	b := newTab(t)
	b.play("sample=functoids-and-csharp")
	b.click("#stage-steps-0")
	b.waitFor(`document.querySelectorAll("#drawing .link").length > 5 && !document.querySelector("#drawing .lit")`)
	b.click("#drawing .functoid-box")
	b.see("#drawing .link.lit")
	b.see("#functoid")
	b.click("#map-xslt")
	b.seeInEditor("files", ".cm-line", "<xsl:stylesheet")
	b.click("#map-drawing")

	b.pointAt("input", "WO-")
	b.keys(kb.ArrowRight + kb.ArrowRight + strings.Repeat(kb.Delete, 6))
	b.see("#problem", "OrderToDespatch.btm")
	b.see("#drawing .faulty")
	b.waitFor(element("#functoid .script") + `.shadowRoot.querySelector(".error-line")?.textContent.includes("order.Substring(3)")`)
}

func TestASchemaAloneGetsASample(t *testing.T) {
	b := newTab(t)
	b.play("new")
	b.paste("files", stockSchema(b))
	b.see("#input-pane .banner", "made from the schema")
	b.see("#round-trip", "The same bytes came back")
	b.paste("input", stockRows)
	b.seeCounts("2", "0")
}
