package app

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/editors"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/sharing"
)

var shareLink = regexp.MustCompile(`id="share-link"[^>]* value="#([^"]*)"`)

// recipient opens the link that the share dialog shows.
func (p *page) recipient() *page {
	p.t.Helper()
	match := shareLink.FindStringSubmatch(p.frame.HTML)
	if match == nil {
		p.t.Fatalf("there is no link in:\n%s", p.words())
	}
	return newPage(p.t, match[1])
}

func TestALinkOfABrokenWorkspaceHasAllThatItNeeds(t *testing.T) {
	for file, slip := range map[string][2]string{inspect.ConfigName: {"receive:", "recieve:"}, "Order.xsd": {"<xs:schema", "<xs:schem"}} {
		p := newPage(t, "sample=composed-message")
		p.do(selection.SelectTab{Tab: file})
		p.edit(scene.FilesPane, slip[0], slip[1])
		p.do(sharing.Share{})
		other := p.recipient()
		other.seeFiles(p.workFiles())
		other.edit(scene.FilesPane, slip[1], slip[0])
		other.see("3 read = 3 delivered")
	}
}

func TestALinkHasTheOpenCaseWithItsExpectations(t *testing.T) {
	p := newPage(t, "new")
	p.do(dropOn("", testFolder(t)))
	p.do(sharing.Share{})
	other := p.recipient()
	other.see("Test fails", "wanted", "<Name>got</Name>")
	if _, exists := other.files["cases/a/in.csv"]; exists {
		t.Error("the link holds another case's data")
	}

	p.do(sharing.ShareFile{File: "cases/a/in.csv", Checked: true}, sharing.ShareFile{File: "cases/b/captured/out.csv"})
	if got, want := p.recipient().session.scene.Names(), []string{"Stock.xsd", "cases/a/in.csv", "cases/b/in.csv", inspect.ConfigName}; !slices.Equal(got, want) {
		t.Errorf("the link holds %q", got)
	}
}

func TestALinkOpensOnWhatItsSenderSees(t *testing.T) {
	p := newPage(t, "sample=composed-message")
	p.point(scene.InputPane, "Gloves")
	p.do(selection.SelectStage{Stage: "steps[0]"}, sharing.Share{})
	other := p.recipient()
	if got, want := other.session.scene.Place(), p.session.scene.Place(); got != want || !strings.HasPrefix(other.marked(scene.InputPane, "lit"), "Gloves") {
		t.Errorf("%v is in view, with %q lit", got, other.marked(scene.InputPane, "lit"))
	}
}

func TestALinkOpensOnThePageOfItsSelection(t *testing.T) {
	for _, output := range []selection.SelectOutput{{RoundTrip: true}, {}} {
		p := openLarge(t)
		p.do(output, editors.TurnPage{Pane: scene.InputPane, To: editors.LastPage})
		p.point(scene.InputPane, "Größe 49999")
		p.do(sharing.Share{})
		if other := p.recipient(); !strings.Contains(other.texts[scene.OutputPane], "Größe 49999") {
			t.Errorf("with %+v, the output opens at %+v", output, other.editors[scene.OutputPane].Cut)
		}
	}
}
