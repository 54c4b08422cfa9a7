package xmldoc

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// withSharedNames gives equal names one pointer, as a parser does.
func withSharedNames(document Node, names map[[3]string]*Name) Node {
	entries := document.subtree()
	for i := range entries {
		name := entries[i].name
		key := [3]string{name.Space, name.Prefix, name.Local}
		if names[key] == nil {
			names[key] = name
		}
		entries[i].name = names[key]
	}
	return document
}

func TestAPrinterWritesWhatAppendDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var printer Printer
		var tree Tree
		names := map[[3]string]*Name{}
		shapes := rapid.SliceOfN(rapid.Uint64(), 1, 3).Draw(t, "shapes")
		firstValues := rapid.Uint64().Draw(t, "values")
		for i := range 150 {
			document := withSharedNames(randomMessage(&tree, shapes[i/2%len(shapes)], firstValues+uint64(i)), names)
			for _, n := range []Node{document, document.FirstElement()}[:1+i%7/6] {
				if got, want := string(printer.Append([]byte("kept"), n)), string(Append([]byte("kept"), n)); got != want {
					t.Fatalf("\n got %s\nwant %s", got, want)
				}
			}
		}
	})
}

func TestAPlateEscapesEachCharacterAtEachPlace(t *testing.T) {
	root, leaf, attribute := NewName("urn:"+strings.Repeat("long", 20), "", "Row"), NewName("", "", "Leaf"), NewName("", "", "id")
	var printer Printer
	var tree Tree
	row := func(value string) Node {
		tree.Reset()
		document := tree.OpenDocument()
		tree.Open(root)
		tree.Attribute(attribute, value)
		tree.Leaf(leaf, value)
		tree.Leaf(leaf, value)
		tree.Close()
		tree.Close()
		return document
	}
	printer.learn(row("x"))
	for _, size := range []int{1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 24, 25, longestFilled, longestFilled + 1} {
		for at := range size {
			for _, character := range "\x01\t\n\r !\"#$%&'<=>é" {
				document := row(strings.Repeat("a", at) + string(character) + strings.Repeat("b", size-at-1))
				want := string(Append(nil, document))
				if got := string(printer.Append(nil, document)); got != want || printer.latest == nil {
					t.Fatalf("\n got %s\nwant %s", got, want)
				}
				value := document.FirstElement().AttrText("id")
				if escaped := string(appendWithEscapes(nil, value, true, nil)); !strings.Contains(want, `id="`+escaped+`"`) {
					t.Fatalf("%s lacks the attribute %s", want, escaped)
				}
				if escaped := string(appendWithEscapes(nil, value, false, nil)); !strings.Contains(want, ">"+escaped+"<") {
					t.Fatalf("%s lacks the text %s", want, escaped)
				}
			}
		}
	}
}

func TestShapesThatNeverRepeatGetFewPlates(t *testing.T) {
	var printer Printer
	for i := range 2000 {
		text := fmt.Sprintf("<a><b%d>1</b%[1]d></a>", i)
		expectText(t, printer.Append(nil, mustParse(t, text)), text)
	}
	if printer.made == 0 || printer.made > 32 {
		t.Errorf("%d plates were made", printer.made)
	}
}
