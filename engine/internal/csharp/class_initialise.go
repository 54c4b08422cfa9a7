package csharp

import (
	"github.com/debatch/debatch/engine/internal/csharp/syntax"
)

// fieldInitialisers compiles the initial values of a type's static fields, or of the others.
func (c *compiler) fieldInitialisers(t *typ, isStatic bool) (steps []statement) {
	d := t.declared
	for _, source := range d.sources {
		if !source.hasStorage() || source.Value == nil || source.isStatic() != isStatic {
			continue
		}
		namespace, locals := c.namespace, c.locals
		c.namespace = source.namespace
		c.locals = nil // a constructor's parameters are not in scope
		steps = append(steps, c.orRefusal(func() statement {
			field := c.callablesOf(source)[0]
			if c.isStoodIn(field) {
				return skip
			}
			initial, slot := c.valueFor(source.Value, field.result).eval, source.slot
			return func(in *Instance) flow {
				v := initial(in)
				if isStatic {
					in.statics[d.index][slot] = v
				} else {
					in.stack[in.base].object().items[slot] = v
				}
				return onward
			}
		}))
		c.namespace = namespace
		c.locals = locals
	}
	return steps
}

// constructorBody runs, in C#'s order, the initial values of fields, another constructor, and the body. It is given
// a blank object, which it also returns.
func (c *compiler) constructorBody(f *callable) statement {
	t, source, at := f.owner, f.source, f.source.Name.Span()
	if t.declared.fault != nil {
		panic(again(t.declared.fault))
	}
	var steps []statement
	if t.declared.byName[staticConstructor] != nil {
		steps = append(steps, c.initialising(t))
	}
	next := t
	if source.Chain != "this" {
		steps = append(steps, c.fieldInitialisers(t, false)...)
		next = t.base
	}
	this := c.variable("this").operand()
	switch {
	case next == nil || next.isOutside && !next.isA(tException):
	case next.declared != nil:
		steps = append(steps, discarding(c.call(c.types.lookup(next, "new"), &this, c.arguments(source.ChainArgs), at).eval))
	default:
		steps = append(steps, c.libraryConstructor(next, source))
	}
	before, body := inOrder(steps), c.writtenBody(source.Body)
	return func(in *Instance) flow {
		before(in)
		body(in)
		in.result = in.stack[in.base]
		return returned
	}
}

// libraryConstructor makes an object of a base from the library, and moves its contents into this one.
func (c *compiler) libraryConstructor(base *typ, source *memberSource) statement {
	constructors := c.types.lookup(base, "new")
	if constructors == nil {
		panic(syntax.Unsupported(source.Name.Span(), "deriving from "+base.full))
	}
	made := c.call(constructors, nil, c.arguments(source.ChainArgs), source.Name.Span()).eval
	isException := base.isA(tException)
	return func(in *Instance) flow {
		part := made(in).object()
		this := in.stack[in.base].object()
		if !isException {
			this.items = part.items
			this.data = part.data
			return onward
		}
		copy(this.items, part.items)
		if source.ChainArgs == nil && base == tException {
			this.items[messageItem] = standardMessage(this.t)
		}
		return onward
	}
}

// staticInitialiser returns the method that sets a type's static fields, and runs its static constructor.
func (c *compiler) staticInitialiser(t *typ) *Method {
	d := t.declared
	if d.setStatics != nil {
		return d.setStatics
	}
	m := newInitialiser()
	m.method = m
	d.setStatics = m
	c.requests = append(c.requests, func() {
		c.within(context{owner: t, namespace: d.parts[0].Namespace}, m, func() {
			m.entry = c.site(d.parts[0].Name.Span())
			c.isInitialiser = true
			steps := c.fieldInitialisers(t, true)
			for _, source := range d.byName[staticConstructor] {
				c.namespace = source.namespace
				steps = append(steps, c.orRefusal(func() statement { return c.writtenBody(source.Body) }))
			}
			m.body = c.withFrame(inOrder(steps))
			m.cost = c.size
		})
	})
	return m
}

func (c *compiler) initialising(t *typ) statement {
	c.method.callees = append(c.method.callees, c.staticInitialiser(t).callable)
	return func(in *Instance) flow {
		in.staticsOf(t.declared)
		return onward
	}
}

// staticsOf returns a type's static fields, and initialises them the first time. If that fails, the next use tries again.
func (in *Instance) staticsOf(d *declared) []value {
	if d.index < len(in.statics) && in.statics[d.index] != nil {
		return in.statics[d.index]
	}
	for len(in.statics) <= d.index {
		in.statics = append(in.statics, nil)
	}
	fields := make([]value, d.statics)
	in.statics[d.index] = fields
	isDone := false
	defer func() {
		if !isDone {
			in.statics[d.index] = nil
		}
	}()
	site := in.site
	_, thrown := in.protect(func(in *Instance) flow {
		in.callMethod(d.setStatics)
		return onward
	})
	in.site = site
	if thrown != nil {
		first := d.parts[0]
		wrapper := in.exception("TypeInitializationException", "The type initializer for '%s' threw an exception.", syntax.Join(first.Namespace.Name, first.Name.Name))
		wrapper.items[innerItem] = value{ref: thrown}
		panic(wrapper)
	}
	isDone = true
	return fields
}
