package schema

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Annotation is a schemaInfo, recordInfo, fieldInfo or groupInfo element. Get and Location accept nil.
type Annotation struct {
	// Attrs holds the attributes that are in no namespace, each name once. They are too few to be worth a map.
	Attrs []Attr
	// Node is the element, in Source. Of merged annotations it is the one that wins.
	Node   xmldoc.Node
	Source *diag.Source

	locator *locator
}

// Attr is an attribute of an annotation.
type Attr struct{ Name, Value string }

// Get returns the value of an attribute.
func (a *Annotation) Get(name string) (string, bool) {
	if a == nil {
		return "", false
	}
	for i := range a.Attrs {
		if a.Attrs[i].Name == name {
			return a.Attrs[i].Value, true
		}
	}
	return "", false
}

// supply adds an attribute unless the annotation has it.
func (a *Annotation) supply(name, value string) {
	if _, isStated := a.Get(name); !isStated {
		a.Attrs = append(a.Attrs, Attr{name, value})
	}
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
	merged.Attrs = slices.Clone(a.Attrs)
	for _, attribute := range base.Attrs {
		merged.supply(attribute.Name, attribute.Value)
	}
	return &merged
}

// appInfo returns BizTalk's annotations of one kind on a schema component.
func appInfo(component xmldoc.Node, local string) []xmldoc.Node {
	return slices.DeleteFunc(appendAppInfos(nil, component), func(n xmldoc.Node) bool { return n.Name().Local != local })
}

// appendAppInfos appends BizTalk's annotations of every kind.
func appendAppInfos(found []xmldoc.Node, component xmldoc.Node) []xmldoc.Node {
	for annotation := component.FirstElement(); annotation.Valid(); annotation = annotation.NextElement() {
		if !isXSD(annotation, "annotation") {
			continue
		}
		for info := annotation.FirstElement(); info.Valid(); info = info.NextElement() {
			found = appendBizTalkChildren(found, info, "")
		}
	}
	return found
}

// appendBizTalkChildren appends those of one local name or, given "", all of them.
func appendBizTalkChildren(found []xmldoc.Node, parent xmldoc.Node, local string) []xmldoc.Node {
	for child := parent.FirstElement(); child.Valid(); child = child.NextElement() {
		if name := child.Name(); (local == "" || name.Local == local) && name.Space == BizTalkNamespace {
			found = append(found, child)
		}
	}
	return found
}

func isXSD(n xmldoc.Node, local string) bool {
	return n.Name().Local == local && n.Name().Space == XSDNamespace
}
