package app

import (
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/archive"
	"github.com/debatch/debatch/internal/app/download"
	"github.com/debatch/debatch/internal/app/files"
	"github.com/debatch/debatch/internal/app/scene"
)

func TestACharacterKeepsItsSecondSpelling(t *testing.T) {
	// Shift_JIS writes the character of these two bytes as 81 E0.
	const good, bad = "A,\x87\x90,1\r\n", "\x87\x90\r\n"
	open := func(input string) *page {
		p := newPage(t, "new")
		p.do(dropOn("", map[string][]byte{
			"in.csv": []byte(input), "Stock.xsd": []byte(stockSchema(t)),
			inspect.ConfigName: []byte("input: in.csv\nreceive: {schema: Stock.xsd, encoding: shift_jis, recoverable: true}\n"),
		}))
		return p
	}
	open(good).see("First at byte 2 (line 1, column 3)")

	p := open(good + bad + good)
	p.do(download.SaveRejected{})
	if string(p.saved) != bad {
		t.Errorf("the rejected records are %q", p.saved)
	}
	p.do(files.ChooseLineEnds{Pane: scene.InputPane, To: "LF"})
	p.seeFile("in.csv", strings.ReplaceAll(good+bad+good, "\r", ""))
}

func TestNoDroppedFileVanishesWithoutAWord(t *testing.T) {
	zipOf := func(text string) []byte {
		zipped, err := archive.Zip(map[string][]byte{"rows.csv": []byte(text)})
		if err != nil {
			t.Fatal(err)
		}
		return zipped
	}
	p := newPage(t, "new")
	p.do(dropOn("", map[string][]byte{"one.zip": zipOf("a,1\r\n"), "two.zip": zipOf("b,2\r\n")}))
	p.seeFile("rows.csv", "a,1\r\n")
	p.seeFile("two/rows.csv", "b,2\r\n")

	config := []byte("input: in.xml\n")
	p.do(dropOn("", map[string][]byte{"A/debatch.yaml": config, "A/in.xml": []byte("<a/>"), "B/debatch.yaml": config, "B/in.xml": []byte("<b/>")}))
	p.see("Only the folder A was opened", "2 files, starting with B/debatch.yaml")
}
