package mapper

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/app/scene"
	"github.com/debatch/debatch/app/ui"
)

const toolsDialog = "map-tools"

// Tool is something that another feature does with the map in the open tab, whose name is Scene.Tab.
type Tool struct {
	// ID is that of the tool's tile. About is one sentence, with code between backticks.
	ID, Title, About string
	// Action must close the dialog of tools, or open another in its place.
	Action scene.Action
}

var tools []Tool

// Offer adds tools to those behind the map's Tools button. A feature calls it from its init function.
func Offer(offered ...Tool) { tools = append(tools, offered...) }

func toolsButton() g.Node {
	return ui.Button("button quiet small", h.ID("map-tools"), ui.Does(scene.ShowDialog{Dialog: toolsDialog}), ui.Icon("options"), g.Text("Tools"))
}

func toolTiles(*scene.Scene) g.Node {
	return ui.Box("tiles", g.Map(tools, func(tool Tool) g.Node {
		return ui.Tile(tool.Title, tool.About, h.ID(tool.ID), ui.Does(tool.Action))
	}))
}
