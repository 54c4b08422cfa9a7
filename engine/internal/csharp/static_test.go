package csharp

import "testing"

func TestKeepsState(t *testing.T) {
	const table = `static readonly Dictionary<string, string> t = new Dictionary<string, string> { {"a", "b"} }; `
	const rows = `static List<string[]> rows = new List<string[]>(); `
	for script, want := range map[string]bool{
		`int n; List<int> l = new List<int>(); int F() { l.Add(1); return ++n; }`:                   false,
		`const int A = 1; static string s = "x"; static int n = A; string F() => s.Trim() + n;`:     false,
		`static Regex r = new Regex("a"); bool F() { Regex q = r; return q.IsMatch("b"); }`:         false,
		table + `string F(string k) => t.ContainsKey(k) ? t[k] : "" + t.Count;`:                     false,
		table + `string F(string k) { string v; t.TryGetValue(k, out v); return v; }`:               false,
		table + `string F() { foreach (var p in t) return p.Key; return string.Join("", t.Keys); }`: false,
		rows + `string F() => rows[0][1];`:                                                          false,
		`static char[] c = {','}; int F(string s) => s.Split(c).Length + Array.IndexOf(c, 'a');`:    false,
		`static CultureInfo de = new CultureInfo("de"); string F(double d) => d.ToString("N", de);`: false,
		`static Hashtable h = Make(); static Hashtable Make() { var x = new Hashtable(); x["a"] = "b"; return x; }
			string F(string k) => h[k] == null ? "" : (string)h[k] + h[k].ToString() + (h[k] as string);`: false,

		`static int n; int F() => ++n;`:                                                        true,
		`static int n; bool F(string s) => int.TryParse(s, out n);`:                            true,
		`static int[] n = {0}; int F() => n[0]++;`:                                             true,
		`static int[] n = {2, 1}; void F() => Array.Sort(n);`:                                  true,
		`static Guid batch = Guid.NewGuid(); string F() => batch.ToString();`:                  true,
		`static int at = G(); static int G() => DateTime.Now.Second; int F() => at;`:           true,
		`static Random r = new Random(1); int F() => r.Next();`:                                true,
		`static readonly StringBuilder b = new StringBuilder(); string F() => b.Append(1)+"";`: true,
		table + `void F(string k) { t[k] = k; }`:                                               true,
		table + `void F(string k) { t.Remove(k); }`:                                            true,
		table + `void F() { var u = t; u.Clear(); }`:                                           true,
		table + `void F() { G(t); } void G(Dictionary<string, string> u) { u.Clear(); }`:       true,
		table + `void F() { (t ?? null).Clear(); }`:                                            true,
		table + `void F() { t?.Clear(); }`:                                                     true,
		rows + `void F() { rows[0][1] = ""; }`:                                                 true,
		rows + `void F() { foreach (var row in rows) row[0] = ""; }`:                           true,
	} {
		if class, _ := mustCompile(t, script); class.KeepsState() != want {
			t.Errorf("%s: want %v", script, want)
		}
	}
}
