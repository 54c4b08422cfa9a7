package btm

import (
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/export"
	"github.com/debatch/debatch/engine/workspace"
)

func mustExport(t *testing.T, s sketch, how export.Options) *export.Stylesheet {
	t.Helper()
	exported, err := Export("map.btm", s.options(nil), how)
	if err != nil {
		t.Fatal(err)
	}
	return exported
}

// runStylesheet applies XSLT with no stand-ins.
func runStylesheet(t *testing.T, xsl, input string) (string, error) {
	t.Helper()
	return apply(t, mustLoad(t, "own.xsl", sketch{from: "S", to: "T", files: map[string]string{"own.xsl": xsl}}.options(nil)), input)
}

func TestExportRefusesOtherFiles(t *testing.T) {
	_, err := Export("from.xsd", busy.options(nil), export.Options{})
	wantText(t, render(diag.From(err)), "neither a .btm file nor a stylesheet")
}

func TestAMapThatXPathCanExpressHasNoScripts(t *testing.T) {
	plain := sketch{from: lines, to: "T(R*(A) B)", grid: `1 = Left(S/L/K, '2'); 2 = Uppercase('x'); 3 = Concat(1, 2) > T/R/A
		4 = Iteration(S/L); 5 = Greater(4, '1'); 6 = Equal(S/L/K, 'a'); 7 = And(5, 6) > T/R; 8 = Join(S/L/K) > T/B`}
	if got := mustExport(t, plain, export.Options{}); got.HasScripts || got.Needs != nil || strings.Contains(string(got.XSLT), "<!--") {
		t.Errorf("it needs %v:\n%s", got.Needs, got.XSLT)
	}
}

func TestAnExportRunsItsOwnFunctoids(t *testing.T) {
	sum := sketch{from: lines, to: "T(A)", grid: "1 = Add(S/Id, '1') > T/A"}
	exported := mustExport(t, sum, export.Options{})
	if !exported.HasScripts || exported.Needs != nil {
		t.Errorf("it needs %v", exported.Needs)
	}
	edited := strings.Replace(string(exported.XSLT), "return x + y;", "return x + y + 100;", 1)
	if got, err := runStylesheet(t, edited, twoLines); got != "<T><A>108</A></T>" {
		t.Errorf("an edited script gives %s, %v", got, err)
	}
	if _, err := runStylesheet(t, edited, "<S><Id>6,90</Id></S>"); err == nil {
		t.Error("a decimal comma was read")
	}

	lenient := sum.options(nil)
	lenient.BizTalk = true
	exported, _ = Export("map.btm", lenient, export.Options{})
	if got, err := runStylesheet(t, string(exported.XSLT), "<S><Id>6,90</Id></S>"); got != "<T><A>691</A></T>" {
		t.Errorf("as BizTalk, it gives %s, %v", got, err)
	}

	exported = mustExport(t, sum, export.Options{NoScripts: true})
	wantText(t, string(exported.XSLT), "It needs {urn:debatch:functoid}MathAdd, the Addition functoid", "MathAdd(string, string)")
	if got, err := runStylesheet(t, string(exported.XSLT), twoLines); got != "<T><A>8</A></T>" || exported.HasScripts {
		t.Errorf("without scripts it gives %s, %v", got, err)
	}
}

func TestExportedFunctoidsDoNotClashWithScripts(t *testing.T) {
	checkRules(t, []ruleCase{{"same names", sketch{
		from: lines, to: "T(A B C)", grid: "1 = Add(S/Id, '1') > T/A; 2 = Script(S/Id, '1') > T/B; 3 = Script() > T/C",
		inside: map[string]string{
			"2": scriptIn("CSharp", `string MathAdd(string a, string b) { return a + b; } string FunctoidPrint(double d) { return "own"; }`),
			"3": scriptIn("Xslt", `<C><xsl:value-of select="userCSharp:MathMultiply(Id, 2, '3')"/></C>`),
		},
	}, twoLines, "<T><A>8</A><B>71</B><C>42</C></T>"}})
}

var outward = sketch{from: lines, to: "T(A B C D)", inside: map[string]string{
	"1": `<ScripterCode><Script Language="ExternalAssembly" Assembly="Acme, Version=1.0.0.0" Class="Acme.Config" Function="Get"/></ScripterCode>`,
}, grid: "1 = Script(S/Id) > T/A; 2 = Lookup(S/Id, 'c', 'People', 'Id'); 3 = Column(2, 'Name') > T/B; 4 = Error(2) > T/C; 5 = Custom() > T/D"}

func TestAnExportSaysHowToSupplyWhatItCalls(t *testing.T) {
	exported := mustExport(t, outward, export.Options{})
	if len(exported.Needs) != 4 {
		t.Errorf("it needs %v", exported.Needs)
	}
	wantText(t, string(exported.XSLT),
		`Reference Acme, Version=1.0.0.0, and call XsltArgumentList.AddExtensionObject("urn:debatch:class:Acme.Config", new Acme.Config())`,
		"for Database Lookup/People/Name", "resultOrEmpty(string, string, string, string, string)", "for Functoid 9001")
}

func TestAnExportMayHoldItsStandIns(t *testing.T) {
	exported := mustExport(t, outward, export.Options{StandIns: map[string]workspace.StandIn{
		"Acme.Config.Get": {Value: new("a \"]]>\\\n")},
		"Database Lookup": {Table: map[string]string{"7": "seven"}},
		"Functoid 9001":   {Value: new("d")},
	}})
	if exported.Needs != nil || len(exported.StandIns) != 3 {
		t.Errorf("it needs %v and holds %v", exported.Needs, exported.StandIns)
	}
	found, _ := runStylesheet(t, string(exported.XSLT), twoLines)
	wantText(t, found, "<A>a \"]]&gt;\\\n</A><B>seven</B>", "<D>d</D>")
	missing, _ := runStylesheet(t, string(exported.XSLT), "<S><Id>8</Id></S>")
	wantText(t, missing, `<C>the stand-in table for Database Lookup has no row "8" and no default</C>`)
}

func TestAnExportKeepsVisualBasic(t *testing.T) {
	code := scriptIn("VbNet", "Public Function Twice(ByVal s As String) As String\nReturn s & s\nEnd Function")
	s := sketch{from: lines, to: "T(A B)", grid: "1 = Script(S/Id) > T/A; 2 = Script('x') > T/B", inside: map[string]string{"1": code, "2": code}}
	exported := mustExport(t, s, export.Options{})
	xsl := string(exported.XSLT)
	wantText(t, xsl, `language="VB" implements-prefix="userVB"`, "userVB:Twice('x')")
	if exported.Needs != nil || strings.Count(xsl, "End Function") != 1 {
		t.Errorf("it needs %v:\n%s", exported.Needs, xsl)
	}
}

func TestAKeptStylesheetMayCallResultOrEmptyWithHyphens(t *testing.T) {
	s := sketch{from: "S", to: "T", files: map[string]string{"own.xsl": `<T xsl:version="1.0" xmlns:xsl="` + xsltNamespace +
		`" xmlns:s="urn:debatch:stand-in:Q" xsl:exclude-result-prefixes="s">a<xsl:value-of select="s:result-or-empty()"/></T>`}}
	failing := map[string]StandIn{"Q": func([]string) (string, error) { return "", diag.Phrasef("no row") }}
	if got, err := apply(t, mustLoad(t, "own.xsl", s.options(failing)), "<S/>"); got != "<T>a</T>" {
		t.Errorf("got %s, %v", got, err)
	}
}
