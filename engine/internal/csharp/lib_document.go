package csharp

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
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

// isXMLNode knows the objects that are compared by their node. In .NET a node is one object, however it is reached,
// while here each way to it makes another.
func isXMLNode(v value) bool {
	o := v.object()
	return o != nil && (o.t == tXMLNode || o.t != nil && o.t.base == tXMLNode)
}

func ofXMLNodes(nodes []xmldoc.Node) value {
	items := make([]value, len(nodes))
	for i, n := range nodes {
		items[i] = ofXMLNode(n)
	}
	return ofItems(items)
}

// load fills a document. An XmlDocument has the XML declaration for its first child.
func load(document value, from xmldoc.Node, declaration string) value {
	tree := &xmldoc.Tree{}
	loaded := tree.OpenDocument()
	if declaration != "" {
		tree.Instruction(xmldoc.NewName("", "", "xml"), declaration)
	}
	if from.Valid() {
		for child := from.FirstChild(); child.Valid(); child = child.NextSibling() {
			copyAsLoaded(tree, child)
		}
	}
	tree.Close()
	document.object().data = &navigator{loaded}
	return document
}

func (in *Instance) loadText(document, text value, keepsDeclaration bool) value {
	// Any node keeps its whole tree alive, so trees count until the message ends.
	in.retained += 16 * text.int()
	in.allocate(32 * text.int())
	parsed, err := xmldoc.ParseText(&xmldoc.Tree{}, text.string())
	if err != nil {
		panic(in.exception("XmlException", "%s", diag.Value(err.Error())))
	}
	if !keepsDeclaration {
		return load(document, parsed, "")
	}
	return load(document, parsed, declarationOf(text.string()))
}

func (in *Instance) unread(reader value) value { return in.items(in.notNull(reader, "reader"))[0] }

func xpathDocumentMembers() []member {
	return []member{
		{"new(StringReader)", func(in *Instance, a []value) value { return in.loadText(ofData(nil), in.unread(a[0]), false) }},
		{"XPathNavigator CreateNavigator()", func(_ *Instance, a []value) value { return ofNode(nodeOf(a[0])) }},
	}
}

func documentMembers() []member {
	return []member{
		{"new()", func(*Instance, []value) value { return load(ofData(nil), xmldoc.Node{}, "") }},
		{"void LoadXml(string)", func(in *Instance, a []value) value { return in.loadText(a[0], in.notNull(a[1], "xml"), true) }},
		{"void Load(StringReader)", func(in *Instance, a []value) value { return in.loadText(a[0], in.unread(a[1]), true) }},
		{"XmlNode DocumentElement", func(_ *Instance, a []value) value { return ofXMLNode(nodeOf(a[0]).FirstElement()) }},
	}
}

func xmlNodeMembers() []member {
	step := func(name string, to func(xmldoc.Node) xmldoc.Node) member {
		return member{"XmlNode " + name, func(_ *Instance, a []value) value { return ofXMLNode(to(nodeOf(a[0]))) }}
	}
	list := func(in *Instance, from value, path string) value {
		return ofXMLNodes(in.selectNodes(from, ofString(path)))
	}
	return append(nodeNames(), []member{
		nodeText("Name", documentName), nodeText("InnerText", xmldoc.Node.Text), nodeText("OuterXml", documentMarkup),
		nodeText("InnerXml", func(n xmldoc.Node) string {
			var text strings.Builder
			for child := n.FirstChild(); child.Valid(); child = child.NextSibling() {
				text.WriteString(documentMarkup(child))
			}
			return text.String()
		}),
		step("FirstChild", xmldoc.Node.FirstChild), step("NextSibling", xmldoc.Node.NextSibling), step("ParentNode", xmldoc.Node.Parent),
		{"string Value", func(_ *Instance, a []value) value {
			if n := nodeOf(a[0]); n.Kind() > xmldoc.Element {
				// The clone only frees the rest of the document's text, which the script already owns.
				return ofString(strings.Clone(n.Text()))
			}
			return value{}
		}},
		{"bool HasChildNodes", func(_ *Instance, a []value) value { return ofBool(nodeOf(a[0]).FirstChild().Valid()) }},
		{"XmlNodeList ChildNodes", func(in *Instance, a []value) value { return list(in, a[0], "node()") }},
		{"XmlAttributeCollection Attributes", func(_ *Instance, a []value) value { return attributesOf(a[0]) }},
		{"XmlNodeList SelectNodes(string)", func(in *Instance, a []value) value { return list(in, a[0], a[1].string()) }},
		{"XmlNode SelectSingleNode(string)", func(in *Instance, a []value) value { return ofXMLNode(firstNode(in.selectNodes(a[0], a[1]))) }},
		{"XmlNodeList GetElementsByTagName(string)", func(in *Instance, a []value) value {
			return ofItems(withName(list(in, a[0], "descendant::*"), a[1]))
		}},
		{"XmlNode this(string)", func(in *Instance, a []value) value { return firstOrNull(withName(list(in, a[0], "*"), a[1])) }},
		{"string GetAttribute(string)", func(in *Instance, a []value) value {
			return ofString(in.toString(firstOrNull(withName(attributesOf(a[0]), a[1]))))
		}},
		{"XPathNavigator CreateNavigator()", func(_ *Instance, a []value) value { return ofNode(nodeOf(a[0])) }},
	}...)
}

// attributesOf returns an element's attributes and namespace declarations, in the order in which they were written.
func attributesOf(node value) value {
	var all []xmldoc.Node
	if n := nodeOf(node); n.Kind() == xmldoc.Element {
		all = slices.AppendSeq(slices.Collect(n.Declarations()), n.Attributes())
	}
	slices.SortStableFunc(all, func(a, b xmldoc.Node) int { return a.Span().Start - b.Span().Start })
	return ofXMLNodes(all)
}

// firstOrNull returns the first of some nodes, or null.
func firstOrNull(nodes []value) value {
	if len(nodes) == 0 {
		return value{}
	}
	return nodes[0]
}

func withName(list, name value) (found []value) {
	for _, item := range list.object().items {
		if documentName(nodeOf(item)) == name.string() || name.string() == "*" {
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
		{"XmlNode this(string)", func(_ *Instance, a []value) value { return firstOrNull(withName(a[0], a[1])) }},
	}
}
