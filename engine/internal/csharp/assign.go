package csharp

import (
	"cmp"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// place is something that can be assigned to. Its target and indexes are evaluated once, by prepare.
type place struct {
	prepare []evaluator
	get     operand
	set     func(in *Instance, v value)
	// variable is nil for a property or an element.
	variable *variable
	// takes is the type of what it stores, if that is not the type of get.
	takes     *typ
	isOutside bool
}

func (v *variable) setter() func(*Instance, value) {
	slot := v.slot
	if v.isHosts {
		return func(in *Instance, x value) { in.vars[slot] = x }
	}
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

func (c *compiler) place(x syntax.Expr) place {
	if form := c.formOf(x); form != nil {
		return c.formPlace(form, x.Span())
	}
	x = c.qualified(x)
	if v := c.variableNamed(x); v != nil && v.constant == nil {
		v.isAssigned = true
		c.noteCapture(v)
		c.assignsStatic = c.assignsStatic || v.isStatic
		return place{get: v.operand(), set: v.setter(), variable: v}
	}
	switch x := x.(type) {
	case *syntax.IndexExpr:
		return c.elementPlace(x)
	case *syntax.DotExpr:
		if c.isAssignable(x) {
			return c.propertyPlace(x)
		}
		if path := c.path(x); c.isLenient && !c.startsAtType(path) {
			return c.outsidePlace(outsideUse{name: c.outsideFullName(path)}, nil, x.Span())
		}
	}
	c.expression(x) // which may have a better fault to report
	panic(syntax.Invalid(x.Span(), "only a variable, a property or an element can be assigned to"))
}

// isAssignable reports whether a member is one of a value or of a type, rather than of a script or of an unknown name.
func (c *compiler) isAssignable(x *syntax.DotExpr) bool {
	if path := c.path(x); path != "" {
		return c.startsAtType(Path(x.X))
	}
	return c.isLenient || !isThis(x.X)
}

func (c *compiler) propertyPlace(x *syntax.DotExpr) (p place) {
	t, receiver := c.owning(x)
	if receiver != nil && c.takesStandIn(*receiver, x.Name) {
		return c.outsidePlace(c.memberUse(*receiver, x.Name), nil, x.Span())
	}
	if receiver != nil {
		held := c.hold(&p, c.changeable(x.X, *receiver))
		held.isBase = receiver.isBase
		receiver = &held
	}
	if setters := c.types.lookup(t, x.Name+"="); setters != nil && c.types.lookup(t, x.Name) == nil { // it has no getter
		p.get = known(setters[0].params[0].t, value{})
	} else {
		p.get = c.call(c.members(t, x.Name, receiver, true, x.Span()), receiver, nil, x.Span())
	}
	setters := c.members(t, x.Name+"=", receiver, true, x.Span())
	p.set = c.callSetter(setters, receiver, nil, p.get.t, x.Span())
	return p
}

func (c *compiler) elementPlace(x *syntax.IndexExpr) (p place) {
	operands := c.indexOperands(x)
	if c.hasOutsideElements(operands[0]) {
		return c.outsidePlace(c.memberUse(operands[0], ""), operands[1:], x.Span())
	}
	operands[0] = c.changeable(x.X, operands[0])
	for i, o := range operands {
		operands[i] = c.hold(&p, o)
	}
	receiver, indexes := operands[0], operands[1:]
	p.get = c.element(receiver, indexes, x.Span())
	if receiver.t.rank > 0 {
		p.set = c.arraySetter(receiver, indexes, x.Span())
	} else {
		setters := c.members(receiver.t, "this=", &receiver, false, x.Span())
		p.set = c.callSetter(setters, &receiver, indexes, p.get.t, x.Span())
	}
	return p
}

// callSetter stores by calling a member.
func (c *compiler) callSetter(setters []*callable, receiver *operand, indexes []operand, t *typ, at diag.Span) func(*Instance, value) {
	return c.storing(t, func(v operand) evaluator {
		return c.call(setters, receiver, plainArguments(append(indexes, v)...), at).eval
	})
}

// storing makes a setter of an expression. The new value reaches that through a variable of its own.
func (c *compiler) storing(t *typ, compile func(v operand) evaluator) func(*Instance, value) {
	v := c.declare("", t)
	keep := v.setter()
	store := compile(v.operand())
	return func(in *Instance, x value) {
		keep(in, x)
		store(in)
	}
}

func (c *compiler) arraySetter(array operand, indexes []operand, at diag.Span) func(*Instance, value) {
	find := c.arraySlot(array, indexes, at)
	if element := array.t.element; element.kind != classKind || element == tString {
		return func(in *Instance, v value) { *find(in) = v }
	}
	// An object[] may really be a string[].
	return func(in *Instance, v value) {
		slot := find(in)
		if !v.null() && !v.typ().isA(array.eval(in).typ().element) {
			panic(in.exception("ArrayTypeMismatchException", "Attempted to access an element as a type incompatible with the array."))
		}
		*slot = v
	}
}

// assign returns an operand that stores another's value in the place, and gives that value.
func (p place) assign(o operand) operand {
	eval, set := o.eval, p.set
	store := func(in *Instance) value {
		v := eval(in)
		set(in, v)
		return v
	}
	if p.get.local != nil { // the common case saves a call
		slot := p.get.local.slot
		store = func(in *Instance) value {
			v := eval(in)
			in.stack[in.base+slot] = v
			return v
		}
	}
	return operand{t: o.t, eval: store}.after(p.prepare)
}

func (c *compiler) assignment(x *syntax.AssignExpr) operand {
	p := c.place(x.Target)
	if p.isOutside && x.Op == "" {
		return p.assign(c.convert(c.outsideArgument(c.expression(x.Value)), tObject))
	}
	if x.Op == "" {
		return p.assign(c.valueFor(x.Value, cmp.Or(p.takes, p.get.t)))
	}
	right := c.expression(x.Value)
	if p.get.t == tFaulty {
		panic(errReported)
	}
	result := c.binary(x.Op, p.get, right, x.Span())
	result.span = x.Span()
	if p.takes != nil {
		return p.assign(c.convert(result, p.takes))
	}
	// For a byte, b += 1 casts the int back, but only because 1 would fit a byte.
	if convertible(right, p.get.t) || x.Op == "<<" || x.Op == ">>" {
		return p.assign(c.cast(result, p.get.t))
	}
	return p.assign(c.convert(result, p.get.t))
}

func (c *compiler) increment(x *syntax.IncDecExpr) operand {
	p := c.place(x.X)
	t := p.get.t
	if t == tFaulty {
		panic(errReported)
	}
	if !t.underlying().isNumeric() && t.underlying().kind != enumKind {
		panic(syntax.Invalid(x.Span(), "%s does not apply to %s", x.Op, t.name))
	}
	before := p.get
	if x.IsPostfix {
		before = c.hold(&p, before)
	}
	changed := c.binary(x.Op[:1], before, known(tInt, ofInt(1)), x.Span())
	stored := p.assign(c.cast(changed, t))
	if x.IsPostfix {
		return before.after([]evaluator{stored.eval})
	}
	return stored
}

// indexOperands compiles what is indexed, and then the indexes.
func (c *compiler) indexOperands(x *syntax.IndexExpr) []operand {
	return c.expressions(append([]syntax.Expr{x.X}, x.Indexes...)...)
}

func (c *compiler) hasOutsideElements(o operand) bool {
	return o.outside != nil || c.takesStandIn(o, "this")
}

func (c *compiler) element(target operand, indexes []operand, at diag.Span) operand {
	if c.hasOutsideElements(target) {
		return c.callOutside(c.memberUse(target, ""), plainArguments(indexes...), at)
	}
	if target.t.rank == 0 {
		indexers := c.types.lookup(target.t, "this")
		if indexers == nil {
			panic(syntax.Invalid(at, "%s has no elements to index", target.t.name))
		}
		return c.call(indexers, &target, plainArguments(indexes...), at)
	}
	find := c.arraySlot(target, indexes, at)
	return operand{t: target.t.element, isStored: true, eval: func(in *Instance) value { return *find(in) }}.derivedFrom(target)
}

// arraySlot returns a function that finds an element. An array of several dimensions keeps them row by row.
func (c *compiler) arraySlot(target operand, indexes []operand, at diag.Span) func(*Instance) *value {
	if len(indexes) != target.t.rank {
		panic(syntax.Invalid(at, "%s needs one index for each dimension", target.t.name))
	}
	positions, here := c.asLongs(indexes), c.site(at)
	return func(in *Instance) *value {
		array, offset := target.eval(in).object(), 0
		for dimension, position := range positions {
			index := position(in).int()
			in.site = here
			if array == nil {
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

func (c *compiler) asLongs(operands []operand) (sizes []evaluator) {
	for _, o := range operands {
		sizes = append(sizes, c.convert(o, tLong).eval)
	}
	return sizes
}
