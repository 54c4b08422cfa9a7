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

// Sources returns the nodes of the input that some steps depend on, in document order. The nodes that loops merely
// turned on are left out.
func Sources(steps []*Step) []Source {
	byNode := map[xmldoc.Node]Source{}
	add := func(s Source) {
		known, isKnown := byNode[s.Node]
		if !isKnown || s.Role < known.Role || s.Role == known.Role && known.IsPresence {
			byNode[s.Node] = s
		}
	}
	causes := Causes(steps)
	turnedOn := map[*Step]bool{}
	for step := range causes {
		if step.Action == Turned {
			for _, found := range step.Inputs {
				turnedOn[found] = found.Action == FoundNode
			}
		}
	}
	for step, role := range causes {
		switch {
		case !step.Node.Valid() || turnedOn[step]:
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

// Making returns the steps that made a node of the result what it is: those that wrote it and its own text, or kept text
// out of it. For a node with elements inside, they do not take in those elements.
func (t *Trace) Making(n xmldoc.Node) []*Step {
	return slices.DeleteFunc(slices.Clone(t.Written[n]), func(s *Step) bool {
		return s.Action == LeftOut && !slices.Contains(s.Names, "text()") && (n.FirstElement().Valid() || !slices.Contains(s.Names, "*"))
	})
}

// Omissions returns the steps that left something out of an element of the result. The cause of each is its Within.
func (t *Trace) Omissions(n xmldoc.Node) []*Step {
	return slices.DeleteFunc(slices.Clone(t.Written[n]), func(s *Step) bool { return s.Action != LeftOut })
}

// Effects returns the steps that write something which depends on any of some nodes of the input, each with the strongest
// role that those have in it. It is Causes the other way round, in one pass, since a step comes after all that it depends on.
func (t *Trace) Effects(nodes ...xmldoc.Node) map[*Step]Role {
	read := map[xmldoc.Node]bool{}
	around := map[xmldoc.Node]bool{}
	for _, n := range nodes {
		read[n] = true
		for ; n.Valid() && n.Kind() != xmldoc.Attribute; n = n.Parent() {
			around[n] = true
		}
	}
	roles := map[*Step]Role{}
	effects := map[*Step]Role{}
	for _, step := range t.Steps {
		var role Role
		if (step.Action == ReadText || step.Action == FoundNode) && read[step.Node] || step.Action == ReadAllText && around[step.Node] {
			role = Gives
		}
		for _, input := range step.Inputs {
			if step.Action != Turned || input.Action != FoundNode {
				role = stronger(role, roles[input])
			}
		}
		if roles[step.Within] != 0 {
			role = stronger(role, Decides)
		}
		if role == 0 {
			continue
		}
		roles[step] = max(role, step.weakens())
		if step.Action >= WroteNode && step.Node.Valid() {
			effects[step] = roles[step]
		}
	}
	return effects
}

// stronger returns the stronger of two roles, of which 0 is none.
func stronger(a, b Role) Role {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}
