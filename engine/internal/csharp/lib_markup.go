package csharp

import (
	"bytes"
	"strings"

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
		if hasEndTag(tag.element) {
			text.WriteString("></" + tag.element.Name().Qualified + ">")
		} else {
			text.WriteString(" />")
		}
		done = tag.end
	}
	text.Write(written[done:])
	return text.String()
}

// hasEndTag reports whether an element with no content was read as two tags, by the room that it took.
func hasEndTag(element xmldoc.Node) bool {
	name := element.Name().Qualified
	startTagEnd := element.Span().Start + len("<") + len(name)
	for attribute := range element.Attributes() {
		startTagEnd = max(startTagEnd, attribute.Span().End)
	}
	for declaration := range element.Declarations() {
		startTagEnd = max(startTagEnd, declaration.Span().End)
	}
	return element.Span().End-startTagEnd == len("></>")+len(name)
}

// navigatorMarkup is XPathNavigator.OuterXml, which indents.
func navigatorMarkup(n xmldoc.Node) string {
	if n.Kind() == xmldoc.Attribute {
		return n.Name().Qualified + `="` + n.Text() + `"`
	}
	text := strings.TrimSuffix(markup(n, true), "\n")
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
}

// documentMarkup is XmlNode.OuterXml. Of the namespaces in scope, it declares only those that are used.
func documentMarkup(n xmldoc.Node) string {
	switch n.Kind() {
	case xmldoc.Attribute, xmldoc.Namespace:
		value := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;").Replace(n.Text())
		return documentName(n) + `="` + value + `"`
	case xmldoc.Element:
		var alone xmldoc.Tree
		document := alone.OpenDocument()
		copyAsLoaded(&alone, n)
		alone.Close()
		return markup(document, false)
	}
	return markup(n, false)
}

// documentName is XmlNode.Name.
func documentName(n xmldoc.Node) string {
	switch kind := n.Kind(); {
	case kind == xmldoc.Document:
		return "#document"
	case kind == xmldoc.Comment:
		return "#comment"
	case kind == xmldoc.Text && n.Flags()&xmldoc.CDATA != 0:
		return "#cdata-section"
	case kind == xmldoc.Text:
		return "#text"
	case kind == xmldoc.Namespace:
		return strings.TrimSuffix("xmlns:"+n.Name().Local, ":")
	}
	return n.Name().Qualified
}

// copyAsLoaded copies a node without text that is only white space, as XmlDocument loads it.
// Elements and attributes keep their spans, for hasEndTag.
func copyAsLoaded(t *xmldoc.Tree, n xmldoc.Node) {
	if n.Kind() != xmldoc.Element {
		isBlank := n.Kind() == xmldoc.Text && n.Flags()&xmldoc.CDATA == 0 && xmldoc.IsBlank(n.Text())
		if !isBlank || n.Parent().PreservesSpace() {
			t.Copy(n)
		}
		return
	}
	keepSpan := func(copied, original xmldoc.Node) { copied.SetSpan(original.Span().Start, original.Span().End) }
	element := t.Open(n.Name())
	for declaration := range n.Declarations() {
		keepSpan(t.Declare(declaration.Name(), declaration.Text()), declaration)
	}
	for attribute := range n.Attributes() {
		keepSpan(t.Attribute(attribute.Name(), attribute.Text()), attribute)
	}
	for child := n.FirstChild(); child.Valid(); child = child.NextSibling() {
		copyAsLoaded(t, child)
	}
	t.Close()
	keepSpan(element, n)
}

// declarationOf returns the settings in a text's XML declaration as .NET writes them, or "".
func declarationOf(text string) string {
	if !xmldoc.HasDeclaration(text) {
		return ""
	}
	declaration, _, _ := strings.Cut(strings.TrimPrefix(text, "<?xml"), "?>")
	words := strings.FieldsFunc(declaration, func(r rune) bool { return strings.ContainsRune("=\"' \t\r\n", r) })
	var settings []string
	for i := 0; i+1 < len(words); i += 2 {
		settings = append(settings, words[i]+`="`+words[i+1]+`"`)
	}
	return strings.Join(settings, " ")
}
