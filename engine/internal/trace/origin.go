package trace

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Role is what a step has to do with a node of the result. A higher role is a weaker tie.
type Role uint8

// The roles.
const (
	// Gives is for what the value is copied or computed from.
	Gives Role = iota + 1
	// MayGive is for what an earlier call passed to a script that has fields. The script may or may not have kept it.
	MayGive
	// Decides is for the conditions, loops and predicates that settled whether the node is written, and from what.
	Decides
)

// Causes returns all the steps that some steps depend on, themselves included, each with its strongest role.
func Causes(steps []*Step) map[*Step]Role {
	roles := map[*Step]Role{}
	// One list of work for each role. Taking the strongest first means that no step is visited twice.
	work := [Decides + 1][]*Step{Gives: slices.Clone(steps)}
	for role := Gives; role <= Decides; role++ {
		for len(work[role]) > 0 {
			last := len(work[role]) - 1
			step := work[role][last]
			work[role] = work[role][:last]
			if step == nil || roles[step] != 0 {
				continue
			}
			if weakest := step.weakens(); weakest > role {
				work[weakest] = append(work[weakest], step)
				continue
			}
			roles[step] = role
			work[role] = append(work[role], step.Inputs...)
			work[Decides] = append(work[Decides], step.Within)
		}
	}
	return roles
}

// weakens returns the strongest role that a step, and all behind it, can have.
func (s *Step) weakens() Role {
	switch s.Action {
	case Remembered:
		return MayGive
	case Selected, LeftOut:
		return Decides
	}
	return Gives
}

// Source is a node of the input that something depends on.
type Source struct {
	Node xmldoc.Node
	Role Role
	// IsPresence says that only the node's presence or name mattered, as to a count.
	IsPresence bool
}

// Sources returns the nodes of the input that some steps depend on, in document order.
func Sources(steps []*Step) []Source { return SourcesAmong(Causes(steps)) }

// SourcesAmong is Sources, given what Causes returned.
func SourcesAmong(causes map[*Step]Role) []Source {
	byNode := map[xmldoc.Node]Source{}
	add := func(s Source) {
		known, isKnown := byNode[s.Node]
		if !isKnown || s.Role < known.Role || s.Role == known.Role && known.IsPresence {
			byNode[s.Node] = s
		}
	}
	for step, role := range causes {
		switch {
		case !step.Node.Valid():
		case step.Action == ReadText, step.Action == FoundNode:
			add(Source{step.Node, role, step.Action == FoundNode})
		case step.Action == ReadAllText:
			eachTextHolder(step.Node, func(n xmldoc.Node) { add(Source{Node: n, Role: role}) })
		}
	}
	sources := make([]Source, 0, len(byNode))
	for _, s := range byNode {
		sources = append(sources, s)
	}
	slices.SortFunc(sources, func(a, b Source) int { return a.Node.Order() - b.Node.Order() })
	return sources
}

// eachTextHolder visits the elements at or below a node that have text of their own, or no children.
func eachTextHolder(n xmldoc.Node, visit func(xmldoc.Node)) {
	holdsText := !n.FirstElement().Valid()
	for child := n.FirstChild(); child.Valid(); child = child.NextSibling() {
		holdsText = holdsText || child.Kind() == xmldoc.Text
		if child.Kind() == xmldoc.Element {
			eachTextHolder(child, visit)
		}
	}
	if holdsText {
		visit(n)
	}
}

// Making returns the steps that made a node of the result what it is; see Makes.
func (t *Trace) Making(n xmldoc.Node) []*Step {
	return slices.DeleteFunc(slices.Clone(t.Written[n]), func(s *Step) bool { return !t.Makes(s) })
}

// Makes reports whether a step wrote its node of the result or that node's own text, or else kept text out of it.
func (t *Trace) Makes(s *Step) bool {
	switch {
	case s.Action < WroteNode || !s.Node.Valid():
		return false
	case s.Node.Kind() == xmldoc.Attribute:
		return slices.Contains(t.Written[s.Node], s) // unless the attribute was written again
	case s.Action == LeftOut:
		return s.Node.Kind() == xmldoc.Element && (slices.Contains(s.Names, "text()") || slices.Contains(s.Names, "*") && !s.Node.FirstElement().Valid())
	}
	return true
}

// Effects returns the steps that depend on any of some nodes of the input, each with the strongest role that those have in it.
func (t *Trace) Effects(nodes ...xmldoc.Node) map[*Step]Role {
	read := map[xmldoc.Node]bool{}
	// around holds the elements whose whole text takes in that of one of the nodes.
	around := map[xmldoc.Node]bool{}
	for _, n := range nodes {
		read[n] = true
		for ; n.Valid() && n.Kind() != xmldoc.Attribute && !around[n]; n = n.Parent() {
			around[n] = true
		}
	}
	return t.spread(func(s *Step) bool {
		return (s.Action == ReadText || s.Action == FoundNode) && read[s.Node] || s.Action == ReadAllText && around[s.Node]
	})
}

// EffectsOfStep returns the steps that depend on one.
func (t *Trace) EffectsOfStep(cause *Step) map[*Step]Role {
	return t.spread(func(s *Step) bool { return s == cause })
}

// spread is Causes the other way round. It takes one pass, since a step comes after all that it depends on.
func (t *Trace) spread(isCause func(*Step) bool) map[*Step]Role {
	roles := map[*Step]Role{}
	for _, step := range t.Steps {
		var role Role
		if isCause(step) {
			role = Gives
		}
		for _, input := range step.Inputs {
			role = stronger(role, roles[input])
		}
		if roles[step.Within] != 0 {
			role = stronger(role, Decides)
		}
		if role != 0 {
			roles[step] = max(role, step.weakens())
		}
	}
	return roles
}

// stronger returns the stronger of two roles, of which 0 is none.
func stronger(a, b Role) Role {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}
