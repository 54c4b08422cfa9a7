package message

import (
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Owned is a message that shares no memory with a window, and so may be kept.
type Owned struct {
	// Seq is zero for a message of an earlier run.
	Seq     int
	Parts   []Part
	Context property.List
}

// Part is one body of a message, or something that travels with it.
type Part struct {
	// Name is empty for the body.
	Name string
	Form Form
	// Data is in UTF-8, unless the form is Bytes.
	Data []byte
}

// Part returns the part with a name, or an empty one.
func (o *Owned) Part(name string) Part {
	for _, part := range o.Parts {
		if part.Name == name {
			return part
		}
	}
	return Part{}
}

// Document adds a part to a tree, as the body of a Lent message. The tree then points into the part.
func (p Part) Document(tree *xmldoc.Tree) (xmldoc.Node, error) {
	if p.Form == XML {
		return xmldoc.ParseText(tree, xmldoc.String(p.Data))
	}
	return Holding(tree, xmldoc.String(p.Data)), nil
}

// Holding adds the document of a message that is Text or Bytes to a tree.
func Holding(tree *xmldoc.Tree, text string) xmldoc.Node {
	document := tree.OpenDocument()
	tree.Text(text)
	tree.Close()
	return document
}
