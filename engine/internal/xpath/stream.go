package xpath

import "github.com/debatch/debatch/engine/internal/xmldoc"

// Step is a step of a path that can be matched while a document streams by.
type Step struct {
	// Text is the step as written.
	Text string
	// Descendant lets any number of elements come between the previous step and this one.
	Descendant, Attribute bool
	Space, Local          string
	AnySpace, AnyLocal    bool
	// Filter holds the predicates, which look only inside the element. It is nil if there are none.
	Filter *Expr
}

// Matches reports whether a name meets the step's name test.
func (s Step) Matches(name *xmldoc.Name) bool {
	return (s.AnyLocal || name.Local == s.Local) && (s.AnySpace || name.Space == s.Space)
}

// Steps returns the steps of an absolute path that goes only downwards, by names and by predicates
// that depend neither on position nor on anything outside their element.
func (e *Expr) Steps() ([]Step, bool) {
	if e.path == nil || !e.path.absolute || len(e.path.steps) == 0 {
		return nil, false
	}
	var steps []Step
	descendant := false
	for i, s := range e.path.steps {
		last := i == len(e.path.steps)-1
		if s.isAnyDescendantOrSelf() && !last {
			descendant = true
			continue
		}
		element := (s.axis == childAxis || s.axis == descendantAxis) && s.test.kind == xmldoc.Element
		attribute := s.axis == attributeAxis && s.test.kind == xmldoc.Attribute && last
		if !element && !attribute || s.isPositional() || s.uses() != 0 {
			return nil, false
		}
		streamed := Step{
			Text: s.text, Descendant: descendant || s.axis == descendantAxis, Attribute: attribute,
			Space: s.test.space, Local: s.test.local, AnySpace: s.test.anySpace, AnyLocal: s.test.anyLocal,
		}
		if holds := allOf(s.predicates); holds != nil {
			streamed.Filter = Derive(Expr{Type: Boolean, Uses: UsesNode, AsBool: holds})
		}
		steps = append(steps, streamed)
		descendant = false
	}
	return steps, true
}
