package layouttable

import (
	"fmt"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

func describe(m *model.Model) string {
	return m.Outline() + describeFields(model.Records(m.Body)[0].Record)
}

func describeFields(r *model.Record) (text string) {
	for _, f := range r.Fields {
		width := model.When(r.Positional, fmt.Sprint(f.Width))
		text += fmt.Sprint(" ", f.Name, ":", width, r.Delimiter, model.When(f.Right, ">"), f.Type, f.DateFormat, model.When(f.Times > 0, fmt.Sprint("×", f.Times)))
		if f.Parts != nil {
			text += " {" + describeFields(f.Parts) + " }"
		}
	}
	return text
}

func TestTables(t *testing.T) {
	for _, c := range []struct{ name, table, want string }{
		{"a spreadsheet", "Field name\tStart\tLength\tType\r\nAccount no\t1\t8\tN\r\nName\t9\t20\tAN\r\nDue\t29\t8\tDate (CCYYMMDD)\r\nSum\t37\t10\tDecimal\r\n",
			"Row+ AccountNo:8> Name:20 Due:8dateyyyyMMdd Sum:10>decimal"},
		{"Markdown with ranges and a gap", "| No | Position | Description | Format |\n|---|---|---|---|\n| 1 | 1-3 | Code | X(3) |\n| 2 | 4 - 5 | Kind | X(2) |\n| 3 | 8-9 | Count | Integer |\n",
			"Row+ Code:3 Kind:2 Filler:2 Count:2>long"},
		{"numbered fields", "Field;Field name;From;To\n1;Id;1;4\n2;Town;5;14\n3;Flag;15;15\n", "Row+ Id:4 Town:10 Flag:1"},
		{"offsets from 0", "name,offset,width\nid,0,4\ntown,4,10\n", "Row+ Id:4 Town:10"},
		{"lengths alone", "Name    Length  Type\nId      4       int\nTown    10      text\n", "Row+ Id:4>long Town:10"},
		{"pictures alone", "Field\tPicture\nId\t9(4)\nSum\tS9(5)V99\nTown\tX(10)\n", "Row+ Id:4> Sum:7> Town:10"},
		{"no titles", "1\tId\t4\t1\n2\tTown\t10\t5\n3\tFlag\t1\t15\n", "Row+ Id:4 Town:10 Flag:1"},
		{"a page of a PDF", "Field Start Length Type\nCustomer number 1 6 N\nCustomer name 7 30 AN\nDue date 37 8 YYYYMMDD\n", "Row+ CustomerNumber:6> CustomerName:30 DueDate:8dateyyyyMMdd"},
		{"several records", "Header record\nName\tPos\tLen\tValue\nKind\t1\t1\t\"H\"\nDay\t2\t8\n\nDetail\nName\tPos\tLen\tValue\nKind\t1\t1\tD\nSum\t2\t9\n\nTrailer\nKind\t1\t1\tAlways T\nCount\t2\t4\n",
			"H D+ T Kind:1 Sum:9"},
		{"a column of records", "Record,Field,Start,Length,Notes\nOrder,Kind,1,2,Always 10\nOrder,Id,3,5,\nLine,Kind,1,2,Always 20\nLine,Item,3,9,\n", "(10 | 20)+ Kind:2 Id:5"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if !Is(c.table) {
				t.Error("it is not recognised")
			}
			m := &model.Model{Root: "File", PerRow: true, CodePage: 65001, Terminator: "\r\n"}
			if _, _, err := Fill(m, c.table); err != nil {
				t.Fatal(err)
			}
			if got := describe(m); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			if _, err := m.Schemas().Compile(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestTablesAsSpecificationsHaveThem(t *testing.T) {
	for _, c := range []struct{ name, table, want string }{
		{"ends after the field", "Name,Start,End\nId,0,4\nTown,4,14\nFlag,14,15\n", "Row+ Id:4 Town:10 Flag:1"},
		{"one title for a range", "Name\tFrom - To\tLength\nId\t1-4\t4\nTown\t7-16\t10\n", "Row+ Id:4 Filler:2 Town:10"},
		{"a remark in a title", "Name\tStart (1-based)\tNo. of chars\nId\t1\t4\nTown\t7\t10\n", "Row+ Id:4 Filler:2 Town:10"},
		{"a total", "Name\tStart\tLength\nId\t1\t4\nTown\t5\t10\nTotal\t\t14\n", "Row+ Id:4 Town:10"},
		{"a total of lengths alone", "Name\tLength\nId\t4\nTown\t10\nTotal\t14\n", "Row+ Id:4 Town:10"},
		{"a field called Total", "Name\tLength\nId\t4\nTotal\t9\n", "Row+ Id:4 Total:9"},
		{"a description of two lines", "Name\tLength\tNotes\nId\t4\tGiven by us,\nnever reused\nTown\t10\t\n", "Row+ Id:4 Town:10"},
		{"a second line that speaks of a record", "Name\tLength\tNotes\nId\t4\tGiven with the\nfirst record\nTown\t10\t\n", "Row+ Id:4 Town:10"},
		{"captions among lengths alone", "Name\tLength\nOrder\nKind\t1\nDay\t8\nItem\nCode\t1\n", "(Order Item)+ Kind:1 Day:8"},
		{"thousands", "Name\tStart\tLength\nText\t1\t999\nId\t1,002\t4\n", "Row+ Text:999 Filler:2 Id:4"},
		{"a cell of two lines", "Name\tNotes\tLength\r\nId\t\"Ours\nor theirs\"\t4\r\nTown\t\"A\" to \"Z\"\t10\r\n", "Row+ Id:4 Town:10"},
		{"lengths with units", "Name\tLength\nId\t4\nTown\t10 bytes\nFlag\t1\n", "Row+ Id:4 Town:10 Flag:1"},
		{"types with lengths", "Name\tType\nId\tN4\nTown\tCHAR(10)\nCode\tA9\n", "Row+ Id:4> Town:10 Code:9"},
		{"every kind of picture", "Field\tPicture\nA\tPIC X\nB\tXX\nC\t9(3)V9(2)\nD\t-9(5).99\nE\tS9(4) SIGN LEADING SEPARATE\nF\tPIC X(3).\n", "Row+ A:1 B:2 C:5> D:9 E:5> F:3"},
		{"empty cells in padding", "Name    From  To  Length\nId      1     4   4\nFlag    5         1\nTown    6     15  10\n", "Row+ Id:4 Flag:1 Town:10"},
		{"positions that number the fields", "Pos.\tFeld\tLänge\n1\tId\t4\n2\tOrt\t10\n3\tLand\t2\n", "Row+ Id:4 Ort:10 Land:2"},
		{"numbers in names, over two pages", "Field Start Length Type\nId 1 6 N\nAddress line 1 7 30 AN\nPage 1 of 9\nAddress line 2 37 30 AN\nTown 67 9 AN\nLand 76 2 AN\n",
			"Row+ Id:6> AddressLine1:30 AddressLine2:30 Town:9 Land:2"},
		{"a constant that all records have", "Record,Field,Start,Length,Value\nOrder,Bank,1,2,77\nOrder,Paid,3,1,Y/N\nOrder,Kind,4,1,O\nLine,Bank,1,2,77\nLine,Sent,3,1,'Y' or 'N'\nLine,Kind,4,1,L\n",
			"(O | L)+ Bank:2 Paid:1 Kind:1"},
		{"values that a type would fail or change", "Name\tLength\tType\tM/O\tNotes\nDue\t8\tYYYYMMDD\tM\tZeros if none\nPaid\t8\tYYYYMMDD\tO\t\nSum\t9\tAmount\tM\tIn cents\nRef\t5\tAN\tM\tRight justified\n",
			"Row+ Due:8 Paid:8 Sum:9> Ref:5>"},

		{"places in words", "- Account (positions 1-8): numeric\n- Payee (positions 9-28): text\n- Flag (position 29)\n", "Row+ Account:8> Payee:20 Flag:1"},
		{"one column among ranges", "1-8\tAccount\n9\tKind\n10-29\tPayee\n30\tFlag\n", "Row+ Account:8 Kind:1 Payee:20 Flag:1"},
		{"one last column under titles", "Position\tField\n1:8\tAccount\n9:28\tPayee\n29\tFlag\n", "Row+ Account:8 Payee:20 Flag:1"},
		{"a description that speaks of pages", "Name\tLength\tNotes\nId\t8\t\nSheet\t3\tsuch as page 1 of 2\nTown\t20\t\n", "Row+ Id:8 Sheet:3 Town:20"},
		{"a database's columns", "COLUMN_NAME\tDATA_TYPE\nId\tNUMBER(10)\nTown\tVARCHAR2(30)\nLand\t2!a\n", "Row+ Id:10> Town:30 Land:2"},
		{"a precision and a scale", "Name\tType\nId\tCHAR(4)\nSum\tNUMBER(9,2)\nRate\tDECIMAL(5, 3)\n", "Row+ Id:4 Sum:9> Rate:5>"},
		{"a scale among commas", "Name,Type\nId,CHAR(4)\nSum,NUMBER(9,2)\nTown,CHAR(9)\n", "Row+ Id:4 Sum:9> Town:9"},
		{"a scale among spaces", "Name Start Type\nId 1 CHAR(4)\nSum 5 NUMBER(9, 2)\nTown 14 CHAR(9)\n", "Row+ Id:4 Sum:9> Town:9"},
		{"room for the point", "Name,Length,Type\nId,4,CHAR(4)\nSum,10,\"DECIMAL(9,2)\"\n", "Row+ Id:4 Sum:10>decimal"},
		{"a wiki", "||Name||Length||Decimals||\n|Id|8|0|\n|Sum|11|2|\n", "Row+ Id:8 Sum:11"},
		{"a copybook with tabs and edited pictures", "01 REC.\n\t05 :X:-ID PIC XXBXX.\n\t05 PIC X(3).\n\t05 SUM PIC ZZ9.99CR.\n", "Row+ XId:5 Filler:3 Sum:8"},
		{"a field that repeats", "Name,Start,Length,Occurs\nId,1,8,1\nSum,9,10,12\nFlag,129,1,\n", "Row+ Id:8 Sum:10×12 Flag:1"},
		{"the length of all occurrences", "Name,Start,Length,Occurs\nSum,1,120,12\nFlag,121,1,0-1\n", "Row+ Sum:10×12 Flag:1"},
		{"the end of all occurrences", "Name,From,To,Length,Repeat\nId,1,2,2,\nSum,3,32,10,3\n", "Row+ Id:2 Sum:10×3"},
		{"a count in a name or a picture", "Name,Picture\nCode (x4),X(6)\nSum,9(2) OCCURS 3 TIMES\n", "Row+ Code:6×4 Sum:2>×3"},
		{"a caption that counts its fields", "Name\tLength\nId\t8\nThe next 2 fields repeat 5 times\nItem\t6\nCount\t4\nFlag\t1\n", "Row+ Id:8 ItemGroup:10×5 { Item:6 Count:4 } Flag:1"},
		{"captions around a group", "Name\tLength\nId\t8\nRepeated 5 times\nItem\t6\nCount\t4\nEnd of group\nFlag\t1\n", "Row+ Id:8 ItemGroup:10×5 { Item:6 Count:4 } Flag:1"},
		{"room for a group", "Name,Start,Length,Notes\nId,1,8,\nItem,9,6,Repeats up to 5 times\nCount,15,4,\nFlag,59,1,\n", "Row+ Id:8 ItemGroup:10×5 { Item:6 Count:4 } Flag:1"},
		{"a row for a group", "Name,From,To\nLines (occurs 3 times),1,30\nItem,1,6\nCount,7,10\nFlag,31,31\n", "Row+ Lines:10×3 { Item:6 Count:4 } Flag:1"},
		{"a field whole and in parts", "Name,Start,Length\nMonth,1,6\nYear,1,4\nNumber,5,2\nFlag,7,1\n", "Row+ Month:6 { Year:4 Number:2 } Flag:1"},
		{"levels", "Level\tName\tPicture\tOccurs\n05\tLines\t\t4\n10\tItem\tX(6)\t\n10\tCode\tX(3)\t2\n05\tFlag\tX\t\n", "Row+ Lines:12×4 { Item:6 Code:3×2 } Flag:1"},
		{"levels with lengths", "Level,Name,Length\n1,Id,4\n2,Town,9\n1,Day,4\n2,Month,2\n2,Number,2\n", "Row+ Id:4 Town:9 Day:4 { Month:2 Number:2 }"},
		{"a copybook", "000100 01  ORDER-REC.\n000200* Kept since 1990.\n000300     05 KIND PIC X VALUE 'O'.\n         88 IS-ORDER VALUE 'O'.\n     05 PHONES OCCURS 3 TIMES.\n        10 PHONE-NO\n           PIC X(10).\n     05 SUM PIC 9(3).99.\n" +
			" 01 LINE-REC.\n     05 KIND PIC X VALUE 'L'.\n", "(O | L)+ Kind:1 Phones:10×3 { PhoneNo:10 } Sum:6>"},

		{"a separator", "The file is pipe-delimited.\nColumn\tName\tType\tLength\n1\tId\tInteger\t9\n2\tTown\tString\t\n", "Row+ Id:|long Town:|"},
		{"greatest lengths", "Name\tMax length\nId\t9\nTown\t40\n", "Row+ Id:, Town:,"},
		{"greatest lengths with positions", "Name\tStart\tMax length\nId\t1\t9\nTown\t10\t40\n", "Row+ Id:9 Town:40"},
		{"delimited records", "Separator: semicolon\nRecord\tPos\tName\tValue\nOrder\t1\tKind\tO\nOrder\t2\tId\t\nLine\t1\tKind\tL\nLine\t2\tItem\t\n", "(O | L)+ Id:;"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := &model.Model{Root: "File", PerRow: true, CodePage: 65001, Terminator: "\r\n"}
			if _, _, err := Fill(m, c.table); err != nil {
				t.Fatal(err)
			}
			if got := describe(m); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			if _, err := m.Schemas().Compile(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestDataIsNoTable(t *testing.T) {
	for _, text := range []string{
		"", "Name,Length,Type\nThames,346,river\nSevern,354,river\n", "1,Ann,1\n2,Bo,1\n3,Cy,1\n4,Di,1\n", "Name;Start;End\nAnn;9;17\nBo;8;16\n",
		"1,Ann,2\n2,Bo,3\n3,Cy,4\n4,Di,5\n",
	} {
		if Is(text) {
			t.Errorf("%q was taken for a table", text)
		}
	}
}

func TestContradictionsAreErrors(t *testing.T) {
	for table, says := range map[string]string{
		"Name,Start,Length\nId,1,5\nTown,4,10\n":                  "Town starts at 4, inside the field before it",
		"Name,From,To,Length\nId,1,5,5\nTown,6,15,12\n":           "Town runs from 6 to 15, but its length is given as 12",
		"Name,Start\nId,1\nTown,6\n":                              "gives Town no length",
		"Name,From,To\nId,1,5\nTown,5,9\nFlag,10,10\n":            "Town starts at 5, inside the field before it",
		"Name,Start,Length\nDay,1,8\nYear,1,4\nMonth,5,2\n":       "Year starts at 1, inside the field before it",
		"Name;Length\nId;4\nSum;9,2\nTown;10\n":                   "gives Sum no length",
		"Name,Picture\nId,X(4)\nSum,S9(7)V99 COMP-3\n":            "Sum is packed or binary",
		"01 R.\n 05 SUMS SIGN LEADING SEPARATE.\n 10 A PIC S9.\n": "a column for their sign",
		"Name,Type\nId,X(4)\nCode,an..35\nTown,X(9)\n":            "gives Code no length",
		"Name,Length,Repeat\nCode,2,1-9\nId,4,\n":                 "Code occurs a number of times that varies",
		"Name,Length\nId,4\nRepeats 3 times\nA,1\nB,1\n":          "does not show which fields repeat with A",
		"Name,Start,Length,Occurs\nCode,1,2,3\nId,4,1,\n":         "Id starts at 4, inside the field before it",
		"Name,Start,Length\nA,1,5\nB,6,1\nC redefines A,1,5\n":    "redefines the columns",
		"05 A PIC X.\n05 B PIC X OCCURS 1 TO 9 DEPENDING ON A.\n": "b occurs a number of times that varies",
		"Name,Start,Length\nId,1,4\nTown,7 or 9,2\n":              "the position of Town is given as",
		"hello": "not a layout table",
	} {
		if _, _, err := Fill(&model.Model{}, table); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q gave %v", table, err)
		}
	}
}

func TestAVeryLongLineIsData(t *testing.T) {
	const table = "Name,Start,Length\nId,1,4\nTown,5,10\n"
	if !Is(table) || Is(table+strings.Repeat("OBX|1|NM|7\r", 1000)) {
		t.Error("only the table alone is one")
	}
}
