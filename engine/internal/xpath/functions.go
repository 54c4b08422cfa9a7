package xpath

import (
	"fmt"
	"math"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

type function struct {
	name        string
	least, most int
	// takesNodes is set if the argument must be a node-set.
	takesNodes bool
	// build is given "." for an optional only argument that was left out.
	build func(args []*Expr) Expr
}

var functions = [...]function{
	{"last", 0, 0, false, func([]*Expr) Expr {
		return Expr{Type: Number, Uses: usesSize, AsNumber: func(c *Context, _ xmldoc.Node) float64 { return float64(c.Size) }}
	}},
	{"position", 0, 0, false, func([]*Expr) Expr {
		return Expr{Type: Number, Uses: usesPosition, AsNumber: func(c *Context, _ xmldoc.Node) float64 { return float64(c.Position) }}
	}},
	{"count", 1, 1, true, count},
	{"sum", 1, 1, true, sum},
	{"id", 1, 1, false, id},
	{"local-name", 0, 1, true, func(args []*Expr) Expr { return namePart(args[0], func(n *xmldoc.Name) string { return n.Local }) }},
	{"namespace-uri", 0, 1, true, func(args []*Expr) Expr { return namePart(args[0], func(n *xmldoc.Name) string { return n.Space }) }},
	{"name", 0, 1, true, func(args []*Expr) Expr { return namePart(args[0], func(n *xmldoc.Name) string { return n.Qualified }) }},
	{"string", 0, 1, false, func(args []*Expr) Expr { return Expr{Type: String, AsString: args[0].AsString} }},
	{"concat", 2, math.MaxInt, false, concat},
	{"starts-with", 2, 2, false, func(args []*Expr) Expr { return Expr{Type: Boolean, AsBool: ofTwoStrings(args, strings.HasPrefix)} }},
	{"contains", 2, 2, false, contains},
	{"substring-before", 2, 2, false, func(args []*Expr) Expr { return cut(args, false) }},
	{"substring-after", 2, 2, false, func(args []*Expr) Expr { return cut(args, true) }},
	{"substring", 2, 3, false, substring},
	{"string-length", 0, 1, false, stringLength},
	{"normalize-space", 0, 1, false, normalizeSpace},
	{"translate", 3, 3, false, translate},
	{"boolean", 1, 1, false, func(args []*Expr) Expr { return Expr{Type: Boolean, AsBool: args[0].AsBool} }},
	{"not", 1, 1, false, func(args []*Expr) Expr {
		truth := args[0].AsBool
		return Expr{Type: Boolean, AsBool: func(c *Context, n xmldoc.Node) bool { return !truth(c, n) }}
	}},
	{"true", 0, 0, false, func([]*Expr) Expr { return *boolLiteral(true) }},
	{"false", 0, 0, false, func([]*Expr) Expr { return *boolLiteral(false) }},
	{"lang", 1, 1, false, lang},
	{"number", 0, 1, false, func(args []*Expr) Expr { return Expr{Type: Number, AsNumber: args[0].AsNumber} }},
	{"floor", 1, 1, false, func(args []*Expr) Expr { return ofNumber(args[0], math.Floor) }},
	{"ceiling", 1, 1, false, func(args []*Expr) Expr { return ofNumber(args[0], math.Ceil) }},
	{"round", 1, 1, false, func(args []*Expr) Expr { return ofNumber(args[0], Round) }},
}

func coreFunction(name string) *function {
	for i := range functions {
		if functions[i].name == name {
			return &functions[i]
		}
	}
	return nil
}

// HasFunction reports whether XPath 1.0 has a function of this name.
func HasFunction(name string) bool { return coreFunction(name) != nil }

// CheckArity returns an error if a function is given too few or too many arguments.
func CheckArity(name string, given, least, most int) error {
	if least <= given && given <= most {
		return nil
	}
	wanted := fmt.Sprintf("%d to %d arguments", least, most)
	switch {
	case most == math.MaxInt:
		wanted = fmt.Sprintf("at least %d arguments", least)
	case least == 1 && most == 1:
		wanted = "1 argument"
	case least == most:
		wanted = fmt.Sprintf("%d arguments", least)
	}
	return diag.Errorf("xpath-type", "%s() takes %s, but is given %d", name, wanted, given)
}

func (f *function) compile(args []*Expr) (*Expr, error) {
	if err := CheckArity(f.name, len(args), f.least, f.most); err != nil {
		return nil, err
	}
	if f.takesNodes {
		if err := args[0].NeedNodeSet(); err != nil {
			return nil, err
		}
	}
	return Derive(f.build(args), args...), nil
}

func count(args []*Expr) Expr {
	nodes := args[0].AsNodes
	return Expr{Type: Number, AsNumber: remembering(args[0].anchor, func(c *Context, n xmldoc.Node) float64 {
		mark := c.Mark()
		size := len(nodes(c, n))
		c.Release(mark)
		return float64(size)
	})}
}

func sum(args []*Expr) Expr {
	nodes := args[0].AsNodes
	return Expr{Type: Number, AsNumber: remembering(args[0].anchor, func(c *Context, n xmldoc.Node) (total float64) {
		mark := c.Mark()
		for _, term := range nodes(c, n) {
			c.Spend(1)
			total += c.parseNumber(c.Text(term))
		}
		c.Release(mark)
		return total
	})}
}

func namePart(nodes *Expr, part func(*xmldoc.Name) string) Expr {
	first := nodes.AsFirst
	return Expr{Type: String, AsString: func(c *Context, n xmldoc.Node) string {
		n = first(c, n)
		if n.Valid() {
			return part(n.Name())
		}
		return ""
	}}
}

func ofNumber(arg *Expr, f func(float64) float64) Expr {
	number := arg.AsNumber
	return Expr{Type: Number, AsNumber: func(c *Context, n xmldoc.Node) float64 { return f(number(c, n)) }}
}

func lang(args []*Expr) Expr {
	return Expr{Type: Boolean, Uses: UsesNode | usesOutside, AsBool: func(c *Context, n xmldoc.Node) bool {
		wanted := args[0].AsString(c, n)
		for ; n.Valid(); n = c.Parent(n) {
			c.Spend(1)
			if attribute := n.Attr(xmldoc.XMLNamespace, "lang"); attribute.Valid() {
				language := attribute.Text()
				if len(language) > len(wanted) && language[len(wanted)] == '-' {
					language = language[:len(wanted)]
				}
				return strings.EqualFold(language, wanted)
			}
		}
		return false
	}}
}

func id(args []*Expr) Expr {
	return Expr{Type: NodeSet, Uses: UsesNode | usesOutside, AsNodes: func(c *Context, n xmldoc.Node) []xmldoc.Node {
		value := args[0].AsValue(c, n)
		elements, mark := c.identified(c.Root(n)), c.Mark()
		for text := range value.Strings(c) {
			for word := range strings.FieldsSeq(text) {
				c.Spend(2)
				if elements[word].Valid() {
					c.push(elements[word])
				}
			}
		}
		return c.Sorted(mark)
	}}
}

// identified returns a document's elements by the attributes that its DOCTYPE declares as IDs.
func (c *Context) identified(document xmldoc.Node) map[string]xmldoc.Node {
	elements, known := c.identifiers[document]
	if known {
		return elements
	}
	elements = map[string]xmldoc.Node{}
	for n := document; n.Valid(); n = nextElementWithin(document, n) {
		c.Spend(1)
		for attribute := range n.Attributes() {
			if attribute.Flags()&xmldoc.Identifier != 0 && !elements[attribute.Text()].Valid() {
				elements[attribute.Text()] = n
			}
		}
	}
	if c.identifiers == nil {
		c.identifiers = map[xmldoc.Node]map[string]xmldoc.Node{}
	}
	c.identifiers[document] = elements
	return elements
}
