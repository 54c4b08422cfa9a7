package app

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/internal/app/checks"
	"github.com/debatch/debatch/internal/app/files"
	"github.com/debatch/debatch/internal/app/mapper"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/undo"
)

func openDespatchMap(t *testing.T) *page {
	p := newPage(t, "sample=functoids-and-csharp")
	p.do(selection.SelectStage{Stage: "steps[0]"})
	return p
}

var drawnItem = regexp.MustCompile(`class="([^"]*)" id="item-[^"]*" data-item="([^"]*)"`)

// drawn returns the items of the map's drawing that have a class.
func (p *page) drawn(class string) []string {
	var ids []string
	for _, match := range drawnItem.FindAllStringSubmatch(p.frame.HTML, -1) {
		if slices.Contains(strings.Fields(match[1]), class) {
			ids = append(ids, html.UnescapeString(match[2]))
		}
	}
	return ids
}

func (p *page) seeDrawn(class string, want ...string) {
	p.t.Helper()
	if got := p.drawn(class); !slices.Equal(got, want) {
		p.t.Errorf("%q are %s, want %q", got, class, want)
	}
}

// selectedInMap returns the ID of what is selected in the drawing.
func (p *page) selectedInMap() string { return p.session.scene.View.Map.Item }

func TestSelectingAFunctoidLightsItsChainAlone(t *testing.T) {
	p := openDespatchMap(t)
	p.do(mapper.SearchMap{Text: "uppercase"})
	lit := p.drawn("lit")
	if len(lit) != 7 || lit[0] != "s/Order/Customer/LastName" || lit[6] != "t/Despatch/Recipient" {
		t.Errorf("%q are lit", lit)
	}
}

func TestTheDrawingIsPartOfTheLinkedSelection(t *testing.T) {
	p := openDespatchMap(t)
	p.point(scene.InputPane, "Compost")
	if id := p.selectedInMap(); !strings.HasPrefix(id, "s/Order/") || p.session.scene.View.Map.Page != 1 {
		t.Errorf("%q is selected, on page %d", id, p.session.scene.View.Map.Page)
	}
	p.do(mapper.SelectInDrawing{Items: []string{"t/Despatch/Carrier"}})
	if lit := p.marked(scene.OutputPane, "lit"); !strings.Contains(lit, "Polder Post") {
		t.Errorf("the output lights %q", lit)
	}
	p.seeDrawn("selected", "t/Despatch/Carrier")
	if !strings.Contains(p.frame.HTML, "Fed from another page: Heading") {
		t.Error("nothing says that the node is fed from another page")
	}
}

func TestAFoldedRecordTakesTheLinksInsideIt(t *testing.T) {
	p := openDespatchMap(t)
	links := p.drawn("link")
	p.do(mapper.FoldInDrawing{Item: "s/Order/Customer"})
	p.seeDrawn("link", links...)
	if strings.Count(p.frame.HTML, `data-from="s/Order/Customer"`) != 3 {
		t.Error("the links do not start at the record")
	}
	p.do(mapper.SearchMap{Text: "lastn"})
	p.seeDrawn("found", "s/Order/Customer/LastName")
}

func TestEachEditOfAMapIsOneStepOfTheHistory(t *testing.T) {
	p := openDespatchMap(t)
	versions := [][]byte{p.files[despatchMap]}
	step := func(actions ...scene.Action) {
		t.Helper()
		p.do(actions...)
		if bytes.Equal(p.files[despatchMap], versions[len(versions)-1]) {
			t.Fatalf("%#v changes nothing: %s", actions, p.session.scene.View.Passing.Notice)
		}
		versions = append(versions, p.files[despatchMap])
	}
	step(mapper.DeleteInDrawing{Item: "t/Despatch/Recipient"})
	step(mapper.AddMapPage{})
	step(mapper.RenameMapPage{Name: "<Names>"})
	step(mapper.OpenPalette{X: 50, Y: 200}, mapper.SearchPalette{Text: "string left"}, mapper.AddFunctoid{})
	left := p.selectedInMap()
	p.seeDrawn("doubtful", left)
	step(mapper.StartLink{Item: left}, mapper.DrawLink{To: "t/Despatch/Recipient"})
	// A map that does not load is still drawn, with the fault marked and the selection where the user left it.
	p.seeDrawn("faulty", left)
	p.seeDrawn("selected", "t/Despatch/Recipient")
	step(mapper.AddFunctoidConstant{Item: left})
	step(mapper.SetFunctoidConstant{Item: left, Value: "1"}, mapper.SetFunctoidConstant{Item: left, Value: "3"})
	step(mapper.DrawLink{From: left, To: "s/Order/Customer/FirstName"})
	step(mapper.MoveFunctoidInput{Item: left, From: 1, To: 0})
	p.see("<Recipient>Sam</Recipient>", "<Names>")
	step(mapper.MoveFunctoids{Item: left, X: 2, Y: -1})
	step(mapper.MoveToMapPage{Page: 0})
	step(mapper.DuplicateFunctoids{})
	step(mapper.SetNodeValue{Item: "t/Despatch/Warehouse", Value: "North␊Gate"})
	if !bytes.Contains(p.files[despatchMap], []byte("North&#xA;Gate")) {
		t.Error("the constant has no line end")
	}
	step(mapper.SetMapSetting{Setting: "GenerateDefaultFixedNodes", Value: "No"})
	step(mapper.MoveMapPage{By: 1})
	step(mapper.RemoveMapPage{})
	for i, version := range slices.Backward(versions[:len(versions)-1]) {
		p.do(undo.Undo{})
		if !bytes.Equal(p.files[despatchMap], version) || len(p.drawn("node")) == 0 {
			t.Fatalf("an undo does not give version %d, drawn", i)
		}
	}
}

func TestARefusedEditLeavesTheMapAlone(t *testing.T) {
	p := openDespatchMap(t)
	before := p.files[despatchMap]
	for want, action := range map[string]scene.Action{
		"runs from the source":    mapper.DrawLink{From: "s/Order/Placed", To: "s/Order/@number"},
		"linked already":          mapper.DrawLink{From: "s/Order/@number", To: "t/Despatch/@order"},
		"only at a node":          mapper.DrawLink{From: "s/Order/Gone", To: "t/Despatch/Carrier"},
		"No field below Despatch": mapper.LinkRecords{How: "name"},
		"has no functoid 99":      mapper.SetScript{Item: "f99", Language: author.CSharp},
		"needs a name":            mapper.RenameMapPage{Name: " "},
	} {
		p.do(action)
		p.see(want)
		if !bytes.Equal(p.files[despatchMap], before) {
			t.Fatalf("%#v has changed the map", action)
		}
	}
}

func TestAMapWithoutItsSchemaIsDrawnAndTakesAnother(t *testing.T) {
	p := openDespatchMap(t)
	functoids := p.drawn("functoid-box")
	p.do(files.RenameFile{File: "Despatch.xsd", To: "sub/Other.xsd"})
	p.do(selection.SelectTab{Tab: despatchMap}, mapper.ShowMapAs{})
	p.see("Choose a schema")
	p.seeDrawn("functoid-box", functoids...)
	p.do(mapper.AskForSchemas{}, mapper.AnswerAboutMap{Field: "target", Value: "sub/Other.xsd#Despatch"}, mapper.ReplaceSchemas{})
	p.see("1 read = 1 delivered")
}

func TestANewMapOfASchemaWithoutDataGetsASampleOfItsSource(t *testing.T) {
	p := newPage(t, "new")
	p.edit(scene.FilesPane, "", string(sampleFile(t, "functoids-and-csharp/Despatch.xsd")))
	p.do(files.AddFile{File: "zorder.xsd"})
	p.edit(scene.FilesPane, "", string(sampleFile(t, "functoids-and-csharp/Order.xsd")))
	p.do(mapper.AskForNewMap{Target: "schema.xsd"}, mapper.AnswerAboutMap{Field: "source", Value: "zorder.xsd#Order"}, mapper.CreateMap{})
	p.do(mapper.DrawLink{From: "s/Order/Customer/Country", To: "t/Despatch/Carrier"})
	p.see("OrderToDespatch.btm", "1 read = 1 delivered", "<Carrier>")
}

func TestATableIsFilledInFromItsDetails(t *testing.T) {
	p := openDespatchMap(t)
	p.do(mapper.ShowMapPage{Page: 1}, mapper.RemoveMapPage{}, mapper.AddFunctoid{FID: 703})
	table := p.selectedInMap()
	for _, source := range []string{"s/Order/Customer", "s/Order/Customer/FirstName", "s/Order/Customer/Country"} {
		p.do(mapper.DrawLink{From: source, To: table})
	}
	p.do(mapper.ResizeTable{Item: table, Rows: 2, Columns: 1}, mapper.SetTableCell{Item: table, Input: 3}, mapper.SetTableCell{Item: table, Row: 1, Input: 2})
	p.see("Column 1", "4: Country")
	p.do(mapper.DrawLink{From: table, To: "t/Despatch/Parcel"}, mapper.AddFunctoid{FID: 704})
	cell := p.selectedInMap()
	p.do(mapper.DrawLink{From: table, To: cell}, mapper.AddFunctoidConstant{Item: cell}, mapper.SetFunctoidConstant{Item: cell, Index: 1, Value: "1"})
	p.do(mapper.DrawLink{From: cell, To: "t/Despatch/Parcel/Contents"})
	p.see("<Contents>NL</Contents>", "<Contents>Sample</Contents>")
}

var drawnValue = regexp.MustCompile(`data-item="([^"]*)"[^>]*title="[^"]*\nValue: ([^"\n]*)`)

func (p *page) seeValues(want map[string]string) {
	p.t.Helper()
	got := map[string]string{}
	for _, match := range drawnValue.FindAllStringSubmatch(p.frame.HTML, -1) {
		got[match[1]] = match[2]
	}
	for id, value := range want {
		if got[id] != value {
			p.t.Errorf("%s shows %q, want %q, in %q", id, got[id], value, got)
		}
	}
}

func TestTheDrawingShowsValuesATurnAtATime(t *testing.T) {
	p := openDespatchMap(t)
	p.do(mapper.SearchMap{Text: "uppercase"})
	p.seeValues(map[string]string{"s/Order/Customer/LastName": "Customer", p.selectedInMap(): "CUSTOMER", "t/Despatch/Recipient": "CUSTOMER, Sample"})
	p.do(mapper.SelectInDrawing{Items: []string{"t/Despatch/Parcel/Contents"}, Reveals: true})
	p.seeValues(map[string]string{"t/Despatch/Parcel/Contents": "Compost 50 l", "t/Despatch/Parcel/Warning": "Two to lift"})
	p.seeDrawn("absent")

	p.point(scene.OutputPane, "Hand trowel")
	p.seeValues(map[string]string{"t/Despatch/Parcel/Contents": "Hand trowel", "t/Despatch/Parcel/Warning": "", "t/Despatch/@order": "WO-58213"})
	p.seeDrawn("absent", "t/Despatch/Parcel/Warning")
	p.do(mapper.ShowTurn{Index: 0})
	if lit := p.marked(scene.OutputPane, "lit"); !strings.Contains(lit, "Compost") || strings.Contains(lit, "trowel") {
		t.Errorf("the first turn lights %q", lit)
	}
}

func TestTheDrawingShowsWhatTheTestsReach(t *testing.T) {
	p := newPage(t, "new")
	test := map[string][]byte{}
	for name := range strings.FieldsSeq("debatch.yaml order.xml Order.xsd Despatch.xsd OrderToDespatch.btm expected/000001.xml expected/expect.yaml") {
		test[name] = sampleFile(t, "functoids-and-csharp/"+name)
	}
	p.do(dropOn(scene.MessagesPane, test))
	p.do(selection.SelectTab{Tab: despatchMap}, mapper.ShowMapPage{Page: 1})
	p.do(mapper.DeleteInDrawing{Item: "t/Despatch/Parcel/Contents"}, mapper.AddFunctoid{FID: 375})
	never := p.selectedInMap()
	p.do(mapper.DrawLink{From: "s/Order/Customer/Country", To: never}, mapper.DrawLink{From: "s/Order/Placed", To: never}, mapper.DrawLink{From: never, To: "t/Despatch/Parcel/Contents"})
	p.do(checks.Judge{}, mapper.ToggleCoverage{})
	if short := append(p.drawn("partly"), p.drawn("missed")...); !slices.Contains(short, never) || len(p.drawn("reached")) == 0 {
		t.Errorf("%q are not reached in full, and %q are", short, p.drawn("reached"))
	}
}

func TestTheOtherPanesLetGoOfANodeThatTheDrawingHasLeft(t *testing.T) {
	p := openDespatchMap(t)
	p.do(mapper.SelectInDrawing{Items: []string{"t/Despatch/Carrier"}})
	p.do(mapper.DrawLink{From: "s/Order/Placed", To: "t/Despatch/Warehouse"})
	if lit := p.marked(scene.OutputPane, "lit"); lit != "" {
		t.Errorf("the output lights %q", lit)
	}
}

func TestAPageWithoutALoopShowsThatLoopsFirstTurn(t *testing.T) {
	p := openDespatchMap(t)
	// Only a later item gives no parcel.
	if absent := p.drawn("absent"); slices.Contains(absent, "t/Despatch/Parcel") {
		t.Errorf("%q are struck through", absent)
	}
}

func TestFunctoidsArePastedOnAnotherPage(t *testing.T) {
	p := openDespatchMap(t)
	original := p.session.scene.Files[despatchMap]
	p.do(mapper.SearchMap{Text: "uppercase"})
	p.do(mapper.CopyFunctoids{}, mapper.AddMapPage{}, mapper.PasteFunctoids{})
	if pasted := p.drawn("functoid-box"); len(pasted) != 1 || !slices.Equal(p.drawn("selected"), pasted) || len(p.drawn("link")) != 1 {
		t.Errorf("the page has %q and %q", pasted, p.drawn("link"))
	}
	p.see("1 read = 1 delivered")
	p.do(undo.Undo{}, undo.Undo{})
	if !bytes.Equal(p.session.scene.Files[despatchMap], original) {
		t.Error("the map is not as it was")
	}
}

func TestATargetGetsASecondPart(t *testing.T) {
	p := openDespatchMap(t)
	p.do(mapper.AskForSchemas{}, mapper.CountMapParts{Field: "target", Count: 2}, mapper.ReplaceSchemas{})
	p.see("schema for each part")
	p.do(mapper.AnswerAboutMap{Field: "target", Part: 1, Value: "Order.xsd#Order"}, mapper.ReplaceSchemas{})
	const country = "t/Root/OutputMessagePart_1/Order/Customer/Country"
	p.do(mapper.DrawLink{From: "s/Order/Customer/LastName", To: country})
	p.do(mapper.SelectInDrawing{Items: []string{"t/Root/OutputMessagePart_0/Despatch/Carrier"}})
	if lit := p.marked(scene.OutputPane, "lit"); !strings.Contains(lit, "Polder Post") {
		t.Errorf("the output lights %q", lit)
	}
	p.point(scene.OutputPane, "<Country>")
	if id := p.selectedInMap(); id != country {
		t.Errorf("%q is selected", id)
	}
}

func TestABrokenScriptIsMarkedInAMapThatNoStepRuns(t *testing.T) {
	p := openDespatchMap(t)
	p.do(mapper.AskForNewMap{}, mapper.CountMapParts{Field: "source", Count: 2})
	p.do(mapper.AnswerAboutMap{Field: "source", Part: 1, Value: "Order.xsd#Order"}, mapper.AnswerAboutMap{Field: "target", Value: "Order.xsd#Order"})
	p.do(mapper.CreateMap{}, mapper.OpenPalette{}, mapper.SearchPalette{Text: "scripting"}, mapper.AddFunctoid{})
	p.do(mapper.DrawLink{From: "f1", To: "t/Order/Customer/Country"})
	p.do(mapper.SetScript{Item: "f1", Language: "CSharp", Text: `public string Country() { return "NL"; }`})
	p.seeDrawn("faulty")
	p.do(mapper.SetScript{Item: "f1", Language: "CSharp", Text: `public string Country() { return missing; }`})
	p.seeDrawn("faulty", "f1")
}
