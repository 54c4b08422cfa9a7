package mapper

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/adapt"
	"github.com/debatch/debatch/internal/app/files"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/stages"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

const schemasDialog = "map-schemas"

// root is a root element of one of the workspace's schemas: what a side of a map can be.
type root struct{ file, name, messageType string }

func (r root) key() string { return r.file + "#" + r.name }

type knownRoots []root

func rootsOf(s *scene.Scene) []root {
	roots := scene.Recall[knownRoots](s.Load().Memo)
	if *roots != nil {
		return *roots
	}
	// A workspace of its own, since looking at a schema is not reading it.
	workspace := s.NewWorkspace()
	for _, file := range s.Named(author.SchemaFile) {
		// A schema that does not load has no roots to offer.
		schema, _ := workspace.Schema(file)
		for _, messageType := range schema.Types {
			*roots = append(*roots, root{file, messageType[strings.LastIndexByte(messageType, '#')+1:], messageType})
		}
	}
	return *roots
}

// findRoot returns the first root that passes a test, or the zero value.
func findRoot(s *scene.Scene, test func(root) bool) root {
	if i := slices.IndexFunc(rootsOf(s), test); i >= 0 {
		return rootsOf(s)[i]
	}
	return root{}
}

func rootOf(s *scene.Scene, key string) root {
	return findRoot(s, func(r root) bool { return r.key() == key })
}

// arrivingType returns the type of the messages that a new last step would be given, or "" if that is not known.
func arrivingType(s *scene.Scene) string {
	last := inspect.ReceiveID
	for _, step := range s.Steps() {
		if step.Kind != inspect.SetKind {
			last = step.ID
		}
	}
	if m := s.MessageAt(s.FirstMessage(last)); m != nil {
		return m.Type()
	}
	return s.Load().Pipeline.TypeMadeBy(last)
}

// AskForNewMap opens the dialog of a new map, with a schema as its target.
type AskForNewMap struct {
	Target string `json:"target"`
}

// Do implements scene.Action.
func (a AskForNewMap) Do(s *scene.Scene) error {
	s.View.Map.Asked = scene.MapQuestion{}
	if target := findRoot(s, func(r root) bool { return r.file == a.Target }); target != (root{}) {
		s.View.Map.Asked.Target = target.key()
	}
	s.View.Passing.Dialog = scene.NewMapDialog
	return nil
}

// newSides returns the roots that are chosen for a new map. Until they are, it runs from the messages that the
// pipeline ends with, to a schema that is not in use yet.
func newSides(s *scene.Scene) (source, target root) {
	arriving := arrivingType(s)
	target = rootOf(s, s.View.Map.Asked.Target)
	source = cmp.Or(
		rootOf(s, s.View.Map.Asked.Source),
		findRoot(s, func(r root) bool { return r.messageType == arriving && s.IsRead(r.file) }),
		findRoot(s, func(r root) bool { return r != target }),
		target)
	target = cmp.Or(
		target,
		findRoot(s, func(r root) bool { return r != source && !s.IsRead(r.file) }),
		findRoot(s, func(r root) bool { return r != source }),
		source)
	return source, target
}

// AnswerAboutMap fills in the source, the target or the name in a dialog.
type AnswerAboutMap struct {
	Field string `json:"field"`
	Value string `json:"value"`
}

// Do implements scene.Action.
func (a AnswerAboutMap) Do(s *scene.Scene) error {
	switch asked := &s.View.Map.Asked; a.Field {
	case "source":
		asked.Source = a.Value
	case "target":
		asked.Target = a.Value
	default:
		asked.Name = a.Value
	}
	return nil
}

// sideMenus choose the two roots. A side that is none of the workspace's can be left as it is.
func sideMenus(s *scene.Scene, source, target string) g.Node {
	side := func(label, chosen string) g.Node {
		var choices []ui.Choice
		if rootOf(s, chosen) == (root{}) {
			choices = append(choices, ui.Choice{Label: "As it is"})
		}
		for _, r := range rootsOf(s) {
			choices = append(choices, ui.Choice{Value: r.key(), Label: inspect.Visible(r.name + " (" + r.file + ")")})
		}
		field := strings.ToLower(label)
		return labelled(label, h.Select(h.ID("map-"+field+"-root"), ui.Does(AnswerAboutMap{Field: field}), ui.WhenDone(), ui.Choices(choices, chosen)))
	}
	return g.Group{side("Source", source), side("Target", target)}
}

func pasteSchemaButton() g.Node {
	return ui.Button("button", h.ID("map-paste-schema"), ui.Does(files.AddFile{File: work.BlankSchema}), ui.Icon("add"), g.Text("Paste a schema"))
}

func proposedName(s *scene.Scene) string {
	source, target := newSides(s)
	return s.FreeName(source.name + "To" + target.name + ".btm")
}

func newMapForm(s *scene.Scene) g.Node {
	if len(rootsOf(s)) == 0 {
		return g.Group{h.P(g.Text("A map runs from one schema to another, and this workspace has none that loads.")), ui.Box("actions", pasteSchemaButton())}
	}
	source, target := newSides(s)
	return h.Form(h.Class("map-form"), sideMenus(s, source.key(), target.key()),
		labelled("Name", ui.TextBox("text", s.View.Map.Asked.Name, h.ID("map-name"), h.Placeholder(proposedName(s)), ui.Does(AnswerAboutMap{Field: "name"}))),
		ui.Box("actions", h.Button(h.Type("submit"), h.Class("button primary"), h.ID("create-map"), h.AutoFocus(), ui.Does(CreateMap{}), g.Text("Create")), pasteSchemaButton()))
}

// CreateMap writes the map that its dialog describes, and makes it the last step if the pipeline has messages for it.
type CreateMap struct{}

// Intent implements scene.Undoable.
func (CreateMap) Intent() work.Intent { return work.Intent{Label: "creating the map"} }

// Do implements scene.Action.
func (CreateMap) Do(s *scene.Scene) error {
	source, target := newSides(s)
	if source == (root{}) || target == (root{}) {
		return errors.New("choose a source and a target for the map")
	}
	name := cmp.Or(strings.TrimSpace(s.View.Map.Asked.Name), proposedName(s))
	if !IsDrawn(name) {
		name += ".btm"
	}
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if len(s.Files[name]) > 0 {
		return fmt.Errorf("there is already a file named %s", name)
	}
	m, err := author.NewMap(name)
	if err != nil {
		return err
	}
	m.SetSchema(author.MapSource, source.file, source.name)
	m.SetSchema(author.MapTarget, target.file, target.name)
	arriving := arrivingType(s)
	if err := s.Write(name, m.Bytes()); err != nil {
		return err
	}
	s.CloseDialog()
	s.View.Tab = name
	s.View.Map = scene.MapView{Followed: s.View.Selection}
	if arriving != "" && arriving != source.messageType {
		if !s.Generated || len(s.Steps()) > 0 {
			return nil
		}
		// The input is only a sample of another schema, so it gives way to one of the source.
		if err := (adapt.UseSchema{File: source.file, As: "schema"}).Do(s); err != nil {
			return err
		}
	}
	return stages.AddStage{Kind: inspect.MapKind, File: name}.Do(s)
}

// AskForSchemas offers other schemas for the two sides of the map.
type AskForSchemas struct{}

// Do implements scene.Action.
func (AskForSchemas) Do(s *scene.Scene) error {
	s.View.Map.Asked = scene.MapQuestion{Source: keyOf(graphOf(s).Source), Target: keyOf(graphOf(s).Target)}
	s.View.Passing.Dialog = schemasDialog
	return nil
}

func keyOf(tree inspect.Tree) string {
	if tree.Root == nil {
		return ""
	}
	return root{file: tree.File, name: tree.Root.Name}.key()
}

func schemasForm(s *scene.Scene) g.Node {
	return ui.Box("map-form", sideMenus(s, s.View.Map.Asked.Source, s.View.Map.Asked.Target), h.P(h.Class("hint"), g.Text("The links stay. One whose node the new schema lacks is marked.")),
		ui.Box("actions", ui.Button("button primary", h.ID("replace-schemas"), ui.Does(ReplaceSchemas{}), g.Text("Use these")), pasteSchemaButton()))
}

// ReplaceSchemas gives the map the sides that its dialog names.
type ReplaceSchemas struct{}

// Intent implements scene.Undoable.
func (ReplaceSchemas) Intent() work.Intent { return work.Intent{Label: "replacing the schema"} }

// Do implements scene.Action.
func (ReplaceSchemas) Do(s *scene.Scene) error {
	s.CloseDialog()
	return edit(s, func(m *author.MapEditor) error {
		replace := func(side author.MapSide, old inspect.Tree, key string) {
			if chosen := rootOf(s, key); chosen != (root{}) && key != keyOf(old) {
				m.SetSchema(side, chosen.file, chosen.name)
			}
		}
		replace(author.MapSource, graphOf(s).Source, s.View.Map.Asked.Source)
		replace(author.MapTarget, graphOf(s).Target, s.View.Map.Asked.Target)
		return nil
	})
}
