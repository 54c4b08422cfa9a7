package schema

import (
	"cmp"
	"slices"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// maxNodes is the most nodes in a skeleton or a sample.
const maxNodes = 200_000

// Skeleton adds to t the least document for a root: its required nodes, those with a default or fixed value,
// the promoted ones, and those that the absolute paths in needs select. An envelope's body element is there
// and holds no message. Headers, trailers and envelopes start from it.
func Skeleton(t *xmldoc.Tree, root *Element, needs ...string) xmldoc.Node {
	paths := slices.Clone(needs)
	for _, p := range root.Promotions {
		paths = append(paths, p.XPath)
	}
	var trails []trail
	for _, path := range paths {
		if places := trace(root, pathSteps(path)); places != nil {
			trails = append(trails, trail{places: places[1:]})
		}
	}
	if places := trace(root, pathSteps(root.BodyXPath)); places != nil && root.Schema.Envelope {
		trails = append(trails, trail{places[1:], true})
	}
	s := skeleton{tree: t, limit: t.Len() + maxNodes}
	document := t.OpenDocument()
	s.element(root, trails)
	t.Close()
	return document
}

// trail is the rest of the way to a node that must exist.
type trail struct {
	places []place
	toBody bool
}

type skeleton struct {
	tree  *xmldoc.Tree
	limit int
	open  []*Type
}

// through returns the trails that go on through an element or attribute, less that step.
func through(trails []trail, id xmldoc.ID, isAttribute bool) (onward []trail) {
	for _, t := range trails {
		if len(t.places) > 0 && t.places[0].wildcard == nil && t.places[0].name().ID == id && (t.places[0].attribute != nil) == isAttribute {
			onward = append(onward, trail{t.places[1:], t.toBody})
		}
	}
	return onward
}

func (s *skeleton) element(e *Element, trails []trail) {
	s.tree.Open(e.Name)
	for _, a := range e.Type.Attributes {
		if text := cmp.Or(a.Fixed, a.Default); text != nil {
			s.tree.Attribute(a.Name, *text)
		} else if a.Required || through(trails, a.Name.ID, true) != nil {
			s.tree.Attribute(a.Name, "")
		}
	}
	if text := cmp.Or(e.Fixed, e.Default); text != nil {
		s.tree.Text(*text)
	}
	// A type that contains itself is written once, unless a path leads further in.
	isEndless := trails == nil && slices.Contains(s.open, e.Type) || len(s.open) >= xmldoc.MaxDepth-1
	if e.Type.Content != nil && !isEndless {
		isBody := slices.ContainsFunc(trails, func(t trail) bool { return t.toBody && len(t.places) == 0 })
		s.open = append(s.open, e.Type)
		s.particle(e.Type.Content, trails, isBody)
		s.open = s.open[:len(s.open)-1]
	}
	s.tree.Close()
}

// particle writes what is needed of p and, unless onlyNeeded is set, what is required.
func (s *skeleton) particle(p *Particle, trails []trail, onlyNeeded bool) {
	count := p.Min
	if p.Kind == ElementParticle && cmp.Or(p.Element.Fixed, p.Element.Default) != nil {
		count = max(count, 1)
	}
	if onlyNeeded || p.Kind == Any {
		count = 0
	}
	if isNeeded(p, trails) {
		count = max(count, 1)
	}
	for i := 0; i < min(count, maxNodes) && s.tree.Len() < s.limit; i++ {
		before := s.tree.Len()
		switch {
		case p.Kind == ElementParticle:
			s.element(p.Element, through(trails, p.Element.Name.ID, false))
		case p.Kind == Choice && len(p.Children) > 0 && !isNeeded(p, trails):
			s.particle(p.Children[0], nil, false)
		default:
			for _, child := range p.Children {
				s.particle(child, trails, onlyNeeded || p.Kind == Choice && !isNeeded(child, trails))
			}
		}
		// A turn that wrote nothing would write nothing again.
		if s.tree.Len() == before {
			return
		}
	}
}

func isNeeded(p *Particle, trails []trail) (needed bool) {
	if len(trails) > 0 {
		p.leaves(func(leaf *Particle) {
			needed = needed || leaf.Kind == ElementParticle && through(trails, leaf.Element.Name.ID, false) != nil
		})
	}
	return needed
}
