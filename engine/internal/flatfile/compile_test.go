package flatfile

import (
	"os"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/diag"
)

func TestRefusals(t *testing.T) {
	recursive := xsd("", `<xs:element name="Doc" type="T"/><xs:complexType name="T"><xs:sequence><xs:element name="Inner" type="T" minOccurs="0"/></xs:sequence></xs:complexType>`)
	for _, c := range []struct{ schema, code, says string }{
		{rows(fld("a", `min_length_with_pad_char="3"`)), "unknown-annotation", "did you mean min_length_with_pad?"},
		{rows(rec("R", `pos_length="3"`)), "unknown-annotation", "belongs on fieldInfo"},
		{xsd(`colour="red"`, rec("Doc", lines, fld("a"))), "unknown-annotation", "colour"},
		{rows(rec("R", `child_order="around"`)), "bad-annotation", "prefix, infix, postfix"},
		{rows(rec("R", `child_delimiter_type="hex" child_delimiter="CRLF"`)), "bad-annotation", "hex codes"},
		{rows(rec("R", `child_delimiter_type="default"`)), "bad-annotation", "default_child_delimiter"},
		{rows(fld("a", `pad_char_type="char" pad_char="ab"`)), "bad-annotation", "at most 1 character"},
		{rows(rec("R", positional, fld("a"))), "bad-annotation", "no pos_length"},
		{rows(rec("R", positional, fld("a", width(-1)))), "bad-annotation", "whole number"},
		{rows(rec("R", positional, rec("S", `structure="delimited"`))), "unsupported-layout", "inside positional"},
		{rows("<xs:any/>"), "unsupported-layout", "xs:any"},
		{xsd("", fld("a")), "unsupported-layout", "must be a record"},
		{recursive, "unsupported-layout", "contains itself"},
		{xsd("", rec("Doc", "")), "matches-nothing", "for ever"},
		{xsd("", rec("Doc", tag("D"), rec("R+", positional, fld("a", width(0))))), "matches-nothing", "record R"},
	} {
		_, err := tryCompile(c.schema)
		if list := diag.From(err); len(list) != 1 || list[0].Code != c.code || list[0].Line == 0 || !strings.Contains(list[0].Render(), c.says) {
			t.Errorf("got %v, want %s saying %q", err, c.code, c.says)
		}
	}
}

func TestLint(t *testing.T) {
	for _, c := range []struct{ header, body, trailer, want string }{
		{body: orders, trailer: endLine},
		{body: pairs, trailer: endLine, want: "lint-untagged-before-trailer"},
		{header: xsd("", rec("H", infixLines, fld("a"))), body: pairs, want: "lint-child-order"},
		{body: rows(rec("A*", tag("A")+csv, flds("v")), rec("AB", tag("AB")+csv, flds("v"))), want: "lint-shadowed-tag"},
		{body: rows(rec("A*", tag("A")+by(",", "prefix"), flds("v")), rec("AB", tag("AB")+csv, flds("v")))},
		{body: rows(rec("A*", csv, flds("v")), rec("B", tag("B")+csv, flds("v"))), want: "lint-shadowed-tag"},
		{body: rows(fld("n:int", `pad_char_type="char" pad_char="0"`)), want: "lint-zero-padding"},
		{body: rows(rec("R", "", flds("a b"))), want: "lint-no-delimiter"},
	} {
		var got string
		for _, d := range Lint(compile(t, c.header), compile(t, c.body), compile(t, c.trailer)) {
			got += d.Code
		}
		if got != c.want {
			t.Errorf("got %q, want %q for\n%s", got, c.want, c.body)
		}
	}
}

func TestEveryAnnotationIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../../docs/annotations.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range Annotations() {
		if !strings.Contains(string(page), "`"+a.Name+"`") {
			t.Errorf("docs/annotations.md lacks %s", a.Name)
		}
	}
}

func TestALayoutIsCompiledOncePerSchema(t *testing.T) {
	text := rows(`<xs:element name="Line" type="xs:string"/>`)
	first := compile(t, text)
	if again, _ := Compile(first.Root()); again != first {
		t.Error("it was compiled again")
	}
	if compile(t, text) == first {
		t.Error("another schema got the same layout")
	}
}
