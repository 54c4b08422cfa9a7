package flatfile

import "testing"

func TestWhoseALineIs(t *testing.T) {
	part := func(name, tagName string, size int) string {
		return rec(name, positional+tag(tagName), fld("v", width(size)))
	}
	parts := rows(group("choice+", part("P", "P", 4), part("PN", "PN", 4), part("PNX", "PNX", 4), part("PL", "PL", 6)))
	banks := rows(rec("B+", tag("B")+csv, flds("a b")), rec("BR?", tag("BR")+csv, flds("n:int b")))
	const two = "line-fits-two-records"
	checkAll(t, []readCase{
		{name: "the longest tag", body: parts, in: dos("P123\nPN12\nPNX1\n"), want: items("Doc(P(v=P123) PN(v=PN12) PNX(v=PNX1))"), warnings: two},
		{name: "a longer tag whose record does not fit", body: parts, in: dos("PL12\n"), want: items("Doc(P(v=PL12))")},
		{name: "a longer tag whose types do not fit", body: banks, in: dos("Bx,y\nBRome,z\nBR12,z\n"), want: items("Doc(B(a=x b=y) B(a=Rome b=z) BR(n=12 b=z))"), warnings: two},
		{name: "a longer tag that cannot come here", body: banks, in: dos("BR12,z\n"), fails: "unexpected-record", says: items("record BR", "line-fits-two-records:B")},
		{name: "the shorter tag on purpose", body: banks, options: accepting(two + ":B"), in: dos("BR12,z\n"), want: items("Doc(B(a=R12 b=z))")},
		{name: "the next message's tag", body: rows(part("H", "LH", 4), part("L+", "L", 4)), in: dos("LH01\nL123\nLH02\nL456\n"), want: items("Doc(H(v=LH01) L(v=L123))", "Doc(H(v=LH02) L(v=L456))"), warnings: two},
		{name: "inside a line", body: rows(rec("R", csv, rec("I*", tag("I")+by("|", "infix"), flds("a")), rec("IX?", tag("IX")+by("|", "infix"), flds("a")))), in: dos("I1,IX2\n"), want: items("Doc(R(I(a=1) IX(a=2)))"), warnings: two},
		{name: "the trailer's tag is shorter", body: rows(part("TX", "TX", 4)), trailer: rows(part("T", "T", 4)), in: dos("TX01\nTX02\n"), fails: "missing-trailer"},
		{name: "the trailer's tag is longer", body: rows(part("T", "T", 4)), trailer: rows(part("TX", "TX", 4)), in: dos("T001\nTX01\nT002\nTX01\n"), fails: "text-after-trailer", warnings: "trailer-fits-body"},
		{name: "BizTalk takes the first", body: parts, options: bizTalk, in: dos("PN12\n"), want: items("Doc(P(v=PN12))")},
		{name: "a whole tag wins over none", body: rows(rec("R+", csv, flds("a b")), rec("Sum", tag("SUM")+by(",", "prefix"), flds("n"))), in: dos("1,2\nSUM,3\n4,5\nSUM,9\n"),
			want: items("Doc(R(a=1 b=2) Sum(n=3))", "Doc(R(a=4 b=5) Sum(n=9))"), warnings: two},
		{name: "types settle it", body: rows(rec("R+", csv, flds("a b")), rec("Sum?", tag("SUM")+csv, flds("n:int b"))), in: dos("1,2\nSUMMER,3\n"), want: items("Doc(R(a=1 b=2) R(a=SUMMER b=3))")},
		{name: "tag_offset on a delimited record", body: rows(rec("R", tag("D")+`tag_offset="2" `+csv, flds("a b"))), in: dos("1,D\n"), fails: "unexpected-record", says: items("tag_offset")},
	})
}
