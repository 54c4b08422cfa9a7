package csharp

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

var runaways = []struct{ name, body, limit string }{
	{"loop", `while (true) { }`, "steps"},
	{"goto", `again: goto again;`, "steps"},
	{"recursion", `F();`, "recursion"},
	{"doubling", `string s = "a"; for (;;) s += s;`, "memory"},
	{"builder", `var b = new StringBuilder("a"); for (;;) b.Append(b);`, "memory"},
	{"list", `var l = new ArrayList(); for (;;) l.Add(new int[1000]);`, "memory"},
	{"array", `var a = new int[int.MaxValue, int.MaxValue];`, "memory"},
	{"padding", `"".PadLeft(int.MaxValue);`, "memory"},
	{"replace", `string s = new string('a', 100000); s.Replace("a", s);`, "memory"},
	{"regex replace", `string s = new string('a', 100000); Regex.Replace(s, "a", "$_");`, "memory"},
	{"backtracking", `Regex.IsMatch(new string('a', 60) + "!", @"^(\w+\s?)*\1$");`, "regular expression"},
	{"backtracking that the script would catch", `try { Regex.IsMatch(new string('a', 60) + "!", "^(a+)+$"); } catch { }`, "regular expression"},
}

func TestBudgetsCannotBeCaught(t *testing.T) {
	for _, test := range runaways {
		t.Run(test.name, func(t *testing.T) {
			_, err := run(`void F() { try { `+test.body+` } catch { } finally { } }`, Options{}, "F")
			if list := diag.From(err); len(list) != 1 || list[0].Code != "script-limit" || !strings.Contains(list[0].Message, test.limit) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestHonestWorkFitsTheBudgets(t *testing.T) {
	for script, want := range map[string]float64{
		`int F() { string s = "".PadLeft(200000, ','); int n = 0; for (int i = 0; i < s.Length; i++) n += s.Substring(i, 1).Length + s.IndexOf(',', i) - i; return n; }`: 2e5,
		`int F() { string s = ""; for (int i = 0; i < 200000; i++) s = s + "0123456789"; return s.Length; }`:                                                             2e6,
		`int F() { int n = 0; for (int i = 0; i < 3000; i++) n += new string('a', 100000).Length / 100000; return n; }`:                                                  3000,
		`int F() { string s = new string('é', 200000); int n = 0; for (int i = 0; i < s.Length; i++) if (s[i] == 'é') n++; return n; }`:                                  2e5,
		`int F() { var d = new Dictionary<string, int>(); for (int i = 0; i < 100000; i++) d["k" + i] = i; return d.Count; }`:                                            1e5,
		`int F() { var l = new ArrayList(); for (int i = 0; i < 3000; i++) if (!l.Contains("k" + i)) l.Add("k" + i); return l.Count; }`:                                  3000,
		`int F() { return G(1900); } int G(int n) { return n == 0 ? 0 : 1 + G(n - 1); }`:                                                                                 1900,
		`int F() { int n = 2999; if (n < 0) return 0; ` + strings.Repeat(`else if (--n == 0) return 1; `, 3000) + `return 0; }`:                                          1,
	} {
		if got, err := run(script, Options{}, "F"); got != want {
			t.Errorf("%.100s: got %v, %v", script, got, err)
		}
	}
}

func TestDeepNesting(t *testing.T) {
	const deep = syntax.MaxNesting - 10
	for _, body := range []string{
		"return " + strings.Repeat("(", deep) + "n" + strings.Repeat(")", deep) + ";",
		"return " + strings.Repeat("Math.Abs(", deep/3) + "n" + strings.Repeat(")", deep/3) + ";",
		"return n" + strings.Repeat(" * n", deep) + ";",
		strings.Repeat("if (n > 0) ", deep) + "return n; return 0;",
		strings.Repeat("try { ", deep) + "return n;" + strings.Repeat(" } catch { return 0; } finally { }", deep),
		"if (++depth > 1900) return n; try { return F(n); } finally { }",
	} {
		if got, err := run("int depth; int F(int n) { "+body+" }", Options{}, "F", 1.0); got != 1.0 {
			t.Errorf("%.40s: got %v, %v", body, got, err)
		}
	}
}

func TestInterrupt(t *testing.T) {
	class, in := mustCompile(t, `void F() { for (;;) try { for (;;) { } } catch { } }`)
	stop, env := errors.New("stop"), testEnv(time.UTC)
	env.Interrupt = func() error { return stop }
	if err := in.Reset(env); err != nil {
		t.Fatal(err)
	}
	if _, err := class.Method("F", 0).Call(in, nil); !errors.Is(err, stop) {
		t.Errorf("got %v", err)
	}
}

func FuzzScript(f *testing.F) {
	for code := range cases(f) {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		class, err := Compile([]Source{{Text: caseScript(code)}}, Options{})
		for _, d := range diag.From(err) {
			if d.Code == "" || d.Code == "script-internal" || d.Line == 0 {
				t.Errorf("a faulty refusal: %v", d)
			}
		}
		if err != nil || class.Method("Run", 0) == nil {
			return
		}
		env, polls := testEnv(time.UTC), 0
		env.Interrupt = func() error {
			if polls++; polls > 10 {
				return errors.New("enough")
			}
			return nil
		}
		in, err := class.NewInstance(env)
		if err == nil {
			_, err = class.Method("Run", 0).Call(in, nil)
		}
		if err != nil && diag.From(err)[0].Code == "script-internal" {
			t.Error(err)
		}
	})
}
