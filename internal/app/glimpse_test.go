package app

import (
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/internal/app/designer"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/undo"
)

func TestTheDesignerIsDrawnBeforeALongRun(t *testing.T) {
	rename := func(*page) []scene.Action {
		return []scene.Action{designer.SetProperty{Key: design.Name, Value: "Renamed"}}
	}
	for _, c := range []struct {
		name    string
		fields  int
		actions func(*page) []scene.Action
		// shows is what the early frame has, or nil if there is to be none.
		shows []string
	}{
		{"a new name", 1000, rename, []string{">Renamed<", ">abcd<", `id="stops"`}},
		{"a small schema", 20, rename, nil},
		{"a selection", 1000, func(*page) []scene.Action { return []scene.Action{designer.WalkTree{Key: "End"}} }, nil},
		{"a refused name", 1000, func(*page) []scene.Action { return []scene.Action{designer.SetProperty{Key: design.Name, Value: "F3"}} }, nil},
		{"an undo", 1000, func(p *page) []scene.Action {
			p.do(rename(p)...)
			return []scene.Action{undo.Undo{}}
		}, []string{">F2<"}},
		{"a new name and another input", 1000, func(p *page) []scene.Action {
			return append(rename(p), p.typing(scene.InputPane, "abcd", "wxyz"))
		}, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			files, err := wideWork(c.fields)
			if err != nil {
				t.Fatal(err)
			}
			p := newPage(t, "new")
			p.do(dropOn("", files), selection.SelectTab{Tab: "Wide.xsd"})
			p.do(designer.SelectInTree{Node: "/Wide/Row/F2"})
			actions := c.actions(p)
			var early *Frame
			p.onFrame = func(frame *Frame) {
				if frame.Designer != "" {
					early = frame
				}
			}
			p.do(actions...)
			if (early != nil) != (c.shows != nil) || p.frame.Busy || p.frame.HTML == "" {
				t.Fatalf("an early frame came: %t; the last is busy: %t", early != nil, p.frame.Busy)
			}
			for _, markup := range c.shows {
				if !strings.Contains(early.Designer, markup) || !early.Busy {
					t.Errorf("the early frame lacks %s, or is not busy", markup)
				}
			}
		})
	}
}
