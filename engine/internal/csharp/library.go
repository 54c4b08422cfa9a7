package csharp

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// native implements a library member. Its first argument is the boxed receiver, unless it is static.
type native = func(in *Instance, a []value) value

// member is a line of a type's table. The signature is C#, with these additions:
//
//	int Length                  a property, and with "set" before it the setter
//	char this(int)              the indexer; "void this=(int, char)" sets it
//	new(int)                    a constructor
//	static Self +(Self, Self)   an operator; Self is the type itself, T or K and V its arguments
//	const int MaxValue          evaluated at load
//	early new(string)           also tried at load if its arguments are constant, to refuse them then
//	outside void Load(string)   takes a stand-in, whose text the function gets in place of the first string
//	string Trim([char])         a parameter that may be left out; the function still gets its place
//	bool Contains(text)         a string or a char, passed as a string
//
// To return an out argument, assign to its place in a.
type member struct {
	signature string
	run       native
}

type parameter struct {
	t            *typ
	mode         string // ref, out, params or empty
	optional     bool
	defaultValue value
	boxed        bool // a member that serves several types needs the argument to carry its own
}

// callable is a library member or a script's method, as overload resolution sees it.
type callable struct {
	name                       string
	owner, result              *typ
	params                     []parameter
	static, constant, property bool
	early, isOutside           bool // see member
	run                        native
	method                     *Method
	// These are for a member from a .cs file. A generic method has no signature until it is applied.
	source    *memberSource
	isGeneric bool
	value     *operand // of a const
}

// tText is the parameter type that takes a string or a char.
var tText = &typ{name: "string or char"}

// library is the catalogue with its index. It is built once, and never changes after that.
var library struct {
	once   sync.Once
	types  []*typ
	byName map[typeName]*typ
}

// typeName is a way to write a type, and the number of its type arguments.
type typeName struct {
	name  string
	arity int
}

func libraryTypes() []*typ {
	library.once.Do(buildLibrary)
	return library.types
}

func buildLibrary() {
	library.types = catalogue()
	library.byName = map[typeName]*typ{}
	for _, t := range library.types {
		if t.name == "" {
			t.name = t.shortName()
		}
		if t.members != nil {
			t.members = sync.OnceValue(t.members)
		}
		for _, name := range [...]string{t.name, t.shortName(), t.full} {
			library.byName[typeName{name, len(t.args)}] = t
		}
	}
	for _, alias := range aliases {
		t := library.byName[typeName{alias.standsFor, alias.arity}]
		short := alias.full[strings.LastIndexByte(alias.full, '.')+1:]
		library.byName[typeName{alias.full, alias.arity}] = t
		library.byName[typeName{short, alias.arity}] = t
	}
}

// findType returns nil for a type outside the library.
func findType(name string, arity int) *typ {
	libraryTypes()
	return library.byName[typeName{name, arity}]
}

// table returns the members that a type declares itself.
func (t *typ) table() []member {
	if t.members == nil {
		return nil
	}
	return t.members()
}

// parent is where members are looked for next.
func (t *typ) parent() *typ {
	if t.base != nil || t == tObject {
		return t.base
	}
	return tObject
}

func (m member) name() string {
	head, _, _ := strings.Cut(m.signature, "(")
	name := head[strings.LastIndexByte(head, ' ')+1:]
	if strings.HasPrefix(head, "set ") {
		return name + "="
	}
	return name
}

// lookup returns the overloads of a member, with those that it inherits last.
func (s *typeSet) lookup(t *typ, name string) (found []*callable) {
	if i := slices.IndexFunc(t.properties, func(f *callable) bool { return f.name == name }); i >= 0 {
		return []*callable{t.properties[i]}
	}
	self := t // the type to which the library's members apply
	if t.kind != enumKind {
		self = t.libraryBase()
	}
	for owner := t; owner != nil; owner = owner.parent() {
		if owner.declared != nil {
			found = append(found, owner.declared.membersNamed(name)...)
		}
		for _, m := range owner.table() {
			if strings.Contains(m.signature, strings.TrimSuffix(name, "=")) && m.name() == name {
				found = append(found, s.bind(self, m))
			}
		}
		if name == "new" {
			break
		}
	}
	return found
}

func (t *typ) memberNames() (names []string) {
	for owner := t; owner != nil; owner = owner.parent() {
		for _, m := range owner.table() {
			names = append(names, m.name())
		}
		if owner.declared != nil {
			names = append(names, slices.Sorted(maps.Keys(owner.declared.byName))...)
		}
	}
	for name := range t.enumValues {
		names = append(names, name)
	}
	return slices.Compact(names)
}

// bind reads a member's signature as it applies to a type.
func (s *typeSet) bind(t *typ, m member) *callable {
	signature, early := strings.CutPrefix(m.signature, "early ")
	signature, isOutside := strings.CutPrefix(signature, "outside ")
	head, list, isMethod := strings.Cut(signature, "(")
	words := strings.Fields(head)
	f := &callable{name: m.name(), owner: t, result: t, run: m.run, early: early, isOutside: isOutside, property: !isMethod, constant: words[0] == "const"}
	f.static = f.constant || words[0] == "static" || f.name == "new"
	if len(words) > 1 {
		f.result = s.signatureType(t, words[len(words)-2])
	}
	if words[0] == "set" {
		f.params = []parameter{{t: f.result}}
		f.result = tVoid
	}
	for text := range strings.SplitSeq(strings.TrimSuffix(list, ")"), ", ") {
		if text == "" {
			break
		}
		var p parameter
		if text[0] == '[' {
			text = text[1 : len(text)-1]
			p.optional = true
			p.defaultValue = value{ref: omitted{}}
		}
		if mode, rest, ok := strings.Cut(text, " "); ok {
			p.mode, text = mode, rest
		}
		p.t = s.signatureType(t, text)
		p.boxed = len(text) == 1 || text == "Self"
		f.params = append(f.params, p)
	}
	return f
}

// signatureType reads a type in the signature of a member of t.
func (s *typeSet) signatureType(t *typ, text string) *typ {
	if element, ok := strings.CutSuffix(text, "[]"); ok {
		return s.arrayOf(s.signatureType(t, element), 1)
	}
	if name, list, ok := strings.Cut(strings.TrimSuffix(text, ">"), "<"); ok {
		var args []*typ
		for arg := range strings.SplitSeq(list, ",") {
			args = append(args, s.signatureType(t, arg))
		}
		return s.instantiate(findType(name, len(args)), args...)
	}
	switch text {
	case "MatchEvaluator":
		return s.delegateType(text, nil)
	case "Self":
		return t
	case "text":
		return tText
	case "void":
		return tVoid
	case "T", "K", "V":
		if t.args == nil { // ArrayList and its kin share the tables of the generic collections
			return tObject
		} else if text == "V" {
			return t.args[1]
		}
		return t.args[0]
	}
	if defined := s.defined[text]; defined != nil && (t == s.defined[t.full] || findType(text, 0) == nil) {
		return defined
	}
	if found := findType(text, 0); found != nil {
		return found
	}
	return s.intern(&typ{name: lastName(text), full: text, isOutside: true, element: tObject})
}

// enumValues yields an enum's members.
func (t *typ) enumValues(yield func(name string, n int64) bool) {
	n := int64(0)
	for entry := range strings.FieldsSeq(t.values) {
		name, number, numbered := strings.Cut(entry, "=")
		if numbered {
			n, _ = strconv.ParseInt(number, 10, 64)
		}
		if !yield(name, n) {
			return
		}
		n++
	}
}

// constant is a member whose value is known.
func constant(declaration string, v value) member {
	return member{"const " + declaration, func(*Instance, []value) value { return v }}
}

// hasWord looks for a word in a list that has a space on each side of every word.
func hasWord(list, word string) bool { return strings.Contains(list, " "+word+" ") }
