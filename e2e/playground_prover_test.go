package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/internal/app/archive"
)

func TestInputsAreGeneratedForAMapAndRun(t *testing.T) {
	b := newTab(t)
	b.play("sample=functoids-and-csharp")
	b.clickText(".tab", "OrderToDespatch.btm")
	b.click("#map-tools")
	b.click("#cover-map")
	b.see(".proof", "valid against the source schema", "100%")
	b.click(".proof summary")
	b.checkAccessibility()
	b.screenshot("generated-inputs")
	name, data := b.download("#proof-download")
	if files, err := archive.Unzip(data, func(string) bool { return true }); name != "OrderToDespatch-inputs.zip" || err != nil || files["01.xml"] == nil {
		t.Errorf("%s has %d files: %v", name, len(files), err)
	}
	b.click("#map-tools")
	b.click("#cover-map")
	b.click("#proof-open")
	b.see("#rename", "Inputs for OrderToDespatch.btm")
	b.screenshot("generated-inputs-run")
}

func TestAMapIsVerifiedAgainstADroppedBtmCs(t *testing.T) {
	const name = "OrderToInvoice.btm"
	xslt, _, err := author.Compile(os.DirFS("../samples/composed-message"), name, engine.Config{})
	if err != nil {
		t.Fatal(err)
	}
	older := strings.ReplaceAll(strings.Replace(string(xslt), "/text()", "/Older/text()", 1), `"`, `""`)

	b := newTab(t)
	b.play("sample=composed-message")
	b.drop("#playground", b.onDisk(map[string][]byte{name + ".cs": []byte(`class M { const string _strMap = @"` + older + `"; }`)})...)
	b.see("#playground", name+".cs")
	b.press(`[...document.querySelectorAll(".tab")].find(e => e.textContent.endsWith(".btm"))`)
	b.click("#map-tools")
	b.click("#verify-map")
	b.see(".proof", name+" and "+name+".cs differ", "looks older than the map", "reads Older")
	b.checkAccessibility()
	b.screenshot("verdict")
	if saved, data := b.download("#proof-download"); saved != "differs.xml" || !author.IsXML(data) {
		t.Errorf("%s holds:\n%s", saved, data)
	}
}
