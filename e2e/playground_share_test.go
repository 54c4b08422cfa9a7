package e2e

import (
	"math/rand/v2"
	"testing"
)

// recipient opens the share dialog's link in a browser that has seen none of the work.
func (b *tab) recipient() *tab {
	b.t.Helper()
	b.see("#share-link")
	other := newTab(b.t)
	other.open(eval[string](b, element("#share-link")+".value"))
	other.ready()
	return other
}

func TestALinkOfABrokenWorkspaceCanBeMendedByItsRecipient(t *testing.T) {
	b := newTab(t)
	b.play("sample=composed-message")
	b.clickText(".tab", "debatch.yaml")
	b.replaceText("files", "receive:", "recieve:")
	b.click("#share")
	other := b.recipient()
	other.see("#problem", "recieve")
	other.replaceText("files", "recieve:", "receive:")
	other.seeCounts("3", "0")
}

func TestALinkHasTheOpenCaseAndWhateverIsTicked(t *testing.T) {
	b := newTab(t)
	b.play("")
	b.drop("#messages-pane", failingTest(b)...)
	b.see("#verdict", "Test fails")
	b.click("#share")
	b.see("#shared-files", "cases/b/in.csv", "cases/b/captured/out.csv")
	b.clickText("#unshared-files label", "cases/a/in.csv")
	b.screenshot("playground-share")
	b.checkAccessibility()
	other := b.recipient()
	other.see("#tests", "fails", "wanted")
	other.see("#xml-list", "<Name>got</Name>")
	other.click("#all-files")
	other.see(`[aria-label="Name of cases/a/in.csv"]`)
	other.seeNo(`[aria-label="Name of cases/a/expected/out.csv"]`)
}

func TestNoLinkIsLongerThanFirefoxOpens(t *testing.T) {
	noise := make([]byte, 900_000)
	if _, err := rand.NewChaCha8([32]byte{}).Read(noise); err != nil {
		t.Fatal(err)
	}
	b := newTab(t)
	b.play("sample=max-occurs")
	b.drop("#editor-files", b.onDisk(map[string][]byte{"notes.md": noise})...)
	b.see(".tabs", "notes.md")
	b.click("#share")
	b.clickText("#unshared-files label", "notes.md")
	b.see("#share-error", "leave out a large file")
	b.clickText("#unshared-files label", "notes.md")
	b.see("#share-link")
}
