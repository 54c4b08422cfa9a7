// Package designer shows a schema as a tree and a property grid, and edits it there and from the data.
//
// The XSD's text and the tree are two views of one file. Package design makes each edit; this one chooses the node,
// gives it the input's lines, writes the files and keeps the configuration in step.
package designer

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/work"
)

// Feature is the schema designer.
var Feature = scene.Feature{Actions: []scene.Action{
	ShowSchemaAs{}, SelectInTree{}, FoldInTree{}, WalkTree{}, DismissRemarks{},
	SetProperty{}, AddNode{}, ShiftNode{}, DropNode{}, DeleteNode{}, Restructure{}, UpdatePaths{},
	MoveStop{}, NudgeStop{}, WidenField{}, AddStop{}, RemoveStop{}, MakeColumn{},
	GiveRole{}, UseSelection{}, MarkLine{},
}}

// model is a schema as it was opened from some files.
type model struct {
	schema *design.Schema
	err    error
	// rows is nil until the tree is drawn, and after it is folded or unfolded.
	rows *rows
	// columns has those of each record that the ruler has shown.
	columns map[*design.Node][]design.Column
	members memberLists
}

func newModel(schema *design.Schema, err error) *model {
	return &model{schema: schema, err: err, columns: map[*design.Node][]design.Column{}, members: memberLists{}}
}

// models has the schemas that were opened since any file but the input and the configuration last changed.
type models struct {
	files  map[string][]byte
	byName map[string]*model
}

func artefacts(s *scene.Scene) map[string][]byte {
	files := maps.Clone(s.Files)
	delete(files, inspect.ConfigName)
	if author.KindOf(s.Input) != author.SchemaFile {
		delete(files, s.Input)
	}
	return files
}

// isSameSlice tells whether a file has changed without reading it, since a file's bytes are replaced and never altered.
func isSameSlice(a, b []byte) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

func open(s *scene.Scene, name string) *model {
	known := scene.Recall[models](s.Memo)
	if files := artefacts(s); known.byName == nil || !maps.EqualFunc(known.files, files, isSameSlice) {
		*known = models{files, map[string]*model{}}
	}
	if known.byName[name] == nil {
		schema, err := design.Open(work.FS(known.files), name)
		if err == nil {
			schema.Cache = s.Schemas
		}
		known.byName[name] = newModel(schema, err)
	}
	return known.byName[name]
}

// IsOffered reports whether the open tab is a schema that has, or could have, a tree.
func IsOffered(s *scene.Scene) bool {
	return author.KindOf(s.Tab()) == author.SchemaFile && len(s.Files[s.Tab()]) > 0 && !s.View.Passing.Stopped
}

// ShowsTree reports whether the open tab is a schema that is shown as a tree.
//
// Until the user chooses, drafts and the schemas that they dropped are. Samples and embeds teach the text, and whoever
// has pasted or typed a text expects to see it.
func ShowsTree(s *scene.Scene) bool {
	if !IsOffered(s) {
		return false
	}
	tab, form := s.Tab(), s.View.Design.Form
	isDraft := s.Draft != nil && work.IsDraft(tab)
	isDropped := s.Sample == "" && s.Embedding == nil && !s.Changed[tab]
	return (form == scene.TreeForm || form == "" && (isDraft || isDropped)) && open(s, tab).err == nil
}

// Form returns the form in which the open tab is shown, or "" if it is no schema.
func Form(s *scene.Scene) string {
	switch {
	case ShowsTree(s):
		return scene.TreeForm
	case IsOffered(s):
		return scene.TextForm
	}
	return ""
}

// ShowSchemaAs turns to the tree or the text of schemas.
type ShowSchemaAs struct {
	Form string `json:"form"`
}

// Do implements scene.Action.
func (a ShowSchemaAs) Do(s *scene.Scene) error {
	if !IsOffered(s) {
		return nil
	}
	if a.Form == scene.TreeForm {
		if err := open(s, s.Tab()).err; err != nil {
			return fmt.Errorf("%s has no tree until its text is put right: %w", path.Base(s.Tab()), err)
		}
		s.View.Design.Form = scene.TreeForm
		return nil
	}
	if ShowsTree(s) {
		// The text opens where the selected node is declared.
		if file, span := selected(s).Location(); file == s.Tab() {
			s.RevealText(scene.FilesPane, s.Document(file), span.Start, false)
		}
	}
	s.View.Design.Form = scene.TextForm
	return nil
}

// change makes an edit of a schema, writes the files, and shows the node that the edit returns, if any.
func change(s *scene.Scene, file string, edit func(*design.Schema) (*design.Node, error)) error {
	m := open(s, file)
	if m.err != nil {
		return fmt.Errorf("%s cannot be changed here: %w", path.Base(file), m.err)
	}
	// Whatever happens, the tree in hand no longer matches the files that it was opened from.
	known := scene.Recall[models](s.Memo)
	*known = models{}
	changed, err := m.schema.Change(func() (*design.Node, error) { return edit(m.schema) })
	if err != nil {
		return err
	}
	if err := write(s, changed.Files); err != nil {
		return err
	}
	// The edited tree is that of the new files, which saves reading them again.
	*known = models{artefacts(s), map[string]*model{file: newModel(m.schema, nil)}}
	s.View.Design.Form = scene.TreeForm
	s.View.Passing.Remarks = changed.Notes
	if changed.Node != "" {
		s.View.Tab = file
		show(s, m.schema.Find(changed.Node))
	}
	return nil
}

// write stores all the files of an edit, or none.
func write(s *scene.Scene, files map[string][]byte) error {
	names := slices.Sorted(maps.Keys(files))
	if at := slices.IndexFunc(names, s.IsLocked); at >= 0 {
		// This fails, and says why.
		return s.Write(names[at], files[names[at]])
	}
	for _, name := range names {
		if err := s.Write(name, files[name]); err != nil {
			return err
		}
		if work.IsDraft(name) && s.Draft != nil {
			s.Draft = s.Draft.Edited()
		}
		s.Due.Sample = true
	}
	return nil
}

// changeSelected edits the node that is selected in the tree.
func changeSelected(s *scene.Scene, edit func(*design.Node) (*design.Node, error)) error {
	if !ShowsTree(s) {
		return nil
	}
	n := selected(s)
	return change(s, s.Tab(), func(*design.Schema) (*design.Node, error) { return edit(n) })
}

// DismissRemarks closes what the last edit had to say.
type DismissRemarks struct{}

// Do implements scene.Action.
func (DismissRemarks) Do(s *scene.Scene) error {
	s.View.Passing.Remarks = nil
	s.Outdated = nil
	return nil
}
