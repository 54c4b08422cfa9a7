package application_test

import (
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/enginetest"
)

// withService adds the orchestration Acme.S, which has the port In for payments and notes, and the port Out.
func withService(files fstest.MapFS, declarations, body string) fstest.MapFS {
	files["S.odx"] = &fstest.MapFile{Data: []byte(`module Acme {
		internal messagetype Mail { body Acme.Pay Text; Acme.Note Enclosure; };
		internal porttype Taking { oneway Pay { Acme.Pay }; oneway Note { Acme.Note }; };
		internal porttype Giving { oneway Pay { Acme.Pay }; oneway Mail { Mail }; };
		internal correlationtype ByRegion { Acme.Region };
		internal service S {
			port implements Taking In;
			port uses Giving Out;
			message Acme.Pay pay;
			` + declarations + `
			body () { ` + body + ` }
		}
	}`)}
	project := files["Acme.btproj"]
	project.Data = []byte(strings.Replace(string(project.Data), "</ItemGroup>", `<Item Include="S.odx"><TypeName>S</TypeName><Namespace>Acme</Namespace></Item></ItemGroup>`, 1))
	return files
}

func TestAnInterchangeThatActivatesIsStillPublishedWholeOrNotAtAll(t *testing.T) {
	unrouted := box(pay("EU"), note("me"))
	r := run(t, withService(source("", "<BindingInfo/>"), "", forward), at("S.In", unrouted), at("S.In", pay("US")))
	r.mustHave(t, map[string]string{"suspended/in.000001.txt": unrouted, "S.Out/000001.xml": pay("US")})
	if len(r.Instances) != 1 || strings.Count(r.trace, "began") != 1 {
		t.Errorf("got %+v:\n%s", r.Instances, r.trace)
	}
}

func convoyOfPayAndNote() fstest.MapFS {
	const convoy = `activate receive (In.Pay, pay, initialize region); receive (In.Note, note, region); send (Out.Pay, pay);`
	files := withService(source("", "<BindingInfo/>"), "message Acme.Note note; correlation ByRegion region;", convoy)
	files["Note.xsd"].Data = []byte(enginetest.LineSchema("Note", "N", "From>Region"))
	return files
}

func TestTheLaterMessagesOfAConvoyCountAsSubscribed(t *testing.T) {
	stray := box(pay("EU"), note("EU"), note("US"))
	r := run(t, convoyOfPayAndNote(), at("S.In", stray), at("S.In", note("EU")), at("S.In", box(pay("US"), note("US"))))
	r.mustHave(t, map[string]string{"suspended/in.000001.txt": stray, "suspended/in.000002.txt.xml": note("EU"), "S.Out/000001.xml": pay("US")})
	if len(r.Instances) != 1 || r.Instances[0].State != "completed" {
		t.Errorf("got %+v", r.Instances)
	}
}

func boundOut(to port) string {
	return enginetest.Bindings(nil, []port{to}, `<ModuleRefCollection><ModuleRef><Services><Service Name="Acme.S"><Ports>`+
		`<Port Name="Out"><SendPortRef Name="`+to.Name+`"/></Port></Ports></Service></Services></ModuleRef></ModuleRefCollection>`)
}

func TestNoPartOfAMessageIsLostInSilence(t *testing.T) {
	const mailing = `activate receive (In.Pay, pay);
		construct mail { mail.Text = pay; transform (mail.Enclosure) = Acme.PayToNote (pay); }
		send (Out.Mail, mail);`
	send := func(bindings string) *result {
		return run(t, withService(source("", bindings), "message Mail mail;", mailing), at("S.In", box(pay("EU"))))
	}
	send(strings.ReplaceAll(boundOut(port{Name: "Post"}), `"FILE"`, `"SMTP"`)).
		mustHave(t, map[string]string{"Post/000001.xml": pay("EU"), "Post/000001.Enclosure.xml": note("EU")})
	send(boundOut(port{Name: "Broken", Send: "Acme.Lost"})).
		mustHave(t, map[string]string{"suspended/message.000002.txt.xml": pay("EU"), "suspended/message.000002.txt.Enclosure.xml": note("EU")})
	r := send(boundOut(port{Name: "Disk"}))
	r.mustHave(t, map[string]string{"Disk/000001.xml": pay("EU")})
	enginetest.MustContain(t, r.reports, "Disk sends only the body of a message with 2 parts")
}

func TestAnOrchestrationTellsTheAssemblerWhatToWrite(t *testing.T) {
	const wrapping = `activate receive (In.Pay, pay);
		construct copy {
			copy = pay;
			copy(XMLNORM.EnvelopeSpecName) = "Acme.Box, Acme, Version=1.0.0.0";
			copy(XMLNORM.AddXMLDeclaration) = false;
			copy(XMLNORM.PreserveBom) = false;
		}
		send (Out.Pay, copy);`
	r := run(t, withService(source("", boundOut(port{Name: "Out", Send: "XMLTransmit"})), "message Acme.Pay copy;", wrapping), at("S.In", pay("EU")))
	r.mustHave(t, map[string]string{"Out/000001.xml": "<Box><For>EU</For><In>" + pay("EU") + "</In></Box>\n"})
}

func TestTheCredentialsOfADynamicSendAreInNoRecord(t *testing.T) {
	const sending = `activate receive (In.Pay, pay);
		construct copy {
			copy = pay;
			copy(FTP.Password) = "hunter2";
			copy(SQL.connectionString) = "Pwd=hunter2";
			copy(WCF.HttpHeaders) = "Authorization: hunter2";
		}
		Anywhere(Microsoft.XLANGs.BaseTypes.Address) = "ftp://me:hunter2@example.com/a.xml";
		send (Anywhere.Pay, copy);`
	files := withService(source("", "<BindingInfo/>"), "port uses dynamic Giving Anywhere; message Acme.Pay copy;", sending)
	app, err := engine.LoadApplication(files, ".", engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	_, err = app.Write(t.Context(), engine.Output{JSON: &all, Trace: func(e engine.Event) { all.WriteString(e.String()) }}, at("S.In", pay("EU")))
	if err != nil || strings.Contains(all.String(), "hunter2") {
		t.Errorf("got %v:\n%s", err, &all)
	}
	enginetest.MustContain(t, all.String(), "HttpHeaders", "ftp://example.com/a.xml")
}

// BenchmarkRehearsedConvoys publishes one interchange whose every second message has no subscriber until the one before it activates.
func BenchmarkRehearsedConvoys(b *testing.B) {
	app, err := engine.LoadApplication(convoyOfPayAndNote(), ".", engine.Options{})
	if err != nil {
		b.Fatal(err)
	}
	for _, count := range []int{2_000, 20_000} {
		var pairs strings.Builder
		for i := range count {
			pairs.WriteString(pay(strconv.Itoa(i)) + note(strconv.Itoa(i)))
		}
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			for b.Loop() {
				summary, err := app.Write(b.Context(), engine.Output{}, at("S.In", box(pairs.String())))
				if len(summary.Instances) != count || summary.HasSuspended() {
					b.Fatal(len(summary.Instances), err)
				}
			}
		})
	}
}
