package csharp

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
)

// The operators that do their work at once.

func (in *Instance) noElements(test value) *object {
	if test.null() {
		return in.exception("InvalidOperationException", "Sequence contains no elements")
	}
	return in.exception("InvalidOperationException", "Sequence contains no matching element")
}

// choice compiles the operators that return one item.
func (q *queryCall) choice() operand {
	name, mayLack := strings.CutSuffix(q.name, "OrDefault")
	switch name {
	case "Find", "FindLast":
		mayLack = true
	case "First", "Last", "Single":
	case "ElementAt":
		q.takeValue(tInt)
		return q.now(q.element, func(in *Instance, a []value) value {
			for i, item := range in.boxedItems(a[0]) {
				if i == a[1].int() {
					return item
				}
			}
			if !mayLack {
				panic(in.outOfRange("index", "Index was out of range. Must be non-negative and less than the size of the collection."))
			}
			return value{}
		})
	default:
		return operand{}
	}
	q.takeTest()
	return q.now(q.element, func(in *Instance, a []value) (chosen value) {
		isFound := false
		for i, item := range in.boxedItems(a[0]) {
			switch {
			case !in.passes(a[1], item, i):
				continue
			case name == "First" || name == "Find":
				return item
			case name == "Single" && isFound && a[1].null():
				panic(in.exception("InvalidOperationException", "Sequence contains more than one element"))
			case name == "Single" && isFound:
				panic(in.exception("InvalidOperationException", "Sequence contains more than one matching element"))
			}
			chosen, isFound = item, true
		}
		if !isFound && !mayLack {
			panic(in.noElements(a[1]))
		}
		return chosen
	})
}

// firstWhere returns the index of the first item for which a condition is as wanted, or -1.
func (in *Instance) firstWhere(a []value, wanted bool) int {
	for i, item := range in.boxedItems(a[0]) {
		if in.passes(a[1], item, i) == wanted {
			return i
		}
	}
	return -1
}

// summary compiles the operators that return a number or a bool.
func (q *queryCall) summary() operand {
	switch q.name {
	case "Any", "Exists":
		q.takeTest()
		return q.now(tBool, func(in *Instance, a []value) value { return ofBool(in.firstWhere(a, true) >= 0) })
	case "All", "TrueForAll":
		q.takeTest()
		return q.now(tBool, func(in *Instance, a []value) value { return ofBool(in.firstWhere(a, false) < 0) })
	case "FindIndex":
		q.takeTest()
		return q.now(tInt, func(in *Instance, a []value) value { return ofInt(in.firstWhere(a, true)) })
	case "Count":
		q.takeTest()
		return q.now(tInt, func(in *Instance, a []value) (count value) {
			for i, item := range in.boxedItems(a[0]) {
				count.n += ofBool(in.passes(a[1], item, i)).n
			}
			return count
		})
	case "Contains":
		q.takeValue(q.element)
		q.takeComparer()
		return q.now(tBool, func(in *Instance, a []value) value {
			for _, item := range in.boxedItems(a[0]) {
				if in.equal(item, a[1]) || !a[2].null() && in.order(item, a[1], comparerMode(a[2])).n == 0 {
					return ofBool(true)
				}
			}
			return ofBool(false)
		})
	case "SequenceEqual":
		q.takeValue(q.generic("IEnumerable", q.element))
		return q.now(tBool, func(in *Instance, a []value) value {
			return ofBool(slices.EqualFunc(in.collect(a[0]), in.collect(a[1]), in.equal))
		})
	case "Min", "Max":
		return q.extreme()
	case "Sum", "Average":
		return q.total()
	case "Aggregate":
		return q.aggregate()
	}
	return operand{}
}

func (q *queryCall) extreme() operand {
	t, isMax := q.maySelect(), q.name == "Max"
	return q.now(t, func(in *Instance, a []value) (best value) {
		for i, item := range in.boxedItems(a[0]) {
			if v := in.apply(a[1], item, i); !v.null() && (best.null() || in.compare(v, best) > 0 == isMax) {
				best = v
			}
		}
		if best.null() && t.isValue() {
			panic(in.noElements(value{}))
		}
		return best
	})
}

func (q *queryCall) total() operand {
	given := q.maySelect()
	t, isAverage := given.underlying(), q.name == "Average"
	if !t.isNumeric() {
		panic(syntax.Invalid(q.written.Span(), "%s needs numbers, not %s", q.name, t.name))
	}
	sumType := t
	if isAverage && t != tDecimal {
		sumType = tDouble
	}
	add, divide := realOperation("+", sumType), realOperation("/", sumType)
	if sumType.isIntegral() {
		add = integerOperation("+", sumType, true)
	}
	result := sumType
	if given != t {
		result = q.types.nullableOf(sumType)
	}
	return q.now(result, func(in *Instance, a []value) (sum value) {
		count := 0
		for i, item := range in.boxedItems(a[0]) {
			if v := in.apply(a[1], item, i); !v.null() {
				sum = add(in, sum, in.Convert(v, sumType))
				count++
			}
		}
		switch {
		case !isAverage:
			return sum.boxed(sumType)
		case count > 0:
			return divide(in, sum, in.Convert(Int(count), sumType)).boxed(sumType)
		case given == t:
			panic(in.noElements(value{}))
		}
		return value{}
	})
}

func (q *queryCall) aggregate() operand {
	t, seed := q.element, known(tObject, value{ref: omitted{}})
	if len(q.written.Args) > 1 {
		seed = q.expression(q.next())
		t = seed.t
	}
	step := q.function(q.next(), []*typ{t, q.element}, q.types.delegateType("Func", []*typ{t, q.element, t}))
	q.inputs = append(q.inputs, seed, step)
	return q.now(t, func(in *Instance, a []value) value {
		soFar := a[1]
		for _, item := range in.boxedItems(a[0]) {
			if soFar.given() {
				item = in.callDelegate(a[2], soFar, item)
			}
			soFar = item
		}
		if !soFar.given() {
			panic(in.noElements(value{}))
		}
		return soFar
	})
}

// collection compiles the operators that make a new collection.
func (q *queryCall) collection() operand {
	selected := func(in *Instance, a []value, keeps func(item value, i int) (value, bool)) value {
		return ofItems(in.gather(func(add func(value)) {
			for i, item := range in.boxedItems(a[0]) {
				if v, ok := keeps(item, i); ok {
					add(v)
				}
			}
		}))
	}
	all := func(in *Instance, a []value) value {
		return selected(in, a, func(item value, _ int) (value, bool) { return item, true })
	}
	switch q.name {
	case "ToArray":
		return q.now(q.types.arrayOf(q.element, 1), all)
	case "ToList":
		return q.now(q.generic("List", q.element), all)
	case "FindAll":
		q.takeTest()
		return q.now(q.generic("List", q.element), func(in *Instance, a []value) value {
			return selected(in, a, func(item value, i int) (value, bool) { return item, in.passes(a[1], item, i) })
		})
	case "ConvertAll":
		return q.now(q.generic("List", q.takeSelector()), func(in *Instance, a []value) value {
			return selected(in, a, func(item value, i int) (value, bool) { return in.apply(a[1], item, i), true })
		})
	case "ToDictionary":
		key := q.takeSelector()
		t := q.generic("Dictionary", key, q.maySelect())
		q.takeComparer()
		return q.now(t, func(in *Instance, a []value) value {
			made := newTable(a[3], false, false)
			in.adopt(made.object(), t)
			in.push(made)
			for i, item := range in.boxedItems(a[0]) {
				addEntry(in, []value{made, in.apply(a[1], item, i), in.apply(a[2], item, i)})
			}
			return made
		})
	}
	return operand{}
}

// listMethod compiles the methods of List<T> that take a delegate and may change something.
func (q *queryCall) listMethod() operand {
	if !strings.HasPrefix(q.inputs[0].t.libraryBase().name, "List<") {
		return operand{}
	}
	switch q.name {
	case "ForEach":
		q.inputs = append(q.inputs, q.function(q.next(), []*typ{q.element}, q.types.delegateType("Action", []*typ{q.element})))
		return q.now(tVoid, func(in *Instance, a []value) value {
			for i, item := range in.boxedItems(a[0]) {
				in.apply(a[1], item, i)
			}
			return value{}
		})
	case "RemoveAll":
		q.takeTest()
		return q.now(tInt, func(in *Instance, a []value) value {
			all := in.collect(a[0])
			kept := slices.DeleteFunc(all, func(item value) bool { return in.passes(a[1], item, 0) })
			in.edit(a[0], 0, len(a[0].Items()), kept...)
			return ofInt(len(all) - len(kept))
		})
	case "Sort":
		q.takeFunction(q.element, q.element)
		return q.now(tVoid, func(in *Instance, a []value) value {
			items := in.collect(a[0])
			slices.SortStableFunc(items, func(x, y value) int { return in.callDelegate(a[1], x, y).int() })
			return in.edit(a[0], 0, len(a[0].Items()), items...)
		})
	}
	return operand{}
}
