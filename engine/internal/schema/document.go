package schema

import (
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// document is one parsed xs:schema whose elements and attributes are all known to XSD 1.0.
type document struct {
	*locator
	path string
	root xmldoc.Node
	// These are the root's defaults, which every declaration asks for.
	elementForm, attributeForm, blockDefault string
}

func parseDocument(file string, data []byte) (*document, error) {
	root, source, err := xmldoc.Parse(file, data)
	if err != nil {
		if extension := strings.ToLower(path.Ext(file)); extension != ".xsd" && !slices.Contains(data[:min(len(data), 200)], '<') {
			return nil, diag.Errorf("not-a-schema", "this file is not XML, so it is not a schema").In(&diag.Source{Name: file}).
				Hintf("a schema is an .xsd file; if this is the data, the two may have been swapped")
		}
		return nil, err
	}
	return newDocument(file, root.FirstElement(), source)
}

func newDocument(file string, root xmldoc.Node, source *diag.Source) (*document, error) {
	d := &document{
		locator: newLocator(source), path: file, root: root,
		elementForm: token(root, "elementFormDefault"), attributeForm: token(root, "attributeFormDefault"), blockDefault: token(root, "blockDefault"),
	}
	if !isXSD(root, "schema") {
		return nil, d.at(root, notASchema(root.Name()))
	}
	if problem := d.checkGrammar(root); problem != nil {
		return nil, problem
	}
	return d, nil
}

func notASchema(root *xmldoc.Name) *diag.Diagnostic {
	what := "an XML document with the root " + root.Local
	hint := "a schema's root is xs:schema; if this is the data, the two may have been swapped"
	switch root.Local {
	case "mapsource":
		what, hint = "a BizTalk map", "give it to debatch map"
	case "stylesheet", "transform":
		what, hint = "an XSLT stylesheet", "give it to debatch map"
	case "definitions":
		what = "a WSDL file"
		hint = "save the xs:schema under its types element as a file of its own"
	case "Schema":
		what = "an XDR schema, as BizTalk 2000 and 2002 used"
		hint = "convert it to XSD with BizTalk's Add Generated Items"
	case "schema":
		what = "a schema element in " + describeSpace(root.Space)
		hint = "its namespace must be " + XSDNamespace
	case "html":
		what = "a web page"
		hint = "download the raw file, and not the page that shows it"
	case "Project", "VisualStudioProject":
		what = "a Visual Studio project"
	case "BindingInfo":
		what = "a BizTalk bindings file"
	}
	return diag.Errorf("not-a-schema", "this is not an XSD schema but %s", what).Hintf("%s", hint)
}

// at places a diagnostic at a node of the document.
func (d *document) at(n xmldoc.Node, problem *diag.Diagnostic) *diag.Diagnostic {
	return problem.At(n.Span()).In(d.source)
}

func invalid(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf("schema-invalid", format, args...)
}

func unsupported(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf("schema-unsupported", format, args...)
}

// suggest hints at the candidate that a name is a misspelling of, and reports whether there is one.
func suggest(problem *diag.Diagnostic, name string, candidates []string) bool {
	nearest := diag.Nearest(name, candidates)
	if nearest != "" {
		problem.Hintf("did you mean %s?", nearest)
	}
	return nearest != ""
}

// annotation returns the first of a component's BizTalk annotations of one kind, or nil.
func (d *document) annotation(component xmldoc.Node, local string) *Annotation {
	return d.annotationAmong(appendAppInfos(nil, component), local)
}

// annotationAmong is annotation, given all those of the component. Later ones of the kind supply what the first lacks.
func (d *document) annotationAmong(infos []xmldoc.Node, local string) (a *Annotation) {
	const usualAttributes = 4
	for _, n := range infos {
		if n.Name().Local != local {
			continue
		}
		if a == nil {
			a = &Annotation{Attrs: make([]Attr, 0, usualAttributes), Node: n, Source: d.source, locator: d.locator}
		}
		for attribute := range n.Attributes() {
			if name := attribute.Name(); name.Space == "" {
				a.supply(name.Local, attribute.Text())
			}
		}
	}
	return a
}

// firstChild returns the first child of an XSD element that has one of the names, each followed by a space.
func firstChild(n xmldoc.Node, names string) xmldoc.Node {
	for child := range n.Elements() {
		if hasWord(names, child.Name().Local) {
			return child
		}
	}
	return xmldoc.Node{}
}

// token returns an attribute's value without the space around it.
func token(n xmldoc.Node, name string) string { return trimSpace(n.AttrText(name)) }

func optional(n xmldoc.Node, name string) *string {
	if attribute := n.Attr("", name); attribute.Valid() {
		return new(attribute.Text())
	}
	return nil
}

func isTrue(text string) bool { return text == "true" || text == "1" }

// maxListed is the most alternatives that a message spells out.
const maxListed = 12

// alternatives writes "a, b or c".
func alternatives(words []string) string {
	if len(words) > maxListed {
		words = append(words[:maxListed:maxListed], "others")
	}
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}
