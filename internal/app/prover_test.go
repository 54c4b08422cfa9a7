package app

import (
	"slices"
	"strings"
	"testing"

	"github.com/debatch/debatch/internal/app/archive"
	"github.com/debatch/debatch/internal/app/mapper"
	"github.com/debatch/debatch/internal/app/prover"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
)

const despatchMap = "OrderToDespatch.btm"

func pageOnMap(t *testing.T) *page {
	t.Helper()
	p := newPage(t, "sample=functoids-and-csharp")
	p.do(selection.SelectTab{Tab: despatchMap})
	return p
}

func TestGeneratedInputsCanBeSavedAndRun(t *testing.T) {
	p := pageOnMap(t)
	p.do(prover.CoverMap{})
	p.see("valid against the source schema", "Coverage of "+despatchMap+": 100%", "01.xml")
	p.do(prover.DownloadFoundInputs{})
	files, err := archive.Unzip(p.saved, func(string) bool { return true })
	if err != nil || !strings.Contains(string(files["02.xml"]), "Order") {
		t.Fatalf("the download has %d files: %v", len(files), err)
	}
	p.do(prover.OpenFoundInput{})
	s := p.session.scene
	if mapped := s.StageAt("steps[0]"); mapped == nil || mapped.Messages != len(files) || len(s.Problems()) > 0 {
		t.Errorf("%d inputs gave %+v and %v", len(files), mapped, s.Problems())
	}
}

func TestAMapIsVerifiedAgainstAStylesheet(t *testing.T) {
	p := pageOnMap(t)
	p.do(prover.VerifyMap{})
	p.see("nothing to compare with")
	p.do(mapper.DownloadStylesheet{})
	same := string(p.saved)
	s := p.session.scene
	for name, text := range map[string]string{"same.xsl": same, "changed.xsl": strings.Replace(same, "LastName", "FirstName", 1)} {
		if err := s.Write(name, []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	p.do(prover.VerifyMap{Against: "same.xsl"})
	p.see(despatchMap + " and same.xsl agree on")
	p.do(prover.VerifyMap{Against: "changed.xsl"})
	p.see("and changed.xsl differ", "Recipient", "The smallest input that shows it")
}

// interrupter is a page that says something once a search shows its progress.
type interrupter struct {
	*page
	says []Request
}

func (i *interrupter) Poll() (said []Request) {
	if strings.Contains(i.frame.HTML, "proof-progress") {
		said, i.says = i.says, nil
	}
	return said
}

func TestASearchGivesWayToThePage(t *testing.T) {
	for name, interruption := range map[string]func(*page) scene.Action{
		"stop":   func(*page) scene.Action { return prover.StopSearch{} },
		"close":  func(*page) scene.Action { return scene.ShowDialog{} },
		"typing": func(p *page) scene.Action { return p.typing(scene.InputPane, "</", "<!-- typed --></") },
	} {
		t.Run(name, func(t *testing.T) {
			p := pageOnMap(t)
			p.do(prover.CoverMap{})
			p.session.host = &interrupter{p, requests(interruption(p))}
			// The effort makes the search last until the page is heard.
			p.do(slices.Repeat([]scene.Action{prover.SearchLonger{}}, map[bool]int{true: 1, false: 4}[name == "typing"])...)
			switch isTyped := strings.Contains(string(p.files["order.xml"]), "typed"); {
			case p.frame.Busy:
				t.Error("the page is left busy")
			case name == "typing" && !isTyped:
				t.Error("the edit was lost")
			case name != "typing" && strings.Contains(p.frame.HTML, "proof-result"):
				t.Error("the search went on to its end")
			}
		})
	}
}
