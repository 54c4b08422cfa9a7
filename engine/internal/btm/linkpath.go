package btm

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// step is one step of a link's path, such as *[local-name()='Line' and position()='2'].
type step struct {
	label     string
	space     *string
	position  int
	attribute bool
}

// parsePath returns the steps after <Schema>, or none if the text is not a path. A path only looks like XPath: each
// step is /* or /@* and one predicate, in which every test is compared with a value in single quotes.
func parsePath(path string) []step {
	return appendSteps(nil, path)
}

func appendSteps(steps []step, path string) []step {
	for path != "" {
		opening, rest, found := strings.Cut(path, "[")
		if !found || opening != "/*" && opening != "/@*" {
			return nil
		}
		s := step{attribute: opening == "/@*"}
		for !strings.HasPrefix(rest, "]") {
			var test, value string
			test, rest, _ = strings.Cut(rest, "'")
			value, rest, found = strings.Cut(rest, "'")
			if !found {
				return nil
			}
			switch {
			case test == "local-name()=", strings.Contains(test, "local-name"):
				s.label = value
			case strings.Contains(test, "namespace-uri"):
				s.space = new(value)
			case strings.Contains(test, "position"):
				s.position, _ = strconv.Atoi(value)
			}
		}
		path = strings.TrimPrefix(rest, "]")
		if s.label != "<Schema>" {
			steps = append(steps, s)
		}
	}
	return steps
}

// isPseudo reports whether the step names something that no message holds, such as <Sequence>.
func (s step) isPseudo() bool { return strings.HasPrefix(s.label, "<") }

func (s step) matches(n *node) bool {
	if s.isPseudo() {
		return n.label == s.label || n.label == withoutPrefix(s.label)
	}
	return n.label == s.label && (n.kind == attributeNode) == s.attribute && (s.space == nil || *s.space == n.name.Space)
}

// withoutPrefix turns <ns0:Circle> into <Circle>, and <Group:ns0:Party> into <Group:Party>.
func withoutPrefix(label string) string {
	opening := "<"
	if strings.HasPrefix(label, "<Group:") {
		opening = "<Group:"
	}
	return opening + label[max(strings.LastIndex(label, ":"), 0)+1:]
}

// anyPseudoLabel stands for all labels such as <Sequence>, which a step may spell in more than one way.
const anyPseudoLabel = "<"

func indexKey(label string) string {
	if strings.HasPrefix(label, anyPseudoLabel) {
		return anyPseudoLabel
	}
	return label
}

// childrenLike returns, in order, the children that a step with a label may match. An index keeps a record with
// thousands of fields from being searched once for each link.
func (n *node) childrenLike(label string) []*node {
	n.childNodes()
	return n.byLabel[indexKey(label)]
}

// among returns the child of a node that the step names, looking inside groups if no child does.
func (s step) among(parent *node) *node {
	var found *node
	// Among children of one name, the position chooses. If there are fewer than that, the last serves.
	seen := 0
	for _, child := range parent.childrenLike(s.label) {
		if s.matches(child) && seen < max(s.position, 1) {
			found = child
			seen++
		}
	}
	if found != nil {
		return found
	}
	for _, child := range parent.childrenLike(anyPseudoLabel) {
		if found == nil && child.kind == groupNode {
			found = s.among(child)
		}
	}
	return found
}

// follow takes one step. Versions of the mapper differ in which groups they show, so groups are only hints.
func (s step) follow(at *node) *node {
	if s.label == "<Equivalent>" && at.kind == elementNode && len(at.typ.Derived) > 0 {
		return at.variants()
	}
	// The mapper keeps a link whose field has turned from an element into an attribute, or back.
	turned := s
	turned.attribute = !s.attribute
	// Look here, and then outside each group that the path may have entered by mistake.
	for inside := at; inside != nil; inside = inside.parent {
		if found := s.among(inside); found != nil {
			return found
		}
		if found := turned.among(inside); found != nil {
			return found
		}
		if inside.kind != groupNode {
			break
		}
	}
	// A group that the tree lacks is passed over. A type below <Equivalent> must exist.
	if s.isPseudo() && at.kind != equivalentNode {
		return at
	}
	return nil
}

// resolve finds the node that a path names. The problem is not yet placed.
func resolve(root *node, path, side string) (*node, *diag.Diagnostic) {
	steps := appendSteps(make([]step, 0, 8), path)
	if len(steps) == 0 || len(steps) > xmldoc.MaxDepth {
		return nil, diag.Errorf("stale-link", "%q is neither a functoid of this map nor a path in its %s schema", path, side)
	}
	if !steps[0].matches(root) {
		return nil, explainStale(steps, 0, root, side)
	}
	at, failed := walk(root, steps[1:])
	if failed >= 0 {
		return nil, explainStale(steps, failed+1, at, side)
	}
	return at, nil
}

// walk returns the node that steps lead to and -1, or else how far they get and which one fails.
func walk(at *node, steps []step) (*node, int) {
	for i, s := range steps {
		next := s.follow(at)
		if next == nil {
			return at, i
		}
		at = next
	}
	return at, -1
}

// explainStale describes a path whose step at the index failed finds nothing in the node that it has reached.
func explainStale(steps []step, failed int, at *node, side string) *diag.Diagnostic {
	var path []string
	for _, s := range steps {
		if s.attribute {
			path = append(path, "@"+s.label)
		} else if !s.isPseudo() {
			path = append(path, s.label)
		}
	}
	problem := diag.Errorf("stale-link", "the %s schema has no %s", side, strings.Join(path, "/"))
	if failed == 0 {
		return problem.Hintf("its root is %s; check that the map refers to the right schema", at.label)
	}
	cause := fmt.Sprintf("%s has no %s", at, steps[failed].label)
	nearest := diag.Nearest(steps[failed].label, labelsIn(at))
	if nearest == steps[failed].label {
		cause = fmt.Sprintf("%s has moved to another namespace", nearest)
	} else if nearest != "" {
		cause += ", but has " + nearest
	}
	return problem.Hintf("%s; the schema has probably changed since the map was drawn, so redraw or delete the link", cause)
}

func labelsIn(parent *node) []string {
	var labels []string
	for _, child := range parent.childNodes() {
		if child.kind == groupNode {
			labels = append(labels, labelsIn(child)...)
		} else {
			labels = append(labels, child.label)
		}
	}
	return labels
}
