package csharp

import (
	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

func (in *Instance) lacks(what string) Value {
	in.refuse(syntax.Unsupported(diag.Span{}, what))
	return value{}
}

// NewDocument returns an XmlDocument.
func (in *Instance) NewDocument(n xmldoc.Node) Value {
	return load(value{ref: &object{t: findType("XmlDocument", 0)}}, n.Document(), "")
}

// NewNodes returns an XmlNodeList.
func (in *Instance) NewNodes(nodes []xmldoc.Node) Value {
	return List(findType("XmlNodeList", 0), ofXMLNodes(nodes).Items())
}

// XML returns the content of an XmlNode.
func (in *Instance) XML(v Value) (xmldoc.Node, bool) {
	if !isXMLNode(v) {
		return xmldoc.Node{}, false
	}
	return nodeOf(v), true
}

// NewStream returns a stream.
func (in *Instance) NewStream([]byte) Value { return in.lacks("a stream") }

// Bytes returns the rest of a stream.
func (in *Instance) Bytes(Value) ([]byte, bool) { return nil, false }

// Serialize is XmlSerializer.Serialize.
func (in *Instance) Serialize(Value) xmldoc.Node { return nodeOf(in.lacks("XmlSerializer")) }

// Deserialize is XmlSerializer.Deserialize.
func (in *Instance) Deserialize(xmldoc.Node, *Type) Value { return in.lacks("XmlSerializer") }

// Member reads a field or property.
func (in *Instance) Member(_ Value, name string) Value { return in.lacks(name) }

// SetMember sets a field or property.
func (in *Instance) SetMember(_ Value, name string, _ Value) { in.lacks(name) }

func (in *Instance) parseXML(text string) xmldoc.Node {
	return nodeOf(in.loadText(ofData(nil), ofString(text), false))
}

type xmlHints struct{}
type dataMember struct{}

func (c *compiler) xmlHintsOfType(*typ) xmlHints            { return xmlHints{} }
func (c *compiler) noteDataMember(*declared, *memberSource) {}
func attributeNamed(list []syntax.Attribute, name string) *syntax.Attribute {
	for i := range list {
		if list[i].Name == name {
			return &list[i]
		}
	}
	return nil
}
