package designer

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/download"
	"github.com/debatch/debatch/internal/app/drafts"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
)

// Switch turns between a schema's tree and its text.
func Switch(s *scene.Scene) g.Node {
	if !IsOffered(s) {
		return nil
	}
	isTree := ShowsTree(s)
	return ui.Box("segments",
		ui.Button("", h.ID("schema-as-tree"), ui.Does(ShowSchemaAs{Form: scene.TreeForm}), ui.Pressed(isTree), g.Text("Design")),
		ui.Button("", h.ID("schema-as-text"), ui.Does(ShowSchemaAs{Form: scene.TextForm}), ui.Pressed(!isTree), g.Text("Text")))
}

// View is the open tab's schema, which must be shown as a tree.
func View(s *scene.Scene) g.Node {
	schema := open(s, s.Tab()).schema
	follow(s, schema)
	current := selected(s)
	return h.Div(h.ID("designer"),
		drafts.Verdict(s), remarks(s),
		ui.Box("halves",
			ui.Box("outline", toolbar(s), tree(s, current)),
			propertyGrid(s, current)),
		// The ruler comes and goes with the selection, so it stands where that moves no row.
		ruler(s, current),
		// The explanation of the setting in hand covers that of the node.
		ui.PaneFoot(h.Small(g.Text(about(current))),
			ui.IconButton("download", "Download this file", h.ID("download-file"), ui.Does(download.SaveFile{File: s.Tab()}))))
}

// remarks tells what the last edit did besides the obvious, and offers what may follow a new name or place.
func remarks(s *scene.Scene) g.Node {
	sentences, class := s.View.Passing.Remarks, "banner"
	var offer g.Node
	entries := unmended(s)
	if sentence, label := offerAbout(entries); sentence != "" {
		class = "banner warn"
		sentences = append(slices.Clip(sentences), sentence)
		offer = ui.Button("button small", h.ID("update-paths"), ui.Does(UpdatePaths{}), g.Text(label))
	} else if doubts := doubtsAbout(entries); doubts != nil {
		class = "banner warn"
		sentences = slices.Concat(sentences, doubts)
	}
	return h.Div(h.ID("remarks"), h.Role("status"), g.If(len(sentences) > 0,
		ui.Box(class, h.P(ui.UserText(strings.Join(sentences, " "))), offer, ui.IconButton("close", "Dismiss", ui.Does(DismissRemarks{})))))
}

func toolbar(s *scene.Scene) g.Node {
	add := func(kind design.Kind, label, keys string) g.Node {
		return ui.Button("button quiet small", h.ID("add-"+string(kind)), h.Title("Add a "+string(kind)+" ("+keys+")"), h.Aria("keyshortcuts", keys),
			ui.Does(AddNode{Kind: kind}), ui.Icon("add"), g.Text(label))
	}
	shift := func(to Direction, iconName, label, key string) g.Node {
		return ui.IconButton(iconName, label+" (Alt+"+key+")", h.ID("shift-"+string(to)), h.Aria("keyshortcuts", "Alt+Arrow"+key), ui.Does(ShiftNode{To: to}), ui.Repeats())
	}
	more := []ui.Choice{
		{Value: string(AddAttribute), Label: "Add an attribute"},
		{Value: string(Duplicate), Label: "Duplicate"},
		{Value: string(WrapInRecord), Label: "Put in a new record"},
		{Value: string(WrapInSequence), Label: "Put in a new sequence"},
		{Value: string(WrapInChoice), Label: "Put in a new choice"},
		{Value: string(Dissolve), Label: "Replace with its children"},
	}
	var items g.Group
	for _, choice := range more {
		items = append(items, menuItem("restructure-"+choice.Value, choice.Label, Restructure{How: Restructuring(choice.Value)}))
	}
	if isDraft(s, s.Tab()) {
		items = append(items, h.Hr(),
			g.If(drafts.IsFlatInput(s), g.Group{
				menuItem("per-row", "Draft again, with a message for each row", drafts.Redraft{}),
				menuItem("per-file", "Draft again, with the file as one message", drafts.Redraft{IsWhole: true}),
			}),
			menuItem("download-draft", "Download the draft's schemas", drafts.DownloadDraft{}))
	}
	return h.FieldSet(h.Class("toolbar"), h.Aria("label", "Change the tree"), g.If(s.IsLocked(s.Tab()), h.Disabled()),
		add(design.Field, "Field", "Insert"), add(design.Record, "Record", "Shift+Insert"),
		ui.Button("button quiet small", h.ID("more"), g.Attr("popovertarget", "more-edits"), g.Text("More")),
		h.Div(h.ID("more-edits"), g.Attr("popover"), items),
		ui.Box("tools",
			shift(Up, "previous", "Move up", "Up"), shift(Down, "next", "Move down", "Down"),
			shift(Out, "previous", "Move out of its parent", "Left"), shift(In, "next", "Move into the record above", "Right"),
			ui.IconButton("bin", "Delete (Delete)", h.ID("delete-node"), h.Aria("keyshortcuts", "Delete"), ui.Does(DeleteNode{}))))
}

// menuItem is a button that also closes its menu.
func menuItem(id, label string, action scene.Action) g.Node {
	return ui.Button("button quiet small", h.ID(id), ui.Does(action), g.Attr("popovertarget", "more-edits"), g.Text(label))
}

// rowHeight is also in designer.css.
const rowHeight = 24

func tree(s *scene.Scene, current *design.Node) g.Node {
	all := rowsOf(s, current.Schema())
	faulty := faultyNodes(s, current.Schema())
	return s.List(ui.List{
		Name: treeList, Class: "tree", Label: "Records and fields", Role: "tree", Selectable: true, Selected: all.indexOf(current),
		Rows: len(all.nodes), Height: rowHeight,
		Row: func(i int) g.Node {
			n := all.nodes[i]
			return h.Div(h.ID(treeList+"-"+strconv.Itoa(i)), h.Class(ui.Classes("node "+string(n.Kind), map[string]bool{"bad": faulty[n]})),
				h.Role("treeitem"), h.Aria("selected", strconv.FormatBool(n == current)), ui.Does(SelectInTree{Node: n.ID()}),
				h.Draggable("true"), h.Data("node", n.ID()), g.If(n.CanHold(), h.Data("holds", "")),
				branching(s, n),
				h.I(h.Title(string(n.Kind))), h.Span(h.Class("name"), ui.UserText(n.Step())),
				badges(n), h.Span(h.Class("values"), values(s, n)))
		},
	})
}

// branching shows a row's depth and, if its node has children, the arrow that folds them.
func branching(s *scene.Scene, n *design.Node) g.Node {
	const pixelsPerLevel = 12
	depth := len(n.Lineage())
	indent := g.Group{ui.Attr("aria-level", depth+1), g.El("svg", ui.Attr("width", pixelsPerLevel*depth), h.Aria("hidden", "true"))}
	if !hasChildren(n) {
		return append(indent, h.Span(h.Class("twisty")))
	}
	return append(indent, h.Aria("expanded", strconv.FormatBool(isOpen(s, n))),
		h.Span(h.Class("twisty"), ui.Does(FoldInTree{Node: n.ID()}), ui.Repeats(), ui.Icon("next")))
}

// faultyNodes returns the nodes that the problem in view points at.
func faultyNodes(s *scene.Scene, schema *design.Schema) map[*design.Node]bool {
	faulty := map[*design.Node]bool{}
	if p, _, isFound := s.Problem(); isFound && inspect.IsError(p.Diagnostic) {
		for _, place := range scene.PlacesOf(p.Diagnostic) {
			if place.File == schema.Path {
				faulty[schema.At(place.Span.Start)] = true
			}
		}
	}
	return faulty
}

// badges sum a node up: how often it occurs if not once, its tag, and its part in routing.
func badges(n *design.Node) g.Node {
	var all g.Group
	if least, most := n.Occurs(); n.Kind != design.Top && n.Kind != design.Attribute && (least != 1 || most != 1) {
		limit := strconv.Itoa(most)
		if most < 0 {
			limit = "∞"
		}
		all = append(all, ui.Span("occurs", strconv.Itoa(least)+"–"+limit))
	}
	if n.Kind == design.Record && n.Get(design.Tag) != "" {
		all = append(all, h.Span(h.Class("tag accent"), h.Title("Its tag"), ui.UserText(n.Get(design.Tag))))
	}
	if n.IsLeaf() && n.Get(design.Promoted) == "true" {
		all = append(all, ui.Span("tag good", "promoted"))
	}
	if n.IsBody() {
		all = append(all, ui.Span("tag good", "body"))
	}
	return all
}

// values are the first in the input of a field, or of a record that holds text.
func values(s *scene.Scene, n *design.Node) g.Node {
	const longest = 60
	var all g.Group
	for _, each := range occurrences(s, n) {
		if n.IsLeaf() || strings.TrimSpace(each.value) != "" {
			all = append(all, h.Span(ui.UserText(ui.Shorten(each.value, longest))))
		}
	}
	return all
}
