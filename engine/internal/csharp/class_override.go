package csharp

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// Where the library calls back into classes from .cs files: ToString, Equals, CompareTo and Dispose.

// overrideOf returns the method by which an object from a .cs file overrides or implements one of the library, or nil.
func overrideOf(v value, key string) *Method {
	if o := v.object(); o != nil && o.t != nil && o.t.declared != nil {
		return o.t.declared.overrides[interfaceMark+key]
	}
	return nil
}

var equalsKey = "Equals" + argumentsKey([]*typ{tObject})

// equalObjects is Equals for two values of one type from a .cs file.
func (in *Instance) equalObjects(a, b value) bool {
	if m := overrideOf(a, equalsKey); m != nil {
		return in.callMethod(m, a, b).bool()
	}
	t := a.typ()
	if t.kind != structKind {
		return a == b
	}
	const goFrames = 2
	in.enter(t.name+".Equals", goFrames, callCost)
	defer in.leave(goFrames)
	for _, source := range t.declared.sources {
		if !source.hasStorage() || source.isStatic() {
			continue
		}
		x, y := item(source.slot)(in, []value{a}), item(source.slot)(in, []value{b})
		in.spend(callCost)
		isUnboxed := x.null() || y.null()
		if isUnboxed && (x.n != y.n || x.isString() != y.isString() || x.object() != y.object()) || !isUnboxed && !in.equal(x, y) {
			return false
		}
	}
	return true
}

// comparerOf returns an object's own CompareTo, or nil.
func comparerOf(v value) *Method {
	if v.typ().declared == nil {
		return nil
	}
	for t := v.typ(); t != nil; t = t.parent() {
		if m := overrideOf(v, "CompareTo"+argumentsKey([]*typ{t})); m != nil {
			return m
		}
	}
	return nil
}

// baseCall compiles base.ToString() and its kin for a base from the library, which must not come back to the override.
func (c *compiler) baseCall(f *callable, inputs []operand, at diag.Span) (o operand, ok bool) {
	var run native
	switch f.name {
	case "ToString":
		run = func(in *Instance, a []value) value { return ofString(in.plainText(a[0].object(), a[0].typ())) }
	case "Equals":
		run = func(_ *Instance, a []value) value { return ofBool(a[0] == a[1]) }
	case "GetHashCode":
		run = nothing
	case "Message":
		run = item(messageItem)
	default:
		return o, false
	}
	return operand{t: f.result, eval: c.withArguments(inputs, at, run)}, true
}

// declaresEqualsOfTwo tells a type's own Equals(a, b) from the static one that every type inherits.
func (t *typ) declaresEqualsOfTwo() bool {
	return slices.ContainsFunc(t.declared.membersNamed("Equals"), func(f *callable) bool { return len(f.params) == 2 })
}

// dispose compiles the end of a using statement.
func (c *compiler) dispose(x *syntax.Dispose) operand {
	resource := c.valueFor(x.X, tObject)
	if c.isLenient {
		c.method.callees = append(c.method.callees, c.implementationsOf(interfaceMark+"Dispose"))
	}
	return operand{t: tVoid, eval: c.withArguments([]operand{resource}, x.Span(), disposeOf)}
}

func disposeOf(in *Instance, a []value) value {
	if m := overrideOf(a[0], "Dispose"); m != nil {
		in.callMethod(m, a[0])
	} else if closer, ok := a[0].Data().(interface{ close(*Instance) }); ok {
		closer.close(in)
	}
	return value{}
}
