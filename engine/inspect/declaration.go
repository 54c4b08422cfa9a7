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
}

// Declarations returns the declaration of each of a message's nodes, or nil where no schema of the run has one.
// Nodes that share a declaration get the same pointer.
func (m *Message) Declarations() []*Declaration {
	if m.declarations != nil {
		return m.declarations
	}
	m.declarations = make([]*Declaration, len(m.Nodes))
	run := m.stage.run
	for i := range m.Nodes {
		n := &m.Nodes[i]
		switch {
		case n.Kind > Attribute:
		case n.Parent < 0:
			m.declarations[i] = run.declare(m.stage.root(n.node.Name().ID))
		case m.declarations[n.Parent] != nil:
			m.declarations[i] = run.declareInside(m.declarations[n.Parent].content, n.node)
		}
		// An envelope or a group holds whole messages, which have schemas of their own.
		if m.declarations[i] == nil && n.Kind == Record {
			m.declarations[i] = run.declare(m.stage.root(n.node.Name().ID))
		}
	}
	return m.declarations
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

type member struct {
	parent *schema.Type
	id     xmldoc.ID
	kind   xmldoc.Kind
}

// declareInside returns nil if the type has no such member. It declares all of a type's members at once, so that a
// record of many fields is not searched again for each.
func (r *Run) declareInside(parent *schema.Type, n xmldoc.Node) *Declaration {
	if _, isListed := r.declarations[parent]; !isListed {
		r.declarations[parent] = nil
		for element, repeats := range elementsIn(parent.Content) {
			if key := (member{parent, element.Name.ID, xmldoc.Element}); r.declarations[key] == nil {
				d := r.declare(element)
				d.Repeats = d.Repeats || repeats
				r.declarations[key] = d
			}
		}
		for _, a := range parent.Attributes {
			key := member{parent, a.Name.ID, xmldoc.Attribute}
			r.declarations[key] = &Declaration{Location: a.Location, Type: a.Type.Builtin, Annotations: attributesOf(a.Field), content: a.Type}
		}
	}
	return r.declarations[member{parent, n.Name().ID, n.Kind()}]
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
			for _, child := range particle.Children {
				waiting = append(waiting, place{child, repeats})
			}
		}
	}
}
