package components

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/workspace"
)

func btp(policy, stage, components string) []byte {
	return []byte(`<Document PolicyFilePath="` + policy + `"><Stages><Stage CategoryId="` + stage + `-4cce"><Components>` + components + `</Components></Stage></Stages></Document>`)
}

func TestRead(t *testing.T) {
	const custom = `<Component><Name>Acme.Unzip</Name></Component>`
	files := artefact.NewFiles(fstest.MapFS{
		"in.btp": {Data: btp("BTSReceivePolicy.xml", disassembleStage, custom+`<Component><Name>Microsoft.BizTalk.Component.XmlDasmComp</Name><Properties>
			<Property Name="DocumentSpecNames"><Value>A.B|A.C, A, Version=1.0.0.0</Value></Property><Property Name="EnvelopeSpecNames"/>
			<Property Name="RecoverableInterchangeProcessing"><Value>True</Value></Property></Properties></Component>`)},
		"custom.btp": {Data: btp("BTSTransmitPolicy.xml", assembleStage, custom)},
	})
	p, err := Read(files, "in.btp")
	if err != nil {
		t.Fatal(err)
	}
	want := []Disassembler{{Receive: workspace.Receive{Schema: workspace.Names{"A.B", "A.C, A, Version=1.0.0.0"}, Recoverable: true}}}
	if diff := cmp.Diff(want, p.Disassemblers, cmpopts.EquateEmpty()); diff != "" || !strings.Contains(p.NotRun.Error(), "Acme.Unzip does not run") {
		t.Errorf("%v\n%s", p.NotRun, diff)
	}
	if _, err := Read(files, "custom.btp"); err == nil || !strings.Contains(err.Error(), "depends on the component Acme.Unzip") {
		t.Errorf("got %v", err)
	}
}
