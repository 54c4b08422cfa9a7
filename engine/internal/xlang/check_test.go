package xlang_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/enginetest"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xlang"
	"github.com/debatch/debatch/engine/internal/xlang/shapes"
)

func TestCheckFollowsCalls(t *testing.T) {
	files := artefact.NewFiles(tree(flow("", "construct ack { transform (ack) = ToAck (order); } call Other ();") +
		other("", "", "Gone.Store.Save(1); exec Gone.Flow ();")))
	program := xlang.Load(catalogue.Open(files, schema.NewLoader(files), "."), xlang.Options{})
	report := program.Check("Acme.Main")
	got := [][]string{report.Maps, report.Invokes, report.StandIns, {report.Activations[0].MessageType}}
	if diff := cmp.Diff([][]string{{"Acme.ToAck"}, {"Acme.Other", "Gone.Flow"}, {"Gone.Store.Save"}, {"Order"}}, got); diff != "" {
		t.Error(diff)
	}
	enginetest.MustContain(t, report.Blockers.Error(), "Flow.odx:", "cannot find the orchestration Gone.Flow")

	var kinds []string
	shapes.Walk(program.Outline("Acme.Main").Shapes, func(s *shapes.Shape) { kinds = append(kinds, string(s.Kind)) })
	if got := strings.Join(kinds, " "); got != "receive construct transform call" {
		t.Errorf("the shapes are %s", got)
	}
}

func TestTheTraceHasTheDesignersNames(t *testing.T) {
	element := func(kind, name string, inner ...string) string {
		return `<om:Element Type="` + kind + `" OID="` + name + `"><om:Property Name="Name" Value="` + name + `"/>` + strings.Join(inner, "") + "</om:Element>"
	}
	mark := func(id string) string { return `[Microsoft.XLANGs.BaseTypes.DesignerPosition("` + id + `")]` }
	files := tree(flow("System.Int32 n;", "n = 0;"+mark("Size")+"if (order.Count > 5) { } else {"+mark("Add")+"n = 1; if (n > 0) { n = 2; } }"))
	designer := `<om:MetaModel xmlns:om="urn:designer">` +
		element("Decision", "Size", element("DecisionBranch", "Large"), element("DecisionBranch", "Small", element("VariableAssignment", "Add"))) +
		"</om:MetaModel>\n"
	files["Flow.odx"].Data = append([]byte(designer), files["Flow.odx"].Data...)
	enginetest.MustContain(t, runWith(t, files, true, inputs{order("A", 1)}).trace,
		"left receive\nentered Size\nchose Small\nentered Add\nleft Add\nleft Size\nended Acme.Main\n")
}
