package xslt

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// instruction adds to the result, with n as the current node.
type instruction func(r *Runner, n xmldoc.Node)

func nothing(*Runner, xmldoc.Node) {}

func inOrder(steps []instruction) instruction {
	switch len(steps) {
	case 0:
		return nothing
	case 1:
		return steps[0]
	}
	return func(r *Runner, n xmldoc.Node) {
		for _, step := range steps {
			step(r, n)
		}
	}
}

// releasing frees the node-sets of the variables that body binds.
func releasing(body instruction) instruction {
	return func(r *Runner, n xmldoc.Node) {
		mark := r.Mark()
		body(r, n)
		r.Release(mark)
	}
}

func (c *compiler) content(e element) instruction { return c.sequence(e, c.children(e)) }

// sequence compiles instructions that share a scope. The slots and node-sets of its variables are free again after it.
func (c *compiler) sequence(parent element, children []element) instruction {
	f := &c.frame
	locals, next := len(f.locals), f.next
	f.depth++
	f.height = max(f.height, f.depth)
	compile := c.instruction
	if c.watch != nil {
		compile = c.watchedInstruction
	}
	var steps []instruction
	for _, e := range children {
		f.cost++
		if step := compile(parent, e); step != nil {
			steps = append(steps, step)
		}
	}
	body := inOrder(steps)
	if f.next > next {
		body = releasing(body)
	}
	f.unbind(locals)
	f.depth--
	f.next = next
	return body
}

// instruction returns nil for one that does nothing.
func (c *compiler) instruction(parent, e element) instruction {
	entry := lookUp(e)
	switch {
	case !e.Valid():
		text := e.text
		return func(r *Runner, _ xmldoc.Node) { r.text(text) }
	case slices.Contains(e.extensions, e.Name().Space), e.isXSL() && entry == nil:
		return c.unknownInstruction(parent, e)
	case entry == nil:
		return c.literalElement(e)
	case !entry.isInstruction:
		c.misplaced(parent, e)
		return nil
	}
	c.check(e)
	switch entry.name {
	case "apply-imports":
		return c.applyImports(e)
	case "apply-templates":
		return c.applyTemplates(e)
	case "attribute":
		return c.attribute(e)
	case "call-template":
		return c.callTemplate(e)
	case "choose":
		return c.choose(e)
	case "comment":
		return c.comment(e)
	case "copy":
		return c.copy(e)
	case "copy-of":
		return c.copyOf(e)
	case "element":
		return c.element(e)
	case "for-each":
		return c.forEach(e)
	case "if":
		return c.conditional([]element{e}, nothing)
	case "message":
		return c.message(e)
	case "number":
		return c.number(e)
	case "processing-instruction":
		return c.processingInstruction(e)
	case "text", "value-of":
		return c.text(e)
	case "variable":
		return c.variable(e)
	}
	return nil // xsl:fallback, inside an instruction that is known
}

// unknownInstruction runs its fallbacks. Without any it is refused, unless the stylesheet tests for it.
func (c *compiler) unknownInstruction(parent, e element) instruction {
	var fallbacks []instruction
	for _, child := range c.children(e) {
		if child.is("fallback") {
			fallbacks = append(fallbacks, c.content(child))
		}
	}
	if fallbacks != nil && (e.isForwardsCompatible || !e.isXSL()) {
		return inOrder(fallbacks)
	}
	refusal := diag.Errorf("unknown-function", "there is no extension element %s", e.Name().Qualified).Hintf("give it an xsl:fallback, or replace it")
	if e.isXSL() {
		refusal = refusalOf(parent, e)
	}
	// A later version may name elements that 1.0 lacks, and fail only on reaching one. But one that we know from 2.0 will
	// be reached, unless the stylesheet asks for the version.
	mayGoUnreached := e.isXSL() && e.isForwardsCompatible && (e.module.asksVersion || !isLater(e))
	if !mayGoUnreached && !c.askedAbout[e.Name().ID] {
		c.report(e, refusal)
	}
	site := c.siteOf(e, xmldoc.Node{})
	return func(r *Runner, _ xmldoc.Node) {
		r.site = site
		r.Fail(refusal)
	}
}

// textExpression compiles xsl:text or xsl:value-of.
func (c *compiler) textExpression(e element) expression {
	if e.is("value-of") {
		return c.expression(e, "select", ".")
	}
	var text strings.Builder
	for _, child := range c.children(e) {
		text.WriteString(child.text)
		if child.Valid() {
			c.misplaced(e, child)
		}
	}
	return expression{xpath.Literal(text.String()), c.siteOf(e, xmldoc.Node{})}
}

func (c *compiler) text(e element) instruction {
	text := c.textExpression(e)
	if !c.isYes(e, "disable-output-escaping") {
		return func(r *Runner, n xmldoc.Node) { r.text(r.stringOf(text, n)) }
	}
	c.disablesEscaping = true
	return func(r *Runner, n xmldoc.Node) {
		r.flaggedText(r.stringOf(text, n), xmldoc.Unescaped)
		r.unescapedAt = text.site
	}
}

// soleText compiles content that is at most one piece of plain text, which needs no tree. A watched stylesheet
// does without this, so that each instruction is seen.
func (c *compiler) soleText(parent element, children []element) (expression, bool) {
	if len(children) > 1 || c.watch != nil && len(children) > 0 {
		return expression{}, false
	}
	var only element
	if len(children) == 1 {
		only = children[0]
	}
	switch {
	case !only.Valid():
		return expression{xpath.Literal(only.text), c.siteOf(parent, xmldoc.Node{})}, true
	case (only.is("text") || only.is("value-of")) && !c.isYes(only, "disable-output-escaping"):
		c.check(only)
		return c.textExpression(only), true
	}
	return expression{}, false
}

func (c *compiler) choose(e element) instruction {
	whens, rest := leading(c.children(e), "when")
	if len(whens) == 0 {
		c.report(e, invalid("%s must start with an xsl:when", e.Name().Qualified))
	}
	for _, when := range whens {
		c.check(when)
	}
	// The tests are compiled before xsl:otherwise, whose extension functions they may guard.
	otherwise := nothing
	choice := c.conditional(whens, func(r *Runner, n xmldoc.Node) { otherwise(r, n) })
	for i, child := range rest {
		if i == 0 && child.is("otherwise") {
			c.check(child)
			otherwise = c.content(child)
		} else {
			c.misplaced(e, child)
		}
	}
	return choice
}

func (c *compiler) conditional(elements []element, otherwise instruction) instruction {
	type branch struct {
		test expression
		body instruction
	}
	var branches []branch
	for _, e := range elements {
		if c.watch == nil {
			branches = append(branches, branch{c.expression(e, "test", "."), c.content(e)})
			continue
		}
		test, body := c.watchedBranch(e)
		branches = append(branches, branch{test, body})
	}
	return func(r *Runner, n xmldoc.Node) {
		for i := range branches {
			b := &branches[i]
			r.site = b.test.site
			if b.test.AsBool(&r.Context, n) {
				b.body(r, n)
				return
			}
		}
		otherwise(r, n)
	}
}

func (c *compiler) forEach(e element) instruction {
	sorts, rest := leading(c.children(e), "sort")
	selection := c.watchedSelection(e, c.nodeSet(e, "select", "."))
	keys := c.sortKeys(sorts)
	// The body is paid for with each node, and not with the template.
	outerCost := c.frame.cost
	body := c.watchTurn(c.sequence(e, rest))
	cost := 1 + c.frame.cost - outerCost
	c.frame.cost = outerCost
	return func(r *Runner, n xmldoc.Node) {
		mark := r.Mark()
		if nodes := r.selectSorted(selection, keys, n); len(nodes) > 0 {
			outer := r.refocus(n)
			r.Size = len(nodes)
			isLong := r.beginLoop(len(nodes))
			for i, each := range nodes {
				if isLong {
					r.loop.done = i
				}
				r.Position = i + 1
				r.current = each
				r.site = selection.site
				r.Spend(cost)
				body(r, each)
			}
			if isLong {
				r.loop.end()
			}
			r.restore(outer)
		}
		r.Release(mark)
	}
}

func (c *compiler) message(e element) instruction {
	const mostMessages, longestMessage = 100, 4000
	terminates := c.isYes(e, "terminate")
	body := c.content(e)
	site := c.siteOf(e, xmldoc.Node{})
	c.hasEffects = true
	return releasing(func(r *Runner, n xmldoc.Node) {
		value := r.fragment(body, n)
		text := diag.Value(xpath.TrimSpace(value.AsString(&r.Context)))
		r.site = site
		switch {
		case terminates:
			r.Fail(diag.Errorf("map-terminated", "the map stopped with xsl:message: %.*s", longestMessage, text))
		case len(r.warnings) < mostMessages:
			r.warnings = append(r.warnings, r.here(diag.Warnf("map-message", "%.*s", longestMessage, text)))
		case len(r.warnings) == mostMessages:
			r.warnings = append(r.warnings, r.here(diag.Warnf("map-message", "only the first %d texts of xsl:message are shown", mostMessages)))
		}
	})
}
