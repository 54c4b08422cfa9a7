package mapper

import (
	"fmt"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/internal/app/drawing"
	"github.com/debatch/debatch/internal/app/ui"
)

// controlID returns the ID of one of an item's controls. No two items share one, so what is being typed for one
// never shows up in another's.
func controlID(item string, parts ...any) string {
	id := drawing.ElementID(item)
	for _, part := range parts {
		id += fmt.Sprint("-", part)
	}
	return id
}

// A field of one line would drop line ends, so it has their pictures instead.
var (
	toField   = strings.NewReplacer("\r", "␍", "\n", "␊")
	fromField = strings.NewReplacer("␍", "\r", "␊", "\n")
)

func textField(item, name, value string, action any, attributes ...g.Node) g.Node {
	return ui.TextBox("text", toField.Replace(value), h.ID(controlID(item, name)), ui.Does(action), g.Group(attributes))
}

func menu(item, name string, choices []ui.Choice, chosen string, action any, attributes ...g.Node) g.Node {
	return h.Select(h.ID(controlID(item, name)), ui.Does(action), ui.WhenDone(), g.Group(attributes), ui.Choices(choices, chosen))
}

func labelled(label string, control g.Node) g.Node {
	return h.Label(h.Class("pair"), h.Span(g.Text(label)), control)
}

func smallButton(id, label string, action any, attributes ...g.Node) g.Node {
	return ui.Button("button small", h.ID(id), ui.Does(action), g.Group(attributes), g.Text(label))
}

// pageCommand makes a button ask the drawing's own script for something that depends on where things are.
func pageCommand(name string) g.Node {
	return g.Group{h.ID("map-" + name), h.Data("map-command", name)}
}
