package flatfile

import "testing"

func TestMixedLineEnds(t *testing.T) {
	three := items("Doc(R(a=1 b=2))", "Doc(R(a=3 b=4))", "Doc(R(a=5 b=6))")
	tildes := xsd("", rec("Doc", `child_delimiter_type="hex" child_delimiter="0x7E 0x0D 0x0A" child_order="postfix"`, rec("R", csv, flds("a b"))))
	absorbs := xsd(`allow_early_termination="true"`, rec("Doc", lfLinesXSD, rec("R+", positional, fld("a", width(2)), fld("cr", width(1)))))
	const mixed, both = "line-end-mixed", "line-end-differs line-end-mixed"
	checkAll(t, []readCase{
		{name: "CRLF first", body: pairs, in: "1,2\r\n3,4\n5,6\r", want: three, warnings: mixed},
		{name: "LF first", body: pairs, in: "1,2\n3,4\r\n5,6\r\r\n", want: three, warnings: both},
		{name: "CR first", body: pairs, in: "1,2\r3,4\r\n5,6\n", want: three, warnings: both},
		{name: "after a tilde", body: tildes, in: "1,2~\r\n3,4~\n5,6~\r\n", want: three, warnings: mixed},
		{name: "columns", body: rows(columns), in: "01Ann \r\n02Bo  \n", want: items("Doc(R(a=01 b=Ann))", "Doc(R(a=02 b=Bo))"), warnings: mixed},
		{name: "inside a message", body: orders, in: "H,1\r\nL,a,b\n\nL,c,d\r\nH,2\nL,e,f\n", want: items("Doc(H(id=1) L(a=a b=b) L(a=c b=d))", "Doc(H(id=2) L(a=e b=f))"), warnings: "blank-line " + mixed},
		{name: "under an infix root", body: xsd("", rec("Doc", infixLines, rec("R+", csv, flds("a b")))), in: "1,2\r\n3,4\n5,6\n", want: items("Doc(R(a=1 b=2) R(a=3 b=4) R(a=5 b=6))"), warnings: mixed},
		{name: "header and trailer", header: oneLine, body: orders, trailer: endLine, in: "x\nH,1\r\nL,a,b\r\nEND,1\n", want: items("One(text=x)", "Doc(H(id=1) L(a=a b=b))", "End(T(n=1))"), warnings: both},
		{name: "inside quotes it is data", body: quotes, in: "1,\"x\ny\"\r\n3,\"4\"\n", want: items("Doc(R(a=1 b=x\ny))", three[1]), warnings: mixed},
		{name: "a column for a CR that is not always there", body: absorbs, in: "01\r\n02\n03\r\n", want: items("Doc(R(a=01 cr=) R(a=02 cr=) R(a=03 cr=))"), warnings: both},
		{name: "accepted as data", body: pairs, options: accepting("line-end-in-field:b"), in: "1,2\r\n3,x\ny\r\n", want: items(three[0], "Doc(R(a=3 b=x\ny))")},
		{name: "in a bare value", body: pairs, in: "1,2\r\nx\ny,4\r\n", fails: "missing-field", says: items("wrap_char")},
		{name: "halves that fit are not delivered", body: sparse, options: recoverable, in: "1\r\n2,x\ny\nz,w\r\n3\r\n", want: items("Doc(R(a=1))", "!line-end-in-field 2,x\ny\nz,w\r\n", "Doc(R(a=3))")},
		{name: "half a value is not delivered", body: pairs, options: recoverable, in: "1,2\r\n3,x\ny\nz\r\n5,6\r\n", want: items(three[0], "!line-end-mixed 3,x\ny\nz\r\n", three[2]), warnings: mixed},
		{name: "in BizTalk", body: pairs, options: bizTalk, in: "1,2\r\n3,4\n", fails: "line-end-differs"},
	})
}

func TestFinalLineEndAfterSections(t *testing.T) {
	const prefixLines = `child_delimiter_type="hex" child_delimiter="0x0D 0x0A" child_order="prefix" `
	sections := func(delimiter, order string, children ...string) string {
		return xsd("", rec("Doc", `child_delimiter_type="hex" child_delimiter="`+delimiter+`" child_order="`+order+`"`, children...))
	}
	dotted := sections("0x0D 0x0A 0x2E 0x0D 0x0A", "infix", fld("a"), rec("S", prefixLines+tag("S"), rec("R+", positional+tag("R"), fld("b", width(2)))))
	checkAll(t, []readCase{
		{name: "after lines", body: dotted, in: dos("x\n.\nS\nR1\nR2\n"), want: items("Doc(a=x S(R(b=R1) R(b=R2)))"), warnings: "blank-line"},
		{name: "cut short", body: dotted, in: dos("x\n.\nS\n"), fails: "missing-record"},
		{name: "after a field", body: sections("0x0D 0x0A 0x2E 0x0D 0x0A", "infix", flds("a b")), in: dos("x\n.\ny\n"), want: items("Doc(a=x b=y)"), warnings: "blank-line"},
		{name: "half of the last delimiter", body: sections("0x0D 0x0A 0x0D 0x0A", "postfix", flds("a b")), in: dos("x\n\ny\n"), want: items("Doc(a=x b=y)"), warnings: "no-final-line-end"},
	})
}

func TestJoinedFiles(t *testing.T) {
	const mark = "\uFEFF"
	many := rows(group("choice+", rec("A", tag("A")+csv, flds("v")), rec("B", tag("B")+csv, flds("v")), rec("C", tag("C")+csv, flds("v"))))
	depot := rows(rec("D", tag("D")+by(",", "prefix"), flds("name")))
	checkAll(t, []readCase{
		{name: "a mark before a message", body: pairs, in: dos("1,2\n" + mark + "3,4\n" + mark), want: items("Doc(R(a=1 b=2))", "Doc(R(a=3 b=4))"), warnings: "byte-order-mark"},
		{name: "a mark inside a message", body: allPairs, in: dos("1,2\n" + mark + "3,4\n" + mark), want: items("Doc(R(a=1 b=2) R(a=3 b=4))"), warnings: "byte-order-mark"},
		{name: "marks before tags", body: orders, in: dos("H,1\n" + mark + "L,a,b\n" + mark + "H,2\nL,c,d\n"), want: items("Doc(H(id=1) L(a=a b=b))", "Doc(H(id=2) L(a=c b=d))"), warnings: "byte-order-mark"},
		{name: "a mark before one of many tags", body: many, in: dos("A1\n" + mark + "C2\n"), want: items("Doc(A(v=1) C(v=2))"), warnings: "byte-order-mark"},
		{name: "a mark before columns", body: xsd("", columns), in: "01Ann " + mark + "02Bo  ", want: items("R(a=01 b=Ann)", "R(a=02 b=Bo)"), warnings: "byte-order-mark"},
		{name: "a mark inside a value is data", body: pairs, in: dos("1,a" + mark + "b\n"), want: items("Doc(R(a=1 b=a" + mark + "b))")},
		{name: "a second header", header: depot, body: orders, in: dos("D,north\nH,1\nL,a,b\nD,south\nH,2\nL,c,d\n"), fails: "header-repeats", says: items("in.txt:4:1")},
		{name: "another header ends recovery", header: depot, body: orders, options: recoverable, in: dos("D,north\nH,1\nL,a\nD,south\nH,2\nL,c,d\n"),
			want: items("Doc(D(name=north))", dos("!missing-field H,1\nL,a\n"), dos("!header-repeats D,south\n"))},
		{name: "the same header does not", header: oneLine, body: pairs, options: recoverable, in: dos("x,y\n1,2\n" + mark + "x,y\n3,4\n"),
			want: items("One(text=x,y)", "Doc(R(a=1 b=2))", dos("!header-repeats x,y\n"), "Doc(R(a=3 b=4))"), warnings: "byte-order-mark"},
	})
}

func TestBlankLinesThatFitARow(t *testing.T) {
	ragged := rec("R+", csv, flds("a b?"))
	checkAll(t, []readCase{
		{name: "one column", body: oneLine, in: dos("x\n\ny\n \n\n"), want: items("One(text=x)", "One(text=)", "One(text=y)"), warnings: "blank-line"},
		{name: "one column in one message", body: rows(fld("a+")), in: dos("x\n\ny\n\n"), want: items("Doc(a=x a= a=y)"), warnings: "blank-line"},
		{name: "optional columns", body: rows(rec("R", csv, flds("a? b?"))), in: dos("1\n\n2,3\n\n"), want: items("Doc(R(a=1))", "Doc(R(a=2 b=3))"), warnings: "blank-line"},
		{name: "optional columns in one message", body: rows(ragged), in: dos("1\n\n2,3\n\n"), want: items("Doc(R(a=1) R(a=2 b=3))"), warnings: "blank-line"},
		{name: "under an infix root", body: xsd("", rec("Doc", infixLines, ragged)), in: dos("1\n\n2,3\n\n"), want: items("Doc(R(a=1) R(a=2 b=3))"), warnings: "blank-line"},
		{name: "columns of spaces", body: rows(columns), in: dos("01Ann \n      \n02Bo  \n"), fails: "empty-row"},
		{name: "in BizTalk", body: oneLine, options: bizTalk, in: dos("x\n\n"), want: items("One(text=x)", "One(text=)")},
	})
}
