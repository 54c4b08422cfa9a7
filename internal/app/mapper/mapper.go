// Package mapper shows a .btm as a drawing, as XSLT or as its source, and edits it in the drawing.
//
// Every action is about the map in the open tab. An edit changes the file's bytes and nothing else, and the drawing is
// then made again from them; so undo, typing in the source and a dropped file need no more of this package.
package mapper

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/text"
	"github.com/debatch/debatch/internal/app/work"
)

// Feature is the views of a .btm, and the edits of its drawing.
var Feature = scene.Feature{
	Actions: []scene.Action{
		ShowMapAs{}, DownloadStylesheet{}, ShowMapPage{}, ToggleLinkedOnly{}, FoldInDrawing{}, SearchMap{}, FindInMap{},
		ShowTurn{}, ToggleCoverage{},
		SelectInDrawing{}, StartLink{}, DrawLink{}, MoveLink{}, AskHowToLink{}, LinkRecords{}, SetLinkProperty{}, DeleteInDrawing{},
		OpenPalette{}, SearchPalette{}, AddFunctoid{}, MoveFunctoids{}, SetFunctoidProperty{},
		DuplicateFunctoids{}, CopyFunctoids{}, PasteFunctoids{},
		AddFunctoidConstant{}, SetFunctoidConstant{}, MoveFunctoidInput{}, RemoveFunctoidInput{},
		UseScriptLanguage{}, SetScript{}, SetExternalMethod{}, ResizeTable{}, SetTableCell{}, RemoveTableRow{}, GateTable{},
		SetNodeValue{}, AddMapPage{}, RenameMapPage{}, MoveMapPage{}, RemoveMapPage{}, MoveToMapPage{},
		AskForNewMap{}, AnswerAboutMap{}, CountMapParts{}, CreateMap{}, AskForSchemas{}, ReplaceSchemas{}, SetMapSetting{},
	},
	Dialogs: []scene.Dialog{
		{Name: toolsDialog, Title: "Tools for this map", View: toolTiles},
		{Name: paletteDialog, Title: "Add a functoid", View: palette},
		{Name: linkDialog, Title: "Link two records", View: linkChoices},
		{Name: pageDialog, Title: "This page", View: pageForm},
		{Name: scene.NewMapDialog, Title: "Draw a new map", View: newMapForm},
		{Name: schemasDialog, Title: "The schemas of this map", View: schemasForm},
		{Name: settingsDialog, Title: "The settings of this map", View: settingsForm},
		{Name: keysDialog, Title: "Mouse and keyboard", View: keys},
	},
}

// The forms of a .btm besides its drawing.
const (
	xsltForm   = "xslt"
	sourceForm = "source"
)

// IsDrawn reports whether a file is a .btm.
func IsDrawn(name string) bool { return strings.EqualFold(path.Ext(name), ".btm") }

// drawnMap is a .btm in its other forms.
type drawnMap struct {
	serial int
	// graph is nil if the file is no map.
	graph   *inspect.Graph
	compile func() ([]byte, []string, error)
	xslt    *text.Document
	lacks   []string
	// check returns the map's own problems, for when the run does not reach it.
	check func() []*inspect.Diagnostic
	found searchResult
}

func drawn(s *scene.Scene, name string) *drawnMap {
	loaded := s.Load()
	byName := scene.Recall[map[string]*drawnMap](loaded.Memo)
	if *byName == nil {
		*byName = map[string]*drawnMap{}
	}
	if (*byName)[name] == nil {
		// A workspace of its own keeps what is only looked at out of share links.
		workspace := s.NewWorkspace()
		fsys, config := work.FS(s.Files), loaded.Pipeline.Config
		m := &drawnMap{
			serial:  s.NextSerial(),
			compile: func() ([]byte, []string, error) { return author.Compile(fsys, name, config) },
			check:   sync.OnceValue(func() []*inspect.Diagnostic { return workspace.CheckMap(name, config) }),
		}
		// A file that is no map is shown as its source, and the run reports why.
		m.graph, _ = workspace.Draw(name)
		(*byName)[name] = m
	}
	return (*byName)[name]
}

// graphOf returns the graph of the open tab's map. It is empty if the tab shows no drawing.
func graphOf(s *scene.Scene) *inspect.Graph {
	if !ShowsDrawing(s) {
		return &inspect.Graph{}
	}
	return drawn(s, s.Tab()).graph
}

// edit changes the open tab's map. An edit that fails leaves it as it was.
func edit(s *scene.Scene, change func(*author.MapEditor) error) error {
	editor, err := openEditor(s)
	if err != nil {
		return err
	}
	// An undo may have taken away the page that the view names.
	s.View.Map.Page = pageIndex(s)
	if err := change(editor); err != nil {
		return err
	}
	return s.Write(s.Tab(), editor.Bytes())
}

func openEditor(s *scene.Scene) (*author.MapEditor, error) {
	if !ShowsDrawing(s) {
		return nil, errors.New("no map's drawing is open")
	}
	return author.EditMap(s.Tab(), s.Files[s.Tab()])
}

// typing is the intent of a key in a field: all the keys of one topic are undone together.
func typing(label string, topic ...any) work.Intent {
	return work.Intent{Label: label, Joins: true, Topic: fmt.Sprintln(label, topic)}
}

func (m *drawnMap) stylesheet() *text.Document {
	if m.xslt == nil {
		data, lacks, err := m.compile()
		if err != nil {
			data = []byte("<!-- This map cannot be compiled.\n" + strings.ReplaceAll(err.Error(), "--", "- -") + "\n-->\n")
		}
		m.xslt = text.New(data, inspect.SniffEncoding(data))
		m.lacks = lacks
	}
	return m.xslt
}

// ShownStylesheet returns the XSLT of the open tab's map, and a key for it, if that is the form in view.
func ShownStylesheet(s *scene.Scene) (d *text.Document, key string) {
	if !IsDrawn(s.Tab()) || s.View.Map.Form != xsltForm {
		return nil, ""
	}
	m := drawn(s, s.Tab())
	return m.stylesheet(), fmt.Sprintf("xslt|%d|%s", m.serial, s.Tab())
}

// Needs says what the XSLT of the open tab's map needs of another processor.
func Needs(s *scene.Scene) string {
	lacks := drawn(s, s.Tab()).lacks
	if len(lacks) == 0 {
		return "Plain XSLT 1.0."
	}
	return "Another processor must supply " + strings.Join(lacks, ", ") + "."
}

// ShowsDrawing reports whether the open tab is a map's drawing.
func ShowsDrawing(s *scene.Scene) bool {
	return IsDrawn(s.Tab()) && !s.View.Passing.Stopped && s.View.Map.Form == "" && drawn(s, s.Tab()).graph != nil
}

// ShowMapAs chooses between a map's drawing, which is the empty form, its XSLT and its source.
type ShowMapAs struct {
	Form string `json:"form,omitempty"`
}

// Do implements scene.Action.
func (a ShowMapAs) Do(s *scene.Scene) error {
	s.View.Map.Form = a.Form
	return nil
}

// DownloadStylesheet saves the open tab's map as XSLT.
type DownloadStylesheet struct{}

// Do implements scene.Action.
func (DownloadStylesheet) Do(s *scene.Scene) error {
	name := s.Tab()
	s.Download(strings.TrimSuffix(name, path.Ext(name))+".xsl", drawn(s, name).stylesheet().Data)
	return nil
}
