package csharp

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// testHost has one scope, and one instance of it.
type testHost struct {
	*Scope
	program *Program
	machine *Machine
	vars    []Value
}

// newHost declares variables that are given as "Type name".
func newHost(file string, standIns map[string]string, forms Forms, variables ...string) *testHost {
	extern := func(name string) func([]string) (string, error) {
		result, ok := standIns[name]
		if !ok {
			return nil
		}
		return func(args []string) (string, error) {
			return strings.ReplaceAll(result, "ARGS", strings.Join(args, "+")), nil
		}
	}
	p := NewProgram([]File{{"a.cs", file}}, Options{Extern: extern})
	h := &testHost{Scope: p.NewScope(forms), program: p, machine: p.NewMachine(testEnv(time.UTC))}
	for _, declaration := range variables {
		t, name, _ := strings.Cut(declaration, " ")
		h.Declare(name, p.Type(t))
	}
	h.vars = make([]Value, h.Size())
	return h
}

func (h *testHost) do(t *testing.T, statements string) {
	t.Helper()
	if _, err := h.machine.Run(h.Statements(Source{Text: statements}), h.vars); err != nil {
		t.Fatal(err)
	}
}

// text returns an expression's value, or the code and the message of its failure.
func (h *testHost) text(expression string) string {
	v, err := h.machine.Run(h.Expression(Source{Text: expression}, nil), h.vars)
	if err != nil {
		return diag.From(err)[0].Code + ": " + diag.From(err)[0].Message
	}
	return h.machine.ToString(v)
}

func TestAFaultFailsOnlyWhatReachesIt(t *testing.T) {
	h := newHost(`class A {
		public static string F(int n) {
			try {
				if (n == 0) return "fine";
				else if (n == 1) Db.Write(n);
				else if (n == 2) return "a".Missing();
				else if (n == 3 || Other.IsOn) return Broken();
			} catch { return "caught"; } finally { }
			return "end";
		}
		static string Broken() { return 1 +; }
		~A() { }
	}`, nil, nil)
	for n, want := range []string{"fine", "needs-stand-in: Db.Write ", "script-unsupported: System.String.Missing", "script-invalid: expected an expression", "needs-stand-in: Other.IsOn "} {
		if got := h.text(fmt.Sprintf("A.F(%d)", n)); !strings.HasPrefix(got, want) {
			t.Errorf("F(%d) = %s, want %s", n, got, want)
		}
	}
	var listed []string
	for _, need := range h.Expression(Source{Text: "A.F(0)"}, nil).Needs() {
		listed = append(listed, fmt.Sprintf("%s@%s:%d", need.StandIn, need.Fault.File, need.Fault.Line))
	}
	if got, want := strings.Join(listed, " "), "Db.Write@a.cs:5 @a.cs:6 Other.IsOn@a.cs:7 @a.cs:11"; got != want {
		t.Errorf("needs %s, want %s", got, want)
	}
}

func TestWhatLiesOutsideTakesStandIns(t *testing.T) {
	standIns := map[string]string{
		"System.Configuration.ConfigurationManager.ConnectionStrings.ConnectionString": "to ARGS",
		"System.Data.SqlClient.SqlConnection.Open":                                     "",
		"System.Data.SqlClient.SqlCommand.ExecuteScalar":                               "41",
		"System.Xml.XmlDocument.Load":                                                  "<a>ARGS</a>",
		"System.IO.FileStream":                                                         "bytes",
		"Far.Rows":                                                                     "a\nb\n",
		"Far.Away.Level":                                                               "High",
		"Far.Get":                                                                      "<Pair><N>3</N></Pair>",
		"System.Type.GetTypeFromProgID":                                                "Com.ARGS",
		"Far.Try":                                                                      "7",
		"A.Read":                                                                       "sso ARGS",
		"A.Slow":                                                                       "5",
	}
	for body, want := range map[string]string{
		`return ConfigurationManager.ConnectionStrings["main"].ConnectionString;`: "to main",
		`using (var c = new SqlConnection("x")) { c.Open(); var q = new SqlCommand { CommandText = "t", CommandType = CommandType.Text };
			q.Parameters.Add("a", SqlDbType.Int).Value = 1; return (int)q.ExecuteScalar() + 1 + q.CommandText + q.CommandType; }`: "42tText",
		`var d = new XmlDocument(); d.Load("f.xml"); return d.OuterXml;`:                                     "<a>f.xml</a>",
		`return new StreamReader(new FileStream("f", FileMode.Open)).ReadToEnd();`:                           "bytes",
		`string s = ""; foreach (string row in Far.Rows()) s += row + ";"; return s;`:                        "a;b;",
		`switch (new Far.Away().Level) { case Levels.Low: return 1; case Levels.High: return 2; } return 0;`: "2",
		`return new Far.Away().Level == Levels.High;`:                                                        "True",
		`Pair p = Far.Get(); int n; Far.Try(out n); return p.N + n + Slow();`:                                "15",
		`int n = Far.Try() + 1; return n + "/" + Far.Try() + 1;`:                                             "8/71",
		`Type com = Type.GetTypeFromProgID("x"); return com.Name;`:                                           "x",
		`new XmlTextWriter("f", null).Close(); return 1;`:                                                    "needs-stand-in: System.Xml.XmlTextWriter reaches outside the source, and has no stand-in",
		`return Read("app", "key");`:                                                                         "sso app+key",
		`try { throw new FaultException(1, "m"); } catch (FaultException e) { return e.Message; }`:           "m",
		`var made = new Unknown(); made.Add(1); return "" + made;`:                                           "needs-stand-in: Unknown.ToString reaches outside the source, and has no stand-in",
		`return Environment.MachineName;`:                                                                    "needs-stand-in: System.Environment.MachineName reaches outside the source, and has no stand-in",
		`return Other("k");`:                                                                                 "needs-stand-in: A.Other reaches outside the source, and has no stand-in",
	} {
		h := newHost(`public class Pair { public int N; } class A { public static object F() { `+body+` }
			static int Slow() { while (true) { } }
			static string Read(string a, string k) { return null; }
			static string Other(string k) { var bag = new Pair(); new ISSOConfigStore().GetConfigInfo(k, bag); return "" + bag.N; } }`, standIns, nil)
		if got := h.text("A.F()"); got != want {
			t.Errorf("%s\n got %s\nwant %s", body, got, want)
		}
	}
}

func TestLogsAreRecorded(t *testing.T) {
	h := newHost(`using NLog; class A {
static readonly Logger log = LogManager.GetLogger(typeof(A));
		public static void F() { if (log.IsInfoEnabled) log.InfoFormat("{0} of {1}", 1, 2); }
	}`, nil, nil)
	var got []string
	h.machine.OnLog = func(source, text string) { got = append(got, lastName(source)+": "+text) }
	const code = `A.F(); System.Diagnostics.Trace.WriteLineIf(true, "t"); System.Diagnostics.EventLog.WriteEntry("s", "e", System.Diagnostics.EventLogEntryType.Error);
		Microsoft.BizTalk.Bam.EventObservation.OrchestrationEventStream.UpdateActivity("Order", "1", new object[] { "Total", 2 });`
	h.do(t, code)
	if got, want := strings.Join(got, "; "), "InfoFormat: 1 of 2; WriteLineIf: t; WriteEntry: s, e, Error; UpdateActivity: Order, 1, Total, 2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if needs := h.Statements(Source{Text: code}).Needs(); needs != nil {
		t.Errorf("logs need %v", needs[0].Fault)
	}
}

func TestTheHostThrowsCatchesAndGivesForms(t *testing.T) {
	var stored Value
	forms := func(_ *Scope, x syntax.Expr) *Form {
		if Path(x) != "interface.Text" {
			return nil
		}
		return &Form{
			Converts: (*Type).IsValue,
			Get:      func(m *Machine, want *Type, _ []Value) Value { return m.Convert(stored, want) },
			Set:      func(_ *Machine, _ []Value, v Value) { stored = v },
		}
	}
	h := newHost(`class Own : Host.Late { public Own() : base("own") { } }`, nil, forms, "System.Int32 n")
	late := h.program.Define("Host.Late", h.program.Type("System.Exception"))
	h.program.Define("Host.Clock", nil, Member{"static void Wait(string)", func(m *Machine, a []Value) Value {
		m.Throw(m.NewException(late, a[0].Text()))
		return Value{}
	}})
	h.do(t, `interface.Text = "41"; n = interface.Text; n++;`)
	if got := h.text(`n + "" + (interface.Text > 40)`); got != "42True" {
		t.Errorf("got %s", got)
	}
	for code, want := range map[string]string{`Host.Clock.Wait("late");`: "late", `throw new Own();`: "own"} {
		_, err := h.machine.Run(h.Statements(Source{Text: code}), h.vars)
		thrown, ok := errors.AsType[*Thrown](err)
		if !ok || !thrown.Exception.Type().IsA(late) || h.machine.Message(thrown.Exception) != want {
			t.Errorf("%s gave %v", code, err)
		}
	}
}

func TestACopyOfTheVariablesIsUntouchedByLaterChanges(t *testing.T) {
	h := newHost(`class Bag { public Bag Self; public Dictionary<Bag, int> Counts = new Dictionary<Bag, int>(); public StringBuilder Text = new StringBuilder("t"); }`,
		nil, nil, "Bag bag", "XmlDocument d", "XmlNode n", "MemoryStream s")
	h.do(t, `bag = new Bag(); bag.Self = bag; bag.Counts[bag] = 1; d = new XmlDocument(); d.LoadXml("<a><b/></a>"); n = d.SelectSingleNode("//b"); s = new MemoryStream();`)
	saved := h.machine.Copy(h.vars)
	h.do(t, `bag.Counts[bag]++; bag.Text.Append("u"); bag.Self = null; n.InnerText = "changed"; s.WriteByte(1);`)
	h.vars = saved
	h.do(t, `n.InnerText += "kept";`)
	if got, want := h.text(`"" + bag.Counts[bag.Self] + bag.Text + d.OuterXml + (d.DocumentElement.FirstChild == n) + s.Length`), "1t<a><b>kept</b></a>True0"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestClassesKeepToTheLimits(t *testing.T) {
	for members, want := range map[string]string{
		`public static object F() { return new A().P; } int P { get { return P; } }`:                                                              "recursion",
		`public static object F() { return new A(); } A inner = new A();`:                                                                         "recursion",
		`public static object F() { return "" + new A(); } public override string ToString() { return "" + this; }`:                               "recursion",
		`public static object F() { Func<int> f = null; f = () => f(); return f(); }`:                                                             "recursion",
		`public static object F() { IEnumerable<int> q = new int[1]; for (int i = 0; i < 9999; i++) q = q.Skip(0); return q.Sum(); }`:             "recursion",
		`public static object F() { return G().Count(); } static IEnumerable<int> G() { while (true) yield return 1; }`:                           "steps",
		`public static object F() { return G().ToList(); } static IEnumerable<string> G() { while (true) yield return new string('a', 999); }`:    "memory",
		`static A all; A next; public static object F() { while (true) all = new A { next = all }; }`:                                             "memory",
		`public static object F() { var d = new XmlDocument(); d.LoadXml("<a/>"); while (true) d.FirstChild.AppendChild(d.CreateElement("b")); }`: "memory",
		`public static object F() { var s = new MemoryStream(); s.WriteByte(1); while (true) s.WriteTo(s); }`:                                     "memory",
		`public static object F() { var d = new XmlDocument(); XmlNode n = d.CreateElement("a");
			for (int i = 0; i < 50000; i++) { var p = d.CreateElement("a"); p.AppendChild(n); n = p; } return n.OuterXml + n.SelectNodes("a"); }`: "nests",
		`public static object F() { return G(1); } static object G<T>(T x) { G(new T[0]); return G(new List<T>()); }`:       "limit",
		`const int X = X + X; public static object F() { return X; }`:                                                       "has no value",
		`class B : C { } class C : B { } public static object F() { return new B(); }`:                                      "derives from itself",
		`struct S { public S Inner; } public static object F() { var s = new S(); s.Inner.Inner = s; return s.Equals(s); }`: "recursion",
	} {
		if got := newHost("class A { "+members+" }", nil, nil).text("A.F()"); !strings.Contains(got, want) {
			t.Errorf("%s\n got %.200s\nwant %s", members, got, want)
		}
	}
}

func BenchmarkEditingEachRecord(b *testing.B) {
	for _, records := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(records), func(b *testing.B) {
			h := newHost("", nil, nil, "string text")
			h.vars[0] = String("<a>" + strings.Repeat("<r><k>1</k></r>", records) + "</a>")
			piece := h.Statements(Source{Text: `var d = new XmlDocument(); d.LoadXml(text); var all = d.FirstChild.ChildNodes;
				foreach (XmlNode r in d.SelectNodes("/a/r")) r.SelectSingleNode("k").InnerText = "2";
				for (int i = 0; i < all.Count; i++) all[i].AppendChild(d.CreateElement("n"));
				var written = d.OuterXml;`})
			for b.Loop() {
				if _, err := h.machine.Run(piece, h.vars); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
