package mapper

import (
	"errors"
	"fmt"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
)

// The dialogs of a new map and of a map's schemas choose a root for each part of each side. Most sides have one part.

// The fields of those dialogs, besides the name.
const (
	sourceField = "source"
	targetField = "target"
)

const mostParts = 50

// askedKeys returns the answers for one side, which has at least one part.
func askedKeys(s *scene.Scene, field string) *[]string {
	keys := &s.View.Map.Asked.Sources
	if field == targetField {
		keys = &s.View.Map.Asked.Targets
	}
	if len(*keys) == 0 {
		*keys = []string{""}
	}
	return keys
}

// AnswerAboutMap fills in a part of the source or of the target, or the name, in a dialog.
type AnswerAboutMap struct {
	Field string `json:"field"`
	Part  int    `json:"part,omitempty"`
	Value string `json:"value"`
}

// Do implements scene.Action.
func (a AnswerAboutMap) Do(s *scene.Scene) error {
	if a.Field != sourceField && a.Field != targetField {
		s.View.Map.Asked.Name = a.Value
	} else if keys := *askedKeys(s, a.Field); a.Part >= 0 && a.Part < len(keys) {
		keys[a.Part] = a.Value
	}
	return nil
}

// CountMapParts says how many parts the source or the target has in a dialog. They come and go at the end.
type CountMapParts struct {
	Field string `json:"field"`
	Count int    `json:"count"`
}

// Do implements scene.Action.
func (a CountMapParts) Do(s *scene.Scene) error {
	keys := askedKeys(s, a.Field)
	resized := make([]string, min(max(a.Count, 1), mostParts))
	copy(resized, *keys)
	*keys = resized
	return nil
}

// partMenus choose the root of each part of one side. A part that is none of the workspace's can be left as it is.
func partMenus(s *scene.Scene, field string, chosen []root) g.Node {
	var menus g.Group
	for part, r := range chosen {
		label, id := strings.ToUpper(field[:1])+field[1:], "map-"+field+"-root"
		if part > 0 {
			label, id = fmt.Sprint("Part ", part+1), fmt.Sprint(id, "-", part+1)
		}
		var choices []ui.Choice
		if r == (root{}) {
			choices = append(choices, ui.Choice{Label: unchosenLabel(s, field, part)})
		}
		for _, offered := range rootsOf(s) {
			choices = append(choices, ui.Choice{Value: offered.key(), Label: inspect.Visible(offered.name + " (" + offered.file + ")")})
		}
		menus = append(menus, labelled(label, h.Select(h.ID(id), ui.Does(AnswerAboutMap{Field: field, Part: part}), ui.WhenDone(), ui.Choices(choices, r.key()))))
	}
	count := func(verb, text string, count int) g.Node {
		return ui.Button("button quiet small", h.ID("map-"+verb+"-"+field), ui.Does(CountMapParts{Field: field, Count: count}), g.Text(text))
	}
	return append(menus, ui.Box("parts-count",
		g.If(len(chosen) < mostParts, count("lengthen", "Add a part to the "+field, len(chosen)+1)),
		g.If(len(chosen) > 1, count("shorten", fmt.Sprint("Remove part ", len(chosen)), len(chosen)-1))))
}

func unchosenLabel(s *scene.Scene, field string, part int) string {
	tree := graphOf(s).Source
	if field == targetField {
		tree = graphOf(s).Target
	}
	if s.View.Passing.Dialog == schemasDialog && part < max(len(tree.Parts), 1) {
		return "As it is"
	}
	return "Choose a schema"
}

// partsOf returns the parts that some roots make. Where none is chosen, it takes the one that may be kept.
func partsOf(chosen []root, keepable []inspect.MapPart) ([]inspect.MapPart, error) {
	parts := make([]inspect.MapPart, len(chosen))
	for i, r := range chosen {
		switch {
		case r != (root{}):
			parts[i] = r.part()
		case i < len(keepable):
			parts[i] = keepable[i]
		default:
			return nil, errors.New("choose a schema for each part of the source and of the target")
		}
	}
	return parts, nil
}
