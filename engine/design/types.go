package design

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmledit"
)

// restriction returns the xs:restriction of a field's own simple type, or nil.
func (n *Node) restriction() *xmledit.Element {
	return n.declaration.Child(xsd, "simpleType").Child(xsd, "restriction")
}

// typeName returns a built-in type's local name, or any other type's name as written.
func (n *Node) typeName() string {
	written := cmp.Or(n.declaration.Get("type"), n.restriction().Get("base"))
	space, local := n.declaration.Resolve(written)
	switch {
	case written == "" && n.declaration.Child(xsd, "simpleType") != nil:
		return "(list or union)"
	case written == "" && n.IsLeaf():
		return "(any)"
	case space == xsd:
		return local
	}
	return written
}

func (n *Node) isDate() bool {
	name := n.typeName()
	// A named type has its built-in one at the end of a chain, which a broken schema may close to a loop.
	definition := cmp.Or(n.declaration.Child(xsd, "simpleType"), n.schema.lookUp(n.declaration, "type"))
	for range 16 {
		restriction := definition.Child(xsd, "restriction")
		if restriction == nil {
			break
		}
		_, name = restriction.Resolve(restriction.Get("base"))
		definition = n.schema.lookUp(restriction, "base")
	}
	return slices.Contains([]string{"date", "time", "dateTime", "gYear", "gYearMonth", "gMonth", "gMonthDay", "gDay"}, name)
}

// setType gives a field a built-in type. Limits that were stated for the old type go with it.
func (n *Node) setType(builtin string) {
	d := n.declaration
	if own := d.Child(xsd, "simpleType"); own != nil {
		var facets []string
		for _, facet := range slices.Collect(own.All())[1:] {
			if facet.Get("value") != "" && !slices.Contains(facets, facet.Local) {
				facets = append(facets, facet.Local)
			}
		}
		if len(facets) > 0 {
			n.schema.notef("The limits of the old type went with it: %s.", strings.Join(facets, ", "))
		}
		own.Remove()
	}
	d.Set("type", xmledit.Qualify(d.Prefix, builtin))
	if !n.isDate() {
		n.annotate(DateFormat, "")
	}
	if property := n.Property(); property != "" {
		n.schema.notef("The property %s keeps the type that its property schema gives it.", property)
	}
}

func (n *Node) facet(name string) string { return n.restriction().Child(xsd, name).Get("value") }

// setFacet limits a field's values. A field of a named type gets a type of its own, which restricts that one.
func (n *Node) setFacet(name, value string) error {
	d, restriction := n.declaration, n.restriction()
	facet := restriction.Child(xsd, name)
	switch {
	case value == "":
		facet.Remove()
		return nil
	case facet != nil:
		facet.Set("value", value)
		return nil
	case restriction == nil && d.Child(xsd, "simpleType") != nil:
		return fmt.Errorf("%s is a list or a union, whose limits are set in the text", n.Name())
	case strings.HasPrefix(n.typeName(), "any"):
		return fmt.Errorf("%s may hold anything, so give it a type before a limit", n.Name())
	case restriction == nil:
		own := addXSD(d, d.Child(xsd, identityConstraints...), "simpleType")
		restriction = addXSD(own, nil, "restriction", "base", cmp.Or(d.Get("type"), xmledit.Qualify(d.Prefix, "string")))
		d.Unset("type")
	}
	if name == "maxLength" && restriction.Child(xsd, "length") != nil {
		return fmt.Errorf("%s has a length that is fixed at %s", n.Name(), n.facet("length"))
	}
	addXSD(restriction, nil, name, "value", value)
	return nil
}
