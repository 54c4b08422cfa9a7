package csharp

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// argument is a compiled argument. One passed by ref or out is copied in, and back when the call returns.
type argument struct {
	operand
	mode  string
	place *place
	// declared is the variable of "out var", whose type the chosen overload gives.
	declared *variable
}

func plainArguments(operands ...operand) (args []argument) {
	for _, o := range operands {
		args = append(args, argument{operand: o})
	}
	return args
}

func (c *compiler) arguments(list []syntax.Expr) []argument { return compileAll(c, list, c.argument) }

func (c *compiler) argument(x syntax.Expr) argument {
	ref, isRef := x.(*syntax.RefArg)
	if !isRef {
		return argument{operand: c.expression(x)}
	}
	a := argument{mode: ref.Mode}
	if isVar(ref.Declared) {
		a.declared = c.declare(ownName(ref.X), tObject)
	} else if ref.Declared != nil {
		c.declare(ownName(ref.X), c.typeOrFaulty(ref.Declared))
	}
	p := c.place(ref.X)
	if p.get.t == tFaulty {
		panic(errReported)
	}
	a.operand = p.get.after(p.prepare)
	a.place = &p
	return a
}

// invocation compiles a call to a method of the script, to a stand-in or to the library.
func (c *compiler) invocation(x *syntax.CallExpr) operand {
	if name := ownName(x.Fn); name != "" {
		return c.ownCall(name, x)
	}
	callee, ok := x.Fn.(*syntax.DotExpr)
	if !ok {
		panic(syntax.Invalid(x.Fn.Span(), "only a method can be called"))
	}
	path := c.path(callee)
	if c.isLenient && path != "" && (c.standIn(path) != nil || !c.startsAtType(path)) {
		if c.standIn(path) != nil || strings.Count(path, ".") < 2 || callee.Name != "ToString" {
			return c.callOutside(outsideUse{name: qualify(path)}, c.arguments(x.Args), x.Span())
		}
		path = "" // Outside.Name.ToString() is the text of Outside.Name
	}
	if standIn := c.standIn(path); standIn != nil {
		return c.callStandIn(standIn, path, x)
	}

	// The arguments are compiled even if the method is refused, for the faults that they may have.
	var receiver *operand
	var overloads []*callable
	found := c.try(func() {
		if path != "" && !c.startsAtType(path) {
			panic(needsStandIn(callee.Span(), path))
		}
		var t *typ
		t, receiver = c.target(callee.X)
		if receiver == nil || !c.takesStandIn(*receiver, callee.Name) {
			overloads = c.members(t, callee.Name, receiver, false, callee.Span())
		}
	})
	args := c.arguments(x.Args)
	if !found {
		panic(errReported)
	}
	if overloads == nil {
		return c.callOutside(c.memberUse(*receiver, callee.Name), args, x.Span())
	}
	if overloads[0].name == "Resize" && len(args) > 0 && args[0].t.rank == 1 { // the one generic method
		overloads[0].params[0].t = args[0].t
	}
	return c.call(overloads, receiver, args, x.Span())
}

func (c *compiler) ownCall(name string, x *syntax.CallExpr) operand {
	overloads := c.class.methods[name]
	if overloads == nil && name == "nameof" && len(x.Args) == 1 {
		if dot, ok := x.Args[0].(*syntax.DotExpr); ok {
			return known(tString, c.intern(dot.Name))
		}
		return known(tString, c.intern(ownName(x.Args[0])))
	}
	c.method.callees = append(c.method.callees, overloads...)
	args := c.arguments(x.Args)
	if overloads == nil {
		names := slices.Sorted(maps.Keys(c.class.methods))
		panic(suggest(syntax.Invalid(x.Fn.Span(), "there is no method named %s", name), name, names))
	}
	return c.call(overloads, nil, args, x.Span())
}

// members returns the properties or the methods of a name, and refuses if there are none.
func (c *compiler) members(t *typ, name string, receiver *operand, property bool, at diag.Span) []*callable {
	all := c.types.lookup(t, name)
	fitting := slices.DeleteFunc(slices.Clone(all), func(f *callable) bool { return f.static != (receiver == nil) || f.property != property })
	switch full := cmp.Or(t.full, t.name) + "." + strings.TrimSuffix(name, "="); {
	case len(fitting) > 0:
		return fitting
	case strings.HasSuffix(name, "="):
		panic(syntax.Unsupported(at, "setting "+full))
	case len(all) == 0:
		panic(suggest(syntax.Unsupported(at, full), name, t.memberNames()))
	case all[0].property != property && property:
		panic(syntax.Invalid(at, "%s is a method, and needs ()", full))
	case all[0].property != property:
		panic(syntax.Invalid(at, "%s is a property, and takes no ()", full))
	case all[0].static:
		panic(syntax.Invalid(at, "%s is static, and is called on its type", full))
	default:
		panic(syntax.Invalid(at, "%s is called on a value, not on its type", full))
	}
}

// call compiles a call to the overload that fits the arguments best.
func (c *compiler) call(overloads []*callable, receiver *operand, args []argument, at diag.Span) operand {
	b, ok := choose(overloads, args)
	if !ok {
		panic(mismatch(overloads, args, at))
	}
	f := b.callee
	inputs, outputs := c.layOut(b, receiver, args)
	here := c.site(at)
	if f.method != nil {
		c.checkReferences(f.method, args, at)
		// Each level of the expression around the call takes about two closures on Go's stack.
		goFrames := 2*c.depth + 4
		return operand{t: f.result, span: at, eval: methodCall(f.method, inputsOf(inputs), outputs, here, goFrames)}
	}

	c.class.sites[here].callee = f
	c.class.sites[here].args = len(inputs)
	c.size += callCost + f.owner.cost
	c.method.isUnrepeatable = c.method.isUnrepeatable || f.isUnrepeatable()
	needsTarget := receiver != nil && receiver.t.kind == classKind
	o := operand{t: f.result, span: at, eval: nativeCall(f, inputsOf(inputs), outputs, here, needsTarget)}
	if f.early && areConstant(inputs) {
		c.refuseEarly(o)
	}
	if f.onlyReads() {
		var sources []operand
		if receiver != nil {
			sources = append(sources, *receiver)
		}
		for _, a := range args {
			sources = append(sources, a.operand)
		}
		o = o.derivedFrom(sources...)
	}
	return c.fold(o, f.constant)
}

// refuseEarly makes a call at load, so that a culture or the like that we lack is refused then.
func (c *compiler) refuseEarly(call operand) {
	_, err := c.evaluate(call)
	if list := diag.From(err); list != nil && list[0].Code == "script-unsupported" {
		panic(list[0].At(call.span))
	}
}

// layOut returns what a call pushes: the receiver, and one value for each parameter. It also returns the steps
// that copy ref and out arguments back from there.
func (c *compiler) layOut(b binding, receiver *operand, args []argument) (inputs []operand, outputs []output) {
	if receiver != nil {
		inputs = append(inputs, c.convert(*receiver, tObject))
	}
	for i, p := range b.callee.params {
		var given []operand // none for a parameter that is left out, and any number for params
		for j, a := range args {
			if b.parameters[j] != i {
				continue
			}
			if a.declared != nil {
				a.declared.t = p.t
				a.t = p.t
			}
			if a.place != nil {
				position := len(inputs)
				outputs = append(outputs, func(in *Instance, base int) { a.place.set(in, in.stack[base+position]) })
			}
			given = append(given, c.convert(a.operand, b.types[j]))
		}
		switch {
		case p.mode == "params" && b.expanded:
			inputs = append(inputs, c.filledArray(p.t, given, nil))
		case given == nil:
			inputs = append(inputs, known(p.t, p.defaultValue))
		case p.boxed:
			inputs = append(inputs, c.convert(given[0], tObject))
		default:
			inputs = append(inputs, given[0])
		}
	}
	return inputs, outputs
}
