package model

import (
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// Outline writes the records of a file by their tags, as in H (O L+ N?)+ T.
func (m *Model) Outline() string { return outline(slices.Concat(m.Header, []*Node{m.Body}, m.Trailer)) }

func outline(nodes []*Node) string { return strings.Join(outlines(nodes), " ") }

func outlines(nodes []*Node) (parts []string) {
	for _, n := range nodes {
		var text string
		switch {
		case n.IsChoice:
			text = "(" + strings.Join(outlines(n.Children), " | ") + ")"
		case n.Record == nil && !n.Repeats && !n.Optional:
			text = outline(n.Children)
		case n.Record == nil:
			text = "(" + outline(n.Children) + ")"
		case !readsAsOneWord(n.Record.Tag) || n.Name == "Filler":
			text = n.Name
		default:
			text = diag.Visible(strings.TrimSpace(n.Record.Tag))
		}
		switch {
		case n.Optional && n.Repeats:
			text += "*"
		case n.Optional:
			text += "?"
		case n.Repeats:
			text += "+"
		}
		parts = append(parts, text)
	}
	return parts
}

// readsAsOneWord reports whether a tag can stand for its record in an outline.
func readsAsOneWord(tag string) bool {
	const longest = 24
	tag = strings.TrimSpace(tag)
	isLabel := strings.HasSuffix(tag, ":") || strings.HasSuffix(tag, "=")
	return tag != "" && tag != "[" && tag != `"` && len(tag) <= longest && (isLabel || !strings.ContainsAny(tag, " \t,;|│─"))
}

// Count returns a number of things, such as "3 fields".
func Count(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return strconv.Itoa(number) + " " + noun
}
