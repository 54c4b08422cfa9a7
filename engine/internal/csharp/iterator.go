package csharp

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
)

// A method with yield returns a deferred sequence that holds its arguments. Enumerating that runs the body, and each
// yield return calls the consumer, which a variable of the frame leads to.

// consumer takes an item, and reports whether it wants more.
type consumer func(value) bool

// iteratorBody compiles a method that has yield in it.
func (c *compiler) iteratorBody(written *syntax.Method) statement {
	m := c.method
	if !m.result.abstract {
		panic(syntax.Unsupported(written.Name.Span(), "yield in a method that returns "+m.result.name))
	}
	arguments := m.slots
	c.consumer = c.declare("", tObject)
	inner := &Method{callable: m.callable, body: c.withFrame(c.writtenBody(written))}
	inner.slots = m.slots
	inner.cost = c.size + callCost
	how := &deferred{each: func(in *Instance, a []value, yield func(value) bool) {
		base := in.base
		pass := func(v value) bool {
			own := in.base
			in.base = base
			wantsMore := yield(v)
			in.base = own
			return wantsMore
		}
		in.callMethod(inner, append(slices.Clip(a), Wrap(tObject, consumer(pass)))...)
	}}
	return returning(func(in *Instance) value {
		in.allocate(objectSize)
		return value{ref: &object{t: m.result, items: slices.Clone(in.stack[in.base : in.base+arguments]), data: how}}
	})
}

func (c *compiler) yield(s *syntax.YieldStmt) statement {
	if c.consumer == nil || c.lambda != nil {
		panic(syntax.Unsupported(s.Span(), "yield"))
	}
	if s.Result == nil {
		return c.exitWith(returned, s)
	}
	item, slot := c.convert(c.valueFor(s.Result, c.method.result.element), tObject).eval, c.consumer.slot
	return func(in *Instance) flow {
		v := item(in)
		if in.stack[in.base+slot].Data().(consumer)(v) {
			return onward
		}
		return returned
	}
}
