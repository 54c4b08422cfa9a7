package schema

import (
	"cmp"
	"slices"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// typeSource is where a complex type that waits to be filled in is written.
type typeSource struct {
	unit
	node    xmldoc.Node
	filling bool
}

// typeNamed resolves a type's QName. As a base, a redefined type's own name means the original.
func (b *builder) typeNamed(u unit, n xmldoc.Node, name string, isBase bool) *Type {
	space, local, ok := b.qualifiedName(u, n, name)
	if !ok {
		return b.faultyType()
	}
	if t := builtinType(local); t != nil && space == XSDNamespace {
		return t
	}
	def := b.find(u, n, typeSymbol, space, local)
	if def == nil {
		return b.faultyType()
	}
	if isBase {
		def = def.seenFrom(n)
	}
	return b.namedType(def)
}

func (b *builder) namedType(def *definition) *Type {
	b.once(def, func() { def.built.typ = b.newType(def.unit, def.node, def.name) })
	if def.built.typ == nil {
		return b.faultyType()
	}
	return def.built.typ
}

// newType builds a simple type at once, and queues a complex one.
func (b *builder) newType(u unit, n xmldoc.Node, name *xmldoc.Name) *Type {
	t := &Type{Name: name, Location: u.locate(n.Span()), record: u.annotation(n, "recordInfo"), field: u.annotation(n, "fieldInfo")}
	if n.Name().Local == "simpleType" {
		t.fault = b.faultIn(func() { b.fillSimple(u, n, t) })
		return t
	}
	t.Complex = true
	t.Abstract = isTrue(token(n, "abstract"))
	t.block = u.blocked(n)
	b.unfilled[t] = typeSource{unit: u, node: n}
	b.queue = append(b.queue, t)
	return t
}

// drain fills in the queued complex types, and those that they queue in turn.
func (b *builder) drain() {
	for ; len(b.queue) > 0; b.queue = b.queue[1:] {
		b.fill(b.queue[0])
	}
}

// fill completes a complex type, and reports whether it can serve as a base.
func (b *builder) fill(t *Type) bool {
	source, waiting := b.unfilled[t]
	switch {
	case !waiting:
		if t.fault != nil {
			b.report(t.fault)
		}
		return true
	case source.filling:
		b.fail(source.unit, source.node, circular("type", t.Name.Local))
		return false
	case !b.descend(source.unit, source.node):
		return false
	}
	b.unfilled[t] = typeSource{source.unit, source.node, true}
	t.fault = b.faultIn(func() { b.fillComplex(source.unit, source.node, t) })
	delete(b.unfilled, t)
	b.depth--
	return true
}

// fillComplex fills in the base first, since content and attributes are inherited from it.
func (b *builder) fillComplex(u unit, n xmldoc.Node, t *Type) {
	t.Mixed = isTrue(token(n, "mixed"))
	t.Base = builtinType("anyType")
	t.derivedBy = byRestriction
	body := n
	if content := firstChild(n, "simpleContent complexContent "); content.Valid() {
		body = firstChild(content, "extension restriction ")
		if !body.Valid() || token(body, "base") == "" {
			b.fail(u, content, invalid("%s names no base type", content.Name().Qualified).Hintf(`put <xs:extension base="…"> inside it`))
			return
		}
		base := b.typeNamed(u, body, token(body, "base"), true)
		if !b.fill(base) {
			return
		}
		t.Base = base
		if body.Name().Local == "extension" {
			t.derivedBy = byExtension
		}
		t.Mixed = isTrue(cmp.Or(token(content, "mixed"), token(n, "mixed")))
		t.SimpleContent = content.Name().Local == "simpleContent" || base.SimpleContent
	}
	if t.SimpleContent {
		b.fillSimpleContent(u, body, t)
	} else {
		b.fillContent(u, body, t)
	}
	b.fillAttributes(u, body, t)
}

func (b *builder) fillSimpleContent(u unit, body xmldoc.Node, t *Type) {
	base := t.Base
	if inline := firstChild(body, "simpleType "); inline.Valid() {
		base = b.newType(u, inline, nil)
	}
	if base.text == nil && (base.Mixed || !base.Complex) {
		base = builtinType("anySimpleType")
	}
	if base.text == nil {
		b.fail(u, body, invalid("simple content cannot derive from %s, which holds elements", token(body, "base")).Hintf("use xs:complexContent"))
		base = b.faultyType()
	}
	t.Builtin = base.Builtin
	t.text = b.restrict(u, body, base.text)
	t.Mixed = false
}

// fillContent builds the content model. An extension's comes after its base's, while a restriction's replaces it.
func (b *builder) fillContent(u unit, body xmldoc.Node, t *Type) {
	for n := range body.Elements() {
		if !hasWord(groupWords, n.Name().Local) {
			continue
		}
		if t.Content != nil {
			b.fail(u, n, invalid("a type can have only one sequence, choice, all or group").Hintf("put both inside one xs:sequence"))
		}
		t.Content = b.particle(u, n)
	}
	if t.derivedBy != byExtension {
		return
	}
	inherited := t.Base.Content
	if t.Base.isAnyType() && t.Content == nil {
		inherited = anyContent()
	}
	t.Mixed = t.Mixed || t.Content == nil && (t.Base.Mixed || t.Base.isAnyType())
	if t.Content == nil {
		t.Content = inherited
	} else if inherited != nil {
		t.Content = b.measured(u, body, &Particle{Kind: Sequence, Min: 1, Max: 1, Children: []*Particle{inherited, t.Content}, Location: t.Content.Location})
	}
}

func (b *builder) fillAttributes(u unit, body xmldoc.Node, t *Type) {
	own := b.attributes(u, body)
	all := attributeSet{declared: slices.Clone(t.Base.Attributes)}
	t.AnyAttribute = own.wildcard
	if t.derivedBy == byExtension {
		t.AnyAttribute = own.wildcard.combine(t.Base.AnyAttribute, either)
	} else {
		all.declared = slices.DeleteFunc(all.declared, func(a *Attribute) bool { return slices.Contains(own.prohibited, a.Name.ID) })
	}
	for _, a := range own.declared {
		all.add(a)
	}
	t.Attributes = all.declared
	for _, a := range t.Attributes {
		if a.Required {
			t.required++
		}
	}
}

func (t *Type) isAnyType() bool { return t.Builtin == "anyType" }

// derivesFrom reports whether t is base, or comes from it by no blocked step.
func (t *Type) derivesFrom(base *Type, blocked derivation) bool {
	if base.text != nil && !base.Complex && slices.Contains(base.text.members, t.text) {
		return true
	}
	for ; t != nil; t = t.Base {
		if t == base {
			return true
		}
		if t.derivedBy&blocked != 0 {
			return false
		}
	}
	return false
}

// family returns t and every type that derives from it.
func (t *Type) family() []*Type {
	family := []*Type{t}
	for i := 0; i < len(family); i++ {
		family = append(family, family[i].Derived...)
	}
	return family
}

// concrete returns the types that an element declared with t can have.
func (t *Type) concrete() []*Type {
	return slices.DeleteFunc(t.family(), func(t *Type) bool { return t.Abstract })
}
