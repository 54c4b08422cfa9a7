package message

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Compact is an owned message that is one of many, and shares most of its context with the others. It lives only in memory.
type Compact struct {
	Parts   []Part
	Context property.Layers
	// room holds the only part of most messages.
	room [1]Part
}

// NewCompact returns a message with a body, to which other parts may be appended.
func NewCompact(body Part, context property.Layers) *Compact {
	c := &Compact{Context: context, room: [1]Part{body}}
	c.Parts = c.room[:]
	return c
}

// Compact returns the same message, which must not change afterwards.
func (o *Owned) Compact() *Compact {
	return &Compact{Parts: o.Parts, Context: property.Layers{Under: o.Context}}
}

// Body returns the first part.
func (c *Compact) Body() *Part { return &c.Parts[0] }

// Own returns the message with a context that may be changed.
func (c *Compact) Own() *Owned {
	return &Owned{Parts: slices.Clone(c.Parts), Context: c.Context.List()}
}

// Compactor copies lent messages into memory that they share. The zero value is ready to use.
type Compactor struct {
	store xmldoc.Store
	// common is the context from which those of the messages differ.
	common      property.List
	differences property.List
}

// Separate keeps the messages that follow from holding on to the memory of those before, but for one context.
func (c *Compactor) Separate() { c.store = xmldoc.Store{} }

// Compact copies a message, and gives it a context.
func (c *Compactor) Compact(m *Lent, context property.List) *Compact {
	var isAlike bool
	if c.differences, isAlike = context.AppendDifferences(c.differences[:0], c.common); !isAlike {
		c.common = context.Clone()
	}
	over := slices.Clone(c.differences)
	for i := range over {
		over[i].Value = c.store.Keep(over[i].Value)
	}
	return NewCompact(c.Body(m), property.Layers{Under: c.common, Over: over})
}

// Body copies only the body of a message.
func (c *Compactor) Body(m *Lent) Part {
	if m.Form == XML {
		return Part{Form: XML, Tree: c.store.Clone(m.Document)}
	}
	return m.OwnBody()
}
