package xmledit

import (
	"bytes"
	"testing"

	"github.com/beevik/etree"

	"github.com/debatch/debatch/engine/internal/charset"
)

func fragment(t *testing.T, text string) *etree.Element {
	t.Helper()
	document := etree.NewDocument()
	if err := document.ReadFromString(text); err != nil {
		t.Fatal(err)
	}
	return document.Root()
}

func TestEditsTouchOnlyTheirOwnText(t *testing.T) {
	for name, test := range map[string]struct {
		before, after string
		edit          func(root *Element)
	}{
		"a value keeps its quotes and its neighbours' references": {
			`<a x = 'old' y="&#65;"/>`, `<a x = 'it&apos;s &lt;&#x9;"' y="&#65;"/>`,
			func(root *Element) { root.Set("x", "it's <\t\""); root.Set("y", "A") },
		},
		"a new attribute follows the others' lines": {
			"<a x='1'\n   y='2'/>", "<a x='1'\n   y='2'\n   z='3'/>",
			func(root *Element) { root.Set("z", "3") },
		},
		"an attribute goes with its space": {
			`<a x="1" y="2" />`, `<a y="2" />`,
			func(root *Element) { root.Unset("x", "none") },
		},
		"new elements take the file's indent and line ends": {
			"<a>\r\n\t<b/> <!-- b -->\r\n</a>", "<a>\r\n\t<b/> <!-- b -->\r\n\t<c>\r\n\t\t<d x=\"1\"/>\r\n\t</c>\r\n</a>",
			func(root *Element) { root.Build(fragment(t, `<c><d x="1"/></c>`), nil) },
		},
		"a file of one line stays one line": {
			`<a><b /></a>`, `<a><b><c>1 &amp; 2</c></b></a>`,
			func(root *Element) { root.First().Build(fragment(t, `<c>1 &amp; 2</c>`), nil) },
		},
		"removal leaves comments": {
			"<a>\n  <!-- why -->\n  <b/>\n  <c/>\n</a>", "<a>\n  <!-- why -->\n  <c/>\n</a>",
			func(root *Element) { root.First().Remove() },
		},
		"a move takes its comment, and is indented anew": {
			"<a>\n  <b/>\n  <!-- c -->\n  <c>\n    <d>x\n  y</d>\n  </c>\n</a>", "<a>\n  <b>\n    <!-- c -->\n    <c>\n      <d>x\n  y</d>\n    </c>\n  </b>\n</a>",
			func(root *Element) { root.First().Move(root.Children[1], nil) },
		},
		"a move keeps the prefixes that it uses": {
			`<a><b xmlns:p="urn:p" xmlns:q="urn:q"><c type="p:t"/></b></a>`, `<a><b xmlns:p="urn:p" xmlns:q="urn:q"></b><c type="p:t" xmlns:p="urn:p"/></a>`,
			func(root *Element) { root.Move(root.First().First(), nil) },
		},
		"a copy is independent": {
			`<a><b x="1"></b ></a>`, `<a><b x="1"></b ><c x="2"></c ></a>`,
			func(root *Element) {
				copied := root.Copy(root.First(), nil)
				copied.Set("x", "2")
				copied.Rename("c")
			},
		},
	} {
		f, err := Parse("a.xml", []byte(test.before))
		if err != nil {
			t.Fatal(err)
		}
		test.edit(f.Root)
		if got := string(f.Bytes()); got != test.after {
			t.Errorf("%s:\n%s\nwant:\n%s", name, got, test.after)
		}
	}
}

func TestTheEncodingStays(t *testing.T) {
	for name, written := range map[string]string{"utf-16": "é€中", "utf-16be": "é€中", "utf-8": "é€中", "windows-1252": "é€&#x4E2D;"} {
		encoding, err := charset.Lookup(name)
		if err != nil {
			t.Fatal(err)
		}
		file := func(value string) []byte {
			return encoding.Restore(bytes.Clone(encoding.BOM()), `<?xml version="1.0" encoding="`+name+`"?><!-- ü --><a x="`+value+`"><![CDATA[<]]></a> <?end?>`)
		}
		f, err := Parse("a.xml", file("old"))
		if err != nil {
			t.Fatal(err)
		}
		f.Root.Set("x", "é€中")
		if !bytes.Equal(f.Bytes(), file(written)) {
			t.Errorf("%s: %q", name, f.Bytes())
		}
	}
}

func FuzzThePiecesAreTheWholeFile(f *testing.F) {
	f.Add(`<!DOCTYPE a [<!ENTITY e "<b/>"><!ATTLIST a x CDATA "1">]><a>&e;</a>`)
	f.Add("<p:a xmlns:p='u&amp;' >t<!--c--><b x='>'\n/>\r\n</p:a\n>")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse("a.xml", []byte(text))
		if err != nil {
			return
		}
		file.isEdited = true
		if got := string(file.Bytes()); got != text {
			t.Errorf("%q became %q", text, got)
		}
	})
}
