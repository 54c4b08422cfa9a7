package xpath

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// The functions here serve Env.Condition. Without it they return what they are given.

// countedOperands wraps the operands of and or or.
func (c *compiler) countedOperands(s *syntax, operands []*Expr) []*Expr {
	for i, operand := range operands {
		operands[i] = c.countedCondition(s.operands[i], operand)
	}
	return operands
}

// countedPredicate wraps a predicate, unless it may choose by position.
func (c *compiler) countedPredicate(s *syntax, e *Expr) *Expr {
	if c.env.Condition == nil || e.Type == Number || e.Type == Any || mentionsPosition(s) {
		return e
	}
	return c.countedCondition(s, e)
}

// countedCondition returns a boolean that reports its outcomes. A chain of and or or is left alone, since its operands
// stand for it. So is the test of a name, which is only another way to write a step.
func (c *compiler) countedCondition(s *syntax, e *Expr) *Expr {
	if c.env.Condition == nil || e.constant || s.isOperator("and") || s.isOperator("or") || testsName(s) {
		return e
	}
	report := c.env.Condition(s.span)
	if report == nil {
		return e
	}
	return Derive(Expr{Type: Boolean, Uses: UsesState, AsBool: func(c *Context, n xmldoc.Node) bool {
		holds := e.AsBool(c, n)
		report(c, holds)
		return holds
	}}, e)
}

func testsName(s *syntax) bool {
	return slices.ContainsFunc([]string{"local-name", "namespace-uri", "name"}, func(function string) bool {
		_, isTest := comparedWith(s, function)
		return isTest
	})
}
