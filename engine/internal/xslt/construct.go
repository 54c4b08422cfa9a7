package xslt

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

const xmlnsSpace = "http://www.w3.org/2000/xmlns/"

// naming is how xsl:element or xsl:attribute names its node.
type naming struct {
	scope            xmldoc.Node
	isAttribute      bool
	qualified, space expression // space has no Expr if the attribute is absent
	fixed            *xmldoc.Name
}

func (c *compiler) naming(e element) *naming {
	g := &naming{scope: e.Node, isAttribute: e.is("attribute"), qualified: c.optionalTemplate(e, "name", "_")}
	space, fixedSpace := "", true
	if attribute := e.attr("namespace"); attribute.Valid() {
		g.space = c.valueTemplate(e, attribute)
		space, fixedSpace = g.space.Constant()
	}
	if qualified, fixed := g.qualified.Constant(); fixed && fixedSpace {
		s, err := g.spell(qualified, space)
		c.reportAttr(e, e.attr("name"), err)
		g.fixed = s.name()
	}
	return g
}

// spell checks a name and settles its namespace and prefix.
func (g *naming) spell(qualified, space string) (spelling, error) {
	qualified = xpath.TrimSpace(qualified)
	prefix, local, err := splitName(qualified)
	if err != nil {
		return spelling{}, err
	}
	declared := true
	if g.space.Expr == nil && (prefix != "" || !g.isAttribute) {
		space, declared = g.scope.LookupPrefix(prefix)
	}
	switch {
	case space == xmlnsSpace, g.isAttribute && (qualified == "xmlns" || prefix == "xmlns" && !declared):
		return spelling{}, diag.Errorf("invalid-name", "%s would be a namespace declaration, which XSLT 1.0 cannot make as an attribute", diag.Value(qualified)).
			Hintf("give the element a namespace attribute, or declare the namespace on a literal result element")
	case !declared:
		return spelling{}, undeclared(prefix)
	case space == xmldoc.XMLNamespace:
		qualified = "xml:" + local
	case space == "" || prefix == "xml" || prefix == "xmlns":
		qualified = local
	}
	return spelling{space, qualified}, nil
}

func (s spelling) name() *xmldoc.Name {
	prefix, local, prefixed := strings.Cut(s.qualified, ":")
	if !prefixed {
		return xmldoc.NewName(s.space, "", s.qualified)
	}
	return xmldoc.NewName(s.space, prefix, local)
}

func (g *naming) name(r *Runner, n xmldoc.Node) *xmldoc.Name {
	r.site = g.qualified.site
	if g.fixed != nil {
		return g.fixed
	}
	qualified, space := r.stringOf(g.qualified, n), ""
	if g.space.Expr != nil {
		space = r.stringOf(g.space, n)
	}
	r.site = g.qualified.site
	r.Spend(2 + (len(qualified)+len(space))/8)
	s, err := g.spell(qualified, space)
	if err != nil {
		r.Fail(err)
	}
	return r.nameOf(s)
}

func (c *compiler) element(e element) instruction {
	g := c.naming(e)
	e.declared = nil
	body := c.watchElement(inOrder(append(c.useAttributeSets(e, e.attr("use-attribute-sets")), c.content(e))))
	return func(r *Runner, n xmldoc.Node) {
		r.open(g.name(r, n))
		body(r, n)
		r.close()
	}
}

// textContent compiles the content of a node that can hold only text.
func (c *compiler) textContent(e element) expression {
	children := c.children(e)
	if text, ok := c.soleText(e, children); ok {
		return text
	}
	body := c.watchFragment(c.sequence(e, children))
	site := c.siteOf(e, xmldoc.Node{})
	return expression{site: site, Expr: xpath.Derive(xpath.Expr{Type: xpath.String, AsString: func(c *xpath.Context, n xmldoc.Node) string {
		r, mark := runnerOf(c), c.Mark()
		value := r.fragment(body, n)
		c.Release(mark)
		if len(value.Nodes) > 0 {
			if inner := value.Nodes[0].FirstElement(); inner.Valid() {
				r.site = site
				c.Fail(diag.Errorf("map-output", "%s can hold only text, but is given the element %s", e.Name().Qualified, diag.Value(inner.Name().Qualified)).
					Hintf("take the element's text with xsl:value-of"))
			}
		}
		return value.AsString(c)
	}})}
}

func (c *compiler) attribute(e element) instruction {
	g, value := c.naming(e), c.textContent(e)
	if c.isTracing() {
		return c.watchAttribute(g.name, value, g.qualified.site)
	}
	return func(r *Runner, n xmldoc.Node) {
		name, text := g.name(r, n), r.stringOf(value, n)
		r.site = g.qualified.site
		r.attribute(name, text)
	}
}

func (c *compiler) comment(e element) instruction {
	value := c.textContent(e)
	return func(r *Runner, n xmldoc.Node) {
		text := r.stringOf(value, n)
		r.admit(nodeBytes, text)
		for strings.Contains(text, "--") {
			text = strings.ReplaceAll(text, "--", "- -")
		}
		if strings.HasSuffix(text, "-") {
			text += " "
		}
		r.tree.Comment(text)
	}
}

func checkTarget(target string) error {
	if !xmldoc.IsName(target) || strings.EqualFold(target, "xml") {
		return diag.Errorf("invalid-name", "%.80q cannot name a processing instruction", diag.Value(target)).
			Hintf("it must be an XML name without a colon; for the XML declaration, use xsl:output")
	}
	return nil
}

func (c *compiler) processingInstruction(e element) instruction {
	name := c.optionalTemplate(e, "name", "_")
	value := c.textContent(e)
	if target, fixed := name.Constant(); fixed {
		c.reportAttr(e, e.attr("name"), checkTarget(target))
	}
	return func(r *Runner, n xmldoc.Node) {
		target := r.stringOf(name, n)
		if err := checkTarget(target); err != nil {
			r.Fail(err)
		}
		text := r.stringOf(value, n)
		r.admit(nodeBytes+len(target), text)
		r.tree.Instruction(r.nameOf(spelling{qualified: target}), strings.ReplaceAll(text, "?>", "? >"))
	}
}

func (c *compiler) copy(e element) instruction {
	e.declared = nil
	attributes := inOrder(c.useAttributeSets(e, e.attr("use-attribute-sets")))
	start := c.watchElement(attributes)
	body := c.content(e)
	site := c.siteOf(e, xmldoc.Node{})
	run := func(r *Runner, n xmldoc.Node) {
		r.site = site
		switch n.Kind() {
		case xmldoc.Document:
			attributes(r, n) // as .NET does: they go to the element that is open
			body(r, n)
		case xmldoc.Element:
			original, copied := r.original, r.copied
			inherits := n.Parent() == original && r.tree.Current() == copied
			r.open(n.Name())
			r.copyNamespaces(n, inherits)
			r.original = n
			r.copied = r.tree.Current()
			start(r, n)
			body(r, n)
			r.original, r.copied = original, copied
			r.close()
		default:
			r.copyNode(n)
		}
	}
	return c.watchCopy(run, site)
}

// copyNamespaces gives the open element those of n. If it inherits, its parent is a copy of n's.
func (r *Runner) copyNamespaces(n xmldoc.Node, inherits bool) {
	if inherits {
		for declaration := range n.Declarations() {
			r.declare(declaration.Name(), declaration.Text())
		}
		return
	}
	r.bindings = xpath.InScope(r.bindings, n)
	r.Spend(2 + 2*len(r.bindings))
	for _, b := range r.bindings {
		r.declare(r.nameOf(spelling{qualified: b.Prefix}), b.Space)
	}
}

func (c *compiler) copyOf(e element) instruction {
	selection := c.expression(e, "select", ".")
	if c.isTracing() {
		return c.watchCopyOf(selection)
	}
	return func(r *Runner, n xmldoc.Node) {
		mark := r.Mark()
		r.site = selection.site
		value := selection.AsValue(&r.Context, n)
		if len(value.Nodes) == 0 {
			r.text(value.AsString(&r.Context))
		}
		for _, each := range value.Nodes {
			r.copyNode(each)
		}
		r.Release(mark)
	}
}

func (r *Runner) copyNode(n xmldoc.Node) {
	r.Spend(1)
	switch n.Kind() {
	case xmldoc.Attribute:
		r.attribute(n.Name(), n.Text())
	case xmldoc.Namespace:
		r.checkStartTag(n.Name())
		r.declare(n.Name(), n.Text())
	case xmldoc.Text:
		r.flaggedText(n.Text(), n.Flags()&xmldoc.Unescaped)
	default:
		r.admitTree(n)
		r.tree.Copy(n)
	}
}

// admitTree pays for a deep copy before it is made.
func (r *Runner) admitTree(root xmldoc.Node) {
	depth := 0
	admit := func(n xmldoc.Node) {
		r.Spend(1)
		if n.Kind() > xmldoc.Element {
			r.admit(nodeBytes, n.Text())
		} else if n.Kind() == xmldoc.Element {
			depth++
			r.checkNesting(depth)
			r.Charge(nodeBytes + 2*len(n.Name().Qualified))
			for attribute := range n.Attributes() {
				r.admit(nodeBytes, attribute.Text())
			}
			for declaration := range n.Declarations() {
				r.admit(nodeBytes, declaration.Text())
			}
		}
	}
	admit(root)
	walk(root, admit, func(xmldoc.Node) { depth-- })
}
