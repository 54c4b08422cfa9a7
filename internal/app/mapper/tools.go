package mapper

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
)

const (
	toolsDialog = "map-tools"
	keysDialog  = "map-keys"
)

// Tool is something that another feature does with the map in the open tab, whose name is Scene.Tab.
type Tool struct {
	// ID is that of the tool's tile. About is one sentence, with code between backticks.
	ID, Title, About string
	// Action must close the dialog of tools, or open another in its place.
	Action scene.Action
}

var tools = []Tool{
	{"map-match", "Link by name or structure", "Link all the fields that match, from the two roots down.", AskHowToLink{}},
	{"map-schemas", "Schemas", "Replace the source or the target, or add a part to it. The links stay.", AskForSchemas{}},
	{"map-settings", "Settings", "Say how constants, loops and the output are written.", scene.ShowDialog{Dialog: settingsDialog}},
	{"map-keys", "Mouse and keyboard", "See how to link, move, search and zoom.", scene.ShowDialog{Dialog: keysDialog}},
}

// Offer adds tools to those behind the map's Tools button. A feature calls it from its init function.
func Offer(offered ...Tool) { tools = append(tools, offered...) }

func toolTiles(*scene.Scene) g.Node {
	return ui.Box("tiles", g.Map(tools, func(tool Tool) g.Node {
		return ui.Tile(tool.Title, tool.About, h.ID(tool.ID), ui.Does(tool.Action))
	}))
}

func keys(*scene.Scene) g.Node {
	rows := [][3]string{
		{"Link", "Drag from one end to the other", "`L` on one end, then `Enter` on the other"},
		{"Move a link's end", "Drag the link near that end", "Select it, then `L`, and `Enter` on the new end"},
		{"Add a functoid", "Double click the grid", "`F`"},
		{"Move a functoid", "Drag it to a free place", "`Shift` and an arrow"},
		{"Select several", "Ctrl+click, or Shift+drag on the grid", "`Ctrl+Space`, or `Ctrl+A` for the page"},
		{"Duplicate", "", "`Ctrl+D`"},
		{"Copy, paste", "", "`Ctrl+C`, then `Ctrl+V` on any page of any map"},
		{"Delete", "", "`Delete`"},
		{"Go to the details", "", "`Enter` on what is selected; `Esc` returns"},
		{"Fold, unfold", "Click the arrow; Alt+click for all below", "`←` `→`; `*` for all below"},
		{"Search", "", "`Ctrl+F`, then `Enter` for the next"},
		{"Zoom, fit", "Ctrl+wheel", "`+` `-` `0`"},
		{"Pan", "Drag the grid, or the wheel", "`Ctrl` and an arrow"},
		{"Change page", "", "`[` `]`"},
		{"Fill the window", "Double click the tabs", "`Alt+Enter`"},
	}
	return h.Table(h.Class("map-keys"), h.TabIndex("0"), h.THead(h.Tr(h.Td(), h.Th(g.Text("Mouse")), h.Th(g.Text("Keyboard")))),
		h.TBody(g.Map(rows, func(row [3]string) g.Node {
			return h.Tr(h.Th(g.Text(row[0])), h.Td(g.Text(row[1])), h.Td(ui.Prose(row[2])))
		})))
}
