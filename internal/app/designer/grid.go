package designer

import (
	"cmp"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/internal/app/annotation"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
)

func controlID(key string) string { return "property-" + key }

// propertyGrid has the selected node's settings. The one that has the focus, or the pointer, is explained below them.
func propertyGrid(s *scene.Scene, n *design.Node) g.Node {
	var rows g.Group
	section := ""
	for i, setting := range n.Settings() {
		if setting.Section != section && i > 0 {
			rows = append(rows, h.H3(g.Text(setting.Section)))
		}
		section = setting.Section
		id := controlID(setting.Key)
		rows = append(rows, h.Div(h.ID(id+"-row"), h.Class("setting"), h.Label(h.For(id), g.Text(setting.Label)), control(n, setting),
			h.Small(h.ID(id+"-help"), g.Text(help(n, setting)))))
	}
	return h.FieldSet(h.ID("properties-grid"), h.Aria("label", "Properties of "+n.Name()), g.If(s.IsLocked(s.Tab()), h.Disabled()),
		// Another kind of node has other settings, which start at the top.
		ui.Box("scroll", h.ID("settings-of-"+string(n.Kind)), sharing(n), commands(s, n), rows))
}

func sharing(n *design.Node) g.Node {
	sentence := n.Sharing()
	return g.If(sentence != "", h.Div(h.ID("sharing"), h.Class("aside"), h.P(ui.UserText(sentence)),
		g.If(n.CanUnshare(), ui.Button("button small", h.ID("unshare"), ui.Does(Restructure{How: Unshare}), g.Text("Give it its own copy")))))
}

// commands are what can be done with the node besides setting its properties.
func commands(s *scene.Scene, n *design.Node) g.Node {
	buttons := slices.Concat(roleCommands(s, n), columnCommands(s, n))
	if roleOf(s, s.Tab()) != "" && n.IsLine() && hasPlainFields(n) {
		buttons = append(buttons,
			command("fit-fields", "Fit to the data", "Add or remove fields at its end, as its lines in the input need", Restructure{How: FitToData}))
	}
	return g.If(len(buttons) > 0, ui.Box("actions", buttons))
}

func command(id, label, about string, action scene.Action) g.Node {
	return ui.Button("button small", h.ID(id), h.Title(about), ui.Does(action), g.Text(label))
}

// roleCommands offer to make the node the messages, the header or the trailer.
func roleCommands(s *scene.Scene, n *design.Node) (buttons g.Group) {
	if n.Kind == design.Top || n.IsRoot() {
		return nil
	}
	owner := n.Owner()
	if !n.Schema().IsFlat() {
		isElement := !n.IsGroup() && n.Kind != design.Attribute
		repeats := n.Repeats() || n.Parent.IsGroup() && n.Parent.Repeats()
		if !isElement || !repeats || owner.IsBody() {
			return nil
		}
		return g.Group{command("one-each", "One message each", "Make the schema an envelope, with this element for its messages", GiveRole{Role: bodyRole})}
	}
	role := roleOf(s, s.Tab())
	if !owner.IsRoot() || !owner.HoldsLines() || role == headerRole || role == trailerRole {
		return nil
	}
	if n.Repeater() != nil || n.Parent == owner && len(owner.Children()) > 1 {
		buttons = append(buttons,
			command("one-each", "One message each", "The lines before it become the header, and those after it the trailer", GiveRole{Role: bodyRole}))
	}
	if len(owner.Members()) > 1 {
		buttons = append(buttons,
			command("to-header", "Header", "Read it, and all before it, once at the start of the file", GiveRole{Role: headerRole}),
			command("to-trailer", "Trailer", "Read it, and all after it, once at the end of the file", GiveRole{Role: trailerRole}))
	}
	return buttons
}

// columnCommands do by keyboard what the pointer does in the ruler.
func columnCommands(s *scene.Scene, n *design.Node) (buttons g.Group) {
	record := ruled(n)
	if record == nil {
		return nil
	}
	columns := columnsOf(s, record)
	at := columnOf(n, columns)
	if at < 0 {
		return nil
	}
	if c := columns[at]; c.End-c.Start > 1 && c.CanBeCut() {
		buttons = append(buttons, command("cut-field", "Cut in two", "Then move the stop between the halves", AddStop{Column: (c.Start + c.End) / 2}))
	}
	if at+1 < len(columns) && columns[at].RepeatsWith(columns[at+1]) {
		buttons = append(buttons, command("join-field", "Join with next", "Make one field of this and the next", RemoveStop{Field: at}))
	}
	return buttons
}

func control(n *design.Node, setting design.Setting) g.Node {
	id, value := controlID(setting.Key), n.Get(setting.Key)
	set := SetProperty{Key: setting.Key}
	identity := g.Group{h.ID(id), h.Aria("describedby", id+"-help")}
	switch setting.Form {
	case design.Flag:
		// The label around the box makes the whole cell a target for a finger.
		return h.Label(h.Class("tick"), ui.Checkbox(set, cmp.Or(value, setting.Implied) == "true", identity))
	case design.Word:
		return h.Select(identity, ui.Does(set), ui.WhenDone(), wordChoices(setting, cmp.Or(value, setting.Implied)))
	}
	box := ui.TextBox("text", value, identity, ui.Does(set), ui.WhenDone(), g.If(setting.Implied != "", h.Placeholder(setting.Implied)),
		g.If(setting.Form == design.Number, g.Attr("inputmode", "numeric")))
	if len(setting.Words) == 0 {
		return box
	}
	// The box takes any value, and the list beside it has the usual ones.
	return ui.Box("combo", box, h.Select(h.ID(id+"-usual"), h.Aria("label", setting.Label+": usual values"), ui.Does(set), ui.WhenDone(),
		g.If(setting.Form == design.Characters, h.Class("named")), wordChoices(setting, value)))
}

// wordChoices are a setting's words, each with its meaning, and the value that it has if that is none of them.
func wordChoices(setting design.Setting, value string) g.Node {
	words := slices.Clone(setting.Words)
	if setting.Form != design.Word || setting.Implied == "" {
		words = slices.Insert(words, 0, "")
	}
	if !slices.Contains(words, value) {
		words = append(words, value)
	}
	var choices []ui.Choice
	for _, word := range words {
		label := cmp.Or(word, "Not set")
		if setting.Form == design.Characters {
			label = cmp.Or(characterNames[word], label)
		} else if meaning := meanings[word]; meaning != "" {
			label += " – " + meaning
		}
		choices = append(choices, ui.Choice{Value: word, Label: label})
	}
	return ui.Choices(choices, value)
}

// help explains a setting, with the value that the node has.
func help(n *design.Node, setting design.Setting) string {
	if own := settingHelp[setting.Key]; own != "" {
		if property := n.Property(); setting.Key == design.Promoted && property != "" {
			return own + " Here it is " + property + "."
		}
		return own
	}
	entry, _ := annotation.Lookup(cmp.Or(setting.Annotation, "element"), setting.Key)
	return strings.TrimSpace(entry.Explain(cmp.Or(n.Get(setting.Key), setting.Implied)))
}

// about says what sort of node is selected.
func about(n *design.Node) string {
	if n.Schema().IsFlat() && n.IsLine() {
		return "A record that is one line of the file. Select text in the input to make it a tag, a field or the delimiter."
	}
	return kindHelp[n.Kind]
}
