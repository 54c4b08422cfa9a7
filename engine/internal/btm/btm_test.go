package btm

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

func TestRefusals(t *testing.T) {
	chain := "1 = Uppercase(S/Id)"
	for id := 2; id <= maxChain+1; id++ {
		chain += fmt.Sprintf(";%d = Uppercase(%d)", id, id-1)
	}
	doubling := "1 = Script()"
	for id := 2; id <= 40; id++ {
		doubling += fmt.Sprintf(";%d = Add(%d, %[2]d)", id, id-1)
	}
	script := func(language, text string) map[string]string { return map[string]string{"1": scriptIn(language, text)} }
	for _, c := range []struct {
		sketch
		want []string
	}{
		{sketch{grid: "S/L/Key > T/A; S/Id > T/B"}, []string{"stale-link map.btm:4:1", "source schema has no S/L/Key", "but has K", "target schema has no T/B"}},
		{sketch{grid: "9 > T/A"}, []string{`"9" is neither a functoid`}},
		{sketch{grid: "1 = Left(S/Id) > T/A"}, []string{"String Left functoid has the wrong number of inputs: 1, where it takes 2", `ID 1, on page "Main"`}},
		{sketch{grid: "1 = Uppercase(2) > T/A; 2 = Uppercase(1)"}, []string{"depends on its own result"}},
		{sketch{grid: chain + " > T/A"}, []string{"map-too-large", "more than 200 functoids"}},
		{sketch{grid: doubling + " > T/A", inside: script("CSharp", "public int F() { return 1; }")}, []string{"map-too-large"}},
		{sketch{grid: "1 = Count('x') > T/A"}, []string{"needs a link from the source schema as input 1"}},
		{sketch{grid: "1 = Cell('x', '1') > T/A"}, []string{"needs a link from a Table Looping functoid"}},
		{sketch{grid: "1 = Index(S/L/K, '1', '1') > T/A"}, []string{"has 2 indexes"}},
		{sketch{grid: "1 = Index(S/L/K, '-1') > T/A"}, []string{"has the index -1"}},
		{sketch{grid: "1 = Sum(S/L/V, 'L') > T/A"}, []string{`has the scope "L"`}},
		{sketch{grid: "1 = Script() > T/A", inside: script("Xslt", "<xsl:value-of select='$var:v1'/>")}, []string{"unknown-variable", "BizTalk numbers such variables"}},
		{sketch{grid: "1 = Script() > T/A"}, []string{"has no script"}},
		{sketch{grid: "1 = Script(S/Id) > T/A", inside: script("CSharp", "public int F() { return 1; }")}, []string{"where F takes 0"}},
		{sketch{grid: "1 = Script() > T/A", inside: script("CSharp", "public int F() {\n  return missing; }")}, []string{"map.btm:7:10", "at line 2 of its script"}},
		{sketch{grid: "1 = Script() > T/A", inside: script("Xslt", "<A>\n</B>")}, []string{"map.btm:7:", "at line 2 of its script"}},
		{sketch{grid: "1 = Script() > T/A", inside: script("Xslt", "<A>\n<xsl:value-of select='1 +'/></A>")}, []string{"map.btm:7:", "at line 2 of its script"}},
		{sketch{grid: "1 = Script(); 2 = Uppercase(1) > T/A", inside: script("Xslt", "<A/>")}, []string{"must be linked straight to the target"}},
		{sketch{extra: `<CustomXSLT XsltPath="gone.xsl"/>`}, []string{"map.btm:1:", "gone.xsl"}},
		{sketch{files: map[string]string{"map.btm": "<schema/>"}}, []string{"where a BizTalk map has mapsource"}},
	} {
		t.Run(c.want[0], func(t *testing.T) {
			c.from, c.to = lines, "T(A)"
			_, err := Load("map.btm", c.options(nil))
			wantText(t, render(diag.From(err)), c.want...)
		})
	}
}

func TestWarnings(t *testing.T) {
	for grid, want := range map[string]string{
		"S/L/K > T/R/A; S/M/K > T/R/B":                       "multiple-loop-paths",
		"1 = Loop(S/L) > T/R; 2 = Loop(S/M) > T/R":           "two Looping functoids",
		"1 = Exists(S/L) > T/R; 2 = Exists(S/L/K) > T/R":     "two conditions",
		"S/Old/L/K > T/R/A":                                  "follows it to S/L/K",
		"1 = Exists(S/L) > T/R/A":                            "so it is never written",
		"1 = Index(S/L/K, '0') > T/R/A":                      "0 is taken as 1",
		"T/Gone := x":                                        "a constant is not written",
		"3 = Script() > T/R/A; 4 = Script() > T/R/B":         "this F never runs",
		"1 = Uppercase(S/Gone); 2 = Custom(); S/L/K > T/R/A": "",
	} {
		s := sketch{from: "S(L*(K) M*(K))", to: "T(R*(A B))", grid: grid, inside: map[string]string{
			"3": scriptIn("CSharp", "public int F() { return 1; }"), "4": scriptIn("CSharp", "public int F() { return 2; }"),
		}}
		if got := render(mustLoad(t, "map.btm", s.options(nil)).Warnings); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", grid, got, want)
		}
	}
}

func TestFailuresPointAtTheMap(t *testing.T) {
	s := sketch{
		from: "S(A)", to: "T(X Y)", grid: "1 = Script(S/A) > T/X; 2 = Assert(S/A, 'A is too small', 'ok') > T/Y",
		inside: map[string]string{"1": scriptIn("CSharp", "public string F(string s)\r\n{\r\n  return s.Substring(1);\r\n}")},
	}
	m := mustLoad(t, "map.btm", s.options(nil))
	_, err := apply(t, m, "<S><A/></S>")
	wantText(t, render(diag.From(err)), "map.btm:11:", "return s.Substring(1);", `Scripting, ID 1, on page "Main", at line 3 of its script`)
	_, err = apply(t, m, "<S><A>0</A></S>")
	wantText(t, render(diag.From(err)), "map.btm:13:1", "A is too small", "Assert, ID 2")
}

var foreign = sketch{
	from: "S(K)", to: "T(A B C D E F)",
	grid: `1 = Script(S/K) > T/A; 2 = Script(S/K) > T/B; 3 = Custom(S/K, 'x') > T/C
		4 = Lookup(S/K, 'server', 'People', 'Id'); 5 = Column(4, 'Name') > T/D; 6 = Script() > T/E; 7 = Script() > T/F`,
	inside: map[string]string{
		"1": `<ScripterCode><Script Language="ExternalAssembly" Assembly="Acme" Class="Acme.Config" Function="Get"/></ScripterCode>`,
		"2": scriptIn("VbNet", "' This function (a sample) shouts\nPublic Function Shout(ByVal s As String)\nEnd Function"),
		"6": scriptIn("CSharp", `public string Read() { return new System.Net.WebClient().DownloadString("x"); }`),
		"7": scriptIn("Xslt", `<F><xsl:value-of select="ScriptNS0:Other(K)"/></F>`),
	},
}

func TestWhatCannotRunIsListedAtOnceAndTakesStandIns(t *testing.T) {
	names := []string{"Acme.Config.Get", "Shout", "Functoid 9001", "Database Lookup/People/Name", "Read", "Acme.Config.Other"}
	_, err := Load("map.btm", foreign.options(nil))
	problems := diag.From(err)
	if len(problems) != len(names) {
		t.Fatal(render(problems))
	}
	standIns := map[string]StandIn{}
	for i, name := range names {
		wantText(t, render(problems[i:i+1]), "needs-stand-in map.btm:", `standIns: {"`+name+`"`, `on page "Main"`)
		standIns[strings.Split(name, "/")[0]] = func(args []string) (string, error) { return strings.Join(args, ","), nil }
	}
	got, err := apply(t, mustLoad(t, "map.btm", foreign.options(standIns)), "<S><K>k</K></S>")
	if want := "<T><A>k</A><B>k</B><C>k,x</C><D>k,server,People,Id,Name</D><E/><F>k</F></T>"; got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestErrorReturnTakesTheFailureOfALookup(t *testing.T) {
	standIns := map[string]StandIn{"Database Lookup/People": func(args []string) (string, error) {
		if args[0] == "1" {
			return "found", nil
		}
		return "", errors.New("no such row")
	}}
	s := sketch{from: "S(L*(K))", to: "T(R*(@v @e))", grid: "1 = Lookup(S/L/K, '', 'People', 'Id'); 2 = Column(1, 'Name') > T/R/@v"}
	const input = "<S><L><K>1</K></L><L><K>2</K></L></S>"
	_, err := apply(t, mustLoad(t, "map.btm", s.options(standIns)), input)
	wantText(t, render(diag.From(err)), "no such row", "Value Extractor, ID 2")

	s.grid += "; 3 = Error(1) > T/R/@e"
	got, err := apply(t, mustLoad(t, "map.btm", s.options(standIns)), input)
	if want := `<T><R v="found" e=""/><R v="" e="no such row"/></T>`; got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestExtensionXMLNamesTheStandInsOfCustomXSLT(t *testing.T) {
	s := sketch{from: lines, to: "T(A)", extra: `<CustomXSLT XsltPath="own.xsl" ExtObjXmlPath="c:\build\ext.xml"/>`, files: map[string]string{
		"own.xsl": `<T xsl:version="1.0" xmlns:xsl="` + xsltNamespace + `" xmlns:e="urn:e"><xsl:value-of select="e:Get()"/></T>`,
		"ext.xml": `<ExtensionObjects><ExtensionObject Namespace="urn:e" ClassName="Acme.Config"/></ExtensionObjects>`,
	}}
	_, err := Load("map.btm", s.options(nil))
	wantText(t, render(diag.From(err)), "needs-stand-in own.xsl:1:", "Acme.Config.Get is in an external assembly")
}

func TestDrawShowsAMapThatCannotRun(t *testing.T) {
	s := sketch{from: "S(L*(@k) U?)", to: "T(A B)", grid: "1 = Custom(S/L/@k, 'x') > T/A; S/Gone > T/A; T/B := b"}
	got, err := Draw("map.btm", s.options(nil))
	if err != nil {
		t.Fatal(err)
	}
	want := []Page{{
		Name: "Main",
		Functoids: []GraphFunctoid{{
			ID: "f1", Name: "Functoid 9001", FID: 9001, Category: "custom", X: 3, Y: 4,
			Inputs: []GraphInput{{Text: "S/L/@k", Link: "l1"}, {IsConstant: true, Text: "x"}},
		}},
		Links: []GraphLink{
			{ID: "l1", From: "s/S/L/@k", FromName: "S/L/@k", To: "f1", ToName: "Functoid 9001"},
			{ID: "l2", From: "f1", FromName: "Functoid 9001", To: "t/T/A", ToName: "T/A"},
			{ID: "l3", FromName: "S/Gone", To: "t/T/A", ToName: "T/A"},
		},
	}}
	if difference := cmp.Diff(want, got.Pages, cmpopts.IgnoreTypes(diag.Location{})); difference != "" {
		t.Error(difference)
	}
	for _, want := range []TreeNode{
		{ID: "s/S/L", Name: "L", Kind: RecordKind, Depth: 1, Linked: true, Repeats: true},
		{ID: "s/S/L/@k", Name: "k", Kind: AttributeKind, Depth: 2, Linked: true, Optional: true, HasText: true},
		{ID: "t/T/A", Name: "A", Kind: FieldKind, Depth: 1, Linked: true, Fed: true, HasText: true},
		{ID: "t/T/B", Name: "B", Kind: FieldKind, Depth: 1, Linked: true, HasText: true, Constant: "b"},
	} {
		ignored := cmp.Options{cmpopts.IgnoreUnexported(TreeNode{}), cmpopts.IgnoreFields(TreeNode{}, "Parent", "Type", "ConstantPath")}
		if difference := cmp.Diff(&want, got.Node(want.ID), ignored); difference != "" {
			t.Error(difference)
		}
	}
}

var busy = sketch{from: lines, to: "T(R*(K V N) Total P*(K))", inside: map[string]string{
	"5": scriptIn("CSharp", "int n; public int Next() { return ++n; }"), "7": grid("Yes", []int{3}),
}, grid: `1 = Uppercase(S/L/K) > T/R/K; 2 = Multiply(S/L/V, S/Id) > T/R/V; 3 = Greater(S/L/V, '0') > T/R; 4 = Sum(2, '0') > T/Total
	5 = Script() > T/R/N; 6 = Loop(S/L) > T/R; 7 = Table(S/L, '1', 9) > T/P; 8 = Cell(7, '1') > T/P/K; 9 = Index(S/L/K, '1')`}

func BenchmarkLoad(b *testing.B) {
	o := busy.options(nil)
	for b.Loop() {
		mustLoad(b, "map.btm", o)
	}
}

func BenchmarkRun(b *testing.B) {
	text := "<S><Id>7</Id>" + strings.Repeat("<L><K>abc</K><V>12.5</V></L>", 20) + "</S>"
	runner, input := mustLoad(b, "map.btm", busy.options(nil)).Stylesheet.NewRunner(), mustParse(b, text)
	var out xmldoc.Tree
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		out.Reset()
		if _, _, err := runner.Run(testEnv, input, &out); err != nil {
			b.Fatal(err)
		}
	}
}
