package csharp

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
)

// define compiles the fields and returns the methods. All are declared before any is compiled,
// since each may name those that follow it.
func (c *compiler) define(definitions []definition) (methods []*Method) {
	c.class.setStatics = newInitialiser()
	c.class.setFields = newInitialiser()
	c.method = c.class.setStatics
	var fields []fieldDefinition
	for _, d := range definitions {
		if d.fields != nil {
			fields = append(fields, c.declareFields(d)...)
		}
	}
	var bodies []definition
	for _, d := range definitions {
		if d.body == nil {
			continue
		}
		var m *Method
		if faults := c.apart(func() { m = c.declareMethod(d) }); m != nil {
			m.faults, methods, bodies = faults, append(methods, m), append(bodies, d)
		}
	}
	c.compileInitialisers(c.class.setStatics, fields, true)
	c.compileInitialisers(c.class.setFields, fields, false)
	for i, m := range methods {
		m.faults = append(m.faults, c.apart(func() { c.try(func() { c.compileMethod(m, bodies[i]) }) })...)
	}
	return methods
}

func newInitialiser() *Method {
	return &Method{callable: &callable{name: "a field's initialiser", result: tVoid}}
}

// fieldDefinition is a field with its initial value, which may be nil.
type fieldDefinition struct {
	*variable
	initial *node
}

// compileInitialisers makes a method of the initial values of the static fields, or of the others.
// The method has no body if there are none.
func (c *compiler) compileInitialisers(m *Method, fields []fieldDefinition, isStatic bool) {
	c.method = m
	var steps []statement
	for _, field := range fields {
		c.try(func() {
			switch {
			case field.isStatic != isStatic:
			case field.constant != nil:
				field.constant() // finds its faults, even if nothing uses it
			case field.initial != nil:
				store := place{set: field.setter()}.assign(c.valueFor(field.initial, field.t))
				steps = append(steps, discarding(store.eval))
			}
		})
	}
	if steps != nil {
		m.body = inOrder(steps)
	}
}

// apart runs a step and returns its faults, rather than count them against the class.
func (c *compiler) apart(step func()) (faults diag.List) {
	outer := c.faults
	c.faults = nil
	step()
	faults, c.faults = c.faults, outer
	return faults
}

func (c *compiler) declareFields(d definition) (fields []fieldDefinition) {
	n := d.fields
	t := c.typeOrFaulty(n.kids[0])
	for _, field := range n.kids[1:] {
		if c.fields[field.text] != nil {
			continue
		}
		v := &variable{name: field.text, t: t, slot: len(c.class.fields), field: true, isStatic: d.static}
		c.fields[v.name] = v
		if n.text == "const" {
			v.constant = c.lazyConstant(field, t)
		} else {
			c.class.fields = append(c.class.fields, v)
		}
		fields = append(fields, fieldDefinition{v, field.kids[0]})
	}
	return fields
}

func (c *compiler) lazyConstant(n *node, t *typ) func() operand {
	var known operand
	started, finished := false, false
	return func() operand {
		if known.constant {
			return known
		}
		if finished {
			panic(errReported)
		}
		defer func() { finished = true }()
		if started || n.kids[0] == nil {
			panic(invalid(n.span, "the constant %s has no value", n.text))
		}
		started = true
		if known = c.valueFor(n.kids[0], t); !known.constant {
			panic(invalid(n.span, "the value of %s is not constant", n.text))
		}
		return known
	}
}

// declareMethod returns nil if the method repeats an earlier one.
func (c *compiler) declareMethod(d definition) *Method {
	f := &callable{name: d.name.text, result: c.typeOrFaulty(d.result), static: true}
	f.method = &Method{callable: f, public: d.public}
	for _, s := range d.params {
		p := parameter{t: c.typeOrFaulty(s.t), mode: s.mode, optional: s.preset != nil}
		c.try(func() {
			if p.mode == "params" && p.t.rank != 1 {
				p.mode = ""
				panic(invalid(s.name.span, "the params parameter %s must be an array", s.name.text))
			}
			if p.optional {
				p.preset = c.lazyConstant(&node{text: s.name.text, span: s.name.span, kids: []*node{s.preset}}, p.t)().value
			}
		})
		f.params = append(f.params, p)
	}
	for _, earlier := range c.class.methods[f.name] {
		if slices.EqualFunc(earlier.params, f.params, func(a, b parameter) bool { return a.t == b.t && a.mode == b.mode }) {
			return nil
		}
	}
	c.class.methods[f.name] = append(c.class.methods[f.name], f)
	return f.method
}

func (c *compiler) compileMethod(m *Method, d definition) {
	c.methodState = methodState{method: m, jumps: jumpTargets{endless: map[*node]bool{}, completing: map[*node]bool{}}}
	m.entry = c.site(d.name.span)
	for i, p := range m.params {
		c.declare(d.params[i].name.text, p.t)
	}
	p := parser{tokens: d.body}
	body := p.body(m.result == tVoid)
	if m.body = c.statement(body); m.result != tVoid && c.completes(body) {
		panic(invalid(d.name.span, "not every path through %s returns a value", m.name))
	}
	m.cost = c.size + callCost
}

func (c *compiler) declare(name string, t *typ) *variable {
	if len(c.locals) >= maxLocals {
		panic(overLimit("%s has more than the limit of %d variables", c.method.name, maxLocals).At(c.class.sites[c.method.entry].span))
	}
	v := &variable{name: name, t: t, slot: c.method.slots}
	c.method.slots++
	if name != "" {
		c.locals = append(c.locals, v)
	}
	return v
}

func (c *compiler) variable(name string) *variable {
	for _, v := range slices.Backward(c.locals) {
		if v.name == name {
			return v
		}
	}
	return c.fields[name]
}

// endScope forgets the variables declared since there were so many.
func (c *compiler) endScope(count int) { c.locals = c.locals[:count] }

func (c *compiler) site(at diag.Span) int {
	c.class.sites = append(c.class.sites, site{span: at, method: c.method.name})
	return len(c.class.sites) - 1
}

func (c *compiler) typeOrFaulty(n *node) *typ {
	t := tFaulty
	c.try(func() { t = c.typeOf(n) })
	return t
}

func (c *compiler) typeOf(n *node) *typ {
	var args []*typ
	for _, kid := range n.kids {
		if args = append(args, c.typeOf(kid)); args[len(args)-1] == tVoid || len(args[len(args)-1].name) > 500 {
			panic(invalid(kid.span, "this type cannot be part of another"))
		}
	}
	switch {
	case n.form == arrayType:
		return arrayOf(args[0], len(n.text)+1)
	case n.form == nullableType:
		return nullableOf(args[0])
	case n.text == "void":
		return tVoid
	}
	t := findType(n.text, len(args))
	if t == nil {
		panic(explainOutside(unsupported(n.span, "the type "+qualify(n.text)), n.text))
	}
	if args != nil {
		return instantiate(t, args...)
	}
	return t
}
