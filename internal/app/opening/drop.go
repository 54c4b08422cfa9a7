package opening

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/files"
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

const dropDialog = "drop"

// Drop adds files to the workspace, or opens them as separate work if they are enough for that.
// It asks before it replaces a file that the user has changed.
type Drop struct {
	protocol.Attached
	// Pane is the one that the files were dropped on, or picked for.
	Pane string `json:"pane"`
}

// Intent implements scene.Undoable.
func (Drop) Intent() work.Intent { return work.Intent{Label: "adding the files"} }

// Do implements scene.Action.
func (a Drop) Do(s *scene.Scene) error {
	s.CloseDialog()
	d, err := unpack(a.Files)
	if err != nil {
		return err
	}
	switch {
	case !d.belongsTo(s, a.Pane):
		return d.openApart(s)
	case len(d.overwrites(s)) > 0:
		*scene.Recall[dropped](s.Memo) = d
		s.View.Passing.Dialog = dropDialog
		return nil
	}
	return d.addTo(s)
}

func (d dropped) names() []string { return slices.Sorted(maps.Keys(d.files)) }

// belongsTo reports whether the files are meant for the open workspace. A folder or a zip is always one of its own.
func (d dropped) belongsTo(s *scene.Scene, pane string) bool {
	data := work.Named(d.files, author.DataFile)
	_, isConfigured := d.files[inspect.ConfigName]
	isInput := len(d.files) == 1 && len(data) == 1
	switch {
	case isInput && pane == scene.InputPane:
		return true
	case d.title != "", isConfigured && len(d.files) > 1:
		return false
	case s.IsApplication() && len(data) == len(d.files) && (pane == scene.InputPane || s.Edited):
		// An application takes any number of inputs.
		return true
	case !slices.ContainsFunc(d.names(), func(name string) bool { return !s.Has(name) }):
		// They are new versions of files that are here.
		return true
	case len(d.files) == 1 && s.Has(strings.TrimSuffix(d.names()[0], ".cs")):
		// It is what BizTalk built from a map that is here.
		return true
	case pane == scene.FilesPane && len(data) == 0:
		return true
	}
	isUntouchedSample := s.Sample != "" && !s.Edited
	return !isUntouchedSample && (isInput || len(data) == 0)
}

// overwrites returns the files whose changes would be lost.
func (d dropped) overwrites(s *scene.Scene) []string {
	return slices.DeleteFunc(d.names(), func(name string) bool {
		isMadeHere := name == inspect.ConfigName && s.Derived
		return !s.Changed[name] || isMadeHere || len(s.Files[name]) == 0 || bytes.Equal(s.Files[name], d.files[name])
	})
}

func (d dropped) addTo(s *scene.Scene) error {
	for _, name := range d.names() {
		if err := s.Receive(name, d.files[name]); err != nil {
			return err
		}
		s.Arrived(name)
		if author.KindOf(name) != author.DataFile {
			s.View.Tab = name
		}
	}
	data := work.Named(d.files, author.DataFile)
	if len(data) > 1 && !s.IsApplication() {
		return nil
	}
	for _, name := range data {
		if err := (files.UseInput{File: name}).Do(s); err != nil {
			return err
		}
	}
	return nil
}

func (d dropped) openApart(s *scene.Scene) error {
	if s.Embedding != nil && s.Edited {
		return errors.New("an embedded example keeps nothing, so these files would take the place of your changes; reset it or open it in full first")
	}
	title := cmp.Or(d.title, path.Base(append(work.Named(d.files, author.DataFile), d.names()...)[0]))
	begin(s, "", d.files, work.Facts{Title: title, Unnamed: d.title == ""})
	s.Edited = true
	return d.omission()
}

// DropChoice is what becomes of dropped files that have the names of changed ones.
type DropChoice string

// The choices.
const (
	OpenApart DropChoice = "apart"
	KeepBoth  DropChoice = "both"
	Replace   DropChoice = "replace"
)

// SettleDrop answers the question that a Drop has asked.
type SettleDrop struct {
	Choice DropChoice `json:"choice"`
}

// Intent implements scene.Undoable.
func (SettleDrop) Intent() work.Intent { return Drop{}.Intent() }

// Do implements scene.Action.
func (a SettleDrop) Do(s *scene.Scene) error {
	s.CloseDialog()
	waiting := scene.Recall[dropped](s.Memo)
	d := *waiting
	*waiting = dropped{}
	switch {
	case len(d.files) == 0:
		return errors.New("the files are no longer at hand; drop them again")
	case a.Choice == OpenApart:
		return d.openApart(s)
	case a.Choice == KeepBoth:
		for _, name := range d.overwrites(s) {
			d.files[s.FreeName(name)] = d.files[name]
			delete(d.files, name)
		}
	}
	return d.addTo(s)
}

func dropChoices(s *scene.Scene) g.Node {
	names := scene.Recall[dropped](s.Memo).overwrites(s)
	offer := func(choice DropChoice, title, about string) g.Node {
		return ui.Tile(title, about, h.ID("drop-"+string(choice)), ui.Does(SettleDrop{Choice: choice}))
	}
	return g.Group{
		h.P(g.Text("You have changed "), h.B(ui.UserText(strings.Join(names, ", "))), g.Text(" here, and what you dropped has the same name.")),
		ui.Box("tiles",
			g.If(s.Embedding == nil, offer(OpenApart, "Open as separate work", "This work stays as it is, under Samples.")),
			offer(KeepBoth, "Keep both", "What you dropped gets a number in its name."),
			offer(Replace, "Replace", "Undo brings yours back.")),
	}
}

func openChoices(*scene.Scene) g.Node {
	return g.Group{
		ui.Box("tiles", ui.Tile("Files or a zip", "Data, schemas, maps, pipelines or a `debatch.yaml`, in any mix.", ui.Command("pick-files")),
			ui.Tile("A folder", "A workspace, a test, or a Visual Studio project as it is.", ui.Command("pick-folder"))),
		h.P(h.Class("hint"), g.Text("You can also drop them anywhere on the page. Their roles are worked out, and nothing is uploaded.")),
	}
}
