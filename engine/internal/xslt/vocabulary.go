package xslt

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

type contentModel uint8

const (
	templateContent contentModel = iota
	elementContent
	noContent
)

// term is an element of XSLT 1.0, with the attributes that it must and may have.
type term struct {
	name, required, optional string
	content                  contentModel
	isInstruction            bool
}

var vocabulary = [...]term{
	{"value-of", "select", "disable-output-escaping", noContent, true},
	{"variable", "name", "select", templateContent, true},
	{"if", "test", "", templateContent, true},
	{"for-each", "select", "", templateContent, true},
	{"text", "", "disable-output-escaping", templateContent, true},
	{"attribute", "name", "namespace", templateContent, true},
	{"element", "name", "namespace use-attribute-sets", templateContent, true},
	{"choose", "", "", elementContent, true},
	{"when", "test", "", templateContent, false},
	{"otherwise", "", "", templateContent, false},
	{"apply-imports", "", "", noContent, true},
	{"apply-templates", "", "select mode", elementContent, true},
	{"attribute-set", "name", "use-attribute-sets", elementContent, false},
	{"call-template", "name", "", elementContent, true},
	{"comment", "", "", templateContent, true},
	{"copy", "", "use-attribute-sets", templateContent, true},
	{"copy-of", "select", "", noContent, true},
	{"decimal-format", "", "name decimal-separator grouping-separator infinity minus-sign NaN percent per-mille zero-digit digit pattern-separator", noContent, false},
	{"fallback", "", "", templateContent, true},
	{"import", "href", "", noContent, false},
	{"include", "href", "", noContent, false},
	{"key", "name match use", "", noContent, false},
	{"message", "", "terminate", templateContent, true},
	{"namespace-alias", "stylesheet-prefix result-prefix", "", noContent, false},
	{"number", "", "level count from value format lang letter-value grouping-separator grouping-size", noContent, true},
	{"output", "", "method version encoding omit-xml-declaration standalone doctype-public doctype-system cdata-section-elements indent media-type", noContent, false},
	{"param", "name", "select", templateContent, false},
	{"preserve-space", "elements", "", noContent, false},
	{"processing-instruction", "name", "", templateContent, true},
	{"sort", "", "select lang data-type order case-order", noContent, false},
	{"strip-space", "elements", "", noContent, false},
	{"stylesheet", "version", "id extension-element-prefixes exclude-result-prefixes", elementContent, false},
	{"template", "", "match name priority mode", templateContent, false},
	{"transform", "version", "id extension-element-prefixes exclude-result-prefixes", elementContent, false},
	{"with-param", "name", "select", templateContent, false},
}

// What XSLT 2.0 and 3.0 added.
const (
	laterElements = `accept accumulator analyze-string assert break catch character-map context-item document evaluate
		expose for-each-group fork function global-context-item import-schema iterate map map-entry merge mode namespace
		next-iteration next-match on-empty on-non-empty override package perform-sort result-document sequence
		source-document try use-package where-populated`
	laterAttributes = `as byte-order-mark collation copy-namespaces default-collation default-mode escape-uri-attributes
		expand-text include-content-type inherit-namespaces normalization-form ordinal required select separator stable
		tunnel type use-character-maps use-when validation xpath-default-namespace`
)

func hasWord(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

func termNamed(local string) *term {
	for i := range vocabulary {
		if vocabulary[i].name == local {
			return &vocabulary[i]
		}
	}
	return nil
}

func lookUp(e element) *term {
	if !e.isXSL() {
		return nil
	}
	return termNamed(e.Name().Local)
}

func laterVersion(what, instead string) *diag.Diagnostic {
	return diag.Errorf("xslt-version", "%s belongs to XSLT 2.0 or later, and only 1.0 is supported", what).Hintf("%s", instead)
}

// checkVersion reports whether a version calls for forwards-compatible processing. Versions 2 and 3
// give some 1.0 syntax another meaning, so they are refused unless the stylesheet asks which it has.
func (c *compiler) checkVersion(e element, version xmldoc.Node) (isForwardsCompatible bool) {
	number := xpath.ParseNumber(version.Text())
	if 2 <= number && number <= 4 && !c.options.BizTalk && !e.module.asksVersion {
		c.reportAttr(e, version, diag.Errorf("xslt-version", "the stylesheet is XSLT %s, and only XSLT 1.0 is supported", version.Text()).
			Hintf(`if it needs nothing newer, write version="1.0"; --biztalk runs it by the rules of 1.0, as .NET does`))
	}
	return number != 1
}

// check reports attributes and content that an element of XSLT must not have, or lacks.
func (c *compiler) check(e element) {
	entry := lookUp(e)
	required := strings.Fields(entry.required)
	for _, name := range required {
		if !e.attr(name).Valid() {
			c.report(e, invalid("%s needs the attribute %s", e.Name().Qualified, name))
		}
	}
	for attribute := range e.Attributes() {
		name := attribute.Name()
		switch {
		case name.Space != "", slices.Contains(required, name.Local), hasWord(entry.optional, name.Local):
		case c.isLaterAttribute(e, name.Local):
			c.reportAttr(e, attribute, laterAttribute(e, name))
		case !e.isForwardsCompatible:
			c.reportAttr(e, attribute, suggest(invalid("%s has no attribute %s", e.Name().Qualified, name.Local), name.Local, append(strings.Fields(entry.optional), required...)))
		}
	}
	if entry.content == noContent && len(c.children(e)) > 0 {
		c.report(e, invalid("%s must be empty", e.Name().Qualified))
	}
}

// isLaterAttribute is false where .NET would ignore the attribute and is to be followed.
func (c *compiler) isLaterAttribute(e element, local string) bool {
	return hasWord(laterAttributes, local) && (!e.isForwardsCompatible || !c.options.BizTalk)
}

func laterAttribute(e element, name *xmldoc.Name) *diag.Diagnostic {
	return laterVersion("the attribute "+name.Qualified+" of "+e.Name().Qualified, "remove it, and do what it does with XSLT 1.0's instructions")
}

// misplaced explains why a child cannot stand in its parent.
func (c *compiler) misplaced(parent, child element) {
	if child.Valid() {
		c.report(child, refusalOf(parent, child))
	} else {
		c.report(parent, invalid("%s cannot hold the text %.40q", parent.Name().Qualified, xpath.TrimSpace(child.text)))
	}
}

func isLater(e element) bool { return e.isXSL() && hasWord(laterElements, e.Name().Local) }

func refusalOf(parent, child element) *diag.Diagnostic {
	name := child.Name()
	switch {
	case isLater(child):
		return laterVersion(name.Qualified, replacementOf(name.Local))
	case child.isXSL() && lookUp(child) == nil:
		var known []string
		for _, entry := range vocabulary {
			known = append(known, entry.name)
		}
		return suggest(invalid("XSLT 1.0 has no element %s", name.Qualified), name.Local, known)
	case child.is("param") && parent.is("template"), child.is("sort") && parent.is("for-each"), child.is("import") && parent.isStylesheet():
		return invalid("%s must come before everything else in %s", name.Qualified, parent.Name().Qualified)
	}
	return invalid("%s cannot stand here in %s", name.Qualified, parent.Name().Qualified)
}

func replacementOf(local string) string {
	switch local {
	case "for-each-group":
		return "group with xsl:key and generate-id()"
	case "function":
		return "use a named template or a C# script"
	case "sequence":
		return "use xsl:copy-of or xsl:value-of"
	case "analyze-string":
		return "use substring-before() and substring-after(), or Regex in a C# script"
	case "result-document":
		return "write one document, and divide it with a split step"
	case "next-match":
		return "use xsl:apply-imports"
	}
	return "rewrite it with XSLT 1.0's instructions"
}
