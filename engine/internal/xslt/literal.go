package xslt

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// alias is what xsl:namespace-alias puts in the place of a namespace.
type alias = xpath.Binding

func (c *compiler) declareAlias(e element) {
	from := e.attr("stylesheet-prefix")
	to := e.attr("result-prefix")
	if from.Valid() && to.Valid() {
		c.aliases[c.namespaceOf(e, from, from.Text())] = alias{Prefix: strings.TrimPrefix(to.Text(), "#default"), Space: c.namespaceOf(e, to, to.Text())}
	}
}

func (c *compiler) aliased(name *xmldoc.Name) *xmldoc.Name {
	if to, ok := c.aliases[name.Space]; ok {
		return xmldoc.NewName(to.Space, to.Prefix, name.Local)
	}
	return name
}

// literalNamespaces returns the namespaces that a literal result element brings to the result.
func (c *compiler) literalNamespaces(e element) (bindings []xpath.Binding) {
	c.inScope = xpath.InScope(c.inScope, e.Node)
	for _, b := range c.inScope {
		to, isAliased := c.aliases[b.Space]
		if b.Space == xslSpace && !isAliased || slices.Contains(e.excluded, b.Space) || slices.Contains(e.extensions, b.Space) {
			continue
		}
		if isAliased {
			b = to
		}
		if b.Space != "" && b.Prefix != "xml" {
			bindings = append(bindings, b)
		}
	}
	return bindings
}

func (c *compiler) literalElement(e element) instruction {
	name := c.aliased(e.Name())
	bindings := c.literalNamespaces(e)
	var steps []instruction
	// The writer declares a name's own namespace, so alone it needs no node.
	if own := (xpath.Binding{Prefix: name.Prefix, Space: name.Space}); len(bindings) > 1 || len(bindings) == 1 && bindings[0] != own {
		for _, b := range bindings {
			if !slices.Contains(e.declared, b) {
				prefix := xmldoc.NewName("", "", b.Prefix)
				steps = append(steps, func(r *Runner, _ xmldoc.Node) { r.declare(prefix, b.Space) })
			}
		}
	}
	steps = append(steps, c.useAttributeSets(e, e.Attr(xslSpace, "use-attribute-sets"))...)
	for attribute := range e.Attributes() {
		if step := c.literalAttribute(e, attribute); step != nil {
			steps = append(steps, step)
		}
	}
	c.frame.cost += len(steps)
	e.declared = bindings
	children := c.children(e)
	// An element that holds only text, the most common thing in a map, is written in one step.
	if steps == nil && !c.isTracing() {
		if text, ok := c.soleText(e, children); ok {
			size := nodeBytes + 2*len(name.Qualified)
			return func(r *Runner, n xmldoc.Node) {
				value := r.stringOf(text, n)
				r.admit(size, value)
				r.tree.Leaf(name, value)
			}
		}
	}
	body := c.watchElement(inOrder(append(steps, c.sequence(e, children))))
	site := c.siteOf(e, xmldoc.Node{})
	return func(r *Runner, n xmldoc.Node) {
		r.site = site
		r.open(name)
		body(r, n)
		r.close()
	}
}

func (c *compiler) literalAttribute(e element, attribute xmldoc.Node) instruction {
	name := attribute.Name()
	switch {
	case name.Space == xslSpace:
		if c.isLaterAttribute(e, name.Local) {
			c.reportAttr(e, attribute, laterAttribute(e, name))
		}
		return nil
	case name.Space != "":
		name = c.aliased(name)
	}
	value := c.valueTemplate(e, attribute)
	if c.isTracing() {
		return c.watchAttribute(func(*Runner, xmldoc.Node) *xmldoc.Name { return name }, value, value.site)
	}
	return func(r *Runner, n xmldoc.Node) { r.attribute(name, r.stringOf(value, n)) }
}

// attributeSet is all the definitions of one name, weakest first.
type attributeSet struct {
	first       element
	definitions []*template
	uses        []*attributeSet
}

func (c *compiler) declareAttributeSet(e element) func() {
	id, t := c.nameIn(e, "name").ID, new(template)
	if c.attributeSets[id] == nil {
		c.attributeSets[id] = &attributeSet{first: e}
	}
	set := c.attributeSets[id]
	set.definitions = append(set.definitions, t)
	return func() {
		c.define(t, func() instruction {
			used := c.attributeSetsNamed(e, e.attr("use-attribute-sets"))
			set.uses = append(set.uses, used...)
			children := slices.DeleteFunc(c.children(e), func(child element) bool {
				if !child.is("attribute") {
					c.misplaced(e, child)
				}
				return !child.is("attribute")
			})
			return inOrder(append(invocations(used), c.sequence(e, children)))
		})
	}
}

func (c *compiler) attributeSetsNamed(e element, attribute xmldoc.Node) (sets []*attributeSet) {
	if !attribute.Valid() {
		return nil
	}
	for word := range strings.FieldsSeq(attribute.Text()) {
		name, err := expand(e.Node, word)
		if set := c.attributeSets[name.ID]; set != nil {
			sets = append(sets, set)
		} else if err == nil {
			err = invalid("there is no attribute set named %s", word)
		}
		c.reportAttr(e, attribute, err)
	}
	return sets
}

func (c *compiler) useAttributeSets(e element, attribute xmldoc.Node) []instruction {
	return invocations(c.attributeSetsNamed(e, attribute))
}

func invocations(sets []*attributeSet) (steps []instruction) {
	for _, set := range sets {
		for _, t := range set.definitions {
			steps = append(steps, func(r *Runner, n xmldoc.Node) { r.invoke(t, n, nil) })
		}
	}
	return steps
}

// checkAttributeSets sets aside those that use no remaining set, until only cycles are left.
func (c *compiler) checkAttributeSets() {
	settled := map[*attributeSet]bool{}
	isPending := func(set *attributeSet) bool { return !settled[set] }
	for before := -1; before < len(settled); {
		before = len(settled)
		for _, set := range c.attributeSets {
			if !slices.ContainsFunc(set.uses, isPending) {
				settled[set] = true
			}
		}
	}
	for _, set := range c.attributeSets {
		if isPending(set) {
			c.report(set.first, invalid("the attribute set %s uses itself, or one that does", set.first.AttrText("name")))
		}
	}
}
