package inventory

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/property"
)

// candidates spares a flow the judging of every subscriber. Most take messages only from receive ports that they name,
// or only of types that they name, and are filed under those. Its zero value is empty.
type candidates struct {
	// The lists hold the numbers of subscribers. Types are filed only for filters that name no port.
	byPort, byType map[string][]int
	typed, others  []int
}

// add files a subscriber, which takes nothing that fails a filter.
func (c *candidates) add(subscriber int, filter property.Predicate) {
	if c.byPort == nil {
		c.byPort = map[string][]int{}
		c.byType = map[string][]int{}
	}
	for _, group := range filter {
		port, namesPort := requiredValue(group, property.ReceivePortName)
		messageType, namesType := requiredValue(group, property.MessageType)
		switch {
		case namesPort:
			c.byPort[port] = append(c.byPort[port], subscriber)
		case namesType && !namesAnyPort(group):
			c.byType[messageType] = append(c.byType[messageType], subscriber)
			c.typed = append(c.typed, subscriber)
		default:
			c.others = append(c.others, subscriber)
		}
	}
}

func requiredValue(group []property.Condition, of *property.Definition) (key string, isRequired bool) {
	for _, c := range group {
		if c.ID == of.ID && c.Operator == property.Equal {
			return keyOf(of, c.Value), true
		}
	}
	return "", false
}

// keyOf is the same for values that a filter finds equal.
func keyOf(d *property.Definition, value string) string { return string(d.AppendKey(nil, value)) }

// of returns, in order, the subscribers that a flow may reach.
func (c *candidates) of(f *flow) []int {
	port := keyOf(property.ReceivePortName, f.promoted.Value(property.ReceivePortName.ID))
	found := slices.Concat(c.others, c.byPort[port])
	if len(f.types) == 0 {
		found = append(found, c.typed...)
	}
	for _, messageType := range f.types {
		found = append(found, c.byType[keyOf(property.MessageType, messageType)]...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}
