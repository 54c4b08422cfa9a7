package xlang

import (
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// The ESB Toolkit's fault messages. Its schema is not at hand, so the body has only the fields that orchestrations
// set and read. The exception and the added messages travel as further parts.
const (
	esbTypes         = "Microsoft.Practices.ESB.ExceptionHandling."
	esbFaultMessage  = esbTypes + "Schemas.Faults.FaultMessage"
	esbProperties    = esbTypes + "Schemas.Property."
	esbSpace         = "http://schemas.microsoft.biztalk.practices.esb.com/exceptionhandling"
	esbPropertySpace = esbSpace + "/property"

	esbExceptionPart = "Exception"
	esbMessagePart   = "Message "
)

var (
	esbRoot   = xmldoc.NewName(esbSpace, "ns0", "FaultMessage")
	esbFields = strings.Fields("Application DateTime Description ErrorType FailureCategory FaultCode FaultDescription " +
		"FaultSeverity MachineName MessageID Scope ServiceInstanceID ServiceName")
	esbSeverities = strings.Fields("Information Warning Error Severe Critical")
)

// esbFaultPart is the type of a fault message. Each of its fields is both distinguished and promoted.
func esbFaultPart() *partType {
	t := &partType{messageType: esbRoot.MessageType()}
	for _, name := range esbFields {
		field := schema.Promotion{Space: esbPropertySpace, Name: name, XPath: "/*[local-name()='FaultMessage']/*[local-name()='" + name + "']"}
		if name == "FaultSeverity" {
			field.FieldType = "int"
		}
		t.add(field)
		field.Distinguished = true
		t.add(field)
	}
	return t
}

// esbPromotions returns the fields of a fault message as properties, which the host cannot do without the schema.
// It returns nothing for any other message.
func (m *draft) esbPromotions(r *run) (promoted property.List) {
	if m.parts[0].typ.messageType != esbRoot.MessageType() {
		return nil
	}
	var said []string
	for field := range m.document(r, 0).FirstElement().Elements() {
		name, text := field.Name().Local, field.Text()
		d := property.Define(esbPropertySpace, name)
		if text != "" && property.CheckLength(d, text) == nil {
			promoted = append(promoted, property.System(d, text, true))
		}
		if text != "" && strings.HasPrefix(name, "Fa") {
			said = append(said, name+"="+text)
		}
	}
	r.machine.Log("ESB fault", strings.Join(said, ", "))
	return promoted
}

func (l *library) defineESB(code *csharp.Program) {
	var severities []csharp.Member
	for level, name := range esbSeverities {
		severities = append(severities, member("static int "+name, func(machine, values) csharp.Value { return csharp.Int(level) }))
	}
	code.Define(esbTypes+"FaultSeverity", nil, severities...)
	collection := defineBatch(code, esbTypes+"MessageCollection", enumeratorMembers()...)

	code.Define(esbTypes+"ExceptionMgmt", nil,
		member("static XLANGMessage CreateFaultMessage()", func(m machine, _ values) csharp.Value { return runOf(m).current.newESBFault() }),
		procedure("static void AddMessage(XLANGMessage, XLANGMessage)", func(m machine, a values) {
			added := dataOf[*draft](m, a[1])
			dataOf[*draft](m, a[0]).attach(esbMessagePart+added.name, *added.content(runOf(m), 0))
		}),
		procedure("static void SetException(XLANGMessage, Exception)", func(m machine, a values) {
			dataOf[*draft](m, a[0]).attach(esbExceptionPart, message.Part{Form: message.Text, Data: []byte(m.Message(a[1]))})
		}),
		member("static Exception GetException(XLANGMessage)", func(m machine, a values) csharp.Value {
			found := dataOf[*draft](m, a[0]).attached(esbExceptionPart)
			if len(found) == 0 {
				return csharp.Value{}
			}
			return m.NewException(l.exception, string(found[len(found)-1].Body().Bytes()))
		}),
		member("static XLANGMessage GetMessage(XLANGMessage, string)", func(m machine, a values) csharp.Value {
			for _, found := range dataOf[*draft](m, a[0]).attached(esbMessagePart) {
				if found.Body().Name == esbMessagePart+a[1].Text() {
					return received(a[1].Text(), untyped, found).value(runOf(m))
				}
			}
			return csharp.Value{}
		}),
		member("static MessageCollection GetMessages(XLANGMessage)", func(m machine, a values) csharp.Value {
			return csharp.Wrap(collection, &batch{messages: dataOf[*draft](m, a[0]).attached(esbMessagePart)})
		}))
}

// newESBFault makes a fault message that describes the exception which is being handled.
func (t *task) newESBFault() csharp.Value {
	known := map[string]string{
		"Application":       t.call.service.unit.Name.Text,
		"DateTime":          t.host.Env().Now().UTC().Format("2006-01-02T15:04:05Z"),
		"FaultSeverity":     "0",
		"ServiceInstanceID": strconv.Itoa(t.public.Number),
		"ServiceName":       t.call.service.Name,
	}
	fault := newDraft("the fault message", untyped)
	if f := t.handling(); f != nil {
		known["Description"] = t.machine.Message(f.handled.object)
		known["ErrorType"] = f.handled.object.Type().FullName()
		known["Scope"] = f.name
		fault.attach(esbExceptionPart, message.Part{Form: message.Text, Data: []byte(known["Description"])})
	}
	tree := &xmldoc.Tree{}
	document := tree.OpenDocument()
	tree.Open(esbRoot)
	for _, name := range esbFields {
		tree.Leaf(xmldoc.NewName("", "", name), known[name])
	}
	tree.Close()
	tree.Close()
	fault.parts[0].setContent(partOf(document))
	return fault.value(t.run)
}

func (m *draft) attach(name string, content message.Part) {
	content.Name = name
	m.parts = append(m.parts, part{Part: content, typ: &partType{}, isSet: true})
}

// attached returns, as messages, the parts whose names start so.
func (m *draft) attached(prefix string) (found []*message.Compact) {
	for _, p := range m.parts[1:] {
		if strings.HasPrefix(p.Name, prefix) {
			found = append(found, message.NewCompact(p.Part, property.Layers{}))
		}
	}
	return found
}
