package xlang

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/csharp"
	expr "github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// maxPaths bounds the compiled paths that a run keeps, since a loop may put its counter in each.
const maxPaths = 1000

func (r *run) compilePath(text string) *xpath.Expr {
	if path := r.paths[text]; path != nil {
		return path
	}
	path, err := xpath.Compile(text, xpath.Env{})
	if err != nil {
		r.throwNew(r.library.xpathSelect, "%s is not valid XPath: %s", diag.Value(text), diag.Value(diag.From(err)[0].Message))
	}
	if len(r.paths) == maxPaths {
		clear(r.paths)
	}
	r.paths[text] = path
	return path
}

// subject is the first argument of xpath: a message or a part, or else an expression that gives an XmlDocument.
type subject struct {
	reference
	// args are the path, and then the subject if it is an expression.
	args []expr.Expr
}

func (c *compiler) subjectOf(call *expr.CallExpr) subject {
	if len(call.Args) != 2 {
		panic(invalid("xpath takes a message and a path"))
	}
	if ref, ok := c.referenceIn(call.Args[0]); ok {
		return subject{reference: ref, args: call.Args[1:]}
	}
	return subject{args: []expr.Expr{call.Args[1], call.Args[0]}}
}

// resolve returns the message that holds the subject at its index, and the path.
func (s subject) resolve(m *csharp.Machine, args []csharp.Value) (*draft, *xpath.Expr) {
	r := runOf(m)
	path := r.compilePath(m.ToString(args[0]))
	if s.variable != nil {
		return s.in(m), path
	}
	holder := &draft{name: "the subject of xpath", parts: []part{{typ: &partType{}}}}
	holder.assign(r, 0, args[1])
	return holder, path
}

func (c *compiler) xpathForm(call *expr.CallExpr) *csharp.Form {
	s := c.subjectOf(call)
	isInserted := c.inserted[call]
	return &csharp.Form{
		Args: s.args,
		// Given to String.Format or the like, it is one of the values and not the array of them.
		Converts: func(to *csharp.Type) bool { return to.FullName() != "System.Object[]" },
		Get: func(m *csharp.Machine, want *csharp.Type, args []csharp.Value) csharp.Value {
			holder, path := s.resolve(m, args)
			result := runOf(m).query(path, holder.document(runOf(m), s.index), want, m.ToString(args[0]))
			if isInserted && result.IsNull() {
				return m.NewNodes(nil)
			}
			return result
		},
		Set: func(m *csharp.Machine, args []csharp.Value, value csharp.Value) {
			holder, path := s.resolve(m, args)
			holder.update(runOf(m), s.index, path, m.ToString(args[0]), value)
		},
	}
}

// query evaluates a path, and converts the result to the type that receives it.
func (r *run) query(path *xpath.Expr, document xmldoc.Node, want *csharp.Type, written string) csharp.Value {
	l, m := &r.library, r.machine
	if !path.IsNodeSet() {
		value := r.scalar(path, document)
		if want == l.object {
			return value
		}
		return m.Convert(value, want)
	}
	nodes, err := path.Select(&r.selecting, document, nil)
	switch {
	case err != nil:
		r.throw(err)
	case want == l.nodes, want == l.object && len(nodes) > 0 && isContainer(nodes[0]):
		return m.NewNodes(nodes)
	case len(nodes) == 0 && !want.IsValue():
		return csharp.Value{}
	case len(nodes) == 0:
		r.throwNew(l.xpathSelect, "%s selects nothing", diag.Value(written))
	case want == l.object:
		return csharp.String(nodes[0].Text())
	case l.document.IsA(want):
		return m.NewDocument(partOf(r.element(nodes[0], written)).Tree)
	case !isContainer(nodes[0]):
		return m.FromXMLText(nodes[0].Text(), want)
	}
	// BizTalk gives an element to XmlSerializer, which takes only <string> for a string: text needs string(…).
	if want == l.text && rootOf(nodes[0]).Name().Local != "string" {
		r.throwNew(l.invalidOperation, "%s selects an element, which is not a string; put string(…) around the path", diag.Value(written))
	}
	return m.Deserialize(partOf(nodes[0]).Tree, want)
}

func isContainer(n xmldoc.Node) bool {
	return n.Kind() == xmldoc.Element || n.Kind() == xmldoc.Document
}

func (r *run) scalar(path *xpath.Expr, document xmldoc.Node) (value csharp.Value) {
	c := &r.selecting
	err := c.Try(document, func() {
		switch path.Type {
		case xpath.Number:
			value = csharp.Float(path.AsNumber(c, document))
		case xpath.Boolean:
			value = csharp.Bool(path.AsBool(c, document))
		default:
			value = csharp.String(path.AsString(c, document))
		}
	})
	if err != nil {
		r.throw(err)
	}
	return value
}

func (r *run) element(node xmldoc.Node, written string) xmldoc.Node {
	if !isContainer(node) {
		r.throwNew(r.library.xpathSelect, "%s selects no element, so no message can be made of it", diag.Value(written))
	}
	return node
}

// extraction is Message = xpath(…), which makes a message of the first element that is selected.
func (c *compiler) extraction(to reference, call *expr.CallExpr) *csharp.Form {
	s := c.subjectOf(call)
	return effectForm(func(m *csharp.Machine, args []csharp.Value) {
		r := runOf(m)
		holder, path := s.resolve(m, args)
		var node xmldoc.Node
		if path.IsNodeSet() {
			node = r.first(path, holder.document(r, s.index))
		}
		if !node.Valid() {
			r.throwNew(r.library.xpathSelect, "%s selects no element, so no message can be made of it", diag.Value(m.ToString(args[0])))
		}
		to.in(m).parts[to.index].setContent(message.PartOf(r.element(node, m.ToString(args[0]))))
	}, s.args...)
}

// update is xpath(…) = value. Text replaces the content of the selected node, and nodes are added to its children.
func (m *draft) update(r *run, index int, path *xpath.Expr, written string, value csharp.Value) {
	if !path.IsNodeSet() {
		r.throwNew(r.library.xpathUpdate, "%s cannot be set, because it selects no node", diag.Value(written))
	}
	nodes, isXML := r.nodesOf(value)
	if !isXML {
		m.setText(r, index, path, written, r.xmlText(value, ""))
		return
	}
	document := m.document(r, index)
	target := m.target(r, index, path, written, document)
	if target.Kind() != xmldoc.Element {
		r.throwNew(r.library.xpathUpdate, "%s cannot be given nodes, because it selects no element", diag.Value(written))
	}
	m.replace(r, index, withChildren(document, target, nodes))
}

// nodesOf returns the XML that a value stands for, unless it is text or another simple value.
func (r *run) nodesOf(value csharp.Value) (nodes []xmldoc.Node, isXML bool) {
	switch from := value.Data().(type) {
	case *draft:
		return []xmldoc.Node{from.document(r, 0).FirstElement()}, true
	case *partRef:
		return []xmldoc.Node{from.message.document(r, from.index).FirstElement()}, true
	}
	if value.IsNull() || value.Type() == r.library.text || value.Type().IsValue() {
		return nil, false
	}
	items := []csharp.Value{value}
	if value.Type().IsA(r.library.nodes) {
		items = value.Items()
	}
	for _, item := range items {
		nodes = append(nodes, rootOf(r.machine.Serialize(item)))
	}
	return nodes, true
}

// withChildren copies a document, and adds some nodes after the children of one of its elements.
func withChildren(document, parent xmldoc.Node, added []xmldoc.Node) xmldoc.Node {
	var ancestors []xmldoc.Node
	for n := parent; n.Valid(); n = n.Parent() {
		ancestors = append(ancestors, n)
	}
	tree := &xmldoc.Tree{}
	var copyChildren func(of xmldoc.Node)
	copyChildren = func(of xmldoc.Node) {
		for child := of.FirstChild(); child.Valid(); child = child.NextSibling() {
			if !slices.Contains(ancestors, child) {
				tree.Copy(child)
				continue
			}
			tree.Open(child.Name())
			for declaration := range child.Declarations() {
				tree.Declare(declaration.Name(), declaration.Text())
			}
			for attribute := range child.Attributes() {
				tree.Attribute(attribute.Name(), attribute.Text())
			}
			copyChildren(child)
			tree.Close()
		}
		if of == parent {
			for _, node := range added {
				tree.Copy(node)
			}
		}
	}
	copied := tree.OpenDocument()
	copyChildren(document)
	tree.Close()
	return copied
}
