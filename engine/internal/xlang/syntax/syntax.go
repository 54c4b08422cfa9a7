// Package syntax parses XLANG/s, the text that the orchestration designer writes at the end of an .odx file.
//
// The declarations and shapes become a tree. Expressions and simple statements are close to C#, and stay text: see [Code].
package syntax

import "github.com/debatch/debatch/engine/internal/diag"

// File is one .odx. All spans in it are offsets in Source.Text.
type File struct {
	Source *diag.Source
	// Designer is the XML that describes the drawing, and is empty if the file has none.
	Designer diag.Span
	// Errors are the #error lines, which a designer that found faults leaves in place of what it could not write.
	Errors  []Code
	Modules []*Module
}

// Code is a piece of the source, such as an expression. The zero value stands for one that is absent.
type Code struct {
	Text string
	Span diag.Span
}

// Name is an identifier, or several with dots between them.
type Name = Code

// Attribute is a declaration's or a shape's [Name(Arguments)].
type Attribute struct {
	Name      Name
	Arguments []Code
}

// Module is a .NET namespace.
type Module struct {
	Name             Name
	MessageTypes     []*MessageType
	PortTypes        []*PortType
	CorrelationTypes []*CorrelationType
	ServiceLinkTypes []*ServiceLinkType
	Services         []*Service
}

// Declared is what all declarations have.
type Declared struct {
	Attributes Attributes
	Name       Name
}

// MessageType is a type of multi-part messages.
type MessageType struct {
	Declared
	Parts []Part
}

// Part is one part of a multi-part message. Its type is a schema or a .NET class.
type Part struct {
	Declared
	Type   Name
	IsBody bool
}

// PortType lists a port's operations.
type PortType struct {
	Declared
	Operations []Operation
}

// Operation names the types of its messages. A one-way operation has no Response.
type Operation struct {
	Declared
	Request, Response Name
	Faults            []Fault
}

// Fault is a message that may come in place of a response.
type Fault struct{ Name, Type Name }

// CorrelationType lists the properties that must match.
type CorrelationType struct {
	Declared
	Properties []Name
}

// ServiceLinkType is a role link type.
type ServiceLinkType struct {
	Declared
	Roles []Role
}

// Role is one side of a role link.
type Role struct {
	Name      Name
	PortTypes []Name
}

// Service is an orchestration. Its Scope holds its declarations, its body and its compensation.
type Service struct {
	Declared
	Parameters []*Variable
	Scope      *Scope
}

// VariableKind says what a variable or a parameter holds.
type VariableKind uint8

// An Object is of any .NET type.
const (
	Object VariableKind = iota
	Message
	Port
	Correlation
	ServiceLink
)

// Passing says how an argument reaches its parameter.
type Passing uint8

// The ways.
const (
	ByValue Passing = iota
	Ref
	Out
)

// Variable is anything that a scope declares, or a parameter. The type of a service link is Type.Role.
type Variable struct {
	Declared
	Kind VariableKind
	Type Name
	// Implements is true of a port that receives requests and false of one that uses, or sends them. So too of a service link.
	Implements bool
	IsDynamic  bool
	Passing    Passing
	Initial    Code
}
