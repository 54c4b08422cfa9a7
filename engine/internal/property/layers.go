package property

import "github.com/debatch/debatch/engine/internal/xmldoc"

// Layers is a context that is kept as its differences from another, since those of an interchange's messages are
// nearly the same. It never changes, and nor may the lists that it is made of.
type Layers struct {
	// Over replaces some properties of Under, and adds others after them.
	Under, Over List
}

// Get returns a property, or nil.
func (l Layers) Get(id xmldoc.ID) *Property {
	if p := l.Over.Get(id); p != nil {
		return p
	}
	return l.Under.Get(id)
}

// List returns the whole context as a new list, with room for a few more properties.
func (l Layers) List() List { return l.Into(make(List, 0, len(l.Under)+len(l.Over)+room)) }

// Into returns the whole context in the memory of another list.
func (l Layers) Into(list List) List {
	list = append(list[:0], l.Under...)
	for _, p := range l.Over {
		list.Set(p)
	}
	return list
}

// AppendDifferences appends what must lie over another list to give this one. It fails unless this one starts with
// the properties of the other, in the same order.
func (l List) AppendDifferences(dst, under List) (over List, ok bool) {
	if len(under) == 0 || len(l) < len(under) {
		return dst, false
	}
	over = dst
	for i := range under {
		if l[i].Definition != under[i].Definition {
			return dst, false
		}
		if l[i] != under[i] {
			over = append(over, l[i])
		}
	}
	return append(over, l[len(under):]...), true
}
