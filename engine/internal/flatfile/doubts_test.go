package flatfile

import (
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	stockRow  = rec("R", csv, flds("Name Qty Town"))
	stock     = rows(stockRow)
	allStock  = rows(rec("R+", csv, flds("Name Qty Town")))
	anyTitles = xsd("", rec("Top", lines, rec("T", csv, flds("x y z"))))
	typed     = rows(rec("R", by(";", "infix"), flds("Id:int Price:decimal Due:date Paid:boolean")))
	sparse    = rows(rec("R", csv, flds("a b? c?")))
	trimmed   = xsd(`allow_early_termination="true"`, rec("Doc", lines, rec("R", positional, fld("a", width(5)), fld("b", width(4)))))
)

// doubtCases are files that match their schema, but whose reading may be wrong.
var doubtCases = []readCase{
	{name: "a comma in a name", body: stock, in: dos("Ann,1,Oslo\nLee,Bo,2,Rome\n"), fails: "extra-fields", says: items("in.txt:2:9", "3 fields", "extra-fields:Town")},
	{name: "a delimiter ends each line", body: pairs, in: dos("1,2,\n"), fails: "extra-fields", fixed: true},
	{name: "surplus after a tag", body: orders, in: dos("H,1\nL,a,b,c\n"), fails: "extra-fields"},
	{name: "surplus in the trailer", body: orders, trailer: rows(rec("T", tag("END")+by(",", "prefix"), flds("a b"))), in: dos("H,1\nL,a,b\nEND,1,2,3\n"), fails: "extra-fields"},

	{name: "a letter in a number", body: typed, in: dos("1;2;;\n4O;2;;\n"), fails: "invalid-value", says: items("in.txt:2:1", `field Id holds "4O"`, "whole number")},
	{name: "decimals in an integer", body: typed, in: dos("1.5;2;;\n"), fails: "invalid-value"},
	{name: "an integer out of range", body: typed, in: dos("3000000000;2;;\n"), fails: "invalid-value", says: items("range")},
	{name: "a decimal comma", body: typed, in: dos("1;6,90;;\n"), fails: "invalid-value", says: items("--decimal-comma")},
	{name: "a sign at the end", body: typed, in: dos("1;6.90-;;\n"), fails: "invalid-value", says: items("sign")},
	{name: "a date in another form", body: typed, in: dos("1;2;31.01.2026;\n"), fails: "invalid-value", fixed: true},
	{name: "a day that does not exist", body: typed, in: dos("1;2;2026-02-30;\n"), fails: "invalid-value"},
	{name: "no boolean", body: typed, in: dos("1;2;;yes\n"), fails: "invalid-value", says: items("Paid")},
	{name: "a wrapped number", body: rows(rec("R", csv, fld("a"), fld("n:decimal", quoted))), in: dos("x,\"1,200.50\"\n"), fails: "invalid-value", says: items(`"1,200.50"`)},
	{name: "a column that is no number", body: rows(rec("R", positional, fld("a", width(1)), fld("@n:int", width(4), zeros))), in: dos("x0012\ny0 12\nz1 12\n"), fails: "invalid-value", says: items("in.txt:3")},
	{name: "a number in the header", header: rows(rec("H", tag("H")+by(",", "prefix"), flds("n:int"))), body: pairs, in: dos("H,one\n1,2\n"), fails: "invalid-value", says: items("in the header")},
	{name: "the first of two bad lines", body: rows(rec("R+", csv, flds("a n:int"))), in: dos("a,x\nb,1,2\n"), fails: "invalid-value", says: items("in.txt:1")},
	{name: "zeros that are no padding", body: rows(fld("n:int", `pad_char_type="char" pad_char="0"`)), in: dos("1200\n"), fails: "ambiguous-number", fixed: true},

	{name: "titles", body: stock, in: dos("name,QTY,Town\nAnn,1,Oslo\n"), fails: "header-row", says: items("in.txt:1:1", "QTY")},
	{name: "titles in a later row", body: allStock, in: dos("Ann,1,Oslo\nTown,Qty,Name\n"), fails: "header-row", says: items("in.txt:2:1")},
	{name: "titles in other words", body: stock, in: dos("Buyer,Pieces,City\nAnn,1,Oslo\nBo,2,Rome\n"), fails: "header-row"},
	{name: "units under the titles", header: anyTitles, body: stock, in: dos("Name,Qty,Town\n,kg,\nAnn,1,Oslo\nBo,2,Rome\n"), fails: "header-row"},
	{name: "one title is its field's name", body: stock, in: dos("Name,Pieces,City\n"), fails: "header-row"},
	{name: "titles over columns", body: rows(rec("R", positional, fld("Name", width(6)), fld("DueDate", width(8)))), in: dos("Ann   20260101\nName  Due date\n"), fails: "header-row"},
	{name: "the title of the only column", body: rows(fld("Code")), in: dos("Code\nA1\n"), fails: "header-row"},
	{name: "titles under the header", header: oneLine, body: stock, in: dos("Stock list\nName,Qty,Town\n"), fails: "header-row"},
	{name: "titles in another order", header: anyTitles, body: stock, in: dos("Town,Qty,Name\nOslo,1,Ann\n"), fails: "column-order", says: items("in.txt:1:1", "column 1", "field Town is column 3")},
	{name: "titles read as one field", header: oneLine, body: stock, in: dos("\"Name\",\"Town\",\"Qty\"\nAnn,Oslo,1\n"), fails: "column-order"},
	{name: "a column is missing", header: oneLine, body: rows(rec("R", csv, flds("Name Qty Town?"))), in: dos("Name,Town\nAnn,Oslo\n"), fails: "column-order"},
	{name: "titles that only the header names", header: rows(rec("T", csv, flds("Buyer City"))), body: pairs, in: dos("City,Buyer\nOslo,Ann\n"), fails: "column-order"},
	{name: "titles in the body's own schema", body: rows(rec("T", csv, flds("x y z")), rec("R+", csv, flds("Name Qty Town"))), in: dos("Qty,Name,Town\n1,Ann,Oslo\n"), fails: "column-order"},
	{name: "titles of tagged rows", header: oneLine, body: rows(rec("R", tag("D")+by(",", "prefix"), flds("Name Town"))), in: dos("H,Town,Name\nD,Oslo,Ann\n"), fails: "column-order"},
	{name: "the same titles again", header: anyTitles, body: stock, in: dos("Buyer,Pieces,City\nAnn,1,Oslo\nBuyer,Pieces,City\n"), fails: "header-repeats", says: items("in.txt:3:1")},
	{name: "another header that fits a row", header: endLine, body: pairs, in: dos("END,1\n1,2\nEND,2\n"), fails: "header-repeats"},
	{name: "no header, by the types", header: oneLine, body: rows(rec("R", csv, flds("a b:int"))), in: dos("x,1\ny,2\n"), fails: "header-fits-body"},
	{name: "no header, and a name that starts with its tag", header: rows(rec("H", tag("H")+csv, flds("x y"))), body: rows(rec("R", csv, flds("a b:int"))), in: dos("Hans,1\nBo,2\n"), fails: "header-fits-body"},
	{name: "no header, by the next row", header: anyTitles, body: stock, in: dos("Ann,1,Oslo\nBo,2,Rome\n"), fails: "header-fits-body"},

	{name: "a total with empty columns", body: allStock, in: dos("Ann,1,Oslo\nTotal,1,\nBo,2,Rome\n"), fails: "total-row", says: items("in.txt:2:1", "--trailer")},
	{name: "a total in the last row", body: pairs, in: dos("Ann,1\nTOTAL:,1\n\n"), fails: "total-row"},
	{name: "a total in the second column", body: stock, in: dos("Ann,1,Oslo\n,Grand total,1\n"), fails: "total-row"},
	{name: "a total with more words", body: stock, in: dos("Ann,1,Oslo\nTotal for May,1,\n"), fails: "total-row"},
	{name: "an empty row", body: allStock, in: dos("Ann,1,Oslo\n,,\nBo,2,Rome\n"), fails: "empty-row", says: items("in.txt:2:1")},
	{name: "a spreadsheet's title", body: stock, in: dos("Report,,\nAnn,1,Oslo\n"), fails: "empty-row"},
	{name: "a footnote", body: stock, in: dos("Ann,1,Oslo\nPrinted on 2 May,,\n"), fails: "empty-row"},
	{name: "a rule", body: rows(rec("R", positional, fld("a", width(6)), fld("b", width(4)))), in: dos("Ann   Oslo\n----------\nBo    Rome\n"), fails: "probable-filler"},
	{name: "filler", body: oneLine, in: dos("x\n99999999999999999999\n99999999999999999999\n"), fails: "probable-filler", says: items("in.txt:2:1")},

	{name: "a space after each comma", body: stock, in: dos("Ann,1,Oslo\nBo, 2, Rome\n"), fails: "space-after-delimiter", says: items("in.txt:2:1")},
	{name: "a space before a quote", body: quotes, in: dos("\"1\", \"x\"\n"), fails: "space-after-delimiter", fixed: true},
	{name: "spaces in a tagged line", body: orders, in: dos("H,1\nL,a, b\n"), fails: "space-after-delimiter"},
	{name: "decimal commas that fit", body: pairs, in: dos("Ann,2\nBo;1,5\n"), fails: "wrong-separator", says: items("in.txt:2:1")},
	{name: "semicolons in a later row", body: rows(rec("R", csv, flds("a b? c?"))), in: dos("1,2,3\n4;5;6\n"), fails: "wrong-separator"},
	{name: "quotes kept", body: pairs, in: dos("\"1\",2\n"), fails: "quotes-without-wrap", fixed: true},
	{name: "a quoted line end without a wrap", body: pairs, in: dos("1,\"x\ny,z\"\n"), fails: "quotes-without-wrap", fixed: true},
	{name: "an outer record's escape", body: rows(rec("R", by("+", "infix")+`escape_char_type="char" escape_char="?"`, fld("a"), rec("S", by(":", "infix"), flds("b c?")))),
		in: dos("1+x?:y\n"), fails: "escape-not-inherited", fixed: true},
	{name: "a line end that is no delimiter", body: xsd("", rec("Doc", by("~", "postfix"), rec("R+", csv, flds("a b")))), in: dos("1,2~\n3,4~"), fails: "line-end-in-field"},
	{name: "no delimiter", body: rows(rec("R", "", flds("a b"))), in: dos("1,2\n"), fails: "no-delimiter"},
	{name: "a line that fits two records", body: rows(rec("R+", csv, flds("a b")), rec("Sum?", tag("SUM")+csv, flds("a b"))), in: dos("1,2\nSUMMER,3\n"), fails: "line-fits-two-records"},
	{name: "a starved record", body: xsd("", rec("Doc", by(",", "prefix"), flds("a? b? c?"), rec("R", csv, flds("x y")))), in: ",1,2,3", fails: "record-starved", fixed: true},
	{name: "short only in characters", body: trimmed, in: dos("Zoë Oslo\n"), fails: "counted-in-bytes", fixed: true},
	{name: "cut inside a column", body: trimmed, in: dos("Ann  Rio \nBo   Os"), fails: "no-final-line-end", says: items("cut short")},
	{name: "cut inside an amount", body: pairs, in: dos("a,12.50\nb,7.25\nc,100.00\nd,34"), fails: "no-final-line-end", says: items("in.txt:4:3", "cut short")},
	{name: "cut inside a date", body: allPairs, in: dos("a,2026-01-05\nb,2026-01-16\nc,2026-02-27\nd,2026-03-1"), fails: "no-final-line-end"},
	{name: "cut inside a tagged line", body: orders, in: dos("H,1\nL,a,1.50\nL,b,2.25\nH,2\nL,c,3.00\nL,d,4.2"), fails: "no-final-line-end"},
	{name: "a line end between two halves that fit", body: sparse, in: "1,a,b\r\n2,Main St\nFlat 3,c\r\n", fails: "line-end-in-field", says: items("in.txt:2:10", "field b")},
	{name: "a trailer's tag starts a name", body: pairs, trailer: rows(rec("T", tag("T")+csv, flds("x y"))), in: dos("Ann,1\nTom,2\n"), fails: "trailer-fits-body", says: items("first word")},
	{name: "titles over one row", body: stock, in: dos("Article,Pieces,City\nA1,2,Oslo\n"), fails: "header-row"},
	{name: "a rule over each field", body: stock, in: dos("Ann,1,Oslo\n----,---,----\n"), fails: "probable-filler"},
	{name: "a rule over each column", body: rows(rec("R", positional, fld("a", width(6)), fld("b", width(5)))), in: dos("Ann   Oslo \n----- ---- \n"), fails: "probable-filler"},
	{name: "titles over dates", body: stock, in: dos("Buyer,Day,City\nAnn,05/01/2026,Oslo\nBo,16/01/2026,Rome\n"), fails: "header-row"},
	{name: "a total with a currency sign", body: pairs, in: dos("Ann,$1\nTotal,$1\n"), fails: "total-row"},
	{name: "a total with a currency code", body: rows(rec("R", csv, flds("a b c d"))), in: dos("Ann,Oslo,1,EUR\nTotal,,1,EUR\n"), fails: "total-row"},
	{name: "a total in a later column", body: rows(rec("R", positional, fld("a", width(3)), fld("b", width(6)), fld("c", width(1)))), in: dos("A1 Ann   1\n   Total 1\n"), fails: "total-row"},
	{name: "a trailer that may be a row", body: allPairs, trailer: oneLine, in: dos("1,2\n3,4\n"), fails: "trailer-fits-body"},
	{name: "spelled line ends", body: oneLine, in: `ash\nelm\n`, fails: "line-end-missing", says: items("backslash")},
	{name: "spelled line ends in rows", body: allPairs, in: dos(`1,ash\n2,elm` + "\n"), fails: "line-end-missing", says: items("backslash")},
}

func TestDoubtsFail(t *testing.T) { checkAll(t, doubtCases) }

// A file may raise several doubts in turn, but each error must say how to get past it.
func TestDoubtsCanBeAccepted(t *testing.T) {
	for _, c := range doubtCases {
		t.Run(c.name, func(t *testing.T) {
			o := c.compile(t)
			for {
				got := read(t, o, c.in)
				if len(got.errors) == 0 {
					if slices.Contains(got.Warnings, c.fails) && c.fails != "no-final-line-end" {
						t.Errorf("%s was accepted, but is still reported", c.fails)
					}
					return
				}
				entry := got.errors[0].Accept
				if entry == "" || slices.Contains(o.Accept, entry) {
					t.Fatalf("with %q accepted: %s", o.Accept, got.Problems[0])
				}
				o.Accept = append(o.Accept, entry)
			}
		})
	}
}

func TestBizTalkOnlyWarnsOfDoubts(t *testing.T) {
	checkAll(t, []readCase{
		{name: "surplus", body: pairs, options: bizTalk, in: dos("1,2,3\n"), want: items("Doc(R(a=1 b=2,3))"), warnings: "extra-fields"},
		{name: "types", body: rows(fld("n:int")), options: bizTalk, in: dos("x\n"), want: items("Doc(n=x)"), warnings: "invalid-value"},
		{name: "titles", header: oneLine, body: stock, options: bizTalk, in: dos("Qty,Name,Town\n"), want: items("One(text=Qty,Name,Town)"), warnings: "column-order"},
		{name: "a mark", body: pairs, options: bizTalk, in: dos("1,2\n\uFEFF3,4\n"), want: items("Doc(R(a=1 b=2))", "Doc(R(a=\uFEFF3 b=4))")},
		{name: "a signed number", body: rows(fld("n:int", zeros)), options: bizTalk, in: dos("-007\n"), want: items("Doc(n=-007)")},
	})
}

func TestOrdinaryFilesRaiseNoDoubt(t *testing.T) {
	checkAll(t, []readCase{
		{name: "one field takes its line", body: rows(rec("R", csv, flds("a"))), in: dos("\"x\",\"y\", z\n"), want: items(`Doc(R(a="x","y", z))`)},
		{name: "a last field of free text", body: pairs, options: accepting("extra-fields:b"), in: dos("1,x,y\n"), want: items("Doc(R(a=1 b=x,y))")},
		{name: "accepted for the record", body: pairs, options: accepting("extra-fields:R"), in: dos("1,x,y\n"), want: items("Doc(R(a=1 b=x,y))")},
		{name: "accepted for another field", body: pairs, options: accepting("extra-fields:a"), in: dos("1,x,y\n"), fails: "extra-fields"},
		{name: "empty, padded and signed values", body: typed, in: dos("007; ;;\n +1; -.5 ;2026-02-28Z;1\n"), want: items("Doc(R(Id=007 Price= Due= Paid=))", "Doc(R(Id= +1 Price= -.5 Due=2026-02-28Z Paid=1))")},
		{name: "signs and zeros", body: rows(fld("n:decimal", zeros)), in: dos("-00042.10\n000-42.10\n-000.5\n+000\n"), want: items("Doc(n=-42.10)", "Doc(n=-42.10)", "Doc(n=-0.5)", "Doc(n=+0)")},
		{name: "zeros after the point", body: rows(fld("n:decimal", `pad_char_type="char" pad_char="0"`)), in: dos("12.500\n"), want: items("Doc(n=12.5)")},
		{name: "a time padded with zeros", body: rows(fld("t:time", zeros)), in: dos("09:30:00\n"), want: items("Doc(t=09:30:00)")},
		{name: "a firm called Total", body: pairs, in: dos("Total,3\nTotal,Paris\n"), want: items("Doc(R(a=Total b=3))", "Doc(R(a=Total b=Paris))")},
		{name: "a key that is a field's name", body: rows(rec("R", csv, flds("Name Value"))), in: dos("Name,Ann\nAge,7\nShoe,30\n"), want: items("Doc(R(Name=Name Value=Ann))", "Doc(R(Name=Age Value=7))", "Doc(R(Name=Shoe Value=30))")},
		{name: "an unknown number first", body: pairs, in: dos("Ann,n/a\nBo,1\nCy,2\n"), want: items("Doc(R(a=Ann b=n/a))", "Doc(R(a=Bo b=1))", "Doc(R(a=Cy b=2))")},
		{name: "a word among numbers, beside a code", body: stock, in: dos("A-1,free,x\nA-2,1,y\nA-3,2,z\n"), want: items("Doc(R(Name=A-1 Qty=free Town=x))", "Doc(R(Name=A-2 Qty=1 Town=y))", "Doc(R(Name=A-3 Qty=2 Town=z))")},
		{name: "a column that holds its own name", body: stock, in: dos("Ann,few,Town\nBo,many,Town\n"), want: items("Doc(R(Name=Ann Qty=few Town=Town))", "Doc(R(Name=Bo Qty=many Town=Town))")},
		{name: "a whole amount and no last line end", body: allPairs, in: dos("a,12.50\nb,7.25\nc,100.00\nd,3.10"), want: items("Doc(R(a=a b=12.50) R(a=b b=7.25) R(a=c b=100.00) R(a=d b=3.10))"), warnings: "no-final-line-end"},
		{name: "free decimals and no last line end", body: allPairs, in: dos("a,9.99\nb,7.25\nc,1.75\nd,3"), want: items("Doc(R(a=a b=9.99) R(a=b b=7.25) R(a=c b=1.75) R(a=d b=3))"), warnings: "no-final-line-end"},
		{name: "mixed line ends between whole rows", body: sparse, in: "1,a,b\r\n2,c,d\n3,e\r\n", want: items("Doc(R(a=1 b=a c=b))", "Doc(R(a=2 b=c c=d))", "Doc(R(a=3 b=e))"), warnings: "line-end-mixed"},
		{name: "a code and nothing else", body: stock, in: dos("A17,,\n"), want: items("Doc(R(Name=A17 Qty= Town=))")},
		{name: "one leading space", body: stock, in: dos("Ann, x,Oslo\n"), want: items("Doc(R(Name=Ann Qty= x Town=Oslo))")},
		{name: "an aligned number", body: pairs, in: dos("a, 5\n"), want: items("Doc(R(a=a b= 5))")},
		{name: "titles in other words", header: anyTitles, body: stock, in: dos("Buyer,Pieces,City\nAnn,1,Oslo\n"), want: items("Top(T(x=Buyer y=Pieces z=City))", "Doc(R(Name=Ann Qty=1 Town=Oslo))")},
		{name: "the body's schema reads the titles", header: typed, body: typed, in: dos("Id;Price;Due;Paid\n1;2;;\n"), want: items("Doc(R(Id=Id Price=Price Due=Due Paid=Paid))", "Doc(R(Id=1 Price=2 Due= Paid=))")},
		{name: "a header that says so", header: oneLine, body: rows(rec("R", csv, flds("a b:int"))), in: dos("HDR,1\ny,2\n"), want: items("One(text=HDR,1)", "Doc(R(a=y b=2))")},
		{name: "a total read as the trailer", body: allPairs, trailer: oneLine, in: dos("a,2\nTotal,2\n"), want: items("Doc(R(a=a b=2))", "One(text=Total,2)"), warnings: "trailer-fits-body"},
		{name: "paths", body: pairs, in: `1,C:\new` + "\r\n", want: items(`Doc(R(a=1 b=C:\new))`)},
		{name: "a trimmed line with an accent", body: trimmed, in: dos("Zoë  Rio\n"), want: items("Doc(R(a=Zoë b=Rio))")},
		{name: "trimmed lines and no last line end", body: trimmed, in: dos("Ann  Rio\nBo   Os"), want: items("Doc(R(a=Ann b=Rio))", "Doc(R(a=Bo b=Os))"), warnings: "no-final-line-end"},
		{name: "no-break spaces", body: rows(columns), in: dos("01A\u00a0 \u00a0\n"), want: items("Doc(R(a=01 b=A))"), warnings: "no-break-padding"},
	})
}

func TestDateWithoutYear(t *testing.T) {
	clock := Options{Now: func() time.Time { return time.Date(2031, time.June, 15, 12, 0, 0, 0, time.UTC) }}
	dates := rows(rec("R", csv, fld("d:date", `datetime_format="MMdd"`), fld("g:gMonthDay", `datetime_format="MMdd"`)))
	readCase{body: dates, options: clock, in: dos("0105,0229\n"), want: items("Doc(R(d=2031-01-05 g=--02-29))")}.check(t)
}

func TestDiagnosticsMaskTheInput(t *testing.T) {
	const secret = "Kq7"
	for _, c := range []readCase{
		{body: typed, in: "Kq7;1;;\n"},
		{body: typed, options: Options{DecimalComma: true}, in: "1;Kq7.1;;\n"},
		{body: rows(fld("d:date", `datetime_format="yyyyMMdd"`)), in: "Kq7\n"},
		{body: rows(fld("n:int", `pad_char_type="char" pad_char="0"`)), in: "Kq70\n"},
		{body: stock, in: "Name,Qty,Kq7\n"},
		{body: pairs, in: "\"Kq7\",1\n"},
		{body: pairs, in: "\"Kq7,\",1\n"},
		{body: orders, in: "Kq7\n"},
		{body: orders, in: "H,1\nL,a,b\nKq7\n"},
		{header: endLine, body: pairs, in: "ENDKq7\n"},
		{body: rows(columns), in: "01Ann Kq7\n"},
		{body: rows(rec("R", by(",", "postfix"), flds("a"))), in: "1,Kq7\n"},
		{body: pairs, trailer: endLine, in: "END,1\nKq7\n"},
	} {
		got := read(t, c.compile(t), dos(c.in))
		if len(got.errors) == 0 || !strings.Contains(got.Problems[0], secret) {
			t.Errorf("%q gave %s, want an error that shows the value", c.in, got.Problems)
			continue
		}
		got.errors[0].Mask()
		if text := got.errors[0].Render(); strings.Contains(text, secret) {
			t.Errorf("%q is shown in %s", secret, text)
		}
	}
}
