// Package clue reads a stylesheet for what it suggests about its inputs: which names it reads, what it compares them
// with, and what form it expects of them.
//
// The reading is rough on purpose. A field is known by its local name alone, and a variable by its name wherever it is
// declared. A clue only steers a search, whose every input is then checked and run, so a wrong one costs only time.
package clue

import (
	"maps"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Form is what a stylesheet seems to take a field for.
type Form uint8

// The forms. Of two, the later tells more.
const (
	Unknown Form = iota
	Number
	Integer
	Boolean
	Date
)

// Field is what is known of the source nodes with one local name.
type Field struct {
	Form Form
	// DateFormat is the .NET format that a script reads it in, or "".
	DateFormat string
	// Compared holds the constants that it is tested against, and Near all that are used together with it.
	Compared, Near []string
}

// Pair is a field and a constant that it is tested against.
type Pair struct{ Field, Constant string }

// Clue is fields that are used together, as in one condition or one call, so that they may have to change together.
type Clue struct {
	Fields    []string
	Pairs     []Pair
	Constants []string
}

// Step is a child that a path names.
type Step struct {
	Space, Local string
	IsAttribute  bool
}

// Document is the name by which clues know the root of the tree.
const Document = "/"

// Book holds the clues of any number of stylesheets. The zero value knows nothing.
type Book struct {
	// Fields has an entry for each name that is read.
	Fields map[string]*Field
	Clues  []*Clue
	// Below holds the steps that are taken from the elements with each name, and from Document.
	Below map[string][]Step
	// Roams says that nodes may be read without their ancestors being named.
	Roams bool
	// NamesAsides says that a path asks for comments or processing instructions, and Instructions holds the targets that are named.
	NamesAsides  bool
	Instructions []string
	// MayCopyAsides says that they may be read along with other nodes, by node() or by a copy.
	MayCopyAsides bool
	// Written holds the names of the literal result elements and attributes, and Methods those of the scripts that are called.
	Written, Methods map[string]bool
	// Functions holds the local name of every extension function that is called, and Constants every constant in XPath.
	Functions, Constants map[string]bool
	// inScripts holds the constants of the methods that are called.
	inScripts []string
}

// AllConstants returns the constants of XPath and of the scripts, in no order.
func (b *Book) AllConstants() []string {
	return slices.AppendSeq(slices.Clone(b.inScripts), maps.Keys(b.Constants))
}

// mostItems bounds each list of a clue, since one value may be made of all the rest.
const mostItems = 400

func add[T comparable](set []T, more ...T) []T {
	for _, item := range more {
		if len(set) < mostItems && !slices.Contains(set, item) {
			set = append(set, item)
		}
	}
	return set
}

func (c *Clue) merge(other *Clue) {
	c.Fields = add(c.Fields, other.Fields...)
	c.Pairs = add(c.Pairs, other.Pairs...)
	c.Constants = add(c.Constants, other.Constants...)
}

func (b *Book) field(name string) *Field {
	if name == Document {
		return new(Field)
	}
	if b.Fields[name] == nil {
		b.Fields[name] = new(Field)
	}
	return b.Fields[name]
}

func (b *Book) expect(fields []string, form Form) {
	for _, name := range fields {
		b.field(name).Form = max(b.field(name).Form, form)
	}
}

// keep files a clue under its fields.
func (b *Book) keep(c *Clue) {
	for _, pair := range c.Pairs {
		f := b.field(pair.Field)
		f.Compared = add(f.Compared, pair.Constant)
	}
	for _, name := range c.Fields {
		f := b.field(name)
		f.Near = add(f.Near, c.Constants...)
	}
	if len(c.Fields) > 0 {
		b.Clues = append(b.Clues, c)
	}
}

const xsltNamespace = "http://www.w3.org/1999/XSL/Transform"

// reader reads the modules of one stylesheet.
type reader struct {
	*Book
	methods map[string]*method
	// variables holds what flows into each variable and parameter, and keys the fields of each xsl:key.
	variables, keys map[string]*Clue
	// at is the element whose expressions are being read.
	at xmldoc.Node
	// isKeeping is false in the first pass, which only learns the variables: one may be used before it is given a value.
	isKeeping bool
}

// Read adds the clues of one stylesheet, given the root of each of its modules.
func (b *Book) Read(modules ...xmldoc.Node) {
	if b.Fields == nil {
		b.Fields = map[string]*Field{}
		b.Below = map[string][]Step{}
		b.Written = map[string]bool{}
		b.Methods = map[string]bool{}
		b.Functions = map[string]bool{}
		b.Constants = map[string]bool{}
	}
	r := &reader{Book: b, methods: map[string]*method{}, variables: map[string]*Clue{}, keys: map[string]*Clue{}}
	for _, root := range modules {
		for child := range root.Elements() {
			if child.Name().Local == "script" {
				readScript(child.Text(), r.methods)
			}
		}
	}
	for _, isKeeping := range []bool{false, true} {
		r.isKeeping = isKeeping
		for _, root := range modules {
			r.element(root, nil)
		}
	}
}

// element reads an element and all inside it, and returns what flows into the text that they write.
// The context holds the names that the current node may have.
func (r *reader) element(e xmldoc.Node, context []string) *Clue {
	r.at = e
	flow := new(Clue)
	name := e.Name()
	if name.Space != xsltNamespace {
		r.literal(e, context)
	} else {
		context = r.instruction(e, context, flow)
	}
	for child := range e.Elements() {
		inside := r.element(child, context)
		if name.Local != "template" && name.Local != "stylesheet" {
			flow.merge(inside)
		}
	}
	if name.Space == xsltNamespace && (name.Local == "variable" || name.Local == "param" || name.Local == "with-param") {
		if text := e.Text(); !e.FirstElement().Valid() && !xmldoc.IsBlank(text) {
			flow.Constants = add(flow.Constants, text)
		}
		flowInto(r.variables, e.AttrText("name"), flow)
		return new(Clue)
	}
	return flow
}

func flowInto(named map[string]*Clue, name string, flow *Clue) {
	if named[name] == nil {
		named[name] = new(Clue)
	}
	named[name].merge(flow)
}

func (r *reader) literal(e xmldoc.Node, context []string) {
	if e.Name().Local != "script" {
		r.Written[e.Name().Local] = true
	}
	for attribute := range e.Attributes() {
		r.valueTemplate(attribute.Text(), context)
	}
}

func (r *reader) valueTemplate(text string, context []string) {
	for _, piece := range strings.Split(text, "{")[1:] {
		expression, _, _ := strings.Cut(piece, "}")
		r.expression(expression, context)
	}
}

// instruction reads the expressions of an XSLT element into a flow, and returns the context of its content.
func (r *reader) instruction(e xmldoc.Node, context []string, flow *Clue) []string {
	local := e.Name().Local
	switch {
	case local == "attribute", local == "element":
		name := e.AttrText("name")
		r.valueTemplate(name, context)
		r.Written[localOf(name)] = true
	case local == "apply-templates" && e.AttrText("select") == "":
		r.Roams = true
	case local == "copy-of":
		r.MayCopyAsides = true
	}
	for _, attribute := range []string{"match", "select", "test", "use", "value", "count"} {
		text := e.AttrText(attribute)
		if text == "" {
			continue
		}
		if attribute == "match" && r.Below[Document] == nil {
			context = []string{Document} // The first pattern of most stylesheets names the root.
		}
		found := r.expression(text, context)
		switch {
		case attribute == "match", attribute == "select" && local == "for-each":
			context = found.Fields
		case attribute == "use":
			flowInto(r.keys, e.AttrText("name"), found)
		case attribute == "select":
			flow.merge(found)
		}
	}
	return context
}
