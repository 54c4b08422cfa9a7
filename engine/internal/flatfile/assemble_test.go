package flatfile

import (
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

func parseXML(t tester, text string) xmldoc.Node {
	t.Helper()
	document, err := xmldoc.ParseText(new(xmldoc.Tree), text)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return document
}

func TestAssemble(t *testing.T) {
	five := func(flags string) string {
		return rows(rec("R", tag("T")+by(",", "prefix")+flags, flds("a? b? c? d? e?")))
	}
	const third, drop, trim = "<R><a/><b/><c>X</c><d/></R>", `preserve_delimiter_for_empty_data="false" `, `suppress_trailing_delimiters="true"`
	tagged := rows(rec("R", positional+tag("TT")+`tag_offset="1"`, fld("a", width(1)), fld("k", width(2)), fld("b", width(1))))
	strict := AssembleOptions{BizTalk: true}
	accepting := func(entry string) AssembleOptions { return AssembleOptions{Accept: diag.Accepted{entry}} }
	column := func(name, info string) string { return rows(rec("R+", positional, fld(name, width(6), info))) }
	values := func(texts ...string) string { return "<R><v>" + strings.Join(texts, "</v></R><R><v>") + "</v></R>" }
	const trailingZeros, stars = `pad_char_type="char" pad_char="0"`, `pad_char_type="char" pad_char="*"`
	closed := rows(rec("R*", csv, flds("v w")), rec("End", by(",", "prefix")+tag("END"), flds("n")))
	opened := rows(rec("Head?", positional+tag("H"), fld("h", width(1))), rec("R+", csv, flds("v")))
	extended := rows(group("choice+", rec("Long", positional+tag("AB"), fld("w", width(1), `pos_offset="2"`)), rec("R", positional+tag("A"), fld("v", width(2), `pos_offset="1"`))))
	for _, c := range []struct {
		name, schema string
		options      AssembleOptions
		xml          string
		want         string
		// code is that of the error if nothing is wanted, else that of the warning.
		code, says string
	}{
		{name: "delimiters kept", schema: five(""), xml: third, want: "T,,,X,,\n"},
		{name: "trailing delimiters dropped", schema: five(trim), xml: third, want: "T,,,X\n"},
		{name: "empty fields dropped", schema: five(drop), xml: third, want: "T,X,,\n"},
		{name: "both dropped", schema: five(drop + trim), xml: third, want: "T,X\n"},
		{name: "defaults", schema: rows(rec("R", csv, flds("a=one b=two c"))), xml: "<R><b/></R>", want: "one,,\n"},
		{name: "no empty nodes made", schema: xsd(`generate_empty_nodes="false"`, rec("Doc", lines, rec("R", csv, flds("a=one? b c?")))), xml: "<R><b>2</b></R>", want: ",2\n"},
		{name: "optional field before a record", schema: rows(fld("note?"), rec("R", csv, flds("a"))), xml: "<R><a>1</a></R>", want: "1\n"},
		{name: "absent record keeps its columns", schema: rows(rec("R", csv, rec("S", by("|", "infix"), flds("a b")), fld("c"))), xml: "<R><c>3</c></R>", want: "|,3\n"},
		{name: "absent line", schema: orders, xml: "<H><id>1</id></H>", code: "missing-record"},
		{name: "absent line in BizTalk", schema: orders, options: strict, xml: "<H><id>1</id></H>", want: "H,1\n", code: "missing-record"},
		{name: "absent line accepted", schema: closed, options: accepting("missing-record:End"), xml: values("1"), want: "1,\n"},
		{name: "misspelt line", schema: closed, xml: "<Emd/>", code: "no-place-in-layout", says: "did you mean End?"},
		{name: "not a number", schema: column("v:decimal", zeros), xml: values("NaN"), code: "invalid-value", says: "map"},
		{name: "comma in a number", schema: column("v:decimal", ""), options: AssembleOptions{DecimalComma: true}, xml: values("1,250"), code: "invalid-value", says: "--decimal-comma"},
		{name: "not a date", schema: rows(fld("d:date")), xml: "<d>31/01/2026</d>", code: "invalid-value", says: "datetime_format"},
		{name: "not a boolean", schema: rows(fld("b:boolean")), xml: "<b>yes</b>", code: "invalid-value"},
		{name: "titles accepted for the record", schema: rows(rec("R", csv, fld("n:int"), fld("d:date", `datetime_format="ddMMyy"`))), options: accepting("invalid-value:R"), xml: "<R><n>Qty</n><d>Due</d></R>", want: "Qty,Due\n"},
		{name: "delimiters accepted in a last field", schema: pairs, options: accepting("extra-fields:R"), xml: "<R><a>1</a><b>x,y</b></R>", want: "1,x,y\n"},
		{name: "the only field after a tag takes its line", schema: rows(rec("R", tag("k")+by("=", "prefix"), flds("v"))), xml: "<R><v>a=b</v></R>", want: "k=a=b\n"},
		{name: "delimiters are never accepted before it", schema: pairs, options: accepting("extra-fields:R"), xml: "<R><a>x,y</a></R>", code: "unshielded-delimiter"},
		{name: "not a number, accepted", schema: column("v:int", ""), options: accepting("invalid-value:v"), xml: values("n/a"), want: "n/a   \n"},
		{name: "data spells a tag, beside a doubtful row", schema: opened, xml: values("B", "Hal", "Total"), want: "B\nHal\nTotal\n"},
		{name: "sign before zeros", schema: column("v:decimal", zeros), xml: values("-4.2", "+7", " -1 ", "-0000012", "007", ""), want: "-004.2\n+00007\n-00001\n-00012\n000007\n000000\n"},
		{name: "sign and decimal comma", schema: column("v:decimal", zeros), options: AssembleOptions{DecimalComma: true}, xml: values("-4.2"), want: "-004,2\n"},
		{name: "sign and minimum width", schema: rows(fld("n:int+", zeros, `min_length_with_pad="4"`)), xml: "<n>-12</n><n>-12345</n>", want: "-012\n-12345\n"},
		{name: "no room for the sign", schema: column("v:int", zeros), xml: values("-123456"), code: "value-too-long"},
		{name: "sign after zeros in BizTalk", schema: column("v:int", zeros), options: strict, xml: values("-42"), want: "000-42\n"},
		{name: "text has no sign", schema: column("v", zeros), xml: values("-42", "0", "0.50", "00A123"), want: "000-42\n000000\n000.50\n00A123\n"},
		{name: "zeros that mean nothing", schema: column("v:decimal", trailingZeros), xml: values("12", "1.50", "100.0", "0"), want: "120000\n1.5000\n100.00\n000000\n"},
		{name: "zeros that count", schema: column("v:int", trailingZeros), xml: values("120"), code: "value-looks-padded", says: `"12"`},
		{name: "zeros of an exponent", schema: column("v:double", trailingZeros), xml: values("1.5E10"), code: "value-looks-padded"},
		{name: "zero that starts a code", schema: column("v", zeros), xml: values("0A1"), code: "value-looks-padded"},
		{name: "text that ends as its padding", schema: column("v", stars), xml: values("A*"), code: "value-looks-padded"},
		{name: "filler", schema: column("v", stars), xml: values("***", "*A"), want: "******\n*A****\n"},
		{name: "padding accepted", schema: column("v", stars), options: accepting("value-looks-padded:v"), xml: values("A*"), want: "A*****\n"},
		{name: "data spells a later tag", schema: closed, xml: values("A") + "<R><v>END</v></R><End><n>2</n></End>", code: "value-looks-like-tag", says: "record End"},
		{name: "data spells an optional tag", schema: opened, xml: values("H", "B"), code: "value-looks-like-tag"},
		{name: "data spells a tag that cannot stand there", schema: opened, xml: values("B", "H"), want: "B\nH\n"},
		{name: "data lengthens a tag", schema: extended, xml: values("B1"), code: "value-looks-like-tag"},
		{name: "tag accepted", schema: extended, options: accepting("value-looks-like-tag:R"), xml: values("B1"), want: "AB1\n"},
		{name: "more rows than maxOccurs", schema: pairs, xml: "<R><a>1</a></R>\n <!-- x --><R><b>2</b></R>", want: "1,\n,2\n"},
		{name: "columns", schema: rows(rec("R", positional, fld("a", width(3)), fld("b", width(4), zeros), fld("c?", width(2), `pos_offset="1"`))), xml: "<R><a>é</a><b>12</b></R>", want: "é  0012   \n"},
		{name: "columns of bytes", schema: xsd(`count_positions_by_byte="true"`, rec("Doc", lines, columns)), xml: "<R><a>é</a><b>éa</b></R>", want: "ééa \n"},
		{name: "no padding that would become data", schema: xsd(`allow_early_termination="true"`, rec("Doc", lines, rec("R", positional, fld("a", width(4), `pad_char_type="none"`)))), xml: "<R><a>1</a></R>", want: "1\n"},
		{name: "tag in an empty field", schema: tagged, xml: "<R><a>1</a><b>2</b></R>", want: "1TT2\n"},
		{name: "tag in a gap", schema: rows(rec("R", positional+tag("TT"), fld("a", width(1), `pos_offset="3"`))), xml: "<R><a>1</a></R>", want: "TT 1\n"},
		{name: "tag alone", schema: rows(rec("R", positional+tag("TT")+`tag_offset="1"`)), xml: "<R/>", want: " TT\n"},
		{name: "tag overwritten", schema: tagged, xml: "<R><k>XX</k></R>", code: "tag-overwritten"},
		{name: "minimum width", schema: rows(fld("n", zeros, `min_length_with_pad="4"`)), xml: "<n>12</n>", want: "0012\n"},
		{name: "wraps", schema: quotes, xml: `<R><a>x,"y"</a><b/></R>`, want: `"x,""y""",""` + "\n"},
		{name: "escapes", schema: rows(rec("R", csv+`escape_char_type="char" escape_char="?"`, flds("a b"))), xml: "<R><a>1,?</a><b>2</b></R>", want: "1?,??,2\n"},
		{name: "repeating delimiter", schema: rows(rec("R", by("|", "postfix")+`repeating_delimiter_type="char" repeating_delimiter="~"`, flds("a+ b"))), xml: "<R><a>1</a><a>2</a><b>3</b></R>", want: "1~2|3|\n"},
		{name: "dates", schema: rows(fld("d:date+", `datetime_format="dd.MM.yy"`)), xml: "<d>2024-02-03</d><d>2024-02-04T23:30:00.5-05:00</d><d/>", want: "03.02.24\n04.02.24\n\n"},
		{name: "bad date", schema: rows(fld("d:date", `datetime_format="ddMMyy"`)), xml: "<d>030224</d>", code: "bad-date"},
		{name: "decimal comma", schema: rows(rec("R", by(";", "infix"), flds("a n:decimal"))), options: AssembleOptions{DecimalComma: true}, xml: "<R><a>1.5</a><n>1.5</n></R>", want: "1.5;1,5\n"},
		{name: "case", schema: xsd(`case="upper"`, rec("Doc", lines+tag("t"), fld("a"))), xml: "<a>zoë</a>", want: "tZOË\n"},
		{name: "restricted", schema: strings.Replace(oneLine, `standard="Flat File" />`, `standard="Flat File"><b:restrictedCharacterRanges><b:interval start="0x23" end="%"/></b:restrictedCharacterRanges></b:schemaInfo>`, 1),
			xml: "<text>5$</text>", code: "restricted-character"},
		{name: "too long", schema: rows(columns), xml: "<R><b>Annette</b></R>", code: "value-too-long", says: "field b has 7 characters, but its column has only 4"},
		{name: "too long only by its padding", schema: rows(columns), xml: "<R><b>Ann    </b></R>", want: "  Ann \n"},
		{name: "cut in BizTalk", schema: rows(rec("R", positional, fld("a", width(2)), fld("b", width(2), zeros))), options: strict, xml: "<R><a>abc</a><b>123</b></R>", want: "ab23\n", code: "value-too-long"},
		{name: "unshielded delimiter", schema: pairs, xml: "<R><b>x,y</b></R>", code: "unshielded-delimiter", says: "wrap_char"},
		{name: "unshielded line end", schema: rows(columns), xml: "<R><b>x\ny</b></R>", code: "unshielded-delimiter", says: "LF"},
		{name: "half a delimiter", schema: rows(rec("R", by("||", "infix"), flds("a b"))), xml: "<R><a>x|</a></R>", code: "unshielded-delimiter"},
		{name: "unshielded in BizTalk", schema: pairs, options: strict, xml: "<R><a>x,y</a></R>", want: "x,y,\n", code: "unshielded-delimiter"},
		{name: "not in the code page", schema: pairs, options: AssembleOptions{Encoding: encoding("1252")}, xml: "<R><a>é山</a></R>", code: "character-not-in-encoding", says: "U+5C71"},
		{name: "unknown element", schema: rows(rec("R", csv, flds("name"))), xml: "<R><nmae/></R>", code: "no-place-in-layout", says: "did you mean name?"},
		{name: "unknown attribute", schema: pairs, xml: `<R z="1"/>`, code: "no-place-in-layout"},
		{name: "attribute of a field", schema: pairs, xml: `<R><a z="1"/></R>`, code: "no-place-in-layout"},
		{name: "nil", schema: pairs, xml: `<R xmlns:i="http://www.w3.org/2001/XMLSchema-instance"><a i:nil="true"/></R>`, want: ",\n"},
		{name: "element in a field", schema: pairs, xml: "<R><a><z/></a></R>", code: "no-place-in-layout"},
		{name: "text in a record", schema: pairs, xml: "<R>lost</R>", code: "no-place-in-layout"},
		{name: "out of order", schema: pairs, xml: "<R><b/><a/></R>", code: "no-place-in-layout", says: "order"},
		{name: "wrong namespace", schema: pairs, xml: `<R xmlns="urn:x"/>`, code: "no-place-in-layout", says: "urn:x"},
	} {
		t.Run(c.name, func(t *testing.T) {
			layout := compile(t, c.schema)
			root := layout.Root().Name.Local
			out, found, err := layout.NewAssembler(c.options).Append([]byte(">"), parseXML(t, "<"+root+">"+c.xml+"</"+root+">"))
			if string(out) != ">"+dos(c.want) {
				t.Errorf("got %q, want %q", out[1:], dos(c.want))
			}
			found = append(found, diag.From(err)...)
			if c.code == "" && len(found) > 0 || c.code != "" && (len(found) != 1 || found[0].Code != c.code || !strings.Contains(found[0].Render(), c.says)) {
				t.Errorf("got %v, want %q saying %q", found, c.code, c.says)
			}
		})
	}
}

func TestAssemblerReportsSpans(t *testing.T) {
	got := map[string]diag.Span{}
	a := compile(t, pairs).NewAssembler(AssembleOptions{})
	note := func(n xmldoc.Node, span diag.Span) { got[n.Name().Local] = span }
	if _, err := a.Locate(parseXML(t, "<Doc><R><a>1</a><b>22</b></R></Doc>"), note); err != nil || got["b"] != at(2, 4) || got["R"] != at(0, 4) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAssemblerMasksValues(t *testing.T) {
	restricted := `standard="Flat File"><b:restrictedCharacterRanges><b:interval start="ж" end="ж"/></b:restrictedCharacterRanges></b:schemaInfo>`
	for _, c := range []struct{ schema, xml string }{
		{pairs, "<R>жж</R>"},
		{pairs, "<R><a>ж</a></R>"},
		{strings.Replace(pairs, `standard="Flat File" />`, restricted, 1), "<R><a>ж</a></R>"},
		{rows(fld("d:date", `datetime_format="ddMMyy"`)), "<d>жж</d>"},
		{rows(fld("n:int")), "<n>ж,ж</n>"},
		{rows(rec("R", positional, fld("a", width(4), `pad_char_type="char" pad_char="*"`))), "<R><a>é*</a></R>"},
		{rows(rec("R", positional+tag("T"), fld("a", width(1)))), "<R><a>é</a></R>"},
	} {
		layout := compile(t, c.schema)
		root := layout.Root().Name.Local
		_, _, err := layout.NewAssembler(AssembleOptions{Encoding: encoding("1252"), DecimalComma: true}).Append(nil, parseXML(t, "<"+root+">"+c.xml+"</"+root+">"))
		if err == nil {
			t.Fatalf("%s is written", c.xml)
		}
		d := diag.From(err)[0]
		d.Mask()
		if got := d.Render(); strings.ContainsAny(got, "жé") || strings.Contains(got, "0436") {
			t.Errorf("%s: %s", c.xml, got)
		}
	}
}
