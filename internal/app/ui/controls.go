// Package ui has the parts that the playground's views are made of.
//
// The views use no g.Raw, so whatever users wrote stays text; and no style attribute, which the page's policy forbids.
package ui

import (
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/internal/app/protocol"
)

// Does makes an element send an action: when it is pressed or, for a field, when it changes.
// The page fills in a field's text as the action's value, and a checkbox's state as checked.
func Does(action any) g.Node {
	fields := string(protocol.FieldsOf(action))
	return g.Group{h.Data("action", protocol.NameOf(action)), g.If(fields != "{}", h.Data("with", fields))}
}

// Repeats lets a control answer both clicks of a double click. Any other takes only the first.
func Repeats() g.Node { return h.Data("repeats", "") }

// Command makes an element ask the page itself for something.
func Command(name string) g.Node { return h.Data("command", name) }

// Asks has the page put a question before a control does what cannot be undone.
func Asks(question string) g.Node { return h.Data("question", question) }

// WhenDone makes a field send its action once the user has finished with it, rather than at each key.
func WhenDone() g.Node { return h.Data("when-done", "") }

// OnEnter makes a field send its action at each press of Enter, and at no other time.
func OnEnter() g.Node { return h.Data("on-enter", "") }

// Follows has the page scroll an element to whichever thing in it newly becomes current.
func Follows() g.Node { return h.Data("follows", "") }

// Button is a button with some classes.
func Button(class string, children ...g.Node) g.Node {
	return h.Button(h.Type("button"), h.Class(class), g.Group(children))
}

// IconButton shows an icon alone. Its label is for screen readers and for the pointer.
func IconButton(name, label string, attributes ...g.Node) g.Node {
	return Button("button quiet square", h.Aria("label", label), h.Title(label), g.Group(attributes), Icon(name))
}

// Tile is a large button that explains itself.
func Tile(title, about string, attributes ...g.Node) g.Node {
	return Button("tile", g.Group(attributes), h.B(UserText(title)), h.Span(Prose(about)))
}

// Pressed says whether a toggle is on.
func Pressed(on bool) g.Node { return h.Aria("pressed", strconv.FormatBool(on)) }

// Current marks the one of several things that is in view.
func Current(on bool) g.Node { return g.If(on, h.Aria("current", "true")) }

// TextBox is a field of one line. The page leaves its value alone while it is typed in, and finds the worker's in data-text.
func TextBox(kind, value string, attributes ...g.Node) g.Node {
	return h.Input(h.Type(kind), h.Value(value), h.Data("text", value), h.AutoComplete("off"), g.Attr("spellcheck", "false"), g.Group(attributes))
}

// Checkbox is a box that sends an action.
func Checkbox(action any, checked bool, attributes ...g.Node) g.Node {
	return h.Input(h.Type("checkbox"), Does(action), WhenDone(), g.If(checked, h.Checked()), g.Group(attributes))
}

// Choice is one option of a select.
type Choice struct{ Value, Label string }

// Choices are the options of a select.
func Choices(choices []Choice, selected string) g.Node {
	return g.Map(choices, func(c Choice) g.Node {
		return h.Option(h.Value(c.Value), g.If(c.Value == selected, h.Selected()), g.Text(c.Label))
	})
}

// Pager steps through things of which one is shown at a time, going round at the ends.
func Pager(id, noun string, at, all int, show func(index int) any) g.Node {
	return Box("pager",
		IconButton("previous", "Previous "+noun, h.ID("previous-"+id), Does(show((at+all-1)%all)), Repeats()),
		h.Span(g.Text(Count(at+1)+" of "+Count(all))),
		IconButton("next", "Next "+noun, h.ID("next-"+id), Does(show((at+1)%all)), Repeats()))
}

// ControlID returns the ID of the control for a path, such as one in the configuration.
func ControlID(path string) string { return ElementID("option", path) }

var toDashes = strings.NewReplacer(".", "-", "[", "-", "]", "")

// ElementID returns an ID for something at a path of the configuration, which a selector can name as it is.
func ElementID(prefix, path string) string { return prefix + "-" + toDashes.Replace(path) }

// Labelled puts a label above the control for a path, and help below it.
func Labelled(path, label, help string, control g.Node) g.Node {
	return Box("field", h.Label(h.For(ControlID(path)), g.Text(label)), control, g.If(help != "", h.Small(Prose(help))))
}
