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
	name  string // if it is named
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
	if named, ok := x.(*syntax.NamedArg); ok {
		a := c.argument(named.X)
		a.name = named.Name
		return a
	}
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

// invocation compiles a call to a delegate, to a method, to a stand-in or to the library.
func (c *compiler) invocation(x *syntax.CallExpr) operand {
	fn := c.qualified(x.Fn)
	if name, ok := x.Fn.(*syntax.Ident); ok && fn != x.Fn && len(x.Args) == 2 && name.Name == "Equals" && !c.owner.declaresEqualsOfTwo() {
		fn = syntax.OfType(name, tObject)
	}
	callee, isMember := fn.(*syntax.DotExpr)
	v := c.variableNamed(fn)
	switch name := ownName(fn); {
	case v != nil && v.t.isOutside:
		return c.callOutside(c.memberUse(c.expression(fn), "Invoke"), c.arguments(x.Args), x.Span())
	case v != nil && v.t.signature != nil || name == "" && !isMember:
		return c.invokeDelegate(c.expression(fn), x.Args, x.Span())
	case !isMember || name != "" && !c.isLenient:
		return c.ownCall(name, x)
	}
	path := c.withoutAlias(c.path(callee))
	standIn := c.standIn(path)
	isOutside := path != "" && !c.startsAtType(path)
	isTextOfOutside := isOutside && callee.Name == "ToString" && strings.Count(path, ".") > 1
	switch {
	case c.isLenient && (standIn != nil || isOutside && !isTextOfOutside):
		return c.callOutside(outsideUse{name: c.outsideFullName(path)}, c.arguments(x.Args), x.Span())
	case standIn != nil:
		return c.callStandIn(standIn, path, x)
	}

	var t *typ
	var receiver *operand
	isFound := c.try(func() {
		if isOutside && !c.isLenient {
			panic(needsStandIn(callee.Span(), path))
		}
		t, receiver = c.owning(callee)
	})
	if !isFound {
		c.arguments(x.Args) // for the faults that they may have
		panic(errReported)
	}
	if o, ok := c.indirectCall(x, callee, t, receiver); ok {
		return o
	}
	return c.methodOf(x, callee, t, receiver)
}

// indirectCall compiles a call that is not to a method of its receiver: to a delegate, an extension method, LINQ or the outside.
func (c *compiler) indirectCall(x *syntax.CallExpr, callee *syntax.DotExpr, t *typ, receiver *operand) (o operand, ok bool) {
	members := c.types.lookup(t, callee.Name)
	switch {
	case members != nil && members[0].property && members[0].result.signature != nil:
		return c.invokeDelegate(c.call(members[:1], receiver, nil, callee.Span()), x.Args, x.Span()), true
	case receiver == nil && t.name == "Enum" && callee.Name == "TryParse":
		return c.enumTryParse(x), true
	case members == nil && c.isMachines(t, callee.Name):
		return c.callOutside(c.libraryUse(t, callee.Name, receiver), c.arguments(x.Args), x.Span()), true
	case receiver == nil:
		return o, false
	case t.signature != nil && callee.Name == "Invoke":
		return c.invokeDelegate(*receiver, x.Args, x.Span()), true
	}
	if extensions := c.extensionMethods(callee.Name); extensions != nil {
		args := append(plainArguments(*receiver), c.arguments(x.Args)...)
		own := slices.DeleteFunc(slices.Clone(members), func(f *callable) bool { return f.static || f.property })
		own = c.applicable(own, x.TypeArgs, args[1:])
		if own != nil {
			if _, fits := choose(own, args[1:]); fits {
				return c.call(own, new(c.changeable(callee.X, *receiver)), args[1:], x.Span()), true
			}
		}
		overloads := c.applicable(extensions, x.TypeArgs, args)
		args = inPlaces(overloads, args, x.Span())
		if _, fits := choose(overloads, args); fits {
			return c.call(overloads, nil, args, x.Span()), true
		}
	}
	if c.takesStandIn(*receiver, callee.Name) {
		return c.callOutside(c.memberUse(*receiver, callee.Name), c.arguments(x.Args), x.Span()), true
	}
	return c.query(x, callee.Name, *receiver, members)
}

// methodOf compiles a call to a method of a type, or of a value of that type.
func (c *compiler) methodOf(x *syntax.CallExpr, callee *syntax.DotExpr, t *typ, receiver *operand) operand {
	// The arguments are compiled even if the method is refused, for the faults that they may have.
	var overloads []*callable
	isFound := c.try(func() { overloads = c.members(t, callee.Name, receiver, false, callee.Span()) })
	args := c.arguments(x.Args)
	if !isFound {
		panic(errReported)
	}
	if overloads[0].owner == tArray && callee.Name == "Resize" && len(args) > 0 && args[0].t.rank == 1 { // which is generic
		overloads[0].params[0].t = args[0].t
	}
	overloads = c.applicable(overloads, x.TypeArgs, args)
	if overloads == nil {
		panic(syntax.Unsupported(callee.Span(), "the generic method "+callee.Name+" with these arguments"))
	}
	if _, fits := choose(overloads, args); !fits && receiver != nil && receiver.outside != nil { // it only shares a name with a method of string
		return c.callOutside(c.memberUse(*receiver, callee.Name), args, x.Span())
	}
	if receiver != nil {
		receiver = new(c.changeable(callee.X, *receiver))
	}
	return c.call(overloads, receiver, args, x.Span())
}

func (c *compiler) ownCall(name string, x *syntax.CallExpr) operand {
	var overloads []*callable
	if !c.isLenient {
		overloads = c.class.methods[name]
	}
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
	fitting := slices.DeleteFunc(slices.Clone(all), func(f *callable) bool {
		mayIgnoreReceiver := f.source != nil && f.static // a bare name stands for static and other overloads alike
		return f.static != (receiver == nil) && !mayIgnoreReceiver || f.property != property
	})
	switch full := cmp.Or(t.full, t.name) + "." + strings.TrimSuffix(name, "="); {
	case len(fitting) > 0:
		return fitting
	case strings.HasSuffix(name, "="):
		panic(syntax.Unsupported(at, "setting "+full))
	case len(all) == 0 && t.declared != nil && t.declared.parts[0].Faults != nil:
		panic(again(t.declared.parts[0].Faults[0]).Hintf("this may be %s, which could not be read", full))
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
	args = inPlaces(overloads, args, at)
	b, ok := choose(overloads, args)
	if !ok {
		panic(mismatch(overloads, args, at))
	}
	f := b.callee
	if f.isOutside {
		args = append(plainArguments(c.fileContent(f, args[0], at)), args[1:]...)
	}
	if f.source != nil {
		return c.callMember(b, receiver, args, at)
	}
	inputs, outputs := c.layOut(b, receiver, args)
	if receiver != nil && receiver.isBase {
		if o, ok := c.baseCall(f, inputs, at); ok {
			return o
		}
	}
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
