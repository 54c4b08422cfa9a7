// Package mapper shows a .btm as a drawing, as XSLT or as its source.
package mapper

import (
	"fmt"
	"path"
	"strings"

	"github.com/debatch/debatch/app/scene"
	"github.com/debatch/debatch/app/text"
	"github.com/debatch/debatch/app/work"
	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
)

// Feature is the views of a .btm.
var Feature = scene.Feature{
	Actions: []scene.Action{ShowMapAs{}, ShowMapPage{}, ToggleUnlinked{}, SelectInDrawing{}, DownloadStylesheet{}},
	Dialogs: []scene.Dialog{{Name: toolsDialog, Title: "Tools for this map", View: toolTiles}},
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
}

func drawn(s *scene.Scene, name string) *drawnMap {
	loaded := s.Load()
	byName := scene.Recall[map[string]*drawnMap](loaded.Memo)
	if *byName == nil {
		*byName = map[string]*drawnMap{}
	}
	if (*byName)[name] == nil {
		fsys := work.FS(s.Files)
		m := &drawnMap{serial: s.NextSerial(), compile: func() ([]byte, []string, error) { return author.Compile(fsys, name, loaded.Pipeline.Config) }}
		// A workspace of its own keeps what is only looked at out of share links. Its errors are the run's to report.
		m.graph, _ = inspect.Open(fsys).Draw(name)
		(*byName)[name] = m
	}
	return (*byName)[name]
}

func (m *drawnMap) stylesheet() *text.Document {
	if m.xslt == nil {
		data, lacks, err := m.compile()
		if err != nil {
			data = []byte("<!-- This map cannot be compiled.\n" + strings.ReplaceAll(err.Error(), "--", "- -") + "\n-->\n")
		}
		m.xslt, m.lacks = text.New(data, inspect.SniffEncoding(data)), lacks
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

// SelectInMap selects the functoid or link at a place in a .btm. Any other place needs the source.
func SelectInMap(s *scene.Scene, place inspect.Location) bool {
	holds := func(at inspect.Location) bool {
		return at.Span.Start <= place.Span.Start && place.Span.Start < at.Span.End
	}
	s.View.Map.Form = sourceForm
	if graph := drawn(s, place.File).graph; graph != nil {
		for number, page := range graph.Pages {
			for _, f := range page.Functoids {
				if holds(f.Location) {
					s.View.Map = scene.MapView{Page: number, Item: f.ID}
				}
			}
			for _, link := range page.Links {
				if holds(link.Location) && link.To != "" {
					s.View.Map = scene.MapView{Page: number, Item: link.To}
				}
			}
		}
	}
	return s.View.Map.Form == ""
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

// ShowMapPage draws one page of a map's grid.
type ShowMapPage struct {
	Page int `json:"value,string"`
}

// Do implements scene.Action.
func (a ShowMapPage) Do(s *scene.Scene) error {
	s.View.Map.Page = max(a.Page, 0)
	s.View.Map.Item = ""
	return nil
}

// ToggleUnlinked shows or hides the nodes that have no link.
type ToggleUnlinked struct{}

// Do implements scene.Action.
func (ToggleUnlinked) Do(s *scene.Scene) error {
	s.View.Map.Unlinked = !s.View.Map.Unlinked
	return nil
}

// SelectInDrawing selects a node or a functoid, or lets go of the one that is selected.
type SelectInDrawing struct {
	Item string `json:"item"`
}

// Do implements scene.Action.
func (a SelectInDrawing) Do(s *scene.Scene) error {
	if s.View.Map.Item == a.Item {
		a.Item = ""
	}
	s.View.Map.Item = a.Item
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
