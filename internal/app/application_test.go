package app

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/archive"
	"github.com/debatch/debatch/internal/app/checks"
	"github.com/debatch/debatch/internal/app/download"
	"github.com/debatch/debatch/internal/app/feeding"
	"github.com/debatch/debatch/internal/app/files"
	"github.com/debatch/debatch/internal/app/opening"
	"github.com/debatch/debatch/internal/app/options"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/share"
	"github.com/debatch/debatch/internal/app/sharing"
	"github.com/debatch/debatch/internal/app/stepping"
	"github.com/debatch/debatch/internal/app/undo"
)

const (
	invoices   = "sample=orchestrated-invoices"
	restocking = "sample=orchestrated-restocking"
	statements = "sample=orchestrated-statements"
)

// stepTo steps on until the selected step reads as some words.
func (p *page) stepTo(words string) {
	p.t.Helper()
	for range len(p.session.scene.Journal().Events) {
		p.do(stepping.TakeStep{By: 1})
		step, _ := p.session.scene.Step()
		if line := stepping.Describe(step); strings.HasPrefix(line.Verb+" "+line.Subject, words) {
			return
		}
	}
	p.t.Fatalf("no step reads %q in:\n%s", words, p.words())
}

// link returns the fragment of the link that the share dialog shows.
func (p *page) link() string {
	_, rest, _ := strings.Cut(p.frame.HTML, "#"+share.Prefix)
	fragment, _, _ := strings.Cut(rest, `"`)
	return share.Prefix + fragment
}

func (p *page) seeInOutput(text string) {
	p.t.Helper()
	if !strings.Contains(p.texts[scene.OutputPane], text) {
		p.t.Errorf("the output pane lacks %q:\n%s", text, p.texts[scene.OutputPane])
	}
}

func TestSteppingFollowsAFileThroughPortsAndShapes(t *testing.T) {
	p := newPage(t, invoices)
	p.see("Receive ports", "1 completed", "2 messages = 2 delivered")
	p.seeInOutput("276.00")
	p.stepTo("arrived OrdersFolder")
	p.seeInOutput("FROM:Larch")
	p.stepTo("mapped OrderToInvoice")
	p.see("For each order", "Order to invoice ×3", "Example.Invoicing.OrderToInvoice")
	p.seeInOutput("<OrderNumber>PO-1041</OrderNumber>")
	p.do(stepping.ShowAspect{Aspect: scene.VariablesAspect})
	p.see("OneOrderPO-1041")
	p.do(stepping.ShowVariable{Variable: "OneOrder"})
	p.seeInOutput("<Number>PO-1041</Number>")
	p.stepTo("sent Invoices")
	p.see("Receive ports", "Invoices/invoices-for-orders.txt")
	p.do(stepping.ShowAspect{Aspect: scene.ContextAspect})
	p.see("FILE.ReceivedFileNameorders.txt")
}

func TestAHandlerLightsItsPathAndNotTheRest(t *testing.T) {
	p := newPage(t, invoices)
	p.edit(scene.InputPane, "02/03/2026", "31/02/2026")
	p.do(stepping.SelectPart{Part: "orchestration:Example.Invoicing.InvoiceOrders"})
	var taken []string
	for shape := range stepping.Path(p.session.scene) {
		taken = append(taken, shape.Name)
	}
	if !slices.Contains(taken, "Send it back") || slices.Contains(taken, "Send the invoices") {
		t.Errorf("the path is %q", taken)
	}
	p.see("threw XLANGPipelineManagerException", "Rejects/orders.txt")
}

func TestAWaitingInstanceSaysForWhat(t *testing.T) {
	p := newPage(t, statements)
	p.do(options.SetOption{Path: "application.until", Value: "5s"})
	p.see("2 instances waiting")
	p.do(stepping.FilterInstances{State: inspect.Waiting, Everywhere: true})
	p.see("Still waiting", "Next reading", "Tidal Power")
	p.do(selection.Move{List: scene.InstanceList, By: 1})
	p.see("#3 waiting", "Upland Wind")
}

func TestAZombieLeadsToItsUnreadMessage(t *testing.T) {
	p := newPage(t, statements)
	p.do(feeding.ShowFedFile{File: "late.csv"})
	p.edit(scene.InputPane, "Upland Wind", "Brightwatt")
	p.do(stepping.FilterInstances{State: inspect.Suspended, Everywhere: true})
	p.see("A zombie", "never received: Reading (message 8)")
	unread := p.session.scene.Journal().Unread(stepping.Instance(p.session.scene))
	if len(unread) != 1 {
		t.Fatalf("%d messages are unread", len(unread))
	}
	p.do(stepping.SelectStep{Index: unread[0]})
	p.seeInOutput("21.7")
}

func TestAMessageWithNoSubscriberIsExplainedAtItsPort(t *testing.T) {
	p := newPage(t, restocking)
	p.edit(scene.InputPane, "", string(p.files["hoses.xml"]))
	p.see("No subscriber", "StockLists 1 failed", "urn:example:stock#StockList")
	p.do(download.SaveRejected{})
	if !bytes.Contains(p.saved, []byte("HS-204")) {
		t.Errorf("rejected %q", p.saved)
	}
}

func TestAMissingStandInAndReplyCanBeFilled(t *testing.T) {
	const call = "Example.Settings.Store.Read"
	p := newPage(t, restocking)
	p.do(options.RemoveEntry{Path: "standIns", Index: 0, Of: 1})
	p.see("Add the stand-in", call+"missing", "1 instance suspended")
	p.do(feeding.AddStandIn{Call: call}, feeding.SetStandIn{Call: call, Value: "100"})
	p.see("Supplier 3 messages", "1 completed")

	p.do(feeding.RemoveReply{Port: "Supplier", Index: 1, File: "hoses.xml"}, feeding.RemoveReply{Port: "Supplier", File: "wheelbarrows.xml"})
	p.see("there is no reply for it", "Add a reply")
	p.do(feeding.AddReply{Port: "Supplier"})
	p.edit(scene.InputPane, "", string(p.files["hoses.xml"]))
	p.see("A reply to Supplier", "Deliveries 3 messages")
}

func TestInputsAreAddedReorderedAndUndone(t *testing.T) {
	p := newPage(t, statements)
	before := p.workFiles()
	p.do(dropOn(scene.InputPane, map[string][]byte{"a.csv": p.files["late.csv"], "b.csv": p.files["late.csv"]}))
	p.do(feeding.MoveEntry{Path: "inputs[4]", To: 0})
	p.do(feeding.AddWait{})
	p.do(feeding.AddInput{})
	p.do(files.RenameFile{File: "late.csv", To: "later.csv"})
	p.do(options.RemoveEntry{Path: "inputs", Index: 1, Of: 7})
	p.seeFile(inspect.ConfigName, `application:
  source: .
  bindings: Bindings.xml
inputs:
  - {port: ReadingsFolder, file: b.csv}
  - {wait: 10s}
  - {port: ReadingsFolder, file: later.csv}
  - {port: ReadingsFolder, file: a.csv}
  - {wait: 5m}
  - {port: ReadingsFolder, file: b2.csv}
`)
	p.see("Readings 8 messages")
	for range 6 {
		p.do(undo.Undo{})
	}
	if !maps.EqualFunc(p.workFiles(), before, bytes.Equal) {
		t.Errorf("undone to %q", slices.Sorted(maps.Keys(p.workFiles())))
	}
	p.see("3 completed")
}

func TestNoSecretOfAnApplicationLeavesThePage(t *testing.T) {
	const secret = "hunter2"
	brought := newPage(t, restocking).workFiles()
	bindings := strings.NewReplacer(
		"https://", "https://user:"+secret+"@",
		"</PrimaryTransport>", "<TransportTypeData>&lt;Password&gt;"+secret+"&lt;/Password&gt;</TransportTypeData></PrimaryTransport>",
	).Replace(string(brought["Bindings.xml"]))
	brought["Bindings.xml"] = []byte(bindings)
	brought["Restock.odx"] = append(brought["Restock.odx"], `// ftpPassword = "`+secret+`";`...)
	brought["Production.xml"] = []byte(bindings)
	brought["Settings.xml"] = []byte("<Settings><Password>" + secret + "</Password></Settings>")
	p := newPage(t, "new")
	p.do(dropOn("", brought))
	check := func(what string, leaving map[string][]byte, err error) {
		t.Helper()
		if err != nil || leaving["Bindings.xml"] == nil {
			t.Fatalf("%s has no bindings: %v", what, err)
		}
		for name, data := range leaving {
			if bytes.Contains(data, []byte(secret)) {
				t.Errorf("%s of %s has the password", name, what)
			}
		}
		again := newPage(t, "new")
		again.do(dropOn("", leaving))
		again.see("1 completed", "Supplier 2 messages")
	}
	for what, action := range map[string]scene.Action{"the workspace": download.SaveWorkspace{}, "the test": download.SaveTest{}} {
		p.saved = nil
		p.do(action)
		unzipped, err := archive.Unzip(p.saved, func(string) bool { return true })
		check(what, unzipped, err)
	}
	p.do(sharing.Share{}, sharing.ShareFile{File: "Production.xml", Checked: true})
	shared, err := share.Parse(p.link())
	check("the link", shared.Files, err)
}

func TestALinkOpensOnTheSendersStep(t *testing.T) {
	p := newPage(t, restocking)
	p.stepTo("chose Else")
	p.do(sharing.Share{})
	recipient := newPage(t, p.link())
	recipient.see("Enough in stock?", "position2")
}

func TestSavedWorkOpensOnItsStep(t *testing.T) {
	p := newPage(t, restocking)
	p.do(feeding.AddInput{})
	p.stepTo("stand-in Read")
	later := newPage(t, "new")
	later.do(opening.OpenSaved{State: p.frame.State, Attached: attach(p.files)})
	later.see("2 completed", "gave 10", "ListTR-017")
}

// readingsOf returns an input for the convoy with one row for each of some suppliers.
func readingsOf(suppliers int) string {
	rows := []string{"Meter,Date,kWh,Supplier"}
	for i := range suppliers {
		rows = append(rows, fmt.Sprintf("M-%d,2026-02-01,1.5,Supplier %[1]d", i+1))
	}
	return strings.Join(rows, "\r\n")
}

func TestALateInstanceOfManyShowsItsVariables(t *testing.T) {
	const suppliers = 1500
	p := newPage(t, statements)
	p.edit(scene.InputPane, "", readingsOf(suppliers))
	p.do(stepping.SelectInstance{Number: suppliers, Opens: true}, stepping.ShowAspect{Aspect: scene.VariablesAspect})
	p.see("#1,500 completed", "Supplier = Supplier 1500")
	if size := len(p.frame.HTML); size > 100_000 {
		t.Errorf("the page is %d bytes, and so grows with the run", size)
	}
}

func TestASolutionWithoutAConfigurationRunsAsAnApplication(t *testing.T) {
	solution := map[string][]byte{}
	for name, data := range newPage(t, invoices).workFiles() {
		if name != inspect.ConfigName {
			solution["Invoicing/"+name] = data
		}
	}
	p := newPage(t, "new")
	p.do(dropOn("", solution))
	p.see("InvoiceOrders 1 completed")
	p.seeInOutput("276.00")
}

func TestASolutionWithoutAnInputGetsASampleThatADroppedFileReplaces(t *testing.T) {
	solution := newPage(t, restocking).workFiles()
	list := solution["stock.xml"]
	for _, name := range []string{inspect.ConfigName, "stock.xml", "hoses.xml", "wheelbarrows.xml"} {
		delete(solution, name)
	}
	p := newPage(t, "new")
	p.do(dropOn("", solution))
	p.see("This sample was made from the schema", "Add the stand-in")
	p.do(dropOn(scene.InputPane, map[string][]byte{"today.xml": list}))
	if fed := p.session.scene.FedFiles(); len(fed) != 1 || fed[0].Name != "today.xml" {
		t.Errorf("the inputs are %v", fed)
	}
}

func TestASolutionOffersItsOtherSamples(t *testing.T) {
	solution := newPage(t, restocking).workFiles()
	solution["Samples/more.xml"] = solution["stock.xml"]
	solution["Samples/promise.xml"] = solution["hoses.xml"]
	p := newPage(t, "new")
	p.do(dropOn("", solution))
	p.see("Add a file that is here", "Samples/more.xml")
	p.do(feeding.FeedFile{File: "Samples/more.xml"})
	p.do(feeding.FeedFile{File: "Samples/promise.xml", ReplyTo: "Supplier"})
	p.see("2 completed", "A reply to Supplier")
	if unused := feeding.Unused(p.session.scene); len(unused) > 0 {
		t.Errorf("%q are still offered", unused)
	}
}

func TestACaseOfAnApplicationRunsInTheDrawing(t *testing.T) {
	test := newPage(t, restocking).workFiles()
	test["cases/ample/list.xml"] = test["stock.xml"]
	test["cases/ample/case.yaml"] = []byte("standIns: {Example.Settings.Store.Read: {value: '0'}}")
	test["cases/ample/expected/Shop/000001.xml"] = []byte("<Other/>")
	p := newPage(t, "new")
	p.do(dropOn("", test))
	p.do(checks.OpenCase{Folder: "cases/ample"})
	p.see("Shop 4 messages", "list.xml")

	p.do(sharing.Share{})
	newPage(t, p.link()).see("Shop 4 messages")

	for _, save := range []scene.Action{download.SaveWorkspace{}, download.SaveTest{}} {
		p.do(save)
		if saved, err := archive.Unzip(p.saved, func(string) bool { return true }); saved["stock.xml"] == nil {
			t.Errorf("%T lacks the workspace's own input: %v", save, err)
		}
	}

	p.do(selection.SelectTab{Tab: scene.OptionsTab})
	p.see("A test case is running")
	p.do(checks.OpenCase{Folder: "."})
	p.see("Shop 2 messages", "Inputs, in the order of arrival")
}
