// Package files adds, renames, removes and converts the files of the open workspace.
package files

import (
	"encoding/hex"
	"fmt"
	"path"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/archive"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/download"
	"github.com/debatch/debatch/internal/app/drafts"
	"github.com/debatch/debatch/internal/app/feeding"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/undo"
	"github.com/debatch/debatch/internal/app/work"
)

// Feature is the list of files, and the menus of a file's format.
var Feature = scene.Feature{
	Actions: []scene.Action{AddFile{}, RenameFile{}, RemoveFile{}, UseInput{}, ChooseEncoding{}, ChooseLineEnds{}},
	Dialogs: []scene.Dialog{{Name: scene.FilesDialog, Title: "Files", View: list}},
}

// AddFile opens an empty file to paste into. Its name is numbered if it is taken.
type AddFile struct {
	File string `json:"file"`
}

// Intent implements scene.Undoable.
func (AddFile) Intent() work.Intent { return work.Intent{Label: "adding the file"} }

// Do implements scene.Action.
func (a AddFile) Do(s *scene.Scene) error {
	s.View.Tab = s.FreeName(a.File)
	s.CloseDialog()
	s.Reveal(scene.FilesPane, 0, true)
	return s.Receive(s.View.Tab, nil)
}

// RenameFile lets a pasted file take the name by which other artefacts refer to it.
type RenameFile struct {
	File string `json:"file"`
	To   string `json:"value,omitempty"`
}

// Intent implements scene.Undoable.
func (a RenameFile) Intent() work.Intent { return work.Intent{Label: "renaming " + path.Base(a.File)} }

// Do implements scene.Action.
func (a RenameFile) Do(s *scene.Scene) error {
	old := a.File
	name, err := archive.CleanName(strings.TrimSpace(a.To))
	switch {
	case err != nil || name == old || !s.Has(old):
		return err
	case s.IsLocked(old) || old == inspect.ConfigName:
		return fmt.Errorf("%s cannot be renamed", old)
	case len(s.Files[name]) > 0 || name == inspect.ConfigName:
		return fmt.Errorf("there is already a file named %s", name)
	}
	// The configuration goes first, so that one which cannot be edited leaves the file as it was.
	if err := s.Reconfigure(func(c *config.Document) { c.RenameFile(old, name) }); err != nil {
		return err
	}
	if err := s.Rename(old, name); err != nil {
		return err
	}
	if s.View.Tab == old {
		s.View.Tab = name
	}
	if work.IsDraft(old) {
		// The draft's schemas are now the user's, in the roles that they have.
		s.Draft = nil
		s.Derived = false
	}
	s.Due.Roles = true
	return nil
}

// RemoveFile takes a file out of the workspace.
type RemoveFile struct {
	File string `json:"file"`
}

// Intent implements scene.Undoable.
func (a RemoveFile) Intent() work.Intent { return work.Intent{Label: "removing " + path.Base(a.File)} }

// Do implements scene.Action.
func (a RemoveFile) Do(s *scene.Scene) error {
	if err := s.Remove(a.File); err != nil {
		return err
	}
	if work.IsDraft(a.File) {
		s.Draft = nil
	}
	s.Due.Roles = true
	return nil
}

// UseInput runs another of the files.
type UseInput struct {
	File string `json:"value,omitempty"`
}

// Intent implements scene.Undoable.
func (UseInput) Intent() work.Intent {
	return work.Intent{Label: "the change of input", KeepsView: true}
}

// Do implements scene.Action.
func (a UseInput) Do(s *scene.Scene) error {
	if s.IsApplication() {
		return feeding.Take(s, a.File)
	}
	if old := s.InputName(); old != a.File && (len(s.Files[old]) == 0 || s.Generated) {
		if err := s.Remove(old); err != nil {
			return err
		}
	}
	isNamed := s.Load().Pipeline.InputName() == a.File
	s.Input = a.File
	s.Case = ""
	s.Generated = false
	s.Seek()
	s.Arrived(a.File)
	if isNamed {
		return nil
	}
	return s.Reconfigure(func(c *config.Document) { c.Set("input", config.Scalar(a.File)) })
}

func list(s *scene.Scene) g.Node {
	const most = 300
	names, read := s.Names(), s.FilesRead()
	canAdd := !s.IsLocked(inspect.ConfigName)
	row := func(name string) g.Node {
		_, isRead := read[name]
		isInput := name == s.InputName() || s.IsFed(name)
		hasOtherRole := isRead && s.IsApplication()
		isFixed := name == inspect.ConfigName || s.IsLocked(name)
		return h.Li(h.ID("file-"+hex.EncodeToString([]byte(name))),
			ui.TextBox("text", name, h.Aria("label", "Name of "+name), ui.Does(RenameFile{File: name}), ui.WhenDone(), g.If(isFixed, h.ReadOnly())),
			ui.Span("hint", ui.Size(len(s.Files[name]))),
			g.If(isInput, ui.Span("tag accent", "input")),
			g.If(!isRead && !author.IsExpectation(name), ui.Span("tag", "not read")),
			g.If(!isInput && !hasOtherRole && canAdd && author.KindOf(name) == author.DataFile,
				ui.Button("button small", ui.Does(UseInput{File: name}), ui.Command("close"), g.Text("Use as input"))),
			ui.IconButton("next", "Open "+name, ui.Does(selection.SelectTab{Tab: name}), g.If(name == s.InputName(), h.Disabled())),
			ui.IconButton("download", "Download "+name, ui.Does(download.SaveFile{File: name})),
			ui.IconButton("bin", "Remove "+name, ui.Does(RemoveFile{File: name}), g.If(isInput || isFixed, h.Disabled())),
			g.If(!isRead && s.LeftOut[name] != "", h.Small(h.Class("reason"), ui.UserText(ui.Sentence(s.LeftOut[name])))))
	}
	return g.Group{
		g.If(canAdd, ui.Box("actions",
			ui.Button("button", h.ID("add-schema"), ui.Does(AddFile{File: work.BlankSchema}), ui.Icon("add"), g.Text("Paste a schema")),
			ui.Button("button", h.ID("add-map"), ui.Does(AddFile{File: work.BlankMap}), ui.Icon("add"), g.Text("Paste a map")),
			ui.Button("button", h.ID("draw-map"), ui.Does(scene.ShowDialog{Dialog: scene.NewMapDialog}), ui.Icon("link"), g.Text("Draw a map")),
			ui.Button("button", ui.Command("pick-files"), h.Data("value", scene.FilesPane), ui.Icon("folder"), g.Text("Add files")),
			g.If(drafts.HasOwnInput(s) && !s.IsApplication(), ui.Button("button", h.ID("draft"), ui.Does(drafts.Redraft{}), ui.Icon("fix"), g.Text("Draft a schema from the input"))),
			ui.Box("tools", undo.Buttons(s, "files-")))),
		h.Ul(h.ID("file-list"), h.Class("rows"), g.Map(names[:min(len(names), most)], row)),
		g.If(len(names) > most, h.P(h.Class("hint"), g.Text("And "+ui.Plural(len(names)-most, "more file")+"."))),
	}
}
