package load_test

import (
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/enginetest"
)

func TestNamingASchema(t *testing.T) {
	extra := map[string]string{
		"Two.xsd":        enginetest.Schema(`<xs:element name="A"/><xs:element name="B"/>`),
		"lib/Lib.btproj": `<Project><ItemGroup><Schema Include="C.xsd"><Namespace>Firm</Namespace></Schema></ItemGroup></Project>`,
		"lib/C.xsd":      enginetest.Schema(`<xs:element name="C"/>`),
	}
	enginetest.Cases{
		"by path, with every root": {Config: "send: [schema: Two.xsd]", Extra: extra, Inputs: []string{"<A/><B/>"}, Stream: "<A/>\n<B/>\n"},
		"by root":                  {Config: "send: [schema: 'Two.xsd#B']", Extra: extra, Inputs: []string{"<A/>"}, Fails: true, Says: "expected B"},
		"by a root that it lacks":  {Config: "send: [schema: 'Two.xsd#C']", Extra: extra, Fails: true, Says: "its root elements are A, B"},
		"by type name":             {Config: "projects: [lib/Lib.btproj]\nsend: [schema: Firm.C]", Extra: extra, Inputs: []string{"<C/>"}, Stream: "<C/>\n"},
		"of properties":            {Config: "receive: {schema: Properties.xsd}", Fails: true, Says: "describes no message"},
		"of XML, as a header":      {Config: "receive: {schema: Pay.xsd, header: Two.xsd}", Extra: extra, Fails: true, Says: "XML takes an envelope"},
	}.Check(t)
}

func TestStandIns(t *testing.T) {
	call := enginetest.Stylesheet(`<r><xsl:value-of select="s:Get('x', string(.))"/></r>`)
	extra := map[string]string{"call.xsl": call}
	with := func(standIn string) string { return "steps: [map: call.xsl]\nstandIns: {s.Get: " + standIn + "}" }
	inputs := []string{"<a>A</a><a>B</a>"}
	enginetest.Cases{
		"a value":          {Config: with("{value: v}"), Extra: extra, Inputs: inputs, Stream: "<r>v</r>\n<r>v</r>\n"},
		"a table":          {Config: with("{table: {A: one}, argument: 2, default: other}"), Extra: extra, Inputs: inputs, Stream: "<r>one</r>\n<r>other</r>\n"},
		"a missing row":    {Config: with("{table: {A: one}, argument: 2}"), Extra: extra, Inputs: inputs, Fails: true, Says: `no row "B"`},
		"no such argument": {Config: with("{table: {A: one}, argument: 3}"), Extra: extra, Inputs: inputs, Fails: true, Says: "the call has 2"},
		"both":             {Config: with("{value: v, table: {A: one}}"), Extra: extra, Fails: true, Says: "either a value or a table"},
	}.Check(t)
}

func TestEveryProblemIsReportedAtOnce(t *testing.T) {
	got := enginetest.Refusal(t, "receive: {schema: Gone.xsd}\nsteps: [map: gone.xsl]\nsend: [{filter: Region = 'a'}, {encoding: none}]")
	enginetest.MustContain(t, got, "debatch.yaml:1:", "debatch.yaml:2:", "debatch.yaml:3:")
	if strings.Contains(got, "promotes a property") {
		t.Errorf("a schema that did not load is blamed twice:\n%s", got)
	}
}
