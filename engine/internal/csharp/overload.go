package csharp

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// Overloads are chosen as C# does. Each is bound to the arguments if it can be, first as it is written and then with
// its params array spread out. Of two that bind, the better is the one whose conversions are all as good and one
// of them better. Where C# would call a choice ambiguous, the first overload wins.

// binding is one way to give arguments to an overload.
type binding struct {
	callee     *callable
	parameters []int  // the parameter of each argument
	types      []*typ // and the type that it converts to
	expanded   bool   // the last arguments fill a params array
}

func (a argument) fits(p parameter, t *typ) bool {
	if a.mode != "" || p.mode == "ref" || p.mode == "out" {
		return a.mode == p.mode && (a.t == t || a.declared != nil)
	}
	return convertible(a.operand, t)
}

func bind(f *callable, args []argument, expanded bool) (b binding, ok bool) {
	b = binding{callee: f, expanded: expanded}
	rest := args
	// take gives the next argument to a parameter, if it fits.
	take := func(parameter int, t *typ) bool {
		if len(rest) == 0 || !rest[0].fits(f.params[parameter], t) {
			return false
		}
		b.parameters = append(b.parameters, parameter)
		b.types = append(b.types, t)
		rest = rest[1:]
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
			continue
		}
		// A member of the library may leave out a parameter in the middle, and so stand for several overloads.
		mayBeLeftOut := p.optional && (f.method == nil || len(rest) == 0)
		if !take(i, p.t) && !mayBeLeftOut {
			return b, false
		}
	}
	return b, len(rest) == 0
}

// beats reports whether no conversion of b is worse than the other's, and one is better.
func (b binding) beats(other binding, args []argument) bool {
	better := false
	for i, a := range args {
		if prefer(a.t, other.types[i], b.types[i]) {
			return false
		}
		better = better || prefer(a.t, b.types[i], other.types[i]) || a.t == tLambda && b.usesResult(i) && !other.usesResult(i)
	}
	return better || other.expanded && !b.expanded ||
		b.callee.method != nil && !b.expanded && len(b.callee.params) < len(other.callee.params)
}

// usesResult reports whether a generic method takes a lambda as a Func. Its type arguments were then found from the
// lambda's result, so that has one, and this is better than taking it as an Action.
func (b binding) usesResult(argument int) bool {
	shape := b.types[argument].signature
	return shape != nil && shape.result != tVoid && b.callee.source != nil && b.callee.source.TypeParams != nil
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
	d := syntax.Invalid(at, "%s does not take %s", f.name, list)
	if f.method == nil && f.source == nil {
		d = syntax.Unsupported(at, f.owner.full+"."+f.name+list)
	}
	return d.Hintf("it takes %s", strings.Join(offered, " or "))
}
