package export

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

func stylesheet(body string) string {
	return `<xsl:stylesheet version="1.0" xmlns:xsl="` + xsltNamespace + `" xmlns:ms="` + microsoftNamespace + `" xmlns:u="urn:u">` + body + "</xsl:stylesheet>"
}

func script(code string) string {
	return `<ms:script language="C#" implements-prefix="u"><![CDATA[` + code + "]]></ms:script>"
}

// finish exports a stylesheet that calls F with one argument.
func finish(t *testing.T, body string, files fstest.MapFS) *Stylesheet {
	t.Helper()
	s, err := Finish(Draft{
		Files: artefact.NewFiles(files), Path: "map.xsl", Text: []byte(stylesheet(body)),
		Calls: []Call{{Space: "urn:u", Local: "F", Arity: 1, StandIns: []string{"u.F"}}},
	}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestScriptsAreMendedForDotNet(t *testing.T) {
	const f = "public int F(int a) { return a; }"
	for name, c := range map[string]struct{ first, second, want string }{
		"no access":         {"int F(int a) { return a; }", "", f},
		"private":           {"/* private */ private static int F(int a) { return a; }", "", "/* private */ public static int F(int a) { return a; }"},
		"helpers stay":      {f, "int G() { return 1; }", f + "int G() { return 1; }"},
		"heading alone":     {"public int F(int a)", f, f},
		"repeated method":   {f, `static int F(System.Int32 b) { return "}".Length; } int n;`, f + " int n;"},
		"rival overload":    {f, "public int F(string a) { return 0; }", f + "private int F(string a) { return 0; }"},
		"repeated field":    {"int n = 0;" + f, "public static int n = (1);", "int n = 0;" + f},
		"one field of many": {"int n;" + f, "int m = 1, n = 2, k;", "int n;" + f + "int m = 1, k;"},
		"repeated array":    {"int[] n = { 1 };" + f, "int[] n = { 1, 2 };", "int[] n = { 1 };" + f},
		"null": {`public string F(string a) { if (a == "x") return null; if (a == "y") return "y"; return a; }`, "",
			`public string F(string a) { if (a == "x") return ""; if (a == "y") return "y"; return (a) ?? ""; }`},
		"null that C# sees": {"public string F(string a) { return null; }", `bool G() { return F("") == null; }`,
			`public string F(string a) { return null; }bool G() { return F("") == null; }`},
		"unreadable": {f, "class K { int n; }", f + "class K { int n; }"},
	} {
		s := finish(t, script(c.first)+script(c.second), nil)
		parsed, _, err := xmldoc.Parse("out.xsl", s.XSLT)
		if err != nil {
			t.Fatal(err)
		}
		if got := parsed.Text(); got != c.want || s.Needs != nil {
			t.Errorf("%s: got %s, which needs %v\nwant %s", name, got, s.Needs, c.want)
		}
	}
}

func TestShortTypeNamesGetTheirNamespaces(t *testing.T) {
	got := string(finish(t, script(`using System.Data; public int F(int a) { return new HashSet<int>().Count; /* Thread */ }
		object G() { return System.Globalization.CultureInfo.InvariantCulture; }`), nil).XSLT)
	for text, wanted := range map[string]bool{
		`<ms:using namespace="System.Collections.Generic"/>`: true, `<ms:using namespace="System.Data"/>`: true, `<ms:assembly name="System.Core,`: true,
		"using System": false, `"System.Threading"`: false, `"System.Globalization"`: false,
	} {
		if strings.Contains(got, text) != wanted {
			t.Errorf("%s should be there: %t\n%s", text, wanted, got)
		}
	}
}

func TestWhatAScriptNeeds(t *testing.T) {
	for body, want := range map[string]string{
		`return Acme.Config.Get(a);`:                      "the assembly that has Acme.Config.Get, which a script calls",
		`return new Acme.Rates().Of(a);`:                  "the assembly that has Acme.Rates, which a script calls",
		`return $"{a}";`:                                  "a compiler newer than C# 5, for an interpolated string",
		`return a?.Trim();`:                               "a compiler newer than C# 5, for the operator ?.",
		`return int.TryParse(a, out int n) ? a : "";`:     "a compiler newer than C# 5, for a variable declared after out",
		`return System.IO.File.ReadAllText(a) + "$\"?.";`: "",
		`return a; } bool G(out int n) { return true;`:    "",
	} {
		got := ""
		for _, need := range finish(t, script("public string F(string a) { "+body+" }"), nil).Needs {
			got += need.What
		}
		if got != want {
			t.Errorf("%s needs %q, want %q", body, got, want)
		}
	}
}

func TestAnIncludedFileIsNeededAndItsScriptsCount(t *testing.T) {
	files := fstest.MapFS{"lib--1.xsl": {Data: []byte(stylesheet(script("public int F(int a) { return a; }")))}}
	s := finish(t, `<xsl:include href="lib--1.xsl"/>`, files)
	if len(s.Needs) != 1 || s.Needs[0].What != "the stylesheet lib--1.xsl" || !s.HasScripts {
		t.Errorf("it needs %v", s.Needs)
	}
	if _, _, err := xmldoc.Parse("out.xsl", s.XSLT); err != nil {
		t.Error(err)
	}
}
