package csharp

import (
	"slices"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/csharp/dom"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// navigator is an XPathNavigator: a position that can be moved.
type navigator struct{ node xmldoc.Node }

func (n *navigator) text() string { return strings.Clone(n.node.Text()) }

func (n *navigator) CopyData() any { return new(*n) }

func ofNode(n xmldoc.Node) value {
	if !n.Valid() {
		return value{}
	}
	return value{ref: &object{t: tNavigator, data: &navigator{n}}}
}

func nodeOf(v value) xmldoc.Node { return v.object().data.(*navigator).node }

// nodeList is an XPathNodeIterator.
type nodeList struct {
	nodes    []xmldoc.Node
	position int
	// isArgument marks nodes from XSLT, which foreach and a return take whole, wherever the position is.
	isArgument bool
}

func (l *nodeList) size() int { return 16 * len(l.nodes) }

func (l *nodeList) CopyData() any { return new(*l) }

func ofNodes(nodes []xmldoc.Node) value {
	return value{ref: &object{t: tIterator, data: &nodeList{nodes: nodes}}}
}

func (l *nodeList) remaining() []xmldoc.Node {
	if l.isArgument {
		return l.nodes
	}
	return l.nodes[l.position:]
}

func (l *nodeList) rest(in *Instance) (items []value) {
	in.allocate(len(l.nodes) * objectSize)
	for _, n := range l.remaining() {
		items = append(items, ofNode(n))
	}
	return items
}

func iteratorMembers() []member {
	of := func(v value) *nodeList { return v.object().data.(*nodeList) }
	return []member{
		{"int Count", func(_ *Instance, a []value) value { return ofInt(len(of(a[0]).nodes)) }},
		{"int CurrentPosition", func(_ *Instance, a []value) value { return ofInt(of(a[0]).position) }},
		{"XPathNavigator Current", func(in *Instance, a []value) value {
			l := of(a[0])
			if l.position == 0 {
				panic(in.exception("InvalidOperationException", "Enumeration has not started. Call MoveNext."))
			}
			return ofNode(l.nodes[l.position-1])
		}},
		{"bool MoveNext()", func(_ *Instance, a []value) value {
			l := of(a[0])
			more := l.position < len(l.nodes)
			l.position += ofBool(more).int()
			return ofBool(more)
		}},
		{"Self Clone()", func(_ *Instance, a []value) value {
			l := *of(a[0])
			return ofData(&l)
		}},
	}
}

// xpath compiles an XPath, with the prefixes of an optional XmlNamespaceManager.
func (in *Instance) xpath(text, manager value) (*xpath.Expr, *xpath.Context) {
	in.spend(len(manager.Items()))
	bindings := strings.Join(textsOf(manager.Items()), " ")
	compiled := in.class.cached(cacheKey{text.string() + "\x00" + bindings, tNavigator}, func() any {
		in.spend(heavyCost * (1 + text.int()))
		e, err := xpath.Compile(strings.Clone(text.string()), xpath.Env{Namespaces: func(prefix string) (string, bool) {
			space := boundTo(manager, prefix)
			return strings.Clone(space.string()), !space.null()
		}})
		if err != nil {
			return err
		}
		return e
	})
	if err, failed := compiled.(error); failed {
		panic(in.exception("XPathException", "%s", diag.Value(err.Error())))
	}
	if in.xpaths == nil {
		in.xpaths = &xpath.Context{}
	}
	return compiled.(*xpath.Expr), in.xpaths
}

func (in *Instance) selectNodes(from xmldoc.Node, path, manager value) []xmldoc.Node {
	e, context := in.xpath(path, manager)
	defer in.spendTimeSince(time.Now())
	nodes, err := e.Select(context, from, nil)
	if err != nil {
		panic(in.exception("XPathException", "%s", diag.Value(err.Error())))
	}
	in.allocate(16 * len(nodes))
	return nodes
}

func evaluate(in *Instance, a []value) value {
	e, context := in.xpath(a[1], a[2])
	if e.IsNodeSet() {
		return ofNodes(in.selectNodes(nodeOf(a[0]), a[1], a[2]))
	}
	defer in.spendTimeSince(time.Now())
	text, err := e.String(context, nodeOf(a[0]))
	switch {
	case err != nil:
		panic(in.exception("XPathException", "%s", diag.Value(err.Error())))
	case e.Type == xpath.Number:
		f, _ := dotnet.ParseDouble(text)
		return ofFloat(f).boxed(tDouble)
	case e.Type == xpath.Boolean:
		return ofBool(text == "true").boxed(tBool)
	}
	return ofString(strings.Clone(text))
}

func attributeAfter(element, previous xmldoc.Node) xmldoc.Node {
	if element.Valid() && element.Kind() == xmldoc.Element {
		for attribute := range element.Attributes() {
			if !previous.Valid() || attribute.Order() > previous.Order() {
				return attribute
			}
		}
	}
	return xmldoc.Node{}
}

// childrenNamed returns the child elements with a local name, or any if it is empty, in a namespace.
func (in *Instance) childrenNamed(a []value) (found []xmldoc.Node) {
	for child := nodeOf(a[0]).FirstChild(); child.Valid(); child = child.NextSibling() {
		in.spend(2)
		if name := child.Name(); child.Kind() == xmldoc.Element && (a[1].n == 0 || name.Local == a[1].string()) && name.Space == a[2].string() {
			found = append(found, child)
		}
	}
	return found
}

func firstNode(nodes []xmldoc.Node) xmldoc.Node {
	if len(nodes) == 0 {
		return xmldoc.Node{}
	}
	return nodes[0]
}

func moveTo(v value, n xmldoc.Node) value {
	if n.Valid() {
		v.object().data.(*navigator).node = n
	}
	return ofBool(n.Valid())
}

func nodeText(name string, of func(n xmldoc.Node) string) member {
	return member{"string " + name, func(in *Instance, a []value) value {
		s := of(nodeOf(a[0]))
		in.allocate(len(s))
		return ofString(strings.Clone(s))
	}}
}

func nodeNames() []member {
	return []member{
		nodeText("LocalName", func(n xmldoc.Node) string { return n.Name().Local }),
		nodeText("NamespaceURI", func(n xmldoc.Node) string { return n.Name().Space }),
		nodeText("Prefix", func(n xmldoc.Node) string { return n.Name().Prefix }),
	}
}

func navigatorMembers() []member {
	move := func(name string, step func(n xmldoc.Node) xmldoc.Node) member {
		return member{"bool MoveTo" + name + "()", func(_ *Instance, a []value) value { return moveTo(a[0], step(nodeOf(a[0]))) }}
	}
	typed := func(name string, t *typ) member {
		return member{t.name + " ValueAs" + name, func(in *Instance, a []value) value { return in.fromXML(t, ofString(nodeOf(a[0]).Text())) }}
	}
	clone := func(_ *Instance, a []value) value { return ofNode(nodeOf(a[0])) }
	firstAttribute := func(n xmldoc.Node) xmldoc.Node { return attributeAfter(n, xmldoc.Node{}) }
	return append(nodeNames(), []member{
		nodeText("Name", func(n xmldoc.Node) string { return n.Name().Qualified }),
		nodeText("Value", xmldoc.Node.Text),
		nodeText("OuterXml", navigatorMarkup),
		nodeText("InnerXml", func(n xmldoc.Node) string {
			if n.Kind() > xmldoc.Element {
				return n.Text()
			}
			var children []string
			for child := n.FirstChild(); child.Valid(); child = child.NextSibling() {
				children = append(children, navigatorMarkup(child))
			}
			if n.FirstElement() == n.FirstChild() {
				return strings.Join(children, "\r\n")
			}
			return strings.Join(children, "")
		}),
		typed("Int", tInt), typed("Long", tLong), typed("Double", tDouble), typed("Boolean", tBool), typed("DateTime", tDateTime),
		move("FirstChild", xmldoc.Node.FirstChild), move("Next", xmldoc.Node.NextSibling), move("Previous", xmldoc.Node.PreviousSibling),
		move("Parent", xmldoc.Node.Parent), move("Root", xmldoc.Node.Document), move("FirstAttribute", firstAttribute),
		move("NextAttribute", func(n xmldoc.Node) xmldoc.Node { return attributeAfter(n.Parent(), n) }),
		{"bool MoveToChild(string, string)", func(in *Instance, a []value) value { return moveTo(a[0], firstNode(in.childrenNamed(a))) }},
		{"bool MoveToAttribute(string, string)", func(_ *Instance, a []value) value {
			return moveTo(a[0], nodeOf(a[0]).Attr(a[2].string(), a[1].string()))
		}},
		{"bool HasChildren", func(_ *Instance, a []value) value { return ofBool(nodeOf(a[0]).FirstChild().Valid()) }},
		{"bool HasAttributes", func(_ *Instance, a []value) value { return ofBool(firstAttribute(nodeOf(a[0])).Valid()) }},
		{"bool IsEmptyElement", func(_ *Instance, a []value) value {
			return ofBool(nodeOf(a[0]).Kind() == xmldoc.Element && !nodeOf(a[0]).FirstChild().Valid() && !dom.HasEndTag(nodeOf(a[0])))
		}},
		{"XPathNodeType NodeType", func(_ *Instance, a []value) value { return ofInt(nodeType(nodeOf(a[0]))) }},
		{"string GetAttribute(string, string)", func(_ *Instance, a []value) value {
			if attribute := nodeOf(a[0]).Attr(a[2].string(), a[1].string()); attribute.Valid() {
				return ofString(strings.Clone(attribute.Text()))
			}
			return ofString("")
		}},
		{"XmlNameTable NameTable", func(*Instance, []value) value { return ofData(nil) }},
		{"Self Clone()", clone}, {"Self CreateNavigator()", clone},
		{"XPathNodeIterator  Select(string, [XmlNamespaceManager])", func(in *Instance, a []value) value { return ofNodes(in.selectNodes(nodeOf(a[0]), a[1], a[2])) }},
		{"Self  SelectSingleNode(string, [XmlNamespaceManager])", func(in *Instance, a []value) value {
			return ofNode(firstNode(in.selectNodes(nodeOf(a[0]), a[1], a[2])))
		}},
		{"XPathNodeIterator SelectChildren(string, string)", func(in *Instance, a []value) value { return ofNodes(in.childrenNamed(a)) }},
		{"XPathNodeIterator SelectChildren(XPathNodeType)", func(in *Instance, a []value) value {
			const all = 9
			return ofNodes(slices.DeleteFunc(in.selectNodes(nodeOf(a[0]), ofString("node()"), value{}), func(n xmldoc.Node) bool { return a[1].n != all && nodeType(n) != a[1].int() }))
		}},
		{"XmlReader ReadSubtree()", func(in *Instance, a []value) value {
			if nodeOf(a[0]).Kind() > xmldoc.Element {
				panic(in.exception("InvalidOperationException", "Operation is not valid due to the current position of the navigator."))
			}
			return newXMLReader(in, []value{in.NewDocument(xmldoc.Clone(nodeOf(a[0])))})
		}},
		{"object  Evaluate(string, [XmlNamespaceManager])", evaluate},
	}...)
}

// nodeType returns a node's XPathNodeType.
func nodeType(n xmldoc.Node) int {
	return [...]int{
		xmldoc.Document: 0, xmldoc.Element: 1, xmldoc.Attribute: 2, xmldoc.Namespace: 3, xmldoc.Text: 4, xmldoc.Instruction: 7, xmldoc.Comment: 8,
	}[n.Kind()]
}
