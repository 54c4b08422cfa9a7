package components

import (
	"maps"
	"strings"

	"github.com/debatch/debatch/engine/internal/property"
)

// Stated is what a message's context says to the disassemblers and assemblers, by its XMLNORM properties.
// Each replaces the setting of the pipeline and of the bindings, unless it is empty.
type Stated struct {
	Document, Envelope, Header, Trailer string
	AllowsUnrecognized                  string
	Declaration, Mark                   string
	// Instruction counts only beside InstructionOption.
	Instruction, InstructionOption string
}

var normalisationSpace = property.SourceCharset.Space

// StatedIn reads a context.
func StatedIn(context property.List) (s Stated) {
	for i := range context {
		if p := &context[i]; p.Space == normalisationSpace {
			if field := s.fieldFor(p.Name); field != nil {
				*field = strings.TrimSpace(p.Value)
			}
		}
	}
	return s
}

func (s *Stated) fieldFor(propertyName string) *string {
	switch propertyName {
	case "DocumentSpecName":
		return &s.Document
	case "EnvelopeSpecName", "EnvelopeSpecNames":
		return &s.Envelope
	case "HeaderSpecName":
		return &s.Header
	case "TrailerSpecName":
		return &s.Trailer
	case "AllowUnrecognizedMessage":
		return &s.AllowsUnrecognized
	case "AddXMLDeclaration":
		return &s.Declaration
	case "PreserveBom":
		return &s.Mark
	case "ProcessingInstruction":
		return &s.Instruction
	case "ProcessingInstructionOption":
		return &s.InstructionOption
	}
	return nil
}

// PassesUnrecognized reports whether the XML assembler lets through what is not XML.
func (s *Stated) PassesUnrecognized() bool { return IsTrue(s.AllowsUnrecognized) }

// Overrides returns the settings under the names that each component has for them.
func (s *Stated) Overrides() []Override {
	flat := settings{"DocumentSpecName": s.Document, "HeaderSpecName": s.Header, "TrailerSpecName": s.Trailer, "PreserveBom": s.Mark}
	xml := settings{
		"DocumentSpecNames": s.Document, "EnvelopeSpecNames": s.Envelope, "EnvelopeDocSpecNames": s.Envelope,
		"AllowUnrecognizedMessage": s.AllowsUnrecognized, "AddXmlDeclaration": s.Declaration, "PreserveBom": s.Mark,
	}
	isUnstated := func(_, value string) bool { return value == "" }
	maps.DeleteFunc(flat, isUnstated)
	maps.DeleteFunc(xml, isUnstated)
	if s.InstructionOption != "" {
		xml["ProcessingInstructionsOptions"] = s.InstructionOption
		xml["XmlAsmProcessingInstructions"] = s.Instruction
	}
	return []Override{
		{Component: builtInComponent + "FFDasmComp", Values: flat, IsForEach: true},
		{Component: builtInComponent + "FFAsmComp", Values: flat, IsForEach: true},
		{Component: builtInComponent + "XmlDasmComp", Values: xml, IsForEach: true},
		{Component: builtInComponent + "XmlAsmComp", Values: xml, IsForEach: true},
	}
}

// ForgetSchemas takes the names of schemas out of a context. They were meant for the component that has now read or
// written the message, and would mislead the next, to which it may come as another type.
func ForgetSchemas(context *property.List) {
	for i := len(*context) - 1; i >= 0; i-- {
		if p := (*context)[i]; p.Space == normalisationSpace && strings.Contains(p.Name, "SpecName") {
			context.Remove(p.ID)
		}
	}
}
