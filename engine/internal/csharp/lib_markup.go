package csharp

import (
	"bytes"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/dom"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// markup writes a node as OuterXml does. That differs from our own writer in how it spells an empty element:
// <a /> with a space, or <a></a> if it was read so.
func markup(n xmldoc.Node, indent bool) string {
	type emptyTag struct {
		element xmldoc.Node
		end     int
	}
	var emptyTags []emptyTag
	written := xmldoc.AppendWith(nil, n, xmldoc.WriteOptions{Indent: indent, OnNode: func(node xmldoc.Node, span diag.Span) {
		if node.Kind() == xmldoc.Element && !node.FirstChild().Valid() {
			emptyTags = append(emptyTags, emptyTag{node, span.End})
		}
	}})
	var text strings.Builder
	done := 0
	for _, tag := range emptyTags {
		text.Write(bytes.TrimSuffix(written[done:tag.end], []byte("/>")))
		if dom.HasEndTag(tag.element) {
			text.WriteString("></" + tag.element.Name().Qualified + ">")
		} else {
			text.WriteString(" />")
		}
		done = tag.end
	}
	text.Write(written[done:])
	return text.String()
}

// navigatorMarkup is XPathNavigator.OuterXml, which indents.
func navigatorMarkup(n xmldoc.Node) string {
	if n.Kind() == xmldoc.Attribute {
		return n.Name().Qualified + `="` + n.Text() + `"`
	}
	text := strings.TrimSuffix(markup(n, true), "\n")
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
}
