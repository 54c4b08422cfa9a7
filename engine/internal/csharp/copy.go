package csharp

import (
	"slices"
	"time"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/csharp/dom"
)

// Copy returns a copy of some values and of all the objects that they lead to, in which objects that were shared
// still are. Data of the host is shared with the original, unless it has a method CopyData() any.
func (in *Instance) Copy(vars []Value) []Value {
	copied := slices.Clone(vars)
	copyObjects(copied)
	return copied
}

// Fork returns an instance with a copy of the static fields, and about how many bytes those take. It is for use between
// messages. Unless isWhole, the two share something that a script may change.
func (in *Instance) Fork() (fork *Instance, size int, isWhole bool) {
	fork = &Instance{class: in.class, hasStatics: in.hasStatics, allocated: in.allocated, stack: make([]value, len(in.class.fields)+16)}
	for _, field := range in.class.fields {
		if field.isStatic {
			fork.stack[field.slot] = in.stack[field.slot]
		}
	}
	for _, ofType := range in.statics {
		fork.statics = append(fork.statics, slices.Clone(ofType))
	}
	copied := copyObjects(append([][]value{fork.stack}, fork.statics...)...)
	return fork, copied.size, !copied.sharesData
}

// twins is the state of a deep copy.
type twins struct {
	objects  map[*object]*object
	nodes    map[*dom.Node]*dom.Node
	cultures map[*cultureCell]*cultureCell
	// pending holds copied values that still refer to the originals.
	pending    [][]value
	afterwards []func()
	// size is about how many bytes the copies keep alive. sharesData says that they have data of the originals that may change.
	size       int
	sharesData bool
}

// copyObjects makes some values refer to copies of their objects.
func copyObjects(values ...[]value) *twins {
	t := &twins{objects: map[*object]*object{}, nodes: map[*dom.Node]*dom.Node{}, cultures: map[*cultureCell]*cultureCell{}, pending: values}
	for len(t.pending) > 0 {
		next := t.pending[len(t.pending)-1]
		t.pending = t.pending[:len(t.pending)-1]
		t.size += len(next) * valueSize
		for i, v := range next {
			if o := v.object(); o != nil {
				next[i].ref = t.of(o)
			} else {
				t.size += len(v.string())
			}
		}
	}
	for _, mend := range t.afterwards {
		mend()
	}
	t.size += (len(t.objects) + len(t.nodes)) * objectSize
	return t
}

// of returns an object's copy, and makes it if need be.
func (t *twins) of(o *object) *object {
	if twin := t.objects[o]; twin != nil {
		return twin
	}
	twin := &object{t: o.t, items: slices.Clone(o.items), data: o.data, version: o.version}
	t.objects[o] = twin
	t.pending = append(t.pending, twin.items)
	if sized, ok := o.data.(interface{ size() int }); ok {
		t.size += sized.size()
	}
	switch data := o.data.(type) {
	case interface{ CopyData() any }:
		twin.data = data.CopyData()
	case interface{ copyFor(*object, *twins) any }:
		twin.data = data.copyFor(twin, t)
	case nil, int, []int, lastFirst, pattern, *typ, *charset.Encoding, *time.Location:
		// None of these ever changes.
	default:
		t.sharesData = true
	}
	return twin
}
