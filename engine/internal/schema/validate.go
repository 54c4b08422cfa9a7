package schema

import (
	"cmp"
	"slices"
	"sync"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/hoststack"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Validator checks documents against a schema. It is for one goroutine, and once warm it
// allocates nothing for a valid document.
//
// It walks the document and the content models together. XSD demands that each child's name alone says which particle
// takes it, so matching is greedy and never goes back. Only where that fails does exactMatch try every way,
// to tell a true error from an unlucky count, and to say what was expected.
type Validator struct {
	checker
	identities

	schema *Schema
	others []*Validator
	errors diag.List
	depth  int
	// taken marks the members of the xs:all groups that are being matched.
	taken []bool
}

// NewValidator returns a validator for the schema. The others declare what its wildcards may hold, such as an envelope's messages.
func (s *Schema) NewValidator(others ...*Schema) *Validator {
	v := &Validator{schema: s}
	for _, other := range others {
		v.others = append(v.others, other.NewValidator())
	}
	return v
}

// Validate checks an element, or a document's root, against the global element of its name.
// The errors, in document order, are pending at the spans of their nodes.
func (v *Validator) Validate(root xmldoc.Node) diag.List {
	if root.Kind() == xmldoc.Document {
		root = root.FirstElement()
	}
	v.errors, v.scratch = nil, v.scratch[:0]
	if e := v.schema.elements[root.Name().ID]; e != nil {
		v.element(root, e)
		v.finishIdentities()
	} else {
		v.unknownRoot(root)
	}
	if len(v.errors) > 1 {
		slices.SortStableFunc(v.errors, func(a, b *diag.Diagnostic) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	}
	return v.errors
}

func (v *Validator) isFull() bool { return len(v.errors) >= maxErrors }

// report places an error at a node, with a note of where the schema says otherwise.
func (v *Validator) report(n xmldoc.Node, declared diag.Location, problem *diag.Diagnostic) {
	if v.isFull() {
		return
	}
	if n.Span().End == 0 && n.Kind() > xmldoc.Element {
		n = n.Parent()
	}
	if declared.File != "" {
		problem.Notef("schema", declared, "")
	}
	v.errors = append(v.errors, problem.At(n.Span()))
}

// element checks an element against its declaration. The xsi attributes go first, since they choose the type
// and say whether there is content at all.
func (v *Validator) element(n xmldoc.Node, e *Element) {
	if v.isFull() {
		return
	}
	t, isNil, hasAttributes := e.Type, false, false
	for attribute := range n.Attributes() {
		name := attribute.Name()
		switch {
		case name.Space != xmldoc.InstanceNamespace:
			hasAttributes = true
		case name.Local == "type":
			t = v.namedType(attribute, e)
		case name.Local == "nil":
			isNil = v.isNil(attribute, e)
		case name.Local != "schemaLocation" && name.Local != "noNamespaceSchemaLocation":
			v.strayAttribute(attribute, e.Type, e)
		}
	}
	if t == nil {
		return
	}
	if t.fault != nil || t.Abstract || e.Abstract {
		v.unusable(n, e, t)
		return
	}
	if len(e.constraints) > 0 {
		v.inForce = append(v.inForce, e.constraints...)
	}
	if hasAttributes || t.required > 0 {
		v.attributes(n, t, e)
	}
	switch {
	case isNil:
		if n.FirstElement().Valid() || n.Text() != "" {
			v.report(n, e.Location, invalidContent("%s is nil, and so must be empty", pathOf(n)))
		}
	case t.text != nil:
		v.simpleContent(n, t, e)
	default:
		v.complexContent(n, t, e)
	}
	if len(e.constraints) > 0 {
		v.checkConstraints(n, e)
		v.inForce = v.inForce[:len(v.inForce)-len(e.constraints)]
	}
}

// namedType returns the type that xsi:type names, or nil after an error.
func (v *Validator) namedType(attribute xmldoc.Node, e *Element) *Type {
	n, written := attribute.Parent(), trimSpace(attribute.Text())
	name, ok := parseQName(written, n)
	t := v.schema.types[[2]string{name.fraction, name.text}]
	if name.fraction == XSDNamespace {
		t = builtinType(name.text)
	}
	switch {
	case !ok:
		v.report(attribute, diag.Location{}, invalidAttribute("the xsi:type of %s is %q, which is not a name with a declared prefix", pathOf(n), diag.Value(written)))
	case t == nil:
		v.report(attribute, e.Location, invalidAttribute("the xsi:type of %s is %s in %s, which the schema does not define", pathOf(n), diag.Value(name.text), describeSpace(name.fraction)).
			Hintf("%s", typeChoices(e.Type)))
	case t.fault == nil && !t.derivesFrom(e.Type, e.blocked|e.Type.block):
		v.report(attribute, e.Location, invalidAttribute("the xsi:type of %s is %s, which cannot stand for the element's own type", pathOf(n), diag.Value(written)).
			Hintf("%s", typeChoices(e.Type)))
	default:
		return t
	}
	return nil
}

func (v *Validator) isNil(attribute xmldoc.Node, e *Element) bool {
	flag, ok := parseBoolean(trimSpace(attribute.Text()))
	switch {
	case !e.Nillable:
		v.report(attribute, e.Location, invalidAttribute("%s has xsi:nil, but is not nillable", pathOf(attribute.Parent())).
			Hintf(`remove the attribute, or declare the element nillable="true"`))
	case !ok:
		v.report(attribute, diag.Location{}, invalidAttribute("xsi:nil on %s must be true or false", pathOf(attribute.Parent())))
	case flag.number == 1 && e.Fixed != nil:
		v.report(attribute, e.Location, invalidAttribute("%s has a fixed value, and so cannot be nil", pathOf(attribute.Parent())))
	}
	return flag.number == 1
}

func (v *Validator) attributes(n xmldoc.Node, t *Type, e *Element) {
	required, next := 0, 0
	for attribute := range n.Attributes() {
		name := attribute.Name()
		if i := t.attributeIndex(name.ID, next); i >= 0 {
			declared := t.Attributes[i]
			next = i + 1
			if declared.Required {
				required++
			}
			v.text(attribute, attribute.Text(), declared.Type, declared.Fixed, &declared.Location)
		} else if name.Space != xmldoc.InstanceNamespace {
			v.undeclaredAttribute(attribute, t, e)
		}
	}
	if required == t.required {
		return
	}
	for _, declared := range t.Attributes {
		if declared.Required && !n.Attr(declared.Name.Space, declared.Name.Local).Valid() {
			v.report(n, declared.Location, invalidAttribute("%s lacks the required attribute %s", pathOf(n), declared.Name.Local))
		}
	}
}

// attributeIndex searches from a likely place, since attributes mostly come in the schema's order.
func (t *Type) attributeIndex(id xmldoc.ID, likely int) int {
	if likely < len(t.Attributes) && t.Attributes[likely].Name.ID == id {
		return likely
	}
	return slices.IndexFunc(t.Attributes, func(a *Attribute) bool { return a.Name.ID == id })
}

func (v *Validator) undeclaredAttribute(attribute xmldoc.Node, t *Type, e *Element) {
	name, process := attribute.Name(), ""
	if t.isAnyType() {
		process = "lax"
	} else if t.AnyAttribute != nil && t.AnyAttribute.Allows(name.Space) {
		process = t.AnyAttribute.Process
	}
	switch global := v.schema.attributes[name.ID]; {
	case process == "skip":
	case process != "" && global != nil:
		v.text(attribute, attribute.Text(), global.Type, global.Fixed, &global.Location)
	case process == "lax":
	case name.Space == xmldoc.XMLNamespace && hasWord("lang space base ", name.Local): // .NET allows these anywhere
		v.text(attribute, attribute.Text(), xmlAttributeType(name.Local), nil, &diag.Location{})
	default:
		v.strayAttribute(attribute, t, e)
	}
}

func (v *Validator) simpleContent(n xmldoc.Node, t *Type, e *Element) {
	if child := n.FirstElement(); child.Valid() {
		v.report(child, e.Location, invalidContent("%s holds the element %s, but may hold only text", pathOf(n), child.Name().Local))
		return
	}
	text := n.Text()
	if text == "" {
		if implied := cmp.Or(e.Fixed, e.Default); implied != nil {
			text = *implied
		}
	}
	v.text(n, text, t, e.Fixed, &e.Location)
}

// text checks the value of an element or attribute.
func (v *Validator) text(n xmldoc.Node, text string, t *Type, fixed *string, declared *diag.Location) {
	if t.text.plain && fixed == nil && len(v.inForce) == 0 {
		return
	}
	parsed, result := v.check(t.text, text, n)
	if result != accepted {
		v.badValue(n, text, t.text, result, *declared)
		return
	}
	if fixed != nil && *fixed != text {
		if wanted, _ := v.check(t.text, *fixed, n); wanted != parsed {
			v.report(n, *declared, diag.Errorf("invalid-value", "%s is %s, but is fixed at %q", pathOf(n), shown(text), *fixed))
		}
	}
	v.noteValue(n, t.text, parsed)
}

func (v *Validator) complexContent(n xmldoc.Node, t *Type, e *Element) {
	if !t.Mixed && t.Complex {
		for child := n.FirstChild(); child.Valid(); child = child.NextSibling() {
			// As in .NET, a type with no content at all refuses white space too.
			if child.Kind() == xmldoc.Text && (trimSpace(child.Text()) != "" || t.Content == nil || t.Content.isBare()) {
				v.strayText(child, e)
				break
			}
		}
	} else if e.Fixed != nil && n.Text() != "" {
		v.text(n, n.Text(), builtinType("string"), e.Fixed, &e.Location)
	}
	child, ok := n.FirstElement(), true
	switch {
	case t.isAnyType():
		v.laxChildren(n)
		return
	case t.Content != nil:
		child, ok = v.match(t.Content, child)
	}
	if !ok || child.Valid() {
		v.matchExactly(n, t, e, child)
	}
}

// isBare reports whether the particle is a group with nothing in it.
func (p *Particle) isBare() bool { return !p.isLeaf() && len(p.Children) == 0 }

// match validates the siblings from child on that a particle takes, always taking as many as it can.
// It returns the first that is left.
func (v *Validator) match(p *Particle, child xmldoc.Node) (xmldoc.Node, bool) {
	count, ok := 0, true
	for ; ok && count < p.Max && child.Valid(); count++ {
		if p.Kind == ElementParticle {
			e := p.Element.standIn(child.Name())
			if e == nil {
				break
			}
			v.element(child, e)
			child = child.NextElement()
		} else if p.starts(child.Name()) {
			child, ok = v.matchOnce(p, child)
		} else {
			break
		}
	}
	return child, ok && (count >= p.Min || p.mayBeEmpty)
}

// matchOnce takes one occurrence of a wildcard or a group, which is known to start with child.
func (v *Validator) matchOnce(p *Particle, child xmldoc.Node) (next xmldoc.Node, ok bool) {
	v.enter()
	ok = true
	switch p.Kind {
	case Any:
		v.wildcardElement(child, p.Wildcard.Process, p.Location)
		child = child.NextElement()
	case Choice:
		child, ok = v.match(p.Children[p.branchFor(child.Name())], child)
	case All:
		child, ok = v.matchAll(p, child)
	default:
		for _, part := range p.Children {
			child, ok = v.match(part, child)
			if !ok {
				break
			}
		}
	}
	v.depth--
	return child, ok
}

func (v *Validator) enter() {
	v.depth++
	hoststack.Descend(v.depth)
}

// matchAll takes the members of an xs:all in any order, each at most once.
func (v *Validator) matchAll(p *Particle, child xmldoc.Node) (next xmldoc.Node, ok bool) {
	base := len(v.taken)
	v.taken = append(v.taken, make([]bool, len(p.Children))...)
	ok = true
	for ok && child.Valid() {
		i := p.branchFor(child.Name())
		if i < 0 || v.taken[base+i] {
			break
		}
		v.taken[base+i] = true
		child, ok = v.match(p.Children[i], child)
	}
	for i, member := range p.Children {
		ok = ok && (v.taken[base+i] || member.optional())
	}
	v.taken = v.taken[:base]
	return child, ok
}

func (v *Validator) wildcardElement(n xmldoc.Node, process string, declared diag.Location) {
	other := slices.IndexFunc(v.others, func(other *Validator) bool { return other.schema.elements[n.Name().ID] != nil })
	switch e := v.schema.elements[n.Name().ID]; {
	case process == "skip", v.isFull():
	case e != nil:
		v.element(n, e)
	case other >= 0:
		v.errors = append(v.errors, v.others[other].Validate(n)...)
	case process == "lax" || n.Attr(xmldoc.InstanceNamespace, "type").Valid():
		v.element(n, undeclaredElement())
	default:
		v.report(n, declared, invalidContent("%s, in %s, stands for a strict xs:any but is not declared", pathOf(n), describeSpace(n.Name().Space)).
			Hintf(`import the schema that declares it, or give xs:any processContents="lax"`))
	}
}

var undeclaredElement = sync.OnceValue(func() *Element { return &Element{Type: builtinType("anyType"), Nillable: true} })

func (v *Validator) laxChildren(n xmldoc.Node) {
	v.enter()
	for child := range n.Elements() {
		v.wildcardElement(child, "lax", diag.Location{})
	}
	v.depth--
}
