package csharp

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// A lambda's variables have slots in the frame of the method that it is written in, and it runs in that frame. So it
// shares the method's variables, at no cost to code without lambdas. When the method ends, its frame is saved in an
// object, and a lambda that is called later puts it back on the stack for the time of the call.
//
// One slot serves every round of a loop, where C# makes a new variable for each. So a delegate also keeps the values
// that its outer variables had when it was made, and uses those for the ones that are never assigned again.

// signature is what a delegate type takes and gives.
type signature struct {
	params []*typ
	result *typ
}

// tLambda is the type of a lambda, or of a method's name, until it is converted to a delegate type.
var tLambda = &typ{name: "a lambda expression"}

// frame is the data of the object that saves a method's frame. Base is where that is on the stack, or -1.
type frame struct{ base int }

// lambda is a compiled lambda expression, and the data of its delegates. Their items are the object of the frame, and
// the value of each captured variable.
type lambda struct {
	signature
	body        statement
	first, last int // its own slots, which start with the parameters
	captured    []*variable
	cost        int
	outer       *lambda
}

// delegateType returns Func, Action and their kin, or nil for another name.
func (s *typeSet) delegateType(name string, args []*typ) *typ {
	shape := &signature{params: args, result: tVoid}
	switch name = strings.TrimPrefix(name, "System."); {
	case name == "Action":
	case name == "Func" && args != nil || name == "Converter" && len(args) == 2:
		shape = &signature{args[:len(args)-1], args[len(args)-1]}
	case name == "Predicate" && len(args) == 1:
		shape.result = tBool
	case name == "Comparison" && len(args) == 1:
		shape = &signature{[]*typ{args[0], args[0]}, tInt}
	case lastName(name) == "MatchEvaluator":
		shape = &signature{[]*typ{tMatch}, tString}
	default:
		return nil
	}
	return s.intern(&typ{name: lastName(name) + argumentsKey(args), full: "System." + lastName(name) + argumentsKey(args), signature: shape})
}

// pendingFunction is a lambda or the name of a method, which is compiled once its delegate type is known.
func (c *compiler) pendingFunction(x syntax.Expr) operand {
	written, isLambda := x.(*syntax.Lambda)
	return operand{t: tLambda, lambda: x, flexible: &flexible{
		converts: func(to *typ) bool {
			return to.isOutside || to.signature != nil && (!isLambda || len(written.Params) == len(to.signature.params))
		},
		as: func(to *typ) operand {
			if to.isOutside { // which never calls it
				return known(to, value{})
			}
			return c.function(x, to.signature.params, to)
		},
	}}
}

// function compiles a lambda, a method's name or a delegate, for parameters of some types. If t is nil, the result
// decides the delegate type.
func (c *compiler) function(x syntax.Expr, params []*typ, t *typ) operand {
	written, ok := x.(*syntax.Lambda)
	if !ok {
		written = syntax.Forwarding(x, len(params))
	}
	if len(written.Params) != len(params) {
		panic(syntax.Invalid(x.Span(), "this function must take %d arguments", len(params)))
	}
	if c.frame == nil {
		c.frame = c.declare("", tObject)
	}
	l := &lambda{signature: signature{params: params}, first: c.method.slots, outer: c.lambda}
	if t != nil {
		l.result = t.signature.result
	}
	c.compileLambda(l, written)
	if t == nil {
		t = c.types.delegateType("Func", append(slices.Clip(params), l.result))
	}
	frameSlot := c.frame.slot
	return operand{t: t, span: x.Span(), eval: func(in *Instance) value {
		items := []value{in.stack[in.base+frameSlot]}
		for _, v := range l.captured {
			items = append(items, in.stack[in.base+v.slot])
		}
		in.allocate(objectSize + len(items)*valueSize)
		return value{ref: &object{t: t, items: items, data: l}}
	}}
}

func (c *compiler) compileLambda(l *lambda, written *syntax.Lambda) {
	defer c.endScope(len(c.locals))
	defer func(jumps jumpTargets) {
		c.jumps = jumps
		c.lambda = l.outer
	}(c.jumps)
	c.jumps = jumpTargets{}
	c.lambda = l
	sizeBefore := c.size
	for i, p := range written.Params {
		c.declare(p.Name.Name, l.params[i])
	}
	switch {
	case written.Block != nil:
		l.body = c.statement(written.Block)
	case l.result == tVoid:
		l.body = c.expressionStatement(written.Result)
	default:
		l.body = returning(c.returned(written.Result).eval)
	}
	if l.result == nil {
		l.result = tVoid
	}
	l.last = c.method.slots
	l.cost = c.size - sizeBefore + callCost + l.last - l.first
}

// returned compiles the value that a method or a lambda returns. The first gives a lambda its result type, if it has none.
func (c *compiler) returned(x syntax.Expr) operand {
	switch {
	case c.lambda == nil:
		return c.valueFor(x, c.method.result)
	case c.lambda.result != nil:
		return c.valueFor(x, c.lambda.result)
	}
	o := c.expression(x)
	c.lambda.result = o.t
	return o
}

// noteCapture tells the lambdas around a use of a local variable that they need it.
func (c *compiler) noteCapture(v *variable) {
	if v.field || v.isHosts || v.constant != nil {
		return
	}
	for l := c.lambda; l != nil && v.slot < l.first; l = l.outer {
		if !slices.Contains(l.captured, v) {
			l.captured = append(l.captured, v)
		}
	}
}

// withFrame makes the body of a method that has lambdas keep its frame for them.
func (c *compiler) withFrame(body statement) statement {
	if c.frame == nil {
		return body
	}
	m, slot := c.method, c.frame.slot
	c.frame = nil
	return func(in *Instance) flow {
		saved := &object{t: tObject, data: &frame{in.base}}
		in.stack[in.base+slot] = value{ref: saved}
		defer in.saveFrame(saved, m.slots)
		return body(in)
	}
}

func (in *Instance) saveFrame(saved *object, slots int) {
	f := saved.data.(*frame)
	saved.items = append(saved.items[:0], in.stack[f.base:f.base+slots]...)
	in.allocated += objectSize + slots*valueSize
	f.base = -1
}

// callDelegate calls a delegate. Its result is boxed.
func (in *Instance) callDelegate(delegate value, args ...value) value {
	if delegate.null() {
		panic(in.nullReference())
	}
	l, items := delegate.Data().(*lambda), delegate.Items()
	saved := items[0].object()
	f := saved.data.(*frame)
	caller, top, site := in.base, in.top, in.site
	if f.base < 0 {
		in.spend(len(saved.items))
		for _, v := range saved.items {
			in.push(v)
		}
		f.base = top
		defer in.saveFrame(saved, len(saved.items))
	}

	// The slots that this call uses may be in use by an outer one, so their values wait on the stack.
	base, waiting := f.base, in.top
	slots := make([]int, 0, 16)
	for slot := l.first; slot < l.last; slot++ {
		slots = append(slots, slot)
		in.push(in.stack[base+slot])
	}
	for i, v := range l.captured {
		if !v.isAssigned {
			slots = append(slots, v.slot)
			in.push(in.stack[base+v.slot])
			in.stack[base+v.slot] = items[1+i]
		}
	}
	defer func() {
		for i, slot := range slots {
			in.stack[base+slot] = in.stack[waiting+i]
		}
	}()
	copy(in.stack[base+l.first:], args)

	const goFrames = 40
	in.enter("a lambda expression", goFrames, l.cost)
	in.base = base
	l.body(in)
	in.leave(goFrames)
	in.base = caller
	in.top = top
	in.site = site
	return in.result.boxed(l.result)
}

// invokeDelegate compiles a call to a value of a delegate type.
func (c *compiler) invokeDelegate(delegate operand, written []syntax.Expr, at diag.Span) operand {
	shape := delegate.t.signature
	if shape == nil || len(written) != len(shape.params) {
		panic(syntax.Invalid(at, "%s cannot be called with %d arguments", delegate.t.name, len(written)))
	}
	inputs := []operand{delegate}
	for i, x := range written {
		inputs = append(inputs, c.valueFor(x, shape.params[i]))
	}
	return operand{t: shape.result, eval: c.withArguments(inputs, at, func(in *Instance, a []value) value { return in.callDelegate(a[0], a[1:]...) })}
}
