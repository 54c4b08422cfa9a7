package csharp

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

func mustCompile(t testing.TB, script string) (*Class, *Instance) {
	t.Helper()
	class, err := Compile([]Source{{Text: script}}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	in, err := class.NewInstance(testEnv(time.FixedZone("", 2*3600)))
	if err != nil {
		t.Fatal(err)
	}
	return class, in
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct{ body, code, want string }{
		{`return System.IO.File.ReadAllText("a");`, "needs-stand-in", "System.IO.File.ReadAllText"},
		{`return File.Exists("a");`, "needs-stand-in", "System.IO.File.Exists"},
		{`var r = new StreamReader("a"); return 1;`, "needs-stand-in", "System.IO.StreamReader"},
		{`return Environment.MachineName;`, "script-unsupported", "System.Environment.MachineName"},
		{`return Acme.Settings.Name;`, "script-unsupported", "Acme.Settings.Name"},
		{`return "a".SubString(1);`, "script-unsupported", "did you mean Substring?"},
		{`return "a".Substring("b");`, "script-unsupported", "it takes (int, [int])"},
		{`return new CultureInfo("th-TH");`, "script-unsupported", "the culture th-TH"},
		{`return TimeZoneInfo.FindSystemTimeZoneById("Mars");`, "script-unsupported", "the time zone Mars"},
		{`int n = 0; G(ref n, ref n); return n; } void G(ref int a, ref int b) {`, "script-unsupported", "twice"},
		{`G(ref n); return n; } int n; void G(ref int a) { H(); } void H() { n++;`, "script-unsupported", "also names it"},
		{`yield return 1;`, "script-unsupported", "yield"},
		{`return 1; } class Inner { int x;`, "script-unsupported", "class"},
		{`"a".Length = 1; return 1;`, "script-unsupported", "setting System.String.Length"},
		{`int i = 1.5; return i;`, "script-invalid", "write the cast (int)"},
		{`return 1m + 1.5;`, "script-invalid", "+ does not apply to decimal and double"},
		{`int count = 1; return cout;`, "script-invalid", "did you mean count?"},
		{`return "a".Length();`, "script-invalid", "is a property"},
		{`return "C:\temp\d";`, "script-invalid", "escape sequence"},
		{`return 1`, "script-invalid", "expected ;"},
		{`if (DateTime.Now.Year > 1) return 1;`, "script-invalid", "not every path"},
		{`break;`, "script-invalid", "outside a loop"},
		{"\n#if DEBUG\nreturn 1;", "script-invalid", "#if"},
		{"return " + strings.Repeat("(", 100_000), "script-limit", "nests"},
		{"return 1" + strings.Repeat("+1", 100_000), "script-limit", "nests"},
	} {
		_, err := Compile([]Source{{Text: "object F() { " + test.body + " }"}}, Options{})
		if list := diag.From(err); len(list) != 1 || list[0].Code != test.code || !strings.Contains(list[0].Message+list[0].Hint, test.want) {
			t.Errorf("%.80s: got %v, want %s with %q", test.body, err, test.code, test.want)
		}
	}
}

func TestAllRefusalsAreListedInPlace(t *testing.T) {
	block := func(file, text string) Source { return Source{text, (&diag.Source{Name: file, Text: text}).Locate} }
	_, err := Compile([]Source{
		block("a", "string A() {\n return One.Get(Two.Get()) + Three.Get(); }\nstring Broken() { return x => x; }"),
		block("b", "\n\nFour four;\nvoid B() { four.Run(); if (Five.On) A(); }"),
	}, Options{})
	var got []string
	for _, d := range diag.From(err) {
		got = append(got, strings.Join(strings.Fields(d.Error())[:3], " "))
	}
	want := []string{"a:2:9: error: One.Get", "a:2:17: error: Two.Get", "a:2:30: error: Three.Get", "a:3:26: error: a", "b:3:1: error: the", "b:4:28: error: Five.On"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestStandIns(t *testing.T) {
	o := Options{Using: []string{"Acme"}, Extern: func(name string) func([]string) (string, error) {
		return map[string]func([]string) (string, error){
			"Acme.Config.Get":       func(args []string) (string, error) { return strings.Join(args, "+"), nil },
			"System.IO.File.Exists": func([]string) (string, error) { return "true", nil },
			"Acme.Config.Fail":      func([]string) (string, error) { return "", errors.New("no such key") },
		}[name]
	}}
	got, err := run(`string F() { int n = Config.Get("4"); return File.Exists("x") ? Acme.Config.Get("a", n + 1).ToUpper() : ""; }`, o, "F")
	if got != "A+5" {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err = run(`string F() { try { return Config.Fail(); } catch { return ""; } }`, o, "F"); err == nil || !strings.Contains(err.Error(), "no such key") {
		t.Errorf("got %v", err)
	}
}

func TestUncaughtExceptionNamesItsCause(t *testing.T) {
	_, err := run("string F(string s) { return G(s); }\nstring G(string s) {\n  return s.Substring(0, 5);\n}", Options{}, "F", "abc")
	d := diag.From(err)[0]
	got := []any{d.Code, d.Line, d.Column, d.Message, d.Notes[0].Text, d.Hint}
	want := []any{"script-exception", 3, 10,
		"System.ArgumentOutOfRangeException in G: Index and length must refer to a location within the string. Parameter name: length",
		`"abc".Substring(0, 5)`, "the text has a length of 3; test its Length first, or pad it"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyStaticFieldsOutliveAMessage(t *testing.T) {
	class, in := mustCompile(t, `static int n = 10; List<int> seen = new List<int>(); int Next() { seen.Add(1); return ++n * seen.Count; }`)
	for i, want := range []float64{11, 24, 13} {
		if i == 2 {
			if err := in.Reset(testEnv(time.UTC)); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := call(class.Method("Next", 0), in); got != want {
			t.Errorf("call %d: got %v, %v", i, got, err)
		}
	}
}

func TestCallConvertsAsXSLTDoes(t *testing.T) {
	document, _, err := xmldoc.Parse("a.xml", []byte(`<a><b>7</b><b>8</b></a>`))
	if err != nil {
		t.Fatal(err)
	}
	first := document.FirstElement().FirstElement()
	nodes := []xmldoc.Node{first, first.NextElement()}
	for _, test := range []struct {
		script    string
		arg, want any
	}{
		{`string F(string s) => s;`, 1e21, "1000000000000000000000"},
		{`string F(string s) => s;`, nodes, "7"},
		{`int F(int n) => n;`, "3.5", 4.0},
		{`bool F(bool b) => b;`, "false", true},
		{`string F(decimal d) => d.ToString();`, "1.50", "1.5"},
		{`DateTime F(DateTime d) => d;`, "2020-01-02T03:04:05+01:00", "2020-01-02T04:04:05+02:00"},
		{`string F(object o) => o.GetType().Name;`, true, "Boolean"},
		{`object F(XPathNodeIterator i) { int n = 0; foreach (XPathNavigator b in i) n += b.ValueAsInt; return n; }`, nodes, 15.0},
		{`XPathNodeIterator F(XPathNavigator n) => n.Select("../b");`, nodes[1:], nodes},
		{`XPathNodeIterator F(XPathNodeIterator i) { i.MoveNext(); return i; }`, nodes, nodes},
		{`string F(string s) => s;`, 1469.8200000000002, "1469.8200000000001"},
		{`string F(string s) => DateTime.Parse(s).ToUniversalTime().Hour + " " + DateTime.UtcNow.Hour + Guid.NewGuid().ToString("N").Remove(2);`, "10:00", "8 7ab"},
		{`bool F(string s, ref int n) => false; bool F(ref int n) => false; bool F(string s) => true; bool F(string s) => false; bool F(string s)`, "", true},
		{`int F(int n) => n;`, "", errors.New(`argument 1 is "", which is not a number`)},
		{`int F(XPathNavigator n) => 1;`, nodes, errors.New("does not convert")},
		{`Guid F(string s) => Guid.Empty;`, "", errors.New("XSLT cannot take")},
	} {
		class, in := mustCompile(t, test.script)
		got, err := call(class.Method("F", 1), in, test.arg)
		if want, fails := test.want.(error); fails {
			if err == nil || !strings.Contains(err.Error(), want.Error()) {
				t.Errorf("%s: got %v", test.script, err)
			}
		} else if !cmp.Equal(got, test.want, cmp.Comparer(func(a, b xmldoc.Node) bool { return a == b })) {
			t.Errorf("%s: got %v, %v", test.script, got, err)
		}
	}
}

func TestOnlyWhatAMethodReachesCountsAgainstIt(t *testing.T) {
	const methods = `int Good() => Help(); int Help() => 1; string Bad() => Read(); string Read() => File.ReadAllText("a"); void Odd(Four f) { }`
	class, err := Compile([]Source{{Text: methods}}, Options{})
	if len(diag.From(err)) != 2 || class.Method("Good", 0).Faults() != nil || len(class.Method("Bad", 0).Faults()) != 1 {
		t.Errorf("got %v", err)
	}
	if class, _ = Compile([]Source{{Text: "string first = Bad(); " + methods}}, Options{}); class != nil {
		t.Error("a class whose fields cannot be set is usable")
	}
}

func TestSignatures(t *testing.T) {
	got, err := Signatures("int n = 0; // F(x)\nclass C { }\nbool A(ref int[] x) { return x.Any(y => y); }\npublic string B(string s, double d)")
	want := []Signature{{Name: "A", Params: []string{"ref int[]"}, HasBody: true}, {Name: "B", Params: []string{"string", "double"}, Public: true}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func BenchmarkCall(b *testing.B) {
	const number = `bool Number(string text, ref double into) {
		return text != null && double.TryParse(text, NumberStyles.Float | NumberStyles.AllowThousands, CultureInfo.InvariantCulture, out into); }`
	for name, script := range map[string]string{
		"concatenate": `string F(string a, string b) { return a + "-" + b; }`,
		"compare":     `bool F(string a, string b) { double x = 0, y = 0; return Number(a, ref x) && Number(b, ref y) ? x == y : a == b; }`,
		"multiply": `string F(string a, string b) { var all = new ArrayList(); all.Add(a); all.Add(b); double product = 1;
			foreach (string s in all) { double d = 0; if (!Number(s, ref d)) return ""; product *= d; } return product.ToString(CultureInfo.InvariantCulture); }`,
		"date":    `string F(string a, string b) { return DateTime.ParseExact("20240501", "yyyyMMdd", null).AddDays(1).ToString("yyyy-MM-dd"); }`,
		"decimal": `string F(string a, string b) { return (decimal.Parse(a) * decimal.Parse(b)).ToString("0.00"); }`,
		"regex":   `string F(string a, string b) { return Regex.Replace(a, @"\D", ""); }`,
		"loop":    `int F(string a, string b) { int n = 0; for (int i = 0; i < 100; i++) n += a[i % a.Length]; return n; }`,
	} {
		b.Run(name, func(b *testing.B) {
			class, in := mustCompile(b, script+number)
			m, args := class.Method("F", 2), []xpath.Value{{Text: "1234.5"}, {Text: "17"}}
			b.ReportAllocs()
			for b.Loop() {
				if _, err := m.Call(in, args); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
