package trace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Omission is one thing that is not in the result because of a condition or an empty loop. That is the Within of its step.
type Omission struct {
	Step *Step
	// Name is one of the step's Names.
	Name string
}

// Omissions returns what was left out of the result, in the order of the run. It passes over a name that was written all the
// same, into the same element and in the same turn, as by another branch of a choice.
func (t *Trace) Omissions() []Omission {
	type slot struct {
		parent xmldoc.Node
		turn   *Step
		name   string
	}
	lacksSomething := map[xmldoc.Node]bool{}
	for _, step := range t.Steps {
		if step.Action == LeftOut {
			lacksSomething[step.Node] = true
		}
	}
	// What is written in a turn is written in those around it too.
	filled := map[slot]bool{}
	for _, step := range t.Steps {
		if parent, name := step.writes(); name != "" && lacksSomething[parent] {
			for _, turn := range append(step.Turns(), nil) {
				filled[slot{parent, turn, name}] = true
				filled[slot{parent, turn, "*"}] = true
			}
		}
	}
	var omissions []Omission
	for _, step := range t.Steps {
		if step.Action != LeftOut || !step.Node.Valid() {
			continue
		}
		var innermost *Step
		if turns := step.Turns(); len(turns) > 0 {
			innermost = turns[len(turns)-1]
		}
		for _, name := range step.Names {
			// Only in xsl:choose does another branch stand in for an unknown name.
			isReplaced := filled[slot{step.Node, innermost, name}] && (name != "*" || step.Within.Action == Looped || step.Within.Point.Outcome == True)
			if !isReplaced {
				omissions = append(omissions, Omission{step, name})
			}
		}
	}
	return omissions
}

// writes returns the node that a step writes into and the name of what it writes, as in Names, or else "".
func (s *Step) writes() (parent xmldoc.Node, name string) {
	switch {
	case s.Action != WroteNode && s.Action != WroteText || !s.Node.Valid():
		return parent, ""
	case s.Node.Kind() == xmldoc.Attribute:
		return s.Node.Parent(), "@" + s.Node.Name().Local
	case s.Action == WroteText:
		return s.Node, "text()"
	}
	return s.Node.Parent(), s.Node.Name().Local
}

// Reason words the outcome of a step that decided a condition or began a loop, with the first values that it looked at.
func (s *Step) Reason() string {
	p := s.Point
	switch {
	case s.Action == Looped && p == nil:
		return "nothing is selected"
	case s.Action == Looped, p.Holds != "":
		return p.Event()
	}
	const mostValues = 3
	var values []string
	for _, source := range Sources(s.Inputs) {
		if source.Role == Gives && !source.IsPresence && len(values) < mostValues {
			values = append(values, fmt.Sprintf("%s is %.40q", source.Node.Name().Local, source.Node.Text()))
		}
	}
	reason := p.Event()
	if len(values) > 0 {
		reason += ", where " + strings.Join(values, " and ")
	}
	return reason
}

// PathOf names a node by the local names from the root down, such as Order/Line/@id.
func PathOf(n xmldoc.Node) string {
	var names []string
	for ; n.Valid() && n.Kind() != xmldoc.Document; n = n.Parent() {
		name := n.Name().Local
		if n.Kind() == xmldoc.Attribute {
			name = "@" + name
		}
		names = append(names, name)
	}
	slices.Reverse(names)
	return strings.Join(names, "/")
}
