package messagebox

import (
	"cmp"
	"container/list"
	"iter"
	"slices"

	"github.com/debatch/debatch/engine/internal/property"
)

// Index is a message box whose subscriptions come and go, as those of orchestrations do. The zero value is empty.
//
// Each group of a subscription's predicate is filed under the values that its equalities ask for. Groups that ask
// about the same properties share a table. A message is looked up once in each table, and only the groups found there
// are tested. There are about as many tables as an application has filters and receive shapes, so the cost of
// a message does not grow with the number of instances that wait.
type Index[T any] struct {
	tables []*table
	// all has every *subscription, oldest first.
	all   list.List
	added int

	// These are reused from one message to the next.
	key   []byte
	found []*subscription[T]
}

type subscription[T any] struct {
	subscriber T
	predicate  property.Predicate
	// age orders the deliveries of one message.
	age int
}

// table has the groups whose equalities are about some properties, in that order. Its lists hold filedGroups.
type table struct {
	properties []*property.Definition
	groups     map[string]*list.List
}

type filedGroup[T any] struct {
	conditions []property.Condition
	of         *subscription[T]
}

// filing is where one group is, so that it can be taken out.
type filing struct {
	table   *table
	key     string
	element *list.Element
}

// Add subscribes, until the function that it returns is called. Calling that again does nothing.
func (x *Index[T]) Add(predicate property.Predicate, subscriber T) (cancel func()) {
	x.added++
	s := &subscription[T]{subscriber: subscriber, predicate: predicate, age: x.added}
	inAll := x.all.PushBack(s)
	filings := make([]filing, len(predicate))
	for i, conditions := range predicate {
		filings[i] = x.file(filedGroup[T]{conditions, s})
	}
	return func() {
		x.all.Remove(inAll)
		for _, f := range filings {
			groups := f.table.groups[f.key]
			groups.Remove(f.element)
			if groups.Len() == 0 {
				delete(f.table.groups, f.key)
			}
		}
		filings = nil
	}
}

func (x *Index[T]) file(group filedGroup[T]) filing {
	var properties []*property.Definition
	x.key = x.key[:0]
	for _, c := range group.conditions {
		if c.Operator == property.Equal {
			properties = append(properties, c.Definition)
			x.key = append(c.AppendKey(x.key, c.Value), 0)
		}
	}
	t := x.tableOf(properties)
	key := string(x.key)
	if t.groups[key] == nil {
		t.groups[key] = list.New()
	}
	return filing{t, key, t.groups[key].PushBack(group)}
}

func (x *Index[T]) tableOf(properties []*property.Definition) *table {
	areAlike := func(a, b *property.Definition) bool { return a.ID == b.ID && a.Type == b.Type }
	for _, t := range x.tables {
		if slices.EqualFunc(t.properties, properties, areAlike) {
			return t
		}
	}
	t := &table{properties: properties, groups: map[string]*list.List{}}
	x.tables = append(x.tables, t)
	return t
}

// Matching returns the subscribers that take a message, each once and the oldest first.
func (x *Index[T]) Matching(context property.List) []T {
	x.found = x.found[:0]
	for _, t := range x.tables {
		for element := x.firstCandidate(t, context); element != nil; element = element.Next() {
			if group := element.Value.(filedGroup[T]); property.AllHold(group.conditions, context) {
				x.found = append(x.found, group.of)
			}
		}
	}
	slices.SortFunc(x.found, func(a, b *subscription[T]) int { return cmp.Compare(a.age, b.age) })
	var subscribers []T
	for _, s := range slices.Compact(x.found) {
		subscribers = append(subscribers, s.subscriber)
	}
	return subscribers
}

// firstCandidate returns the first of a table's groups that ask for the message's values, or nil.
func (x *Index[T]) firstCandidate(t *table, context property.List) *list.Element {
	x.key = x.key[:0]
	for _, d := range t.properties {
		p := context.Get(d.ID)
		if p == nil || !p.Promoted {
			return nil
		}
		x.key = append(d.AppendKey(x.key, p.Value), 0)
	}
	if groups := t.groups[string(x.key)]; groups != nil {
		return groups.Front()
	}
	return nil
}

// All yields every subscriber with its predicate, the oldest first.
func (x *Index[T]) All() iter.Seq2[T, property.Predicate] {
	return func(yield func(T, property.Predicate) bool) {
		for element := x.all.Front(); element != nil; element = element.Next() {
			if s := element.Value.(*subscription[T]); !yield(s.subscriber, s.predicate) {
				return
			}
		}
	}
}
