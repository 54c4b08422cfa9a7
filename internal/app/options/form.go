package options

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/files"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
)

// The lists of suggestions that text controls can have.
const (
	fieldPaths  = "field-paths"
	recordPaths = "record-paths"
)

// form makes the controls for the keys under one path of the configuration.
type form struct {
	*scene.Scene
	config *config.Document
	path   string
}

// at returns the path of a key, or of an index in brackets.
func (f form) at(key string) string {
	if f.path == "" || strings.HasPrefix(key, "[") {
		return f.path + key
	}
	return f.path + "." + key
}

func (f form) under(key string) form { return form{f.Scene, f.config, f.at(key)} }

func (f form) input(key, kind string, attributes ...g.Node) g.Node {
	return ui.TextBox(kind, f.config.Get(f.at(key)), h.ID(ui.ControlID(f.at(key))), ui.Does(SetOption{Path: f.at(key), IsTyped: true}),
		g.If(kind == "number", h.Min("1")), g.Group(attributes))
}

func (f form) text(key, label, example, help string, attributes ...g.Node) g.Node {
	return ui.Labelled(f.at(key), label, help, f.input(key, "text", h.Placeholder(example), g.Group(attributes)))
}

func (f form) number(key, label, help string) g.Node {
	return ui.Labelled(f.at(key), label, help, f.input(key, "number"))
}

func (f form) flag(key, label, help string) g.Node {
	isOn := strings.EqualFold(f.config.Get(f.at(key)), "true")
	return h.Label(h.Class("flag"), ui.Checkbox(SetFlag{Path: f.at(key)}, isOn, h.ID(ui.ControlID(f.at(key)))), h.Span(g.Text(label), h.Small(ui.Prose(help))))
}

// menu offers some values, and keeps whichever other the configuration has.
func (f form) menu(key, none string, values []string, attributes ...g.Node) g.Node {
	now := f.config.Get(f.at(key))
	choices := []ui.Choice{{Label: none}}
	if now != "" && !slices.Contains(values, now) {
		values = append(slices.Clone(values), now)
	}
	for _, value := range values {
		choices = append(choices, ui.Choice{Value: value, Label: value})
	}
	return h.Select(h.ID(ui.ControlID(f.at(key))), ui.Does(SetOption{Path: f.at(key)}), ui.WhenDone(), g.Group(attributes), ui.Choices(choices, now))
}

func (f form) file(key, label string, kind author.FileKind) g.Node {
	names := f.Named(kind)
	if len(names) == 0 && !f.config.Has(f.at(key)) {
		return nil
	}
	return ui.Labelled(f.at(key), label, "", f.menu(key, "None", names))
}

func (f form) encoding() g.Node {
	return ui.Labelled(f.at("encoding"), "Encoding", "", f.menu("encoding", "As the schema says", strings.Split(strings.ToLower(files.CommonEncodings), ",")))
}

// several offers names of which any number can be listed.
func (f form) several(key, label string, names []string) g.Node {
	listed := f.config.List(f.at(key))
	for _, name := range listed {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return h.FieldSet(h.ID(ui.ControlID(f.at(key))), h.Class("field wide"), h.Legend(g.Text(label)), ui.Box("chips", g.Map(names, func(name string) g.Node {
		return h.Label(ui.Checkbox(IncludeName{Path: f.at(key), Entry: name}, slices.Contains(listed, name)), ui.UserText(name))
	})))
}

func (f form) schemas(key, label string) g.Node {
	return f.several(key, label, f.Named(author.SchemaFile))
}

// promoted returns the properties that can be grouped on.
func (f form) promoted() []string {
	var names []string
	if m := f.MessageAt(firstToArrive(f.Scene)); m != nil {
		for _, p := range m.Properties {
			if p.Promoted && (p.Origin != "system" || p.Name == "BTS.MessageType") {
				names = append(names, p.Name)
			}
		}
	}
	return names
}

// firstToArrive returns the first message that reaches the stage in view. For the receive stage, it is the first that is read.
func firstToArrive(s *scene.Scene) scene.Spot {
	if from := s.CurrentCard().From; from != nil {
		return s.FirstMessage(from.ID)
	}
	return s.FirstMessage(inspect.ReceiveID)
}

// suggestions lists the paths in the messages that reach the stage in view, and in the input's header and trailer.
func suggestions(s *scene.Scene) g.Node {
	const mostNodes = 2000
	lists := map[bool][]string{true: {"messages", "lines", "blocks"}}
	spots := []scene.Spot{firstToArrive(s)}
	if first := s.StageAt(inspect.ReceiveID); first != nil {
		for _, row := range []int{0, first.Len() - 2, first.Len() - 1} {
			spots = append(spots, scene.Spot{Stage: inspect.ReceiveID, Row: row, Node: -1})
		}
	}
	seen := map[string]bool{}
	for _, at := range spots {
		m := s.MessageAt(at)
		for node := 1; m != nil && node < min(len(m.Nodes), mostNodes); node++ {
			if kind := m.Nodes[node].Kind; kind <= inspect.Attribute && !seen[m.XPath(node)] {
				seen[m.XPath(node)] = true
				lists[kind == inspect.Record] = append(lists[kind == inspect.Record], m.XPath(node))
			}
		}
	}
	datalist := func(id string, paths []string) g.Node {
		return h.DataList(h.ID(id), g.Map(paths[:min(len(paths), 150)], func(path string) g.Node { return h.Option(h.Value(path)) }))
	}
	return g.Group{datalist(fieldPaths, lists[false]), datalist(recordPaths, lists[true])}
}
