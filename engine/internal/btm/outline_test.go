package btm

import (
	"fmt"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/sheet"
)

func sheetOf(t testing.TB, s sketch) *sheet.Sheet {
	t.Helper()
	outlined, err := Outline("map.btm", s.options(nil))
	if err != nil {
		t.Fatal(err)
	}
	return sheet.New("map.btm", nil, outlined)
}

// rowsOf writes each row after the root's as its target, rule, condition and loop.
func rowsOf(s *sheet.Sheet) string {
	var rows []string
	for _, row := range s.Rows[1:] {
		text := strings.Join([]string{row.Target, row.Rule, row.Condition, row.Loop}, " | ")
		rows = append(rows, strings.ReplaceAll(strings.TrimRight(text, " |"), "\n", "; "))
	}
	return strings.Join(rows, "\n")
}

func TestTheSheetSaysWhatTheCompilerDecided(t *testing.T) {
	for name, c := range map[string]struct {
		sketch
		want string
	}{
		"an inferred loop": {sketch{from: lines, to: "T(R*(K Id) First)", grid: "S/L/K > T/R/K; S/Id > T/R/Id; S/L/K > T/First"},
			"T/R |  |  | For each S/L\nT/R/K | Copy of K\nT/R/Id | Copy of Id\nT/First | Copy of the first occurrence of K"},
		"optional sources": {sketch{from: "S(A? O?(B))", to: "T(A R(B))", grid: "S/A > T/A; S/O/B > T/R/B"},
			"T/A | Copy of A | Only if A is present\nT/R |  | Only if S/O is present\nT/R/B | Copy of B"},
		"constants": {sketch{from: lines, to: "T(A B=x C)", grid: "T/A := a; 1 = Uppercase('c') > T/C"},
			"T/A | Constant: “a”\nT/B | The schema's default or fixed value: “x”\nT/C | Constant: “C”"},
		"names that clash": {sketch{from: "S(P(N) Q(N))", to: "T(A)", grid: "1 = Concat(S/P/N, ' ', S/Q/N) > T/A"},
			"T/A | P/N, a space and Q/N, joined in that order"},
		"a chain": {sketch{from: "S(A B)", to: "T(A)", grid: "1 = Add(S/A, '1'); 2 = Multiply(1, S/B); 3 = Left(2, '1') > T/A"},
			"T/A | Step 1: (A + 1) × B; Result: The first character of step 1"},
		"not over and": {sketch{from: "S(A B?)", to: "T(A)", grid: "1 = Greater(S/A, '5'); 2 = Exists(S/B); 3 = And(1, 2); 4 = Not(3) > T/A; T/A := x"},
			"T/A | Constant: “x” | Only if A is at most 5 or B is absent"},
		"a mapping behind another functoid": {sketch{from: "S(A B)", to: "T(A)", grid: "1 = Map(S/A, S/B); 2 = Uppercase(1) > T/A"},
			"T/A | B in upper case | Only if A is “true”"},
		"a mapping into a record": {sketch{from: "S(A B)", to: "T(R(@x))", grid: "1 = IsString(S/A); 2 = Map(1, S/B) > T/R"},
			"T/R | Copy of B, only if A is not empty"},
		"a test never equals True": {sketch{from: "S(A)", to: "T(A)", grid: "1 = IsString(S/A); 2 = Equal(1, 'True'); 3 = Map(2, S/A) > T/A"},
			"T/A | Copy of A | Never written"},
		"a filtered sum": {sketch{from: lines, to: "T(A)", grid: "1 = Equal(S/L/K, 'a'); 2 = Map(1, S/L/V); 3 = Sum(2) > T/A"},
			"T/A | The sum of V over every L in the message for which K is “a”"},
		"a sum with a scope": {sketch{from: nested, to: "T(A*)", grid: "1 = Sum(S/O/L/V, '2') > T/A"},
			"T/A | The sum of V over every L in this O |  | For each S/O"},
		"passes": {sketch{from: "S(P*(N) Q*(N))", to: "T(R*(N))", grid: "1 = Loop(S/P, S/Q) > T/R; S/P/N > T/R/N; 2 = Iteration(S/Q) > T/R/N"},
			"T/R |  |  | For each S/P; Pass 1 of 2, for P\nT/R/N | Copy of N\nT/R |  |  | For each S/Q; Pass 2 of 2, for Q\nT/R/N | The position of this Q, counting from 1"},
		"a gated table": {sketch{from: "S(A)", to: "T(R*(K))", grid: "1 = Table(S, '1', S/A, 'x') > T/R; 2 = Cell(1, '1') > T/R/K",
			inside: map[string]string{"1": grid("Yes", []int{3}, []int{4})}},
			"T/R |  | Only if A is neither empty nor “false” | Table row 1 of 2\nT/R/K | Copy of A\nT/R |  |  | Table row 2 of 2\nT/R/K | Constant: “x”"},
		"index and count": {sketch{from: nested, to: "T(A B)", grid: "1 = Index(S/O/L/V, '2', '1') > T/A; 2 = Count(S/O) > T/B"},
			"T/A | V of L number 2 of O number 1\nT/B | The number of O in the whole message"},
		"nil": {sketch{from: "S(A~)", to: "T(A~)", grid: "1 = IsNil(S/A); 2 = Nil(1) > T/A; 3 = Uppercase(S/A) > T/A"},
			"T/A | Nil (xsi:nil) | Only if A is nil\nT/A | A in upper case | Only if A is not nil"},
		"links between records": {sketch{from: lines, to: "T(R*(K) C*(K))", grid: "S/L > T/R; 1 = Copy(S/L) > T/C"},
			"T/R | The own text of L |  | For each S/L\nT/C | Copy of the attributes and child elements of L |  | For each S/L"},
		"the script that really runs": {sketch{from: lines, to: "T(A)", grid: "1 = Script(S/Id); 2 = Script(S/Id) > T/A", inside: map[string]string{
			"1": scriptIn("CSharp", "public string F(string s) { return s; }"), "2": scriptIn("CSharp", `public string F(string s) { return ""; }`),
		}}, "T/A | The result of F in Script 1, given Id"},
		"a lookup keeps its password": {sketch{from: lines, to: "T(A)", grid: "1 = Lookup(S/Id, 'pwd=1', 'People', 'Key'); 2 = Column(1, 'Name') > T/A"},
			"T/A | The column “Name” of the first row of the database table “People” whose “Key” is Id"},
	} {
		if got := rowsOf(sheetOf(t, c.sketch)); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
		}
	}
}

func TestTheSheetNumbersTheParts(t *testing.T) {
	from := strings.Replace(xsd("Root(InputMessagePart_0(A(V)) InputMessagePart_1(B(V)))"), "<schema ", `<schema targetNamespace="`+artefact.AggregateNamespace+`" `, 1)
	s := sheetOf(t, sketch{from: from, to: "T(V)", grid: "Root/InputMessagePart_1/B/V > T/V"})
	if got := fmt.Sprint(s.Sources, s.Rows[1].Sources, s.Unused); got != "[A B] [Part 2/B/V] [{Part 1 With all that is inside it.}]" {
		t.Errorf("got %s", got)
	}
}

func TestTheSheetTellsNamesakesApart(t *testing.T) {
	from := `<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:a"><element name="S"><complexType><sequence>
		<element name="V" type="string"/><element name="V" type="string" form="qualified"/></sequence></complexType></element></schema>`
	s := sheetOf(t, sketch{from: from, to: "T(V)", grid: "S/V > T/V"})
	if got := fmt.Sprint(s.Rows[1].Sources, s.Unused); got != "[S/V] [{S/V{urn:a} }]" {
		t.Errorf("got %s", got)
	}
}

func TestTheSheetListsWhatTheMapLeavesOut(t *testing.T) {
	s := sheetOf(t, sketch{from: "S(A B U(X) C(Y) L*(K V))", to: "T(A M N? {P Q} R(X) O?(X Y) C(Y))", grid: "S/A > T/A; S/L/K > T/O/X; 1 = Copy(S/C) > T/C; 2 = Uppercase(S/B)"})
	const want = "[{T/M } {T It needs one of P or Q.} {T/R With all that is inside it.} {T/O/Y }] [{S/B } {S/U With all that is inside it.} {S/L/V }]"
	if got := fmt.Sprint(s.Unmapped, " ", s.Unused); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAFaultyMapHasNoSheet(t *testing.T) {
	for _, grid := range []string{"S/Gone > T/A", "1 = Map('true') > T/A", "1 = Cell('1') > T/A", "1 = Index('1') > T/A", "1 = Sum() > T/A", "1 = Left() > T/A"} {
		if _, err := Outline("map.btm", sketch{from: lines, to: "T(A)", grid: grid}.options(nil)); diag.From(err) == nil {
			t.Errorf("%s was outlined", grid)
		}
	}
}

func TestAValueUsedManyTimesIsWordedOnce(t *testing.T) {
	const length = 100
	grid := "1 = Uppercase(S/Id); 201 = IsString(S/Id)"
	for i := 2; i <= length; i++ {
		grid += fmt.Sprintf("; %d = Add(%d, %[2]d); %d = And(%d, %[4]d)", i, i-1, 200+i, 199+i)
	}
	s := sheetOf(t, sketch{from: lines, to: "T(A)", grid: grid + "; 500 = Map(300, 100) > T/A"})
	if got := rowsOf(s); len(got) > 60*length || !strings.HasSuffix(got, "Only if Id is not empty") {
		t.Errorf("got %s", got)
	}
}

func TestTheSheetOfCustomXSLT(t *testing.T) {
	s := sheetOf(t, sketch{from: lines, to: "T(A)", extra: `<CustomXSLT XsltPath="own.xsl"/>`, files: map[string]string{
		"own.xsl": `<xsl:stylesheet version="1.0" xmlns:xsl="` + xsltNamespace + `"><xsl:template match="/S"><T v="1"><xsl:for-each select="L">
			<xsl:variable name="k" select="K"/><xsl:choose><xsl:when test="V > 1"><A><xsl:value-of select="$k"/></A></xsl:when>
			<xsl:otherwise><B>b</B></xsl:otherwise></xsl:choose></xsl:for-each></T></xsl:template></xsl:stylesheet>`,
	}})
	const want = "T\nT/@v | The text “1”\nT/A | The value of $k; where $k is K | Only if V > 1 | For each L\nT/B | The text “b” | Only if not(V > 1) | For each L"
	if got := rowsOf(s); got != want || !s.IsXSLT || len(s.Scripts) != 1 {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func BenchmarkSheet(b *testing.B) {
	for b.Loop() {
		sheetOf(b, busy)
	}
}
