package csharp

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/dom"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// An XmlDocument is a tree of package dom. XPath runs on a snapshot of it, which serves until the document changes.

// xmlNode is the data of an XmlNode.
type xmlNode struct{ *dom.Node }

// unopened is the data of an XmlDocument from the host, until code looks inside. Many are only passed along.
type unopened struct{ document xmldoc.Node }

var nodeTypeNames = map[dom.Kind]string{
	dom.Element: "XmlElement", dom.Attribute: "XmlAttribute", dom.Text: "XmlText", dom.CDATA: "XmlCDataSection", dom.Comment: "XmlComment",
	dom.Instruction: "XmlProcessingInstruction", dom.Document: "XmlDocument", dom.Fragment: "XmlDocumentFragment",
	dom.Whitespace: "XmlWhitespace", dom.Declaration: "XmlDeclaration",
}

func isNode(v value) bool {
	switch v.Data().(type) {
	case xmlNode, unopened:
		return true
	}
	return false
}

// ofDOM returns the one object of a node, or null.
func ofDOM(n *dom.Node) value {
	if n == nil {
		return value{}
	}
	if n.Object == nil {
		names := nodeTypeNames
		if n.Owner.IsLinq {
			names = linqTypeNames
		}
		n.Object = &object{t: findType(names[n.Kind], 0), data: xmlNode{n}}
	}
	return value{ref: n.Object}
}

// domOf returns the node of an XmlNode, which must not be null.
func (in *Instance) domOf(v value) *dom.Node {
	o := in.notNull(v, "node").object()
	if waiting, ok := o.data.(unopened); ok {
		document := dom.NewDocument()
		document.Load(waiting.document)
		in.allocate(document.Size())
		o.data = xmlNode{document}
	}
	n := o.data.(xmlNode).Node
	n.Object = o // which is not yet so for a class that derives from XmlDocument
	return n
}

// copyFor copies the whole tree around the node, and its document, once for all the objects that lead there.
func (n xmlNode) copyFor(twin *object, all *twins) any {
	root, _ := n.Root()
	for _, top := range [...]*dom.Node{n.Owner, root} {
		if all.nodes[top] == nil {
			owner := all.nodes[n.Owner]
			if owner == nil {
				owner = n.Owner
			}
			top.Clone(owner, true, func(original, copied *dom.Node) { all.nodes[original] = copied })
		}
	}
	all.nodes[n.Node].Object = twin
	return xmlNode{all.nodes[n.Node]}
}

// NewDocument returns an XmlDocument that holds a document or an element. The node must never change.
func (in *Instance) NewDocument(n xmldoc.Node) Value {
	return Wrap(findType("XmlDocument", 0), unopened{n})
}

// NewNodes returns an XmlNodeList of copies of some nodes.
func (in *Instance) NewNodes(nodes []xmldoc.Node) Value {
	items := make([]value, len(nodes))
	for i, n := range nodes {
		document := dom.NewDocument()
		document.KeepsSpace = n.Kind() == xmldoc.Text
		items[i] = ofDOM(document.Load(n))
		in.allocate(document.Size())
	}
	return List(findType("XmlNodeList", 0), items)
}

// XML returns what an XmlNode holds at this moment: a document for an XmlDocument, an element for an XmlElement, and so on.
func (in *Instance) XML(v Value) (n xmldoc.Node, ok bool) {
	if waiting, ok := v.Data().(unopened); ok && waiting.document.Kind() == xmldoc.Document {
		return waiting.document, true
	}
	if !isNode(v) {
		return n, false
	}
	original := in.domOf(v)
	n = in.snapshot(original, original.Kind == dom.Element).Twins[original]
	return n, n.Valid()
}

// snapshot returns one that holds a node. If only what lies below that matters, it may hold no more.
func (in *Instance) snapshot(n *dom.Node, isBelowOnly bool) *dom.Snapshot {
	if kept := n.Frozen(); kept != nil {
		return kept
	}
	top := n
	if !isBelowOnly || !n.IsContainer() {
		top, _ = n.Root()
	}
	in.allocate(top.Size())
	s := top.Freeze()
	if s.Depth > xmldoc.MaxDepth {
		in.refuse(overLimit("the document nests deeper than the limit of %d elements", xmldoc.MaxDepth))
	}
	return s
}

// looksOnlyDown reports whether an XPath cannot leave the node that it starts at. It may say no when the answer is yes.
// A loop that edits each record and then selects within it would otherwise copy the whole document every time.
func looksOnlyDown(path string) bool {
	for _, upward := range [...]string{"..", "parent", "ancestor", "following", "preceding", "namespace::", "id(", "lang("} {
		if strings.Contains(path, upward) {
			return false
		}
	}
	quote := rune(0)
	for i, r := range path {
		switch {
		case r == quote:
			quote = 0
		case quote != 0:
		case r == '\'' || r == '"':
			quote = r
		case r == '/' && (i == 0 || strings.ContainsRune(" \t\r\n([,|=<>+-", rune(path[i-1]))):
			return false
		}
	}
	return true
}

// selectDOM is SelectNodes. The arguments are the node, the XPath and an optional XmlNamespaceManager.
func (in *Instance) selectDOM(a []value) (found []value) {
	from := in.domOf(a[0])
	s := in.snapshot(from, looksOnlyDown(a[1].string()))
	if !s.Twins[from].Valid() {
		return nil
	}
	for _, n := range in.selectNodes(s.Twins[from], a[1], a[2]) {
		original := s.Originals[n]
		if original == nil { // a node of the namespace axis
			original = from.Owner.New(dom.Fragment, dom.Name{}, "").Load(n)
		}
		found = append(found, ofDOM(original))
	}
	return found
}

func (in *Instance) parseXML(text string) xmldoc.Node {
	in.allocate(16 * len(text))
	parsed, err := xmldoc.ParseText(&xmldoc.Tree{}, strings.Clone(text))
	if err != nil {
		panic(in.exception("XmlException", "%s", diag.Value(err.Error())))
	}
	return parsed
}

// loadDocument replaces all that a document holds.
func (in *Instance) loadDocument(document *dom.Node, text string) {
	parsed := in.parseXML(text)
	document.Clear()
	if settings := dom.DeclarationOf(text); settings != "" {
		document.Append(dom.Declaration, dom.Name{Local: "xml"}, strings.Clone(settings))
	}
	document.Load(parsed)
	in.allocate(document.Size())
}

// setInnerXML parses markup with the namespaces that are in scope at a node, and makes it the node's content.
func (in *Instance) setInnerXML(n *dom.Node, markup string) {
	if n.Kind == dom.Document {
		in.loadDocument(n, markup)
		return
	}
	var around dom.Writer
	around.Start(dom.Name{Local: "r"})
	bindings := n.Bindings()
	for _, prefix := range slices.Sorted(maps.Keys(bindings)) {
		if bindings[prefix] != "" {
			around.Attribute(dom.NameOf(strings.TrimSuffix("xmlns:"+prefix, ":"), ""), bindings[prefix])
		}
	}
	around.Raw(markup)
	around.End(true)
	parsed := n.New(dom.Fragment, dom.Name{}, "").Load(in.parseXML(string(around.Text)).FirstElement())
	in.allocate(parsed.Size())
	if !n.IsContainer() {
		n.SetValue(parsed.InnerText())
		return
	}
	n.Clear()
	n.HasEndTag = true
	for parsed.First != nil {
		n.Insert(parsed.First, nil)
	}
}

// insert moves a node to before a child, or to the end if that is nil, unless XML forbids it.
func (in *Instance) insert(parent, child, before *dom.Node) value {
	switch {
	case !parent.IsContainer():
		panic(in.exception("InvalidOperationException", "The current node cannot contain other nodes."))
	case child.Owner != parent.Owner && child.Kind != dom.Document:
		panic(in.exception("ArgumentException", "The node to be inserted is from a different document context."))
	case child.Kind == dom.Attribute || child.Kind == dom.Document || parent.Kind == dom.Document && (child.Kind == dom.Text || child.Kind == dom.CDATA):
		panic(in.exception("InvalidOperationException", "The specified node cannot be inserted as the valid child of this node, because the specified node is the wrong type."))
	case before != nil && (before.Parent != parent || before.Kind == dom.Attribute):
		panic(in.exception("ArgumentException", "The reference node is not a child of this node."))
	case parent.Kind == dom.Document && child.Kind == dom.Element && parent.FirstElement() != nil:
		panic(in.exception("InvalidOperationException", "This document already has a 'DocumentElement' node."))
	}
	for around := parent; around != nil; around = around.Parent {
		in.spend(1)
		if around == child {
			panic(in.exception("ArgumentException", "Cannot insert a node or any ancestor of that node as a child of itself."))
		}
	}
	parent.Insert(child, before)
	return ofDOM(child)
}

// childOf returns a node that must be a child of another.
func (in *Instance) childOf(parent *dom.Node, child value) *dom.Node {
	n := in.domOf(child)
	if n.Parent != parent || n.Kind == dom.Attribute {
		panic(in.exception("ArgumentException", "The node to be removed is not a child of this node."))
	}
	return n
}

// xmlName reads the arguments (name), (name, namespace) or (prefix, local name, namespace).
func (in *Instance) xmlName(args []value) dom.Name {
	args = slices.DeleteFunc(slices.Clone(args), func(v value) bool { return !v.given() })
	qualified, space := args[0].string(), ""
	if len(args) > 1 {
		space = args[len(args)-1].string()
	}
	if len(args) == 3 {
		qualified = dom.Name{Prefix: qualified, Local: args[1].string()}.Qualified()
	}
	if !dom.IsName(qualified) {
		panic(in.exception("XmlException", "'%s' is not a valid name in XML.", diag.Value(qualified)))
	}
	return dom.NameOf(strings.Clone(qualified), strings.Clone(space))
}

func (in *Instance) newNode(owner *dom.Node, kind dom.Kind, name dom.Name, text string) *dom.Node {
	in.allocate(dom.NodeSize + len(text))
	return owner.New(kind, name, strings.Clone(text))
}

// liveList is the data of ChildNodes or Attributes, which follow the changes of the node that is their one item.
type liveList struct{ isAttributes bool }

// liveNodes yields the nodes of a list. As in .NET, removing the current child ends it.
func (in *Instance) liveNodes(list *object) iter.Seq2[int, value] {
	return func(yield func(int, value) bool) {
		parent := in.domOf(list.items[0])
		if list.data.(liveList).isAttributes {
			for i := 0; i < len(parent.Attributes) && yield(i, ofDOM(parent.Attributes[i])); {
				i++
			}
			return
		}
		i := 0
		for child := parent.First; child != nil && yield(i, ofDOM(child)); child = child.Next {
			i++
		}
	}
}

// childIndex remembers the children of one node, since loops ask for ChildNodes.Count and ChildNodes[i] in every round.
type childIndex struct {
	parent   *dom.Node
	version  int
	children []*dom.Node
}

// listed returns the nodes of a live list as they are now, and false for any other list.
func (in *Instance) listed(list value) (nodes []*dom.Node, isLive bool) {
	live, isLive := list.Data().(liveList)
	if !isLive {
		return nil, false
	}
	parent := in.domOf(list.Items()[0])
	if live.isAttributes {
		return parent.Attributes, true
	}
	const few = 32
	if kept := in.children; kept.parent == parent && kept.version == parent.Version {
		return kept.children, true
	}
	for child := parent.First; child != nil; child = child.Next {
		nodes = append(nodes, child)
	}
	in.spend(len(nodes) / 2)
	if len(nodes) > few {
		in.children = childIndex{parent, parent.Version, nodes}
	}
	return nodes, true
}
