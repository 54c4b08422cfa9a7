package csharp

import "github.com/debatch/debatch/engine/internal/csharp/dom"

// xmlReader is the data of an XmlReader. The whole text is parsed when the reader is made, and it then walks the tree.
// Its items are the node at the top, and the current one, which is null before the first and after the last.
type xmlReader struct{ isAtEndTag, hasEnded bool }

func (r *xmlReader) CopyData() any { return new(*r) }

const endElementType = 15

// cursor is an XmlReader while one of its members runs.
type cursor struct {
	*xmlReader
	top, at *dom.Node
}

// The first items of an XmlReaderSettings.
const (
	ignoreWhitespaceSetting = iota
	ignoreCommentsSetting
	ignoreInstructionsSetting
)

// readerSettingsMembers leaves out validation and fragments. No reader here follows a DTD, whatever it is told.
func readerSettingsMembers() []member {
	settings := []string{"bool IgnoreWhitespace", "bool IgnoreComments", "bool IgnoreProcessingInstructions", "bool CloseInput", "DtdProcessing DtdProcessing", "object XmlResolver"}
	return append(storedProperties(settings...), member{"new()", func(*Instance, []value) value { return ofItems(make([]value, len(settings))) }})
}

func removeAll(parent *dom.Node, kind dom.Kind) {
	for child := parent.First; child != nil; {
		next := child.Next
		if child.Kind == kind {
			child.Remove()
		} else {
			removeAll(child, kind)
		}
		child = next
	}
}

// newXMLReader takes a node or a source of text, and then perhaps settings.
func newXMLReader(in *Instance, a []value) value {
	top := a[0]
	if !isNode(top) {
		document := dom.NewDocument()
		settings := a[len(a)-1]
		isSet := func(setting int) bool {
			return len(a) > 1 && settings.Items() != nil && settings.Items()[setting].bool()
		}
		document.KeepsSpace = !isSet(ignoreWhitespaceSetting)
		in.loadDocument(document, in.xmlText(top))
		if isSet(ignoreCommentsSetting) {
			removeAll(document, dom.Comment)
		}
		if isSet(ignoreInstructionsSetting) {
			removeAll(document, dom.Instruction)
		}
		top = ofDOM(document)
	}
	return value{ref: &object{items: []value{top, {}}, data: &xmlReader{}}}
}

func (in *Instance) reading(reader value, step func(c *cursor) value) value {
	items := reader.Items()
	c := &cursor{reader.Data().(*xmlReader), in.domOf(items[0]), in.optionalNode(items[1])}
	result := step(c)
	items[1] = ofDOM(c.at)
	return result
}

func (c *cursor) isAtStartTag() bool { return c.at != nil && c.at.Kind == dom.Element && !c.isAtEndTag }

// read moves to the next node or end tag.
func (c *cursor) read() bool {
	switch {
	case c.hasEnded:
	case c.at == nil && c.top.Kind != dom.Document:
		c.at = c.top
	case c.at == nil:
		c.at = c.top.First
	case c.isAtStartTag() && c.at.First != nil:
		c.at = c.at.First
	case c.isAtStartTag() && c.at.HasEndTag:
		c.isAtEndTag = true
	default:
		c.skip()
	}
	c.hasEnded = c.at == nil
	return !c.hasEnded
}

// skip moves past the current node and all below it.
func (c *cursor) skip() {
	switch {
	case c.at == nil:
	case c.at == c.top:
		c.at = nil
	case c.at.Next != nil:
		c.at = c.at.Next
		c.isAtEndTag = false
	default:
		c.at = c.at.Parent
		c.isAtEndTag = true
		if c.at != nil && c.at.Kind == dom.Document {
			c.at = nil
		}
	}
	c.hasEnded = c.at == nil
}

func (c *cursor) moveToContent() {
	for c.at == nil || c.at.Kind != dom.Element && c.at.Kind != dom.Text && c.at.Kind != dom.CDATA {
		if !c.read() {
			return
		}
	}
}

func (c *cursor) nodeType() value {
	switch {
	case c.at == nil:
		return value{}
	case c.isAtEndTag:
		return ofInt(endElementType)
	}
	return ofInt(int(c.at.Kind))
}

// take returns something of the current node, and moves past it.
func (c *cursor) take(text func(*dom.Node) string) value {
	if c.at == nil {
		return ofString("")
	}
	taken := ofString(text(c.at))
	c.skip()
	return taken
}

// restOf returns the markup of the element that a reader is at, or of all that it has if it has not started.
func (in *Instance) restOf(reader value) string {
	return in.reading(reader, func(c *cursor) value {
		if c.at == nil && !c.hasEnded {
			c.at = c.top
		} else {
			c.moveToContent()
		}
		return c.take((*dom.Node).OuterXML)
	}).string()
}

func xmlReaderMembers() []member {
	on := func(signature string, step func(in *Instance, c *cursor, a []value) value) member {
		return member{signature, func(in *Instance, a []value) value {
			result := in.reading(a[0], func(c *cursor) value { return step(in, c, a) })
			if result.isString() {
				in.allocate(result.int())
			}
			return result
		}}
	}
	text := func(name string, of func(*dom.Node) string) member {
		return on("string "+name, func(_ *Instance, c *cursor, _ []value) value {
			if c.at == nil {
				return ofString("")
			}
			return ofString(of(c.at))
		})
	}
	taker := func(name string, of func(*dom.Node) string) member {
		return on("string Read"+name+"()", func(_ *Instance, c *cursor, _ []value) value {
			if name == "ElementString" {
				c.moveToContent()
			}
			return c.take(of)
		})
	}
	attribute := func(_ *Instance, c *cursor, a []value) value {
		if c.at != nil && attributeCalled(c.at, a[1], a[2]) != nil {
			return ofString(attributeCalled(c.at, a[1], a[2]).Value)
		}
		return value{}
	}
	return append(closingMembers(), []member{
		{"static Self Create(Stream, [XmlReaderSettings])", newXMLReader}, {"static Self Create(TextReader, [XmlReaderSettings])", newXMLReader},
		{"outside static Self Create(string, [XmlReaderSettings])", newXMLReader},
		// The outer reader is at the element's end as soon as the inner one is made, as it is in .NET once that is closed.
		on("XmlReader ReadSubtree()", func(in *Instance, c *cursor, _ []value) value {
			if !c.isAtStartTag() {
				panic(in.exception("InvalidOperationException", "ReadSubtree() can be called only if the reader is on an element node."))
			}
			c.isAtEndTag = c.at.First != nil || c.at.HasEndTag
			return newXMLReader(in, []value{ofDOM(c.at)})
		}),
		on("bool Read()", func(_ *Instance, c *cursor, _ []value) value { return ofBool(c.read()) }),
		on("void Skip()", func(_ *Instance, c *cursor, _ []value) value { return c.take(func(*dom.Node) string { return "" }) }),
		on("bool EOF", func(_ *Instance, c *cursor, _ []value) value { return ofBool(c.hasEnded) }),
		on("XmlNodeType NodeType", func(_ *Instance, c *cursor, _ []value) value { return c.nodeType() }),
		on("XmlNodeType MoveToContent()", func(_ *Instance, c *cursor, _ []value) value {
			c.moveToContent()
			return c.nodeType()
		}),
		on("bool IsEmptyElement", func(_ *Instance, c *cursor, _ []value) value {
			return ofBool(c.isAtStartTag() && c.at.First == nil && !c.at.HasEndTag)
		}),
		on("bool IsStartElement([string], [string])", func(_ *Instance, c *cursor, a []value) value {
			c.moveToContent()
			return ofBool(c.isAtStartTag() && (!a[1].given() || hasName(c.at, a[1], a[2])))
		}),
		on("bool ReadToFollowing(string, [string])", func(in *Instance, c *cursor, a []value) value {
			for c.read() && (!c.isAtStartTag() || !hasName(c.at, a[1], a[2])) {
				in.spend(2)
			}
			return ofBool(!c.hasEnded)
		}),
		on("string GetAttribute(string, [string])", attribute), on("string this(string, [string])", attribute),
		text("Name", func(n *dom.Node) string { return n.Qualified() }), text("LocalName", func(n *dom.Node) string { return n.Local }),
		text("NamespaceURI", func(n *dom.Node) string { return n.Space }), text("Prefix", func(n *dom.Node) string { return n.Prefix }),
		text("Value", func(n *dom.Node) string { return n.Value }),
		taker("OuterXml", (*dom.Node).OuterXML), taker("InnerXml", (*dom.Node).InnerXML),
		taker("ElementContentAsString", (*dom.Node).InnerText), taker("ElementString", (*dom.Node).InnerText),
	}...)
}

func xmlTextReaderMembers() []member {
	return []member{{"new(Stream)", newXMLReader}, {"new(TextReader)", newXMLReader}, {"outside new(string)", newXMLReader}}
}

func xmlNodeReaderMembers() []member { return []member{{"new(XmlNode)", newXMLReader}} }
