// Package components reads a BizTalk pipeline (.btp), and states its components in the terms of debatch.yaml.
package components

import (
	"maps"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/workspace"
)

// Pipeline is a BizTalk pipeline in the terms of debatch.yaml. Its schemas are .NET type names.
type Pipeline struct {
	Path   string
	IsSend bool
	// Disassemblers are probed in order.
	Disassemblers []Disassembler
	// Assembler is nil in a pass-through pipeline.
	Assembler         *workspace.Port
	AssemblesFlatFile bool
	Instructions      Instructions
	Validators        []Validator
	// PassesThrough says that the pipeline is PassThruReceive.
	PassesThrough bool
	// Decoder and Encoder are nil unless the pipeline reads or writes JSON.
	Decoder *JSONDecoder
	Encoder *JSONEncoder
	// Setters stand for custom components that promote properties.
	Setters []Setter
	// NotRun has an error for each component that does not run here. Its Accept is the entry that skips the component.
	NotRun diag.List
}

// JSONDecoder names the root element that it puts around a JSON object.
type JSONDecoder struct{ Root, Namespace string }

// JSONEncoder says whether the root element is left out of the JSON.
type JSONEncoder struct{ RemovesRoot bool }

// Setter is the XPath expression for each of some properties, and the key of the configuration that has them.
type Setter struct {
	Key    string
	Values map[string]string
}

// Validator is an XML validator component.
type Validator struct {
	// Schema is empty if the validator goes by each message's type.
	Schema      workspace.Names
	Recoverable bool
}

// Instructions say what an XML assembler does to the processing instructions before a document's root.
type Instructions struct {
	// Text is added after those that stay.
	Text string
	// DropsExisting removes those that the message has.
	DropsExisting bool
	// OnEnvelope puts Text before the outermost envelope, rather than before each document.
	OnEnvelope bool
}

// Disassembler is one component of a receive pipeline's disassemble stage.
type Disassembler struct {
	workspace.Receive
	// Key is set if the configuration declares the component, and says where.
	Key string
	// IsFlatFile is known even if the pipeline leaves its schema to the bindings.
	IsFlatFile bool
	// AllowUnrecognized lets XML with no schema through.
	AllowUnrecognized bool
}

const builtInComponent = "Microsoft.BizTalk.Component."

// The starts of the stages' category IDs.
const (
	decodeStage      = "9d0e4103"
	disassembleStage = "9d0e4105"
	assembleStage    = "9d0e4107"
	encodeStage      = "9d0e4108"
)

// add takes in a component, and reports whether it is one that runs here.
func (p *Pipeline) add(name, stage string, s settings) bool {
	recoverable := s.flag("RecoverableInterchangeProcessing")
	switch strings.TrimPrefix(name, builtInComponent) {
	case "FFDasmComp":
		p.Disassemblers = append(p.Disassemblers, Disassembler{IsFlatFile: true, Receive: workspace.Receive{
			Schema: s.names("DocumentSpecName"), Header: s["HeaderSpecName"], Trailer: s["TrailerSpecName"],
			PreserveHeader: s.flag("PreserveHeader"), Validate: s.flag("ValidateDocumentStructure"), Recoverable: recoverable,
		}})
	case "XmlDasmComp":
		p.Disassemblers = append(p.Disassemblers, Disassembler{AllowUnrecognized: s.flag("AllowUnrecognizedMessage"), Receive: workspace.Receive{
			Schema: s.names("DocumentSpecNames"), Envelope: s.names("EnvelopeSpecNames"),
			Validate: s.flag("ValidateDocument"), Recoverable: recoverable,
		}})
	case "XmlValidator":
		// There it would see the whole interchange, and not its messages.
		if stage == decodeStage || stage == encodeStage {
			return false
		}
		p.Validators = append(p.Validators, Validator{Schema: s.names("DocumentSpecName"), Recoverable: recoverable})
	case "FFAsmComp":
		p.AssemblesFlatFile = true
		p.Assembler = &workspace.Port{
			Schema: s.names("DocumentSpecName"), Header: s["HeaderSpecName"], Trailer: s["TrailerSpecName"],
			Encoding: s.encoding(), BOM: s.flag("PreserveBom"),
		}
	case "XmlAsmComp":
		p.Assembler = &workspace.Port{
			Schema: s.names("DocumentSpecNames"), Envelope: s.names("EnvelopeDocSpecNames"), Encoding: s.encoding(),
			BOM: s["PreserveBom"] == "" || s.flag("PreserveBom"), Declaration: s["AddXmlDeclaration"] == "" || s.flag("AddXmlDeclaration"),
		}
		p.Instructions = s.instructions()
	case "JsonDecoder":
		p.Decoder = &JSONDecoder{Root: s["RootNode"], Namespace: s["RootNodeNamespace"]}
	case "JsonEncoder":
		p.Encoder = &JSONEncoder{RemovesRoot: s.flag("RemoveOuterEnvelope")}
	default:
		return false
	}
	return true
}

// Runs reports whether a component, by its full name, is one of BizTalk's that run here.
func Runs(name string) bool { return new(Pipeline).add(name, "", nil) }

type settings map[string]string

func settingsOf(component xmldoc.Node) settings {
	s := settings{}
	if properties := child(component, "Properties"); properties.Valid() {
		for property := range properties.Elements() {
			s[property.AttrText("Name")] = strings.TrimSpace(property.Text())
		}
	}
	return s
}

// replace takes in other values. The pipeline's code page goes with its charset, or it would hide a new one.
func (s settings) replace(values settings) {
	if charset := values["TargetCharset"]; charset != "" && charset != s["TargetCharset"] {
		delete(s, "TargetCodePage")
	}
	maps.Copy(s, values)
}

// IsTrue reads a boolean as pipelines, bindings and contexts write it.
func IsTrue(text string) bool { return strings.EqualFold(text, "true") || text == "1" || text == "-1" }

func (s settings) flag(name string) bool { return IsTrue(s[name]) }

// names leaves out the type Any, which a generic pipeline has in the place of the schema that its bindings give.
func (s settings) names(name string) workspace.Names {
	return slices.DeleteFunc(strings.FieldsFunc(s[name], func(r rune) bool { return r == '|' }), func(name string) bool {
		typeName, _, _ := strings.Cut(name, ",")
		return typeName == "Microsoft.XLANGs.BaseTypes.Any"
	})
}

func (s settings) instructions() Instructions {
	const replace, remove, envelopeScope = "1", "2", "1"
	option := s["ProcessingInstructionsOptions"]
	instructions := Instructions{
		DropsExisting: option == replace || option == remove,
		OnEnvelope:    s["ProcessingInstructionsScope"] == envelopeScope,
	}
	if option != remove {
		instructions.Text = s["XmlAsmProcessingInstructions"]
	}
	return instructions
}

// encoding prefers the code page, because the charset can be a display label.
func (s settings) encoding() string {
	if page := s["TargetCodePage"]; page != "" && page != "0" {
		return page
	}
	if strings.EqualFold(s["TargetCharset"], "(None)") {
		return ""
	}
	return s["TargetCharset"]
}

func child(parent xmldoc.Node, name string) xmldoc.Node { return parent.Child(xmldoc.IDOf("", name)) }
