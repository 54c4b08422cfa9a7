package xslt

import (
	"slices"
	"testing"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

func TestStaticFieldsBelongToTheState(t *testing.T) {
	s := mustCompile(t, sheet(cSharp(`static int all; int own;
		public string Next(string name) { all++; if (name == "bad") throw new Exception(); return all + "." + ++own; }`)+
		root(values("u:Next(name(*))"))), Options{})
	if !s.KeepsState() {
		t.Error("a counter is not taken for state")
	}
	shared := new(State)
	first, second, other := s.NewRunnerWith(shared), s.NewRunnerWith(shared), s.NewRunnerWith(new(State))
	var got []string
	for _, turn := range []struct {
		runner  *Runner
		message string
	}{{first, "<a/>"}, {second, "<a/>"}, {other, "<a/>"}, {first, "<bad/>"}, {first, "<a/>"}} {
		result, _ := run(turn.runner, parse(t, turn.message))
		got = append(got, result)
	}
	if want := []string{"1.1", "2.1", "1.1", "", "4.1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestATableIsNotState(t *testing.T) {
	s := mustCompile(t, sheet(cSharp(`static string[] names = {"a"}; public string F() { return names[0]; }`)+root(values("u:F()"))), Options{})
	shared := new(State)
	got, err := run(s.NewRunnerWith(shared), parse(t, orders))
	if got != "a" || s.KeepsState() || shared.instances != nil {
		t.Errorf("got %q, %v, with the state %v", got, err, shared)
	}
}

func TestStaticFieldsOutliveTheMessagesMemory(t *testing.T) {
	r := mustCompile(t, sheet(cSharp(`static string text, inner; static ArrayList nodes = new ArrayList();
		public string Swap(string s, XPathNodeIterator i) {
			string before = text + inner;
			foreach (XPathNavigator n in nodes) before += n.Value + n.SelectSingleNode("../b").Value;
			i.MoveNext(); text = s; inner = i.Current.Value; nodes.Add(i.Current);
			return before; }`)+root(values("u:Swap(a/b, a/@k)"))), Options{}).NewRunner()
	var tree xmldoc.Tree
	window := make([]byte, len(`<a k="1"><b>x</b></a>`))
	var got string
	for _, message := range []string{`<a k="1"><b>x</b></a>`, `<a k="2"><b>y</b></a>`, `<a k="3"><b>z</b></a>`} {
		copy(window, message)
		tree.Reset()
		document, err := xmldoc.ParseText(&tree, xmldoc.String(window))
		if err != nil {
			t.Fatal(err)
		}
		if got, err = run(r, document); err != nil {
			t.Fatal(err)
		}
	}
	if got != "y21x2y" {
		t.Errorf("got %q", got)
	}
}
