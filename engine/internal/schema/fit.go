package schema

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// Misfit is a step of a path that no node of the schema can meet.
type Misfit struct {
	// Step is the step as written.
	Step string
	// Hint gives the nearest name, the right namespace, or what can stand there.
	Hint string
}

// FindMisfit follows a path through the documents that have one of the roots. It returns the first step,
// be it in a predicate or in one branch of a union, that can select nothing in any of them.
// It returns nil if the path may fit, which includes all that it cannot judge: wildcards, functions and invalid paths.
//
// The path starts at the nodes that from selects, or at the document if from is "".
// If namespaces is nil, a prefix stands for any namespace.
func FindMisfit(roots []*Element, from, path string, namespaces func(prefix string) (string, bool)) *Misfit {
	if len(roots) == 0 {
		return nil
	}
	if namespaces == nil {
		namespaces = anyNamespace
	}
	env := xpath.Env{Namespaces: namespaces}
	f := newFitter(roots)
	start := []place{documentPlace}
	if from != "" {
		start = f.followAll(start, xpath.Routes(from, env))
		f.misfit = nil // That is a fault of from, for its own check to find.
	}
	f.followAll(start, xpath.Routes(path, env))
	return f.misfit
}

// documentPlace stands for the document node.
var documentPlace = place{}

// fitter evaluates paths over declarations instead of nodes. Its sets of places may hold too many
// but never too few, so that an empty one is proof. A nil set means that anything could be there.
type fitter struct {
	roots   []place
	parents map[place][]place
	misfit  *Misfit
}

func newFitter(roots []*Element) *fitter {
	f := &fitter{parents: map[place][]place{}}
	for _, root := range roots {
		f.roots = append(f.roots, place{element: root})
	}
	for _, parent := range closure([]place{documentPlace}, f.inside) {
		for _, child := range f.inside(parent) {
			f.parents[child] = append(f.parents[child], parent)
		}
	}
	return f
}

// inside returns the elements, attributes and wildcards that a place can hold.
func (f *fitter) inside(p place) []place {
	if p == documentPlace {
		return f.roots
	}
	if p.element == nil {
		return nil
	}
	places := p.element.Type.places()
	for i := range places {
		places[i].repeats = false // so that a declaration is one place, wherever it is used
	}
	return places
}

func (f *fitter) outside(p place) []place { return f.parents[p] }

// expand returns, once each, the places that are one move from any of some places.
func expand(places []place, move func(place) []place) []place {
	var found []place
	seen := map[place]bool{}
	for _, origin := range places {
		for _, p := range move(origin) {
			if !seen[p] {
				seen[p] = true
				found = append(found, p)
			}
		}
	}
	return found
}

// closure returns some places and all that any number of moves lead to.
func closure(places []place, move func(place) []place) []place {
	var found []place
	seen := map[place]bool{}
	for queue := slices.Clone(places); len(queue) > 0; queue = queue[1:] {
		if p := queue[0]; !seen[p] {
			seen[p] = true
			found = append(found, p)
			queue = append(queue, move(p)...)
		}
	}
	return found
}

func (f *fitter) followAll(origins []place, routes []xpath.Route) []place {
	var all []place
	isOpen := false
	for _, route := range routes {
		reached := f.follow(origins, route)
		isOpen = isOpen || reached == nil
		all = append(all, reached...)
	}
	if isOpen {
		return nil
	}
	return all
}

func (f *fitter) follow(places []place, route xpath.Route) []place {
	if route.Absolute {
		places = []place{documentPlace}
	}
	for _, move := range route.Moves {
		if places == nil || f.misfit != nil {
			return nil
		}
		places = f.take(places, move)
		f.followAll(places, move.Tested)
	}
	return places
}

// take returns the places that one step leads to, and notes a misfit if there can be none.
func (f *fitter) take(origins []place, move xpath.Move) []place {
	move.AnySpace = move.AnySpace || move.Space == unknownSpace
	move.Attribute = move.Axis == "attribute"
	offered, isKnown := f.along(origins, move.Axis)
	isNamed := move.Kind == xmldoc.Element || move.Kind == xmldoc.Attribute
	// Text and comments have no declarations, so they are on no axis here. Only . and .. and // can do without them.
	keepsToDeclarations := move.Axis == "self" || move.Axis == "parent" || move.Text == "//"
	switch {
	case !isKnown, move.Attribute && takesUndeclared(origins, move.Step):
		return nil
	case slices.ContainsFunc(offered, func(p place) bool { return p.wildcard != nil }) && !move.Attribute:
		return nil
	case move.AnyKind && keepsToDeclarations:
		return offered
	case move.AnyKind || !isNamed:
		return nil
	}
	var matching []place
	for _, p := range offered {
		if p.wildcard == nil && p != documentPlace && (p.attribute != nil) == move.Attribute && move.Matches(p.name()) {
			matching = append(matching, p)
		}
	}
	if matching == nil {
		f.misfit = &Misfit{Step: move.Text, Hint: adviseOnStep(move.Step, offered)}
	}
	return matching
}

// along returns the places on an axis, with attributes among children so that a hint can name them.
func (f *fitter) along(origins []place, axis string) (places []place, isKnown bool) {
	switch axis {
	case "self":
		return origins, true
	case "child", "attribute":
		return expand(origins, f.inside), true
	case "descendant":
		return closure(expand(origins, f.inside), f.inside), true
	case "descendant-or-self":
		return closure(origins, f.inside), true
	case "parent":
		return expand(origins, f.outside), true
	case "ancestor":
		return closure(expand(origins, f.outside), f.outside), true
	case "ancestor-or-self":
		return closure(origins, f.outside), true
	case "following-sibling", "preceding-sibling":
		return expand(expand(origins, f.outside), f.inside), true
	case "following", "preceding":
		return closure(f.roots, f.inside), true
	}
	return nil, false
}

// takesUndeclared reports whether an attribute step could match one that needs no declaration.
func takesUndeclared(origins []place, step xpath.Step) bool {
	if step.AnyLocal || step.Space == xmldoc.InstanceNamespace || step.Space == xmldoc.XMLNamespace || step.Space == unknownSpace {
		return true
	}
	return slices.ContainsFunc(origins, func(p place) bool {
		return p.element != nil && slices.ContainsFunc(p.element.Type.family(), func(t *Type) bool { return t.AnyAttribute != nil || t.isAnyType() })
	})
}

// adviseOnStep says what a step that matches none of some places probably should have been.
func adviseOnStep(step xpath.Step, offered []place) string {
	var names []string
	for _, p := range offered {
		if p.wildcard != nil || p == documentPlace {
			continue
		}
		name := p.name()
		if name.Local == step.Local && (p.attribute != nil) == step.Attribute {
			return "the step wants it in " + describeSpace(step.Space) + ", but the schema has it in " + describeSpace(name.Space)
		}
		spelling := name.Local
		if p.attribute != nil {
			spelling = "@" + spelling
		}
		if !slices.Contains(names, spelling) {
			names = append(names, spelling)
		}
	}
	wanted := step.Local
	if step.Attribute {
		wanted = "@" + wanted
	}
	if nearest := diag.Nearest(wanted, names); nearest != "" {
		return "did you mean " + nearest + "?"
	}
	if len(names) == 0 {
		return "the schema has no element or attribute at that point"
	}
	return "at that point there can be " + alternatives(names)
}
