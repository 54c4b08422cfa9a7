package mapper

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/drawing"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
)

// detail shows the selected item, with the controls that change it.
func detail(s *scene.Scene, marks drawing.Marks) g.Node {
	graph, id := graphOf(s), s.View.Map.Item
	f, functoidPage := functoidOf(graph, id)
	link, linkPage := linkOf(graph, id)
	node := graph.Node(id)
	var d panel
	switch {
	case len(s.View.Map.Also) > 0:
		d = severalPanel(s)
	case f != nil && functoidPage == pageIndex(s):
		d = functoidPanel(s, f)
	case link != nil && linkPage == pageIndex(s):
		d = linkPanel(s, link)
	case node != nil:
		d = nodePanel(s, node)
	default:
		return nil
	}
	isLocked := s.IsLocked(s.Tab())
	return h.Section(h.ID(d.kind), h.Class("map-detail"), h.Aria("label", "Details of the selection"),
		ui.Box("title", h.H3(ui.UserText(d.title)), h.Span(h.Class("hint"), ui.UserText(d.about)),
			ui.Box("tools", g.If(!isLocked, d.tools), ui.IconButton("close", "Select nothing", h.ID("map-deselect"), ui.Does(SelectInDrawing{})))),
		said(marks[id]),
		h.FieldSet(h.Class("parts"), g.If(isLocked, h.Disabled()), d.parts))
}

// panel is the details of one kind of selection. Its kind is the ID of its element.
type panel struct {
	kind, title, about string
	tools, parts       g.Group
}

// said shows an item's value and its notes.
func said(mark drawing.Mark) g.Node {
	tone := ui.Classes("said", map[string]bool{"bad": slices.Contains(mark.Classes, faulty), "warn": slices.Contains(mark.Classes, doubtful)})
	return g.Group{
		g.Map(mark.Notes[:min(len(mark.Notes), 3)], func(note string) g.Node { return h.P(h.Class(tone), ui.UserText(note)) }),
		g.If(mark.HasValue, h.P(h.ID("map-value"), h.Class("pair"), h.Span(g.Text("Value")), h.Code(ui.UserText(mark.Value)))),
	}
}

func linkButton(id, label string) g.Node {
	return ui.IconButton("link", label, h.ID("map-start-link"), h.Aria("keyshortcuts", "L"), ui.Does(StartLink{Item: id}))
}

func duplicateButton() g.Node {
	return ui.IconButton("samples", "Duplicate", h.ID("map-duplicate"), h.Aria("keyshortcuts", "Control+D"), ui.Does(DuplicateFunctoids{}))
}

func copyButton() g.Node {
	return ui.Button("button quiet small", h.ID("map-copy"), h.Title("Copy, to paste on any page of any map"), h.Aria("keyshortcuts", "Control+C"),
		ui.Does(CopyFunctoids{}), g.Text("Copy"))
}

func deleteButton() g.Node {
	return ui.IconButton("bin", "Delete", h.ID("map-delete"), h.Aria("keyshortcuts", "Delete"), ui.Does(DeleteInDrawing{}))
}

// jump is a text that selects an item.
func jump(id, text string) g.Node {
	if id == "" {
		return h.Span(h.Class("gone"), ui.UserText(text))
	}
	return ui.Button("jump", h.Title(inspect.Visible(text)), ui.Does(SelectInDrawing{Items: []string{id}, Reveals: true}), ui.UserText(lastSteps(text)))
}

// lastSteps shortens a long path from its start.
func lastSteps(path string) string {
	steps := strings.Split(path, "/")
	if len(steps) <= 3 {
		return path
	}
	return "…/" + strings.Join(steps[len(steps)-2:], "/")
}

func severalPanel(s *scene.Scene) panel {
	return panel{
		kind: "map-several", title: ui.Plural(len(selected(s)), "item"),
		tools: g.Group{copyButton(), duplicateButton(), deleteButton()}, parts: g.Group{pageMenu(s)},
	}
}

func nodePanel(s *scene.Scene, node *inspect.TreeNode) panel {
	facts := []string{cmp.Or(node.Type, string(node.Kind))}
	if node.Optional {
		facts = append(facts, "optional")
	}
	if node.Repeats {
		facts = append(facts, "repeats")
	}
	var constant g.Node
	if isTarget(node.ID) && node.HasText {
		constant = labelled("Constant", textField(node.ID, "value", node.Constant, SetNodeValue{Item: node.ID}, h.Placeholder("None; <empty> writes an empty node")))
	}
	return panel{
		kind: "map-node", title: lastSteps(node.String()), about: strings.Join(facts, ", "),
		tools: g.Group{linkButton(node.ID, "Link this node")}, parts: g.Group{linkList(s, node.ID), constant},
	}
}

// linkList lists the links into a target node, or out of any other item, on every page.
func linkList(s *scene.Scene, id string) g.Node {
	const most = 30
	var entries g.Group
	for number, page := range graphOf(s).Pages {
		for _, link := range linksAt(page, id) {
			if link.To == id && isFunctoid(id) || len(entries) == most {
				continue
			}
			word, far := "To", link.ToName
			if link.To == id {
				word, far = "From", link.FromName
			}
			entries = append(entries, h.Li(h.Class("pair"), h.Span(g.Text(word)), jump(link.ID, far),
				g.If(number != pageIndex(s), h.Span(h.Class("tag accent"), ui.UserText("on the page "+page.Name))),
				ui.IconButton("close", "Delete the link with "+far, ui.Does(DeleteInDrawing{Item: link.ID}))))
		}
	}
	return g.If(len(entries) > 0, h.Ul(h.Class("ends"), entries))
}

var (
	copyChoices  = []ui.Choice{{Label: "Its text"}, {Value: "CopyName", Label: "Its name"}, {Value: "CopyMixed", Label: "All the text inside it"}}
	levelChoices = []ui.Choice{{Label: "Flatten"}, {Value: "TopDown", Label: "Match from the top"}, {Value: "BottomUp", Label: "Match from the bottom"}}
)

func linkPanel(s *scene.Scene, link *inspect.Link) panel {
	set := func(property author.MapProperty) SetLinkProperty {
		return SetLinkProperty{Item: link.ID, Property: string(property)}
	}
	end := func(word, id, name string) g.Node { return h.Li(h.Class("pair"), h.Span(g.Text(word)), jump(id, name)) }
	return panel{
		kind: "map-link", title: "Link", tools: g.Group{linkButton(link.ID, "Move an end of this link"), deleteButton()},
		parts: g.Group{
			h.Ul(h.Class("ends"), end("From", link.From, link.FromName), end("To", link.To, link.ToName)),
			ui.Box("pairs",
				labelled("Label", textField(link.ID, "label", link.Label, set(author.MapLabel))),
				g.If(isSource(link.From), labelled("Copies", menu(link.ID, "copies", copyChoices, link.Copies, set(author.CopyDirective)))),
				g.If(isSource(link.From) && isTarget(link.To), labelled("Levels", menu(link.ID, "levels", levelChoices, link.Levels, set(author.LevelDirective)))),
				pageMenu(s)),
		},
	}
}

func functoidPanel(s *scene.Scene, f *inspect.Functoid) panel {
	kind := kindOf(*f)
	set := func(property author.MapProperty) SetFunctoidProperty {
		return SetFunctoidProperty{Item: f.ID, Property: string(property)}
	}
	var inputs g.Group
	for i := range f.Inputs {
		inputs = append(inputs, inputRow(f, i, kind.InputName(i)))
	}
	var adding g.Node
	if len(f.Inputs) < kind.Max {
		adding = ui.Box("actions", ui.Button("button quiet small", h.ID("map-add-constant"), ui.Does(AddFunctoidConstant{Item: f.ID}), ui.Icon("add"), g.Text("Constant")),
			g.If(len(f.Inputs) == 0, ui.Span("hint", "or drag a link here")))
	}
	return panel{
		kind: "functoid", title: f.Name, about: kind.About, tools: g.Group{copyButton(), linkButton(f.ID, "Link this functoid"), duplicateButton(), deleteButton()},
		parts: g.Group{
			g.Iff(f.Script != nil, func() g.Node { return scriptForm(s, f) }),
			ui.Box("inputs", h.Ol(h.Aria("label", "Inputs"), inputs), adding),
			g.Iff(f.Table != nil, func() g.Node { return tableForm(f) }),
			ui.Box("pairs", linkList(s, f.ID),
				labelled("Label", textField(f.ID, "label", f.Label, set(author.MapLabel))),
				labelled("Comment", textField(f.ID, "comments", f.Comments, set(author.MapComments))),
				pageMenu(s)),
		},
	}
}

func inputRow(f *inspect.Functoid, i int, purpose string) g.Node {
	input, name := f.Inputs[i], fmt.Sprint("input ", i+1)
	content := jump(input.Link, input.Text)
	if input.IsConstant {
		// The table's own controls keep its number of columns in step with its cells.
		isColumns := f.Table != nil && len(f.Table.Rows) > 0 && i == firstCellInput-1
		content = textField(f.ID, fmt.Sprint("input-", i), input.Text, SetFunctoidConstant{Item: f.ID, Index: i},
			h.Aria("label", "Constant of "+name), g.If(isColumns, h.ReadOnly()))
	}
	move := func(icon, way string, to int) g.Node {
		return ui.IconButton(icon, "Move "+name+" "+way, h.ID(controlID(f.ID, way, i)), ui.Does(MoveFunctoidInput{Item: f.ID, From: i, To: to}),
			g.If(to < 0 || to == len(f.Inputs), h.Disabled()))
	}
	return h.Li(h.Class("pair"), h.Span(h.Title(purpose), g.Text(fmt.Sprint(i+1, " ", purpose))), content,
		move("previous", "earlier", i-1), move("next", "later", i+1),
		ui.IconButton("close", "Remove "+name, h.ID(controlID(f.ID, "remove", i)), ui.Does(RemoveFunctoidInput{Item: f.ID, Index: i})))
}
