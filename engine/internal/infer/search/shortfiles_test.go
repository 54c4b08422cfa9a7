package search

import (
	"fmt"
	"strings"
	"testing"
)

// padded fills each line to a width, and puts a terminator after it.
func padded(width int, terminator string, lines ...string) (text string) {
	for _, line := range lines {
		text += fmt.Sprintf("%-*s%s", width, line, terminator)
	}
	return text
}

const (
	fileLine    = "0TERN LTD            20260314"
	accountLine = "144710022330000012050 CURRENT"
	entryLine   = "2    RENT    0000004250260314"
	balanceLine = "8     4471002233   BALANCE  7"
)

const numberedLines = `00001 H 20260314 Tern Ltd 
00002 D 1045 02/23/2026 Ann Lee-Moreno              71,50 
00003 D 1052 11/28/2025                              8,75 
00004 D 1053 12/09/2025 Bo Maria Eze                62,40 
00005 D 1060 10/06/2025 Cyprian Berg                25,10 
00006 D 1067 06/13/2025 Di O'Hall                  304,95 
00007 D 1076 10/10/2025 Edmund Roe-Smith          4107,33 
00008 D 1083 02/05/2026 Flo Kim                   7306,81 
00009 D 1088 06/24/2025 Gus Orr                      5,20 
00010 T 0000008  11892,04 
`

func TestShortFilesKeepTheirRecords(t *testing.T) {
	for _, c := range []struct{ name, text, outline string }{
		{"one record of each kind, with no line ends", padded(40, "", fileLine, accountLine, entryLine, balanceLine, "9000004"), "0 1 2 8 9"},
		{"numbered kinds that occur once", "TOP|0000028974|D1|TERN|20260314120000|\n026|8243765443309|V|\n028|S35A 79880|D|X|\n" +
			"030|01|20260313|78386.0|T|N|\n030|02|20260313|24914.0|T|N|\nEND|5|\n", "TOP 026 028 030+ END"},
		{"a number that the tags end", "0744471002233TERN LTD      260313+0000120050\n" + strings.Repeat("07544710022330000998877660000004250ANN LEE  \n", 2), "074 075+"},
		{"a further record after the last entry only", "1,Tern,20260314\n5,Wages,EUR,7,x\n6,4471,Ann,2.50\n6,4472,Bo,7.25\n6,4473,Cy,1.00\n7,May\n8,3,10.75\n9,1\n", "1 5 (6 7?)+ 8 9"},
		{"parts of the only entry", "11,4471,Tern,EUR\n22,20260314,4.50\n23,Rent\n23,March\n33,1,4.50,9.00,2\n88,5\n", "11 (22 23+)+ 33 88"},
		{"parts of the last entry", "11,4471,Tern,EUR\n22,20260313,1.50\n22,20260314,4.50\n23,Rent\n23,March\n33,1,4.50,9.00,2\n88,5\n", "11 (22 23*)+ 33 88"},
		{"a group keeps its closing record", "HD,Tern\nAC,4471,EUR\nPY,1,2.50,x\nSM,1\nAC,4472,EUR\nPY,2,7.25,y\nNM,Ann\nST,Quay,4\nTW,Hull,UK,N\nID,4,4,4,4\nSM,1\nTR,2,9\n", "HD (AC PY NM? ST? TW? ID? SM)+ TR"},
		{"one layout, written in two ways", "KPF,1766,Ann Lee,3.93\nZLN,4451,pot,1.70\nKPF,1612,Bo Eze,5.77\nZLN,1077,twine,2.31\nZLN,4783,hose,2.97\n" +
			"KPF,7166,Cy Berg,3.46\nZLN,5940,can,9.03\nZLN,7991,hose,7.34\n", "(KPF ZLN+)+"},
		{"indented marks", "#FIRM Tern\n" + strings.Repeat("#ENTRY 1\n{\n  #PART 10\n  #PART 20\n}\n", 2), "#FIRM (#ENTRY { #PART+ })+"},
		{"a remark among numbered rows", "Id,Name,Sum\n1,Ann,2.5\n2,Bo,7\nsee attached letter,,\n3,Cy,1\n4,Di,9\n", "Titles (Row (see)*)+"},
		{"a balance below dated rows", "Day;Text;Out;In\n10/03/2026;Rent;4,50;\n11/03/2026;Pay;;9,00\n12/03/2026;Fee;1,00;\n13/03/2026;Gas;2,00;\nBalance on 14/03/2026;;;1,50\n", "Titles Row+ Balance"},
		{"a header under a key of zeros", "00000000TERN LTD            0020260314\n" + payees + "99999999                    0000169301\n", "00000000 Row+ 99999999"},
		{"a header of another length", "20260314TERN LTD  00006\n" + payees, "Caption Row+"},
		{"joined files, each with its filler", strings.Repeat(padded(40, "\n", fileLine, accountLine, entryLine, entryLine, "9000004", strings.Repeat("9", 40)), 2), "(0 1 2+ 9 Filler*)+"},
		{"a blank line after each segment", "TOP*1~\n\nITM*hose*2~\n\nITM*rake*1~\n\nEND*2~\n\n", "TOP ITM+ END"},
		{"a last row without its figure", padded(24, "\n", "Ann Lee   Oslo    16.14", "Bo Eze    Rome", "Cy Berg   Bern    49.10", "Di Hall   Hull    94.30",
			"Ed Roe    Cork    48.63", "Flo Kim   Graz", "Gus Orr   Linz    14.93", "Hal Ito   Metz    47.28", "Ida Moe   Bonn"), "Row+"},
		{"long tags that are mostly zeros", strings.Repeat("00000001,Tern,20260314,Y\n00000002,900\n10000001,2.5,A,1.5,A,3.5\n10000001,4.5,A,0.5,A,7.5\n", 3), "(00000001 00000002 10000001+)+"},
		{"round tags of two digits", "10TERN LTD  20260314\n50ANN LEE     0001250\n50BO EZE      0000990\n50CY BERG     0004400\n9000030006640\n", "10 50+ 90"},
		{"tags of one digit before zeros", "1TERN LTD  20260314\n50001250ANN LEE     \n50000990BO EZE      \n50004400CY BERG     \n900030006640\n", "1 5+ 9"},
		{"a trailer that is the tenth numbered line", numberedLines, "H D+ T"},
		{"years for titles", "2021,2022,2023\n125,131,140\n92,99,104\n377,281,80\n", "Titles Row+"},
		{"falling years beside an empty corner", ",2020,2015,2010\nNorth,1250,1310,1400\nSouth,920,990,1040\nEast,3770,2810,800\n", "Titles Row+"},
		{"one year for a title", "Region,2023\nNorth,12.5\nSouth,9.2\nEast,37.7\n", "Titles Row+"},
		{"years in every row", "Ann,2019,2020\nBo,2001,2005\nCy,1999,2011\nDi,2003,2004\n", "Row+"},
		{"hours in every row", "Ann,08:00,12:00\nBo,09:15,17:00\nCy,07:30,16:45\nDi,10:00,18:00\n", "Row+"},
		{"details above narrower titles", "Meter;Sort;From;Unit\n4471;Load;01/03/2026;W\nTime;Value\n00:30;410\n01:00;380\n01:30;395\n02:00;402\n02:30;377\n", "Caption Caption Titles Row+"},
	} {
		t.Run(c.name, func(t *testing.T) {
			drafts, err := Drafts(c.text, byRows)
			if err != nil {
				t.Fatal(err)
			}
			if got := drafts[0].Model.Outline(); got != c.outline {
				t.Errorf("the records are %s, want %s", got, c.outline)
			}
			if _, err := messagesOf(drafts[0], c.text); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestSpacesInsideQuotesSetNothingApart(t *testing.T) {
	text := "Date,Payee, Amount \n"
	for i := range 400 {
		text += fmt.Sprintf("3/%d/2026,Hall Jo, $%d.50 \n3/2/2026,Chen Wei,\" $1,%d.00 \"\n", i%28+1, i, i+100)
	}
	drafts, err := Drafts(text, byRows)
	if err != nil {
		t.Fatal(err)
	}
	if summary := drafts[0].Summary; !strings.HasPrefix(summary, "800 messages. A row has 3 fields") {
		t.Error(summary)
	}
}

func TestGroupsThatOnlyTheOrderShowsAreOffered(t *testing.T) {
	const groups = "QA,11,hose,4,1\nQB,12,rake,7,2\nQA,13,pot,1,2\nQB,14,can,9,1\nQB,15,hose,2,1\nQA,16,twine,3,2\nQB,17,pot,5,1\n"
	for text, want := range map[string]string{groups: "(QA QB+)+", "TOP,Tern\n" + groups + "END,7\n": "TOP (QA QB+)+ END"} {
		drafts, err := Drafts(text, byRows)
		if err != nil {
			t.Fatal(err)
		}
		if len(drafts) < 2 || drafts[1].Model.Outline() != want {
			t.Errorf("%q has %d drafts, and the second is not %s", text, len(drafts), want)
		}
	}
}

func TestAmountsThatLookLikeYearsLeaveBothReadings(t *testing.T) {
	drafts, err := Drafts("Ann,1950,2050\nBo,300,4000\nCy,725,1645\nDi,88,910\n", byRows)
	if err != nil || len(drafts) != 2 {
		t.Errorf("got %d drafts, %v, want two", len(drafts), err)
	}
}
