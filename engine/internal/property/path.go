package property

import (
	"sync/atomic"

	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// Path is an expression that should give one value.
//
// Nearly every promotion's path only names elements from the root down, and perhaps an attribute. Following those names in the tree costs
// a third of evaluating XPath, which is then needed only in a message where one of them repeats.
type Path struct {
	*xpath.Expr
	// steps is nil for any other kind of expression.
	steps []xmldoc.Step
	// number is that of no other path with steps.
	number uint64
}

var pathCount atomic.Uint64

// NewPath prepares an expression for Selecting.Single.
func NewPath(expr *xpath.Expr) Path {
	written, _ := expr.Steps()
	var steps []xmldoc.Step
	for _, s := range written {
		kind := xmldoc.Element
		if s.Attribute {
			kind = xmldoc.Attribute
		}
		switch {
		case s.Descendant || s.AnyLocal || s.Filter != nil:
			return Path{Expr: expr}
		case s.AnySpace:
			steps = append(steps, xmldoc.NewLocalStep(kind, s.Local))
		default:
			steps = append(steps, xmldoc.NewStep(kind, s.Space, s.Local))
		}
	}
	return Path{Expr: expr, steps: steps, number: pathCount.Add(1)}
}
