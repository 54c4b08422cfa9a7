package property

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// SeveralValues is the code of the error for a property or key that has more than one value.
const SeveralValues = "several-values"

// Selecting is the memory that one goroutine reuses for finding the one value of a path.
type Selecting struct {
	xpath.Context
	nodes []xmldoc.Node
	// trails has that of a path at the end of its number, unless another path has taken the place since.
	trails [16]numberedTrail
}

type numberedTrail struct {
	number uint64
	xmldoc.Trail
}

// Single returns the first node that a path selects, and the first after it that has another value. Either may be no node.
func (s *Selecting) Single(path *Path, document xmldoc.Node) (first, other xmldoc.Node, err error) {
	if path.steps != nil {
		trail := &s.trails[path.number%uint64(len(s.trails))]
		if trail.number != path.number {
			*trail = numberedTrail{number: path.number}
		}
		if found, isOnly := trail.Follow(document, path.steps); isOnly {
			return found, other, nil
		}
	}
	s.nodes, err = path.Select(&s.Context, document, s.nodes[:0])
	if err != nil || len(s.nodes) == 0 {
		return first, other, err
	}
	first = s.nodes[0]
	for _, node := range s.nodes[1:] {
		if node.Text() != first.Text() {
			return first, node, nil
		}
	}
	return first, other, nil
}

// SeveralError says that the path for a property or key selects two different values.
func SeveralError(what string, first, other xmldoc.Node) *diag.Diagnostic {
	return diag.Errorf("several-values", "%s has several values in this message: %q and %q", what, diag.Value(first.Text()), diag.Value(other.Text())).
		At(other.Span())
}

// DisputedError says that something needs a property on which the messages of a group differ.
func (d *Definition) DisputedError(user string) error {
	return diag.Errorf("several-values", "%s needs %s, but the messages of this group do not all have the same", user, d.Label()).
		Hintf("add %s to the group's by, or set it again after the group", d.Label()).
		Acceptable(d.Name)
}
