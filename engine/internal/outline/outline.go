// Package outline is what the compiler decided about a map, as plain data: which nodes it writes, in which loops, under
// which conditions and from which values. Package btm fills it in, and package sheet puts it into words.
package outline

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Map is one map. Its paths are written as Order/Line/@id.
type Map struct {
	// Sources and Targets hold the root of each part, where it is known.
	Sources, Targets []Root
	// Writes are in the order of the output.
	Writes []*Write
	// Unmapped holds the required target nodes that nothing writes, and Unused the source nodes that nothing reads.
	Unmapped, Unused []Gap
	// Scripts holds those of every Scripting functoid, in the order of the file.
	Scripts  []*Script
	Warnings diag.List
	// Stylesheet is set instead of Writes, Unmapped and Unused if the map is XSLT.
	Stylesheet *Stylesheet
}

// Root is the root element of a message, and the file of its schema.
type Root struct{ Name, Namespace, Schema string }

// Stylesheet is XSLT that takes the place of links and functoids.
type Stylesheet struct {
	Path, Text string
	Root       xmldoc.Node
}

// Gap is a node that the map leaves out.
type Gap struct {
	Path string
	// IsRecord is true if the nodes inside it are left out with it.
	IsRecord bool
	// Choices is set if the gap is a choice inside Path, of which no member is written.
	Choices []string
}

// Write is one place at which a target node is written. A node has several if it has several links, or lies in
// several turns of a Looping functoid or rows of a table.
type Write struct {
	Path string
	// IsRecord is true for an element of a complex type, and IsGroup for a sequence or choice inside Path.
	IsRecord, IsGroup bool
	// IsForOneLink is true if it is written for its one content, so that whatever holds that back holds the node back.
	IsForOneLink bool
	// Type is the xsi:type that it is written with, or "".
	Type string
	// Loops are the source nodes on which loops open between its parent and itself, outermost first.
	Loops []Loop
	// IsInterleaved is true if its loop and those of its siblings run as one, in the order of the source.
	IsInterleaved bool
	// Pass is which input of a Looping functoid it is written for, and Row which row of a table.
	Pass, Row Turn
	// PassOn is that input of the Looping functoid.
	PassOn string
	// RowGate is the first cell of the row of a gated table.
	RowGate *Value
	// Gate is the logical functoid that decides whether it is written.
	Gate *Value
	// Optional is the path of a source without which it is not written, or "".
	Optional string
	// UnlessNil are the Nil Value functoids that write it instead, when they apply.
	UnlessNil []*Value
	// CarriesNil is true if it is nil when its source is.
	CarriesNil bool
	// Contents are the values of its links. A field has at most one.
	Contents []*Value
	// Preset is its text if it has no contents. IsDefault says that this comes from the schema, rather than the map.
	Preset    *string
	IsDefault bool
}

// Loop is a loop on a source node. One that does not repeat is optional, and so has one turn or none.
type Loop struct {
	Path    string
	Repeats bool
}

// Turn is one of several, counting from 1. The zero Turn is none.
type Turn struct{ Number, Of int }

// Value is a constant, a source node or a functoid. One that is used twice in a Write is the same pointer.
type Value struct {
	// Constant is set for a constant.
	Constant *string
	// Source is set for a link from the source schema.
	Source *Source
	// Functoid is nil for a functoid that does not come with BizTalk, which has only its Name.
	Functoid *functoid.Functoid
	Name     string
	Inputs   []*Value
	Script   *Script
	// Expression is that of an XPath functoid.
	Expression string
	// Labels are what the map's author wrote on the functoid and its links.
	Labels []string
	// Over is the node that a cumulative functoid gathers, or on which Iteration counts, or "".
	Over string
	// Within is the record over which a cumulative functoid starts afresh, or "".
	Within string
	// Levels are the nodes that the indexes of an Index functoid apply to, in the order of its inputs after the first.
	Levels []string
}

// Source is a node as a link reads it.
type Source struct {
	Path string
	// IsFirst is true if the node may occur several times and no loop says which, so that the first is read.
	IsFirst bool
	// HoldsElements is true for a record with child elements, whose own text is seldom more than white space.
	HoldsElements bool
	// IsName and IsAllText are the two other things that a link may copy, besides the node's own text.
	IsName, IsAllText bool
}

// Script is the code of a Scripting functoid.
type Script struct {
	// Language is as the map spells it, such as CSharp.
	Language string
	// Entry is the method or template that is called, if any, and Assembly is set if that is external.
	Entry, Assembly string
	Text            string
	// Place says where the functoid is in the mapper.
	Place string
	// Instead is the earlier script whose entry of the same name runs in place of this one's, or nil.
	Instead *Script
}

// The languages of a script that change how it is described.
const (
	InlineXSLT       = "Xslt"
	CallTemplate     = "XsltCallTemplate"
	ExternalAssembly = "ExternalAssembly"
)

// IsXSLT reports whether the script writes its target itself.
func (s *Script) IsXSLT() bool { return s.Language == InlineXSLT || s.Language == CallTemplate }

// IsExternal reports whether the script only names a method of an assembly.
func (s *Script) IsExternal() bool { return s.Language == ExternalAssembly }

// Is reports whether the value is a functoid with the role.
func (v *Value) Is(role functoid.Role) bool { return v.Functoid != nil && v.Functoid.Role == role }
