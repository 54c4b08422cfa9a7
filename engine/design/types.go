package design

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/infer/datatype"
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

// restrictions returns those that lead from a field's type to a built-in one, the field's own first.
func (n *Node) restrictions() []*xmledit.Element {
	var chain []*xmledit.Element
	definition := cmp.Or(n.declaration.Child(xsd, "simpleType"), n.schema.lookUp(n.declaration, "type"))
	for {
		restriction := definition.Child(xsd, "restriction")
		if restriction == nil || slices.Contains(chain, restriction) {
			return chain
		}
		chain = append(chain, restriction)
		definition = n.schema.lookUp(restriction, "base")
	}
}

func (n *Node) isDate() bool {
	name := n.typeName()
	for _, restriction := range n.restrictions() {
		_, name = restriction.Resolve(restriction.Get("base"))
	}
	return slices.Contains([]string{"date", "time", "dateTime", "gYear", "gYearMonth", "gMonth", "gMonthDay", "gDay"}, name)
}

// checkMayRetype refuses another type to an element that XSD binds to the type of others.
func (n *Node) checkMayRetype() error {
	switch {
	case n.declaration.Get("substitutionGroup") != "" || n.hasSubstitutes():
		return fmt.Errorf("%s is in a substitution group, whose types must derive from one another", n.Name())
	case !n.IsRoot() && n.hasNamesakeIn(n.Owner(), n.Name()):
		return fmt.Errorf("XSD wants every %s in %s to have the same type; rename this one first", n.Name(), n.Owner().Name())
	}
	return nil
}

func (n *Node) hasSubstitutes() bool {
	for _, definition := range n.schema.definitions {
		if n.schema.lookUp(definition, "substitutionGroup") == n.declaration {
			return true
		}
	}
	return false
}

// checkMaxLength refuses a greatest length that the type's other limits contradict.
func (n *Node) checkMaxLength(value string) error {
	most, _ := strconv.Atoi(value)
	for _, restriction := range n.restrictions() {
		for facet := range restriction.Named(xsd, "length", "minLength", "maxLength", "enumeration") {
			limit, _ := strconv.Atoi(strings.TrimSpace(facet.Get("value")))
			switch facet.Local {
			case "enumeration":
				limit = utf8.RuneCountInString(facet.Get("value"))
			case "maxLength":
				if restriction != n.restriction() && limit < most {
					return fmt.Errorf("the type of %s already allows at most %d characters", n.Name(), limit)
				}
				continue
			case "length":
				return fmt.Errorf("the type of %s has a length that is fixed at %d", n.Name(), limit)
			}
			if limit > most {
				return fmt.Errorf("the type of %s needs room for %d characters", n.Name(), limit)
			}
		}
	}
	return nil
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

// GuessDateFormat gives a flat file's date the format of some of its values, unless it has one.
// If several formats fit and read them differently, it only names those.
func (n *Node) GuessDateFormat(values []string) {
	if !n.schema.IsFlat() || !n.isDate() || n.annotated(DateFormat) != "" {
		return
	}
	switch formats := datatype.DateFormats(n.typeName(), values); {
	case len(formats) > 1:
		n.schema.notef("The values of %s could be %s, so choose its date format.", n.Name(), strings.Join(formats, " or "))
	case len(formats) == 1 && formats[0] != "":
		n.annotate(DateFormat, formats[0])
		n.schema.notef("The date format %s was taken from the values of %s.", formats[0], n.Name())
	}
}

func (n *Node) facet(name string) string { return n.restriction().Child(xsd, name).Get("value") }

// setFacet limits a field's values. A field of a named type gets a type of its own, which restricts that one.
func (n *Node) setFacet(name, value string) error {
	d, restriction := n.declaration, n.restriction()
	facet := restriction.Child(xsd, name)
	if name == "maxLength" && value != "" {
		if err := n.checkMaxLength(value); err != nil {
			return err
		}
	}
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
	addXSD(restriction, nil, name, "value", value)
	return nil
}
