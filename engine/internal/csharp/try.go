package csharp

import "github.com/debatch/debatch/engine/internal/csharp/syntax"

// An exception is a Go panic with the exception's object. Instance.protect recovers it and unwinds the script's stack.

func (c *compiler) throw(s *syntax.ThrowStmt) statement {
	if s.X == nil {
		if c.caught == nil {
			panic(syntax.Invalid(s.Span(), "throw needs an exception outside catch"))
		}
		caught := c.caught.operand().eval
		return func(in *Instance) flow { panic(caught(in).object()) }
	}
	return discarding(c.throwing(s.X, s))
}

// tThrown is the type of a throw expression, which converts to any other.
var tThrown = &typ{name: "throw"}

func (c *compiler) throwExpression(x *syntax.ThrowExpr) operand {
	eval := c.throwing(x.X, x)
	return operand{t: tThrown, eval: eval, flexible: &flexible{
		converts: func(*typ) bool { return true },
		as:       func(to *typ) operand { return operand{t: to, eval: eval} },
	}}
}

func (c *compiler) throwing(exception syntax.Expr, at syntax.Node) evaluator {
	return c.withArguments([]operand{c.valueFor(exception, tException)}, at.Span(), func(in *Instance, a []value) value {
		in.Throw(a[0])
		return value{}
	})
}

// handler is a compiled catch clause.
type handler struct {
	t *typ
	// The exception goes into two variables, since the script may assign to its own and then throw the original again.
	originalSlot, namedSlot int
	filter                  evaluator // or nil
	body                    statement
}

func (c *compiler) handler(clause *syntax.Catch) handler {
	defer c.endScope(len(c.locals))
	defer func(outer *variable) { c.caught = outer }(c.caught)
	h := handler{t: tException}
	if clause.Type != nil {
		h.t = c.typeOrFaulty(clause.Type)
	}
	if h.t != tFaulty && !h.t.isA(tException) {
		panic(syntax.Invalid(clause.Span(), "%s is not an exception", h.t.name))
	}
	c.caught = c.declare("", h.t)
	h.originalSlot = c.caught.slot
	h.namedSlot = c.declare(clause.Name, h.t).slot
	if clause.Filter != nil {
		h.filter = c.condition(clause.Filter)
	}
	h.body = c.statement(clause.Body)
	return h
}

func (c *compiler) tryStatement(s *syntax.TryStmt) statement {
	body := c.statement(s.Body)
	var handlers []handler
	for _, clause := range s.Catches {
		handlers = append(handlers, c.handler(clause))
	}
	handled := func(in *Instance) flow {
		exit, thrown := in.protect(body)
		if thrown == nil {
			return exit
		}
		for _, h := range handlers {
			in.stack[in.base+h.originalSlot] = value{ref: thrown}
			in.stack[in.base+h.namedSlot] = value{ref: thrown}
			if thrown.t.isA(h.t) && (h.filter == nil || h.filter(in).bool()) {
				return h.body(in)
			}
		}
		panic(thrown)
	}
	if s.Finally == nil {
		return handled
	}
	finally := c.statement(s.Finally)
	return func(in *Instance) flow {
		exit, thrown := in.protect(handled)
		result := in.result // of a return on its way out, which a call in finally would overwrite
		finally(in)
		if thrown != nil {
			panic(thrown)
		}
		in.result = result
		return exit
	}
}
