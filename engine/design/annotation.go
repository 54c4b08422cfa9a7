package design

import (
	"slices"

	"github.com/beevik/etree"

	"github.com/debatch/debatch/engine/internal/xmledit"
)

// The annotations of BizTalk's that describe a node.
const (
	schemaInfo = "schemaInfo"
	recordInfo = "recordInfo"
	fieldInfo  = "fieldInfo"
	groupInfo  = "groupInfo"
)

const sequenceNumber = "sequence_number"

// annotationOf returns one of BizTalk's annotations on a component of a schema, or nil.
func annotationOf(component *xmledit.Element, name string) *xmledit.Element {
	if component == nil {
		return nil
	}
	for _, annotation := range component.Children {
		if !annotation.Is(xsd, "annotation") {
			continue
		}
		for _, info := range annotation.Children {
			if found := info.Child(bizTalk, name); found != nil && info.Is(xsd, "appinfo") {
				return found
			}
		}
	}
	return nil
}

// ensureAnnotation is annotationOf, but adds the annotation if it is not there.
func ensureAnnotation(component *xmledit.Element, name string) *xmledit.Element {
	if found := annotationOf(component, name); found != nil {
		return found
	}
	annotation := component.Child(xsd, "annotation")
	if annotation == nil {
		before := component.First()
		if component.Parent == nil {
			before = firstDefinition(component)
		}
		annotation = addXSD(component, before, "annotation")
	}
	// An appinfo with a source belongs to some other tool.
	at := slices.IndexFunc(annotation.Children, func(e *xmledit.Element) bool { return e.Is(xsd, "appinfo") && e.Get("source") == "" })
	if at < 0 {
		return addBizTalk(addXSD(annotation, nil, "appinfo"), name)
	}
	return addBizTalk(annotation.Children[at], name)
}

// firstDefinition returns the first child of xs:schema after the imports, or nil.
func firstDefinition(schemaElement *xmledit.Element) *xmledit.Element {
	for _, e := range schemaElement.Children {
		if !e.Is(xsd, "import", "include", "redefine") {
			return e
		}
	}
	return nil
}

// fragment returns a new element. Its attributes are pairs of a name and a value.
func fragment(name string, attributes ...string) *etree.Element {
	e := etree.NewElement(name)
	for pair := range slices.Chunk(attributes, 2) {
		e.CreateAttr(pair[0], pair[1])
	}
	return e
}

// addXSD adds an element of XSD's to another, whose prefix it takes.
func addXSD(parent, before *xmledit.Element, local string, attributes ...string) *xmledit.Element {
	return parent.Build(fragment(xmledit.Qualify(parent.Prefix, local), attributes...), before)
}

// addBizTalk adds an element of BizTalk's as the last child of another.
func addBizTalk(parent *xmledit.Element, local string, attributes ...string) *xmledit.Element {
	return parent.Build(fragment(xmledit.Qualify(prefixFor(parent, bizTalk, "b"), local), attributes...), nil)
}

// prefixFor returns the prefix that a namespace has on an element. If it has none, it declares one on xs:schema.
func prefixFor(e *xmledit.Element, space, wanted string) string {
	if prefix, isDeclared := e.PrefixOf(space); isDeclared {
		return prefix
	}
	prefix := numbered(wanted, func(candidate string) bool {
		_, isTaken := e.SpaceOf(candidate)
		return isTaken
	})
	e.File.Root.Declare(prefix, space)
	return prefix
}

func (n *Node) annotationName() string {
	switch {
	case n.Kind == Top:
		return schemaInfo
	case n.IsLeaf():
		return fieldInfo
	case n.IsGroup():
		return groupInfo
	}
	return recordInfo
}

// stating returns the annotation that gives the node an attribute, or nil.
// That of a reference wins over the declaration's, and that over the type's.
func (n *Node) stating(attribute string) *xmledit.Element {
	name := n.annotationName()
	for _, component := range [...]*xmledit.Element{n.use, n.declaration, n.complexType} {
		annotation := annotationOf(component, name)
		if _, isStated := annotation.Lookup(attribute); isStated {
			return annotation
		}
	}
	return nil
}

func (n *Node) annotated(attribute string) string { return n.stating(attribute).Get(attribute) }

// annotate changes an attribute where it is stated, or else adds it to the declaration. The empty value removes it.
func (n *Node) annotate(attribute, value string) {
	if value != "" {
		n.annotationFor(attribute).Set(attribute, value)
		return
	}
	for stated := n.stating(attribute); stated != nil; stated = n.stating(attribute) {
		stated.Unset(attribute)
	}
}

func (n *Node) annotationFor(attribute string) *xmledit.Element {
	if stated := n.stating(attribute); stated != nil {
		return stated
	}
	return ensureAnnotation(n.declaration, n.annotationName())
}
