package bindings

import (
	"bytes"
	"encoding/binary"
	"html"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/debatch/debatch/engine/internal/diag"
)

// Every credential of these files has the word "hush" in it.
func sendPortWith(inside string) string {
	return `<BindingInfo><SendPortCollection><SendPort Name="Out">` + inside + `</SendPort></SendPortCollection></BindingInfo>`
}

func transportWith(settings string) string {
	return sendPortWith("<PrimaryTransport><TransportTypeData>" + html.EscapeString(settings) + "</TransportTypeData></PrimaryTransport>")
}

func addressed(address string) string {
	return sendPortWith("<PrimaryTransport><Address>" + html.EscapeString(address) + "</Address></PrimaryTransport>")
}

func filtered(statement string) string {
	return sendPortWith("<Filter>" + html.EscapeString("<Filter><Group><Statement "+statement+"/></Group></Filter>") + "</Filter>")
}

func TestCleaningLeavesNoCredential(t *testing.T) {
	escape := html.EscapeString
	for name, file := range map[string]string{
		"FILE":             transportWith(`<CustomProps><Username vt="8">me</Username><Password vt="8">hush</Password></CustomProps>`),
		"FTP":              transportWith(`<CustomProps><AdapterConfig vt="8">` + escape(`<Config><password>hush</password></Config>`) + `</AdapterConfig></CustomProps>`),
		"SQL":              transportWith(`<CustomProps><AdapterConfig>` + escape(`<Config><connectionString>Pwd=hush</connectionString></Config>`) + `</AdapterConfig></CustomProps>`),
		"a WCF behaviour":  transportWith(`<CustomProps><EndpointBehaviorConfiguration>` + escape(`<behavior x="`+escape(`<k>hush</k>`)+`"/>`) + `</EndpointBehaviorConfiguration></CustomProps>`),
		"HTTP headers":     transportWith(`<CustomProps><HttpHeaders vt="8">Authorization: Basic hush</HttpHeaders></CustomProps>`),
		"unescaped":        sendPortWith(`<PrimaryTransport><TransportTypeData><CustomProps><Address>hush</Address></CustomProps></TransportTypeData></PrimaryTransport>`),
		"CDATA":            sendPortWith(`<PrimaryTransport><TransportTypeData><![CDATA[<Password>hush</Password>]]></TransportTypeData></PrimaryTransport>`),
		"backup transport": sendPortWith(`<SecondaryTransport><Address>ftp://me:hush@example.org</Address></SecondaryTransport>`),
		"remarks":          sendPortWith(`<!-- hush --><?note hush?><Description>password: hush</Description>hush`),
		"an attribute":     sendPortWith(`<PrimaryTransport Key="hush" xmlns:a="urn:hush"/>`),
		"a party":          `<BindingInfo><PartyCollection><Party Name="P"><Aliases><Alias Value="hush"/></Aliases></Party></PartyCollection></BindingInfo>`,
		"a custom component": sendPortWith("<SendPipelineData>" + escape(
			`<Root><Stages><Stage><Components><Component Name="Acme.Sign"><Properties><Phrase vt="8">hush</Phrase></Properties></Component></Components></Stage></Stages></Root>`,
		) + "</SendPipelineData>"),
		"broken settings":      sendPortWith("<SendPipelineData>" + escape(`<Root><Phrase>hush</Root>`) + "</SendPipelineData>"),
		"a user":               addressed("sftp://me:hush@example.org:22/in"),
		"an odd password":      addressed("ftp://me:hu/s#h@hush@example.org/in"),
		"no scheme":            addressed("me:hush@example.org/in"),
		"a domain's user":      addressed(`ACME\me:hush@example.org`),
		"an Oracle login":      addressed("me/hush@ORDERS"),
		"a query":              addressed("https://example.org/api?code=hush"),
		"a connection string":  addressed("Server=db;Password=a@hush"),
		"a bus":                addressed("Endpoint=sb://example.org/;SharedAccessKey=hush"),
		"SAP":                  addressed("sap://USER=me;PASSWD=hush;@a/host/00"),
		"a filter's address":   filtered(`Property="BTS.InboundTransportLocation" Operator="0" Value="ftp://me:hush@example.org"`),
		"a filter's password":  filtered(`Property="FTP.Password" Operator="0" Value="hush"`),
		"a file that is torn":  strings.TrimSuffix(transportWith("hush"), ">"),
		"a bad entity's name":  sendPortWith("<Description>a&hush;</Description>"),
		"a long first comment": "<!--" + strings.Repeat(" ", 9000) + "-->" + transportWith("hush"),
	} {
		wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+file)))
		for _, data := range [][]byte{[]byte(file), wide} {
			cleaned, err := Clean("b.xml", data)
			shown := string(cleaned)
			for _, d := range diag.From(err) {
				shown += d.Render()
			}
			if !Is(data) || !Is(cleaned) || strings.Contains(strings.ReplaceAll(shown, "\x00", ""), "hush") {
				t.Errorf("%s (is a binding file: %t) gave %s", name, Is(data), shown)
			}
		}
	}
}

func TestACleanedFileRunsAsItsOriginal(t *testing.T) {
	settings := html.EscapeString(`<?xml version="1.0" encoding="utf-16"?><Root xmlns:a="urn:a"><Stages><Stage><Components>` +
		`<Component Name="Microsoft.BizTalk.Component.XmlDasmComp"><Properties><ValidateDocument vt="11">-1</ValidateDocument></Properties></Component>` +
		`</Components></Stage></Stages></Root>`)
	filter := `<Filter><Filter><Group><Statement Property="Acme.Kind" Operator="5" Value="a &amp; b"/></Group></Filter></Filter>`
	original := []byte(`<BindingInfo><ModuleRefCollection><ModuleRef><Services><Service Name="Acme.Intake"><Ports>
		<Port Name="In"><ReceivePortRef Name="Orders"/></Port><Port Name="Out"><DistributionListRef Name="All"/></Port>
		</Ports></Service></Services></ModuleRef></ModuleRefCollection>
		<SendPortCollection><SendPort Name="Ask" IsStatic="false" IsTwoWay="true"><TransmitPipeline Name="A.B" FullyQualifiedName="A.B, A"/>
		<PrimaryTransport><Address>https://me:hush@example.org/a</Address><TransportType Name="HTTP"/></PrimaryTransport>` + filter + `
		<InboundTransforms><Transform FullName="A.Back"/></InboundTransforms><RouteFailedMessage>true</RouteFailedMessage></SendPort></SendPortCollection>
		<DistributionListCollection><DistributionList Name="All"><SendPorts><SendPortRef Name="Ask"/></SendPorts>` + filter + `</DistributionList></DistributionListCollection>
		<ReceivePortCollection><ReceivePort Name="Orders"><ReceiveLocations><ReceiveLocation Name="File"><Address>C:\In\*.xml</Address>
		<ReceiveLocationTransportType Name="FILE"/><ReceivePipeline Name="XMLReceive"/><ReceivePipelineData>` + settings + `</ReceivePipelineData>
		</ReceiveLocation></ReceiveLocations><Transforms><Transform FullName="A.In"/></Transforms></ReceivePort></ReceivePortCollection></BindingInfo>`)
	cleaned, err := Clean("b.xml", original)
	if err != nil {
		t.Fatal(err)
	}
	if want, got := withoutPlaces(t, original), withoutPlaces(t, cleaned); !reflect.DeepEqual(want, got) {
		t.Errorf("it reads differently:\n%s", cleaned)
	}
	if again, _ := Clean("b.xml", cleaned); !bytes.Equal(again, cleaned) {
		t.Errorf("cleaning again gave\n%s", again)
	}
}

func withoutPlaces(t *testing.T, data []byte) *Bindings {
	t.Helper()
	found, err := Parse("b.xml", data)
	if err != nil {
		t.Fatal(err)
	}
	for _, port := range found.ReceivePorts {
		port.Location = diag.Location{}
	}
	for _, port := range found.SendPorts {
		port.Location = diag.Location{}
	}
	for _, group := range found.Groups {
		group.Location = diag.Location{}
	}
	return found
}
