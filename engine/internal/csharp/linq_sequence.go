package csharp

import (
	"math"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
)

// The operators that return sequences. Each family returns an operand with no type for a name that is not its own.

// keeping returns an operator that passes on some items. Start is called for each enumeration, and returns the test.
func (q *queryCall) keeping(element *typ, start func(in *Instance, a []value) func(i int, item value) (keeps, goesOn bool)) operand {
	return q.later(element, &deferred{each: func(in *Instance, a []value, yield func(value) bool) {
		test := start(in, a)
		for i, item := range in.boxedItems(a[0]) {
			if keeps, goesOn := test(i, item); keeps && !yield(item) || !goesOn {
				return
			}
		}
	}})
}

type itemTest = func(i int, item value) (keeps, goesOn bool)

func (q *queryCall) filter() operand {
	name := q.name
	switch name {
	case "Where", "TakeWhile", "SkipWhile":
		q.takeTest()
		return q.keeping(q.element, func(in *Instance, a []value) itemTest {
			hasStarted := false
			return func(i int, item value) (bool, bool) {
				if name == "SkipWhile" {
					hasStarted = hasStarted || !in.passes(a[1], item, i)
					return hasStarted, true
				}
				passes := in.passes(a[1], item, i)
				return passes, passes || name == "Where"
			}
		})
	case "Take", "Skip":
		q.takeValue(tInt)
		return q.keeping(q.element, func(_ *Instance, a []value) itemTest {
			return func(i int, _ value) (bool, bool) {
				return i < a[1].int() == (name == "Take"), name == "Skip" || i+1 < a[1].int()
			}
		})
	case "Cast", "OfType":
		if len(q.written.TypeArgs) != 1 {
			panic(syntax.Invalid(q.written.Span(), "%s needs a type argument", name))
		}
		t := q.typePart(q.written.TypeArgs[0])
		return q.keeping(t, func(in *Instance, _ []value) itemTest {
			return func(_ int, item value) (bool, bool) {
				if name == "Cast" {
					in.downcast(item, t)
				}
				return name == "Cast" || item.typ().isA(t.underlying()) && !item.null(), true
			}
		})
	case "AsEnumerable":
		return q.keeping(q.element, func(*Instance, []value) itemTest { return func(int, value) (bool, bool) { return true, true } })
	case "Distinct", "Except", "Intersect", "Union", "Concat":
		return q.setOperation()
	}
	return operand{}
}

func (q *queryCall) setOperation() operand {
	name := q.name
	if name == "Distinct" {
		q.inputs = append(q.inputs, known(tObject, value{}))
	} else {
		q.takeValue(q.generic("IEnumerable", q.element))
	}
	q.takeComparer()
	return q.later(q.element, &deferred{each: func(in *Instance, a []value, yield func(value) bool) {
		sources := a[:1]
		set := newTable(a[2], false, true)
		switch name {
		case "Union", "Concat":
			sources = a[:2]
		case "Except", "Intersect":
			for _, item := range in.boxedItems(a[1]) {
				in.put(set, item)
			}
		}
		for _, source := range sources {
			for _, item := range in.boxedItems(source) {
				keeps := name == "Concat"
				if name == "Intersect" {
					keeps = removeKey(in, []value{set, item}).bool()
				} else if !keeps {
					_, keeps = in.put(set, item)
				}
				if keeps && !yield(item) {
					return
				}
			}
		}
	}})
}

func (q *queryCall) projection() operand {
	switch q.name {
	case "Select":
		return q.later(q.takeSelector(), &deferred{each: func(in *Instance, a []value, yield func(value) bool) {
			for i, item := range in.boxedItems(a[0]) {
				if !yield(in.apply(a[1], item, i)) {
					return
				}
			}
		}})
	case "SelectMany":
		inner := q.takeSelector().element
		if inner == nil {
			panic(syntax.Invalid(q.written.Span(), "SelectMany needs a function that returns a collection"))
		}
		return q.later(inner, &deferred{each: func(in *Instance, a []value, yield func(value) bool) {
			for i, item := range in.boxedItems(a[0]) {
				for _, part := range in.boxedItems(in.apply(a[1], item, i)) {
					if !yield(part) {
						return
					}
				}
			}
		}})
	case "Reverse":
		return q.later(q.element, whole(func(in *Instance, a []value) []value {
			items := in.collect(a[0])
			slices.Reverse(items)
			return items
		}))
	case "OrderBy", "OrderByDescending", "ThenBy", "ThenByDescending":
		return q.ordered()
	case "GroupBy":
		return q.grouped()
	}
	return operand{}
}

// whole is for an operator that must see all its source before it yields anything.
func whole(compute func(in *Instance, a []value) []value) *deferred {
	return &deferred{each: func(in *Instance, a []value, yield func(value) bool) { slices.Values(compute(in, a))(yield) }}
}

// ordered sorts stably by its key. ThenBy first goes back through the orderings before it, and then sorts by each key
// from its own to the first.
func (q *queryCall) ordered() operand {
	q.takeSelector()
	q.takeComparer()
	how := new(deferred)
	isDescending, isFurther := strings.HasSuffix(q.name, "Descending"), strings.HasPrefix(q.name, "Then")
	*how = *whole(func(in *Instance, a []value) []value {
		levels := []*object{{items: a, data: how}}
		for last := levels[0]; last.data.(*deferred).isFurther; levels = append(levels, last) {
			last = last.items[0].object()
			if earlier, ok := last.data.(*deferred); !ok || !earlier.isOrdering {
				in.refuse(syntax.Invalid(q.written.Span(), "ThenBy must follow OrderBy"))
			}
		}
		items := in.collect(levels[len(levels)-1].items[0])
		for _, level := range levels {
			in.sortBy(items, level.items[1], comparerMode(level.items[2]), level.data.(*deferred).isDescending)
		}
		return items
	})
	how.isOrdering = true
	how.isDescending = isDescending
	how.isFurther = isFurther
	return q.later(q.element, how)
}

func (in *Instance) sortBy(items []value, selector value, mode int, isDescending bool) {
	in.allocate(2 * len(items) * valueSize)
	keyed := make([][2]value, len(items))
	for i, item := range items {
		keyed[i] = [2]value{in.apply(selector, item, i), item}
	}
	order := in.ordering(tObject, mode)
	slices.SortStableFunc(keyed, func(a, b [2]value) int {
		if isDescending {
			return order(b[0], a[0])
		}
		return order(a[0], b[0])
	})
	for i, pair := range keyed {
		items[i] = pair[1]
	}
}

// groupKey is the data of an IGrouping, whose items are its members.
type groupKey struct{ key value }

func groupingMembers() []member {
	return []member{{"K Key", func(_ *Instance, a []value) value { return a[0].Data().(groupKey).key }}}
}

func (q *queryCall) grouped() operand {
	key := q.takeSelector()
	t := q.generic("IGrouping", key, q.maySelect())
	return q.later(t, whole(func(in *Instance, a []value) []value {
		groups := newTable(value{}, false, true)
		return in.gather(func(add func(value)) {
			for i, item := range in.boxedItems(a[0]) {
				key := in.apply(a[1], item, i)
				slot, isNew := in.put(groups, key)
				if isNew {
					*slot = Wrap(t, groupKey{key})
					add(*slot)
				}
				addItem(in, []value{*slot, in.apply(a[2], item, i)})
			}
		})
	}))
}

func enumerableMembers() []member {
	count := &deferred{each: func(_ *Instance, a []value, yield func(value) bool) {
		for i := 0; i < a[1].int() && yield(Int(a[0].int()+i)); {
			i++
		}
	}}
	return []member{{"static IEnumerable<int> Range(int, int)", func(in *Instance, a []value) value {
		in.position(a[1], math.MaxInt32-max(a[0].int()-1, 0), "count")
		return value{ref: &object{items: slices.Clone(a), data: count}}
	}}}
}
