package app

import (
	"cmp"
	"encoding/json"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/download"
	"github.com/debatch/debatch/internal/app/editors"
	"github.com/debatch/debatch/internal/app/files"
	"github.com/debatch/debatch/internal/app/opening"
	"github.com/debatch/debatch/internal/app/options"
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/stages"
	"github.com/debatch/debatch/internal/app/work"
)

const stockRows = "HS-204,Garden hose,31\r\nTR-017,Hand trowel,140\r\n"

// stockSchema reads one comma-separated row a message.
func stockSchema(t *testing.T) string {
	return strings.Replace(string(sampleFile(t, "max-occurs/Stock.xsd")), `maxOccurs="unbounded"`, `maxOccurs="1"`, 1)
}

func (p *page) seeInConfig(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		if !strings.Contains(string(p.files[inspect.ConfigName]), text) {
			p.t.Fatalf("the configuration has no %q:\n%s", text, p.files[inspect.ConfigName])
		}
	}
}

func (p *page) seeOutput(want string) {
	p.t.Helper()
	if got := p.texts[scene.OutputPane]; got != want {
		p.t.Fatalf("the output is %q, with:\n%s\n%s", got, p.files[inspect.ConfigName], p.words())
	}
}

func (p *page) pasteSchema(xsd string) {
	p.t.Helper()
	p.do(files.AddFile{File: work.BlankSchema})
	p.edit(scene.FilesPane, "", xsd)
}

// press clicks the button that has a text.
func (p *page) press(text string) {
	p.t.Helper()
	for _, button := range regexp.MustCompile(`(?s)<button.*?</button>`).FindAllString(p.frame.HTML, -1) {
		if c := control.FindStringSubmatch(button); c != nil && strings.Contains(tags.ReplaceAllString(button, ""), text) {
			var r Request
			fields := strings.TrimPrefix(html.UnescapeString(c[3]), "{")
			if err := json.Unmarshal([]byte(`{"name":"`+c[2]+`"`+cmp.Or(strings.Repeat(",", min(len(fields), 1))+fields, "}")), &r); err != nil {
				p.t.Fatal(err)
			}
			p.send(r)
			return
		}
	}
	p.t.Fatalf("no button says %q in:\n%s", text, p.words())
}

var tick = options.SetFlag{Path: "receive.recoverable", Checked: true}

func TestPastedFilesGetTheirRolesWhateverWasSet(t *testing.T) {
	sample := func(name string) string { return string(sampleFile(t, "composed-message/"+name)) }
	for name, order := range map[string][]string{"body first": {"Order.xsd", "OrderHeader.xsd"}, "header first": {"OrderHeader.xsd", "Order.xsd"}} {
		t.Run(name, func(t *testing.T) {
			p := newPage(t, "new")
			p.do(tick)
			p.edit(scene.InputPane, "", sample("orders.txt"))
			p.see("the messages come from a draft")
			for _, schema := range order {
				p.pasteSchema(sample(schema))
			}
			p.see("3 read = 3 delivered", "The same bytes came back")
			p.seeInConfig("recoverable: true", "header: schema")
			if _, exists := p.files[work.DraftBody]; exists {
				t.Error("the draft is still there")
			}
		})
	}
}

func TestAPastedSchemaReplacesTheDraftInPortsToo(t *testing.T) {
	p := newPage(t, "new")
	p.edit(scene.InputPane, "", stockRows)
	p.do(stages.AddStage{Kind: inspect.PortKind})
	p.pasteSchema(stockSchema(t))
	p.see("<Sku>HS-204</Sku>", "2 read = 2 delivered")
	p.seeOutput(stockRows)
}

func TestAPastedMapIsApplied(t *testing.T) {
	for _, before := range [][]scene.Action{nil, {tick}} {
		p := newPage(t, "new")
		p.edit(scene.InputPane, "", stockRows)
		p.edit(scene.FilesPane, "", stockSchema(t))
		p.do(append(before, selection.SelectTab{Tab: work.BlankMap})...)
		p.edit(scene.FilesPane, "", `<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"><xsl:template match="/*">
			<xsl:copy><Row><xsl:copy-of select="*/Sku | */Name"/><Count>0</Count></Row></xsl:copy></xsl:template></xsl:stylesheet>`)
		p.seeOutput("HS-204,Garden hose,0\r\nTR-017,Hand trowel,0\r\n")
	}
}

func TestASchemaThatGetsNoRoleSaysSo(t *testing.T) {
	p := newPage(t, "sample=max-occurs")
	p.pasteSchema(stockSchema(t))
	p.see("This schema is not in use", "1 read")
	p.press("The messages")
	p.see("5 read")
}

func TestAShortPasteReplacesTheGeneratedSample(t *testing.T) {
	p := newPage(t, "new")
	p.edit(scene.FilesPane, "", stockSchema(t))
	p.do(editors.Edit{Pane: scene.InputPane, Key: p.editors[scene.InputPane].Key, Pasted: true, Edits: []protocol.TextEdit{{From: 3, To: 3, Insert: "A,a,1\r\n"}}})
	p.seeFile(work.BlankInput, "A,a,1\r\n")
}

const framedRows = "HDR,20240501\r\nROW,north,12\r\nROW,south,30\r\nROW,north,5\r\nEND,3\r\n"

func TestRenamingTheDraftKeepsItsHeaderAndTrailer(t *testing.T) {
	p := newPage(t, "new")
	p.edit(scene.InputPane, "", framedRows)
	p.do(files.RenameFile{File: work.DraftBody, To: "Rows.xsd"})
	p.edit(scene.InputPane, "north,12", "north,13")
	p.seeInConfig("header: draft-header.xsd", "schema: Rows.xsd", "trailer: draft-trailer.xsd")
	p.see("3 read = 3 delivered")
}

func TestANewPortDoesNotDependOnTheLastRun(t *testing.T) {
	p := newPage(t, "new")
	p.edit(scene.InputPane, "", framedRows)
	// Every message fails at this step, so none shows its type at the port.
	p.do(stages.AddStage{Kind: inspect.GroupKind}, options.SetOption{Path: "steps[0].group.by.xpath", Value: "/*/Absent"})
	p.do(stages.AddStage{Kind: inspect.PortKind})
	p.do(stages.Removal(p.session.scene, "steps[0]"))
	p.seeOutput(framedRows)

	p.do(options.SetOption{Path: "send[0].filter", Value: "BTS.InterchangeSequenceNumber = 1"})
	p.see("No subscriber")
	p.do(stages.AddStage{Kind: inspect.PortKind})
	p.do(selection.SelectStage{Stage: "send[1]"})
	p.seeOutput(framedRows)
}

func TestGroupingByAFieldThatRepeatsOffersAMessageForEachRow(t *testing.T) {
	const rows, grouped = "A,rake,1\r\nB,hose,2\r\nC,rake,3\r\n", "A,rake,1\r\nC,rake,3\r\nB,hose,2\r\n"
	start := func() *page {
		p := newPage(t, "sample=max-occurs")
		p.edit(scene.InputPane, "", rows)
		p.point(scene.InputPane, "hose")
		p.press("Group by this field")
		return p
	}
	p := start()
	p.press("Split at each Row")
	p.see("2 messages", "with rake")

	p = start()
	p.press("Make each Row a message")
	p.seeOutput(grouped)
	p.do(tick, options.SetOption{Path: "send[0].filter", Value: "Name = 'rake'"})
	p.press("Promote Name")
	p.seeOutput("A,rake,1\r\nC,rake,3\r\n")
	p.do(download.SaveRejected{})
	if string(p.saved) != "B,hose,2\r\n" {
		t.Errorf("rejected %q", p.saved)
	}
}

func TestWhatIsLeftOutOfADropIsListed(t *testing.T) {
	p := newPage(t, "")
	dropped := map[string][]byte{"stock.csv": []byte(stockRows), "Stock.xsd": []byte(stockSchema(t))}
	for _, name := range []string{"Order.xsd", "Invoice.xsd", "OrderToInvoice.btm"} {
		dropped[name] = sampleFile(t, "composed-message/"+name)
	}
	p.do(dropOn("", dropped))
	p.see("2 read", "Left out: OrderToInvoice.btm: ")
}

func TestAFolderOpensOnceItHasSuppliedWhatIsWanted(t *testing.T) {
	p := newPage(t, "new")
	supplied := map[string][]byte{inspect.ConfigName: []byte("input: in.csv\nreceive: {schema: 'Stock.xsd#Stock'}\n")}
	folder := map[string][]byte{"in.csv": []byte(stockRows), "Stock.xsd": []byte(stockSchema(t))}
	var absent []string
	for range 5 {
		p.do(opening.OpenFolder{Attached: attach(supplied), Absent: absent})
		for _, name := range p.frame.Wanted {
			if data, exists := folder[name]; exists {
				supplied[name] = data
			} else {
				absent = append(absent, name)
			}
		}
	}
	p.see("2 read = 2 delivered")
}

func TestADraftFollowsTheInputOfAConfigurationThatWasSet(t *testing.T) {
	p := newPage(t, "new")
	p.edit(scene.InputPane, "", stockRows)
	p.do(tick, stages.AddStage{Kind: inspect.PortKind})
	p.edit(scene.InputPane, "", "")
	p.edit(scene.InputPane, "", "1;north;yes;10\r\n2;south;no;20\r\n")
	p.see("<Field4>10</Field4>")
	p.edit(scene.InputPane, "", "<orders><order>1</order></orders>")
	p.see("<order>1</order>", "1 read = 1 delivered")
	p.seeInConfig("recoverable: true")
}

func TestANewPortSharesWhatTheFirstMerges(t *testing.T) {
	p := newPage(t, "sample=max-occurs")
	p.do(selection.SelectTab{Tab: inspect.ConfigName})
	p.edit(scene.FilesPane, "", "input: stock.csv\nreceive: &flat {schema: Stock.xsd}\nsend:\n  - <<: *flat\n    name: first\n")
	p.do(stages.AddStage{Kind: inspect.PortKind})
	p.do(selection.SelectStage{Stage: "send[1]"})
	p.seeOutput(string(p.files["stock.csv"]))
}

func TestASchemaThatFailsStillTakesTheDraftsPlace(t *testing.T) {
	for name, xsd := range map[string]string{
		"malformed":      stockSchema(t)[:400],
		"for other data": string(sampleFile(t, "composed-message/Order.xsd")),
		"for XML":        `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema"><xs:element name="a"/></xs:schema>`,
	} {
		for _, before := range [][]scene.Action{nil, {tick}} {
			p := newPage(t, "new")
			p.edit(scene.InputPane, "", stockRows)
			p.do(before...)
			p.edit(scene.FilesPane, "", xsd)
			if config := string(p.files[inspect.ConfigName]); strings.Contains(config, "draft") || !strings.Contains(p.frame.HTML, "problem error") {
				t.Errorf("%s, after %v, shows no error with:\n%s", name, before, config)
			}
		}
	}
}
