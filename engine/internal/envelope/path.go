package envelope

import (
	"math/bits"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// path is an XPath that selects elements.
type path struct {
	text string
	expr *xpath.Expr
	// steps is nil if the path can be evaluated only on a whole document.
	steps    []xpath.Step
	filtered bool
}

// progress has a bit for each step that the children of an element could match next.
// The bit after the last step says that the element is selected.
type progress uint64

const beforeRoot progress = 1

const maxSteps = 63

func compilePath(text string, namespaces func(prefix string) (string, bool)) (*path, error) {
	expr, err := xpath.Compile(text, xpath.Env{Namespaces: namespaces})
	if err != nil {
		return nil, err
	}
	steps, streams := expr.Steps()
	if !expr.IsNodeSet() || slices.ContainsFunc(steps, isAttributeStep) {
		return nil, notElements(text)
	}
	p := &path{text: text, expr: expr}
	if streams && len(steps) > 0 && len(steps) <= maxSteps {
		p.steps = steps
		p.filtered = slices.ContainsFunc(steps, func(s xpath.Step) bool { return s.Filter != nil })
	}
	return p, nil
}

func isAttributeStep(s xpath.Step) bool { return s.Attribute }

func notElements(text string) *diag.Diagnostic {
	return diag.Errorf("not-elements", "the XPath %s selects something other than elements", text).
		Hintf("end the path at an element, and put any condition in a predicate, as in /Orders/Order[@id]")
}

func (p *path) selected() progress { return 1 << len(p.steps) }

// advance moves past an element, as far as its name tells. Steps that its content must decide are returned apart.
func (p *path) advance(from progress, name *xmldoc.Name) (next, undecided progress) {
	for rest := from &^ p.selected(); rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(uint64(rest))
		step := &p.steps[i]
		if step.Descendant {
			next |= 1 << i
		}
		switch {
		case !step.Matches(name):
		case step.Filter != nil:
			undecided |= 1 << i
		default:
			next |= 2 << i
		}
	}
	return next, undecided
}

// collect appends what the path selects in an element that has been read whole, itself included.
func (p *path) collect(c *xpath.Context, from progress, element xmldoc.Node, found []xmldoc.Node) ([]xmldoc.Node, error) {
	next, undecided := p.advance(from, element.Name())
	for ; undecided != 0; undecided &= undecided - 1 {
		i := bits.TrailingZeros64(uint64(undecided))
		if holds, err := p.steps[i].Filter.Bool(c, element); err != nil {
			return nil, err
		} else if holds {
			next |= 2 << i
		}
	}
	if next&p.selected() != 0 {
		found = append(found, element)
	}
	if next&^p.selected() == 0 {
		return found, nil
	}
	var err error
	for child := element.FirstElement(); child.Valid() && err == nil; child = child.NextElement() {
		found, err = p.collect(c, next, child, found)
	}
	return found, err
}

// selectIn evaluates the path on a whole document.
func (p *path) selectIn(c *xpath.Context, document xmldoc.Node, found []xmldoc.Node) ([]xmldoc.Node, error) {
	found, err := p.expr.Select(c, document, found)
	for i, n := range found {
		if n.Kind() == xmldoc.Document {
			found[i] = n.FirstElement()
		} else if n.Kind() != xmldoc.Element {
			return nil, notElements(p.text).At(n.Span())
		}
	}
	return found, err
}
