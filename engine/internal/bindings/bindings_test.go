package bindings

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/diag"
)

const withSecrets = `<?xml version="1.0" encoding="utf-16"?><BindingInfo><SendPortCollection><SendPort Name="Out" IsStatic="false">` +
	`<TransmitPipeline Name="Acme.Send" FullyQualifiedName="Acme.Send, Acme.Pipelines"/>` +
	`<SendPipelineData><Root><Stages><Stage><Components>` +
	`<Component Name="Acme.Encrypt"><Properties><Key vt="8">hunter2</Key></Properties></Component>` +
	`<Component Name="Microsoft.BizTalk.Component.XmlAsmComp"><Properties><PreserveBom vt="11">0</PreserveBom></Properties></Component>` +
	`</Components></Stage></Stages></Root></SendPipelineData>` +
	`<PrimaryTransport><Address>ftp://me:hunter2@example.org/out</Address><TransportTypeData>&lt;Password&gt;hunter2&lt;/Password&gt;</TransportTypeData></PrimaryTransport>` +
	`<Filter><Filter><Group><Statement Property="Acme.Size" Operator="4" Value="7"/></Group><Group/></Filter></Filter>` +
	`</SendPort></SendPortCollection></BindingInfo>`

func TestOnlyWhatARunNeedsIsKept(t *testing.T) {
	found, err := Parse("b.xml", []byte(withSecrets))
	if err != nil {
		t.Fatal(err)
	}
	kept, _ := json.Marshal(found)
	for _, want := range []string{`"ftp://example.org/out"`, `"Acme.Send, Acme.Pipelines"`, `{"PreserveBom":"false"}`, `"Value":"7"}]]`, `"IsDynamic":true`} {
		if !strings.Contains(string(kept), want) {
			t.Errorf("%s lacks %s", kept, want)
		}
	}
	if strings.Contains(string(kept), "hunter2") {
		t.Errorf("a secret is in %s", kept)
	}
}

func TestNoDiagnosticQuotesTheFile(t *testing.T) {
	for _, change := range [][2]string{
		{"hunter2&lt;/Password", "&hunter2;&lt;/Password"},
		{`Operator="4"`, `Operator="9"`},
		{"<Filter><Filter>", "<Filter>&lt;hunter2</Filter><Filter><Filter>"},
		{"BindingInfo", "Other"},
	} {
		_, err := Parse("b.xml", []byte(strings.ReplaceAll(withSecrets, change[0], change[1])))
		if err == nil {
			t.Fatalf("%s was taken", change[1])
		}
		if said := diag.From(err)[0].Render(); strings.Contains(said, "hunter2") || !strings.Contains(said, "b.xml:1") {
			t.Errorf("got %s", said)
		}
	}
}

func TestSafeAddress(t *testing.T) {
	for address, want := range map[string]string{
		`C:\In\*.xml`:                            `C:\In\*.xml`,
		`\\share\a@b\%MessageID%.xml`:            `\\share\a@b\%MessageID%.xml`,
		"https://example.org/api?code=secret":    "https://example.org/api",
		"sftp://me:se/c@ret@example.org:22/in":   "sftp://example.org:22/in",
		"https://example.org/?to=a@b&key=secret": "***",
		"https://example.org/?key=a@secret":      "***",
		"me:secret@example.org/in":               "***",
		"me/secret@ORDERS":                       "***",
		"orders@example.org":                     "orders@example.org",
		"Server=db;User ID=me;Password=secret":   "***",
		"Server=db;Password=top@secret":          "***",
		"Endpoint=sb://bus/;SharedAccessKey=x":   "***",
		`FORMATNAME:DIRECT=OS:.\PRIVATE$\IN`:     `FORMATNAME:DIRECT=OS:.\PRIVATE$\IN`,
	} {
		if got := SafeAddress(address); got != want {
			t.Errorf("%s gave %s, want %s", address, got, want)
		}
	}
}

func TestALaterFileReplacesPortsOfTheSameName(t *testing.T) {
	port := func(name, adapter string) *SendPort {
		return &SendPort{Port: Port{Name: name}, Endpoint: Endpoint{Adapter: adapter}}
	}
	var all Bindings
	all.Merge(&Bindings{SendPorts: []*SendPort{port("A", "FILE"), port("B", "FILE")}})
	all.Merge(&Bindings{SendPorts: []*SendPort{port("A", "FTP")}})
	if len(all.SendPorts) != 2 || all.SendPorts[0].Adapter != "FTP" {
		t.Errorf("got %+v", all.SendPorts)
	}
}

func TestAnOldFileNamesATypeAfterItsAssembly(t *testing.T) {
	old := strings.Replace(withSecrets, "Acme.Send, Acme.Pipelines", "Acme.Pipelines:1.0.0.0:Acme.Ports.Send", 1)
	found, err := Parse("b.xml", []byte(old))
	if err != nil || found.SendPorts[0].SendPipeline.Name != "Acme.Ports.Send, Acme.Pipelines" {
		t.Errorf("got %+v, %v", found.SendPorts[0], err)
	}
}
