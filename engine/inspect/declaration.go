package inspect

import (
	"cmp"
	"iter"
	"slices"

	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Declaration is what a schema says about a node.
type Declaration struct {
	Location Location
	// Type is the nearest built-in type of its text, or "".
	Type string
	// Annotations are the attributes of its recordInfo or fieldInfo.
	Annotations map[string]string
	// Repeats says that the element may occur more than once in its parent.
	Repeats bool

	content *schema.Type
	// members is nil until one is looked for.
	members map[xmldoc.ID]member
}

// Declarations returns the declaration of each of a message's nodes, or nil where no schema of the run has one.
// Nodes that share a declaration get the same pointer.
func (m *Message) Declarations() []*Declaration {
	if m.declarations != nil {
		return m.declarations
	}
	m.declarations = make([]*Declaration, len(m.Nodes))
	for i := range m.Nodes {
		var parent *Declaration
		if m.Nodes[i].Parent >= 0 {
			parent = m.declarations[m.Nodes[i].Parent]
		}
		m.declarations[i] = m.declarationIn(parent, &m.Nodes[i])
	}
	return m.declarations
}

// DeclarationOf returns one of Declarations, without working out the others.
func (m *Message) DeclarationOf(node int) *Declaration {
	if node < 0 {
		return nil
	}
	return m.declarationIn(m.DeclarationOf(m.Nodes[node].Parent), &m.Nodes[node])
}

// declarationIn returns a node's declaration, given its parent's or nil.
func (m *Message) declarationIn(parent *Declaration, n *Node) *Declaration {
	if n.Kind > Attribute {
		return nil
	}
	run := m.stage.run
	if d := run.declareInside(parent, n.node); d != nil {
		return d
	}
	// An envelope or a group holds whole messages, which have schemas of their own.
	if n.Parent < 0 || n.Kind == Record {
		return run.declare(m.stage.root(n.node.Name().ID))
	}
	return nil
}

// root finds a root element in the schemas of this stage, else in those after it, else in those before.
func (s *Stage) root(id xmldoc.ID) *schema.Element {
	stages := s.run.Stages
	for _, stage := range slices.Concat(stages[s.plan.Index:], stages[:s.plan.Index]) {
		for _, root := range stage.plan.Roots {
			if found := root.Schema.Root(id); found != nil {
				return found
			}
		}
	}
	return nil
}

// member is an element that a type holds.
type member struct {
	element *schema.Element
	repeats bool
}

// declareInside returns the declaration of a child or an attribute, or nil if the parent is nil or has none such.
func (r *Run) declareInside(parent *Declaration, n xmldoc.Node) *Declaration {
	if parent == nil {
		return nil
	}
	id := n.Name().ID
	if n.Kind() == xmldoc.Attribute {
		return r.declareAttribute(parent.content, id)
	}
	found := parent.member(id)
	d := r.declare(found.element)
	if found.repeats {
		d.Repeats = true
	}
	return d
}

// member returns the outermost element of a name. It lists them all at first, so that a record of many fields is not searched for each.
func (d *Declaration) member(id xmldoc.ID) member {
	if d.members == nil {
		d.members = make(map[xmldoc.ID]member, d.Children())
		for element, repeats := range elementsIn(d.content.Content) {
			if d.members[element.Name.ID].element == nil {
				d.members[element.Name.ID] = member{element, repeats}
			}
		}
	}
	return d.members[id]
}

func (r *Run) declareAttribute(owner *schema.Type, id xmldoc.ID) *Declaration {
	at := slices.IndexFunc(owner.Attributes, func(a *schema.Attribute) bool { return a.Name.ID == id })
	if at < 0 {
		return nil
	}
	a := owner.Attributes[at]
	if r.declarations[a] == nil {
		r.declarations[a] = &Declaration{Location: a.Location, Type: a.Type.Builtin, Annotations: attributesOf(a.Field), content: a.Type}
	}
	return r.declarations[a]
}

func (r *Run) declare(e *schema.Element) *Declaration {
	if e == nil {
		return nil
	}
	if r.declarations[e] == nil {
		r.declarations[e] = &Declaration{Location: e.Location, Type: e.Type.Builtin, Annotations: attributesOf(e.Field, e.Record), content: e.Type}
	}
	return r.declarations[e]
}

func attributesOf(annotations ...*schema.Annotation) map[string]string {
	a := cmp.Or(annotations...)
	if a == nil {
		return nil
	}
	attributes := make(map[string]string, len(a.Attrs))
	for _, attribute := range a.Attrs {
		attributes[attribute.Name] = attribute.Value
	}
	return attributes
}

// Children returns how many elements the declaration has directly inside it.
func (d *Declaration) Children() int {
	count := 0
	for range elementsIn(d.content.Content) {
		count++
	}
	return count
}

// elementsIn yields the elements of a content model, the outermost first, and whether each may repeat.
func elementsIn(content *schema.Particle) iter.Seq2[*schema.Element, bool] {
	type place struct {
		particle    *schema.Particle
		inRepeating bool
	}
	return func(yield func(*schema.Element, bool) bool) {
		for waiting := []place{{particle: content}}; len(waiting) > 0 && content != nil; waiting = waiting[1:] {
			particle := waiting[0].particle
			repeats := waiting[0].inRepeating || particle.Max != 0 && particle.Max != 1
			if particle.Element != nil && !yield(particle.Element, repeats) {
				return
			}
			waiting = slices.Grow(waiting, len(particle.Children))
			for _, child := range particle.Children {
				waiting = append(waiting, place{child, repeats})
			}
		}
	}
}
