package csharp

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
)

// Every member of a type from a .cs file becomes callables, as those of the library are. A field or a property has one
// that reads it, and one whose name ends in = that sets it.

// membersNamed returns the callables of a name that a type declares itself, or that an interface inherits.
func (d *declared) membersNamed(name string) (found []*callable) {
	base := name
	if d.byName[name] == nil {
		base = strings.TrimSuffix(name, "=")
	}
	for _, source := range d.byName[base] {
		for _, f := range d.compiler.callablesOf(source) {
			if f.name == name && !source.Is("explicit") {
				found = append(found, f)
			}
		}
	}
	for _, inherited := range d.interfaces {
		if d.parts[0].Keyword == "interface" && inherited.declared != nil {
			found = append(found, inherited.declared.membersNamed(name)...)
		}
	}
	return found
}

func (c *compiler) callablesOf(source *memberSource) []*callable {
	if source.callables != nil {
		return source.callables
	}
	if source.TypeParams != nil { // it gets a signature only with its type arguments
		source.callables = []*callable{{name: source.Name.Name, owner: source.owner, static: source.isStatic(), source: source, isGeneric: true}}
		return source.callables
	}
	c.within(source.context, newInitialiser(), func() { source.callables = c.declareMember(source) })
	return source.callables
}

func (c *compiler) declareMember(source *memberSource) []*callable {
	f := &callable{name: source.Name.Name, owner: source.owner, result: source.owner, static: source.isStatic(), source: source}
	f.property = source.Kind <= syntax.PropertyMember && f.name != "this"
	if source.Type != nil {
		f.result = c.typeOrFaulty(source.Type)
	}
	for _, param := range source.Params {
		f.params = append(f.params, c.declareParameter(param))
	}
	var all []*callable
	if source.Body != nil || source.Kind != syntax.PropertyMember {
		all = append(all, f)
	}
	if source.hasStorage() || source.Setter != nil {
		setter := *f
		setter.name += "="
		setter.result = tVoid
		setter.params = append(slices.Clip(f.params), parameter{t: f.result})
		all = append(all, &setter)
	}
	for _, each := range all {
		each.method = &Method{callable: each, public: source.Is("public")}
	}
	return all
}

func (f *callable) isSetter() bool {
	return f.source.Kind <= syntax.PropertyMember && strings.HasSuffix(f.name, "=")
}

// standInName is the name under which a member is stood in for, and by which messages call it.
func (f *callable) standInName() string {
	owner, _, _ := strings.Cut(f.owner.full, "`")
	return strings.ReplaceAll(owner, "+", ".") + "." + f.name
}

// request returns a member's method, whose body is there once the queue of requests is empty.
func (c *compiler) request(f *callable) *Method {
	m := f.method
	if !m.isRequested {
		m.isRequested = true
		c.requests = append(c.requests, func() { c.within(f.source.context, m, func() { c.compileMember(f) }) })
	}
	return m
}

func (c *compiler) compileMember(f *callable) {
	m, source := f.method, f.source
	m.entry = c.site(source.Name.Span())
	if !f.static {
		c.declare("this", f.owner)
	}
	m.slots += len(f.params) // so that the frame holds the arguments, even if what follows is refused
	m.body = c.withFrame(c.orRefusal(func() statement {
		m.slots -= len(f.params)
		for i, p := range f.params {
			name := "value"
			if i < len(source.Params) {
				name = source.Params[i].Name.Name
			}
			c.declare(name, p.t)
		}
		return c.memberBody(f)
	}))
	m.cost = c.size + callCost
}

func (c *compiler) memberBody(f *callable) statement {
	source := f.source
	written := source.Body
	if f.isSetter() {
		written = source.Setter
	}
	switch {
	case source.Is("async"):
		panic(syntax.Unsupported(source.Name.Span(), "the async method "+f.name))
	case source.Kind == syntax.ConstructorMember && !f.static:
		return c.constructorBody(f)
	case source.Is("const"):
		return returning(c.constantOf(f).eval)
	case c.isStoodIn(f):
		return returning(c.memberStandIn(f).eval)
	case source.hasStorage():
		return c.storageBody(f)
	case written.Yields():
		return c.iteratorBody(written)
	case !written.HasBody() && source.Is("partial"):
		return skip
	case !written.HasBody():
		return returning(c.memberStandIn(f).eval)
	}
	body := c.writtenBody(written)
	if slices.ContainsFunc(c.method.needs, readsSSO) {
		c.method.needs = nil
		c.method.callees = nil
		return returning(c.memberStandIn(f).eval)
	}
	if d := f.owner.declared; f.static && d.byName[staticConstructor] != nil {
		return inOrder([]statement{c.initialising(f.owner), body})
	}
	return body
}

// readsSSO knows the call that answers by filling in its argument, which no stand-in can do. So the method that makes it
// is what takes one.
func readsSSO(need *Need) bool { return strings.HasSuffix(need.StandIn, ".GetConfigInfo") }

func returning(result evaluator) statement {
	return func(in *Instance) flow {
		in.result = result(in)
		return returned
	}
}

func (c *compiler) writtenBody(written *syntax.Method) statement {
	if written == nil || !written.HasBody() {
		return skip
	}
	body, fault := written.ParseBody()
	if fault != nil {
		panic(fault)
	}
	return c.statement(body)
}

// isStoodIn reports whether the user has replaced a member of the source tree.
func (c *compiler) isStoodIn(f *callable) bool {
	return c.options.Extern != nil && f.source.Kind != syntax.ConstructorMember && c.options.Extern(f.standInName()) != nil
}

// memberStandIn compiles, as the body of a member, the call to its stand-in.
func (c *compiler) memberStandIn(f *callable) operand {
	var args []argument
	for i, p := range f.params {
		v := c.locals[ofBool(!f.static).int()+i]
		a := argument{operand: v.operand(), mode: p.mode}
		a.place = &place{get: a.operand, set: v.setter()}
		args = append(args, a)
	}
	o := c.callOutside(outsideUse{name: f.standInName()}, args, f.source.Name.Span())
	return o.flexible.as(f.result)
}

// constantOf compiles the value of a const.
func (c *compiler) constantOf(f *callable) operand {
	source := f.source
	if f.value != nil && f.value.t == nil || source.Value == nil {
		panic(syntax.Invalid(source.Name.Span(), "the constant %s has no value", f.name))
	}
	if f.value != nil {
		return *f.value
	}
	var o operand
	f.value = new(operand) // which has no type, to show that it is being compiled
	defer func() {
		f.value = nil
		if o.constant {
			f.value = &o
		}
	}()
	c.within(source.context, newInitialiser(), func() { o = c.valueFor(source.Value, f.result) })
	if !o.constant {
		panic(syntax.Unsupported(source.Name.Span(), "the constant "+f.name+", whose value lies outside the source,"))
	}
	return o
}

// storageBody reads or sets a field. The object, if any, and then the new value are the method's variables.
func (c *compiler) storageBody(f *callable) statement {
	slot, d := f.source.slot, f.owner.declared
	find := func(in *Instance) *value { return &in.stack[in.base].object().items[slot] }
	if f.static {
		c.method.callees = append(c.method.callees, c.staticInitialiser(f.owner).callable)
		find = func(in *Instance) *value { return &in.staticsOf(d)[slot] }
	}
	if !f.isSetter() {
		return returning(func(in *Instance) value { return *find(in) })
	}
	given := c.variable("value").slot
	return func(in *Instance) flow {
		field := find(in)
		*field = in.stack[in.base+given]
		return onward
	}
}
