package xmledit

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Element is an element of a File. Read its fields, but change it only through its methods.
// The methods that only read accept nil, as an element with nothing in it.
type Element struct {
	File                 *File
	Parent               *Element
	Children             []*Element
	Space, Prefix, Local string
	// Span is the element's place in the file's decoded text, as of Parse or the last call of Bytes.
	Span diag.Span

	// lead is all that stands between the element and the tag before it: white space, comments and text.
	lead       string
	attributes []attribute
	// tagEnd closes the start tag, such as ">" or " />".
	tagEnd string
	// tail stands between the last child and endTag. Both are empty if the start tag ends the element.
	tail, endTag string
}

type attribute struct {
	name, value string
	// opening runs from the space before the name to the opening quote, and written from there to the closing quote.
	opening, written string
}

func (a *attribute) quote() byte { return a.opening[len(a.opening)-1] }

// Name returns the name as written, with any prefix.
func (e *Element) Name() string { return Qualify(e.Prefix, e.Local) }

// Qualify joins a prefix, which may be empty, and a local name.
func Qualify(prefix, local string) string {
	if prefix == "" {
		return local
	}
	return prefix + ":" + local
}

// Is reports whether the element has a namespace and one of some local names.
func (e *Element) Is(space string, locals ...string) bool {
	return e != nil && slices.Contains(locals, e.Local) && e.Space == space
}

// Child returns the first child that has a namespace and one of some local names, or nil.
func (e *Element) Child(space string, locals ...string) *Element {
	if e == nil {
		return nil
	}
	for _, child := range e.Children {
		if child.Is(space, locals...) {
			return child
		}
	}
	return nil
}

// Named yields the children that have a namespace and one of some local names.
func (e *Element) Named(space string, locals ...string) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		if e == nil {
			return
		}
		for _, child := range e.Children {
			if child.Is(space, locals...) && !yield(child) {
				return
			}
		}
	}
}

// All yields the element and all those inside it, in the order of the file.
func (e *Element) All() iter.Seq[*Element] {
	return func(yield func(*Element) bool) { e.walk(yield) }
}

func (e *Element) walk(yield func(*Element) bool) bool {
	if e == nil {
		return true
	}
	return yield(e) && !slices.ContainsFunc(e.Children, func(child *Element) bool { return !child.walk(yield) })
}

// Holds reports whether another element is this one or lies inside it.
func (e *Element) Holds(other *Element) bool {
	for ; other != nil; other = other.Parent {
		if other == e {
			return true
		}
	}
	return false
}

// Lookup returns the value of an attribute, which is named as written.
func (e *Element) Lookup(name string) (value string, exists bool) {
	if a := e.attribute(name); a != nil {
		return a.value, true
	}
	return "", false
}

// Get returns the value of an attribute, or "".
func (e *Element) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Attributes yields the names and values of the attributes, namespace declarations among them.
func (e *Element) Attributes() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for _, a := range e.attributes {
			if !yield(a.name, a.value) {
				return
			}
		}
	}
}

func (e *Element) attribute(name string) *attribute {
	if e == nil {
		return nil
	}
	for i := range e.attributes {
		if e.attributes[i].name == name {
			return &e.attributes[i]
		}
	}
	return nil
}

// Set gives an attribute a value. A new attribute goes last. The value must hold only characters that XML allows.
func (e *Element) Set(name, value string) {
	a := e.attribute(name)
	if a == nil {
		e.attributes = append(e.attributes, attribute{name: name, opening: e.attributeLead() + name + "=" + e.File.style.quote})
		a = &e.attributes[len(e.attributes)-1]
	} else if a.value == value {
		return
	}
	a.value = value
	a.written = e.File.escape(value, rune(a.quote()))
	e.File.isEdited = true
}

// attributeLead returns the space before a new attribute: a line break, if each of the others has a line of its own.
func (e *Element) attributeLead() string {
	if len(e.attributes) < 2 || slices.ContainsFunc(e.attributes[1:], func(a attribute) bool { return !hasLineBreak(a.opening) }) {
		return " "
	}
	last := e.attributes[len(e.attributes)-1].opening
	return strings.TrimSuffix(last, strings.TrimLeft(last, whiteSpace))
}

// Unset removes some attributes, if the element has them.
func (e *Element) Unset(names ...string) {
	if e == nil {
		return
	}
	before := len(e.attributes)
	e.attributes = slices.DeleteFunc(e.attributes, func(a attribute) bool { return slices.Contains(names, a.name) })
	e.File.isEdited = e.File.isEdited || len(e.attributes) < before
}

// Rename changes the element's local name, which the file must be able to spell.
func (e *Element) Rename(local string) {
	e.endTag = strings.Replace(e.endTag, e.Name(), Qualify(e.Prefix, local), 1)
	e.Local = local
	e.File.isEdited = true
}

var entities = map[rune]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&quot;", '\'': "&apos;"}

// escape writes an attribute's value. A reader would turn a bare tab or line end into a space.
func (f *File) escape(value string, quote rune) string {
	var written strings.Builder
	for _, r := range value {
		switch {
		case r == '&' || r == '<' || r == '>' || r == quote:
			written.WriteString(entities[r])
		case r < ' ' || !f.encoding.Has(r):
			fmt.Fprintf(&written, "&#x%X;", r)
		default:
			written.WriteRune(r)
		}
	}
	return written.String()
}

// declaredPrefix returns the prefix that an attribute of some name declares, if it is a namespace declaration.
func declaredPrefix(name string) (prefix string, isDeclaration bool) {
	if name == "xmlns" {
		return "", true
	}
	return strings.CutPrefix(name, "xmlns:")
}

// Declare binds a prefix on the element. The empty prefix is the default namespace.
func (e *Element) Declare(prefix, space string) {
	e.Set(strings.TrimSuffix("xmlns:"+prefix, ":"), space)
}

// scope returns the namespace of each prefix that can be used on the element.
func (e *Element) scope() map[string]string {
	if e == nil {
		return map[string]string{"": "", "xml": xmldoc.XMLNamespace}
	}
	spaces := e.Parent.scope()
	for _, a := range e.attributes {
		if prefix, isDeclaration := declaredPrefix(a.name); isDeclaration {
			spaces[prefix] = a.value
		}
	}
	return spaces
}

// SpaceOf returns the namespace that a prefix has on the element.
func (e *Element) SpaceOf(prefix string) (space string, isDeclared bool) {
	for ; e != nil; e = e.Parent {
		for i := range e.attributes {
			if declared, isDeclaration := declaredPrefix(e.attributes[i].name); isDeclaration && declared == prefix {
				return e.attributes[i].value, true
			}
		}
	}
	if prefix == "xml" {
		return xmldoc.XMLNamespace, true
	}
	return "", prefix == ""
}

// PrefixOf returns a prefix that stands for a namespace on the element. Of several, it is the last in the alphabet.
func (e *Element) PrefixOf(space string) (prefix string, isDeclared bool) {
	for candidate, bound := range e.scope() {
		if bound == space {
			prefix, isDeclared = max(prefix, candidate), true
		}
	}
	return prefix, isDeclared
}

// Resolve returns the namespace and local name that a value such as xs:string stands for on the element.
func (e *Element) Resolve(qualified string) (space, local string) {
	prefix, local, hasPrefix := strings.Cut(strings.TrimSpace(qualified), ":")
	if !hasPrefix {
		prefix, local = "", prefix
	}
	space, _ = e.SpaceOf(prefix)
	return space, local
}

// Markup returns what is written inside an element that has no child elements, with its references and CDATA marks.
func (e *Element) Markup() string { return e.tail }
