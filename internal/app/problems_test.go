package app

import (
	"regexp"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/opening"
	"github.com/debatch/debatch/internal/app/options"
	"github.com/debatch/debatch/internal/app/problems"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/stages"
)

var badCard = regexp.MustCompile(`class="card bad" id="stage-([\w-]+)"`)

func TestAnErrorMarksItsOwnCard(t *testing.T) {
	const start = "input: stock.csv\nreceive: {schema: Stock.xsd}\n"
	for yaml, want := range map[string]string{
		"send: [{name: a}, {name: b}, {name: c, filter: '1 +'}]":              "send-2",
		"send:\n  - {name: a}\n  - {name: b, schema: Bad.xsd}\n  - {name: c}": "send-1",
		"steps:\n  - set: {A: '1'}\n  - group: {max: many}":                   "steps-1",
		"steps:\n  - group: {bye: A}":                                         "steps-0",
		"steps:\n  - group: {by: Absent}":                                     "steps-0",
		"steps:\n  - group: {by: {xpath: /*/Absent}}":                         "steps-0",
		"steps:\n  - set: {A: '1'}\n  - map: bad.xsl":                         "steps-1",
		"clock: never": "",
	} {
		p := newPage(t, "sample=max-occurs")
		p.do(dropOn(scene.FilesPane, map[string][]byte{"Bad.xsd": []byte("<"), "bad.xsl": []byte("<")}))
		p.do(selection.SelectTab{Tab: inspect.ConfigName})
		p.edit(scene.FilesPane, "", start+yaml)
		var bad []string
		for _, match := range badCard.FindAllStringSubmatch(p.frame.HTML, -1) {
			bad = append(bad, match[1])
		}
		if got := strings.Join(bad, " "); got != want || !strings.Contains(p.frame.HTML, `id="problem"`) {
			t.Errorf("%s: the cards %q are marked, not %q", yaml, got, want)
		}
	}
}

func TestPagingOpensTheProblemsMessageAndANewErrorComesFirst(t *testing.T) {
	p := newPage(t, "new")
	p.edit(scene.InputPane, "", "A,a,1\r\nbad\r\nC,c,3\r\nworse\r\nE,e,5\r\n\r\nG,g,7\r\n")
	p.edit(scene.FilesPane, "", stockSchema(t))
	p.do(tick, stages.AddStage{Kind: inspect.PortKind})
	for index, row := range []int{1, 3, 4} {
		p.do(problems.SelectProblem{Index: index})
		if got := selection.Viewed(p.session.scene).Row; got != row {
			t.Errorf("problem %d opens row %d:\n%s", index, got, p.words())
		}
	}
	p.do(options.SetOption{Path: "send[0].filter", Value: "Absent = 1"})
	p.see("a property named Absent", "1 of 4")
}

func TestAnEmbedWithoutMessagesShowsTheProblem(t *testing.T) {
	p := newPage(t, "new")
	p.do(opening.Embed{Embedding: Embedding{Panes: "input, output"}}, opening.Open{Fragment: "sample=broken-short-line"})
	p.see("depots.txt:3:")
}

func TestAHintOffersTheControlOfItsFlag(t *testing.T) {
	p := newPage(t, "new")
	p.edit(scene.InputPane, "", "Stock list\r\n"+stockRows)
	p.edit(scene.FilesPane, "", stockSchema(t))
	if strings.Contains(p.words(), "--header") {
		t.Errorf("a flag is named in:\n%s", p.words())
	}
	p.press("Give a header schema")
	title, err := design.Blank("Title", "\r\n")
	if err != nil {
		t.Fatal(err)
	}
	p.edit(scene.FilesPane, "", string(title))
	p.seeInConfig("header: header.xsd")
	p.see("2 read = 2 delivered")
}

func TestAnErrorCanBeAccepted(t *testing.T) {
	p := newPage(t, "new")
	p.edit(scene.InputPane, "", "A,a,1\r\nB,b,2,more\r\nC,c,3\r\n")
	p.edit(scene.FilesPane, "", strings.Replace(stockSchema(t), "xs:int", "xs:string", 1))
	p.press("Accept this as intended")
	p.seeInConfig("accept: extra-fields")
	p.see("3 read = 3 delivered")
}

func testFolder(t *testing.T) map[string][]byte {
	return map[string][]byte{
		"t/debatch.yaml": []byte("receive: {schema: Stock.xsd}\nsend: [{schema: Stock.xsd, file: out.csv}]\n"), "t/Stock.xsd": sampleFile(t, "max-occurs/Stock.xsd"),
		"t/cases/a/in.csv": []byte("A,private,1\r\n"), "t/cases/a/expected/out.csv": []byte("A,private,1\r\n"),
		"t/cases/b/in.csv": []byte("B,got,2\r\n"), "t/cases/b/captured/out.csv": []byte("B,wanted,2\r\n"),
	}
}

func TestExpectingResultsSaysWhyACapturedFileStillDiffers(t *testing.T) {
	p := newPage(t, "new")
	p.do(dropOn("", testFolder(t)))
	p.press("Expect these results")
	p.see("The test still fails. A file under captured/")
	if !strings.Contains(p.frame.HTML, `class="tab bad"`) {
		t.Error("the Test tab is not marked")
	}
}
