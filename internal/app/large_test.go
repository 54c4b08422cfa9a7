package app

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/download"
	"github.com/debatch/debatch/internal/app/editors"
	"github.com/debatch/debatch/internal/app/files"
	"github.com/debatch/debatch/internal/app/panes"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/text"
	"github.com/debatch/debatch/internal/app/undo"
	"github.com/debatch/debatch/internal/app/work"
)

const largeRows = 50_000

// largeStock returns a workspace whose input is run briefly, and shown a page at a time.
func largeStock(t *testing.T) map[string][]byte {
	t.Helper()
	var rows bytes.Buffer
	for row := 1; row <= largeRows; row++ {
		fmt.Fprintf(&rows, "S-%06d,Größe %d,%d\r\n", row, row, row%100)
	}
	return map[string][]byte{
		"debatch.yaml": []byte("input: stock.csv\nreceive: {schema: Stock.xsd, recoverable: true}\n"),
		"Stock.xsd":    bytes.Replace(sampleFile(t, "max-occurs/Stock.xsd"), []byte(`"unbounded"`), []byte(`"1"`), 1),
		"stock.csv":    rows.Bytes(),
	}
}

func openLarge(t *testing.T) *page {
	t.Helper()
	p := newPage(t, "new")
	p.do(dropOn("", largeStock(t)))
	p.see("50,000 read", "The same bytes came back")
	if p.editors[scene.InputPane].Cut == nil || p.session.scene.Output().IsHeld() || p.frame.Busy {
		t.Fatal("the input is not treated as a large one")
	}
	return p
}

func (p *page) seeMarked(pane, class, want string) {
	p.t.Helper()
	if got := p.marked(pane, class); got != want {
		p.t.Errorf("%q is %s in the %s, want %q", got, class, pane, want)
	}
}

// turnThrough returns all of a pane's text, from its first page on.
func (p *page) turnThrough(pane string) string {
	p.t.Helper()
	whole := p.texts[pane]
	for p.editors[pane].Cut.Rest > 0 {
		p.do(editors.TurnPage{Pane: pane, To: editors.NextPage})
		cut := p.editors[pane].Cut
		whole = whole[:cut.Start]
		if cut.Lines != strings.Count(whole, "\n") {
			p.t.Fatalf("the %s has %d lines before %+v", pane, strings.Count(whole, "\n"), cut)
		}
		whole += p.texts[pane]
	}
	return whole
}

func TestThePagesOfALongTextMakeUpTheWhole(t *testing.T) {
	p := openLarge(t)
	for _, pane := range []string{scene.InputPane, scene.OutputPane} {
		if p.turnThrough(pane) != string(p.files["stock.csv"]) {
			t.Errorf("the pages of the %s are not the file", pane)
		}
		start := p.editors[pane].Cut.Start
		p.do(editors.TurnPage{Pane: pane, To: editors.PreviousPage})
		if end := p.editors[pane].Cut.Start + len(p.texts[pane]); end != start {
			t.Errorf("the %s's page before %d ends at %d", pane, start, end)
		}
	}
}

func TestASelectionIsFoundOnAnyPage(t *testing.T) {
	p := openLarge(t)
	p.do(selection.SelectOutput{}, selection.Move{List: scene.MessageList, By: 1e9})
	p.see("<Sku>S-050000</Sku>")
	p.point(scene.InputPane, "Größe 49999")
	p.see("Ln 49999, Col 10")
	p.seeMarked(scene.OutputPane, "lit", "<Name>Größe 49999</Name>")

	p.do(editors.Find{Pane: scene.OutputPane, Words: "GRÖßE 20000<"})
	p.seeMarked(scene.OutputPane, "found", "Größe 20000<")
	p.seeMarked(scene.InputPane, "lit", "Größe 20000")
	p.do(editors.Find{Pane: scene.InputPane, Words: "S-0000"}, editors.ToggleHex{Pane: scene.OutputPane})
	p.see("<Sku>S-000001</Sku>", "00000000 3C")
	p.do(editors.Find{Pane: scene.InputPane, Words: "S-0000"})
	p.see("<Sku>S-000002</Sku>")
	p.do(editors.Find{Pane: scene.InputPane, Words: "absent"})
	p.see("has no “absent”")
}

func TestTypingOnALaterPage(t *testing.T) {
	p := openLarge(t)
	before := string(p.files["stock.csv"])
	p.do(editors.TurnPage{Pane: scene.InputPane, To: editors.LastPage})
	// The page is turned while the keys are on their way.
	p.do(editors.TurnPage{Pane: scene.InputPane, To: editors.FirstPage}, p.typing(scene.InputPane, "Größe 49990,", "é"), p.typing(scene.InputPane, "S-049995", "T"))
	if string(p.files["stock.csv"]) != strings.NewReplacer("Größe 49990,", "é", "S-049995", "T").Replace(before) || p.editors[scene.InputPane].Cut.Rest > 0 {
		t.Fatal("the edits went astray")
	}
	p.see("49,999 delivered", "1 suspended")
	p.do(download.SaveRejected{})
	if string(p.saved) != "S-049990,é90\r\n" {
		t.Errorf("the rejected records are %q", p.saved)
	}
	p.do(undo.Undo{}, undo.Undo{})
	if string(p.files["stock.csv"]) != before || !strings.Contains(p.texts[scene.InputPane], "S-049995") {
		t.Error("undo did not bring the page back")
	}
	p.edit(scene.InputPane, "", "A,a,1\r\n")
	p.seeFile("stock.csv", "A,a,1\r\n")
}

func TestALargeInputIsNotCopiedForEachEdit(t *testing.T) {
	p := openLarge(t)
	p.edit(scene.InputPane, "S-000001", "longer than it was")
	start := &p.session.scene.Files["stock.csv"][0]
	for _, action := range []scene.Action{p.typing(scene.InputPane, "S-000002", "S-2222222"), undo.Undo{}, undo.Redo{}} {
		p.do(action)
		if start != &p.session.scene.Files["stock.csv"][0] {
			t.Errorf("%T copied the input", action)
		}
	}
	p.see("S-2222222", "50,000 delivered")
}

func TestALargeInputInAnotherEncodingIsDecodedIntoTheSameMemory(t *testing.T) {
	for _, name := range []string{"windows-1252", "utf-16", "gb18030"} {
		files := largeStock(t)
		encoding, err := inspect.LookupEncoding(name)
		if err != nil {
			t.Fatal(err)
		}
		want := strings.Replace(string(files["stock.csv"]), "S-000001", "Süß", 1)
		files["stock.csv"] = encoding.Restore(nil, string(files["stock.csv"]))
		files["debatch.yaml"] = []byte("input: stock.csv\nreceive: {schema: Stock.xsd, encoding: " + name + "}\n")
		p := newPage(t, "new")
		p.do(dropOn("", files))
		start := &p.session.scene.Document("stock.csv").Room()[0]
		p.edit(scene.InputPane, "S-000001", "Süß")
		p.see("<Sku>Süß</Sku>", "50,000 delivered")
		if d := p.session.scene.Document("stock.csv"); d.Text != want || start != &d.Room()[0] {
			t.Errorf("in %s, the text is wrong or was copied", name)
		}
	}
}

func TestAnEditSparesWhatSharesALargeInputsBytes(t *testing.T) {
	p := openLarge(t)
	before := string(p.files["stock.csv"])
	p.do(download.SaveFile{File: "stock.csv"}, p.typing(scene.InputPane, "S-000001", "T"))
	if string(p.saved) != before {
		t.Error("the edit changed the download")
	}
	p.do(undo.Undo{}, files.RenameFile{File: "stock.csv", To: "renamed.csv"})
	p.edit(scene.InputPane, "S-000001", "T")
	p.do(undo.Undo{})
	p.edit(scene.InputPane, "S-000002", "U")
	p.replaceWorker()
	p.do(undo.Undo{}, undo.Undo{})
	p.seeFile("stock.csv", before)
}

func TestUndoTurnsToItsPage(t *testing.T) {
	p := openLarge(t)
	p.do(editors.TurnPage{Pane: scene.InputPane, To: editors.LastPage})
	p.do(p.typing(scene.InputPane, "S-049995", "typed"))
	p.do(editors.TurnPage{Pane: scene.InputPane, To: editors.FirstPage})
	p.do(undo.Undo{})
	if !strings.Contains(p.texts[scene.InputPane], "S-049995") {
		t.Error("what was undone is not in view")
	}
}

func TestALargeDownloadIsWhatTheEngineWrites(t *testing.T) {
	p := openLarge(t)
	pipeline, err := engine.Load(work.FS(p.workFiles()), "debatch.yaml", engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var want bytes.Buffer
	if _, err := pipeline.Write(context.Background(), engine.Output{Stream: &want}, engine.Input{Reader: bytes.NewReader(p.files["stock.csv"])}); err != nil {
		t.Fatal(err)
	}
	// It is of the run that was in view.
	p.do(download.SaveOutputs{}, p.typing(scene.InputPane, "S-000001", "T"))
	if !bytes.Equal(p.saved, want.Bytes()) || p.frame.Busy {
		t.Errorf("the download has %d bytes, want %d", len(p.saved), want.Len())
	}
}

// openSaving opens a large input as a far larger one would be, with some more configuration.
func openSaving(t *testing.T, config string) *page {
	t.Helper()
	usual := savesMemoryFrom
	savesMemoryFrom = 0
	t.Cleanup(func() { savesMemoryFrom = usual })
	files := largeStock(t)
	files["debatch.yaml"] = append(files["debatch.yaml"], config...)
	p := newPage(t, "new")
	p.do(dropOn("", files))
	p.see("50,000 delivered")
	return p
}

// seeOutputsOfTheEngine downloads the outputs as a zip, and compares them.
func (p *page) seeOutputsOfTheEngine() {
	p.t.Helper()
	pipeline, err := engine.Load(work.FS(p.workFiles()), "debatch.yaml", engine.Options{})
	if err != nil {
		p.t.Fatal(err)
	}
	want := map[string]*bytes.Buffer{}
	create := func(name, _ string) (io.WriteCloser, error) {
		want[name] = &bytes.Buffer{}
		return unclosed{want[name]}, nil
	}
	if _, err := pipeline.Write(context.Background(), engine.Output{Create: create}, engine.Input{Reader: bytes.NewReader(p.files["stock.csv"])}); err != nil {
		p.t.Fatal(err)
	}
	p.do(download.SaveOutputs{})
	saved, err := zip.NewReader(bytes.NewReader(p.saved), int64(len(p.saved)))
	if err != nil || len(saved.File) != len(want) {
		p.t.Fatalf("the zip does not have %d files: %v", len(want), err)
	}
	for name, content := range want {
		if got, err := fs.ReadFile(saved, name); err != nil || !bytes.Equal(got, content.Bytes()) {
			p.t.Fatalf("%s has %d bytes, want %d: %v", name, len(got), content.Len(), err)
		}
	}
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

func TestOutputsThatAreNotKeptAreShownAndSaved(t *testing.T) {
	p := openSaving(t, "send: [{name: all, batch: true, encoding: utf-16}, {name: each, file: item.xml}]\n")
	if run := p.session.scene.Run(); len(run.Outputs) > 0 {
		t.Fatal("the outputs are kept")
	}
	p.do(editors.TurnPage{Pane: scene.InputPane, To: editors.LastPage})
	p.point(scene.InputPane, "Größe 49999")
	p.seeMarked(scene.OutputPane, "lit", "<Name>Größe 49999</Name>")
	p.do(selection.SelectOutput{Index: 49_999})
	p.see("item-49999.xml")
	if !strings.Contains(p.texts[scene.OutputPane], "Größe 49999") {
		t.Errorf("the file has %q", p.texts[scene.OutputPane])
	}
	p.seeOutputsOfTheEngine()
}

func TestALongGroupIsCutShortOnlyWhereItIsLookedAt(t *testing.T) {
	p := openSaving(t, "steps: [group: {by: {xpath: '/*/*/Count mod 2'}}]\nsend: [{}]\n")
	p.do(selection.SelectStage{Stage: "steps[0]"})
	p.see("Group of 25,000 messages", "Only its beginning is shown", "<Sku>S-000003</Sku>")
	p.do(panes.ShowDetail{Properties: true}, download.SaveMessage{})
	p.see("only the properties that the pipeline uses", "download the output instead")
	p.do(editors.TurnPage{Pane: scene.InputPane, To: editors.LastPage})
	p.point(scene.InputPane, "Größe 49998")
	p.see("Group of 25,000 messages (2, 4,")
	p.seeOutputsOfTheEngine()
}

func TestThePagesOfLongGroupsMakeUpTheOutput(t *testing.T) {
	p := openSaving(t, "steps: [group: {by: {xpath: '/*/*/Count mod 2'}}]\n")
	p.do(download.SaveOutput{})
	if p.session.scene.Output().IsHeld() || bytes.Count(p.saved, []byte("<Sku>")) != largeRows {
		t.Fatalf("the download has %d bytes", len(p.saved))
	}
	if p.turnThrough(scene.OutputPane) != string(p.saved) {
		t.Error("the pages are not the download")
	}
}

func TestAMessageIsFollowedIntoItsGroupThatIsKeptSeparate(t *testing.T) {
	p := openSaving(t, "steps: [group: {by: {xpath: '/*/*/Count mod 2'}, separate: true}]\nsend: [{batch: true}, {name: odd, batch: true}]\n")
	p.do(editors.TurnPage{Pane: scene.InputPane, To: editors.LastPage})
	p.point(scene.InputPane, "Größe 49997")
	p.seeMarked(scene.OutputPane, "lit", "<Name>Größe 49997</Name>")
	p.seeOutputsOfTheEngine()
}

// unread is files that claim to be large enough for a preview.
type unread [][]byte

func (unread) Size() int { return previewFrom }

func (u unread) Read(limit int) (starts [][]byte, _ error) {
	for _, data := range u {
		starts = append(starts, data[:min(limit, len(data))])
	}
	return starts, nil
}

func TestAPreviewLeavesNoTrace(t *testing.T) {
	p := newPage(t, "new")
	drop := requests(dropOn("", largeStock(t)))[0]
	drop.Serial, drop.Unread, drop.Blobs = 7, unread(drop.Blobs), nil
	state := p.frame.State
	p.onFrame = func(frame *Frame) {
		isPreview := len(frame.Editors) > 0 && strings.HasPrefix(frame.Editors[0].Key, "preview")
		if isPreview && (frame.Ack == 7 || frame.State != state || len(frame.Changes) > 0 || !frame.Editors[0].ReadOnly) {
			t.Errorf("the preview has %+v", frame.Changes)
		}
	}
	p.send(drop)
	p.see("50,000 read")
	if editor := p.editors[scene.InputPane]; editor.ReadOnly || len(p.texts[scene.InputPane]) > 2*text.PageSize {
		t.Errorf("the editor is left with %+v", editor.Cut)
	}
}

func TestReplacingALargeFileIsUndoneByANewWorker(t *testing.T) {
	p := openLarge(t)
	before := string(p.files["stock.csv"])
	p.edit(scene.InputPane, "", "A,a,1\r\n")
	p.replaceWorker()
	p.do(undo.Undo{})
	p.seeFile("stock.csv", before)
	for name, data := range p.files {
		if len(data) > text.MaxWhole && name != "stock.csv" {
			t.Errorf("the page still holds %s", name)
		}
	}
	p.do(undo.Redo{})
	p.seeFile("stock.csv", "A,a,1\r\n")

	// The page saves nothing of that size.
	maps.DeleteFunc(p.files, func(_ string, data []byte) bool { return len(data) > text.MaxWhole })
	p.replaceWorker()
	p.do(undo.Undo{})
	p.seeFile("stock.csv", "A,a,1\r\n")
}

func TestErrorsPastTheListAreFoundWithTheirMessages(t *testing.T) {
	files := largeStock(t)
	files["stock.csv"] = bytes.ReplaceAll(files["stock.csv"], []byte(",G"), []byte(" G"))
	p := newPage(t, "new")
	p.do(dropOn("", files))
	p.see("50,000 suspended", "further errors did not fit in this list")
	p.do(selection.Move{List: scene.MessageList, By: 1e9})
	p.see("stock.csv:50000:")
}

func TestWarmingUpRunsALargeFileUnseen(t *testing.T) {
	seen := newPage(t, "new")
	seen.send(warmUpDrop())
	seen.see("delivered", "The same bytes came back")
	if seen.session.scene.Output().IsHeld() {
		t.Error("the run was not brief")
	}

	p := newPage(t, "new")
	p.onFrame = func(*Frame) { t.Error("the page was sent a frame") }
	p.session.WarmUp()
}
