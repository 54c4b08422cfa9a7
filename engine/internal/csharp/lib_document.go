package csharp

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// An XmlDocument can be loaded from text and read, but not changed. Its nodes are navigators that stay put.

func ofXMLNode(n xmldoc.Node) value {
	v := ofNode(n)
	if n.Valid() {
		v.object().t = tXMLNode
	}
	return v
}

func ofXMLNodes(nodes []xmldoc.Node) value {
	items := make([]value, len(nodes))
	for i, n := range nodes {
		items[i] = ofXMLNode(n)
	}
	return ofItems(items)
}

// copyWithoutBlanks drops text that is only white space, as XmlDocument does.
func copyWithoutBlanks(t *xmldoc.Tree, parent xmldoc.Node) {
	for n := parent.FirstChild(); n.Valid(); n = n.NextSibling() {
		if n.Kind() != xmldoc.Element {
			if n.Kind() != xmldoc.Text || !xmldoc.IsBlank(n.Text()) {
				t.Copy(n)
			}
			continue
		}
		t.Open(n.Name())
		for declaration := range n.Declarations() {
			t.Declare(declaration.Name(), declaration.Text())
		}
		for attribute := range n.Attributes() {
			t.Attribute(attribute.Name(), attribute.Text())
		}
		copyWithoutBlanks(t, n)
		t.Close()
	}
}

func (in *Instance) load(document value, from xmldoc.Node) value {
	tree := &xmldoc.Tree{}
	loaded := tree.OpenDocument()
	if from.Valid() {
		copyWithoutBlanks(tree, from)
	}
	tree.Close()
	document.object().data = &navigator{loaded}
	return document
}

func (in *Instance) loadText(document, text value) value {
	// Any node keeps its whole tree alive, so trees count until the message ends.
	in.retained += 16 * text.int()
	in.allocate(32 * text.int())
	parsed, err := xmldoc.ParseText(&xmldoc.Tree{}, text.string())
	if err != nil {
		panic(in.exception("XmlException", "%v", err))
	}
	return in.load(document, parsed)
}

func (in *Instance) unread(reader value) value { return in.items(in.needed(reader, "reader"))[0] }

func xpathDocumentMembers() []member {
	return []member{
		{"new(StringReader)", func(in *Instance, a []value) value { return in.loadText(ofData(nil), in.unread(a[0])) }},
		{"XPathNavigator CreateNavigator()", func(_ *Instance, a []value) value { return ofNode(nodeOf(a[0])) }},
	}
}

func documentMembers() []member {
	return []member{
		{"new()", func(in *Instance, _ []value) value { return in.load(ofData(nil), xmldoc.Node{}) }},
		{"void LoadXml(string)", func(in *Instance, a []value) value { return in.loadText(a[0], in.needed(a[1], "xml")) }},
		{"void Load(StringReader)", func(in *Instance, a []value) value { return in.loadText(a[0], in.unread(a[1])) }},
		{"XmlNode DocumentElement", func(_ *Instance, a []value) value { return ofXMLNode(nodeOf(a[0]).FirstElement()) }},
	}
}

func compactXML(n xmldoc.Node) string {
	if n.Kind() == xmldoc.Attribute {
		return indented(n)
	}
	return string(xmldoc.Append(nil, n))
}

func xmlNodeMembers() []member {
	step := func(name string, to func(xmldoc.Node) xmldoc.Node) member {
		return member{"XmlNode " + name, func(_ *Instance, a []value) value { return ofXMLNode(to(nodeOf(a[0]))) }}
	}
	list := func(in *Instance, from value, path string) value {
		return ofXMLNodes(in.selectNodes(from, ofString(path)))
	}
	return append(nodeNames(), []member{
		nodeText("InnerText", xmldoc.Node.Text), nodeText("OuterXml", compactXML),
		nodeText("InnerXml", func(n xmldoc.Node) string {
			var text strings.Builder
			for child := n.FirstChild(); child.Valid(); child = child.NextSibling() {
				text.WriteString(compactXML(child))
			}
			return text.String()
		}),
		step("FirstChild", xmldoc.Node.FirstChild), step("NextSibling", xmldoc.Node.NextSibling), step("ParentNode", xmldoc.Node.Parent),
		{"string Value", func(_ *Instance, a []value) value {
			if n := nodeOf(a[0]); n.Kind() > xmldoc.Element {
				return ofString(strings.Clone(n.Text()))
			}
			return value{}
		}},
		{"bool HasChildNodes", func(_ *Instance, a []value) value { return ofBool(nodeOf(a[0]).FirstChild().Valid()) }},
		{"XmlNodeList ChildNodes", func(in *Instance, a []value) value { return list(in, a[0], "node()") }},
		{"XmlAttributeCollection Attributes", func(in *Instance, a []value) value { return list(in, a[0], "@*") }},
		{"XmlNodeList SelectNodes(string)", func(in *Instance, a []value) value { return list(in, a[0], a[1].string()) }},
		{"XmlNode SelectSingleNode(string)", func(in *Instance, a []value) value { return ofXMLNode(firstNode(in.selectNodes(a[0], a[1]))) }},
		{"XmlNodeList GetElementsByTagName(string)", func(in *Instance, a []value) value {
			return ofItems(withName(list(in, a[0], "descendant::*"), a[1]))
		}},
		{"XmlNode this(string)", func(in *Instance, a []value) value { return append(withName(list(in, a[0], "*"), a[1]), value{})[0] }},
		{"string GetAttribute(string)", func(in *Instance, a []value) value {
			return ofString(in.toString(append(withName(list(in, a[0], "@*"), a[1]), value{})[0]))
		}},
		{"XPathNavigator CreateNavigator()", func(_ *Instance, a []value) value { return ofNode(nodeOf(a[0])) }},
	}...)
}

func withName(list, name value) (found []value) {
	for _, item := range list.object().items {
		if nodeOf(item).Name().Qualified == name.string() || name.string() == "*" {
			found = append(found, item)
		}
	}
	return found
}

func nodeListMembers() []member {
	at := func(in *Instance, a []value) value {
		if a[1].n < 0 || a[1].int() >= len(in.items(a[0])) {
			return value{}
		}
		return in.items(a[0])[a[1].n]
	}
	return []member{
		{"int Count", countItems}, {"XmlNode this(int)", at}, {"XmlNode Item(int)", at},
		{"XmlNode this(string)", func(_ *Instance, a []value) value { return append(withName(a[0], a[1]), value{})[0] }},
	}
}
