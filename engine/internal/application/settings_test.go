package application_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/enginetest"
)

func with(input engine.Arrival, name, value string) engine.Arrival {
	input.Properties = map[string]string{name: value}
	return input
}

func TestTheContextNamesASchemaForOneDisassemblerOnly(t *testing.T) {
	files := source("", enginetest.Bindings([]port{{Name: "In", Receive: "Acme.ReadPays"}},
		[]port{{Name: "Out", Filter: fromIn, Send: "Acme.WriteFlat", Outbound: []string{"Acme.NoteToTail"}}}, ""))
	run(t, files, with(at("In", "N,hello,me\n"), "XMLNORM.DocumentSpecName", "Acme.Note, Acme"), at("In", "P,1,EU,2\n")).
		mustHave(t, map[string]string{"Out/000001.txt": "T,me,\n", "Out/000002.txt": "P,1,EU,2\n"})
}

func TestTheContextLetsThroughWhatIsNotRecognised(t *testing.T) {
	const allow = "XMLNORM.AllowUnrecognizedMessage"
	files := source("", enginetest.Bindings([]port{{Name: "In"}, {Name: "Raw", Receive: "PassThruReceive"}},
		[]port{{Name: "XML", Filter: "BTS.ReceivePortName 0 Raw", Send: "XMLTransmit"}, {Name: "Out", Filter: fromIn}}, ""))
	run(t, files, with(at("In", "<Odd/>"), allow, "true"), with(at("Raw", "text"), allow, "true"), at("Raw", "text")).
		mustHave(t, map[string]string{"Out/000001.xml": "<Odd/>", "XML/000001.txt": "text", "suspended/in.000003.txt": "text"})
}

func TestASchemaWithAnInvalidPromotionFailsOnlyItsOwnMessages(t *testing.T) {
	files := source("", enginetest.Bindings([]port{{Name: "In", RoutesFailures: true}}, []port{{Name: "Out", Filter: fromIn + "| ErrorReport.ErrorType 6"}}, ""))
	files["Note.xsd"].Data = []byte(strings.Replace(string(files["Note.xsd"].Data), `xpath="/*[`, `xpath="/*[[`, 1))
	r := run(t, files, at("In", note("me")), at("In", pay("EU")))
	r.mustHave(t, map[string]string{"suspended/in.000001.txt": note("me"), "Out/000001.xml": pay("EU")})
	enginetest.MustContain(t, r.reports, "promoted field does not select a node")
}

func TestAFailedCopyOfARequestDoesNotCostItsResponse(t *testing.T) {
	ports := enginetest.Bindings([]port{{Name: "In", IsTwoWay: true}},
		[]port{{Name: "Audit", Filter: fromIn, Send: "Acme.Lost"}, {Name: "Service", IsTwoWay: true, Filter: fromIn}}, "")
	run(t, source("replies: {Service: reply.xml}", ports), at("In", pay("A"))).
		mustHave(t, map[string]string{"suspended/in.000001.txt.xml": pay("A"), "Service/000001.xml": pay("A"), "In/000001.xml": note("first")})
}

func TestAReplyMayBeEmptyIfNoDisassemblerReadsIt(t *testing.T) {
	files := source("replies: {Service: reply.xml}", enginetest.Bindings([]port{{Name: "In", IsTwoWay: true}},
		[]port{{Name: "Service", IsTwoWay: true, Filter: fromIn, Receive: "PassThruReceive"}}, ""))
	files["reply.xml"].Data = nil
	r := run(t, files, at("In", pay("A")))
	if r.HasSuspended() || !strings.Contains(r.trace, "sent In") {
		t.Errorf("got %+v:\n%s%s", r.Summary, r.reports, r.trace)
	}
}

func TestAddressesThatDifferOnlyInTheirQueryAreNotTakenForOne(t *testing.T) {
	files := source("", enginetest.Bindings([]port{{Name: "In", Address: "mssql://db//?Id=a"}, {Name: "Other", Address: "mssql://db//?Id=b"}},
		[]port{{Name: "Out", Filter: "BTS.InboundTransportLocation 0 mssql://db//?Id=b"}}, ""))
	run(t, files, at("In", pay("EU"))).mustHave(t, map[string]string{"suspended/in.000001.txt.xml": pay("EU")})
}

func TestAConnectionStringInAFilterIsNotShown(t *testing.T) {
	r := run(t, source("", enginetest.Bindings([]port{{Name: "In"}}, []port{{Name: "Out", Filter: "Acme.Database 0 Server=a;Pwd=hunter2"}}, "")), at("In", pay("EU")))
	if r.Suspended != 1 || strings.Contains(r.reports+r.trace, "hunter2") {
		t.Errorf("got %+v:\n%s", r.Summary, r.reports)
	}
}

func TestTheSOAPAdapterGivesAMessageItsType(t *testing.T) {
	ports := enginetest.Bindings([]port{{Name: "In", Receive: "PassThruReceive"}}, []port{{Name: "Out", Filter: "BTS.MessageType 0 Pay"}}, "")
	run(t, source("", strings.Replace(ports, `"FILE"`, `"SOAP"`, 1)), at("In", pay("EU"))).mustHave(t, map[string]string{"Out/000001.xml": pay("EU")})
}

func TestTheAdviceOnAnUnknownTypeSuitsAnApplication(t *testing.T) {
	r := run(t, source("", enginetest.Bindings([]port{{Name: "In"}}, nil, "")), at("In", "<Unheard/>"))
	enginetest.MustContain(t, r.reports, "message type Unheard", "its schema's project to source")
}

func TestOfTwoMapsForOneTypeNeitherIsApplied(t *testing.T) {
	files := source("", enginetest.Bindings([]port{{Name: "In", Inbound: []string{"Acme.PayToNote", "Acme.NoteToTail"}}}, []port{{Name: "Out", Filter: fromIn}}, ""))
	files["b.btm"].Data = []byte(enginetest.Map("Pay.xsd", "Pay/R/Id", "Tail.xsd", "Tail/R/Count"))
	r := run(t, files, at("In", pay("EU")))
	r.mustHave(t, map[string]string{"suspended/in.000001.txt.xml": pay("EU")})
	enginetest.MustContain(t, r.reports, "a.btm and b.btm both map Pay")
}

func TestAFlatFileAssemblerNamesATypeThatItCannotWrite(t *testing.T) {
	files := source("", enginetest.Bindings([]port{{Name: "In", Receive: "PassThruReceive"}}, []port{{Name: "Out", Filter: fromIn, Send: "Acme.WriteFlat"}}, ""))
	enginetest.MustContain(t, run(t, files, at("In", "<Odd/>")).reports, "no flat-file schema has this message's type")
}

func TestAMissingOrchestrationWithOnlyDirectPortsIsNamed(t *testing.T) {
	service := `<ModuleRefCollection><ModuleRef><Services><Service Name="Acme.Gone"><Ports><Port Name="P"/></Ports></Service></Services></ModuleRef></ModuleRefCollection>`
	r := run(t, source("", enginetest.Bindings([]port{{Name: "In"}}, []port{{Name: "Out", Filter: fromIn}}, service)), at("In", pay("EU")))
	enginetest.MustContain(t, r.reports, "Acme.Gone, which the source lacks")
}

func TestPerInstanceSettingsReplaceTheCodePageButNotWithNull(t *testing.T) {
	settings := `<Root><Stages><Stage><Components><Component Name="Microsoft.BizTalk.Component.FFAsmComp"><Properties>` +
		`<TargetCharset vt="8">windows-1252</TargetCharset><TrailerSpecName vt="1"/></Properties></Component></Components></Stage></Stages></Root>`
	ports := enginetest.Bindings([]port{{Name: "In"}}, []port{{Name: "Out", Filter: fromIn, Send: "Acme.WriteFlat"}}, "")
	files := source("", strings.Replace(ports, "<PrimaryTransport>", "<SendPipelineData>"+settings+"</SendPipelineData><PrimaryTransport>", 1))
	files["WriteFlatFile.btp"].Data = []byte(enginetest.Pipeline([]string{"7", "FFAsmComp", "TargetCharset=utf-8", "TargetCodePage=65001", "TrailerSpecName=Acme.Tail"}))
	run(t, files, at("In", pay("Zürich"))).mustHave(t, map[string]string{"Out/000001.txt": "P,1,Z\xFCrich,2\nT,,\n"})
}

func TestAnEmptyBindingFileIsNamedAsSuch(t *testing.T) {
	_, err := engine.LoadApplication(source("", "\n"), ".", engine.Options{})
	enginetest.MustContain(t, fmt.Sprint(err), "the binding file is empty")
}
