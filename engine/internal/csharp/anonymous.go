package csharp

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
)

// anonymous is the data of an object of an anonymous type: the names of its items, which are boxed.
type anonymous []string

// newAnonymous compiles new { A = a, b.B }.
func (c *compiler) newAnonymous(x *syntax.NewAnonymous) operand {
	t := &typ{}
	var names anonymous
	var values []operand
	var types []*typ
	for i, written := range x.Items {
		name := ""
		switch part := written.(type) {
		case *syntax.AssignExpr:
			name, written = Path(part.Target), part.Value
		case *syntax.Ident:
			name = part.Name
		case *syntax.DotExpr:
			name = part.Name
		}
		if name == "" {
			panic(syntax.Invalid(written.Span(), "this member of an anonymous type needs a name"))
		}
		o := c.expression(written)
		names = append(names, name)
		types = append(types, o.t)
		values = append(values, c.convert(o, tObject))
		t.properties = append(t.properties, &callable{name: name, owner: t, result: o.t, property: true, run: item(i)})
	}
	t.name = "an anonymous type"
	t.full = "{" + strings.Join(names, ",") + "}" + argumentsKey(types)
	t = c.types.intern(t)
	return operand{t: t, eval: c.withArguments(values, x.Span(), func(in *Instance, a []value) value {
		// Comparing and printing recurse over the items, so their number is paid for here, and their depth is bounded.
		made := &object{t: t, items: in.copyOf(a), data: names, version: 1}
		for _, v := range a {
			if _, isAnonymous := v.Data().(anonymous); isAnonymous {
				made.version += v.object().version
			}
		}
		if made.version > syntax.MaxNesting {
			in.refuse(syntax.TooDeep(x.Span()))
		}
		in.allocate(objectSize)
		return value{ref: made}
	})}
}

// key is equal for objects whose items are.
func (anonymous) key(o *object) hashKey {
	key := hashKey{ref: o.t}
	for _, item := range o.items {
		key = hashKey{ref: [2]hashKey{key, keyOf(item, false)}}
	}
	return key
}

func (names anonymous) describe(in *Instance, o *object) string {
	parts := []string{"{"}
	for i, name := range names {
		parts = append(parts, " ", name, " = ", in.toString(o.items[i]), ",")
	}
	return in.join(append(parts[:max(len(parts)-1, 1)], " }")...).string()
}
