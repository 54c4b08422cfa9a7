package csharp

import (
	"iter"
	"slices"
)

// view is the Keys or Values of a table, which follow its changes.
type view struct {
	of     *object
	values bool
}

func (v view) copyFor(_ *object, all *twins) any { return view{all.of(v.of), v.values} }

// unchanging stands for a collection that foreach need not watch.
var unchanging = &object{}

// versionHolder returns the object whose version says that a collection has changed.
func versionHolder(collection value) *object {
	o := collection.object()
	if o == nil {
		return unchanging
	}
	if v, ok := o.data.(view); ok {
		return v.of
	}
	return o
}

// items returns the items of an array or a list.
func (in *Instance) items(v value) []value { return in.notNull(v, "array").object().items }

// enumerate yields the items of any collection. Those of an array are not boxed.
func (in *Instance) enumerate(collection value) iter.Seq2[int, value] {
	o := collection.object()
	if o == nil {
		return slices.All(in.chars(collection.string()))
	}
	switch data := o.data.(type) {
	case view:
		return slices.All(in.column(data.of, data.values))
	case *table:
		return slices.All(in.entries(o))
	case *nodeList:
		return slices.All(data.rest(in))
	case liveList:
		return in.liveNodes(o)
	case xmlNode, unopened:
		return in.liveNodes(&object{items: []value{collection}, data: liveList{}})
	case *deferred:
		return data.all(in, o)
	case Sequence:
		return slices.All(data.Items(in))
	case lastFirst:
		items := in.copyOf(o.items)
		slices.Reverse(items)
		return slices.All(items)
	}
	return slices.All(o.items)
}

// collect returns a copy of any collection's items, boxed.
func (in *Instance) collect(collection value) (items []value) {
	element := in.notNull(collection, "collection").typ().element
	for _, item := range in.enumerate(collection) {
		in.allocateInBuffer(len(items)*valueSize, valueSize)
		items = append(items, item.boxed(element))
	}
	return items
}

func (in *Instance) copyOf(items []value) []value {
	in.allocate(len(items) * valueSize)
	return slices.Clone(items)
}

// section returns the part of some items that an optional index and count choose.
func (in *Instance) section(items []value, index, count value) []value {
	from := in.position(ofInt(index.or(0)), len(items), "index")
	return items[from : from+in.position(ofInt(count.or(len(items)-from)), len(items)-from, "count")]
}

// edit replaces a range of a list.
func (in *Instance) edit(list value, from, to int, with ...value) value {
	o := list.object()
	if size := len(o.items) + len(with); size > cap(o.items) {
		const fewest = 4 // as in .NET, since most lists are short
		in.allocate(size * valueSize)
		o.items = slices.Grow(o.items, max(len(with), fewest))
	}
	in.spend((len(o.items) - to) / 4)
	o.items = slices.Replace(o.items, from, to, with...)
	o.version++
	return value{}
}

func (in *Instance) find(collection, wanted value, last bool) (found int) {
	o := in.notNull(collection, "array").object()
	found = -1
	for i, item := range o.items {
		if wanted.isString() && item.n != wanted.n { // the common miss, which need not be paid for in full
			continue
		}
		in.spend(2)
		if in.equal(item.boxed(o.t.element), wanted) {
			found = i
			if !last {
				break
			}
		}
	}
	in.spend(len(o.items) / 8)
	return found
}

func (in *Instance) ordering(element *typ, mode int) func(a, b value) int {
	return func(a, b value) int {
		in.spend(callCost)
		if a.isString() && b.isString() {
			return in.compareText(a.string(), b.string(), mode)
		}
		return in.compare(a.boxed(element), b.boxed(element))
	}
}

func sortItems(in *Instance, a []value) value {
	items, element := in.items(a[0]), a[0].typ().element
	// Only values of one type can be ordered, with any nulls among them.
	var first *typ
	for _, item := range items {
		t := item.boxed(element).typ()
		if first == nil && t != tNull {
			first = t
		} else if t != tNull && (t != first || item.object() != nil) && comparerOf(item) == nil {
			panic(in.exception("InvalidOperationException", "Failed to compare two elements in the array."))
		}
	}
	slices.SortFunc(items, in.ordering(element, comparerMode(a[1])))
	noteReordering(a[0])
	return value{}
}

// noteReordering ends any foreach over a list. One over an array goes on.
func noteReordering(collection value) {
	if collection.typ().rank == 0 {
		collection.object().version++
	}
}

func reverseItems(in *Instance, a []value) value {
	in.spend(len(in.items(a[0])))
	slices.Reverse(in.section(in.items(a[0]), a[1], a[2]))
	noteReordering(a[0])
	return value{}
}

func searchItems(in *Instance, a []value) value {
	at, found := slices.BinarySearchFunc(in.items(a[0]), a[1], in.ordering(a[0].typ().element, currentCulture))
	if !found {
		at = ^at
	}
	return ofInt(at)
}

func countItems(_ *Instance, a []value) value   { return ofInt(len(a[0].object().items)) }
func indexOf(in *Instance, a []value) value     { return ofInt(in.find(a[0], a[1], false)) }
func lastIndexOf(in *Instance, a []value) value { return ofInt(in.find(a[0], a[1], true)) }
func toArray(in *Instance, a []value) value     { return ofItems(in.collect(a[0])) }

func addItem(in *Instance, a []value) value {
	end := len(a[0].object().items)
	in.edit(a[0], end, end, a[1])
	return ofInt(end)
}

func listItem(in *Instance, a []value) *value {
	items := a[0].object().items
	return &items[in.position(a[1], len(items)-1, "index")]
}

// store copies boxed values into an array, if they are of its type.
func (in *Instance) store(items []value, array, at value) value {
	target := in.section(in.items(array), at, ofInt(len(items)))
	for i, item := range items {
		target[i] = in.downcast(item, array.typ().element)
	}
	return value{}
}

func copyTo(in *Instance, a []value) value { return in.store(in.collect(a[0]), a[1], a[2]) }

func cloneObject(in *Instance, a []value) value {
	o := *a[0].object()
	o.items = in.copyOf(o.items)
	return value{ref: &o}
}

// sequenceMembers returns what lists, queues and stacks share.
func sequenceMembers(data any) []member {
	return []member{
		{"new([int])", func(*Instance, []value) value { return ofData(data) }},
		{"new(IEnumerable)", func(in *Instance, a []value) value {
			return value{ref: &object{items: in.collectFor(a[0]), data: data}}
		}},
		{"int Count", countItems},
		{"bool Contains(T)", func(in *Instance, a []value) value { return ofBool(in.find(a[0], a[1], false) >= 0) }},
		{"void TrimToSize()", nothing}, {"void TrimExcess()", nothing},
		{"void Clear()", func(in *Instance, a []value) value { return in.edit(a[0], 0, len(in.items(a[0]))) }},
		{"T[] ToArray()", toArray},
		{"void CopyTo(Array, [int])", copyTo},
		{"IEnumerator GetEnumerator()", newEnumerator},
	}
}

// collectFor collects an untyped collection for the collection whose member is running.
func (in *Instance) collectFor(collection value) []value {
	items := in.collect(collection)
	for _, item := range items {
		in.downcast(item, in.class.sites[in.site].callee.owner.element)
	}
	return items
}

func listMembers() []member {
	insertRange := func(in *Instance, list, at, collection value) value {
		from := in.position(at, len(in.items(list)), "index")
		return in.edit(list, from, from, in.collectFor(collection)...)
	}
	return append(sequenceMembers(nil), []member{
		{"T this(int)", func(in *Instance, a []value) value { return *listItem(in, a) }},
		{"void this=(int, T)", func(in *Instance, a []value) value {
			*listItem(in, a) = a[2]
			a[0].object().version++
			return value{}
		}},
		{"int Add(T)", addItem},
		{"void AddRange(IEnumerable)", func(in *Instance, a []value) value { return insertRange(in, a[0], countItems(in, a), a[1]) }},
		{"void InsertRange(int, IEnumerable)", func(in *Instance, a []value) value { return insertRange(in, a[0], a[1], a[2]) }},
		{"void Insert(int, T)", func(in *Instance, a []value) value {
			return in.edit(a[0], in.position(a[1], len(in.items(a[0])), "index"), a[1].int(), a[2])
		}},
		{"bool Remove(T)", func(in *Instance, a []value) value {
			at := in.find(a[0], a[1], false)
			if at >= 0 {
				in.edit(a[0], at, at+1)
			}
			return ofBool(at >= 0)
		}},
		{"void RemoveAt(int)", func(in *Instance, a []value) value {
			return in.edit(a[0], in.position(a[1], len(in.items(a[0]))-1, "index"), a[1].int()+1)
		}},
		{"void RemoveRange(int, int)", func(in *Instance, a []value) value {
			return in.edit(a[0], a[1].int(), a[1].int()+len(in.section(in.items(a[0]), a[1], a[2])))
		}},
		{"Self GetRange(int, int)", func(in *Instance, a []value) value { return ofItems(in.copyOf(in.section(in.items(a[0]), a[1], a[2]))) }},
		{"int IndexOf(T)", indexOf}, {"int LastIndexOf(T)", lastIndexOf}, {"int BinarySearch(T)", searchItems},
		{"void Sort([StringComparer])", sortItems},
		{"void Reverse([int], [int])", reverseItems},
		{"object Clone()", cloneObject},
		{"Array ToArray(Type)", func(in *Instance, a []value) value {
			items := in.collect(a[0])
			array := value{ref: &object{t: in.class.types.arrayOf(in.typeArgument(a[1]), 1), items: items}}
			in.store(items, array, value{})
			return array
		}},
	}...)
}

// lastFirst marks a stack, which is enumerated from its top.
type lastFirst struct{}

// taker returns or removes the item at one end.
func taker(what string, last, remove bool) native {
	return func(in *Instance, a []value) value {
		o := a[0].object()
		if len(o.items) == 0 {
			panic(in.exception("InvalidOperationException", "%s empty.", what))
		}
		v, rest := o.items[0], o.items[1:]
		if last {
			v = o.items[len(rest)]
			rest = o.items[:len(rest)]
		}
		if remove {
			o.items = rest
			o.version++
		}
		return v
	}
}

func queueMembers() []member {
	return append(sequenceMembers(nil), []member{
		{"void Enqueue(T)", addItem}, {"T Dequeue()", taker("Queue", false, true)}, {"T Peek()", taker("Queue", false, false)},
	}...)
}

func stackMembers() []member {
	return append(sequenceMembers(lastFirst{}), []member{
		{"void Push(T)", addItem}, {"T Pop()", taker("Stack", true, true)}, {"T Peek()", taker("Stack", true, false)},
	}...)
}

func newEnumerator(in *Instance, a []value) value {
	return value{ref: &object{items: in.collect(a[0]), data: new(int)}}
}

func enumeratorMembers() []member {
	passed := func(v value) *int { return v.object().data.(*int) }
	current := func(in *Instance, a []value) value {
		if at := *passed(a[0]); at > 0 && at <= len(in.items(a[0])) {
			return in.items(a[0])[at-1]
		}
		panic(in.exception("InvalidOperationException", "Enumeration has either not started or has already finished."))
	}
	half := func(i int) native {
		return func(in *Instance, a []value) value {
			return item(i)(in, []value{in.downcast(current(in, a), findType("DictionaryEntry", 0))})
		}
	}
	return []member{
		{"bool MoveNext()", func(in *Instance, a []value) value {
			*passed(a[0])++
			return ofBool(*passed(a[0]) <= len(in.items(a[0])))
		}},
		{"object Current", current}, {"object Key", half(0)}, {"object Value", half(1)},
	}
}

func viewMembers() []member {
	return []member{
		{"IEnumerator GetEnumerator()", newEnumerator},
		{"int Count", func(in *Instance, a []value) value { return ofInt(len(in.collect(a[0]))) }},
		{"bool Contains(T)", func(in *Instance, a []value) value {
			return ofBool(slices.ContainsFunc(in.collect(a[0]), func(item value) bool { return in.equal(item, a[1]) }))
		}},
		{"void CopyTo(Array, int)", copyTo},
	}
}
