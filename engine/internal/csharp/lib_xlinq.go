package csharp

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/dom"
	"github.com/debatch/debatch/engine/internal/diag"
)

// LINQ to XML, on the same trees as XmlDocument. An XName or an XNamespace is an object whose data is a dom.Name, and
// the axes such as Elements return lists.

const inXLinq = "System.Xml.Linq."

var (
	tXName      = &typ{full: inXLinq + "XName"}
	tXNamespace = &typ{full: inXLinq + "XNamespace"}
	tXElement   = &typ{full: inXLinq + "XElement"}
	tXAttribute = &typ{full: inXLinq + "XAttribute"}
)

var linqTypeNames = map[dom.Kind]string{
	dom.Element: "XElement", dom.Attribute: "XAttribute", dom.Text: "XText", dom.Whitespace: "XText", dom.CDATA: "XCData",
	dom.Comment: "XComment", dom.Instruction: "XNode", dom.Document: "XDocument", dom.Declaration: "XDeclaration",
}

func xlinqTypes() []*typ {
	node := &typ{full: inXLinq + "XNode", members: xnodeMembers}
	container := &typ{full: inXLinq + "XContainer", base: node, members: xcontainerMembers}
	text := &typ{full: inXLinq + "XText", base: node, members: xleafMembers(dom.Text)}
	tXName.members = xnameMembers
	tXNamespace.members = xnamespaceMembers
	tXElement.base = container
	tXElement.members = xelementMembers
	tXAttribute.members = xattributeMembers
	types := []*typ{
		node, container, text, tXName, tXNamespace, tXElement, tXAttribute,
		{full: inXLinq + "XDocument", base: container, members: xdocumentMembers},
		{full: inXLinq + "XCData", base: text, members: xleafMembers(dom.CDATA)},
		{full: inXLinq + "XComment", base: node, members: xleafMembers(dom.Comment)},
		{full: inXLinq + "XDeclaration", members: xdeclarationMembers},
	}
	for _, t := range types {
		t.cost = heavyCost / 4
	}
	return types
}

// xname is the data of an XName, or of an XNamespace if it has no local name.
type xname dom.Name

func (n xname) text() string {
	if n.Local == "" || n.Space == "" {
		return n.Space + n.Local
	}
	return "{" + n.Space + "}" + n.Local
}

func (in *Instance) xnameOf(v value) dom.Name { return dom.Name(in.notNull(v, "name").Data().(xname)) }

func (in *Instance) newXName(space, local string) value {
	if !dom.IsName(local) || strings.Contains(local, ":") {
		panic(in.exception("XmlException", "'%s' is not a valid name in XML.", diag.Value(local)))
	}
	return Wrap(tXName, xname{Space: strings.Clone(space), Local: strings.Clone(local)})
}

// linqConversion returns what a cast does to or from the types of LINQ to XML, or nil. Those from a string are implicit.
func linqConversion(from, to *typ) converter {
	switch {
	case from == tString && to == tXNamespace:
		return func(_ *Instance, v value) value { return Wrap(to, xname{Space: strings.Clone(v.string())}) }
	case from == tString && to == tXName:
		return func(in *Instance, v value) value {
			if space, local, isExpanded := strings.Cut(v.string(), "}"); isExpanded {
				return in.newXName(strings.TrimPrefix(space, "{"), local)
			}
			return in.newXName("", v.string())
		}
	case (from == tXElement || from == tXAttribute) && (to == tString || to.underlying().isValue()):
		return func(in *Instance, v value) value {
			if v.null() && to.holdsNull() {
				return v
			}
			return in.FromXMLText(in.domOf(v).InnerText(), to)
		}
	}
	return nil
}

func xnameMembers() []member {
	return []member{
		{"static Self Get(string, [string])", func(in *Instance, a []value) value {
			if !a[1].given() {
				return linqConversion(tString, tXName)(in, a[0])
			}
			return in.newXName(a[1].string(), a[0].string())
		}},
		{"string LocalName", func(in *Instance, a []value) value { return ofString(in.xnameOf(a[0]).Local) }},
		{"string NamespaceName", func(in *Instance, a []value) value { return ofString(in.xnameOf(a[0]).Space) }},
		{"XNamespace Namespace", func(in *Instance, a []value) value { return ofData(xname{Space: in.xnameOf(a[0]).Space}) }},
	}
}

func xnamespaceMembers() []member {
	named := func(property, space string) member {
		return member{"static Self " + property, func(*Instance, []value) value { return ofData(xname{Space: space}) }}
	}
	within := func(in *Instance, a []value) value { return in.newXName(in.xnameOf(a[0]).Space, a[1].string()) }
	return []member{
		named("None", ""), named("Xml", dom.XML), named("Xmlns", dom.XMLNS),
		{"static Self Get(string)", func(in *Instance, a []value) value { return linqConversion(tString, tXNamespace)(in, a[0]) }},
		{"string NamespaceName", func(in *Instance, a []value) value { return ofString(in.xnameOf(a[0]).Space) }},
		{"static XName +(Self, string)", within}, {"XName GetName(string)", within},
	}
}

func newLinqDocument() *dom.Node {
	document := dom.NewDocument()
	document.IsLinq = true
	return document
}

// linqName is the name by which LINQ to XML knows a node. To it, a default declaration is xmlns in no namespace.
func linqName(n *dom.Node) dom.Name {
	if n.Qualified() == "xmlns" {
		return dom.Name{Local: "xmlns"}
	}
	return dom.Name{Space: n.Space, Local: n.Local}
}

func (in *Instance) newXAttribute(name, content value) *dom.Node {
	written := in.xnameOf(name)
	switch {
	case written.Space == dom.XMLNS:
		written.Prefix = "xmlns"
	case written.Space == dom.XML:
		written.Prefix = "xml"
	case written.Local == "xmlns":
		written.Space = dom.XMLNS
	}
	return in.newNode(newLinqDocument(), dom.Attribute, written, in.ToXMLText(in.notNull(content, "value")))
}

// addContent adds nodes, attributes, text and collections of those before a child, or at the end if that is nil. A node
// that has a parent is copied.
func (in *Instance) addContent(parent, before *dom.Node, content value) value {
	node, isNode := content.Data().(xmlNode)
	switch {
	case content.null():
	case isNode && node.Owner.IsLinq:
		child := node.Node
		if root, _ := parent.Root(); child.Parent != nil || child == root {
			child = in.domOf(in.cloneNode(child, parent.Owner, true))
		}
		in.spend(child.Adopt(parent.Owner))
		if child.Kind == dom.Attribute && parent.Attr(child.Local, child.Space) != nil {
			panic(in.exception("InvalidOperationException", "Duplicate attribute."))
		} else if child.Kind == dom.Attribute {
			parent.SetAttribute(child)
		} else {
			in.insert(parent, child, before)
		}
	case content.object() != nil && content.typ().element != nil:
		const goFrames = 4
		in.enter("Add", goFrames, callCost)
		for _, item := range in.collect(content) {
			in.addContent(parent, before, item)
		}
		in.leave(goFrames)
	case before == nil && parent.Last != nil && parent.Last.Kind == dom.Text:
		parent.Last.SetValue(in.join(parent.Last.Value, in.ToXMLText(content)).string())
	default:
		in.insert(parent, in.newNode(parent, dom.Text, dom.Name{}, in.ToXMLText(content)), before)
	}
	return value{}
}

// linqMarkup is ToString, which leaves out the declaration, and indents unless it is told not to.
func (in *Instance) linqMarkup(n *dom.Node, options value) string {
	const disableFormatting = 1
	w := dom.Writer{IsStrict: true}
	if options.n&disableFormatting == 0 {
		w.Indent = "  "
	}
	in.snapshot(n, true) // which pays for the work, and refuses a tree too deep to indent
	if n.Kind != dom.Document {
		w.Node(n)
	}
	for child := n.First; child != nil && n.Kind == dom.Document; child = child.Next {
		if child.Kind != dom.Declaration {
			w.Node(child)
		}
	}
	return string(w.Text)
}

func xnodeMembers() []member {
	selected := func(in *Instance, a []value) []value {
		return slices.DeleteFunc(in.selectDOM(a), func(v value) bool { return v.typ() != tXElement })
	}
	return []member{
		parentElement(), removal(),
		domStep("XNode NextNode", func(n *dom.Node) *dom.Node { return n.Next }),
		onNode("string ToString([SaveOptions])", func(in *Instance, n *dom.Node, a []value) value { return ofString(in.linqMarkup(n, a[1])) }),
		change("void AddBeforeSelf(params object[])", func(in *Instance, n *dom.Node, a []value) { in.addContent(in.parentOf(n), n, a[1]) }),
		change("void AddAfterSelf(params object[])", func(in *Instance, n *dom.Node, a []value) { in.addContent(in.parentOf(n), n.Next, a[1]) }),
		change("void ReplaceWith(params object[])", func(in *Instance, n *dom.Node, a []value) {
			parent, next := in.parentOf(n), n.Next
			n.Remove()
			in.addContent(parent, next, a[1])
		}),
		{"XmlReader CreateReader()", newXMLReader},
		onNode("void WriteTo(XmlWriter)", func(in *Instance, n *dom.Node, a []value) value { return in.writeNode(a[1], n) }),
		{"List<XElement> XPathSelectElements(string, [XmlNamespaceManager])", func(in *Instance, a []value) value { return ofItems(selected(in, a)) }},
		{"XElement XPathSelectElement(string, [XmlNamespaceManager])", func(in *Instance, a []value) value { return append(selected(in, a), value{})[0] }},
	}
}

func (in *Instance) parentOf(n *dom.Node) *dom.Node {
	if n.Parent == nil {
		panic(in.exception("InvalidOperationException", "The parent is missing."))
	}
	return n.Parent
}

func parentElement() member {
	return domStep("XElement Parent", func(n *dom.Node) *dom.Node { return unless(n.Parent != nil && n.Parent.Kind != dom.Element, n.Parent) })
}

func removal() member {
	return change("void Remove()", func(in *Instance, n *dom.Node, _ []value) {
		in.parentOf(n)
		n.Remove()
	})
}

// axis returns the nodes of a kind that have an optional name, among those that an axis leads to from a node.
func (in *Instance) axis(name string, from *dom.Node, wanted value) (found []value) {
	kind := dom.Element
	visit := func(n *dom.Node) {
		in.spend(2)
		if name == "Nodes" && n.Kind != dom.Declaration || n.Kind == kind && (!wanted.given() || linqName(n) == in.xnameOf(wanted)) {
			found = append(found, ofDOM(n))
		}
	}
	switch name {
	case "Attributes":
		kind = dom.Attribute
		for _, attribute := range from.Attributes {
			visit(attribute)
		}
	case "Ancestors":
		for n := from.Parent; n != nil; n = n.Parent {
			visit(n)
		}
	case "Descendants", "DescendantsAndSelf":
		from.Walk(func(n *dom.Node) {
			if n != from || name != "Descendants" {
				visit(n)
			}
		}, nil)
	default:
		for n := from.First; n != nil; n = n.Next {
			visit(n)
		}
	}
	return found
}

func axisMember(result, name string) member {
	return onNode("IEnumerable<"+result+"> "+name+"([XName])", func(in *Instance, n *dom.Node, a []value) value { return ofItems(in.axis(name, n, a[1])) })
}

// axes compiles the axes, and Remove, on a sequence of nodes.
func (q *queryCall) axes() operand {
	name, result := q.name, tXElement
	switch {
	case !strings.HasPrefix(q.element.full, inXLinq):
		return operand{}
	case name == "Remove":
		return q.now(tVoid, func(in *Instance, a []value) value {
			for _, item := range in.collect(a[0]) {
				in.domOf(item).Remove()
			}
			return value{}
		})
	case name == "Attributes":
		result = tXAttribute
	case !hasWord(" Elements Descendants DescendantsAndSelf Ancestors ", name):
		return operand{}
	}
	if q.hasMore() {
		q.takeValue(tXName)
	} else {
		q.inputs = append(q.inputs, known(tObject, value{ref: omitted{}}))
	}
	return q.later(result, whole(func(in *Instance, a []value) (found []value) {
		for _, item := range in.boxedItems(a[0]) {
			found = append(found, in.axis(name, in.domOf(item), a[1])...)
			in.allocateInBuffer(len(found)*valueSize, valueSize)
		}
		return found
	}))
}

func xcontainerMembers() []member {
	save := func(in *Instance, n *dom.Node, a []value) value {
		writer := a[1]
		if _, isXMLWriter := writer.Data().(*xmlWriter); !isXMLWriter {
			settings := newWriterSettings(in, nil)
			settings.Items()[indentSetting] = ofBool(a[2].n&1 == 0)
			writer = createXMLWriter(in, []value{writer, settings})
		}
		return in.writeNode(writer, n)
	}
	return []member{
		axisMember("XElement", "Elements"), axisMember("XElement", "Descendants"), axisMember("XNode", "Nodes"),
		onNode("XElement Element(XName)", func(in *Instance, n *dom.Node, a []value) value {
			return append(in.axis("Elements", n, a[1]), value{})[0]
		}),
		change("void Add(params object[])", func(in *Instance, n *dom.Node, a []value) { in.addContent(n, nil, a[1]) }),
		change("void AddFirst(params object[])", func(in *Instance, n *dom.Node, a []value) { in.addContent(n, n.First, a[1]) }),
		change("void RemoveNodes()", func(_ *Instance, n *dom.Node, _ []value) { n.Clear() }),
		onNode("void Save(Stream, [SaveOptions])", save), onNode("void Save(TextWriter, [SaveOptions])", save), onNode("void Save(XmlWriter, [SaveOptions])", save),
	}
}

// loaders returns Parse and Load, which give what pick chooses of the document.
func loaders(pick func(document *dom.Node) *dom.Node) (members []member) {
	load := func(in *Instance, a []value) value {
		document := newLinqDocument()
		_, isReader := a[0].Data().(*xmlReader)
		document.KeepsSpace = a[1].n&1 != 0 || isReader
		in.loadDocument(document, in.xmlText(a[0]))
		return ofDOM(pick(document))
	}
	for _, head := range [...]string{"static Self Parse(string", "outside static Self Load(string", "static Self Load(Stream", "static Self Load(TextReader", "static Self Load(XmlReader"} {
		members = append(members, member{head + ", [LoadOptions])", load})
	}
	return members
}

func xdocumentMembers() []member {
	return append(loaders(func(document *dom.Node) *dom.Node { return document }), []member{
		{"new(params object[])", func(in *Instance, a []value) value {
			document := newLinqDocument()
			in.addContent(document, nil, a[0])
			return ofDOM(document)
		}},
		domStep("XElement Root", (*dom.Node).FirstElement),
		domStep("XDeclaration Declaration", func(n *dom.Node) *dom.Node { return unless(n.First != nil && n.First.Kind != dom.Declaration, n.First) }),
	}...)
}

// namedNodeMembers returns what elements and attributes share.
func namedNodeMembers() []member {
	return []member{
		onNode("XName Name", func(_ *Instance, n *dom.Node, _ []value) value { return ofData(xname(linqName(n))) }),
		domText("Value", (*dom.Node).InnerText), change("set string Value", setInnerText),
		change("void SetValue(object)", func(in *Instance, n *dom.Node, a []value) {
			setInnerText(in, n, []value{{}, ofString(in.ToXMLText(a[1]))})
		}),
	}
}

func xelementMembers() []member {
	detachedRoot := func(document *dom.Node) *dom.Node {
		root := document.FirstElement()
		root.Remove()
		return root
	}
	newElement := func(in *Instance, a []value) value {
		element := in.newNode(newLinqDocument(), dom.Element, in.xnameOf(a[0]), "")
		in.addContent(element, nil, a[1])
		return ofDOM(element)
	}
	// setPart is SetAttributeValue or SetElementValue: null removes the part, and anything else sets or adds it.
	setPart := func(name string, newPart func(in *Instance, a []value) value) member {
		return change("void Set"+name+"Value(XName, object)", func(in *Instance, n *dom.Node, a []value) {
			switch old := in.axis(name+"s", n, a[1]); {
			case old != nil && a[2].null():
				in.domOf(old[0]).Remove()
			case old != nil:
				setInnerText(in, in.domOf(old[0]), []value{{}, ofString(in.ToXMLText(a[2]))})
			case !a[2].null():
				in.addContent(n, nil, newPart(in, a[1:]))
			}
		})
	}
	return slices.Concat(loaders(detachedRoot), namedNodeMembers(), []member{
		{"new(XName, params object[])", newElement},
		{"new(Self)", func(in *Instance, a []value) value { return in.cloneNode(in.domOf(a[0]), newLinqDocument(), true) }},
		axisMember("XAttribute", "Attributes"), axisMember("XElement", "DescendantsAndSelf"), axisMember("XElement", "Ancestors"),
		onNode("XAttribute Attribute(XName)", func(in *Instance, n *dom.Node, a []value) value {
			return append(in.axis("Attributes", n, a[1]), value{})[0]
		}),
		setPart("Attribute", newXAttribute), setPart("Element", newElement),
		change("set XName Name", func(in *Instance, n *dom.Node, a []value) { n.Rename(in.xnameOf(a[1])) }),
		onNode("bool HasElements", func(_ *Instance, n *dom.Node, _ []value) value { return ofBool(n.FirstElement() != nil) }),
		onNode("bool HasAttributes", func(_ *Instance, n *dom.Node, _ []value) value { return ofBool(len(n.Attributes) > 0) }),
		onNode("bool IsEmpty", func(_ *Instance, n *dom.Node, _ []value) value { return ofBool(n.First == nil && !n.HasEndTag) }),
		onNode("XNamespace GetDefaultNamespace()", func(_ *Instance, n *dom.Node, _ []value) value { return ofData(xname{Space: n.Bindings()[""]}) }),
		change("void RemoveAttributes()", removeAttributes),
	})
}

func newXAttribute(in *Instance, a []value) value { return ofDOM(in.newXAttribute(a[0], a[1])) }

func xattributeMembers() []member {
	return append(namedNodeMembers(), parentElement(), removal(), member{"new(XName, object)", newXAttribute},
		onNode("bool IsNamespaceDeclaration", func(_ *Instance, n *dom.Node, _ []value) value { return ofBool(n.Space == dom.XMLNS) }))
}

func xleafMembers(kind dom.Kind) func() []member {
	return func() []member {
		return []member{
			{"new(string)", func(in *Instance, a []value) value {
				return ofDOM(in.newNode(newLinqDocument(), kind, dom.Name{}, a[0].string()))
			}},
			domText("Value", (*dom.Node).InnerText), change("set string Value", setInnerText),
		}
	}
}

func xdeclarationMembers() []member {
	return []member{{"new(string, string, string)", func(in *Instance, a []value) value {
		return ofDOM(in.newNode(newLinqDocument(), dom.Declaration, dom.Name{Local: "xml"}, declarationText(a[1].string(), a[2].string())))
	}}}
}
