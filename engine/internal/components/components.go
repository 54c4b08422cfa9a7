// Package components reads a BizTalk pipeline (.btp), and states its components in the terms of debatch.yaml.
package components

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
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
	// NotRun has an error for each component that does not run here. Its Accept is the entry that skips the component.
	NotRun diag.List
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

// Read reads a .btp. It fails if nothing that runs here could stand for its disassembler or assembler.
func Read(files *artefact.Files, path string) (*Pipeline, error) {
	data, err := files.Read(path)
	if err != nil {
		return nil, err
	}
	document, source, err := xmldoc.Parse(path, data)
	if err != nil {
		return nil, err
	}
	root := document.FirstElement()
	if root.Name().Local != "Document" || !child(root, "Stages").Valid() {
		return nil, diag.Errorf("pipeline-invalid", "this is not a BizTalk pipeline: it has no Document/Stages").At(root.Span()).In(source)
	}
	p := &Pipeline{Path: path, IsSend: strings.Contains(strings.ToLower(root.AttrText("PolicyFilePath")), "transmit")}
	var missing diag.List
	for stage := range child(root, "Stages").Elements() {
		components := child(stage, "Components")
		if !components.Valid() {
			continue
		}
		category, _, _ := strings.Cut(strings.ToLower(stage.AttrText("CategoryId")), "-")
		for component := range components.Elements() {
			name := child(component, "Name")
			if !name.Valid() {
				continue
			}
			runs := p.add(name.Text(), category, settingsOf(component))
			if runs {
				continue
			}
			p.NotRun = append(p.NotRun, diag.Errorf("component-not-run", "the pipeline component %s does not run here", name.Text()).
				Hintf("skip it only if it leaves messages as they are, or if you run it yourself before or after Debatch").
				Acceptable(name.Text()).At(name.Span()).In(source))
			if category == disassembleStage || category == assembleStage {
				missing = append(missing, diag.Errorf("component-unsupported", "the pipeline depends on the component %s, which does not run here", name.Text()).
					Hintf("only the flat-file and XML disassemblers and assemblers run; name the schemas in place of the pipeline").At(name.Span()).In(source))
			}
		}
	}
	if _, err := xmldoc.ParseText(&xmldoc.Tree{}, p.Instructions.Text+"<root/>"); err != nil || xmldoc.HasDeclaration(p.Instructions.Text) {
		return nil, diag.Errorf("pipeline-invalid", "the XML assembler's text is not processing instructions: %s", p.Instructions.Text).
			Hintf("write each as <?name data?>").In(source)
	}
	if len(missing) > 0 && len(p.Disassemblers) == 0 && p.Assembler == nil {
		return nil, missing
	}
	return p, nil
}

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
	default:
		return false
	}
	return true
}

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

func (s settings) flag(name string) bool { return strings.EqualFold(s[name], "true") }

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
