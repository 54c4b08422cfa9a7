package xlang_test

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/enginetest"
)

// sharedTypes are those that every test's module has.
const sharedTypes = `
porttype Orders { oneway Put { Order }; oneway Confirm { Ack }; };
porttype Anything { oneway Put { System.Xml.XmlDocument }; };
porttype Asking { requestresponse Ask { Order, Ack, Refused = Refusal }; };
correlationtype ByID { Id };
`

// mainService has an order, a port for it and its acknowledgement to come in by, and a port for anything to go out by.
const mainService = `
service Main {
	port implements Orders In;
	port uses Anything Out;
	message Order order;
	message Ack ack;
	message System.String line;
	correlation ByID same;
	%s
	body () { %s }
}`

// flow is a service that starts with an order.
func flow(declarations, body string) string {
	return bare(declarations, "activate receive (In.Put, order);"+body)
}

// bare is a service with its own first receive.
func bare(declarations, body string) string { return fmt.Sprintf(mainService, declarations, body) }

// say sends a string.
func say(text string) string { return "construct line { line = " + text + "; } send (Out.Put, line);" }

func messageSchema(root string, fields ...string) string {
	path := func(field string) string {
		return fmt.Sprintf("/*[local-name()='%s']/*[local-name()='%s']", root, field)
	}
	promotions := `<b:property name="p:Id" xpath="` + path("Id") + `"/>`
	elements := `<xs:element name="Id" type="xs:string"/>`
	for _, field := range fields {
		name, builtin, _ := strings.Cut(field, ":")
		promotions += `<b:property distinguished="true" xpath="` + path(name) + `"/>`
		elements += `<xs:element name="` + name + `" type="xs:` + builtin + `" minOccurs="0"/>`
	}
	return enginetest.Schema(
		enginetest.Annotation(`<b:imports><b:namespace prefix="p" uri="urn:p" location="Properties.xsd"/></b:imports>`) +
			`<xs:element name="` + root + `">` + enginetest.Annotation("<b:properties>%s</b:properties>", promotions) +
			`<xs:complexType><xs:sequence>` + elements + `</xs:sequence></xs:complexType></xs:element>`)
}

// tree is a project with some services. More is pairs of a file's name and its text; that of debatch.yaml is added to it.
func tree(services string, more ...string) fstest.MapFS {
	properties := enginetest.Schema(enginetest.Annotation(`<b:schemaInfo schema_type="property"/>`) + `<xs:element name="Id" type="xs:string"/>` +
		`<xs:element name="Route" type="xs:string">` + enginetest.Annotation(`<b:fieldInfo propSchFieldBase="MessageContextPropertyBase"/>`) + `</xs:element>`)
	texts := map[string]string{
		"debatch.yaml":   "application: {source: .}\nseed: 1\nclock: 2024-05-01T09:00:00Z\n",
		"Flow.odx":       "module Acme {" + sharedTypes + services + "}",
		"Order.xsd":      messageSchema("Order", "Count:int", "Due:date"),
		"Ack.xsd":        messageSchema("Ack", "Word:string"),
		"Refusal.xsd":    messageSchema("Refusal", "Why:string"),
		"Properties.xsd": strings.Replace(properties, "<xs:schema ", `<xs:schema targetNamespace="urn:p" `, 1),
		"ToAck.btm":      enginetest.Map("Order.xsd", "Order/Id", "Ack.xsd", "Ack/Id"),
	}
	for i := 0; i < len(more); i += 2 {
		texts[more[i]] += more[i+1]
	}
	files := fstest.MapFS{}
	names := map[string]string{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
		if stem, extension, _ := strings.Cut(name, "."); strings.Contains("xsd btm btp odx", extension) {
			names[name] = stem
		}
	}
	files["Acme.btproj"] = &fstest.MapFile{Data: []byte(enginetest.Project(names))}
	return files
}

func at(port, text string) engine.Arrival {
	return engine.Arrival{Port: port, Name: "in.xml", Reader: strings.NewReader(text)}
}

func order(id string, count int) engine.Arrival {
	return at("Main.In", fmt.Sprintf("<Order><Id>%s</Id><Count>%d</Count><Due>2024-06-01</Due></Order>", id, count))
}

func ack(id, word string) engine.Arrival {
	return at("Main.In", fmt.Sprintf("<Ack><Id>%s</Id><Word>%s</Word></Ack>", id, word))
}

func pause(d time.Duration) engine.Arrival { return engine.Arrival{Wait: d} }

// result is all that a run gave.
type result struct {
	engine.Summary
	// sent are the outputs in order, without their XML declarations. Of a string, only the text is left.
	sent           []string
	reports, trace string
}

type output struct {
	bytes.Buffer
	to *result
}

var wrapping = strings.NewReplacer("\uFEFF", "", `<?xml version="1.0"?>`, "", `<?xml version="1.0" encoding="utf-8"?>`, "", "<string>", "", "</string>", "")

func (o *output) Close() error {
	o.to.sent = append(o.to.sent, strings.TrimSpace(wrapping.Replace(o.String())))
	return nil
}

func run(t testing.TB, files fstest.MapFS, arrivals ...engine.Arrival) *result {
	t.Helper()
	return runWith(t, files, false, arrivals)
}

func runWith(t testing.TB, files fstest.MapFS, isTraced bool, arrivals []engine.Arrival) *result {
	t.Helper()
	app, err := engine.LoadApplication(files, ".", engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	r := &result{}
	out := engine.Output{
		Create: func(_, port string) (io.WriteCloser, error) {
			if port == "" {
				return &output{to: &result{}}, nil
			}
			return &output{to: r}, nil
		},
		Report: func(d *engine.Diagnostic) { r.reports += d.Code + ": " + d.Render() },
	}
	if isTraced {
		out.Trace = func(e engine.Event) { r.trace += e.Kind + " " + e.Name + "\n" }
	}
	if r.Summary, err = app.Write(t.Context(), out, arrivals...); err != nil {
		t.Fatal(err, r.reports)
	}
	return r
}

func (r *result) states() string {
	var states []string
	for _, instance := range r.Instances {
		states = append(states, instance.State)
	}
	return strings.Join(states, " ")
}

type inputs = []engine.Arrival

// scenario is an application, what happens to it, and what must come of that.
type scenario struct {
	name, services string
	more           []string
	// inputs are one order, A with a count of 2, unless they are set.
	inputs []engine.Arrival
	sent   []string
	// states is "completed" unless it is set. Reported is part of the diagnostics, of which there must be none without it.
	states, reported string
}

// play runs each scenario twice, since a trace must change nothing.
func play(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			if s.inputs == nil {
				s.inputs = inputs{order("A", 2)}
			}
			for _, isTraced := range []bool{false, true} {
				for _, arrival := range s.inputs {
					if reader, ok := arrival.Reader.(*strings.Reader); ok {
						_, _ = reader.Seek(0, io.SeekStart)
					}
				}
				s.check(t, runWith(t, tree(s.services, s.more...), isTraced, s.inputs))
			}
		})
	}
}

func (s *scenario) check(t *testing.T, r *result) {
	t.Helper()
	if s.states == "" {
		s.states = "completed"
	}
	if diff := cmp.Diff(s.sent, r.sent); diff != "" || r.states() != s.states {
		t.Fatalf("the states are %q, want %q; sent (-want +got):\n%s\n%s", r.states(), s.states, diff, r.reports)
	}
	if !strings.Contains(r.reports, s.reported) || s.reported == "" && r.reports != "" {
		t.Fatalf("want a report with %q, got:\n%s", s.reported, r.reports)
	}
}
