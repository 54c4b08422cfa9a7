package author_test

import (
	"strings"
	"testing"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/author"
)

func input(text string) engine.Input {
	return engine.Input{Name: "in/stock list.txt", Reader: strings.NewReader(text)}
}

func TestInferKeepsTheEncoding(t *testing.T) {
	for _, c := range []struct{ sample, encoding, codePage, note string }{
		{"\uFEFFTown,Count\nKöln,1\n", "latin1", "65001", ""},
		{"Town,Count\nK\xF6ln,1\n", "", "1252", "read as windows-1252"},
		{"Town,Count\nK\x94ln,1\n", "850", "850", ""},
		{"\xFF\xFET\x00o\x00w\x00n\x00,\x00n\x00\n\x00a\x00,\x001\x00\n\x00", "", "1200", ""},
	} {
		inferred, err := author.Infer(input(c.sample), author.InferOptions{Rows: true, Encoding: c.encoding})
		if err != nil {
			t.Fatal(err)
		}
		if schema := string(inferred.Schema); inferred.Root != "StockList" || !strings.Contains(schema, `codepage="`+c.codePage+`"`) || !strings.Contains(schema, `name="Town"`) {
			t.Errorf("%q gave\n%s", c.sample, schema)
		}
		if notes := strings.Join(inferred.Notes, " "); !strings.Contains(notes, c.note) {
			t.Errorf("%q has the notes %q", c.sample, notes)
		}
	}
}

func TestInferRefusesXML(t *testing.T) {
	if _, err := author.Infer(input("<a><b/></a>"), author.InferOptions{}); err == nil || !strings.Contains(err.Error(), "is XML") {
		t.Error(err)
	}
}

func TestInferLayoutPointsAtTheLine(t *testing.T) {
	_, err := author.InferLayout(input("Name,Start,Length\nId,1,5\nTown,4,10\n"), author.InferOptions{})
	if err == nil || !strings.HasPrefix(err.Error(), "in/stock list.txt:3:1:") {
		t.Error(err)
	}
}

func TestLinesWithTagsInAngleBracketsAreNoXML(t *testing.T) {
	for text, want := range map[string]bool{
		"<HDR>1|Tern\n<DTL>hose|2\n<DTL>rake|1\n":     false,
		"<HEAD>Tern</HEAD>\nhose,2\n<TAIL>1</TAIL>\n": false,
		"<a>\n<b>1</b>\n<c>2\n<d>3\n</a>\n":           true,
		"<Data>QUJD\nREVG\n":                          true,
		"<a>\n<b>\n<c>":                               true,
	} {
		if got := author.IsXML([]byte(text)); got != want {
			t.Errorf("%q: IsXML is %t", text, got)
		}
		if _, err := author.Infer(input(text), author.InferOptions{Rows: true}); err != nil && !want {
			t.Errorf("%q: %v", text, err)
		}
	}
}
