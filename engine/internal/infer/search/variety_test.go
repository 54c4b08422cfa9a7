package search

import (
	"slices"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/interchange"
)

const payees = "68878397ANN LEE             0000047031\n57379274BO EZE              0000073187\n20131387CY VAN DAM          0000012408\n" +
	"61002244DI HALL             0000000950\n13560077ED ROE              0000031025\n52210033FLO KIM             0000007700\n"

// readings are samples with what their first message holds, value by value, and how many messages there are.
var readings = []struct {
	name, text, outline, first string
	messages                   int
}{
	{"tags in angle brackets", "<HDR>20260314|7\n<DTL>11|hose|2\n<DTL>12|rake|1\n<TRL>2\n", "<HDR> <DTL>+ <TRL>", "11|hose|2", 2},
	{"tags in brackets before columns", "[HD]May\n[LN]11 hose     2\n[LN]12 rake    10\n[LN]13 twine    4\n[TR]3\n", "[HD] [LN]+ [TR]", "11|hose|2", 3},
	{"labels in angle brackets", strings.Repeat("<ITEM>\n<NAME>hose\n<NOTE>green one\n</ITEM>\n", 3), "(<ITEM> <NAME> <NOTE> </ITEM>)+", "|hose|green one|", 3},
	{"tags after a sign", "#FILE 7\n#FIRM Tern\n" + strings.Repeat("#ORDER 11\n#ITEM hose\n#ITEM rake\n", 3), "#FILE #FIRM (#ORDER #ITEM+)+", "11|hose|rake", 3},
	{"keys that start segments", "TOP=A+7'\nORD=1+Ann'\nITM=hose+2+4'\nITM=rake+1+9'\nORD=2+Bo'\nITM=pot+4+1'\nEND=2'\n", "TOP= (ORD= ITM=+)+ END=", "1|Ann|hose|2|4|rake|1|9", 2},
	{"a word is not cut after its capital", "Sales by region\nRegion: North\n  7045  Ann Lee     78.19\n  1356  Bo         599.55\n" +
		"Region: South\n  2210  Cy Berg      4.10\n  4471  Di          12.00\nRegion: West\n  5120  Ed Roe     310.25\n  1001  Flo          9.90\n", "S (Region: RegionContinued*)+", "", 3},
	{"sections of labels", "[alpha]\nhost=a\nport=1\n[beta]\nhost=b\nport=2\n", "(Section host= port=)+", "alpha|a|1", 2},
	{"a label with settings", strings.Repeat("NAME:Ann\nTOWN:Oslo\nTEL;KIND=WORK:4471\n", 2), "(NAME: TOWN: TEL)+", "Ann|Oslo|KIND=WORK:4471", 2},
	{"Markdown", "| Item | Qty |\n|:-----|----:|\n| hose | 2 |\n| garden rake | 10 |\n", "Titles Rule Row+", "hose|2", 2},
	{"a drawn table", "+----+---------+\n| id | name    |\n+----+---------+\n|  1 | Ann     |\n| 12 | Bo Eze  |\n+----+---------+\n", "+-- Titles +-- Row+ +--", "1|Ann", 2},
	{"a table in a box", "┌────┬──────┐\n│ id │ name │\n├────┼──────┤\n│  1 │ Ann  │\n│ 12 │ Bo   │\n└────┴──────┘\n", "Rule Titles Rule Row+ Rule", "1|Ann", 2},
	{"bars between padded columns", " id |  name  | sum\n----+--------+-----\n  1 | Ann    | 2.5\n 12 | Bo Eze | 3.0\n(2 rows)\n", "Titles --- Row+ Footer", "1|Ann|2.5", 2},
	{"tags between bars", "|00|Tern|\n|10|1|Ann|\n|20|hose|2|4.5|\n|20|rake|1|9.5|\n|10|2|Bo|\n|20|pot|4|1.5|\n|99|7|\n", "Record00 (Record10 Record20+)+ Record99", "1|Ann|hose|2|4.5|rake|1|9.5", 2},
	{"kinds under shared titles", "Type,Ref,Name,Qty,Sum\nH,1,Ann,,\nD,1,hose,2,4.50\nD,1,rake,1,9.00\nH,2,Bo,,\nD,2,pot,4,1.25\nH,3,Cy,,\nD,3,can,1,2.00\n",
		"Titles (H D+)+", "1|Ann|||1|hose|2|4.50|1|rake|1|9.00", 3},
	{"one header and one detail", "H|20260314|Tern\nD|1|hose|2|4.50\n", "H D", "", 1},
	{"last rows with only a first value", "Name;Town;Team\nAnn Lee;Oslo;Red\nBo Eze;;Blue\nCy Berg;Bern;Red\nDi Hall;;\nEd Roe;;\n", "Titles Row+", "Ann Lee|Oslo|Red", 5},
	{"a first row with only a first value", "Name,Phone,Town\nAnn Lee,,\nBo Eze,4471,Oslo\nCy Berg,5120,Bern\nDi Hall,2210,Hull\n", "Titles Row+", "Ann Lee||", 4},
	{"a footnote is no row", "Name,Phone,Town\nBo Eze,4471,Oslo\nCy Berg,5120,Bern\nDi Hall,2210,Hull\nSource: our books,,\n", "Titles Row+ Source", "", 3},
	{"hours as titles", "Meter,Day," + "00:00,04:00,08:00,12:00,16:00,20:00\n" + strings.Repeat("M4471,2026-03-13,0.2,0.3,0.9,0.3,0.5,0.9\n", 3), "Titles Row+", "", 3},
	{"titles in a comment", "#Version: 1\n#Fields: day verb path size\n2026-03-14 GET / 12\n2026-03-14 POST /cart 7\n2026-03-15 GET /a/b.png 4410\n2026-03-15 GET /faq 90\n",
		"#+ Titles Row+", "2026-03-14|GET|/|12", 4},
	{"lines without a separator around rows", "START\nKIND=prices\nDATA\nhose|2|4.5|EUR\nrake|1|9.5|EUR\npot|4|1.5|GBP\ncan|1|3.5|EUR\ntwine|9|0.5|EUR\nDONE\nSTOP\n",
		"Caption Caption Caption Row+ DONE STOP", "hose|2|4.5|EUR", 5},
	{"pages of a report", "Stock list      Page 1\nItem   Name        Qty\n------ --------- -----\nK1001  hose          2\nK1002  rake         10\n" +
		"\fStock list      Page 2\nItem   Name        Qty\n------ --------- -----\nK1003  twine       400\nK1004  pot           7\n", "", "K1001|hose|2", 4},
	{"a rule shows the columns", "Id          Name      \n----------- ----------\n       1001 Ann Lee   \n       1002 Bo Eze    \n", "Titles --- Row+", "1001|Ann Lee", 2},
	{"a time keeps its zone", "2026-03-14T08:10:44Z  started\n2026-03-14T08:11:02Z  lost\n2026-03-14T08:19:30Z  stopped\n", "Row+", "2026-03-14T08:10:44Z|started", 3},
	{"keys between spaces", "at=08:10 level=warn msg=\"Disk is full\" took=8\nat=08:11 level=info msg=\"Done\" took=120\nat=08:14 level=info msg=\"Cache is warm\" took=31\n",
		"Row+", "08:10|warn|Disk is full|8", 3},
	{"numbers as keys", "35=D|55=ABC|38=611\n35=D|55=KT|38=7\n35=F|55=WXYZ|38=20\n", "Row+", "D|ABC|611", 3},
	{"codes as formulas", "Account,Name\n=\"0044\",Ann\n=\"0051\",Bo\n", "Titles Row+", "0044|Ann", 2},
	{"entries of two lines", "441,Ann,2026-03-10\nHigh St,Hull,UK,2.50\n512,Bo,2026-03-11\nDock Rd,York,UK,3.00\n278,Cy,2026-03-14\nMill Ln,Bath,UK,1.25\n",
		"(Line1 Line2)+", "441|Ann|2026-03-10|High St|Hull|UK|2.50", 3},
	{"entries between blank lines", "Ann Lee\n5 High Street\nLeeds\n\nBo Eze\n12 Dock Road\nYork\n\nCy van Dam\n7 Mill Lane\nBath\n", "(Line1 Line2 Line3 BlankLine?)+", "Ann Lee|5 High Street|Leeds|", 3},
	{"titles of words above a rule", "| Code | Meaning |\n|---|---|\n| A | Accepted |\n| R | Sent back |\n", "Titles Rule Row+", "A|Accepted", 2},
	{"a sentence above titles", "All of the sizes are given in full\nDisk     Size  Used\nsda1      50G   21G\nsdb1     1.8T  1.2T\ntmp      976M  210M\n", "Caption Titles Row+", "sda1|50G|21G", 3},
	{"a rare separator", "id=1&name=Ann&qty=31\nid=2&name=Bo&qty=7\nid=3&name=Cyril&qty=12\n", "Row+", "1|Ann|31", 3},
	{"paths are not cut", "1,C:\\in\\may\\a.txt\n2,C:\\in\\june\\b.txt\n3,D:\\out\\may\\c.txt\n", "Row+", `1|C:\in\may\a.txt`, 3},
	{"one kind opens and closes", "C,Tern,2026\nI,Day,Area,Price,Unit\nD,14,N1,2.5,7\nD,15,V1,3.5,7\nD,16,N1,4.5,7\nC,END,6\n", "C I D+ C", "", 3},
	{"parts that are named where they begin", "BEGIN:BOOK\nVERSION:2\n" + strings.Repeat("BEGIN:DAY\nWHO:Ann\nEND:DAY\n", 3) + "END:BOOK\n", "BEGIN:BOOK VERSION: (BEGIN:DAY WHO: END:DAY)+ END:BOOK", "", 3},
	{"entries of two sorts", "HDR,7\nCALL,442089279612,4477,12,0.2\nTEXT,442026428932,4471\nCALL,442011223344,4412,7,0.1\nCALL,442055667788,4433,90,1.5\n" +
		"TEXT,442099887766,4455\nTEXT,442010203040,4466\nTRL,6,1,2,3,4\n", "HDR (CALL | TEXT)+ TRL", "", 6},
	{"indented lines among rows", "08:10|INFO|Queued\n08:11|ERROR|Lost\n   at Run()\n   at Main()\n08:12|INFO|Done\n08:13|INFO|Idle\n08:15|INFO|Stopped\n", "(Row (Continued)*)+", "", 5},
	{"Markdown with an empty cell", "| Item | Note | Qty |\n| --- | --- | --- |\n| rake | | 1 |\n| hose | green | 2 |\n", "Titles Rule Row+", "rake||1", 2},
	{"names and values", "Name,Ann\nTown,Oslo\nPhone,4471\nName,Bo\nTown,Rome\nPhone,5120\nName,Cy\nTown,Bern\nPhone,2210\n", "(Name Town Phone)+", "Ann|Oslo|4471", 3},
	{"a date is no tag", "2026/03/10 Ann Lee\n    Garden     45.50\n    Bank       12.00\n2026/03/11 Bo\n    Rent      910.00\n2026/03/14 Cy Berg\n    Fees        3.10\n    Bank        1.00\n",
		"(Row Detail+)+", "2026-03-10|Ann Lee||Garden|45.50||Bank|12.00", 3},
	{"text that runs on under a row", "DAY     TEXT          SUM\n13 MAR  CARD        95.73\n14 MAR  CARD         4.10\n        BOOK SHOP\n15 MAR  RENT       910.00\n" +
		"16 MAR  CARD        12.00\n        CAFE\n", "Titles (Row (Continued)*)+", "", 4},
	{"a table away from the corner", ",,,\n,Price list,,\n,,,\n,Item,Pack,Price\n,hose,2,4.50\n,rake,1,9.00\n,pot,12,1.25\n,can,6,3.50\n,,,\n,Without tax,,\n", "", "|hose|2|4.50", 4},
	{"titles that recur", "Area,Units,Value,Units,Value\nNorth,1,2.5,3,4.5\nSouth,5,6.5,7,8.5\n", "Titles Row+", "North|1|2.5|3|4.5", 2},
	{"a list of paths", "C:\\in\\may\\a.txt\nC:\\in\\june\\bb.txt\nC:\\out\\may\\c.txt\n", "Row+", `C:\in\may\a.txt`, 3},
	{"figures that often follow a record", "HD,7\n" + strings.Repeat("EM,1,Ann,Oslo\nST,12,400\nEM,2,Bo,Rome\nEM,3,Cy,Bern\nST,14,250\n", 2), "HD (EM ST?)+", "", 6},
	{"a list with a blank line", "ID\n1001\n\n1002\n1017\n", "Titles Row+", "1001", 4},
	{"two rows between two plain lines", "North depot\nK102|0|High|Query fails\nK16502|2|Low|Too slow\n4471002\n", "Caption Row+ Footer", "K102|0|High|Query fails", 2},
	{"bars around empty values", "Ref|Name|Sum|Note\n" + strings.Repeat("|Ann|2.50|\n|Bo Eze|7.25|\n", 6), "Titles Row+", "|Ann|2.50|", 12},
	{"one row fills the ends", strings.Repeat("|Ann|2.50|\n|Bo Eze|7.25|\n", 6) + "R1|Cy|1.00|late\n", "Row+", "|Ann|2.50|", 13},
	{"debits and credits in turn", "20260310 4358 hose           790.50\n20260310 4674 hose                     843.50\n20260311 5120 rake           112.50\n" +
		"20260311 2210 rake                     455.50\n20260312 7045 pot            310.50\n20260312 1356 pot                      599.50\n", "Row+", "", 6},
	{"a last value in every other row", "11,Ann,2.50\n12,Bo,7.25,late\n13,Cy,1.00\n14,Di,3.10,late\n15,Ed,9.90\n16,Flo,4.75,late\n", "Row+", "11|Ann|2.50", 6},
	{"a row of words after a blank line", "Name,Town,Phone\nAnn,Oslo,4471\nBo,Rome,5120\n\nCy,Bern,secret\nDi,Hull,2210\nEd,York,7781\n", "Titles Row+", "", 5},
	{"a summary below a table", "Day,Text,Sum\n" + strings.Repeat("2026-03-13,hose,2.50\n2026-03-14,rake,7.25\n", 3) + "\nCount,Sum\n6,29.25\n", "Titles Row+ Count Footer", "", 6},
	{"a name above numbered rows", "TERN LTD            20260314\n" + payees + "00000006000000172301\n", "", "", 6},
	{"lone tags after line numbers", "0001 HDR 20260314\n0002 FIRM TERN LTD\n0003 ADDR 5 HIGH ST\n0004 ITEM 44710023 0012\n0005 ITEM 51200417 0007\n" +
		"0006 ITEM 22100098 0400\n0007 ITEM 70450012 0001\n0008 TRL 4\n", "HDR FIRM ADDR ITEM+ TRL", "", 4},
	{"a word for the end", "Code;Name;Sum\nABC;Ann;7\nKTE;Bo;12\nMNO;Cy;4\nEND;;\n", "Titles Row+ END", "", 3},
	{"values that start like a comment", "Order,Name,Sum\n#1001,Ann,2.50\n1002,Bo,7.25\n1003,Cy,1.00\n1004,Di,3.10\n#N/A,Ed,9.90\n1006,Flo,4.75\n", "Titles Row+", "#1001|Ann|2.50", 6},
	{"figures that are not known", "Meter,Reading,Day\nM1,n/a,n/a\nM2,1060,2026-03-10\nM3,412,2026-03-11\nM4,77,2026-03-12\nM5,missing,missing\n", "Titles Row+", "M1|n/a|n/a", 5},
	{"control figures around columns", "202603140001\n" + payees + "99999999                    0000412200\n", "Caption Row+ 99999999", "", 6},
	{"a trailer whose key is nines", "44710023,Ann,2.50\n51200417,Bo,7.25\n22100098,Cy,1.00\n99999999,TRAILER,10.00\n", "Row+ 99999999", "", 3},
	{"a row whose key is nines", "Zip,Town,Sum\n24709,Oslo,2.50\n51200,Rome,7.25\n99999,Elsewhere,1.00\n", "Titles Row+", "", 3},
	{"credits among debits", "H20260314TERN\nD44734185ANN LEE     0000025678\nC51200417BO          0000001200\nC22100098CY VAN DAM  0000410000\n" +
		"D70450012DI          0000000950\nD13560077ED ROE      0000031025\nC90210033FLO         0000007700\nT000006\n", "H (D | C)+ T", "", 6},
	{"batches whose heads look like their rows", "FH,Tern\nBH,1,Tern,9.75\nPY,4471,Ann,2.50\nPY,5120,Bo,7.25\nBH,2,Tern,4.10\nPY,2210,Cy,1.00\nPY,7045,Di,3.10\nPY,1356,Ed,0.50\nFT,2\n",
		"FH (BH PY+)+ FT", "", 2},
	{"a remark after the last group", "H|Tern|7\nO|11|Ann\nL|hose|2|4.5\nL|rake|1|9.5\nO|12|Bo\nL|pot|4|1.5\nN|Leave at the gate\nT|2\n", "H (O L+ N?)+ T", "", 2},
	{"headers and details of one layout", "H,4400,Ann,42.50\nD,7045,hose,4.50\nH,4401,Bo,10.25\nD,1356,rake,9.00\nD,2210,pot,1.25\nH,4402,Cy,3.50\nD,5120,can,3.50\n", "(H D+)+", "", 3},
	{"a key ties lines of one layout", "1;4400;Ann;4.50\n2;4400;hose;4.50\n1;4401;Bo;10.25\n2;4401;rake;9.00\n2;4401;pot;1.25\n1;4402;Cy;3.50\n2;4402;can;3.50\n", "(1 2+)+", "", 3},
	{"a total after a printer's digit", "1STOCK LIST      PAGE 1\n0ITEM    NAME       QTY\n 41001   HOSE       216\n 41002   RAKE        12\n 41003   TWINE      400\n0GRAND TOTAL        628\n", "", "", 3},
	{"lines quoted whole", "\"Id;Name;Sum\"\r\n\"1;Ann;2,50\"\r\n\"2;Bo;7,25\"\r\n", "Titles Row+", "1|Ann|2,50", 2},
	{"tags in lines quoted whole", "\"H,Tern\"\n\"D,1,Ann,2.5\"\n\"D,2,Bo,7.5\"\n\"T,2\"\n", "H D+ T", "1|Ann|2.5", 2},
	{"quoted names", "\"Name\"\n\"Lee, Ann\"\n\"Eze, Bo\"\n", "Titles Row+", "Lee, Ann", 2},
	{"a form feed above a list", "\f\n1\n22\n3\n", "PageBreak Row+", "1", 3},
	{"a form feed in a list, and a blank line", "1\n22\n\f\n3\n\n", "", "1", 4},
	{"two tables", "Customers\nId,Name\n1,Ann\n2,Bo\n3,Cy\n\nOrders\nNo,Day,Sum\n11,2026-03-14,2.5\n12,2026-03-15,7.5\n", "Customers Titles Customers+ Orders Titles Orders+", "", 1},
}

func TestReadings(t *testing.T) {
	for _, c := range readings {
		t.Run(c.name, func(t *testing.T) {
			drafts, err := Drafts(c.text, byRows)
			if err != nil {
				t.Fatal(err)
			}
			if got := drafts[0].Model.Outline(); got != c.outline && c.outline != "" {
				t.Errorf("the records are %s, want %s", got, c.outline)
			}
			messages, err := messagesOf(drafts[0], c.text)
			if err != nil || len(messages) != c.messages {
				t.Fatalf("got %q, %v, want %d messages", messages, err, c.messages)
			}
			if got := strings.Join(messages[0], "|"); got != c.first && c.first != "" {
				t.Errorf("the first message is %s, want %s", got, c.first)
			}
			if _, err := Drafts(c.text, Options{Root: "File", CodePage: 65001}); err != nil {
				t.Errorf("as one message: %v", err)
			}
		})
	}
}

func TestSharedTitlesNameTheFields(t *testing.T) {
	drafts, err := Drafts("Type,Ref,Name,Qty,Sum\n"+"H,1,Ann,,\nD,1,hose,2,4.50\nD,1,rake,1,9.00\nH,2,Bo,,\nD,2,pot,4,1.25\nH,3,Cy,,\nD,3,can,1,2.00\n", byRows)
	if err != nil {
		t.Fatal(err)
	}
	if got := fieldsOf(drafts[0].Model.Body.Children[1].Record); got != "Ref:int Name:string Qty:int Sum:decimal" {
		t.Errorf("the fields of D are %s", got)
	}
}

func TestDoubtIsShown(t *testing.T) {
	for text, want := range map[string]string{
		"Name;Town;Team\nAnn Lee;Oslo;Red\nBo Eze;;Blue\nCy Berg;Bern;Red\nDi Hall;;\n":                                               "Line 5 is in the trailer, rather than a row.",
		"Day,Item,Qty,Sum\n1,hose,2,4.5\n2,rake,1,9.5\nDue,Bank,Owed,Paid\n3,pot,4,1.5\n4,can,1,3.5\n5,twine,9,0.5\n6,spade,1,22.5\n": "takes line 4 for a row",
		"Area,Rep,Q1\nNorth,Ann,10\nNorth,Bo,7\nNorth Total,,17\nSouth,Cy,4\nSouth,Di,11\nWest,Ed,3\n":                                "takes line 4 for a row",
		"MSG|ADT|7\nEVT|A01|20260314|x\nPAT|1|Ann|F|Oslo\nKIN|1|Bo\nKIN|2|Cy\nBED|W4|12|B|1|2\n":                                      "seems to be one document",
	} {
		drafts, err := Drafts(text, byRows)
		if err != nil {
			t.Fatal(err)
		}
		said := slices.Clone(drafts[0].Notes)
		for _, other := range drafts[1:] {
			said = append(said, other.Difference)
		}
		if !strings.Contains(strings.Join(said, "\n"), want) {
			t.Errorf("of %q it says %q, want %q", text, said, want)
		}
	}
}

func TestAnEmptyColumnKeepsItsTitleToItself(t *testing.T) {
	drafts, err := Drafts("Item    Note      Name     Qty\nK1001             hose       2\nK1002             rake      10\nK1003             twine    400\n", byRows)
	if err != nil {
		t.Fatal(err)
	}
	if got := fieldsOf(drafts[0].Model.Body.Record); got != "Item:string18 Name:string7 Qty:>int5" {
		t.Errorf("the fields are %s", got)
	}
}

func TestAWarningIsTheFirstNote(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"Order,Name,Qty\n11,Ann,4\n12,Bo,7\n13,Cy,1\n14,Di,9\nNEW,Kim,\n", "puts line 6 in no message"},
		{"H|Tern|7\n" + strings.Repeat("P|11|Ann|2.50\nP|12|Bo|7.25\n", 4) + "A|Invoice 4471 in part\nT|8\n", "puts record A in the trailer"},
		{"11,Ann,2026-03-10,Oslo\n11,hose,2\n12,Bo,2026-03-11,Rome\n12,rake,1\n12,pot,4\n13,Cy,2026-03-12,Bern\n13,can,6\n13,twine,9\n", "The file may hold several kinds"},
		{"11,H,Ann,2026-03-10\n11,D,hose,2\n12,H,Bo,2026-03-11\n12,D,rake,1\n12,D,pot,4\n13,H,Cy,2026-03-12\n13,D,can,6\n", "Value 2 seems to mark kinds"},
		{"4400 ANDERSON MARY         20260310 EUR\n4400 001 K6423    19     57.95\n4401 BAKER TOMAS           20260311 EUR\n4401 001 K1356     2      4.10\n" +
			"4401 002 K2210    40     12.00\n4402 CHEN WEI LING         20260312 EUR\n4402 001 K5120     7     31.25\n4402 002 K7045    12      9.90\n", "The file may hold several kinds"},
		{"H,Tern\nADJ,4399,Kim,-12.50\n" + strings.Repeat("INV,4400,Ann,13.50\nINV,4401,Bo,7.25\n", 4) + "T,9\n", "puts record ADJ in no message"},
		{"\"1,\"\"Lee, Ann\"\",4\"\n\"2,\"\"Eze, Bo\"\",7\"\n", "Each line is quoted whole"},
		{"Name,Town,Sum\nAnn,Oslo,2.5\nBo,Rome,7\nsee attached letter,,\nCy,Bern,1\nDi,Hull,9\n", "takes line 4 for a row"},
		{"56453664,Tern,15,kWh\n03/13/26,00:15,2.5,0\n03/13/26,00:30,3.5,0\n44631977,Oak,15,kWh\n03/13/26,00:15,1.5,0\n03/13/26,00:30,4.5,0\n", "The file may hold several kinds"},
		{payees + "        CONTROL             0000172301\n", "line 7"},
		{"00,Tern\n04,20260313,1.50\n04,20260314,4.50\n05,Rent\n05,March\n99,4,6.00,x\n", "they keep one order"},
		{payees, ""},
		{"Name,Town,Sum\nAnn,Oslo,120.50\nBo,Rome,77.25\nCy,Bern,2.00\nTotal,all,199.75\n", ""},
	} {
		drafts, err := Drafts(c.text, byRows)
		if err != nil {
			t.Fatal(err)
		}
		d := drafts[0]
		if d.IsDoubtful != (c.want != "") || d.IsDoubtful && !strings.Contains(d.Notes[0], c.want) {
			t.Errorf("of %q it says %s %q, want the warning %q", c.text, d.Summary, d.Notes, c.want)
		}
	}
}

func TestAnotherReadingHasOtherRows(t *testing.T) {
	drafts, err := Drafts("Id,Name,Sum\n1001,Ann,29\n1002,Bo,7\n1003,Cy,12\n1004,Di,40\n5,,\n", byRows)
	if err != nil || len(drafts) != 1 {
		t.Errorf("got %d drafts, %v, want one", len(drafts), err)
	}
}

func TestABorderAddsNoRecord(t *testing.T) {
	drafts, err := Drafts("| id | name   |\n|----|--------|\n|  1 | Ann    |\n| 12 | Bo Eze |\n", byRows)
	if err != nil {
		t.Fatal(err)
	}
	if schema := string(drafts[0].Schemas.Body); strings.Contains(schema, "Cells") {
		t.Errorf("the schema is %s", schema)
	}
}

func TestALastLineWithABorderNeedsNoLineEnd(t *testing.T) {
	for _, text := range []string{
		"| id | name   |\n|----|--------|\n|  1 | Ann    |\n| 12 | Bo Eze |",
		"\"id,name,sum\"\r\n\"1,Ann,12.50\"\r\n\"2,Bo,3.75\"\r\n\"3,Cy,8.00\"",
	} {
		drafts, err := Drafts(text, byRows)
		if err != nil {
			t.Fatal(err)
		}
		options, err := drafts[0].Schemas.Compile()
		if err != nil {
			t.Fatal(err)
		}
		options.BizTalk = true
		disassembler, err := flatfile.NewDisassembler(options)
		if err != nil {
			t.Fatal(err)
		}
		window := &interchange.Window{Text: text, Limit: len(text), Final: true}
		if _, _, err := disassembler.NewParser().Parse(window, nil); err != nil || window.Items[len(window.Items)-1].Failure != nil {
			t.Errorf("BizTalk would refuse %q: %v", text, err)
		}
	}
}
