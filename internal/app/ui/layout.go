package ui

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// Box is a div with some classes.
func Box(class string, children ...g.Node) g.Node { return h.Div(h.Class(class), g.Group(children)) }

// Span is a text with some classes.
func Span(class, text string) g.Node { return h.Span(h.Class(class), g.Text(text)) }

// Attr is an attribute whose value is a number.
func Attr(name string, value int) g.Node { return g.Attr(name, strconv.Itoa(value)) }

// Classes joins a class and those of the pairs that apply.
func Classes(class string, optional map[string]bool) string {
	var names []string
	for name, applies := range optional {
		if applies {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(append([]string{class}, names...), " ")
}

// Empty is what a pane says when it has nothing to show.
func Empty(title, text string, actions ...g.Node) g.Node {
	return Box("empty", h.P(h.Strong(g.Text(title))), h.P(Prose(text)), g.If(len(actions) > 0, Box("actions", actions...)))
}

// Stopped is what a pane says once the user has stopped the run.
func Stopped(runAgain any) g.Node {
	return Empty("Stopped", "Your files are as you left them. The next edit runs them again.",
		Button("button primary", h.ID("run-again"), Does(runAgain), g.Text("Run again")))
}

// Tally is the count that must add up: all messages, under some label, are either delivered or suspended.
func Tally(label string, all, suspended int) g.Node {
	figure := func(id, label string, n int, tone string) g.Node {
		return h.Span(h.Class(Classes("figure", map[string]bool{tone: n > 0})), h.B(h.ID(id), g.Text(Count(n))), g.Text(" "), Span("label", label))
	}
	return h.P(h.ID("tally"), h.Class("tally"), h.Role("status"),
		figure("read", label, all, "plain"), Span("sign", " = "), figure("delivered", "delivered", all-suspended, "good"),
		Span("sign", " + "), figure("suspended", "suspended", suspended, "bad"))
}

// PaneHead is the bar at the top of a pane.
func PaneHead(children ...g.Node) g.Node { return Box("head", children...) }

// PaneFoot is the bar at the bottom of a pane.
func PaneFoot(children ...g.Node) g.Node { return Box("foot", children...) }

// Section is a part of a form.
func Section(title string, controls ...g.Node) g.Node {
	return h.Section(g.If(title != "", h.H4(g.Text(title))), Box("fields", controls...))
}

// Grid is a table of controls, or nothing if it has no rows. Its last column has no title.
func Grid(columns []string, rows g.Group) g.Node {
	if len(rows) == 0 {
		return nil
	}
	return Box("grid", h.Table(h.THead(h.Tr(g.Map(columns, func(name string) g.Node { return h.Th(g.Text(name)) }), h.Td())), h.TBody(rows)))
}

// Icon draws one of the icons of iconPath.
func Icon(name string) g.Node { return PathIcon(iconPath(name)) }

// PathIcon draws an outline, which lies in a square of 16, as an icon.
func PathIcon(outline string) g.Node {
	return g.El("svg", h.Class("icon"), g.Attr("viewBox", "0 0 16 16"), h.Aria("hidden", "true"), g.El("path", g.Attr("d", outline)))
}

func iconPath(name string) string {
	switch name {
	case "add":
		return "M8 3v10M3 8h10"
	case "close":
		return "M4 4l8 8M12 4l-8 8"
	case "check":
		return "M3 8.5l3.2 3.2L13 4.8"
	case "alert":
		return "M8 1.8a6.2 6.2 0 100 12.4A6.2 6.2 0 008 1.8zM8 4.8v3.7M8 11v.1"
	case "previous":
		return "M10 3.5L5.5 8l4.5 4.5"
	case "next":
		return "M6 3.5L10.5 8 6 12.5"
	case "first":
		return "M12 3.5L7.5 8l4.5 4.5M4.5 3.5v9"
	case "last":
		return "M4 3.5L8.5 8 4 12.5M11.5 3.5v9"
	case "up":
		return "M3.5 10L8 5.5l4.5 4.5"
	case "down":
		return "M3.5 6L8 10.5 12.5 6"
	case "less":
		return "M3 8h10"
	case "clock":
		return "M8 1.8a6.2 6.2 0 100 12.4A6.2 6.2 0 008 1.8zM8 4.5V8l2.3 1.5"
	case "receive":
		return "M5.5 5V3.5h9v9h-9V11M1 8h8.5M7.2 5.8L9.5 8l-2.3 2.2"
	case "send":
		return "M10.5 5V3.5h-9v9h9V11M6 8h9M12.7 5.8L15 8l-2.3 2.2"
	case "both":
		return "M2 5.5h12L11.5 3M14 10.5H2L4.5 13"
	case "flow":
		return "M4 1.8h8v4H4zM4 10.2h8v4H4zM8 5.8v4.4"
	case "box":
		return "M2.5 4c0-2.7 11-2.7 11 0s-11 2.7-11 0v8c0 2.7 11 2.7 11 0V4"
	case "download":
		return "M8 2v8M4.8 7L8 10.2 11.2 7M2.5 11v2.5h11V11"
	case "folder":
		return "M1.8 3.2h4.4l1.5 1.6h6.5v8H1.8z"
	case "samples":
		return "M2.5 2.5h4.3v4.3H2.5zM9.2 2.5h4.3v4.3H9.2zM2.5 9.2h4.3v4.3H2.5zM9.2 9.2h4.3v4.3H9.2z"
	case "link":
		return "M6.5 9.5l3-3M7 4.5l1.3-1.3a3.2 3.2 0 014.5 4.5L11.5 9M9 11.5l-1.3 1.3a3.2 3.2 0 01-4.5-4.5L4.5 7"
	case "book":
		return "M8 4C6.5 2.8 4.5 2.6 2 2.8v9.4c2.5-.2 4.5 0 6 1.2 1.5-1.2 3.5-1.4 6-1.2V2.8C11.5 2.6 9.5 2.8 8 4zM8 4v9.4"
	case "options":
		return "M2 5h6M12 5h2M2 11h2M8 11h6M10 3.2a1.8 1.8 0 100 3.6 1.8 1.8 0 000-3.6zM6 9.2a1.8 1.8 0 100 3.6 1.8 1.8 0 000-3.6z"
	case "reset":
		return "M2.5 2.5V6H6M2.8 6A5.5 5.5 0 112.6 9"
	case "outside":
		return "M9.5 2.5h4v4M13.5 2.5L7.5 8.5M11.5 9.5v4h-9v-9h4"
	case "bin":
		return "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9"
	case "cut":
		return "M8 2v12M5 5.5L2.5 8 5 10.5M11 5.5L13.5 8 11 10.5"
	case "undo":
		return "M5.5 3L2.5 6l3 3M2.5 6h7a3.5 3.5 0 010 7H6"
	case "redo":
		return "M10.5 3l3 3-3 3M13.5 6h-7a3.5 3.5 0 000 7H10"
	case "pencil":
		return "M2.5 13.5l.7-3 7.6-7.6 2.3 2.3-7.6 7.6zM9.3 4.4l2.3 2.3"
	case "maximise":
		return "M9.5 2.5h4v4M13.5 2.5L9.5 6.5M6.5 13.5h-4v-4M2.5 13.5l4-4"
	case "test":
		return "M6 2h4M6.5 2v4.5L3 13.5h10L9.5 6.5V2M4.7 10.2h6.6"
	case "idea":
		return "M6 14h4M5.8 11.5c0-2-2-2.5-2-5.3a4.2 4.2 0 018.4 0c0 2.8-2 3.3-2 5.3z"
	}
	return "M9 1.5L3 9h4.5L7 14.5 13 7H8.5z" // a spark, for what is done in one click
}
