package csharp

import (
	"iter"
	"slices"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
)

// The operators of LINQ, and the methods of List<T> that take delegates, are generic in ways that a signature of the
// library cannot say. So each has a function that compiles it. As in .NET, one that returns a sequence does its work
// only when that is enumerated.

// queryCall is a call of such an operator, while it is compiled.
type queryCall struct {
	*compiler
	written *syntax.CallExpr
	name    string
	element *typ
	// inputs are the source, and then the arguments in the order in which the operator asks for them.
	inputs []operand
	taken  int // of the written arguments
}

// query compiles a call to an operator, unless the collection has a method of its own for it.
func (c *compiler) query(x *syntax.CallExpr, name string, source operand, own []*callable) (o operand, ok bool) {
	hasLambda := slices.ContainsFunc(x.Args, func(arg syntax.Expr) bool {
		_, isLambda := arg.(*syntax.Lambda)
		_, members := c.ownerOf(Path(arg))
		return isLambda || members != nil && !members[0].property && c.variable(Path(arg)) == nil
	})
	hasOwn := slices.ContainsFunc(own, func(f *callable) bool { return !f.property && !f.static })
	if source.t.element == nil || source.t.kind == nullableKind || hasOwn && (!hasLambda || source.t.declared != nil) {
		return o, false
	}
	q := &queryCall{compiler: c, written: x, name: name, element: source.t.element, inputs: []operand{source}}
	for _, family := range [...]func() operand{q.filter, q.projection, q.choice, q.summary, q.collection, q.listMethod, q.axes} {
		o = family()
		if o.t == nil {
			continue
		}
		if q.hasMore() {
			panic(syntax.Unsupported(x.Span(), "this form of "+name))
		}
		return o, true
	}
	return o, false
}

func (q *queryCall) hasMore() bool { return q.taken < len(q.written.Args) }

func (q *queryCall) next() syntax.Expr {
	if !q.hasMore() {
		panic(syntax.Invalid(q.written.Span(), "%s needs another argument", q.name))
	}
	q.taken++
	return q.written.Args[q.taken-1]
}

// takeValue compiles the next argument, boxed.
func (q *queryCall) takeValue(t *typ) {
	q.inputs = append(q.inputs, q.convert(q.valueFor(q.next(), t), tObject))
}

// takeFunction compiles the next argument as a function, and returns its result type.
func (q *queryCall) takeFunction(params ...*typ) *typ {
	f := q.function(q.next(), params, nil)
	q.inputs = append(q.inputs, f)
	return f.t.signature.result
}

// takeSelector is takeFunction for a function of an element, and of its index if it is written with two parameters.
func (q *queryCall) takeSelector() *typ {
	if q.hasMore() {
		if lambda, ok := q.written.Args[q.taken].(*syntax.Lambda); ok && len(lambda.Params) == 2 {
			return q.takeFunction(q.element, tInt)
		}
	}
	return q.takeFunction(q.element)
}

// maySelect is takeSelector for one that may be left out. Its input is then null, which apply takes for the identity.
func (q *queryCall) maySelect() *typ {
	if q.hasMore() {
		return q.takeSelector()
	}
	q.inputs = append(q.inputs, known(tObject, value{}))
	return q.element
}

// takeTest compiles a condition, which may be left out.
func (q *queryCall) takeTest() {
	if isGiven := q.hasMore(); q.maySelect() != tBool && isGiven {
		panic(syntax.Invalid(q.written.Span(), "%s needs a function that returns a bool", q.name))
	}
}

// takeComparer compiles a StringComparer, which may be left out.
func (q *queryCall) takeComparer() {
	if q.hasMore() {
		q.takeValue(findType("StringComparer", 0))
	} else {
		q.inputs = append(q.inputs, known(tObject, value{}))
	}
}

func (q *queryCall) generic(name string, args ...*typ) *typ {
	return q.types.instantiate(findType(name, len(args)), args...)
}

// now compiles an operator that does its work at once.
func (q *queryCall) now(result *typ, run native) operand {
	return operand{t: result, eval: q.withArguments(q.inputs, q.written.Span(), func(in *Instance, a []value) value {
		in.notNull(a[0], "source")
		v := run(in, slices.Clone(a))
		in.adopt(v.object(), result)
		return v
	})}
}

// deferred is the data of a sequence that is computed when it is enumerated. Its object's items are the inputs.
type deferred struct {
	each func(in *Instance, a []value, yield func(value) bool)
	// isOrdering marks OrderBy and ThenBy, and isFurther the latter.
	isOrdering, isFurther, isDescending bool
}

func (d *deferred) all(in *Instance, o *object) iter.Seq2[int, value] {
	return func(yield func(int, value) bool) {
		const goFrames = 8
		in.enter("a query", goFrames, callCost) // a loop can chain any number of operators
		i := -1
		d.each(in, o.items, func(v value) bool {
			i++
			return yield(i, v)
		})
		in.leave(goFrames)
	}
}

// later compiles an operator that returns a sequence.
func (q *queryCall) later(element *typ, how *deferred) operand {
	return q.now(q.generic("IEnumerable", element), func(_ *Instance, a []value) value { return value{ref: &object{items: a, data: how}} })
}

// boxedItems yields the items of any collection, boxed, and pays for them.
func (in *Instance) boxedItems(collection value) iter.Seq2[int, value] {
	return func(yield func(int, value) bool) {
		element := in.notNull(collection, "source").typ().element
		owner := versionHolder(collection)
		version := owner.version
		for i, item := range in.enumerate(collection) {
			in.spend(callCost)
			if !yield(i, item.boxed(element)) {
				return
			}
			in.checkUnchanged(owner, version)
		}
	}
}

func (in *Instance) checkUnchanged(collection *object, version int) {
	if collection.version != version {
		panic(in.exception("InvalidOperationException", "Collection was modified; enumeration operation may not execute."))
	}
}

// apply calls a selector on an item and its index. Null stands for the identity.
func (in *Instance) apply(selector, item value, index int) value {
	if selector.null() {
		return item
	}
	return in.callDelegate(selector, []value{item, ofInt(index)}[:len(selector.Data().(*lambda).params)]...)
}

// passes applies a condition. Null lets everything pass.
func (in *Instance) passes(test, item value, index int) bool {
	return test.null() || in.apply(test, item, index).bool()
}

// gather appends to a list that is being made, and keeps it where memory is measured.
func (in *Instance) gather(each func(add func(value))) []value {
	list := ofItems(nil)
	in.push(list)
	each(func(v value) { addItem(in, []value{list, v}) })
	in.top--
	return list.Items()
}
