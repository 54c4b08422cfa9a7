package adapt

import (
	"maps"
	"path"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
)

// shownKinds are the kinds of file whose absence from a run needs a word, the most surprising first.
var shownKinds = []author.FileKind{author.MapFile, author.PipelineFile, author.DataFile, author.SchemaFile}

// maxLeftOut bounds the reasons that are kept for a whole source tree, as they travel with every frame.
const maxLeftOut = 40

func noteLeftOut(s *scene.Scene, all []author.LeftOut) {
	reasons := map[string]string{}
	for _, kind := range shownKinds {
		if kind == author.DataFile && !s.Due.Opening {
			// Once the workspace is open, it is the user who chooses the input.
			continue
		}
		for _, file := range all {
			isUsersChoice := !s.Derived && s.IsRead(file.Path)
			if file.Kind == kind && len(s.Files[file.Path]) > 0 && !isUsersChoice && len(reasons) < maxLeftOut {
				reasons[file.Path] = file.Reason
			}
		}
	}
	if !maps.Equal(reasons, s.LeftOut) {
		s.LeftOut = reasons
		s.View.HideLeftOut = false
	}
}

// HideLeftOut dismisses the list of files that got no role.
type HideLeftOut struct{}

// Do implements scene.Action.
func (HideLeftOut) Do(s *scene.Scene) error {
	s.View.HideLeftOut = true
	return nil
}

// LeftOutView says which files got no role, and why, for as long as they have none.
func LeftOutView(s *scene.Scene) g.Node {
	const named = 2
	if len(s.LeftOut) == 0 || s.View.HideLeftOut || s.View.Passing.Stopped {
		return nil
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(s.LeftOut)), s.IsRead)
	if len(names) == 0 {
		return nil
	}
	slices.SortStableFunc(names, func(a, b string) int {
		return slices.Index(shownKinds, author.KindOf(a)) - slices.Index(shownKinds, author.KindOf(b))
	})
	reasons := g.Map(names[:min(len(names), named)], func(name string) g.Node {
		return g.Group{g.Text(" "), h.B(ui.UserText(path.Base(name))), ui.UserText(": " + s.LeftOut[name] + ".")}
	})
	return h.Div(h.ID("left-out"), h.Class("guide"), ui.Icon("alert"),
		h.P(g.Text("Left out:"), reasons, g.If(len(names) > named, g.Text(" And more."))),
		ui.Button("button small", h.ID("see-left-out"), ui.Does(scene.ShowDialog{Dialog: scene.FilesDialog}), g.Text("All files")),
		ui.IconButton("close", "Hide this list", ui.Does(HideLeftOut{})))
}
