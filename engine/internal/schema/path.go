package schema

import (
	"iter"
	"slices"

	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// place is one step of a path through the model: an element, an attribute or a wildcard.
type place struct {
	element   *Element
	attribute *Attribute
	wildcard  *Wildcard
	// repeats is set if the element, or a group around it, can occur more than once.
	repeats bool
}

func (p place) name() *xmldoc.Name {
	if p.attribute != nil {
		return p.attribute.Name
	}
	return p.element.Name
}

// places returns what an element of the type can hold, with any type that xsi:type could give it.
func (t *Type) places() (found []place) {
	if t.Content != nil {
		found = make([]place, 0, len(t.Content.Children)+len(t.Attributes))
	}
	var walk func(p *Particle, repeats bool)
	walk = func(p *Particle, repeats bool) {
		repeats = repeats || p.Max > 1
		switch p.Kind {
		case ElementParticle:
			for _, e := range p.Element.withSubstitutes() {
				found = append(found, place{element: e, repeats: repeats})
			}
		case Any:
			found = append(found, place{wildcard: p.Wildcard})
		default:
			for _, child := range p.Children {
				walk(child, repeats)
			}
		}
	}
	for _, t := range t.family() {
		for _, a := range t.Attributes {
			found = append(found, place{attribute: a})
		}
		if t.isAnyType() {
			walk(anyContent(), false)
		} else if t.Content != nil {
			walk(t.Content, false)
		}
	}
	return found
}

// reachable yields some elements and all that they can hold, looking into each type once.
func reachable(roots ...*Element) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		seen := map[*Type]bool{}
		for queue := slices.Clone(roots); len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			if t := queue[0].Type; !seen[t] {
				seen[t] = true
				for _, p := range t.places() {
					if p.element != nil {
						queue = append(queue, p.element)
					}
				}
			}
		}
	}
}

// ContentKinds returns which elements in documents with these roots have mixed content, and which hold only elements.
// A name is mixed if any declaration of it is, or any type that xsi:type could give it.
func ContentKinds(roots []*Element) xmldoc.ContentKinds {
	kinds := xmldoc.ContentKinds{Mixed: map[xmldoc.ID]bool{}, ElementOnly: map[xmldoc.ID]bool{}}
	for e := range reachable(roots...) {
		for _, t := range e.Type.family() {
			switch {
			case t.Mixed:
				kinds.Mixed[e.Name.ID] = true
			case t.Content != nil:
				kinds.ElementOnly[e.Name.ID] = true
			}
		}
	}
	return kinds
}

// unknownSpace is the namespace of every prefix in a path, since only the path's author knows the real one.
const unknownSpace = "urn:unknown-prefix"

func anyNamespace(string) (string, bool) { return unknownSpace, true }

func compilePath(path string) (*xpath.Expr, error) {
	return xpath.Compile(path, xpath.Env{Namespaces: anyNamespace})
}

// pathSteps returns the steps of an absolute path, or nil if it is any other expression. A prefix stands for any namespace.
func pathSteps(path string) []xpath.Step {
	expr, err := compilePath(path)
	if err != nil {
		return nil
	}
	steps, _ := expr.Steps()
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].AnySpace = steps[i].AnySpace || steps[i].Space == unknownSpace
	}
	return steps
}

// tracer follows a path through the model.
type tracer struct {
	steps []xpath.Step
	tried map[tracerState]bool
	// open is the way to the first wildcard that could hold the rest of the path.
	open []place
}

type tracerState struct {
	typ  *Type
	step int
}

// trace returns the places from the root to the first node that a path selects, or to a wildcard that could hold it.
// It returns nil if there is none.
func trace(root *Element, steps []xpath.Step) []place {
	t := &tracer{steps: steps, tried: map[tracerState]bool{}}
	if len(steps) == 0 {
		return nil
	}
	places := t.among([]place{{element: root}}, 0, nil)
	if places == nil {
		places = t.open
	}
	return places
}

// among searches depth first for the step at an index, in places that the trail has led to. A step after // may
// also be met further down. Each type is tried once for each step, which ends the search in a recursive schema.
func (t *tracer) among(places []place, index int, trail []place) []place {
	step := t.steps[index]
	for _, p := range places {
		if p.wildcard != nil || (p.attribute != nil) != step.Attribute || !step.Matches(p.name()) {
			continue
		}
		if index == len(t.steps)-1 {
			return append(trail, p)
		}
		if found := t.inside(p, index+1, trail); found != nil {
			return found
		}
	}
	for _, p := range places {
		if step.Descendant {
			if found := t.inside(p, index, trail); found != nil {
				return found
			}
		}
		if p.wildcard != nil && !step.Attribute && t.open == nil {
			t.open = append(slices.Clone(trail), p)
		}
	}
	return nil
}

func (t *tracer) inside(p place, index int, trail []place) []place {
	if p.element == nil || len(trail) >= xmldoc.MaxDepth || t.tried[tracerState{p.element.Type, index}] {
		return nil
	}
	t.tried[tracerState{p.element.Type, index}] = true
	return t.among(p.element.Type.places(), index, append(trail, p))
}
