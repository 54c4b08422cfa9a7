// Package schema turns XSD files with BizTalk annotations into an immutable model, validates
// documents against it, and writes sample documents for it.
package schema

import (
	"math"
	"sync"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// The namespaces of schemas and of their annotations.
const (
	XSDNamespace           = "http://www.w3.org/2001/XMLSchema"
	BizTalkNamespace       = "http://schemas.microsoft.com/BizTalk/2003"
	DistinguishedNamespace = BizTalkNamespace + "/btsDistinguishedFields"
)

// Unbounded is the Max of a particle that may repeat without limit.
const Unbounded = math.MaxInt32

// Schema is one XSD file with all that it includes and imports.
type Schema struct {
	Path, Namespace string
	// Info is the schemaInfo annotation, or nil.
	Info *Annotation
	// Globals are the global elements of the file and its includes, in order.
	Globals []*Element
	// Roots holds the element that root_reference names, or else all of Globals.
	Roots                              []*Element
	FlatFile, Envelope, PropertySchema bool
	Warnings                           diag.List
	// Layouts is where package flatfile keeps what it has compiled, by root element.
	Layouts sync.Map

	elements   map[xmldoc.ID]*Element
	attributes map[xmldoc.ID]*Attribute
	types      map[[2]string]*Type
}

// Root returns the global element with the name, imported ones included, or nil.
func (s *Schema) Root(id xmldoc.ID) *Element { return s.elements[id] }

// Element is an element declaration, as seen from the place that uses it.
type Element struct {
	Name *xmldoc.Name
	// Type is never nil: an element that names none has anyType.
	Type               *Type
	Default, Fixed     *string
	Nillable, Abstract bool
	// Record and Field merge the annotations of the type, the declaration and the reference. Either may be nil.
	Record, Field *Annotation
	BodyXPath     string
	Promotions    []Promotion
	// Substitutes are the elements that may stand in this one's place.
	Substitutes []*Element
	Location    diag.Location
	// Schema is the schema that was loaded, even if the declaration is in a file that it imports.
	Schema *Schema

	blocked     derivation
	constraints []*constraint
}

// Attribute is an attribute that a type allows.
type Attribute struct {
	Name           *xmldoc.Name
	Type           *Type
	Required       bool
	Default, Fixed *string
	Field          *Annotation
	Location       diag.Location
}

// Type is a simple or complex type.
type Type struct {
	// Name is nil for an anonymous type.
	Name *xmldoc.Name
	Base *Type
	// Derived lists the named complex types that derive directly from this one, unless it is built in.
	Derived                                 []*Type
	Complex, Mixed, SimpleContent, Abstract bool
	// Builtin is the nearest built-in type of the text, such as "int" or "date". It is "anySimpleType"
	// for lists and unions, "anyType" for that type itself, and "" for other types with element content.
	Builtin    string
	Attributes []*Attribute
	// Content is the effective content model, the base's first. It is nil if no element is allowed,
	// and may lead back to this type.
	Content      *Particle
	AnyAttribute *Wildcard
	Location     diag.Location

	text             *simple // nil unless the content is text alone
	required         int     // how many of Attributes
	record, field    *Annotation
	derivedBy, block derivation
	fault            *diag.Diagnostic // why a type that no root needs could not be built
}

// IsNumeric reports whether the type's text is a number.
func (t *Type) IsNumeric() bool {
	return t.text != nil && (t.text.kind == decimalKind || t.text.kind == floatKind)
}

// ParticleKind says what a particle matches.
type ParticleKind uint8

// The kinds of particle.
const (
	ElementParticle ParticleKind = iota
	Sequence
	Choice
	All
	Any
)

// Particle is one term of a content model, with its bounds. Terms with maxOccurs="0" are left out.
type Particle struct {
	Kind     ParticleKind
	Min, Max int
	Element  *Element
	Children []*Particle
	// GroupName is the local name of the xs:group that this particle refers to, or "".
	GroupName string
	// Group is the groupInfo annotation, or nil.
	Group    *Annotation
	Wildcard *Wildcard
	Location diag.Location

	start       func() *startSet // of a group
	mayBeEmpty  bool             // one occurrence can match nothing
	size, depth int              // of the term with all its groups written out
}

// Promotion copies a node's value into a message's properties. A distinguished field has
// DistinguishedNamespace for its Space and its path for its Name.
type Promotion struct {
	Space, Name, XPath       string
	Distinguished, Sensitive bool
	// Builtin is the property's type in its property schema or, if that is not at hand, the field's own type.
	Builtin string
	// FieldType is the built-in type of the node that the path names, or "".
	FieldType string
	// Default is the default or fixed value of the node that the path names, or "".
	Default  string
	Location diag.Location
}

// derivation is a set of the ways in which one type or element stands for another.
type derivation uint8

const (
	byExtension derivation = 1 << iota
	byRestriction
	bySubstitution
)
