package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

func (b *builder) globalElement(def *definition) *Element {
	b.once(def, func() {
		fallback := builtinType("anyType")
		if group := token(def.node, "substitutionGroup"); group != "" {
			if space, local, ok := b.qualifiedName(def.unit, def.node, group); ok {
				if head := b.find(def.unit, def.node, elementSymbol, space, local); head != nil {
					fallback = b.globalElement(head).Type
					if head.done {
						def.head = head
					}
				}
			}
		}
		def.built.element = b.element(def.unit, def.node, def.locate(def.node.Span()), def.name, fallback)
	})
	if def.built.element == nil {
		return &Element{Name: def.name, Type: b.faultyType(), Schema: b.schema}
	}
	return def.built.element
}

// localElement returns what an xs:element inside a group declares or refers to, or nil after an error.
func (b *builder) localElement(u unit, n xmldoc.Node, at diag.Location) *Element {
	if token(n, "ref") == "" {
		return b.element(u, n, at, b.declaredName(u, n, u.localSpace(n, u.elementForm)), builtinType("anyType"))
	}
	def := b.refer(u, n, elementSymbol)
	if def == nil {
		return nil
	}
	global := b.globalElement(def)
	record, field := u.annotation(n, "recordInfo"), u.annotation(n, "fieldInfo")
	if record == nil && field == nil {
		return global
	}
	e := new(*global)
	e.Record = record.over(global.Record)
	e.Field = field.over(global.Field)
	b.references = append(b.references, [2]*Element{e, global})
	return e
}

// localSpace returns the namespace of a local element or attribute.
func (u unit) localSpace(n xmldoc.Node, formDefault string) string {
	if cmp.Or(token(n, "form"), formDefault) == "qualified" {
		return u.space
	}
	return ""
}

func (b *builder) element(u unit, n xmldoc.Node, at diag.Location, name *xmldoc.Name, fallback *Type) *Element {
	e := &Element{
		Name: name, Type: b.declaredType(u, n, fallback), Default: optional(n, "default"), Fixed: optional(n, "fixed"),
		Nillable: isTrue(token(n, "nillable")), Abstract: isTrue(token(n, "abstract")),
		Location: at, Schema: b.schema, blocked: u.blocked(n),
	}
	var room [4]xmldoc.Node
	infos := appendAppInfos(room[:0], n)
	e.Record = u.annotationAmong(infos, "recordInfo").over(e.Type.record)
	e.Field = u.annotationAmong(infos, "fieldInfo").over(e.Type.field)
	e.BodyXPath = trimSpace(e.Record.text("body_xpath"))
	e.Promotions = b.promotions(u, infos)
	for child := range n.Elements() {
		switch child.Name().Local {
		case "key", "keyref", "unique":
			e.constraints = append(e.constraints, b.constraint(u, child))
		}
	}
	return e
}

func (u unit) blocked(n xmldoc.Node) (set derivation) {
	words := u.blockDefault
	if own := optional(n, "block"); own != nil {
		words = *own
	}
	for _, word := range strings.Fields(words) {
		switch word {
		case "extension":
			set |= byExtension
		case "restriction":
			set |= byRestriction
		case "substitution":
			set |= bySubstitution
		case "#all":
			set |= byExtension | byRestriction | bySubstitution
		}
	}
	return set
}

// attributeSet is what a type or an attribute group says about attributes.
type attributeSet struct {
	declared   []*Attribute
	prohibited []xmldoc.ID
	wildcard   *Wildcard
}

func (s *attributeSet) add(a *Attribute) {
	if i := slices.IndexFunc(s.declared, func(other *Attribute) bool { return other.Name.ID == a.Name.ID }); i >= 0 {
		s.declared[i] = a
	} else {
		s.declared = append(s.declared, a)
	}
}

// attributes collects the attribute, attributeGroup and anyAttribute children of parent.
func (b *builder) attributes(u unit, parent xmldoc.Node) (set attributeSet) {
	for n := range parent.Elements() {
		switch n.Name().Local {
		case "attribute":
			a := b.localAttribute(u, n)
			switch use := token(n, "use"); {
			case a == nil:
			case use == "prohibited":
				set.prohibited = append(set.prohibited, a.Name.ID)
			case use == "" || use == "optional" || use == "required":
				a.Required = use == "required"
				set.add(a)
			default:
				b.fail(u, n, invalid("use cannot be %q", use).Hintf("write optional, required or prohibited"))
			}
		case "attributeGroup":
			if def := b.refer(u, n, attributeGroupSymbol); def != nil {
				b.once(def, func() { def.built.attributes = b.attributes(def.unit, def.node) })
				for _, a := range def.built.attributes.declared {
					set.add(a)
				}
				set.wildcard = set.wildcard.combine(def.built.attributes.wildcard, both)
			}
		case "anyAttribute":
			set.wildcard = b.wildcard(u, n).combine(set.wildcard, both)
		}
	}
	return set
}

func (b *builder) wildcard(u unit, n xmldoc.Node) *Wildcard {
	namespaces, process := "##any", cmp.Or(token(n, "processContents"), "strict")
	if own := optional(n, "namespace"); own != nil {
		namespaces = *own
	}
	if !hasWord("strict lax skip ", process) {
		b.fail(u, n, invalid("processContents cannot be %q", process).Hintf("write strict, lax or skip"))
	}
	return newWildcard(namespaces, process, u.space)
}

func (b *builder) globalAttribute(def *definition) *Attribute {
	b.once(def, func() { def.built.attribute = b.attribute(def.unit, def.node, def.name) })
	return def.built.attribute
}

// localAttribute returns a fresh Attribute for what n declares or refers to, or nil after an error.
func (b *builder) localAttribute(u unit, n xmldoc.Node) *Attribute {
	if token(n, "ref") == "" {
		return b.attribute(u, n, b.declaredName(u, n, u.localSpace(n, u.attributeForm)))
	}
	var global *Attribute
	prefix, local := splitQName(token(n, "ref"))
	if space, _ := n.LookupPrefix(prefix); space == xmldoc.XMLNamespace {
		global = &Attribute{Name: xmldoc.NewName(xmldoc.XMLNamespace, "xml", local), Type: xmlAttributeType(local)}
	} else if def := b.refer(u, n, attributeSymbol); def != nil {
		global = b.globalAttribute(def)
	}
	if global == nil {
		return nil
	}
	return &Attribute{
		Name: global.Name, Type: global.Type, Location: u.locate(n.Span()), Field: u.annotation(n, "fieldInfo").over(global.Field),
		Default: cmp.Or(optional(n, "default"), global.Default), Fixed: cmp.Or(optional(n, "fixed"), global.Fixed),
	}
}

func (b *builder) attribute(u unit, n xmldoc.Node, name *xmldoc.Name) *Attribute {
	t := b.simpleOnly(u, n, b.declaredType(u, n, builtinType("anySimpleType")))
	return &Attribute{
		Name: name, Type: t, Default: optional(n, "default"), Fixed: optional(n, "fixed"),
		Field: u.annotation(n, "fieldInfo").over(t.field), Location: u.locate(n.Span()),
	}
}

// declaredType returns the type that a declaration names or holds.
func (b *builder) declaredType(u unit, n xmldoc.Node, fallback *Type) *Type {
	name, inline := token(n, "type"), firstChild(n, "complexType simpleType ")
	switch {
	case name != "" && inline.Valid():
		b.fail(u, n, invalid("%s has both a type attribute and a type of its own", token(n, "name")).Hintf("remove one of them"))
		return b.faultyType()
	case name != "":
		return b.typeNamed(u, n, name, false)
	case inline.Valid():
		return b.newType(u, inline, nil)
	}
	return fallback
}

// faultyType stands in for a type after the error that was just reported.
func (b *builder) faultyType() *Type { return faulty(b.lastFault) }

func faulty(fault *diag.Diagnostic) *Type {
	t := *builtinType("anySimpleType")
	t.fault = fault
	return &t
}
