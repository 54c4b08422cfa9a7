package layouttable

import (
	"fmt"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/infer/model"
)

func describe(m *model.Model) string {
	text := m.Outline()
	for _, f := range model.Records(m.Body)[0].Record.Fields {
		text += fmt.Sprint(" ", f.Name, ":", f.Width, model.When(f.Right, ">"), f.Type, f.DateFormat)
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
		"Name,Start,Length\nId,1,5\nTown,4,10\n":        "Town starts at 4, inside the field before it",
		"Name,From,To,Length\nId,1,5,5\nTown,6,15,12\n": "Town runs from 6 to 15, but its length is given as 12",
		"Name,Start\nId,1\nTown,6\n":                    "gives Town no length",
		"hello":                                         "not a layout table",
	} {
		if _, _, err := Fill(&model.Model{}, table); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q gave %v", table, err)
		}
	}
}
