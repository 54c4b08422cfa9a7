package csharp

import (
	"cmp"
	"slices"
	"strings"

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

func (c *compiler) arguments(nodes []*node) []argument {
	args, ok := make([]argument, len(nodes)), true
	for i, n := range nodes {
		ok = c.try(func() { args[i] = c.argument(n) }) && ok
	}
	if !ok {
		panic(errReported)
	}
	return args
}

func (c *compiler) argument(n *node) (a argument) {
	if n.form != byReference {
		return argument{operand: c.expression(n)}
	}
	if t := n.kids[1]; t != nil && t.text == "var" {
		a.declared = c.declare(n.kids[0].text, tObject)
	} else if t != nil {
		c.declare(n.kids[0].text, c.typeOrFaulty(t))
	}
	p := c.place(n.kids[0])
	if p.get.t == tFaulty {
		panic(errReported)
	}
	a.operand, a.mode, a.place = p.after(p.get), n.text, &p
	return a
}

func (c *compiler) invocation(n *node) operand {
	callee, nodes := n.kids[0], n.kids[1:]
	if callee.form == identifier || callee.form == selection && isThis(callee.kids[0]) {
		return c.ownCall(callee, nodes, n.span)
	}
	if callee.form != selection {
		panic(invalid(callee.span, "only a method can be called"))
	}
	var t *typ
	var receiver *operand
	var overloads []*callable
	path := c.path(callee)
	if standIn := c.standIn(path); standIn != nil {
		return c.callStandIn(standIn, path, nodes, n.span)
	}
	found := c.try(func() {
		if path != "" && !startsAtType(path) {
			panic(needsStandIn(callee.span, path))
		}
		t, receiver = c.target(callee.kids[0])
		overloads = c.members(t, callee.text, receiver, false, callee.span)
	})
	args := c.arguments(nodes)
	if !found {
		panic(errReported)
	}
	if overloads[0].name == "Resize" && len(args) > 0 && args[0].t.rank == 1 { // the one generic method
		overloads[0].params[0].t = args[0].t
	}
	return c.call(overloads, receiver, args, n.span)
}

func (c *compiler) ownCall(callee *node, nodes []*node, at diag.Span) operand {
	overloads := c.class.methods[callee.text]
	if overloads == nil && callee.text == "nameof" && len(nodes) == 1 {
		return known(tString, c.literal(nodes[0].text))
	}
	c.method.callees = append(c.method.callees, overloads...)
	args := c.arguments(nodes)
	if overloads == nil {
		var names []string
		for name := range c.class.methods {
			names = append(names, name)
		}
		slices.Sort(names)
		panic(suggest(invalid(callee.span, "there is no method named %s", callee.text), callee.text, names))
	}
	return c.call(overloads, nil, args, at)
}

// members returns the properties or the methods of a name, and refuses if there are none.
func (c *compiler) members(t *typ, name string, receiver *operand, property bool, at diag.Span) []*callable {
	all := t.lookup(name)
	fitting := slices.DeleteFunc(slices.Clone(all), func(f *callable) bool { return f.static != (receiver == nil) || f.property != property })
	switch full := cmp.Or(t.full, t.name) + "." + strings.TrimSuffix(name, "="); {
	case len(fitting) > 0:
		return fitting
	case strings.HasSuffix(name, "="):
		panic(unsupported(at, "setting "+full))
	case len(all) == 0:
		panic(suggest(unsupported(at, full), name, t.memberNames()))
	case all[0].property != property && property:
		panic(invalid(at, "%s is a method, and needs ()", full))
	case all[0].property != property:
		panic(invalid(at, "%s is a property, and takes no ()", full))
	case all[0].static:
		panic(invalid(at, "%s is static, and is called on its type", full))
	default:
		panic(invalid(at, "%s is called on a value, not on its type", full))
	}
}

// binding is one way to give arguments to an overload.
type binding struct {
	callee   *callable
	places   []int  // the parameter of each argument
	types    []*typ // and the type that it converts to
	expanded bool   // the last arguments fill a params array
}

func (a argument) fits(p parameter, t *typ) bool {
	if a.mode != "" || p.mode == "ref" || p.mode == "out" {
		return a.mode == p.mode && (a.t == t || a.declared != nil)
	}
	return convertible(a.operand, t)
}

func bind(f *callable, args []argument, expanded bool) (b binding, ok bool) {
	b, next := binding{callee: f, expanded: expanded}, 0
	take := func(i int, t *typ) bool {
		if next == len(args) || !args[next].fits(f.params[i], t) {
			return false
		}
		b.places, b.types, next = append(b.places, i), append(b.types, t), next+1
		return true
	}
	for i, p := range f.params {
		if p.t == tFaulty {
			panic(errReported)
		}
		if p.mode == "params" && expanded {
			for more := true; more; {
				more = take(i, p.t.element)
			}
		} else if !take(i, p.t) && (!p.optional || f.method != nil && next < len(args)) {
			return b, false
		}
	}
	return b, next == len(args)
}

// beats reports whether no conversion of b is worse than the other's, and one is better.
func (b binding) beats(other binding, args []argument) bool {
	better := false
	for i, a := range args {
		if prefer(a.t, other.types[i], b.types[i]) {
			return false
		}
		better = better || prefer(a.t, b.types[i], other.types[i])
	}
	return better || other.expanded && !b.expanded ||
		b.callee.method != nil && !b.expanded && len(b.callee.params) < len(other.callee.params)
}

// prefer reports whether converting to one type is better than converting to another.
func prefer(from, one, another *typ) bool {
	switch {
	case one == another || from == another:
		return false
	case from == one || convertible(operand{t: one}, another):
		return true
	}
	return one.kind == integerKind && another.kind == integerKind && one.signed && !another.signed && one.bits <= another.bits
}

func choose(overloads []*callable, args []argument) (best binding, found bool) {
	for _, f := range overloads {
		b, ok := bind(f, args, false)
		if !ok {
			b, ok = bind(f, args, true)
		}
		if ok && (!found || b.beats(best, args)) {
			best, found = b, true
		}
	}
	return best, found
}

func mismatch(overloads []*callable, args []argument, at diag.Span) *diag.Diagnostic {
	var given, offered []string
	for _, a := range args {
		given = append(given, strings.TrimSpace(a.mode+" "+a.t.name))
	}
	for _, f := range overloads {
		var params []string
		for _, p := range f.params {
			text := strings.TrimSpace(p.mode + " " + p.t.name)
			if p.optional {
				text = "[" + text + "]"
			}
			params = append(params, text)
		}
		offered = append(offered, "("+strings.Join(params, ", ")+")")
	}
	f, list := overloads[0], "("+strings.Join(given, ", ")+")"
	d := invalid(at, "%s does not take %s", f.name, list)
	if f.method == nil {
		d = unsupported(at, f.owner.full+"."+f.name+list)
	}
	return d.Hintf("it takes %s", strings.Join(offered, " or "))
}

func (c *compiler) call(overloads []*callable, receiver *operand, args []argument, at diag.Span) operand {
	b, ok := choose(overloads, args)
	if !ok {
		panic(mismatch(overloads, args, at))
	}
	f := b.callee
	var inputs []operand
	var outputs []func(in *Instance, base int)
	if receiver != nil {
		inputs = append(inputs, c.convert(*receiver, tObject))
	}
	for i, p := range f.params {
		var given []operand
		for j, a := range args {
			if b.places[j] != i {
				continue
			}
			if a.declared != nil {
				a.declared.t, a.t = p.t, p.t
			}
			if position := len(inputs); a.place != nil {
				outputs = append(outputs, func(in *Instance, base int) { a.place.set(in, in.stack[base+position]) })
			}
			given = append(given, c.convert(a.operand, b.types[j]))
		}
		switch {
		case p.mode == "params" && b.expanded:
			inputs = append(inputs, c.newArray(p.t, given, nil))
		case given == nil:
			inputs = append(inputs, known(p.t, p.preset))
		case p.boxed:
			inputs = append(inputs, c.convert(given[0], tObject))
		default:
			inputs = append(inputs, given[0])
		}
	}
	here := c.site(at)
	if f.method != nil {
		c.lend(f.method, args, at)
		return operand{t: f.result, span: at, eval: methodCall(f.method, pusher(inputs), outputs, here, 2*c.depth+4)}
	}
	c.class.sites[here].callee, c.class.sites[here].args = f, len(inputs)
	c.size += callCost + f.owner.cost
	needsTarget := receiver != nil && receiver.t.kind == classKind
	o := operand{t: f.result, span: at, eval: nativeCall(f, pusher(inputs), outputs, here, needsTarget)}
	if f.early && !slices.ContainsFunc(inputs, func(input operand) bool { return !input.constant }) {
		if _, err := c.evaluate(o); err != nil && diag.From(err)[0].Code == "script-unsupported" {
			panic(diag.From(err)[0].At(at))
		}
	}
	c.method.isUnrepeatable = c.method.isUnrepeatable || f.isUnrepeatable()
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
