package xlang

import (
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/host"
	"github.com/debatch/debatch/engine/internal/property"
)

const (
	baseTypes = "Microsoft.XLANGs.BaseTypes."
	coreTypes = "Microsoft.XLANGs.Core."
)

// library has the .NET types that the interpreter must know, and those that BizTalk gives to expressions.
type library struct {
	object, text, truth, timeSpan, dateTime, document, nodes, stream, reader *csharp.Type
	message, part, party, rawString                                          *csharp.Type
	// simple has the types of classNames.
	simple map[string]*csharp.Type

	exception, nullReference, invalidOperation, xml, soap *csharp.Type
	xlangs, persistence, retry, timeout, correlation      *csharp.Type
	missingProperty, emptyPart, wrongParts                *csharp.Type
	xpathSelect, xpathUpdate, transformation              *csharp.Type
	unexpectedType, xlangSoap, pipelineFailure            *csharp.Type
}

type (
	machine = *csharp.Machine
	values  = []csharp.Value
)

func member(signature string, run func(machine, values) csharp.Value) csharp.Member {
	return csharp.Member{Signature: signature, Run: run}
}

// procedure is a member without a result.
func procedure(signature string, run func(machine, values)) csharp.Member {
	return member(signature, func(m machine, a values) csharp.Value {
		run(m, a)
		return csharp.Value{}
	})
}

// dataOf returns what an argument wraps, and throws if that is null.
func dataOf[T any](m machine, value csharp.Value) T {
	data, ok := value.Data().(T)
	if !ok {
		r := runOf(m)
		r.throwNew(r.library.nullReference, "Object reference not set to an instance of an object.")
	}
	return data
}

func (l *library) define(code *csharp.Program) {
	l.object = code.Type("object")
	l.text = code.Type("string")
	l.truth = code.Type("bool")
	l.timeSpan = code.Type("System.TimeSpan")
	l.dateTime = code.Type("System.DateTime")
	l.document = code.Type(xmlDocument)
	l.nodes = code.Type("System.Xml.XmlNodeList")
	l.stream = code.Type("System.IO.Stream")
	l.reader = code.Type("System.Xml.XmlReader")
	l.simple = map[string]*csharp.Type{}
	for _, name := range classNames {
		l.simple[name] = code.Type(name)
	}
	l.defineExceptions(code)
	l.defineMessages(code)
	l.defineParty(code)
	l.definePipelines(code)
	l.defineESB(code)
	l.rawString = l.defineRawString(code, "Microsoft.Samples.BizTalk.XlangCustomFormatters.RawString")
}

func (l *library) defineExceptions(code *csharp.Program) {
	l.exception = code.Type("System.Exception")
	l.nullReference = code.Type("System.NullReferenceException")
	l.invalidOperation = code.Type("System.InvalidOperationException")
	l.xml = code.Type("System.Xml.XmlException")
	l.soap = code.Define("System.Web.Services.Protocols.SoapException", code.Type("System.SystemException"))
	l.xlangSoap = code.Define(coreTypes+"XlangSoapException", l.soap)

	l.xlangs = code.Define(baseTypes+"XLANGsException", code.Type("System.ApplicationException"))
	derived := func(name string) *csharp.Type { return code.Define(name, l.xlangs) }
	l.persistence = derived(coreTypes + "PersistenceException")
	l.timeout = derived(baseTypes + "TimeoutException")
	l.correlation = derived(coreTypes + "CorrelationViolationException")
	l.missingProperty = derived(baseTypes + "MissingPropertyException")
	l.emptyPart = derived(coreTypes + "EmptyPartException")
	l.wrongParts = derived(coreTypes + "MissingPartException")
	l.xpathSelect = derived(coreTypes + "XPathException")
	l.xpathUpdate = derived(coreTypes + "XPathUpdateException")
	l.transformation = derived(coreTypes + "XTransformationFailureException")
	l.unexpectedType = derived(coreTypes + "UnexpectedMessageTypeException")
	l.pipelineFailure = derived(pipelineManager + "Exception")
	code.Define(baseTypes+"DeliveryFailureException", l.xlangs,
		member("string ErrorDescription", func(m machine, a values) csharp.Value { return csharp.String(m.Message(a[0])) }))

	const nanosecondsPerTick = 100
	l.retry = code.Define(baseTypes+"RetryTransactionException", l.xlangs,
		procedure("set TimeSpan DelayFor", func(m machine, a values) {
			runOf(m).retryDelays = map[csharp.Value]time.Duration{a[0]: time.Duration(a[1].Int()) * nanosecondsPerTick}
		}),
		member("TimeSpan DelayFor", func(m machine, a values) csharp.Value {
			return csharp.Duration(int64(runOf(m).retryDelay(a[0]) / nanosecondsPerTick))
		}))
}

func (l *library) defineParty(code *csharp.Program) {
	name := func(m machine, a values) csharp.Value { return csharp.String(dataOf[*host.Party](m, a[0]).Value) }
	l.party = code.Define(baseTypes+"Party", nil,
		member("new(string, string)", func(_ machine, a values) csharp.Value {
			return csharp.Wrap(l.party, &host.Party{Value: a[0].Text(), Qualifier: a[1].Text()})
		}),
		member("string Name", name),
		member("string Alias", name),
		member("string Qualifier", func(m machine, a values) csharp.Value { return csharp.String(dataOf[*host.Party](m, a[0]).Qualifier) }))
}

// rawString is the data of a RawString whose source the tree lacks.
type rawString string

// Text implements csharp.Printable.
func (s rawString) Text() string { return string(s) }

func (l *library) defineRawString(code *csharp.Program, name string) (class *csharp.Type) {
	class = code.Define(name, nil,
		member("new([string])", func(_ machine, a values) csharp.Value { return csharp.Wrap(class, rawString(a[0].Text())) }))
	return class
}

const partSpace = "http://schemas.microsoft.com/BizTalk/2003/xlangs-basetypes"

var partSize = func() *property.Definition {
	d := property.Define(partSpace, "Size")
	d.Type = "int"
	return d
}()

// builtInProperty returns a property of parts or of the ESB Toolkit, which no schema of the application declares.
func builtInProperty(name string) *catalogue.Property {
	switch {
	case name == baseTypes+"Size":
		return &catalogue.Property{Definition: partSize, IsContextOnly: true}
	case strings.HasPrefix(name, baseTypes):
		return &catalogue.Property{Definition: property.Define(partSpace, lastName(name)), IsContextOnly: true}
	case strings.HasPrefix(name, esbProperties):
		return &catalogue.Property{Definition: property.Define(esbPropertySpace, lastName(name))}
	}
	return nil
}
