package application_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/application"
	"github.com/debatch/debatch/engine/internal/enginetest"
)

const fromIn = "BTS.ReceivePortName 0 In"

func TestFiltersCompareByThePropertysType(t *testing.T) {
	typed := func(size string) string { return "<Typed><R><Size>" + size + "</Size></R></Typed>" }
	r := run(t, source("", enginetest.Bindings([]port{{Name: "In"}}, []port{
		{Name: "Seven", Filter: "Acme.Size 0 7"},
		{Name: "Large", Filter: "Acme.Size 3 9 & " + fromIn + " | Acme.Region 6"},
		{Name: "Idle", Filter: "|"},
	}, "")), at("In", typed("007")), at("InFile", typed("10")), at("", typed("8")))
	r.mustHave(t, map[string]string{"Seven/000001.xml": typed("007"), "Large/000001.xml": typed("10"), "suspended/in.000003.txt.xml": typed("8")})
	enginetest.MustContain(t, r.reports, "no subscriber", "Size = '7' fails, as Size is '8'", "bindings.xml:2")
}

func TestMapsAreChosenByTypeAndRoutingSeesTheirResult(t *testing.T) {
	r := run(t, source("", enginetest.Bindings(
		[]port{{Name: "In", Inbound: []string{"Acme.PayToNote"}}, {Name: "Raw", Receive: "PassThruReceive", Inbound: []string{"Acme.PayToNote"}}},
		[]port{
			{Name: "Notes", Filter: "BTS.MessageType 0 Note & Acme.From 0 eu", Outbound: []string{"Acme.NoteToTail"}},
			{Name: "Others", Filter: "BTS.MessageType 0 Head | BTS.ReceivePortName 0 Raw", Outbound: []string{"Acme.PayToNote"}},
		}, "")), at("In", pay("EU")), at("In", "<Head/>"), at("Raw", pay("EU")+"\r\n"))
	r.mustHave(t, map[string]string{
		"Notes/000001.xml":  "<Tail><R><Count>EU</Count></R></Tail>",
		"Others/000001.xml": "<Head/>",
		"Others/000002.xml": pay("EU") + "\r\n",
	})
	enginetest.MustContain(t, r.trace, "arrived InFile (in.txt)\npiped XMLReceive Pay\nmapped a.btm Note\npublished In message 1 Note\ndelivered port Notes message 1 Note\n")
}

func TestAGroupFeedsItsMembersBesideTheirOwnFilters(t *testing.T) {
	group := `<DistributionListCollection><DistributionList Name="All"><SendPorts><SendPortRef Name="A"/><SendPortRef Name="B"/></SendPorts>` +
		enginetest.Filter(fromIn) + `</DistributionList></DistributionListCollection>`
	r := run(t, source("", enginetest.Bindings([]port{{Name: "In"}}, []port{{Name: "A", Filter: fromIn}, {Name: "B"}}, group)), at("In", pay("EU")))
	r.mustHave(t, map[string]string{"A/000001.xml": pay("EU"), "A/000002.xml": pay("EU"), "B/000001.xml": pay("EU")})
}

func TestAnInterchangeIsPublishedWholeUnlessItsLocationIsRecoverable(t *testing.T) {
	recoverable := `<RecoverableInterchangeProcessing vt="11">-1</RecoverableInterchangeProcessing>`
	files := source("", enginetest.Bindings([]port{{Name: "In"}, {Name: "Lenient", Settings: recoverable}}, []port{{Name: "EU", Filter: "Acme.Region 0 EU"}}, ""))
	unrouted, unknown := box(pay("EU"), pay("US")), box(pay("EU"), "<Other/>")
	run(t, files, at("In", unrouted), at("In", unknown)).
		mustHave(t, map[string]string{"suspended/in.000001.txt": unrouted, "suspended/in.000002.txt": unknown})
	run(t, files, at("Lenient", unrouted), at("Lenient", unknown)).mustHave(t, map[string]string{
		"EU/000001.xml": pay("EU"), "suspended/in.000002.txt.xml": pay("US"),
		"EU/000002.xml": pay("EU"), "suspended/in.000003.txt": box("<Other/>"),
	})
}

func TestFlatFilesKeepTheirHeaderAndTheNameThatTheAddressGives(t *testing.T) {
	r := run(t, source("", enginetest.Bindings([]port{{Name: "In", Receive: "Acme.ReadAny"}},
		[]port{{Name: "Out", Filter: fromIn, Send: "Acme.WriteFlat", Address: `C:\Out\%SourceFileName%`}}, "")),
		at("In", "H,me,1\nP,1,EU,2\nP,2,US,x\nP,3,US,4\n"))
	r.mustHave(t, map[string]string{"Out/in.txt": "H,me,1\nP,1,EU,2\n", "Out/in-2.txt": "H,me,1\nP,3,US,4\n", "suspended/in.000001.txt": "H,me,1\nP,2,US,x\n"})
}

func TestAnInputMayStateItsEncoding(t *testing.T) {
	input := at("In", "P,1,Z\xFCrich,2\n")
	input.Properties = map[string]string{"XMLNORM.SourceCharset": "windows-1252"}
	run(t, source("", enginetest.Bindings([]port{{Name: "In", Receive: "Acme.ReadPays"}}, []port{{Name: "Out", Filter: fromIn}}, "")), input).
		mustHave(t, map[string]string{"Out/000001.xml": pay("Zürich")})
}

func TestAResponseGoesBackThroughBothPortsMaps(t *testing.T) {
	ports := enginetest.Bindings(
		[]port{{Name: "In", IsTwoWay: true, Outbound: []string{"Acme.NoteToTail"}}},
		[]port{{Name: "Service", IsTwoWay: true, Filter: fromIn}, {Name: "Audit", Filter: "BTS.SPName 0 Service & Acme.From 0 first"}}, "")
	answer := func(count string) string { return "<Tail><R><Count>" + count + "</Count></R></Tail>" }
	run(t, source("replies: {Service: [reply.xml, last.xml]}", ports), at("In", pay("A")), at("In", pay("B")), at("In", pay("C"))).mustHave(t, map[string]string{
		"Service/000001.xml": pay("A"), "Service/000002.xml": pay("B"), "Service/000003.xml": pay("C"),
		"In/000001.xml": answer("first"), "In/000002.xml": answer("last"), "In/000003.xml": answer("last"),
		"Audit/000001.xml": note("first"),
	})
	r := run(t, source("", ports), at("In", pay("A")))
	enginetest.MustContain(t, r.reports, "replies: {Service: FILE}")
	if r.Suspended != 1 {
		t.Errorf("got %+v", r.Summary)
	}
}

func TestARequestThatNothingAnswersIsNamed(t *testing.T) {
	r := run(t, source("", enginetest.Bindings([]port{{Name: "In", IsTwoWay: true}}, []port{{Name: "Out", Filter: fromIn}}, "")), at("In", pay("A")))
	enginetest.MustContain(t, r.reports, "two-way port In")
}

func TestFailuresAreRoutedOnTheirErrorReportAlone(t *testing.T) {
	r := run(t, source("", enginetest.Bindings([]port{{Name: "In", RoutesFailures: true}}, []port{
		{Name: "Flat", Filter: "Acme.Region 0 EU", Send: "Acme.WriteFlat", RoutesFailures: true},
		{Name: "Unread", Filter: "ErrorReport.ReceivePortName 0 In & ErrorReport.ErrorType 0 FailedMessage"},
		{Name: "Unsent", Filter: "ErrorReport.SendPortName 0 Flat & ErrorReport.MessageType 0 Pay"},
	}, "")), at("In", "<Pay>"), at("In", pay("US")), at("In", "<Pay><R><Region>EU</Region><Odd/></R></Pay>"))
	r.mustHave(t, map[string]string{"Unread/000001.xml": "<Pay>", "Unread/000002.xml": pay("US"), "Unsent/000001.xml": "<Pay><R><Region>EU</Region><Odd/></R></Pay>"})
	if r.HasSuspended() {
		t.Errorf("got %+v", r.Summary)
	}
}

func TestWhatIsMissingFailsOnlyWhatReachesItAndIsNeverRouted(t *testing.T) {
	service := `<ModuleRefCollection><ModuleRef><Services><Service Name="Acme.Gone"><Ports><Port Name="P"><ReceivePortRef Name="Absent"/></Port></Ports></Service></Services></ModuleRef></ModuleRefCollection>`
	files := source("", enginetest.Bindings([]port{
		{Name: "In", Inbound: []string{"Acme.Lost", "Acme.PayToNote"}, RoutesFailures: true},
		{Name: "NoPipeline", Receive: "Acme.ReadPay", RoutesFailures: true},
		{Name: "Custom", Receive: "Acme.Custom", RoutesFailures: true},
		{Name: "Absent"},
	}, []port{{Name: "Out", Filter: fromIn + "| ErrorReport.ErrorType 6 | Other.Unknown 0 1"}}, service))
	r := run(t, files, at("In", pay("EU")), at("In", "<Head/>"), at("NoPipeline", "x"), at("Custom", "x"), at("Absent", pay("EU")))
	if r.Delivered != 1 || r.Suspended != 4 || r.files["Out/000001.xml"] != note("EU") {
		t.Errorf("got %+v and %v", r.Summary, r.files)
	}
	enginetest.MustContain(t, r.reports, "map with the .NET type name Acme.Lost", "the nearest name here is Acme.ReadPays", "Acme.Parts.Cutter", "orchestration Acme.Gone")
}

func TestASchemaThatDoesNotLoadIsNamedAsTheCause(t *testing.T) {
	files := source("", enginetest.Bindings([]port{{Name: "In", RoutesFailures: true}}, []port{{Name: "Out", Filter: fromIn + "| ErrorReport.ErrorType 6"}}, ""))
	files["Note.xsd"].Data = []byte(enginetest.Schema(`<xs:include schemaLocation="gone.xsd"/><xs:element name="Note" type="Gone"/>`))
	r := run(t, files, at("In", note("me")), at("In", pay("EU")))
	r.mustHave(t, map[string]string{"suspended/in.000001.txt": note("me"), "Out/000001.xml": pay("EU")})
	enginetest.MustContain(t, r.reports, "gone.xsd")
}

func TestDeclaredComponentsSetAndSplit(t *testing.T) {
	config := `components:
  Archive: {set: {BTS.Operation: "'Book'", Other.Kind: local-name(/*)}}
  Acme.Parts.Cutter: {split: {xpath: /List/*}}`
	r := run(t, source(config, enginetest.Bindings([]port{{Name: "In", Receive: "Acme.Custom"}},
		[]port{{Name: "Pays", Filter: "BTS.Operation 0 Book & Acme.Region 0 EU"}, {Name: "Rest", Filter: "Other.Kind 0 Odd"}}, "")),
		at("In", "<List>"+pay("EU")+"<Odd/></List>"))
	r.mustHave(t, map[string]string{"Pays/000001.xml": pay("EU"), "Rest/000001.xml": "<Odd/>"})
}

func TestJSONEntersAndLeaves(t *testing.T) {
	files := source("", enginetest.Bindings([]port{{Name: "In", Receive: "Acme.ReadJSON"}}, []port{{Name: "Out", Filter: "Acme.Region 0 EU", Send: "Acme.WriteJSON"}}, ""))
	order := `{"R":{"Id":"1","Region":"EU","Amount":2.50}}`
	run(t, files, at("In", order)).mustHave(t, map[string]string{"Out/000001.json": order + "\n"})
}

func TestACircleOfPortsMeetsTheLimit(t *testing.T) {
	application.LimitTurns(t, 100)
	files := source("replies: {Service: reply.xml}", enginetest.Bindings([]port{{Name: "In"}}, []port{{Name: "Service", IsTwoWay: true, Filter: "BTS.MessageType 6"}}, ""))
	app, err := engine.LoadApplication(files, ".", engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err = app.Write(t.Context(), engine.Output{}, at("In", pay("EU"))); engine.Diagnostics(err)[0].Code != "application-limit" {
		t.Errorf("got %v", err)
	}
}

func TestMistakesInTheWorkspaceAreRefusedBeforeAnythingRuns(t *testing.T) {
	ports := enginetest.Bindings([]port{{Name: "In"}, {Name: "Other"}}, []port{{Name: "Out"}}, "")
	for config, want := range map[string]string{
		"inputs: [{port: InFil, file: reply.xml}]":                     "did you mean InFile?",
		"inputs: [{file: reply.xml}]":                                  "InFile, OtherFile",
		"inputs: [{port: In, file: replies.xml}]":                      "cannot find replies.xml",
		"inputs: [{port: In, file: reply.xml, properties: {Sise: 1}}]": "has the property Sise",
		"inputs: [{wait: 5 minutes}]":                                  "not a length of time",
		"inputs: [{wait: 1d2h, port: In}]":                             "either a file at a port, or a wait",
		"replies: {Out: reply.xml}":                                    "no two-way send port named Out",
		"steps: [map: a.btm]":                                          "an application takes no steps",
		"":                                                             "has no inputs",
	} {
		app, err := engine.LoadApplication(source(config, ports), ".", engine.Options{})
		if err == nil {
			_, err = app.Write(t.Context(), engine.Output{})
		}
		var rendered strings.Builder
		for _, d := range engine.Diagnostics(err) {
			rendered.WriteString(d.Render())
		}
		enginetest.MustContain(t, rendered.String(), want, "debatch.yaml:")
	}
	enginetest.MustContain(t, enginetest.Refusal(t, "application: {source: .}"), "this workspace is an application")
}

func TestSOAPIsKnownWithoutASchema(t *testing.T) {
	const fault = `<s:Fault xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><faultstring>no</faultstring></s:Fault>`
	wrapped := `<Envelope xmlns="http://schemas.xmlsoap.org/soap/envelope/"><Body>` + strings.Replace(pay("EU"), ">", ` xmlns="">`, 1) + `</Body></Envelope>`
	r := run(t, source("", enginetest.Bindings([]port{{Name: "In"}}, []port{{Name: "Out", Filter: fromIn}}, "")), at("In", fault), at("In", wrapped))
	enginetest.MustContain(t, r.trace, "sent Out message 1 http://schemas.xmlsoap.org/soap/envelope/#Fault", "sent Out message 2 Pay")
}

// BenchmarkPorts routes the messages of one flat file, and then as many inputs of one message each.
func BenchmarkPorts(b *testing.B) {
	files := source("", enginetest.Bindings([]port{{Name: "In", Receive: "Acme.ReadPays"}, {Name: "XML"}},
		[]port{{Name: "Out", Filter: "Acme.Region 0 EU", Outbound: []string{"Acme.PayToNote"}, Send: "XMLTransmit"}}, ""))
	app, err := engine.LoadApplication(files, ".", engine.Options{})
	if err != nil {
		b.Fatal(err)
	}
	for _, count := range []int{10_000, 100_000} {
		measure := func(name string, arrivals func() []engine.Arrival) {
			b.Run(fmt.Sprint(name, count), func(b *testing.B) {
				for b.Loop() {
					if summary, err := app.Write(b.Context(), engine.Output{}, arrivals()...); summary.Delivered != count {
						b.Fatal(summary, err)
					}
				}
			})
		}
		measure("messages", func() []engine.Arrival { return []engine.Arrival{at("In", strings.Repeat("P,1,EU,2\n", count))} })
		measure("inputs", func() (arrivals []engine.Arrival) {
			for range count {
				arrivals = append(arrivals, at("XML", pay("EU")))
			}
			return arrivals
		})
	}
}

func TestASendComponentCanNameTheFile(t *testing.T) {
	files := source(`components: {Rename: {set: {FILE.ReceivedFileName: "concat('../', //Region, '.xml')"}}}`,
		enginetest.Bindings([]port{{Name: "In"}, {Name: "Raw", Receive: "PassThruReceive"}},
			[]port{{Name: "Out", Filter: "BTS.ReceivePortName 6", Send: "Acme.Rename", Address: `C:\Out\%SourceFileName%`}}, ""))
	run(t, files, at("In", pay("EU")), at("Raw", pay("US"))).mustHave(t, map[string]string{"Out/EU.xml": pay("EU"), "Out/US.xml": pay("US")})
}

func TestASensitivePropertyHidesTheValuesInEveryReport(t *testing.T) {
	files := source("", enginetest.Bindings([]port{{Name: "In"}, {Name: "JSON", Receive: "Acme.ReadJSON"}, {Name: "Raw", Receive: "PassThruReceive"}},
		[]port{{Name: "Out", Filter: "Acme.Card 0 1 | BTS.ReceivePortName 0 Raw", Send: "XMLTransmit"}}, ""))
	files["Properties.xsd"] = enginetest.Workspace("")["Properties.xsd"]
	r := run(t, files, at("Raw", "<Head><R><Card>4111</Card>"), at("JSON", `{"Card": 4111,}`), at("In", "<Head><R><Card>4111</Card></R></Head>"))
	if r.Suspended != 3 || strings.Contains(r.reports+r.trace, "4111") {
		t.Errorf("got %+v:\n%s%s", r.Summary, r.reports, r.trace)
	}
}

func TestAFilterOnACredentialIsNotGuessed(t *testing.T) {
	files := source("", enginetest.Bindings([]port{{Name: "In", Address: "Server=a;Password=x"}},
		[]port{{Name: "Out", Filter: "BTS.InboundTransportLocation 0 Server=b;Password=y"}}, ""))
	r := run(t, files, at("In", pay("EU")))
	r.mustHave(t, map[string]string{"suspended/in.000001.txt.xml": pay("EU")})
	enginetest.MustContain(t, r.reports, "could be a credential")
}

// A location keeps its parser from one input to the next.
func TestAnInputLeavesNothingToTheNext(t *testing.T) {
	r := run(t, source("", enginetest.Bindings([]port{{Name: "In"}}, []port{{Name: "EU", Filter: "Acme.Region 0 EU"}}, "")),
		at("In", box(pay("EU"))), at("In", "<Box><For/><In><Pay><R>"), at("In", pay("EU")), at("In", note("EU")), at("In", box(pay("EU"), pay("EU"))))
	r.mustHave(t, map[string]string{
		"EU/000001.xml": pay("EU"), "EU/000002.xml": pay("EU"), "EU/000003.xml": pay("EU"), "EU/000004.xml": pay("EU"),
		"suspended/in.000002.txt": "<Box><For/><In><Pay><R>", "suspended/in.000004.txt.xml": note("EU"),
	})
}
