package flatfile

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
)

var (
	pairs    = rows(rec("R", csv, flds("a b")))
	allPairs = rows(rec("R+", csv, flds("a b")))
	quotes   = rows(rec("R", csv, fld("a", quoted), fld("b", quoted)))
	columns  = rec("R", positional, fld("a", width(2)), fld("b", width(4)))
	orders   = rows(rec("H", tag("H")+by(",", "prefix"), flds("id")), rec("L+", tag("L")+by(",", "prefix"), flds("a b")))
	invoices = xsd("", rec("Inv", lines+tag("INV"), fld("id"), rec("To", tag("TO")+by(",", "prefix"), flds("name")), rec("I+", positional, fld("a", width(2)), fld("b", width(2)))))
	endLine  = xsd("", rec("End", lines, rec("T", tag("END")+by(",", "prefix"), flds("n"))))
	oneLine  = xsd("", rec("One", lines, fld("text")))
	nines    = xsd("", rec("End", lines, rec("T", positional+tag("9"), fld("k", width(1)), fld("n", width(4)), fld("sum", width(7)))))
	sixes    = rows(rec("R", positional+tag("6"), fld("k", width(1)), fld("v", width(11))))
)

type readCase struct {
	name, header, body, trailer string
	options                     Options
	in                          string
	want                        []string
	warnings                    string
	// fails is the code of the first error, and says are pieces of its text.
	fails string
	says  []string
	// fixed says that the error's fix makes the input pass.
	fixed bool
}

func (c readCase) compile(t tester) Options {
	o := c.options
	o.Header, o.Body, o.Trailer = compile(t, c.header), compile(t, c.body), compile(t, c.trailer)
	return o
}

func (c readCase) check(t *testing.T) {
	got := read(t, c.compile(t), c.in)
	if diff := cmp.Diff(c.want, got.Items, cmpopts.EquateEmpty()); diff != "" && (c.fails == "" || c.want != nil) {
		t.Errorf("items (-want +got):\n%s%s", diff, strings.Join(got.Problems, ""))
	}
	if warnings := strings.Join(slices.Sorted(slices.Values(got.Warnings)), " "); warnings != c.warnings {
		t.Errorf("warnings are %q, want %q", warnings, c.warnings)
	}
	if c.fails == "" {
		if len(got.errors) > 0 && !c.options.Recoverable {
			t.Errorf("failed: %s", got.Problems[0])
		}
		return
	}
	if len(got.errors) == 0 || got.errors[0].Code != c.fails {
		t.Fatalf("got %q and %s, want the error %s", got.Items, got.Problems, c.fails)
	}
	t.Log(got.Problems[0])
	for _, piece := range c.says {
		if !strings.Contains(got.Problems[0], piece) {
			t.Errorf("the error does not say %q", piece)
		}
	}
	if c.fixed {
		c.body = applyFix(t, c.body, got.errors[0].Fix)
		if again := read(t, c.compile(t), c.in); len(again.errors) > 0 {
			t.Errorf("after the fix: %s", again.Problems[0])
		}
	}
}

func applyFix(t *testing.T, text string, fix *diag.Fix) string {
	if fix == nil || len(fix.Edits) == 0 {
		t.Fatal("there is no edit to apply")
	}
	for _, edit := range slices.SortedStableFunc(slices.Values(fix.Edits), func(a, b diag.Edit) int { return b.Span.Start - a.Span.Start }) {
		text = text[:edit.Span.Start] + edit.Text + text[edit.Span.End:]
	}
	return text
}

func checkAll(t *testing.T, cases []readCase) {
	for _, c := range cases {
		t.Run(c.name, c.check)
	}
}

func items(outlines ...string) []string { return outlines }

func encoding(name string) *charset.Encoding {
	found, err := charset.Lookup(name)
	if err != nil {
		panic(err)
	}
	return found
}

var (
	bizTalk     = Options{BizTalk: true}
	recoverable = Options{Recoverable: true}
)

func accepting(entries ...string) Options { return Options{Accept: entries} }

var layoutCases = []readCase{
	{name: "a message a row", body: pairs, in: dos("1,2\n,4\n"), want: items("Doc(R(a=1 b=2))", "Doc(R(a= b=4))")},
	{name: "a message a file", body: allPairs, in: dos("1,2\n3,4\n"), want: items("Doc(R(a=1 b=2) R(a=3 b=4))")},
	{name: "a message each two rows", body: rows(rec("R{1,2}", csv, flds("a b"))), in: dos("1,2\n3,4\n5,6\n"), want: items("Doc(R(a=1 b=2) R(a=3 b=4))", "Doc(R(a=5 b=6))")},
	{name: "empty file", body: pairs},
	{name: "tagged groups", body: orders, in: dos("H,1\nL,a,b\nL,c,d\nH,2\nL,e,f\n"), want: items("Doc(H(id=1) L(a=a b=b) L(a=c b=d))", "Doc(H(id=2) L(a=e b=f))")},
	{name: "tagged root", body: invoices, in: dos("INV1\nTO,x\naabb\nINV22\nTO,y\nccdd\n"), want: items("Inv(id=1 To(name=x) I(a=aa b=bb))", "Inv(id=22 To(name=y) I(a=cc b=dd))")},
	{name: "child orders", body: rows(rec("P", by(";", "prefix"), flds("a b")), rec("Q", by(";", "postfix"), flds("a b")), rec("T", tag("T")+`child_delimiter_type="char" child_delimiter=";"`, flds("a"))),
		in: dos(";1;2\n3;4;\nT;5\n"), want: items("Doc(P(a=1 b=2) Q(a=3 b=4) T(a=5))")},
	{name: "schema defaults", body: xsd(`child_delimiter_type="hex" default_child_delimiter="0x7C" default_child_order="prefix" pad_char_type="char" default_pad_char="*"`,
		rec("Doc", lines, rec("R", `child_delimiter_type="default" child_order="default"`, flds("a b")))), in: dos("|1**|2 \n"), want: items("Doc(R(a=1 b=2 ))")},
	{name: "hex in one word", body: xsd("", rec("Doc", `child_delimiter_type="hex" child_delimiter="0x0D0A" child_order="postfix"`, fld("a"))), in: dos("x\n"), want: items("Doc(a=x)")},
	{name: "long delimiters", body: rows(rec("R", by("¤|", "infix"), flds("a b"))), in: dos("é¤¤|§\n"), want: items("Doc(R(a=é¤ b=§))")},
	{name: "longest delimiter wins", body: xsd("", rec("Doc", by("~~", "postfix"), rec("R", by("~", "infix"), flds("a b?")))), in: "1~~2~3~~", want: items("Doc(R(a=1))", "Doc(R(a=2 b=3))")},
	{name: "many delimiters", body: rows(rec("R", by("|", "infix"), rec("S", by("^", "infix"), rec("U", by("+", "infix"), flds("a b")), fld("c")), fld("d"))),
		in: dos("aaaaaaaaaa+b^cccccccccc|d\n"), want: items("Doc(R(S(U(a=aaaaaaaaaa b=b) c=cccccccccc) d=d))")},
	{name: "control delimiters", body: xsd("", rec("Doc", `child_delimiter_type="hex" child_delimiter="0x1E" child_order="postfix"`, rec("R", `child_delimiter_type="hex" child_delimiter="0x1F"`, flds("a b")))),
		in: "1\x1f2\x1e3\x1f4\x1e", want: items("Doc(R(a=1 b=2))", "Doc(R(a=3 b=4))")},
	{name: "repeating delimiter", body: rows(rec("R", by("|", "infix")+`repeating_delimiter_type="char" repeating_delimiter="~"`, flds("a b+ c"))), in: dos("a|1~2|c\n"), want: items("Doc(R(a=a b=1 b=2 c=c))")},
	{name: "repeating field", body: rows(rec("R", csv, flds("a+"))), in: dos(",2,\n"), want: items("Doc(R(a= a=2 a=))")},
	{name: "optional fields", body: rows(rec("R", csv, flds("a b? c?"))), in: dos("1,,3\n1\n"), want: items("Doc(R(a=1 b= c=3))", "Doc(R(a=1))")},
	{name: "escapes", body: rows(rec("R", csv+`escape_char_type="char" escape_char="\"`, flds("a b"))), in: "1\\,\\\\\\x,2\\\r\n3\r\n", want: items("Doc(R(a=1,\\x b=2\r\n3))")},
	{name: "wraps", body: quotes, in: "\"1,\n2\" ,x\"y\r\n\"\",\"\r\n\"\r\n", want: items("Doc(R(a=1,\n2 b=x\"y))", "Doc(R(a= b=\r\n))")},
	{name: "escape inside wraps", body: rows(rec("R", csv+`escape_char_type="char" escape_char="\"`, fld("a", quoted))), in: dos(`"a\"b\\"` + "\n"), want: items(`Doc(R(a=a"b\))`)},
	{name: "padding before a wrap", body: rows(rec("R", csv, fld("a"), fld("b", quoted, `justification="right"`), fld("c"))), in: dos("1,  \"2,3\",4444444444\n"), want: items("Doc(R(a=1 b=2,3 c=4444444444))")},
	{name: "padding", body: rows(rec("R", positional, fld("a", width(3)), fld("b", width(4), zeros), fld("c", width(2), `pad_char_type="none" pos_offset="1"`))), in: dos(" x 0120#y \n"), want: items("Doc(R(a= x b=120 c=y ))")},
	{name: "positions count UTF-16 units", body: rows(columns), in: dos("éé😀x \n"), want: items("Doc(R(a=éé b=😀x))")},
	{name: "positions count bytes", body: xsd(`count_positions_by_byte="true"`, rec("Doc", lines, columns)), in: dos("éaéb\n"), want: items("Doc(R(a=é b=aéb))")},
	{name: "a split character starts the next field", body: xsd(`count_positions_by_byte="true"`, rec("Doc", lines, columns)), options: Options{Encoding: encoding("932")}, in: dos("a山田b\n"), want: items("Doc(R(a=a b=山田b))")},
	{name: "tag at an offset", body: rows(group("choice", rec("X", positional+tag("X")+`tag_offset="2"`, fld("a", width(3))), rec("Y", positional+tag("Y")+`tag_offset="2"`, fld("a", width(3))))),
		in: dos("é1Y\n02X\n"), want: items("Doc(Y(a=é1Y))", "Doc(X(a=02X))")},
	{name: "nested positional", body: rows(rec("R", positional, fld("a", width(1)), rec("N{2,2}", positional, fld("b", width(1))), fld("c*", width(2)))), in: dos("abcddee\n"), want: items("Doc(R(a=a N(b=b) N(b=c) c=dd c=ee))")},
	{name: "no line ends", body: xsd("", columns), in: "01Ann 02Bo  ", want: items("R(a=01 b=Ann)", "R(a=02 b=Bo)")},
	{name: "a column for the line end", body: xsd("", rec("R", positional, fld("a", width(2)), fld("end", width(2)))), in: dos("01\n02\n"), want: items("R(a=01 end=\r\n)", "R(a=02 end=\r\n)")},
	{name: "a column for the CR", body: xsd("", rec("Doc", lfLinesXSD, rec("R", positional, fld("a", width(2)), fld("cr", width(1))))), in: dos("01\n02\n"), want: items("Doc(R(a=01 cr=\r))", "Doc(R(a=02 cr=\r))")},
	{name: "early termination", body: xsd(`allow_early_termination="true"`, rec("Doc", lines, columns)), in: dos("01A\n02\n"), want: items("Doc(R(a=01 b=A))", "Doc(R(a=02 b=))")},
	{name: "optional fields vanish", body: xsd(`allow_early_termination="true" early_terminate_optional_fields="true"`, rec("Doc", lines, rec("R", positional, fld("a", width(2)), fld("b?", width(2)), fld("c?", width(2))))),
		in: dos("1\n11b\n11bb\n"), want: items("Doc(R(a=1))", "Doc(R(a=11 b=b))", "Doc(R(a=11 b=bb))")},
	{name: "attributes", body: rows(rec("R", csv, fld("b", `sequence_number="2"`), fld("d", `sequence_number="4"`), fld("@c", `sequence_number="3"`), fld("@a", `sequence_number="1"`), fld("@e?", `sequence_number="5"`))),
		in: dos("1,2,3,4\n1,2,3,4,5\n"), want: items("Doc(R(@a=1 @c=3 b=2 d=4))", "Doc(R(@a=1 @c=3 @e=5 b=2 d=4))")},
	{name: "empty nodes suppressed", body: xsd(`suppress_empty_nodes="true"`, rec("Doc", lines, rec("R", csv, fld("a"), rec("S", by("|", "infix"), flds("b c")), fld("d")))), in: dos(",|,4\n"), want: items("Doc(R(d=4))")},
	{name: "choices of optional records", body: rows(group("choice+", rec("A?", tag("A")+csv, flds("v")), rec("BB", tag("BB")+csv, flds("v")), group("sequence", rec("B", tag("B")+csv, flds("v")), rec("C", tag("C"))))),
		in: dos("BB1\nA2\nB3\nC\nA4\n"), want: items("Doc(BB(v=1) A(v=2) B(v=3) C= A(v=4))")},
	{name: "many tags", body: rows(rec("H", tag("H")), rec("A?", tag("A")+by("=", "prefix"), flds("v")), rec("AB*", tag("AB")+csv, flds("v")), rec("C?", tag("C")), rec("A2?", tag("A")+csv, flds("v")),
		group("choice", rec("Z", tag("Z")), rec("ZZ", tag("ZZ")), rec("Y", tag("Y")), fld("other"))),
		in: dos("H\nAB1\nAB2\nA3\nZZ\nH\nA=4\nC\nX\nH\nY\n"), want: items("Doc(H= AB(v=1) AB(v=2) A2(v=3) ZZ=)", "Doc(H= A(v=4) C= other=X)", "Doc(H= Y=)")},
	{name: "a tag that starts another", body: rows(rec("A?", tag("id")+by("=", "prefix"), flds("v?")), rec("B", tag("idx")+by("=", "prefix"), flds("v"))), in: dos("idx=1\n"), want: items("Doc(B(v=1))")},
	{name: "groups that share the line end", body: rows(rec("G+", infixLines, rec("A", tag("A")+csv, flds("v")), rec("Bs?", infixLines, rec("B*", tag("B")+csv, flds("v")))), rec("Z", tag("Z"))),
		in: dos("A1\nA2\nB3\nB4\nZ\n"), want: items("Doc(G(A(v=1)) G(A(v=2) Bs(B(v=3) B(v=4))) Z=)")},
	{name: "complexity leaves enough", body: xsd(`parser_optimization="complexity"`, rec("Doc", by(",", "prefix"), flds("a? b? c?"), rec("R", csv, flds("x y")))), in: ",1,2,3", want: items("Doc(a=1 R(x=2 y=3))")},
	{name: "speed takes all", body: xsd("", rec("Doc", by(",", "prefix"), flds("a? b? c?"), rec("R", csv, flds("x y")))), options: bizTalk, in: ",1,2,3", want: items("Doc(a=1 b=2 c=3)"), warnings: "record-starved"},
	{name: "complexity inside a line", body: xsd(`parser_optimization="complexity"`, rec("Doc", lines, rec("R+", csv, flds("a? b")))), in: dos("1\n2,3\n"), want: items("Doc(R(b=1) R(a=2 b=3))")},
	{name: "infix root", body: xsd("", rec("Doc", infixLines, rec("R+", csv, flds("a b?")))), in: dos("1,2\n3\n"), want: items("Doc(R(a=1 b=2) R(a=3))")},
	{name: "infix root broken up", body: xsd(`allow_message_breakup_of_infix_root="true"`, rec("Doc", infixLines, rec("R", csv, flds("a b")))), in: dos("1,2\n3,4"), want: items("Doc(R(a=1 b=2))", "Doc(R(a=3 b=4))")},
	{name: "a record as the root", body: xsd("", rec("R", csv, flds("a b"))), in: dos("1,2\n3,4\n"), want: items("R(a=1 b=2)", "R(a=3 b=4)"), warnings: "infix-root"},
	{name: "the file as one field", body: xsd("", rec("Doc", "", fld("all"))), in: "a\r\nb\n", want: items("Doc(all=a\r\nb\n)")},
	{name: "dates", body: rows(rec("R", csv, fld("d:date", `datetime_format="dd.MM.yyyy"`), fld("t:dateTime", `datetime_format="yyMMddHHmm"`), fld("h:time", `datetime_format="HHmm"`), fld("y:gYear", `datetime_format="yy"`), fld("z:dateTime", `datetime_format="yyyyMMdd HH:mmzzz"`))),
		options: accepting("empty-row"), in: dos(",,,,\n03.02.2024,2402031405,0930,24,20240203 14:05+01:00\n"), want: items("Doc(R(d= t= h= y= z=))", "Doc(R(d=2024-02-03 t=2024-02-03T14:05:00 h=09:30:00 y=2024 z=2024-02-03T14:05:00+01:00))")},
	{name: "month names by culture", body: xsd(`culture="de-DE"`, rec("Doc", lines, fld("d:date", `datetime_format="d MMMM yyyy"`))), in: dos("3 März 2024\n"), want: items("Doc(d=2024-03-03)")},
	{name: "decimal comma", body: rows(rec("R", by(";", "infix"), flds("name n:decimal"))), options: Options{DecimalComma: true}, in: dos("a, b.;1,5\n"), want: items("Doc(R(name=a, b. n=1.5))")},
	{name: "header and trailer", header: oneLine, body: pairs, trailer: xsd("", rec("End", infixLines, fld("n"))), in: dos("head\n1,2\n7\n"), want: items("One(text=head)", "Doc(R(a=1 b=2))", "End(n=7)")},
	{name: "filler", body: sixes, trailer: nines, options: Options{Filler: "999999999999"}, in: dos("6aaaaaaaaaaa\n900010000005\n999999999999\n999999999999\n"),
		want: items("Doc(R(k=6 v=aaaaaaaaaaa))", "End(T(k=9 n=0001 sum=0000005))", dos("filler 999999999999\n999999999999\n"))},
}

func TestLayouts(t *testing.T) { checkAll(t, layoutCases) }

func TestDeparturesFromBizTalk(t *testing.T) {
	two := items("Doc(R(a=1 b=2))", "Doc(R(a=3 b=4))")
	early := xsd(`allow_early_termination="true"`, rec("Doc", lines, rec("R", positional, fld("a", width(2)), fld("b?", width(2)))))
	zero := rows(fld("n:int", zeros))
	checkAll(t, []readCase{
		{name: "LF for CRLF", body: pairs, in: "1,2\n3,4\n", want: two, warnings: "line-end-differs"},
		{name: "CR for CRLF", body: pairs, in: "1,2\r3,4\r", want: two, warnings: "line-end-differs"},
		{name: "CRLF for LF", body: xsd("", rec("Doc", lfLinesXSD, rec("R", csv, flds("a b")))), in: dos("1,2\n3,4\n"), want: two, warnings: "line-end-differs"},
		{name: "LF in BizTalk", body: pairs, options: bizTalk, in: "1,2\n3,4\n", fails: "line-end-differs", says: items("in.txt:1:4", "LF"), fixed: true},
		{name: "CR kept in BizTalk", body: xsd("", rec("Doc", lfLinesXSD, fld("a"))), options: bizTalk, in: dos("1\n"), want: items("Doc(a=1\r)"), warnings: "line-end-in-field"},
		{name: "CRLF in quotes in an LF file", body: quotes, in: "\"1\r\n\",2\n3,4\n", want: items("Doc(R(a=1\r\n b=2))", two[1]), warnings: "line-end-differs"},
		{name: "converted twice", body: pairs, in: "1,2\r\r\n3,4\r\r\n", want: two, warnings: "line-end-differs"},
		{name: "no final line end", body: pairs, in: dos("1,2\n3,4"), want: two, warnings: "no-final-line-end"},
		{name: "no final line end in BizTalk", body: pairs, options: bizTalk, in: dos("1,2\n3,4"), fails: "no-final-line-end"},
		{name: "no final line end after a tilde", body: xsd("", rec("Doc", `child_delimiter_type="hex" child_delimiter="0x7E 0x0D 0x0A" child_order="postfix"`, rec("R", csv, flds("a b")))), in: dos("1,2~\n3,4~"), want: two, warnings: "no-final-line-end"},
		{name: "blank lines", body: pairs, in: dos("\n1,2\n\n  \n3,4\n\n"), want: two, warnings: "blank-line"},
		{name: "blank lines inside a message", body: allPairs, in: dos("1,2\n\n \t\n3,4\n\n"), want: items("Doc(R(a=1 b=2) R(a=3 b=4))"), warnings: "blank-line"},
		{name: "spaces between tagged lines", body: orders, in: dos("H,1\n \nL,a,b\n \nL,c,d\n"), want: items("Doc(H(id=1) L(a=a b=b) L(a=c b=d))"), warnings: "blank-line"},
		{name: "blank lines under an infix root", body: xsd("", rec("Doc", infixLines, rec("R+", csv, flds("a b")))), in: dos("1,2\n\n3,4\n\n"), want: items("Doc(R(a=1 b=2) R(a=3 b=4))"), warnings: "blank-line"},
		{name: "blank line before the header and after the trailer", header: endLine, body: pairs, trailer: oneLine, in: dos("\nEND,1\nx\n\n"), want: items("End(T(n=1))", "One(text=x)"), warnings: "blank-line"},
		{name: "a blank line that a record takes", body: rows(rec("R+", csv, flds("a b")), fld("gap"), rec("S", csv, flds("c d"))), in: dos("1,2\n\n3,4\n"), want: items("Doc(R(a=1 b=2) gap= S(c=3 d=4))")},
		{name: "blank line in BizTalk", body: pairs, options: bizTalk, in: dos("1,2\n\n"), fails: "blank-line"},
		{name: "line ends that the schema lacks", body: xsd("", columns), in: dos("01Ann \n02Bo  \n"), want: items("R(a=01 b=Ann)", "R(a=02 b=Bo)"), warnings: "blank-line"},
		{name: "optional columns without their flag", body: early, in: dos("01\n"), want: items("Doc(R(a=01))"), warnings: "record-too-short"},
		{name: "optional columns in BizTalk", body: early, options: bizTalk, in: dos("01\n"), fails: "record-too-short", fixed: true},
		{name: "Ctrl-Z", body: pairs, in: dos("1,2\n3,4\n\x1a"), want: two, warnings: "final-ctrl-z"},
		{name: "Ctrl-Z in BizTalk", body: pairs, options: bizTalk, in: dos("1,2\n\x1a"), fails: "final-ctrl-z"},
		{name: "the trailer is the trailer", body: pairs, trailer: endLine, in: dos("1,2\nEND,1\n"), want: items("Doc(R(a=1 b=2))", "End(T(n=1))"), warnings: "trailer-fits-body"},
		{name: "even after a repeating record", body: allPairs, trailer: endLine, in: dos("1,2\nEND,1\n"), want: items("Doc(R(a=1 b=2))", "End(T(n=1))"), warnings: "trailer-fits-body"},
		{name: "even without a tag", body: allPairs, trailer: oneLine, in: dos("1,2\n3,4\n5,6\n7,8\nEND,4\n"), want: items("Doc(R(a=1 b=2) R(a=3 b=4) R(a=5 b=6) R(a=7 b=8))", "One(text=END,4)"), warnings: "trailer-fits-body"},
		{name: "a tagged row is no untagged trailer", body: orders, trailer: oneLine, in: dos("H,1\nL,a,b\nL,c,d\n"), fails: "missing-trailer"},
		{name: "the trailer in BizTalk", body: pairs, trailer: endLine, options: bizTalk, in: dos("1,2\nEND,1\n"), fails: "missing-trailer", says: items("swallow")},
		{name: "doubled wrap", body: quotes, in: dos(`"a""b",""""` + "\n"), want: items(`Doc(R(a=a"b b="))`), warnings: "doubled-wrap"},
		{name: "doubled wrap in BizTalk", body: quotes, options: bizTalk, in: dos(`"a""b",c` + "\n"), fails: "unpaired-wrap", says: items("doubled")},
		{name: "zeros", body: zero, in: dos("000\n"), want: items("Doc(n=0)"), warnings: "zero-padding"},
		{name: "zeros in BizTalk", body: zero, options: bizTalk, in: dos("000\n"), want: items("Doc(n=)")},
	})
}

func TestRecovery(t *testing.T) {
	cases := []readCase{
		{name: "each bad row", body: pairs, in: dos("1,2\nx\ny\n3,4\n"), want: items("Doc(R(a=1 b=2))", dos("!missing-field x\n"), dos("!missing-field y\n"), "Doc(R(a=3 b=4))")},
		{name: "a bad last line fails its whole message", body: orders, in: dos("H,1\nL,a,b\nL,c\nL,e,f\nH,2\nL,g,h\n"), want: items(dos("!missing-field H,1\nL,a,b\nL,c\nL,e,f\n"), "Doc(H(id=2) L(a=g b=h))")},
		{name: "so does one without a tag", body: invoices, in: dos("INV1\nTO,x\naabb\ncc\nINV22\nTO,y\nccdd\n"), want: items(dos("!record-too-short INV1\nTO,x\naabb\ncc\n"), "Inv(id=22 To(name=y) I(a=cc b=dd))")},
		{name: "a bad first line fails only its own", body: invoices, in: dos("INV1\nTO,x\naabb\nIXV22\nTO,y\nccdd\nINV33\nTO,z\neeff\n"),
			want: items("Inv(id=1 To(name=x) I(a=aa b=bb))", dos("!unexpected-record IXV22\nTO,y\nccdd\n"), "Inv(id=33 To(name=z) I(a=ee b=ff))")},
		{name: "a message cut short", body: orders, in: dos("H,1\nH,2\nL,g,h\n"), want: items(dos("!unexpected-record H,1\n"), "Doc(H(id=2) L(a=g b=h))")},
		{name: "no part of a file passes for the whole", body: allPairs, trailer: endLine, in: dos("1,2\nx\n3,4\nEND,3\n"), want: items(dos("!missing-field 1,2\nx\n3,4\n"), "End(T(n=3))"), warnings: "trailer-fits-body"},
		{name: "messages known by their last line", body: rows(rec("L+", tag("L")+by(",", "prefix"), flds("a b")), rec("Z", tag("Z"))), in: dos("L,1\nL,2,3\nZ\nL,4,5\nZ\n"),
			want: items(dos("!missing-field L,1\nL,2,3\nZ\n"), "Doc(L(a=4 b=5) Z=)")},
		{name: "an open quote", body: quotes, in: dos("\"1,2\n\"3\",4\n"), want: items(dos("!unpaired-wrap \"1,2\n"), "Doc(R(a=3 b=4))")},
		{name: "invalid bytes", body: rows(columns), in: dos("01Zo\xeb \n02B\x01  \n03Cy  \n"), want: items(dos("!invalid-encoding 01Zo\xeb \n"), dos("!forbidden-character 02B\x01  \n"), "Doc(R(a=03 b=Cy))")},
		{name: "no line ends", body: xsd("", rec("R", positional+tag("A"), fld("a", width(3)))), in: "A01X02A03A", want: items("R(a=A01)", "!unexpected-record X02", "R(a=A03)", "!record-too-short A")},
		{name: "a long line where the schema has no line end", body: xsd("", columns), in: dos("01Ann \n02Bobby\n03Cy  \n"), want: items("R(a=01 b=Ann)", dos("!record-too-long 02Bobby\n"), "R(a=03 b=Cy)"), warnings: "blank-line"},
		{name: "a damaged tag in the last line", body: orders, in: dos("H,1\nL,a,b\nl,c,d\nH,2\nL,g,h\nl,i,j\n"), want: items(dos("!unexpected-record H,1\nL,a,b\nl,c,d\n"), dos("!unexpected-record H,2\nL,g,h\nl,i,j\n"))},
		{name: "two damaged lines may belong to two messages", body: invoices, in: dos("INV1\nTO,x\naabb\ncc\nIXV22\nTO,y\nccdd\n"), want: items(dos("!record-too-short INV1\nTO,x\naabb\ncc\nIXV22\nTO,y\nccdd\n"))},
		{name: "a damaged line that fits a first line without a tag", body: rows(rec("H", csv, flds("a b")), rec("L+", tag("L")+by(",", "prefix"), flds("v"))), in: dos("1,2\nL,x\nl,y\n3,4\nL,z\n"),
			want: items(dos("!unexpected-record 1,2\nL,x\nl,y\n"), "Doc(H(a=3 b=4) L(v=z))")},
		{name: "a line inside quotes", body: quotes, in: dos("\"a \"b\" c\",\"x\n1,2\ny\"\n3,4\n"), want: items(dos("!unpaired-wrap \"a \"b\" c\",\"x\n1,2\ny\"\n"), "Doc(R(a=3 b=4))")},
		{name: "quotes in a surplus field", body: quotes, in: dos("1,\"2\",\"x\n5,6\ny\"\n3,4\n"), want: items(dos("!leftover-text 1,\"2\",\"x\n5,6\ny\"\n"), "Doc(R(a=3 b=4))")},
		{name: "quotes after a surplus delimiter", body: quotes, in: dos("1,2,\"x\n5,6\ny\"\n3,4\n"), want: items(dos("!extra-fields 1,2,\"x\n5,6\ny\"\n"), "Doc(R(a=3 b=4))")},
		{name: "the same under an infix root", body: xsd(`allow_message_breakup_of_infix_root="true"`, rec("Doc", infixLines, rec("R", csv, fld("a", quoted), fld("b", quoted)))), in: dos("1,2,\"x\n5,6\ny\"\n3,4"),
			want: items(dos("!extra-fields 1,2,\"x\n5,6\ny\"\n"), "Doc(R(a=3 b=4))")},
		{name: "quotes inside quotes", body: quotes, in: dos("1,\"say \"hi\" to\n\"5\",6\ny\"\n3,4\n"), want: items(dos("!unpaired-wrap 1,\"say \"hi\" to\n\"5\",6\ny\"\n"), "Doc(R(a=3 b=4))")},
		{name: "quotes that the schema lacks", body: pairs, in: dos("1,\"x\n5,6\ny\"\n3,4\n"), want: items(dos("!quotes-without-wrap 1,\"x\n5,6\ny\"\n"), "Doc(R(a=3 b=4))")},
		{name: "a file cut inside quotes", body: quotes, in: dos("3,4\n1,\"x\n5,6\ny"), want: items("Doc(R(a=3 b=4))", dos("!unpaired-wrap 1,\"x\n5,6\ny"))},
		{name: "a quote that is never closed", body: quotes, in: dos("1,\"x\n3,4\n"), want: items(dos("!unpaired-wrap 1,\"x\n"), "Doc(R(a=3 b=4))")},
		{name: "a message inside quotes", body: rows(rec("H", tag("H")+by(",", "prefix"), fld("n", quoted)), rec("L*", tag("L")+by(",", "prefix"), fld("a", quoted), fld("b", quoted))), in: dos("H,1\nL,\"a\"b\",\"x\nH,9\ny\"\nH,2\n"),
			want: items(dos("!unpaired-wrap H,1\nL,\"a\"b\",\"x\nH,9\ny\"\n"), "Doc(H(n=2))")},
		{name: "a title and then titles", body: stock, in: dos("Report,,\nBuyer,Pieces,City\nAnn,1,Oslo\nBo,2,Rome\n"),
			want: items(dos("!empty-row Report,,\n"), dos("!header-row Buyer,Pieces,City\n"), "Doc(R(Name=Ann Qty=1 Town=Oslo))", "Doc(R(Name=Bo Qty=2 Town=Rome))")},
		{name: "a bad trailer is fatal", body: sixes, trailer: nines, in: dos("6aaaaaaaaaaa\n90001\n"), fails: "record-too-short"},
	}
	for _, c := range cases {
		c.options = recoverable
		t.Run(c.name, c.check)
	}
}

func TestFailedMessageKeepsWhatParsed(t *testing.T) {
	got := read(t, Options{Body: compile(t, invoices)}, dos("INV1\nTO,x\naabb\nccd\n"))
	if want := "Inv(id=1 To(name=x) I(a=aa b=bb) I(a=cc b=d))"; got.partial != want {
		t.Errorf("got %s, want %s", got.partial, want)
	}
}

func TestSpans(t *testing.T) {
	const text = "\"a\" ,b\r\n"
	document := read(t, Options{Body: compile(t, quotes)}, text).documents[0]
	row := document.FirstElement().FirstElement()
	got := []diag.Span{document.FirstElement().Span(), row.Span(), row.FirstElement().Span(), row.FirstElement().NextElement().Span()}
	if diff := cmp.Diff([]diag.Span{at(0, 8), at(0, 6), at(0, 4), at(5, 6)}, got); diff != "" {
		t.Error(diff)
	}
}

func TestProbe(t *testing.T) {
	tagged, untagged := newDisassembler(t, Options{Body: compile(t, orders)}), newDisassembler(t, Options{Body: compile(t, pairs)})
	if !tagged.Probe("H,1") || tagged.Probe("X,1") || !untagged.Probe("anything") {
		t.Error("only a first tag that differs should refuse a file")
	}
}

func TestPieces(t *testing.T) {
	w := &interchange.Window{Text: "head\n1,2\n3,4\n--\n5\n", Final: true}
	header := compile(t, oneLine)
	stop, known, err := newDisassembler(t, Options{Header: header}).NewParser().Parse(w, nil)
	if stop != 5 || err != nil {
		t.Fatalf("the header ended at %d with %v", stop, err)
	}
	p := newDisassembler(t, Options{Header: header, Body: compile(t, allPairs)}).NewParser().(PieceParser)
	p.ParsePiece(w, at(16, 18), p.ParsePiece(w, at(5, 13), known))
	good, bad := w.Items[1], w.Items[2]
	if outline(good.Document.FirstElement()) != "Doc(R(a=1 b=2) R(a=3 b=4))" || good.Within.Opening != "head\n" || bad.Failure.Code != "missing-field" {
		t.Errorf("got %+v", w.Items)
	}
}

func TestGuessFindsTheNextMessage(t *testing.T) {
	for _, c := range []struct{ name, schema, message string }{
		{"rows", pairs, dos("12,345\n")},
		{"quoted line ends", quotes, "\"a\r\nb\",2\r\n"},
		{"tagged groups", orders, dos("H,1\nL,a,b\nL,c,d\n")},
		{"tagged root", invoices, dos("INV12\nTO,x\naabb\n")},
		{"fixed width", xsd("", rec("R", positional, fld("n:int", width(3)), fld("a", width(6)), fld("b", width(4)))), "012Anne  Rom "},
		{"tags without line ends", xsd("", rec("Doc", "", rec("A", positional+tag("A"), fld("a", width(3))), rec("B+", positional+tag("B"), fld("b", width(2))))), "A01B1B2"},
	} {
		p, text := newDisassembler(t, Options{Body: compile(t, c.schema)}).NewParser(), strings.Repeat(c.message, 30)
		_, known, _ := p.Parse(&interchange.Window{Text: text, Limit: 1}, nil)
		for skip := range len(c.message) {
			for from := 20; from < 60; from++ {
				if got := p.Guess(text[skip:], from, known); got < from || got >= from+len(c.message) || (got+skip)%len(c.message) != 0 {
					t.Fatalf("%s: guessed %d from %d, in text that lacks its first %d bytes", c.name, got, from, skip)
				}
			}
		}
	}
}

func TestBacktrackingIsBounded(t *testing.T) {
	thorough := func(children ...string) string {
		return xsd(`parser_optimization="complexity"`, rec("Doc", lines, append(children, rec("Z", tag("Z")))...))
	}
	var optional string
	for _, letter := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMN" {
		optional += fld(string(letter) + "?")
	}
	for code, c := range map[string]struct {
		schema string
		lines  int
	}{
		"missing-record":        {thorough(optional), 30},
		"too-much-backtracking": {thorough(group("sequence{0,300}", group("sequence{0,300}", flds("a{0,300}")))), 3000},
	} {
		got := readWhole(newDisassembler(t, Options{Body: compile(t, c.schema)}), strings.Repeat("x\r\n", c.lines))
		if len(got.errors) != 1 || got.errors[0].Code != code {
			t.Errorf("got %s, want %s", got.Problems, code)
		}
	}
}
