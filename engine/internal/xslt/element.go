package xslt

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

const (
	xslSpace   = "http://www.w3.org/1999/XSL/Transform"
	msxslSpace = "urn:schemas-microsoft-com:xslt"
	exslSpace  = "http://exslt.org/common"
)

// element is an element of a stylesheet, with what it inherits. Without a Node it is a run of text.
type element struct {
	xmldoc.Node
	text   string
	module *module

	isForwardsCompatible bool // the version is not 1.0
	preservesSpace       bool // xml:space
	excluded             []string
	extensions           []string
	// declared are the namespaces that the literal result element around this one has declared.
	declared []xpath.Binding
}

func (e element) isXSL() bool          { return e.Valid() && e.Name().Space == xslSpace }
func (e element) is(local string) bool { return e.isXSL() && e.Name().Local == local }

func (e element) attr(local string) xmldoc.Node { return e.Attr("", local) }

// tag returns the range of the element's name.
func (e element) tag() diag.Span {
	start := e.Span().Start
	return diag.Span{Start: start, End: start + len("<") + len(e.Name().Qualified)}
}

// spanOf returns the range of an attribute, or of the element's name if there is none.
func (e element) spanOf(attribute xmldoc.Node) diag.Span {
	if attribute.Valid() && attribute.Span().End > 0 {
		return attribute.Span()
	}
	return e.tag()
}

func (c *compiler) reportAt(e element, span diag.Span, d *diag.Diagnostic) {
	const mostListed = 1000
	if len(c.problems) < mostListed {
		c.problems = append(c.problems, d.At(span).In(e.module.source))
	}
}

func (c *compiler) report(e element, d *diag.Diagnostic) { c.reportAt(e, e.tag(), d) }

func (c *compiler) reportAttr(e element, attribute xmldoc.Node, err error) {
	for _, d := range diag.From(err) {
		c.reportAt(e, e.spanOf(attribute), d)
	}
}

func invalid(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf("xslt-invalid", format, args...)
}

func suggest(d *diag.Diagnostic, name string, known []string) *diag.Diagnostic {
	slices.Sort(known)
	if nearest := diag.Nearest(name, known); nearest != "" {
		d.Hintf("did you mean %s?", nearest)
	}
	return d
}

// siteOf numbers an attribute, or else the element, as a place for errors at run time.
func (c *compiler) siteOf(e element, attribute xmldoc.Node) int {
	c.sites = append(c.sites, site{e.module.source, e.spanOf(attribute)})
	return len(c.sites) - 1
}

// children returns an element's content without comments, instructions and ignorable white space.
func (c *compiler) children(parent element) (children []element) {
	// Text comes in several pieces only where a comment or an instruction parts it.
	pieces := make([]string, 0, 1)
	flush := func(isBlankKept bool) {
		text := strings.Join(pieces, "")
		if !xmldoc.IsBlank(text) || text != "" && isBlankKept {
			children = append(children, element{text: text})
		}
		pieces = pieces[:0]
	}
	count := 0
	for range parent.Elements() {
		count++
	}
	children = slices.Grow(children, count)
	keepsBlanks := parent.is("text") || parent.preservesSpace && holdsText(parent)
	for n := parent.FirstChild(); n.Valid(); n = n.NextSibling() {
		switch n.Kind() {
		case xmldoc.Text:
			pieces = append(pieces, n.Text())
		case xmldoc.Element:
			child := c.enter(parent, n)
			flush(keepsBlanks && !child.is("param") && !child.is("sort"))
			children = append(children, child)
		}
	}
	flush(keepsBlanks)
	return children
}

func holdsText(e element) bool {
	entry := lookUp(e)
	return entry == nil || entry.content == templateContent
}

// enter returns a child element with what it inherits and what it adds to that.
func (c *compiler) enter(parent element, n xmldoc.Node) element {
	e := parent
	e.Node = n
	if space := n.Attr(xmldoc.XMLNamespace, "space"); space.Valid() {
		e.preservesSpace = space.Text() == "preserve"
	}
	// xsl:stylesheet has these settings as plain attributes, and a literal result element has them in XSLT's namespace.
	space := xslSpace
	if e.isStylesheet() {
		space = ""
	} else if e.isXSL() {
		return e
	}
	if version := n.Attr(space, "version"); version.Valid() {
		e.isForwardsCompatible = c.checkVersion(e, version)
	}
	e.extensions = slices.Concat(e.extensions, c.namespacesNamed(e, n.Attr(space, "extension-element-prefixes")))
	e.excluded = slices.Concat(e.excluded, c.namespacesNamed(e, n.Attr(space, "exclude-result-prefixes")))
	return e
}

func (e element) isStylesheet() bool { return e.is("stylesheet") || e.is("transform") }

func (c *compiler) namespacesNamed(e element, prefixes xmldoc.Node) (spaces []string) {
	if !prefixes.Valid() {
		return nil
	}
	for prefix := range strings.FieldsSeq(prefixes.Text()) {
		if prefix != "#all" {
			spaces = append(spaces, c.namespaceOf(e, prefixes, prefix))
		} else if !e.isForwardsCompatible {
			c.reportAttr(e, prefixes, laterVersion("#all", "list the prefixes"))
		}
	}
	return spaces
}

// namespaceOf resolves a prefix, or #default, that an attribute names.
func (c *compiler) namespaceOf(e element, attribute xmldoc.Node, prefix string) string {
	space, ok := e.LookupPrefix(strings.TrimPrefix(prefix, "#default"))
	if !ok {
		c.reportAttr(e, attribute, undeclared(prefix))
	}
	return space
}

func undeclared(prefix string) *diag.Diagnostic {
	return diag.Errorf("unknown-prefix", "the prefix %s is not declared", diag.Value(prefix)).Hintf(`add xmlns:%s="…" to xsl:stylesheet`, diag.Value(prefix))
}

func splitName(qualified string) (prefix, local string, err error) {
	prefix, local, prefixed := strings.Cut(qualified, ":")
	if !prefixed {
		prefix, local = "", qualified
	}
	if !xmldoc.IsName(local) || prefixed && !xmldoc.IsName(prefix) {
		return "", "", diag.Errorf("invalid-name", "%.80q is not an XML name", diag.Value(qualified)).
			Hintf("a name starts with a letter or _, and goes on with letters, digits, ., - and _")
	}
	return prefix, local, nil
}

// expand resolves the name of something that the stylesheet declares. No default namespace applies.
func expand(scope xmldoc.Node, qualified string) (*xmldoc.Name, error) {
	prefix, local, err := splitName(xpath.TrimSpace(qualified))
	if err != nil {
		return xmldoc.NewName("", "", qualified), err
	}
	if prefix == "" {
		return xmldoc.NewName("", "", local), nil
	}
	space, ok := scope.LookupPrefix(prefix)
	if !ok {
		err = undeclared(prefix)
	}
	return xmldoc.NewName(space, prefix, local), err
}

// nameIn returns the name that an attribute gives, or the empty name if it is absent.
func (c *compiler) nameIn(e element, local string) *xmldoc.Name {
	attribute := e.attr(local)
	if !attribute.Valid() {
		return xmldoc.NewName("", "", "")
	}
	name, err := expand(e.Node, attribute.Text())
	c.reportAttr(e, attribute, err)
	return name
}

func (c *compiler) isYes(e element, local string) bool {
	attribute := e.attr(local)
	if !attribute.Valid() {
		return false
	}
	if value := attribute.Text(); value != "yes" && value != "no" && !e.isForwardsCompatible {
		c.reportAttr(e, attribute, invalid("%s must be yes or no, not %q", local, value))
	}
	return attribute.Text() == "yes"
}
