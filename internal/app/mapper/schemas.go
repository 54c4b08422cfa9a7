package mapper

import (
	"cmp"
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

func (r root) part() inspect.MapPart {
	return inspect.MapPart{File: r.file, Name: r.name, Namespace: strings.TrimSuffix(strings.TrimSuffix(r.messageType, r.name), "#")}
}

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
		s.View.Map.Asked.Targets = []string{target.key()}
	}
	s.View.Passing.Dialog = scene.NewMapDialog
	return nil
}

// newSides returns the roots that are chosen for the parts of a new map. Until they are, it runs from the messages that
// the pipeline ends with, to a schema that is not in use yet.
func newSides(s *scene.Scene) (sources, targets []root) {
	sources, targets = chosenRoots(s, s.View.Map.Asked.Sources), chosenRoots(s, s.View.Map.Asked.Targets)
	arriving := arrivingType(s)
	source, target := sources[0], targets[0]
	source = cmp.Or(
		source,
		findRoot(s, func(r root) bool { return r.messageType == arriving && s.IsRead(r.file) }),
		findRoot(s, func(r root) bool { return r != target }),
		target)
	target = cmp.Or(
		target,
		findRoot(s, func(r root) bool { return r != source && !s.IsRead(r.file) }),
		findRoot(s, func(r root) bool { return r != source }),
		source)
	sources[0], targets[0] = source, target
	return sources, targets
}

// chosenRoots returns the root of each key. Without keys, it returns one that is not chosen.
func chosenRoots(s *scene.Scene, keys []string) []root {
	roots := make([]root, max(len(keys), 1))
	for i, key := range keys {
		roots[i] = rootOf(s, key)
	}
	return roots
}

func pasteSchemaButton() g.Node {
	return ui.Button("button", h.ID("map-paste-schema"), ui.Does(files.AddFile{File: work.BlankSchema}), ui.Icon("add"), g.Text("Paste a schema"))
}

func proposedName(s *scene.Scene) string {
	sources, targets := newSides(s)
	return s.FreeName(sources[0].name + "To" + targets[0].name + ".btm")
}

func newMapForm(s *scene.Scene) g.Node {
	if len(rootsOf(s)) == 0 {
		return g.Group{h.P(g.Text("A map runs from one schema to another, and this workspace has none that loads.")), ui.Box("actions", pasteSchemaButton())}
	}
	sources, targets := newSides(s)
	return h.Form(h.Class("map-form"), partMenus(s, sourceField, sources), partMenus(s, targetField, targets),
		labelled("Name", ui.TextBox("text", s.View.Map.Asked.Name, h.ID("map-name"), h.Placeholder(proposedName(s)), ui.Does(AnswerAboutMap{Field: "name"}))),
		ui.Box("actions",
			h.Button(h.Type("submit"), h.Class("button primary"), h.ID("create-map"), h.AutoFocus(), ui.Does(CreateMap{}), g.Text("Create")),
			pasteSchemaButton()))
}

// CreateMap writes the map that its dialog describes, and makes it the last step if the pipeline has messages for it.
type CreateMap struct{}

// Intent implements scene.Undoable.
func (CreateMap) Intent() work.Intent { return work.Intent{Label: "creating the map"} }

// Do implements scene.Action.
func (CreateMap) Do(s *scene.Scene) error {
	sources, targets := newSides(s)
	sourceParts, sourceErr := partsOf(sources, nil)
	targetParts, targetErr := partsOf(targets, nil)
	if err := cmp.Or(sourceErr, targetErr); err != nil {
		return err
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
	m.SetParts(author.MapSource, nil, sourceParts)
	m.SetParts(author.MapTarget, nil, targetParts)
	arriving := arrivingType(s)
	if err := s.Write(name, m.Bytes()); err != nil {
		return err
	}
	s.CloseDialog()
	s.View.Tab = name
	s.View.Map = scene.MapView{Followed: s.View.Selection}
	if len(sources) > 1 {
		// Only the user knows where the other parts are to come from.
		return nil
	}
	return addAsStep(s, name, sources[0], arriving)
}

// addAsStep makes a new map the last step, unless the messages that arrive there are the user's and of another type.
func addAsStep(s *scene.Scene, name string, source root, arriving string) error {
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
	s.View.Map.Asked = scene.MapQuestion{Sources: keysOf(graphOf(s).Source), Targets: keysOf(graphOf(s).Target)}
	s.View.Passing.Dialog = schemasDialog
	return nil
}

func keysOf(tree inspect.Tree) (keys []string) {
	for _, part := range tree.Parts {
		keys = append(keys, root{file: part.File, name: part.Name}.key())
	}
	return keys
}

func schemasForm(s *scene.Scene) g.Node {
	asked := s.View.Map.Asked
	return ui.Box("map-form", partMenus(s, sourceField, chosenRoots(s, asked.Sources)), partMenus(s, targetField, chosenRoots(s, asked.Targets)),
		h.P(h.Class("hint"), g.Text("The links stay. One whose node the new schema lacks is marked.")),
		ui.Box("actions", ui.Button("button primary", h.ID("replace-schemas"), ui.Does(ReplaceSchemas{}), g.Text("Use these")), pasteSchemaButton()))
}

// ReplaceSchemas gives the map the sides that its dialog names.
type ReplaceSchemas struct{}

// Intent implements scene.Undoable.
func (ReplaceSchemas) Intent() work.Intent { return work.Intent{Label: "replacing the schema"} }

// Do implements scene.Action.
func (ReplaceSchemas) Do(s *scene.Scene) error {
	err := edit(s, func(m *author.MapEditor) error {
		return cmp.Or(
			replaceSide(m, author.MapSource, graphOf(s).Source, chosenRoots(s, s.View.Map.Asked.Sources)),
			replaceSide(m, author.MapTarget, graphOf(s).Target, chosenRoots(s, s.View.Map.Asked.Targets)))
	})
	if err == nil {
		s.CloseDialog()
	}
	return err
}

func replaceSide(m *author.MapEditor, side author.MapSide, old inspect.Tree, chosen []root) error {
	if isAsItIs := len(chosen) == 1 && chosen[0] == (root{}); isAsItIs && len(old.Parts) <= 1 {
		return nil
	}
	// Only the wrappers of a multi-part side can keep a part whose schema is no file of the workspace.
	var keepable []inspect.MapPart
	if old.IsWrapped && len(chosen) > 1 {
		keepable = old.Parts
	}
	parts, err := partsOf(chosen, keepable)
	if err == nil {
		m.SetParts(side, old.Parts, parts)
	}
	return err
}
