package mapper

import (
	"cmp"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

const settingsDialog = "map-settings"

// settings are the attributes of a map's root that change its result, with the values that each can have.
var settings = []struct{ name, label, values string }{
	{"GenerateDefaultFixedNodes", "Write constants and defaults", "Yes No RequiredDefaults"},
	{"TreatElementsAsRecords", "Let every element loop itself", "No Yes"},
	{"PreserveSequenceOrder", "Keep the order of a repeating group", "No Yes"},
	{"OptimizeValueMapping", "Compute a mapped value only if it is used", "Yes No"},
	{"CopyPIs", "Copy processing instructions", "No Yes"},
	{"OmitXmlDeclaration", "Omit the XML declaration", "Yes No"},
	{"method", "Output method", "xml text html"},
}

func settingsForm(s *scene.Scene) g.Node {
	var fields g.Group
	for _, setting := range settings {
		chosen := graphOf(s).Settings[setting.name]
		var choices []ui.Choice
		if !slices.Contains(strings.Fields(setting.values), chosen) {
			choices = append(choices, ui.Choice{Value: chosen, Label: cmp.Or(chosen, "Not stated")})
		}
		for value := range strings.FieldsSeq(setting.values) {
			choices = append(choices, ui.Choice{Value: value, Label: value})
		}
		fields = append(fields, labelled(setting.label, menu("", setting.name, choices, chosen, SetMapSetting{Setting: setting.name})))
	}
	return h.FieldSet(h.Class("map-form settings"), g.If(s.IsLocked(s.Tab()), h.Disabled()), fields)
}

// SetMapSetting sets one of the attributes of the map's root.
type SetMapSetting struct {
	Setting string `json:"setting"`
	Value   string `json:"value"`
}

// Intent implements scene.Undoable.
func (SetMapSetting) Intent() work.Intent { return work.Intent{Label: "the map's setting"} }

// Do implements scene.Action.
func (a SetMapSetting) Do(s *scene.Scene) error {
	return edit(s, func(m *author.MapEditor) error {
		m.SetSetting(a.Setting, a.Value)
		return nil
	})
}
