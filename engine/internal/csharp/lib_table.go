package csharp

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// table is the index of a dictionary or a set. Its object's items are keys and values in turn, in the
// order of their arrival; like .NET's Dictionary, it fills the latest gap first.
type table struct {
	slots  map[hashKey]int
	vacant []int
	mode   int // the StringComparison of its keys
	sorted bool
	isSet  bool
	// buckets gives a Hashtable its order. It is nil for any other table.
	buckets *buckets
}

func (t *table) size() int {
	size := len(t.slots) * 100
	if t.buckets != nil {
		size += len(t.buckets.all) * valueSize
	}
	return size
}

func (t *table) copyFor(twin *object, all *twins) any {
	copied := *t
	copied.vacant = slices.Clone(t.vacant)
	if t.buckets != nil {
		copied.buckets = &buckets{all: slices.Clone(t.buckets.all), count: t.buckets.count}
	}
	copied.slots = make(map[hashKey]int, len(t.slots))
	all.afterwards = append(all.afterwards, func() { // once the keys that are objects have been copied too
		for _, at := range t.slots {
			copied.slots[keyOf(twin.items[at], ignoresCase(t.mode))] = at
		}
	})
	return &copied
}

func tableOf(v value) *table { return v.object().data.(*table) }

func (in *Instance) key(t *table, key value) hashKey {
	if !t.isSet && key.null() {
		panic(in.badArgument("ArgumentNullException", "key", "Key cannot be null."))
	}
	if key.typ().isOwnStruct() || overrideOf(key, equalsKey) != nil {
		in.refuse(syntax.Unsupported(diag.Span{}, "a key of type "+key.typ().name+", which has its own equality,"))
	}
	in.spend(callCost + key.typ().cost)
	hashed := keyOf(key, ignoresCase(t.mode))
	in.spend(len(hashed.text) / 4)
	return hashed
}

// slot returns where a key's value is, or nil.
func (in *Instance) slot(v, key value) *value {
	if at, ok := tableOf(v).slots[in.key(tableOf(v), key)]; ok {
		return &v.object().items[at+1]
	}
	return nil
}

// put adds a key unless it is there, and returns where its value is.
func (in *Instance) put(v, key value) (slot *value, added bool) {
	o, t := v.object(), tableOf(v)
	if t.buckets != nil {
		t.buckets.makeRoom()
	}
	slot = in.slot(v, key)
	if slot != nil {
		return slot, false
	}
	at := len(o.items)
	in.allocate(objectSize)
	if last := len(t.vacant) - 1; last >= 0 {
		at = t.vacant[last]
		t.vacant = t.vacant[:last]
	} else {
		in.edit(v, at, at, value{}, value{})
	}
	t.slots[in.key(t, key)] = at
	o.items[at] = key
	o.version++
	if t.buckets != nil {
		t.buckets.add(key, at)
	}
	return &o.items[at+1], true
}

func removeKey(in *Instance, a []value) value {
	o, t := a[0].object(), tableOf(a[0])
	key := in.key(t, a[1])
	at, ok := t.slots[key]
	if ok {
		delete(t.slots, key)
		if t.buckets != nil {
			t.buckets.remove(o.items[at], at)
		}
		o.items[at] = value{ref: omitted{}}
		o.items[at+1] = value{}
		t.vacant = append(t.vacant, at)
		o.version++
	}
	return ofBool(ok)
}

// column returns a table's keys or its values, in the order of enumeration.
func (in *Instance) column(o *object, values bool) (column []value) {
	in.allocate(len(o.items) * valueSize)
	for _, at := range in.keyIndexes(o) {
		if values {
			at++
		}
		column = append(column, o.items[at])
	}
	return column
}

func (in *Instance) keyIndexes(o *object) (indexes []int) {
	t := o.data.(*table)
	if t.buckets != nil {
		in.spend(len(t.buckets.all) / 4)
		return t.buckets.order()
	}
	for at := 0; at < len(o.items); at += 2 {
		if o.items[at].given() {
			indexes = append(indexes, at)
		}
	}
	if t.sorted {
		order := in.ordering(tObject, t.mode)
		slices.SortFunc(indexes, func(a, b int) int { return order(o.items[a], o.items[b]) })
	}
	return indexes
}

// entries returns what foreach yields: a set's keys, or a dictionary's pairs.
func (in *Instance) entries(o *object) []value {
	entries := in.column(o, false)
	if !o.data.(*table).isSet {
		in.allocate(len(entries) * objectSize)
		for i, v := range in.column(o, true) {
			entries[i] = value{ref: &object{t: o.t.element, items: []value{entries[i], v}}}
		}
	}
	return entries
}

func hasKey(in *Instance, a []value) value { return ofBool(in.slot(a[0], a[1]) != nil) }

func newTable(comparer value, sorted, isSet bool) value {
	return ofData(&table{slots: map[hashKey]int{}, mode: comparerMode(comparer), sorted: sorted, isSet: isSet})
}

// emptyTable makes one for the constructor that is running.
func (in *Instance) emptyTable(capacity, comparer value, sorted, isSet bool) value {
	created := newTable(comparer, sorted, isSet)
	if in.class.sites[in.site].callee.owner.name == "Hashtable" && comparer.object() == nil {
		in.allocate(in.count(capacity, "capacity") * valueSize)
		tableOf(created).buckets = newBuckets(capacity.int())
	}
	return created
}

func tableMembers(sorted, isSet bool) []member {
	return []member{
		{"new([int], [StringComparer])", func(in *Instance, a []value) value {
			return in.emptyTable(a[0], a[1], sorted, isSet)
		}},
		{"int Count", func(_ *Instance, a []value) value { return ofInt(len(tableOf(a[0]).slots)) }},
		{"bool Contains(K)", hasKey},
		{"bool Remove(K)", removeKey},
		{"void Clear()", func(in *Instance, a []value) value {
			t := tableOf(a[0])
			t.slots = map[hashKey]int{}
			t.vacant = nil
			if t.buckets != nil {
				in.spend(len(t.buckets.all) / 4)
				t.buckets.clear()
			}
			return in.edit(a[0], 0, len(in.items(a[0])))
		}},
	}
}

func setMembers(sorted bool) func() []member {
	union := func(in *Instance, set, collection value) value {
		for _, key := range in.collect(collection) {
			in.put(set, key)
		}
		return set
	}
	return func() []member {
		return append(tableMembers(sorted, true), []member{
			{"new(IEnumerable<T>, [StringComparer])", func(in *Instance, a []value) value { return union(in, newTable(a[1], sorted, true), a[0]) }},
			{"bool Add(T)", func(in *Instance, a []value) value {
				_, added := in.put(a[0], a[1])
				return ofBool(added)
			}},
			{"void UnionWith(IEnumerable<T>)", func(in *Instance, a []value) value { return union(in, a[0], a[1]) }},
			{"void ExceptWith(IEnumerable<T>)", func(in *Instance, a []value) value {
				for _, key := range in.collect(a[1]) {
					removeKey(in, []value{a[0], key})
				}
				return value{}
			}},
			{"void CopyTo(Array, [int])", copyTo},
		}...)
	}
}

func mapMembers(sorted bool) func() []member {
	viewOf := func(values bool) native {
		return func(_ *Instance, a []value) value {
			return value{ref: &object{items: []value{a[0]}, data: view{a[0].object(), values}}}
		}
	}
	byIndex := func(values bool) native {
		return func(in *Instance, a []value) value {
			column := in.column(a[0].object(), values)
			return column[in.position(a[1], len(column)-1, "index")]
		}
	}
	return func() []member {
		return append(tableMembers(sorted, false), []member{
			{"new(Self, [StringComparer])", func(in *Instance, a []value) value {
				copied := in.emptyTable(ofInt(len(tableOf(in.notNull(a[0], "dictionary")).slots)), a[1], sorted, false)
				for _, entry := range in.collect(a[0]) {
					addEntry(in, append([]value{copied}, entry.Items()...))
				}
				return copied
			}},
			{"bool ContainsKey(K)", hasKey},
			{"bool ContainsValue(V)", func(in *Instance, a []value) value {
				return ofBool(slices.ContainsFunc(in.column(a[0].object(), true), func(v value) bool { return in.equal(v, a[1]) }))
			}},
			{"ICollection<K> Keys", viewOf(false)},
			{"ICollection<V> Values", viewOf(true)},
			{"V this(K)", func(in *Instance, a []value) value {
				if slot := in.slot(a[0], a[1]); slot != nil {
					return *slot
				}
				if a[0].typ().args != nil {
					panic(in.exception("KeyNotFoundException", "The given key was not present in the dictionary."))
				}
				return value{}
			}},
			{"void this=(K, V)", func(in *Instance, a []value) value {
				slot, _ := in.put(a[0], a[1])
				*slot = a[2]
				a[0].object().version++
				return value{}
			}},
			{"void Add(K, V)", addEntry},
			{"IEnumerator GetEnumerator()", newEnumerator},
			{"K GetKey(int)", byIndex(false)}, {"V GetByIndex(int)", byIndex(true)},
			{"bool TryGetValue(K, out V)", func(in *Instance, a []value) value {
				slot := in.slot(a[0], a[1])
				a[2] = value{}
				if slot != nil {
					a[2] = *slot
				}
				return ofBool(slot != nil)
			}},
		}...)
	}
}

func addEntry(in *Instance, a []value) value {
	slot, added := in.put(a[0], a[1])
	switch {
	case added:
		*slot = a[2]
		return value{}
	case a[0].typ() == nil || a[0].typ().args != nil:
		panic(in.exception("ArgumentException", "An item with the same key has already been added."))
	}
	panic(in.exception("ArgumentException", "Item has already been added. Key in dictionary: '%[1]s'  Key being added: '%[1]s'", diag.Value(in.toString(a[1]))))
}

func pairMembers() []member {
	return []member{
		{"new(K, V)", func(_ *Instance, a []value) value { return ofItems(slices.Clone(a)) }},
		{"K Key", item(0)}, {"V Value", item(1)},
	}
}
