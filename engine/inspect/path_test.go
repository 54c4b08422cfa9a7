package inspect_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine/inspect"
)

func stylesheet(body string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte(`<x:stylesheet version="1.0" xmlns:x="http://www.w3.org/1999/XSL/Transform" xmlns:u="urn:u" ` +
		`xmlns:ms="urn:schemas-microsoft-com:xslt" exclude-result-prefixes="u ms">` + body + `</x:stylesheet>`)}
}

func script(code string) string {
	return `<ms:script language="C#" implements-prefix="u">` + code + `</ms:script>`
}

var pathFiles = fstest.MapFS{
	"Box.xsd": {Data: []byte(`<schema xmlns="http://www.w3.org/2001/XMLSchema" xmlns:b="http://schemas.microsoft.com/BizTalk/2003">` +
		`<annotation><appinfo><b:schemaInfo is_envelope="yes"/></appinfo></annotation><element name="Box">` +
		`<annotation><appinfo><b:recordInfo body_xpath="/*[local-name()='Box']/*[local-name()='In']"/></appinfo></annotation>` +
		`<complexType><sequence><element name="In"><complexType><sequence><any maxOccurs="unbounded" processContents="skip"/>` +
		`</sequence></complexType></element></sequence></complexType></element></schema>`)},
	"sum.xsl":  stylesheet(`<x:template match="/"><t><sum><x:value-of select="sum(//v | //sum)"/></sum><x:if test="//gone"><extra/></x:if></t></x:template>`),
	"text.xsl": stylesheet(`<x:output method="text"/><x:template match="/"><x:for-each select="//v"><x:value-of select=". * 2"/>;</x:for-each></x:template>`),
	"guid.xsl": stylesheet(script(`public string Id() { return Guid.NewGuid().ToString(); }`) +
		`<x:template match="/"><t id="{u:Id()}"><x:value-of select="//v"/></t></x:template>`),
	"nothing.xsl": stylesheet(`<x:template match="/"/>`),
	"static.xsl": stylesheet(script(`static int n; public int Next() { return ++n; }`) +
		`<x:template match="/"><x:variable name="n" select="u:Next()"/><t><x:value-of select="(//v)[$n]"/></t></x:template>`),
}

func runOn(t testing.TB, config, input string) *inspect.Run {
	t.Helper()
	p := inspect.Open(pathFiles).Load([]byte(config))
	if len(p.Problems) > 0 {
		t.Fatal(p.Problems)
	}
	return do(p, inspect.Input{Data: []byte(input)})
}

// placeOf returns the first node of a message that has a value.
func placeOf(t testing.TB, stage *inspect.Stage, row int, value string) inspect.Place {
	t.Helper()
	node := slices.IndexFunc(stage.Message(row).Nodes, func(n inspect.Node) bool { return n.Value == value })
	if node < 0 {
		t.Fatalf("%s has no %q", stage.Message(row).Body(), value)
	}
	return inspect.Place{Stage: stage.ID(), Row: row, Node: node}
}

// given lists the values that a path gives or is given at a stage, each after its row.
func given(p *inspect.Path, stage *inspect.Stage) string {
	var found []string
	for _, tie := range p.Ties[stage.ID()] {
		value := stage.Message(tie.Row).Nodes[tie.Node].Value
		if tie.Text.End > 0 {
			value = value[tie.Text.Start:tie.Text.End]
		}
		if tie.Role == inspect.Gives {
			found = append(found, fmt.Sprint(tie.Row, ":", value))
		}
	}
	return strings.Join(found, " ")
}

func TestAPathLeadsBothWaysThroughEveryKindOfStep(t *testing.T) {
	const two = `<m><i k="a"><v>1</v></i><i k="b"><v>2</v></i></m><m><i k="b"><v>4</v></i><i k="a"><v>8</v></i></m>`
	for name, c := range map[string]struct {
		steps string
		// The value of one row at the port comes from these of the input.
		row         int
		value, from string
	}{
		"a split and a group":     {"split: {xpath: /m/i}, group: {by: {xpath: /i/@k}}, map: sum.xsl", 1, "6", "0:2 1:4"},
		"a group kept separate":   {"split: {xpath: /m/i}, group: {by: {xpath: /i/@k}, separate: true}", 1, "8", "1:8"},
		"an envelope":             {"group: {envelope: Box.xsd}", 0, "4", "1:4"},
		"two groups":              {"split: {xpath: /m/i}, group: {by: {xpath: /i/@k}}, map: sum.xsl, group: {}, map: sum.xsl", 0, "15", "0:1 0:2 1:4 1:8"},
		"a step that is skipped":  {`set: {K: "/m/i[1]/@k"}, {map: sum.xsl, when: "K = 'b'"}`, 0, "2", "0:2"},
		"a step that is not":      {`set: {K: "/m/i[1]/@k"}, {map: sum.xsl, when: "K = 'b'"}`, 1, "12", "1:4 1:8"},
		"a GUID beside the value": {"map: guid.xsl", 1, "4", "1:4"},
		"a static field":          {"map: static.xsl", 1, "8", "1:8"},
	} {
		t.Run(name, func(t *testing.T) {
			run := runOn(t, "steps: ["+c.steps+"]", two)
			receive, port := run.Stages[0], run.Stages[len(run.Stages)-1]
			back := run.PathOf(placeOf(t, port, c.row, c.value), -1)
			if got := given(back, receive); got != c.from || back.Note != "" {
				t.Fatalf("it comes from %q, not %q: %s", got, c.from, back.Note)
			}
			for _, tie := range back.Ties[receive.ID()] {
				forth := run.PathOf(inspect.Place{Stage: receive.ID(), Row: tie.Row, Node: tie.Node}, -1)
				if got, want := given(forth, port), fmt.Sprint(c.row, ":", c.value); tie.Role == inspect.Gives && got != want {
					t.Errorf("%v goes into %q, not %q", tie, got, want)
				}
			}
		})
	}
}

func TestAPieceOfTextLeadsToItsOwnSource(t *testing.T) {
	run := runOn(t, "steps: [map: text.xsl]", "<m><v>5</v><v>7</v></m>")
	receive, port := run.Stages[0], run.Stages[2]
	if got := given(run.PathOf(inspect.Place{Stage: port.ID()}, len("10;1")), receive); got != "0:7" {
		t.Errorf("14 comes from %q", got)
	}
	if got := given(run.PathOf(placeOf(t, receive, 0, "5"), -1), port); got != "0:10" {
		t.Errorf("5 goes into %q", got)
	}
}

func TestAMessageTooLargeToTraceSaysSoAndTiesNothing(t *testing.T) {
	run := runOn(t, "steps: [map: sum.xsl]", "<m>"+strings.Repeat("<v>1</v>", 200_000)+"</m>")
	p := run.PathOf(placeOf(t, run.Stages[2], 0, "200000"), -1)
	if !strings.Contains(p.Note, "too large") || given(p, run.Stages[0]) != "" || given(p, run.Stages[1]) != "0:200000" {
		t.Errorf("the note is %q", p.Note)
	}
}

func TestAnAbsenceIsKnownAtLaterStages(t *testing.T) {
	run := runOn(t, "steps: [map: sum.xsl]", "<m><v>1</v></m>")
	at := inspect.Place{Stage: run.Stages[2].ID(), Node: -1}
	if got := run.Absences(at, run.PathOf(at, -1)); len(got) != 1 || got[0].Target != "t/extra" || got[0].Reason != "//gone is false" {
		t.Errorf("got %+v", got)
	}
}

// Every field that a sample's ports write must lead back to the input, or else to nothing at all, and from there to itself again.
func TestThePathsOfTheSamplesAgreeBothWays(t *testing.T) {
	folded := []string{"envelope: Readings.xsd", "first: StartStatement.btm\n      next: AddReading.btm", "  - map: ReadingsToStatement.btm\n", ""}
	for _, variant := range [][]string{
		{"composed-message"}, {"energy-convoy"}, append([]string{"energy-convoy"}, folded...), {"bank-batches"}, {"group-then-split"}, {"functoids-and-csharp"},
	} {
		sample := variant[0]
		run := do(load(t, sample, variant[1:]...))
		port, tied := run.Stages[len(run.Stages)-1], 0
		for node, n := range port.Message(0).Nodes {
			if n.Kind != inspect.Field && n.Kind != inspect.Attribute {
				continue
			}
			back := run.PathOf(inspect.Place{Stage: port.ID(), Node: node}, -1)
			if back.Note != "" {
				t.Fatalf("%s: %s has the note %q", sample, n.Name, back.Note)
			}
			for _, tie := range back.Ties[inspect.ReceiveID] {
				forth := run.PathOf(inspect.Place{Stage: inspect.ReceiveID, Row: tie.Row, Node: tie.Node}, -1)
				tied++
				if !slices.ContainsFunc(forth.Ties[port.ID()], func(t inspect.Tie) bool { return t.Row == 0 && node <= t.Node && t.Node < n.End && t.Role <= tie.Role }) {
					t.Errorf("%s: %s comes from %v, which does not go into it", sample, n.Name, tie)
				}
			}
		}
		if tied == 0 {
			t.Errorf("%s has no ties", sample)
		}
	}
}

func TestAMapRunHasTheValuesOfEachTurn(t *testing.T) {
	run := do(load(t, "composed-message"))
	m := run.MapRun("OrderToInvoice.btm", inspect.Place{Stage: inspect.ReceiveID, Row: 1, Node: -1}, nil)
	inSecondTurn := 0
	for i, v := range m.Values {
		at := m.PlaceOf(i)
		if len(v.Turns) == 0 || v.Turns[0].Position != 2 || at.Stage != inspect.ReceiveID {
			continue
		}
		inSecondTurn++
		if got := run.Stage(at.Stage).Message(at.Row).Nodes[at.Node].Value; got != v.Value {
			t.Errorf("link %s carries %q, but its node has %q", v.LinkID, v.Value, got)
		}
		if lit := run.PathOf(at, -1).Lighting("OrderToInvoice.btm"); lit.Links[v.LinkID] != inspect.Gives || lit.Turns[0].Position != 2 {
			t.Errorf("link %s is not lit in %+v", v.LinkID, lit)
		}
	}
	if inSecondTurn == 0 {
		t.Error("no link is read in a second turn")
	}
}

func BenchmarkPathThroughAMap(b *testing.B) {
	for _, size := range []int{100, 1000, 10_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				run := runOn(b, "steps: [map: text.xsl]", "<m>"+strings.Repeat("<v>1</v>", size)+"</m>")
				at := placeOf(b, run.Stages[0], 0, "1")
				b.StartTimer()
				run.PathOf(at, -1)
			}
		})
	}
}

func TestAMapThatWritesNothingIsNotSaidToVary(t *testing.T) {
	run := runOn(t, "steps: [map: nothing.xsl]", "<m><v>1</v></m>")
	if m := run.MapRun("nothing.xsl", inspect.Place{Stage: inspect.ReceiveID, Node: -1}, nil); m.Note != "" {
		t.Errorf("the note is %q", m.Note)
	}
}
