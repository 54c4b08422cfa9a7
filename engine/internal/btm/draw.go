package btm

import (
	"strconv"
	"strings"
)

// drawnNodes is about how many nodes of a tree are drawn before only the linked ones are.
const drawnNodes = 2000

// Draw returns a map's trees, functoids and links. It compiles nothing, so it also shows maps that cannot run.
func Draw(path string, o Options) (*Graph, error) {
	d, err := readDocument(o.Files, path)
	if err != nil {
		return nil, err
	}
	source, target, err := d.loadSides(o)
	if err != nil {
		return nil, err
	}
	d.attach(source, target)
	graph := &Graph{Pages: make([]Page, len(d.pages))}
	graph.CustomXSLT, _ = d.custom("XsltPath")
	ids := map[*node]string{}
	drawTree(&graph.Source, "s", d.from, 0, ids)
	drawTree(&graph.Target, "t", d.to, 0, ids)
	for i, name := range d.pages {
		graph.Pages[i].Name = name
	}
	for _, s := range d.shapes {
		page := &graph.Pages[s.page]
		page.Functoids = append(page.Functoids, d.drawShape(s))
	}
	for _, l := range d.links {
		page := &graph.Pages[l.page]
		page.Links = append(page.Links, GraphLink{
			From: ids[l.source] + l.fromShape.drawnID(), To: ids[l.target] + l.toShape.drawnID(),
			Label: l.element.AttrText("Label"), Location: d.source.Locate(l.element.Span()),
		})
	}
	return graph, nil
}

// drawTree adds the rows for a node and those below it, and records their IDs, which begin with side.
func drawTree(rows *[]TreeNode, side string, n *node, depth int, ids map[*node]string) {
	ids[n] = side + strconv.Itoa(len(*rows))
	row := TreeNode{ID: ids[n], Name: n.label, Kind: "group", Depth: depth, Linked: n.linked, Optional: n.optional, Repeats: n.repeats}
	switch {
	case n.kind == attributeNode:
		row.Kind = "attribute"
	case n.isField():
		row.Kind = "field"
	case n.kind == elementNode:
		row.Kind = "record"
	}
	if n.constant != nil {
		row.Constant = *n.constant
	}
	*rows = append(*rows, row)
	// A recursive type has no end, so it is unfolded only as far as links reach.
	if !n.linked && n.kind == elementNode && n.recurs() {
		return
	}
	children := n.childNodes()
	if n.equivalent != nil {
		// The variants repeat the element's content, so its own children are drawn only if a link needs them.
		children = []*node{n.equivalent}
		for _, child := range n.childNodes() {
			if child.linked {
				children = append(children, child)
			}
		}
	}
	for _, child := range children {
		if child.linked || len(*rows) < drawnNodes {
			drawTree(rows, side, child, depth+1, ids)
		}
	}
}

func (s *shape) drawnID() string {
	if s == nil {
		return ""
	}
	return "f" + s.id()
}

func (d *document) drawShape(s *shape) GraphFunctoid {
	f := GraphFunctoid{
		ID: s.drawnID(), Name: s.name(), Label: s.element.AttrText("Label"), Category: "custom",
		X: attrInt(s.element, "X-Cell"), Y: attrInt(s.element, "Y-Cell"), Location: d.source.Locate(s.element.Span()),
	}
	if s.kind != nil {
		f.Category = string(s.kind.Category)
	}
	if s.script != nil {
		f.Language, f.Script = s.script.language, strings.TrimRight(s.script.text, " \t\n")
	}
	if s.isWrittenIn(externalAssembly) {
		f.Script = s.script.element.AttrText("Class") + "." + s.script.element.AttrText("Function")
	}
	for _, in := range s.inputs {
		f.Inputs = append(f.Inputs, in.describe())
	}
	return f
}

func (in input) describe() string {
	switch {
	case in.link == nil:
		return strconv.Quote(in.constant)
	case in.shape() != nil:
		return in.shape().name()
	case in.node() != nil:
		return in.node().String()
	}
	return "(not connected)"
}
