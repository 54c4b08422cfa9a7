package app

import (
	"bytes"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/download"
	"github.com/debatch/debatch/internal/app/files"
	"github.com/debatch/debatch/internal/app/options"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/stages"
	"github.com/debatch/debatch/internal/app/work"
)

func TestLinksAcrossAMapAGroupAndASplit(t *testing.T) {
	for _, test := range []struct{ sample, from, at, to, want string }{
		{"composed-message", scene.InputPane, "Seed tray", scene.OutputPane, "Seed tray"},
		{"composed-message", scene.OutputPane, "PO-1042", scene.InputPane, "PO-1042"},
		{"composed-message", scene.InputPane, "Quarry", scene.FilesPane, `name="Street"`},
		{"bank-batches", scene.InputPane, "EMPLOYEE 2003", scene.OutputPane, "EMPLOYEE 2003"},
		{"bank-batches", scene.OutputPane, "EMPLOYEE 1003", scene.InputPane, "EMPLOYEE 1003"},
	} {
		p := newPage(t, "sample="+test.sample)
		p.point(test.from, test.at)
		if !strings.Contains(p.marked(test.to, "lit"), test.want) {
			t.Errorf("%s: %q lights %q", test.sample, test.at, p.marked(test.to, "lit"))
		}
	}
}

func TestControlsBuildAPipeline(t *testing.T) {
	p := newPage(t, "sample=max-occurs")
	p.edit(scene.FilesPane, `"unbounded"`, `"1"`)
	p.do(stages.AddStage{Kind: inspect.SetKind})
	p.do(options.RenameKey{Path: "steps[0].set[0]", Key: "Many"})
	p.do(options.SetOption{Path: "steps[0].set[0]", Value: "/*/Row/Count > 100"})
	p.do(stages.AddStage{Kind: inspect.GroupKind})
	p.do(options.IncludeName{Path: "steps[1].group.by", Entry: "Many", Checked: true})
	p.do(options.SetFlag{Path: "steps[1].group.separate", Checked: false})
	p.see("Group of 3 messages (1, 3, 4) with Many = false")
	p.do(stages.MoveStep{Stage: "steps[1]"})
	p.see("a property named Many")
	p.do(stages.Removal(p.session.scene, "steps[0]"))
	p.do(stages.AddStage{Kind: inspect.PortKind})
	p.do(options.SetOption{Path: "send[0].filter", Value: "Many = 'true'"})
	p.do(options.SetFlag{Path: "receive.recoverable", Checked: true})
	p.seeFile(inspect.ConfigName, `input: stock.csv
receive:
  schema: Stock.xsd
  recoverable: true
steps:
  - set:
      Many: /*/Row/Count > 100
send:
  - name: output
    schema: Stock.xsd
    batch: true
    filter: Many = 'true'
`)
	p.see("5 read = 2 delivered + 3 suspended")
	p.do(download.SaveRejected{})
	if string(p.saved) != "HS-204,Garden hose,31\r\nCP-550,Compost,62\r\nWB-090,Wheelbarrow,5\r\n" {
		t.Errorf("rejected %q", p.saved)
	}
}

func TestANewPortComputesTheTotalsThatHeldInTheInput(t *testing.T) {
	p := newPage(t, "sample=bank-batches")
	p.do(selection.SelectTab{Tab: inspect.ConfigName})
	p.edit(scene.FilesPane, "", `input: payments.ach
receive: {header: FileHeader.xsd, schema: Batch.xsd, trailer: FileTrailer.xsd, filler: {char: "9", width: 94, block: 10}, recoverable: true}`)
	p.do(stages.AddStage{Kind: inspect.PortKind})
	p.do(download.SaveOutput{})
	if !bytes.Equal(p.saved, p.files["payments.ach"]) || p.session.scene.View.Passing.Notice != "" {
		t.Fatalf("%s\n%s\n%s", p.session.scene.View.Passing.Notice, p.files[inspect.ConfigName], p.saved)
	}
	// Only the third batch has a debit, and it has two entries.
	p.edit(scene.InputPane, "EMPLOYEE 1003", "")
	p.do(download.SaveOutput{})
	if !bytes.Contains(p.saved, []byte("9000004000002000000070000018710000000000000000001423275")) {
		t.Errorf("without that batch:\n%s", p.saved)
	}

	p.edit(scene.InputPane, "E1003          ", "E1003          EMPLOYEE 1003")
	p.edit(scene.InputPane, "1587600", "1587601")
	p.do(stages.FindTotals{Stage: "receive"})
	p.see("gives the trailer's TotalCredit")
}

func TestEverythingCanBePasted(t *testing.T) {
	p := newPage(t, "new")
	paste := func(pane, name string) { p.edit(pane, "", string(sampleFile(t, "composed-message/"+name))) }
	paste(scene.InputPane, "orders.txt")
	p.see("the messages come from a draft")
	for _, schema := range []string{"Order.xsd", "OrderHeader.xsd", "Invoice.xsd"} {
		p.do(files.AddFile{File: work.BlankSchema})
		paste(scene.FilesPane, schema)
	}
	p.see("The same bytes came back")
	p.do(selection.SelectTab{Tab: work.BlankMap})
	paste(scene.FilesPane, "OrderToInvoice.btm")
	p.see("Add or rename files")
	p.do(files.RenameFile{File: "schema.xsd", To: "Order.xsd"})
	p.do(files.RenameFile{File: "schema3.xsd", To: "Order.xsd"})
	p.see("already a file named Order.xsd")
	p.do(files.RenameFile{File: "schema3.xsd", To: "Invoice.xsd"})
	p.see("map.btm", "3 read = 3 delivered")
	if !strings.Contains(p.texts[scene.OutputPane], "INVOICE,PO-1043") || p.files[work.DraftBody] != nil {
		t.Errorf("with:\n%s\nthe output is:\n%s", p.files[inspect.ConfigName], p.texts[scene.OutputPane])
	}
}

func TestADroppedConfigurationIsNotWorkedOutAgain(t *testing.T) {
	p := newPage(t, "new")
	p.do(dropOn("", map[string][]byte{inspect.ConfigName: []byte("input: mine.txt # kept\n")}))
	p.seeFile(inspect.ConfigName, "input: mine.txt # kept\n")
}

func TestWhereADropGoes(t *testing.T) {
	schema, rows := sampleFile(t, "max-occurs/Stock.xsd"), []byte("A,a,1\r\n")
	for name, test := range map[string]struct {
		edited bool
		pane   string
		files  map[string][]byte
		opens  bool
	}{
		"data on the input":              {false, scene.InputPane, map[string][]byte{"new.csv": rows}, false},
		"data on an untouched sample":    {false, scene.MessagesPane, map[string][]byte{"new.csv": rows}, true},
		"a new version of a file":        {false, scene.MessagesPane, map[string][]byte{"stock.csv": rows}, false},
		"a schema on the user's work":    {true, scene.MessagesPane, map[string][]byte{"B.xsd": schema}, false},
		"data and schema on their work":  {true, scene.InputPane, map[string][]byte{"b.csv": rows, "B.xsd": schema}, true},
		"a workspace with the same name": {true, "", map[string][]byte{"stock.csv": rows, inspect.ConfigName: nil}, true},
	} {
		p := newPage(t, "sample=max-occurs")
		if test.edited {
			p.edit(scene.InputPane, "31", "32")
		}
		title := p.frame.Title
		p.do(dropOn(test.pane, test.files))
		if (p.frame.Title != title) != test.opens {
			t.Errorf("%s: the workspace is %q", name, p.frame.Title)
		}
	}
}

func TestAFailingCaseOpensOnItsDifference(t *testing.T) {
	p := newPage(t, "new")
	p.do(dropOn("", map[string][]byte{
		"t/debatch.yaml": []byte("receive: {schema: Stock.xsd}\nsend: [{schema: Stock.xsd, file: out.csv}]\n"), "t/Stock.xsd": sampleFile(t, "max-occurs/Stock.xsd"),
		"t/cases/a/in.csv": []byte("A,a,1\r\n"), "t/cases/a/expected/out.csv": []byte("A,a,1\r\n"),
		"t/cases/b/in.csv": []byte("B,got,2\r\n"), "t/cases/b/expected/out.csv": []byte("B,wanted,2\r\n"),
	}))
	p.see("Test fails", "cases/apasses", "cases/bfails", "wanted", "<Name>got</Name>")
}
