package syntax

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/debatch/debatch/engine/internal/diag"
)

const intake = `#if __DESIGNER_DATA
#error Do not define __DESIGNER_DATA.
<om:MetaModel xmlns:om="urn:om">it's { unbalanced</om:MetaModel>
#endif // __DESIGNER_DATA
module Acme.Orders
{
    internal porttype Stock { requestresponse Ask { Acme.Query, Acme.Answer, Down = Acme.Fault }; };
    internal correlationtype ByOrder { Acme.Id, Acme.Day };
#error "Errors exist for one or more children."
    internal service longrunning transaction Intake
    {
        [Microsoft.XLANGs.BaseTypes.DirectBinding(typeof(Acme.Other), "In")]
        port uses dynamic Stock Out;
        System.Int32 count;
        body (out message Acme.Order order)
        {
            [Microsoft.XLANGs.BaseTypes.DesignerPosition("a1")]
            activate ((Acme.Id exists))receive (In.Take, order, initialize set);
            if (count > 0) text = "};"; else if (false) { } else { terminate "no";; }
            listen
            {
                until receive (In.Take, order, set) { }
                timeout new System.TimeSpan(0, 5, 0) { exec Acme.Late (ref count, order); }
            }
        }
    }
}`

func TestParse(t *testing.T) {
	file, err := Parse("Intake.odx", []byte(intake))
	if err != nil {
		t.Fatal(err)
	}
	name := func(text string) Name { return Name{Text: text} }
	take := Endpoint{Port: name("In"), Operation: name("Take")}
	want := Block{
		&Receive{Shape: Shape{ID: "a1"}, Activates: true, Filter: name("(Acme.Id exists)"),
			Exchange: Exchange{Endpoint: take, Message: name("order"), Initializes: []Name{name("set")}}},
		&If{Condition: name("count > 0"), Then: Block{&Expression{Code: name(`text = "};"`)}},
			Else: Block{&If{Condition: name("false"), Else: Block{&Terminate{Reason: name(`"no"`)}}}}},
		&Listen{Branches: []Branch{
			{Event: &Receive{Exchange: Exchange{Endpoint: take, Message: name("order"), Follows: []Name{name("set")}}}},
			{Event: &Delay{Time: name("new System.TimeSpan(0, 5, 0)")}, Body: Block{
				&Invoke{Service: name("Acme.Late"), Starts: true, Arguments: []Argument{{Ref, name("count")}, {ByValue, name("order")}}},
			}},
		}},
	}
	module := file.Modules[0]
	service := module.Services[0]
	if diff := cmp.Diff(want, service.Scope.Body, cmpopts.IgnoreTypes(diag.Span{}, Attributes{})); diff != "" {
		t.Error(diff)
	}
	port := service.Scope.Variables[0]
	binding, _ := port.Attributes.Find("DirectBinding")
	if !port.IsDynamic || port.Implements || len(binding.Arguments) != 2 || service.Parameters[0].Passing != Out {
		t.Errorf("got %+v and %+v", port, service.Parameters[0])
	}
	if fault := module.PortTypes[0].Operations[0].Faults[0]; fault.Type.Text != "Acme.Fault" || len(file.Errors) != 1 {
		t.Errorf("got %+v and %+v", fault, file.Errors)
	}
}

func TestErrorsHaveTheirPlaceInTheFile(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(intake, "until", "unless", 1): "a.odx:22:17: error: this is not XLANG/s: expected until, found unless",
		"": "expected module, found the end of the file",
		"module A { service B { body () " + strings.Repeat("{", 9000): "limit of 200",
	} {
		if _, err := Parse("a.odx", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(intake))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := Parse("a.odx", data); err != nil && diag.From(err)[0].Code != "orchestration-invalid" {
			t.Error(err)
		}
	})
}
