package app

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/designer"
	"github.com/debatch/debatch/internal/app/drafts"
	"github.com/debatch/debatch/internal/app/editors"
	"github.com/debatch/debatch/internal/app/opening"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/sharing"
	"github.com/debatch/debatch/internal/app/undo"
	"github.com/debatch/debatch/internal/app/work"
)

// designing opens the tree of a sample's schema.
func designing(t *testing.T, sample, schema string) *page {
	t.Helper()
	p := newPage(t, "sample="+sample)
	p.do(selection.SelectTab{Tab: schema}, designer.ShowSchemaAs{Form: scene.TreeForm})
	return p
}

// drafting pastes some data, and opens the tree of its draft.
func drafting(t *testing.T, data string) *page {
	t.Helper()
	p := newPage(t, "new")
	p.edit(scene.InputPane, "", data)
	p.do(selection.SelectTab{Tab: work.DraftBody})
	return p
}

// fromScratch pastes some data beside a schema that takes each line for one field.
func fromScratch(t *testing.T, data string) *page {
	t.Helper()
	p := newPage(t, "new")
	p.edit(scene.InputPane, "", data)
	p.do(drafts.StartSchema{File: work.BlankSchema, IsFlat: true})
	return p
}

// step does an action that must be accepted, and be one step of the history that can be taken back.
func (p *page) step(action scene.Action) {
	p.t.Helper()
	s := p.session.scene
	before, done := p.workFiles(), s.Done
	p.do(action)
	if notice := s.View.Passing.Notice; notice != "" || s.Done != done+1 {
		p.t.Fatalf("%T%v made %d steps: %s", action, action, s.Done-done, notice)
	}
	if maps.EqualFunc(before, p.workFiles(), bytes.Equal) {
		p.t.Fatalf("%T%v changed no file", action, action)
	}
}

func (p *page) set(node, key, value string) {
	p.t.Helper()
	if node != "" {
		p.do(designer.SelectInTree{Node: node})
	}
	p.step(designer.SetProperty{Key: key, Value: value})
}

// mark selects in the input the part of a text that stands between square brackets.
func (p *page) mark(text string) {
	p.t.Helper()
	before, rest, _ := strings.Cut(text, "[")
	inside, after, _ := strings.Cut(rest, "]")
	at := strings.Index(p.texts[scene.InputPane], before+inside+after)
	if at < 0 {
		p.t.Fatalf("the input has no %s", text)
	}
	from := units(p.texts[scene.InputPane][:at] + before)
	p.do(editors.Point{Pane: scene.InputPane, At: from, To: from + units(inside)})
}

// seeMessages wants a run without errors, with some number of messages that together have some XML.
func (p *page) seeMessages(count int, parts ...string) {
	p.t.Helper()
	s := p.session.scene
	stage := s.StageAt(inspect.ReceiveID)
	if problems := s.Problems(); len(problems) > 0 && inspect.IsError(problems[0].Diagnostic) || stage.Messages != count {
		p.t.Fatalf("want %d messages:\n%s\n%s\n%s", count, p.words(), p.files[inspect.ConfigName], p.files[s.Tab()])
	}
	var all []byte
	for row := range stage.Len() {
		all = append(all, stage.Message(row).Body()...)
	}
	for _, part := range parts {
		if !bytes.Contains(all, []byte(part)) {
			p.t.Fatalf("no %s in:\n%s", part, all)
		}
	}
}

const payroll = "HDR20240531\r\nDTL000125LEE   0125\r\nDTL000126OKAFOR0098\r\nDTL000127NG    0221\r\nTRL3\r\n"

func TestASchemaIsBuiltOnTheDataAlone(t *testing.T) {
	p := fromScratch(t, payroll)
	p.seeMessages(5)
	p.mark("[]HDR")
	p.step(designer.MarkLine{Role: "header"})
	p.mark("[]TRL")
	p.step(designer.MarkLine{Role: "trailer"})
	p.mark("[DTL]000125")
	p.step(designer.UseSelection{As: designer.AsTag})
	p.mark("125[LEE   ]")
	p.step(designer.UseSelection{As: designer.AsField})
	p.set("", design.Name, "Name")
	p.seeMessages(3, ">20240531<", ">000126<", "<Name>OKAFOR</Name>", ">0098<", ">3<")
	p.see("The same bytes came back")

	p.step(designer.MoveStop{Field: 0, Column: 8})
	p.seeMessages(3, "<Name>6OKAFOR</Name>")
	p.step(designer.NudgeStop{Field: 0, By: -1})
	p.step(designer.WidenField{By: 2})
	p.step(designer.RemoveStop{Field: 1})
	p.seeMessages(3, "<Name>OKAFOR0098</Name>")
	p.step(designer.AddStop{Column: 15})
	p.seeMessages(3, "<Name>OKAFOR</Name>")
}

func TestEachTagGetsARecordWhichCanBecomeAFrame(t *testing.T) {
	p := fromScratch(t, "H;2024\nD;a;1\nD;b;2\nT;2\n")
	p.mark("D[;]a")
	p.step(designer.UseSelection{As: designer.AsDelimiter})
	for _, tag := range []string{"[H];2024", "[T];2"} {
		p.mark(tag)
		p.step(designer.UseSelection{As: designer.AsTag})
	}
	p.seeMessages(4, `<H xmlns=""><Field`, ">2024<")
	p.step(designer.GiveRole{Role: "trailer"})
	p.do(designer.SelectInTree{Node: "/Root/<Choice>/H"})
	p.step(designer.GiveRole{Role: "header"})
	p.seeMessages(2, "<RootHeader", "<RootTrailer", ">b<")
	if strings.Contains(string(p.files[work.BlankSchema]), "choice") {
		t.Errorf("a choice of one is left in:\n%s", p.files[work.BlankSchema])
	}
}

func TestADraftTakesAnotherDelimiterAndTitles(t *testing.T) {
	p := drafting(t, "Last name;Home town\r\nMüller, Jörg;Bonn\r\nRossi, Ada;Pisa\r\nLee, Kim;Leeds\r\n")
	p.see("A guess")
	if p.session.scene.Has(work.DraftHeader) {
		p.mark("[]Last name")
		p.step(designer.MarkLine{Role: "schema"})
	}
	p.do(designer.SetProperty{Key: design.ChildDelimiter, Value: ","})
	p.mark("Jörg[;]")
	p.step(designer.UseSelection{As: designer.AsDelimiter})
	p.mark("[]Last name")
	p.step(designer.MarkLine{Role: "titles"})
	p.seeMessages(3, "<LastName>Müller, Jörg</LastName><HomeTown>Bonn</HomeTown>")

	// The user's draft outlasts the data that it was made from.
	p.edit(scene.InputPane, "", "Last name;Home town\r\nNg, Al;Oslo\r\n")
	p.seeMessages(1, "<HomeTown>Oslo</HomeTown>")
}

func TestOneMessageEachMakesTheFrames(t *testing.T) {
	p := drafting(t, payroll)
	p.step(drafts.Redraft{IsWhole: true})
	p.seeMessages(1)
	p.point(scene.InputPane, "DTL000126")
	p.step(designer.GiveRole{Role: "schema"})
	p.seeMessages(3)
	p.seeInConfig("header: draft-header.xsd", "trailer: draft-trailer.xsd")
	p.see("The same bytes came back")
	p.undo()
	p.seeMessages(1)
}

func TestRenamingOffersToUpdateTheMap(t *testing.T) {
	p := designing(t, "composed-message", "Order.xsd")
	output := p.texts[scene.OutputPane]
	p.point(scene.InputPane, "Quarry")
	p.set("", design.Name, "Road")
	p.set("", design.Name, "Lane")
	p.see("The old name, Street, is still in OrderToInvoice.btm")
	p.step(designer.UpdatePaths{})
	if p.texts[scene.OutputPane] != output {
		t.Errorf("the output is now:\n%s\n%s", p.texts[scene.OutputPane], p.words())
	}
}

func TestTheOfferReturnsWhenTheUpdateIsUndone(t *testing.T) {
	p := designing(t, "composed-message", "Order.xsd")
	p.point(scene.InputPane, "Quarry")
	p.set("", design.Name, "Road")
	p.step(designer.UpdatePaths{})
	updated := p.workFiles()
	p.undo()
	p.see("The old name, Street, is still in OrderToInvoice.btm")
	p.do(undo.Redo{})
	if strings.Contains(p.frame.HTML, "update-paths") {
		t.Error("the offer outlasts the redo")
	}
	p.undo()
	p.step(designer.UpdatePaths{})
	p.seeFiles(updated)
}

func TestTheOfferGoesWhenThePathIsMendedByHand(t *testing.T) {
	p := designing(t, "max-occurs", "Stock.xsd")
	p.setStockProperty("First: /*/Row/Name")
	p.set("/Stock/Row/Name", design.Name, "Title")
	p.see("The old name, Name, is still in debatch.yaml")
	p.setStockProperty("First: /*/Row/Title")
	if strings.Contains(p.frame.HTML, "update-paths") {
		t.Errorf("the offer stays:\n%s", p.words())
	}
}

// setStockProperty gives the stock sample a step with one setting, and returns to its schema.
func (p *page) setStockProperty(setting string) {
	p.t.Helper()
	p.do(selection.SelectTab{Tab: inspect.ConfigName})
	p.edit(scene.FilesPane, "", "input: stock.csv\nreceive: {schema: Stock.xsd}\nsteps:\n  - set:\n      "+setting+"\n")
	p.do(selection.SelectTab{Tab: "Stock.xsd"})
}

func TestANameThatNoFileKnewIsNotUpdatedLater(t *testing.T) {
	p := designing(t, "max-occurs", "Stock.xsd")
	p.set("/Stock/Row/Name", design.Name, "Title")
	p.set("/Stock/Row/Sku", design.Name, "Name")
	p.setStockProperty("First: /*/Row[Count > 1]/Name")
	p.set("/Stock/Row/Count", design.Name, "Pieces")
	p.step(designer.UpdatePaths{})
	p.seeInConfig("First: /*/Row[Pieces > 1]/Name")
}

func TestADateTakesItsFormatFromTheValues(t *testing.T) {
	for _, test := range []struct{ data, typeName, said, xml string }{
		{"31.05.2024\n01.06.2024\n", "date", "The date format dd.MM.yyyy was taken", ">2024-05-31<"},
		{"01022024\n01022024\n01022024\n01022024\n13022024\n", "date", "The date format ddMMyyyy was taken", ">2024-02-01<"},
		{"0930\n1745\n", "time", "The date format HHmm was taken", ">17:45:00<"},
		{"2024-05-31\n", "date", "", ">2024-05-31<"},
		{"01/02/2024\n03/04/2024\n", "date", "could be dd/MM/yyyy or MM/dd/yyyy", ""},
		{"01/01/2024\n02/02/2024\n", "date", "could be dd/MM/yyyy or MM/dd/yyyy,", ""},
	} {
		p := fromScratch(t, test.data)
		p.do(designer.WalkTree{Key: "End"})
		p.set("", design.DataType, test.typeName)
		p.see(test.said)
		if test.xml != "" {
			p.seeMessages(strings.Count(test.data, "\n"), test.xml)
		}
		if hasFormat := bytes.Contains(p.files[work.BlankSchema], []byte(design.DateFormat)); hasFormat != strings.Contains(test.said, "taken") {
			t.Errorf("%q gave:\n%s", test.data, p.files[work.BlankSchema])
		}
	}
}

func TestTheRulerGoesOnPastAFieldThatRepeats(t *testing.T) {
	p := fromScratch(t, "A112233end\nB445566end\n")
	p.mark("A[11]2233")
	p.step(designer.UseSelection{As: designer.AsField})
	p.set("", design.Name, "Part")
	p.set("", design.MaxOccurs, "3")
	p.do(designer.WalkTree{Key: "End"})
	p.set("", design.Length, "3")
	p.set("", design.Name, "Rest")
	p.seeMessages(2, "<Part>33</Part><Rest>end</Rest>")
	if html := p.frame.HTML; !strings.Contains(html, `title="Part, 6–7"`) || !strings.Contains(html, `title="Rest, 8–10"`) || strings.Count(html, `class="stop"`) != 3 {
		t.Errorf("the ruler is wrong:\n%s", html[strings.Index(html, `id="stops"`):])
	}
}

func TestOneOfferCoversSeveralNamesAndMoves(t *testing.T) {
	p := designing(t, "composed-message", "Order.xsd")
	original, output := p.workFiles(), p.texts[scene.OutputPane]
	p.point(scene.InputPane, "Quarry")
	p.set("", design.Name, "Road")
	p.do(designer.WalkTree{Key: "ArrowDown"})
	p.step(designer.Restructure{How: designer.WrapInRecord})
	p.set("", design.Name, "Place")
	p.do(designer.WalkTree{Key: "ArrowLeft"}, designer.WalkTree{Key: "ArrowLeft"})
	p.set("", design.Name, "Outer")
	p.see("Old names or places are still in OrderToInvoice.btm")
	p.step(designer.UpdatePaths{})
	if p.texts[scene.OutputPane] != output {
		t.Errorf("the output is now:\n%s\n%s", p.texts[scene.OutputPane], p.words())
	}
	for range 5 {
		p.undo()
	}
	p.seeFiles(original)
}

func TestAMoveThatIsUndoneLeavesNoOffer(t *testing.T) {
	p := designing(t, "composed-message", "Order.xsd")
	p.point(scene.InputPane, "Quarry")
	p.step(designer.ShiftNode{To: designer.Out})
	p.see("Use the new ones there")
	p.undo()
	if strings.Contains(p.frame.HTML, "update-paths") {
		t.Error("the offer is still there")
	}
}

func TestRenamingUpdatesTheConfiguration(t *testing.T) {
	p := designing(t, "max-occurs", "Stock.xsd")
	p.setStockProperty("Count: sum(/*/Row[Count > 1]/Count)")
	p.set("/Stock/Row/Count", design.Name, "Pieces")
	p.step(designer.UpdatePaths{})
	p.seeInConfig("Count: sum(/*/Row[Pieces > 1]/Pieces)")

	p.set("/Stock/Row/Pieces", design.Name, "Amount")
	p.set("/Stock/Row", design.Name, "Item")
	p.step(designer.UpdatePaths{})
	p.seeInConfig("Count: sum(/*/Item[Amount > 1]/Amount)")
}

func TestPromotingMakesThePropertySchema(t *testing.T) {
	p := designing(t, "max-occurs", "Stock.xsd")
	p.do(designer.SelectInTree{Node: "/Stock/Row/Name"}, designer.SetProperty{Key: design.Promoted, Checked: new(true)})
	p.see("A property has one value, but Row repeats")
	p.do(designer.SelectInTree{Node: "/Stock/Row"})
	p.step(designer.GiveRole{Role: "schema"})
	p.set("/Stock/Row/Name", design.Promoted, "true")
	p.set("/Stock/Row", design.Name, "Item")
	properties := p.session.scene.StageAt(inspect.ReceiveID).Message(1).Properties
	if got := fmt.Sprint(properties); !strings.Contains(got, ".PropertySchema Hand trowel") || !p.session.scene.Has("PropertySchema.xsd") {
		t.Errorf("the properties are %s", got)
	}
}

func TestAnXMLSampleBecomesASchemaAndAnEnvelope(t *testing.T) {
	for name, test := range map[string]struct{ xml, node, setting string }{
		"no namespace": {`<Orders><Order id="1"><Item>a</Item></Order><Order id="2"><Item>b</Item></Order></Orders>`, "/Orders/Order", "envelope:"},
		"qualified":    {`<Orders xmlns="urn:o"><List><Order><Item>a</Item></Order><Order><Item>b</Item></Order></List></Orders>`, "/Orders/List/Order", "envelope:"},
		"unqualified":  {`<o:Orders xmlns:o="urn:o"><Order><Item>a</Item></Order><Order><Item>b</Item></Order></o:Orders>`, "/Orders/Order", "envelope:"},
		"a sibling":    {`<Orders><Date>x</Date><Order><Item>a</Item></Order><Order><Item>b</Item></Order></Orders>`, "/Orders/Order", "xpath:"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPage(t, "new")
			p.edit(scene.FilesPane, "", test.xml)
			p.see("This looks like an XML message")
			p.step(drafts.ConvertToSchema{File: work.BlankSchema})
			p.seeMessages(1)
			p.do(designer.SelectInTree{Node: test.node})
			p.see("One message each", "Itemab")
			p.step(designer.GiveRole{Role: "schema"})
			p.seeMessages(2, "<Item>b</Item>")
			p.seeInConfig(test.setting, "schema: Order.xsd")
			p.see("Itemab")
		})
	}
}

func TestTheTreeShowsTheTextOfARecord(t *testing.T) {
	p := newPage(t, "new")
	p.edit(scene.FilesPane, "", `<Order><Price currency="EUR">12.50</Price></Order>`)
	p.step(drafts.ConvertToSchema{File: work.BlankSchema})
	p.see("Price12.50@currencyEUR")
}

func TestALayoutTableBecomesASchema(t *testing.T) {
	p := newPage(t, "new")
	p.edit(scene.InputPane, "", "A1Bonn \r\nB2Leeds\r\n")
	p.edit(scene.FilesPane, "", "Name\tStart\tLength\tType\nCode\t1\t2\tAN\nTown\t3\t5\tAN\n")
	p.see("This looks like a table of fields")
	p.step(drafts.ConvertToSchema{File: work.BlankSchema})
	p.seeMessages(2, "<Code>B2</Code><Town>Leeds</Town>")
}

func TestTheTreeIsWalkedAndReshapedByKeys(t *testing.T) {
	p := designing(t, "max-occurs", "Stock.xsd")
	original := p.workFiles()
	p.do(designer.WalkTree{Key: "ArrowRight"}, designer.WalkTree{Key: "ArrowDown"})
	p.step(designer.ShiftNode{To: designer.Up})
	p.seeMessages(1, "<Name>HS-204</Name>")
	p.step(designer.ShiftNode{To: designer.Down})
	p.step(designer.Restructure{How: designer.WrapInRecord})
	p.seeMessages(1, "<Record><Name>Garden hose</Name></Record>")
	p.step(designer.DropNode{Node: "/Stock/Row/Count", Target: "/Stock/Row/Record", Where: "inside"})
	p.seeMessages(1, "<Count>31</Count></Record>")
	p.step(designer.ShiftNode{To: designer.Out})
	p.step(designer.DeleteNode{})
	p.step(designer.AddNode{Kind: design.Field})
	for range 7 {
		p.undo()
	}
	p.seeFiles(original)
}

func TestBothOfTwoCloseReadingsAreOffered(t *testing.T) {
	p := drafting(t, "a,b;c\r\nd,e;f\r\ng,h;i\r\n")
	p.see("It could also be read so")
	first := p.files[work.DraftBody]
	p.press("Read it so")
	if bytes.Equal(first, p.files[work.DraftBody]) {
		t.Error("the draft is the same")
	}
	p.press("Read it so")
	p.seeFile(work.DraftBody, string(first))
}

func TestADoubtfulDraftSaysSoAtOnce(t *testing.T) {
	p := drafting(t, "Firm,Land,Sum\r\nKite,NL,120.50\r\nTern,GB,77.10\r\nWren,IT,12.00\r\nTotal,FR,310.20\r\n")
	p.see("puts line 5 in no message")
	if strings.Contains(p.words(), "1 note") {
		t.Error("the warning is folded away")
	}
	p.do(selection.SelectTab{Tab: work.BlankSchema})
	p.see("It may misread some lines")
}

func TestTypingIsNotInterruptedByTheTree(t *testing.T) {
	p := designing(t, "max-occurs", "Stock.xsd")
	p.do(sharing.Share{})
	if !designer.ShowsTree(p.recipient().session.scene) {
		t.Error("a link has lost the tree")
	}
	p.pasteSchema(stockSchema(t))
	if designer.ShowsTree(p.session.scene) {
		t.Error("the text that was just pasted is hidden")
	}
}

func TestTheManualsWalkThrough(t *testing.T) {
	manual, err := os.ReadFile("../../docs/designer.md")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(manual), "```text\n")
	data, _, _ := strings.Cut(rest, "```")
	p := drafting(t, data)
	for role, line := range map[string]string{"header": "[]PAYROLL", "trailer": "[]END"} {
		if !p.session.scene.Outline.Has("receive." + role) {
			p.mark(line)
			p.step(designer.MarkLine{Role: role})
		}
	}
	p.mark("012500[1]")
	p.step(designer.UseSelection{As: designer.AsField})
	p.set("", design.Name, "Grade")
	p.seeMessages(3, "<Grade>2</Grade>")
}

func TestLinesWithoutTagsAreToldApartByTheRun(t *testing.T) {
	p := fromScratch(t, "title\r\nAB12\r\ntitle\r\nCD34\r\n")
	p.do(designer.SelectInTree{Node: "/Root"})
	p.step(designer.AddNode{Kind: design.Field})
	p.step(designer.ShiftNode{To: designer.Up})
	p.mark("C[D]3")
	p.step(designer.UseSelection{As: designer.AsField})
	p.seeMessages(2, ">title<", ">B<", ">34<")
	p.see("A\nC", "B\nD", "12\n34")
}

func TestNoCharacterIsLostWhenADraftsTagIsCleared(t *testing.T) {
	for data, want := range map[string]string{payroll: ">DTL<", "H;2024\nD;a;1\nD;b;2\nD;c;2\nT;2\n": ">D<"} {
		p := drafting(t, data)
		p.set("", design.Tag, "")
		p.seeMessages(3, want)
	}
}

func TestATagWithinTheLineLeavesTheRestToFields(t *testing.T) {
	p := fromScratch(t, "0001H2024\n0002DLee\n0003DNg\n")
	p.mark("0001[H]")
	p.step(designer.UseSelection{As: designer.AsTag})
	p.seeMessages(3, ">0001<", ">2024<", ">0002DLee<")
	if problems := p.session.scene.Problems(); len(problems) > 0 {
		t.Errorf("a new schema does not fit the input's line ends: %s", problems[0].Message)
	}
}

func TestAHeaderTakesTheEmptyLinesWithinIt(t *testing.T) {
	p := fromScratch(t, "\r\nReport\r\n\r\nby me\r\n\r\nin May\r\na;1\r\nb;2\r\n")
	for _, line := range []string{"[]by me", "[]in May"} {
		p.mark(line)
		p.step(designer.MarkLine{Role: "header"})
	}
	p.seeMessages(2, ">in May<")
}

func TestTheSameDelimiterKeepsTheTypes(t *testing.T) {
	p := fromScratch(t, "1,a\r\n2,b\r\n")
	p.set("/Root/Record/Field1", design.DataType, "int")
	p.mark("1[,]")
	p.step(designer.UseSelection{As: designer.AsDelimiter})
	p.seeMessages(2, "<Field2>b</Field2>")
	if !strings.Contains(string(p.files[work.BlankSchema]), "xs:int") {
		t.Error("the type is gone")
	}
}

func TestATableWithAGroupIsPastedAsTheInput(t *testing.T) {
	p := newPage(t, "new")
	p.edit(scene.InputPane, "", "Name,From,To\nId,1,2\nLines (occurs 2 times),3,8\nItem,3,4\nCount,5,5\nFlag,9,9\n")
	p.press("Make a schema of it")
	p.edit(scene.InputPane, "", "A1xx1yy2E\r\n")
	p.seeMessages(1, "<Lines><Item>yy</Item><Count>2</Count></Lines><Flag>E</Flag>")
	p.mark("A[1x]x")
	p.do(designer.UseSelection{As: designer.AsField})
	p.see("repeats, so choose characters within its first occurrence")
	p.seeMessages(1, "<Id>A1</Id>")
}

func TestMapsFollowNamesThatChangeHands(t *testing.T) {
	p := designing(t, "composed-message", "Order.xsd")
	output := p.texts[scene.OutputPane]
	p.set("/Order/BillTo/Street", design.Name, "Spare")
	p.set("/Order/BillTo/Town", design.Name, "Street")
	p.set("/Order/BillTo/Spare", design.Name, "Town")
	p.step(designer.UpdatePaths{})
	if p.texts[scene.OutputPane] != output {
		t.Errorf("the output is now:\n%s\n%s", p.texts[scene.OutputPane], p.words())
	}
}

func TestALockedSchemaIsNotChanged(t *testing.T) {
	p := designing(t, "max-occurs", "Stock.xsd")
	original := p.workFiles()
	p.session.scene.Embedding = &Embedding{ReadOnly: new("Stock.xsd")}
	p.do(designer.SetProperty{Key: design.Name, Value: "Item"})
	p.see("Stock.xsd is read-only here")
	p.seeFiles(original)
	if strings.Contains(p.frame.HTML, "/Stock/Item") {
		t.Error("the tree shows the change that was refused")
	}
}

// wideWork is a positional schema of some number of fields, with ten rows.
func wideWork(fields int) (map[string][]byte, error) {
	table := "Name\tStart\tLength\n"
	for i := range fields {
		table += fmt.Sprintf("F%d\t%d\t4\n", i, 4*i+1)
	}
	inferred, err := author.InferLayout(engine.Input{Name: "Wide", Reader: strings.NewReader(table)}, author.InferOptions{Rows: true})
	return map[string][]byte{"Wide.xsd": inferred.Schema, "wide.txt": bytes.Repeat([]byte(strings.Repeat("abcd", fields)+"\r\n"), 10)}, err
}

func TestAWideSchemaAloneGetsASampleThatFollowsItsEdits(t *testing.T) {
	files, err := wideWork(200)
	if err != nil {
		t.Fatal(err)
	}
	p := newPage(t, "new")
	p.do(dropOn("", map[string][]byte{"Wide.xsd": files["Wide.xsd"]}), selection.SelectTab{Tab: "Wide.xsd"})
	p.seeMessages(1, "<F199>")
	p.do(designer.WalkTree{Key: "End"})
	p.set("", design.Name, "Last")
	p.seeMessages(1, "<Last>")
	p.set("", "pos_length", "9")
	p.seeMessages(1, "<Last>Last")
}

func TestAnEditSendsThePageOnlyTheBytesThatChanged(t *testing.T) {
	files, err := wideWork(200)
	if err != nil {
		t.Fatal(err)
	}
	p := newPage(t, "new")
	p.do(dropOn("", files), selection.SelectTab{Tab: "Wide.xsd"}, designer.WalkTree{Key: "End"})
	var sent []string
	p.onFrame = func(frame *Frame) {
		for _, change := range frame.Changes {
			if change.File == "Wide.xsd" {
				sent = append(sent, string(frame.Blobs[*change.Blob]))
			}
		}
	}
	p.set("", design.Name, "Last")
	p.undo()
	if !slices.Equal(sent, []string{"Last", "F199"}) {
		t.Errorf("sent %.40q", sent)
	}
}

func BenchmarkDesigner(b *testing.B) {
	for _, fields := range []int{20, 200, 2000} {
		files, err := wideWork(fields)
		if err != nil {
			b.Fatal(err)
		}
		session := NewSession(&quietHost{})
		session.Handle(requests(opening.Open{Fragment: "new"}, dropOn("", files), selection.SelectTab{Tab: "Wide.xsd"}))
		session.Handle(requests(designer.WalkTree{Key: "End"}))
		// The editors show the last columns of their first lines.
		width := 4 * fields
		for _, pane := range []string{scene.InputPane, scene.OutputPane} {
			session.Handle(requests(editors.Viewport{Pane: pane, To: 7 * width, Left: max(width-200, 0), Right: width}))
		}
		// Without an input, the playground makes one from the schema.
		unfed := NewSession(&quietHost{})
		unfed.Handle(requests(opening.Open{Fragment: "new"}, dropOn("", map[string][]byte{"Wide.xsd": files["Wide.xsd"]}), selection.SelectTab{Tab: "Wide.xsd"}))
		unfed.Handle(requests(designer.WalkTree{Key: "End"}))
		b.Run(fmt.Sprint("generated/", fields), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				unfed.Handle(requests(designer.SetProperty{Key: design.Justification, Value: []string{"right", "left"}[i%2]}))
			}
			if !unfed.scene.Generated {
				b.Fatal("no sample was made")
			}
		})
		for name, actions := range map[string][]scene.Action{
			"select": {designer.WalkTree{Key: "ArrowUp"}, designer.WalkTree{Key: "ArrowDown"}},
			"edit":   {designer.SetProperty{Key: design.Justification, Value: "right"}, designer.SetProperty{Key: design.Justification, Value: "left"}},
			"rename": {designer.SetProperty{Key: design.Name, Value: "One"}, designer.SetProperty{Key: design.Name, Value: "Other"}},
			"move":   {designer.ShiftNode{To: designer.Up}, designer.ShiftNode{To: designer.Down}},
			"stop":   {designer.NudgeStop{Field: 2, By: 1}, designer.NudgeStop{Field: 2, By: -1}},
			"add":    {designer.AddNode{Kind: design.Field}, undo.Undo{}},
		} {
			b.Run(fmt.Sprint(name, "/", fields), func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					session.Handle(requests(actions[i%2]))
				}
				if !designer.ShowsTree(session.scene) || session.scene.View.Passing.Notice != "" {
					b.Fatal("no tree: ", session.scene.View.Passing.Notice)
				}
			})
		}
	}
}

func TestALongLineIsTintedOnlyWhereItIsSeen(t *testing.T) {
	files, err := wideWork(2000)
	if err != nil {
		t.Fatal(err)
	}
	p := newPage(t, "new")
	p.do(dropOn("", files))
	lastTint := func() (end int) {
		for _, mark := range p.editors[scene.InputPane].Marks {
			end = max(end, mark.To)
		}
		return end
	}
	p.do(editors.Viewport{Pane: scene.InputPane, To: 7000})
	if end := lastTint(); end != 500 {
		t.Errorf("with no columns named, tints end at %d", end)
	}
	p.do(editors.Viewport{Pane: scene.InputPane, To: 7000, Left: 4000, Right: 4200})
	if end := lastTint(); end != 4200 {
		t.Errorf("tints end at %d", end)
	}
}
