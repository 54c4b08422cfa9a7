package csharp

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
)

// NewHelpers returns a program for the classes that a map calls as extension objects. Options.Files gives the source.
func NewHelpers(o Options) *Program {
	c := newCompiler(o)
	c.class.setStatics = newInitialiser()
	c.class.setFields = newInitialiser()
	c.methodState = lenientState(newInitialiser())
	return &Program{c: c, objects: map[*typ]*variable{}}
}

// Class returns what runs the methods that Helper returns. Make its instances after the last call of that.
func (p *Program) Class() *Class { return p.c.class }

// Helper returns the public method that XSLT calls by a name with so many arguments, or nil if the source has none.
// Unless it is static, each message calls it on one new object of its class.
func (p *Program) Helper(class, name string, arity int) *Method {
	c := p.c
	var target *callable
	var t *typ
	_ = c.firstFault(func() { // a class with a fault has no such method
		t = c.declaredType(strings.ReplaceAll(class, "+", "."), nil)
		if t != nil {
			target = callableFromXSLT(c.types.lookup(t, name), arity)
		}
	})
	if target == nil {
		return nil
	}
	m := &Method{callable: &callable{name: target.standInName(), params: target.params, result: target.result}}
	c.within(context{}, m, func() {
		m.entry = c.site(target.source.Name.Span())
		var args []operand
		for _, param := range target.params {
			args = append(args, c.declare("", param.t).operand())
		}
		m.body = c.orRefusal(func() statement {
			var receiver *operand
			if !target.static {
				receiver = p.extensionObject(t, target.source.Name)
			}
			return returning(c.call([]*callable{target}, receiver, plainArguments(args...), target.source.Name.Span()).eval)
		})
	})
	c.compileRequested()
	c.class.keepsState = c.keepsState()
	return m
}

func callableFromXSLT(overloads []*callable, arity int) *callable {
	for _, f := range overloads {
		if f.method != nil && f.method.public && !f.property && len(f.params) == arity {
			return f
		}
	}
	return nil
}

// extensionObject compiles the reading of a field that holds the message's object of a class, once that has been made.
func (p *Program) extensionObject(t *typ, at syntax.Node) *operand {
	c := p.c
	field := p.objects[t]
	if field == nil {
		field = &variable{name: t.full, t: t, slot: len(c.class.fields), field: true}
		c.class.fields = append(c.class.fields, field)
		p.objects[t] = field
	}
	c.method.fields = append(c.method.fields, field)
	kept := field.operand()
	made := place{set: field.setter()}.assign(c.newDeclared(t, nil, at.Span()))
	return &operand{t: t, eval: func(in *Instance) value {
		if v := kept.eval(in); !v.null() {
			return v
		}
		return made.eval(in)
	}}
}
