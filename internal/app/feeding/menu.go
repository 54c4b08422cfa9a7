package feeding

import (
	"path"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
)

// mostChoices bounds the menu of files.
const mostChoices = 200

// Menu chooses the file in the input pane.
func Menu(s *scene.Scene) g.Node {
	var choices []ui.Choice
	shown := s.InputName()
	for _, fed := range s.FedFiles() {
		label := path.Base(fed.Name)
		if fed.IsReply {
			label += ", a reply"
		}
		if !slices.ContainsFunc(choices, func(c ui.Choice) bool { return c.Value == fed.Name }) && (len(choices) < mostChoices || fed.Name == shown) {
			choices = append(choices, ui.Choice{Value: fed.Name, Label: label})
		}
	}
	if !s.IsFed(shown) {
		choices = append(choices, ui.Choice{Value: shown, Label: path.Base(shown)})
	}
	return h.Select(h.ID("fed-file"), h.Class("fact"), h.Aria("label", "The file in view"), ui.Does(ShowFedFile{}), ui.WhenDone(), ui.Choices(choices, shown))
}

// Arrival says where the file in the input pane arrives.
func Arrival(s *scene.Scene) string {
	for _, fed := range s.FedFiles() {
		switch {
		case fed.Name != s.InputName() || fed.Port == "":
		case fed.IsReply:
			return "A reply to " + fed.Port
		default:
			return "Arrives at " + fed.Port
		}
	}
	return "Drop files here to add them as inputs."
}
