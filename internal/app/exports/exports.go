// Package exports takes a map out of Debatch: as a mapping sheet for analysts, or as a stylesheet for .NET.
package exports

import (
	"path"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/internal/app/mapper"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
)

const (
	sheetDialog      = "mapping-sheet"
	stylesheetDialog = "map-export"
)

// Feature is the two exports of the map in the open tab.
var Feature = scene.Feature{
	Actions: []scene.Action{SaveMappingSheet{}, SaveExportedMap{}},
	Dialogs: []scene.Dialog{
		{Name: sheetDialog, Title: "Mapping sheet", View: sheetView},
		{Name: stylesheetDialog, Title: "Export for .NET", View: stylesheetView},
	},
}

func init() {
	mapper.Offer(
		mapper.Tool{
			ID: "tool-sheet", Title: "Mapping sheet", Action: scene.ShowDialog{Dialog: sheetDialog},
			About: "Each target's source, rule and condition in words, for analysts to sign.",
		},
		mapper.Tool{
			ID: "tool-export", Title: "Export for .NET", Action: scene.ShowDialog{Dialog: stylesheetDialog},
			About: "One stylesheet that `XslCompiledTransform` runs, functoids and all.",
		})
}

// outcome is what came of working on the map of a name.
type outcome[T any] struct {
	name   string
	result T
	err    error
}

// remembered does some work on the open tab's map, once for as long as the files stay as they are.
func remembered[T any](s *scene.Scene, work func() (T, error)) (T, error) {
	kept := scene.Recall[outcome[T]](s.Load().Memo)
	if kept.name != s.Tab() {
		kept.name = s.Tab()
		kept.result, kept.err = work()
	}
	return kept.result, kept.err
}

func faultView(err error) g.Node {
	first, _, _ := strings.Cut(err.Error(), "\n")
	return g.Group{h.P(g.Text("The map has an error to correct first.")), h.P(ui.UserText(first))}
}

// nameWith returns the name of the open tab's file with another extension.
func nameWith(s *scene.Scene, extension string) string {
	return strings.TrimSuffix(s.Tab(), path.Ext(s.Tab())) + "." + extension
}
