package csharp

import (
	"cmp"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// Forms is offered each expression and each target of an assignment in a piece, the outermost first. It returns nil
// for plain C#.
type Forms func(s *Scope, x syntax.Expr) *Form

// A Form is an expression to which the host gives a meaning of its own.
type Form struct {
	// Type is that of its value. Nil stands for object.
	Type *Type
	// Converts, if set, says which other types it takes on where one of them is wanted.
	Converts func(to *Type) bool
	// Args are evaluated first, and arrive boxed.
	Args []syntax.Expr
	// Get returns its value as the type that is wanted.
	Get func(m *Machine, want *Type, args []Value) Value
	// Set, if it can be assigned to, gets the boxed value. That has been converted to Type, unless Converts is set.
	Set func(m *Machine, args []Value, v Value)
	// Fault, if set, refuses the form.
	Fault *diag.Diagnostic
}

// Path returns a.b.c for names joined by dots, and "" for any other expression.
func Path(x syntax.Expr) string { return syntax.Path(x) }

// flexible is an expression that is compiled anew for the type that receives it.
type flexible struct {
	converts func(to *typ) bool
	as       func(to *typ) operand
}

func (o operand) flexesTo(to *typ) bool { return o.flexible != nil && o.flexible.converts(to) }

func (c *compiler) formOf(x syntax.Expr) *Form {
	if c.scope == nil || c.scope.forms == nil {
		return nil
	}
	form := c.scope.forms(c.scope, x)
	if form != nil && form.Fault != nil {
		fault := *form.Fault
		panic(fault.At(x.Span()))
	}
	return form
}

// hasForm reports whether an expression, or the start of a dotted name, is the host's.
func (c *compiler) hasForm(x syntax.Expr) bool {
	for c.scope != nil {
		if c.formOf(x) != nil {
			return true
		}
		dot, ok := x.(*syntax.DotExpr)
		if !ok {
			break
		}
		x = dot.X
	}
	return false
}

func (c *compiler) boxedAll(list []syntax.Expr) []operand {
	return compileAll(c, list, func(x syntax.Expr) operand { return c.valueFor(x, tObject) })
}

// withArguments compiles a step of Go that is given the values of some operands.
func (c *compiler) withArguments(args []operand, at diag.Span, run native) evaluator {
	inputs, here := inputsOf(args), c.site(at)
	c.size += callCost
	return func(in *Instance) value {
		base := in.pushAll(inputs)
		in.site = here
		v := run(in, in.stack[base:in.top])
		in.top = base
		return v
	}
}

func (c *compiler) readForm(form *Form, args []operand, at diag.Span) operand {
	as := func(t *typ) operand {
		return operand{t: t, span: at, eval: c.withArguments(args, at, func(in *Instance, a []value) value {
			if form.Get == nil {
				in.refuse(syntax.Invalid(at, "this can only be assigned to"))
			}
			return form.Get(in, t, a)
		})}
	}
	o := as(cmp.Or(form.Type, tObject))
	if form.Converts != nil {
		o.flexible = &flexible{converts: form.Converts, as: as}
	}
	return o
}

func (c *compiler) formPlace(form *Form, at diag.Span) (p place) {
	if form.Set == nil {
		panic(syntax.Invalid(at, "this cannot be assigned to"))
	}
	args := c.boxedAll(form.Args)
	for i, arg := range args {
		args[i] = c.hold(&p, arg)
	}
	p.get = c.readForm(form, args, at)
	if form.Converts != nil {
		p.takes = tObject
	}
	t := cmp.Or(p.takes, p.get.t)
	p.set = c.storing(t, func(v operand) evaluator {
		return c.withArguments(append(args[:len(args):len(args)], v), at, func(in *Instance, a []value) value {
			form.Set(in, a[:len(args)], a[len(args)].boxed(t))
			return value{}
		})
	})
	return p
}
