package xslt

import (
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Limits on xsl:import and xsl:include, which count a file each time that it is named.
const (
	maxModules     = 1000
	maxModuleChain = 64
)

// module is one file of a stylesheet.
type module struct {
	path        string
	document    xmldoc.Node
	source      *diag.Source
	asksVersion bool
}

// declaration is a top-level element. Each module has a precedence, which counts up in the order that imports end. So
// all that a module imports, directly or not, lies from lowestImported up to its own precedence.
type declaration struct {
	element
	precedence, lowestImported int
}

func (c *compiler) parse(name string, data []byte) *module {
	document, source, err := xmldoc.Parse(name, data)
	if err != nil {
		c.problems = append(c.problems, diag.From(err)...)
		return nil
	}
	m := &module{name, document, source, strings.Contains(source.Text, "system-property('xsl:version')")}
	c.documents.modules[name] = m
	return m
}

// importModule adds a module's declarations after those of all that it imports.
func (c *compiler) importModule(m *module) {
	lowestImported := c.precedence
	for _, e := range c.topLevel(m) {
		c.declarations = append(c.declarations, declaration{e, c.precedence, lowestImported})
	}
	c.precedence++
}

// topLevel imports what a module imports, and returns its other top-level elements with inclusions made.
func (c *compiler) topLevel(m *module) (elements []element) {
	c.loading = append(c.loading, m.path)
	defer func() { c.loading = c.loading[:len(c.loading)-1] }()
	root := c.enter(element{module: m}, m.document.FirstElement())
	switch {
	case !root.isXSL() && root.Attr(xslSpace, "version").Valid():
		return []element{root}
	case !root.isStylesheet():
		c.report(root, invalid("%s is not a stylesheet: its root is %s", path.Base(m.path), root.Name().MessageType()).
			Hintf("the root must be stylesheet in the namespace %s", xslSpace))
		return nil
	}
	c.check(root)
	pastImports := false
	for _, e := range c.children(root) {
		switch {
		case e.is("import") && !pastImports:
			if imported := c.open(e); imported != nil {
				c.importModule(imported)
			}
			continue
		case e.is("include"):
			if included := c.open(e); included != nil {
				elements = append(elements, c.topLevel(included)...)
			}
		case !e.Valid() || e.is("import") || e.Name().Space == "":
			c.misplaced(root, e)
		default:
			elements = append(elements, e)
		}
		pastImports = pastImports || e.isXSL()
	}
	return elements
}

// open returns the module that an import or include names, or nil.
func (c *compiler) open(e element) *module {
	href := e.attr("href")
	c.check(e)
	if !href.Valid() {
		return nil
	}
	name, err := c.options.Files.Locate(e.module.path, href.Text())
	if err != nil {
		c.reportAttr(e, href, err)
		return nil
	}
	if at := slices.IndexFunc(c.loading, func(open string) bool { return path.Clean(open) == name }); at >= 0 {
		c.reportAttr(e, href, diag.Errorf("xslt-import-cycle", "%s imports or includes itself: %s → %s", path.Base(name), strings.Join(c.loading[at:], " → "), name).
			Hintf("move what the files share into one that imports neither"))
		return nil
	}
	c.modulesRead++
	if c.modulesRead > maxModules || len(c.loading) > maxModuleChain {
		c.reportAttr(e, href, diag.Errorf("xslt-import-cycle", "the stylesheet makes more than %d imports and includes, or nests them more than %d deep", maxModules, maxModuleChain))
		return nil
	}
	if m := c.documents.modules[name]; m != nil {
		return m
	}
	data, err := c.options.Files.Read(name)
	if err != nil {
		c.reportAttr(e, href, err)
		return nil
	}
	return c.parse(name, data)
}

// compileDeclarations first declares every name, since a body may use one that comes later.
func (c *compiler) compileDeclarations() {
	var first, bodies []func()
	for _, d := range c.declarations {
		switch compile := c.declare(d); {
		case compile == nil:
		case d.is("variable") || d.is("param"): // they often hold the tests that guard extension functions
			first = append(first, compile)
		default:
			bodies = append(bodies, compile)
		}
	}
	c.inferMethod()
	for _, compile := range append(first, bodies...) {
		compile()
	}
	c.checkAttributeSets()
	c.start = c.modeNamed(xmldoc.IDOf("", ""))
	for _, m := range c.modes {
		m.index()
	}
}

// declare records a declaration, and returns the function that compiles its body, if it has one.
func (c *compiler) declare(d declaration) (compile func()) {
	switch {
	case d.Parent().Kind() == xmldoc.Document:
		return c.declareLiteralStylesheet(d)
	case d.Name().Space == msxslSpace && d.Name().Local == "script":
		c.declareScript(d.element)
		return nil
	case !d.isXSL(), d.isForwardsCompatible && lookUp(d.element) == nil && !isLater(d.element):
		return nil
	case lookUp(d.element) != nil:
		c.check(d.element)
	}
	switch d.Name().Local {
	case "template":
		return c.declareTemplate(d)
	case "variable", "param":
		return c.declareGlobal(d)
	case "attribute-set":
		return c.declareAttributeSet(d.element)
	case "key":
		return c.declareKey(d.element)
	case "output":
		c.declareOutput(d.element)
	case "strip-space", "preserve-space":
		c.declareSpaces(d)
	case "decimal-format":
		c.declareDecimalFormat(d.element)
	case "namespace-alias":
		c.declareAlias(d.element)
	default:
		c.misplaced(element{Node: d.Parent()}, d.element)
	}
	return nil
}
