package xmldoc

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
)

func expectText(t *testing.T, got []byte, want string) {
	t.Helper()
	if string(got) != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestWriterDeclaresWhatNamesNeed(t *testing.T) {
	var tree Tree
	document := tree.OpenDocument()
	tree.Open(NewName("u", "", "a"))
	tree.Declare(NewName("", "", ""), "contradicts the name")
	tree.Attribute(NewName("v", "", "x"), "1")
	tree.Leaf(NewName("", "", "b"), "2")
	tree.Leaf(NewName("u", "", "c"), "3")
	tree.Open(NewName("w", "p", "d"))
	tree.Attribute(NewName("v", "p", "y"), "4")
	tree.Attribute(NewName("z", "q", "y"), "5")
	tree.Close()
	tree.Close()
	tree.Close()
	expectText(t, Append(nil, document), `<a xmlns="u" xmlns:ns1="v" ns1:x="1"><b xmlns="">2</b><c>3</c><p:d xmlns:p="w" ns1:y="4" xmlns:q="z" q:y="5"/></a>`)
}

func TestEscapesAtEveryPlace(t *testing.T) {
	root, leaf := NewName("", "", "a"), NewName("", "", "b")
	for special, escaped := range map[string]string{"<": "&lt;", ">": "&gt;", "&": "&amp;", "\r": "&#xD;", `"`: `"`, "é": "é", "\n": "\n"} {
		for size := range 20 {
			for at := range size + 1 {
				before, after := strings.Repeat("x", at), strings.Repeat("y", size-at)
				var tree Tree
				document := tree.OpenDocument()
				tree.Open(root)
				tree.Leaf(leaf, before+special+after)
				tree.Close()
				tree.Close()
				expectText(t, Append(make([]byte, 0, 512), document), "<a><b>"+before+escaped+after+"</b></a>")
			}
		}
	}
}

func TestLongNames(t *testing.T) {
	for size := 1; size < 2*paddedTag; size++ {
		name := strings.Repeat("n", size)
		text := "<a>" + strings.Repeat("<"+name+">1</"+name+"><"+name+"x><b/></"+name+"x>", 4) + "</a>"
		expectText(t, Append(make([]byte, 0, size), mustParse(t, text)), text)
	}
}

// TestSpareCapacityChangesNothing compares the fast loop, which needs room, with the general one.
func TestSpareCapacityChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "") }
		name := func() *Name {
			space, prefix := pick("", "u", "v", strings.Repeat("w", 200)), pick("", "p", "q")
			if space == "" {
				prefix = ""
			}
			return NewName(space, prefix, pick("a", "b", strings.Repeat("c", 28)))
		}
		var tree Tree
		document, depth := tree.OpenDocument(), 1
		tree.Open(name())
		for range rapid.IntRange(0, 30).Draw(t, "steps") {
			switch step := pick("open", "leaf", "leaf", "close", "attribute", "declare"); {
			case step == "open":
				tree.Open(name())
				depth++
			case step == "close" && depth > 1:
				tree.Close()
				depth--
			case step == "attribute":
				tree.Attribute(name(), "1")
			case step == "declare":
				tree.Declare(NewName("", "", pick("", "p")), pick("u", "v"))
			default:
				tree.Leaf(name(), pick("", "x", "a < b"))
			}
		}
		for range depth + 1 {
			tree.Close()
		}
		general := string(AppendWith(nil, document, WriteOptions{OnNode: func(Node, diag.Span) {}}))
		if fast := Append(make([]byte, 0, rapid.IntRange(0, 2000).Draw(t, "room")), document); string(fast) != general {
			t.Fatalf("%s\n%s", fast, general)
		}
		if again, err := ParseText(&Tree{}, general); err != nil || !slices.Equal(expandedNames(again), expandedNames(document)) {
			t.Fatalf("%s does not read back with the same names: %v", general, err)
		}
	})
}

func expandedNames(document Node) (names []ID) {
	for _, e := range document.tree.entries {
		if e.kind() == Element || e.kind() == Attribute {
			names = append(names, e.name.ID)
		}
	}
	return names
}

func TestInnerElementsCarryTheirNamespaces(t *testing.T) {
	inner := mustParse(t, `<a xmlns="d" xmlns:p="u" xmlns:q="old"><b xmlns:q="v"><c type="p:T">1</c></b></a>`).FirstElement().FirstElement().FirstElement()
	want := `<c xmlns:q="v" xmlns="d" xmlns:p="u" type="p:T">1</c>`
	expectText(t, Append(nil, inner), want)
	expectText(t, Append(nil, Clone(inner)), want)
	expectText(t, Append(nil, inner.Tree().CopyDocument(inner, nil)), want)
}

func TestCopyDocumentReplacesText(t *testing.T) {
	document := mustParse(t, `<!--c--><a x="1" y="2"><b/><c k="">old<d/></c>t<e><f>3</f></e></a>`)
	copied := new(Tree).CopyDocument(document, func(n Node) (string, bool) { return "<", strings.Contains("xbc", n.Name().Local) })
	expectText(t, Append(nil, copied), `<!--c--><a x="&lt;" y="2"><b>&lt;</b><c k="">&lt;</c>t<e><f>3</f></e></a>`)
}

func TestCloneOwnsItsStrings(t *testing.T) {
	buffer := []byte(`<a x="1"><b>2</b></a>`)
	clone := Clone(mustParse(t, String(buffer)))
	clear(buffer)
	expectText(t, Append(nil, clone), `<a x="1"><b>2</b></a>`)
}

func TestIndentLeavesTextAlone(t *testing.T) {
	document := mustParse(t, `<!--c--><a><b><c>1</c></b><p>x<i><j/></i></p><s xml:space="preserve"><t/></s></a>`)
	expectText(t, AppendWith(nil, document, WriteOptions{Indent: true, Declaration: true}), `<?xml version="1.0" encoding="utf-8"?>
<!--c-->
<a>
  <b>
    <c>1</c>
  </b>
  <p>x<i><j/></i></p>
  <s xml:space="preserve"><t/></s>
</a>`)
}

func TestReferencesForWhatACodePageLacks(t *testing.T) {
	latin, _ := charset.Lookup("latin1")
	document := mustParse(t, `<a x="é€"><b>é€</b><![CDATA[€]]]]><![CDATA[>]]></a>`)
	expectText(t, AppendWith(nil, document, WriteOptions{Charset: latin}), `<a x="é&#x20AC;"><b>é&#x20AC;</b><![CDATA[]]>&#x20AC;<![CDATA[]]]]><![CDATA[>]]></a>`)
}

func TestOnNodeGivesSpans(t *testing.T) {
	var spans []diag.Span
	text := AppendWith([]byte("pre"), mustParse(t, `<a x="1"><b>2</b></a>`), WriteOptions{OnNode: func(_ Node, span diag.Span) { spans = append(spans, span) }})
	var got []byte
	for _, span := range spans {
		got = append(append(got, text[span.Start:span.End]...), '|')
	}
	expectText(t, got, `x="1"|<b>2</b>|<a x="1"><b>2</b></a>|`)
}

func TestInvalidAt(t *testing.T) {
	for text, want := range map[string]int{"": -1, "plain\ttext\r\né😀\uFFFD and more": -1, "0123456789\x00": 10, "éé\xE9 and more text": 4, "a\uFFFE": 1} {
		if got := InvalidAt(text); got != want {
			t.Errorf("InvalidAt(%q) = %d", text, got)
		}
	}
}

func TestInvalidAtJudgesEachByteAtEachPlace(t *testing.T) {
	for b := range 256 {
		for at := range 40 {
			text, want := []byte(strings.Repeat("\ta\r\n ", 8)), at
			text[at] = byte(b)
			if b < 0x80 && isCharacter(rune(b)) {
				want = -1
			}
			if got := InvalidAt(string(text)); got != want {
				t.Fatalf("InvalidAt(%q) = %d", text, got)
			}
		}
	}
}

func reading(space string) Node {
	var tree Tree
	document := tree.OpenDocument()
	tree.Open(NewName("urn:example:readings", "", "Readings"))
	tree.Open(NewName(space, "", "Reading"))
	for _, field := range [][2]string{{"CustomerId", "1234567"}, {"Date", "2016-03-04"}, {"Consumption", "123.45"}, {"Company", "Harbour Energy"}} {
		tree.Leaf(NewName(space, "", field[0]), field[1])
	}
	tree.Close()
	tree.Close()
	tree.Close()
	return document
}

func TestAppendDoesNotAllocate(t *testing.T) {
	buffer := make([]byte, 0, 4096)
	for _, document := range []Node{reading(""), mustParse(t, order)} {
		if n := testing.AllocsPerRun(10, func() { Append(buffer, document) }); n > 0 {
			t.Errorf("%v allocations", n)
		}
	}
}

func BenchmarkAppend(b *testing.B) {
	for name, document := range map[string]Node{"qualified": reading("urn:example:readings"), "unqualified": reading(""), "order": mustParse(b, order)} {
		b.Run(name, func(b *testing.B) {
			buffer := make([]byte, 0, 4096)
			b.SetBytes(int64(len(Append(buffer, document))))
			for b.Loop() {
				Append(buffer, document)
			}
		})
	}
}
