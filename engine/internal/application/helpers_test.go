package application_test

import (
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/enginetest"
)

type port = enginetest.Port

// source is the engine's test workspace as a project, with two maps and some pipelines.
func source(config, bindings string) fstest.MapFS {
	files := enginetest.Workspace("application: {source: ., bindings: bindings.xml}\nseed: 1\nclock: 2024-05-01T09:00:00Z\n" + config)
	names := map[string]string{"Properties.xsd": "Properties", "a.btm": "PayToNote", "b.btm": "NoteToTail"}
	for _, schema := range []string{"Pay", "Note", "Head", "Tail", "Box", "Typed", "Ansi"} {
		names[schema+".xsd"] = schema
	}
	extra := map[string]string{
		"bindings.xml": bindings,
		"a.btm":        enginetest.Map("Pay.xsd", "Pay/R/Region", "Note.xsd", "Note/R/From"),
		"b.btm":        enginetest.Map("Note.xsd", "Note/R/From", "Tail.xsd", "Tail/R/Count"),
		"Properties.xsd": strings.Replace(enginetest.Schema(enginetest.Annotation(`<b:schemaInfo schema_type="property"/>`)+
			`<xs:element name="Size" type="xs:int"/><xs:element name="Region" type="xs:string"/><xs:element name="Card" type="xs:string"/>`+
			`<xs:element name="Sender" type="xs:string">`+enginetest.Annotation(`<b:fieldInfo rootTypeName="From"/>`)+`</xs:element>`), "<xs:schema ", `<xs:schema targetNamespace="urn:p" `, 1),
		"reply.xml": note("first"),
		"last.xml":  note("last"),
	}
	for name, btp := range map[string]string{
		"ReadPays":  enginetest.Pipeline([]string{"5", "FFDasmComp", "DocumentSpecName=Acme.Pay, Acme"}),
		"ReadAny":   enginetest.Pipeline([]string{"5", "FFDasmComp", "DocumentSpecName=Acme.Pay", "HeaderSpecName=Acme.Head", "PreserveHeader=true", "RecoverableInterchangeProcessing=true"}),
		"WriteFlat": enginetest.Pipeline([]string{"7", "FFAsmComp"}),
		"ReadJSON":  enginetest.Pipeline([]string{"3", "JsonDecoder", "RootNode=Pay"}, []string{"5", "XmlDasmComp"}),
		"WriteJSON": enginetest.Pipeline([]string{"8", "JsonEncoder", "RemoveOuterEnvelope=true"}),
		"Rename":    enginetest.Pipeline([]string{"8", "Acme.Parts.Rename"}),
		"Custom":    enginetest.Pipeline([]string{"3", "Acme.Parts.Archive"}, []string{"5", "Acme.Parts.Cutter"}),
	} {
		extra[name+"File.btp"] = btp
		names[name+"File.btp"] = name
	}
	extra["Acme.btproj"] = enginetest.Project(names)
	for name, text := range extra {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func pay(region string) string {
	return "<Pay><R><Id>1</Id><Region>" + region + "</Region><Amount>2</Amount></R></Pay>"
}

func note(from string) string { return "<Note><R><From>" + from + "</From></R></Note>" }

func box(messages ...string) string {
	return "<Box><For/><In>" + strings.Join(messages, "") + "</In></Box>"
}

func at(port, text string) engine.Arrival {
	return engine.Arrival{Port: port, Name: "in.txt", Reader: strings.NewReader(text)}
}

// result is all that a run gave.
type result struct {
	engine.Summary
	files          map[string]string
	reports, trace string
}

func run(t testing.TB, files fstest.MapFS, arrivals ...engine.Arrival) *result {
	t.Helper()
	app, err := engine.LoadApplication(files, ".", engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return runLoaded(t, app, arrivals...)
}

func runLoaded(t testing.TB, app *engine.Application, arrivals ...engine.Arrival) *result {
	t.Helper()
	r := &result{files: map[string]string{}}
	var err error
	r.Summary, err = app.Write(t.Context(), engine.Output{
		Create: func(name, _ string) (io.WriteCloser, error) { return enginetest.FileIn(r.files, name), nil },
		Report: func(d *engine.Diagnostic) { r.reports += d.Render() },
		Trace:  func(e engine.Event) { r.trace += e.String() + "\n" },
	}, arrivals...)
	if (err != nil) != r.Failed || r.Read != r.Delivered+r.Suspended {
		t.Fatalf("the summary %+v does not fit the error %v", r.Summary, err)
	}
	return r
}

func (r *result) mustHave(t *testing.T, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, r.files); diff != "" {
		t.Errorf("files (-want +got):\n%s\n%s", diff, r.reports)
	}
}
