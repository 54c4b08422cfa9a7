package csharp

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// In a.b.c, the first name is a variable if there is one. Otherwise the names are a path that should lead to a
// type of the library, with or without its namespace, and then to its members.

// subjectName is the variable that a syntax.Subject stands for. No script can spell it.
const subjectName = "?"

// variableNamed returns the variable that x or this.x stands for, or nil.
func (c *compiler) variableNamed(x syntax.Expr) (v *variable) {
	switch x := x.(type) {
	case *syntax.Subject:
		v = c.variable(subjectName)
	case *syntax.Ident:
		v = c.variable(x.Name)
	case *syntax.DotExpr:
		if isThis(x.X) && !c.isLenient {
			v = c.fields[x.Name]
		}
	}
	if v != nil && v.field {
		c.method.fields = append(c.method.fields, v)
	}
	return v
}

func isThis(x syntax.Expr) bool {
	_, ok := x.(*syntax.This)
	return ok
}

// ownName returns the name in x or this.x, and "" for any other expression.
func ownName(x syntax.Expr) string {
	switch x := x.(type) {
	case *syntax.Ident:
		return x.Name
	case *syntax.This:
		return "this"
	case *syntax.DotExpr:
		if isThis(x.X) {
			return x.Name
		}
	}
	return ""
}

// path returns a dotted name that does not start at a variable, and "" for any other expression.
func (c *compiler) path(x syntax.Expr) string {
	path := Path(x)
	first, _, _ := strings.Cut(path, ".")
	if path == "" || c.variable(first) != nil || c.hasForm(x) || c.startsAtMember(path) {
		return ""
	}
	return path
}

// startsAtType reports whether a dotted name is a type or goes through one.
func (c *compiler) startsAtType(path string) bool {
	for i, r := range path + "." {
		if r == '.' && c.typeNamed(path[:i], nil) != nil {
			return true
		}
	}
	return false
}

// name compiles a variable, a member of an enum or a property.
func (c *compiler) name(x syntax.Expr) operand {
	if v := c.variableNamed(x); v != nil {
		return c.readVariable(v)
	}
	if this, ok := x.(*syntax.This); ok && c.isLenient {
		return c.self(this)
	}
	dot, isDotted := x.(*syntax.DotExpr)
	if !isDotted || isThis(dot.X) && !c.isLenient {
		if !c.isLenient && c.class.methods[ownName(x)] != nil {
			return c.pendingFunction(x)
		}
		var names []string
		for _, v := range c.locals {
			names = append(names, v.name)
		}
		name := ownName(x)
		panic(suggest(syntax.Invalid(x.Span(), "there is no variable named %s", name), name, names))
	}
	if path := c.path(dot); path != "" && !c.startsAtType(path) {
		if c.isLenient {
			return c.outsideName(c.withoutAlias(path), x)
		}
		panic(explainOutside(syntax.Unsupported(dot.Span(), qualify(path)), path))
	}
	t, receiver := c.owning(dot)
	if receiver != nil && c.takesStandIn(*receiver, dot.Name) {
		return c.readOutside(c.memberUse(*receiver, dot.Name), x.Span())
	}
	for name, number := range t.enumValues {
		if name == dot.Name && receiver == nil {
			return known(t, value{n: number})
		}
	}
	all := c.types.lookup(t, dot.Name)
	if all == nil && c.isMachines(t, dot.Name) {
		return c.readOutside(c.libraryUse(t, dot.Name, receiver), x.Span())
	}
	if all != nil && all[0].source != nil && !all[0].property {
		return c.pendingFunction(x)
	}
	return c.call(c.members(t, dot.Name, receiver, true, dot.Span()), receiver, nil, dot.Span())
}

func suggest(d *diag.Diagnostic, name string, names []string) *diag.Diagnostic {
	if nearest := diag.Nearest(name[:min(len(name), 100)], names); nearest != "" {
		d.Hintf("did you mean %s?", nearest)
	}
	return d
}
