package panes

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/ui"
)

func xmlView(s *scene.Scene, at scene.Spot, m *inspect.Message) g.Node {
	lines := selection.LinesOf(s, m)
	if len(lines.Nodes) == 0 {
		if m.Role != "" {
			return ui.Empty(selection.TitleOf(m.Row), "These lines only pad the file, and give no message.")
		}
		return ui.Empty("No XML", "Nothing of this message could be read, or its map wrote nothing.")
	}
	ties := selection.TiesIn(s, at.Stage, at.Row)
	selected := -1
	if at.Node >= 0 {
		selected = lines.LineOf(at.Node)
	}
	return s.List(ui.List{Name: scene.XMLList, Class: "xml", Label: "XML of " + selection.TitleOf(m.Row), Selectable: true, Selected: selected, Height: 20, Rows: len(lines.Nodes), Row: func(line int) g.Node {
		node, closes := lines.Nodes[line], lines.Nodes[line] < 0
		if closes {
			node = ^node
		}
		n := &m.Nodes[node]
		class := ties.ClassOf(node)
		return h.Div(ui.Option(scene.XMLList, line, line == selected), ui.Does(selection.SelectNode{Node: node}), g.Text(strings.Repeat("  ", min(n.Depth, 40))),
			h.Span(h.Data("link", selection.LinkOf(scene.Spot{Stage: at.Stage, Row: at.Row, Node: node})), g.If(class != "", h.Class(class)), markup(at, m, ties, node, closes)))
	}})
}

func markup(at scene.Spot, m *inspect.Message, ties selection.Ties, node int, closes bool) g.Node {
	n := &m.Nodes[node]
	switch {
	case closes:
		return g.Text("</" + n.Name + ">")
	case n.Kind == inspect.Text:
		return h.B(ui.UserText(n.Value))
	case n.Kind == inspect.Comment:
		return h.I(g.Text("<!--"), ui.UserText(n.Value), g.Text("-->"))
	case n.Kind == inspect.Instruction:
		return h.I(g.Text("<?"+n.Name+" "), ui.UserText(n.Value), g.Text("?>"))
	}
	const mostAttributes = 200
	parts := g.Group{g.Text("<" + n.Name)}
	for i := node + 1; i < n.End && selection.IsInTag(&m.Nodes[i]) && i-node <= mostAttributes; i++ {
		a := &m.Nodes[i]
		parts = append(parts, g.Text(" "), h.Span(ui.Does(selection.SelectNode{Node: i}), h.Data("link", selection.LinkOf(scene.Spot{Stage: at.Stage, Row: at.Row, Node: i})),
			h.Class(ui.Classes("attribute", map[string]bool{"lit": ties.ClassOf(i) == "lit", "sways": ties.ClassOf(i) == "sways", "namespace": a.Kind == inspect.Namespace})),
			g.Text(a.Name+`="`), h.B(ui.UserText(a.Value)), g.Text(`"`)))
	}
	switch {
	case n.Kind == inspect.Record:
		return append(parts, g.Text(">"))
	case n.Value == "":
		return append(parts, g.Text("/>"))
	}
	return append(parts, g.Text(">"), h.B(ui.UserText(n.Value)), g.Text("</"+n.Name+">"))
}

func propertiesView(_ *scene.Scene, _ scene.Spot, m *inspect.Message) g.Node {
	if !m.LacksUnreadProperties() {
		return propertyTable(m.Properties)
	}
	return g.Group{
		h.Div(h.Class("banner"), h.P(g.Text("In a file this large, a group passes on only the properties that the pipeline uses. Earlier stages show them all."))),
		g.If(len(m.Properties) > 0, propertyTable(m.Properties)),
	}
}

func propertyTable(all []inspect.Property) g.Node {
	if len(all) == 0 {
		return ui.Empty("No properties", "Only messages have a context. What a header promotes appears on each of them.")
	}
	// BizTalk's own are the least telling.
	isBuiltIn := func(p inspect.Property) bool {
		return strings.HasPrefix(p.Namespace, "http://schemas.microsoft.com/BizTalk/")
	}
	properties := slices.DeleteFunc(slices.Clone(all), isBuiltIn)
	properties = append(properties, slices.DeleteFunc(slices.Clone(all), func(p inspect.Property) bool { return !isBuiltIn(p) })...)
	return table("properties", "Properties", []string{"Property", "Value", "From"}, g.Map(properties, func(p inspect.Property) g.Node {
		return h.Tr(
			h.Td(h.Title(p.Namespace), breakable(p.Name), g.If(p.Promoted, g.Group{g.Text(" "), ui.Span("tag accent", "promoted")})),
			h.Td(h.Class("value"), h.Title(ui.Shorten(p.Value, 2000)), ui.UserText(ui.Shorten(p.Value, 80))), h.Td(h.Class("origin"), g.Text(p.Origin)))
	}))
}

func table(id, label string, columns []string, rows g.Node) g.Node {
	titles := g.Map(columns, func(title string) g.Node { return h.Th(g.Text(title)) })
	return h.Div(h.Class("scroll"), h.TabIndex("0"), h.Role("group"), h.Aria("label", label),
		h.Table(h.ID(id), h.Class("table"), h.THead(h.Tr(titles)), h.TBody(rows)))
}

// breakable lets a name such as BTS.MessageType break after its dot.
func breakable(name string) g.Node {
	return g.Map(strings.SplitAfter(name, "."), func(part string) g.Node { return g.Group{ui.UserText(part), h.Wbr()} })
}
