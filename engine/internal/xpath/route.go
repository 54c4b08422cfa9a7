package xpath

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Route is a location path reduced to its axes and names, so that it can be followed through a schema.
type Route struct {
	Absolute bool
	Moves    []Move
}

// Move is one step of a Route. Of its Step, only the text and the name test are set.
type Move struct {
	Step
	// Axis is the axis as XPath spells it, such as following-sibling.
	Axis string
	// Kind is the kind of node that the step asks for, unless AnyKind is set.
	Kind    xmldoc.Kind
	AnyKind bool
	// Tested holds the paths in the step's predicates.
	Tested []Route
}

// Routes returns the paths whose nodes an expression selects: one, or several for a union.
// It returns nil if the expression is invalid, or if a function or variable has a part in choosing where they start.
func Routes(expr string, env Env) []Route {
	tree, err := parse(expr)
	if err != nil {
		return nil
	}
	c := compiler{env: env, source: expr}
	routes := c.routes(tree)
	if c.problems.Err() != nil {
		return nil
	}
	return routes
}

func (c *compiler) routes(s *syntax) []Route {
	switch {
	case s.kind == filterSyntax:
		return c.routes(s.operands[0])
	case s.isOperator("|"):
		var all []Route
		for _, operand := range s.operands {
			routes := c.routes(operand)
			if routes == nil {
				return nil
			}
			all = append(all, routes...)
		}
		return all
	case s.kind != pathSyntax:
		return nil
	}
	routes := []Route{{Absolute: s.absolute}}
	if len(s.operands) > 0 {
		routes = c.routes(s.operands[0])
	}
	var moves []Move
	for _, step := range s.steps {
		moves = append(moves, c.move(step))
	}
	for i := range routes {
		routes[i].Moves = slices.Concat(routes[i].Moves, moves)
	}
	return routes
}

func (c *compiler) move(s stepSyntax) Move {
	compiled := c.step(s)
	test := compiled.test
	move := Move{
		Step: Step{Text: compiled.text, Space: test.space, Local: test.local, AnySpace: test.anySpace, AnyLocal: test.anyLocal},
		Axis: axisNames[s.axis], Kind: test.kind, AnyKind: test.anyKind,
	}
	for _, predicate := range s.predicates {
		move.Tested = append(move.Tested, c.routesWithin(predicate)...)
	}
	return move
}

// routesWithin returns the paths among the operands and arguments of an expression.
func (c *compiler) routesWithin(s *syntax) []Route {
	if s.kind == pathSyntax || s.kind == filterSyntax {
		return c.routes(s)
	}
	var found []Route
	for _, operand := range s.operands {
		found = append(found, c.routesWithin(operand)...)
	}
	return found
}
