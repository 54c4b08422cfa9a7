package csharp

import (
	"cmp"
	"strconv"
	"strings"
	"sync"
)

// typeSet holds the arrays, nullables and generic types that one class has made of the library's types.
// It has each once, so that types compare as pointers, and it goes when the class does.
type typeSet struct {
	lock   sync.Mutex // ArrayList.ToArray(Type) makes a type while the script runs
	byName map[string]*typ
	// defined holds the types of the host, by their full and short names.
	defined map[string]*typ
}

func newTypeSet() *typeSet { return &typeSet{byName: map[string]*typ{}, defined: map[string]*typ{}} }

func (s *typeSet) intern(t *typ) *typ {
	s.lock.Lock()
	defer s.lock.Unlock()
	key := t.key()
	if s.byName[key] == nil {
		s.byName[key] = t
	}
	return s.byName[key]
}

// known is intern for a type whose name may have come from a message, and so must not be kept.
func (s *typeSet) known(t *typ) *typ {
	s.lock.Lock()
	defer s.lock.Unlock()
	return cmp.Or(s.byName[t.key()], t)
}

func (t *typ) key() string { return t.name + " " + t.full }

func (s *typeSet) arrayOf(element *typ, rank int) *typ {
	brackets := "[" + strings.Repeat(",", rank-1) + "]"
	return s.intern(&typ{name: element.name + brackets, full: element.full + brackets, base: tArray, element: element, rank: rank})
}

// nullableOf returns a type that can be null as it is.
func (s *typeSet) nullableOf(t *typ) *typ {
	if !t.isValue() {
		return t
	}
	return s.intern(&typ{name: t.name + "?", full: t.full, kind: nullableKind, element: t, args: []*typ{t}, members: nullableMembers})
}

// instantiate applies a generic type of the catalogue, whose args only say how many it takes.
func (s *typeSet) instantiate(generic *typ, args ...*typ) *typ {
	if generic.name == "Nullable" {
		return s.nullableOf(args[0])
	}
	var names, fullNames []string
	for _, arg := range args {
		names = append(names, arg.name)
		fullNames = append(fullNames, arg.full)
	}
	t := *generic
	t.name += "<" + strings.Join(names, ", ") + ">"
	t.full += "`" + strconv.Itoa(len(args)) + "[" + strings.Join(fullNames, ",") + "]"
	t.args = args
	switch {
	case t.element == nil: // not a collection
	case len(args) == 1 || generic.name == "IGrouping":
		t.element = args[len(args)-1]
	default:
		t.element = s.instantiate(findType("KeyValuePair", 2), args...)
	}
	return s.intern(&t)
}
