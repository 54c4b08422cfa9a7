package property

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
)

// Operator is how a Condition compares.
type Operator string

// The operators.
const (
	Equal          Operator = "="
	NotEqual       Operator = "!="
	Less           Operator = "<"
	LessOrEqual    Operator = "<="
	Greater        Operator = ">"
	GreaterOrEqual Operator = ">="
	Exists         Operator = "exists"
)

// Condition compares one promoted property with a constant, as values of the property's type.
type Condition struct {
	*Definition
	Operator Operator
	// Value is written as in XML.
	Value string
}

// Is returns the condition that a property has a value.
func Is(d *Definition, value string) Condition { return Condition{d, Equal, value} }

// Holds reports whether a context meets the condition. A property that is missing, or only written, meets none.
func (c *Condition) Holds(context List) bool {
	p := context.Get(c.ID)
	if p == nil || !p.Promoted {
		return false
	}
	compared := term{Definition: c.Definition, operator: string(c.Operator), text: c.Value}
	return c.Operator == Exists || compared.holds(p.Value)
}

// Phrase returns the condition as a filter would have it.
func (c *Condition) Phrase() diag.Phrase {
	switch {
	case c.Operator == Exists:
		return diag.Phrasef("%s exists", c.Label())
	case c.Sensitive:
		return diag.Phrasef("%s %s %s", c.Label(), c.Operator, Mask)
	}
	return diag.Phrasef("%s %s '%s'", c.Label(), c.Operator, diag.Value(c.Value))
}

// Predicate is the filter of a subscription in an application. It holds if all the conditions of any one group do.
// Unlike a Filter it needs no compiling, so that each instance of an orchestration can have its own.
type Predicate [][]Condition

// Holds reports whether a context matches. An empty predicate or group matches nothing.
func (p Predicate) Holds(context List) bool {
	return slices.ContainsFunc(p, func(group []Condition) bool { return AllHold(group, context) })
}

// AllHold reports whether a context meets every one of at least one condition.
func AllHold(group []Condition, context List) bool {
	for i := range group {
		if !group[i].Holds(context) {
			return false
		}
	}
	return len(group) > 0
}

// And returns the predicate with some conditions added to each group. Unlike Holds, it takes no groups as no restriction.
func (p Predicate) And(conditions ...Condition) Predicate {
	if len(p) == 0 {
		return Predicate{conditions}
	}
	narrowed := make(Predicate, len(p))
	for i, group := range p {
		narrowed[i] = slices.Concat(group, conditions)
	}
	return narrowed
}

// Phrase returns the predicate as a filter would have it.
func (p Predicate) Phrase() diag.Phrase {
	var groups []diag.Phrase
	for _, group := range p {
		var conditions []diag.Phrase
		for i := range group {
			conditions = append(conditions, group[i].Phrase())
		}
		groups = append(groups, diag.Join(conditions, " and "))
	}
	return diag.Join(groups, " or ")
}

// Explain says which conditions a context fails, and what it has instead. Of several groups it takes the one that
// comes nearest, and returns how many of its conditions fail.
func (p Predicate) Explain(context List) (why diag.Phrase, failures int) {
	var nearest []diag.Phrase
	for _, group := range p {
		var reasons []diag.Phrase
		for i := range group {
			if c := &group[i]; !c.Holds(context) {
				reasons = append(reasons, diag.Phrasef("%s fails, as %s", c.Phrase(), c.factIn(context)))
			}
		}
		if len(reasons) > 0 && (nearest == nil || len(reasons) < len(nearest)) {
			nearest = reasons
		}
	}
	return diag.Join(nearest, "; "), len(nearest)
}

// factIn says what a context has of a property.
func (d *Definition) factIn(context List) diag.Phrase {
	p := context.Get(d.ID)
	switch {
	case p == nil || p.Disputed:
		return diag.Phrasef("%s is not set", d.Label())
	case p.Promoted:
		return diag.Phrasef("%s is '%s'", d.Label(), diag.Value(p.Shown()))
	}
	return diag.Phrasef("%s is written but not promoted", d.Label())
}
