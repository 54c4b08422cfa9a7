package xlang

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xlang/syntax"
)

// correlationSet is a correlation set in one instance.
type correlationSet struct {
	// values are nil until it is initialised.
	values property.List
	// isConvoy says that the activating message initialised it, so that later messages with its values activate nothing.
	isConvoy bool
}

func (c *compiler) correlationType(name string) (properties []*contextProperty) {
	declared, home := findType(c.service.unit, name,
		func(u *unit) []*syntax.CorrelationType { return u.CorrelationTypes }, func(t *syntax.CorrelationType) syntax.Name { return t.Name })
	if declared == nil {
		panic(missing("correlation type", name))
	}
	for _, p := range declared.Properties {
		properties = append(properties, c.findProperty(home, p.Text))
	}
	return properties
}

func (c *compiler) correlationSets(list []syntax.Name) (sets []*variable) {
	for _, name := range list {
		sets = append(sets, c.lookup(name.Text, syntax.Correlation))
	}
	return sets
}

func (t *task) correlationSet(v *variable) *correlationSet {
	set, ok := t.call.values[v.slot].Data().(*correlationSet)
	if !ok {
		set = &correlationSet{}
		t.call.values[v.slot] = t.wrap(set)
	}
	return set
}

func (t *task) initialize(v *variable, values property.List, isConvoy bool) {
	set := t.correlationSet(v)
	set.values = values
	set.isConvoy = isConvoy
	t.subscribeFollowers(v)
	t.onRollback(func() {
		set.values = nil
		t.closeMailboxes(func(box *mailbox) bool { return slices.Contains(box.sets, set) })
	})
}

// promotedValues returns a set's values from the context of a message that has just been published.
func promotedValues(v *variable, m *message.Owned) (values property.List, isWhole bool) {
	for _, p := range v.properties {
		found := m.Context.Get(p.ID)
		if found == nil {
			return nil, false
		}
		values = append(values, property.System(p.Definition, found.Value, true))
	}
	return values, true
}

// correlate gives a set the values of a message that is sent or received. If the set has values already, as the second
// branch of a parallel convoy finds, the message must agree with them. It runs under Machine.Do.
func (t *task) correlate(v *variable, m *draft, operation string) property.List {
	known := t.correlationSet(v).values
	values := make(property.List, len(v.properties))
	for i, p := range v.properties {
		text, isThere := m.routedValue(t.run, p, operation)
		values[i] = property.System(p.Definition, text, true)
		switch {
		case known != nil && isThere && !sameValue(known[i], values[i]):
			t.throwNew(t.library.correlation, "%s has %s = %s, but the correlation set %s has %s",
				m.name, p.name, diag.Value(values[i].Shown()), v.name, diag.Value(known[i].Shown()))
		case known == nil && !isThere:
			t.throwNew(t.library.correlation, "%s cannot initialise the correlation set %s, because it lacks the property %s", m.name, v.name, p.name)
		}
	}
	if known != nil {
		return known
	}
	t.initialize(v, values, false)
	return values
}

// sameValue compares as a subscription does, by the property's type.
func sameValue(a, b property.Property) bool {
	condition := property.Is(a.Definition, a.Value)
	return condition.Holds(property.List{b})
}
