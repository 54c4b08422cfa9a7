package specimen

import (
	"math"
	"slices"

	"github.com/debatch/debatch/engine/internal/prove/clue"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Where no schema says what an element holds, the stylesheets' paths do: it is given the children that they read from it.
// Any of those may be absent or repeat.

func (m *Maker) namedRoots() []clue.Step {
	roots := slices.DeleteFunc(slices.Clone(m.book.Below[clue.Document]), func(step clue.Step) bool { return step.IsAttribute })
	if len(roots) == 0 {
		return nil
	}
	return roots
}

func (g *growth) improvise(step clue.Step, depth int) *Node {
	name := g.prefixed(xmldoc.NewName(step.Space, "", step.Local))
	if at := g.globalPlace(name); at != nil && !step.IsAttribute {
		return g.node(at, depth)
	}
	g.room--
	n := &Node{name: name, isAttribute: step.IsAttribute}
	if !n.isAttribute {
		g.improviseInside(n, depth)
	}
	if !slices.ContainsFunc(n.children, isElement) {
		g.drawInStyle(n)
	}
	return n
}

// globalPlace returns the place of the global element with a name, or nil. Even in open content, it must fit its declaration.
func (m *Maker) globalPlace(name *xmldoc.Name) *place {
	for _, root := range m.roots {
		e := root.element.Schema.Root(name.ID)
		if e == nil || e.Abstract {
			continue
		}
		if m.globals[e] == nil {
			at := m.elementPlace(nil, e)
			at.particle = &schema.Particle{Kind: schema.ElementParticle, Element: e, Max: math.MaxInt}
			at.isOptional = true
			at.repeats = true
			m.globals[e] = at
		}
		return m.globals[e]
	}
	return nil
}

func isElement(n *Node) bool { return !n.isAttribute }

func (g *growth) improviseInside(n *Node, depth int) {
	const deepest = 10
	for _, wantsAttributes := range []bool{true, false} {
		for _, step := range g.book.Below[n.name.Local] {
			if step.IsAttribute != wantsAttributes || step.Space == xmldoc.InstanceNamespace || g.room <= 0 || depth > deepest || !g.chance(g.read) {
				continue
			}
			n.children = append(n.children, g.improvise(step, depth+1))
			if isRecord := len(g.book.Below[step.Local]) > 0; !step.IsAttribute && g.turns != 1 && (isRecord && g.chance(0.6) || g.turns == 0 && g.chance(0.1)) {
				n.children = append(n.children, g.improvise(step, depth+1))
			}
		}
	}
	if slices.ContainsFunc(n.children, isElement) {
		n.text = ""
	}
}

// undeclared returns the elements that are read from the one being filled, and which only a wildcard admits.
func (f *filling) undeclared(w *schema.Wildcard) []clue.Step {
	return slices.DeleteFunc(slices.Clone(f.book.Below[f.parent.name.Local]), func(step clue.Step) bool {
		isDeclared := slices.ContainsFunc(f.places, func(at *place) bool { return at.name.Local == step.Local })
		return step.IsAttribute || isDeclared || !w.Allows(step.Space)
	})
}

// oldInOpenContent returns the index of a child that the element had, and which its own type does not declare, or -1.
func (f *filling) oldInOpenContent() int {
	return slices.IndexFunc(f.old, func(n *Node) bool { return n.place == nil || n.place.parent == nil })
}

// wildcard adds an element that is read there. Failing that it adds one with an attribute and a child, so that copying either shows.
func (f *filling) wildcard(w *schema.Wildcard) {
	if i := f.oldInOpenContent(); i >= 0 {
		f.add(f.old[i].place)
		return
	}
	if named := f.undeclared(w); len(named) > 0 {
		f.parent.children = append(f.parent.children, f.improvise(pick(f.Maker, named), f.depth))
		return
	}
	space := "urn:example:any"
	if !w.Except && len(w.Namespaces) > 0 {
		space = w.Namespaces[0]
	}
	n := &Node{name: f.prefixed(xmldoc.NewName(space, "", "Anything"))}
	n.children = []*Node{f.improvise(clue.Step{Local: "note", IsAttribute: true}, f.depth), f.improvise(clue.Step{Local: "Something"}, f.depth)}
	f.parent.children = append(f.parent.children, n)
}
