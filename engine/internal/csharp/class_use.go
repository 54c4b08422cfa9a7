package csharp

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// This file compiles the uses of types from .cs files: their names, calls and new objects.

// ownerOf returns the type around the code that has a member of a name, or nil.
func (c *compiler) ownerOf(name string) (owner *typ, members []*callable) {
	for owner = c.owner; owner != nil; owner = owner.declared.outer {
		if owner.kind == enumKind {
			continue
		}
		members = c.types.lookup(owner, name)
		if members == nil {
			members = c.types.lookup(owner, name+"=")
		}
		if members != nil {
			return owner, members
		}
	}
	return nil, nil
}

// qualified rewrites the bare name of a member as this.Name or Type.Name, and leaves anything else as it is.
func (c *compiler) qualified(x syntax.Expr) syntax.Expr {
	name, ok := x.(*syntax.Ident)
	if !ok || c.owner == nil || c.variable(name.Name) != nil {
		return x
	}
	owner, members := c.ownerOf(name.Name)
	hasThis := c.variable("this") != nil
	switch {
	case owner == nil && hasThis && c.owner.outsideBase() != nil:
		return syntax.OfThis(name)
	case owner == nil:
		return x
	case owner == c.owner && hasThis && slices.ContainsFunc(members, func(f *callable) bool { return !f.static }):
		return syntax.OfThis(name)
	}
	return syntax.OfType(name, owner)
}

// startsAtMember reports whether a dotted name starts at a field or a property of a type around the code. One that is
// named after its own type, as in Colour Colour, gives way to the type if what follows is static.
func (c *compiler) startsAtMember(path string) bool {
	first, rest, _ := strings.Cut(path, ".")
	_, members := c.ownerOf(first)
	if members == nil || !members[0].property {
		return false
	}
	t := members[0].result
	if t.name != first || rest == "" {
		return true
	}
	second, _, _ := strings.Cut(rest, ".")
	_, isValue := enumNamed(t, second, false)
	return !isValue && !slices.ContainsFunc(c.types.lookup(t, second), func(f *callable) bool { return f.static })
}

// owning compiles what stands before the dot of a member: a type, for which the receiver is nil, or a value.
func (c *compiler) owning(member *syntax.DotExpr) (t *typ, receiver *operand) {
	if resolved, ok := member.X.(*syntax.Resolved); ok {
		return resolved.Type.(*typ), nil
	}
	if c.path(member) != "" {
		if named := c.typeNamed(Path(member.X), nil); named != nil {
			return named, nil
		}
	}
	if generic, ok := member.X.(*syntax.GenericName); ok {
		return c.typeOf(generic.Type), nil
	}
	o := c.expression(member.X)
	return o.t, &o
}

// self compiles this or base as a value.
func (c *compiler) self(x *syntax.This) operand {
	this := c.variable("this")
	if this == nil {
		panic(syntax.Invalid(x.Span(), "there is no object here"))
	}
	c.noteCapture(this)
	o := this.operand()
	if x.IsBase {
		o.isBase = true
		o.t = c.owner.parent()
	}
	if o.t.isOwnStruct() {
		return c.copied(o)
	}
	return o
}

// Objects of a structure are shared between variables, and so must not change. Whatever may change one first puts a
// copy in its variable, and changes that.

func (c *compiler) copied(o operand) operand {
	t, eval := o.t, o.eval
	return operand{t: t, span: o.span, eval: func(in *Instance) value {
		original := eval(in).Items()
		fresh := in.blankObject(t)
		copy(fresh.Items(), original)
		return fresh
	}}
}

// changeable compiles the receiver of a method or a setter, given as it is written and as it was compiled for reading.
func (c *compiler) changeable(x syntax.Expr, read operand) operand {
	if !read.t.isOwnStruct() {
		return read
	}
	if isThis(x) { // the caller has made the copy
		return c.variable("this").operand()
	}
	if !read.isStored {
		return c.copied(read)
	}
	p := c.place(x)
	return p.assign(c.copied(p.get))
}

func (in *Instance) blankObject(t *typ) value {
	in.allocate(objectSize + t.declared.fields*valueSize)
	return value{ref: &object{t: t, items: make([]value, t.declared.fields)}}
}

// newDeclared compiles new for a type from a .cs file.
func (c *compiler) newDeclared(t *typ, args []argument, at diag.Span) operand {
	if t.isInterface() || t.declared.parts[0].Is("abstract", "static") {
		panic(syntax.Invalid(at, "no object can be made of %s", t.name))
	}
	c.complete(t)
	blank := operand{t: t, eval: func(in *Instance) value { return in.blankObject(t) }}
	return c.call(c.types.lookup(t, "new"), &blank, args, at)
}

// callMember compiles a call to a member from a .cs file. A virtual one is chosen by its object as the code runs.
func (c *compiler) callMember(b binding, receiver *operand, args []argument, at diag.Span) operand {
	f, source := b.callee, b.callee.source
	if source.Is("const") {
		return c.constantOf(f)
	}
	if f.static {
		receiver = nil
	} else if receiver == nil {
		panic(syntax.Invalid(at, "%s is called on a value, not on its type", f.standInName()))
	}
	inputs, outputs := c.layOut(b, receiver, args)
	here, goFrames := c.site(at), 2*c.depth+6
	isVirtual := (source.Is("virtual", "override", "abstract") || f.owner.isInterface()) && !receiver.isBase && source.TypeParams == nil
	key := ""
	if isVirtual {
		key = strings.Repeat(interfaceMark, ofBool(f.owner.isInterface()).int()) + f.key()
		c.method.callees = append(c.method.callees, c.implementationsOf(key))
	}
	if !f.owner.isInterface() && !source.Is("abstract") || c.isStoodIn(f) {
		c.method.callees = append(c.method.callees, f)
		c.request(f)
	}
	if f.owner.isInterface() && c.isStoodIn(f) {
		key = ""
	}
	o := operand{t: f.result, span: at, isStored: source.Kind == syntax.FieldMember}
	o.eval = memberCall(f, key, inputsOf(inputs), outputs, here, goFrames)
	if source.hasStorage() && f.static {
		c.assignsStatic = c.assignsStatic || f.isSetter() && (!c.isInitialiser || c.owner != f.owner)
		return c.mentioned(o)
	}
	return o
}

// memberCall is methodCall for a member that may have a receiver. Key is empty unless it is virtual.
func memberCall(f *callable, key string, inputs []input, outputs []output, here, frames int) evaluator {
	return func(in *Instance) value {
		caller := in.base
		base := in.pushAll(inputs)
		in.site = here
		m := f.method
		if !f.static {
			m = in.receive(f, key, base)
		}
		if outputs != nil {
			defer in.copyBack(outputs, caller, base)
			return in.invoke(m, base, frames)
		}
		result := in.invoke(m, base, frames)
		in.top = base
		return result
	}
}

// receive checks the receiver at base, and returns the method that it has for a member.
func (in *Instance) receive(f *callable, key string, base int) *Method {
	receiver := in.stack[base]
	if receiver.null() {
		panic(in.nullReference())
	}
	t := receiver.typ()
	if t.declared == nil {
		in.refuse(missingStandIn(diag.Span{}, f.standInName()))
	}
	if receiver.object() == nil { // a structure's default
		blank := in.blankObject(t)
		in.stack[base] = blank
	}
	if override := t.declared.overrides[key]; override != nil {
		return override
	}
	if f.method.body == nil {
		in.refuse(syntax.Unsupported(diag.Span{}, "this implementation of "+f.standInName()))
	}
	return f.method
}

// callMethod calls a method from Go.
func (in *Instance) callMethod(m *Method, args ...value) value {
	const goFrames = 12
	base, site := in.top, in.site
	for _, arg := range args {
		in.push(arg)
	}
	result := in.invoke(m, base, goFrames)
	in.top = base
	in.site = site
	return result
}

// ownOperator compiles an operator that the type of an operand declares.
func (c *compiler) ownOperator(op string, at diag.Span, operands ...operand) (o operand, ok bool) {
	var overloads []*callable
	for _, each := range operands {
		if each.t.declared != nil {
			overloads = append(overloads, c.types.lookup(each.t, op)...)
		}
	}
	args := plainArguments(operands...)
	if _, fits := choose(overloads, args); !fits {
		return o, false
	}
	return c.call(overloads, nil, args, at), true
}

// ownConversion returns the implicit or explicit operator between two types, or nil.
func ownConversion(keyword string, from, to *typ) *callable {
	for _, t := range [...]*typ{from, to} {
		if t.declared == nil {
			continue
		}
		for _, f := range t.declared.membersNamed(keyword) {
			if f.result == to && len(f.params) == 1 && (from.isA(f.params[0].t) || widens(from, f.params[0].t)) {
				return f
			}
		}
	}
	return nil
}
