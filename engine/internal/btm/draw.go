package btm

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Draw returns a map's trees, functoids and links. It compiles nothing and does without a schema that does not load,
// so it also shows maps that cannot run.
func Draw(path string, o Options) (*Graph, error) {
	d, err := readDocument(o.Files, path)
	if err != nil {
		return nil, err
	}
	// Visual Studio writes a map as one line, whose columns would otherwise be counted anew for each link and functoid.
	d.source.Cursor = new(diag.Cursor)
	graph := &Graph{Pages: make([]Page, len(d.pages)), Settings: map[string]string{}}
	graph.CustomXSLT, _ = d.custom("XsltPath")
	for setting := range d.root.Attributes() {
		graph.Settings[setting.Name().Local] = setting.Text()
	}
	d.attach(d.drawnSide(&graph.Source, o, "SrcTree", "LinkFrom"), d.drawnSide(&graph.Target, o, "TrgTree", "LinkTo"))
	tree := &drawnTree{
		testsNamespaces: d.setting("IgnoreNamespacesForLinks", "No"), constants: d.spelledConstants(),
		made: make(map[*node]*TreeNode, len(d.links)), byID: make(map[string]*TreeNode, len(d.links)),
	}
	if graph.Source.Fault == "" {
		graph.Source.Root = tree.newNode(d.from, nil, "s")
	}
	if graph.Target.Fault == "" {
		graph.Target.Root = tree.newNode(d.to, nil, "t")
	}
	for i, name := range d.pages {
		graph.Pages[i].Name = name
	}
	drawn := d.drawLinks(graph, tree)
	for _, s := range d.shapes {
		page := &graph.Pages[s.page]
		page.Functoids = append(page.Functoids, d.drawShape(s, drawn))
	}
	return graph, nil
}

// drawnSide loads one side. If that fails it notes why, and returns a root with nothing in it.
func (d *document) drawnSide(tree *Tree, o Options, tag, linkEnd string) side {
	loaded, err := d.loadSide(o, tag, linkEnd)
	if err != nil {
		tree.Fault = diag.From(err)[0].Message
		return side{root: &schema.Element{Name: &xmldoc.Name{}, Type: &schema.Type{}}}
	}
	tree.File = loaded.root.Schema.Path
	roots, isWrapped := loaded.parts()
	tree.IsWrapped = isWrapped
	for _, root := range roots {
		part := Part{File: tree.File, Name: root.Name.Local, Namespace: root.Name.Space}
		if isWrapped {
			part.File = root.Location.File
		}
		tree.Parts = append(tree.Parts, part)
	}
	return loaded
}

// spelledConstants returns the entry of each target node that has a constant.
func (d *document) spelledConstants() map[*node]spelledConstant {
	entries := map[*node]spelledConstant{}
	for _, element := range d.constants() {
		entry := spelledConstant{value: element.AttrText("value"), path: element.AttrText("Query")}
		target, stale := resolve(d.to, entry.path, "target")
		if stale != nil {
			target = d.findMoved(d.to, entry.path)
		}
		if target != nil && entry.value != "" {
			entries[target] = entry
		}
	}
	return entries
}

// drawLinks adds the links to their pages, and returns what it has made of each.
func (d *document) drawLinks(graph *Graph, tree *drawnTree) map[*link]*GraphLink {
	// A link that closes a circle has been cut from its functoid, but is still drawn from it.
	shapes := map[string]*shape{}
	for _, s := range d.shapes {
		shapes[s.id] = s
	}
	end := func(written string, n *node, side Tree) (id, name string) {
		switch s := shapes[written]; {
		case s != nil:
			return "f" + s.id, cmp.Or(s.element.AttrText("Label"), s.name())
		case n != nil && side.Root != nil:
			found := tree.find(n)
			return found.ID, found.String()
		}
		return "", readablePath(written)
	}
	counts := make([]int, len(d.pages))
	for _, l := range d.links {
		counts[l.page]++
	}
	for i, count := range counts {
		graph.Pages[i].Links = slices.Grow(graph.Pages[i].Links, count)
	}
	drawn := make(map[*link]*GraphLink, len(d.links))
	for _, l := range d.links {
		attribute := l.element.AttrText
		made := GraphLink{
			ID: "l" + l.id, Label: attribute("Label"), Location: d.source.Locate(l.element.Span()),
			Copies: attribute("Compiler-Copy-Directive"), Levels: attribute("Compiler-Directive"),
		}
		made.From, made.FromName = end(attribute("LinkFrom"), l.source, graph.Source)
		made.To, made.ToName = end(attribute("LinkTo"), l.target, graph.Target)
		page := &graph.Pages[l.page]
		page.Links = append(page.Links, made)
		drawn[l] = &page.Links[len(page.Links)-1]
	}
	return drawn
}

// readablePath names the end of a link that leads nowhere.
func readablePath(written string) string {
	var names []string
	for _, s := range parsePath(written) {
		if s.attribute {
			s.label = "@" + s.label
		}
		names = append(names, s.label)
	}
	return cmp.Or(strings.Join(names, "/"), "functoid "+written)
}

func (d *document) drawShape(s *shape, links map[*link]*GraphLink) GraphFunctoid {
	f := GraphFunctoid{
		ID: "f" + s.id, Name: s.name(), Label: s.element.AttrText("Label"), Comments: s.element.AttrText("Comments"),
		FID: attrInt(s.element, "Functoid-FID"), Category: "custom",
		X: attrInt(s.element, "X-Cell"), Y: attrInt(s.element, "Y-Cell"), Location: d.source.Locate(s.element.Span()),
	}
	if s.kind != nil {
		f.FID = s.kind.FID
		f.Category = string(s.kind.Category)
	}
	if s.is(functoid.Script) {
		f.Script = d.drawScript(s)
	}
	if s.is(functoid.TableLooping) {
		f.Table = drawTable(s)
	}
	for _, in := range s.inputs {
		if in.link == nil {
			f.Inputs = append(f.Inputs, GraphInput{IsConstant: true, Text: in.constant})
		} else {
			link := cmp.Or(links[in.link], &GraphLink{})
			f.Inputs = append(f.Inputs, GraphInput{Link: link.ID, Text: cmp.Or(link.FromName, "(not connected)")})
		}
	}
	return f
}

func (d *document) drawScript(s *shape) *GraphScript {
	elements := descend(s.element, "ScripterCode", "Script")
	if len(elements) == 0 {
		return &GraphScript{}
	}
	element, language := elements[0], elements[0].AttrText("Language")
	if s.script != nil {
		element, language = s.script.element, s.script.language
	}
	return &GraphScript{
		Language: language, Text: element.Text(), Location: d.source.Locate(element.Span()),
		Assembly: element.AttrText("Assembly"), Class: element.AttrText("Class"), Method: element.AttrText("Function"),
	}
}

func drawTable(s *shape) *GraphTable {
	table := &GraphTable{}
	for _, grid := range descend(s.element, "TableLoopingData") {
		table.IsGated = strings.EqualFold(grid.AttrText("Gated"), "Yes")
		for _, row := range descend(grid, "Row") {
			var cells []int
			for _, column := range descend(row, "Column") {
				guid := column.AttrText("Value")
				cells = append(cells, slices.IndexFunc(s.inputs, func(in input) bool { return guid != "" && strings.EqualFold(in.element.AttrText("Guid"), guid) }))
			}
			table.Rows = append(table.Rows, cells)
		}
	}
	return table
}

// describe names an input for a reader: a quoted constant, a source path or a functoid's name.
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
