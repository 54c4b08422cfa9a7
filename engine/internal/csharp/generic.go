package csharp

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// applicable returns the overloads that a call can choose from. A generic method is applied to the type arguments
// that are written, or else to those that the arguments show, and is left out if that fails.
func (c *compiler) applicable(overloads []*callable, written []syntax.Type, args []argument) (found []*callable) {
	var given []*typ
	for _, t := range written {
		given = append(given, c.typePart(t))
	}
	for _, f := range overloads {
		if !f.isGeneric {
			if given == nil {
				found = append(found, f)
			}
			continue
		}
		typeArgs := given
		if given == nil {
			typeArgs = c.inferred(f.source, args)
		}
		if len(typeArgs) == len(f.source.TypeParams) {
			found = append(found, c.applied(f.source, typeArgs))
		}
	}
	return found
}

// inferred matches the types of the arguments against those of the parameters as they are written. It returns nil
// unless that finds every type argument.
func (c *compiler) inferred(generic *memberSource, args []argument) []*typ {
	found := make([]*typ, len(generic.TypeParams))
	var match func(written syntax.Type, t *typ)
	match = func(written syntax.Type, t *typ) {
		if t == nil || t == tNull || t == tLambda || t == tVoid {
			return
		}
		switch written := written.(type) {
		case *syntax.ArrayType:
			match(written.Element, t.element)
		case *syntax.NullableType:
			match(written.Element, t.underlying())
		case *syntax.NamedType:
			if i := slices.Index(generic.TypeParams, written.Name); i >= 0 && (found[i] == nil || widens(found[i], t)) {
				found[i] = t
			}
			for i, part := range t.typeArguments(len(written.Args)) {
				match(written.Args[i], part)
			}
		}
	}
	for i, a := range args[:min(len(args), len(generic.Params))] {
		p := generic.Params[i]
		if array, ok := p.Type.(*syntax.ArrayType); ok && p.Mode == "params" && a.t.rank == 0 {
			match(array.Element, a.t)
		} else if named, ok := p.Type.(*syntax.NamedType); ok && a.lambda != nil && lastName(named.Name) == "Func" && named.Args != nil {
			match(named.Args[len(named.Args)-1], c.resultOf(a.lambda, generic, found, named.Args[:len(named.Args)-1]))
		} else {
			match(p.Type, a.t)
		}
	}
	if slices.Contains(found, nil) {
		return nil
	}
	return found
}

// resultOf compiles a lambda only to learn the type of its result, given the type arguments that are known so far.
func (c *compiler) resultOf(lambda syntax.Expr, generic *memberSource, known []*typ, params []syntax.Type) *typ {
	var types []*typ
	c.within(generic.with(known), newInitialiser(), func() {
		for _, p := range params {
			types = append(types, c.typeOf(p))
		}
	})
	return c.function(lambda, types, nil).t.signature.result
}

// typeArguments returns the type arguments that a type shows, if it has so many. A collection shows its element.
func (t *typ) typeArguments(count int) (args []*typ) {
	if t.declared != nil {
		for _, name := range t.declared.parts[0].TypeParams {
			args = append(args, t.declared.typeArgs[name])
		}
	}
	switch {
	case len(args) == count:
		return args
	case len(t.args) == count:
		return t.args
	case count == 1:
		return []*typ{t.element}
	}
	return nil
}

func (m *memberSource) with(typeArgs []*typ) context {
	where := m.context
	where.typeArgs = map[string]*typ{}
	for i, name := range m.TypeParams {
		where.typeArgs[name] = typeArgs[i]
	}
	return where
}

type application struct {
	generic *memberSource
	args    string
}

func (c *compiler) applied(generic *memberSource, typeArgs []*typ) *callable {
	key := application{generic, argumentsKey(typeArgs)}
	if c.appliedMethods[key] == nil {
		c.countApplication(generic.Name.Span())
		source := &memberSource{Member: generic.Member, context: generic.with(typeArgs)}
		c.within(source.context, newInitialiser(), func() { c.appliedMethods[key] = c.declareMember(source)[0] })
	}
	return c.appliedMethods[key]
}

// extensionMethods returns those of a name in the namespaces that are in use.
func (c *compiler) extensionMethods(name string) (found []*callable) {
	if c.owner == nil {
		return nil
	}
	c.readFilesFor(extensionsKey)
	for _, class := range c.tree.extenders[name] {
		parts := c.tree.parts[typeName{class, 0}]
		if parts != nil && (parts[0].Namespace.Name == "" || slices.Contains(c.usings(), parts[0].Namespace.Name)) {
			found = append(found, c.typeFor(class, parts, nil, nil).declared.membersNamed(name)...)
		}
	}
	return found
}

// inPlaces puts named arguments where the first overload that has all their names wants them, and fills the gaps
// with default values.
func inPlaces(overloads []*callable, args []argument, at diag.Span) []argument {
	firstNamed := slices.IndexFunc(args, func(a argument) bool { return a.name != "" })
	if firstNamed < 0 || overloads == nil {
		return args
	}
	for _, f := range overloads {
		if f.source == nil || len(f.source.Params) < len(args) {
			continue
		}
		placed, used := slices.Clone(args[:firstNamed]), firstNamed
		for i, p := range f.source.Params[firstNamed:] {
			param := f.params[firstNamed+i]
			if j := slices.IndexFunc(args, func(a argument) bool { return a.name == p.Name.Name }); j >= 0 {
				placed = append(placed, args[j])
				used++
			} else if param.optional {
				placed = append(placed, argument{operand: known(param.t, param.defaultValue)})
			}
		}
		if used == len(args) && len(placed) == len(f.source.Params) {
			return placed
		}
	}
	panic(syntax.Unsupported(at, "the named argument "+args[firstNamed].name+" of "+overloads[0].name))
}
