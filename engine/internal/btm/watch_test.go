package btm

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/trace/tracetest"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xslt"
)

// watchedRun runs a map once at a level.
func watchedRun(t *testing.T, s sketch, level trace.Level, input xmldoc.Node) (*Map, *xslt.Runner, xmldoc.Node) {
	t.Helper()
	o := s.options(nil)
	o.Watch = level
	m := mustLoad(t, "map.btm", o)
	runner := m.Stylesheet.NewRunner()
	result, _, err := runner.Run(testEnv, input, new(xmldoc.Tree))
	if err != nil {
		t.Fatal(err)
	}
	return m, runner, result
}

// checkTrace holds a map's trace against what changing each value of the input does. Counting alone must reach the same points.
func checkTrace(t *testing.T, s sketch, text string) {
	t.Helper()
	input := mustParse(t, text)
	m, traced, result := watchedRun(t, s, trace.Tracing, input)
	plain := mustLoad(t, "map.btm", s.options(nil)).Stylesheet
	for _, fault := range tracetest.Check(traced.Trace(), input, result, func(changed xmldoc.Node) xmldoc.Node {
		result, _, _ := plain.NewRunner().Run(testEnv, changed, new(xmldoc.Tree))
		return result
	}) {
		t.Error(fault)
	}
	_, counting, _ := watchedRun(t, s, trace.Counting, input)
	for i, p := range m.Stylesheet.Points() {
		isReached := traced.Counts()[i] > 0
		if isReached != (counting.Counts()[i] > 0) || isReached && p.Unreachable != "" {
			t.Errorf("%s %s: traced %d times, counted %d, unreachable %q", p.Text, p.Outcome, traced.Counts()[i], counting.Counts()[i], p.Unreachable)
		}
	}
}

func TestEachOutputTracesToExactlyItsSources(t *testing.T) {
	const counter = "int sum; public int Add(string v) { sum += v.Length; return sum; }"
	for name, c := range map[string]struct {
		sketch
		input string
		want  []string
	}{
		"like values are not confused": {
			sketch{from: "S(Bill(Street) Ship(Street))", to: "T(Street)", grid: "S/Ship/Street > T/Street"},
			"<S><Bill><Street>x</Street></Bill><Ship><Street>x</Street></Ship></S>", []string{"T/Street: S/Ship/Street=x"},
		},
		"an empty source is a source": {
			sketch{from: "S(A B)", to: "T(X Y)", grid: "S/B > T/X; T/Y := fixed"}, "<S><A/><B/></S>", []string{"T/X: S/B=", "T/Y:"},
		},
		"each turn has its own": {
			sketch{from: lines, to: "T(R*(X))", grid: "1 = Concat(S/Id, S/L/K) > T/R/X"}, twoLines, []string{"T/R/X: S/Id=7 S/L/K=a", "T/R/X: S/Id=7 S/L/K=b"},
		},
		"a condition decides": {
			sketch{from: lines, to: "T(Sum)", grid: "1 = Equal(S/L/K, 'b'); 2 = Map(1, S/L/V); 3 = Sum(2) > T/Sum"},
			twoLines, []string{"T/Sum: ?S/L/K=a ?S/L/K=b S/L/V=2.5"},
		},
		"a script may remember": {
			sketch{from: lines, to: "T(R*(X))", grid: "1 = Script(S/L/V) > T/R/X", inside: map[string]string{"1": scriptIn("CSharp", counter)}},
			twoLines, []string{"T/R/X: S/L/V=1", "T/R/X: ~S/L/V=1 S/L/V=2.5"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			checkTrace(t, c.sketch, c.input)
			_, runner, result := watchedRun(t, c.sketch, trace.Tracing, mustParse(t, c.input))
			if diff := cmp.Diff(c.want, describeSources(runner.Trace(), result)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// describeSources has a line for each field. A source that decides has a question mark, and one that may give a tilde.
func describeSources(tr *trace.Trace, n xmldoc.Node) (lines []string) {
	for child := range n.Elements() {
		lines = append(lines, describeSources(tr, child)...)
	}
	if lines != nil {
		return lines
	}
	line := trace.PathOf(n) + ":"
	for _, s := range trace.Sources(tr.Making(n)) {
		line += " " + map[trace.Role]string{trace.Decides: "?", trace.MayGive: "~"}[s.Role] + trace.PathOf(s.Node) + "=" + s.Node.Text()
	}
	return []string{line}
}

func TestAnAbsentNodeNamesWhatKeptItOut(t *testing.T) {
	s := sketch{
		from: "S(Kind Note? L*(V))", to: "T(@rush Note Fee R*(V))",
		grid: "1 = Equal(S/Kind, 'rush') > T/Fee; T/Fee := 5; 2 = Map(1, 'yes') > T/@rush; S/Note > T/Note; S/L/V > T/R/V",
	}
	_, runner, _ := watchedRun(t, s, trace.Tracing, mustParse(t, "<S><Kind>slow</Kind></S>"))
	var got []string
	for _, omission := range runner.Trace().Omissions() {
		got = append(got, omission.Name+": "+omission.Step.Within.Reason())
	}
	want := []string{
		`@rush: Equal(S/Kind, "rush") for Value Mapping 2 is false, where Kind is "slow"`,
		"Note: S/Note is absent",
		`Fee: Equal(S/Kind, "rush") is false, where Kind is "slow"`,
		"R: the loop on S/L has no turn",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPointsAreReachedMissedOrUnreachable(t *testing.T) {
	const code = "public string F(string v) {\nif (v == \"\")\nreturn \"none\";\nreturn v;\n}\nstring Spare() { return \"\"; }"
	s := sketch{
		from: "S(A B? L*(V))", to: "T(A B C D R*(V))", inside: map[string]string{"1": scriptIn("CSharp", code)},
		grid: "1 = Script(S/A) > T/A; S/B > T/B; 2 = Uppercase(S/A); 3 = Equal('1', '2'); 4 = Map(3, S/A) > T/C; " +
			"5 = Uppercase('x'); 6 = Concat(5, 'y') > T/D; 7 = Loop(S/L) > T/R; S/L/V > T/R/V",
	}
	m, runner, _ := watchedRun(t, s, trace.Counting, mustParse(t, "<S><A>a</A><L><V>1</V></L></S>"))
	var got []string
	for i, p := range m.Stylesheet.Points() {
		if !p.IsExtra && runner.Counts()[i] == 0 {
			got = append(got, strings.TrimSpace(fmt.Sprintf("%s|%s|%s", p.Text, p.Outcome, p.Unreachable)))
		}
		if p.Text == `return "none";` && (p.ScriptLine != 3 || p.FunctoidID != "1" || !strings.HasPrefix(p.Source.Text[p.Span.Start:], p.Text)) {
			t.Errorf("the line is placed at %+v", p.Location())
		}
	}
	slices.Sort(got)
	want := []string{
		`Equal("1", "2")|true|its inputs are constants`,
		"S/A → Uppercase 2||" + unused,
		"S/A → Value Mapping 4||" + unused,
		"S/B is present|true|",
		"S/B → T/B||",
		"Value Mapping 4 → T/C||" + unused,
		`return "";||nothing calls its method`,
		`return "none";||`,
		`v == ""|true|`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
