package property

import (
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// Path is an expression that should give one value.
//
// Nearly every promotion's path only names elements from the root down. Following those names in the tree costs
// a third of evaluating XPath, which is then needed only in a message where one of them repeats.
type Path struct {
	*xpath.Expr
	// names is nil for any other kind of expression.
	names []xmldoc.ID
}

// NewPath prepares an expression for Selecting.Single.
func NewPath(expr *xpath.Expr) Path {
	steps, _ := expr.Steps()
	var names []xmldoc.ID
	for _, s := range steps {
		if s.Descendant || s.Attribute || s.AnySpace || s.AnyLocal || s.Filter != nil {
			return Path{Expr: expr}
		}
		names = append(names, xmldoc.IDOf(s.Space, s.Local))
	}
	return Path{Expr: expr, names: names}
}
