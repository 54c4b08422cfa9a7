// Package property is a message's context: promotion from its body, demotion into it, and filters on it.
package property

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/debatch/debatch/engine/internal/secrets"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Definition names a property.
type Definition struct {
	ID          xmldoc.ID
	Space, Name string
	// Type is the built-in XSD type that its property schema gives it, or "".
	Type string
	// Sensitive values are masked in every report.
	Sensitive bool
}

// Define returns the definition of a property that is not sensitive.
func Define(space, name string) *Definition {
	id := xmldoc.IDOf(space, name)
	return &Definition{ID: id, Space: id.Value()[0], Name: id.Value()[1]}
}

// Mask stands for a sensitive value in reports.
const Mask = secrets.Mask

// Where a value came from, besides "header" and "envelope".
const (
	FromBody   = "body"
	FromMap    = "map"
	FromSet    = "set"
	FromSystem = "system"
)

// Property is one value in a message's context.
type Property struct {
	*Definition
	Value string
	// Origin is never lent.
	Origin string
	// Promoted values can be routed on; the others are only written.
	Promoted bool
	// Lost marks a sensitive value that reached us only as its mask.
	Lost bool
	// Disputed marks a property on which the messages of a group differ. It has no value, and reports leave it out.
	Disputed bool
}

// System returns a property that the engine writes itself.
func System(d *Definition, value string, promoted bool) Property {
	return Property{Definition: d, Value: value, Origin: FromSystem, Promoted: promoted}
}

// Shown returns the value as reports show it.
func (p *Property) Shown() string {
	if p.Sensitive {
		return Mask
	}
	return p.Value
}

// HasOrigin compares the origin. Nearly all are a few constants, so their addresses mostly tell.
func (p *Property) HasOrigin(origin string) bool {
	return len(p.Origin) == len(origin) && unsafe.StringData(p.Origin) == unsafe.StringData(origin) || p.Origin == origin
}

// List is a message's context, with at most one value for each property.
type List []Property

// Get returns a property, or nil.
func (l List) Get(id xmldoc.ID) *Property {
	for i := range l {
		if l[i].ID == id {
			return &l[i]
		}
	}
	return nil
}

// Value returns the value of a property, or "".
func (l List) Value(id xmldoc.ID) string {
	if p := l.Get(id); p != nil {
		return p.Value
	}
	return ""
}

// Set adds or replaces a property.
func (l *List) Set(p Property) {
	*l.place(p.Definition) = p
}

// Put is Set for a property with a plain value.
// Filling it in place is much quicker than Set, whose copy must wait for the stores that have just made it.
func (l *List) Put(d *Definition, value, origin string, isPromoted bool) {
	p := l.place(d)
	p.Definition = d
	p.Value = value
	p.Origin = origin
	p.Promoted, p.Lost, p.Disputed = isPromoted, false, false
}

// place returns where a property is in the list, or else a new place, for the caller to fill.
func (l *List) place(d *Definition) *Property {
	if old := l.Get(d.ID); old != nil {
		return old
	}
	count := len(*l)
	if count == cap(*l) {
		*l = slices.Grow(*l, 1)
	}
	*l = (*l)[:count+1]
	return &(*l)[count]
}

// Clone returns a list that owns its strings.
func (l List) Clone() List {
	if l == nil {
		return nil
	}
	owned := append(make(List, 0, len(l)+room), l...)
	size := 0
	for i := range l {
		size += len(l[i].Value)
	}
	// One allocation holds all the values.
	var values strings.Builder
	values.Grow(size)
	for i := range owned {
		start := values.Len()
		values.WriteString(owned[i].Value)
		owned[i].Value = values.String()[start:]
	}
	return owned
}

// room is what a copied list has to spare, since most are given a property or two at once.
const room = 2

// Written returns a copy of the list in which nothing is promoted, with room for a few more.
func (l List) Written() List {
	written := append(make(List, 0, len(l)+2*room), l...)
	for i := range written {
		written[i].Promoted = false
	}
	return written
}

// Promoted returns the value of a property if that is promoted, or "".
func (l List) Promoted(id xmldoc.ID) string {
	if p := l.Get(id); p != nil && p.Promoted {
		return p.Value
	}
	return ""
}

// Remove drops a property, if the list has it.
func (l *List) Remove(id xmldoc.ID) {
	*l = slices.DeleteFunc(*l, func(p Property) bool { return p.ID == id })
}

// KeepAgreed takes in the properties of another message of a group. Those that only one of the two has,
// or that have different values, become disputed.
func (l *List) KeepAgreed(other List) {
	shared := 0
	for i := range *l {
		ours := &(*l)[i]
		theirs := other.Get(ours.ID)
		if theirs != nil {
			shared++
		}
		if theirs == nil || theirs.Disputed || theirs.Value != ours.Value {
			*ours = Dispute(ours.Definition)
		}
	}
	if shared == len(other) {
		return
	}
	for i := range other {
		if l.Get(other[i].ID) == nil {
			*l = append(*l, Dispute(other[i].Definition))
		}
	}
}

// Dispute returns a property on which the messages of a group differ.
func Dispute(d *Definition) Property { return Property{Definition: d, Disputed: true} }

// Agreed returns the list without its disputed properties. It may be the list itself.
func (l List) Agreed() List {
	for i := range l {
		if l[i].Disputed {
			return slices.DeleteFunc(slices.Clone(l), func(p Property) bool { return p.Disputed })
		}
	}
	return l
}
