package csharp

import (
	"cmp"
	"slices"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// define compiles a class's members and returns the methods. All are declared before any is compiled,
// since each may name those that follow it.
func (c *compiler) define(members *syntax.File) (methods []*Method) {
	c.class.setStatics = newInitialiser()
	c.class.setFields = newInitialiser()
	c.method = c.class.setStatics
	var fields []fieldDefinition
	for _, field := range members.Fields {
		fields = append(fields, c.declareFields(field)...)
	}
	var sources []*syntax.Method
	for _, source := range members.Methods {
		if !source.HasBody() {
			continue
		}
		var m *Method
		faults := c.faultsOf(func() { m = c.declareMethod(source) })
		if m != nil {
			m.faults = faults
			methods = append(methods, m)
			sources = append(sources, source)
		}
	}

	c.compileInitialisers(c.class.setStatics, fields, true)
	c.compileInitialisers(c.class.setFields, fields, false)
	for i, m := range methods {
		faults := c.faultsOf(func() {
			c.try(func() { c.compileMethod(m, sources[i]) })
		})
		m.faults = append(m.faults, faults...)
	}
	return methods
}

// faultsOf runs a step and returns its faults, rather than count them against the class.
func (c *compiler) faultsOf(step func()) diag.List {
	ofClass := c.faults
	c.faults = nil
	step()
	ofStep := c.faults
	c.faults = ofClass
	return ofStep
}

func newInitialiser() *Method {
	return &Method{callable: &callable{name: "a field's initialiser", result: tVoid}}
}

// fieldDefinition is a field with its initial value, which may be nil.
type fieldDefinition struct {
	*variable
	initial syntax.Expr
}

// declareFields passes over a name that an earlier block has declared, as BizTalk's compiler does.
func (c *compiler) declareFields(field *syntax.Field) (fields []fieldDefinition) {
	t := c.typeOrFaulty(field.Type)
	for _, declarator := range field.Vars {
		if c.fields[declarator.Name] != nil {
			continue
		}
		v := &variable{name: declarator.Name, t: t, slot: len(c.class.fields), field: true, isStatic: field.IsStatic}
		c.fields[v.name] = v
		if field.IsConst {
			v.constant = c.lazyConstant(v.name, declarator.Span(), declarator.Value, t)
		} else {
			c.class.fields = append(c.class.fields, v)
		}
		fields = append(fields, fieldDefinition{v, declarator.Value})
	}
	return fields
}

// compileInitialisers makes a method of the initial values of the static fields, or of the others.
// The method has no body if there are none.
func (c *compiler) compileInitialisers(m *Method, fields []fieldDefinition, isStatic bool) {
	c.method = m
	var steps []statement
	for _, field := range fields {
		c.try(func() {
			switch {
			case field.isStatic != isStatic:
			case field.constant != nil:
				field.constant() // finds its faults, even if nothing uses it
			case field.initial != nil:
				store := place{set: field.setter()}.assign(c.valueFor(field.initial, field.t))
				steps = append(steps, discarding(store.eval))
			}
		})
	}
	if steps != nil {
		m.body = c.withFrame(inOrder(steps))
	}
}

// lazyConstant returns a function that compiles a constant when it is first needed. If that needs the constant
// itself, it has no value. A fault is reported only the first time.
func (c *compiler) lazyConstant(name string, at diag.Span, x syntax.Expr, t *typ) func() operand {
	var result operand
	var hasStarted, hasEnded bool
	return func() operand {
		if result.constant {
			return result
		}
		if hasEnded {
			panic(errReported)
		}
		defer func() { hasEnded = true }()
		if hasStarted || x == nil {
			panic(syntax.Invalid(at, "the constant %s has no value", name))
		}
		hasStarted = true
		result = c.valueFor(x, t)
		if !result.constant {
			panic(syntax.Invalid(at, "the value of %s is not constant", name))
		}
		return result
	}
}

// declareMethod returns nil if the method repeats an earlier one.
func (c *compiler) declareMethod(source *syntax.Method) *Method {
	f := &callable{name: source.Name.Name, result: c.typeOrFaulty(source.Result), static: true}
	f.method = &Method{callable: f, public: source.IsPublic}
	for _, param := range source.Params {
		f.params = append(f.params, c.declareParameter(param))
	}
	isSame := func(a, b parameter) bool { return a.t == b.t && a.mode == b.mode }
	for _, earlier := range c.class.methods[f.name] {
		if slices.EqualFunc(earlier.params, f.params, isSame) {
			return nil
		}
	}
	c.class.methods[f.name] = append(c.class.methods[f.name], f)
	return f.method
}

func (c *compiler) declareParameter(param *syntax.Param) parameter {
	p := parameter{t: c.typeOrFaulty(param.Type), mode: param.Mode, optional: param.Default != nil}
	name := param.Name
	c.try(func() {
		if p.mode == "params" && p.t.rank != 1 {
			p.mode = ""
			panic(syntax.Invalid(name.Span(), "the params parameter %s must be an array", name.Name))
		}
		if p.optional {
			p.defaultValue = c.lazyConstant(name.Name, name.Span(), param.Default, p.t)().value
		}
	})
	return p
}

func (c *compiler) compileMethod(m *Method, source *syntax.Method) {
	c.methodState = methodState{method: m, reach: newReachability()}
	m.entry = c.site(source.Name.Span())
	for i, p := range m.params {
		c.declare(source.Params[i].Name.Name, p.t)
	}
	body, fault := source.ParseBody()
	if fault != nil {
		panic(fault)
	}
	m.body = c.withFrame(c.statement(body))
	if m.result != tVoid && c.reach.completes(body) {
		panic(syntax.Invalid(source.Name.Span(), "not every path through %s returns a value", m.name))
	}
	m.cost = c.size + callCost
}

// declare gives a local variable a slot in the method's frame. One with no name is the compiler's own.
func (c *compiler) declare(name string, t *typ) *variable {
	if len(c.locals) >= maxLocals {
		panic(overLimit("%s has more than the limit of %d variables", c.method.name, maxLocals).At(c.class.sites[c.method.entry].span))
	}
	v := &variable{name: name, t: t, slot: c.method.slots}
	c.method.slots++
	if name != "" {
		c.locals = append(c.locals, v)
	}
	return v
}

// variable returns the innermost variable of a name, or nil.
func (c *compiler) variable(name string) *variable {
	for _, v := range slices.Backward(c.locals) {
		if v.name == name {
			return v
		}
	}
	if c.isLenient {
		return c.scope.variable(name)
	}
	return c.fields[name]
}

// endScope forgets the variables declared since there were so many.
func (c *compiler) endScope(count int) { c.locals = c.locals[:count] }

// site adds a place at which the script can fail, and returns its index.
func (c *compiler) site(at diag.Span) int {
	c.class.sites = append(c.class.sites, site{span: at, method: c.method.name})
	return len(c.class.sites) - 1
}

func (c *compiler) typeOrFaulty(written syntax.Type) *typ {
	t := tFaulty
	c.try(func() { t = c.typeOf(written) })
	return t
}

func (c *compiler) typeOf(written syntax.Type) *typ {
	switch written := written.(type) {
	case *syntax.ArrayType:
		return c.types.arrayOf(c.typePart(written.Element), written.Rank)
	case *syntax.NullableType:
		return c.types.nullableOf(c.typePart(written.Element))
	}
	named := written.(*syntax.NamedType)
	var args []*typ
	for _, arg := range named.Args {
		args = append(args, c.typePart(arg))
	}
	if named.Name == "void" {
		return tVoid
	}
	if generic, ok := c.aliasOf(named.Name).(*syntax.NamedType); ok && generic.Args != nil {
		defer func(space *syntax.Namespace) { c.namespace = space }(c.namespace)
		c.namespace = &syntax.Namespace{Name: c.namespace.Name, Usings: c.usings()} // one alias cannot name another
		return c.typeOf(generic)
	}
	t := c.typeNamed(named.Name, args)
	if t == nil && c.isLenient {
		return c.outsideType(c.withoutAlias(named.Name))
	}
	if t == nil {
		panic(explainOutside(syntax.Unsupported(named.Span(), "the type "+qualify(named.Name)), named.Name))
	}
	return t
}

// typeNamed looks for a type in the source tree, among the host's and in the library. It returns nil if there is none.
func (c *compiler) typeNamed(name string, args []*typ) *typ {
	if name == "" {
		return nil
	}
	name = c.withoutAlias(name)
	if delegate := c.types.delegateType(name, args); delegate != nil {
		return cmp.Or(c.declaredType(name, args), delegate)
	}
	t := findType(name, len(args))
	if t == nil || c.isLenient && name != t.full { // to a map's script, the library comes first
		if own := cmp.Or(c.declaredType(name, args), c.types.defined[name]); own != nil {
			return own
		}
	}
	if t != nil && args != nil {
		return c.types.instantiate(t, args...)
	}
	return t
}

// typePart is typeOf for an element or a type argument.
func (c *compiler) typePart(written syntax.Type) *typ {
	const longestName = 500
	t := c.typeOf(written)
	if t == tVoid || len(t.name) > longestName {
		panic(syntax.Invalid(written.Span(), "this type cannot be part of another"))
	}
	return t
}
