package csharp

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

func (c *compiler) newObject(x *syntax.NewObject) operand {
	t := c.typeOrFaulty(x.Type)
	args := c.arguments(x.Args)
	constructors := c.types.lookup(t, "new")
	switch {
	case t == tFaulty:
		panic(errReported)
	case len(args) == 0 && (t.isValue() && (x.Setup == nil || t.declared == nil) || t.kind == nullableKind):
		c.complete(t)
		return known(t, value{})
	case t.signature != nil && len(args) == 1:
		return c.convert(args[0].operand, t)
	case constructors == nil && !t.isOutside:
		panic(syntax.Unsupported(x.Span(), "new "+t.full))
	}
	var created operand
	switch {
	case t.declared != nil:
		created = c.newDeclared(t, args, x.Span())
	case constructors == nil:
		created = c.newOutside(t, args, x.Span())
	default:
		created = c.call(constructors, nil, args, x.Span())
	}
	if x.Setup == nil {
		return created
	}
	defer c.endScope(len(c.locals))
	subject := c.declare(subjectName, created.t)
	steps := []evaluator{place{set: subject.setter()}.assign(created).eval}
	for _, step := range x.Setup {
		steps = append(steps, c.expression(step).eval)
	}
	return subject.operand().after(steps)
}

func (c *compiler) newArray(x *syntax.NewArray) operand {
	if x.Type == nil {
		items := c.expressions(x.Items.Items...)
		return c.filledArray(c.types.arrayOf(c.commonType(items, x.Span()), 1), items, nil)
	}
	t := c.typeOrFaulty(x.Type)
	if t != tFaulty && x.Items != nil {
		return c.arrayLiteral(x.Items, t)
	}
	sizes := c.expressions(x.Sizes...)
	if t == tFaulty {
		panic(errReported)
	}
	return c.emptyArray(t, c.asLongs(sizes), x.Span())
}

// arrayLiteral flattens nested lists one dimension at a time, and so finds the length of each.
func (c *compiler) arrayLiteral(list *syntax.ListExpr, t *typ) operand {
	if t.rank == 0 {
		panic(syntax.Invalid(list.Span(), "a list in braces makes an array, not %s", t.name))
	}
	items := []syntax.Expr{list}
	lengths := make([]int, t.rank)
	for dimension := range lengths {
		var inner []syntax.Expr
		for i, item := range items {
			row, isList := item.(*syntax.ListExpr)
			if !isList || i > 0 && len(row.Items) != lengths[dimension] {
				panic(syntax.Invalid(item.Span(), "each row of the array must be a list of the same length"))
			}
			lengths[dimension] = len(row.Items)
			inner = append(inner, row.Items...)
		}
		items = inner
	}
	return c.filledArray(t, c.expressions(items...), lengths)
}

// filledArray makes an array of items. It needs lengths only if it has several dimensions.
func (c *compiler) filledArray(t *typ, items []operand, lengths []int) operand {
	var shape any
	if len(lengths) > 1 {
		shape = lengths
	}
	var converted []operand
	for _, item := range items {
		converted = append(converted, c.convert(item, t.element))
	}
	inputs := inputsOf(converted)
	return operand{t: t, eval: func(in *Instance) value {
		base := in.pushAll(inputs)
		array := &object{items: slices.Clone(in.stack[base:in.top]), data: shape}
		in.adopt(array, t)
		in.top = base
		return value{ref: array}
	}}
}

func (c *compiler) emptyArray(t *typ, sizes []evaluator, at diag.Span) operand {
	if len(sizes) != t.rank {
		panic(syntax.Invalid(at, "an array needs a size or a list in braces"))
	}
	here := c.site(at)
	return operand{t: t, eval: func(in *Instance) value {
		lengths := make([]int, len(sizes))
		total := 1
		for i, size := range sizes {
			lengths[i] = size(in).int()
			in.site = here
			if lengths[i] < 0 {
				panic(in.overflow())
			}
			total = min(total*min(lengths[i], maxMemory), maxMemory) // too much either way, but without overflow
		}
		in.allocate(objectSize + total*valueSize)
		array := &object{t: t, items: make([]value, total)}
		if t.rank > 1 {
			array.data = lengths
		}
		return value{ref: array}
	}}
}
