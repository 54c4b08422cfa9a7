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
	// Name is empty for the body, unless an orchestration has named it.
	Name string
	Form Form
	// Data is in UTF-8, unless the form is Bytes. It is nil in a part that was made of a tree: see Bytes.
	Data []byte
	// Tree, if valid, is the part's document, with memory of its own. It saves parsing Data again.
	Tree xmldoc.Node
}

// PartOf returns a copy of a document, or of an element as a document, that shares no memory with it.
func PartOf(node xmldoc.Node) Part { return Part{Form: XML, Tree: xmldoc.Clone(node)} }

// Bytes returns the part as it would be written. The caller must not change it.
func (p *Part) Bytes() []byte {
	if p.Data == nil && p.Tree.Valid() {
		return xmldoc.Append(nil, p.Tree)
	}
	return p.Data
}

// BodyName stands for a file's name in the diagnostics about a part that is not XML.
const BodyName = "message"

// XML returns the part's document. A part of any form is read as XML when this is first asked.
func (p *Part) XML() (_ xmldoc.Node, err error) {
	switch {
	case p.Tree.Valid():
	case p.Form == Bytes:
		p.Tree, _, err = xmldoc.Parse(BodyName, p.Data)
	default:
		p.Tree, err = xmldoc.ParseText(&xmldoc.Tree{}, xmldoc.String(p.Data))
	}
	if err != nil {
		p.Tree = xmldoc.Node{}
	}
	return p.Tree, err
}

// Body returns the first part.
func (o *Owned) Body() *Part { return &o.Parts[0] }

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
	return p.DocumentBy(new(xmldoc.Reader), tree)
}

// DocumentBy is Document with a reader that is kept from one part to the next, which is much quicker for small ones.
func (p Part) DocumentBy(reader *xmldoc.Reader, tree *xmldoc.Tree) (xmldoc.Node, error) {
	if p.Form == XML && p.Tree.Valid() {
		return p.Tree, nil
	}
	if p.Form == XML {
		return reader.ParseText(tree, xmldoc.String(p.Data))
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
