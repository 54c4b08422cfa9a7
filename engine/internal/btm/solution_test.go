package btm

import (
	"testing"

	"github.com/debatch/debatch/engine/internal/diag"
)

func mapCalling(members string) sketch {
	return sketch{
		from: "S(K)", to: "T(A B)", grid: "1 = Script(S/K) > T/A; 2 = Script(S/K) > T/B",
		inside: map[string]string{
			"1": `<ScripterCode><Script Language="ExternalAssembly" Assembly="Acme" Class="Acme.Config" Function="Get"/></ScripterCode>`,
			"2": `<ScripterCode><Script Language="ExternalAssembly" Assembly="Acme" Class="Acme.Config" Function="Get"/></ScripterCode>`,
		},
		files: map[string]string{"Acme/Config.cs": "namespace Acme { public class Config { " + members + " } }"},
	}
}

func TestEachMessageCallsANewObjectOfAHelperClass(t *testing.T) {
	m := mustLoad(t, "map.btm", mapCalling(`int calls; public string Get(string k) { return k + ++calls; }`).options(nil))
	for range 2 {
		got, err := apply(t, m, "<S><K>k</K></S>")
		if want := "<T><A>k1</A><B>k2</B></T>"; got != want || err != nil {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
	if m.Stylesheet.KeepsState() {
		t.Error("a class without static fields keeps no state")
	}
}

func TestStaticFieldsOfAHelperClassAreStateUnlessOnlyLookedUp(t *testing.T) {
	for members, want := range map[string]bool{
		`static int n; public static int Get(string k) { return ++n; }`:                                                      true,
		`static List<string> all = new List<string>(); public void Get(string k) { all.Add(k); }`:                            true,
		`static Guid id = Guid.NewGuid(); public string Get(string k) { return id + k; }`:                                    true,
		`static string[] names; static Config() { names = new[] { "a" }; } public string Get(string k) { return names[0]; }`: false,
	} {
		if got := mustLoad(t, "map.btm", mapCalling(members).options(nil)).Stylesheet.KeepsState(); got != want {
			t.Errorf("%s: keeps state is %v", members, got)
		}
	}
}

func TestAHelperThatReachesOutsideNeedsAStandIn(t *testing.T) {
	s := mapCalling(`public static string Get(string k) { try { return k == "far" ? Db.Read(k) : k; } catch { return "caught"; } }`)
	_, err := Load("map.btm", s.options(nil))
	wantText(t, diag.From(err)[0].Render(), "Acme.Config.Get is in the solution", "Db.Read reaches outside", "Config.cs")

	deferring := s.options(nil)
	deferring.DefersHelperFaults = true
	m := mustLoad(t, "map.btm", deferring)
	if got, err := apply(t, m, "<S><K>k</K></S>"); got != "<T><A>k</A><B>k</B></T>" {
		t.Errorf("got %s, %v", got, err)
	}
	_, err = apply(t, m, "<S><K>far</K></S>")
	wantText(t, render(diag.From(err)), "needs-stand-in Acme/Config.cs:1:", "Db.Read")

	for _, name := range []string{"Db.Read", "Acme.Config.Get"} {
		standIns := map[string]StandIn{name: func([]string) (string, error) { return "s", nil }}
		if got, err := apply(t, mustLoad(t, "map.btm", s.options(standIns)), "<S><K>far</K></S>"); got != "<T><A>s</A><B>s</B></T>" {
			t.Errorf("with %s: got %s, %v", name, got, err)
		}
	}
}
