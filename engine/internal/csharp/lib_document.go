package csharp

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/dom"
	"github.com/debatch/debatch/engine/internal/diag"
)

// onNode makes a member of a function of the receiver's node.
func onNode(signature string, run func(in *Instance, n *dom.Node, a []value) value) member {
	return member{signature, func(in *Instance, a []value) value { return run(in, in.domOf(a[0]), a) }}
}

func domText(name string, of func(*dom.Node) string) member {
	return onNode("string "+name, func(in *Instance, n *dom.Node, _ []value) value {
		text := of(n)
		in.allocate(len(text))
		return ofString(text)
	})
}

func domStep(declaration string, to func(*dom.Node) *dom.Node) member {
	return onNode(declaration, func(_ *Instance, n *dom.Node, _ []value) value { return ofDOM(to(n)) })
}

// hasName tests a node against a qualified name, or a local name and a namespace. Either may be *.
func hasName(n *dom.Node, name, space value) bool {
	matches := func(text string, wanted value) bool { return text == wanted.string() || wanted.string() == "*" }
	if !space.given() {
		return matches(n.Qualified(), name)
	}
	return matches(n.Local, name) && matches(n.Space, space)
}

func attributeCalled(element *dom.Node, name, space value) *dom.Node {
	if i := slices.IndexFunc(element.Attributes, func(a *dom.Node) bool { return hasName(a, name, space) }); i >= 0 {
		return element.Attributes[i]
	}
	return nil
}

func (in *Instance) optionalNode(v value) *dom.Node {
	if v.null() {
		return nil
	}
	return in.domOf(v)
}

func (in *Instance) cloneNode(n, owner *dom.Node, isDeep bool) value {
	if isDeep {
		in.allocate(n.Size())
	}
	twin := n.Clone(owner, isDeep, nil)
	twin.HasEndTag = twin.HasEndTag || n.First != nil
	return ofDOM(twin)
}

func xmlNodeMembers() []member { return slices.Concat(nodeReadingMembers(), nodeEditingMembers()) }

func nodeReadingMembers() []member {
	return []member{
		domText("Name", (*dom.Node).NodeName), domText("InnerText", (*dom.Node).InnerText),
		domText("LocalName", func(n *dom.Node) string { return strings.TrimPrefix(n.NodeName(), n.Prefix+":") }),
		domText("NamespaceURI", func(n *dom.Node) string { return n.Space }), domText("Prefix", func(n *dom.Node) string { return n.Prefix }),
		domText("OuterXml", (*dom.Node).OuterXML), domText("InnerXml", (*dom.Node).InnerXML),
		domStep("XmlNode FirstChild", func(n *dom.Node) *dom.Node { return n.First }),
		domStep("XmlNode LastChild", func(n *dom.Node) *dom.Node { return n.Last }),
		domStep("XmlNode NextSibling", func(n *dom.Node) *dom.Node { return n.Next }),
		domStep("XmlNode PreviousSibling", func(n *dom.Node) *dom.Node { return n.Previous }),
		domStep("XmlNode ParentNode", func(n *dom.Node) *dom.Node { return unless(n.Kind == dom.Attribute, n.Parent) }),
		domStep("XmlDocument OwnerDocument", func(n *dom.Node) *dom.Node { return unless(n.Kind == dom.Document, n.Owner) }),
		onNode("XmlNodeType NodeType", func(_ *Instance, n *dom.Node, _ []value) value { return ofInt(int(n.Kind)) }),
		onNode("string Value", func(_ *Instance, n *dom.Node, _ []value) value {
			if n.IsContainer() {
				return value{}
			}
			return ofString(n.Value)
		}),
		onNode("bool HasChildNodes", func(_ *Instance, n *dom.Node, _ []value) value { return ofBool(n.First != nil) }),
		{"XmlNodeList ChildNodes", func(_ *Instance, a []value) value { return value{ref: &object{items: []value{a[0]}, data: liveList{}}} }},
		onNode("XmlAttributeCollection Attributes", func(_ *Instance, n *dom.Node, a []value) value {
			if n.Kind != dom.Element {
				return value{}
			}
			return value{ref: &object{items: []value{a[0]}, data: liveList{isAttributes: true}}}
		}),
		{"XmlNodeList SelectNodes(string, [XmlNamespaceManager])", func(in *Instance, a []value) value { return ofItems(in.selectDOM(a)) }},
		{"XmlNode SelectSingleNode(string, [XmlNamespaceManager])", func(in *Instance, a []value) value { return append(in.selectDOM(a), value{})[0] }},
		onNode("XmlNodeList GetElementsByTagName(string, [string])", func(in *Instance, n *dom.Node, a []value) value {
			var found []value
			n.Walk(func(at *dom.Node) {
				in.spend(2)
				if at != n && at.Kind == dom.Element && hasName(at, a[1], a[2]) {
					found = append(found, ofDOM(at))
				}
			}, nil)
			return ofItems(found)
		}),
		onNode("XmlElement this(string, [string])", func(in *Instance, n *dom.Node, a []value) value {
			child := n.First
			for child != nil && (child.Kind != dom.Element || !hasName(child, a[1], a[2])) {
				in.spend(1)
				child = child.Next
			}
			return ofDOM(child)
		}),
		onNode("string GetNamespaceOfPrefix(string)", func(_ *Instance, n *dom.Node, a []value) value { return ofString(n.Bindings()[a[1].string()]) }),
		onNode("XPathNavigator CreateNavigator()", func(in *Instance, n *dom.Node, _ []value) value { return ofNode(in.snapshot(n, false).Twins[n]) }),
		onNode("XmlNode CloneNode(bool)", func(in *Instance, n *dom.Node, a []value) value { return in.cloneNode(n, n.Owner, a[1].bool()) }),
		onNode("XmlNode Clone()", func(in *Instance, n *dom.Node, _ []value) value { return in.cloneNode(n, n.Owner, true) }),
		onNode("void WriteTo(XmlWriter)", func(in *Instance, n *dom.Node, a []value) value { return in.writeNode(a[1], n) }),
		onNode("void WriteContentTo(XmlWriter)", func(in *Instance, n *dom.Node, a []value) value {
			for child := n.First; child != nil; child = child.Next {
				in.writeNode(a[1], child)
			}
			return value{}
		}),
	}
}

func unless(isAbsent bool, n *dom.Node) *dom.Node {
	if isAbsent {
		return nil
	}
	return n
}

// change makes a member of a function that returns nothing.
func change(signature string, run func(in *Instance, n *dom.Node, a []value)) member {
	return onNode(signature, func(in *Instance, n *dom.Node, a []value) value {
		run(in, n, a)
		return value{}
	})
}

func setInnerText(in *Instance, n *dom.Node, a []value) {
	in.allocate(a[1].int())
	switch text := strings.Clone(a[1].string()); {
	case n.Kind == dom.Document:
		panic(in.exception("InvalidOperationException", "The 'InnerText' of a 'Document' node is read-only and cannot be set."))
	case !n.IsContainer():
		n.SetValue(text)
	case n.First != nil && n.First == n.Last && n.First.Kind == dom.Text:
		n.First.SetValue(text)
	default:
		n.Clear()
		n.Insert(in.newNode(n, dom.Text, dom.Name{}, text), nil)
	}
}

func removeAttributes(_ *Instance, n *dom.Node, _ []value) {
	for len(n.Attributes) > 0 {
		n.Attributes[0].Remove()
	}
}

func nodeEditingMembers() []member {
	return []member{
		change("set string InnerText", setInnerText),
		change("set string InnerXml", func(in *Instance, n *dom.Node, a []value) { in.setInnerXML(n, a[1].string()) }),
		change("set string Prefix", func(_ *Instance, n *dom.Node, a []value) {
			n.Rename(dom.Name{Prefix: strings.Clone(a[1].string()), Local: n.Local, Space: n.Space})
		}),
		change("set string Value", func(in *Instance, n *dom.Node, a []value) {
			if n.IsContainer() {
				panic(in.exception("InvalidOperationException", "Cannot set a value on node type '%s'.", enumName(findType("XmlNodeType", 0), int64(n.Kind))))
			}
			setInnerText(in, n, a)
		}),
		onNode("XmlNode AppendChild(XmlNode)", func(in *Instance, n *dom.Node, a []value) value { return in.insert(n, in.domOf(a[1]), nil) }),
		onNode("XmlNode PrependChild(XmlNode)", func(in *Instance, n *dom.Node, a []value) value { return in.insert(n, in.domOf(a[1]), n.First) }),
		onNode("XmlNode InsertBefore(XmlNode, XmlNode)", func(in *Instance, n *dom.Node, a []value) value {
			return in.insert(n, in.domOf(a[1]), in.optionalNode(a[2]))
		}),
		onNode("XmlNode InsertAfter(XmlNode, XmlNode)", func(in *Instance, n *dom.Node, a []value) value {
			if a[2].null() {
				return in.insert(n, in.domOf(a[1]), n.First)
			}
			return in.insert(n, in.domOf(a[1]), in.childOf(n, a[2]).Next)
		}),
		onNode("XmlNode RemoveChild(XmlNode)", func(in *Instance, n *dom.Node, a []value) value {
			in.childOf(n, a[1]).Remove()
			return a[1]
		}),
		onNode("XmlNode ReplaceChild(XmlNode, XmlNode)", func(in *Instance, n *dom.Node, a []value) value {
			old := in.childOf(n, a[2])
			next := old.Next
			old.Remove()
			in.insert(n, in.domOf(a[1]), next)
			return a[2]
		}),
		change("void RemoveAll()", func(in *Instance, n *dom.Node, a []value) {
			n.Clear()
			removeAttributes(in, n, a)
		}),
	}
}

func (in *Instance) attach(element *dom.Node, attribute value) value {
	n := in.domOf(attribute)
	if n.Owner != element.Owner {
		panic(in.exception("ArgumentException", "The named node is from a different document context."))
	}
	in.spend(len(element.Attributes))
	element.SetAttribute(n)
	return attribute
}

func elementMembers() []member {
	setAttribute := func(in *Instance, n *dom.Node, name, space, text value) {
		attribute := attributeCalled(n, name, space)
		if attribute == nil {
			attribute = in.newNode(n, dom.Attribute, in.xmlName([]value{name, space}), "")
			in.attach(n, ofDOM(attribute))
		}
		setInnerText(in, attribute, []value{{}, text})
	}
	return []member{
		onNode("string GetAttribute(string, [string])", func(_ *Instance, n *dom.Node, a []value) value {
			if attribute := attributeCalled(n, a[1], a[2]); attribute != nil {
				return ofString(attribute.Value)
			}
			return ofString("")
		}),
		onNode("XmlAttribute GetAttributeNode(string, [string])", func(_ *Instance, n *dom.Node, a []value) value { return ofDOM(attributeCalled(n, a[1], a[2])) }),
		onNode("bool HasAttribute(string, [string])", func(_ *Instance, n *dom.Node, a []value) value { return ofBool(attributeCalled(n, a[1], a[2]) != nil) }),
		onNode("bool HasAttributes", func(_ *Instance, n *dom.Node, _ []value) value { return ofBool(len(n.Attributes) > 0) }),
		onNode("bool IsEmpty", func(_ *Instance, n *dom.Node, _ []value) value { return ofBool(n.First == nil && !n.HasEndTag) }),
		change("set bool IsEmpty", func(_ *Instance, n *dom.Node, a []value) {
			if a[1].bool() {
				n.Clear()
			}
			n.HasEndTag = !a[1].bool()
		}),
		change("void SetAttribute(string, string)", func(in *Instance, n *dom.Node, a []value) { setAttribute(in, n, a[1], value{ref: omitted{}}, a[2]) }),
		change("void SetAttribute(string, string, string)", func(in *Instance, n *dom.Node, a []value) { setAttribute(in, n, a[1], a[2], a[3]) }),
		onNode("XmlAttribute SetAttributeNode(XmlAttribute)", func(in *Instance, n *dom.Node, a []value) value { return in.attach(n, a[1]) }),
		change("void RemoveAttribute(string, [string])", func(_ *Instance, n *dom.Node, a []value) {
			if attribute := attributeCalled(n, a[1], a[2]); attribute != nil {
				attribute.Remove()
			}
		}),
		change("void RemoveAllAttributes()", removeAttributes),
	}
}

func attributeMembers() []member {
	return []member{domStep("XmlElement OwnerElement", func(n *dom.Node) *dom.Node { return n.Parent })}
}

func documentMembers() []member {
	creator := func(name string, kind dom.Kind) member {
		return onNode(nodeTypeNames[kind]+" Create"+name+"(string)", func(in *Instance, n *dom.Node, a []value) value {
			return ofDOM(in.newNode(n, kind, dom.Name{}, a[1].string()))
		})
	}
	namedCreator := func(name string, kind dom.Kind) member {
		return onNode(nodeTypeNames[kind]+" Create"+name+"(string, [string], [string])", func(in *Instance, n *dom.Node, a []value) value {
			return ofDOM(in.newNode(n, kind, in.xmlName(a[1:]), ""))
		})
	}
	load := func(in *Instance, n *dom.Node, a []value) { in.loadDocument(n, in.xmlText(a[1])) }
	return []member{
		{"new([XmlNameTable])", func(*Instance, []value) value { return ofDOM(dom.NewDocument()) }},
		change("void LoadXml(string)", load), change("outside void Load(string)", load),
		change("void Load(TextReader)", load), change("void Load(Stream)", load), change("void Load(XmlReader)", load),
		{"outside void Save(string)", nothing},
		onNode("void Save(TextWriter)", saveDocument), onNode("void Save(Stream)", saveDocument), onNode("void Save(XmlWriter)", saveDocument),
		domStep("XmlElement DocumentElement", (*dom.Node).FirstElement),
		{"XmlNameTable NameTable", func(*Instance, []value) value { return ofData(nil) }},
		onNode("bool PreserveWhitespace", func(_ *Instance, n *dom.Node, _ []value) value { return ofBool(n.KeepsSpace) }),
		change("set bool PreserveWhitespace", func(_ *Instance, n *dom.Node, a []value) { n.KeepsSpace = a[1].bool() }),
		{"object XmlResolver", nothing}, {"set object XmlResolver", nothing},
		namedCreator("Element", dom.Element), namedCreator("Attribute", dom.Attribute),
		creator("TextNode", dom.Text), creator("CDataSection", dom.CDATA), creator("Comment", dom.Comment), creator("Whitespace", dom.Whitespace),
		onNode("XmlNode CreateNode(XmlNodeType, string, string, [string])", func(in *Instance, n *dom.Node, a []value) value {
			if a[1].n == int64(dom.Element) || a[1].n == int64(dom.Attribute) {
				return ofDOM(in.newNode(n, dom.Kind(a[1].n), in.xmlName(a[2:]), ""))
			}
			if !slices.Contains([]int64{int64(dom.Text), int64(dom.CDATA), int64(dom.Comment)}, a[1].n) {
				in.refuse(unsupportedValue("node type", in.toString(a[1].boxed(findType("XmlNodeType", 0)))))
			}
			return ofDOM(in.newNode(n, dom.Kind(a[1].n), dom.Name{}, ""))
		}),
		onNode("XmlDocumentFragment CreateDocumentFragment()", func(in *Instance, n *dom.Node, _ []value) value {
			return ofDOM(in.newNode(n, dom.Fragment, dom.Name{}, ""))
		}),
		onNode("XmlProcessingInstruction CreateProcessingInstruction(string, string)", func(in *Instance, n *dom.Node, a []value) value {
			kind := dom.Instruction
			if a[1].string() == "xml" {
				kind = dom.Declaration
			}
			return ofDOM(in.newNode(n, kind, in.xmlName(a[1:2]), a[2].string()))
		}),
		onNode("XmlDeclaration CreateXmlDeclaration(string, string, string)", func(in *Instance, n *dom.Node, a []value) value {
			return ofDOM(in.newNode(n, dom.Declaration, dom.Name{Local: "xml"}, declarationText(a[2].string(), a[3].string())))
		}),
		onNode("XmlNode ImportNode(XmlNode, bool)", func(in *Instance, n *dom.Node, a []value) value {
			imported := in.domOf(a[1])
			if imported.Kind == dom.Document {
				panic(in.exception("InvalidOperationException", "Cannot import nodes of type '%s'.", diag.Value("Document")))
			}
			return in.cloneNode(imported, n, a[2].bool())
		}),
	}
}

func declarationText(encoding, standalone string) string {
	text := `version="1.0"`
	if encoding != "" {
		text += ` encoding="` + encoding + `"`
	}
	if standalone != "" {
		text += ` standalone="` + standalone + `"`
	}
	return text
}

func nodeListMembers() []member {
	at := func(in *Instance, a []value) value {
		nodes, isLive := in.listed(a[0])
		switch i := a[1].int(); {
		case isLive && i >= 0 && i < len(nodes):
			return ofDOM(nodes[i])
		case !isLive && i >= 0 && i < len(a[0].Items()):
			return a[0].Items()[i]
		}
		return value{}
	}
	return []member{
		{"int Count", func(in *Instance, a []value) value {
			if nodes, isLive := in.listed(a[0]); isLive {
				return ofInt(len(nodes))
			}
			return countItems(in, a)
		}},
		{"XmlNode this(int)", at}, {"XmlNode Item(int)", at},
		{"IEnumerator GetEnumerator()", newEnumerator},
	}
}

func attributeCollectionMembers() []member {
	element := func(in *Instance, a []value) *dom.Node { return in.domOf(a[0].Items()[0]) }
	named := func(in *Instance, a []value) value { return ofDOM(attributeCalled(element(in, a), a[1], a[2])) }
	add := func(in *Instance, a []value) value {
		return in.attach(element(in, a), in.downcast(a[1], findType("XmlAttribute", 0)))
	}
	remove := func(in *Instance, owner *dom.Node, attribute value) value {
		if n := in.optionalNode(attribute); n != nil && n.Parent == owner {
			n.Remove()
			return attribute
		}
		return value{}
	}
	list := nodeListMembers()
	return append([]member{
		{"XmlAttribute this(int)", list[1].run},
		{"XmlAttribute this(string, [string])", named}, {"XmlNode GetNamedItem(string, [string])", named},
		{"XmlAttribute Append(XmlAttribute)", add}, {"XmlNode SetNamedItem(XmlNode)", add},
		{"XmlAttribute Remove(XmlAttribute)", func(in *Instance, a []value) value { return remove(in, element(in, a), a[1]) }},
		{"XmlNode RemoveNamedItem(string, [string])", func(in *Instance, a []value) value { return remove(in, element(in, a), named(in, a)) }},
		{"void RemoveAll()", func(in *Instance, a []value) value {
			removeAttributes(in, element(in, a), a)
			return value{}
		}},
	}, list...)
}

// An XmlNamespaceManager and an XmlSerializerNamespaces keep prefixes and namespaces in turn among their items.

func bindPrefix(in *Instance, a []value) value {
	return in.edit(a[0], len(a[0].Items()), len(a[0].Items()), ofString(a[1].string()), ofString(a[2].string()))
}

// boundTo returns the latest namespace of a prefix, or null.
func boundTo(manager value, prefix string) value {
	items := manager.Items()
	for i := len(items) - 2; i >= 0; i -= 2 {
		if items[i].string() == prefix {
			return items[i+1]
		}
	}
	return value{}
}

func namespaceManagerMembers() []member {
	return []member{
		{"new(XmlNameTable)", func(*Instance, []value) value { return ofItems(nil) }},
		{"void AddNamespace(string, string)", bindPrefix},
		{"string LookupNamespace(string)", func(_ *Instance, a []value) value { return boundTo(a[0], a[1].string()) }},
		{"bool HasNamespace(string)", func(_ *Instance, a []value) value { return ofBool(!boundTo(a[0], a[1].string()).null()) }},
	}
}

// emptyObjectMembers are those of a class whose objects hold nothing that matters here.
func emptyObjectMembers() []member {
	return []member{{"new()", func(*Instance, []value) value { return ofData(nil) }}}
}

func xpathDocumentMembers() []member {
	load := func(in *Instance, a []value) value {
		text := in.xmlText(a[0])
		in.retained += 16 * len(text) // any node keeps its whole tree alive, so trees count until the message ends
		document := dom.NewDocument()
		document.Load(in.parseXML(text))
		return ofData(&navigator{in.snapshot(document, false).Twins[document]})
	}
	return []member{
		{"new(TextReader)", load}, {"new(Stream)", load}, {"new(XmlReader)", load}, {"outside new(string)", load},
		{"XPathNavigator CreateNavigator()", func(_ *Instance, a []value) value { return ofNode(nodeOf(a[0])) }},
	}
}
