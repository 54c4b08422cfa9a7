package xslt

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// The types of a variable that has no value yet.
const (
	unset = xpath.Any + iota
	beingComputed
)

// frame is what the compiler knows of the template that it is in.
type frame struct {
	locals        []*xmldoc.Name
	byName        map[xmldoc.ID]*xpath.Expr
	next, slots   int // the next free slot, and the most in use at once
	depth, height int // the present nesting of instructions, and the greatest
	cost          int // about how many steps one pass through the instructions takes
}

type global struct {
	template
	index    int
	constant *xpath.Expr
}

type argument struct {
	name  xmldoc.ID
	value xpath.Value
}

type parameter struct {
	name  xmldoc.ID
	value expression
}

// binding compiles the value of a variable or parameter.
func (c *compiler) binding(e element) expression {
	children := c.children(e)
	if len(children) == 0 || e.attr("select").Valid() {
		if len(children) > 0 {
			c.report(e, invalid("%s has both a select attribute and content", e.Name().Qualified))
		}
		return c.expression(e, "select", "''")
	}
	e.declared = nil
	value := expression{site: c.siteOf(e, xmldoc.Node{})}
	fragment := xpath.Expr{Type: xpath.Any}
	if text, ok := c.soleText(e, children); ok {
		value.site = text.site
		fragment.AsValue = func(c *xpath.Context, n xmldoc.Node) xpath.Value {
			return xpath.Value{Type: xpath.Fragment, Text: text.AsString(c, n)}
		}
	} else {
		body := c.watchFragment(c.sequence(e, c.children(e)))
		fragment.AsValue = func(c *xpath.Context, n xmldoc.Node) xpath.Value { return runnerOf(c).fragment(body, n) }
	}
	value.Expr = xpath.Derive(fragment)
	return value
}

func (c *compiler) bind(e element, name *xmldoc.Name, value *xpath.Expr) {
	if c.frame.byName[name.ID] != nil {
		c.report(e, invalid("the variable $%s is already declared in this template", name.Qualified).Hintf("a variable cannot be changed; give this one another name"))
	}
	if c.frame.byName == nil {
		c.frame.byName = map[xmldoc.ID]*xpath.Expr{}
	}
	c.frame.locals = append(c.frame.locals, name)
	c.frame.byName[name.ID] = value
}

// unbind ends the scope of all but the first count variables.
func (f *frame) unbind(count int) {
	for _, name := range f.locals[count:] {
		delete(f.byName, name.ID)
	}
	f.locals = f.locals[:count]
}

// variable is evaluated where it stands, used or not, since scripts may keep state.
func (c *compiler) variable(e element) instruction {
	name, value := c.nameIn(e, "name"), c.binding(e)
	if _, isConstant := value.Constant(); isConstant {
		c.bind(e, name, value.Expr)
		return nil
	}
	slot := c.frame.next
	c.frame.next++
	c.frame.slots = max(c.frame.slots, c.frame.next)
	c.bind(e, name, c.local(slot, value.Type))
	value = c.watchBinding(value, keepLocal(slot))
	if value.Type != xpath.String {
		return func(r *Runner, n xmldoc.Node) { r.assign(slot, value, n) }
	}
	return func(r *Runner, n xmldoc.Node) {
		text := r.stringOf(value, n)
		variable := &r.Locals[r.Frame+slot]
		variable.Type = xpath.String
		variable.Text = text
		variable.Nodes = nil
	}
}

func (r *Runner) assign(slot int, e expression, n xmldoc.Node) {
	r.site = e.site
	value := e.AsValue(&r.Context, n) // may move r.Locals
	r.Locals[r.Frame+slot] = value
}

func (c *compiler) variableNamed(name *xmldoc.Name) (*xpath.Expr, error) {
	if value := c.frame.byName[name.ID]; value != nil {
		return value, nil
	}
	g := c.globalsByName[name.ID]
	switch {
	case g == nil:
		var known []string
		for _, other := range c.frame.locals {
			known = append(known, "$"+other.Qualified)
		}
		for _, other := range c.globals {
			known = append(known, "$"+other.name)
		}
		d := diag.Errorf("unknown-variable", "there is no variable $%s here", name.Qualified).
			Hintf("a variable is known only after its declaration, and only within the element around that")
		d = suggest(d, "$"+name.Qualified, known)
		if c.options.UnknownVariable != nil {
			c.options.UnknownVariable(name.Qualified, d)
		}
		return nil, d
	case g.constant != nil:
		return g.constant, nil
	}
	return c.usingGlobal(g, xpath.Derive(xpath.Expr{Type: xpath.Any, Uses: xpath.UsesState, AsValue: func(c *xpath.Context, _ xmldoc.Node) xpath.Value {
		return *runnerOf(c).global(g)
	}})), nil
}

func (c *compiler) declareGlobal(d declaration) func() {
	name := c.nameIn(d.element, "name")
	g := &global{template: template{site: c.siteOf(d.element, xmldoc.Node{}), name: name.Qualified, precedence: d.precedence}, index: len(c.globals)}
	if other := c.globalsByName[name.ID]; other == nil {
		c.globals = append(c.globals, g)
	} else {
		// Declarations come weakest first, so this one takes the other's place.
		g.index = other.index
		c.globals[g.index] = g
		if other.precedence == d.precedence {
			c.report(d.element, c.duplicate("variable", name, other.site))
		}
	}
	c.globalsByName[name.ID] = g
	// A global that is only a string is put in the place of each reference, so that names and pictures made of it are constant.
	if literal, err := xpath.Compile(d.AttrText("select"), xpath.Env{}); err == nil {
		if _, isConstant := literal.Constant(); isConstant {
			g.constant = literal
		}
	}
	return func() {
		c.define(&g.template, func() instruction {
			value := c.watchGlobal(g, c.binding(d.element))
			return releasing(func(r *Runner, n xmldoc.Node) {
				r.site = value.site
				v := value.AsValue(&r.Context, n)
				r.Charge(len(v.Nodes) * nodeBytes)
				// The nodes must outlast the stack that they were selected on.
				r.globalNodes = append(r.globalNodes, v.Nodes...)
				v.Nodes = r.globalNodes[len(r.globalNodes)-len(v.Nodes):]
				r.globals[g.index] = v
			})
		})
	}
}

// global returns a global variable's value, which it computes when it is first needed.
func (r *Runner) global(g *global) *xpath.Value {
	value := &r.globals[g.index]
	switch value.Type {
	case beingComputed:
		r.Fail(failed("the variable $%s is defined by way of itself", g.name))
	case unset:
		value.Type = beingComputed
		outer := r.refocus(r.document)
		r.invoke(&g.template, r.document, nil)
		r.restore(outer)
	}
	return value
}

// focus is where in the input and the stylesheet a runner is.
type focus struct {
	current              xmldoc.Node
	position, size, site int
	rule                 *rule
}

// refocus starts afresh at a node, and returns what to restore afterwards.
func (r *Runner) refocus(n xmldoc.Node) focus {
	outer := focus{r.current, r.Position, r.Size, r.site, r.rule}
	r.current = n
	r.Position = 1
	r.Size = 1
	r.rule = nil
	return outer
}

func (r *Runner) restore(f focus) {
	r.current = f.current
	r.Position = f.position
	r.Size = f.size
	r.site = f.site
	r.rule = f.rule
}

func (c *compiler) withParams(parent element, children []element) (params []parameter) {
	for _, e := range children {
		if !e.is("with-param") {
			c.misplaced(parent, e)
			continue
		}
		c.check(e)
		name := c.nameIn(e, "name")
		if slices.ContainsFunc(params, func(p parameter) bool { return p.name == name.ID }) {
			c.report(e, invalid("the parameter %s is passed twice", name.Qualified))
		}
		params = append(params, parameter{name.ID, c.watchBinding(c.binding(e), keepArgument)})
	}
	return params
}

// pass evaluates parameters onto r.arguments, which the caller cuts back.
func (r *Runner) pass(params []parameter, n xmldoc.Node) []argument {
	first := len(r.arguments)
	for _, p := range params {
		r.site = p.value.site
		value := p.value.AsValue(&r.Context, n)
		r.arguments = append(r.arguments, argument{p.name, value})
	}
	return r.arguments[first:]
}
