package scan

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine/internal/enginetest"
)

func TestARouteHasTheSubscribersThatAMessageCouldReach(t *testing.T) {
	type port = enginetest.Port
	plain := func(root string) *fstest.MapFile {
		return file(`<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema"><xs:element name="` + root + `"><xs:complexType><xs:sequence>` +
			`<xs:element name="Id" type="xs:string"/></xs:sequence></xs:complexType></xs:element></xs:schema>`)
	}
	tree := fstest.MapFS{
		"Order.xsd":     plain("Order"),
		"Invoice.xsd":   plain("Invoice"),
		"ToInvoice.btm": file(enginetest.Map("Order.xsd", "Order/Id", "Invoice.xsd", "Invoice/Id")),
		"Unzip.btp":     file(enginetest.Pipeline([]string{"3", "Acme.Unzip"})),
		"B.xml": file(enginetest.Bindings(
			[]port{
				{Name: "Mapped", Inbound: []string{"ToInvoice"}},
				{Name: "Raw", Receive: "PassThruReceive", Inbound: []string{"Gone"}},
				{Name: "Zipped", Receive: "Unzip"},
				{Name: "Lost", Inbound: []string{"Gone"}},
			},
			[]port{
				{Name: "Invoices", Filter: "BTS.MessageType 0 Invoice"},
				{Name: "Orders", Filter: "BTS.MessageType 0 Order"},
				{Name: "Notes", Filter: "BTS.ReceivePortName 0 Mapped & BTS.MessageType 0 Note"},
				{Name: "Rush", Filter: "Acme.Priority 0 high"},
				{Name: "Echo", Filter: "BTS.ReceivePortName 0 Raw | BTS.SPName 0 Echo", IsTwoWay: true},
			}, "")),
	}
	report, err := Tree(t.Context(), tree, ".", Options{})
	if err != nil {
		t.Fatal(err)
	}
	const anyType = "Invoices? Orders? Rush?"
	want := map[string]string{
		"MappedFile": "runs: Invoices Notes? Rush?",
		// Bytes have no type and no fields, so the missing map is never applied. The reply comes back to its own port.
		"RawFile":    "needs-stand-in: Echo Echo",
		"ZippedFile": "needs-stand-in: " + anyType,
		"LostFile":   "unsupported: " + anyType,
	}
	interfaces := report.Applications[0].Interfaces
	for _, i := range interfaces {
		if got := string(i.Status) + ": " + strings.Join(portsAfter(i.Route), " "); got != want[i.Name] {
			t.Errorf("%s: got %q, want %q", i.Name, got, want[i.Name])
		}
	}
	if len(interfaces) != len(want) {
		t.Errorf("got %d interfaces", len(interfaces))
	}
}

func TestAWebServiceFeedsTypedSubscribersWithoutADisassembler(t *testing.T) {
	bindings := enginetest.Bindings(
		[]enginetest.Port{{Name: "Web", Receive: "PassThruReceive"}},
		[]enginetest.Port{{Name: "Orders", Filter: "BTS.MessageType 0 Order"}}, "")
	for adapter, want := range map[string]string{"SOAP": "Orders?", "FILE": ""} {
		tree := fstest.MapFS{"B.xml": file(strings.ReplaceAll(bindings, `"FILE"`, `"`+adapter+`"`))}
		report, err := Tree(t.Context(), tree, ".", Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(portsAfter(report.Applications[0].Interfaces[0].Route), " "); got != want {
			t.Errorf("%s: got %q, want %q", adapter, got, want)
		}
	}
}

// portsAfter lists the send ports of a route. A question mark says that the message's content decides.
func portsAfter(step *Step) (names []string) {
	if step.Kind == "port" && step.When != "" {
		names = append(names, step.Name+"?")
	} else if step.Kind == "port" {
		names = append(names, step.Name)
	}
	for _, next := range step.Next {
		names = append(names, portsAfter(next)...)
	}
	return names
}
