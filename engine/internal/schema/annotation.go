package schema

import (
	"maps"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Annotation is a schemaInfo, recordInfo, fieldInfo or groupInfo element. Get and Location accept nil.
type Annotation struct {
	// Attrs holds the attributes that are in no namespace.
	Attrs map[string]string
	// Node is the element, in Source. Of merged annotations it is the one that wins.
	Node   xmldoc.Node
	Source *diag.Source

	locator *locator
}

// Get returns the value of an attribute.
func (a *Annotation) Get(name string) (string, bool) {
	if a == nil {
		return "", false
	}
	value, ok := a.Attrs[name]
	return value, ok
}

func (a *Annotation) text(name string) string {
	value, _ := a.Get(name)
	return value
}

// Location returns where the annotation is written.
func (a *Annotation) Location() diag.Location {
	if a == nil {
		return diag.Location{}
	}
	return a.locator.locate(a.Node.Span())
}

var attributeEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;", "\t", "&#x9;", "\n", "&#xA;", "\r", "&#xD;")

// SetAttribute returns the edit that gives the annotation an attribute, or changes the one it has.
func (a *Annotation) SetAttribute(name, value string) diag.Edit {
	edit := diag.Edit{File: a.Source.Name, Text: name + `="` + attributeEscapes.Replace(value) + `"`}
	const space = " \t\r\n"
	text := a.Source.Text
	afterName := a.Node.Span().Start + len("<") + len(a.Node.Name().Qualified)
	for at := afterName; ; {
		at = len(text) - len(strings.TrimLeft(text[at:], space))
		quote := at + strings.IndexAny(text[at:], `"'>`)
		if quote < at || text[quote] == '>' {
			edit.Span = diag.Span{Start: afterName, End: afterName}
			edit.Text = " " + edit.Text
			return edit
		}
		end := quote + 2 + strings.IndexByte(text[quote+1:], text[quote])
		if strings.TrimRight(text[at:quote], space+"=") == name {
			edit.Span = diag.Span{Start: at, End: end}
			return edit
		}
		at = end
	}
}

// over returns the annotation with the attributes of base that it lacks. Either may be nil.
func (a *Annotation) over(base *Annotation) *Annotation {
	if a == nil {
		return base
	}
	if base == nil {
		return a
	}
	merged := *a
	merged.Attrs = maps.Clone(base.Attrs)
	maps.Copy(merged.Attrs, a.Attrs)
	return &merged
}

// appInfo returns BizTalk's annotations of one kind on a schema component.
func appInfo(component xmldoc.Node, local string) []xmldoc.Node {
	var found []xmldoc.Node
	for annotation := range component.Elements() {
		if !isXSD(annotation, "annotation") {
			continue
		}
		for info := range annotation.Elements() {
			found = append(found, bizTalkChildren(info, local)...)
		}
	}
	return found
}

func bizTalkChildren(parent xmldoc.Node, local string) []xmldoc.Node {
	var found []xmldoc.Node
	for child := range parent.Elements() {
		if name := child.Name(); name.Local == local && name.Space == BizTalkNamespace {
			found = append(found, child)
		}
	}
	return found
}

func isXSD(n xmldoc.Node, local string) bool {
	return n.Name().Local == local && n.Name().Space == XSDNamespace
}
