package csharp

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
)

// place is something that can be assigned to. Its target and indexes are evaluated once, by prepare.
type place struct {
	prepare []evaluator
	get     operand
	set     func(in *Instance, v value)
	// variable is nil for a property or an element.
	variable *variable
}

// after returns an operand that prepares the place first.
func (p place) after(o operand) operand {
	if p.prepare == nil {
		return o
	}
	return operand{t: o.t, span: o.span, eval: func(in *Instance) value {
		for _, step := range p.prepare {
			step(in)
		}
		return o.eval(in)
	}}
}

func (v *variable) setter() func(*Instance, value) {
	slot := v.slot
	if v.field {
		return func(in *Instance, x value) { in.stack[slot] = x }
	}
	return func(in *Instance, x value) { in.stack[in.base+slot] = x }
}

// hold keeps an operand's value in a variable of its own.
func (c *compiler) hold(p *place, o operand) operand {
	if o.constant {
		return o
	}
	v := c.declare("", o.t)
	set := v.setter()
	p.prepare = append(p.prepare, func(in *Instance) value {
		set(in, o.eval(in))
		return value{}
	})
	return v.operand()
}

func (c *compiler) place(n *node) (p place) {
	if v := c.named(n); v != nil && v.constant == nil {
		c.assignsStatic = c.assignsStatic || v.isStatic
		return place{get: v.operand(), set: v.setter(), variable: v}
	}
	var receiver operand
	var indexes []operand
	name := n.text
	switch {
	case n.form == indexing:
		for _, o := range c.expressions(n.kids) {
			indexes = append(indexes, c.hold(&p, o))
		}
		receiver, indexes, name = indexes[0], indexes[1:], "this"
		if p.get = c.element(receiver, indexes, n.span); receiver.t.rank > 0 {
			find := c.arraySlot(receiver, indexes, n.span)
			p.set = func(in *Instance, v value) { *find(in) = v }
			if t := receiver.t; t.element.kind == classKind && t.element != tString { // the array may be of a narrower type
				p.set = func(in *Instance, v value) {
					slot := find(in)
					if !v.null() && !v.typ().isA(receiver.eval(in).typ().element) {
						panic(in.exception("ArrayTypeMismatchException", "Attempted to access an element as a type incompatible with the array."))
					}
					*slot = v
				}
			}
			return p
		}
	case n.form == selection && (c.path(n) == "" || startsAtType(c.path(n.kids[0]))) && findType(c.path(n.kids[0]), 0) == nil && !isThis(n.kids[0]):
		receiver = c.hold(&p, c.expression(n.kids[0]))
		p.get = c.call(c.members(receiver.t, name, &receiver, true, n.span), &receiver, nil, n.span)
	default:
		c.expression(n)
		panic(invalid(n.span, "only a variable, a property or an element can be assigned to"))
	}
	v := c.declare("", p.get.t)
	setters := c.members(receiver.t, name+"=", &receiver, n.form == selection, n.span)
	keep, store := v.setter(), c.call(setters, &receiver, plainArguments(append(indexes, v.operand())...), n.span).eval
	p.set = func(in *Instance, x value) {
		keep(in, x)
		store(in)
	}
	return p
}

func (p place) assign(o operand) operand {
	eval, set := o.eval, p.set
	if p.get.local != nil {
		slot := p.get.local.slot
		return p.after(operand{t: o.t, eval: func(in *Instance) value {
			v := eval(in)
			in.stack[in.base+slot] = v
			return v
		}})
	}
	return p.after(operand{t: o.t, eval: func(in *Instance) value {
		v := eval(in)
		set(in, v)
		return v
	}})
}

func (c *compiler) assignment(n *node) operand {
	p := c.place(n.kids[0])
	if n.text == "" {
		return p.assign(c.valueFor(n.kids[1], p.get.t))
	}
	right := c.expression(n.kids[1])
	if p.get.t == tFaulty {
		panic(errReported)
	}
	result := c.binary(n.text, p.get, right, n.span)
	if result.span = n.span; convertible(right, p.get.t) || n.text == "<<" || n.text == ">>" {
		return p.assign(c.cast(result, p.get.t))
	}
	return p.assign(c.convert(result, p.get.t))
}

func (c *compiler) increment(n *node) operand {
	p := c.place(n.kids[0])
	t := p.get.t
	if t == tFaulty {
		panic(errReported)
	}
	if !t.plain().isNumeric() && t.plain().kind != enumKind {
		panic(invalid(n.span, "%s does not apply to %s", n.text, t.name))
	}
	before := p.get
	if n.form == postfix {
		before = c.hold(&p, before)
	}
	stored := p.assign(c.cast(c.binary(n.text[:1], before, known(tInt, ofInt(1)), n.span), t))
	if n.form == unary {
		return stored
	}
	return place{prepare: []evaluator{stored.eval}}.after(before)
}

func (c *compiler) element(target operand, indexes []operand, at diag.Span) operand {
	if target.t.rank == 0 {
		if target.t.lookup("this") == nil {
			panic(invalid(at, "%s has no elements to index", target.t.name))
		}
		return c.call(target.t.lookup("this"), &target, plainArguments(indexes...), at)
	}
	find := c.arraySlot(target, indexes, at)
	return operand{t: target.t.element, eval: func(in *Instance) value { return *find(in) }}.derivedFrom(target)
}

func (c *compiler) arraySlot(target operand, indexes []operand, at diag.Span) func(*Instance) *value {
	if len(indexes) != target.t.rank {
		panic(invalid(at, "%s needs one index for each dimension", target.t.name))
	}
	positions, here := c.sizes(indexes), c.site(at)
	return func(in *Instance) *value {
		array, offset := target.eval(in).object(), 0
		for dimension, position := range positions {
			index := position(in).int()
			if in.site = here; array == nil {
				panic(in.nullReference())
			}
			size := array.length(dimension)
			if index < 0 || index >= size {
				panic(in.outsideArray())
			}
			offset = offset*size + index
		}
		return &array.items[offset]
	}
}

func (in *Instance) outsideArray() *object {
	return in.exception("IndexOutOfRangeException", "Index was outside the bounds of the array.")
}

// length is an array's size in one dimension.
func (o *object) length(dimension int) int {
	if lengths, ok := o.data.([]int); ok {
		return lengths[dimension]
	}
	return len(o.items)
}

func (c *compiler) sizes(operands []operand) (sizes []evaluator) {
	for _, o := range operands {
		sizes = append(sizes, c.convert(o, tLong).eval)
	}
	return sizes
}

func (c *compiler) creation(n *node) operand {
	items := n.kids[1]
	if n.kids[0] == nil {
		operands := c.expressions(items.kids)
		t := commonType(operands, n.span)
		for i, o := range operands {
			operands[i] = c.convert(o, t)
		}
		return c.newArray(arrayOf(t, 1), operands, nil)
	}
	t := c.typeOrFaulty(n.kids[0])
	switch {
	case t.rank > 0 && items != nil:
		return c.arrayLiteral(items, t)
	case t.rank > 0:
		return c.emptyArray(t, c.sizes(c.expressions(n.kids[2:])), n.span)
	}
	args, constructors := c.arguments(n.kids[2:]), t.lookup("new")
	switch {
	case t == tFaulty:
		panic(errReported)
	case len(args) == 0 && (t.isValue() || t.kind == nullableKind):
		return known(t, value{})
	case constructors == nil:
		panic(unsupported(n.span, "new "+t.full))
	}
	created := c.call(constructors, nil, args, n.span)
	if items == nil {
		return created
	}
	return c.initialised(created, items.kids)
}

// initialised applies the property settings and additions in braces after a constructor.
func (c *compiler) initialised(created operand, items []*node) operand {
	defer c.endScope(len(c.locals))
	v := c.declare(guarded, created.t)
	steps := place{prepare: []evaluator{place{set: v.setter()}.assign(created).eval}}
	for _, item := range items {
		self := []*node{{form: identifier, text: guarded, span: item.span}}
		add := &node{invocation, "", item.span, []*node{{selection, "Add", item.span, self}, item}}
		switch {
		case item.form == braces:
			add.kids = append(add.kids[:1], item.kids...)
		case item.form == assignment && item.kids[0].form == identifier:
			add = &node{assignment, "", item.span, []*node{{selection, item.kids[0].text, item.span, self}, item.kids[1]}}
		case item.form == assignment:
			add = item
		}
		steps.prepare = append(steps.prepare, c.expression(add).eval)
	}
	return steps.after(v.operand())
}

func (c *compiler) arrayLiteral(n *node, t *typ) operand {
	if t.rank == 0 {
		panic(invalid(n.span, "a list in braces makes an array, not %s", t.name))
	}
	rows, lengths := []*node{n}, []int(nil)
	for range t.rank {
		var inner []*node
		lengths = append(lengths, 0)
		for _, row := range rows {
			if row.form != braces || len(row.kids) != len(rows[0].kids) {
				panic(invalid(row.span, "each row of the array must be a list of the same length"))
			}
			inner, lengths[len(lengths)-1] = append(inner, row.kids...), len(row.kids)
		}
		rows = inner
	}
	operands := c.expressions(rows)
	for i, o := range operands {
		operands[i] = c.convert(o, t.element)
	}
	return c.newArray(t, operands, lengths)
}

func (c *compiler) newArray(t *typ, items []operand, lengths []int) operand {
	var shape any
	if len(lengths) > 1 {
		shape = lengths
	}
	inputs := pusher(items)
	return operand{t: t, eval: func(in *Instance) value {
		base := in.pushAll(inputs)
		array := &object{items: slices.Clone(in.stack[base:in.top]), data: shape}
		in.adopt(array, t)
		in.top = base
		return value{ref: array}
	}}
}

func (c *compiler) emptyArray(t *typ, sizes []evaluator, at diag.Span) operand {
	if len(sizes) != t.rank {
		panic(invalid(at, "an array needs a size or a list in braces"))
	}
	here := c.site(at)
	return operand{t: t, eval: func(in *Instance) value {
		lengths, total := make([]int, len(sizes)), 1
		for i, size := range sizes {
			lengths[i] = size(in).int()
			if in.site = here; lengths[i] < 0 {
				panic(in.overflow())
			}
			total = min(total*min(lengths[i], maxMemory), maxMemory)
		}
		in.allocate(objectSize + total*valueSize)
		array := &object{t: t, items: make([]value, total)}
		if t.rank > 1 {
			array.data = lengths
		}
		return value{ref: array}
	}}
}
