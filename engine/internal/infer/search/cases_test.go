package search

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/infer/model"
	"github.com/debatch/debatch/engine/internal/interchange"
)

// fieldsOf writes the fields of the first record of a message, as name:type with a width, > for right and ? for optional.
func fieldsOf(r *model.Record) string {
	var fields []string
	for _, f := range r.Fields {
		text := cmp.Or(f.Type, "string") + model.When(f.DateFormat != "", "="+f.DateFormat)
		if f.Parts != nil {
			text = "(" + fieldsOf(f.Parts) + ")"
		}
		fields = append(fields, model.When(!strings.HasPrefix(f.Name, "Field"), f.Name+":")+f.Wrap+model.When(f.Right, ">")+text+
			model.When(f.Width > 0, fmt.Sprint(f.Width))+model.When(f.Optional, "?")+model.When(f.Repeats, "+"))
	}
	return strings.Join(fields, " ")
}

var cases = []struct{ name, text, outline, fields string }{
	{"csv", "a,1,2.5\r\nb,22,3\r\n", "Row+", "string int decimal"},
	{"titles", "item no;Due date;Code\n1;31.01.2024;007\n2;01.02.2024;010\n", "Titles Row+", "ItemNo:int DueDate:date=dd.MM.yyyy Code:string"},
	{"a separator line", "sep=;\na,b;1\nc,d;2\n", "sep= Row+", "string int"},
	{"tabs and no last line end", "a\ttrue\nb\tfalse", "Row+", "string boolean"},
	{"more commas than semicolons", "Müller, Jörg;12,50\nLee, Ann;3,00\n", "Row+", "string string"},
	{"quotes", "\"a,\nb\",1\r\n\"c\"\"\",2\r\n", "Row+", `"string int`},
	{"states are no tags", "OPEN,a,1\nPAID,b,2\nOPEN,c,3\nPAID,d,4\n", "Row+", "string string int"},
	{"ragged rows", "1,b,c\n2,b\n3,b,\n", "Row+", "int string string?"},
	{"a space after each separator", "a, x y, 1\nb, z, 2\n", "Row+", "string string int"},
	{"no space before a quotation mark", "1, Ann, Oslo\n2,\"Berg, Bo\", Rome\n3, Cy, Bern\n4, Di, Hull\n", "Row+", `>int ">string >string`},
	{"a separator at the end of each line", "Id;Town;\n1;Oslo;\n2;Rome;\n", "Titles Row+", "Id:int Town:string"},
	{"tags that run into values", "HD20240101,Oslo\nLN001,hose,2,4.50\nLN002,rake,1,14.00\nLN003,twine,12,0.50\nTR3,19.00,1\n", "Caption Row+ TR", "string string int decimal"},
	{"a dialect for each kind", strings.Repeat("SO2024-01-05\nAD  Ann Lee     Oslo    \nITEMS,hose|2|4.50,rake|1|3.00\nSO2024-02-15\nAD  Bo          Rome    \nITEMS,twine|12|0.50\nNOTE;call;first;9\n", 2), "(SO AD ITEMS NOTE?)+", "date10"},
	{"a header of words is no titles", "HDR|Tern|North\nSHP|S-1|120\nSHP|S-2|740\nSHP|S-3|9\nEND|3\n", "HDR SHP+ END", "string int"},
	{"tagged lines that head plain rows", "INV,Ann Lee,20240105\n101,hose,2,4.50\n212,rake,1,9.00\nINV,Bo Eze,20240106\n330,twine,5,0.50\n101,hose,1,4.50\n415,pot,2,1.25\n", "(INV INVContinued*)+", "string date=yyyyMMdd"},
	{"a sentence", "This is one line with some simple words in it", "Row+", "string45"},
	{"empty rows", "a,x,1\n,,\nb,y,2\nc,z,3\n", "(Row (EmptyRow)*)+", "string string int"},
	{"units under the titles", "Name,Mass\n,kg\nhose,1\nrake,3\n", "Titles Caption Row+", "Name:string Mass:int"},
	{"a full row of totals", "Kunde;Ort;Betrag\nM;Bonn;12,50\nSmith;Hull;3,00\nSumme;3;15,50\n", "Titles Row+ Summe", "Kunde:string Ort:string Betrag:string"},
	{"keys in values", "id=1;town=Oslo\nid=2;town=Rome\n", "Row+", "Id:(Value:int) Town:(Value:string)"},
	{"one line", "a|b|3", "Row+", "string string int"},
	{"one column", "red\ngreen\nlight blue\n", "Row+", "Value:string"},
	{"one line of each kind", "H,20240101\nD,1,Ann,2.50\nT,1\n", "H D T", "date=yyyyMMdd"},
	{"a list", "H,7\nL,a|1,b|2\nL,c|3\nL,d|4,e|5,f|6\nT,3,x\n", "H L+ T", "Item:(Item_1:string Item_2:int)+"},
	{"a record in two places", strings.Repeat("H|1|Ann\nN|x\nL|a|2|3\nN|y\nL|b|3|4\nL|c|3|4\nN|z\nE|7|8|9|1\n", 3), "(H N (L N?)+ E)+", "int string"},
	{"columns", "001Ann Lee   Oslo    12.50\n002Bo        Rome   110.00\n", "Row+", "string3 string10 string6 >decimal7"},
	{"columns of bytes", "Zoë   12\nAnn    13\n", "Row+", "string7 int2"},
	{"an amount that sometimes touches a code", "PO-64990  64.74Ann\nPO-783247695.66Bo \nPO-89254 709.76Cy \nPO-25595 169.31Di \n", "Row+", "string8 >decimal7 string3"},
	{"a text that ends in a number, before an empty date", strings.Repeat("101 hose               2024-01-31\n212 rake               2023-12-01\n330 twine              2024-02-29\n"+
		"415 pot                          \n523 watering can       2024-03-15\n634 spade              2024-05-02\n", 3) +
		"747 flowerpot.size 12            \n", "Row+", "int4 string19 string10"},
	{"short lines", "Ann   Oslo\nBo    Rio\n", "Row+", "string6 string4"},
	{"a date amid digits", "44120240131\n90720231201\n15320240229\n", "Row+", "int3 date=yyyyMMdd8"},
	{"one kind with a tag", "DTL000125LEE    \nDTL000126KIM    \nDTL000127OKAFOR \nDTL000128LEE    \nDTL000129BERG   \n", "Row+", "string9 string7"},
	{"empty rows at the end", "Id,Name,Sum\n1,Ann,2.5\n2,Bo,3\n3,Cy,1\n" + strings.Repeat(",,\n", 14), "Titles Row+ EmptyRow*", "Id:int Name:string Sum:decimal"},
	{"totals without a label", "Ann,Oslo,2,4.50\nBo,Rome,1,3.00\nCy,Bern,4,1.25\n,,7,8.75\n", "Row+ Footer", "string string int decimal"},
	{"totals that only add up", "Ann,Oslo,4.50\nBo,Rome,3.00\nCy,Bern,1.25\nEveryone,All,8.75\n", "Row+ Everyone", "string string decimal"},
	{"a last row that does not add up", "Ann,Oslo,4.50\nBo,Rome,3.00\nCy,Bern,1.25\nEve,Hull,8.70\n", "Row+", "string string decimal"},
	{"words in place of the last number", "1,Ann,2,4.50\n2,Bo,1,3.00\n3,Cy,4,1.25\nBalance,,,90.00\n", "Row+ Balance", "int string int decimal"},
	{"remarks among tagged lines", "HDR|7\nORD|1|Ann\nLIN|a|2|3\nUrgent\nORD|2|Bo\nLIN|b|1|4\nLIN|c|1|2\nfragile\nORD|3|Cy\nLIN|d|5|1\nTRL|3|4|9|1\n", "HDR (ORD (LIN LINContinued*)+)+ TRL", "int string"},
	{"two kinds with one layout", strings.Repeat("ORD,443729,240501\nBILL,Ann Lee,Oslo,10878\nSHIP,Bo Eze,Rome,63992\nLN,hose,6,42.50\n", 2), "(ORD BILL SHIP LN)+", ""},
	{"twins in any order", "HD,7\nCR,1,Ann,Oslo,2.50\nDR,2,Bo,Rome,1.00\nCR,3,Cy,Bern,4.00\nCR,4,Di,Hull,3.25\nDR,5,Ed,Cork,2.00\nTR,5,9,1\n", "HD (CR | DR)+ TR", ""},
	{"a table for each account", "Account,4471,EUR\nDay,Text,Amount,Balance\n2024-01-02,Rent,4.50,9.00\n2024-01-09,Pay,1.50,7.50\n2024-01-11,Fee,1.00,6.50\n" +
		"Account,5120,GBP\nDay,Text,Amount,Balance\n2024-01-03,Gas,2.50,3.00\n2024-01-04,Tax,1.00,2.00\n2024-01-21,Fee,1.00,1.00\n", "(Account Day Row*)+", "int string"},
	{"a record that only the last group has", "100,Tern,7\n200,A1,kWh,30\n300,1,2,3,4,5\n300,2,2,3,4,6\n200,B2,kWh,30\n300,1,2,3,4,5\n300,5,2,1,4,5\n400,S,Fault\n900\n", "100 (200 300+ 400?)+ 900", ""},
	{"a continuation in two places", "01,Tern,7/\n" + strings.Repeat("03,44,USD,1,2,3/\n88,5,6/\n16,1,250,Z,a/\n88,Rent, with gas/\n16,2,100,Z,b/\n88,Pay/\n49,350,6,1/\n", 2) + "99,700,2,1,4/\n", "01 (03 88 (16 88)+ 49)+ 99", ""},
	{"tags that stand in for each other", ":20:a\n:60F:C1\n:61:x\n:62F:C2\n:20:b\n:60M:C1\n:62M:D2\n:20:c\n:60F:C1\n:62F:C4\n", "(:20: :60F:? :60M:? :61:? :62F:? :62M:?)+", ""},
	{"tags that differ in their last digit", strings.Repeat("074Ann Lee         240105+\n075000004471000012500240106Rent\n075000005120000000990240107Fee \n", 2), "(074 075+)+", ""},
	{"a batch many times over", "1FILE  240105\n" + strings.Repeat("5Tern Ltd    PAY 240106\n6224471     000012500Ann Lee   \n7Rent for May\n627512098123000000990Bo        \n7REF 4471 2210\n"+
		"6229        000220000Cy van Berg\n8000003000000233490\n", 60) + "9000060\n", "1 (5 (6 7?)+ 8)+ 9", ""},
	{"long names as tags", strings.Repeat("DOC_HD40    100Ann Lee   \nSEG_LN01    1000000100002\nSEG_LN19    100hose      \nSEG_LN01    1000000200014\nSEG_LN19    100rake      \n", 2), "(DOC_HD40 (SEG_LN01 SEG_LN19)+)+", ""},
	{"labels around rows of digits", "VOL1 Tern\nHDR1 May payments\n35331861737828ACME      Ann Lee   \n87268197484879ACME      Bo Eze    \n37242266175120ACME      Cy Berg   \n" +
		"16014635200284ACME      Di Hall   \n94069545529649ACME      Ed Roe    \nEOF1 May payments\nUTL1 5\n", "Caption Caption Row+ EOF UTL", ""},
	{"rows that start with a zero, between two words", "PAYROLL MAY\n000125LEE       0125001\n000126OKAFOR    0098002\n000127MARTIN    0221001\nEND 3\n", "Caption Row+ END", "string6 string10 string7"},
	{"rows that start with a zero, under tagged lines", strings.Repeat("DEPT Sales    2401\n000125LEE       0125001\n000126OKAFOR    0098002\n000127MARTIN    0221001\n", 3), "(DEPT DEPTContinued*)+", ""},
	{"a long file whose header is much like its rows", "H20160419Malmo\n" + strings.Repeat("D1601     48.12PO-20371Berg, Kate\n", 280) + "T7729  12.38\n", "H D+ T", ""},
	{"a list of numbers", "12.50\n3.00\n110.25\n7.10\n", "Row+", "Value:decimal"},
	{"a list of numbers with a title", "ID\n1001\n1002\n1017\n2044\n", "Titles Row+", "ID:int"},
	{"a list of codes with a title", "Serial\nA100\nB2001\nA17\nC44\n", "Titles Row+", "Serial:string"},
	{"a list of names with a title", "Name\nAnn Lee\nBo Eze\nCy van Dam\n", "Titles Row+", "Name:string"},
	{"tags with spaces and accents", strings.Repeat("Auftrag Köpf;1;Ann;2026-01-13\nPos;hose;2;4,50\nPos;rake;1;9,00\n", 3), "(AuftragKöpf Pos+)+", ""},
	{"titles for each kind", "H,Number,Customer,Day\nD,Item,Qty,Price\nH,1,Ann,20260113\nD,hose,2,4.50\nD,rake,1,9.00\nH,2,Bo,20260114\nD,pot,4,1.25\n",
		"HTitles DTitles (H D+)+", "Number:int Customer:string Day:date=yyyyMMdd"},
	{"details that start with an empty value", "11,Ann,Oslo,20260113\n,hose,2\n,rake,1\n12,Bo,Rome,20260114\n,pot,4\n13,Cy,Bern,20260114\n,pot,1\n,hose,3\n", "(Row Detail+)+", ""},
	{"a last record of figures that is often there", "Name: Ann\nTown: Oslo\nName: Bo\nTown: Rome\nPhone: 4471\nName: Cy\nTown: Bern\nPhone: 5120\n", "(Name: Town: Phone:?)+", ""},
	{"a report with a blank line above its titles", "Open items\n\nVendor     Invoice   Amount\nACME       10021   1200.50\nTern Ltd   10022     80.00\nKite Co    77       415.10\n",
		"Caption BlankLine Titles Row+", ""},
	{"a trailer with the columns of the rows", "D 0001 Ann        12.50\nD 0002 Bo          3.00\nD 0003 Cy        110.00\nT 0003           125.50\n", "Row+ T", ""},
	{"sections whose first line looks like a row", "Order,1001\nItem,Qty\nhose,2\nrake,1\nOrder,1002\nItem,Qty\npot,4\nspade,1\nOrder,1003\nItem,Qty\ncan,1\ntwine,3\n", "(Order Item Row*)+", ""},
	{"text that runs on before a trailer", ":10:A\n:20:1,5\n:30:one\nmore\n:20:2,5\n:30:two\n:80:4\n:90:x\n", ":10: (:20: :30: Record30Continued*)+ :80: :90:", ""},
}

func TestCases(t *testing.T) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			drafts, err := Drafts(c.text, byRows)
			if err != nil {
				t.Fatal(err)
			}
			m := drafts[0].Model
			if got := m.Outline(); got != c.outline {
				t.Errorf("the records are %s, want %s", got, c.outline)
			}
			if got := fieldsOf(model.Records(m.Body)[0].Record); got != c.fields && c.fields != "" {
				t.Errorf("the fields are %s, want %s", got, c.fields)
			}
			for _, d := range drafts {
				if _, err := messagesOf(d, c.text); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

func TestADraftWritesItsSampleAgain(t *testing.T) {
	for _, text := range []string{
		"Name,Mass\n\"a,b\",1\nc ,2.5\n", "a;1\nb;2", "H20240101\nD001Ann     12.50\nD002Bo       1.00\nD003Cy      31.00\nT003\n",
		"| id | name   |\n|----|--------|\n|  1 | Ann    |\n| 12 | Bo Eze |\n", "TOP:+? 'ORD+1+Ann?+Bo'ITM+hose+2'ITM+rake+1'END+2'",
		"A*1~B*x*y~B*z*w~A*2~B*u*v~", "01Ann   Oslo  02Bo    Rome  03Cyril Rio   04Di    Bern  ",
	} {
		drafts, err := Drafts(text, Options{Root: "File", CodePage: 65001})
		if err != nil {
			t.Fatal(err)
		}
		items, _ := drafts[0].Schemas.Read(text, nil) // a draft has read its sample
		layouts, _ := drafts[0].Schemas.Compile()
		again := assemble(t, layouts, items[0])
		if strings.ReplaceAll(again, `"`, "") != strings.ReplaceAll(text, `"`, "") {
			t.Errorf("%q was written as %q", text, again)
		}
	}
}

func assemble(t *testing.T, layouts flatfile.Options, item interchange.Item) string {
	t.Helper()
	text, _, err := layouts.Body.NewAssembler(flatfile.AssembleOptions{}).Append(nil, item.Document)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestCloseReadingsAreOffered(t *testing.T) {
	for text, want := range map[string]string{
		"apple,red\npear,green\nplum,blue\n":     "Line 1 holds the titles",
		"id,price\n1,2.5\n2,3.5\n3,1\n":          "",
		"HDR,1\nDTL,a,b,2\nDTL,c,d,3\nTRL,2,5\n": "",
	} {
		drafts, err := Drafts(text, byRows)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if len(drafts) > 1 {
			got = drafts[1].Difference
		}
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%q has the alternative %q, want %q", text, got, want)
		}
	}
}

func TestALaterFileMayHaveAnyNumberOfEmptyRows(t *testing.T) {
	const rows = "Id,Name,Sum\n1,Ann,2.5\n2,Bo,3\n3,Cy,1\n"
	drafts, err := Drafts(rows+",,\n", byRows)
	if err != nil {
		t.Fatal(err)
	}
	for _, empty := range []int{0, 1, 5} {
		messages, err := messagesOf(drafts[0], rows+strings.Repeat(",,\n", empty))
		if err != nil || len(messages) != 3 || len(messages[2]) != 3 {
			t.Errorf("with %d empty rows: %q, %v", empty, messages, err)
		}
	}
}

func TestTheSummaryCountsBlankLines(t *testing.T) {
	drafts, err := Drafts("Stock\n\nName,Count,Price\nhose,1,2\nrake,3,4\n", byRows)
	if err != nil || !strings.Contains(drafts[0].Summary, "Line 3 holds the titles") {
		t.Error(drafts, err)
	}
}

func TestNotesNameWhatStaysText(t *testing.T) {
	drafts, err := Drafts("Due;Zip;Sum\n01/02/2024;0150;1,5\n03/04/2024;9000;2,25\n", byRows)
	if err != nil {
		t.Fatal(err)
	}
	notes := strings.Join(drafts[0].Notes, "\n")
	for _, want := range []string{"Due: left as text, since the day and the month", "Zip: left as text", "Sum: left as text, since the numbers have a decimal comma"} {
		if !strings.Contains(notes, want) {
			t.Errorf("no note says %q in\n%s", want, notes)
		}
	}
}

func TestUnfitSamples(t *testing.T) {
	for text, says := range map[string]string{" \n": "empty", "{\"a\":1}\n{\"a\":2}\n": "JSON", "0\x10A\n00": "U+0010", "a\x00,\x00": "not text", strings.Repeat("1,", 3000) + "\n": "limit"} {
		if _, err := Drafts(text, byRows); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%.20q gave %v", text, err)
		}
	}
}

// FuzzDrafts checks that every draft reads its sample into valid messages.
func FuzzDrafts(f *testing.F) {
	for _, c := range cases {
		f.Add(c.text, true)
	}
	for _, c := range readings {
		f.Add(c.text, true)
	}
	f.Fuzz(func(t *testing.T, text string, perRow bool) {
		drafts, _ := Drafts(text, Options{Root: "File", PerRow: perRow, CodePage: 65001}) // a refusal gives none
		for _, d := range drafts {
			if _, err := messagesOf(d, text); err != nil && len(d.Accept) == 0 {
				t.Error(err)
			}
		}
	})
}

func TestANoteNamesATagThatNoSchemaCanState(t *testing.T) {
	drafts, err := Drafts("1,H,Ann\n1,D,hose,2,4.50\n1,D,rake,1,9.00\n2,H,Bo\n2,D,pot,4,1.25\n3,H,Cy\n3,D,pot,4,1.25\n", byRows)
	if err != nil {
		t.Fatal(err)
	}
	if notes := strings.Join(drafts[0].Notes, "\n"); !strings.Contains(notes, "Value 2 seems to mark") {
		t.Errorf("the notes are %q", notes)
	}
}
