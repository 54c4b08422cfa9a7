package e2e

import (
	"strings"
	"testing"
)

func TestFirefoxPastesEditsSharesAndDownloads(t *testing.T) {
	f := newFirefox(t)
	expectInput := func(want string) {
		t.Helper()
		if got := f.download("#download-input", "input.txt"); got != want {
			t.Fatalf("the input is %q, want %q", got, want)
		}
	}
	oneRowEach := strings.Replace(readSample(t, "max-occurs/Stock.xsd"), `maxOccurs="unbounded"`, `maxOccurs="1"`, 1)

	f.open(siteURL + "playground/#new")
	f.paste("input", "A,Zoë,1\r\nB,b,2\r\n")
	f.waitFor(inEditor("input", ".cm-line") + ".length === 3")
	f.paste("files", oneRowEach)
	f.waitFor(showsMessages(2))
	expectInput("A,Zoë,1\r\nB,b,2\r\n")

	// The middle of a line is far to the right of its text.
	f.click(inEditor("input", ".cm-line") + "[0]")
	f.keys("0" + keyEnter + "C,c,3" + keyEnter + keyBackspace + keyHome)
	f.keys(keyDown, keyShift)
	f.shortcut("cvv")
	f.keys(keyEnd + "9")
	f.waitFor(showsMessages(4))
	f.shortcut("z")
	const edited = "A,Zoë,10\r\nC,c,3\r\nC,c,3\r\nB,b,2\r\n"
	expectInput(edited)
	f.screenshot("firefox")

	f.click(element("#share"))
	f.waitFor(element("#share-link") + "?.checkVisibility()")
	var link string
	f.eval(element("#share-link")+".value", &link)
	f.newTab()
	f.open(link)
	f.waitFor(showsMessages(4))
	expectInput(edited)
}
