package e2e

import (
	"bytes"
	"os"
	"testing"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/author"
)

func TestThePageExportsAMapAsTheLibraryDoes(t *testing.T) {
	const name = "OrderToInvoice.btm"
	sample := os.DirFS("../samples/composed-message")
	b := newTab(t)
	b.play("sample=composed-message")
	b.clickText(".tab", name)

	b.click("#map-tools")
	b.click("#tool-sheet")
	b.see(".mapping-sheet", "For each ", " × ")
	b.checkAccessibility()
	b.screenshot("mapping-sheet")
	sheet, err := author.Describe(sample, name, engine.Config{})
	if err != nil {
		t.Fatal(err)
	}
	want, _ := sheet.Render(author.SheetCSV)
	if saved, got := b.download("#sheet-csv"); saved != "OrderToInvoice.csv" || !bytes.Equal(got, want) {
		t.Errorf("%s holds:\n%s", saved, got)
	}

	b.click("#map-tools")
	b.click("#tool-export")
	b.see("#export-verdict", "with nothing else")
	b.checkAccessibility()
	b.screenshot("map-export")
	want, _, _ = author.Compile(sample, name, engine.Config{})
	if saved, got := b.download("#export-whole"); saved != "OrderToInvoice.xsl" || !bytes.Equal(got, want) {
		t.Errorf("%s holds:\n%s", saved, got)
	}
}
